//! The equity thread.

use crossbeam_channel::Receiver;

use super::job::EquityJob;
use crate::live::snapshot::Snapshot;

/// Runs the pending jobs of the latest snapshot, and calls `on_result` after each.
pub(in crate::live) fn run_jobs(snapshots: &Receiver<Snapshot>, on_result: impl Fn()) {
    for snapshot in snapshots {
        while let Some(job) = find_next_job(&snapshot).filter(|_| snapshots.is_empty()) {
            job.compute_odds();
            on_result();
        }
    }
}

/// Returns the oldest pending job. Tables on the hero's turn have priority.
pub(in crate::live) fn find_next_job(snapshot: &Snapshot) -> Option<&EquityJob> {
    (snapshot.iter().filter_map(|state| state.stable.as_ref().ok()))
        .filter_map(|stable| Some((stable, stable.get_pending_job()?)))
        .filter(|(_, job)| !job.is_cancelled())
        .min_by_key(|(stable, _)| (!stable.is_hero_turn(), stable.created_at))
        .map(|(_, job)| job)
}
