//! Computes the zoom: the number of pixels per design unit.

use super::geometry::OverlayGeometry;
use super::settings::SizeFactor;

/// The zoom at a scale of one pixel per table unit.
const ZOOM_BY_SCALE: f32 = 1.38;
/// Small text is hard to read below this zoom, so the default zoom is never lower.
pub(super) const MIN_COMFORTABLE: f32 = 0.85;
/// The minimum zoom. A statistic's digits then have an em size of 8.6 pixels.
pub(super) const MIN: f32 = 0.72;
const SHRINK_STEPS: [f32; 6] = [1.0, 0.92, 0.85, 0.78, 0.7, 0.6];

/// The cost per fraction of shrinkage, and the additional cost per unit of zoom below `MIN_COMFORTABLE`.
const SHRINK_COST: f32 = 1.5;
const SMALL_TEXT_COST: f32 = 4.0;

pub(super) fn compute_default(geometry: &OverlayGeometry) -> f32 {
    (geometry.scale * ZOOM_BY_SCALE).max(MIN_COMFORTABLE)
}

pub(super) fn compute_for_size(geometry: &OverlayGeometry, size: SizeFactor) -> f32 {
    (compute_default(geometry) * size.0).max(MIN)
}

/// Lists the zooms to try, from `preferred` downwards, each with its cost.
pub(super) fn list_steps(preferred: f32) -> Vec<(f32, f32)> {
    let mut zooms = Vec::from(SHRINK_STEPS.map(|step| (preferred * step).max(MIN)));
    zooms.dedup();
    let cost = |zoom: f32| {
        SHRINK_COST * (1.0 - zoom / preferred) + SMALL_TEXT_COST * (MIN_COMFORTABLE - zoom).max(0.0)
    };
    zooms.into_iter().map(|zoom| (zoom, cost(zoom))).collect()
}
