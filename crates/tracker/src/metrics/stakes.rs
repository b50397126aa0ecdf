//! The blinds of a table, from its window title and from the posted bets.

use poker::{Amount, Blinds, Field, Table, Unit};

/// What is known about the forced bets of the current hand. The default value knows none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ObservedStakes {
    /// The blinds in the window title.
    pub title_blinds: Option<Blinds>,
    /// Whether the window title is that of a tournament.
    pub is_tournament: bool,
    /// The big blind that was posted in this hand, with the table's unit.
    posted_big_blind: Option<(Amount, Unit)>,
}

impl ObservedStakes {
    /// Creates the stakes that a window title states.
    pub fn new(title_blinds: Option<Blinds>, is_tournament: bool) -> Self {
        Self { title_blinds, is_tournament, posted_big_blind: None }
    }

    /// Merges the title's stakes with the bets on `table` and with `previous`, the stakes observed
    /// earlier in the same hand.
    ///
    /// A tournament's title shows the next level while a hand at the old level is still in
    /// progress, so the posted blind takes precedence.
    pub(crate) fn merge_with_hand(self, table: &Table, previous: Option<Self>) -> Self {
        let posted_big_blind = table.infer_big_blind().map(|amount| (amount, table.unit));
        let is_preflop = table.board.as_ref().read().is_some_and(Vec::is_empty);
        let earlier_blinds =
            previous.filter(|_| !is_preflop).and_then(|stakes| stakes.title_blinds);
        Self {
            title_blinds: earlier_blinds.or(self.title_blinds),
            posted_big_blind: posted_big_blind
                .or(previous.and_then(|stakes| stakes.posted_big_blind)),
            ..self
        }
    }

    /// Returns the big blind in the table's unit.
    pub fn get_big_blind(&self, table: &Table) -> Option<Amount> {
        let posted = self.posted_big_blind.filter(|&(_, unit)| unit == table.unit);
        let titled = self.title_blinds.map(|blinds| blinds.big);
        table.infer_big_blind().or(posted.map(|(amount, _)| amount)).or(titled)
    }

    /// Returns the title's blinds, unless a different big blind was posted.
    pub(crate) fn get_blinds(&self, table: &Table) -> Option<Blinds> {
        let is_consistent = |blinds: &Blinds| self.get_big_blind(table) == Some(blinds.big);
        self.title_blinds.filter(|blinds| table.unit == Unit::BigBlinds || is_consistent(blinds))
    }

    /// Converts `amount` to big blinds, if the big blind is known.
    pub fn to_big_blinds(&self, amount: Amount, table: &Table) -> Option<f64> {
        amount.ratio_to(self.get_big_blind(table)?)
    }

    /// Returns hero's M; `None` outside tournaments, or if the blinds are unknown.
    pub fn compute_m_ratio(&self, table: &Table) -> Field<Option<f64>> {
        let blinds = self.get_blinds(table).filter(|_| self.is_tournament);
        blinds.map_or(Field::Read(None), |blinds| table.compute_m_ratio(blinds))
    }
}
