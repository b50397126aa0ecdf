//! The readings of one hand, and their comparison with the hand's history.

use std::time::{Duration, SystemTime};

use super::seating::find_rotation_by_hero;
use history::{HandRecord, ReadingComparison};
use poker::hand::ReplayEvent;
use poker::{Amount, Card, Field, Table, Unit};

/// The score for each of [`Comparison::PARTS`] that agrees, and the minimum total for a match. The
/// stacks and the button agree by chance too often to suffice alone.
const PART_SCORES: [u32; 4] = [4, 4, 1, 2];
const MIN_MATCH_SCORE: u32 = 3;
/// The minimum duration of a hand, and the maximum delay between its end and its history.
const MIN_HAND_DURATION: Duration = Duration::from_secs(3);
const MAX_WRITING_DELAY: Duration = Duration::from_secs(5);
/// The maximum by which a file's modification time lags behind the clock.
const FILE_TIME_TOLERANCE: Duration = Duration::from_secs(2);
/// The client shows big blinds with one decimal.
const BIG_BLIND_ROUNDING: f64 = 0.1;
/// The client may abbreviate a stack from this size on, as in `22.7M`, with a bounded relative error.
const MIN_ABBREVIATED_STACK: Amount = Amount::from_hundredths(100 * 1_000_000);
const MAX_ABBREVIATION_ERROR: f64 = 0.1;

pub(super) struct WatchedHand {
    /// The sequence number of the hand within its window.
    pub number: u64,
    /// The profile that read the hand, or `None` if it changed during the hand.
    profile: Option<String>,
    started_at: SystemTime,
    ended_at: Option<SystemTime>,
    /// The first reading of the longest board.
    board: Vec<Card>,
    /// The first reading of the hero's hole cards.
    cards: Option<[Card; 2]>,
    /// The table at the hero's first turn, when no animation is running.
    first_turn_table: Option<Table>,
}

impl WatchedHand {
    pub fn new(number: u64, profile: &str, started_at: SystemTime) -> Self {
        let profile = Some(profile.to_owned());
        Self {
            number,
            profile,
            started_at,
            ended_at: None,
            board: Vec::new(),
            cards: None,
            first_turn_table: None,
        }
    }

    pub fn observe(&mut self, table: &Table, profile: &str) {
        self.profile.take_if(|first_profile| first_profile != profile);
        if let Some(board) =
            table.board.as_ref().read().filter(|board| board.len() > self.board.len())
        {
            self.board.clone_from(board);
        }
        let cards = table.hero_cards().read().flatten();
        if table.hero_turn == Field::Read(true) && self.first_turn_table.is_none() {
            self.first_turn_table = Some(table.clone());
            self.cards = cards.or(self.cards);
        }
        self.cards = self.cards.or(cards);
    }

    /// Records the end time, unless one is recorded already.
    pub fn mark_ended(&mut self, now: SystemTime) {
        self.ended_at.get_or_insert(now);
    }

    /// Scores the evidence that `record` is this hand's history. `None` is below `MIN_MATCH_SCORE`.
    pub fn score_match(&self, record: &HandRecord, written_at: SystemTime) -> Option<u32> {
        let agreeing = self
            .compare_parts(record)
            .into_iter()
            .zip(PART_SCORES)
            .filter(|(agrees, _)| *agrees == Some(true));
        let score = agreeing.map(|(_, score)| score).sum();
        (score >= MIN_MATCH_SCORE && self.started_at <= written_at + FILE_TIME_TOLERANCE)
            .then_some(score)
    }

    /// Whether a history written at `written_at` fits by time. This matches a fully misread hand.
    pub fn matches_end_time(&self, written_at: SystemTime) -> bool {
        self.started_at + MIN_HAND_DURATION <= written_at
            && self.ended_at.is_none_or(|ended_at| written_at <= ended_at + MAX_WRITING_DELAY)
    }

    /// Returns `None` if nothing was read, or if the profile changed during the hand.
    pub fn compare(self, record: &HandRecord) -> Option<ReadingComparison> {
        let parts = self.compare_parts(record);
        Some(ReadingComparison {
            profile_name: self.profile.filter(|_| parts != [None; 4])?,
            parts,
        })
    }

    fn compare_parts(&self, record: &HandRecord) -> [Option<bool>; 4] {
        let dealt = record.hero.and_then(|hero| record.hand.players()[hero].cards);
        let cards = self
            .cards
            .zip(dealt)
            .map(|([first, second], dealt)| dealt == [first, second] || dealt == [second, first]);
        let is_on_a_board =
            |card: &Card| record.hand.board().contains(card) || record.second_board.contains(card);
        let board = (!self.board.is_empty()).then(|| self.board.iter().all(is_on_a_board));
        let rotated_table =
            self.first_turn_table.as_ref().filter(|table| table.seats.len() == record.table.seats);
        let rotated_table = rotated_table.and_then(|table| {
            Some((table, find_rotation_by_hero(record, table.hero_seat.read()??)?))
        });
        let button = rotated_table.and_then(|(table, rotation)| {
            Some(table.dealer.read()?? == (record.table.button + rotation) % table.seats.len())
        });
        [
            cards,
            board,
            button,
            rotated_table.and_then(|(table, rotation)| compare_stacks(table, rotation, record)),
        ]
    }
}

/// Whether every player with cards shows a stack that they had during the hand. Players who have
/// folded are skipped, since they may have topped up.
fn compare_stacks(table: &Table, rotation: usize, record: &HandRecord) -> Option<bool> {
    let big_blind = record.hand.stakes().big_blind;
    let matches_stack = |shown: Amount, stack: Amount| match table.unit {
        Unit::BigBlinds => (stack.ratio_to(big_blind)).is_some_and(|big_blinds| {
            (big_blinds - shown.hundredths() as f64 / 100.0).abs() <= BIG_BLIND_ROUNDING
        }),
        _ if shown >= MIN_ABBREVIATED_STACK => {
            stack.ratio_to(shown).is_some_and(|ratio| (ratio - 1.0).abs() < MAX_ABBREVIATION_ERROR)
        }
        _ => shown == stack,
    };
    let compared = record.hand.players().iter().zip(list_stack_histories(record)?).filter_map(
        |(player, stack_history)| {
            let seat = &table.seats[(player.seat + rotation) % table.seats.len()];
            let shown = seat.stack.read()?.filter(|_| seat.holds_cards() == Some(true))?;
            Some(stack_history.into_iter().any(|stack| matches_stack(shown, stack)))
        },
    );
    compared.reduce(|all_agree, agrees| all_agree && agrees)
}

/// Lists every stack that each player had during the betting.
fn list_stack_histories(record: &HandRecord) -> Option<Vec<Vec<Amount>>> {
    let mut replay = record.hand.replay();
    let mut stacks: Vec<_> =
        replay.hand().players().iter().map(|player| vec![player.stack]).collect();
    while let Some(event) = replay.advance().ok()? {
        let player = match event {
            ReplayEvent::Move(played_move) => played_move.player,
            ReplayEvent::BetsCollected { uncalled: Some((bettor, _)) } => bettor,
            _ => continue,
        };
        stacks[player].push(replay.hand().players()[player].stack);
    }
    Some(stacks)
}
