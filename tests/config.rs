//! `railbird config`, and the error messages for an invalid config.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A temporary config directory.
struct ConfigDirectory(TempDir);

struct CommandOutput {
    status: i32,
    stdout: String,
    log: String,
}

impl ConfigDirectory {
    fn with_files(files: &[(&str, &str)]) -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::create_dir_all(directory.get_path(name).parent().unwrap()).unwrap();
            fs::write(directory.get_path(name), text).unwrap();
        }
        directory
    }

    fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read_text(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    fn run_config(&self, arguments: &[&str]) -> CommandOutput {
        run_command(build_config_command(self.0.path()).args(arguments))
    }

    fn show_config(&self, profile: &[&str]) -> toml::Table {
        let output = self.run_config(&[&["show"], profile].concat());
        assert_eq!(output.status, 0, "{}", output.log);
        output.stdout.parse().unwrap()
    }
}

fn build_config_command(path: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    command.arg("config").arg("--config").arg(path);
    command.env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

fn run_command(command: &mut Command) -> CommandOutput {
    let process_output = command.env_remove("RAILBIRD_LOG").output().unwrap();
    let [stdout, log] = [process_output.stdout, process_output.stderr]
        .map(|bytes| String::from_utf8(bytes).unwrap());
    CommandOutput { status: process_output.status.code().unwrap(), stdout, log }
}

impl CommandOutput {
    #[track_caller]
    fn assert_usage_error(&self, expected_parts: &[&str]) {
        assert_eq!(self.status, 2, "{}", self.log);
        assert!(
            expected_parts.iter().all(|part| self.log.contains(part)),
            "{expected_parts:?} in {}",
            self.log
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_commented_config_is_written_to_the_default_directory() {
    let home = ConfigDirectory::with_files(&[]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    let output = run_command(command.arg("config").env("XDG_CONFIG_HOME", home.0.path()));
    assert_eq!(output.status, 0, "{}", output.log);
    assert!(output.log.contains(home.get_path("railbird/railbird.toml").to_str().unwrap()));
    assert_eq!(home.read_text("railbird/railbird.toml"), include_str!("../config/railbird.toml"));
    assert!(output.stdout.contains("mode = \"full\""));
}

#[test]
fn the_config_is_written_to_the_directory_or_file_of_the_argument() {
    let directory = ConfigDirectory::with_files(&[]);
    for (argument, expected_path) in [("a/b", "a/b/railbird.toml"), ("c/mine.toml", "c/mine.toml")]
    {
        run_command(build_config_command(&directory.get_path(argument)).arg("show"))
            .assert_usage_error(&[argument]);
        assert_eq!(run_command(&mut build_config_command(&directory.get_path(argument))).status, 0);
        assert!(directory.read_text(expected_path).starts_with("# Railbird's settings"));
    }
}

#[test]
fn a_config_that_replaces_a_missing_file_keeps_its_restrictions() {
    let settings = "mode = 'stats'\n[sites.acr]\nmode = 'off'";
    let directory = ConfigDirectory::with_files(&[("railbird.toml", settings)]);
    directory.show_config(&[]);
    fs::remove_file(directory.get_path("railbird.toml")).unwrap();
    assert_eq!(directory.run_config(&[]).status, 0);
    let written: toml::Table = directory.read_text("railbird.toml").parse().unwrap();
    assert_eq!(written["mode"].as_str(), Some("stats"));
    assert_eq!(written["sites"]["acr"]["mode"].as_str(), Some("off"));
}

#[test]
fn nothing_is_overwritten() {
    let files = [("railbird.toml", "mode = 'basic'"), ("skins/Flat.toml", "# mine")];
    let directory = ConfigDirectory::with_files(&files);
    let output = directory.run_config(&[]);
    assert!(output.status == 0 && output.log.starts_with("Kept"), "{}", output.log);
    assert!(output.stdout.contains("mode = 'basic'"));
    directory.run_config(&["copy", "flat"]).assert_usage_error(&["Flat.toml", "there already"]);
    directory
        .run_config(&["copy", "default", "flat"])
        .assert_usage_error(&["Flat.toml", "there already"]);
    assert_eq!(files.map(|(name, _)| directory.read_text(name)), files.map(|(_, text)| text));
}

#[test]
fn the_effective_settings_are_the_users_over_the_built_in_ones() {
    let user_settings = "overlay.seat_tags = false\n[capture]\nregion = [0, 0, 800, 600]\n";
    let settings =
        ConfigDirectory::with_files(&[("railbird.toml", user_settings)]).show_config(&[]);
    assert_eq!(settings["overlay"]["seat_tags"].as_bool(), Some(false));
    assert_eq!(settings["overlay"]["between_turns"].as_str(), Some("quiet"));
    assert_eq!(settings["capture"]["region"][2].as_integer(), Some(800));
}

#[test]
fn a_built_in_profile_is_copied_out() {
    let directory = ConfigDirectory::with_files(&[]);
    assert_eq!(directory.run_config(&["copy", " Layouts/6-MAX.toml"]).status, 0);
    assert_eq!(
        directory.read_text("layouts/6-max.toml"),
        include_str!("../config/layouts/6-max.toml")
    );
    assert_eq!(directory.run_config(&["copy", "flat", "Mine"]).status, 0);
    assert_eq!(directory.read_text("skins/mine.toml"), include_str!("../config/skins/flat.toml"));
    assert_eq!(directory.show_config(&["mine"]), directory.show_config(&["flat"]));

    directory
        .run_config(&["copy", "clasic"])
        .assert_usage_error(&["did you mean `classic`?", "skins/flat"]);
    directory.run_config(&["copy", "flat", "../up"]).assert_usage_error(&["letters, digits"]);
    directory
        .run_config(&["copy", "flat", "default"])
        .assert_usage_error(&["skins/default is built in"]);
}

#[test]
fn a_profile_states_only_what_differs() {
    let directory = ConfigDirectory::with_files(&[
        ("skins/mine.toml", "extends = 'flat'\n[plate.word_strictness]\nmax_error = 0.11\n"),
        ("skins/default.toml", "[felt]\ntolerance = 31\n"),
    ]);
    let mut expected = ConfigDirectory::with_files(&[]).show_config(&["flat"]);
    expected["plate"]["word_strictness"]["max_error"] = 0.11.into();
    expected["felt"]["tolerance"] = 31.into();
    assert_eq!(directory.show_config(&["mine"]), expected);
}

/// The file name, its contents with an error in the last line, and parts of the expected message.
const INVALID_FILES: &[(&str, &str, &[&str])] = &[
    ("railbird.toml", "# c\nmdoe = 'full'", &["unknown key `mdoe` (did you mean `mode`?)"]),
    ("railbird.toml", "\n[overlya]", &["did you mean `overlay`?"]),
    ("railbird.toml", "[overlay]\nseat-tags = true", &["did you mean `seat_tags`?"]),
    ("railbird.toml", "mode = 'basci'", &["did you mean `basic`?", "`full`, `basic`, `stats`"]),
    ("railbird.toml", "[overlay]\nbetween_turns = 'hiden'", &["did you mean `hidden`?"]),
    ("railbird.toml", "[overlay]\nseat_tags = 'yes'", &["expected true or false"]),
    ("railbird.toml", "[profile]\nskin = 'falt'", &["\"default\"", "did you mean `flat`?"]),
    ("railbird.toml", "\n[sites.americas]", &["unknown site `americas`", "`acr`"]),
    ("railbird.toml", "[sites.acr]\nmode = 'of'", &["did you mean `off`?"]),
    ("railbird.toml", "overlay = 3", &["expected a table"]),
    ("railbird.toml", "\n\nextends = 'default'", &["`extends` belongs in a skin"]),
    ("railbird.toml", "version = '1'", &["without quotes"]),
    ("railbird.toml", "\nmode =\u{a0}'full'", &["no-break space"]),
    ("railbird.toml", "\nmode = “full”", &["curly quotes"]),
    ("skins/new.toml", "version = 1", &["missing key", "unless it `extends` another"]),
    ("railbird.toml", "version = 2", &["newer Railbird"]),
    ("railbird.toml", "\nmode = basic", &["quoted"]),
    ("skins/new.toml", "extend = 'flat'", &["did you mean `extends`?"]),
    ("skins/new.toml", "extends = 'defualt'", &["did you mean `default`?"]),
    ("skins/flat.toml", "[felt]\ntolerance = 300", &["a whole number from 0 to 255"]),
    (
        "skins/flat.toml",
        "[labels]\npot = [1000, 0, 1200, 30]",
        &["`labels.pot` lies outside the table"],
    ),
    (
        "skins/flat.toml",
        "[cards]\nhole = [300, 0, 500, 30]",
        &["`cards.hole` lies outside its seat"],
    ),
    ("decks/solid.toml", "[board]\nrank = [2, 3, 31, 41]", &["`board.rank` lies outside the card"]),
    (
        "layouts/2-max.toml",
        "family = 'x'\nseats = [\n{ plate = [0, 290], bet = [0, 0, 9, 9] },\n{ plate = [0, -2900], bet = [0, 0, 9, 9] }]",
        &["`seats[1].plate` lies outside the table", "y from -650 to 650"],
    ),
];

#[test]
fn an_error_has_its_file_and_line_with_any_line_ending() {
    for &(file, text, expected_parts) in INVALID_FILES {
        let location =
            format!("{}, line {}: ", file.rsplit('/').next().unwrap(), text.lines().count());
        for text in [text.to_owned(), add_bom_and_crlf(text)] {
            let output = ConfigDirectory::with_files(&[(file, &text)]).run_config(&["show"]);
            output.assert_usage_error(&[&[location.as_str()], expected_parts].concat());
        }
    }
}

#[test]
fn a_dissimilar_key_gets_no_suggestion() {
    let output =
        ConfigDirectory::with_files(&[("railbird.toml", "xyzzy = 1")]).run_config(&["show"]);
    output.assert_usage_error(&["unknown key `xyzzy`, expected one of `mode`"]);
}

#[test]
fn enum_values_are_case_insensitive() {
    let settings = "mode = ' BASIC'\n[profile]\nhero_seat = 'None'\nnumbers = 'Decimal-Comma'";
    let deck = "told_by_colour = ['Clubs', 'HEARTS']";
    let directory =
        ConfigDirectory::with_files(&[("railbird.toml", settings), ("decks/solid.toml", deck)]);
    let loaded = format!("{:?}", railbird::Config::load(directory.0.path()).unwrap());
    let expected_values = ["mode: Basic", "Observing", "DecimalComma", "[Clubs, Hearts]"];
    assert_eq!(expected_values.map(|value| loaded.contains(value)), [true; 4]);
}

fn add_bom_and_crlf(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn crlf_and_a_byte_order_mark_load_the_same() {
    let (settings, skin) =
        ("version = 1\nmode = 'basic'\n", "extends = 'flat'\nfelt.tolerance = 9\n");
    let [unix, windows] = [str::to_owned, add_bom_and_crlf].map(|save: fn(&str) -> String| {
        let directory = ConfigDirectory::with_files(&[
            ("railbird.toml", &save(settings)),
            ("skins/a.toml", &save(skin)),
        ]);
        (directory.show_config(&[]), directory.show_config(&["a"]))
    });
    assert_eq!(windows, unix);
    assert_eq!(windows.0["mode"].as_str(), Some("basic"));
    assert_eq!(windows.1["felt"]["tolerance"].as_integer(), Some(9));
}

#[test]
fn another_encoding_and_a_huge_file_are_refused_with_the_cause() {
    let utf16 = "\u{feff}mode = 'basic'".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [(utf16, "must be UTF-8"), (vec![b'#'; 2 << 20], "limit of 1 MiB")] {
        let directory = ConfigDirectory::with_files(&[]);
        fs::write(directory.get_path("railbird.toml"), bytes).unwrap();
        directory.run_config(&["show"]).assert_usage_error(&["railbird.toml", cause]);
    }
}

#[test]
fn a_family_that_no_skin_has_is_refused() {
    let directory = ConfigDirectory::with_files(&[(
        "decks/mine.toml",
        "extends = 'classic'\nfamily = 'pokerstar'",
    )]);
    directory.run_config(&["show"]).assert_usage_error(&["mine.toml, line 2", "\"pokerstars\""]);
}
