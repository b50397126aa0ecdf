//! Files that earlier releases wrote open without loss. The README of each fixture directory says
//! how its files were made. This module tests v1/.

#[cfg(feature = "tabletop")]
mod chess;
#[expect(dead_code, reason = "the page's tests use the rest of this module")]
#[path = "../page/process.rs"]
mod process;
mod version_2;

use std::fs;
use std::path::Path;
use std::process::Command;

use railbird::{Config, Field, Frame, Reader};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Copies a fixture directory, so that no test can change it.
fn copy_fixture(name: &str) -> TempDir {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility").join(name);
    let copy = tempfile::tempdir().unwrap();
    for entry in walkdir::WalkDir::new(&source).min_depth(1).into_iter().map(Result::unwrap) {
        let destination = copy.path().join(entry.path().strip_prefix(&source).unwrap());
        match entry.file_type().is_dir() {
            true => fs::create_dir(destination).unwrap(),
            false => _ = fs::copy(entry.path(), destination).unwrap(),
        }
    }
    copy
}

fn copy_version_1_fixture() -> TempDir {
    copy_fixture("v1")
}

/// Asserts success, and returns the standard output.
fn run_railbird(directory: &TempDir, args: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    command.current_dir(directory).env("HOME", directory.path()).env_remove("XDG_DATA_HOME");
    let output = command.args(["--config", "config"]).args(args).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn parse_json_lines(text: &str) -> Value {
    text.lines().map(|line| line.parse::<Value>().unwrap()).collect()
}

/// Asserts that `actual` has every value of `expected`. It may have additional keys.
#[track_caller]
fn assert_json_contains(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (Value::Object(_), Value::Object(expected)) => {
            for (key, expected) in expected {
                assert_json_contains(&actual[key], expected, &format!("{path}.{key}"));
            }
        }
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
                assert_json_contains(actual, expected, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[test]
fn every_value_of_the_settings_and_the_profile_is_in_effect() {
    let directory = copy_version_1_fixture();
    let parse_values = |text: &str| {
        let mut table: toml::Table = text.parse().unwrap();
        table.remove("extends");
        json!(table)
    };
    for profile in [None, Some("skins/flat"), Some("decks/solid"), Some("layouts/mine")] {
        let file = format!("config/{}.toml", profile.unwrap_or("railbird"));
        let saved = fs::read_to_string(directory.path().join(&file)).unwrap();
        let shown = run_railbird(&directory, &[&["config", "show"], profile.as_slice()].concat());
        assert_json_contains(&parse_values(&shown), &parse_values(&saved), &file);
    }
}

#[test]
fn learned_glyphs_are_in_effect() {
    let directory = copy_version_1_fixture();
    let read = || {
        let mut reader = Reader::new(&Config::load(directory.path().join("config")).unwrap());
        let frame = Frame::open(directory.path().join("recording/000001.png")).unwrap();
        reader.read(&frame).unwrap().table
    };
    let table = read();
    assert_eq!(json!(table.board.read()), json!(["4d", "Qd", "9c", "8d"]));
    assert_eq!(json!(table.pot.read()), json!(900));

    fs::remove_dir_all(directory.path().join("config/templates")).unwrap();
    let table = read();
    assert_eq!((table.board, table.pot), (Field::Unread, Field::Unread));
}

#[test]
fn recording_replays_with_the_same_values() {
    let directory = copy_version_1_fixture();
    let expected = fs::read_to_string(directory.path().join("replay.jsonl")).unwrap();
    let actual = run_railbird(&directory, &["replay", "--no-overlay", "--json", "recording"]);
    assert_json_contains(&parse_json_lines(&actual), &parse_json_lines(&expected), "lines");
}
