//! The state of one seat at one instant.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::{Amount, Card, Field};

/// Whether a seat is occupied, and whether its player is in the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatState {
    /// The player holds cards.
    InHand,
    /// The player folded or was not dealt in.
    NoCards,
    /// The player is away.
    SittingOut,
    /// The seat is vacant or reserved.
    Empty,
}

/// One seat. In the default value, every field is unread.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seat {
    /// Whether the seat is occupied, and whether its player is in the hand.
    pub state: Field<SeatState>,
    /// Zero when all in; `None` for an empty or sitting-out seat.
    pub stack: Field<Option<Amount>>,
    /// The bet on this street; zero if there is none.
    pub bet: Field<Amount>,
    /// The two hole cards; `None` unless they are face up. Unread if there are more than two.
    pub cards: Field<Option<[Card; 2]>>,
    /// The face-up hole cards of a game that deals more than two, such as Omaha; otherwise empty.
    pub other_game_cards: Vec<Card>,
    /// `None` for a seat that is not dealt in.
    pub position: Field<Option<Position>>,
    /// The seat is known to hold no cards, although `state` may be unread.
    pub has_no_cards: bool,
}

impl Seat {
    /// Creates a seat whose position is unread.
    pub fn new(
        state: Field<SeatState>,
        stack: Field<Option<Amount>>,
        bet: Field<Amount>,
        cards: Field<Option<[Card; 2]>>,
    ) -> Self {
        Self { state, stack, bet, cards, ..Self::default() }
    }

    /// Returns the face-up hole cards of any game; empty if none are face up.
    pub fn get_hole_cards(&self) -> Field<Vec<Card>> {
        match self.cards {
            Field::Unread if !self.other_game_cards.is_empty() => {
                Field::Read(self.other_game_cards.clone())
            }
            cards => cards.map(|cards| cards.map(Vec::from).unwrap_or_default()),
        }
    }

    /// Sets the face-up hole cards of any game. Any count other than 0 or 2 to 5 makes them unread.
    pub fn set_hole_cards(&mut self, cards: &[Card]) {
        self.cards = match *cards {
            [] => Field::Read(None),
            [first, second] => Field::Read(Some([first, second])),
            _ => Field::Unread,
        };
        self.other_game_cards =
            if (3..=5).contains(&cards.len()) { cards.to_vec() } else { Vec::new() };
    }

    /// Whether the player is in the hand; `None` if that is not known.
    pub fn holds_cards(&self) -> Option<bool> {
        let by_state = self.state.read().map(|state| state == SeatState::InHand);
        by_state.or(self.has_no_cards.then_some(false))
    }

    /// Whether the player has no chips left; `None` if the stack is unread.
    pub(crate) fn is_all_in(&self) -> Option<bool> {
        self.stack.read().map(|stack| stack == Some(Amount::ZERO))
    }
}

/// A seat's position in the order of play. It is displayed as `BTN`, `UTG+1` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the variants are self-explanatory")]
pub enum Position {
    Button,
    SmallBlind,
    BigBlind,
    UnderTheGun,
    UnderTheGunPlusOne,
    UnderTheGunPlusTwo,
    Middle,
    Lojack,
    Hijack,
    Cutoff,
}

impl Position {
    /// Every position, clockwise from the button.
    pub const ALL: [Self; 10] = {
        use Position::*;
        [
            Button,
            SmallBlind,
            BigBlind,
            UnderTheGun,
            UnderTheGunPlusOne,
            UnderTheGunPlusTwo,
            Middle,
            Lojack,
            Hijack,
            Cutoff,
        ]
    };

    /// Returns the abbreviation, such as `BTN`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Button => "BTN",
            Self::SmallBlind => "SB",
            Self::BigBlind => "BB",
            Self::UnderTheGun => "UTG",
            Self::UnderTheGunPlusOne => "UTG+1",
            Self::UnderTheGunPlusTwo => "UTG+2",
            Self::Middle => "MP",
            Self::Lojack => "LJ",
            Self::Hijack => "HJ",
            Self::Cutoff => "CO",
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
