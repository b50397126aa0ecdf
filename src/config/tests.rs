//! The restrictions of the last valid settings survive an incomplete or invalid file.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::settings::Mode;
use super::sites::{Site, SiteMode};
use super::{Config, ConfigLocation, Settings, read_settings};

const RESTRICTIVE_SETTINGS: &str = "\
# My settings
version = 1
mode = 'stats'
[overlay]
seat_tags = false
[capture]
titles = ['^mesa']
ignored_titles = [
    'bank', # private
    'lobby',
]
region = [0, 0, 800, 600]
[sites.pokerstars]
mode = 'off'
";

/// Returns a home that has loaded `text` once, with its last good settings in memory.
fn create_home(text: &str) -> (TempDir, ConfigLocation) {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("railbird.toml"), text).unwrap();
    let home = Config::load(&directory).unwrap().home.unwrap();
    (directory, home)
}

fn save_and_load(home: &ConfigLocation, text: &str) -> Settings {
    fs::write(&home.settings_path, text).unwrap();
    let fall_back = || Config::load_or_fall_back(Some(home.clone())).unwrap().0.settings;
    read_settings(Some(home)).map_or_else(|_| fall_back(), |(settings, _)| settings)
}

/// Whether each restriction of [`RESTRICTIVE_SETTINGS`] is in effect, in the file's order.
fn list_active_restrictions(settings: &Settings) -> [bool; 5] {
    let capture = &settings.capture;
    [
        settings.mode == Mode::Stats,
        capture.titles.0.len() + capture.retained_titles.0.len() == 1,
        capture.ignored_titles[0].0.is_match("bank"),
        capture.region.0.is_some(),
        settings.sites.get_mode(Site::find("pokerstars").unwrap()) == SiteMode::Off,
    ]
}

#[test]
fn a_deliberate_edit_removes_a_restriction_and_no_other() {
    let edits = [
        ("mode = 'stats'", "mode = 'full'", 0),
        ("mode = 'stats'\n", "", 0),
        ("titles = ['^mesa']\n", "", 1),
        ("    'bank', # private\n", "", 2),
        ("region = [0, 0, 800, 600]\n", "", 3),
        ("region = [0, 0, 800, 600]", "region = []", 3),
        ("mode = 'off'", "# mode = 'off'", 4),
        ("mode = 'off'", "mode = 'full'", 4),
    ];
    for (old_text, new_text, removed_index) in edits {
        let (_directory, home) = create_home(RESTRICTIVE_SETTINGS);
        let expected = [0, 1, 2, 3, 4].map(|index| index != removed_index);
        for text in [&*RESTRICTIVE_SETTINGS.replace(old_text, new_text), ""] {
            let settings = save_and_load(&home, text);
            assert_eq!(list_active_restrictions(&settings), expected, "{old_text} in {text}");
        }
    }
}

#[test]
fn lost_title_patterns_lock_study_but_name_no_window() {
    let (_directory, home) = create_home("[capture]\ntitles = ['^mesa']");
    let capture = save_and_load(&home, "").capture;
    assert_eq!((capture.titles.0.len(), capture.retained_titles.0.len()), (0, 1));
}

#[test]
fn a_write_to_a_missing_file_keeps_the_restrictions() {
    let (_directory, home) = create_home(RESTRICTIVE_SETTINGS);
    fs::remove_file(&home.settings_path).unwrap();
    home.save_mode(Mode::Basic).unwrap();
    let settings = Config::load(&home.directory).unwrap().settings;
    assert_eq!(list_active_restrictions(&settings), [false, false, true, true, true]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_sequence_of_truncated_saves_removes_a_restriction(
        lengths in proptest::collection::vec(0..RESTRICTIVE_SETTINGS.len(), 4),
        is_edited: bool,
    ) {
        let (_directory, home) = create_home(RESTRICTIVE_SETTINGS);
        let text = RESTRICTIVE_SETTINGS.replace("false", if is_edited { "true " } else { "false" });
        for length in lengths {
            let line_start = text[..length].rfind('\n').map_or(0, |offset| offset + 1);
            for prefix in [&text[..length], &text[..line_start]] {
                let settings = save_and_load(&home, prefix);
                prop_assert_eq!(list_active_restrictions(&settings), [true; 5], "{}", prefix);
            }
        }
    }
}
