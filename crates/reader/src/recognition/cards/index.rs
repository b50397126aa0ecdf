//! Finds cards of any deck by their index: a rank with a suit symbol beside it.
//!
//! Lengths are in the heights of the rank, unless their names say otherwise.

use crate::profile::{CardGlyphs, InkShade};
use crate::scored::Scored;
use poker::{Card, Rank, Suit};
use vision::glyph::{GlyphMatch, Ink, MatchThresholds};
use vision::recogniser::Recogniser;

use vision::{Blob, Colour, Patch, Plane, Point, Rect, Result};

/// The minimum and maximum height of a rank, in table units.
const RANK_HEIGHTS: [f32; 2] = [17.0, 80.0];
/// The whiteness thresholds between ink and face: for coloured cards, and for white cards with
/// normal, dense or pale ink. Coloured cards are first, or the counter of a white A would match
/// dark ink.
const PASSES: [(InkShade, u8); 4] =
    [(InkShade::Light, 195), (InkShade::Dark, 135), (InkShade::Dark, 85), (InkShade::Dark, 185)];
/// The range of a rank's bottom, as fractions of its height together with the symbol.
const WAIST: [f32; 2] = [0.48, 0.7];
/// The depths below a rank to which its symbol is cropped: whole, and above an avatar that occludes
/// its bottom.
const SYMBOL_DEPTHS: [f32; 2] = [1.25, 0.72];
/// A white face is at least this bright, and at most this far from grey.
const WHITE_VALUE: f32 = 175.0;
const WHITE_CHROMA: f32 = 60.0;
/// The minimum fraction of the points around a rank that have the face's colour, and the tolerance
/// of that colour.
const MIN_FACE_FRACTION: f32 = 0.55;
const FACE_TOLERANCE: f32 = 50.0;
/// The fraction of the ink's contrast that is noise.
const NOISE_FRACTION: f32 = 0.16;
/// The acceptance threshold of a rank.
const RANK_STRICTNESS: MatchThresholds = MatchThresholds { max_error: 0.15, min_margin: 0.3 };
/// With the recogniser: its minimum probability where the nearest template agrees, and where it does not,
/// and the most that the rank may differ from the templates of its name.
const MIN_PROBABILITIES: [f32; 2] = [0.5, 0.93];
const MAX_RANK_ERROR: f32 = 0.36;
/// The acceptance thresholds of a symbol among the suits of its colour: dark on white, and light on
/// a colour.
const SUIT_STRICTNESS: MatchThresholds = MatchThresholds { max_error: 0.16, min_margin: 0.25 };
const CLOSE_SUIT: MatchThresholds = MatchThresholds { max_error: 0.06, min_margin: 0.4 };
/// The threshold of a symbol whose colour belongs to one suit only.
const LENIENT_SUIT: MatchThresholds = MatchThresholds { max_error: 0.3, min_margin: 0.15 };
/// The margin by which a symbol of another colour must match better to reject the suit.
const SHAPE_OVERRIDE_MARGIN: f32 = 0.05;
/// The fraction of a coloured face's brightness below which a pixel belongs to an occluder.
const OUTLINE_FRACTION: f32 = 0.3;
/// The chroma below which a suit is black or grey.
const NEUTRAL_CHROMA: f32 = 42.0;

/// A rank on a card's face, and its suit if that is recognised too.
#[derive(Clone, Debug)]
pub(crate) struct CardIndex {
    /// The rank's box, in table units.
    pub area: Rect,
    pub rank: Scored<Rank>,
    pub suit: Option<Scored<(Suit, Side)>>,
    /// The rank as light ink on black.
    pub glyph: Plane,
}

/// The position of the suit symbol relative to the rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Below,
    Right,
    Left,
}

impl CardIndex {
    pub fn card(&self) -> Option<Scored<Card>> {
        let (rank, suit) = (self.rank, self.suit?);
        let card = Card { rank: rank.value, suit: suit.value.0 };
        Some(Scored { value: card, confidence: rank.confidence.min(suit.confidence) })
    }
}

/// One thresholding pass over a patch. Coordinates are in its pixels.
struct Search<'patch> {
    patch: &'patch Patch,
    grey: &'patch Plane,
    mask: Plane,
    ink: InkShade,
    glyphs: &'patch CardGlyphs,
    recogniser: Option<&'patch Recogniser>,
}

/// The indices in `patch` whose rank matches a template.
pub(crate) fn find_card_indices(
    patch: &Patch,
    glyphs: &CardGlyphs,
    recogniser: Option<&Recogniser>,
) -> Result<Vec<CardIndex>> {
    let whiteness = patch.to_min_channel();
    let mut found: Vec<CardIndex> = Vec::new();
    if f32::from(whiteness.max_in(whiteness.bounds())) < WHITE_VALUE {
        return Ok(found);
    }
    let grey = patch.to_grey()?;
    for (ink, level) in PASSES {
        let is_ink = |value: u8| (value > level) == (ink == InkShade::Light);
        let mask = whiteness.map(|value| if is_ink(value) { u8::MAX } else { 0 });
        let blobs = mask.find_blobs()?;
        let search = Search { patch, grey: &grey, mask, ink, glyphs, recogniser };
        for area in find_rank_boxes(&search.mask, &blobs, patch.scale) {
            let zone = patch.to_units(area);
            let is_there = |known: &CardIndex| known.area.overlaps(zone.inflate(-2.0, -2.0));
            if found.iter().any(|known| is_there(known) && known.suit.is_some()) {
                continue;
            }
            let Some(index) = search.read(area, &blobs)? else { continue };
            found.retain(|known| !is_there(known) || index.suit.is_none());
            if !found.iter().any(is_there) {
                found.push(index);
            }
        }
    }
    Ok(found)
}

/// The rank in a blob that also holds the symbol below it, split at the row with the least ink.
fn split_off_symbol(mask: &Plane, area: Rect) -> Option<Rect> {
    let row = |y: usize| Rect { top: y as f32, bottom: y as f32 + 1.0, ..area };
    let waist = Rect {
        top: area.top + WAIST[0] * area.height(),
        bottom: area.top + WAIST[1] * area.height(),
        ..area
    };
    let thinnest = mask
        .to_index_ranges(waist)
        .1
        .min_by(|a, b| mask.mean_in(row(*a)).total_cmp(&mask.mean_in(row(*b))))?;
    let upper = Rect { bottom: thinnest as f32, ..area };
    let column = |x: usize| Rect { left: x as f32, right: x as f32 + 1.0, ..upper };
    let inked = mask.to_index_ranges(upper).0.map(column).filter(|column| mask.max_in(*column) > 0);
    inked.reduce(Rect::union).filter(|_| mask.mean_in(row(thinnest)) < 0.5 * f32::from(u8::MAX))
}

/// The boxes of the blobs with the size of a rank. The two digits of a 10 are merged.
fn find_rank_boxes(mask: &Plane, blobs: &[Blob], scale: f32) -> Vec<Rect> {
    let [lowest, tallest] = RANK_HEIGHTS.map(|height| height * scale);
    let mut boxes: Vec<Rect> = blobs.iter().map(|blob| blob.area).collect();
    let is_joined = |area: &&Rect| {
        (1.5 * lowest..1.5 * tallest).contains(&area.height())
            && (0.25..0.62).contains(&(area.width() / area.height()))
    };
    let parted: Vec<Rect> =
        boxes.iter().filter(is_joined).filter_map(|&area| split_off_symbol(mask, area)).collect();
    boxes.extend(parted);
    boxes.retain(|area| (lowest..=tallest).contains(&area.height()));
    let is_ten = |one: &Rect, zero: &Rect| {
        let height = zero.height();
        one.width() < 0.55 * height
            && zero.width() < 0.8 * height
            && (-0.1..0.3).contains(&((zero.left - one.right) / height))
            && (one.top - zero.top).abs().max((one.bottom - zero.bottom).abs()) < 0.15 * height
    };
    let tens = boxes.iter().flat_map(|one| {
        boxes.iter().filter(move |zero| is_ten(one, zero)).map(|zero| one.union(*zero))
    });
    let mut all: Vec<Rect> = tens.chain(boxes.iter().copied()).collect();
    all.retain(|area| (0.28..1.4).contains(&(area.width() / area.height())));
    all
}

impl Search<'_> {
    fn read(&self, area: Rect, blobs: &[Blob]) -> Result<Option<CardIndex>> {
        let Some(face) = self.measure_face_colour(area) else { return Ok(None) };
        let glyph = self.extract_ink(area, face);
        let ink = Ink { plane: &glyph, area: glyph.bounds(), floor: 0 };
        let nearest =
            self.glyphs.ranks.find_nearest(ink).filter(|nearest| nearest.error <= MAX_RANK_ERROR);
        let Some(nearest) = nearest else { return Ok(None) };
        let suit = self.find_suit(area, face, blobs)?;
        // White letters on a dark ground are mostly names.
        if suit.is_none() && self.ink == InkShade::Light {
            return Ok(None);
        }

        let Some(rank) = self.classify_rank(ink, nearest)? else { return Ok(None) };
        let index = CardIndex { area: self.patch.to_units(area), rank, suit, glyph };
        log::debug!("index at {:?}: {rank:?} {suit:?}", index.area);
        Ok(Some(index))
    }

    /// The colour around `area`, if it is uniform and plausible for a card's face.
    fn measure_face_colour(&self, area: Rect) -> Option<Colour> {
        let around = area.inflate(1.0, 1.0).inflate(0.03 * area.height(), 0.03 * area.height());
        let fractions = [0.1, 0.3, 0.5, 0.7, 0.9];
        let points = fractions.into_iter().flat_map(|fraction| {
            let (x, y) =
                (around.left + fraction * around.width(), around.top + fraction * around.height());
            [(x, around.top), (x, around.bottom), (around.left, y), (around.right, y)]
        });
        let colours: Vec<Colour> =
            points.map(|(x, y)| self.patch.get_pixel(x as usize, y as usize)).collect();
        let face = Colour::median(&colours)?;
        let alike = colours.iter().filter(|colour| colour.distance(face) <= FACE_TOLERANCE).count();
        let is_white = face.value() >= WHITE_VALUE && face.chroma() <= WHITE_CHROMA;
        (alike as f32 >= MIN_FACE_FRACTION * colours.len() as f32
            && (is_white || self.ink == InkShade::Light))
            .then_some(face)
    }

    /// `area` as light ink on black, at full contrast.
    fn extract_ink(&self, area: Rect, face: Colour) -> Plane {
        let level = face.luma() as u8;
        let plane = self.grey.crop_and_map(area.inflate(1.0, 1.0), |value| match self.ink {
            InkShade::Dark => level.saturating_sub(value),
            InkShade::Light => value.saturating_sub(level),
        });
        let floor = (NOISE_FRACTION * f32::from(plane.max_in(plane.bounds()))) as u8;
        Ink { plane: &plane, area: plane.bounds(), floor }.to_normalised_image()
    }

    fn classify_rank(&self, ink: Ink, nearest: GlyphMatch<Rank>) -> Result<Option<Scored<Rank>>> {
        let by_template = nearest.confidence(RANK_STRICTNESS);
        if self.recogniser.is_none() {
            return Ok(by_template.map(|confidence| Scored { value: nearest.label, confidence }));
        }
        let (text, probability) = self.recognise_glyph(ink.plane)?;
        log::trace!("rank {text:?} {probability}, {nearest:?}");
        let Some(rank) = rank_of(&text) else { return Ok(None) };
        let own = self.glyphs.ranks.find_nearest_among(ink, |label| label == rank);
        // Which of 1, l and I a 10 starts with is often in doubt, and does not matter.
        let min_probability = match (nearest.label == rank, by_template) {
            (true, Some(_)) => 0.0,
            (true, None) if rank == Rank::Ten => 0.0,
            (true, None) => MIN_PROBABILITIES[0],
            (false, None) => MIN_PROBABILITIES[1],
            (false, Some(_)) => return Ok(None),
        };
        let is_clear =
            probability >= min_probability && own.is_some_and(|own| own.error <= MAX_RANK_ERROR);
        Ok(is_clear.then(|| Scored::from_score(rank, probability, min_probability)))
    }

    /// What the recogniser reads in one glyph, and the lowest probability of that.
    fn recognise_glyph(&self, glyph: &Plane) -> Result<(String, f32)> {
        let Some(recogniser) = self.recogniser else { return Ok((String::new(), 0.0)) };
        let line = glyph.add_padding(glyph.height() / 2, glyph.height() / 4);
        let characters = recogniser.recognise_text(line.pixels(), line.width(), line.height())?;
        let probability = characters.iter().map(|one| one.probability).fold(1.0, f32::min);
        Ok((characters.iter().map(|character| character.value).collect(), probability))
    }

    fn find_suit(
        &self,
        rank: Rect,
        face: Colour,
        blobs: &[Blob],
    ) -> Result<Option<Scored<(Suit, Side)>>> {
        let height = rank.height();
        let whole = blobs.iter().map(|blob| blob.area).filter(|area| {
            (0.35..1.3).contains(&(area.height() / height))
                && (0.6..1.35).contains(&(area.width() / area.height()))
        });
        let side = |area: Rect| {
            let is_right = (0.0..1.3).contains(&((area.left - rank.right) / height))
                && (area.top - rank.top).abs() < 0.3 * height;
            // A rank that fills the card has the symbol in the corner before it.
            let is_left = area.height() < 0.75 * height
                && (-0.75..0.1).contains(&((area.centre().x - rank.left) / height))
                && (-0.75..0.9).contains(&((area.centre().y - rank.top) / height));
            is_right
                .then_some(Side::Right)
                .or(is_left.then_some(Side::Left))
                .map(|side| (area, side))
        };
        let below: Vec<_> = SYMBOL_DEPTHS
            .into_iter()
            .map(|depth| self.find_blob_below(rank, depth))
            .collect::<Result<_>>()?;
        let below = below.into_iter().flatten().map(|area| (area, Side::Below));
        let read =
            |(area, side)| Some(self.classify_suit(area, rank, face)?.map(|suit| (suit, side)));
        Ok(below.chain(whole.filter_map(side)).find_map(read))
    }

    /// The blob below `rank`, down to `depth` or to the plate that occludes the card.
    fn find_blob_below(&self, rank: Rect, depth: f32) -> Result<Option<Rect>> {
        let (height, middle) = (rank.height(), rank.centre().x);
        let mut zone = Rect::new(middle, rank.bottom, middle, rank.bottom + depth * height)
            .inflate(0.72 * height, 0.0);
        let (columns, rows) = self.mask.to_index_ranges(zone);
        let is_covered = |y: &usize| {
            let ink = self.mask.row(*y)[columns.clone()].iter().filter(|&&ink| ink != 0).count();
            ink + 1 >= columns.len()
        };
        // The occluder's edge blurs the previous row.
        zone.bottom = rows.clone().find(is_covered).map_or(zone.bottom, |y| y as f32 - 1.0);
        let corner = Point::new(columns.start as f32, rows.start as f32);
        let blobs = self.mask.crop_and_map(zone, |ink| ink).find_blobs()?;
        Ok(blobs.into_iter().map(|blob| blob.area.translate(corner)).find(|area| {
            (area.centre().x - middle).abs() < 0.3 * height
                && area.top - rank.bottom < 0.5 * height
                && area.height().min(area.width()) > 0.3 * height
        }))
    }

    /// The suit on which the symbol in `area` and the colour agree.
    fn classify_suit(&self, area: Rect, rank: Rect, face: Colour) -> Option<Scored<Suit>> {
        let colour = if self.ink == InkShade::Dark { self.measure_ink_colour(area)? } else { face };
        let suits = get_suits_of_colour(colour);
        // JPEG washes the colour out of a rank's thin strokes, but never gives it another.
        let rank_suits = self.measure_ink_colour(rank).map(get_suits_of_colour)?;
        if self.ink == InkShade::Dark && rank_suits != suits && rank_suits != BLACK {
            return None;
        }
        // A white pointer on a white heart makes a diamond of it, but has a black outline.
        let darkest = self.grey.iter_row_ranges(area).flatten().min().copied()?;
        if self.ink == InkShade::Light
            && suits.len() > 1
            && f32::from(darkest) < OUTLINE_FRACTION * face.luma()
        {
            return None;
        }
        let glyph = self.extract_ink(area, face);
        let ink = Ink { plane: &glyph, area: glyph.bounds(), floor: 0 };
        let by_shape = self.glyphs.suits.find_nearest(ink)?;
        let found = self.glyphs.suits.find_nearest_among(ink, |suit| suits.contains(&suit))?;
        log::trace!(
            "suit {found:?} in {colour:?}, by shape {:?}",
            (by_shape.label, by_shape.error)
        );
        // Green and blue are each one suit's, so their symbol only has to agree.
        let is_named = || {
            suits.len() == 1
                || self.recognise_glyph(&glyph).is_ok_and(|(text, probability)| {
                    probability >= MIN_PROBABILITIES[1] && text.chars().eq([symbol_of(found.label)])
                })
        };
        let lenient = || found.confidence(LENIENT_SUIT).filter(|_| is_named());
        // A pointer can change a light symbol into another, so that needs a very close match.

        let strictness = if self.recogniser.is_none() && self.ink == InkShade::Dark {
            SUIT_STRICTNESS
        } else {
            CLOSE_SUIT
        };
        let confidence = found.confidence(strictness).or_else(lenient)?;
        (found.error - by_shape.error <= SHAPE_OVERRIDE_MARGIN)
            .then_some(Scored { value: found.label, confidence })
    }

    /// The mean of the darkest third of the ink in `area`.
    fn measure_ink_colour(&self, area: Rect) -> Option<Colour> {
        let (columns, rows) = self.mask.to_index_ranges(area);
        let pixels = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        let inked = pixels.filter(|&(x, y)| self.mask.row(y)[x] != 0);
        let mut colours: Vec<Colour> = inked.map(|(x, y)| self.patch.get_pixel(x, y)).collect();
        colours.sort_by(|a, b| a.luma().total_cmp(&b.luma()));
        Colour::mean(colours.iter().copied().take(colours.len().div_ceil(3)))
    }
}

const BLACK: &[Suit] = &[Suit::Spades, Suit::Clubs];

/// The suits that two- and four-colour decks print in `colour`.
fn get_suits_of_colour(colour: Colour) -> &'static [Suit] {
    match colour.to_hsv()[0] {
        _ if colour.chroma() < NEUTRAL_CHROMA => BLACK,
        35..=92 => &[Suit::Clubs],
        93..=135 => &[Suit::Diamonds],
        _ => &[Suit::Hearts, Suit::Diamonds],
    }
}

fn symbol_of(suit: Suit) -> char {
    match suit {
        Suit::Spades => '♠',
        Suit::Clubs => '♣',
        Suit::Hearts => '♥',
        Suit::Diamonds => '♦',
    }
}

fn rank_of(text: &str) -> Option<Rank> {
    match text.chars().filter(|sign| *sign != ' ').collect::<Vec<_>>()[..] {
        ['1' | 'l' | 'I', '0' | 'O' | 'o'] | ['Ю' | 'ю'] => Some(Rank::Ten),
        ['к'] => Some(Rank::King),
        [letter] => {
            Rank::ALL.into_iter().find(|rank| rank.to_letter() == letter.to_ascii_uppercase())
        }
        _ => None,
    }
}
