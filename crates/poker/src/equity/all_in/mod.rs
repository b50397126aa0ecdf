//! Computes exact equities for each pot when all hands are face up.

mod preflop;
#[cfg(test)]
mod tests;
mod winner_counts;

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use rs_poker::core::SevenCardAccum;
use winner_counts::WinnerCounts;

use super::deal::{collect_distinct_cards, validate_card_counts};
use super::deck::{CardCode, CardSet, add_cards, for_each_board};
use super::error::EquityError;
use super::tally::MAX_PLAYERS;
use crate::Card;
use crate::hand::{Hand, Street};

/// Returns each hand's equity in a single pot, over every completion of `board`.
pub fn compute_equities(hands: &[[Card; 2]], board: &[Card]) -> Result<Vec<f64>, EquityError> {
    let everyone: Vec<usize> = (0..hands.len()).collect();
    Ok(compute_pot_equities(hands, board, &[everyone])?.concat())
}

/// Returns each hand's equity in each pot. A pot lists the indices of the hands that can win it; an
/// index that is out of range is ignored.
pub fn compute_pot_equities(
    hands: &[[Card; 2]],
    board: &[Card],
    pots: &[Vec<usize>],
) -> Result<Vec<Vec<f64>>, EquityError> {
    validate_card_counts(board, hands.len().saturating_sub(1), 0)?;
    let dealt = collect_distinct_cards(hands.as_flattened().iter().chain(board))?;
    let hands: Vec<[CardCode; 2]> = hands.iter().map(|hand| hand.map(CardCode::from)).collect();
    let board: Vec<CardCode> = board.iter().map(|&card| card.into()).collect();
    if let ([first, second], []) = (&hands[..], &board[..]) {
        let equity = compute_heads_up_equity([*first, *second], dealt);
        let split_pot = |pot: &Vec<usize>| match [0, 1].map(|hand| pot.contains(&hand)) {
            [true, true] => vec![equity, 1.0 - equity],
            is_contender => is_contender.map(f64::from).to_vec(),
        };
        return Ok(pots.iter().map(split_pot).collect());
    }
    let mut winner_counts = WinnerCounts::new(hands.len(), pots);
    match hands.len() {
        _ if !board.is_empty() => enumerate_runouts(&hands, &board, dealt, &mut winner_counts)?,
        3 => preflop::enumerate_boards::<3>(&hands, dealt, &mut winner_counts),
        4 => preflop::enumerate_boards::<4>(&hands, dealt, &mut winner_counts),
        _ => preflop::enumerate_boards::<MAX_PLAYERS>(&hands, dealt, &mut winner_counts),
    }
    Ok(winner_counts.to_equities())
}

fn enumerate_runouts(
    hands: &[[CardCode; 2]],
    board: &[CardCode],
    dealt: CardSet,
    winner_counts: &mut WinnerCounts,
) -> Result<(), EquityError> {
    let known_board = (add_cards(SevenCardAccum::new(), board), CardSet::from_cards(board));
    for_each_board(known_board, &dealt.list_complement(), 5 - board.len(), &mut |(board, _)| {
        winner_counts.add_boards(winner_counts::score_hands::<MAX_PLAYERS>(board, hands), 1);
        Ok(())
    })
}

/// Returns the first hand's preflop equity. Results are cached up to suit isomorphism: there are
/// fewer than 100,000 such pairs, and a few hundred of them cover most all-ins.
fn compute_heads_up_equity(hands: [[CardCode; 2]; 2], dealt: CardSet) -> f64 {
    static CACHE: LazyLock<Mutex<HashMap<[u32; 4], f64>>> = LazyLock::new(Mutex::default);
    let lock_cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    // The cache key: for each suit, the ranks that each hand holds in it.
    let mut suits = [0_u32; 4];
    for (hand, shift) in hands.iter().zip([0, 16]) {
        hand.iter().for_each(|card| suits[usize::from(card.suit())] |= 1 << (shift + card.rank()));
    }
    suits.sort_unstable();
    if let Some(&equity) = lock_cache().get(&suits) {
        return equity;
    }
    let mut winner_counts = WinnerCounts::new(2, &[vec![0, 1]]);
    preflop::enumerate_boards::<2>(&hands, dealt, &mut winner_counts);
    let equity = winner_counts.to_equities()[0][0];
    lock_cache().insert(suits, equity);
    equity
}

impl Hand {
    /// Returns the street on which the betting ended before the river, with two or more players in
    /// the hand and at most one of them not all in.
    pub fn find_all_in_street(&self) -> Option<Street> {
        let street = self.moves().last()?.street;
        (street < Street::River && self.is_contested() && !self.has_betting()).then_some(street)
    }

    /// Returns each player's expected winnings at the time of the all-in, in hundredths and before
    /// rake. Returns `None` if there was no all-in before the river, or if a hand in it is unknown.
    pub fn compute_expected_winnings(&self) -> Option<Vec<f64>> {
        let board = self.board().get(..self.find_all_in_street()?.count_board_cards())?;
        let players = self.players();
        let live: Vec<usize> =
            (0..players.len()).filter(|&index| !players[index].has_folded).collect();
        let hands: Vec<_> =
            live.iter().map(|&index| players[index].cards).collect::<Option<_>>()?;
        let mut collected = self.clone();
        collected.collect_bets();
        let pots = collected.compute_pots();
        let to_live_indices = |contenders: &[usize]| {
            (0..live.len()).filter(|&hand| contenders.contains(&live[hand])).collect()
        };
        let contenders: Vec<_> = pots.iter().map(|pot| to_live_indices(&pot.contenders)).collect();
        let mut winnings = vec![0.0; players.len()];
        for (pot, equities) in
            pots.iter().zip(compute_pot_equities(&hands, board, &contenders).ok()?)
        {
            for (&index, equity) in live.iter().zip(equities) {
                winnings[index] += equity * pot.amount.hundredths() as f64;
            }
        }
        Some(winnings)
    }
}
