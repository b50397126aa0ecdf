//! Whether it is hero's turn, from the captions below the ring and the boxes around them.
//! Lengths are in table units.

use std::ops::RangeInclusive;

use super::ring::Ring;
use super::text_image::{Phrase, TextImage};
use crate::profile::Vocabulary;
use crate::scored::Scored;
use vision::{Colour, Point, Rect, straight_edges};

/// The size of an action button. Those that size a bet, and check boxes, are lower.
const WIDTHS: RangeInclusive<f32> = 115.0..=440.0;
const HEIGHTS: RangeInclusive<f32> = 50.0..=170.0;
/// An action button is this light, or has this much colour and is this bright.
const LIGHT_VALUE: f32 = 150.0;
const VIVID_CHROMA: f32 = 45.0;
const VIVID_VALUE: f32 = 60.0;
/// How far the colours of one button differ in tint, and by what factor in brightness.
const TINT_TOLERANCE: f32 = 30.0;
const SHADE_TOLERANCE: f32 = 1.75;
/// The step in brightness within three units that ends a button, whatever the colour beyond.
const BORDER_CONTRAST: f32 = 22.0;
/// Buttons belong to a window behind if they end further than this from the ring's right and bottom.
const WINDOW_MARGINS: Point = Point::new(170.0, 300.0);
/// Where most clients have their buttons, from the ring's bottom.
const USUAL_BUTTON_ZONE: Rect = Rect::new(170.0, 90.0, 600.0, 200.0);
/// The contrast of the edge of a cover there, and its least height and width.
const COVER_CONTRAST: u8 = 12;
const COVER_SIZE: Point = Point::new(300.0, 50.0);
/// The confidence in what rests on the look of boxes.
const BY_BOXES: f32 = 0.7;

/// A box with a caption in its middle.
#[derive(Clone, Debug)]
pub(crate) struct Button {
    pub area: Rect,
    pub colour: Colour,
    lines: Vec<Phrase>,
}

impl Button {
    /// Boxes that only choose an action in advance are dark or grey.
    pub fn is_vivid(&self) -> bool {
        self.colour.value() >= LIGHT_VALUE
            || (self.colour.chroma() >= VIVID_CHROMA && self.colour.value() >= VIVID_VALUE)
    }

    fn says(&self, test: impl Fn(&str) -> bool) -> bool {
        self.lines.iter().any(|line| test(&line.text()))
    }

    fn has_amount(&self) -> bool {
        self.lines.iter().any(|line| line.amount_within().is_some())
    }
}

/// The answer, and the action buttons if they show.
pub(super) fn read(
    image: &TextImage,
    ring: &Ring,
    words: &Vocabulary,
) -> (Option<Scored<bool>>, Vec<Button>) {
    let bottom = ring.centre + Point::new(0.0, ring.radii.y);
    let corner = Point::new(ring.centre.x + ring.radii.x, bottom.y) + WINDOW_MARGINS;
    let is_below = |phrase: &&Phrase| {
        phrase.area.top > bottom.y - 60.0
            && !ring.texts().any(|plate| plate.area().overlaps(phrase.area))
    };
    let captions: Vec<&Phrase> = image.phrases.iter().filter(is_below).collect();
    let buttons = buttons(image, &captions, ring.digit_height);
    log::debug!(
        "{:?}",
        Vec::from_iter(buttons.iter().map(|one| (one.area, one.colour, one.lines[0].text())))
    );
    let is_action = |text: &str| words.is_action_caption(text);
    let row_of = |first: &Button| {
        let is_level = |other: &&Button| {
            (other.area.centre().y - first.area.centre().y).abs() < 0.3 * first.area.height()
        };
        // The field for a bet's amount can be as large, but has no word in it.
        let has_word = |button: &&Button| {
            button.lines.len() > 1
                || button.lines[0].whole_amount().is_none()
                || button.colour.chroma() >= VIVID_CHROMA
        };
        buttons.iter().filter(is_level).filter(has_word).cloned().collect::<Vec<_>>()
    };
    let is_offer = |row: &Vec<Button>| {
        let is_bet = |button: &Button| {
            button.has_amount() && button.says(|text| words.bet_or_raise.is_in(text))
        };
        let is_acted_on = |button: &Button| button.has_amount() || button.says(is_action);
        let is_own =
            row.iter().all(|one| one.area.right <= corner.x || one.area.bottom <= corner.y);
        let vivid = row.iter().filter(|button| button.is_vivid()).count();
        let named = row.iter().filter(|button| button.says(is_action)).count();
        is_own
            && row.len() >= 2
            && row.iter().any(is_acted_on)
            && (vivid >= 2
                || row.iter().any(is_bet)
                || (vivid == 1
                    && named >= 2
                    && row
                        .iter()
                        .any(|one| one.is_vivid() && !one.says(|text| words.fold.is_in(text)))))
    };
    if let Some(row) = buttons.iter().map(row_of).find(is_offer) {
        return (Some(Scored { value: true, confidence: BY_BOXES }), row);
    }
    let is_own = |area: Rect| area.right <= corner.x || area.bottom <= corner.y;
    let is_short = |phrase: &&&Phrase| phrase.characters.len() <= 16 && is_own(phrase.area);
    let texts = || captions.iter().filter(is_short);
    let has_slider = texts().any(|phrase| words.bet_sizes.has(&phrase.text()));
    // Zoom offers Fast Fold at any time.
    let is_fast_fold = |button: &Button| {
        button.says(|text| words.fold.is_in(text)) && button.says(|text| !words.fold.has(text))
    };
    let may_be_offer = |button: &Button| {
        is_own(button.area)
            && ((button.is_vivid() && button.area.right > ring.centre.x) || button.says(is_action))
            && !(is_fast_fold(button) && row_of(button).len() == 1)
    };
    // The chat says "Bob: calls".
    let starts_with_check_or_call = |text: &str| {
        let first = text.split([' ', '/']).find(|word| word.chars().count() > 1);
        !text.contains(':') && first.is_some_and(|word| words.check_or_call.has(word))
    };
    let has_check_boxes = texts().any(|phrase| {
        starts_with_check_or_call(&phrase.text())
            && phrase.height() <= 1.1 * ring.digit_height
            && has_check_box(image, phrase)
    });
    log::debug!(
        "slider {has_slider}, check boxes {has_check_boxes}, {:?} in {:?}",
        USUAL_BUTTON_ZONE.translate(bottom),
        image.patch.bounds_in_units()
    );
    let is_no_turn = !has_slider
        && image.shows(USUAL_BUTTON_ZONE.translate(bottom))
        && !buttons.iter().any(may_be_offer)
        && (has_check_boxes || is_bare(image, USUAL_BUTTON_ZONE.translate(bottom)));
    (is_no_turn.then_some(Scored { value: false, confidence: BY_BOXES }), Vec::new())
}

fn buttons(image: &TextImage, captions: &[&Phrase], digit_height: f32) -> Vec<Button> {
    let mut buttons: Vec<Button> = Vec::new();
    let is_large =
        |caption: &&&Phrase| caption.height() >= 0.6 * digit_height && caption.characters.len() > 1;
    for &caption in captions.iter().filter(is_large) {
        if let Some(known) =
            buttons.iter_mut().find(|button| button.area.contains_rect(caption.area))
        {
            known.lines.push(caption.clone());
        } else if let Some((area, colour)) = box_around(image, caption, captions) {
            buttons.push(Button { area, colour, lines: vec![caption.clone()] });
        }
    }
    buttons
}

/// The box of a button's size that has `caption` in its middle, and its colour.
fn box_around(image: &TextImage, caption: &Phrase, captions: &[&Phrase]) -> Option<(Rect, Colour)> {
    let height = caption.height();
    let near = Rect::from_centre(caption.area.centre(), height, 4.0 * height);
    let lines = captions.iter().map(|other| other.area).filter(|other| other.overlaps(near));
    let text = lines.fold(caption.area, Rect::union).inflate(0.3 * height, 0.35 * height);
    let (middle, patch) = (text.centre(), &image.patch);
    let sides = [text.left, text.right]
        .into_iter()
        .flat_map(|x| [-0.3, 0.0, 0.3].map(|down| Point::new(x, middle.y + down * text.height())));
    let colour =
        Colour::median(&sides.filter_map(|side| patch.sample_colour(side)).collect::<Vec<_>>())?;
    let is_alike = |other: Colour| {
        let shade = (other.value() + 1.0) / (colour.value() + 1.0);
        other.tint_distance(colour) <= TINT_TOLERANCE && shade.max(shade.recip()) <= SHADE_TOLERANCE
    };
    let end = |from: Point, direction: Point, stops_at_border: bool| {
        let at = |step: usize| from + direction * step as f32;
        let is_beyond = |step: &usize| {
            let (here, ahead) = (patch.sample_colour(at(*step)), patch.sample_colour(at(step + 3)));
            here.zip(ahead).is_none_or(|(here, ahead)| {
                !is_alike(here)
                    || (stops_at_border && (here.value() - ahead.value()).abs() > BORDER_CONTRAST)
            })
        };
        (0..*WIDTHS.end() as usize / 2).find(is_beyond).map(at)
    };
    // A glossy button has steps from top to bottom, but none from side to side.
    let left = end(Point::new(text.left, middle.y), Point::new(-1.0, 0.0), true)?.x;
    let right = end(Point::new(text.right, middle.y), Point::new(1.0, 0.0), true)?.x;
    let column = text.left.min(left + 0.2 * (right - left));
    let top = end(Point::new(column, middle.y), Point::new(0.0, -1.0), false)?.y;
    let bottom = end(Point::new(column, middle.y), Point::new(0.0, 1.0), false)?.y;
    let area = Rect::new(left, top.min(text.top), right, bottom.max(text.bottom));
    let is_centred = (area.centre().x - middle.x).abs() <= 0.6 * height;
    (is_centred
        && WIDTHS.contains(&area.width())
        && HEIGHTS.contains(&area.height())
        && bottom - top >= 0.7 * HEIGHTS.start())
    .then_some((area, colour))
}

/// Whether something of about a letter's size stands just left of `caption`.
fn has_check_box(image: &TextImage, caption: &Phrase) -> bool {
    let (area, height) = (caption.area, caption.height());
    let before = Rect { left: area.left - 2.2 * height, right: area.left - 0.25 * height, ..area };
    let rows = image.grey.iter_row_ranges(image.patch.to_pixels(before));
    let has_step =
        |row: &&[u8]| row.windows(3).any(|three| three[0].abs_diff(three[2]) >= COVER_CONTRAST);
    // The box is often taken for a first letter.
    let starts_with_sign = caption.characters.get(1).is_some_and(|second| second.value == ' ');
    starts_with_sign || rows.filter(has_step).count() as f32 >= 0.6 * height * image.patch.scale
}

/// Whether `zone` shows, with no edge of a button or a cover in it.
fn is_bare(image: &TextImage, zone: Rect) -> bool {
    let (grey, scale) = (&image.grey, image.patch.scale);
    let area = image.patch.to_pixels(zone);
    // An even place is bare if the ground beside the ring is the same, and is otherwise a cover.
    let darkest = grey.iter_row_ranges(area).flatten().min().copied().unwrap_or(0);
    let beside = area.translate(Point::new(0.0, -area.height()));
    let is_background = grey.max_in(area) > darkest
        || grey.iter_row_ranges(beside).flatten().any(|&value| value == darkest);
    image.shows(zone)
        && is_background
        && straight_edges::find_vertical_edges(grey, area, COVER_CONTRAST, COVER_SIZE.y * scale)
            .is_empty()
        && straight_edges::find_horizontal_edges(grey, area, COVER_CONTRAST, COVER_SIZE.x * scale)
            .is_empty()
}
