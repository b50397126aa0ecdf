//! Scores a piece placement against a photo and against that photo's changes from earlier photos.
//!
//! Scores are log likelihoods, divided by a pawn's area in pixels. A clear move gains about 10.

use cozy_chess::{Color, Piece, Square};

use super::segmentation::Segmentation;
use super::silhouettes::{PiecePlacement, Silhouettes};
use super::top_view::coarse::SQUARE;
use vision::FloatPlane;

/// A pawn's area in coarse pixels.
const PAWN_PIXELS: f32 = 0.2 * (SQUARE * SQUARE) as f32;
/// Weights of the previous two photos. The older one helps when the newer one was occluded.
const PHOTO_WEIGHTS: [f32; 2] = [1.0, 0.5];
/// The [`SquareMismatch::weight`] above which a square mismatches, with and without earlier photos.
const MIN_MISMATCH: f32 = 2.0;
const MIN_SINGLE_PHOTO_MISMATCH: f32 = 1.0;
/// How many earlier photos are compared.
pub(super) const COMPARED_PHOTOS: usize = PHOTO_WEIGHTS.len();

/// The expected and the observed piece colour on a square.
pub(super) struct SquareMismatch {
    pub square: Square,
    pub expected: Option<Color>,
    pub seen: Option<Color>,
    /// How much the score rises if the square holds `seen`.
    pub weight: f32,
}

/// One photo, ready to score positions.
pub(super) struct PhotoEvidence<'a> {
    pub segmentation: Segmentation,
    silhouettes: &'a Silhouettes,
    /// For each earlier photo, newest first: its ply count and the per-pixel odds of change.
    earlier: Vec<(usize, FloatPlane)>,
}

impl<'a> PhotoEvidence<'a> {
    pub fn new(
        segmentation: Segmentation,
        silhouettes: &'a Silhouettes,
        earlier: &[(usize, &Segmentation)],
    ) -> vision::Result<Self> {
        let earlier = earlier
            .iter()
            .map(|(ply, previous)| Ok((*ply, segmentation.compute_change_odds(previous)?)));
        let earlier = earlier.collect::<vision::Result<_>>()?;
        Ok(Self { segmentation, silhouettes, earlier })
    }

    /// Creates evidence with no earlier photos to compare against.
    pub fn from_single_photo(segmentation: Segmentation, silhouettes: &'a Silhouettes) -> Self {
        Self { segmentation, silhouettes, earlier: Vec::new() }
    }

    /// Returns the same evidence with an occlusion-masked `segmentation`.
    pub fn with_segmentation(&self, segmentation: Segmentation) -> Self {
        let earlier = self
            .earlier
            .iter()
            .map(|(ply, odds)| (*ply, segmentation.discount_occluded(odds)))
            .collect();
        Self { segmentation, earlier, ..*self }
    }

    /// Returns the log likelihood of `position`. `history` holds the placement after each earlier ply.
    pub fn score(&self, position: &PiecePlacement, history: &[PiecePlacement]) -> f32 {
        let changes = self.earlier.iter().zip(PHOTO_WEIGHTS).map(|((ply, odds), weight)| {
            let mut probabilities = self.silhouettes.render_difference(&history[*ply], position);
            let pixels = probabilities.values_mut().iter_mut().zip(odds.values());
            pixels.for_each(|(probability, odds)| *probability = 1.0 + *probability * (odds - 1.0));
            weight * compute_log_product(&probabilities)
        });
        let seen = compute_log_product(
            &self.segmentation.compute_likelihood(&self.silhouettes.render_coverage(position)),
        );
        (seen + changes.sum::<f32>()) / PAWN_PIXELS
    }

    /// Finds the alternative content of `square` that improves the score the most.
    pub fn measure_mismatch(
        &self,
        position: &PiecePlacement,
        history: &[PiecePlacement],
        square: Square,
    ) -> SquareMismatch {
        self.measure_mismatch_against(self.score(position, history), position, history, square)
    }

    pub fn measure_mismatches(
        &self,
        position: &PiecePlacement,
        history: &[PiecePlacement],
    ) -> [SquareMismatch; 64] {
        let score = self.score(position, history);
        Square::ALL.map(|square| self.measure_mismatch_against(score, position, history, square))
    }

    fn measure_mismatch_against(
        &self,
        score: f32,
        position: &PiecePlacement,
        history: &[PiecePlacement],
        square: Square,
    ) -> SquareMismatch {
        let side = |piece: Option<(Color, Piece)>| piece.map(|piece| piece.0);
        let current = position[square as usize];
        let before = history.last().and_then(|position| position[square as usize]);
        let mismatch = |seen: Option<Color>| {
            let mut alternative = *position;
            let replacement =
                seen.map(|colour| (colour, current.map_or(Piece::Pawn, |piece| piece.1)));
            alternative[square as usize] = if side(before) == seen { before } else { replacement };
            let weight = self.score(&alternative, history) - score;
            SquareMismatch { square, expected: side(current), seen, weight }
        };
        let alternatives =
            side(current).map_or(Color::ALL.map(Some), |colour| [None, Some(!colour)]);
        let [first, second] = alternatives.map(mismatch);
        if first.weight > second.weight { first } else { second }
    }

    /// The weight above which a mismatch is significant.
    pub fn min_mismatch(&self) -> f32 {
        if self.earlier.is_empty() { MIN_SINGLE_PHOTO_MISMATCH } else { MIN_MISMATCH }
    }

    /// The score gain that indicates a move, which changes two squares.
    pub fn min_move_gain(&self) -> f32 {
        2.0 * self.min_mismatch()
    }

    /// Returns the squares whose content significantly differs from `position`.
    pub fn find_significant_mismatches(
        &self,
        position: &PiecePlacement,
        history: &[PiecePlacement],
    ) -> impl Iterator<Item = SquareMismatch> {
        let limit = self.min_mismatch();
        self.measure_mismatches(position, history)
            .into_iter()
            .filter(move |mismatch| mismatch.weight > limit)
    }

    /// Returns the squares whose expected piece is missing. Every wrong position has one, since no
    /// move adds a piece. An apparent extra piece is ignored as a shadow or a finger.
    pub fn find_missing_pieces(
        &self,
        position: &PiecePlacement,
        history: &[PiecePlacement],
    ) -> Vec<Square> {
        self.find_significant_mismatches(position, history)
            .filter(|mismatch| mismatch.expected.is_some())
            .map(|mismatch| mismatch.square)
            .collect()
    }
}

/// Multiplies in batches, since one logarithm per pixel would dominate the run time.
fn compute_log_product(probabilities: &FloatPlane) -> f32 {
    let batch = |batch: &[f32]| {
        let mut products = [1.0; 8];
        for next in batch.chunks_exact(8) {
            products.iter_mut().zip(next).for_each(|(product, next)| *product *= next);
        }
        products.into_iter().map(f64::from).product::<f64>().ln()
    };
    probabilities.values().chunks(128).map(batch).sum::<f64>() as f32
}
