//! Reads one card's rank and suit with a deck's templates.

use crate::observation::{HoleCards, HoleObservation};
use crate::profile::{Deck, DeckKeys, Index, InkShade};
use crate::recognition::table_image::TableImage;
use crate::scored::Scored;
use crate::trace::GlyphCrop;
use poker::{Card, Suit};
use vision::glyph::{Ink, MatchThresholds};
use vision::{Colour, Patch, Plane, Point, Rect, Result};

/// The part of a card that is always visible, in card widths, and its minimum fraction of the
/// face's colour.
const UPPER_PART: Rect = Rect::new(0.08, 0.08, 0.92, 0.5);
const MIN_FACE_FRACTION: f32 = 0.3;
/// The fractions of the ink's contrast at which it is binarised, and below which it is noise.
const BOX_LEVEL: f32 = 0.45;
const NOISE_LEVEL: f32 = 0.16;
/// By how much another suit's symbol must match better to overrule the colour.
const SHAPE_OVERRIDE_MARGIN: f32 = 0.05;
/// A box at a zone's border that is lower than this fraction of the zone belongs to a neighbouring
/// shape.
const MAX_FRAGMENT_HEIGHT: f32 = 0.25;

/// A candidate position of a card.
#[derive(Clone, Copy)]
pub(super) struct CardFace<'patch> {
    pub patch: &'patch Patch,
    pub grey: &'patch Plane,
    /// Its top left corner and its width, in table units.
    pub corner: Point,
    pub width: f32,
}

/// A rank or a suit symbol as light ink on black.
struct Glyph {
    plane: Plane,
    area: Rect,
    contrast: u8,
    /// Where the plane's first pixel is in the patch.
    offset: (usize, usize),
}

impl Glyph {
    fn ink(&self) -> Ink<'_> {
        Ink {
            plane: &self.plane,
            area: self.area,
            floor: (NOISE_LEVEL * f32::from(self.contrast)) as u8,
        }
    }
}

impl CardFace<'_> {
    fn to_units(self, zone: Rect) -> Rect {
        zone.scale(self.width).translate(self.corner)
    }

    /// Colours from all over `zone`, which is in card widths.
    pub fn samples(&self, zone: Rect) -> impl Iterator<Item = Colour> {
        self.patch.sample_grid(self.to_units(zone), 6, 4)
    }

    /// The card, if this is one of `deck` and its colour and its symbol agree on the suit.
    pub fn read(&self, deck: &Deck, index: Index) -> Result<Option<Scored<Card>>> {
        let keys = &deck.keys;
        let Some(face) = self.measure_face_colour(keys) else { return Ok(None) };
        let Some(symbol) = self.extract_glyph(keys, face, index.suit, keys.min_suit_fill)? else {
            return Ok(None);
        };
        let ink = self.measure_ink_colour(&symbol);
        let (coloured, neutral) =
            if keys.ink == InkShade::Dark { (ink, face) } else { (face, ink) };
        let suit = classify_suit(deck, &symbol, coloured);
        let Some((suit, suit_confidence)) = suit.filter(|_| keys.neutral.contains(neutral)) else {
            return Ok(None);
        };
        let Some(glyph) = self.extract_glyph(keys, face, index.rank, keys.min_rank_fill)? else {
            return Ok(None);
        };
        if index.blank.is_some_and(|blank| {
            self.has_ink(keys, face, blank, keys.min_contrast.max(glyph.contrast / 2))
        }) {
            return Ok(None);
        }
        if keys.ink == InkShade::Dark
            && has_conflicting_rank_colour(keys, suit, self.measure_ink_colour(&glyph))
        {
            return Ok(None);
        }
        let rank = deck.ranks.find_nearest(glyph.ink());
        log::debug!("{rank:?}");
        Ok(rank.and_then(|rank| {
            let confidence = rank.confidence(keys.rank_strictness)?.min(suit_confidence);
            Some(Scored { value: Card { rank: rank.label, suit }, confidence })
        }))
    }

    /// The cropped rank and suit symbol, if both are present.
    pub fn crop_glyphs(&self, deck: &Deck, index: Index) -> Option<[GlyphCrop; 2]> {
        let (keys, face) = (&deck.keys, self.measure_face_colour(&deck.keys)?);
        let rank = self.extract_glyph(keys, face, index.rank, keys.min_rank_fill).ok()??;
        let suit = self.extract_glyph(keys, face, index.suit, keys.min_suit_fill).ok()??;
        Some([
            GlyphCrop::new(&keys.ranks, &deck.ranks, rank.ink()),
            GlyphCrop::new(&keys.suits, &deck.suits, suit.ink()),
        ])
    }

    fn measure_face_colour(&self, keys: &DeckKeys) -> Option<Colour> {
        let all: Vec<Colour> = self.samples(UPPER_PART).collect();
        let face: Vec<Colour> =
            all.iter().copied().filter(|&colour| keys.is_face(colour)).collect();
        let is_enough = face.len() as f32 >= MIN_FACE_FRACTION * all.len() as f32;
        is_enough.then(|| Colour::median(&face))?
    }

    /// `zone` as light ink on black.
    fn extract_ink(&self, keys: &DeckKeys, face: Colour, zone: Rect) -> Plane {
        let (area, level) = (self.patch.to_pixels(self.to_units(zone)), face.luma() as u8);
        match keys.ink {
            InkShade::Dark => self.grey.crop_and_map(area, |value| level.saturating_sub(value)),
            InkShade::Light => self.grey.crop_and_map(area, |value| value.saturating_sub(level)),
        }
    }

    fn has_ink(&self, keys: &DeckKeys, face: Colour, zone: Rect, level: u8) -> bool {
        let plane = self.extract_ink(keys, face, zone);
        plane.max_in(plane.bounds()) > level
    }

    /// The union of the contour boxes in `zone`, without fragments of neighbouring shapes.
    fn extract_glyph(
        &self,
        keys: &DeckKeys,
        face: Colour,
        zone: Rect,
        min_fill: f32,
    ) -> Result<Option<Glyph>> {
        let plane = self.extract_ink(keys, face, zone);
        let bounds = plane.bounds();
        let contrast = plane.max_in(bounds.inflate(-0.15 * bounds.width(), -0.1 * bounds.height()));
        if contrast < keys.min_contrast {
            return Ok(None);
        }
        let core =
            bounds.inflate(-(0.08 * bounds.width()).max(1.0), -(0.12 * bounds.height()).max(1.0));
        let boxes =
            plane.apply_threshold((BOX_LEVEL * f32::from(contrast)) as u8).find_outer_boxes()?;
        let inside = bounds.inflate(-0.5, -0.5);
        let is_fragment = |found: &Rect| {
            found.clamp_to(inside) != *found
                && found.height() < MAX_FRAGMENT_HEIGHT * bounds.height()
        };
        let area = boxes
            .into_iter()
            .filter(|found| found.overlaps(core) && !is_fragment(found))
            .reduce(Rect::union);
        let (columns, rows) = self.grey.to_index_ranges(self.patch.to_pixels(self.to_units(zone)));
        let area = area.filter(|area| area.height() >= min_fill * bounds.height());
        Ok(area.map(|area| Glyph {
            plane,
            area: area.inflate(1.0, 1.0),
            contrast,
            offset: (columns.start, rows.start),
        }))
    }

    fn measure_ink_colour(&self, glyph: &Glyph) -> Colour {
        let (columns, rows) = glyph.plane.to_index_ranges(glyph.area);
        let pixels = rows.step_by(2).flat_map(|y| columns.clone().map(move |x| (x, y)));
        let solid =
            pixels.filter(|&(x, y)| glyph.plane.row(y)[x] > glyph.contrast - glyph.contrast / 4);
        Colour::mean(
            solid.map(|(x, y)| self.patch.get_pixel(glyph.offset.0 + x, glyph.offset.1 + y)),
        )
        .unwrap_or_default()
    }
}

/// A dark blot can match a black suit while the rank is red. The reverse is no conflict: JPEG
/// desaturates thin strokes, so any rank may appear black.
fn has_conflicting_rank_colour(keys: &DeckKeys, suit: Suit, rank_colour: Colour) -> bool {
    let has = |suit: Suit, colour: Colour| keys.colours.of(suit).contains(colour);
    let is_coloured_like =
        |other_suit: Suit| has(other_suit, rank_colour) && !has(other_suit, Colour::default());
    !has(suit, rank_colour) && Suit::ALL.into_iter().any(is_coloured_like)
}

/// The suit on which the symbol and the colour agree, and its confidence.
fn classify_suit(deck: &Deck, symbol: &Glyph, colour: Colour) -> Option<(Suit, f32)> {
    let keys = &deck.keys;
    let has_colour = |suit: Suit| keys.colours.of(suit).contains(colour);
    let by_shape = deck.suits.find_nearest(symbol.ink())?;
    log::debug!("{by_shape:?} in HSV {:?}", colour.to_hsv());
    if let Some(confidence) = by_shape.confidence(keys.suit_strictness) {
        return has_colour(by_shape.label).then_some((by_shape.label, confidence));
    }
    let by_colour = deck.suits.find_nearest_among(symbol.ink(), |suit| {
        keys.told_by_colour.contains(&suit) && has_colour(suit)
    })?;
    if by_shape.error < by_colour.error - SHAPE_OVERRIDE_MARGIN {
        return None;
    }
    let lenient = MatchThresholds { max_error: keys.max_error_with_colour, ..keys.suit_strictness };
    Some((by_colour.label, by_colour.confidence(lenient)?))
}

pub(super) fn trace_faces(image: TableImage, deck: &Deck, index: Index, faces: &[CardFace]) {
    image.trace.record_attempt(|| {
        faces.iter().map_while(|face| face.crop_glyphs(deck, index)).flatten().collect()
    });
}

pub(super) fn read_hole_faces(
    image: TableImage,
    faces @ [first, second]: &[CardFace; 2],
) -> Result<HoleObservation> {
    let mut hole = HoleObservation::Occluded;
    for deck in image.iter_decks() {
        trace_faces(image, deck, deck.keys.hole, faces);
        match (first.read(deck, deck.keys.hole)?, second.read(deck, deck.keys.hole)?) {
            (Some(a), Some(b)) => {
                return Ok(HoleObservation::FaceUp(Scored {
                    value: HoleCards::from_pair(a.value, b.value),
                    confidence: a.confidence.min(b.confidence),
                }));
            }
            (None, None) => {}
            _ => hole = HoleObservation::Illegible,
        }
    }
    Ok(hole)
}
