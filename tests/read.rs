//! `railbird read` and `railbird learn`, through the binary, on the practice table. None needs a display.

use std::fs;
use std::path::Path;
use std::process::Command;

use drawing::{Canvas, Fonts, PaintColour, Point, TextStyle, Typeface};
use image::{Rgba, RgbaImage, imageops};
use railbird::demo::{DemoTheme, Game, Step};
use railbird::{Amount, Field, SeatState};
use serde_json::{Value, json};
use tempfile::TempDir;

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn run_railbird(directory: &Path, args: &[&str]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    let output = command
        .args(["--config", "config"])
        .args(args)
        .current_dir(directory)
        .env_remove("DISPLAY")
        .output()
        .unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// A directory with `table.png`: hero's turn on the flop or later.
fn save_screenshot() -> (TempDir, Step) {
    let has_board =
        |step: &Step| step.table.board.as_ref().read().is_some_and(|board| !board.is_empty());
    let step = Game::new(4)
        .find(|step| step.table.hero_turn == Field::Read(true) && has_board(step))
        .unwrap();
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("config")).unwrap();
    step.render_image(1090, 900).save(directory.path().join("table.png")).unwrap();
    (directory, step)
}

fn format_board(step: &Step) -> String {
    step.table.board.clone().read().unwrap().iter().map(ToString::to_string).collect()
}

fn format_pot(step: &Step) -> String {
    step.table.pot.read().flatten().unwrap().to_string()
}

#[test]
fn a_table_is_printed_as_json_and_for_people() {
    let (directory, step) = save_screenshot();
    let run = run_railbird(directory.path(), &["read", "--json", "table.png"]);
    let line = &run.lines()[0];
    assert_eq!((run.status, &line["file"], &line["unread"]), (0, &json!("table.png"), &json!([])));
    assert_eq!(line["board"], json!(step.table.board.clone().read()));
    assert_eq!(line["to_call"], json!(step.table.to_call().read()));
    assert!(line["equity"]["equity"].as_f64().is_some_and(|equity| (0.0..=1.0).contains(&equity)));
    assert!(
        line["confidence"]["seats"][0]["stack"]
            .as_f64()
            .is_some_and(|confidence| confidence >= 0.5)
    );

    let text = run_railbird(directory.path(), &["read", "table.png"]).stdout;
    assert!(
        text.contains(&format!("Pot      {}", format_pot(&step))) && text.contains("Equity"),
        "{text}"
    );
}

#[test]
fn an_unopened_pot_has_new_metrics_beside_the_released_keys() {
    let (directory, _) = save_screenshot();
    let is_first_to_act = |step: &Step| {
        let seats = &step.table.seats;
        step.table.hero_turn == Field::Read(true)
            && step.table.board == Field::Read(Vec::new())
            && seats[0].bet == Field::Read(Amount::ZERO)
            && seats.iter().filter(|seat| seat.bet != Field::Read(Amount::ZERO)).count() == 2
            && seats.iter().all(|seat| seat.state == Field::Read(SeatState::InHand))
    };
    let step = Game::new(4).take(5000).find(is_first_to_act).unwrap();
    step.render_image(1090, 900).save(directory.path().join("first.png")).unwrap();
    let line = run_railbird(directory.path(), &["read", "--json", "first.png"]).lines().remove(0);
    let (metrics, equity) = (&line["figures"], &line["figures"]["equity"]);
    assert_eq!((&line["required_equity"], &metrics["pot_odds"]), (&json!(0.4), &Value::Null));
    assert_eq!((&equity["opponents"], &equity["against"]), (&json!(1), &json!("one_to_come")));
    assert!(equity["equity"].as_f64().unwrap() > line["equity"]["equity"].as_f64().unwrap() + 0.15);
    assert_eq!(metrics["in_big_blinds"]["pot"], 1.5);

    let text = run_railbird(directory.path(), &["read", "first.png"]).stdout;
    assert!(text.contains("vs 1 random hand as nobody has called"), "{text}");
    assert!(text.contains("(1.5 BB)") && !text.contains("pot odds"), "{text}");
}

#[test]
fn basic_mode_has_no_equity_and_a_range_changes_it() {
    let (directory, step) = save_screenshot();
    let equity = |args: &[&str]| {
        run_railbird(directory.path(), &[&["read", "--json", "table.png"], args].concat()).lines()
            [0]["equity"]
            .clone()
    };
    assert_ne!(equity(&["--vs", "22+,A2s+"])["equity"], equity(&[])["equity"]);
    assert_eq!(run_railbird(directory.path(), &["read", "--vs", "QQ+,XY", "table.png"]).status, 2);
    let misfit = run_railbird(
        directory.path(),
        &["read", "--json", "table.png", "--vs", &format_board(&step)[..4]],
    )
    .lines()
    .remove(0);
    assert!(
        misfit["equity_error"].is_string()
            && misfit["equity"].is_null()
            && misfit["pot"].is_number(),
        "{misfit}"
    );
    fs::write(directory.path().join("config/railbird.toml"), "mode = 'basic'").unwrap();
    assert_eq!(equity(&[]), Value::Null);
}

#[test]
fn a_bad_file_names_its_cause_and_the_rest_are_still_read() {
    let (directory, step) = save_screenshot();
    let at = |name: &str| directory.path().join(name);
    image::DynamicImage::from(step.render_image(1090, 900))
        .into_rgb8()
        .save(at("whole.jpg"))
        .unwrap();
    for (whole, cut) in [("table.png", "cut.png"), ("whole.jpg", "cut.jpg")] {
        let bytes = fs::read(at(whole)).unwrap();
        fs::write(at(cut), &bytes[..bytes.len() * 3 / 4]).unwrap();
    }
    fs::write(at("notes.png"), "no picture").unwrap();
    RgbaImage::from_pixel(800, 600, Rgba([30, 110, 50, 255])).save(at("green.png")).unwrap();
    RgbaImage::new(1, 1).save(at("dot.png")).unwrap();
    image::GrayImage::new(9000, 8000).save(at("huge.png")).unwrap();
    // The ending says nothing; the content does.
    fs::copy(at("whole.jpg"), at("named wrongly.PNG")).unwrap();

    let cases = [
        ("missing.png", "cannot open"),
        ("cut.png", "not a complete"),
        ("cut.jpg", "not a complete"),
        ("notes.png", "not a complete"),
        ("green.png", "no poker table"),
        ("dot.png", "no poker table"),
        ("huge.png", "the limit is 64 million pixels"),
    ];
    let names = cases.map(|(name, _)| name);
    let run = run_railbird(
        directory.path(),
        &[&["read", "--json"], &names[..], &["named wrongly.PNG"]].concat(),
    );
    let lines = run.lines();
    for ((name, cause), line) in cases.iter().zip(&lines) {
        assert!(
            line["file"] == *name
                && line["error"].as_str().is_some_and(|error| error.contains(cause)),
            "{line}"
        );
    }
    assert_eq!(lines[cases.len()]["pot"], json!(step.table.pot.read()));
    assert_eq!(run.status, 1);
}

#[test]
fn an_annotation_grows_by_a_close_up_when_a_field_is_unread() {
    let (directory, step) = save_screenshot();
    let mut covered = step.render_image(1090, 900);
    imageops::replace(&mut covered, &RgbaImage::from_pixel(30, 30, Rgba([255; 4])), 390, 370);
    covered.save(directory.path().join("covered.png")).unwrap();
    let annotated = |name: &str| {
        assert_eq!(
            run_railbird(directory.path(), &["read", "--annotate", "out.png", name]).status,
            0
        );
        image::open(directory.path().join("out.png")).unwrap().into_rgba8()
    };
    let has_red_marks = |image: &RgbaImage| {
        image.pixels().filter(|pixel| pixel.0 == [0xff, 0x6b, 0x6b, 0xff]).count() > 500
    };
    let (clean, faulty) = (annotated("table.png"), annotated("covered.png"));
    assert!(clean.height() == 900 && !has_red_marks(&clean));
    assert!(faulty.height() > 900 && has_red_marks(&faulty));
    assert_eq!(
        run_railbird(directory.path(), &["read", "--annotate", "./table.png", "table.png"]).status,
        2
    );
}

#[test]
fn an_unknown_theme_is_detected_unless_that_is_disabled() {
    let (directory, _) = save_screenshot();
    let theme = DemoTheme::random(1);
    let mut game = Game::with_seats(1, theme.seats(), 0).unwrap();
    let step = game.find(|step| step.table.hero_turn == Field::Read(true)).unwrap();
    step.render_themed_image(&theme, 1090, 900).save(directory.path().join("new.png")).unwrap();
    let read = |flags: &[&str]| {
        run_railbird(directory.path(), &[&["read", "--json", "new.png"], flags].concat())
    };

    assert_eq!(read(&["--annotate", "out.png"]).lines()[0]["pot"], json!(step.table.pot.read()));
    let annotated = image::open(directory.path().join("out.png")).unwrap().into_rgba8();
    assert!(annotated.pixels().filter(|pixel| pixel.0 == [0xff, 0xd6, 0x40, 0xff]).count() > 100);
    assert_eq!(directory.path().join("config").read_dir().unwrap().count(), 0);
    assert!(read(&["--no-survey"]).stdout.contains("no profile fits"));

    let labels = json!({"frames": {"new.png": {"pot": step.table.pot.read()}}});
    fs::write(directory.path().join("labels.json"), labels.to_string()).unwrap();
    assert_eq!(run_railbird(directory.path(), &["check", "."]).status, 0);
    assert_eq!(run_railbird(directory.path(), &["check", ".", "--no-survey"]).status, 1);

    fs::write(directory.path().join("config/railbird.toml"), "profile.skin = 'default'").unwrap();
    assert!(read(&[]).stdout.contains("a pin disables the detector"));
}

#[test]
fn an_image_without_a_table_gets_a_diagnosis_and_an_annotation() {
    let (directory, _) = save_screenshot();
    let green = RgbaImage::from_pixel(800, 600, Rgba([30, 110, 50, 255]));
    green.save(directory.path().join("green.png")).unwrap();
    let run = run_railbird(directory.path(), &["read", "--annotate", "out.png", "green.png"]);
    assert!(run.status == 1 && run.stderr.contains("no plate with a name"), "{}", run.stderr);
    assert!(image::open(directory.path().join("out.png")).unwrap().height() > 600);
}

#[test]
fn an_annotation_replaces_no_file_that_railbird_did_not_make() {
    let (directory, _) = save_screenshot();
    let at = |name: &str| directory.path().join(name);
    fs::copy(at("table.png"), at("first.png")).unwrap();
    fs::write(at("notes.txt"), "mine").unwrap();
    // The first is what a shell makes of `--annotate *.png`.
    for name in ["first.png", "notes.txt", "config"] {
        let before = fs::read(at(name)).ok();
        let run = run_railbird(directory.path(), &["read", "--annotate", name, "table.png"]);
        assert!(run.status == 2 && run.stderr.contains("give another name"), "{}", run.stderr);
        assert_eq!(fs::read(at(name)).ok(), before, "{name}");
    }
    // As `mktemp` leaves it.
    fs::write(at("empty"), "").unwrap();
    assert_eq!(
        run_railbird(directory.path(), &["read", "--annotate", "empty", "table.png"]).status,
        0
    );
    assert!(fs::read(at("empty")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn learned_glyphs_read_what_the_references_could_not() {
    let (directory, step) = save_screenshot();
    let config = directory.path().join("config");
    // A deck and a font that demand a closer match than any built-in reference gives.
    for (kind, name, text) in [
        ("decks", "solid", "rank_strictness = { max_error = 0.01 }\nranks = 'serif-ranks'"),
        (
            "skins",
            "flat",
            "[fonts.pot]\nglyphs = 'condensed-bold-amounts'\nstrictness = { max_error = 0.03 }",
        ),
    ] {
        fs::create_dir(config.join(kind)).unwrap();
        fs::write(config.join(kind).join(format!("{name}.toml")), text).unwrap();
    }
    let read = || {
        run_railbird(directory.path(), &["read", "--json", "--no-survey", "table.png"])
            .lines()
            .remove(0)
    };
    assert_eq!((&read()["board"], &read()["pot"]), (&Value::Null, &Value::Null));

    let learn =
        ["learn", "table.png", "--board", &format_board(&step), "--pot", &format_pot(&step)];
    let run = run_railbird(directory.path(), &learn);
    assert!(
        run.status == 0 && run.stdout.contains("still missing:") && run.stdout.contains("dollar"),
        "{}",
        run.stderr
    );
    assert_eq!(
        (&read()["board"], &read()["pot"]),
        (&json!(step.table.board.clone().read()), &json!(step.table.pot.read()))
    );
    assert_eq!(
        run_railbird(directory.path(), &learn).stdout.matches("added:         none").count(),
        3
    );

    fs::write(config.join("templates/templates.toml"), "version = 2").unwrap();
    assert!(
        run_railbird(directory.path(), &["read", "table.png"])
            .stderr
            .contains("templates.toml, line 1")
    );
}

#[test]
fn glyphs_are_learned_for_the_skin_that_is_pinned() {
    let (directory, step) = save_screenshot();
    let config = directory.path().join("config");
    fs::create_dir(config.join("skins")).unwrap();
    let skin = "extends = 'flat'\nfonts.pot.glyphs = 'condensed-amounts'";
    fs::write(config.join("skins/mine.toml"), skin).unwrap();
    fs::write(config.join("railbird.toml"), "profile.skin = 'mine'").unwrap();
    let run = run_railbird(
        directory.path(),
        &["learn", "table.png", "--force", "--pot", &format_pot(&step)],
    );
    assert!(run.stdout.contains("condensed-amounts"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn values_that_do_not_match_the_boxes_teach_nothing() {
    let (directory, step) = save_screenshot();
    let (board, pot) = (format_board(&step), format_pot(&step));
    let mistyped: String = pot
        .chars()
        .map(|sign| {
            if sign == '7' {
                '4'
            } else if sign.is_ascii_digit() {
                '7'
            } else {
                sign
            }
        })
        .collect();
    for (flag, value, status, cause) in [
        ("--pot", "12,345,678", 1, "boxes"),
        ("--pot", &mistyped, 1, "already reads as"),
        ("--stack", "8=100", 1, "no such seat"),
        ("--stack", "100", 2, "seat number"),
        ("--pot", "lots", 2, "not an amount"),
    ] {
        let run =
            run_railbird(directory.path(), &["learn", "table.png", "--board", &board, flag, value]);
        assert!(run.status == status && run.stderr.contains(cause), "{value}: {}", run.stderr);
    }
    assert!(!directory.path().join("config/templates").exists());
}

#[test]
fn output_holds_the_result_and_replaces_only_text_and_only_when_told() {
    let (directory, _) = save_screenshot();
    let run = |more: &[&str]| run_railbird(directory.path(), &[&["read", "--json"], more].concat());
    let saved = || fs::read_to_string(directory.path().join("итог 1.json")).unwrap();
    let written = run(&["table.png", "--output", "итог 1.json"]);
    assert_eq!((written.status, written.stdout.as_str()), (0, ""));
    let first = saved();
    let pot = |line: &str| serde_json::from_str::<Value>(line).unwrap()["pot"].clone();
    assert_eq!(pot(&first), run(&["table.png"]).lines()[0]["pot"]);

    let again = run(&["table.png", "table.png", "--output", "итог 1.json"]);
    assert_eq!((again.status, saved()), (2, first));
    assert!(again.stderr.contains("--force"), "{}", again.stderr);
    assert_eq!(run(&["table.png", "--output", "table.png", "--force"]).status, 2);
    std::fs::write(directory.path().join("итог 1.json"), b"\xff\xfe{\0}\0").unwrap();
    assert_eq!(run(&["table.png", "table.png", "--output", "итог 1.json", "--force"]).status, 0);
    assert_eq!(saved().lines().count(), 2);

    assert_eq!(run(&["table.png", "--vs", "nonsense", "--output", "never.json"]).status, 2);
    assert!(!directory.path().join("never.json").exists());
    let unwritable = run(&["table.png", "--output", "missing/out.json"]);
    assert!(unwritable.status == 1 && unwritable.stderr.contains("out.json"));
}

#[test]
fn all_tables_of_a_desktop_are_reported_when_asked() {
    let directory = save_screenshot().0;
    let steps = [1, 2].map(|seed| Game::new(seed).nth(6).unwrap());
    let mut desktop = RgbaImage::new(1920, 700);
    for (step, left) in steps.iter().zip([0, 960]) {
        imageops::replace(&mut desktop, &step.render_image(953, 657), left, 20);
    }
    desktop.save(directory.path().join("desktop.png")).unwrap();
    let read = |flags: &[&str]| {
        run_railbird(directory.path(), &[&["read", "--json", "desktop.png"], flags].concat())
            .lines()
    };
    assert_eq!(read(&[]).len(), 1);
    let hands: Vec<Value> =
        read(&["--all-tables"]).iter().map(|line| line["hero_cards"].clone()).collect();
    assert_eq!(hands, steps.map(|step| json!(step.table.get_hero_hole_cards().read())));
}

#[test]
fn a_visible_title_of_another_game_removes_the_equity() {
    let (directory, step) = save_screenshot();
    let fonts = Fonts::new();
    for (game, has_equity) in [("No Limit Hold'em", true), ("No Limit 6+ Hold'em", false)] {
        let mut window = RgbaImage::from_pixel(953, 687, Rgba([240, 240, 240, 255]));
        imageops::replace(&mut window, &step.render_image(953, 657), 0, 30);
        let mut canvas = Canvas::new(&fonts, (953, 687), 1.0).unwrap();
        let style = TextStyle::new(Typeface::OpenSans, 15.0, PaintColour::from_hex(0));
        canvas.draw_text(
            &format!("Halley - 50/100 Play Money - {game}"),
            Point::new(30.0, 21.0),
            style,
        );
        canvas.composite_onto(&mut window);
        window.save(directory.path().join("window.png")).unwrap();
        let line =
            run_railbird(directory.path(), &["read", "--json", "window.png"]).lines().remove(0);
        assert_eq!(
            (line["equity"].is_object(), line["note"].is_null()),
            (has_equity, has_equity),
            "{line}"
        );
    }
}
