//! The recognised content of a frame, before validation.

use crate::profile::{SeatRegions, Word};
use crate::scored::Scored;
use poker::Card;
use poker::printed::PrintedAmount;
use vision::{Point, Rect};

/// `None` and the `Unknown` variants mean that recognition failed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Observation {
    pub seats: Vec<SeatObservation>,
    /// If set, `seats` holds only the seats that were detected, and the table may have more.
    pub has_unknown_seat_count: bool,
    pub board: Option<Scored<Vec<Card>>>,
    pub pot: Pot,
    pub wagers: Wagers,
    pub dealer: Option<Scored<usize>>,
    pub action_buttons: Option<Scored<bool>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SeatObservation {
    pub plate: Plate,
    pub hole: HoleObservation,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Plate {
    /// `is_lit` is false for the dimmed plate of a player without cards.
    Taken { stack: Stack, is_lit: bool },
    /// The placeholder of an empty or reserved seat, with the confidence in it.
    Marked(f32),
    /// Only the felt and the background.
    Bare,
    #[default]
    Unknown,
}

/// The stack line of a plate.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stack {
    Amount(Scored<PrintedAmount>),
    Word(Scored<Word>),
    UnknownWords,
    /// Mostly digits, which do not parse as an amount or are off centre.
    Digits,
    /// Digits with the edge of an occluder at one end.
    Truncated,
    Illegible,
}

impl Plate {
    pub fn is_recognised(self) -> bool {
        matches!(self, Self::Taken { .. } | Self::Marked(_))
    }

    pub fn is_uncertain(self) -> bool {
        !self.has_known_text() && !matches!(self, Self::Marked(_))
    }

    pub fn has_known_text(self) -> bool {
        matches!(self, Self::Taken { stack: Stack::Amount(_) | Stack::Word(_), .. })
    }

    pub fn get_amount(self) -> Option<PrintedAmount> {
        match self {
            Self::Taken { stack: Stack::Amount(stack), .. } => Some(stack.value),
            _ => None,
        }
    }

    /// Withdraws the dimming of the plate as evidence that the seat has no cards.
    pub fn mark_lit(&mut self) {
        if let Self::Taken { is_lit, .. } = self {
            *is_lit = true;
        }
    }
}

/// The content of a seat's card region.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum HoleObservation {
    FaceUp(Scored<HoleCards>),
    FaceDown,
    /// Face-up cards, of which at least one is not recognised.
    Illegible,
    Bare,
    /// Neither cards nor the background.
    #[default]
    Occluded,
}

impl HoleObservation {
    pub fn has_cards(self) -> bool {
        !matches!(self, Self::Bare | Self::Occluded)
    }
}

/// Two to five cards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HoleCards {
    cards: [Card; 5],
    count: usize,
}

impl HoleCards {
    pub fn from_pair(first: Card, second: Card) -> Self {
        Self { cards: [first, second, second, second, second], count: 2 }
    }

    pub fn from_slice(cards: &[Card]) -> Option<Self> {
        let mut hand = Self::from_pair(*cards.first()?, *cards.get(1)?);
        hand.cards.get_mut(..cards.len())?.copy_from_slice(cards);
        Some(Self { count: cards.len(), ..hand })
    }

    pub fn as_slice(&self) -> &[Card] {
        &self.cards[..self.count]
    }
}

/// An amount on the felt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub amount: Scored<PrintedAmount>,
    /// In table units.
    pub area: Rect,
    /// The position of its first stack of chips, or else its own centre.
    pub chips: Point,
    /// Whether it could also belong to a side pot or to gathered antes.
    pub may_be_pile: bool,
}

impl Label {
    pub fn new(amount: Scored<PrintedAmount>, area: Rect) -> Self {
        Self { amount, area, chips: area.centre(), may_be_pile: false }
    }

    /// A long row of chips moves a label out of its seat's zone, so its chips count too.
    pub fn is_in_zone_of(&self, regions: &SeatRegions) -> bool {
        regions.bet.contains(self.area.centre())
            || (regions.chips.is_none() && regions.bet.contains(self.chips))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Pot {
    Shown(Label),
    /// Valid only if the piles and the bets sum to it.
    Unconfirmed(Label),
    /// Bare felt, as between two hands.
    Absent,
    #[default]
    Unknown,
}

impl Pot {
    pub fn get_label(self) -> Option<Label> {
        match self {
            Self::Shown(label) | Self::Unconfirmed(label) => Some(label),
            Self::Absent | Self::Unknown => None,
        }
    }
}

/// The parts of the pot, each assigned to the centre or to one seat.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wagers {
    /// The labels of the chips in the centre.
    pub piles: Vec<Label>,
    /// Whether the felt is bare at the position of those chips.
    pub has_no_pile: bool,
    /// One entry for each seat.
    pub bets: Vec<Bet>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bet {
    pub label: Option<Label>,
    /// Whether the layout states the position of this seat's chips.
    pub has_known_position: bool,
    /// Whether the felt is bare at that position.
    pub has_no_chips: bool,
    /// Whether a nearby label could belong either to this seat or to another owner.
    pub is_ambiguous: bool,
}
