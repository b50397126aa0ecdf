//! The interface of the samplers.

pub(in crate::equity) use rand::rngs::Xoshiro256PlusPlus as Rng;

use crate::equity::tally::OutcomeTally;

/// The number of deals between two checks of the standard error and for cancellation.
pub(in crate::equity) const BATCH_SIZE: usize = 2048;

pub(super) trait Sampler {
    /// Samples [`BATCH_SIZE`] deals and adds their outcomes to `tally`.
    fn run_batch(&mut self, rng: &mut Rng, tally: &mut OutcomeTally);
}
