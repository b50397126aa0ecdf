//! The hero's recent hands per login, from which the current session is summed.

use std::collections::{BTreeMap, HashMap};

use super::players::HeroSession;
use super::scope::StatsScope;
use crate::selection::normalise_title;
use history::stats::StatCounts;
use history::{GameKind, HandRecord, TableSize};

/// Older hands are discarded. No session is this long.
const MAX_HAND_AGE_SECONDS: i64 = 48 * 60 * 60;

/// All times are Unix seconds. They come from a hand's header and never from its file, since
/// copying an old file renews its modification time.
#[derive(Default)]
pub(super) struct Sessions {
    /// Keyed by normalised login name, then by time and hand id.
    hands_by_login: HashMap<String, BTreeMap<(i64, u64), HeroHand>>,
}

struct HeroHand {
    login_name: String,
    kind: GameKind,
    size: TableSize,
    counts: StatCounts,
}

impl Sessions {
    /// Ignores a hand that the hero was not dealt into.
    pub fn add_hand(&mut self, record: &HandRecord, now: i64) {
        let Some(hero) = record.hero else { return };
        let hand = HeroHand {
            login_name: record.participants[hero].name.clone(),
            kind: record.table.kind,
            size: TableSize::from_seat_count(record.table.seats),
            counts: record.compute_counts()[hero],
        };
        let hands = self.hands_by_login.entry(normalise_login(&hand.login_name)).or_default();
        hands.insert((record.time.seconds(), record.id), hand);
        *hands = hands.split_off(&(now - MAX_HAND_AGE_SECONDS, 0));
    }

    /// Sums the hands of `login_name` in `scope`, from `now` back to the first long pause.
    pub fn sum_current_session(
        &self,
        login_name: &str,
        scope: StatsScope,
        now: i64,
    ) -> Option<HeroSession> {
        let max_pause = history::Session::MAX_PAUSE.as_secs().cast_signed();
        // The site's clock may be ahead of the system's.
        let hands =
            self.hands_by_login.get(&normalise_login(login_name))?.range(..(now + max_pause, 0));
        let mut next_time = now;
        let mut session_hands = (hands.rev())
            .take_while(|&(&(time, _), _)| {
                std::mem::replace(&mut next_time, time) - time <= max_pause
            })
            .map(|(_, hand)| hand)
            .filter(|hand| scope.contains(hand.kind, hand.size))
            .peekable();
        let name = session_hands.peek()?.login_name.clone();
        Some(HeroSession { name, counts: session_hands.map(|hand| hand.counts).sum() })
    }
}

/// Makes a name from a history comparable with one from a window title.
fn normalise_login(login_name: &str) -> String {
    normalise_title(login_name).to_lowercase()
}
