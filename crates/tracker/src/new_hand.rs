//! Detects a new hand from changes that cannot occur within a hand.

use poker::{Amount, Card, Field, Table};

/// The number of discontinuities that indicates a new hand. A single one may be a recognition error.
const MIN_DISCONTINUITIES: usize = 2;
/// A pot below this fraction of its maximum has been paid out. Rake is at most 5%.
const MIN_POT_FRACTION: f64 = 0.9;

/// The values observed in this hand. An unread field neither adds to them nor contradicts them.
#[derive(Clone, Debug, Default)]
pub(super) struct HandInvariants {
    dealer: Option<usize>,
    board: Vec<Card>,
    largest_pot: Amount,
    seats: Vec<SeatInvariants>,
}

#[derive(Clone, Debug, Default)]
struct SeatInvariants {
    cards: Option<[Card; 2]>,
    smallest_stack: Option<Amount>,
    /// The seat held no cards when last observed, after the deal.
    is_out: bool,
}

/// The ways in which a table contradicts the current hand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Discontinuities {
    button_moved: bool,
    hole_cards_changed: bool,
    board_changed: bool,
    board_cleared: bool,
    /// The pot shrank or a stack grew. These count as one, because a payout causes both.
    pot_paid_out: bool,
    /// A seat that was out of the hand holds cards, or no seat does.
    card_holders_changed: bool,
}

impl HandInvariants {
    pub fn find_discontinuities(&self, table: &Table) -> Discontinuities {
        let seats = || self.seats.iter().zip(&table.seats);
        let board = table.board.as_ref().read().unwrap_or(&self.board);
        let board_changed =
            board.iter().zip(&self.board).any(|(current, before)| current != before);
        let pot_shrank = (table.pot.read())
            .and_then(|pot| pot.unwrap_or_default().ratio_to(self.largest_pot))
            .is_some_and(|fraction| fraction < MIN_POT_FRACTION);
        let stack_grew = seats().any(|(invariants, seat)| {
            invariants
                .smallest_stack
                .is_some_and(|smallest| seat.stack.read().flatten() > Some(smallest))
        });
        let has_reentered =
            seats().any(|(invariants, seat)| invariants.is_out && seat.holds_cards() == Some(true));
        Discontinuities {
            button_moved: has_changed(self.dealer, table.dealer),
            hole_cards_changed: seats()
                .any(|(invariants, seat)| has_changed(invariants.cards, seat.cards)),
            board_changed,
            board_cleared: !board_changed && board.len() < self.board.len(),
            pot_paid_out: pot_shrank || stack_grew,
            card_holders_changed: has_reentered || are_all_seats_without_cards(table),
        }
    }

    /// Records the values of `table`. The first observed value is kept, so that discontinuities in
    /// successive frames accumulate.
    pub fn record(&mut self, table: &Table, deal_is_over: bool) {
        self.dealer = self.dealer.or(table.dealer.read().flatten());
        if let Some(board) =
            table.board.as_ref().read().filter(|board| board.starts_with(&self.board))
        {
            self.board.clone_from(board);
        }
        self.largest_pot = self.largest_pot.max(table.pot.read().flatten().unwrap_or_default());
        self.seats.resize_with(table.seats.len(), SeatInvariants::default);
        for (invariants, seat) in self.seats.iter_mut().zip(&table.seats) {
            invariants.cards = invariants.cards.or(seat.cards.read().flatten());
            let stacks = [invariants.smallest_stack, seat.stack.read().flatten()];
            invariants.smallest_stack = stacks.into_iter().flatten().min();
            if let Some(holds_cards) = seat.holds_cards() {
                invariants.is_out = deal_is_over && !holds_cards;
            }
        }
    }
}

impl Discontinuities {
    pub fn count(self) -> usize {
        let changes = [
            self.button_moved,
            self.hole_cards_changed,
            self.board_changed,
            self.board_cleared,
            self.pot_paid_out,
            self.card_holders_changed,
        ];
        changes.into_iter().filter(|&has_changed| has_changed).count()
    }

    pub fn is_new_hand(self) -> bool {
        self.count() >= MIN_DISCONTINUITIES
    }

    /// Whether the table shows a different deal, as opposed to the end of the current one.
    pub fn is_different_deal(self) -> bool {
        self.button_moved || self.hole_cards_changed || self.board_changed
    }
}

pub(super) fn are_all_seats_without_cards(table: &Table) -> bool {
    !table.seats.is_empty() && table.seats.iter().all(|seat| seat.holds_cards() == Some(false))
}

fn has_changed<T: PartialEq>(before: Option<T>, current: Field<Option<T>>) -> bool {
    before.zip(current.read().flatten()).is_some_and(|(before, current)| before != current)
}
