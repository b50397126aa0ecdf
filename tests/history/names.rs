//! `read --db`: matching the names in real screenshots against a database.
//!
//! The reader's own output supplies the names, so these tests check that the database lookup is
//! consistent with it. They do not measure whether a name is read correctly.

use std::collections::BTreeSet;
use std::path::PathBuf;

use history::HandRecord;
use serde_json::{Value, json};

use super::fixture::Workspace;
use super::generated::generate_records;

/// Pairs of glyphs that look similar in small text.
const CONFUSABLE_GLYPHS: [[char; 2]; 9] = [
    ['8', '3'],
    ['0', 'O'],
    ['1', '7'],
    ['5', 'S'],
    ['6', '8'],
    ['e', 'c'],
    ['a', 'o'],
    ['n', 'h'],
    ['u', 'v'],
];

/// Lists every fourth screenshot of a set of six-seat tables that play for chips.
fn list_screenshots() -> Option<Vec<String>> {
    let files = testkit::find_corpus()?.join("poker/flat").read_dir().unwrap();
    let paths: BTreeSet<PathBuf> = files.map(|entry| entry.unwrap().path()).collect();
    let images =
        paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "png"));
    Some(images.step_by(4).map(|path| path.to_str().unwrap().to_owned()).collect())
}

fn generate_similar_names(name: &str) -> Vec<String> {
    let swaps =
        CONFUSABLE_GLYPHS.into_iter().flat_map(|[left, right]| [(left, right), (right, left)]);
    let swapped = swaps.map(|(from, to)| name.replacen(from, &to.to_string(), 1));
    let shortened = name.chars().take(name.chars().count() - 1).collect();
    swapped.chain([shortened, format!("{name}1")]).filter(|variant| variant != name).collect()
}

/// Creates a database in which each of `names` has played one hand at a table of `seats`.
fn create_database(names: &BTreeSet<String>, seats: usize) -> Workspace {
    let hand = |(record, name): (HandRecord, &String)| record.to_string().replace("Player 1", name);
    let with_second_seat =
        generate_records(1, seats).filter(|record| record.to_string().contains("Player 1"));
    let workspace = Workspace::new(&with_second_seat.zip(names).map(hand).collect::<String>());
    workspace.run(&["import", "hands.txt"]);
    workspace
}

fn read_seats(screenshots: &[String], workspace: &Workspace) -> Vec<Value> {
    let args: Vec<&str> =
        ["read"].into_iter().chain(screenshots.iter().map(String::as_str)).collect();
    workspace
        .run_json(&args)
        .iter()
        .flat_map(|table| table["seats"].as_array().unwrap().clone())
        .collect()
}

#[test]
fn similar_names_in_the_database_do_not_change_a_read_name() {
    let Some(screenshots) = list_screenshots() else { return };
    let unmatched_seats = read_seats(&screenshots, &create_database(&["Nobody".into()].into(), 6));
    assert!(unmatched_seats.iter().all(|seat| seat["stats"].is_null()));
    let names: BTreeSet<String> =
        unmatched_seats.iter().filter_map(|seat| Some(seat["name"].as_str()?.into())).collect();
    assert!(names.len() >= 3, "{names:?}");
    let similar_names: BTreeSet<String> =
        names.iter().flat_map(|name| generate_similar_names(name)).collect();
    let similar_names = &similar_names - &names;

    let seats = read_seats(&screenshots, &create_database(&(&names | &similar_names), 6));
    for (seat, unmatched_seat) in seats.iter().zip(&unmatched_seats) {
        assert!(seat["name"].as_str().is_none_or(|name| !similar_names.contains(name)), "{seat}");
        if !unmatched_seat["name"].is_null() {
            assert_eq!(
                (&seat["name"], &seat["stats"]["hands"]),
                (&unmatched_seat["name"], &1.into())
            );
        }
    }
    for seat in read_seats(&screenshots, &create_database(&similar_names, 6)) {
        assert!(seat["stats"].is_null(), "{seat}");
    }
}

#[test]
fn statistics_come_from_one_table_size_and_name_it() {
    let Some(screenshots) = list_screenshots() else { return };
    let unmatched_seats = read_seats(&screenshots, &create_database(&["Nobody".into()].into(), 6));
    let (seat, name) = unmatched_seats
        .iter()
        .enumerate()
        .find_map(|(index, seat)| Some((index, seat["name"].as_str()?)))
        .unwrap();
    let build_hands = |seats, ids: std::ops::Range<u64>| -> String {
        let hands = generate_records(1, seats)
            .filter(|record| record.to_string().contains("Player 1"))
            .zip(ids);
        hands
            .map(|(record, id)| HandRecord { id, ..record }.to_string().replace("Player 1", name))
            .collect()
    };
    let read_stats = |text: &str| {
        let workspace = Workspace::new(text);
        workspace.run(&["import", "hands.txt"]);
        let stats = &read_seats(&screenshots[seat / 6..][..1], &workspace)[seat % 6]["stats"];
        json!([stats["kind"], stats["size"], stats["hands"]])
    };
    assert_eq!(
        read_stats(&(build_hands(2, 1..6) + &build_hands(6, 6..8))),
        json!(["play-money", "short", 2])
    );
    assert_eq!(read_stats(&build_hands(2, 1..6)), json!(["play-money", "heads-up", 5]));
}

#[test]
fn unreadable_named_database_is_an_error() {
    let workspace = Workspace::new("");
    std::fs::write(workspace.path().join("hands.db"), "no database").unwrap();
    workspace.assert_fails(&["read", "table.png"], 1, "hands.db");
}
