//! Counts the boards on which each set of hands wins each pot.

use std::array;

use rs_poker::core::SevenCardAccum;

use crate::equity::deck::{CardCode, add_cards, compute_score};
use crate::equity::tally::MAX_PLAYERS;

/// Returns each hand's score on `board`, padded with zeros to length `N`.
#[inline]
pub(super) fn score_hands<const N: usize>(
    board: SevenCardAccum,
    hands: &[[CardCode; 2]],
) -> [u16; N] {
    array::from_fn(|index| hands.get(index).map_or(0, |hand| compute_score(add_cards(board, hand))))
}

pub(super) struct WinnerCounts {
    player_count: usize,
    pots: Vec<PotCounts>,
}

struct PotCounts {
    /// For each hand, a mask of all ones if it can win the pot, and otherwise zero.
    contender_masks: [u16; MAX_PLAYERS],
    /// The number of boards, indexed by the bit set of winning hands.
    boards: Vec<i32>,
}

impl WinnerCounts {
    pub fn new(player_count: usize, pots: &[Vec<usize>]) -> Self {
        let pot = |hands: &Vec<usize>| PotCounts {
            contender_masks: array::from_fn(
                |index| if hands.contains(&index) { u16::MAX } else { 0 },
            ),
            boards: vec![0; 1 << player_count],
        };
        Self { player_count, pots: pots.iter().map(pot).collect() }
    }

    /// Adds `boards` boards with these `scores`. A negative count subtracts them.
    #[inline]
    pub fn add_boards<const N: usize>(&mut self, scores: [u16; N], boards: i32) {
        for pot in &mut self.pots {
            let scores: [u16; N] =
                array::from_fn(|index| scores[index] & pot.contender_masks[index]);
            let best = scores.into_iter().fold(1, u16::max);
            let winners =
                (0..N).fold(0, |set, index| set | usize::from(scores[index] == best) << index);
            pot.boards[winners] += boards;
        }
    }

    /// Returns each hand's equity in each pot.
    pub fn to_equities(&self) -> Vec<Vec<f64>> {
        let compute_equity = |pot: &PotCounts, hand: usize| {
            let won = pot.boards.iter().enumerate().filter(|(winners, _)| winners >> hand & 1 == 1);
            let won =
                won.map(|(winners, &boards)| f64::from(boards) / f64::from(winners.count_ones()));
            won.sum::<f64>() / f64::from(pot.boards.iter().sum::<i32>())
        };
        self.pots
            .iter()
            .map(|pot| (0..self.player_count).map(|hand| compute_equity(pot, hand)).collect())
            .collect()
    }
}
