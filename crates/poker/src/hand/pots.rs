//! Splits the chips into the main pot and side pots, and determines their winners.

use super::action::Street;
use super::betting::{Hand, HandError};
use crate::Amount;
use crate::holding::evaluate_cards;

/// The main pot or a side pot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pot {
    /// The size of the pot, before rake.
    pub amount: Amount,
    /// The indices of the players who can win it, from the left of the button.
    pub contenders: Vec<usize>,
}

impl Hand {
    /// Returns the collected chips as the main pot, followed by each side pot.
    pub fn compute_pots(&self) -> Vec<Pot> {
        let players = self.players();
        let live = || players.iter().enumerate().filter(|(_, player)| !player.has_folded);
        let mut levels: Vec<Amount> = live().map(|(_, player)| player.in_pot).collect();
        levels.sort_unstable();
        levels.dedup();
        let mut pots = Vec::new();
        let mut allocated = Amount::ZERO;
        for &level in &levels {
            // A folded player may have contributed more than any remaining player.
            let is_last = levels.last() == Some(&level);
            let cap_at_level = |in_pot: Amount| if is_last { in_pot } else { in_pot.min(level) };
            let total: Amount =
                players.iter().map(|player| player.dead + cap_at_level(player.in_pot)).sum();
            let contenders = live().filter(|(_, player)| player.in_pot >= level);
            let contenders = contenders.map(|(index, _)| index).collect();
            pots.push(Pot { amount: total.saturating_sub(allocated), contenders });
            allocated = total;
        }
        pots.retain(|pot| pot.amount > Amount::ZERO);
        pots
    }

    /// Returns each player's winnings, after the last bets are collected. The odd chips of a split
    /// pot go to the first winner left of the button.
    pub fn compute_winnings(&self) -> Result<Vec<Amount>, HandError> {
        if self.find_next_turn().is_some() || self.find_highest_bet() > Amount::ZERO {
            return Err(HandError::BettingOpen);
        }
        let mut winnings = vec![Amount::ZERO; self.players().len()];
        let chip = self.stakes().chip.hundredths().max(1);
        for Pot { amount, contenders } in self.compute_pots() {
            let winners = self.find_winners(contenders).ok_or(HandError::CardsUnknown)?;
            let (total, count) = (amount.hundredths(), winners.len() as u64);
            let share = total / chip / count * chip;
            winnings[winners[0]] += Amount::from_hundredths(total - share * count);
            winners.into_iter().for_each(|index| winnings[index] += Amount::from_hundredths(share));
        }
        Ok(winnings)
    }

    /// Returns the `contenders` with the best hand, or `None` if that depends on unknown cards.
    fn find_winners(&self, contenders: Vec<usize>) -> Option<Vec<usize>> {
        if contenders.len() == 1 {
            return Some(contenders);
        }
        let board =
            Some(self.board()).filter(|board| board.len() == Street::River.count_board_cards())?;
        let rank =
            |&index: &usize| Some(evaluate_cards(&[&self.players()[index].cards?, board].concat()));
        let ranks = contenders.iter().map(rank).collect::<Option<Vec<_>>>()?;
        let best = ranks.iter().max()?;
        let winners = contenders.into_iter().zip(&ranks).filter(|&(_, rank)| rank == best);
        Some(winners.map(|(index, _)| index).collect())
    }
}
