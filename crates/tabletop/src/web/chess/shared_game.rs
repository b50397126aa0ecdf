//! The single game that all open pages share. All methods block.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;

use super::view::GameView;
use crate::chess::engine::ChessEngine;
use crate::chess::play::{GameArchive, GameSession, GameStore, PlayError};
use crate::web::api::ApiError;

pub(crate) struct SharedGame {
    pub engine: ChessEngine,
    /// Held during a search, so that concurrent pages start only one.
    pub(super) search_lock: Arc<tokio::sync::Mutex<()>>,
    stored: Mutex<StoredSession>,
}

struct StoredSession {
    session: GameSession,
    store: GameStore,
    /// Why the game could not be loaded or stored. Play continues in memory.
    warning: Option<String>,
}

impl SharedGame {
    /// Resumes the game stored in `directory`.
    pub fn open(directory: PathBuf, engine: ChessEngine) -> Self {
        let mut store = GameStore::new(directory);
        let record = store.load().inspect_err(|error| log::warn!("{error}"));
        let warning = record.as_ref().err().map(ToString::to_string);
        let stored = StoredSession {
            session: GameSession::resume(record.unwrap_or_default()),
            store,
            warning,
        };
        Self { engine, search_lock: Arc::default(), stored: Mutex::new(stored) }
    }

    fn lock(&self) -> MutexGuard<'_, StoredSession> {
        // A session is only replaced as a whole, so it is consistent even after a panic.
        self.stored.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn clone_session(&self) -> GameSession {
        self.lock().session.clone()
    }

    pub(super) fn open_archive(&self) -> GameArchive {
        self.lock().store.open_archive()
    }

    pub(super) fn build_view(&self) -> GameView {
        self.lock().build_view()
    }

    /// Applies `change` atomically, or returns a conflict if `revision` is stale.
    pub(super) fn apply_change(
        &self,
        revision: u32,
        change: impl FnOnce(&mut GameSession, &GameStore) -> Result<(), PlayError>,
    ) -> Result<GameView, ApiError> {
        let mut stored = self.lock();
        if revision != stored.session.record.revision {
            let cause = "the game was changed in the meantime, so nothing was done. This is its current state";
            return Err(ApiError::new(StatusCode::CONFLICT, cause));
        }
        let mut session = stored.session.clone();
        change(&mut session, &stored.store).map_err(|error| match error {
            PlayError::GameStore(_) => ApiError::internal(error),
            _ => ApiError::input(error),
        })?;
        stored.commit(session);
        Ok(stored.build_view())
    }

    /// Searches without holding the lock. The result is discarded if the game changed in the meantime.
    pub(super) fn play_engine_move(&self) -> GameView {
        let searched = self.clone_session().record;
        let Some(level) = searched.get_pending_search_level() else { return self.build_view() };
        let answer = self.engine.find_best_move(&searched.game, level);
        let mut stored = self.lock();
        let current = &stored.session.record;
        if current.get_pending_search_level() == Some(level)
            && current.game.moves() == searched.game.moves()
        {
            let mut session = stored.session.clone();
            session.accept_engine_answer(answer);
            if session.engine_error.is_some() {
                // Keep the revision, so that a photo already being uploaded is still accepted.
                stored.session = session;
            } else {
                stored.commit(session);
            }
        }
        stored.build_view()
    }
}

impl StoredSession {
    fn commit(&mut self, mut session: GameSession) {
        session.record.revision = session.record.revision.wrapping_add(1);
        self.warning = self.store.save(&session.record).err().map(|error| error.to_string());
        self.session = session;
    }

    fn build_view(&self) -> GameView {
        GameView::new(&self.session, self.warning.clone())
    }
}
