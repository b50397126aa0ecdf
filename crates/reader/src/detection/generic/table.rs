//! The survey's steps, from a frame to an observation.

use std::ops::Range;

use super::amounts::{self, PotText};
use super::backs;
use super::dealer::{self, Disc};
use super::felt::{self, Felt};
use super::plates::{self, Content, PlateText};
use super::ring::{self, Ring, RingSeat};
use super::seats::{self, RecognisedSeat};
use super::text_image::{Phrase, TextImage};
use super::turn::{self, Button};
use crate::detection::MIN_FRAME_SIDE;
use crate::detection::location::TableLocation;
use crate::detection::profile_fit::{self, StackLine};
use crate::detection::transform::TableTransform;
use crate::observation::{
    Bet, HoleObservation, Observation, Plate, SeatObservation, Stack, Wagers,
};
use crate::profile::{Layout, Profiles, SeatRegions, Vocabulary, Word};
use crate::recognition::bet::LayoutLabels;
use crate::recognition::cards::index;
use crate::recognition::cards::rows::{self, CardRow};
use crate::recognition::title;
use crate::validation::elect_number_format;
use vision::recogniser::Recogniser;
use vision::{Frame, Plane, Point, Rect, Result, Viewport, WhitePoint, compute_median};

/// The half width of the ring in table units, which is that of the PokerStars client.
const RING_RADIUS: f32 = 590.0;
/// What a table's window can take, with its buttons.
const WINDOW: Rect = Rect::new(-1000.0, -520.0, 1000.0, 800.0);
/// The part of it in which cards lie.
const CARD_ZONE: Rect = Rect::new(-760.0, -480.0, 760.0, 440.0);
/// The heights of the text in it, and those of a stack in a frame, in pixels.
const TEXT_HEIGHTS: Range<f32> = 9.0..45.0;
const FRAME_TEXT_HEIGHTS: Range<f32> = 4.0..100.0;
/// A frame is first searched at a size between these numbers of pixels.
const SEARCH_PIXELS: Range<f32> = 600_000.0..9_000_000.0;
/// The least number of stacks that make a ring without their names. Bets can stand in a ring too.
const MIN_UNNAMED: usize = 5;
/// How far text may be from a known layout's seat and belong to it, across and down.
const SEAT_REACH: Point = Point::new(85.0, 42.0);
/// How much less exactly than a template the survey finds a line's centre.
const CENTRE_PRECISION: f32 = 1.0;
/// How far the stack is below a plate's centre, in a layout that the survey makes.
const STACK_DROP: f32 = 20.0;

/// A table as the survey saw it. Places are in table units.
pub(crate) struct TableRecognition {
    pub transform: TableTransform,
    /// The skin that goes with `layout`, if that is a known one.
    pub location: Option<TableLocation>,
    pub layout: Layout,
    pub observation: Observation,
    pub findings: Findings,
}

/// How the table looks, from which a profile is made.
pub(crate) struct Findings {
    pub ring: Ring,
    pub felt: Felt,
    pub seats: Vec<RecognisedSeat>,
    pub board: Option<CardRow>,
    pub pot: Option<PotText>,
    pub labels: Vec<Phrase>,
    pub disc: Option<Disc>,
    /// The disc at one pixel for each unit.
    pub disc_template: Option<Plane>,
    pub buttons: Vec<Button>,
}

/// The text in all of `frame`, whose pixels are the units.
pub(super) fn whole_frame(frame: &Frame) -> Result<TextImage<'static>> {
    let pixels = frame.width() as f32 * frame.height() as f32;
    let scale = (pixels.clamp(SEARCH_PIXELS.start, SEARCH_PIXELS.end) / pixels).sqrt().min(2.0);
    let white = WhitePoint::estimate(frame, frame.bounds());
    let viewport = Viewport { white, ..Viewport::new(frame, Point::default(), 1.0) };
    TextImage::read(
        viewport.resample_patch(frame.bounds(), scale)?,
        FRAME_TEXT_HEIGHTS,
        Recogniser::shared()?,
    )
}

fn read_table_text(frame: &Frame, transform: TableTransform) -> Result<TextImage<'static>> {
    TextImage::read(
        transform.to_viewport(frame).resample_patch(WINDOW, 1.0)?,
        TEXT_HEIGHTS,
        Recogniser::shared()?,
    )
}

fn find_ring(image: &TextImage, words: &Vocabulary) -> Option<Ring> {
    let plates = plates::find(&image.phrases, words);
    for plate in plates.iter().filter(|plate| plate.weight() > 0.5) {
        log::debug!(
            "plate {:?} / {:?} at {:?}",
            plate.name.as_ref().map(Phrase::text),
            plate.stack.text(),
            plate.stack.area
        );
    }
    let pots = amounts::find_pot_centres(&image.phrases, words);
    let without_names = || {
        let plates = plates.iter().map(|plate| PlateText { needs_no_name: true, ..plate.clone() });
        pots.first()?;
        let ring = ring::find(&plates.collect::<Vec<_>>(), &pots);
        ring.filter(|ring| {
            ring.is_complete && ring.texts().filter(|text| text.is_clear()).count() >= MIN_UNNAMED
        })
    };
    let ring = match ring::find(&plates, &pots) {
        Some(ring) if ring.is_complete => ring,
        partial => without_names().or(partial)?,
    };
    log::debug!(
        "ring {:?} {:?} of {}, complete {}",
        ring.centre,
        ring.radii,
        ring.seats.len(),
        ring.is_complete
    );
    Some(ring)
}

impl TableRecognition {
    /// Surveys the table at `known`, if the profiles found one, or else whatever table `frame` shows.
    pub fn detect(
        frame: &Frame,
        profiles: &Profiles,
        known: Option<(&TableLocation, &Layout)>,
        window_title: &str,
    ) -> Result<Option<Self>> {
        if frame.width().min(frame.height()) < MIN_FRAME_SIDE {
            return Ok(None);
        }
        if let Some((location, layout)) = known
            && let Some(recognition) = Self::at(frame, profiles, location, layout)?
        {
            return Ok(Some(recognition));
        }
        let Some(rough) = find_ring(&whole_frame(frame)?, &profiles.vocabulary) else {
            return Ok(None);
        };
        let transform = TableTransform::new(frame, rough.centre, rough.radii.x / RING_RADIUS, 1.0);
        let image = read_table_text(frame, transform)?;
        let Some(mut ring) = find_ring(&image, &profiles.vocabulary) else { return Ok(None) };
        let viewport = transform.to_viewport(frame);
        let stacks = ring.texts().filter(|text| text.is_clear());
        let stack_lines: Vec<StackLine> =
            stacks.map(|text| StackLine::from_area(viewport.to_frame(text.stack.area))).collect();
        // Two or three plates may be a larger table whose other seats are blank; only the title can tell.
        let is_regular = ring.is_complete;
        if is_regular && ring.seats.len() <= 3 {
            let origin = viewport.point_to_frame(ring.centre);
            ring.is_complete = profiles.vocabulary.parse_seat_count(window_title)
                == Some(ring.seats.len())
                || title::find_seat_count(Viewport { origin, ..viewport }, &profiles.vocabulary)?
                    == Some(ring.seats.len());
        }
        if let Some((location, layout)) =
            profile_fit::fit_detected_stacks(&stack_lines, frame, profiles)
            && (!ring.is_complete || ring.seats.len() == layout.seats.len())
            && let Some(recognition) = Self::at(frame, profiles, &location, &layout)?
        {
            return Ok(Some(recognition));
        }
        // A profile's units have their origin at the ring's centre.
        let transform =
            TableTransform { origin: viewport.point_to_frame(ring.centre), ..transform };
        let (image, ring) = (image.moved(ring.centre * -1.0), ring.moved(ring.centre * -1.0));
        let layout = layout_of(&ring);
        let mut recognition = Self::observe(frame, profiles, transform, &image, ring, layout)?;
        // A gap in the ring may hide an opponent, so the number of opponents must remain unread.
        for seat in recognition.observation.seats.iter_mut().filter(|_| !is_regular) {
            if !matches!(seat.hole, HoleObservation::FaceUp(_) | HoleObservation::Illegible) {
                seat.hole = HoleObservation::Occluded;
                seat.plate.mark_lit();
            }
        }
        Ok(Some(recognition))
    }

    /// `None` if plates stand where `layout` has none.
    fn at(
        frame: &Frame,
        profiles: &Profiles,
        location: &TableLocation,
        layout: &Layout,
    ) -> Result<Option<Self>> {
        let image = read_table_text(frame, location.transform)?;
        let table_image = location.to_image(frame, profiles);
        let plates = plates::find(&image.phrases, &profiles.vocabulary);
        let seat = |position: &SeatRegions| {
            let expected: Vec<Point> = table_image.iter_stack_centres(position).collect();
            let is_here = |plate: &&PlateText| {
                let reach =
                    Rect::from_centre(plate.centre(), 2.0 * SEAT_REACH.x, 2.0 * SEAT_REACH.y);
                let is_level =
                    |stack: &Point| (stack.y - plate.centre().y).abs() < SEAT_REACH.y / 3.0;
                match plate.content {
                    Content::EmptySeat => reach.contains(position.plate),
                    _ => expected
                        .iter()
                        .any(|stack| reach.inflate(-40.0, 0.0).contains(*stack) && is_level(stack)),
                }
            };
            let text =
                plates.iter().filter(is_here).max_by(|a, b| a.weight().total_cmp(&b.weight()));
            let centre = text.map(PlateText::centre).or(expected.first().copied());
            let is_centred = |text: &PlateText| {
                expected.iter().any(|stack| {
                    (stack.x - text.centre().x).abs()
                        <= table_image.skin.plate.max_off_centre + CENTRE_PRECISION
                })
            };
            // An adapted layout only guessed the stack's place at a seat that was empty.
            let is_guess = position.stack.is_some() && table_image.skin.felt.colour.is_some();
            let is_in_place = text.map(is_centred).filter(|&is_in_place| is_in_place || !is_guess);
            RingSeat { centre: centre.unwrap_or(position.plate), text: text.cloned(), is_in_place }
        };
        let seats: Vec<RingSeat> = layout.seats.iter().map(seat).collect();
        let (centre, radii) = table_image.measure_ring(layout);
        let texts = seats
            .iter()
            .filter_map(|seat| seat.text.as_ref())
            .filter(|text| text.content == Content::Amount);
        let Some(digit_height) = compute_median(texts.map(|text| text.stack.height())) else {
            return Ok(None);
        };
        let ring = Ring { centre, radii, digit_height, seats, is_complete: true };
        let is_outlier = |plate: &&PlateText| plate.is_clear() && ring.is_outlier(plate);
        if ring
            .seats
            .iter()
            .any(|seat| seat.text.as_ref().is_none_or(|text| text.content == Content::Unknown))
            && plates.iter().any(|plate| is_outlier(&plate))
        {
            return Ok(None);
        }
        let recognition =
            Self::observe(frame, profiles, location.transform, &image, ring, layout.clone())?;
        Ok(Some(Self { location: Some(location.clone()), ..recognition }))
    }

    fn observe(
        frame: &Frame,
        profiles: &Profiles,
        transform: TableTransform,
        image: &TextImage,
        ring: Ring,
        layout: Layout,
    ) -> Result<Self> {
        let (viewport, words) = (transform.to_viewport(frame), &profiles.vocabulary);
        let felt = Felt::of(image, &ring);
        let card_patch = viewport.resample_patch(CARD_ZONE, 1.0)?;
        let mut indices =
            index::find_card_indices(&card_patch, &profiles.card_glyphs, Some(image.recogniser))?;
        // Dark letters on a light plate pass for ranks.
        indices.retain(|index| !ring.texts().any(|text| text.area().contains(index.area.centre())));
        let (on_board, at_seats): (Vec<_>, Vec<_>) = indices
            .into_iter()
            .partition(|index| felt::BOARD.translate(ring.centre).contains(index.area.centre()));
        let (on_board, at_seats) =
            (rows::group_into_rows(on_board), rows::group_into_rows(at_seats));
        let board = felt::board(image, &ring, felt, &on_board)?;
        let mut seats = seats::read(viewport, image, &ring, felt, &at_seats, words)?;
        let board_row = on_board.into_iter().next().filter(CardRow::has_card);
        let faces = seats.iter().filter_map(|seat| seat.faces.as_ref()).chain(&board_row);
        let taken: Vec<Rect> = faces.filter(|row| row.has_card()).map(CardRow::faces).collect();
        let may_be_all_in = |seat: &RecognisedSeat| match seat.plate {
            Plate::Taken { stack: Stack::Amount(stack), .. } => {
                stack.value.amount == poker::Amount::ZERO
            }
            Plate::Taken { stack: Stack::Word(word), .. } => word.value == Word::AllIn,
            Plate::Taken { .. } => true,
            _ => false,
        };
        let amounts =
            amounts::read(image, &ring, felt, words, &taken, seats.iter().any(may_be_all_in))?;
        let disc = dealer::find(image, &ring, felt, &taken)?;
        let (action_buttons, buttons) = turn::read(image, &ring, words);
        // Somebody is to act at this screen, so the cards at the bottom may be faces that did not read.
        if !buttons.is_empty() && seats.iter().all(|seat| seat.faces.is_none()) {
            seats.iter_mut().take(1).for_each(RecognisedSeat::mark_cards_occluded);
        }
        let seat = |(seat, position): (&RecognisedSeat, &SeatRegions)| {
            // Only above the name does the survey see backs, or miss them.
            let near_name = backs::NEAR_NAME.translate(position.plate).inflate(0.0, STACK_DROP);
            let has_backs_elsewhere =
                position.backs.is_some_and(|backs| !backs.overlaps(near_name));
            let hole = match seat.hole {
                HoleObservation::FaceDown | HoleObservation::Bare if has_backs_elsewhere => {
                    HoleObservation::Occluded
                }
                hole => hole,
            };
            SeatObservation { plate: seat.plate, hole }
        };
        let observed_seats: Vec<_> = seats.iter().zip(&layout.seats).map(seat).collect();
        let to_bet = |regions: &SeatRegions| Bet {
            has_known_position: regions.chips.is_some(),
            ..Bet::default()
        };
        let mut wagers =
            Wagers { bets: layout.seats.iter().map(to_bet).collect(), ..Wagers::default() };
        let format =
            elect_number_format(&observed_seats, amounts.pot, &amounts.piles, &profiles.pins);
        let labels = LayoutLabels {
            layout: &layout,
            seats: &observed_seats,
            in_pile_zones: amounts.piles.clone(),
            in_bet_zones: [&amounts.bets[..], &amounts.piles].concat(),
        };
        labels.assign_owners(&mut wagers, amounts.pot, &format);
        // Before the flop, a label below the centre is either the antes or the bottom seat's blind.
        let is_preflop = board.as_ref().is_none_or(|board| board.value.is_empty());
        let has_low_pile = wagers.piles.iter().any(|pile| pile.area.centre().y > ring.centre.y);
        if let Some(bet) =
            wagers.bets.first_mut().filter(|bet| bet.label.is_none() && !bet.has_known_position)
        {
            bet.is_ambiguous |= is_preflop && has_low_pile;
        }
        let observation = Observation {
            seats: observed_seats,
            has_unknown_seat_count: !ring.is_complete,
            board,
            pot: amounts.pot,
            wagers,
            dealer: disc.and_then(|disc| dealer::seat(disc, &ring)),
            action_buttons,
        };
        let disc_template = disc.map(|disc| {
            image
                .grey
                .crop_and_map(image.patch.to_pixels(disc.area.inflate(2.0, 2.0)), |value| value)
        });
        let (pot, labels) = (amounts.pot_text, amounts.label_texts);
        let findings = Findings {
            ring,
            felt,
            seats,
            board: board_row,
            pot,
            labels,
            disc,
            disc_template,
            buttons,
        };
        Ok(Self { transform, location: None, layout, observation, findings })
    }
}

fn layout_of(ring: &Ring) -> Layout {
    let position = |seat: &RingSeat| {
        let plate = seat.centre - Point::new(0.0, STACK_DROP);
        let stack = Some(seat.centre);
        SeatRegions { plate, chips: None, bet: Rect::default(), stack, cards: None, backs: None }
            .with_unknown_bet()
    };
    Layout {
        name: None,
        family: String::new(),
        is_subset: false,
        seats: ring.seats.iter().map(position).collect(),
    }
}
