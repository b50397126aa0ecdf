//! The stakes of a hand, and the actions of its players.

use crate::Amount;

/// The betting structure, which limits the size of a bet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    /// A bet is limited only by the stack.
    No,
    /// A raise is limited to the size of the pot after a call.
    Pot,
    /// A bet is one big blind, or two on the turn and the river.
    Fixed,
}

/// The betting structure and the blinds of a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stakes {
    /// The betting structure.
    pub limit: Limit,
    /// The full small blind.
    pub small_blind: Amount,
    /// The full big blind.
    pub big_blind: Amount,
    /// The smallest denomination: one chip or one cent.
    pub chip: Amount,
}

/// A round of betting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the variants are self-explanatory")]
pub enum Street {
    Preflop,
    Flop,
    Turn,
    River,
}

impl Street {
    /// All four, in order.
    pub const ALL: [Self; 4] = [Self::Preflop, Self::Flop, Self::Turn, Self::River];

    /// Returns the number of board cards on this street.
    pub fn count_board_cards(self) -> usize {
        [0, 3, 4, 5][self as usize]
    }
}

/// A forced or blind bet, made before the cards are dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Post {
    /// An ante. It goes into the pot and does not count towards a call.
    Ante,
    /// The live small blind.
    SmallBlind,
    /// The big blind, or the same amount from a player who enters out of position.
    BigBlind,
    /// A missed small blind. It counts towards neither a call nor a side pot.
    DeadBlind,
    /// A blind raise, whose player acts last before the flop.
    Straddle,
}

/// A player's action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Posts this amount.
    Post(Post, Amount),
    /// Folds the hand.
    Fold,
    /// Passes when there is nothing to call.
    Check,
    /// Adds this amount to the player's bet.
    Call(Amount),
    /// Opens the street's betting.
    Bet(Amount),
    /// Raises the player's bet on this street to this total.
    RaiseTo(Amount),
}

/// An action in the record of a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The street of the action.
    pub street: Street,
    /// An index into the hand's players.
    pub player: usize,
    /// The action itself.
    pub action: Action,
    /// Whether the action left the player with no chips.
    pub is_all_in: bool,
}
