//! The opponents thread's state for one window, from which it computes a [`TableUpdate`].

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant, SystemTime};

use super::known_players::KnownPlayers;
use super::messages::{HeroSeating, TableObservation, TableUpdate};
use super::name_plate::NamePlate;
use super::players::Players;
use super::recent_hands::RecentHands;
use super::scope::StatsScope;
use super::seating::{self, SeatEvidence};
use super::watched_hand::WatchedHand;
use crate::config::settings::HistorySettings;
use crate::selection::TableTitle;
use history::{HandRecord, RecentHand};
use poker::{Field, SeatState};
use reader::profile::Profiles;

/// The number of hands that await their histories. In Zoom, a history is written only when the
/// other players finish the hand.
const MAX_PENDING_HAND_COUNT: usize = 12;
/// In `stats` mode, a history determines the seating for this long.
const MAX_HISTORY_AGE: Duration = Duration::from_secs(5 * 60);
/// A hand that was not observed began at most this long before its history was written.
const MAX_HAND_DURATION: Duration = Duration::from_secs(10 * 60);

/// The data that all windows share.
pub(super) struct UpdateContext<'a> {
    pub recent_hands: &'a RecentHands,
    pub known_players: &'a KnownPlayers,
    pub settings: &'a HistorySettings,
    pub distrusted_profiles: Option<BTreeSet<String>>,
}

#[derive(Default)]
pub(super) struct TableModel {
    /// `None` if the window was open before the HUD started.
    opened_at: Option<SystemTime>,
    observation: TableObservation,
    seats: Vec<SeatModel>,
    /// The hero's seat, as read on an earlier turn.
    hero_seat: Option<usize>,
    /// The hands that await their histories, oldest first.
    pub pending_hands: VecDeque<WatchedHand>,
    /// The history's id and this window's number of the last hand that was matched with a history.
    matched_hand: Option<(u64, u64)>,
    /// The number of the first hand of the current table generation.
    first_hand_number: u64,
    is_regular_table: bool,
    needs_validation: bool,
}

#[derive(Default)]
struct SeatModel {
    plate: NamePlate,
    /// The time and the hand number at which the seat was last observed empty.
    vacated: Option<(SystemTime, u64)>,
}

impl TableModel {
    pub fn new(opened_at: Option<SystemTime>) -> Self {
        Self { opened_at, ..Self::default() }
    }

    pub fn is_table_of(&self, record: &HandRecord) -> bool {
        self.observation.title.as_ref().is_some_and(|title| title.names_table_of(record))
    }

    pub fn apply_observation(&mut self, observation: TableObservation, now: SystemTime) {
        let previous = std::mem::replace(&mut self.observation, observation).generation;
        let TableObservation { generation, table, names, hand_number, .. } = &self.observation;
        if generation.table != previous.table {
            self.seats = table.seats.iter().map(|_| SeatModel::default()).collect();
            self.hero_seat = None;
            self.first_hand_number = *hand_number;
            self.is_regular_table = false;
        }
        let is_new_deal = generation.deal != previous.deal;
        for (index, (model, seat)) in self.seats.iter_mut().zip(&table.seats).enumerate() {
            let is_empty = seat.state == Field::Read(SeatState::Empty);
            if is_empty {
                model.vacated = Some((now, *hand_number));
                self.hero_seat.take_if(|hero_seat| *hero_seat == index);
            }
            if is_new_deal {
                model.plate.end_cooldown();
            }
            if is_empty || is_new_deal && !self.is_regular_table {
                model.plate.clear_retained_name();
            }
            let image = names.get(index).and_then(Option::as_ref).filter(|_| !is_empty);
            model.plate.set_image(image, *hand_number);
        }
        if table.hero_turn == Field::Read(true) {
            self.hero_seat = table.hero_seat.read().flatten().or(self.hero_seat);
        }
        self.update_pending_hands(now);
    }

    fn update_pending_hands(&mut self, now: SystemTime) {
        let TableObservation { table, profile, hand_number, is_in_hand, .. } = &self.observation;
        let is_current = |hand: &WatchedHand| *is_in_hand && hand.number == *hand_number;
        let hands = &mut self.pending_hands;
        let is_matched = self.matched_hand.is_some_and(|(_, number)| number == *hand_number);
        if *is_in_hand && !is_matched && !hands.back().is_some_and(is_current) {
            hands.drain(..hands.len().saturating_sub(MAX_PENDING_HAND_COUNT - 1));
            hands.push_back(WatchedHand::new(*hand_number, profile, now));
        }
        for hand in hands {
            if is_current(hand) { hand.observe(table, profile) } else { hand.mark_ended(now) }
        }
    }

    /// Removes `pending_hands[index]`, whose history is `record`.
    pub fn take_pending_hand(&mut self, index: usize, record: &HandRecord) -> Option<WatchedHand> {
        let hand = self.pending_hands.remove(index)?;
        if self.matched_hand.is_none_or(|(_, number)| number < hand.number) {
            self.matched_hand = Some((record.id, hand.number));
        }
        Some(hand)
    }

    /// Records that a hand in this window agreed with its history.
    pub fn mark_validated(&mut self) {
        self.needs_validation = false;
    }

    /// Discards the cached name matches, which are invalid once the database is replaced.
    pub fn clear_name_matches(&mut self) {
        self.seats.iter().for_each(|seat| seat.plate.clear_matches());
    }

    /// Returns when the next name is due for recognition.
    pub fn get_recognition_time(&self, now: Instant) -> Option<Instant> {
        self.seats.iter().filter_map(|seat| seat.plate.get_due_time(now)).min()
    }

    pub fn recognise_due_names(&mut self, profiles: &Profiles, now: Instant) {
        for seat in self.seats.iter_mut().filter(|seat| seat.plate.get_due_time(now) == Some(now)) {
            seat.plate.recognise_name(profiles, self.observation.hand_number, now);
        }
    }

    pub fn compute_update(&mut self, context: UpdateContext<'_>) -> TableUpdate {
        let is_distrusted = |profiles: &BTreeSet<_>| profiles.contains(&self.observation.profile);
        self.needs_validation |= context.distrusted_profiles.as_ref().is_some_and(is_distrusted);
        let title = self.observation.title.clone();
        let latest = title.as_ref().and_then(|title| context.recent_hands.find_latest_hand(title));
        self.is_regular_table = latest.is_some_and(|hand| !hand.is_zoom);
        let hero_seating = latest.filter(|_| !self.observation.is_captured).and_then(|hand| {
            let history_seat = hand.record.hand.players()[hand.record.hero?].seat;
            Some(HeroSeating { table_name: hand.record.table.name.clone(), history_seat })
        });
        TableUpdate {
            generation: self.observation.generation,
            players: title
                .map(|title| self.find_players(&title, latest, &context))
                .unwrap_or_default(),
            hero_seating,
            is_regular_table: self.is_regular_table,
            distrusted_profiles: context.distrusted_profiles,
            needs_validation: self.needs_validation,
        }
    }

    /// `latest` is the latest hand at the table that `title` names.
    fn find_players(
        &self,
        title: &TableTitle,
        latest: Option<&RecentHand>,
        context: &UpdateContext<'_>,
    ) -> Players {
        let UpdateContext { recent_hands, known_players, settings, .. } = context;
        let history_login =
            latest.and_then(|hand| Some(&hand.record.participants[hand.record.hero?].name));
        let login_name = title.login_name.as_ref().or(history_login);
        let (names, hero_seat) = if self.observation.is_captured {
            self.seat_by_plates(latest, login_name, known_players)
        } else {
            self.seat_by_history(latest)
        };
        let seat_count = latest.map_or(names.len(), |hand| hand.record.table.seats);
        let scope = StatsScope::new(recent_hands.find_game_kind(title), seat_count, settings);
        let session = hero_seat.and_then(|seat| {
            let seat_name = names.get(seat)?.as_ref();
            let session = recent_hands.sum_current_session(login_name.or(seat_name)?, scope)?;
            seat_name.is_none_or(|name| *name == session.name).then_some((seat, session))
        });
        let look_up = |(seat, name): (usize, Option<String>)| {
            Some(known_players.look_up_player(name?, scope, hero_seat == Some(seat)))
        };
        Players { seats: names.into_iter().enumerate().map(look_up).collect(), session }
    }

    /// Returns the name in each seat, and the hero's seat.
    fn seat_by_plates(
        &self,
        latest: Option<&RecentHand>,
        login_name: Option<&String>,
        known_players: &KnownPlayers,
    ) -> (Vec<Option<String>>, Option<usize>) {
        let latest = latest.filter(|hand| !hand.is_zoom);
        let matched_hand = self.matched_hand.filter(|&(id, number)| {
            latest.is_some_and(|hand| hand.record.id == id) && number >= self.first_hand_number
        });
        let evidence = self.seats.iter().map(|seat| SeatEvidence {
            name: seat.plate.get_name(),
            was_vacated: seat.vacated.is_some_and(|(time, hand_number)| match matched_hand {
                Some((_, number)) => hand_number >= number,
                None => latest.is_some_and(|latest| time + MAX_HAND_DURATION >= latest.written),
            }),
            is_watched_since: matched_hand
                .is_some_and(|(_, number)| self.observation.hand_number <= number + 1),
        });
        let hero_seat = self.hero_seat.or(self.observation.table.hero_seat.read().flatten());
        let record = latest.map(|hand| &hand.record);
        let mut names = seating::assign_names(
            &Vec::from_iter(evidence),
            hero_seat,
            record,
            &known_players.index,
        );
        if self.needs_validation {
            // The profile is unreliable, so only the names that the history confirms remain.
            let listed =
                record.map(|record| seating::list_rotated_names(record, 0)).unwrap_or_default();
            for name in &mut names {
                name.take_if(|name| !listed.contains(&Some(name)));
            }
        }
        let login_seat =
            names.iter().position(|name| name.is_some() && name.as_ref() == login_name);
        (names, login_seat.or(hero_seat))
    }

    /// Like [`Self::seat_by_plates`], with the hero in seat 0. There are no seats without a current history.
    fn seat_by_history(&self, latest: Option<&RecentHand>) -> (Vec<Option<String>>, Option<usize>) {
        let is_current = |hand: &&RecentHand| {
            hand.written.elapsed().unwrap_or_default() <= MAX_HISTORY_AGE
                && self.opened_at.is_none_or(|opened_at| opened_at <= hand.written)
        };
        let names = latest.filter(is_current).and_then(seating::list_remaining_names);
        names.map(|names| (names, Some(0))).unwrap_or_default()
    }
}
