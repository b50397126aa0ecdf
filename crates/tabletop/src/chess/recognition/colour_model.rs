//! Colour distributions of the squares and pieces, learned from the start position.

use super::interpolation::apply_ramp;
use super::top_view::{self, SIDE, TopView};
use vision::{FloatPlane, compute_median};

/// Prior fraction of board pixels that are in a piece's shadow.
const SHADOW_FRACTION: f32 = 0.2;
/// Maximum reduction of log brightness by a shadow.
const MAX_SHADOW_DEPTH: f32 = 1.0;
/// The probability density, in a view's colour space, of things that are neither board nor piece.
const OTHER_DENSITY: f32 = 0.03;
/// Tint shift per unit of shadow depth, caused by ambient light of another colour.
pub(super) const SHADOW_TINT: f32 = 0.1;
/// A pixel that exceeds the empty board's log brightness by this much cannot be in shadow.
const SHADOW_ONSET: f32 = 0.1;
/// Turns a median absolute deviation into a standard deviation.
const DEVIATION_TO_SPREAD: f32 = 1.5;
/// Lower bounds on the spread, in log units, per channel for squares, per channel for pieces, and
/// for edge density. They allow for variation that the start position does not show.
const MIN_SQUARE_SPREADS: [f32; 3] = [0.04, 0.015, 0.02];
const MIN_PIECE_SPREADS: [f32; 3] = [0.1, 0.02, 0.03];
const MIN_EDGE_SPREAD: f32 = 0.3;
/// A pixel with a piece probability below this is a training sample for its square.
const MAX_SQUARE_COVERAGE: f32 = 0.05;
/// A pixel with a piece probability above this is a training sample for that piece.
const MIN_PIECE_COVERAGE: f32 = 0.8;
/// The radius, in a view's pixels, over which edges are averaged.
const EDGE_RADIUS: usize = 2;
/// Added to every edge density, so that a flat area has a finite logarithm.
const EDGE_FLOOR: f32 = 0.004;
/// The radius, in coarse pixels, within which pixels vote on a piece's colour.
const VOTE_RADIUS: usize = 2;

/// Student's t distribution. Its heavy tails limit the influence of highlights and wood grain.
#[derive(Clone, Copy, Debug)]
struct StudentT {
    centre: f32,
    spread: f32,
}

impl StudentT {
    fn fit(values: impl Iterator<Item = f32> + Clone, min_spread: f32) -> Self {
        let centre = compute_median(values.clone()).unwrap_or_default();
        let deviation =
            compute_median(values.map(|value| (value - centre).abs())).unwrap_or_default();
        Self { centre, spread: (DEVIATION_TO_SPREAD * deviation).hypot(min_spread) }
    }

    /// Evaluates the probability density with three degrees of freedom.
    fn evaluate_density(self, value: f32) -> f32 {
        let distance = (value - self.centre) / self.spread;
        0.368 / self.spread / (1.0 + distance * distance / 3.0).powi(2)
    }

    fn widen(self, amount: f32) -> Self {
        Self { spread: self.spread + amount, ..self }
    }
}

/// A surface class: one distribution per view channel, and one for edge density.
#[derive(Clone, Copy, Debug)]
struct SurfaceModel {
    colour: [StudentT; 3],
    edge_density: StudentT,
}

impl SurfaceModel {
    fn fit(
        view: &TopView,
        edge_density: &FloatPlane,
        pixels: &[usize],
        min_spread: [f32; 3],
    ) -> Self {
        let distribution = |plane: &FloatPlane, min_spread| {
            StudentT::fit(pixels.iter().map(|&index| plane[index]), min_spread)
        };
        Self {
            colour: [0, 1, 2].map(|channel| distribution(&view.0[channel], min_spread[channel])),
            edge_density: distribution(edge_density, MIN_EDGE_SPREAD),
        }
    }

    fn evaluate_piece_density(&self, pixel: [f32; 3], edge_density: f32) -> f32 {
        let colour: f32 =
            (0..3).map(|index| self.colour[index].evaluate_density(pixel[index])).product();
        colour * self.edge_density.evaluate_density(edge_density.min(self.edge_density.centre))
    }

    /// Evaluates the density of a pixel's difference from the empty board.
    fn evaluate_board_density(&self, [brightness, red, blue]: [f32; 3], edge_density: f32) -> f32 {
        let in_shadow = apply_ramp(brightness, -MAX_SHADOW_DEPTH, 0.0)
            * apply_ramp(-brightness, -SHADOW_ONSET, 0.0);
        let lit = (1.0 - SHADOW_FRACTION) * self.colour[0].evaluate_density(brightness)
            + SHADOW_FRACTION * in_shadow * 2.0 / MAX_SHADOW_DEPTH;
        let tint = SHADOW_TINT * brightness.abs();
        lit * self.colour[1].widen(tint).evaluate_density(red)
            * self.colour[2].widen(tint).evaluate_density(blue)
            * self.edge_density.evaluate_density(edge_density.max(self.edge_density.centre))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ColourModel {
    /// How the squares of each colour differ from the empty board.
    squares: [SurfaceModel; 2],
    /// White's pieces and Black's.
    pieces: [SurfaceModel; 2],
}

/// Computes the local mean of the brightness gradient. On a difference from the empty board, it
/// reveals a white piece on a white square.
pub(super) fn compute_edge_density(difference: &TopView) -> vision::Result<FloatPlane> {
    let gradient = difference.0[0].compute_gradient_magnitude()?;
    let inner = gradient.map_indices(|index| f32::from(is_clear_of_lines(index)));
    let sum =
        gradient.map_indices(|index| gradient[index] * inner[index]).apply_box_blur(EDGE_RADIUS)?;
    let count = inner.apply_box_blur(EDGE_RADIUS)?;
    Ok(sum.map_indices(|index| sum[index] / count[index].max(0.01) + EDGE_FLOOR))
}

pub(super) fn compute_log_edge_density(difference: &TopView) -> vision::Result<FloatPlane> {
    let density = compute_edge_density(difference)?;
    Ok(density.map_indices(|index| density[index].ln()))
}

/// Whether the gradient at this pixel is measured from inner pixels alone.
fn is_clear_of_lines(index: usize) -> bool {
    top_view::is_inner(index)
        && top_view::is_inner(index - SIDE - 1)
        && top_view::is_inner(index + SIDE + 1)
}

impl ColourModel {
    /// Fits the model to a lighting-normalised `view`. `coverage` holds the per-pixel probability
    /// of a white and of a black piece.
    pub fn learn(
        view: &TopView,
        empty: &TopView,
        coverage: &[FloatPlane; 2],
    ) -> vision::Result<Self> {
        let difference = view.subtract(empty);
        let edge_density = compute_log_edge_density(&difference)?;
        let pixels = |is_selected: &dyn Fn(usize) -> bool| -> Vec<usize> {
            (0..SIDE * SIDE)
                .step_by(3)
                .filter(|&index| top_view::is_inner(index) && is_selected(index))
                .collect()
        };
        let is_free = |index| {
            coverage
                .iter()
                .all(|side| side[top_view::coarse::from_view_index(index)] < MAX_SQUARE_COVERAGE)
        };
        let squares = [0, 1].map(|colour| {
            let pixels =
                pixels(&|index| top_view::get_square_colour_at(index) == colour && is_free(index));
            SurfaceModel::fit(&difference, &edge_density, &pixels, MIN_SQUARE_SPREADS)
        });
        let pieces = coverage.each_ref().map(|side| {
            let pixels = pixels(&|index| {
                side[top_view::coarse::from_view_index(index)] > MIN_PIECE_COVERAGE
            });
            SurfaceModel::fit(view, &edge_density, &pixels, MIN_PIECE_SPREADS)
        });
        Ok(Self { squares, pieces })
    }

    /// Returns the per-pixel probabilities of board, white piece and black piece at half
    /// resolution. The remainder to 1 is the probability of any other object.
    pub fn classify(&self, view: &TopView, empty: &TopView) -> vision::Result<[FloatPlane; 3]> {
        let difference = view.subtract(empty);
        let edge_density = compute_log_edge_density(&difference)?;
        let probabilities: Vec<[f32; 3]> = (0..SIDE * SIDE)
            .map(|index| {
                if !top_view::is_inner(index) {
                    return [0.0; 3];
                }
                let edges = edge_density[index];
                let board = self.squares[top_view::get_square_colour_at(index)]
                    .evaluate_board_density(difference.pixel(index), edges);
                let [white, black] =
                    self.pieces.map(|model| model.evaluate_piece_density(view.pixel(index), edges));
                let sum = board + white + black + OTHER_DENSITY;
                [board / sum, white / sum, black / sum]
            })
            .collect();
        let class = |class: usize| {
            edge_density.map_indices(|index| probabilities[index][class]).downscale_by_two()
        };
        let (board, white, black) = (class(0)?, class(1)?, class(2)?);
        // The blurred edge of a black piece resembles a white piece, so use a local majority vote.
        let (near_white, near_black) =
            (white.apply_box_blur(VOTE_RADIUS)?, black.apply_box_blur(VOTE_RADIUS)?);
        let vote_fraction =
            |own: f32, other: f32| own * own / (own * own + other * other).max(1e-9);
        let voted = |own: &FloatPlane, other: &FloatPlane| {
            let piece = |index: usize| white[index] + black[index];
            own.map_indices(|index| piece(index) * vote_fraction(own[index], other[index]))
        };
        Ok([board, voted(&near_white, &near_black), voted(&near_black, &near_white)])
    }
}
