//! The files in v2/, which commit 837ef76 wrote.

use std::fs;
use std::process::Command;

use railbird::{Config, Frame};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Service, create_client};
use crate::{assert_json_contains, copy_fixture, parse_json_lines, run_railbird};

fn fetch_json(server: &Service, path: &str) -> Value {
    create_client().get(server.format_url(path)).call().unwrap().body_mut().read_json().unwrap()
}

/// Compares `database` with the output and the annotations of the release.
fn assert_database_is_complete(directory: &TempDir, database: &str) {
    for command in ["hands", "stats"] {
        let expected =
            fs::read_to_string(directory.path().join(format!("{command}.jsonl"))).unwrap();
        let actual = run_railbird(directory, &[command, "--json", "--db", database]);
        assert_json_contains(&parse_json_lines(&actual), &parse_json_lines(&expected), command);
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    command.args(["serve", "--port", "0", "--config", "config", "--db", database]);
    command.current_dir(directory).env("HOME", directory.path()).env_remove("XDG_DATA_HOME");
    let server = Service::start(command.env_remove("DISPLAY"), "http://127.0.0.1:").unwrap();
    let expected = json!({"count": 2, "hands": [{"id": "2403"}, {"id": "1001"}]});
    assert_json_contains(&fetch_json(&server, "/api/hands?marked=1"), &expected, "marked");
    assert_eq!(fetch_json(&server, "/api/player?name=Stranger")["note"], "never met");
    // Elsewhere Study is locked if a poker client happens to be open.
    if cfg!(target_os = "linux") {
        let ranges = fetch_json(&server, "/api/study/saved");
        assert_eq!(ranges["ranges"], json!({"Button open": "22+,A2s+,KTo+"}));
    }
}

#[test]
fn database_is_backed_up_and_migrated_with_notes_marks_and_ranges() {
    let directory = copy_fixture("v2");
    assert_database_is_complete(&directory, "hands.db");
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(directory.path().join("hands.db").metadata().unwrap().mode() & 0o777, 0o600);
    }

    let backups = directory.path().join("hands-backups").read_dir().unwrap();
    let backups = Vec::from_iter(backups.map(|entry| entry.unwrap().path()));
    let [backup] = &backups[..] else { panic!("expected one backup, found {backups:?}") };
    // SQLite's header has the schema version at byte 60.
    assert_eq!(fs::read(backup).unwrap()[60..64], [0, 0, 0, 2]);
    run_railbird(&directory, &["restore", backup.to_str().unwrap(), "--db", "restored.db"]);
    assert_database_is_complete(&directory, "restored.db");
}

#[test]
fn arrangement_is_in_effect() {
    let directory = copy_fixture("v2");
    let settings: toml::Table = run_railbird(&directory, &["config", "show"]).parse().unwrap();
    let expected = json!({"6-max": {"panel": {"at": [-591, 250], "size": 0.92, "shape": "full"}}});
    assert_json_contains(&json!(settings)["overlay"]["arranged"], &expected, "arranged");
}

#[test]
fn adapted_profile_reads_its_theme() {
    let directory = copy_fixture("v2");
    let config = Config::load(directory.path().join("config")).unwrap();
    let frame = Frame::open(directory.path().join("theme.png")).unwrap();
    let reading = railbird::Reader::new(&config).read_by_profiles(&frame).unwrap();
    assert_eq!(reading.geometry.skin, "adapted-1");
    let table = reading.table;
    assert_eq!(json!(table.hero_cards().read()), json!(["Kh", "7c"]));
    assert_eq!(json!(table.board.read()), json!(["2h", "5h", "Ts"]));
    assert_eq!(json!(table.pot.read()), json!(2000));
    let stacks = Vec::from_iter(table.seats[..3].iter().map(|seat| seat.stack.read()));
    assert_eq!(json!(stacks), json!([5186, 4238, 8147]));
}

#[cfg(feature = "tabletop")]
#[test]
fn archived_chess_game_opens() {
    let directory = copy_fixture("v2");
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird-tabletop"));
    command.args(["serve", "--port", "0", "--data", "chess"]).current_dir(&directory);
    let server = Service::start(&mut command, "http://127.0.0.1:").unwrap();
    let expected = json!({
        "white": "Ann", "black": "Zoë", "date": "2026.02.28", "result": "0-1", "plies": 4, "fault": null,
    });
    assert_json_contains(&fetch_json(&server, "/api/chess/games"), &json!([expected]), "games");
    let game = fetch_json(&server, "/api/chess/games/moves?file=2026-02-28-1.pgn");
    assert_eq!(game["moves"][3]["san"], "Qh4#", "{game}");
}
