//! Remembers the photos that were rejected for an arm, so that none is read as a move later.

use super::error::PlayError;
use super::record::{GameRecord, OccludedPhoto, PhotoFile};
use super::session::GameSession;
use crate::chess::recognition::{GameTracker, RecognitionError};
use vision::Frame;

/// Maximum length of [`GameRecord::occluded`].
const MAX_OCCLUDED_PHOTOS: usize = 4;

impl GameSession {
    pub(super) fn add_occluded_photo(&mut self, photo: &PhotoFile) {
        let GameRecord { occluded, game, .. } = &mut self.record;
        if occluded.iter().all(|earlier| earlier.photo.id != photo.id) {
            occluded.push(OccludedPhoto { photo: photo.clone(), ply: game.moves().len() });
            occluded.drain(..occluded.len().saturating_sub(MAX_OCCLUDED_PHOTOS));
        }
    }

    /// Returns `Occluded` if `photo` repeats one that was rejected for an arm at an earlier ply.
    /// The move under that arm has been entered since, so the photo cannot show a further one.
    pub(super) fn reject_occluded_repeat(
        &self,
        tracker: &GameTracker,
        photo: &Frame,
    ) -> Result<(), PlayError> {
        let ply = self.record.game.moves().len();
        let earlier = self.record.occluded.iter().rev().filter(|occluded| occluded.ply < ply);
        for frame in earlier.filter_map(|occluded| occluded.photo.decode().ok()) {
            if tracker.is_same_view(photo, &frame) {
                return Err(RecognitionError::Occluded.into());
            }
        }
        Ok(())
    }
}
