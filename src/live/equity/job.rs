//! One equity computation, shared between the capture thread and the worker.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use poker::Table;
use poker::equity::{Contest, Odds, Spot};
use tracker::metrics::{self, ObservedStakes};

/// Fixed, so that a spot has the same sampled odds whenever it is shown.
const SEED: u64 = 0;

/// The inputs of an equity computation and its result. Since the result is stored with its inputs,
/// it cannot be shown with other cards.
pub(in crate::live) struct EquityJob {
    spot: Spot,
    contest: Option<Contest>,
    is_cancelled: AtomicBool,
    result: OnceLock<EquityResult>,
}

#[derive(Default)]
pub(in crate::live) struct EquityResult {
    pub spot: Option<Odds>,
    pub contest: Option<Odds>,
}

impl EquityJob {
    /// Returns the job for `table`, which is `previous` if the inputs are equal, as after most bets.
    pub fn reuse_or_create(
        table: &Table,
        stakes: &ObservedStakes,
        previous: Option<&Arc<Self>>,
    ) -> Option<Arc<Self>> {
        let spot = Spot::from_table(table)?;
        let contest = Contest::from_table(table, stakes.get_big_blind(table)).read().flatten();
        let reusable = previous.filter(|job| job.spot == spot && job.contest == contest);
        Some(reusable.cloned().unwrap_or_else(|| {
            Arc::new(Self {
                spot,
                contest,
                is_cancelled: AtomicBool::new(false),
                result: OnceLock::new(),
            })
        }))
    }

    pub fn get_result(&self) -> Option<&EquityResult> {
        self.result.get()
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    /// Computes and stores the result, unless the job is cancelled meanwhile.
    pub fn compute_odds(&self) {
        let is_cancelled = || self.is_cancelled();
        let compute_result = || {
            let spot = self.spot.compute_odds(SEED, &is_cancelled).ok();
            let known_odds = spot.map(|odds| (&self.spot, odds));
            let contest = (self.contest.as_ref()).and_then(|contest| {
                metrics::compute_contest_odds(contest, known_odds, SEED, &is_cancelled)
            });
            EquityResult { spot, contest }
        };
        let result = catch_unwind(AssertUnwindSafe(compute_result)).unwrap_or_default();
        if !self.is_cancelled() {
            let _ = self.result.set(result);
        }
    }
}
