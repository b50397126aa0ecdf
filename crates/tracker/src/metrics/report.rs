//! The JSON form of the metrics.

use serde::Serialize;

use super::ObservedStakes;
use poker::equity::{Contest, Odds, OpponentScope, Pots};
use poker::holding::HandDescription;
use poker::{Amount, Card, Field, Table, round_for_json};

/// The value of `figures` in `read --json` and `run --json`.
#[derive(Debug, Serialize)]
pub struct MetricsReport {
    hand: Option<HandReport>,
    equity: Option<EquityReport>,
    pot_odds: Option<f64>,
    effective_stack: Option<Amount>,
    bet_share: Option<f64>,
    m: Option<f64>,
    big_blind: Option<Amount>,
    in_big_blinds: Option<BigBlindAmounts>,
    /// The keys that are null because one of their inputs is unread.
    unread: Vec<&'static str>,
}

#[derive(Debug, Serialize)]
struct HandReport {
    name: String,
    kind: &'static str,
    nuts: bool,
    draws: Vec<&'static str>,
    outs: Option<OutsReport>,
}

#[derive(Debug, Serialize)]
struct OutsReport {
    cards: Vec<Card>,
    by_next_card: f64,
    by_river: f64,
}

#[derive(Debug, Serialize)]
struct EquityReport {
    #[serde(flatten)]
    odds: Odds,
    opponents: usize,
    against: &'static str,
    pots: &'static str,
}

#[derive(Debug, Serialize)]
struct BigBlindAmounts {
    pot: Option<f64>,
    to_call: Option<f64>,
    effective_stack: Option<f64>,
    /// One for each seat.
    stacks: Vec<Option<f64>>,
    bets: Vec<Option<f64>>,
}

impl MetricsReport {
    /// `odds` must be those of the table's [`Contest`]. Unless `is_holdem`, the hand and the equity
    /// are null.
    pub fn new(
        table: &Table,
        stakes: &ObservedStakes,
        odds: Option<&Odds>,
        is_holdem: bool,
    ) -> Self {
        fn unwrap_or_record<T>(
            key: &'static str,
            field: Field<Option<T>>,
            unread: &mut Vec<&str>,
        ) -> Option<T> {
            unread.extend(field.is_unread().then_some(key));
            field.read().flatten()
        }
        let big_blind = stakes.get_big_blind(table);
        let mut unread = Vec::new();
        let (hand, contest) = match is_holdem {
            true => (table.describe_hero_hand(), Contest::from_table(table, big_blind)),
            false => (Field::Read(None), Field::Read(None)),
        };
        Self {
            hand: unwrap_or_record("hand", hand, &mut unread).map(HandReport::from),
            equity: (unwrap_or_record("equity", contest, &mut unread).zip(odds))
                .map(|(contest, &odds)| EquityReport::new(&contest, odds)),
            pot_odds: unwrap_or_record("pot_odds", table.compute_pot_odds(big_blind), &mut unread)
                .map(round_for_json),
            effective_stack: unwrap_or_record(
                "effective_stack",
                table.compute_effective_stack(),
                &mut unread,
            ),
            bet_share: unwrap_or_record("bet_share", table.compute_bet_to_pot_ratio(), &mut unread)
                .map(round_for_json),
            m: unwrap_or_record("m", stakes.compute_m_ratio(table), &mut unread)
                .map(round_for_json),
            big_blind,
            in_big_blinds: big_blind.map(|big_blind| BigBlindAmounts::new(table, big_blind)),
            unread,
        }
    }
}

impl From<HandDescription> for HandReport {
    fn from(hand: HandDescription) -> Self {
        Self {
            name: hand.name.to_string(),
            kind: hand.name.kind.name(),
            nuts: hand.is_nuts,
            draws: hand.draws.iter().map(|draw| draw.name()).collect(),
            outs: hand.outs.map(|outs| OutsReport {
                cards: outs.cards,
                by_next_card: round_for_json(outs.by_next_card),
                by_river: round_for_json(outs.by_river),
            }),
        }
    }
}

impl EquityReport {
    fn new(contest: &Contest, odds: Odds) -> Self {
        let against = match contest.against {
            OpponentScope::OneToCome => "one_to_come",
            OpponentScope::Callers => "callers",
            OpponentScope::Everyone => "everyone",
        };
        let pots = match contest.pots {
            Pots::One => "one",
            Pots::Several(_) => "several",
            Pots::MainOnly => "main_only",
        };
        Self { odds, opponents: contest.spot.opponents.len(), against, pots }
    }
}

impl BigBlindAmounts {
    fn new(table: &Table, big_blind: Amount) -> Self {
        let to_big_blinds =
            |amount: Option<Amount>| amount?.ratio_to(big_blind).map(round_for_json);
        Self {
            pot: to_big_blinds(table.pot.read().flatten()),
            to_call: to_big_blinds(table.to_call().read().flatten()),
            effective_stack: to_big_blinds(table.compute_effective_stack().read().flatten()),
            stacks: table
                .seats
                .iter()
                .map(|seat| to_big_blinds(seat.stack.read().flatten()))
                .collect(),
            bets: table.seats.iter().map(|seat| to_big_blinds(seat.bet.read())).collect(),
        }
    }
}
