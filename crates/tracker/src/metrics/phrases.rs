//! The phrases that the main panel and `read` both use.

use super::numbers;
use poker::equity::{Contest, OpponentScope, Pots};
use poker::holding::Outs;

/// Describes which opponents or pots the equity of `contest` covers; `None` if it covers all.
pub fn describe_equity_scope(contest: &Contest) -> Option<&'static str> {
    match (&contest.pots, contest.against) {
        (Pots::MainOnly, _) => Some("in the main pot"),
        (Pots::Several(_), _) => Some("in the pots you can win"),
        (_, OpponentScope::OneToCome) => Some("as nobody has called"),
        (_, OpponentScope::Callers) => Some("that called or raised"),
        (_, OpponentScope::Everyone) => None,
    }
}

/// Returns alternative descriptions of `outs`, from the longest to the shortest; empty if there are
/// no outs.
pub fn describe_outs(outs: &Outs) -> Vec<String> {
    let count = match outs.cards.len() {
        0 => return Vec::new(),
        1 => "1 out".to_owned(),
        count => format!("{count} outs"),
    };
    let probabilities = [outs.by_next_card, outs.by_river];
    let [next, river] = probabilities.map(numbers::format_exact_percent);
    if outs.by_river <= outs.by_next_card {
        return vec![format!("{count}: {river} on the river")];
    }
    let [rounded_next, rounded_river] = probabilities.map(numbers::format_sampled_percent);
    vec![
        format!("{count}: {next} next card, {river} by river"),
        format!("{count}: {rounded_next} next, {rounded_river} by river"),
    ]
}
