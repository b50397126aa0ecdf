//! Deals consecutive hands, as the steps that an observer would see.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::players::{self, PlayStyle};
use super::step::Step;
use poker::hand::{Action, Hand, HandError, Limit, Player, Stakes, Street, Turn};
use poker::position::Lineup;
use poker::{Amount, Card, Field, Seat, SeatState, Table};

const STAKES: Stakes = Stakes {
    limit: Limit::No,
    small_blind: from_chips(50),
    big_blind: from_chips(100),
    chip: from_chips(1),
};

const ACTION_TIME: Duration = Duration::from_millis(900);
const NEW_CARDS_TIME: Duration = Duration::from_millis(1800);
/// Long enough to read the whole HUD.
const HERO_TURN_TIME: Duration = Duration::from_millis(4500);

/// A player whose stack leaves this range buys in again.
const STACK_RANGE: RangeInclusive<Amount> = from_chips(1500)..=from_chips(40_000);

/// An endless game. The same seed gives the same steps.
#[derive(Clone, Debug)]
pub struct Game {
    rng: Xoshiro256PlusPlus,
    hero: usize,
    stacks: Vec<Amount>,
    /// The seat that is empty or sitting out.
    away: Option<(usize, SeatState)>,
    dealer: usize,
    hand_count: usize,
    has_styles: bool,
    queue: VecDeque<Step>,
}

impl Game {
    /// Creates a game of six seats, with hero at the bottom.
    pub fn new(seed: u64) -> Self {
        Self::create_seated(seed, 6, 0)
    }

    /// Returns `None` unless `seats` is 2 to 10 and `hero` is less than `seats`.
    pub fn with_seats(seed: u64, seats: usize, hero: usize) -> Option<Self> {
        ((2..=10).contains(&seats) && hero < seats).then(|| Self::create_seated(seed, seats, hero))
    }

    /// Gives each seat its own playing style.
    pub(super) fn with_styles(self) -> Self {
        Self { has_styles: true, ..self }
    }

    /// Converts the game into an iterator over its finished hands.
    pub fn into_hands(mut self) -> impl Iterator<Item = Hand> {
        std::iter::from_fn(move || {
            self.queue.clear();
            self.play_hand().ok()
        })
    }

    fn create_seated(seed: u64, seats: usize, hero: usize) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let dealer = rng.random_range(0..seats);
        let (stacks, queue) = (vec![Amount::ZERO; seats], VecDeque::new());
        Self { rng, hero, stacks, away: None, dealer, hand_count: 0, has_styles: false, queue }
    }

    fn play_hand(&mut self) -> Result<Hand, HandError> {
        self.update_seating();
        let mut deck: Vec<Card> = Card::iter_deck().collect();
        deck.shuffle(&mut self.rng);
        let (board, holes) = deck.split_at(5);
        let players = (self.iter_active_seats_after(self.dealer).zip(holes.chunks(2)))
            .map(|(seat, cards)| Player::new(seat, self.stacks[seat], cards.try_into().ok()));
        let mut hand = Hand::new(STAKES, players.collect())?;
        hand.post_blinds(Amount::ZERO)?;

        let mut face_up = false;
        for street in Street::ALL {
            if street != Street::Preflop {
                hand.deal_street(&board[hand.board().len()..street.count_board_cards()])?;
            }
            self.queue.push_back(self.build_step(&hand, face_up, NEW_CARDS_TIME));
            self.play_street(&mut hand)?;
            hand.collect_bets();
            if !hand.is_contested() {
                break;
            }
            if !face_up && (street == Street::River || !hand.has_betting()) {
                face_up = true;
                self.queue.push_back(self.build_step(&hand, face_up, NEW_CARDS_TIME * 2));
            }
        }
        for (player, won) in hand.players().iter().zip(hand.compute_winnings()?) {
            self.stacks[player.seat] = player.stack + won;
        }
        self.queue
            .push_back(Step { finished: Some(Box::new(hand.clone())), ..self.build_empty_step() });
        self.hand_count += 1;
        Ok(hand)
    }

    /// Between hands, players leave, join and buy in, and the button moves.
    fn update_seating(&mut self) {
        let seats = self.stacks.len();
        if seats > 3 && self.hand_count.is_multiple_of(2) {
            let states = [SeatState::SittingOut, SeatState::Empty];
            let seat = (0..seats).filter(|&seat| seat != self.hero).choose(&mut self.rng);
            self.away = seat.zip(states.get(self.hand_count / 2 % 3).copied());
        }
        for stack in self.stacks.iter_mut().filter(|stack| !STACK_RANGE.contains(stack)) {
            *stack =
                from_chips(50 * self.rng.random_range(60..=260) + self.rng.random_range(0..50));
        }
        self.dealer = self.iter_active_seats_after(self.dealer).next().unwrap_or(self.hero);
    }

    /// Iterates over the seats that are not away, clockwise from the one after `seat`.
    fn iter_active_seats_after(&self, seat: usize) -> impl Iterator<Item = usize> + use<> {
        let (seats, away) = (self.stacks.len(), self.away.map(|(seat, _)| seat));
        (1..=seats)
            .map(move |step| (seat + step) % seats)
            .filter(move |&candidate| Some(candidate) != away)
    }

    fn play_street(&mut self, hand: &mut Hand) -> Result<(), HandError> {
        while let Some(turn) = hand.find_next_turn() {
            let seat = hand.players()[turn.player].seat;
            if seat == self.hero {
                let mut step = self.build_step(hand, false, HERO_TURN_TIME);
                step.table.hero_turn = Field::Read(true);
                self.queue.push_back(Step { buttons: build_button_captions(&turn), ..step });
            }
            let style = if self.has_styles {
                PlayStyle::from_seat(seat)
            } else {
                PlayStyle::default_for(seat == self.hero)
            };
            let action = players::choose_action(hand, &turn, style, &mut self.rng);
            hand.apply_legal_action(turn.player, action)?;
            let action = Some((seat, get_plate_word(action)));
            self.queue.push_back(Step { action, ..self.build_step(hand, false, ACTION_TIME) });
        }
        Ok(())
    }

    /// Builds a step with no cards and no chips on the table.
    fn build_empty_step(&self) -> Step {
        let seats = self.stacks.iter().enumerate().map(|(index, &stack)| {
            let away = self.away.filter(|&(seat, _)| seat == index).map(|(_, state)| state);
            Seat::new(
                Field::Read(away.unwrap_or(SeatState::NoCards)),
                Field::Read(away.is_none().then_some(stack)),
                Field::Read(Amount::ZERO),
                Field::Read(None),
            )
        });
        let mut table = Table {
            hero_seat: Field::Read(Some(self.hero)),
            hero_turn: Field::Read(false),
            board: Field::Read(Vec::new()),
            pot: Field::Read(None),
            dealer: Field::Read(Some(self.dealer)),
            seats: seats.collect(),
            ..Table::default()
        };
        table.set_positions(Lineup::from_table(&table).as_ref());
        Step {
            table,
            hand: self.hand_count,
            names: (0..self.stacks.len())
                .map(|seat| players::get_name(seat, seat == self.hero).into())
                .collect(),
            hold: ACTION_TIME,
            action: None,
            buttons: [None; 3],
            finished: None,
        }
    }

    fn build_step(&self, hand: &Hand, face_up: bool, hold: Duration) -> Step {
        let mut step = Step { hold, ..self.build_empty_step() };
        step.table.board = Field::Read(hand.board().to_vec());
        step.table.pot = Field::Read(Some(hand.compute_total_pot()));
        for player in hand.players() {
            let seat = &mut step.table.seats[player.seat];
            seat.stack = Field::Read(Some(player.stack));
            seat.bet = Field::Read(player.bet);
            if !player.has_folded {
                seat.state = Field::Read(SeatState::InHand);
                seat.cards =
                    Field::Read(player.cards.filter(|_| face_up || player.seat == self.hero));
            }
        }
        let lineup = Lineup::from_table(&step.table);
        step.table.set_positions(lineup.as_ref());
        step
    }
}

impl Iterator for Game {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.queue.is_empty() {
            self.play_hand().inspect_err(|error| log::error!("the demo ends: {error}")).ok()?;
        }
        self.queue.pop_front()
    }
}

fn get_plate_word(action: Action) -> &'static str {
    match action {
        Action::Post(..) => "Post",
        Action::Fold => "Fold",
        Action::Check => "Check",
        Action::Call(_) => "Call",
        Action::Bet(_) => "Bet",
        Action::RaiseTo(_) => "Raise",
    }
}

fn build_button_captions(turn: &Turn) -> [Option<(&'static str, Option<Amount>)>; 3] {
    let call = (
        get_plate_word(turn.to_call_action()),
        Some(turn.to_call).filter(|&owed| owed > Amount::ZERO),
    );
    let raise = if turn.is_unopened { "Bet" } else { "Raise To" };
    let raise = turn.raise_to.as_ref().map(|totals| (raise, Some(*totals.start())));
    [Some(("Fold", None)), Some(call), raise]
}

const fn from_chips(count: u64) -> Amount {
    Amount::from_hundredths(100 * count)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// Plays 1,500 steps at each table size from 2 to 9 seats.
    fn play_games() -> impl Iterator<Item = Vec<Step>> {
        (2..=9).map(|seats| Game::with_seats(7, seats, seats / 3).unwrap().take(1500).collect())
    }

    fn sum_bets(table: &Table) -> Amount {
        table.seats.iter().filter_map(|seat| seat.bet.read()).sum()
    }

    #[test]
    fn the_seed_determines_the_game() {
        let steps = |seed| Game::new(seed).take(100).collect::<Vec<_>>();
        assert_eq!(steps(1), steps(1));
        assert_ne!(steps(1), steps(2));
    }

    #[test]
    fn every_action_is_legal() {
        assert!(play_games().all(|steps| steps.len() == 1500));
    }

    #[test]
    fn impossible_tables_are_refused() {
        for (seats, hero) in [(0, 0), (1, 0), (11, 0), (6, 6)] {
            assert!(Game::with_seats(1, seats, hero).is_none());
        }
    }

    #[test]
    fn chips_are_conserved_within_a_hand() {
        let total = |Step { table, .. }: &Step| -> Amount {
            let stacks = table.seats.iter().map(|seat| seat.stack);
            stacks.chain([table.pot]).filter_map(|amount| amount.read().flatten()).sum()
        };
        for steps in play_games() {
            for pair in steps.windows(2).filter(|pair| pair[0].hand == pair[1].hand) {
                assert_eq!(total(&pair[0]), total(&pair[1]), "{pair:?}");
            }
        }
    }

    #[test]
    fn every_step_is_a_possible_table() {
        for Step { table, .. } in play_games().flatten() {
            let mut cards = table.board.clone().read().unwrap();
            assert!(matches!(cards.len(), 0 | 3..=5));
            cards.extend(
                table.seats.iter().filter_map(|seat| seat.cards.read().flatten()).flatten(),
            );
            assert_eq!(cards.iter().collect::<HashSet<_>>().len(), cards.len(), "{table:?}");
            assert!(sum_bets(&table) <= table.pot.read().flatten().unwrap_or_default());
            if table.hero_turn == Field::Read(true) {
                assert!(table.to_call().read().flatten().is_some(), "{table:?}");
            }
            let dealt_in = table.seats.iter().map(|seat| seat.stack != Field::Read(None));
            let expected_positions =
                Lineup::new(table.dealer.read().flatten().unwrap(), dealt_in).compute_positions();
            for (seat, expected) in table.seats.iter().zip(expected_positions) {
                assert!([Field::Unread, expected].contains(&seat.position), "{table:?}");
            }
        }
    }

    #[test]
    fn a_short_game_has_every_action_and_seat_state() {
        let steps: Vec<Step> = Game::new(1).take_while(|step| step.hand < 12).collect();
        let words: HashSet<_> = steps.iter().filter_map(|step| Some(step.action?.1)).collect();
        assert_eq!(words, HashSet::from(["Fold", "Check", "Call", "Bet", "Raise"]));
        let opponent_seats = || steps.iter().flat_map(|step| &step.table.seats[1..]);
        assert_eq!(opponent_seats().map(|seat| seat.state).collect::<HashSet<_>>().len(), 4);
        let all_in = |seat: &Seat| seat.stack == Field::Read(Some(Amount::ZERO));
        assert!(opponent_seats().any(|seat| all_in(seat) && seat.cards != Field::Read(None)));
    }
}
