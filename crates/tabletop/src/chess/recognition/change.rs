//! Detects per-pixel changes between two views of the board.

use super::colour_model::{SHADOW_TINT, compute_edge_density};
use super::interpolation::apply_ramp;
use super::top_view::{self, TopView};
use vision::{FloatPlane, compute_median};

/// Sampling stride, in pixels, for the noise estimate.
const MEDIAN_STRIDE: usize = 13;
/// Lower bound on the edge density noise, in log brightness per pixel.
const MIN_EDGE_NOISE: f32 = 0.01;
/// Lower bound on the tint noise, in log units.
const MIN_TINT_NOISE: f32 = 0.012;
/// Ratios of edge density to noise at which the change probability is 0 and 1.
const EDGE_RATIOS: (f32, f32) = (1.8, 3.6);
/// Error in edge density, tint and brightness caused by a one-pixel misalignment, in multiples of
/// the edge density that both views share.
const EDGE_MISALIGNMENT: f32 = 0.35;
const TINT_MISALIGNMENT: f32 = 0.8;
const BRIGHTNESS_MISALIGNMENT: f32 = 2.0;

/// A view with its edge density, which every comparison needs.
#[derive(Debug)]
pub(super) struct ViewWithEdges {
    pub view: TopView,
    edge_density: FloatPlane,
}

impl ViewWithEdges {
    pub fn new(view: TopView) -> vision::Result<Self> {
        Ok(Self { edge_density: compute_edge_density(&view)?, view })
    }
}

/// Minimum differences that count as a change.
#[derive(Clone, Copy)]
pub(super) struct ChangeTolerance {
    /// In log brightness.
    shadow: f32,
    /// In multiples of the noise in tint.
    tint: f32,
}

/// Ignores the pieces' shadows.
pub(super) const PIECE_TOLERANCE: ChangeTolerance = ChangeTolerance { shadow: 0.4, tint: 2.5 };
/// Detects skin over wood, where the difference may be very small.
pub(super) const HAND_TOLERANCE: ChangeTolerance = ChangeTolerance { shadow: 0.06, tint: 1.5 };

/// Returns a coarse plane with the probability that each pixel differs between two views with
/// normalised lighting.
///
/// Combines three cues: edges, tint and brightness. Each must exceed the error that a one-pixel
/// misalignment causes along shared edges.
pub(super) fn detect_changes(
    now: &ViewWithEdges,
    before: &ViewWithEdges,
    tolerance: ChangeTolerance,
) -> vision::Result<FloatPlane> {
    let difference = now.view.subtract(&before.view);
    let edges = compute_edge_density(&difference)?;
    let [brightness, red, blue] = difference.0.each_ref().map(|plane| plane.values());
    let tint =
        edges.map_indices(|index| (red[index] * red[index] + blue[index] * blue[index]).sqrt());
    let estimate_noise = |plane: &FloatPlane| {
        compute_median(plane.values().iter().step_by(MEDIAN_STRIDE).copied()).unwrap_or_default()
    };
    let (edge_noise, noise) =
        (estimate_noise(&edges).max(MIN_EDGE_NOISE), estimate_noise(&tint).max(MIN_TINT_NOISE));
    let change = edges.map_indices(|index| {
        let shared = now.edge_density[index].min(before.edge_density[index]);
        let brightness_change = brightness[index].abs();
        let cues = [
            apply_ramp(
                edges[index] / (edge_noise + EDGE_MISALIGNMENT * shared),
                EDGE_RATIOS.0,
                EDGE_RATIOS.1,
            ),
            apply_ramp(
                tint[index] - SHADOW_TINT * brightness_change - TINT_MISALIGNMENT * shared,
                tolerance.tint * noise,
                2.0 * tolerance.tint * noise,
            ),
            apply_ramp(
                brightness_change - BRIGHTNESS_MISALIGNMENT * shared,
                tolerance.shadow,
                2.0 * tolerance.shadow,
            ),
        ];
        let probability = 1.0 - cues.iter().map(|cue| 1.0 - cue).product::<f32>();
        if top_view::is_inner(index) { probability } else { 0.0 }
    });
    change.downscale_by_two()
}
