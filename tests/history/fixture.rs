//! Runs the binary in a temporary directory.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// The working and home directory of the commands. Their database is `hands.db`.
pub struct Workspace(TempDir);

impl Workspace {
    /// Writes `history` to `hands.txt`.
    pub fn new(history: &str) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        workspace.write_file("hands.txt", history);
        workspace
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Runs SQL on the database behind the program's back.
    pub fn execute_sql(&self, sql: &str) {
        let connection = rusqlite::Connection::open(self.path().join("hands.db")).unwrap();
        connection.execute_batch(sql).unwrap();
    }

    pub fn build_command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
        command.args(args).args(["--db", "hands.db"]).current_dir(self.path());
        command.env("HOME", self.path()).env_remove("WINEPREFIX");
        command.env_remove("XDG_DATA_HOME").env_remove("XDG_CONFIG_HOME");
        command
    }

    /// Asserts success, and returns the standard output.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.build_command(args).output().unwrap();
        assert!(status.success(), "{args:?}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Adds `--json`, and parses each line of the output.
    #[track_caller]
    pub fn run_json(&self, args: &[&str]) -> Vec<Value> {
        let lines = self.run(&[args, &["--json"]].concat());
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_fails(&self, args: &[&str], expected_status: i32, expected_text: &str) {
        let output = self.build_command(args).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(expected_status), "{args:?}: {text}");
        assert!(text.contains(expected_text), "{args:?}: {text}");
    }

    /// Returns the hand count of the hero of the generated hands.
    pub fn count_hero_hands(&self) -> Value {
        self.run_json(&["stats", "Player 0"])[0]["hands"].clone()
    }
}
