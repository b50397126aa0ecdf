//! The equity at which a call breaks even.

use crate::Amount;
use crate::hand::Hand;

/// Returns `call` as a fraction of the pot that the caller can win, the call included.
///
/// `caller_total` is the caller's contribution after the call. Whatever any of `contributions`
/// exceeds it by is in `pot`, but goes to a side pot or back to its owner.
pub(crate) fn compute_required_equity(
    call: Amount,
    pot: Amount,
    caller_total: Amount,
    contributions: impl Iterator<Item = Amount>,
) -> Option<f64> {
    let excess = contributions.map(|amount| amount.saturating_sub(caller_total)).sum();
    call.ratio_to(pot.saturating_sub(excess) + call)
}

impl Hand {
    /// Returns the equity, in 0..=1, at which the player at `player_index` breaks even by paying
    /// `call`. Returns `None` if there is no such player, or if the pot would be empty.
    pub fn compute_required_equity(&self, player_index: usize, call: Amount) -> Option<f64> {
        let caller = self.players().get(player_index)?;
        let pot = self.players().iter().map(|player| player.sum_contributions()).sum();
        let contributions = self.players().iter().map(|player| player.in_pot + player.bet);
        compute_required_equity(call, pot, caller.in_pot + caller.bet + call, contributions)
    }
}
