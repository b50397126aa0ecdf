//! A finished hand: its betting, players, table and payouts.

use poker::hand::{Action, Hand, HandError, Limit, Post};
use poker::{Amount, Card, Position, position};

use crate::time::HandTime;

/// Cash game or tournament, for real or play money. Each has its own statistics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the variant names are self-explanatory")]
pub enum GameKind {
    Cash,
    Tournament,
    PlayMoney,
    PlayMoneyTournament,
}

impl GameKind {
    /// Indexed by the value in the database.
    pub const ALL: [Self; 4] =
        [Self::Cash, Self::Tournament, Self::PlayMoney, Self::PlayMoneyTournament];

    /// Returns the name in JSON and on the command line.
    pub fn as_str(self) -> &'static str {
        ["cash", "tournament", "play-money", "play-money-tournament"][self as usize]
    }
}

/// The class of a table's seat count. Each has its own statistics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TableSize {
    /// Two seats.
    HeadsUp,
    /// Three to six seats.
    Short,
    /// Seven or more seats.
    Full,
}

impl TableSize {
    /// Indexed by the value in the database.
    pub const ALL: [Self; 3] = [Self::HeadsUp, Self::Short, Self::Full];

    /// Classifies a table with `seats` seats.
    pub fn from_seat_count(seats: usize) -> Self {
        match seats {
            ..=2 => Self::HeadsUp,
            3..=6 => Self::Short,
            _ => Self::Full,
        }
    }

    /// Returns the name in JSON and on the command line.
    pub fn as_str(self) -> &'static str {
        ["heads-up", "short", "full"][self as usize]
    }
}

/// The table of a hand. Seat indices start at 0 here, and at 1 in a history's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableInfo {
    /// `Halley II`, or `3500000001 12` in a tournament.
    pub name: String,
    /// The number of seats, empty ones included.
    pub seats: usize,
    /// The seat that has the button.
    pub button: usize,
    /// The kind of game.
    pub kind: GameKind,
    /// The currency code of the amounts, such as `USD`; `None` for chips.
    pub currency: Option<&'static str>,
    /// The tournament's number.
    pub tournament: Option<u64>,
}

/// The site's currency codes and symbols. The database stores indices into this array.
pub(crate) const CURRENCIES: [(&str, char); 6] =
    [("USD", '$'), ("EUR", '€'), ("GBP", '£'), ("CNY", '¥'), ("INR", '₹'), ("CAD", '$')];

/// A player who was dealt in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Participant {
    /// The screen name.
    pub name: String,
    /// Whether the player was sitting out when the hand began.
    pub is_sitting_out: bool,
    /// The amount won from the pots.
    pub collected: Amount,
    /// The amount paid for cashing out, after the site's fee.
    pub cash_out: Option<Amount>,
}

/// One finished hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandRecord {
    /// The site's hand number.
    pub id: u64,
    /// The start time.
    pub time: HandTime,
    /// The table.
    pub table: TableInfo,
    /// The betting and the known cards, with the last bets collected.
    pub hand: Hand,
    /// Parallel to the players of `hand`.
    pub participants: Vec<Participant>,
    /// The seats and names of a tournament's players who were not dealt in.
    pub not_dealt_in: Vec<(usize, String)>,
    /// The index of the player who saved the history; `None` for an observed hand.
    pub hero: Option<usize>,
    /// All cards of the second board if the hand was run twice, otherwise empty.
    pub second_board: Vec<Card>,
    /// The amount that the site took from the pot.
    pub rake: Amount,
}

impl HandRecord {
    /// Builds the record that the player in seat `hero` would receive of a finished `hand` whose
    /// cards are all known. There is no rake, and every hand is shown at a showdown. `get_name`
    /// maps a seat index to a screen name.
    pub fn from_finished_hand(
        (id, time): (u64, HandTime),
        table: TableInfo,
        mut hand: Hand,
        hero: usize,
        get_name: impl Fn(usize) -> String,
    ) -> Result<Self, HandError> {
        let participant = |(player, collected): (&poker::hand::Player, _)| Participant {
            name: get_name(player.seat),
            is_sitting_out: false,
            collected,
            cash_out: None,
        };
        let participants =
            hand.players().iter().zip(hand.compute_winnings()?).map(participant).collect();
        let hero = hand.players().iter().position(|player| player.seat == hero);
        for index in (0..hand.players().len()).filter(|&index| Some(index) != hero) {
            if hand.players()[index].has_folded || !hand.is_contested() {
                hand.set_cards(index, None)?;
            }
        }
        Ok(Self {
            id,
            time,
            table,
            hand,
            participants,
            not_dealt_in: Vec::new(),
            hero,
            second_board: Vec::new(),
            rake: Amount::ZERO,
        })
    }

    /// Returns the stack of player `index` after the hand.
    pub fn compute_finishing_stack(&self, index: usize) -> Amount {
        let Participant { collected, cash_out, .. } = self.participants[index];
        self.hand.players()[index].stack + collected + cash_out.unwrap_or_default()
    }

    /// Returns the net result of player `index`, in hundredths.
    pub fn compute_net(&self, index: usize) -> i64 {
        let before = self.hand.players()[index].starting_stack;
        self.compute_finishing_stack(index)
            .hundredths()
            .wrapping_sub(before.hundredths())
            .cast_signed()
    }

    /// Returns the index of the first player who posted `post`.
    pub(crate) fn find_poster(&self, post: Post) -> Option<usize> {
        let mut moves = self.hand.moves().iter();
        Some(
            moves
                .find(|entry| matches!(entry.action, Action::Post(kind, _) if kind == post))?
                .player,
        )
    }

    /// Returns the index of hero's opponent who invested most. Ties prefer one who did not fold.
    pub fn find_main_opponent(&self) -> Option<usize> {
        let hero = self.hero?;
        let opponents = self.hand.players().iter().enumerate().filter(|&(index, _)| index != hero);
        Some(
            opponents.max_by_key(|(_, player)| (player.sum_contributions(), !player.has_folded))?.0,
        )
    }

    /// Returns each player's position.
    pub fn compute_positions(&self) -> Vec<Position> {
        let players = self.hand.players();
        let has_button = players.last().is_some_and(|last| last.seat == self.table.button);
        position::list_positions(
            players.len(),
            has_button,
            self.find_poster(Post::BigBlind) == Some(0),
        )
    }
}

/// Returns the limit's name in JSON.
pub(crate) fn get_limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::No => "no-limit",
        Limit::Pot => "pot-limit",
        Limit::Fixed => "fixed-limit",
    }
}

/// Returns a sort key that is lower for a position that acts earlier preflop.
pub(crate) fn get_preflop_order(position: Position) -> u8 {
    (position as u8).wrapping_sub(Position::UnderTheGun as u8)
}
