//! `railbird check`, on frames of the practice table and on the real screenshots.

use std::path::Path;
use std::process::{Command, Output};

use railbird::Field;
use railbird::demo::Game;
use serde_json::{Value, json};
use tempfile::TempDir;

fn run_check(directory: &Path, flags: &[&str]) -> Output {
    let no_config = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    command.arg("check").arg(directory).args(flags).arg("--config").arg(no_config.path());
    command.output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

/// A folder with `save_flop.png`, in which hero is to act, and five true fields of it.
fn save_flop() -> (TempDir, Value) {
    let on_flop = |board: &Vec<_>| board.len() == 3;
    let step = Game::new(1).find(|step| {
        step.table.hero_turn == Field::Read(true)
            && step.table.board.as_ref().read().is_some_and(on_flop)
    });
    let (step, directory) = (step.unwrap(), tempfile::tempdir().unwrap());
    let frame = step.render_frame(953, 657).unwrap();
    let rgb = desktop::get_bgrx_bytes(&frame).chunks(4).flat_map(|bgr| [bgr[2], bgr[1], bgr[0]]);
    let image = image::RgbImage::from_raw(953, 657, rgb.collect()).unwrap();
    image.save(directory.path().join("flop.png")).unwrap();
    let [first, second] = step.table.hero_cards().read().flatten().unwrap();
    let write_labels = json!({
        "hero_turn": true,
        "hero_cards": [second.to_string().to_uppercase(), first],
        "board": step.table.board.read(),
        "pot": step.table.pot.read(),
        "seats": [{"state": "in_hand"}],
        "note": "not scored",
    });
    (directory, write_labels)
}

fn write_labels(directory: &TempDir, frames: Value) {
    let text = format!("\u{feff}{:#}", json!({"frames": frames})).replace('\n', "\r\n");
    std::fs::write(directory.path().join("labels.json"), text).unwrap();
}

#[test]
fn true_labels_are_all_right() {
    let (directory, truth) = save_flop();
    write_labels(&directory, json!({"flop.png": truth}));
    let done = run_check(directory.path(), &[]);
    assert!(text(&done.stdout).ends_with("\n5 right, 0 unread, 0 wrong\n"), "{done:?}");
    assert_eq!(done.status.code(), Some(0));
}

#[test]
fn each_miss_is_listed_and_counted() {
    let (directory, mut lies) = save_flop();
    let pot = std::mem::replace(&mut lies["pot"], json!(1.5));
    lies["board"].as_array_mut().unwrap().reverse();
    lies["seats"] = json!([{"state": "in_hand"}, {}, {}, {}, {}, {}, {"bet": 0}]);
    write_labels(&directory, json!({"flop.png": lies, "gone.png": {"pot": 1, "dealer": null}}));

    let done = run_check(directory.path(), &[]);
    assert_eq!(done.status.code(), Some(1));
    let pot_line = format!("flop.png: pot is 1.5, but was read as {pot}");
    for words in
        [&pot_line, "seats[6].bet is 0", "gone.png: cannot open", "3 right, 2 unread, 3 wrong"]
    {
        assert!(text(&done.stdout).contains(words), "{words} in {done:?}");
    }

    let score: Value =
        serde_json::from_slice(&run_check(directory.path(), &["--json"]).stdout).unwrap();
    assert_eq!([&score["right"], &score["unread"], &score["wrong"]], [3, 2, 3]);
    assert_eq!(score["fields"]["pot"], json!({"right": 0, "unread": 1, "wrong": 1}));
    let verdicts = score["misses"].as_array().unwrap().iter().map(|miss| miss["verdict"].as_str());
    assert!(verdicts.eq([Some("wrong"), Some("wrong"), Some("wrong"), None]), "{score}");
}

#[test]
fn bad_labels_are_refused_with_the_cause() {
    let directory = tempfile::tempdir().unwrap();
    let refuses = |cause: &str| {
        let done = run_check(directory.path(), &[]);
        let log = text(&done.stderr);
        assert!(log.contains("labels.json: ") && log.contains(cause), "{cause} in {log}");
        assert_eq!((done.status.code(), text(&done.stdout)), (Some(1), ""));
    };
    refuses("os error 2");
    std::fs::write(directory.path().join("labels.json"), "{\n\"frames\": {,}}").unwrap();
    refuses("line 2");
    let cases = [
        (json!({"note": "x"}), "no field is labelled"),
        (json!({"bord": []}), "a.png: unknown key `bord` (did you mean `board`?)"),
        (json!({"pot": "1,420"}), "a.png: pot is \"1,420\", expected a number"),
        (json!({"board": ["1x"]}), "expected a list of cards"),
        (
            json!({"seats": [{}, {"state": "folded"}]}),
            "seats[1].state is \"folded\", expected one of",
        ),
        (json!({"seats": 6}), "seats: expected a list"),
    ];
    for (fields, cause) in cases {
        write_labels(&directory, json!({"a.png": fields}));
        refuses(cause);
    }
}

#[test]
fn labels_in_utf_16_are_read_and_a_heic_image_is_named() {
    let (directory, truth) = save_flop();
    let json = json!({"frames": {"flop.png": truth}}).to_string();
    for (mark, order) in [("\u{feff}", u16::to_le_bytes as fn(_) -> _), ("", u16::to_be_bytes)] {
        let bytes: Vec<u8> = format!("{mark}{json}").encode_utf16().flat_map(order).collect();
        std::fs::write(directory.path().join("labels.json"), bytes).unwrap();
        let done = run_check(directory.path(), &[]);
        assert!(text(&done.stdout).ends_with("\n5 right, 0 unread, 0 wrong\n"), "{done:?}");
    }
    std::fs::write(directory.path().join("flop.png"), b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
        .unwrap();
    let done = run_check(directory.path(), &[]);
    assert!([done.stdout, done.stderr].iter().any(|it| text(it).contains("the HEIC format")));
}

#[test]
fn every_labelled_field_of_a_real_set_is_scored() {
    let Some(corpus) = testkit::find_corpus() else { return };
    let directory = corpus.join("poker/german-6max");
    let labels = std::fs::read(directory.join("labels.json")).unwrap();
    let labels: Value = serde_json::from_slice(&labels).unwrap();
    let frames = labels["frames"].as_object().unwrap().values();
    let seats = frames.flat_map(|frame| frame["seats"].as_array().unwrap());
    let stacks = seats.filter(|seat| seat.get("stack").is_some()).count();

    let score: Value = serde_json::from_slice(&run_check(&directory, &["--json"]).stdout).unwrap();
    let tally = score["fields"]["stack"].as_object().unwrap().values();
    assert_eq!(tally.filter_map(Value::as_u64).sum::<u64>(), stacks as u64);
    assert_eq!(score["wrong"], 0);
}

/// The corpus comes with a scorer of its own, which goes by the output of `read --json`.
#[test]
fn the_totals_equal_those_of_the_corpus_scorer() {
    let Some(corpus) = testkit::find_corpus() else { return };
    let script = corpus.join("../score.py");
    if !script.exists() {
        return testkit::report_skipped_test("there is no score.py beside the corpus");
    }
    let theme_sets = corpus.join("looks").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let others = ["altered", "poker/german-6max"].map(|set| corpus.join(set));
    let home = tempfile::tempdir().unwrap();
    let totals = |done: Output| text(&done.stdout).lines().last().unwrap().to_owned();
    for directory in theme_sets.filter(|path| path.is_dir()).chain(others) {
        let mut python = Command::new("python3");
        python.arg(&script).args(["frames", env!("CARGO_BIN_EXE_railbird")]).arg(&directory);
        python.env("HOME", home.path()).env("XDG_CONFIG_HOME", home.path());
        assert_eq!(
            totals(run_check(&directory, &[])),
            totals(python.output().unwrap()),
            "{directory:?}"
        );
    }
}
