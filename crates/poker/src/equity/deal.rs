//! A validated spot, in the representation that the equity engines use.

use super::deck::{CardCode, CardSet};
use super::error::EquityError;
use super::range::Range;
use super::spot::{Opponent, Spot};
use super::tally::MAX_OPPONENTS;
use crate::Card;

/// Fixed-point scale, 2^48. Weights are multiples of 1 / `FULL_WEIGHT`, so subtracting conflicting
/// combinations is exact.
pub(super) const FULL_WEIGHT: f64 = (1u64 << 48) as f64;

/// One hand of a range.
#[derive(Clone, Copy, Debug)]
pub(super) struct Combo {
    pub cards: [CardCode; 2],
    pub set: CardSet,
    /// In (0, 1], normalised so that the largest weight of the range is 1.
    pub weight: f64,
}

impl Combo {
    fn new(cards: [CardCode; 2], weight: f64) -> Self {
        Self { cards, set: CardSet::from_cards(&cards), weight }
    }
}

/// The dealt cards and the unknown hands. The order of opponents does not affect hero's odds.
#[derive(Clone, Debug)]
pub(super) struct Deal {
    pub hero: [CardCode; 2],
    pub board: Vec<CardCode>,
    pub known: Vec<[CardCode; 2]>,
    /// Sorted by ascending size, without the hands that contain a dealt card. No range is empty.
    pub ranges: Vec<Vec<Combo>>,
    /// The number of opponents with a random hand.
    pub random: usize,
    /// The cards of `hero`, `board` and `known`, and the dead cards.
    pub dealt: CardSet,
}

impl Deal {
    pub fn new(spot: &Spot, dead: &[Card]) -> Result<Self, EquityError> {
        validate_card_counts(&spot.board, spot.opponents.len(), dead.len())?;
        let mut deal = Self {
            hero: spot.hero.map(CardCode::from),
            board: spot.board.iter().map(|&card| card.into()).collect(),
            known: Vec::new(),
            ranges: Vec::new(),
            random: 0,
            dealt: collect_face_up_cards(spot, dead)?,
        };
        for (number, opponent) in (1..).zip(&spot.opponents) {
            match opponent {
                Opponent::Random => deal.random += 1,
                Opponent::Known(cards) => deal.known.push(cards.map(CardCode::from)),
                Opponent::Range(range) => {
                    deal.ranges.push(
                        list_live_combos(range, deal.dealt).ok_or(EquityError::Blocked(number))?,
                    );
                }
            }
        }
        deal.ranges.sort_by_key(Vec::len);
        Ok(deal)
    }

    /// Lists every hand that a random opponent can hold.
    pub fn list_all_combos(&self) -> Vec<Combo> {
        let deck = self.dealt.list_complement();
        let with_lower = |index: usize| deck[..index].iter().map(move |&low| (index, low));
        (0..deck.len())
            .flat_map(with_lower)
            .map(|(index, low)| Combo::new([deck[index], low], 1.0))
            .collect()
    }

    pub fn count_undealt_board_cards(&self) -> usize {
        5 - self.board.len()
    }
}

fn collect_face_up_cards(spot: &Spot, dead: &[Card]) -> Result<CardSet, EquityError> {
    let shown = spot.opponents.iter().flat_map(|opponent| match opponent {
        Opponent::Known(cards) => &cards[..],
        _ => &[],
    });
    collect_distinct_cards(spot.hero.iter().chain(&spot.board).chain(shown).chain(dead))
}

/// Returns the set of `cards`, or an error if a card occurs twice.
pub(super) fn collect_distinct_cards<'a>(
    cards: impl Iterator<Item = &'a Card> + Clone,
) -> Result<CardSet, EquityError> {
    match Card::find_duplicate(cards.clone()) {
        Some(card) => Err(EquityError::Repeated(card)),
        None => {
            Ok(cards
                .fold(CardSet::default(), |set, &card| set | CardSet::from_cards(&[card.into()])))
        }
    }
}

/// Checks the size of `board`, the number of opponents, and that the deck has enough cards.
pub(super) fn validate_card_counts(
    board: &[Card],
    opponent_count: usize,
    dead_count: usize,
) -> Result<(), EquityError> {
    if !matches!(board.len(), 0 | 3..=5) {
        return Err(EquityError::BoardSize(board.len()));
    }
    if !(1..=MAX_OPPONENTS).contains(&opponent_count) {
        return Err(EquityError::OpponentCount(opponent_count));
    }
    if dead_count + 2 * (opponent_count + 1) + 5 > CardCode::COUNT {
        return Err(EquityError::TooManyDead(dead_count));
    }
    Ok(())
}

/// Lists the hands of `range` that contain no `dealt` card. Returns `None` if there are none.
pub(super) fn list_live_combos(range: &Range, dealt: CardSet) -> Option<Vec<Combo>> {
    let mut combos: Vec<_> = (range.hands().iter())
        .map(|&(cards, weight)| Combo::new(cards.map(CardCode::from), weight))
        .filter(|combo| !combo.set.overlaps(dealt))
        .collect();
    let max_weight = combos.iter().map(|combo| combo.weight).reduce(f64::max)?;
    combos.iter_mut().for_each(|combo| combo.weight /= max_weight);
    Some(combos)
}
