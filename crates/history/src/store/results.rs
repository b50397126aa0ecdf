//! Hero's winnings in one game: the totals, the graph, and the breakdowns by stakes, position and
//! session.

use std::collections::BTreeMap;

use poker::{Amount, Position};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::all_ins::ExpectedNets;
use super::connection::HandStore;
use super::error::StoreError;
use super::games::GameCategory;
use super::summaries::{HandSummary, scan_summaries, to_utc_day};
use crate::record::{get_limit_name, get_preflop_order};
use crate::time::{HandTime, Period, REPEATED_SECONDS};

/// Beyond this many hands, the graph has evenly spaced hands and the last one.
const MAX_GRAPH_POINTS: usize = 2048;
/// With fewer hands, the sample variance is too unreliable for a confidence interval.
const MIN_HANDS_FOR_MARGIN: u64 = 30;
/// The z-score of a two-sided 95% confidence interval.
const Z_SCORE: f64 = 1.96;

/// The winnings over some hands. It serialises with `net` in the game's unit, `big_blinds`, and
/// `per_hundred` with its `margin`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Winnings {
    /// The number of hands.
    pub hands: u64,
    /// The net result in hundredths. Sums of integers are exact up to 2^53.
    pub hundredths: f64,
    /// The net result, with each hand measured in its own big blind.
    pub big_blinds: f64,
    sum_of_squares: f64,
}

impl Winnings {
    /// Returns the win rate in big blinds per 100 hands.
    pub fn compute_win_rate(&self) -> Option<f64> {
        (self.hands > 0).then(|| 100.0 * self.big_blinds / self.hands as f64)
    }

    /// Returns half the width of the win rate's 95% confidence interval.
    pub fn compute_margin(&self) -> Option<f64> {
        let hands = self.hands as f64;
        let variance = (self.sum_of_squares - self.big_blinds.powi(2) / hands) / (hands - 1.0);
        let margin = 100.0 * Z_SCORE * (variance.max(0.0) / hands).sqrt();
        (self.hands >= MIN_HANDS_FOR_MARGIN).then_some(margin)
    }

    fn add_hand(&mut self, (hundredths, big_blinds): (f64, f64)) {
        self.hands += 1;
        self.hundredths += hundredths;
        self.big_blinds += big_blinds;
        self.sum_of_squares += big_blinds * big_blinds;
    }
}

impl Serialize for Winnings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("hands", &self.hands)?;
        map.serialize_entry("net", &(self.hundredths / 100.0))?;
        map.serialize_entry("big_blinds", &self.big_blinds)?;
        map.serialize_entry("per_hundred", &self.compute_win_rate())?;
        map.serialize_entry("margin", &self.compute_margin())?;
        map.end()
    }
}

/// The cumulative winnings up to some hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct WinningsTotals {
    /// Of all hands.
    pub all: Winnings,
    /// Of the hands in which hero reached a showdown.
    pub showdown: Winnings,
    /// Of the hands in which hero reached no showdown.
    pub non_showdown: Winnings,
    /// Of all hands, with each all-in before the river at its expected value.
    pub expected: Winnings,
}

/// Consecutive hands with no pause longer than [`Self::MAX_PAUSE`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Session {
    /// When the first hand began.
    pub first: HandTime,
    /// When the last hand began.
    pub last: HandTime,
    /// The session's result.
    #[serde(flatten)]
    pub winnings: Winnings,
}

impl Session {
    /// A longer pause between two hands starts a new session.
    pub const MAX_PAUSE: std::time::Duration = std::time::Duration::from_secs(30 * 60);
}

/// The hands at one level of blinds.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[expect(missing_docs, reason = "the field names are self-explanatory")]
pub struct StakesResult {
    pub limit: &'static str,
    pub small_blind: Amount,
    pub big_blind: Amount,
    #[serde(flatten)]
    pub winnings: Winnings,
}

/// Hero's results in one game and period.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameResults {
    /// The totals after the last hand.
    pub totals: WinningsTotals,
    /// The totals after a sample of the hands, in chronological order. It includes the last hand.
    pub graph: Vec<(HandTime, WinningsTotals)>,
    /// The number of all-ins before the river.
    pub all_ins: u64,
    /// How many of them count at their actual result until [`Store::work_out_all_ins`] evaluates them.
    pub pending_all_ins: u64,
    /// Sorted by ascending big blind.
    pub by_stakes: Vec<StakesResult>,
    /// In preflop order of action.
    pub by_position: Vec<(Position, Winnings)>,
    /// In chronological order.
    pub sessions: Vec<Session>,
}

impl HandStore {
    /// Computes hero's results, across all of hero's screen names.
    pub fn compute_results(
        &self,
        game: GameCategory,
        period: &Period,
    ) -> Result<GameResults, StoreError> {
        self.with_connection(|connection| {
            let expected_nets = ExpectedNets::load(connection)?;
            let mut builder = ResultsBuilder { expected_nets, ..ResultsBuilder::default() };
            let mut day_hands = Vec::<HandSummary>::new();
            let get_day = |hand: &HandSummary| to_utc_day(hand.time.seconds());
            scan_summaries(connection, period, |hand, _| {
                if hand.game == game && hand.position.is_some() {
                    if day_hands.last().is_some_and(|last| get_day(last) != get_day(hand)) {
                        builder.add_day(&mut day_hands);
                    }
                    day_hands.push(*hand);
                }
            })?;
            builder.add_day(&mut day_hands);
            Ok(builder.finish())
        })
    }
}

/// Accumulates [`GameResults`] from hands in chronological order.
#[derive(Default)]
struct ResultsBuilder {
    results: GameResults,
    expected_nets: ExpectedNets,
    by_stakes: BTreeMap<(Amount, Amount, u8), StakesResult>,
    by_position: [Winnings; Position::ALL.len()],
    /// The graph has one point for every 2^`stride_log2` hands.
    stride_log2: u32,
}

impl ResultsBuilder {
    /// Sorts and drains `hands`.
    fn add_day(&mut self, hands: &mut Vec<HandSummary>) {
        // The stable sort exploits that each file's hands are already in order.
        hands.sort_by_key(|hand| (hand.time, hand.id));
        hands.drain(..).for_each(|hand| self.add_hand(&hand));
    }

    fn add_hand(&mut self, hand: &HandSummary) {
        let to_both_units = |hundredths| (hundredths, hand.convert_to_big_blinds(hundredths));
        let net = to_both_units(hand.net as f64);
        let expected = hand.is_early_all_in.then(|| self.expected_nets.get(hand.id));
        let GameResults { totals, all_ins, pending_all_ins: waiting_all_ins, .. } =
            &mut self.results;
        *all_ins += u64::from(expected.is_some());
        *waiting_all_ins += u64::from(expected == Some(None));
        totals.all.add_hand(net);
        totals.expected.add_hand(expected.flatten().map_or(net, to_both_units));
        if hand.is_showdown { &mut totals.showdown } else { &mut totals.non_showdown }
            .add_hand(net);

        let HandSummary { limit, small_blind, big_blind, position, .. } = *hand;
        let stakes =
            self.by_stakes.entry((big_blind, small_blind, limit as u8)).or_insert(StakesResult {
                limit: get_limit_name(limit),
                small_blind,
                big_blind,
                winnings: Winnings::default(),
            });
        stakes.winnings.add_hand(net);
        if let Some(position) = position {
            self.by_position[position as usize].add_hand(net);
        }
        self.add_to_session(hand.time, net);
        self.add_to_graph(hand.time);
    }

    fn add_to_session(&mut self, time: HandTime, net: (f64, f64)) {
        let sessions = &mut self.results.sessions;
        let is_continued = sessions.last().is_some_and(|session| {
            // The previous hand may belong to the second occurrence of a repeated hour.
            let is_uncertain = session.last.is_ambiguous && !time.is_ambiguous;
            let tolerance = if is_uncertain { REPEATED_SECONDS } else { 0 };
            let pause = time.seconds() - session.last.seconds() - tolerance;
            pause <= Session::MAX_PAUSE.as_secs().cast_signed()
        });
        if !is_continued {
            sessions.push(Session { first: time, last: time, winnings: Winnings::default() });
        }
        if let Some(session) = sessions.last_mut() {
            session.last = time;
            session.winnings.add_hand(net);
        }
    }

    fn add_to_graph(&mut self, time: HandTime) {
        let GameResults { graph, totals, .. } = &mut self.results;
        let is_sampled =
            |totals: &WinningsTotals, stride_log2| totals.all.hands.trailing_zeros() >= stride_log2;
        if is_sampled(totals, self.stride_log2) {
            graph.push((time, *totals));
        }
        if graph.len() > MAX_GRAPH_POINTS {
            self.stride_log2 += 1;
            graph.retain(|(_, totals)| is_sampled(totals, self.stride_log2));
        }
    }

    fn finish(self) -> GameResults {
        let mut results = self.results;
        if results.graph.last().is_some_and(|(_, totals)| *totals != results.totals) {
            results
                .graph
                .extend(results.sessions.last().map(|session| (session.last, results.totals)));
        }
        results.by_stakes = self.by_stakes.into_values().collect();
        results.by_position = Position::ALL.into_iter().zip(self.by_position).collect();
        results.by_position.retain(|(_, winnings)| winnings.hands > 0);
        results.by_position.sort_by_key(|&(position, _)| get_preflop_order(position));
        results
    }
}
