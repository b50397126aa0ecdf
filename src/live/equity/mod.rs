//! Computes equities off the capture thread. A [`job`] belongs to a table state, and the [`worker`]
//! runs the pending jobs of the latest snapshot.

pub(super) mod job;
pub(super) mod worker;
