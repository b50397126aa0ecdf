//! Finds lines of light text on a dark background by contour boxes, and recognises their glyphs.

mod occlusion;
mod recognition;
pub mod rows;
mod segmentation;

pub use occlusion::is_line_occluded;
pub use recognition::RecognisedText;

use super::glyph::Ink;
use super::{Plane, Point, Rect, Result, compute_median};

/// Ink below this fraction of a line's peak is noise.
const NOISE_FRACTION: f32 = 0.13;

/// Estimates each pixel's opacity of white over its background, for digits that are `height` pixels
/// high and at most as bright as `brightest`.
///
/// The background is estimated per column, so one that changes along the line, such as a timer bar,
/// is removed too.
pub fn extract_ink(grey: &Plane, height: f32, brightest: u8) -> Plane {
    // The outermost rows may contain the border of the text's plate.
    let margin = ((grey.height() as f32 - 1.3 * height) / 2.0).clamp(0.0, 0.4 * height);
    let background = remove_spikes(
        &estimate_background(grey, grey.bounds().inflate(0.0, -margin), brightest),
        (0.2 * height) as usize + 1,
    );
    let gains: Vec<u16> = background
        .iter()
        .map(|&background| (255.0 * 256.0 / f32::from((255 - background).max(64))) as u16)
        .collect();
    let mut ink = grey.clone();
    for row in ink.rows_mut() {
        for ((value, &background), &gain) in row.iter_mut().zip(&background).zip(&gains) {
            *value = (u16::from(value.saturating_sub(background)).wrapping_mul(gain) >> 8) as u8;
        }
    }
    ink
}

/// Returns the mean of each column's darker pixels. The minimum alone would be JPEG's ringing
/// around text.
fn estimate_background(grey: &Plane, area: Rect, brightest: u8) -> Vec<u8> {
    let rows = || grey.iter_row_ranges(area).take(u8::MAX.into());
    let mut limits = vec![u8::MAX; grey.width()];
    for row in rows() {
        limits.iter_mut().zip(row).for_each(|(darkest, &value)| *darkest = value.min(*darkest));
    }
    limits.iter_mut().for_each(|darkest| *darkest += brightest.saturating_sub(*darkest) / 4);
    let (mut sums, mut counts) = (vec![0_u16; limits.len()], vec![0_u16; limits.len()]);
    for row in rows() {
        for (((sum, count), &value), &limit) in
            sums.iter_mut().zip(&mut counts).zip(row).zip(&limits)
        {
            *sum += if value <= limit { u16::from(value) } else { 0 };
            *count += u16::from(value <= limit);
        }
    }
    sums.iter()
        .zip(&counts)
        .map(|(&sum, &count)| (f32::from(sum) / f32::from(count)) as u8)
        .collect()
}

/// Removes peaks narrower than `2 * radius`, such as the stem of a `$`, and preserves steps.
fn remove_spikes(values: &[u8], radius: usize) -> Vec<u8> {
    let filter_window = |values: &[u8], select: fn(u8, u8) -> u8| -> Vec<u8> {
        let get_window = |index: usize| {
            &values[index.saturating_sub(radius)..values.len().min(index + radius + 1)]
        };
        (0..values.len())
            .map(|index| get_window(index).iter().copied().fold(values[index], select))
            .collect()
    };
    filter_window(&filter_window(values, u8::min), u8::max)
}

/// A row of boxes that have the height of digits.
#[derive(Clone, Copy, Debug)]
pub struct TextLine<'plane> {
    ink: &'plane Plane,
    /// From the first glyph to the last, and from the top of a digit to the baseline.
    pub area: Rect,
    /// The maximum ink value in `area`.
    pub peak: u8,
}

/// Finds the lines in `ink` whose digits are about `height` pixels high and brighter than `threshold`.
pub fn find_lines(ink: &Plane, height: f32, threshold: u8) -> Result<Vec<TextLine<'_>>> {
    if ink.max_in(ink.bounds()) <= threshold {
        return Ok(Vec::new());
    }
    // A descender may touch the bottom border; a box that touches another border is clipped.
    let inside = ink.bounds().inflate(-0.5, 0.0).translate(Point::new(0.0, 0.5));
    let is_small = |candidate: &Rect| {
        candidate.height() <= 1.5 * height + 1.0 && candidate.union(inside) == inside
    };
    let boxes: Vec<Rect> =
        ink.apply_threshold(threshold).find_outer_boxes()?.into_iter().filter(is_small).collect();
    let mut rows: Vec<Vec<Rect>> = Vec::new();
    for &glyph in boxes.iter().filter(|candidate| candidate.height() >= 0.72 * height) {
        let continues = |last: &Rect| {
            glyph.left - last.right < 2.2 * height && (glyph.top - last.top).abs() < 0.4 * height
        };
        match rows.iter_mut().find(|row| row.last().is_some_and(continues)) {
            Some(row) => row.push(glyph),
            None => rows.push(vec![glyph]),
        }
    }
    let line = |row: &Vec<Rect>| {
        let area = extend_over_fragments(compute_digit_band(row, height)?, &boxes, 0.55 * height);
        let area = extend_over_faint_rows(area, ink, height, threshold);
        Some(TextLine { ink, area, peak: ink.max_in(area) })
    };
    Ok(rows.iter().filter_map(line).collect())
}

/// Returns the region that a row's digits fill, without the tails of commas and currency signs.
fn compute_digit_band(row: &[Rect], height: f32) -> Option<Rect> {
    let whole = row.iter().copied().reduce(Rect::union)?;
    let top = compute_median(row.iter().map(|glyph| glyph.top))?;
    let bottom = -compute_median(row.iter().map(|glyph| -glyph.bottom))?;
    Some(Rect { top, bottom: bottom.min(top + 1.2 * height), ..whole })
}

/// Widens `band` over lowercase letters, and over glyphs that thresholding broke into fragments.
fn extend_over_fragments(mut band: Rect, boxes: &[Rect], max_gap: f32) -> Rect {
    for piece in boxes.iter().chain(boxes.iter().rev()) {
        if band.inflate(max_gap, 0.0).overlaps(*piece)
            && (band.top..band.bottom).contains(&piece.centre().y)
        {
            band = Rect {
                left: band.left.min(piece.left),
                right: band.right.max(piece.right),
                ..band
            };
        }
    }
    band
}

/// Extends a `band` that is lower than `height` because thresholding removed a stroke. Without its
/// base, a 2 reads as a 7.
fn extend_over_faint_rows(band: Rect, ink: &Plane, height: f32, threshold: u8) -> Rect {
    let row = |y: f32| Rect { top: y, bottom: y + 1.0, ..band };
    let (above, below) = (|band: Rect| row(band.top - 1.0), |band: Rect| row(band.bottom));
    let mut grown = band;
    while grown.height() + 0.5 < height {
        let (up, down) = (ink.mean_in(above(grown)), ink.mean_in(below(grown)));
        if up.max(down) < f32::from(threshold) / 4.0 {
            break;
        }
        grown = grown.union(if up > down { above(grown) } else { below(grown) });
    }
    grown
}

impl<'plane> TextLine<'plane> {
    /// The whole line as one glyph, with its ascenders and descenders.
    pub fn as_word(self) -> Ink<'plane> {
        let (area, height) = (self.area, self.area.height());
        self.crop_ink(Rect::new(
            area.left - 1.0,
            area.top - 0.2 * height,
            area.right + 1.0,
            area.bottom + 0.35 * height,
        ))
    }

    /// Returns the box from the first to the last inked column within `span`.
    pub fn find_ink_extent(self, span: Rect) -> Rect {
        let column = |x: usize| Rect { left: x as f32, right: x as f32 + 1.0, ..self.area };
        let inked = self
            .ink
            .to_index_ranges(span)
            .0
            .map(column)
            .filter(|column| self.ink.max_in(*column) > self.peak / 2);
        inked.reduce(Rect::union).unwrap_or(self.area)
    }

    /// Whether the line mixes lowercase and tall letters, as words do and damaged digits do not.
    pub fn has_lowercase_letters(self) -> bool {
        let (columns, _) = self.ink.to_index_ranges(self.area);
        let whole = self.as_word().area;
        let tops = columns.filter_map(|x| {
            self.ink.to_index_ranges(whole).1.find(|&y| self.ink.row(y)[x] > self.peak / 2)
        });
        let tops: Vec<f32> = tops.map(|y| y as f32).collect();
        let highest = tops.iter().copied().fold(f32::MAX, f32::min);
        let depth = |top: &&f32| (**top - highest) / (self.area.bottom - highest);
        2 * tops.iter().filter(|top| (0.17..0.42).contains(&depth(top))).count() > tops.len()
    }

    fn crop_ink(self, area: Rect) -> Ink<'plane> {
        Ink { plane: self.ink, area, floor: (NOISE_FRACTION * f32::from(self.peak)) as u8 }
    }
}
