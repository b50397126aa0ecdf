//! Enumerates every preflop runout in about 30,000 steps instead of 1.7 million.
//!
//! Without flushes only a board's ranks matter, and there are at most 6,175 multisets of ranks. All
//! boards are first counted by their ranks. The boards that give a player a flush are then
//! subtracted and recounted, by their cards in the flush suit and the ranks of the other cards.

use std::array;

use rs_poker::core::SevenCardAccum;

use super::winner_counts::{WinnerCounts, score_hands};
use crate::equity::deck::{CardCode, CardSet, add_cards, compute_score};

const BOARD_SIZE: usize = 5;
const FLUSH_SIZE: usize = 5;
/// `BINOMIAL[n][k]` is the number of ways to choose `k` of `n` cards.
const BINOMIAL: [[i32; 5]; 5] =
    [[1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [1, 2, 1, 0, 0], [1, 3, 3, 1, 0], [1, 4, 6, 4, 1]];

/// The number of undealt cards of each rank.
type RankCounts = [usize; 13];

/// Adds every board of undealt cards to `winner_counts`. `hands` has at most `N` elements.
pub(super) fn enumerate_boards<const N: usize>(
    hands: &[[CardCode; 2]],
    dealt: CardSet,
    winner_counts: &mut WinnerCounts,
) {
    let deck = dealt.list_complement();
    for_each_rank_multiset(
        SevenCardAccum::new(),
        BOARD_SIZE,
        &count_ranks(&deck),
        0,
        1,
        &mut |board, ways| {
            winner_counts.add_boards(score_hands::<N>(board, hands), ways);
        },
    );
    for suit in 0..4 {
        let (suited, others): (Vec<CardCode>, Vec<CardCode>) =
            deck.iter().partition(|card| card.suit() == suit);
        let held = |hand: &[CardCode; 2]| hand.iter().filter(|card| card.suit() == suit).count();
        let held: [usize; N] = array::from_fn(|index| hands.get(index).map_or(0, held));
        let min_suited = FLUSH_SIZE - held.into_iter().fold(0, usize::max);
        let remaining = count_ranks(&others);
        for_each_subset(&suited, &mut Vec::new(), &mut |cards| {
            if cards.len() < min_suited {
                return;
            }
            let in_suit = add_cards(SevenCardAccum::new(), cards);
            let flushes: [u16; N] = array::from_fn(|index| match hands.get(index) {
                Some(hand) if cards.len() + held[index] >= FLUSH_SIZE => {
                    compute_score(add_cards(in_suit, hand))
                }
                _ => 0,
            });
            let ranks = (cards.iter().zip((1..=BOARD_SIZE).rev()))
                .fold(SevenCardAccum::new(), |board, (card, undealt_count)| {
                    add_rank(board, card.rank(), undealt_count)
                });
            for_each_rank_multiset(
                ranks,
                BOARD_SIZE - cards.len(),
                &remaining,
                0,
                1,
                &mut |board, ways| {
                    let by_ranks = score_hands::<N>(board, hands);
                    winner_counts.add_boards(by_ranks, -ways);
                    winner_counts.add_boards::<N>(
                        array::from_fn(|index| by_ranks[index].max(flushes[index])),
                        ways,
                    );
                },
            );
        });
    }
}

fn count_ranks(cards: &[CardCode]) -> RankCounts {
    array::from_fn(|rank| cards.iter().filter(|card| usize::from(card.rank()) == rank).count())
}

/// Adds a card of `rank` to `board`. Its suit depends on `undealt_count`, so that no suit occurs
/// three times.
#[inline]
fn add_rank(board: SevenCardAccum, rank: u8, undealt_count: usize) -> SevenCardAccum {
    add_cards(board, &[CardCode::new(rank, (undealt_count % 4) as u8)])
}

/// Calls `visit` with `board` completed by each multiset of `undealt_count` ranks from `lowest`
/// upwards, and with the number of ways to deal it, multiplied by `ways`.
fn for_each_rank_multiset(
    board: SevenCardAccum,
    undealt_count: usize,
    remaining: &RankCounts,
    lowest: usize,
    ways: i32,
    visit: &mut impl FnMut(SevenCardAccum, i32),
) {
    if undealt_count == 0 {
        return visit(board, ways);
    }
    for (rank, &cards) in remaining.iter().enumerate().skip(lowest) {
        if undealt_count == 1 {
            // The last card is handled inline, because a recursive call for it doubles the run time.
            if cards > 0 {
                visit(add_rank(board, rank as u8, 1), ways * cards as i32);
            }
            continue;
        }
        let mut board = board;
        for (taken, &choices) in
            BINOMIAL[cards].iter().enumerate().skip(1).take(cards.min(undealt_count))
        {
            board = add_rank(board, rank as u8, undealt_count + 1 - taken);
            for_each_rank_multiset(
                board,
                undealt_count - taken,
                remaining,
                rank + 1,
                ways * choices,
                visit,
            );
        }
    }
}

/// Calls `visit` with `chosen` extended by each subset of `cards`, up to the size of a board.
fn for_each_subset(
    cards: &[CardCode],
    chosen: &mut Vec<CardCode>,
    visit: &mut impl FnMut(&[CardCode]),
) {
    visit(chosen);
    if chosen.len() == BOARD_SIZE {
        return;
    }
    for (index, &card) in cards.iter().enumerate() {
        chosen.push(card);
        for_each_subset(&cards[index + 1..], chosen, visit);
        chosen.pop();
    }
}
