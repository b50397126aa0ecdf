//! Per-pixel classification of a photo, and comparison with earlier photos.

use std::sync::Arc;

use cozy_chess::Square;

use super::change::{self, ViewWithEdges};
use super::colour_model::ColourModel;
use super::interpolation::lerp;
use super::top_view::{TopView, coarse};
use super::{occlusion, silhouettes};
use vision::FloatPlane;

/// Probability that a pixel is misclassified. It bounds the influence of any one pixel.
const PIXEL_ERROR_RATE: f32 = 0.1;
/// Likelihood ratios for "a piece came or went here", if the pixel has changed and if it has not.
const ODDS_IF_CHANGED: f32 = 4.0;
const ODDS_IF_UNCHANGED: f32 = 0.35;
/// A photo repeats another if the changed fraction stays below this limit in every window of this
/// radius, in coarse pixels.
const REPEAT_RADIUS: usize = 4;
const REPEAT_MAX_CHANGE: f32 = 0.1;
/// A hand is stationary while less than this fraction of its mask has changed.
const STATIONARY_MAX_CHANGE: f32 = 0.15;

/// A photo classified into board, white pieces, black pieces and occlusion, as coarse probability
/// planes.
#[derive(Clone, Debug)]
pub(super) struct Segmentation {
    /// Normalised to the lighting of the empty board.
    view: Arc<ViewWithEdges>,
    /// Probabilities of board, white piece and black piece.
    classes: [FloatPlane; 3],
    /// From 0 for a visible pixel to 1 for one that a hand, an arm or a head hides.
    hidden: FloatPlane,
}

impl Segmentation {
    /// `free` is the approximate per-pixel probability that the bare board is visible.
    pub fn new(
        view: &TopView,
        empty: &TopView,
        colours: &ColourModel,
        free: &FloatPlane,
    ) -> vision::Result<Self> {
        let view = view.normalise_lighting(empty, free)?;
        let classes = colours.classify(&view, empty)?;
        Ok(Self {
            classes,
            view: Arc::new(ViewWithEdges::new(view)?),
            hidden: free.map_indices(|_| 0.0),
        })
    }

    /// Detects and masks occluded pixels. `moved` marks the pixels that the best-scoring move changes.
    pub fn mask_occlusion(
        &self,
        empty: &ViewWithEdges,
        free: &FloatPlane,
        moved: &FloatPlane,
        earlier: &[&Self],
    ) -> vision::Result<Self> {
        let differs = |other: &ViewWithEdges| {
            change::detect_changes(&self.view, other, change::HAND_TOLERANCE)
        };
        let (covered, lines) =
            (differs(empty)?, self.view.view.measure_line_visibility(&empty.view)?);
        let changes: Vec<FloatPlane> = earlier
            .iter()
            .map(|segmentation| differs(&segmentation.view))
            .collect::<vision::Result<_>>()?;
        let new = covered.map_indices(|index| {
            let changed = changes.iter().map(|change| change[index]).reduce(f32::min);
            covered[index] * changed.unwrap_or(free[index])
        });
        let lines = lines.map_indices(|index| lines[index] * free[index]);
        let hidden = occlusion::detect_occlusion(&occlusion::HandCues {
            new,
            moved,
            board: &self.classes[0],
            lines,
        })?;
        let visible =
            |class: &FloatPlane| class.map_indices(|index| class[index] * (1.0 - hidden[index]));
        let classes = self.classes.each_ref().map(visible);
        Ok(Self { view: self.view.clone(), classes, hidden })
    }

    /// For each pixel, the likelihood ratio for a piece having come or gone since `before`.
    pub fn compute_change_odds(&self, before: &Self) -> vision::Result<FloatPlane> {
        let change = change::detect_changes(&self.view, &before.view, change::PIECE_TOLERANCE)?;
        let odds = |index: usize| lerp(ODDS_IF_UNCHANGED, ODDS_IF_CHANGED, change[index]);
        Ok(before.discount_occluded(
            &change.map_indices(|index| if coarse::is_inner(index) { odds(index) } else { 1.0 }),
        ))
    }

    /// Whether nothing as large as a piece has changed.
    pub fn is_repeat_of(&self, before: &Self) -> vision::Result<bool> {
        let change = change::detect_changes(&self.view, &before.view, change::PIECE_TOLERANCE)?;
        Ok(change
            .apply_box_blur(REPEAT_RADIUS)?
            .values()
            .iter()
            .all(|&fraction| fraction < REPEAT_MAX_CHANGE))
    }

    /// Whether the occluders of `before` are at the same position in this photo.
    pub fn has_same_occlusion(&self, before: &Self) -> vision::Result<bool> {
        let change = change::detect_changes(&self.view, &before.view, change::HAND_TOLERANCE)?;
        let changed = change.map_indices(|index| change[index] * before.hidden[index]);
        Ok(changed.mean() < STATIONARY_MAX_CHANGE * before.hidden.mean())
    }

    /// Returns `odds` with the occluded pixels set to 1.
    pub fn discount_occluded(&self, odds: &FloatPlane) -> FloatPlane {
        odds.map_indices(|index| lerp(odds[index], 1.0, self.hidden[index]))
    }

    /// Computes each pixel's likelihood, given the coverage of the white and the black pieces.
    pub fn compute_likelihood(&self, [white, black]: &[FloatPlane; 2]) -> FloatPlane {
        let [board, is_white, is_black] = &self.classes;
        let pixels = (board.values().iter().zip(is_white.values()).zip(is_black.values()))
            .zip(white.values().iter().zip(black.values()));
        let values = pixels.map(|(((board, is_white), is_black), (white, black))| {
            PIXEL_ERROR_RATE + board + white * (is_white - board) + black * (is_black - board)
        });
        FloatPlane::from_values(board.width(), board.height(), values)
    }

    /// Returns the occluded area, in squares.
    pub fn measure_occluded_area(&self) -> f32 {
        64.0 * self.hidden.mean()
    }

    /// Whether the centre of `square` is occluded.
    pub fn is_occluded(&self, square: Square) -> bool {
        self.hidden.sample(silhouettes::get_square_centre(square) * coarse::SQUARE as f32) > 0.5
    }
}
