//! Analyses one new photo, and validates candidate moves against it.

use cozy_chess::Square;

use super::beam::{Beam, Ply, Variation};
use super::board_model::BoardModel;
use super::error::RecognitionError;
use super::evidence::PhotoEvidence;
use super::segmentation::Segmentation;
use super::silhouettes::PiecePlacement;

/// A move must score this much more than the unchanged position.
const MIN_GAIN: f32 = 1.0;
/// The minimum gain with an arm over the board, whose edge and shadow can resemble a piece.
const MIN_GAIN_BESIDE_ARM: f32 = 3.0;
/// Occluded area, in squares, above which a hand may hide a move.
const MIN_HAND_SQUARES: f32 = 0.5;
/// Occluded area, in squares, above which the occluder is an arm rather than a piece at the edge.
const MIN_ARM_SQUARES: f32 = 2.5;

pub(super) struct MovePhoto<'a> {
    model: &'a BoardModel,
    beam: &'a Beam,
    /// Evidence from the whole photo, including occluded pixels.
    unmasked: PhotoEvidence<'a>,
    /// Evidence from the unoccluded pixels.
    pub evidence: PhotoEvidence<'a>,
    /// The best-scoring placement among the next moves and all earlier positions.
    best_placement: PiecePlacement,
    /// Whether neither the image nor the game has changed since the last photo.
    is_repeat: bool,
    /// Whether an arm is where it was in an earlier photo, so that change-based detection misses it.
    has_stationary_arm: bool,
}

impl<'a> MovePhoto<'a> {
    /// `earlier` has the last photos, newest first, each with the number of moves made before it.
    pub fn new(
        model: &'a BoardModel,
        beam: &'a Beam,
        segmentation: Segmentation,
        earlier: &[(usize, &Segmentation)],
    ) -> vision::Result<Self> {
        let current = &beam.best;
        let unmasked = PhotoEvidence::new(segmentation, &model.silhouettes, earlier)?;
        let guess = Beam::from_variation(current.clone()).advance(&unmasked);
        let before =
            earlier.first().map_or(current.current_placement(), |(ply, _)| &current.history[*ply]);
        let after = match (&guess, current.find_best_earlier_position(&unmasked)) {
            (Some((_, score)), Some((ply, earlier_score))) if earlier_score > *score => {
                &current.history[ply]
            }
            (Some((beam, _)), _) => beam.best.current_placement(),
            (None, _) => current.current_placement(),
        };
        let segmentations: Vec<&Segmentation> =
            earlier.iter().map(|(_, segmentation)| *segmentation).collect();
        let repeated = match segmentations.first() {
            Some(last) if unmasked.segmentation.is_repeat_of(last)? => Some(last),
            _ => None,
        };
        let evidence = unmasked.with_segmentation(match repeated {
            // Occlusion is detected from changes, so a stationary hand would be missed. Reuse its mask.
            Some(&last) => last.clone(),
            None => {
                model.mask_occlusion(&unmasked.segmentation, [before, after], &segmentations)?
            }
        });
        let is_repeat = repeated.is_some() && before == current.current_placement();
        let mut has_stationary_arm = false;
        for earlier in segmentations
            .iter()
            .filter(|segmentation| segmentation.measure_occluded_area() > MIN_ARM_SQUARES)
        {
            has_stationary_arm |= unmasked.segmentation.has_same_occlusion(earlier)?;
        }
        Ok(Self {
            model,
            beam,
            unmasked,
            evidence,
            best_placement: *after,
            is_repeat,
            has_stationary_arm,
        })
    }

    /// Returns `beam` extended by one move, and its best score.
    pub fn advance_beam(&self, beam: &Beam) -> Result<(Beam, f32), RecognitionError> {
        beam.advance(&self.evidence).ok_or_else(|| match self.diagnose_rejection() {
            RecognitionError::NoMoveFits { .. } => RecognitionError::GameOver,
            refusal => refusal,
        })
    }

    fn is_heavily_occluded(&self) -> bool {
        self.evidence.segmentation.measure_occluded_area() > MIN_ARM_SQUARES
    }

    pub fn shows_arm(&self) -> bool {
        (self.is_heavily_occluded() || self.has_stationary_arm) && self.is_unexplained()
    }

    fn shows_hand(&self) -> bool {
        self.evidence.segmentation.measure_occluded_area() > MIN_HAND_SQUARES
            && self.is_unexplained()
    }

    /// Whether no position matches the whole photo. If one does, an apparent hand is a lighting change.
    fn is_unexplained(&self) -> bool {
        let current = &self.beam.best;
        [current.current_placement(), &self.best_placement].iter().all(|position| {
            self.unmasked.find_significant_mismatches(position, &current.history).next().is_some()
        })
    }

    /// Returns how far `score` exceeds the score of the unchanged position.
    fn compute_gain(&self, score: f32) -> f32 {
        if self.is_repeat {
            0.0
        } else {
            score - self.beam.score_unchanged_position(&self.evidence)
        }
    }

    /// Validates that the photo shows exactly the last move of `variation`, which has `score`.
    pub fn validate_move(&self, variation: &Variation, score: f32) -> Result<(), RecognitionError> {
        let min_gain = if self.is_heavily_occluded() { MIN_GAIN_BESIDE_ARM } else { MIN_GAIN };
        let is_hidden = |square| self.evidence.segmentation.is_occluded(square);
        let is_visible = variation.plies.last().is_some_and(|Ply { played, .. }| {
            let is_under_hand = is_hidden(played.from) && is_hidden(played.to);
            !is_under_hand && !self.is_source_occupied(variation, played.from)
        });
        let fits = self.compute_gain(score) > min_gain
            && is_visible
            && self.matches_position(variation, variation.previous_placements(), score);
        if fits { Ok(()) } else { Err(self.diagnose_rejection()) }
    }

    /// Whether the position of `variation`, which has that `score`, is the one on the board.
    fn matches_position(
        &self,
        variation: &Variation,
        history: &[PiecePlacement],
        score: f32,
    ) -> bool {
        let own_score = self.evidence.score(variation.current_placement(), history);
        self.has_every_piece(variation.current_placement(), history)
            && !variation.is_behind_photo(&self.evidence, score)
            && self
                .beam
                .best
                .find_best_earlier_position(&self.evidence)
                .is_none_or(|earlier| earlier.1 <= own_score)
    }

    fn has_every_piece(&self, position: &PiecePlacement, history: &[PiecePlacement]) -> bool {
        // A slightly shifted piece registers as a change, but still matches in this photo alone.
        let is_gone = |square: &Square| {
            self.to_single_photo_evidence().measure_mismatch(position, &[], *square).weight > 0.0
        };
        !self.evidence.find_missing_pieces(position, history).iter().any(is_gone)
    }

    /// Whether the piece that the last move of `variation` moved is still clearly on `from`.
    fn is_source_occupied(&self, variation: &Variation, from: Square) -> bool {
        let mismatch = self.evidence.measure_mismatch(
            variation.current_placement(),
            variation.previous_placements(),
            from,
        );
        mismatch.seen == Some(!variation.board.side_to_move())
            && mismatch.weight > self.evidence.min_mismatch()
    }

    /// Returns the rescored beam if the photo resolves an uncertain move without adding one.
    pub fn resolve_uncertain_moves(&self) -> Option<Beam> {
        let beam = self.beam.rescore(&self.evidence);
        let count_uncertain =
            |beam: &Beam| beam.plies().iter().filter(|ply| ply.is_uncertain).count();
        let score = self.evidence.score(beam.best.current_placement(), &beam.best.history);
        let is_resolved = count_uncertain(&beam) < count_uncertain(self.beam)
            && !self.is_repeat
            && !self.is_heavily_occluded()
            && self.matches_position(&beam.best, &beam.best.history, score);
        is_resolved.then_some(beam)
    }

    /// Returns the beam extended by the best move, if the photo may hide one or shows it weakly.
    pub fn guess_move(&self) -> Result<Beam, RecognitionError> {
        let (beam, score) = self.advance_beam(self.beam)?;
        match self.diagnose_rejection() {
            RecognitionError::Occluded => Ok(beam),
            RecognitionError::Unchanged if self.compute_gain(score) > 0.0 => {
                Ok(beam.with_last_ply_uncertain())
            }
            RecognitionError::NoMoveFits { .. }
                if self.compute_gain(score) > MIN_GAIN || self.shows_hand() =>
            {
                Ok(beam)
            }
            refusal => Err(refusal),
        }
    }

    /// Returns the number of plies to go back, if the photo clearly shows an earlier position.
    fn count_plies_back(&self) -> Option<usize> {
        let current = &self.beam.best;
        let (ply, score) = current.find_best_earlier_position(&self.evidence)?;
        let best_move = self.beam.advance(&self.evidence).map_or(f32::MIN, |(_, score)| score);
        let margin = if self.is_heavily_occluded() { MIN_GAIN_BESIDE_ARM } else { 0.0 };
        let is_clear = self.compute_gain(score) > self.evidence.min_move_gain() + margin
            && score > best_move
            && self.has_every_piece(&current.history[ply], &current.history);
        is_clear.then_some(current.plies.len() - ply)
    }

    fn to_single_photo_evidence(&self) -> PhotoEvidence<'_> {
        PhotoEvidence::from_single_photo(
            self.evidence.segmentation.clone(),
            &self.model.silhouettes,
        )
    }

    /// Returns the squares whose pieces are missing, using this photo alone.
    pub fn find_missing_pieces(&self, variation: &Variation) -> Vec<Square> {
        self.to_single_photo_evidence().find_missing_pieces(variation.current_placement(), &[])
    }

    /// Returns the error that describes why no move matches the photo.
    pub fn diagnose_rejection(&self) -> RecognitionError {
        if self.is_repeat {
            return RecognitionError::Unchanged;
        }
        // Pieces that were put back stand slightly differently, which can resemble an arm, so test
        // this first.
        if let Some(plies_back) = self.count_plies_back() {
            return RecognitionError::EarlierPosition { plies_back };
        }
        if self.shows_arm() {
            return RecognitionError::Occluded;
        }
        let current = &self.beam.best;
        let changed = |evidence: &PhotoEvidence| -> Vec<Square> {
            evidence
                .find_significant_mismatches(current.current_placement(), &current.history)
                .map(|mismatch| mismatch.square)
                .collect()
        };
        match (changed(&self.evidence).is_empty(), self.shows_hand()) {
            (true, true) => RecognitionError::Occluded,
            (true, false) => RecognitionError::Unchanged,
            // A misplaced piece at the edge may have been masked as a finger, so use the whole photo.
            (false, _) => RecognitionError::NoMoveFits { changed: changed(&self.unmasked) },
        }
    }
}
