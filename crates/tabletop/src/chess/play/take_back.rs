//! Taking moves back, and undoing a take-back. The record keeps the game as it was before each one.

use super::error::{PlayError, require};
use super::record::{GameRecord, TakeBack};
use super::session::GameSession;
use super::store::GameStore;
use crate::chess::game::ChessGame;
use crate::chess::recognition::GameTracker;

/// A take-back of up to this many plies is a correction, and is not archived as a game of its own.
const MAX_CORRECTION_PLIES: usize = 2;

impl GameSession {
    /// Takes back a manually entered result, or else the last move. Against the engine it returns
    /// to the player's turn. Before the first move it returns to calibration.
    pub fn take_back(&mut self) -> Result<(), PlayError> {
        let before = TakeBack::from_record(&self.record);
        if self.record.outcome.take().is_none() {
            if self.record.game.moves().is_empty() {
                require(self.record.begun.take().is_some(), "there is no move to take back")?;
                self.clear_position_state();
                return self.rebuild_tracker();
            }
            self.drop_last_move();
            if self.record.get_engine_to_move().is_some() && !self.record.game.moves().is_empty() {
                self.drop_last_move();
            }
        }
        self.record.take_backs.push(before);
        Ok(())
    }

    /// Takes back all moves after the first `plies`.
    pub fn take_back_to(&mut self, plies: usize) -> Result<(), PlayError> {
        require(plies < self.record.game.moves().len(), "there is no move to take back")?;
        let before = TakeBack::from_record(&self.record);
        self.record.outcome = None;
        while self.record.game.moves().len() > plies {
            self.drop_last_move();
        }
        self.record.take_backs.push(before);
        Ok(())
    }

    fn drop_last_move(&mut self) {
        let remaining_plies = self.record.game.moves().len() - 1;
        self.clear_position_state();
        self.taken_back = Some(self.record.game.moves()[remaining_plies]);
        self.detach_latest_photo(remaining_plies);
        let record = &mut self.record;
        record.game = record.game.truncate_to(remaining_plies);
        record.doubtful.remove(&remaining_plies);
        record.promotion.take_if(|ply| *ply == remaining_plies);
        self.restored_plies = self.restored_plies.min(remaining_plies);
        self.tracker.iter_mut().for_each(GameTracker::take_back);
    }

    /// Restores the game as it was before the last take-back. If other moves have been played
    /// since, the current game is archived first.
    pub fn undo_take_back(&mut self, store: &GameStore) -> Result<(), PlayError> {
        require(self.record.begun.is_some(), "the game has not begun")?;
        let take_back = self.record.take_backs.pop();
        let take_back = take_back.ok_or(PlayError::WrongPhase("there is no take-back to undo"))?;
        let common_plies = take_back.game.count_common_plies(&self.record.game);
        if common_plies < self.record.game.moves().len() {
            store.archive(&self.record)?;
        }
        self.detach_latest_photo(common_plies);
        self.clear_position_state();
        take_back.restore(&mut self.record);
        self.reattach_latest_photo();
        if self.tracker.is_some() { self.rebuild_tracker() } else { Ok(()) }
    }

    /// Call before the moves from `ply` on change. The latest photo is kept for its camera position.
    fn detach_latest_photo(&mut self, ply: usize) {
        let GameRecord { latest, game, .. } = &mut self.record;
        if let Some(latest) = latest.as_mut().filter(|latest| latest.ply > ply) {
            latest.taken_back.get_or_insert(game.truncate_to(latest.ply).board().to_string());
            latest.ply = ply;
        }
    }

    /// Uses the latest photo for change detection again, if the game contains its position.
    fn reattach_latest_photo(&mut self) {
        let GameRecord { latest: Some(latest), game, .. } = &mut self.record else { return };
        if let Some(ply) = latest.taken_back.as_ref().and_then(|fen| game.find_position(fen)) {
            (latest.ply, latest.taken_back) = (ply, None);
        }
    }

    /// Archives the taken-back games that starting a new game would lose, and forgets all take-backs.
    pub(super) fn archive_take_backs(&mut self, store: &GameStore) -> Result<(), PlayError> {
        let take_backs = std::mem::take(&mut self.record.take_backs);
        let mut archived: Vec<&ChessGame> = vec![&self.record.game];
        for take_back in &take_backs {
            let common_plies = archived.iter().map(|game| take_back.game.count_common_plies(game));
            let common_plies = common_plies.max().unwrap_or_default();
            let lost_plies = take_back.game.moves().len() - common_plies;
            let is_only_copy =
                lost_plies > 0 && archived.iter().all(|game| game.moves().is_empty());
            if lost_plies > MAX_CORRECTION_PLIES || is_only_copy {
                let mut record = self.record.clone();
                take_back.clone().restore(&mut record);
                store.archive(&record)?;
                archived.push(&take_back.game);
            }
        }
        Ok(())
    }
}

impl TakeBack {
    fn from_record(record: &GameRecord) -> Self {
        let GameRecord { begun, opponent, promotion, outcome, .. } = *record;
        Self {
            begun,
            opponent,
            game: record.game.clone(),
            doubtful: record.doubtful.clone(),
            promotion,
            reply: record.reply.clone(),
            outcome,
        }
    }

    fn restore(self, record: &mut GameRecord) {
        record.promotion = self.promotion.filter(|&ply| ply < self.game.moves().len());
        record.begun = self.begun.or(record.begun);
        record.opponent = self.opponent;
        record.game = self.game;
        record.doubtful = self.doubtful;
        record.reply = self.reply;
        record.outcome = self.outcome;
    }
}

impl GameRecord {
    /// Returns the number of plies that undoing the last take-back would replace, if there is one.
    pub fn count_plies_since_take_back(&self) -> Option<usize> {
        Some(self.game.moves().len() - self.take_backs.last()?.game.count_common_plies(&self.game))
    }

    /// Forgets the take-backs whose moves and result have been played again.
    pub(super) fn discard_replayed_take_backs(&mut self) {
        let moves = self.game.moves();
        self.take_backs.retain(|take_back| {
            let has_pending_result = take_back.outcome.is_some()
                && self.outcome.is_none()
                && take_back.game.moves().len() == moves.len();
            has_pending_result || !moves.starts_with(take_back.game.moves())
        });
    }
}
