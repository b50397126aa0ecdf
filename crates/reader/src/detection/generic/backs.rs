//! Face-down cards above a plate, in any colour. Lengths are in table units.

use std::ops::RangeInclusive;

use super::felt::Felt;
use crate::recognition::table_image::measure_fraction;
use vision::{Colour, Patch, Plane, Point, Rect, Result, Viewport, straight_edges};

/// Pixels for each unit. At this size the pattern on a back blurs to one colour.
const SCALE: f32 = 0.3;
/// Where backs are looked for, from the top centre of the name.
const ZONE: Rect = Rect::new(-200.0, -170.0, 200.0, -3.0);
const SEED_ACROSS: [f32; 5] = [0.0, -35.0, 35.0, -70.0, 70.0];
const SEED_DOWN: [f32; 3] = [-32.0, -48.0, -66.0];
/// The part of that zone that backs always reach into.
pub(crate) const NEAR_NAME: Rect = Rect::new(-110.0, -62.0, 110.0, -24.0);
/// The gap between the two cards, with their borders.
const SEAM: f32 = 17.0;
const MIN_SEAM_CONTRAST: f32 = 8.0;
const WIDTHS: RangeInclusive<f32> = 78.0..=260.0;
/// How high above the name the top of backs is at least. A plate's own top is lower.
const MIN_RISE: f32 = 30.0;
/// The share of their box that they fill, with a flag or a tag on them.
const MIN_FILL: f32 = 0.6;
/// How far below its highest point their top may be at this share of the width from each side.
/// An avatar is round, and drops further.
const MAX_DROP: f32 = 17.0;
const CORNER: f32 = 0.09;
/// The least brightness of a back. Plates and tags are darker.
const MIN_VALUE: f32 = 70.0;
/// How far the colours of one back differ in tint, and by what factor in brightness.
const TINT_TOLERANCE: f32 = 26.0;
const SHADE_TOLERANCE: f32 = 1.4;

/// The least contrast within a place that nothing covers, and that of a cover's edge.
const MIN_SHADING: u8 = 3;
const EDGE_CONTRAST: u8 = 14;

/// Something of one colour that has the shape of two cards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Backs {
    pub area: Rect,
    pub colour: Colour,
}

pub(super) fn are_alike(one: Colour, other: Colour) -> bool {
    let shade = (one.value() + 1.0) / (other.value() + 1.0);
    one.tint_distance(other) <= TINT_TOLERANCE && shade.max(shade.recip()) <= SHADE_TOLERANCE
}

/// What shows above one plate.
pub(super) struct AbovePlate {
    patch: Patch,
    name_top: Point,
}

impl AbovePlate {
    pub fn new(viewport: Viewport, name_top: Point) -> Result<Self> {
        Ok(Self { patch: viewport.resample_patch(ZONE.translate(name_top), SCALE)?, name_top })
    }

    /// The share of the place of the backs that passes `test`.
    pub fn share(&self, test: impl Fn(Colour) -> bool) -> f32 {
        measure_fraction(self.patch.sample_grid(NEAR_NAME.translate(self.name_top), 33, 6), test)
    }

    /// The same for a place that is too high for backs, and shows what is behind the table.
    pub fn share_higher_up(&self, test: impl Fn(Colour) -> bool) -> f32 {
        let zone = Rect { top: ZONE.top, bottom: ZONE.top + NEAR_NAME.height(), ..NEAR_NAME };
        measure_fraction(self.patch.sample_grid(zone.translate(self.name_top), 33, 6), test)
    }

    /// Whether the place of the backs is neither as even as a pop-up nor crossed by the edge of one.
    pub fn is_uncovered(&self) -> bool {
        let Ok(grey) = self.patch.to_grey() else { return false };
        let area = self.patch.to_pixels(NEAR_NAME.translate(self.name_top));
        let darkest = grey.iter_row_ranges(area).flatten().min().copied().unwrap_or(0);
        grey.max_in(area) - darkest >= MIN_SHADING
            && straight_edges::find_vertical_edges(&grey, area, EDGE_CONTRAST, area.height() - 1.0)
                .is_empty()
    }

    pub fn backs(&self, felt: Felt) -> Result<Option<Backs>> {
        let seeds = SEED_DOWN.into_iter().flat_map(|y| SEED_ACROSS.map(|x| Point::new(x, y)));
        let mut tried: Vec<Colour> = Vec::new();
        for seed in seeds.map(|seed| seed + self.name_top) {
            let Some(colour) = self.patch.sample_colour(seed) else { continue };
            let is_tried = tried.iter().any(|other| other.distance(colour) < TINT_TOLERANCE / 3.0);
            if colour.value() < MIN_VALUE || colour.distance(felt.0) < TINT_TOLERANCE || is_tried {
                continue;
            }
            tried.push(colour);
            let mask = self.patch.mask_by_predicate(|other| are_alike(other, colour));
            let mask = mask.apply_opening(2.0, 2.0)?.apply_closing(SEAM * SCALE, 1.0)?;
            for blob in mask.find_blobs()? {
                let area = self.patch.to_units(blob.area);
                if blob.fill >= MIN_FILL
                    && self.is_in_place(area)
                    && has_corners(&mask, blob.area)
                    && self.has_seam(area)
                {
                    let colours = self.patch.sample_grid(area, 12, 4);
                    let colours: Vec<_> =
                        colours.filter(|other| are_alike(*other, colour)).collect();
                    return Ok(Colour::median(&colours).map(|colour| Backs { area, colour }));
                }
            }
        }
        Ok(None)
    }

    /// Two cards have a line between them, which a pop-up lacks.
    fn has_seam(&self, area: Rect) -> bool {
        let inside = area.inflate(-0.15 * area.width(), -0.25 * area.height());
        let levels = || {
            self.patch
                .sample_grid(inside, (inside.width() * SCALE) as usize + 1, 2)
                .map(Colour::luma)
        };
        levels().fold(0.0, f32::max) - levels().fold(f32::MAX, f32::min) >= MIN_SEAM_CONTRAST
    }

    fn is_in_place(&self, area: Rect) -> bool {
        let (zone, pixel) = (self.patch.bounds_in_units(), SCALE.recip());
        let is_bounded = area.left > zone.left + pixel / 2.0
            && area.right < zone.right - pixel / 2.0
            && area.top > zone.top + pixel / 2.0;
        is_bounded
            && WIDTHS.contains(&area.width())
            && area.width() >= 1.1 * area.height()
            && area.height() >= 4.0 * pixel
            && self.name_top.y - area.top >= MIN_RISE
            && NEAR_NAME.translate(self.name_top).inflate(-60.0, 0.0).overlaps(area)
    }
}

fn has_corners(mask: &Plane, area: Rect) -> bool {
    let inset = CORNER * area.width();
    [area.left + inset, area.right - inset - 1.0]
        .into_iter()
        .all(|x| mask.max_in(Rect::new(x, area.top, x + 1.0, area.top + MAX_DROP * SCALE)) > 0)
}
