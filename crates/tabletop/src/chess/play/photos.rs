//! Applies photos to a game: calibration, move recognition and relocation of the board.

use cozy_chess::{Board, Move};

use super::error::{CONFIRM_FIRST, PlayError, require};
use super::record::{GameRecord, LocatedPhoto, PhotoFile};
use super::session::{GameSession, LastPhoto, PhotoKind, PhotoProblem, PhotoTrigger};
use crate::chess::game::ChessGame;
use crate::chess::recognition::{self, GameTracker, RecognitionError, StartPhotos};
use vision::{Frame, Point};

const PHOTOS_UNUSABLE: &str =
    "the stored photos of this game are unusable. Enter its moves by hand, or start a new game";
const NO_START_PHOTO: &str = "this game began without a photo, so its moves are entered by hand";

impl GameSession {
    /// Resumes a stored game. Its moves are kept even if its photos are unusable.
    pub fn resume(record: GameRecord) -> Self {
        let mut session = Self { record, ..Self::default() };
        if let Err(error) = session.rebuild_tracker() {
            log::warn!("The stored photos of the chess game are unusable: {error}");
            if session.record.begun.is_none() {
                session.clear();
            } else {
                session.problem = Some(PhotoProblem {
                    message: PHOTOS_UNUSABLE.into(),
                    ..PhotoProblem::default()
                });
            }
        }
        session
    }

    /// Rebuilds the tracker from the record's moves and its latest photo.
    pub(super) fn rebuild_tracker(&mut self) -> Result<(), PlayError> {
        let Some(start) = &self.record.start else { return Ok(()) };
        let (frame, corners) = (start.photo.decode()?, start.corners());
        let mut tracker = self.create_tracker(&frame, Some(corners), Some(corners[0]))?;
        let mut last_photo =
            LastPhoto::new(start.photo.clone(), &frame, PhotoKind::Start, Some(corners));
        let moves = self.record.game.moves();
        let latest = self.record.latest.as_ref().filter(|latest| latest.ply <= moves.len());
        let latest = latest.filter(|_| self.record.begun.is_some());
        let (before, after) = moves.split_at(latest.map_or(0, |latest| latest.ply));
        before.iter().try_for_each(|&played| tracker.enter_move(played))?;
        match latest.map(|latest| restore_latest(&mut tracker, latest)).transpose() {
            Ok(restored) => last_photo = restored.unwrap_or(last_photo),
            // The next photo is then compared with the start position.
            Err(error) => log::warn!("The latest photo of the chess game is unusable: {error}"),
        }
        after.iter().try_for_each(|&played| tracker.enter_move(played))?;
        (self.tracker, self.last_photo) = (Some(tracker), Some(last_photo));
        self.restored_plies = self.record.game.moves().len();
        Ok(())
    }

    pub(super) fn create_tracker(
        &self,
        start: &Frame,
        corners: Option<[Point; 4]>,
        white_near: Option<Point>,
    ) -> Result<GameTracker, PlayError> {
        let empty = self.record.empty.as_ref().map(PhotoFile::decode).transpose()?;
        Ok(GameTracker::new(StartPhotos { start, empty: empty.as_ref(), corners, white_near })?)
    }

    /// Processes `photo` as `kind`. A rejected photo is not an error: it is kept with a
    /// [`PhotoProblem`].
    pub fn submit_photo(
        &mut self,
        photo: PhotoFile,
        kind: PhotoKind,
        trigger: PhotoTrigger,
    ) -> Result<(), PlayError> {
        match kind {
            PhotoKind::Move => self.process_move_photo(photo, trigger),
            PhotoKind::Position => self.process_position_photo(photo, None),
            PhotoKind::Start => self.process_start_photo(photo, None, None),
            PhotoKind::Empty => self.process_empty_photo(photo),
        }
    }

    /// Locates the board again in the last photo, using `corners` if the player gave them.
    pub fn find_board(&mut self, corners: Option<[Point; 4]>) -> Result<(), PlayError> {
        let last_photo =
            self.last_photo.clone().filter(|last_photo| last_photo.kind != PhotoKind::Empty);
        let last_photo =
            last_photo.ok_or(PlayError::WrongPhase("first send a photo with the pieces"))?;
        match self.record.begun {
            Some(_) => self.process_position_photo(last_photo.photo, corners),
            None => self.process_start_photo(last_photo.photo, corners, None),
        }
    }

    pub fn swap_sides(&mut self) -> Result<(), PlayError> {
        let start = self.record.start.clone();
        let start = start.ok_or(PlayError::WrongPhase("the start position has not been found"))?;
        let corners @ [.., a8] = start.corners();
        self.process_start_photo(start.photo, Some(corners), Some(a8))
    }

    /// Calibrates from the start position alone.
    pub fn discard_empty_photo(&mut self) -> Result<(), PlayError> {
        self.require_calibrating()?;
        self.record.empty = None;
        if self.last_photo.as_ref().is_some_and(|last_photo| last_photo.kind == PhotoKind::Start) {
            return self.find_board(None);
        }
        (self.last_photo, self.problem) = (None, None);
        Ok(())
    }

    fn process_empty_photo(&mut self, photo: PhotoFile) -> Result<(), PlayError> {
        self.require_calibrating()?;
        let frame = photo.decode()?;
        let result = recognition::find_empty_board(&frame).map_err(PlayError::from);
        if let Some(located) = self.record_photo(photo, &frame, PhotoKind::Empty, result)? {
            self.record.empty = Some(located.photo);
        }
        // Recalibrate from the stored start photo, so that the player need not retake it.
        let Some(start) = self.record.start.clone() else { return Ok(()) };
        let (problem, corners) = (self.problem.take(), start.corners());
        self.process_start_photo(start.photo, Some(corners), Some(corners[0]))?;
        self.problem = problem.or(self.problem.take());
        Ok(())
    }

    pub(super) fn process_start_photo(
        &mut self,
        photo: PhotoFile,
        corners: Option<[Point; 4]>,
        white_near: Option<Point>,
    ) -> Result<(), PlayError> {
        self.require_calibrating()?;
        let frame = photo.decode()?;
        self.tracker = None;
        let result = self.create_tracker(&frame, corners, white_near);
        let result = result.map(|tracker| self.tracker.insert(tracker).corners());
        self.record.start = self.record_photo(photo, &frame, PhotoKind::Start, result)?;
        self.record.latest = None;
        Ok(())
    }

    fn process_position_photo(
        &mut self,
        photo: PhotoFile,
        corners: Option<[Point; 4]>,
    ) -> Result<(), PlayError> {
        require(self.record.begun.is_some(), "the game has not begun")?;
        let frame = photo.decode()?;
        let mut tracker = self.clone_tracker()?;
        let result = tracker.relocate(&frame, corners).map(|()| tracker.corners());
        if let Some(located) =
            self.record_photo(photo, &frame, PhotoKind::Position, result.map_err(PlayError::from))?
        {
            (self.tracker, self.record.latest) = (Some(tracker), Some(located));
        }
        Ok(())
    }

    fn process_move_photo(
        &mut self,
        photo: PhotoFile,
        trigger: PhotoTrigger,
    ) -> Result<(), PlayError> {
        self.require_move_due()?;
        let frame = photo.decode()?;
        let result = self.read_move(&frame, trigger);
        let is_unchanged =
            matches!(result, Err(PlayError::Recognition(RecognitionError::Unchanged)));
        match result {
            Ok(_) => self.record.occluded.clear(),
            Err(PlayError::Recognition(RecognitionError::Occluded)) => {
                self.add_occluded_photo(&photo)
            }
            Err(_) => {}
        }
        let located = self.record_photo(photo, &frame, PhotoKind::Move, result)?;
        self.record.latest = located.or(self.record.latest.take());
        self.problem.take_if(|_| is_unchanged && trigger == PhotoTrigger::Stillness);
        self.taken_back.take_if(|_| is_unchanged);
        Ok(())
    }

    /// Stores `photo` as the last photo, with either the corners or the error in `result`.
    fn record_photo(
        &mut self,
        photo: PhotoFile,
        frame: &Frame,
        kind: PhotoKind,
        result: Result<[Point; 4], PlayError>,
    ) -> Result<Option<LocatedPhoto>, PlayError> {
        let (found, error) = match result {
            Ok(corners) => (Some(corners), None),
            Err(PlayError::Recognition(error)) => (None, Some(error)),
            Err(error) => return Err(error),
        };
        let tracker = self.tracker.as_ref().filter(|_| kind == PhotoKind::Move);
        let corners = found.or_else(|| Some(tracker?.locate_corners(frame)));
        let last_photo = LastPhoto::new(photo.clone(), frame, kind, corners);
        self.last_photo = Some(LastPhoto { is_rejected: found.is_none(), ..last_photo });
        self.problem = error.map(|error| {
            let start =
                corners.and_then(|corners| self.detect_start_position(frame, &error, corners));
            self.describe_problem(&error, kind, start)
        });
        Ok(found.map(|corners| LocatedPhoto::new(photo, corners, self.record.game.moves().len())))
    }

    /// Returns a copy of the tracker on which a photo can be tried.
    fn clone_tracker(&self) -> Result<GameTracker, PlayError> {
        let message = if self.record.start.is_some() { PHOTOS_UNUSABLE } else { NO_START_PHOTO };
        self.tracker.clone().ok_or(PlayError::WrongPhase(message))
    }

    fn read_move(&mut self, photo: &Frame, trigger: PhotoTrigger) -> Result<[Point; 4], PlayError> {
        let mut tracker = self.clone_tracker()?;
        self.reject_occluded_repeat(&tracker, photo)?;
        if trigger == PhotoTrigger::Stillness {
            tracker.require_no_arm(photo)?;
        }
        let mut known = self.record.game.moves().to_vec();
        match self.record.parse_reply() {
            Some(reply) => {
                verify_reply(&mut tracker, photo, reply)?;
                known.push(reply);
            }
            None => tracker.read_move(photo)?,
        }
        let (plies, corners) = (tracker.plies(), tracker.corners());
        require(!self.record.is_engine_blocked() || plies.len() == known.len(), CONFIRM_FIRST)?;
        let moves: Vec<_> = plies.iter().map(|ply| ply.played).collect();
        let next = moves.get(self.record.game.moves().len());
        let is_same = |(old, new): (Move, &Move)| (old.from, old.to) == (new.from, new.to);
        if trigger == PhotoTrigger::Stillness && self.taken_back.zip(next).is_some_and(is_same) {
            return Err(RecognitionError::TakenBack.into());
        }
        self.record.game = ChessGame::from_moves(&moves)?;
        self.record.promotion = (0..moves.len())
            .find(|&ply| moves[ply].promotion.is_some() && known.get(ply) != Some(&moves[ply]));
        self.record.doubtful.retain(|&ply| ply < self.restored_plies);
        self.record
            .doubtful
            .extend((self.restored_plies..plies.len()).filter(|&ply| plies[ply].is_uncertain));
        self.tracker = Some(tracker);
        self.clear_position_state();
        Ok(corners)
    }
}

fn restore_latest(
    tracker: &mut GameTracker,
    located: &LocatedPhoto,
) -> Result<LastPhoto, PlayError> {
    let (frame, corners) = (located.photo.decode()?, located.corners());
    match located.taken_back.as_ref().and_then(|fen| fen.parse::<Board>().ok()) {
        Some(board) => tracker.relocate_from_board(&frame, corners, &board)?,
        None => tracker.relocate(&frame, Some(corners))?,
    }
    Ok(LastPhoto::new(located.photo.clone(), &frame, PhotoKind::Move, Some(corners)))
}

/// Verifies the engine's `reply`. Also accepts a photo that shows both it and the player's next move.
fn verify_reply(
    tracker: &mut GameTracker,
    photo: &Frame,
    reply: Move,
) -> Result<(), RecognitionError> {
    let error = match tracker.verify_move(photo, reply) {
        Err(error @ RecognitionError::NoMoveFits { .. }) => error,
        result => return result,
    };
    let mut ahead = tracker.clone();
    ahead.enter_move(reply).and_then(|()| ahead.read_move(photo)).map_err(|_| error)?;
    *tracker = ahead;
    Ok(())
}
