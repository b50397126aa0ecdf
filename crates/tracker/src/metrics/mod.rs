//! The metrics of the hand in play, for the overlay, `read` and the JSON output.

pub mod numbers;
pub mod phrases;
mod report;
mod stakes;

pub use report::MetricsReport;
pub use stakes::ObservedStakes;

use poker::equity::{Contest, Odds, Pots, Spot};

/// Computes the odds of `contest`, or reuses the `known` odds if they are for the same spot and one
/// pot. Returns `None` if the computation fails or `is_cancelled` returns true.
pub fn compute_contest_odds(
    contest: &Contest,
    known: Option<(&Spot, Odds)>,
    seed: u64,
    is_cancelled: &dyn Fn() -> bool,
) -> Option<Odds> {
    let is_same = |spot: &Spot| *spot == contest.spot && !matches!(contest.pots, Pots::Several(_));
    let known = known.filter(|(spot, _)| is_same(spot)).map(|(_, odds)| odds);
    known.or_else(|| contest.compute_odds(seed, is_cancelled).ok())
}
