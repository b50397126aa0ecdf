//! Monte Carlo estimation: samples batches of random deals until the standard error is small enough.

mod range_dealer;
mod ranges;
mod sampler;
mod scalar;
#[cfg(target_arch = "x86_64")]
mod vector;

use rand::SeedableRng;
pub(super) use range_dealer::RangeDealer;
use sampler::Sampler;
pub(super) use sampler::{BATCH_SIZE, Rng};

use super::deal::Deal;
use super::error::EquityError;
use super::tally::{Odds, OutcomeTally};

const TARGET_STDERR: f64 = 0.001;
/// A smaller sample may have missed a rare outcome, and would then underestimate its error.
const MIN_SAMPLES: f64 = 16_384.0;
/// Sampling fails once the number of deals exceeds this multiple of the effective sample size plus
/// [`SAMPLE_SIZE_OFFSET`].
const MAX_DEALS_PER_SAMPLE: f64 = 500.0;
const SAMPLE_SIZE_OFFSET: f64 = 500.0;
/// A few seconds of work. Only many ranges that compete for a few cards reach this limit.
const MAX_DEALS: usize = 6_000_000;

/// The implementation that samples against random and known hands. Ranges have their own sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// AVX2 if the processor supports it, and otherwise scalar code.
    Fastest,
    /// Portable scalar code.
    Scalar,
}

impl Kernel {
    fn create_sampler<'a>(self, deal: &'a Deal) -> Box<dyn Sampler + 'a> {
        if !deal.ranges.is_empty() {
            return Box::new(ranges::RangeSampler::new(deal));
        }
        #[cfg(target_arch = "x86_64")]
        if let (Self::Fastest, Some(vector)) = (self, vector::VectorSampler::new(deal)) {
            return Box::new(vector);
        }
        Box::new(scalar::ScalarSampler::new(deal))
    }
}

/// Samples until the standard error is small enough, or for [`MAX_DEALS`] deals.
pub(super) fn estimate_odds(
    deal: &Deal,
    seed: u64,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Odds, EquityError> {
    let mut sampler = Kernel::Fastest.create_sampler(deal);
    let mut rng = Rng::seed_from_u64(seed);
    let mut tally = OutcomeTally::default();
    let mut deal_count = 0;
    while !is_cancelled() {
        sampler.run_batch(&mut rng, &mut tally);
        deal_count += BATCH_SIZE;
        if should_stop_sampling(std::slice::from_ref(&tally), deal_count, 0.0)? {
            return tally.to_estimated_odds().ok_or(EquityError::Undealable);
        }
    }
    Err(EquityError::Cancelled)
}

/// Returns whether to stop after `deal_count` deals. `tallies` has one entry per player, all for
/// the same deals.
pub(super) fn should_stop_sampling(
    tallies: &[OutcomeTally],
    deal_count: usize,
    min_samples: f64,
) -> Result<bool, EquityError> {
    let samples = tallies.first().map_or(0.0, OutcomeTally::compute_effective_sample_size);
    let is_precise =
        |odds: Odds| odds.stderr <= TARGET_STDERR && samples >= MIN_SAMPLES.max(min_samples);
    let is_done = |tally: &OutcomeTally| {
        tally.to_estimated_odds().is_some_and(|odds| is_precise(odds) || deal_count >= MAX_DEALS)
    };
    if tallies.iter().all(is_done) {
        return Ok(true);
    }
    if deal_count as f64 > (samples + SAMPLE_SIZE_OFFSET) * MAX_DEALS_PER_SAMPLE {
        return Err(EquityError::Undealable);
    }
    Ok(false)
}

/// Samples a fixed number of deals, rounded up to whole batches.
pub(super) fn sample_fixed_count(
    deal: &Deal,
    kernel: Kernel,
    deal_count: usize,
    seed: u64,
) -> Result<Odds, EquityError> {
    let mut sampler = kernel.create_sampler(deal);
    let mut rng = Rng::seed_from_u64(seed);
    let mut tally = OutcomeTally::default();
    for _ in 0..deal_count.div_ceil(BATCH_SIZE) {
        sampler.run_batch(&mut rng, &mut tally);
    }
    tally.to_estimated_odds().ok_or(EquityError::Undealable)
}
