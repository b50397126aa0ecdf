//! Describes a hand as players do: its name, its draws and its outs.

use std::fmt;

use super::draws::Draw;
use super::made::{MadeHand, accumulate_cards, evaluate_cards, is_out, is_playing_the_board};
use super::name::{HandKind, HandName};
use crate::Card;

/// A hand on the current street. It is displayed as `Top pair, top kicker + flush draw`.
#[derive(Clone, Debug, PartialEq)]
pub struct HandDescription {
    /// The made hand.
    pub name: HandName,
    /// Empty except on the flop and the turn.
    pub draws: Vec<Draw>,
    /// Whether no two hole cards beat it on this board. It is false before the flop.
    pub is_nuts: bool,
    /// `None` except on the flop and the turn.
    pub outs: Option<Outs>,
}

/// The unseen cards that complete a draw, pair an overcard, improve a pair to two pair or better,
/// or make a full house. A card that improves only the board is not an out, and an out need not
/// win.
#[derive(Clone, Debug, PartialEq)]
pub struct Outs {
    /// Sorted by ascending rank.
    pub cards: Vec<Card>,
    /// The probability that the next card is an out.
    pub by_next_card: f64,
    /// The probability of an out by the river. On the turn it equals `by_next_card`.
    pub by_river: f64,
}

impl HandDescription {
    /// `visible_cards` are the opponents' face-up cards, which cannot be dealt.
    pub fn new(hole: [Card; 2], board: &[Card], visible_cards: &[Card]) -> Self {
        let name = HandName::new(hole, board);
        let is_possible = (3..=5).contains(&board.len())
            && Card::find_duplicate(hole.iter().chain(board)).is_none();
        Self {
            draws: Draw::find_all(name.kind, hole, board),
            is_nuts: is_possible && is_nuts(hole, board),
            outs: (is_possible && board.len() < 5)
                .then(|| Outs::new(name.kind, hole, board, visible_cards)),
            name,
        }
    }

    /// Formats the draws as `flush draw, gutshot`. Returns `None` if there is no draw.
    pub fn format_draws(&self) -> Option<String> {
        let names: Vec<_> = self.draws.iter().map(|draw| draw.name()).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }
}

impl fmt::Display for HandDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nuts = if self.is_nuts { " (the nuts)" } else { "" };
        let draws = self.format_draws().map(|draws| format!(" + {draws}")).unwrap_or_default();
        f.pad(&format!("{}{nuts}{draws}", self.name))
    }
}

fn iter_unseen_cards(hole: [Card; 2], board: &[Card]) -> impl Iterator<Item = Card> {
    Card::iter_deck().filter(move |card| !hole.contains(card) && !board.contains(card))
}

fn is_nuts(hole: [Card; 2], board: &[Card]) -> bool {
    let hero_strength = evaluate_cards(&[&hole, board].concat());
    let shared = accumulate_cards(board);
    let deck: Vec<_> = iter_unseen_cards(hole, board).map(Card::to_rs_poker).collect();
    (deck.iter().enumerate()).all(|(index, &first)| {
        deck[..index].iter().all(|&second| (shared + first + second).rank() <= hero_strength)
    })
}

impl Outs {
    fn new(kind: HandKind, hole: [Card; 2], board: &[Card], visible_cards: &[Card]) -> Self {
        let made = MadeHand::from_cards(&[&hole, board].concat());
        let pairs_hole_card = |card: Card| {
            let next_board = [board, &[card]].concat();
            hole.iter().any(|hole_card| hole_card.rank == card.rank)
                && (kind > HandKind::HighCard
                    || board.iter().all(|board_card| board_card.rank < card.rank))
                && kind < HandKind::Straight
                && MadeHand::from_cards(&[&hole, &next_board[..]].concat()) != made
                && !is_playing_the_board(hole, &next_board)
        };
        let (cards, blanks): (Vec<_>, Vec<_>) = iter_unseen_cards(hole, board)
            .filter(|card| !visible_cards.contains(card))
            .partition(|&card| is_out(card, hole, board) || pairs_hole_card(card));
        let (hits, unseen_count) = (cards.len() as f64, (cards.len() + blanks.len()) as f64);
        let by_next_card = hits / unseen_count.max(1.0);
        let after_miss = if board.len() == 3 { hits / (unseen_count - 1.0).max(1.0) } else { 0.0 };
        Self { cards, by_next_card, by_river: by_next_card + (1.0 - by_next_card) * after_miss }
    }
}
