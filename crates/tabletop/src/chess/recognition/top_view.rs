//! The rectified board, with a8 at the top left, and its lighting normalisation.

use super::log_colour;
use vision::{FloatPlane, Frame, Point, compute_median};

/// Side of a square, in pixels.
pub(super) const SQUARE: usize = 32;
/// Side of the board, in pixels.
pub(super) const SIDE: usize = 8 * SQUARE;
/// Pixels ignored on each side of a grid line, where differences come from misalignment.
const LINE_MARGIN: usize = 2;
/// A grid line is visible while it keeps this fraction of its contrast on the empty board.
const MIN_LINE_CONTRAST: f32 = 0.4;
/// Minimum bare-board probability of a pixel that is used as a lighting sample.
const MIN_FREE_PROBABILITY: f32 = 0.8;
/// Minimum number of samples for a square's lighting estimate.
const MIN_LIGHT_SAMPLES: usize = SQUARE * SQUARE / 32;
/// Minimum number of squares for a neighbourhood's median lighting.
const MIN_LIGHT_SQUARES: usize = 4;

/// Three planes of logarithms: brightness, red against green, and blue against both.
/// A shadow changes mainly the first.
#[derive(Clone, Debug)]
pub(super) struct TopView(pub [FloatPlane; 3]);

/// Whether a pixel of a view lies clear of the lines between squares.
pub(super) fn is_inner(index: usize) -> bool {
    [index % SIDE, index / SIDE]
        .iter()
        .all(|index| (LINE_MARGIN..SQUARE - LINE_MARGIN).contains(&(index % SQUARE)))
}

/// The geometry of *coarse* planes, which have half a view's width and height and hold probabilities.
pub(super) mod coarse {
    pub const SQUARE: usize = super::SQUARE / 2;
    pub const SIDE: usize = super::SIDE / 2;

    /// The index of the coarse pixel that holds a view's pixel.
    pub fn from_view_index(index: usize) -> usize {
        index / super::SIDE / 2 * SIDE + index % super::SIDE / 2
    }

    pub fn is_inner(index: usize) -> bool {
        super::is_inner(2 * (index / SIDE) * super::SIDE + 2 * (index % SIDE))
    }
}

impl TopView {
    pub fn new(rectified: &Frame) -> Self {
        Self([
            log_colour::compute_log_brightness(rectified),
            log_colour::map_log_channels(rectified, |[_, green, red]| red - green),
            log_colour::map_log_channels(rectified, |[blue, green, red]| {
                blue - green.midpoint(red)
            }),
        ])
    }

    pub fn pixel(&self, index: usize) -> [f32; 3] {
        [0, 1, 2].map(|channel| self.0[channel][index])
    }

    pub fn subtract(&self, other: &Self) -> Self {
        Self([0, 1, 2].map(|channel| self.0[channel].subtract(&other.0[channel])))
    }

    /// Estimates the empty board: each square becomes the median square of its colour in ranks 3 to 6.
    pub fn estimate_empty_board(&self) -> Self {
        Self(self.0.each_ref().map(|plane| {
            let typical = [0, 1].map(|colour| {
                FloatPlane::from_fn(SQUARE, SQUARE, |x, y| {
                    let squares = (16..48).filter(|square| get_square_colour(*square) == colour);
                    let pixel = |square: usize| {
                        plane.get_clamped(square % 8 * SQUARE + x, square / 8 * SQUARE + y)
                    };
                    compute_median(squares.map(pixel)).unwrap_or_default()
                })
            });
            FloatPlane::from_fn(SIDE, SIDE, |x, y| {
                typical[get_square_colour_at(y * SIDE + x)].get_clamped(x % SQUARE, y % SQUARE)
            })
        }))
    }

    /// A coarse plane with 1 beside each line between squares that shows as it does on the empty
    /// board, -1 beside one that does not, and 0 elsewhere.
    pub fn measure_line_visibility(&self, empty: &Self) -> vision::Result<FloatPlane> {
        let (seen, expected) = (self.0[0].downscale_by_two()?, empty.0[0].downscale_by_two()?);
        let line = |index: usize| {
            let line = (index + 1) / coarse::SQUARE * coarse::SQUARE;
            ((index + 1) - line < 2 && (1..coarse::SIDE).contains(&line)).then_some(line)
        };
        Ok(FloatPlane::from_fn(coarse::SIDE, coarse::SIDE, |x, y| {
            let step = |plane: &FloatPlane| match (line(x), line(y)) {
                (Some(x), None) => Some(plane.get_clamped(x - 2, y) - plane.get_clamped(x + 1, y)),
                (None, Some(y)) => Some(plane.get_clamped(x, y - 2) - plane.get_clamped(x, y + 1)),
                _ => None,
            };
            let steps = step(&seen).zip(step(&expected));
            steps.map_or(
                0.0,
                |(seen, expected)| if seen / expected > MIN_LINE_CONTRAST { 1.0 } else { -1.0 },
            )
        }))
    }

    /// Returns this view with its lighting matched to `empty`. `free` is the per-pixel probability
    /// of bare board.
    pub fn normalise_lighting(&self, empty: &Self, free: &FloatPlane) -> vision::Result<Self> {
        // Skip squares whose edges are occluded, so that a hand is not measured as a lighting change.
        let lines = self.measure_line_visibility(empty)?;
        let samples: [Vec<usize>; 64] = std::array::from_fn(|square| {
            let corner = square / 8 * SQUARE * SIDE + square % 8 * SQUARE;
            let along = || (0..SQUARE).step_by(2);
            let pixels = || along().flat_map(|y| along().map(move |x| corner + y * SIDE + x));
            let is_clear =
                pixels().map(|index| lines[coarse::from_view_index(index)]).sum::<f32>() > 0.0;
            let is_free = |index: usize| {
                is_inner(index) && free[coarse::from_view_index(index)] > MIN_FREE_PROBABILITY
            };
            pixels().filter(|&index| is_clear && is_free(index)).collect()
        });
        Ok(Self([0, 1, 2].map(|channel| {
            self.0[channel].subtract(&estimate_lighting(
                &self.0[channel].subtract(&empty.0[channel]),
                &samples,
            ))
        })))
    }
}

/// 0 or 1: the colour of the square that holds a view's pixel.
pub(super) fn get_square_colour_at(index: usize) -> usize {
    get_square_colour(index / SIDE / SQUARE * 8 + index % SIDE / SQUARE)
}

fn get_square_colour(square: usize) -> usize {
    (square % 8 + square / 8) % 2
}

/// Estimates the lighting change from `difference` at each square's `samples`. Medians reject the
/// pieces as outliers.
fn estimate_lighting(difference: &FloatPlane, samples: &[Vec<usize>; 64]) -> FloatPlane {
    let per_square = samples.each_ref().map(|pixels| {
        let is_enough = pixels.len() >= MIN_LIGHT_SAMPLES;
        compute_median(pixels.iter().map(|&index| difference[index])).filter(|_| is_enough)
    });
    // Glare and the camera's tone curve affect dark and light squares differently.
    let overall = [0, 1].map(|colour| {
        let same_colour = (0..64).filter(|&square| get_square_colour(square) == colour);
        compute_median(same_colour.filter_map(|square| per_square[square])).unwrap_or_default()
    });
    let local = FloatPlane::from_fn(8, 8, |x, y| {
        let within = |radius: usize| {
            let near = (0..64)
                .filter(|square| x.abs_diff(square % 8).max(y.abs_diff(square / 8)) <= radius);
            let shifts: Vec<_> = near
                .filter_map(|square| Some(per_square[square]? - overall[get_square_colour(square)]))
                .collect();
            if shifts.len() < MIN_LIGHT_SQUARES { None } else { compute_median(shifts) }
        };
        (1..4).find_map(within).unwrap_or_default()
    });
    FloatPlane::from_fn(SIDE, SIDE, |x, y| {
        let position = Point::new(x as f32 + 0.5, y as f32 + 0.5) * (1.0 / SQUARE as f32);
        overall[get_square_colour_at(y * SIDE + x)] + local.sample(position)
    })
}
