//! Locates a name's line among the pixels above a stack.
//!
//! Lengths are in the heights of a stack's digits.

use std::ops::RangeInclusive;

use vision::text::is_line_occluded;
use vision::text::rows::Pyramid;
use vision::{Patch, Plane, Point, Rect, Result};

/// The digit heights to which the image is scaled for the row search, in pixels. Each separates
/// different glyphs.
const SEARCH_PIXELS: [f32; 2] = [11.5, 14.0];
/// The range of a name's baseline above the stack's centre.
const BASELINE_OFFSETS: RangeInclusive<f32> = 0.8..=2.4;
/// The maximum offset of a name's centre from its stack's: in general, and next to an occluder's
/// edge. A hidden letter shifts the centre by at least 0.1.
const MAX_OFF_CENTRE: f32 = 0.55;
const MAX_OFF_CENTRE_BY_EDGE: f32 = 0.08;
/// The distance from a name within which such an edge counts.
const EDGE_RANGE: f32 = 0.6;
/// The maximum ascent and descent of a letter, and the widest gap between two letters.
const MAX_ASCENT: f32 = 1.3;
const MAX_DESCENT: f32 = 0.4;
const MAX_LETTER_GAP: f32 = 0.55;
/// A name without tall letters is cropped as if it had some of this height.
const MIN_CAPITAL_HEIGHT: f32 = 0.8;
/// Regions whose ends differ by less than this are duplicates.
const END_TOLERANCE: f32 = 0.2;

/// A candidate extent of a name, from the top of its capitals to its baseline.
#[derive(Clone, Copy, Debug)]
pub(super) struct NameRegion {
    pub area: Rect,
    pub is_dark: bool,
}

/// A row of shapes at a name's height over a stack.
pub(super) struct NameRow {
    glyphs: Vec<Rect>,
    baseline: f32,
    /// The centre of the stack below.
    middle: f32,
    is_dark: bool,
}

/// `grey` is that of `patch`.
pub(super) fn find_name_rows(
    patch: &Patch,
    grey: &Plane,
    stacks: &[Point],
) -> Result<Vec<NameRow>> {
    let mut found = Vec::new();
    for pixels in SEARCH_PIXELS {
        let zoom = pixels / patch.scale;
        let pyramid = Pyramid::new(grey.resize_by(zoom)?, 0.0);
        let to_units = |area: &Rect| patch.to_units(area.scale(zoom.recip()));
        for is_dark in [false, true] {
            let rows = pyramid.rows(0, is_dark)?.into_iter();
            for row in rows.filter(|row| row.stands_on_its_ground(pyramid.full_size(), is_dark)) {
                let area = to_units(&row.area);
                let below = stacks.iter().filter(|stack| {
                    BASELINE_OFFSETS.contains(&(stack.y - area.bottom))
                        && (area.left..area.right).contains(&stack.x)
                });
                found.extend(below.map(|stack| NameRow {
                    glyphs: row.glyphs.iter().map(to_units).collect(),
                    baseline: area.bottom,
                    middle: stack.x,
                    is_dark,
                }));
            }
        }
    }
    Ok(found)
}

/// The distinct regions in which `rows` may hold a complete name.
pub(super) fn find_name_regions(patch: &Patch, grey: &Plane, rows: &[NameRow]) -> Vec<NameRegion> {
    let mut regions = Vec::<NameRegion>::new();
    for row in rows {
        let Some(ink) = row.measure_letter_extent() else { continue };
        let off_centre = ink.centre().x - row.middle;
        // A letter that touches the plate's border or its avatar is missing from the row.
        let widened = Rect {
            left: ink.left - (2.0 * off_centre).max(0.0),
            right: ink.right - (2.0 * off_centre).min(0.0),
            ..ink
        };
        let is_whole = |area: &Rect| {
            let off_centre = (area.centre().x - row.middle).abs();
            off_centre <= MAX_OFF_CENTRE_BY_EDGE
                || off_centre <= MAX_OFF_CENTRE
                    && !is_line_occluded(grey, patch.to_pixels(*area), EDGE_RANGE, false)
        };
        for area in [ink, widened].into_iter().filter(is_whole) {
            let is_same = |known: &NameRegion| {
                (known.area.left - area.left).abs().max((known.area.right - area.right).abs())
                    < END_TOLERANCE
                    && known.is_dark == row.is_dark
            };
            if !regions.iter().any(is_same) {
                regions.push(NameRegion { area, is_dark: row.is_dark });
            }
        }
    }
    regions
}

impl NameRow {
    /// Its extent without the shapes at its ends that cannot be letters, such as an avatar's ring.
    fn measure_letter_extent(&self) -> Option<Rect> {
        let mut glyphs = &self.glyphs[..];
        let is_outlier = |end: &Rect, next: &Rect| {
            let gap = (next.left - end.right).max(end.left - next.right);
            let is_outermost =
                (end.centre().x - self.middle).abs() > self.measure_opposite_extent(end);
            self.baseline - end.top > MAX_ASCENT
                || end.bottom - self.baseline > MAX_DESCENT
                || gap > MAX_LETTER_GAP && is_outermost
        };
        loop {
            glyphs = match glyphs {
                [first, second, ..] if is_outlier(first, second) => &glyphs[1..],
                [.., before, last] if is_outlier(last, before) => &glyphs[..glyphs.len() - 1],
                _ => break,
            };
        }
        let ink = glyphs.iter().copied().reduce(Rect::union)?;
        let top = ink.top.clamp(self.baseline - MAX_ASCENT, self.baseline - MIN_CAPITAL_HEIGHT);
        Some(Rect { top, bottom: self.baseline, ..ink })
    }

    /// The extent of the row from the stack's centre, on the side opposite to `glyph`.
    fn measure_opposite_extent(&self, glyph: &Rect) -> f32 {
        let reach = |other: &Rect| {
            if glyph.centre().x < self.middle {
                other.right - self.middle
            } else {
                self.middle - other.left
            }
        };
        self.glyphs.iter().map(reach).fold(0.0, f32::max)
    }
}
