//! The operations on a game that need no photo.

use cozy_chess::Move;

use super::date::GameDate;
use super::error::{CONFIRM_FIRST, PlayError, require};
use super::record::{EngineOpponent, GameDetails};
use super::session::GameSession;
use crate::chess::engine::EngineError;
use crate::chess::game::{self, ChessGame, GameResult};
use crate::chess::recognition::GameTracker;

/// Maximum length of a player or event name, in characters.
const MAX_NAME_LENGTH: usize = 100;

impl GameSession {
    /// Ends calibration and starts play.
    pub fn begin(
        &mut self,
        date: GameDate,
        opponent: Option<EngineOpponent>,
    ) -> Result<(), PlayError> {
        self.require_calibrating()?;
        require(self.tracker.is_some(), "first send a photo of the start position")?;
        (self.record.begun, self.record.opponent) = (Some(date), opponent);
        self.problem = None;
        // After a return to setup, the camera may have moved since the photo of the start position.
        if self.record.latest.is_some() { self.rebuild_tracker() } else { Ok(()) }
    }

    /// Begins a game whose moves are all entered manually.
    pub fn begin_without_photos(
        &mut self,
        date: GameDate,
        opponent: Option<EngineOpponent>,
    ) -> Result<(), PlayError> {
        self.require_calibrating()?;
        let details = self.record.details.clone();
        self.clear();
        (self.record.begun, self.record.opponent, self.record.details) =
            (Some(date), opponent, details);
        Ok(())
    }

    pub fn set_details(&mut self, details: GameDetails) -> Result<(), PlayError> {
        let names = [&details.white, &details.black, &details.event];
        if names.iter().any(|name| name.chars().count() > MAX_NAME_LENGTH) {
            return Err(PlayError::LongName(MAX_NAME_LENGTH));
        }
        require(details.date.is_none_or(GameDate::is_valid), "there is no such date")?;
        self.record.details = details;
        Ok(())
    }

    /// Adds a move without a photo.
    pub fn enter_move(&mut self, text: &str) -> Result<(), PlayError> {
        self.require_move_due()?;
        require(!self.record.is_engine_blocked(), CONFIRM_FIRST)?;
        let played = self.record.game.parse_move(text)?;
        if let Some(reply) = self.record.parse_reply().filter(|&reply| reply != played) {
            return Err(PlayError::NotEngineMove(game::format_san(
                self.record.game.board(),
                reply,
            )));
        }
        self.record.game.play(played)?;
        if let Some(tracker) = &mut self.tracker {
            tracker.enter_move(played)?;
        }
        self.clear_position_state();
        Ok(())
    }

    /// Replaces or confirms the move at `ply`, keeping the later moves.
    pub fn correct_move(&mut self, ply: usize, text: &str) -> Result<(), PlayError> {
        let old = self.record.game.clone();
        require(ply < old.moves().len(), "there is no such move to correct")?;
        let played = old.truncate_to(ply).parse_move(text)?;
        let mut moves = old.moves().to_vec();
        moves[ply] = played;
        self.record.game = ChessGame::from_moves(&moves).map_err(|illegal| {
            PlayError::BreaksLaterMove(old.to_san().swap_remove(illegal.ply - 1))
        })?;
        self.record.doubtful.remove(&ply);
        self.record.promotion.take_if(|pending_ply| *pending_ply == ply);
        match &mut self.tracker {
            Some(tracker) if ply + 1 == moves.len() => tracker.correct_last_move(played)?,
            Some(_) => self.rebuild_tracker()?,
            None => {}
        }
        self.problem = None;
        if played != old.moves()[ply] {
            self.clear_position_state();
        }
        Ok(())
    }

    /// Ends the game by resignation or agreement.
    pub fn end_game(&mut self, outcome: GameResult) -> Result<(), PlayError> {
        self.require_move_due()?;
        self.record.outcome = Some(outcome);
        self.clear_position_state();
        Ok(())
    }

    /// Records the engine's move or error for the current position.
    pub fn accept_engine_answer(&mut self, answer: Result<Move, EngineError>) {
        self.engine_error = answer.as_ref().err().map(EngineError::to_string);
        if let Ok(reply) = answer {
            self.record.reply = Some(game::format_uci(self.record.game.board(), reply));
            // The reply is valid for this position only, so no later photo may revise the moves.
            self.tracker.iter_mut().for_each(GameTracker::finalise_moves);
        }
    }
}
