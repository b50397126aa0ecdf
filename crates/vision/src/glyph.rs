//! Classifies glyphs by their mean squared error against reference glyphs.
//!
//! A glyph is centred and scaled by the moments of its ink, which have subpixel precision, unlike a
//! bounding box. It is then resampled to a small grid with a fixed blur, so that a 7 px digit
//! matches a 40 px reference. The grid is normalised to zero mean and unit length, so that contrast
//! and stroke weight have no effect.

use std::ops::Range;

use super::{Plane, Point, Rect};

const ROWS: usize = 16;
/// The grid's width and height, in standard deviations of the ink.
const GRID_SPAN: f32 = 4.3;
/// The total blurs, in vertical standard deviations. Small glyphs already exceed the first.
const BLURS: [f32; 2] = [0.2, 0.29];
/// The minimum total blur, in pixels, that hides the pixel grid.
const MIN_BLUR: f32 = 0.72;
/// The variance, in square pixels, that anti-aliasing has already added to a glyph.
const PIXEL_VARIANCE: f32 = 0.25;
/// The weight of the squared log ratio of two aspect ratios in the match error.
const ASPECT_WEIGHT: f32 = 0.6;
/// The length of a normalised grid.
const GRID_NORM: f32 = 16_384.0;

/// A glyph in an image whose values are amounts of ink.
#[derive(Clone, Copy, Debug)]
pub struct Ink<'plane> {
    pub plane: &'plane Plane,
    /// A column that the left or right edge crosses is weighted by its overlap.
    pub area: Rect,
    /// The noise level, which is subtracted from every pixel.
    pub floor: u8,
}

/// The centroid and the standard deviations of a glyph's ink, in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub centre: Point,
    pub spread: Point,
}

impl Moments {
    /// The horizontal spread, bounded away from zero so that a thin stroke stays thin on the grid.
    fn regularised_width(self) -> f32 {
        (self.spread.x.powi(2) + (0.35 * self.spread.y).powi(2)).sqrt()
    }

    fn log_aspect(self) -> f32 {
        (self.regularised_width() / self.spread.y).ln()
    }
}

impl Ink<'_> {
    fn to_index_ranges(self) -> (Range<usize>, Range<usize>) {
        self.plane.to_index_ranges(self.area.inflate(0.49, 0.0))
    }

    fn compute_column_overlap(self, x: usize) -> f32 {
        (self.area.right.min(x as f32 + 1.0) - self.area.left.max(x as f32)).max(0.0)
    }

    /// Crops the glyph and stretches it to full contrast.
    pub fn to_normalised_image(self) -> Plane {
        let gain =
            255.0 / f32::from(self.plane.max_in(self.area).saturating_sub(self.floor).max(1));
        self.plane.crop_and_map(self.area, |value| {
            (gain * f32::from(value.saturating_sub(self.floor))) as u8
        })
    }

    pub fn compute_moments(self) -> Option<Moments> {
        let (columns, rows) = self.to_index_ranges();
        let coverage: Vec<f32> = columns.clone().map(|x| self.compute_column_overlap(x)).collect();
        let mut by_column = vec![0.0; columns.len()];
        let by_row: Vec<f32> = (rows.clone())
            .map(|y| {
                let mut sum = 0.0;
                for ((value, coverage_fraction), total) in
                    self.plane.row(y)[columns.clone()].iter().zip(&coverage).zip(&mut by_column)
                {
                    let ink = f32::from(value.saturating_sub(self.floor)) * coverage_fraction;
                    *total += ink;
                    sum += ink;
                }
                sum
            })
            .collect();
        let ((x, horizontal), (y, vertical)) =
            (compute_mean_and_deviation(&by_column)?, compute_mean_and_deviation(&by_row)?);
        let centre = Point::new(columns.start as f32 + x, rows.start as f32 + y);
        Some(Moments { centre, spread: Point::new(horizontal, vertical) })
    }

    fn resample_to_grid<const COLUMNS: usize>(self, moments: Moments, blur: f32) -> Grid<COLUMNS> {
        let (columns, rows) = self.to_index_ranges();
        let sigma = ((blur * moments.spread.y).powi(2) - PIXEL_VARIANCE).max(0.16).sqrt();
        let cell = Point::new(
            moments.regularised_width() / COLUMNS as f32,
            moments.spread.y / ROWS as f32,
        ) * GRID_SPAN;
        let horizontal: Vec<[f32; COLUMNS]> = (columns.clone())
            .map(|x| {
                compute_cell_weights(
                    x as f32 + 0.5 - moments.centre.x,
                    cell.x,
                    sigma,
                    self.compute_column_overlap(x),
                )
            })
            .collect();
        let mut grid = [[0.0; COLUMNS]; ROWS];
        for y in rows {
            let mut row = [0.0; COLUMNS];
            for (&value, weights) in self.plane.row(y)[columns.clone()].iter().zip(&horizontal) {
                if value > self.floor {
                    add_scaled(&mut row, weights, f32::from(value - self.floor));
                }
            }
            let vertical: [f32; ROWS] =
                compute_cell_weights(y as f32 + 0.5 - moments.centre.y, cell.y, sigma, 1.0);
            for (cells, weight) in grid.iter_mut().zip(vertical).filter(|(_, weight)| *weight > 0.0)
            {
                add_scaled(cells, &row, weight);
            }
        }
        Grid::from_unnormalised(&grid)
    }
}

/// Returns the mean and standard deviation of a 1D ink profile, less the variance of anti-aliasing.
fn compute_mean_and_deviation(profile: &[f32]) -> Option<(f32, f32)> {
    let moment = |about: f32, power: i32| -> f32 {
        profile
            .iter()
            .enumerate()
            .map(|(index, ink)| ink * (index as f32 + 0.5 - about).powi(power))
            .sum()
    };
    let mass = Some(profile.iter().sum::<f32>()).filter(|&mass| mass > 0.0)?;
    let mean = moment(0.0, 1) / mass;
    Some((mean, (moment(mean, 2) / mass - PIXEL_VARIANCE).max(0.05).sqrt()))
}

/// Returns the weight of a pixel at `offset` from the centre for each cell, by a polynomial
/// approximation of a Gaussian.
fn compute_cell_weights<const CELLS: usize>(
    offset: f32,
    cell: f32,
    sigma: f32,
    gain: f32,
) -> [f32; CELLS] {
    let inverse_radius = (3.0 * sigma.max(0.7 * cell)).recip();
    let mut weights = [0.0; CELLS];
    for (index, weight) in weights.iter_mut().enumerate() {
        let distance = (offset - (index as f32 + 0.5 - CELLS as f32 / 2.0) * cell) * inverse_radius;
        let bell = (1.0 - distance * distance).max(0.0);
        *weight = gain * bell * bell * bell;
    }
    weights
}

fn add_scaled<const CELLS: usize>(sum: &mut [f32; CELLS], values: &[f32; CELLS], factor: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

#[derive(Clone, Debug)]
struct Grid<const COLUMNS: usize>([[i16; COLUMNS]; ROWS]);

impl<const COLUMNS: usize> Grid<COLUMNS> {
    fn from_unnormalised(cells: &[[f32; COLUMNS]; ROWS]) -> Self {
        // Summing by columns lets the compiler use vectors.
        let (mut sums, mut squares) = ([0.0; COLUMNS], [0.0; COLUMNS]);
        for row in cells {
            add_scaled(&mut sums, row, 1.0);
            add_scaled(&mut squares, &row.map(|cell| cell * cell), 1.0);
        }
        let (sum, squares): (f32, f32) = (sums.iter().sum(), squares.iter().sum());
        let mean = sum / (COLUMNS * ROWS) as f32;
        let gain = GRID_NORM / (squares - sum * mean).max(1.0).sqrt();
        Self(cells.map(|row| row.map(|cell| ((cell - mean) * gain) as i16)))
    }

    /// Half the summed squared difference: 0 for equal shapes, 1 for unrelated ones.
    fn compute_error(&self, other: &Self) -> f32 {
        let products = self.0.as_flattened().iter().zip(other.0.as_flattened());
        let dot = products.fold(0_i32, |dot, (&left, &right)| {
            dot.wrapping_add(i32::from(left) * i32::from(right))
        });
        1.0 - dot as f32 / (GRID_NORM * GRID_NORM)
    }
}

#[derive(Clone, Debug)]
struct Reference<Label, const COLUMNS: usize> {
    label: Label,
    grids: [Grid<COLUMNS>; BLURS.len()],
    moments: Moments,
    log_aspect: f32,
    bounds: Rect,
}

/// Reference glyphs, any number for each label. `COLUMNS` is 16 for characters, and more for words.
#[derive(Clone, Debug)]
pub struct GlyphBank<Label, const COLUMNS: usize = 16>(Vec<Reference<Label, COLUMNS>>);

/// The reference that a glyph is nearest to.
#[derive(Clone, Copy, Debug)]
pub struct GlyphMatch<Label> {
    pub label: Label,
    /// 0 for an identical shape, and 1 for an unrelated one.
    pub error: f32,
    /// 1 on the reference, and 0 halfway to the nearest one with another label.
    pub margin: f32,
    /// The bounds of the reference image when its ink is aligned with the glyph's.
    pub cell: Rect,
}

/// The thresholds at which a match is accepted.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatchThresholds {
    pub max_error: f32,
    pub min_margin: f32,
}

impl<Label> GlyphMatch<Label> {
    /// Returns 0.5 for a match at the thresholds and 1 for a perfect one, or `None` if it is rejected.
    pub fn confidence(&self, strictness: MatchThresholds) -> Option<f32> {
        let by_error = 1.0 - self.error.max(0.0) / strictness.max_error;
        let by_margin = (self.margin - strictness.min_margin) / (1.0 - strictness.min_margin);
        (by_error >= 0.0 && by_margin >= 0.0).then(|| 0.5 + 0.5 * by_error.min(by_margin))
    }
}

impl<Label: Copy + PartialEq, const COLUMNS: usize> GlyphBank<Label, COLUMNS> {
    /// Takes images of light ink on black. Blank images are skipped.
    pub fn new<'plane>(images: impl IntoIterator<Item = (Label, &'plane Plane)>) -> Self {
        let reference = |(label, plane): (Label, &Plane)| {
            let ink = Ink { plane, area: plane.bounds(), floor: 0 };
            let moments = ink.compute_moments()?;
            let grids = BLURS.map(|blur| ink.resample_to_grid(moments, blur));
            Some(Reference {
                label,
                grids,
                moments,
                log_aspect: moments.log_aspect(),
                bounds: plane.bounds(),
            })
        };
        Self(images.into_iter().filter_map(reference).collect())
    }

    /// Adds references from images that are cropped to their ink. Each takes its cell from the
    /// nearest existing reference with its label, so that glyph gaps are comparable.
    pub fn with_cropped_images<'plane>(
        mut self,
        cropped_images: impl IntoIterator<Item = (Label, &'plane Plane)>,
    ) -> Self {
        let mut references = Vec::new();
        for (label, plane) in cropped_images {
            let ink = Ink { plane, area: plane.bounds(), floor: 0 };
            let bounds = self
                .find_nearest_among(ink, |reference_label| reference_label == label)
                .map_or(plane.bounds(), |matched| matched.cell);
            references.extend(
                Self::new([(label, plane)]).0.into_iter().map(|new| Reference { bounds, ..new }),
            );
        }
        self.0.extend(references);
        self
    }

    /// Returns the nearest reference, or `None` if there is no ink or no reference.
    pub fn find_nearest(&self, ink: Ink) -> Option<GlyphMatch<Label>> {
        self.find_nearest_among(ink, |_| true)
    }

    /// Returns every label with the error of its nearest reference, best first.
    pub fn rank_labels(&self, ink: Ink) -> Vec<(Label, f32)> {
        let mut ranking: Vec<(Label, f32)> = Vec::new();
        while let Some(next) =
            self.find_nearest_among(ink, |label| ranking.iter().all(|(ranked, _)| *ranked != label))
        {
            ranking.push((next.label, next.error));
        }
        ranking
    }

    /// Returns the nearest reference whose label satisfies `is_allowed`.
    pub fn find_nearest_among(
        &self,
        ink: Ink,
        is_allowed: impl Fn(Label) -> bool,
    ) -> Option<GlyphMatch<Label>> {
        let moments = ink.compute_moments()?;
        let level = BLURS
            .iter()
            .position(|blur| blur * moments.spread.y >= MIN_BLUR)
            .unwrap_or(BLURS.len() - 1);
        let (grid, log_aspect) =
            (ink.resample_to_grid(moments, BLURS[level]), moments.log_aspect());
        let error =
            |grid: &Grid<COLUMNS>, log_aspect: f32, reference: &Reference<Label, COLUMNS>| {
                grid.compute_error(&reference.grids[level])
                    + ASPECT_WEIGHT * (log_aspect - reference.log_aspect).powi(2)
            };
        let references = self.0.iter().filter(|reference| is_allowed(reference.label));
        let errors: Vec<_> =
            references.map(|reference| (error(&grid, log_aspect, reference), reference)).collect();
        let &(min_error, best) = errors.iter().min_by(|left, right| left.0.total_cmp(&right.0))?;
        let runner_up = errors
            .iter()
            .filter(|(_, other)| other.label != best.label)
            .min_by(|left, right| left.0.total_cmp(&right.0));
        let margin = runner_up.map_or(1.0, |(second, runner_up)| {
            (second - min_error) / error(&best.grids[level], best.log_aspect, runner_up).max(1e-3)
        });
        let scale = moments.spread.y / best.moments.spread.y;
        let cell = best
            .bounds
            .translate(best.moments.centre * -1.0)
            .scale(scale)
            .translate(moments.centre);
        Some(GlyphMatch { label: best.label, error: min_error, margin, cell })
    }
}
