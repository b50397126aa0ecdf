//! A mock of Stockfish.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Writes a shell script that speaks UCI and runs `on_go` in place of a search. There, `$heard` is
/// all that it was told, and `$folder` is `directory`.
pub fn engine(directory: &Path, on_go: &str) -> PathBuf {
    let script = format!(
        r#"#!/bin/sh
folder=$(dirname "$0")
while read -r line; do
    heard="$heard $line"
    case $line in
    uci) echo uciok ;;
    isready) echo readyok ;;
    go*) {on_go} ;;
    esac
done
"#
    );
    // A file that we wrote could be "busy" while another test's thread starts a process. A copy is not.
    let (draft, program) = (directory.join("engine.txt"), directory.join("engine"));
    std::fs::write(&draft, script).unwrap();
    assert!(Command::new("install").args([&draft, &program]).status().unwrap().success());
    program
}
