//! `backup` and `restore`.

use std::fs;

use history::HandStore;
use serde_json::{Value, json};

use super::fixture::Workspace;
use super::{CASH, TOURNAMENT, generate_hands};

const CONFIG_FILES: [(&str, &str); 4] = [
    ("config/railbird.toml", "mode = 'stats'\n"),
    ("config/ranges.json", r#"{"railbird_ranges": 1, "ranges": {"tight": "QQ+"}}"#),
    ("config/layouts/mine.toml", "extends = '6-max'\n"),
    ("config/templates/mine/0.png", "\u{89}PNG"),
];
const BACKUP: [&str; 5] = ["backup", "--output", "all.backup", "--config", "config"];

/// Creates hands, a rejected hand, a note, a mark and [`CONFIG_FILES`].
fn create_user_data() -> Workspace {
    let workspace = Workspace::new(&(generate_hands(200) + CASH + &TOURNAMENT[..300]));
    workspace.run(&["import", "hands.txt"]);
    workspace.run(&["stats", "Ann", "--note", "calls too much"]);
    HandStore::open(&workspace.path().join("hands.db")).unwrap().set_marked(1001, true).unwrap();
    CONFIG_FILES.iter().for_each(|(name, text)| workspace.write_file(name, text));
    workspace
}

fn read_user_data(workspace: &Workspace) -> Value {
    let store = HandStore::open(&workspace.path().join("hands.db")).unwrap();
    let names = CONFIG_FILES.map(|(name, _)| name).into_iter().chain(["config/skins/new.toml"]);
    json!({
        "hands": workspace.run_json(&["hands"]).len(),
        "rejected": workspace.run_json(&["hands", "--rejected"]),
        "stats": workspace.run_json(&["stats"]),
        "is_marked": store.is_marked(1001).unwrap(),
        "files": Vec::from_iter(names.map(|name| fs::read_to_string(workspace.path().join(name)).ok())),
    })
}

#[test]
fn backup_moves_all_user_data_to_another_machine() {
    let source = create_user_data();
    source.write_file("config/unrelated.txt", "not Railbird's");
    assert_eq!(
        source.run_json(&BACKUP),
        [json!({"hands": 201, "notes": 1, "marks": 1, "files": 4})]
    );
    let destination = Workspace::new("");
    destination.write_file("all.backup", fs::read(source.path().join("all.backup")).unwrap());
    let report = destination.run_json(&["restore", "all.backup", "--config", "config"]);
    assert_eq!(report[0]["previous"], Value::Null);
    assert_eq!(read_user_data(&destination), read_user_data(&source));
}

#[test]
fn restore_keeps_the_replaced_data_and_works_beside_an_open_connection() {
    let workspace = create_user_data();
    let open_store = HandStore::open(&workspace.path().join("hands.db")).unwrap();
    let older_data = read_user_data(&workspace);
    workspace.run(&BACKUP);
    workspace.write_file("hands.txt", TOURNAMENT);
    workspace.run(&["import", "hands.txt"]);
    open_store.set_note("Ann", "newer").unwrap();
    workspace.write_file("config/railbird.toml", "mode = 'basic'\n");
    workspace.write_file("config/skins/new.toml", "extends = 'flat'\n");
    let newer_data = read_user_data(&workspace);

    let report = workspace.run_json(&["restore", "all.backup", "--config", "config"]);
    assert_eq!(read_user_data(&workspace), older_data);
    assert_eq!(open_store.find_note("Ann").unwrap().as_deref(), Some("calls too much"));
    workspace.run(&["restore", report[0]["previous"].as_str().unwrap(), "--config", "config"]);
    assert_eq!(read_user_data(&workspace), newer_data);
}

#[test]
fn backup_during_an_import_is_consistent() {
    let workspace = create_user_data();
    workspace.write_file("hands.txt", generate_hands(20_000));
    let mut import = workspace.build_command(&["import", "hands.txt"]).spawn().unwrap();
    let contents = loop {
        let contents = workspace.run_json(&[&BACKUP[..], &["--force"]].concat()).remove(0);
        if contents["hands"] != 201 || import.try_wait().unwrap().is_some() {
            break contents;
        }
    };
    assert!(import.wait().unwrap().success());
    workspace.run(&["restore", "all.backup", "--config", "config"]);
    // Ann is the hero of one hand.
    assert_eq!(workspace.count_hero_hands(), contents["hands"].as_u64().unwrap() - 1);
}

#[test]
fn advice_for_a_damaged_database_keeps_the_notes() {
    let corruptions: [fn(&mut Vec<u8>); 2] = [
        |bytes| bytes.truncate(bytes.len() - 3 * 8192),
        |bytes| {
            let middle = bytes.len() * 2 / 3;
            bytes[middle..][..20_000].fill(0xff);
        },
    ];
    for corrupt in corruptions {
        let workspace = create_user_data();
        let mut bytes = fs::read(workspace.path().join("hands.db")).unwrap();
        corrupt(&mut bytes);
        workspace.write_file("hands.db", &bytes);
        workspace.assert_fails(&["import", "hands.txt"], 1, "`railbird backup --output FILE`");

        workspace.assert_fails(
            &["backup", "--output", "hands.txt", "--force"],
            1,
            "was not replaced",
        );
        let contents = workspace.run_json(&BACKUP).remove(0);
        assert!(contents["hands"].as_u64().unwrap() > 150, "{contents}");
        let report = workspace.run_json(&["restore", "all.backup", "--config", "config"]);
        assert!(fs::read(report[0]["damaged"].as_str().unwrap()).unwrap() == bytes);
        workspace.run(&["import", "hands.txt"]);
        assert_eq!(workspace.count_hero_hands(), 200);
        assert_eq!(workspace.run_json(&["stats", "Ann"])[0]["note"], "calls too much");
    }
}

#[test]
fn invalid_backup_changes_nothing() {
    let workspace = create_user_data();
    let expected = read_user_data(&workspace);
    workspace.run(&BACKUP);
    workspace.assert_fails(&BACKUP, 2, "--force");
    workspace.assert_fails(&["backup", "--output", "hands.db", "--force"], 2, "is the database");
    let backup = fs::read(workspace.path().join("all.backup")).unwrap();
    workspace.write_file("truncated", &backup[..backup.len() / 2]);
    workspace.write_file("empty", "");
    for (name, sql) in [
        ("newer", "PRAGMA user_version = 99"),
        ("escaping", "INSERT INTO backup_files VALUES ('skins/../../hands.txt', x'00')"),
    ] {
        workspace.write_file(name, &backup);
        rusqlite::Connection::open(workspace.path().join(name))
            .unwrap()
            .execute_batch(sql)
            .unwrap();
    }
    for (name, status, text) in [
        ("missing", 1, "no such file"),
        ("hands.txt", 1, "not a Railbird backup"),
        ("config", 1, "not a Railbird backup"),
        ("empty", 1, "not a Railbird backup"),
        ("truncated", 1, "damaged"),
        ("newer", 1, "newer Railbird"),
        ("escaping", 1, "not a settings file"),
        ("hands.db", 2, "the database in use"),
    ] {
        workspace.assert_fails(&["restore", name, "--config", "config"], status, text);
    }
    assert_eq!(read_user_data(&workspace), expected);
    assert!(!workspace.path().join("hands-backups").exists());
}

#[cfg(unix)]
#[test]
fn database_and_backups_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let workspace = create_user_data();
    workspace.run(&BACKUP);
    let report = workspace.run_json(&["restore", "all.backup", "--config", "config"]);
    let undone = workspace.run_json(&["import", "--undo"]);
    let _open_store = HandStore::open(&workspace.path().join("hands.db")).unwrap();
    let automatic =
        [&report[0]["previous"], &undone[0]["saved_to"]].map(|path| path.as_str().unwrap());
    for name in
        ["hands.db", "hands.db-wal", "hands.db-shm", "all.backup"].into_iter().chain(automatic)
    {
        let mode = workspace.path().join(name).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{name}");
    }
}
