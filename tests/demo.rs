//! The practice table's hands read back as they were dealt. This needs no shared data.

use std::collections::BTreeMap;

use railbird::demo::{Game, Step};
use railbird::{Config, Field, Reader, Table};

/// Lists each field that differs, with the dealt and the read value.
fn list_differences(dealt: &Table, read: &Table) -> Vec<String> {
    // A single frame identifies hero's seat only by hero's cards; the tracker remembers it.
    let hero_shows = dealt.hero_cards() != Field::Read(None);
    let fields = |table: &Table| {
        let mut fields = vec![
            format!("{} seats", table.seats.len()),
            format!("unit {:?}", table.unit),
            format!("hero_seat {:?}", hero_shows.then_some(table.hero_seat)),
            format!("hero_turn {:?}", table.hero_turn),
            format!("board {:?}", table.board),
            format!("pot {:?}", table.pot),
            format!("dealer {:?}", table.dealer),
        ];
        for (index, seat) in table.seats.iter().enumerate() {
            fields.extend([
                format!("seats[{index}].state {:?}", seat.state),
                format!("seats[{index}].stack {:?}", seat.stack),
                format!("seats[{index}].bet {:?}", seat.bet),
                format!("seats[{index}].cards {:?}", seat.cards),
                format!("seats[{index}].position {:?}", seat.position),
            ]);
        }
        fields
    };
    let pairs = fields(dealt).into_iter().zip(fields(read));
    pairs
        .filter(|(dealt, read)| dealt != read)
        .map(|(dealt, read)| format!("{dealt} as {read}"))
        .collect()
}

fn assert_reads_back(seed: u64, hand_count: usize, size: (u32, u32)) {
    assert_game_reads_back(Game::new(seed), hand_count, size);
}

fn assert_game_reads_back(game: Game, hand_count: usize, size: (u32, u32)) {
    let (steps, mismatches) = read_game(game, hand_count, size);
    assert!(mismatches.is_empty(), "among {steps} steps: {mismatches:#?}");
}

/// Returns the step count, and each mismatch with the indices of its steps. One reader reads the
/// whole game, as in the live HUD.
fn read_game(
    game: Game,
    hand_count: usize,
    (width, height): (u32, u32),
) -> (usize, BTreeMap<String, Vec<usize>>) {
    let mut reader = Reader::new(&Config::built_in().unwrap());
    let steps: Vec<Step> = game.take_while(|step| step.hand < hand_count).collect();
    let mut mismatches = BTreeMap::<String, Vec<usize>>::new();
    for (step_index, step) in steps.iter().enumerate() {
        let found = match reader.read_by_profiles(&step.render_frame(width, height).unwrap()) {
            Ok(reading) => list_differences(&step.table, &reading.table),
            Err(error) => vec![error.to_string()],
        };
        found
            .into_iter()
            .for_each(|mismatch| mismatches.entry(mismatch).or_default().push(step_index));
    }
    (steps.len(), mismatches)
}

#[test]
fn reads_back_at_the_default_size() {
    assert_reads_back(1, 12, (1090, 900));
}

/// Digits are 6 px high here, so a few amounts may be unread. None may be wrong.
#[test]
fn reads_no_wrong_value_at_the_minimum_size() {
    let (steps, mismatches) = read_game(Game::new(2), 6, (640, 442));
    assert!(mismatches.keys().all(|mismatch| mismatch.ends_with(" Unread")), "{mismatches:#?}");
    assert!(20 * mismatches.values().map(Vec::len).sum::<usize>() <= steps, "{mismatches:#?}");
}

#[test]
fn reads_back_at_the_clients_aspect_ratio() {
    assert_reads_back(3, 6, (953, 657));
}

#[test]
fn reads_back_in_a_large_wide_window() {
    assert_reads_back(4, 3, (2560, 1380));
}

/// Two plates lie at seats of a known layout.
#[test]
fn two_and_nine_seats_are_read_by_profiles() {
    for seats in [2, 9] {
        assert_game_reads_back(Game::with_seats(seats as u64, seats, 0).unwrap(), 2, (1280, 900));
    }
}

#[test]
fn hero_is_found_in_any_seat() {
    for hero in 1..6 {
        let mut reader = Reader::new(&Config::built_in().unwrap());
        let turns = Game::with_seats(5, 6, hero)
            .unwrap()
            .filter(|step| step.table.hero_turn == Field::Read(true));
        for step in turns.take(3) {
            let table =
                reader.read_by_profiles(&step.render_frame(1090, 900).unwrap()).unwrap().table;
            assert_eq!(
                list_differences(&step.table, &table),
                Vec::<String>::new(),
                "hero in seat {hero}"
            );
        }
    }
}
