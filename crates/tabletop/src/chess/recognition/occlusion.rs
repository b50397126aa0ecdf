//! Finds hands, arms and heads over the board.
//!
//! Skin can have the same colour as the pieces. A hand is therefore identified by three other cues:
//! it touches the board's edge, no move explains it, and unlike a shadow it occludes the grid
//! lines.

use super::interpolation::apply_ramp;
use super::top_view::coarse::{SIDE, SQUARE, is_inner};
use vision::FloatPlane;

/// Minimum area of an occluder in coarse pixels, about that of a fingertip.
const MIN_HAND_AREA: f32 = 0.1 * (SQUARE * SQUARE) as f32;
/// Weight of the evidence for a move under a hand. It is low, since the hand may only resemble a move.
const HIDDEN_MOVE_WEIGHT: f32 = 0.15;
/// Local value of (visible - occluded) / total grid-line pixels above which the board counts as
/// unoccluded.
const MIN_LINE_VISIBILITY: f32 = 0.4;
/// A blob is a shadow if its visible minus occluded line pixels exceed this fraction of its line
/// pixels plus this margin.
const SHADOW_LINE_FRACTION: f32 = 0.7;
const SHADOW_LINE_MARGIN: f32 = 4.0;
/// The radius, in coarse pixels, within which the majority decides whether a pixel is covered.
const SMOOTHING_RADIUS: usize = 2;
/// The mask is dilated: a pixel is occluded if a hand covers this fraction of the coarse pixels
/// within this radius.
const MARGIN_RADIUS: usize = 3;
const MARGIN_FRACTION: f32 = 0.1;

/// The inputs of occlusion detection, each a coarse plane.
pub(super) struct HandCues<'a> {
    /// Probability that the pixel is newly covered.
    pub new: FloatPlane,
    /// Probability that the best-scoring move changed the pixel.
    pub moved: &'a FloatPlane,
    /// Probability that the pixel has the board's colour, lit or shaded.
    pub board: &'a FloatPlane,
    /// 1 beside a visible grid line, -1 beside one that is unexpectedly hidden, and 0 elsewhere.
    pub lines: FloatPlane,
}

/// Returns the occlusion mask: 0 for a visible pixel, up to 1 for an occluded one.
pub(super) fn detect_occlusion(
    HandCues { new, moved, board, lines }: &HandCues,
) -> vision::Result<FloatPlane> {
    let expected = lines.map_indices(|index| lines[index].abs());
    let (near, expected_near) =
        (lines.apply_box_blur(SQUARE / 2)?, expected.apply_box_blur(SQUARE / 2)?);
    let new = new.map_indices(|index| {
        let lines_show =
            apply_ramp(near[index] / expected_near[index].max(0.01), 0.0, MIN_LINE_VISIBILITY);
        new[index] * (1.0 - board[index] * lines_show)
    });
    let sum = new.apply_box_blur(SMOOTHING_RADIUS)?;
    let count =
        new.map_indices(|index| f32::from(is_inner(index))).apply_box_blur(SMOOTHING_RADIUS)?;
    let blobs =
        sum.map_indices(|index| sum[index] - 0.5 * count[index]).find_components_above(0.0)?;
    let mut hands = FloatPlane::new(SIDE, SIDE);
    for blob in blobs.iter().filter(|blob| blob.iter().copied().any(is_on_edge)) {
        let total = |plane: &FloatPlane| blob.iter().map(|&index| plane[index]).sum::<f32>();
        let unexplained = blob.len() as f32 - total(moved);
        let is_shadow = total(lines) > SHADOW_LINE_FRACTION * total(&expected) + SHADOW_LINE_MARGIN;
        if unexplained > MIN_HAND_AREA.max(total(moved)) && !is_shadow {
            blob.iter().for_each(|&index| hands[index] = 1.0);
        }
    }
    let near = hands.apply_box_blur(MARGIN_RADIUS)?;
    Ok(near.map_indices(|index| {
        f32::from(near[index] > MARGIN_FRACTION) * (1.0 - HIDDEN_MOVE_WEIGHT * moved[index])
    }))
}

fn is_on_edge(index: usize) -> bool {
    [index % SIDE, index / SIDE].iter().any(|&coordinate| coordinate == 0 || coordinate == SIDE - 1)
}
