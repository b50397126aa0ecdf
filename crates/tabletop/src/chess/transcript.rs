//! Transcribes a game from photo files. No photo can be retaken, so later photos resolve an unclear one.

use std::path::{Path, PathBuf};

use cozy_chess::{Move, Piece};

use super::recognition::{GameTracker, RecognitionError};
use vision::{Frame, FrameError};

/// Maximum number of consecutive guessed moves that a later photo can confirm.
const MAX_GUESSES: usize = 2;
/// Number of recent photos searched for those moves. Each move may have been photographed twice.
const MAX_UNCLEAR: usize = 2 * MAX_GUESSES;

#[derive(Debug, thiserror::Error)]
pub(super) enum PhotoError {
    #[error(transparent)]
    Frame(#[from] FrameError),
    #[error(transparent)]
    Recognition(#[from] RecognitionError),
}

pub(super) struct Transcript<'a> {
    pub tracker: GameTracker,
    /// The photos that added no move, each with the reason.
    pub skipped: Vec<(&'a Path, RecognitionError)>,
    /// The photos that matched no move, and whose moves were inferred from later photos.
    pub unclear: Vec<&'a Path>,
    /// The photos of an earlier position from which the game continued with a different move.
    pub taken_back: Vec<&'a Path>,
    /// The photo at which transcription stopped.
    pub stop: Option<(&'a Path, PhotoError)>,
    /// The photos rejected since the last move. The next accepted photo classifies them.
    rejected: Vec<(&'a Path, RecognitionError)>,
    promotions: &'a [Piece],
}

/// Reads one move from each of `photos`. Pawns are promoted to the pieces in `promotions` in order,
/// and then to queens.
pub(super) fn transcribe_photos<'a>(
    tracker: GameTracker,
    photos: &'a [PathBuf],
    promotions: &'a [Piece],
) -> Transcript<'a> {
    let mut transcript = Transcript {
        tracker,
        skipped: Vec::new(),
        unclear: Vec::new(),
        taken_back: Vec::new(),
        stop: None,
        rejected: Vec::new(),
        promotions,
    };
    for path in photos {
        match Frame::open(path) {
            Ok(photo) => transcript.add_photo(path, &photo),
            Err(error) => transcript.stop = Some((path, error.into())),
        }
        let unresolved = transcript.rejected.iter().filter(|(_, error)| is_unresolved(error));
        if transcript.stop.is_some() || unresolved.count() > MAX_UNCLEAR {
            break;
        }
    }
    transcript.finish()
}

/// Whether `error` leaves the photo's position unknown.
fn is_unresolved(error: &RecognitionError) -> bool {
    use RecognitionError::{EarlierPosition, Occluded, Unchanged};
    !matches!(error, Unchanged | Occluded | EarlierPosition { .. })
}

impl<'a> Transcript<'a> {
    fn add_photo(&mut self, path: &'a Path, photo: &Frame) {
        match self.read_move(self.tracker.clone(), photo) {
            Ok(tracker) => {
                self.skipped.append(&mut self.rejected);
                if tracker.plies().len() == self.tracker.plies().len() {
                    self.skipped.push((path, RecognitionError::Unchanged));
                }
                self.tracker = tracker;
            }
            Err(RecognitionError::Unchanged) => {
                self.skipped.append(&mut self.rejected);
                self.rejected.push((path, RecognitionError::Unchanged));
            }
            Err(error) => match self
                .try_read_after_take_back(photo)
                .or_else(|| self.try_read_after_guesses(photo))
            {
                Some(tracker) => {
                    self.skipped.append(&mut self.rejected);
                    self.tracker = tracker;
                }
                None => self.rejected.push((path, error)),
            },
        }
    }

    fn read_move(
        &self,
        mut tracker: GameTracker,
        photo: &Frame,
    ) -> Result<GameTracker, RecognitionError> {
        tracker.read_move(photo)?;
        apply_promotion(&mut tracker, self.promotions)?;
        Ok(tracker)
    }

    /// Reads `photo` as the move after the earlier position that the board last showed.
    fn try_read_after_take_back(&mut self, photo: &Frame) -> Option<GameTracker> {
        let (index, plies_back) =
            self.rejected.iter().enumerate().rev().find_map(|(index, (_, error))| match error {
                RecognitionError::EarlierPosition { plies_back } => Some((index, *plies_back)),
                _ => None,
            })?;
        let mut trial = self.tracker.clone();
        (0..plies_back).for_each(|_| trial.take_back());
        let tracker = self.read_move(trial, photo).ok()?;
        // Replaying the same moves only steps through earlier positions, and is not a take-back.
        let known = self.tracker.plies();
        let is_replay =
            tracker.plies().iter().zip(&known).all(|(new, old)| new.played == old.played);
        (!is_replay).then(|| self.taken_back.push(self.rejected.remove(index).0))?;
        Some(tracker)
    }

    /// Reads `photo` after guessing the fewest possible moves for the rejected photos.
    fn try_read_after_guesses(&mut self, photo: &Frame) -> Option<GameTracker> {
        let count = self.rejected.len();
        let first_unresolved = self.rejected.iter().position(|(_, error)| is_unresolved(error));
        let starts =
            count.saturating_sub(MAX_UNCLEAR)..first_unresolved.map_or(count, |index| index + 1);
        let (tracker, guessed) = starts.rev().find_map(|start| {
            let (trial, guessed) = self.guess_moves_from(start)?;
            let plies = trial.plies().len();
            let tracker = self
                .read_move(trial, photo)
                .ok()
                .filter(|candidate| candidate.plies().len() > plies)?;
            Some((tracker, guessed))
        })?;
        let rejected = std::mem::take(&mut self.rejected).into_iter().enumerate();
        for (index, (path, error)) in rejected {
            if guessed.contains(&index) {
                self.unclear.push(path)
            } else {
                self.rejected.push((path, error))
            }
        }
        Some(tracker)
    }

    /// Guesses a move for each rejected photo from index `start` on. Returns the tracker and the
    /// indices used.
    fn guess_moves_from(&self, start: usize) -> Option<(GameTracker, Vec<usize>)> {
        let (mut trial, mut guessed) = (self.tracker.clone(), Vec::new());
        for (index, (path, _)) in self.rejected.iter().enumerate().skip(start) {
            match trial.guess_move(&Frame::open(path).ok()?) {
                Ok(()) => guessed.push(index),
                Err(RecognitionError::Unchanged) => continue,
                Err(_) => return None,
            }
            apply_promotion(&mut trial, self.promotions).ok()?;
        }
        (1..=MAX_GUESSES).contains(&guessed.len()).then_some((trial, guessed))
    }

    /// Reports the rejected photos that no later photo explained as the point of failure.
    fn finish(mut self) -> Self {
        let unresolved = self.rejected.iter().position(|(_, error)| is_unresolved(error));
        let unexplained = |candidate: &(_, _)| !matches!(candidate.1, RecognitionError::Unchanged);
        let last = self.rejected.iter().rposition(unexplained).filter(|_| self.stop.is_none());
        if let Some(index) = unresolved.or(last) {
            let stop = self.rejected.drain(index..).next();
            self.stop = stop.map(|(path, error)| (path, error.into()));
        }
        self.skipped.append(&mut self.rejected);
        self
    }
}

fn apply_promotion(
    tracker: &mut GameTracker,
    promotions: &[Piece],
) -> Result<(), RecognitionError> {
    let plies = tracker.plies();
    let Some((last, earlier)) = plies.split_last() else { return Ok(()) };
    let count = earlier.iter().filter(|ply| ply.played.promotion.is_some()).count();
    match last.played.promotion.and(promotions.get(count)) {
        Some(&piece) => tracker.correct_last_move(Move { promotion: Some(piece), ..last.played }),
        None => Ok(()),
    }
}
