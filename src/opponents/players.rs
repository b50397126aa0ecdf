//! The players at one table, with their statistics.

use history::stats::StatCounts;
use overlay::SeatStats;
use poker::{Table, TableReport};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Players {
    /// One element per seat, or empty if the seat count is unknown.
    pub(super) seats: Vec<Option<Player>>,
    /// The hero's seat index and current session.
    pub(super) session: Option<(usize, HeroSession)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Player {
    pub name: String,
    /// `None` if no stored hand is in this table's scope.
    pub counts: Option<StatCounts>,
    pub note: Option<String>,
    pub is_hero: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct HeroSession {
    pub name: String,
    pub counts: StatCounts,
}

impl Players {
    pub fn seat_count(&self) -> usize {
        self.seats.len()
    }

    /// Returns the hero's seat index and counts in the current session.
    pub fn get_hero_session(&self) -> Option<(usize, &StatCounts)> {
        self.session.as_ref().map(|(seat, session)| (*seat, &session.counts))
    }

    /// Moves every player `offset` seats clockwise.
    pub fn rotate_seats(&mut self, offset: usize) {
        let Some(offset) = offset.checked_rem(self.seats.len()) else { return };
        self.seats.rotate_right(offset);
        if let Some((seat, _)) = &mut self.session {
            *seat = (*seat + offset) % self.seats.len();
        }
    }

    /// Returns the content of each seat panel. The hero's has the current session only.
    pub fn to_seat_stats(&self) -> Vec<Option<SeatStats>> {
        let convert_seat = |(seat, player): (usize, &Option<Player>)| match &self.session {
            Some((hero_seat, HeroSession { name, counts })) if *hero_seat == seat => {
                Some(SeatStats { name: name.clone(), counts: *counts, note: None })
            }
            _ => {
                let Player { name, counts, note, is_hero } = player.clone()?;
                (!is_hero && (counts.is_some() || note.is_some())).then(|| SeatStats {
                    name,
                    counts: counts.unwrap_or_default(),
                    note,
                })
            }
        };
        self.seats.iter().enumerate().map(convert_seat).collect()
    }

    /// Builds the JSON report of `table` with these players' names and statistics.
    pub fn build_report(&self, table: &Table) -> TableReport<StatCounts> {
        let convert_seat = |player: &Option<Player>| match player {
            Some(player) => (Some(player.name.clone()), player.counts),
            None => (None, None),
        };
        TableReport::from(table).with_players(self.seats.iter().map(convert_seat))
    }
}
