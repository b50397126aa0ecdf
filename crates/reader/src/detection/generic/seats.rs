//! What each seat of the ring shows: its stack, whether its plate is lit, and its cards.

use super::backs::{self, AbovePlate, Backs};
use super::felt::Felt;
use super::plates::{Content, PlateText};
use super::ring::{Ring, RingSeat};
use super::text_image::{Phrase, TextImage};
use crate::observation::{HoleObservation, Plate, Stack};
use crate::profile::{Vocabulary, Word};
use crate::recognition::cards::rows::CardRow;
use crate::scored::Scored;
use vision::{Colour, Point, Rect, Result, Viewport, compute_median};

/// The confidence in a word of the vocabulary.
const KNOWN_WORD: f32 = 0.8;
/// How far a stack's centre may be from that of its name or its twin, in digit heights.
/// A hidden digit moves it further.
const MAX_OFF_CENTRE: f32 = 0.27;
/// How far beyond a stack's ends an edge counts as a cover, in digit heights: if its place is known,
/// and if not, as a box can cut the name short along with it.
const COVER_REACH: [f32; 2] = [0.15, 0.9];
/// How much the digits of twins may differ in height, as a share. Some clients shrink a folded plate.
const SAME_HEIGHT: f32 = 0.15;
/// From the top of a stack to that of its name, where there is none, in digit heights.
const NAME_RISE: f32 = 1.9;
/// A plate is dim if its stack has less than this share of the brightness of one with cards. If its name
/// has, the second share is enough.
const DIM_SHARES: [f32; 2] = [0.76, 0.92];
/// The contrast from which dark text is lit, among plates with light text.
const LIT_DARK_CONTRAST: u8 = 100;
/// How far hole cards' ranks can be from the top of their plate's name, in table units, and how much
/// nearer to it than to any other they must be.
const MAX_CARD_DISTANCE: f32 = 300.0;
const CARD_LEAD: f32 = 0.8;
/// The share of their place from which the colour of the other seats' backs shows backs, and below
/// which it shows none.
const BACK_SHARES: [f32; 2] = [0.26, 0.06];

/// The height of the smallest rank on such a face, in table units.
const LEAST_RANK: f32 = 20.0;
/// With fewer stacks than this, a layout can be laid on one that has lost a digit.
const MIN_STACKS_FOR_LAYOUT: usize = 5;
/// How far a seat reaches to the sides of its name and above it, in table units.
const EXTENT: Point = Point::new(70.0, 50.0);
/// The zone of the avatar, from the top centre of the name, and the minimum height of a countdown in it. Both
/// are in digit heights.
const BADGE_ZONE: Rect = Rect::new(-4.0, -5.5, 4.0, 0.0);
const MIN_COUNTDOWN_HEIGHT: f32 = 1.6;
/// The level that the darkest channel reaches somewhere on the cards of a live hand.
const MIN_CARD_WHITENESS: f32 = 205.0;

/// One seat, as the survey saw it.
#[derive(Clone, Debug)]
pub(crate) struct RecognisedSeat {
    pub plate: Plate,
    pub hole: HoleObservation,
    /// Where its backs are, if they were found by their shape.
    pub backs: Option<Backs>,
    pub faces: Option<CardRow>,
    has_faint_name: bool,
}

impl RecognisedSeat {
    pub fn mark_cards_occluded(&mut self) {
        (self.hole, self.backs) = (HoleObservation::Occluded, None);
        if let Plate::Taken { is_lit, .. } = &mut self.plate {
            *is_lit = true;
        }
    }
}

/// The top centre of the name at `seat`.
pub(crate) fn name_top(seat: &RingSeat, ring: &Ring) -> Point {
    let name = seat.text.as_ref().and_then(|text| text.name.as_ref());
    let usual = seat.centre.y - (0.5 + NAME_RISE) * ring.digit_height;
    Point::new(seat.centre.x, name.map_or(usual, |name| name.area.top))
}

/// `rows` are the cards that are not the board, best first.
pub(super) fn read(
    viewport: Viewport,
    image: &TextImage,
    ring: &Ring,
    felt: Felt,
    rows: &[CardRow],
    words: &Vocabulary,
) -> Result<Vec<RecognisedSeat>> {
    let (mut seats, mut aboves) = (Vec::new(), Vec::new());
    for (index, seat) in ring.seats.iter().enumerate() {
        let above = AbovePlate::new(viewport, name_top(seat, ring))?;
        let faces = rows.iter().filter(|row| row.has_card() || row.0.len() > 1);
        let faces = faces.into_iter().find(|row| owner(row, ring) == Some(index)).cloned();
        let mut plate = plate(image, ring, seat)?;
        if let Plate::Taken { stack: stack @ Stack::Amount(_), .. } = &mut plate
            && has_sitting_out_badge(image, ring, seat, words)
        {
            *stack = Stack::Illegible;
        }
        let has_player = matches!(plate, Plate::Taken { .. });
        let backs = if has_player && faces.is_none() { above.backs(felt)? } else { None };
        // Faces in a suit's colour have the shape of backs, but a large letter on them.
        let has_letter = |backs: &Backs| {
            image.phrases.iter().any(|letter| {
                backs.area.contains_rect(letter.area)
                    && letter.height() >= LEAST_RANK
                    && letter.characters.iter().all(|one| "0123456789JQKA".contains(one.value))
            })
        };
        let backs = backs.filter(|backs| !has_letter(backs));
        let hole =
            faces.as_ref().filter(|row| row.has_card() && !is_ghosted(image, row)).map(|row| {
                if has_adjacent_rank(image, row) {
                    HoleObservation::Illegible
                } else {
                    row.as_hole_cards()
                }
            });
        seats.push(RecognisedSeat {
            plate,
            hole: hole.unwrap_or(HoleObservation::Occluded),
            backs,
            faces,
            has_faint_name: false,
        });
        aboves.push(above);
    }
    mark_dim_plates(image, ring, &mut seats);
    settle_backs(&mut seats, &aboves, felt);
    Ok(seats)
}

/// The phrases above the name of `seat`, where its avatar is.
fn iter_badges<'image>(
    image: &'image TextImage,
    ring: &Ring,
    seat: &RingSeat,
) -> impl Iterator<Item = &'image Phrase> + use<'image> {
    let zone = BADGE_ZONE.scale(ring.digit_height).translate(name_top(seat, ring));
    image.phrases.iter().filter(move |phrase| zone.contains(phrase.area.centre()))
}

/// Some clients keep the stack of a player who sits out, and write the state on one or two lines above it.
fn has_sitting_out_badge(
    image: &TextImage,
    ring: &Ring,
    seat: &RingSeat,
    words: &Vocabulary,
) -> bool {
    let badges = || iter_badges(image, ring, seat).map(Phrase::text);
    badges().any(|first| {
        words.sitting_out.has(&first)
            || badges().any(|second| words.sitting_out.has(&format!("{first}{second}")))
    })
}

/// Whether the cards have nothing white on them, as the translucent cards of a folded hand.
fn is_ghosted(image: &TextImage, row: &CardRow) -> bool {
    image
        .patch
        .sample_grid(row.faces(), 40, 20)
        .all(|colour| colour.value() - colour.chroma() < MIN_CARD_WHITENESS)
}

/// Whether a rank stands next to `row`, on a card whose suit was not recognised.
fn has_adjacent_rank(image: &TextImage, row: &CardRow) -> bool {
    let (area, height) = (row.area(), row.area().height());
    let range = area.inflate(1.3 * row.pitch(), 0.0);
    image.phrases.iter().any(|phrase| {
        let is_level =
            (phrase.area.top - area.top).abs().max((phrase.area.bottom - area.bottom).abs())
                <= 0.25 * height;
        is_level
            && phrase.characters.iter().any(|character| {
                "23456789JQKA".contains(character.value)
                    && (range.left..range.right).contains(&character.x)
                    && !(area.left..area.right).contains(&character.x)
            })
    })
}

fn owner(row: &CardRow, ring: &Ring) -> Option<usize> {
    let distance = |seat: &RingSeat| name_top(seat, ring).distance_to(row.area().centre());
    let mut distances: Vec<(f32, usize)> = ring.seats.iter().map(distance).zip(0..).collect();
    distances.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(nearest, seat), (next, _), ..] = distances[..] else { return None };
    (nearest <= MAX_CARD_DISTANCE && nearest < CARD_LEAD * next).then_some(seat)
}

fn plate(image: &TextImage, ring: &Ring, seat: &RingSeat) -> Result<Plate> {
    let Some(text) = &seat.text else { return Ok(Plate::Unknown) };
    let stack = match text.content {
        Content::EmptySeat => return Ok(Plate::Marked(KNOWN_WORD)),
        Content::Word(word) => Stack::Word(Scored { value: word, confidence: KNOWN_WORD }),
        Content::Unknown => Stack::Illegible,
        Content::Amount if is_whole(image, ring, seat, text) => {
            image.amount(&text.stack)?.map_or(Stack::Digits, Stack::Amount)
        }
        // Digits beside the stack's place can be those of another program's box over "Sitting Out".
        Content::Amount => Stack::Illegible,
    };
    Ok(Plate::Taken { stack, is_lit: true })
}

/// Whether no digit can be hidden at either end of the stack. It is centred on its place in the layout,
/// or else under its name and opposite its twin, and no edge runs through the ground beside it.
fn is_whole(image: &TextImage, ring: &Ring, seat: &RingSeat, text: &PlateText) -> bool {
    let (height, tolerance) = (text.stack.height(), MAX_OFF_CENTRE * ring.digit_height);
    let off_name =
        |text: &PlateText| Some((text.name.as_ref()?.area.centre().x - text.centre().x).abs());
    let clear = || ring.texts().filter(|other| other.is_clear());
    let are_centred =
        compute_median(clear().filter_map(off_name)).is_some_and(|off| off <= tolerance);
    let mirrored = Point::new(2.0 * ring.centre.x - text.centre().x, text.centre().y);
    let is_mirror = |other: &&PlateText| {
        other.stack.area != text.stack.area
            && other.centre().distance_to(mirrored) < 3.0 * height
            && (other.content != Content::Amount
                || (other.stack.height() - height).abs() <= SAME_HEIGHT * height)
    };
    let mirror = clear().find(is_mirror).map(|mirror| {
        // Of two that differ, the shorter has lost a digit.
        (
            (mirror.centre().x - mirrored.x).abs() <= tolerance,
            mirror.stack.area.width() < text.stack.area.width() - tolerance,
        )
    });
    let is_under_name = off_name(text).map(|off| off <= tolerance).filter(|_| are_centred);
    let is_flush_left = text
        .name
        .as_ref()
        .is_some_and(|name| (name.area.left - text.stack.area.left).abs() <= tolerance);
    // At the top and the bottom, a stack is on the axis, or an avatar pushes it as far as the one opposite.
    let off_axis = |text: &PlateText| (text.centre().x - ring.centre.x).abs();
    let is_like_opposite = off_axis(text) <= tolerance
        || clear().any(|other| {
            other.stack.area != text.stack.area
                && (off_axis(other) - off_axis(text)).abs() <= tolerance
        });
    let is_centred = match (seat.is_in_place, mirror, is_under_name) {
        (Some(is_in_place), _, Some(false)) if clear().count() < MIN_STACKS_FOR_LAYOUT => {
            is_in_place && mirror.is_some_and(|(is_opposite, _)| is_opposite)
        }
        (Some(is_in_place), ..) => is_in_place,
        (None, None, Some(is_under_name)) => is_under_name || is_like_opposite,
        (None, Some((true, _)), _) => true,
        (None, Some((false, is_longer)), Some(is_under_name)) => is_under_name && is_longer,
        (None, _, None) => is_flush_left || is_like_opposite,
    };
    let is_borne_out =
        seat.is_in_place.is_some() || mirror.is_some_and(|(is_opposite, _)| is_opposite);
    let reach = COVER_REACH[usize::from(!is_borne_out)];
    let is_in_picture = image.shows(text.stack.area.inflate((reach + 0.5) * height, 0.0));
    log::debug!(
        "{:?}: centred {is_centred:?}, twin {mirror:?}, under name {is_under_name:?}",
        text.stack.text()
    );
    is_in_picture && is_centred && !image.is_cut_by_cover(&text.stack, reach)
}

/// How much light text stands out: by its brightest channel, so that a blue word is as lit as a white one.
fn brightness(image: &TextImage, phrase: &Phrase) -> f32 {
    if phrase.is_dark {
        return phrase.contrast.into();
    }
    let across = (4.0 * phrase.area.width() / phrase.height()) as usize + 8;
    let mut values: Vec<f32> =
        image.patch.sample_grid(phrase.area, 3 * across, 12).map(Colour::value).collect();
    let near_top = values.len() * 39 / 40;
    *values.select_nth_unstable_by(near_top, f32::total_cmp).1
}

/// Compares each plate with those of the players who hold cards, or else with the brightest.
fn mark_dim_plates(image: &TextImage, ring: &Ring, seats: &mut [RecognisedSeat]) {
    let levels = |text: &PlateText| {
        [Some(&text.stack), text.name.as_ref()].map(|line| Some(brightness(image, line?)))
    };
    let plates = ring.seats.iter().zip(&*seats).map(|(seat, seen)| {
        let text = seat.text.as_ref().filter(|text| text.content != Content::EmptySeat)?;
        Some((levels(text), text.stack.is_dark, seen.backs.is_some() || seen.faces.is_some()))
    });
    let plates: Vec<_> = plates.collect();
    for ((seen, plate), seat) in seats.iter_mut().zip(&plates).zip(&ring.seats) {
        let (Some((own, is_dark, _)), Plate::Taken { is_lit, .. }) = (plate, &mut seen.plate)
        else {
            continue;
        };
        let share = |line: usize| {
            let alike = || plates.iter().flatten().filter(|other| other.1 == *is_dark);
            let with_cards =
                compute_median(alike().filter(|other| other.2).filter_map(|other| other.0[line]));
            let brightest = alike().filter_map(|other| other.0[line]).reduce(f32::max);
            Some(own[line]? / with_cards.or(brightest)?)
        };
        let (stack, name) = (share(0).unwrap_or(1.0), share(1).unwrap_or(1.0));
        log::debug!("brightness {own:?}: stack {stack}, name {name}, {:?}", seen.backs);
        let is_dim = stack < DIM_SHARES[0] || (name < DIM_SHARES[0] && stack < DIM_SHARES[1]);
        let has_light_text = plates.iter().flatten().any(|other| !other.1);
        let is_highlighted = *is_dark
            && has_light_text
            && seat.text.as_ref().is_some_and(|text| text.stack.contrast >= LIT_DARK_CONTRAST);
        // The countdown of the player to act can darken the plate too.
        let has_countdown = iter_badges(image, ring, seat).any(|badge| {
            badge.height() >= MIN_COUNTDOWN_HEIGHT * ring.digit_height
                && badge.whole_amount().is_some()
        });
        *is_lit = is_highlighted || has_countdown || !is_dim;
        seen.has_faint_name = name < DIM_SHARES[0];
    }
}

/// Backs are the same at every seat, so those that were found by shape check each other and find the rest.
fn settle_backs(seats: &mut [RecognisedSeat], aboves: &[AbovePlate], felt: Felt) {
    let is_lit = |seat: &RecognisedSeat| matches!(seat.plate, Plate::Taken { is_lit: true, .. });
    let is_white = |colour: Colour| colour.value() > 205.0 && colour.chroma() < 35.0;
    let found = seats.iter().filter(|seat| is_lit(seat)).filter_map(|seat| seat.backs);
    let colours: Vec<Colour> =
        found.map(|backs| backs.colour).filter(|colour| !is_white(*colour)).collect();
    let votes = |colour: &&Colour| {
        colours.iter().filter(|other| backs::are_alike(**other, **colour)).count()
    };
    let usual = colours.iter().find(|colour| 2 * votes(colour) > colours.len()).copied();
    let has_hero = seats.iter().any(|seat| matches!(seat.hole, HoleObservation::FaceUp(_)));
    // Alone at the bottom, they may as well be hero's own cards in a deck that does not read.
    let is_elsewhere = seats.iter().skip(1).any(|seat| is_lit(seat) && seat.backs.is_some());
    let is_confirmed = |index: usize| index > 0 || is_elsewhere || has_hero;
    for (index, (seat, above)) in seats.iter_mut().zip(aboves).enumerate() {
        let (Plate::Taken { is_lit, stack }, HoleObservation::Occluded) =
            (&mut seat.plate, seat.hole)
        else {
            continue;
        };
        let is_back = |colour| usual.is_some_and(|usual| backs::are_alike(colour, usual));
        let share = above.share(|colour| is_back(colour) && !felt.has(colour));
        let has_shape = seat.backs.is_some_and(|backs| is_back(backs.colour));
        let is_only_there = above.share_higher_up(is_back) < share / 2.0;
        // One blob in a picture behind the table can have the shape of backs.
        let may_be_away = matches!(stack, Stack::Word(word) if word.value == Word::SittingOut)
            || (matches!(stack, Stack::Illegible) && colours.len() < 2);
        let has_colour = share >= BACK_SHARES[0] && is_only_there;
        log::debug!("seat {index}: lit {is_lit}, backs by shape {has_shape}, by colour {share}");
        if *is_lit
            && !may_be_away
            && seat.faces.is_none()
            && (has_shape || has_colour)
            && is_confirmed(index)
        {
            seat.hole = HoleObservation::FaceDown;
        } else if has_shape || has_colour || seat.faces.is_some() {
            // A dim plate under what may be cards says nothing.
            *is_lit = true;
        }
        seat.backs.take_if(|_| !matches!(seat.hole, HoleObservation::FaceDown));
    }
    // Under a lit plate, missing backs show that the player has folded, unless they could be hero.
    for (seat, above) in seats.iter_mut().zip(aboves) {
        if let (Some(usual), HoleObservation::Occluded, None) = (usual, seat.hole, &seat.faces)
            && has_hero
            && (votes(&&usual) > 1 || seat.has_faint_name)
            && above.share(|colour| backs::are_alike(colour, usual)) < BACK_SHARES[1]
            && above.is_uncovered()
        {
            seat.hole = HoleObservation::Bare;
        }
    }
}

/// What a seat's plate and cards take, roughly.
pub(crate) fn extent(seat: &RingSeat, ring: &Ring) -> Rect {
    let top = name_top(seat, ring);
    Rect {
        bottom: seat.centre.y + ring.digit_height,
        ..Rect::from_centre(top, 0.0, 0.0).inflate(EXTENT.x, EXTENT.y)
    }
}
