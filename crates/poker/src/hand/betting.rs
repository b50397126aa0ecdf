//! The state of a hand and the betting rules.

use std::ops::RangeInclusive;

use super::action::{Action, Limit, Move, Post, Stakes, Street};
use crate::{Amount, Card};

const PLAYER_COUNT_RANGE: RangeInclusive<usize> = 2..=10;
/// In fixed limit, a street has a bet and three raises at most.
const MAX_FIXED_BETS: usize = 4;

/// A player who was dealt in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// The seat's number at the table.
    pub seat: usize,
    /// The hole cards, if they are known.
    pub cards: Option<[Card; 2]>,
    /// The chips before anything was posted.
    pub starting_stack: Amount,
    /// The remaining chips.
    pub stack: Amount,
    /// The bet on this street.
    pub bet: Amount,
    /// The ante, and the called bets of earlier streets.
    pub in_pot: Amount,
    /// The amount posted as a dead blind.
    pub dead: Amount,
    /// Whether the player has folded.
    pub has_folded: bool,
    /// The round's `bet_to_match` just after the player's last action on this street.
    last_matched_bet: Option<Amount>,
}

impl Player {
    /// Creates a player who has not put in any chips.
    pub fn new(seat: usize, stack: Amount, cards: Option<[Card; 2]>) -> Self {
        let zero = Amount::ZERO;
        Self {
            seat,
            cards,
            starting_stack: stack,
            stack,
            bet: zero,
            in_pot: zero,
            dead: zero,
            has_folded: false,
            last_matched_bet: None,
        }
    }

    /// Returns the player's total contribution, excluding returned bets.
    pub fn sum_contributions(&self) -> Amount {
        self.bet + self.in_pot + self.dead
    }

    fn can_act(&self) -> bool {
        !self.has_folded && self.stack > Amount::ZERO
    }
}

/// The legal actions of the player to act, other than folding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// An index into the hand's players.
    pub player: usize,
    /// The amount that a call adds; zero for a check.
    pub to_call: Amount,
    /// The totals that the player may bet or raise to, if any.
    pub raise_to: Option<RangeInclusive<Amount>>,
    /// Whether nobody has bet on this street, so that putting in chips is a bet and not a raise.
    pub is_unopened: bool,
}

impl Turn {
    /// Returns the call, or the check if there is nothing to call.
    pub fn to_call_action(&self) -> Action {
        if self.to_call == Amount::ZERO { Action::Check } else { Action::Call(self.to_call) }
    }

    /// Returns the legal bet or raise that is nearest to `total`, if there is one.
    pub fn to_raise_action(&self, total: Amount) -> Option<Action> {
        let total =
            self.raise_to.as_ref().map(|legal| total.clamp(*legal.start(), *legal.end()))?;
        Some(if self.is_unopened { Action::Bet(total) } else { Action::RaiseTo(total) })
    }
}

/// The reason why an operation on a hand is invalid. The hand is left unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the error messages document the variants")]
pub enum HandError {
    #[error("a hand has 2 to 10 players, but this one has {0}")]
    PlayerCount(usize),
    #[error("the player is not in the hand")]
    NotInHand,
    #[error("it is not the player's turn")]
    OutOfTurn,
    #[error("the player does not have that many chips")]
    BeyondStack,
    #[error("the rules do not allow that action or that size")]
    Illegal,
    #[error("a blind or ante comes after the betting has begun")]
    LatePost,
    #[error("the betting is not over")]
    BettingOpen,
    #[error("the board would have a wrong number of cards")]
    BoardSize,
    #[error("the card {0} is dealt twice")]
    Repeated(Card),
    #[error("a showdown needs five board cards and the cards of all who are in it")]
    CardsUnknown,
}

/// The state of a hand, from before the blinds to the last bet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hand {
    stakes: Stakes,
    players: Vec<Player>,
    board: Vec<Card>,
    street: Street,
    moves: Vec<Move>,
    round: BettingRound,
}

/// The betting on one street.
#[derive(Clone, Debug, PartialEq, Eq)]
struct BettingRound {
    /// The index at which the search for the next player to act starts.
    next: usize,
    /// Before the flop it is at least a full big blind, even if less was posted.
    bet_to_match: Amount,
    min_raise: Amount,
    full_bets: usize,
    is_over: bool,
}

impl BettingRound {
    fn new(street: Street, stakes: Stakes) -> Self {
        let is_preflop = street == Street::Preflop;
        let is_doubled = stakes.limit == Limit::Fixed && street >= Street::Turn;
        Self {
            next: 0,
            bet_to_match: if is_preflop { stakes.big_blind } else { Amount::ZERO },
            min_raise: stakes.big_blind + if is_doubled { stakes.big_blind } else { Amount::ZERO },
            full_bets: usize::from(is_preflop),
            is_over: false,
        }
    }
}

impl Hand {
    /// Creates a hand with nothing posted. `players` are ordered clockwise from the left of the button.
    pub fn new(stakes: Stakes, players: Vec<Player>) -> Result<Self, HandError> {
        if !PLAYER_COUNT_RANGE.contains(&players.len()) {
            return Err(HandError::PlayerCount(players.len()));
        }
        let street = Street::Preflop;
        let board = Vec::new();
        let round = BettingRound::new(street, stakes);
        let moves = Vec::with_capacity(4 * players.len());
        let hand = Self { stakes, players, board, street, moves, round };
        hand.check_distinct_cards(&[])?;
        Ok(hand)
    }

    /// Returns a hand with the same players and hole cards, and nothing posted.
    pub fn to_initial_state(&self) -> Self {
        let reset = |player: &Player| Player::new(player.seat, player.starting_stack, player.cards);
        let players = self.players.iter().map(reset).collect();
        let street = Street::Preflop;
        let round = BettingRound::new(street, self.stakes);
        Self { stakes: self.stakes, players, board: Vec::new(), street, moves: Vec::new(), round }
    }

    /// The betting structure and the blinds.
    pub fn stakes(&self) -> Stakes {
        self.stakes
    }

    /// Clockwise from the left of the button.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The board so far.
    pub fn board(&self) -> &[Card] {
        &self.board
    }

    /// Every action so far, in order.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Returns the total of all contributions, including this street's bets.
    pub fn compute_total_pot(&self) -> Amount {
        self.players.iter().map(Player::sum_contributions).sum()
    }

    /// Returns the highest bet on this street.
    pub fn find_highest_bet(&self) -> Amount {
        self.players.iter().map(|player| player.bet).max().unwrap_or_default()
    }

    /// Whether two players or more have not folded.
    pub fn is_contested(&self) -> bool {
        self.players.iter().filter(|player| !player.has_folded).count() > 1
    }

    /// Whether two players or more still have chips to bet against each other.
    pub fn has_betting(&self) -> bool {
        self.players.iter().filter(|player| player.can_act()).count() > 1
    }

    /// Posts `ante` for every player, and both blinds, each capped at the player's stack. Heads-up,
    /// the button posts the small blind.
    pub fn post_blinds(&mut self, ante: Amount) -> Result<(), HandError> {
        let (small, big) = if self.players.len() == 2 { (1, 0) } else { (0, 1) };
        let antes = (0..self.players.len()).map(|player| (player, Post::Ante, ante));
        let blinds = [
            (small, Post::SmallBlind, self.stakes.small_blind),
            (big, Post::BigBlind, self.stakes.big_blind),
        ];
        for (player, post, amount) in antes.chain(blinds) {
            let amount = amount.min(self.players[player].stack);
            if amount > Amount::ZERO {
                self.record_action(player, Action::Post(post, amount))?;
            }
        }
        Ok(())
    }

    /// Returns the player to act and the legal actions, or `None` if the street's betting is over.
    pub fn find_next_turn(&self) -> Option<Turn> {
        if self.round.is_over || !self.is_contested() {
            return None;
        }
        let count = self.players.len();
        let has_betting = self.has_betting();
        let bet_to_match =
            if has_betting { self.round.bet_to_match } else { self.find_highest_bet() };
        let mut order = (0..count).map(|step| (self.round.next + step) % count);
        let index = order.find(|&index| {
            let player = &self.players[index];
            player.can_act()
                && (player.bet < bet_to_match || (has_betting && player.last_matched_bet.is_none()))
        })?;
        let player = &self.players[index];
        Some(Turn {
            player: index,
            to_call: bet_to_match.saturating_sub(player.bet).min(player.stack),
            raise_to: self.compute_legal_raises(player).filter(|_| has_betting),
            is_unopened: bet_to_match == Amount::ZERO,
        })
    }

    fn compute_legal_raises(&self, player: &Player) -> Option<RangeInclusive<Amount>> {
        let BettingRound { bet_to_match, min_raise, full_bets, .. } = self.round;
        let all_in = player.bet + player.stack;
        let smallest = bet_to_match + min_raise;
        let largest = match self.stakes.limit {
            Limit::No => all_in,
            Limit::Pot => smallest.max(
                bet_to_match + self.compute_total_pot() + bet_to_match.saturating_sub(player.bet),
            ),
            Limit::Fixed if full_bets < MAX_FIXED_BETS => smallest,
            Limit::Fixed => return None,
        };
        // All-ins that add up to less than a full raise do not reopen the betting.
        let is_open =
            player.last_matched_bet.is_none_or(|last_bet| bet_to_match >= last_bet + min_raise);
        (is_open && all_in > bet_to_match).then(|| smallest.min(all_in)..=largest.min(all_in))
    }

    /// Applies `action` if it is legal. Blinds and antes must go through [`Self::record_action`].
    pub fn apply_legal_action(&mut self, player: usize, action: Action) -> Result<(), HandError> {
        let turn = self
            .find_next_turn()
            .filter(|turn| turn.player == player)
            .ok_or(HandError::OutOfTurn)?;
        let is_legal = match action {
            Action::Post(..) => false,
            Action::Fold => true,
            Action::Check | Action::Call(_) => action == turn.to_call_action(),
            Action::Bet(total) | Action::RaiseTo(total) => {
                turn.to_raise_action(total) == Some(action)
            }
        };
        if is_legal { self.record_action(player, action) } else { Err(HandError::Illegal) }
    }

    /// Applies `action` as a site reports it: in any order, and of any size that the player can pay.
    pub fn record_action(&mut self, index: usize, action: Action) -> Result<(), HandError> {
        let player = self.players.get(index).filter(|player| !player.has_folded);
        let player = player.ok_or(HandError::NotInHand)?;
        let paid = match action {
            Action::Post(..) if self.has_betting_begun() => return Err(HandError::LatePost),
            Action::Fold | Action::Check => Amount::ZERO,
            Action::Post(_, amount) | Action::Call(amount) | Action::Bet(amount) => amount,
            Action::RaiseTo(total) if total > player.bet => total.saturating_sub(player.bet),
            Action::RaiseTo(_) => return Err(HandError::Illegal),
        };
        if paid > player.stack {
            return Err(HandError::BeyondStack);
        }
        let player = &mut self.players[index];
        player.stack = player.stack.saturating_sub(paid);
        match action {
            Action::Post(Post::Ante, _) => player.in_pot += paid,
            Action::Post(Post::DeadBlind, _) => player.dead += paid,
            _ => player.bet += paid,
        }
        player.has_folded = action == Action::Fold;
        let is_all_in = paid > Amount::ZERO && player.stack == Amount::ZERO;
        self.advance_round(index, action);
        self.moves.push(Move { street: self.street, player: index, action, is_all_in });
        Ok(())
    }

    fn has_betting_begun(&self) -> bool {
        let has_acted =
            self.moves.last().is_some_and(|last| !matches!(last.action, Action::Post(..)));
        has_acted || self.street != Street::Preflop
    }

    /// Updates the round after the player's chips have moved.
    fn advance_round(&mut self, index: usize, action: Action) {
        let round = &mut self.round;
        let player = &mut self.players[index];
        let raise = player.bet.saturating_sub(round.bet_to_match);
        round.bet_to_match += raise;
        if raise >= round.min_raise {
            (round.min_raise, round.full_bets) = match (self.stakes.limit, action) {
                (Limit::Fixed, _) => (round.min_raise, round.full_bets + 1),
                (_, Action::Post(..)) => (round.bet_to_match, round.full_bets + 1),
                _ => (raise, round.full_bets + 1),
            };
        }
        let is_big_blind =
            |earlier: &Move| matches!(earlier.action, Action::Post(Post::BigBlind, _));
        match action {
            Action::Post(Post::Ante | Post::DeadBlind, _) => return,
            // A player who posts to enter the game keeps the normal turn order.
            Action::Post(Post::SmallBlind | Post::BigBlind, _)
                if self.moves.iter().any(is_big_blind) =>
            {
                return;
            }
            Action::Post(..) => {}
            _ => player.last_matched_bet = Some(round.bet_to_match),
        }
        round.next = index + 1;
    }

    /// Ends the street's betting and moves the bets to the pot. If a bet was uncalled, returns the
    /// player's index and the refunded amount.
    pub fn collect_bets(&mut self) -> Option<(usize, Amount)> {
        self.round.is_over = true;
        let highest = self.find_highest_bet();
        let bettor = self.players.iter().position(|player| player.bet == highest)?;
        let others = self.players.iter().enumerate().filter(|&(index, _)| index != bettor);
        let called = others.map(|(_, player)| player.bet).max()?;
        let uncalled = highest.saturating_sub(called);
        self.players[bettor].stack += uncalled;
        for player in &mut self.players {
            player.in_pot += std::mem::take(&mut player.bet).min(called);
            player.last_matched_bet = None;
        }
        (uncalled > Amount::ZERO).then_some((bettor, uncalled))
    }

    /// Collects the bets, and starts the next street by adding `cards` to the board.
    pub fn deal_street(&mut self, cards: &[Card]) -> Result<(), HandError> {
        let next = Street::ALL.get(self.street as usize + 1).copied();
        let fits = |street: &Street| street.count_board_cards() == self.board.len() + cards.len();
        let street = next.filter(fits).ok_or(HandError::BoardSize)?;
        if self.find_next_turn().is_some() {
            return Err(HandError::BettingOpen);
        }
        self.check_distinct_cards(cards)?;
        self.collect_bets();
        self.board.extend(cards);
        self.street = street;
        self.round = BettingRound::new(street, self.stakes);
        Ok(())
    }

    /// Sets or clears the hole cards of the player at `index`.
    pub fn set_cards(&mut self, index: usize, cards: Option<[Card; 2]>) -> Result<(), HandError> {
        let player = self.players.get_mut(index).ok_or(HandError::NotInHand)?;
        let before = std::mem::replace(&mut player.cards, cards);
        self.check_distinct_cards(&[]).inspect_err(|_| self.players[index].cards = before)
    }

    /// Checks that no card occurs twice among the dealt cards and `new_cards`.
    fn check_distinct_cards(&self, new_cards: &[Card]) -> Result<(), HandError> {
        let holes = self.players.iter().flat_map(|player| player.cards.iter().flatten());
        let repeated = Card::find_duplicate(holes.chain(&self.board).chain(new_cards));
        repeated.map_or(Ok(()), |card| Err(HandError::Repeated(card)))
    }
}
