//! Generates hand generate_records from the demo's game.

use history::{GameKind, HandRecord, HandTime, TableInfo};
use railbird::demo::Game;

/// Generates hands with hero in seat 0. Each player's name is `Player SEAT`.
pub fn generate_records(seed: u64, seats: usize) -> impl Iterator<Item = HandRecord> {
    let time = "2024-02-29 09:05:00+00:00".parse::<HandTime>().unwrap();
    (1..).zip(Game::with_seats(seed, seats, 0).unwrap().into_hands()).map(move |(id, hand)| {
        let table = TableInfo {
            name: "Practice".into(),
            seats,
            button: hand.players().last().unwrap().seat,
            kind: GameKind::PlayMoney,
            currency: None,
            tournament: None,
        };
        HandRecord::from_finished_hand((id, time), table, hand, 0, |seat| format!("Player {seat}"))
            .unwrap()
    })
}
