//! Infers which seats were dealt in, and assigns their positions.

use super::{Amount, Field, Position, Seat, SeatState, Table, Unit};

/// No position is assigned if more seats than this are unknown.
const MAX_UNKNOWN_SEATS: usize = 4;

/// The seats that take part in a hand, as far as they are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lineup {
    /// The seat that has the button. It need not be dealt in.
    pub dealer: usize,
    /// For each seat, whether it was dealt in.
    pub dealt_in: Vec<Field<bool>>,
    /// Nobody posts the small blind, because the player whose turn it was has left.
    pub dead_small_blind: Field<bool>,
}

impl Lineup {
    /// Creates a fully known lineup in which both blinds are posted.
    pub fn new(dealer: usize, dealt_in: impl IntoIterator<Item = bool>) -> Self {
        let dealt_in = dealt_in.into_iter().map(Field::Read).collect();
        Self { dealer, dealt_in, dead_small_blind: Field::Read(false) }
    }

    /// Infers the lineup from a single frame. Returns `None` if the button or a blind is unread.
    ///
    /// A folded seat is indistinguishable from one that was not dealt in, so a seat without cards
    /// counts as folded unless the blinds skipped it.
    pub fn from_table(table: &Table) -> Option<Self> {
        let dealer = table.dealer.read().flatten().filter(|&seat| seat < table.seats.len())?;
        if table.has_unknown_seat_count {
            return None;
        }
        let is_seated = |state| matches!(state, SeatState::InHand | SeatState::NoCards);
        let dealt_in = |seat: &Seat| Field::from_option(seat.state.read().map(is_seated));
        let mut lineup = Self {
            dealer,
            dealt_in: table.seats.iter().map(dealt_in).collect(),
            dead_small_blind: Field::Read(false),
        };
        let may_be_playing = table.seats.iter().any(|seat| seat.holds_cards() != Some(false));
        let may_have_bets = table.seats.iter().any(|seat| seat.bet != Field::Read(Amount::ZERO));
        if table.board.as_ref().read()?.is_empty() && may_be_playing && may_have_bets {
            lineup.apply_blinds(table)?;
        }
        Some(lineup)
    }

    /// Scans the seats from the button to the big blind. A posted blind remains visible after a fold.
    fn apply_blinds(&mut self, table: &Table) -> Option<()> {
        let mut seats = self.iter_from_button();
        // Returns the next seat that has a bet or cards, its bet, and the seats that were skipped.
        let mut find_next_player = || {
            let mut skipped = Vec::new();
            for index in seats.by_ref() {
                let bet = table.seats[index].bet.read()?;
                if bet > Amount::ZERO || table.seats[index].holds_cards()? {
                    return Some((Some(index), bet, skipped));
                }
                skipped.push(index);
            }
            Some((None, Amount::ZERO, skipped))
        };
        let (first, first_bet, before_first) = find_next_player()?;
        self.set_dealt_in(&before_first, Field::Read(false));
        if first_bet == Amount::ZERO {
            return Some(());
        }
        self.set_dealt_in(first.as_slice(), Field::Read(true));
        let (second, second_bet, between) = find_next_player()?;
        // A single bet with no player left to act is the pot being paid to the winner.
        let second = second?;
        if second_bet == Amount::ZERO {
            self.dead_small_blind = Field::Read(true);
            return Some(());
        }
        self.set_dealt_in(&[second], Field::Read(true));
        let is_heads_up = second == self.dealer && are_blinds(second_bet, first_bet, table.unit);
        // A dead small blind leaves a gap between the button and the big blind.
        if before_first.is_empty() || is_heads_up || are_blinds(first_bet, second_bet, table.unit) {
            self.set_dealt_in(&between, Field::Read(false));
        } else {
            self.dead_small_blind = Field::Unread;
            let may_have_folded = |&seat: &usize| self.dealt_in[seat] != Field::Read(false);
            let uncertain_seats: Vec<_> = between.into_iter().filter(may_have_folded).collect();
            self.set_dealt_in(&uncertain_seats, Field::Unread);
        }
        Some(())
    }

    fn set_dealt_in(&mut self, seats: &[usize], dealt_in: Field<bool>) {
        seats.iter().for_each(|&seat| self.dealt_in[seat] = dealt_in);
    }

    /// Iterates over every seat index, from the seat left of the button to the button.
    fn iter_from_button(&self) -> impl Iterator<Item = usize> + use<> {
        let (dealer, seats) = (self.dealer, self.dealt_in.len());
        (1..=seats).map(move |step| (dealer + step) % seats)
    }

    /// Returns each seat's position, or `None` for a seat that is not dealt in. A position is
    /// unread unless it is the same for every value of the lineup's unknowns.
    pub fn compute_positions(&self) -> Vec<Field<Option<Position>>> {
        let unknown_seats = self.dealt_in.iter().filter(|dealt_in| dealt_in.is_unread()).count();
        if unknown_seats > MAX_UNKNOWN_SEATS {
            let known = |&dealt_in| (dealt_in == Field::Read(false)).then_some(None);
            return self.dealt_in.iter().map(known).map(Field::from_option).collect();
        }
        let unknown_count = unknown_seats + usize::from(self.dead_small_blind.is_unread());
        // Each bit of `case` is the assumed value of one unknown.
        let cases = (0..1_u32 << unknown_count).map(|case| {
            let mut bits = (0..unknown_count).map(|bit| case >> bit & 1 == 1);
            let mut assume =
                |field: Field<bool>| field.read().or_else(|| bits.next()) == Some(true);
            let order: Vec<_> =
                self.iter_from_button().filter(|&seat| assume(self.dealt_in[seat])).collect();
            let has_button = order.last() == Some(&self.dealer);
            let names = list_positions(order.len(), has_button, assume(self.dead_small_blind));
            let mut positions = vec![Field::Read(None); self.dealt_in.len()];
            for (seat, name) in order.into_iter().zip(names) {
                positions[seat] = Field::Read(Some(name));
            }
            positions
        });
        let keep_if_equal = |(left, right)| if left == right { left } else { Field::Unread };
        let intersect =
            |left: Vec<_>, right| left.into_iter().zip(right).map(keep_if_equal).collect();
        cases.reduce(intersect).unwrap_or_default()
    }
}

/// Whether `small` and `big` are in the ratio of blinds: 1:2, or 2:5 at some cash stakes.
fn are_blinds(small: Amount, big: Amount, unit: Unit) -> bool {
    let has_ratio =
        |low, high| u128::from(small.hundredths()) * high == u128::from(big.hundredths()) * low;
    match unit {
        Unit::BigBlinds => small < Amount::ONE && big >= Amount::ONE,
        Unit::Chips => has_ratio(1, 2),
        _ => has_ratio(1, 2) || has_ratio(2, 5),
    }
}

/// Lists the positions of `player_count` players, starting left of the button.
pub fn list_positions(
    player_count: usize,
    has_button: bool,
    dead_small_blind: bool,
) -> Vec<Position> {
    use Position::*;
    let button: &[_] = if has_button { &[Button] } else { &[] };
    let blinds: &[_] = if dead_small_blind { &[BigBlind] } else { &[SmallBlind, BigBlind] };
    match player_count {
        0 | 1 => Vec::new(),
        2 if has_button => vec![BigBlind, SmallBlind],
        _ => [
            blinds,
            &list_positions_after_blinds(player_count - blinds.len() - button.len()),
            button,
        ]
        .concat(),
    }
}

/// Lists the positions of the `count` seats between the big blind and the button.
fn list_positions_after_blinds(count: usize) -> Vec<Position> {
    use Position::*;
    if count <= 3 {
        return [UnderTheGun, Middle, Cutoff][3 - count..].to_vec();
    }
    let early = [UnderTheGun, UnderTheGunPlusOne, UnderTheGunPlusTwo];
    let early = early.into_iter().chain(std::iter::repeat(Middle));
    early.take(count - 3).chain([Lojack, Hijack, Cutoff]).collect()
}

impl Table {
    /// Sets every seat's position from `lineup`. Without a lineup, the position of an occupied seat
    /// is unread.
    pub fn set_positions(&mut self, lineup: Option<&Lineup>) {
        let positions = lineup.map(Lineup::compute_positions);
        let no_button = self.dealer == Field::Read(None);
        for (index, seat) in self.seats.iter_mut().enumerate() {
            let is_away =
                matches!(seat.state.read(), Some(SeatState::Empty | SeatState::SittingOut));
            seat.position = match &positions {
                Some(positions) => positions.get(index).copied().unwrap_or_default(),
                None if is_away || no_button => Field::Read(None),
                None => Field::Unread,
            };
        }
    }
}
