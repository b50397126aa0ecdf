//! The common input and output of the three matchup algorithms.

use rs_poker::core::SevenCardAccum;

use crate::equity::deal::Combo;
use crate::equity::deck::{Board, CardCode, CardSet, add_cards, compute_score};
use crate::equity::tally::{LOSS, MAX_PLAYERS, OutcomeTally};

pub(super) struct ValidatedMatchup {
    /// Without the hands that contain a removed card. No range is empty.
    pub ranges: Vec<Vec<Combo>>,
    pub board: Vec<CardCode>,
    /// The board and the dead cards.
    pub removed: CardSet,
}

impl ValidatedMatchup {
    pub fn get_known_board(&self) -> Board {
        (add_cards(SevenCardAccum::new(), &self.board), CardSet::from_cards(&self.board))
    }

    pub fn count_undealt_board_cards(&self) -> usize {
        5 - self.board.len()
    }

    /// Counts the cards that remain in the deck after all hands are dealt.
    pub fn count_remaining_cards(&self) -> usize {
        CardCode::COUNT - self.removed.len() as usize - 2 * self.ranges.len()
    }
}

/// The sums over the deals in which a player holds one hand.
#[derive(Clone, Copy, Default)]
pub(super) struct HandSum {
    pub weight: f64,
    /// The sum of each deal's weight multiplied by the hand's fraction of the pot.
    pub won: f64,
}

pub(super) struct MatchupSums {
    /// One for each player.
    pub tallies: Vec<OutcomeTally>,
    hands: Vec<HandSum>,
}

impl MatchupSums {
    pub fn new(player_count: usize) -> Self {
        let hands = vec![HandSum::default(); player_count * CardCode::COUNT * CardCode::COUNT];
        Self { tallies: vec![OutcomeTally::default(); player_count], hands }
    }

    pub fn get_hand_sum(&self, player: usize, cards: [CardCode; 2]) -> HandSum {
        self.hands[compute_hand_index(player, cards)]
    }

    /// Adds deals of total `weight`, in which `player` holds `cards` and has `outcome`.
    #[inline]
    pub fn add_outcome(
        &mut self,
        player: usize,
        cards: [CardCode; 2],
        outcome: usize,
        weight: f64,
    ) {
        self.tallies[player].add_weighted(outcome, weight);
        let hand = &mut self.hands[compute_hand_index(player, cards)];
        hand.weight += weight;
        hand.won += weight * OutcomeTally::POT_FRACTIONS[outcome];
    }

    /// Adds one deal, with a hand for each player.
    #[inline]
    pub fn add_showdown(&mut self, board: SevenCardAccum, hands: &[[CardCode; 2]], weight: f64) {
        let mut scores = [0; MAX_PLAYERS];
        for (slot, hand) in scores.iter_mut().zip(hands) {
            *slot = compute_score(add_cards(board, hand));
        }
        let best = scores.into_iter().fold(0, u16::max);
        let winners = scores.iter().filter(|&&score| score == best).count();
        for (player, (&hand, score)) in hands.iter().zip(scores).enumerate() {
            self.add_outcome(player, hand, if score == best { winners } else { LOSS }, weight);
        }
    }
}

#[inline]
fn compute_hand_index(player: usize, [first, second]: [CardCode; 2]) -> usize {
    (player * CardCode::COUNT + first.to_index()) * CardCode::COUNT + second.to_index()
}
