//! A display whose fake client also writes hand histories, and the practice hands to play on it.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;

use history::{GameKind, HandRecord};
use image::RgbaImage;
use railbird::demo::{Game, Step};
use railbird::{Field, SeatState};
use serde_json::{Value, json};

use crate::rig::{Client, Display, Hud};

/// The players by seat. The hero is in seat 0.
pub const NAMES: [&str; 6] = ["You", "fox83", "Magpie", "Heron", "Plover", "Osprey"];
pub const HERO_TITLE: &str = "Aquila II - No Limit Hold'em 50/100 Play Money - Logged In as You";

pub struct HistoryFixture {
    pub display: Display,
    pub database: PathBuf,
    history_directory: PathBuf,
}

impl HistoryFixture {
    pub fn new() -> Self {
        let display = Display::start(1200, 900);
        let history_directory = display.resolve_path("histories");
        fs::create_dir(&history_directory).unwrap();
        Self { database: display.resolve_path("hands.db"), history_directory, display }
    }

    /// Writes `settings`, and returns the command for `railbird run --json`.
    pub fn create_command(&self, settings: &str) -> Command {
        let settings = format!("histories.folders = ['~/histories']\n{settings}");
        let mut command = Hud::create_command(&self.display, &["run", "--json"], &settings);
        command.arg("--db").arg(&self.database);
        command
    }

    pub fn start_hud(&self, settings: &str) -> Hud {
        Hud::spawn(&mut self.create_command(settings))
    }

    /// Runs `railbird` on the fixture's database, and returns its standard output.
    pub fn run_command(&self, arguments: &[&str]) -> String {
        let mut command = self.display.create_command(env!("CARGO_BIN_EXE_railbird"));
        command.args(arguments).arg("--db").arg(&self.database);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    }

    pub fn open_table(&self, title: &str, step: &Step) -> Client {
        Client::open(&self.display, title, &render_step(step), (40, 40))
    }

    pub fn append_history(&self, text: &str) {
        let path = self.history_directory.join("today.txt");
        let mut file = File::options().append(true).create(true).open(path).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    }

    /// Imports one hand of `names` at another table for each of `ids`.
    pub fn import_hands(&self, names: [&str; 6], ids: Range<u64>, kind: GameKind) {
        let mut record = play_hand(0, names).1;
        record.table.kind = kind;
        record.table.currency = (kind == GameKind::Cash).then_some("USD");
        let path = self.display.resolve_path("old.txt");
        fs::write(&path, format_hands_at_other_table(record, ids)).unwrap();
        self.run_command(&["import", path.to_str().unwrap()]);
    }
}

/// Formats one copy of `record` for each of `ids`, as played at another table.
pub fn format_hands_at_other_table(mut record: HandRecord, ids: Range<u64>) -> String {
    record.table.name = "Elsewhere".into();
    ids.map(|id| HandRecord { id, ..record.clone() }.to_string()).collect()
}

pub fn render_step(step: &Step) -> RgbaImage {
    step.render_image(960, 720)
}

/// Returns the steps and the history of hand `number` at the table of [`HERO_TITLE`]. The last seat sits out hands 0 and 1.
pub fn play_hand(number: usize, names: [&str; 6]) -> (Vec<Step>, HandRecord) {
    let is_last_seat_out =
        |step: Step| step.table.seats[5].state == Field::Read(SeatState::SittingOut);
    let game = (0..).map(Game::new).find(|game| game.clone().next().is_some_and(is_last_seat_out));
    let steps =
        game.unwrap().skip_while(|step| step.hand < number).take_while(|step| step.hand == number);
    let mut steps: Vec<_> = steps.collect();
    steps.iter_mut().for_each(|step| step.names = names.map(Into::into).into());
    let mut record = steps.last().unwrap().record().unwrap();
    record.table.name = "Aquila II".into();
    (steps, record)
}

/// Replaces the name in `seat` with an action word.
pub fn hide_name(step: &Step, seat: usize) -> Step {
    let mut step = step.clone();
    step.action = Some((seat, "Call"));
    step
}

/// Returns [`NAMES`] with `name` in `seat`.
pub fn replace_name(seat: usize, name: &str) -> [&str; 6] {
    let mut names = NAMES;
    names[seat] = name;
    names
}

/// Builds the JSON that identifies `step`, with `second_seat` as `seats[1]`.
pub fn build_expected_step(step: &Step, second_seat: Value) -> Value {
    let mut seats = vec![json!({}); 6];
    seats[1] = second_seat;
    json!({"pot": step.table.pot.read(), "hero_cards": step.table.hero_cards().read(), "seats": seats})
}

pub fn build_expected_player(name: &str, hand_count: u64) -> Value {
    json!({"name": name, "stats": {"hands": hand_count}})
}
