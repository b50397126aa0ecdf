//! Finding rows of text anywhere in a picture, in any font and on any ground.

use std::ops::RangeInclusive;

use crate::{Plane, Rect, Result};

/// The heights of the digits that one level of the pyramid looks for, in its pixels.
pub const HEIGHTS: RangeInclusive<f32> = 6.0..=15.0;
/// The least height at full size, where no finer level takes over.
const SMALLEST: f32 = 4.0;
/// A level with more pixels is passed over. A screen that large has no text that small.
const MAX_PIXELS: usize = 16_000_000;
/// Wider than any stroke, in pixels.
const STROKE: f32 = 7.0;
/// The least contrast of a stroke: above the grain of JPEG, and below the text of a dim plate.
const MIN_CONTRAST: u8 = 16;
/// How much taller than a digit a glyph can be, as `$` and `j` are, and than its neighbour.
const TALLEST_GLYPH: f32 = 1.45;
const MAX_HEIGHT_RATIO: f32 = 1.8;
/// How much more contrast a glyph can have than its neighbour. A watermark behind a label has less.
const MAX_CONTRAST_RATIO: f32 = 2.4;
/// How much taller than the glyph beside it an icon is at least.
const ICON_HEIGHT: f32 = 1.15;
/// The widest run of touching glyphs, and the widest gap within a row, in glyph heights.
const WIDEST_RUN: f32 = 12.0;
const MAX_GAP: f32 = 1.25;
/// The share of the lower of two neighbours that is level with the other.
const MIN_OVERLAP: f32 = 0.65;

/// The most from the foot of one line to that of the next, in digit heights.
pub const MAX_LINE_PITCH: f32 = 3.0;

/// Glyphs side by side. All places are in the pixels of the full picture.
#[derive(Clone, Debug)]
pub struct Row {
    /// From the first glyph to the last, and from the top of a digit to its foot.
    pub area: Rect,
    /// From left to right. Glyphs that touch share a box.
    pub glyphs: Vec<Rect>,
    /// That of its brightest stroke against the ground.
    pub contrast: u8,
}

impl Row {
    /// The gaps between light letters pass for dark letters, but are like the ground above and below.
    pub fn stands_on_its_ground(&self, grey: &Plane, is_dark: bool) -> bool {
        let area = self.area;
        let (near, far) = (0.1 * area.height() + 0.5, 0.25 * area.height() + 1.5);
        let above = grey.mean_in(Rect { top: area.top - far, bottom: area.top - near, ..area });
        let below = Rect { top: area.bottom + near, bottom: area.bottom + far, ..area };
        let (below, within) = (grey.mean_in(below), grey.mean_in(area));
        if is_dark { within < above.min(below) } else { within > above.midpoint(below) }
    }
}

/// Whether `upper` is the line before `lower`, centred on it or flush left.
pub fn is_above(upper: Rect, lower: Rect) -> bool {
    let height = lower.height();
    let is_aligned = (upper.centre().x - lower.centre().x).abs() <= 1.6 * height
        || (upper.left - lower.left).abs() <= 0.4 * height;
    is_aligned
        && (1.15..=MAX_LINE_PITCH).contains(&((lower.bottom - upper.bottom) / height))
        && (0.45..=1.6).contains(&(upper.height() / height))
        && upper.width() >= 1.1 * height
}

/// A picture at full size, half size, and so on.
pub struct Pyramid(Vec<Plane>);

impl Pyramid {
    /// With enough levels for digits up to `tallest` pixels high.
    pub fn new(grey: Plane, tallest: f32) -> Self {
        let (mut levels, mut reach) = (vec![grey], *HEIGHTS.end());
        while reach < tallest {
            levels.push(levels[levels.len() - 1].downscale_by_two());
            reach *= 2.0;
        }
        Self(levels)
    }

    pub fn levels(&self) -> usize {
        self.0.len()
    }

    pub fn full_size(&self) -> &Plane {
        &self.0[0]
    }

    /// The rows of light ink at one level, or those of dark ink.
    pub fn rows(&self, level: usize, is_dark: bool) -> Result<Vec<Row>> {
        let Some(grey) = self.0.get(level).filter(|grey| grey.pixels().len() <= MAX_PIXELS) else {
            return Ok(Vec::new());
        };
        let strokes = if is_dark {
            grey.invert_values().apply_top_hat(STROKE, STROKE)?
        } else {
            grey.apply_top_hat(STROKE, STROKE)?
        };
        // Half of the brightest stroke nearby is a glyph's outline, however dim the text is.
        let mask = strokes.zip_map(&strokes.apply_dilation(STROKE, STROKE)?, |stroke, peak| {
            u8::from(stroke >= MIN_CONTRAST && stroke > peak / 2)
        });
        let heights = SMALLEST..=TALLEST_GLYPH * HEIGHTS.end();
        let boxes = mask.find_blobs()?.into_iter().map(|blob| blob.area).filter(|area| {
            heights.contains(&area.height()) && area.width() <= WIDEST_RUN * area.height()
        });
        let mut glyphs: Vec<Glyph> =
            boxes.map(|area| Glyph { area, contrast: strokes.max_in(area) }).collect();
        glyphs.sort_by(|a, b| a.area.left.total_cmp(&b.area.left));
        let least = if level == 0 { SMALLEST } else { *HEIGHTS.start() };
        let factor = (1 << level) as f32;
        let row = |chain: Vec<Glyph>| {
            let glyphs: Vec<Rect> = chain.iter().map(|glyph| glyph.area).collect();
            let area = band(&glyphs)?;
            (least..=*HEIGHTS.end()).contains(&area.height()).then(|| Row {
                area: area.scale(factor),
                glyphs: glyphs.iter().map(|glyph| glyph.scale(factor)).collect(),
                contrast: chain.iter().fold(0, |most, glyph| glyph.contrast.max(most)),
            })
        };
        let chains = chains(&glyphs, grey.height());
        let trimmed: Vec<Vec<Glyph>> =
            chains.iter().filter_map(|chain| without_icons(chain)).collect();
        Ok(chains.into_iter().chain(trimmed).filter_map(row).collect())
    }
}

#[derive(Clone, Copy)]
struct Glyph {
    area: Rect,
    contrast: u8,
}

/// Joins `glyphs`, which are sorted by their left side, to those that they continue.
fn chains(glyphs: &[Glyph], height: usize) -> Vec<Vec<Glyph>> {
    let mut chains: Vec<Vec<Glyph>> = Vec::new();
    // For each row of pixels, the chain whose glyph crossed it last.
    let mut latest: Vec<Option<usize>> = vec![None; height];
    for &glyph in glyphs {
        let rows = glyph.area.top as usize..glyph.area.bottom as usize;
        let continued = latest[rows.clone()].iter().flatten().copied().find(|&chain| {
            chains[chain].iter().rev().take(2).any(|&before| continues(before, glyph))
        });
        let chain = continued.unwrap_or(chains.len());
        chains.resize_with(chains.len().max(chain + 1), Vec::new);
        chains[chain].push(glyph);
        latest[rows].fill(Some(chain));
    }
    chains
}

/// `chain` without the wide, tall shape at either end, if it has one. That is an icon or glyphs that touch,
/// so the row is offered both ways.
fn without_icons(chain: &[Glyph]) -> Option<Vec<Glyph>> {
    let is_icon = |end: &Glyph, next: &Glyph| {
        end.area.width() >= end.area.height()
            && end.area.height() >= ICON_HEIGHT * next.area.height()
    };
    let rest = match chain {
        [first, second, ..] if is_icon(first, second) => &chain[1..],
        [.., before, last] if is_icon(last, before) => &chain[..chain.len() - 1],
        _ => return None,
    };
    Some(rest.to_vec())
}

fn continues(before: Glyph, glyph: Glyph) -> bool {
    let contrasts = f32::from(before.contrast) / f32::from(glyph.contrast);
    let (before, glyph) = (before.area, glyph.area);
    let (lower, higher) =
        (before.height().min(glyph.height()), before.height().max(glyph.height()));
    let overlap = before.bottom.min(glyph.bottom) - before.top.max(glyph.top);
    glyph.left - before.right <= MAX_GAP * higher
        && higher <= MAX_HEIGHT_RATIO * lower
        && overlap >= MIN_OVERLAP * lower
        && contrasts.max(contrasts.recip()) <= MAX_CONTRAST_RATIO
}

/// The part that capitals and digits fill: most letters end at its foot, and some reach its top.
fn band(glyphs: &[Rect]) -> Option<Rect> {
    let whole = glyphs.iter().copied().reduce(Rect::union)?;
    let nth = |edge: fn(&Rect) -> f32, index: usize| {
        let mut edges: Vec<f32> = glyphs.iter().map(edge).collect();
        *edges.select_nth_unstable_by(index, f32::total_cmp).1
    };
    let last = glyphs.len() - 1;
    let top = nth(|glyph| glyph.top, last.div_ceil(4));
    Some(Rect { top, bottom: nth(|glyph| glyph.bottom, last / 2), ..whole })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bright_and_dim_rows_are_found_in_both_inks() {
        let strokes = Plane::from_fn(200, 100, |x, y| match (x, y) {
            (40..82, 20..40) if x % 12 < 4 => 250,
            (120..162, 60..80) if x % 12 < 4 => 70,
            _ => 30,
        });
        let expected = [Rect::new(48.0, 20.0, 76.0, 40.0), Rect::new(120.0, 60.0, 160.0, 80.0)];
        for (grey, is_dark) in [(strokes.invert_values(), true), (strokes, false)] {
            let rows = Pyramid::new(grey, 20.0).rows(1, is_dark).unwrap();
            assert_eq!(rows.iter().map(|row| row.area).collect::<Vec<_>>(), expected);
        }
    }
}
