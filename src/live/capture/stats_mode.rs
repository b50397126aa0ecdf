//! `stats` mode: seats the players of a table's latest history, without capturing the window.

use std::sync::Arc;
use std::time::Instant;

use crate::config::Config;
use crate::config::preferred_seats::SeatLayout;
use crate::live::seat_preferences::SeatPreferences;
use crate::live::snapshot::{StableResult, StableTable, TableContent, TableState, Unavailable};
use crate::opponents::{HISTORY_SITE_KEY, Players, TableLink, is_history_supported};
use reader::TableGeometry;
use reader::profile::Profiles;

pub(super) struct StatsMode {
    seat_preferences: SeatPreferences,
    profiles: Arc<Profiles>,
    /// `client.window_area`.
    window_area: [f32; 4],
}

impl StatsMode {
    pub fn new(config: &Config, seat_preferences: SeatPreferences) -> Self {
        Self {
            seat_preferences,
            profiles: config.profiles.clone(),
            window_area: config.settings.client.window_area.0,
        }
    }

    /// Returns the successor of `state.stable`, or `None` if that is still current.
    pub fn update_table(
        &self,
        state: &TableState,
        link: &mut TableLink,
        now: Instant,
    ) -> Option<StableResult> {
        link.exchange_messages();
        if !is_history_supported(&state.target.title) {
            return Some(Err(Unavailable::UnsupportedHistories));
        }
        if link.is_awaiting_update() {
            return Some(Err(Unavailable::Pending));
        }
        let mut players = link.get_players();
        let seat_count = players.seat_count();
        let Some(seating) = link.get_hero_seating().filter(|_| seat_count > 0) else {
            return Some(Err(Unavailable::NoHistory));
        };
        let target = &state.target;
        let layout = SeatLayout { site_key: HISTORY_SITE_KEY, seat_count };
        let content = match self.seat_preferences.find_hero_seat(layout, target.id, seating) {
            Ok(hero_seat) => {
                players.rotate_seats(hero_seat);
                TableContent::Statistics
            }
            Err(question) => {
                players = Players::default();
                TableContent::SeatPrompt(question)
            }
        };
        let size = target.bounds.size();
        let is_current = |previous: &StableTable| {
            previous.content == content
                && previous.players == players
                && previous.geometry.size == size
        };
        if state.stable.as_deref().is_ok_and(is_current) {
            return None;
        }
        let geometry =
            TableGeometry::from_window_size(size, seat_count, self.window_area, &self.profiles);
        Some(Ok(Arc::new(StableTable::new(content, geometry, players, now))))
    }
}
