//! A complete board, and the weights of the deals on it.

use rs_poker::core::{Rank as Strength, SevenCardAccum};

use crate::equity::deck::CardSet;

/// A complete board of five cards.
pub(super) struct Runout {
    pub board: SevenCardAccum,
    pub board_cards: CardSet,
    pub hero: Strength,
    /// The cards that the face-down opponents cannot hold.
    pub removed: CardSet,
}

/// The total weight of the opponents' possible hands on one runout.
#[derive(Clone, Copy)]
pub(super) struct DealWeights {
    pub total: f64,
    /// The weight of the deals in which nobody beats hero, indexed by the number of opponents who tie.
    pub unbeaten: [f64; 3],
}
