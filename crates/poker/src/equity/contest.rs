//! Hero's equity as the HUD shows it: against the players who entered voluntarily, in the pots that
//! hero can win.

use std::fmt;

use super::error::EquityError;
use super::spot::{Opponent, Spot};
use super::tally::Odds;
use crate::{Amount, Field, Seat, Table};

/// Hero's opponents and the pots at stake. It is displayed as `vs 2 random hands`.
#[derive(Clone, Debug, PartialEq)]
pub struct Contest {
    /// Hero against every included opponent, as in the main pot.
    pub spot: Spot,
    /// Which opponents are included.
    pub against: OpponentScope,
    /// The pots that the equity refers to.
    pub pots: Pots,
}

/// The opponents that a contest includes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpponentScope {
    /// One random hand, because nobody has called or raised before the flop.
    OneToCome,
    /// The players who have called, raised or are all in before the flop.
    Callers,
    /// Every player who holds cards after the flop.
    Everyone,
}

/// The pots that hero can win.
#[derive(Clone, Debug, PartialEq)]
pub enum Pots {
    /// There is no side pot.
    One,
    /// The main pot and the side pots, with their sizes after hero's call.
    Several(Vec<ContestedPot>),
    /// Only the main pot is included. The sizes of the side pots are unknown, because a player went
    /// all in on an earlier street or an amount is unread.
    MainOnly,
}

/// The main pot or a side pot of a contest.
#[derive(Clone, Debug, PartialEq)]
pub struct ContestedPot {
    /// The size of the pot.
    pub amount: Amount,
    /// For each of the spot's opponents, whether it can win this pot.
    pub contenders: Vec<bool>,
}

impl Contest {
    /// Returns `None` unless hero is in the hand with face-up cards and an opponent. `big_blind` is
    /// the size known from the title or an earlier frame.
    pub fn from_table(table: &Table, big_blind: Option<Amount>) -> Field<Option<Self>> {
        if table.is_equity_unread() {
            return Field::Unread;
        }
        let Some(full_spot) = Spot::from_table(table) else { return Field::Read(None) };
        Field::from_option(Self::from_full_spot(full_spot, table, big_blind).map(Some))
    }

    /// Restricts `full_spot` to the included opponents. Returns `None` if it is unread who has called.
    fn from_full_spot(full_spot: Spot, table: &Table, big_blind: Option<Amount>) -> Option<Self> {
        let hero = table.hero_seat.read()??;
        let is_opponent =
            |&(index, seat): &(usize, &Seat)| index != hero && seat.holds_cards() == Some(true);
        let mut seats: Vec<_> = table.seats.iter().enumerate().filter(is_opponent).collect();
        let mut against = OpponentScope::Everyone;
        if full_spot.board.is_empty() {
            let callers = table.find_callers(big_blind)?;
            // Cards are revealed only for a showdown.
            seats.retain(|&(index, seat)| callers[index] || seat.cards != Field::Read(None));
            against =
                if seats.is_empty() { OpponentScope::OneToCome } else { OpponentScope::Callers };
        }
        let seats: Vec<_> = seats.into_iter().map(|(_, seat)| seat).collect();
        let opponent =
            |seat: &&Seat| seat.cards.read().flatten().map_or(Opponent::Random, Opponent::Known);
        let opponents = match against {
            OpponentScope::OneToCome => vec![Opponent::Random],
            _ => seats.iter().map(opponent).collect(),
        };
        let pots = compute_pots(table, hero, &seats).unwrap_or(Pots::MainOnly);
        Some(Self { spot: Spot { opponents, ..full_spot }, against, pots })
    }

    /// Computes the odds. `equity` is hero's expected fraction of all pots together; `win` and
    /// `tie` refer to the main pot. The parameters are those of [`Spot::compute_odds`].
    pub fn compute_odds(
        &self,
        seed: u64,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Odds, EquityError> {
        let main = self.spot.compute_odds(seed, is_cancelled)?;
        let Pots::Several(pots) = &self.pots else { return Ok(main) };
        let total: Amount = pots.iter().map(|pot| pot.amount).sum();
        let mut combined = Odds { equity: 0.0, stderr: 0.0, ..main };
        for pot in pots {
            let mut spot = Spot { opponents: Vec::new(), ..self.spot.clone() };
            let mut dead = Vec::new();
            for (opponent, &contends) in self.spot.opponents.iter().zip(&pot.contenders) {
                match opponent {
                    _ if contends => spot.opponents.push(opponent.clone()),
                    Opponent::Known(cards) => dead.extend(cards),
                    _ => {}
                }
            }
            let odds = if spot == self.spot {
                main
            } else {
                spot.compute_odds_with_dead_cards(&dead, seed, is_cancelled)?
            };
            let weight = pot.amount.ratio_to(total).unwrap_or_default();
            combined.equity += weight * odds.equity;
            // The samples share a seed, so their errors may be fully correlated.
            combined.stderr += weight * odds.stderr;
            combined.exact &= odds.exact;
        }
        Ok(combined)
    }
}

/// Returns `None` if the sizes of the pots are unknown.
fn compute_pots(table: &Table, hero: usize, opponents: &[&Seat]) -> Option<Pots> {
    if opponents.len() < 2 {
        return Some(Pots::One);
    }
    // The most that an all-in opponent can win from each bet; `None` for an opponent with chips left.
    let limit = |seat: &&Seat| Some(if seat.is_all_in()? { Some(seat.bet.read()?) } else { None });
    let limits: Vec<Option<Amount>> = opponents.iter().map(limit).collect::<Option<_>>()?;
    if limits.iter().all(Option::is_none) {
        return Some(Pots::One);
    }
    if limits.contains(&Some(Amount::ZERO)) {
        return None;
    }
    let mut bets: Vec<Amount> =
        table.seats.iter().map(|seat| seat.bet.read()).collect::<Option<_>>()?;
    bets[hero] += table.to_call().read()??;
    let mut levels: Vec<Amount> = limits.iter().flatten().map(|&cap| cap.min(bets[hero])).collect();
    levels.extend(limits.contains(&None).then_some(bets[hero]));
    levels.sort_unstable();
    levels.dedup();
    if levels.len() == 1 {
        return Some(Pots::One);
    }
    let collected_pot = table.compute_collected_pot()?;
    let mut allocated = Amount::ZERO;
    let pot = |level: Amount| {
        let total = collected_pot + bets.iter().map(|&bet| bet.min(level)).sum();
        let amount = total.saturating_sub(std::mem::replace(&mut allocated, total));
        let contenders = limits.iter().map(|limit| limit.is_none_or(|cap| cap >= level)).collect();
        ContestedPot { amount, contenders }
    };
    Some(Pots::Several(levels.into_iter().map(pot).collect()))
}

impl fmt::Display for Contest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.spot.opponents.len();
        let random =
            self.spot.opponents.iter().filter(|opponent| **opponent == Opponent::Random).count();
        let hands = if total == 1 { "hand" } else { "hands" };
        f.pad(&match (total - random, random) {
            (0, _) => format!("vs {total} random {hands}"),
            (_, 0) => format!("vs {total} shown {hands}"),
            (shown, _) => format!("vs {shown} shown, {random} random"),
        })
    }
}
