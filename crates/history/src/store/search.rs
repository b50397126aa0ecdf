//! Searches and sorts the stored hands.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};

use poker::{Amount, Card, Position, equity};
use rusqlite::{Connection, OptionalExtension};

use super::connection::HandStore;
use super::error::StoreError;
use super::games::GameCategory;
use super::summaries::{HandSummary, PlayerIds, scan_summaries, to_card_index};
use crate::record::get_preflop_order;
use crate::time::Period;

/// The fixed-point scale of amounts in a sort key.
const AMOUNT_SCALE: f64 = 1e4;
/// The number of sort keys that may accumulate beyond the requested ones before they are pruned.
const MAX_SURPLUS_KEYS: usize = 4096;

/// The sort key of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SortOrder {
    /// When the hand began.
    #[default]
    Time,
    /// Hero's cards: by being a pair, then by ranks, then by being suited.
    Cards,
    /// The total pot.
    Pot,
    /// What hero won or lost.
    Net,
    /// Hero's position, in preflop order of action.
    Position,
    /// The name of the [main opponent](crate::Record::main_opponent).
    Opponent,
}

/// The conditions and order of a search. The default matches all hands, the latest first.
#[derive(Clone, Debug, Default)]
pub struct HandSearch {
    /// Bounds on the start time.
    pub period: Period,
    /// The kind of game and its currency.
    pub game: Option<GameCategory>,
    /// The size of the big blind.
    pub big_blind: Option<Amount>,
    /// A range that contains hero's cards.
    pub cards: Option<equity::Range>,
    /// Hero's position.
    pub position: Option<Position>,
    /// A player who was dealt in with hero. An exact match is preferred to one that ignores case.
    pub player: Option<String>,
    /// The total pot.
    pub pot: Option<RangeInclusive<f64>>,
    /// What hero won or lost.
    pub net: Option<RangeInclusive<f64>>,
    /// Filter and sort `pot` and `net` in the game's unit instead of big blinds.
    pub in_money: bool,
    /// Only hands that are marked for review.
    pub only_marked: bool,
    /// Ties are sorted latest first. Hands that lack the key come last.
    pub order: SortOrder,
    /// Sort the lowest key first.
    pub is_ascending: bool,
}

/// The outcome of a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchPage {
    /// The total number of matching hands.
    pub count: usize,
    /// The hand numbers in the requested index range.
    pub ids: Vec<u64>,
}

impl HandStore {
    /// Counts the matching hands, and returns those whose index in the sort order is in `indices`.
    pub fn search_hands(
        &self,
        search: &HandSearch,
        indices: Range<usize>,
    ) -> Result<SearchPage, StoreError> {
        self.with_connection(|connection| {
            let Some(matcher) = Matcher::new(connection, search)? else {
                return Ok(SearchPage::default());
            };
            let mut count = 0;
            let mut keys = Vec::new();
            scan_summaries(connection, &search.period, |hand, players| {
                if matcher.is_match(hand, players) {
                    count += 1;
                    keys.push(matcher.build_sort_key(hand, players));
                    if keys.len() > indices.end.saturating_mul(2).saturating_add(MAX_SURPLUS_KEYS) {
                        keys.select_nth_unstable(indices.end);
                        keys.truncate(indices.end);
                    }
                }
            })?;
            keys.sort_unstable();
            let ids = keys.iter().take(indices.end).skip(indices.start).map(|key| key.id);
            Ok(SearchPage { count, ids: ids.collect() })
        })
    }
}

/// Sorts ascending in the order of a search.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    value: i64,
    seconds: i64,
    /// The hand's number, in the same direction as `seconds`.
    sequence: u64,
    id: u64,
}

/// A search with its lookup tables.
struct Matcher<'search> {
    search: &'search HandSearch,
    /// For each card index, the bit set of the cards that complete a hand of the range.
    cards: Option<[u64; 52]>,
    player: Option<i64>,
    marked: Option<HashSet<u64>>,
    /// Each player id's alphabetical rank, if the sort order needs it.
    name_ranks: HashMap<i64, i64>,
}

impl<'search> Matcher<'search> {
    /// Returns `None` if the search names an unknown player.
    fn new(connection: &Connection, search: &'search HandSearch) -> rusqlite::Result<Option<Self>> {
        let select_ids = |sql| -> rusqlite::Result<Vec<i64>> {
            connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
        };
        let mut matcher =
            Self { search, cards: None, player: None, marked: None, name_ranks: HashMap::new() };
        if let Some(name) = &search.player {
            let sql = "SELECT id FROM players WHERE name = ?1 COLLATE NOCASE ORDER BY name <> ?1";
            matcher.player = connection.query_row(sql, [name], |row| row.get(0)).optional()?;
            if matcher.player.is_none() {
                return Ok(None);
            }
        }
        for (hand, _) in search.cards.iter().flat_map(|range| range.hands()) {
            let partners = matcher.cards.get_or_insert([0; 52]);
            let [first, second] = hand.map(to_card_index);
            partners[usize::from(first)] |= 1 << second;
            partners[usize::from(second)] |= 1 << first;
        }
        if search.only_marked {
            let marked = select_ids("SELECT hand FROM marks")?;
            matcher.marked = Some(marked.into_iter().map(i64::cast_unsigned).collect());
        }
        if search.order == SortOrder::Opponent {
            let sorted = select_ids("SELECT id FROM players ORDER BY name COLLATE NOCASE")?;
            matcher.name_ranks = sorted.into_iter().zip(0..).collect();
        }
        Ok(Some(matcher))
    }

    fn is_match(&self, hand: &HandSummary, mut players: PlayerIds) -> bool {
        let search = self.search;
        let is_in_range = |partners: &[u64; 52]| {
            let indices = hand.cards.map(|cards| cards.map(to_card_index));
            indices.is_some_and(|[first, second]| partners[usize::from(first)] >> second & 1 == 1)
        };
        search.game.is_none_or(|game| game == hand.game)
            && search.big_blind.is_none_or(|big_blind| big_blind == hand.big_blind)
            && search.position.is_none_or(|position| Some(position) == hand.position)
            && self.cards.as_ref().is_none_or(is_in_range)
            && self.player.is_none_or(|player| players.any(|id| id == player))
            && search.pot.as_ref().is_none_or(|range| range.contains(&self.convert_pot(hand)))
            && search
                .net
                .as_ref()
                .is_none_or(|range| self.convert_net(hand).is_some_and(|net| range.contains(&net)))
            && self.marked.as_ref().is_none_or(|marked| marked.contains(&hand.id))
    }

    fn convert_pot(&self, hand: &HandSummary) -> f64 {
        self.convert_to_unit(hand, hand.pot.hundredths() as f64)
    }

    fn convert_net(&self, hand: &HandSummary) -> Option<f64> {
        hand.position.map(|_| self.convert_to_unit(hand, hand.net as f64))
    }

    fn convert_to_unit(&self, hand: &HandSummary, hundredths: f64) -> f64 {
        if self.search.in_money {
            hundredths / 100.0
        } else {
            hand.convert_to_big_blinds(hundredths)
        }
    }

    fn build_sort_key(&self, hand: &HandSummary, mut players: PlayerIds) -> SortKey {
        let HandSearch { order, is_ascending, .. } = self.search;
        let id = hand.id;
        let to_fixed_point = |amount: f64| (amount * AMOUNT_SCALE) as i64;
        let value = match order {
            SortOrder::Time => Some(0),
            SortOrder::Cards => hand.cards.map(rank_hole_cards),
            SortOrder::Pot => Some(to_fixed_point(self.convert_pot(hand))),
            SortOrder::Net => self.convert_net(hand).map(to_fixed_point),
            SortOrder::Position => hand.position.map(|position| get_preflop_order(position).into()),
            SortOrder::Opponent => players.next().and_then(|id| self.name_ranks.get(&id).copied()),
        };
        let value = value.map_or(i64::MAX, |value| if *is_ascending { value } else { !value });
        let seconds = hand.time.seconds();
        let is_oldest_first = *is_ascending && *order == SortOrder::Time;
        let (seconds, sequence) = if is_oldest_first { (seconds, id) } else { (!seconds, !id) };
        SortKey { value, seconds, sequence, id }
    }
}

/// Returns the sort key of [`Order::Cards`].
fn rank_hole_cards([first, second]: [Card; 2]) -> i64 {
    let (high, low) = (first.rank.max(second.rank) as u8, first.rank.min(second.rank) as u8);
    i32::from_be_bytes([(high == low).into(), high, low, (first.suit == second.suit).into()]).into()
}
