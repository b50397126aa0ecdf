//! Player statistics: how often a player took an action, out of the opportunities.
//!
//! The definitions follow fpdb. Every raise counts, including a short all-in.

use std::iter::Sum;
use std::ops::{AddAssign, Index, SubAssign};

use poker::Amount;
use poker::hand::{Action, Move, Post, Street};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::record::HandRecord;

/// A statistic, counted as a pair of actions taken and opportunities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    /// Called or raised preflop. A walk is no opportunity, nor is a fold while sitting out.
    Vpip,
    /// Raised preflop. As for `Vpip`, but no opportunity if every opponent had folded or was all-in.
    Pfr,
    /// Raised before the flop when there was exactly one raise.
    ThreeBet,
    /// The first raiser folded to the second raise.
    FoldToThreeBet,
    /// The cutoff, the button or the small blind raised when nobody had called or raised.
    Steal,
    /// A blind folded to a steal that nobody had called or raised.
    FoldToSteal,
    /// The last preflop raiser made the first bet on the flop.
    Cbet,
    /// Folded to a continuation bet before anyone raised it.
    FoldToCbet,
    /// Postflop bets and raises, out of all postflop actions except checks.
    Aggression,
    /// Reached a showdown, out of the flops seen.
    WentToShowdown,
    /// Won any part of a pot or cashed out, out of the showdowns reached.
    WonAtShowdown,
}

impl Stat {
    /// In the order of the database's packed counts.
    pub const ALL: [Self; 11] = {
        use Stat::*;
        [
            Vpip,
            Pfr,
            ThreeBet,
            FoldToThreeBet,
            Steal,
            FoldToSteal,
            Cbet,
            FoldToCbet,
            Aggression,
            WentToShowdown,
            WonAtShowdown,
        ]
    };

    /// Returns the key in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Vpip => "vpip",
            Self::Pfr => "pfr",
            Self::ThreeBet => "three_bet",
            Self::FoldToThreeBet => "fold_to_three_bet",
            Self::Steal => "steal",
            Self::FoldToSteal => "fold_to_steal",
            Self::Cbet => "cbet",
            Self::FoldToCbet => "fold_to_cbet",
            Self::Aggression => "aggression",
            Self::WentToShowdown => "went_to_showdown",
            Self::WonAtShowdown => "won_at_showdown",
        }
    }
}

/// One player's counts over any number of hands. Indexing by a [`Stat`] gives `[did, could]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StatCounts {
    /// The number of hands that the player was dealt into.
    pub hands: u32,
    pub(crate) pairs: [[u32; 2]; Stat::ALL.len()],
}

impl StatCounts {
    /// Returns the fraction of opportunities taken, or `None` if there were none.
    pub fn compute_frequency(&self, stat: Stat) -> Option<f64> {
        let [did, could] = self[stat];
        (could > 0).then(|| f64::from(did) / f64::from(could))
    }

    /// Sets the `[did, could]` pair of one statistic.
    pub fn with_pair(mut self, stat: Stat, pair: [u32; 2]) -> Self {
        self.pairs[stat as usize] = pair;
        self
    }

    /// Records an opportunity for a statistic that counts at most once per hand.
    fn record_opportunity(&mut self, stat: Stat, did: bool) {
        self.pairs[stat as usize] = [u32::from(did) | self[stat][0], 1];
    }

    fn combine_with(&mut self, operand: &Self, operation: impl Fn(u32, u32) -> u32) {
        self.hands = operation(self.hands, operand.hands);
        for (left, &right) in
            self.pairs.as_flattened_mut().iter_mut().zip(operand.pairs.as_flattened())
        {
            *left = operation(*left, right);
        }
    }
}

impl Index<Stat> for StatCounts {
    type Output = [u32; 2];

    fn index(&self, stat: Stat) -> &[u32; 2] {
        &self.pairs[stat as usize]
    }
}

impl AddAssign<&Self> for StatCounts {
    fn add_assign(&mut self, addend: &Self) {
        self.combine_with(addend, u32::saturating_add);
    }
}

impl SubAssign<&Self> for StatCounts {
    fn sub_assign(&mut self, subtrahend: &Self) {
        self.combine_with(subtrahend, u32::saturating_sub);
    }
}

impl Sum for StatCounts {
    fn sum<I: Iterator<Item = Self>>(addends: I) -> Self {
        let mut sum = Self::default();
        addends.for_each(|addend| sum += &addend);
        sum
    }
}

/// Serialises as `{"hands": 412, "vpip": [98, 405], ...}`.
impl Serialize for StatCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("hands", &self.hands)?;
        Stat::ALL
            .into_iter()
            .try_for_each(|stat| map.serialize_entry(stat.as_str(), &self[stat]))?;
        map.end()
    }
}

impl HandRecord {
    /// Returns this hand's contribution to each player's counts.
    pub fn compute_counts(&self) -> Vec<StatCounts> {
        let mut counts =
            vec![StatCounts { hands: 1, ..StatCounts::default() }; self.participants.len()];
        let moves = self.hand.moves();
        let (preflop, postflop) =
            moves.split_at(moves.partition_point(|entry| entry.street == Street::Preflop));
        let raiser = count_preflop(self, preflop, &mut counts);
        count_cbets(postflop, raiser, &mut counts);
        for entry in postflop.iter().filter(|entry| entry.action != Action::Check) {
            let [did, could] = &mut counts[entry.player].pairs[Stat::Aggression as usize];
            *did += u32::from(is_raise(entry));
            *could += 1;
        }
        count_showdowns(self, preflop, &mut counts);
        counts
    }
}

fn is_raise(entry: &Move) -> bool {
    matches!(entry.action, Action::Bet(_) | Action::RaiseTo(_))
}

fn is_voluntary(entry: &Move) -> bool {
    is_raise(entry) || matches!(entry.action, Action::Call(_))
}

/// One player's preflop actions so far.
#[derive(Clone, Copy, Default)]
struct PreflopState {
    /// Folded or all-in.
    is_done: bool,
    /// Whether every opponent was done at this player's first action; `None` before that action.
    was_alone: Option<bool>,
    has_invested: bool,
    has_raised: bool,
}

/// Counts the preflop statistics, and returns the index of the last raiser.
fn count_preflop(record: &HandRecord, moves: &[Move], counts: &mut [StatCounts]) -> Option<usize> {
    let small = record.find_poster(Post::SmallBlind);
    let big = record.find_poster(Post::BigBlind);
    let is_blind = |player| [small, big].contains(&Some(player));
    let late_players = find_cutoff_and_button(moves, is_blind);
    let mut players = vec![PreflopState::default(); counts.len()];
    let mut raisers = Vec::new();
    let mut can_steal = true;
    let mut is_facing_steal = false;
    for entry @ &Move { player, action, is_all_in, .. } in moves {
        let folds = action == Action::Fold;
        let raises = is_raise(entry);
        if !matches!(action, Action::Post(..)) {
            let is_alone =
                players.iter().enumerate().all(|(index, state)| index == player || state.is_done);
            let state = &mut players[player];
            let is_automatic =
                folds && record.participants[player].is_sitting_out && !state.has_invested;
            let was_alone = *state.was_alone.get_or_insert(is_alone);
            let counts = &mut counts[player];
            let is_late = late_players.contains(&Some(player));
            let may_steal = can_steal && (is_late || small == Some(player));
            let opportunities = [
                (Stat::ThreeBet, raisers.len() == 1 && !was_alone, raises),
                (Stat::FoldToThreeBet, raisers.len() == 2 && raisers[0] == player, folds),
                (Stat::Steal, may_steal, raises),
                (Stat::FoldToSteal, is_facing_steal && is_blind(player), folds),
            ];
            for (stat, _, did) in
                opportunities.into_iter().filter(|&(_, could, _)| could && !is_automatic)
            {
                counts.record_opportunity(stat, did);
            }
            is_facing_steal = (is_facing_steal && folds) || (may_steal && raises);
            can_steal &= folds || (action == Action::Check && is_late);
            state.has_invested |= is_voluntary(entry);
            state.has_raised |= raises;
            raisers.extend(raises.then_some(player));
        }
        players[player].is_done |= folds || is_all_in;
    }
    let is_walk = !moves.iter().any(is_voluntary);
    for (index, (state, counts)) in players.iter().zip(counts).enumerate() {
        let had_no_decision =
            record.participants[index].is_sitting_out || (is_walk && big == Some(index));
        if state.has_invested || !had_no_decision {
            counts.record_opportunity(Stat::Vpip, state.has_invested);
            if state.was_alone != Some(true) {
                counts.record_opportunity(Stat::Pfr, state.has_raised);
            }
        }
    }
    raisers.pop()
}

/// Returns the last two players to take their first action, excluding the blinds.
fn find_cutoff_and_button(moves: &[Move], is_blind: impl Fn(usize) -> bool) -> [Option<usize>; 2] {
    let mut late_players = [None; 2];
    let mut seen = 0_u16;
    for entry in moves.iter().filter(|entry| !matches!(entry.action, Action::Post(..))) {
        if !is_blind(entry.player) && seen & 1 << entry.player == 0 {
            late_players = [late_players[1], Some(entry.player)];
        }
        seen |= 1 << entry.player;
    }
    late_players
}

fn count_cbets(moves: &[Move], raiser: Option<usize>, counts: &mut [StatCounts]) {
    let mut is_cbet_made = false;
    for entry in moves.iter().take_while(|entry| entry.street == Street::Flop) {
        if is_cbet_made {
            counts[entry.player].record_opportunity(Stat::FoldToCbet, entry.action == Action::Fold);
        } else if raiser == Some(entry.player) {
            counts[entry.player].record_opportunity(Stat::Cbet, is_raise(entry));
        }
        if is_raise(entry) {
            if is_cbet_made || raiser != Some(entry.player) {
                return;
            }
            is_cbet_made = true;
        }
    }
}

fn count_showdowns(record: &HandRecord, preflop: &[Move], counts: &mut [StatCounts]) {
    let folds = || preflop.iter().filter(|entry| entry.action == Action::Fold);
    if counts.len() - folds().count() < 2 {
        return;
    }
    for (index, counts) in counts.iter_mut().enumerate() {
        let is_at_showdown = record.hand.is_contested() && !record.hand.players()[index].has_folded;
        if !folds().any(|entry| entry.player == index) {
            counts.record_opportunity(Stat::WentToShowdown, is_at_showdown);
        }
        if is_at_showdown {
            let player = &record.participants[index];
            counts.record_opportunity(
                Stat::WonAtShowdown,
                player.collected > Amount::ZERO || player.cash_out.is_some(),
            );
        }
    }
}
