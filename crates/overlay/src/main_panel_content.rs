//! The text and values of the main panel.

use super::settings::MainPanelItem;
use poker::equity::{Contest, Odds};
use poker::holding::HandDescription;
use poker::{Amount, Card, Field, Seat, Table, Unit};
use tracker::metrics::{ObservedStakes, numbers, phrases};

/// The placeholder for an unread field.
pub(super) const UNREAD: &str = "unread";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct MainPanelContent {
    /// False only if hero is known not to be in a hand.
    pub is_in_hand: bool,
    pub hole_cards: Field<Vec<Card>>,
    pub board: Field<Vec<Card>>,
    pub equity: EquityContent,
    pub hand: HandContent,
    pub metrics: Vec<MetricCell>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct EquityContent {
    /// `None` until the odds are computed, or if they cannot be.
    pub percentage: Option<EquityPercentage>,
    /// Such as `vs 2 random hands`.
    pub opponents: String,
    /// Which opponents or pots the equity covers, or else the probabilities of a win and a tie.
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct EquityPercentage {
    pub text: String,
    /// The ends of the bar's two segments, in 0..=1: win, and win plus tie.
    pub bar: [f32; 2],
}

/// Each field lists alternative phrases from the longest to the shortest, and may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct HandContent {
    pub made: Vec<String>,
    pub draws: Vec<String>,
    pub outs: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct MetricCell {
    pub kind: MainPanelItem,
    pub label: &'static str,
    pub value: Field<Option<String>>,
    /// The amount in chips or money, if `value` is in big blinds and the table's unit is not.
    pub chips: Option<String>,
}

impl MainPanelContent {
    /// `odds` must be those of the table's [`Contest`].
    pub fn new(table: &Table, stakes: &ObservedStakes, odds: Option<&Odds>) -> Self {
        let hole_cards =
            table.hero_cards().read().map(|cards| cards.map(Vec::from).unwrap_or_default());
        let is_in_hand = table.to_call() != Field::Read(None);
        let hand = table.describe_hero_hand().read().flatten().filter(|_| is_in_hand);
        Self {
            is_in_hand,
            hole_cards: Field::from_option(hole_cards),
            board: table.board.clone(),
            equity: EquityContent::new(table, stakes, odds),
            hand: hand.as_ref().map(HandContent::new).unwrap_or_default(),
            metrics: build_metric_cells(table, stakes),
        }
    }
}

impl EquityContent {
    fn new(table: &Table, stakes: &ObservedStakes, odds: Option<&Odds>) -> Self {
        let contest = match Contest::from_table(table, stakes.get_big_blind(table)) {
            Field::Read(Some(contest)) => contest,
            // Unread cards have a placeholder of their own.
            Field::Unread
                if table.collect_opponent_cards().is_none() || !table.is_equity_unread() =>
            {
                return Self { detail: format!("seat {UNREAD}"), ..Self::default() };
            }
            _ => return Self::default(),
        };
        let format_percent = |odds: &Odds, probability| match odds.exact {
            true => numbers::format_exact_percent(probability),
            false => numbers::format_sampled_percent(probability),
        };
        let percentage = odds.map(|odds| {
            let equity = format_percent(odds, odds.equity);
            let is_estimate = !odds.exact && !equity.starts_with(['<', '>']);
            let equity = if is_estimate { format!("≈{equity}") } else { equity };
            EquityPercentage { text: equity, bar: [odds.win as f32, (odds.win + odds.tie) as f32] }
        });
        let probabilities = odds.map(|odds| {
            format!(
                "win {}, tie {}",
                format_percent(odds, odds.win),
                format_percent(odds, odds.tie)
            )
        });
        let detail = phrases::describe_equity_scope(&contest).map(str::to_owned).or(probabilities);
        Self { percentage, opponents: contest.to_string(), detail: detail.unwrap_or_default() }
    }
}

impl HandContent {
    fn new(hand: &HandDescription) -> Self {
        let nuts = if hand.is_nuts { " (the nuts)" } else { "" };
        let (name, kind) = (hand.name.to_string(), hand.name.kind.name());
        let short = if kind.len() < name.len() { kind } else { &name };
        let draws = |count| {
            let names: Vec<_> = hand.draws[..count].iter().map(|draw| draw.name()).collect();
            names.join(", ")
        };
        Self {
            made: vec![format!("{name}{nuts}"), format!("{short}{nuts}")],
            draws: (1..=hand.draws.len()).rev().map(draws).collect(),
            outs: hand.outs.as_ref().map(phrases::describe_outs).unwrap_or_default(),
        }
    }

    /// Combines the made hand with its draws. Shorter phrases drop the kicker before they drop a draw.
    pub fn combine_into_one_line(&self) -> Vec<String> {
        let append_draws = |draws| self.made.iter().map(move |made| format!("{made} + {draws}"));
        let mut phrases: Vec<_> = self.draws.iter().flat_map(append_draws).collect();
        phrases.extend(self.made.iter().filter(|_| self.draws.is_empty()).cloned());
        phrases
    }
}

/// Builds the metric cells. A metric with an unread input is omitted, except that the first such
/// cell names the unread input.
fn build_metric_cells(table: &Table, stakes: &ObservedStakes) -> Vec<MetricCell> {
    let amount = |kind, label, amount: Field<Option<Amount>>| {
        let known = amount.read().flatten().filter(|&amount| amount > Amount::ZERO);
        let has_both = table.unit != Unit::BigBlinds && stakes.get_big_blind(table).is_some();
        let chips = known.filter(|_| has_both).map(|amount| table.unit.format(amount));
        let value = amount.map(|amount| amount.map(|amount| format_amount(amount, table, stakes)));
        MetricCell { kind, label, value, chips }
    };
    let number = |kind, label, value: Field<Option<f64>>, format: fn(f64) -> String| MetricCell {
        kind,
        label,
        value: value.map(|value| value.map(format)),
        chips: None,
    };
    let pot_odds = table.compute_pot_odds(stakes.get_big_blind(table));
    let mut cause = find_unread_input(table);
    let derived = [
        amount(MainPanelItem::ToCall, "CALL", table.to_call()),
        number(MainPanelItem::PotOdds, "POT ODDS", pot_odds, numbers::format_exact_percent),
        amount(MainPanelItem::EffectiveStack, "EFF.", table.compute_effective_stack()),
        number(
            MainPanelItem::BetShare,
            "BET/POT",
            table.compute_bet_to_pot_ratio(),
            numbers::format_pot_fraction,
        ),
        number(MainPanelItem::Spr, "SPR", table.compute_spr(), numbers::format_ratio),
        number(MainPanelItem::M, "M", stakes.compute_m_ratio(table), numbers::format_ratio),
    ];
    let explained = derived.into_iter().filter_map(|cell| match cell.value {
        Field::Unread => cause.take().map(|label| MetricCell { label, ..cell }),
        _ => Some(cell),
    });
    explained.chain([amount(MainPanelItem::Pot, "POT", table.pot)]).collect()
}

/// Formats `amount` in big blinds if the big blind is known, and otherwise in the table's unit.
pub(super) fn format_amount(amount: Amount, table: &Table, stakes: &ObservedStakes) -> String {
    match stakes.to_big_blinds(amount, table) {
        Some(count) if table.unit != Unit::BigBlinds && count > 0.0 => {
            numbers::format_big_blinds(count)
        }
        _ => table.unit.format(amount),
    }
}

/// Returns the label of the first unread kind of field that the main panel does not display itself.
fn find_unread_input(table: &Table) -> Option<&'static str> {
    let any = |unread: fn(&Seat) -> bool| table.seats.iter().any(unread);
    [
        (
            "SEAT",
            table.hero_seat.is_unread()
                || table.seats.is_empty()
                || any(|seat| seat.state.is_unread()),
        ),
        ("BET", any(|seat| seat.bet.is_unread())),
        ("STACK", any(|seat| seat.stack.is_unread())),
    ]
    .into_iter()
    .find_map(|(label, unread)| unread.then_some(label))
}
