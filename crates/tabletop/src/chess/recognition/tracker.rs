//! Tracks a game through a sequence of photos.

use std::sync::Arc;

use cozy_chess::{Board, Move, Square};

use super::beam::{Beam, Ply, Variation};
use super::board_model::{BoardModel, StartPhotos};
use super::error::RecognitionError;
use super::evidence::{COMPARED_PHOTOS, PhotoEvidence};
use super::location::BoardLocation;
use super::move_photo::MovePhoto;
use super::segmentation::Segmentation;
use super::silhouettes::{self, PiecePlacement};
use vision::{Frame, Point};

/// Number of photos retained for take-backs, in addition to the first.
const MAX_RETAINED_PHOTOS: usize = 10;
/// Maximum amount by which an expected move may score below the best move and be accepted.
const MAX_EXPECTED_MOVE_DEFICIT: f32 = 1.5;
/// Maximum missing pieces after one move: two from the move and one misclassified.
const MAX_MISSING_AFTER_MOVE: usize = 3;

/// The moves of one game, and the state needed to recognise the next move in a photo.
#[derive(Clone, Debug)]
pub(crate) struct GameTracker {
    model: Arc<BoardModel>,
    location: BoardLocation,
    beam: Beam,
    /// The latest segmentations, each with its ply count. The first is never evicted.
    segmentations: Vec<(usize, Segmentation)>,
    /// Set while the last moves are guesses: the squares whose pieces had low contrast before them.
    guessed: Option<Vec<Square>>,
}

impl GameTracker {
    pub fn new(setup: StartPhotos) -> Result<Self, RecognitionError> {
        let (model, location, segmentation) = BoardModel::learn(&setup)?;
        let beam = Beam::from_variation(Variation::from_start_position());
        Ok(Self {
            model: Arc::new(model),
            location,
            beam,
            segmentations: vec![(0, segmentation)],
            guessed: None,
        })
    }

    /// The outer corners of a1, h1, h8 and a8 in the latest photo.
    pub fn corners(&self) -> [Point; 4] {
        order_corners_from_a1(self.location)
    }

    /// Locates those corners in a rejected `photo`, which may be rotated or have another size.
    pub fn locate_corners(&self, photo: &Frame) -> [Point; 4] {
        let found = self.model.locate(self.location, photo, self.beam.best.current_placement());
        order_corners_from_a1(found.map_or(self.location, |(location, _)| location))
    }

    pub fn plies(&self) -> Vec<Ply> {
        self.beam.plies()
    }

    /// Adds the move that `photo` shows; a promotion is read as a queen. Earlier moves may be
    /// revised, and a photo that only resolves an uncertain move adds none. On error the state is
    /// unchanged.
    pub fn read_move(&mut self, photo: &Frame) -> Result<(), RecognitionError> {
        self.advance(photo, |tracker, move_photo| {
            let (beam, score) = move_photo.advance_beam(&tracker.beam)?;
            let beam = match move_photo.validate_move(&beam.best, score) {
                Ok(()) => beam,
                Err(rejection) => move_photo.resolve_uncertain_moves().ok_or(rejection)?,
            };
            // A wrong guess causes no change between photos, so validate against this photo alone.
            if let Some(low_contrast) = &tracker.guessed
                && move_photo
                    .find_missing_pieces(&beam.best)
                    .iter()
                    .any(|square| !low_contrast.contains(square))
            {
                return Err(move_photo.diagnose_rejection());
            }
            Ok(beam)
        })?;
        self.guessed = None;
        Ok(())
    }

    /// Adds the highest-scoring move even if it fails validation. Later photos confirm or reject it.
    pub fn guess_move(&mut self, photo: &Frame) -> Result<(), RecognitionError> {
        let low_contrast = self.guessed.clone().unwrap_or_else(|| self.find_low_contrast_pieces());
        self.advance(photo, |_, move_photo| move_photo.guess_move())?;
        self.guessed = Some(low_contrast);
        Ok(())
    }

    /// Returns `Occluded` if `photo` shows an arm, since the move may be incomplete.
    pub fn require_no_arm(&self, photo: &Frame) -> Result<(), RecognitionError> {
        let has_arm = self.analyse_photo(photo)?.1.shows_arm();
        if has_arm { Err(RecognitionError::Occluded) } else { Ok(()) }
    }

    /// Whether the board is found in both photos and shows no difference as large as a piece.
    pub fn is_same_view(&self, first: &Frame, second: &Frame) -> bool {
        let position = self.beam.best.current_placement();
        match [first, second].map(|photo| self.model.locate(self.location, photo, position)) {
            [Ok((_, first)), Ok((_, second))] => first.is_repeat_of(&second).unwrap_or(false),
            _ => false,
        }
    }

    fn find_low_contrast_pieces(&self) -> Vec<Square> {
        let mismatches = self.segmentations.last().into_iter().flat_map(|(ply, segmentation)| {
            let position = &self.beam.best.history[*ply];
            PhotoEvidence::from_single_photo(segmentation.clone(), &self.model.silhouettes)
                .measure_mismatches(position, &[])
        });
        mismatches
            .filter(|mismatch| mismatch.expected.is_some() && mismatch.weight > 0.0)
            .map(|mismatch| mismatch.square)
            .collect()
    }

    /// Adds `expected`, if the photo shows it.
    pub fn verify_move(&mut self, photo: &Frame, expected: Move) -> Result<(), RecognitionError> {
        let variation = self.with_entered_move(expected)?;
        self.advance(photo, |tracker, move_photo| {
            let (seen, best_score) =
                move_photo.advance_beam(&Beam::from_variation(tracker.to_final_variation()))?;
            let score = move_photo
                .evidence
                .score(variation.current_placement(), variation.previous_placements());
            if best_score - score > MAX_EXPECTED_MOVE_DEFICIT {
                move_photo.validate_move(&seen.best, best_score)?;
                return Err(RecognitionError::OtherMove(
                    seen.best.plies[variation.plies.len() - 1].played,
                ));
            }
            move_photo.validate_move(&variation, score)?;
            Ok(Beam::from_variation(variation))
        })
    }

    /// Adds a move without a photo.
    pub fn enter_move(&mut self, played: Move) -> Result<(), RecognitionError> {
        self.beam = Beam::from_variation(self.with_entered_move(played)?);
        Ok(())
    }

    /// Replaces the last move with `played` and keeps its photo. Used for corrections and
    /// underpromotions.
    pub fn correct_last_move(&mut self, played: Move) -> Result<(), RecognitionError> {
        let corrected = self
            .to_final_variation()
            .without_last_ply()
            .with_ply(Ply { played, is_uncertain: false });
        self.beam = Beam::from_variation(corrected.ok_or(RecognitionError::Illegal(played))?);
        Ok(())
    }

    pub fn take_back(&mut self) {
        self.beam = Beam::from_variation(self.to_final_variation().without_last_ply());
        self.segmentations.retain(|(ply, _)| *ply <= self.beam.best.plies.len());
    }

    /// Discards the rival variations, so that no later photo revises the moves so far.
    pub fn finalise_moves(&mut self) {
        self.beam = Beam::from_variation(self.to_final_variation());
    }

    /// Recalibrates from a photo of the current position, possibly from a new camera position, and
    /// discards the earlier photos.
    pub fn relocate(
        &mut self,
        photo: &Frame,
        corners: Option<[Point; 4]>,
    ) -> Result<(), RecognitionError> {
        let position = *self.beam.best.current_placement();
        let segmentation = self.refit(photo, corners, &position)?;
        let evidence = PhotoEvidence::from_single_photo(segmentation, &self.model.silhouettes);
        // If the photo already shows the next move, keeping it would hide that move from change
        // detection.
        if evidence.find_missing_pieces(&position, &[]).is_empty()
            && !self.beam.best.is_behind_photo(&evidence, evidence.score(&position, &[]))
        {
            self.segmentations.push((self.beam.best.plies.len(), evidence.segmentation));
        }
        self.finalise_moves();
        Ok(())
    }

    /// Recalibrates only the camera position, from a photo of the taken-back position `board`.
    pub fn relocate_from_board(
        &mut self,
        photo: &Frame,
        corners: [Point; 4],
        board: &Board,
    ) -> Result<(), RecognitionError> {
        self.refit(photo, Some(corners), &silhouettes::to_piece_placement(board)).map(drop)
    }

    /// Fits the location and the model to a photo of `position`, and discards the earlier photos.
    fn refit(
        &mut self,
        photo: &Frame,
        corners: Option<[Point; 4]>,
        position: &PiecePlacement,
    ) -> Result<Segmentation, RecognitionError> {
        let found = match corners {
            Some(corners) => BoardLocation::from_corners(photo, corners)?,
            None => BoardLocation::find(photo)?,
        };
        let mut best: Option<(f32, BoardLocation, Segmentation)> = None;
        for location in found.list_rotations() {
            let (location, view) = location.rectify(photo)?;
            let segmentation = self.model.segment(&view, position)?;
            let score =
                PhotoEvidence::from_single_photo(segmentation.clone(), &self.model.silhouettes)
                    .score(position, &[]);
            if best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, location, segmentation));
            }
        }
        let (_, location, segmentation) = best.ok_or(RecognitionError::NoBoard)?;
        let model = self.model.refit_projection(&segmentation, position)?;
        let missing = PhotoEvidence::from_single_photo(segmentation.clone(), &model.silhouettes)
            .find_missing_pieces(position, &[]);
        if missing.len() > MAX_MISSING_AFTER_MOVE {
            return Err(RecognitionError::OtherPosition { missing });
        }
        (self.model, self.location) = (Arc::new(model), location);
        self.segmentations.clear();
        Ok(segmentation)
    }

    /// Returns the best variation, with each move marked uncertain where a close rival differs.
    fn to_final_variation(&self) -> Variation {
        Variation { plies: self.plies(), ..self.beam.best.clone() }
    }

    fn with_entered_move(&self, played: Move) -> Result<Variation, RecognitionError> {
        self.to_final_variation()
            .with_ply(Ply { played, is_uncertain: false })
            .ok_or(RecognitionError::Illegal(played))
    }

    fn analyse_photo(
        &self,
        photo: &Frame,
    ) -> Result<(BoardLocation, MovePhoto<'_>), RecognitionError> {
        let (location, segmentation) =
            self.model.locate(self.location, photo, self.beam.best.current_placement())?;
        let earlier = self.segmentations.iter().rev().take(COMPARED_PHOTOS);
        let earlier: Vec<_> = earlier.map(|(ply, segmentation)| (*ply, segmentation)).collect();
        Ok((location, MovePhoto::new(&self.model, &self.beam, segmentation, &earlier)?))
    }

    /// Analyses `photo`, and stores its segmentation with the beam that `decide` returns.
    fn advance(
        &mut self,
        photo: &Frame,
        decide: impl FnOnce(&Self, &MovePhoto) -> Result<Beam, RecognitionError>,
    ) -> Result<(), RecognitionError> {
        let (location, move_photo) = self.analyse_photo(photo)?;
        let (beam, segmentation) = (decide(self, &move_photo)?, move_photo.evidence.segmentation);
        self.segmentations.push((beam.best.plies.len(), segmentation));
        if self.segmentations.len() > 1 + MAX_RETAINED_PHOTOS {
            self.segmentations.remove(1);
        }
        (self.location, self.beam) = (location, beam);
        Ok(())
    }
}

fn order_corners_from_a1(location: BoardLocation) -> [Point; 4] {
    let [a8, h8, h1, a1] = location.corners();
    [a1, h1, h8, a8]
}
