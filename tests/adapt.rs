//! `railbird adapt`, on the practice table in a random theme.

use std::fs;
use std::path::Path;
use std::process::Command;

use image::{Rgba, RgbaImage};
use railbird::demo::{DemoTheme, Game};
use railbird::{Config, Field, Frame, Reader};
use serde_json::Value;

/// The exit status and standard output, with `directory/config` as the config folder.
fn run_adapt(directory: &Path, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    command.current_dir(directory).args(["adapt", "--config", "config"]).args(arguments);
    let output = command.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn parse_lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn it_saves_a_profile_that_reads_the_table_and_keeps_a_file_that_was_edited() {
    let (directory, theme) = (tempfile::tempdir().unwrap(), DemoTheme::random(5));
    let directory = directory.path();
    let step = (Game::with_seats(1, theme.seats(), 0).unwrap())
        .filter(|step| step.table.hero_turn == Field::Read(true))
        .find(|step| step.table.board != Field::Read(vec![]))
        .unwrap();
    step.render_themed_image(&theme, 1090, 800).save(directory.join("flop.png")).unwrap();

    let (status, output) = run_adapt(directory, &["--json", "missing.png", "flop.png", "flop.png"]);
    let [missing, first, again] = &parse_lines(&output)[..] else { panic!("{output}") };
    assert!(status == 0 && missing["error"].is_string() && first["new"] == true, "{output}");
    assert_eq!(again["saved"], Value::Array(vec![]));
    let mut reader = Reader::new(&Config::load(directory.join("config")).unwrap());
    let table = reader.read(&Frame::open(directory.join("flop.png")).unwrap()).unwrap().table;
    assert_eq!((&table.board, table.pot), (&step.table.board, step.table.pot));

    let mut saved = first["saved"].as_array().unwrap().iter().filter_map(Value::as_str);
    let skin = directory.join(saved.find(|path| path.contains("skins")).unwrap());
    let edited = fs::read_to_string(&skin).unwrap() + "# Mine.\n";
    fs::write(&skin, &edited).unwrap();
    let other = Game::with_seats(2, theme.seats(), 0).unwrap().nth(3).unwrap();
    other.render_themed_image(&theme, 1090, 800).save(directory.join("other.png")).unwrap();
    let (status, output) = run_adapt(directory, &["other.png"]);
    assert!(status == 0 && output.starts_with("other.png: "), "{output}");
    assert_eq!(fs::read_to_string(skin).unwrap(), edited);
}

#[test]
fn with_no_table_it_fails_and_saves_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let image = RgbaImage::from_pixel(640, 480, Rgba([20, 90, 40, 255]));
    image.save(directory.path().join("green.png")).unwrap();
    let (status, output) = run_adapt(directory.path(), &["--json", "green.png"]);
    assert!(status == 1 && parse_lines(&output)[0]["error"].is_string(), "{output}");
    assert!(!directory.path().join("config").exists());
}
