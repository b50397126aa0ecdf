//! State that a single frame cannot show: which seats were dealt in, and which seat is hero's.

use super::new_hand::{HandInvariants, are_all_seats_without_cards};
use poker::position::Lineup;
use poker::{Amount, Field, Seat, SeatState, Table};

/// The state of one hand. It stays empty until a seat holds cards.
#[derive(Clone, Debug, Default)]
pub(super) struct HandState {
    /// The previous table of this hand, or of the pause before it.
    previous: Option<Table>,
    invariants: HandInvariants,
    /// Empty until the hand has started.
    seats: Vec<SeatHistory>,
    /// A player has acted, so all hole cards are dealt and hero's are face up.
    deal_is_over: bool,
    /// The lineup inferred from the earliest frame that allowed it.
    inferred_lineup: Option<Lineup>,
    hero: Option<usize>,
}

#[derive(Clone, Debug, Default)]
struct SeatHistory {
    held_cards: bool,
    /// The seat was readable in every frame from before the deal until its end.
    seen_during_deal: bool,
    /// The first state that was read in this hand.
    first_state: Option<SeatState>,
    /// The seat held face-down cards after the deal, so it is not hero's.
    was_face_down: bool,
}

impl HandState {
    /// Records the next debounced `table`. Returns it with hero's seat and the positions filled in,
    /// and whether it ended the previous hand.
    pub fn update(&mut self, mut table: Table) -> (Table, bool) {
        let discontinuities = self.invariants.find_discontinuities(&table);
        let has_seat_count_changed = self
            .previous
            .as_ref()
            .is_some_and(|previous| previous.seats.len() != table.seats.len());
        let mut is_ambiguous = discontinuities.is_different_deal()
            || (discontinuities.count() > 0 && table.dealer.is_unread());
        let has_ended =
            has_seat_count_changed || (self.has_started() && discontinuities.is_new_hand());
        if has_ended {
            *self = Self::default();
            is_ambiguous = false;
        }
        if !is_ambiguous {
            self.record(&table);
            self.previous = Some(table.clone());
        }
        if is_ambiguous || !self.has_started() {
            table.set_positions(Lineup::from_table(&table).as_ref());
        } else {
            table.hero_seat = self.resolve_hero_seat(&table);
            table.set_positions(self.build_lineup().as_ref());
        }
        (table, has_ended)
    }

    /// Whether any seat has held cards.
    pub fn has_started(&self) -> bool {
        !self.seats.is_empty()
    }

    fn record(&mut self, table: &Table) {
        if self.has_started() {
            self.deal_is_over |=
                self.previous.as_ref().is_some_and(|before| has_acted(before, table));
        } else if table.seats.iter().any(holds_cards) {
            let seen_during_deal =
                self.previous.take().is_some_and(|before| is_initial_deal(&before, table));
            self.seats =
                vec![SeatHistory { seen_during_deal, ..SeatHistory::default() }; table.seats.len()];
        } else {
            return;
        }
        self.deal_is_over |= table.hero_turn == Field::Read(true) || has_board(table);
        self.invariants.record(table, self.deal_is_over);
        self.update_lineup(table);
        self.update_hero(table);
    }

    fn update_lineup(&mut self, table: &Table) {
        let mut is_dealing = self.previous.as_ref().is_some_and(|before| count_bets(before) == 0);
        for (history, seat) in self.seats.iter_mut().zip(&table.seats) {
            is_dealing |= holds_cards(seat) && !history.held_cards;
            history.held_cards |= holds_cards(seat);
            history.seen_during_deal &= self.deal_is_over || seat.holds_cards().is_some();
            history.first_state = history.first_state.or(seat.state.read());
        }
        if self.inferred_lineup.is_none() || (is_dealing && !self.deal_is_over) {
            self.inferred_lineup = Lineup::from_table(table).or(self.inferred_lineup.take());
        }
        // A later frame can resolve an unread seat, but not who posted the blinds.
        let inferred_lineup = self
            .inferred_lineup
            .as_mut()
            .filter(|inferred_lineup| !inferred_lineup.dead_small_blind.is_unread());
        if let Some((inferred_lineup, current)) = inferred_lineup.zip(Lineup::from_table(table)) {
            let seats = inferred_lineup.dealt_in.iter_mut().zip(current.dealt_in);
            seats
                .filter(|(known, _)| known.is_unread())
                .for_each(|(known, current)| *known = current);
        }
    }

    fn build_lineup(&self) -> Option<Lineup> {
        let mut lineup = self.inferred_lineup.clone()?;
        for (dealt_in, seat) in lineup.dealt_in.iter_mut().zip(&self.seats) {
            let was_away =
                matches!(seat.first_state, Some(SeatState::Empty | SeatState::SittingOut));
            let was_skipped = was_away || (seat.seen_during_deal && self.deal_is_over);
            if seat.held_cards || was_skipped {
                *dealt_in = Field::Read(seat.held_cards);
            }
        }
        Some(lineup)
    }

    fn update_hero(&mut self, table: &Table) {
        // An all-in call ends the deal and reveals all cards in a single frame.
        let are_all_face_up = !table.seats.iter().any(is_face_down);
        let evidence = self.previous.as_ref().filter(|_| are_all_face_up).unwrap_or(table);
        for (index, (history, seat)) in self.seats.iter_mut().zip(&evidence.seats).enumerate() {
            // A face-down seat is reported as hero's only if `profile.hero_seat` pins it.
            let is_pinned = evidence.hero_seat == Field::Read(Some(index));
            history.was_face_down |= self.deal_is_over && is_face_down(seat) && !is_pinned;
        }
        let reported_hero = table.hero_seat.read().flatten();
        // An observer has no action buttons.
        if let Some(seat) = reported_hero.filter(|_| table.hero_turn == Field::Read(true)) {
            self.seats.iter_mut().skip(seat).take(1).for_each(|seat| seat.was_face_down = false);
            self.hero = reported_hero;
        }
        let is_candidate =
            |&seat: &usize| self.seats.get(seat).is_some_and(|seat| !seat.was_face_down);
        self.hero = self.hero.filter(is_candidate).or(reported_hero.filter(is_candidate));
    }

    fn resolve_hero_seat(&self, table: &Table) -> Field<Option<usize>> {
        match self.hero {
            None if table.hero_seat.is_unread() => Field::Unread,
            hero => Field::Read(hero),
        }
    }
}

/// Whether `table`, the first with cards, follows `pause` with no action in between.
fn is_initial_deal(pause: &Table, table: &Table) -> bool {
    let only_blinds = count_bets(table) <= 2 || !have_bets_changed(pause, table);
    are_all_seats_without_cards(pause) && table.board == Field::Read(Vec::new()) && only_blinds
}

/// Whether a player folded, or bet after the blinds, between `before` and `table`.
fn has_acted(before: &Table, table: &Table) -> bool {
    let has_folded = (before.seats.iter().zip(&table.seats))
        .any(|(before, current)| holds_cards(before) && current.holds_cards() == Some(false));
    has_folded || (count_bets(before) > 0 && have_bets_changed(before, table))
}

fn have_bets_changed(before: &Table, table: &Table) -> bool {
    (before.seats.iter().zip(&table.seats))
        .filter_map(|(before, current)| before.bet.read().zip(current.bet.read()))
        .any(|(before, current)| before != current)
}

/// Counts the bets that are non-zero or unread.
fn count_bets(table: &Table) -> usize {
    table.seats.iter().filter(|seat| seat.bet != Field::Read(Amount::ZERO)).count()
}

fn has_board(table: &Table) -> bool {
    table.board.as_ref().read().is_some_and(|board| !board.is_empty())
}

fn holds_cards(seat: &Seat) -> bool {
    seat.holds_cards() == Some(true)
}

fn is_face_down(seat: &Seat) -> bool {
    holds_cards(seat) && seat.cards == Field::Read(None)
}
