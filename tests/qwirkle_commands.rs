//! `railbird-tabletop qwirkle`, through the binary.
#![cfg(feature = "tabletop")]

mod qwirkle_photos;

use std::fs;
use std::path::Path;
use std::process::Command;

use image::{Rgb, RgbImage};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A temporary working directory for the commands.
struct WorkDirectory(TempDir);

struct CommandOutput {
    status: Option<i32>,
    text: String,
    log: String,
}

impl WorkDirectory {
    fn new_empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Creates a directory with real photos: a board of 12 tiles, six clovers, and three red tiles.
    fn with_photos() -> Option<Self> {
        let (photos, directory) = (testkit::find_corpus()?.join("qwirkle"), Self::new_empty());
        for (from, to) in [
            ("table/move-06.jpg", "board.jpg"),
            ("retail/six-clovers.jpg", "clovers.jpg"),
            ("retail/three-reds.jpg", "reds.jpg"),
        ] {
            fs::copy(photos.join(from), directory.path().join(to)).unwrap();
        }
        Some(directory)
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn open_image(&self, name: &str) -> RgbImage {
        image::open(self.path().join(name)).unwrap().into_rgb8()
    }

    /// Runs `qwirkle` with the space-separated arguments in `line`.
    fn run(&self, line: &str) -> CommandOutput {
        let mut command = Command::new(env!("CARGO_BIN_EXE_railbird-tabletop"));
        let output = command.arg("qwirkle").args(line.split(' ')).current_dir(self.path()).output();
        let output = output.unwrap();
        let [text, log] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        CommandOutput { status: output.status.code(), text, log }
    }

    #[track_caller]
    fn run_json(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        assert_eq!(run.status, Some(0), "{}", run.log);
        serde_json::from_str(&run.text).unwrap()
    }

    /// Asserts that `line` fails with `cause`. `file` is the offending file, or `None` for a usage
    /// error.
    #[track_caller]
    fn assert_fails(&self, line: &str, file: Option<&str>, cause: &str) {
        let run = self.run(&format!("{line} --json"));
        assert_eq!(run.status, Some(if file.is_some() { 1 } else { 2 }), "{line}: {}", run.log);
        let failure: Value = serde_json::from_str(&run.text).unwrap();
        assert_eq!(failure["file"].as_str(), file);
        assert!(failure["error"].as_str().unwrap().contains(cause), "{failure}");
        assert!(run.log.contains(cause), "{}", run.log);
    }
}

fn list_scores(advice: &Value) -> Vec<u64> {
    advice["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["score"].as_u64().unwrap())
        .collect()
}

#[test]
fn without_a_board_the_best_move_is_the_opening() {
    let (directory, line) =
        (WorkDirectory::new_empty(), "best --hand Red-Circle,blue_circle,red-square,RED-8-star");
    let advice = directory.run_json(line);
    assert_eq!(list_scores(&advice), [3, 2, 2, 2, 2]);
    assert_eq!(
        advice["moves"][0]["tiles"][2],
        json!({"row": 0, "col": 2, "color": "red", "shape": "star8"})
    );
    let text = directory.run(&format!("{line} --top 1")).text;
    assert!(text.contains("[R●][R■][R✸]"), "{text}");
    assert!(text.ends_with("3 points  red circle at 0,0; red square at 0,1; red star8 at 0,2\n"));
}

#[test]
fn invalid_arguments_report_their_cause() {
    let (directory, seven) =
        (WorkDirectory::new_empty(), "red-dot,red-box,red-x,red-sun,red-club,blue-x,green-x");
    for (line, cause) in [
        (&*format!("best --hand {seven}"), "the hand has 7 tiles, but a player holds at most six"),
        ("best --hand ,", "the hand has no tiles"),
        ("best --hand red-star", "write star4 or star8"),
        ("best --hand pink-circle", "\"pink\" is neither a colour"),
        ("best --hand red-x --fix 0,0=none", "no tile to remove at row 0, column 0"),
        ("best --hand red-x --annotate out.jpg", "must end in .png"),
    ] {
        directory.assert_fails(line, None, cause);
    }
    assert_eq!(directory.run("best --hand red-x --top 0").status, Some(2));
}

#[test]
fn a_file_that_shows_no_tiles_is_refused() {
    let directory = WorkDirectory::new_empty();
    RgbImage::from_pixel(640, 480, Rgb([170, 130, 90]))
        .save(directory.path().join("bare.png"))
        .unwrap();
    fs::write(directory.path().join("text.jpg"), "no photo").unwrap();
    fs::write(directory.path().join("iphone.jpg"), b"\0\0\0\x18ftypheic\0\0\0\0mif1heic").unwrap();
    for (file, cause) in [
        ("iphone.jpg", "export it as JPEG"),
        ("bare.png", "no Qwirkle tiles"),
        ("text.jpg", "not a complete"),
        ("lost.jpg", "cannot open"),
    ] {
        for command in ["read", "best --hand", "best --hand red-x --board"] {
            directory.assert_fails(&format!("{command} {file}"), Some(file), cause);
        }
    }
}

#[test]
fn no_legal_move_is_a_result_with_a_message() {
    let (directory, line) =
        (WorkDirectory::new_empty(), "best --fix 0,0=red-circle --hand blue-square");
    let advice = directory.run_json(line);
    assert_eq!(advice["moves"], json!([]));
    assert!(advice["warnings"][0].as_str().unwrap().contains("swap tiles"));
    assert!(directory.run(line).text.contains("no legal move"));
}

#[test]
fn the_annotation_never_replaces_a_photo() {
    let directory = WorkDirectory::new_empty();
    let photo = directory.path().join("photo.png");
    fs::write(&photo, "mine").unwrap();
    for command in ["read", "best --hand", "best --hand red-x --board"] {
        let line = |out| format!("{command} photo.png --annotate {out}");
        directory.assert_fails(&line("./photo.png"), None, "would overwrite the photo");
        let detour = "new/../photo.png";
        assert_ne!(directory.run(&line(detour)).status, Some(0));
        #[cfg(unix)]
        {
            directory.assert_fails(&line(detour), Some(detour), "folder does not exist");
            let _ = std::os::unix::fs::symlink(&photo, directory.path().join("link.png"));
            directory.assert_fails(&line("link.png"), None, "would overwrite the photo");
        }
    }
    assert_eq!(fs::read_to_string(photo).unwrap(), "mine");
}

#[test]
fn two_photos_give_the_best_move_and_an_annotated_image() {
    let Some(directory) = WorkDirectory::with_photos() else { return };
    fs::write(directory.path().join("mine.png"), "mine").unwrap();
    assert_ne!(directory.run("read board.jpg --annotate mine.png").status, Some(0));
    assert_eq!(fs::read_to_string(directory.path().join("mine.png")).unwrap(), "mine");

    let reading = directory.run_json("read board.jpg --annotate read.png");
    assert_eq!(
        reading["tiles"][0],
        json!({"row": 0, "col": 2, "color": "orange", "shape": "star4"})
    );
    let advice =
        directory.run_json("best --board board.jpg --hand clovers.jpg --top 3 --annotate best.png");
    assert_eq!(advice["board"], reading["tiles"]);
    // A line of six clovers, which also makes lines of two red and three yellow tiles.
    assert_eq!(list_scores(&advice), [17; 3]);
    let yellow = json!({"row": -1, "col": 4, "color": "yellow", "shape": "clover"});
    assert!(advice["moves"][0]["tiles"].as_array().unwrap().contains(&yellow));
    assert!(advice["warnings"].to_string().contains("has purple and the board white"));

    // The board has no blue tile, and the move has one.
    let blue = |name| {
        directory.open_image(name).pixels().filter(|pixel| pixel.0 == [0x2b, 0x8c, 0xff]).count()
    };
    assert_eq!(blue("read.png"), 0);
    assert!(blue("best.png") > 2500);
}

#[test]
fn a_board_that_reaches_the_edge_of_the_photo_gets_a_warning() {
    let Some(directory) = WorkDirectory::with_photos() else { return };
    assert_eq!(directory.run_json("best --board board.jpg --hand red-dot")["warnings"], json!([]));
    let whole = directory.open_image("board.jpg");
    let left = image::imageops::crop_imm(&whole, 0, 0, whole.width() * 61 / 100, whole.height());
    left.to_image().save(directory.path().join("cut.jpg")).unwrap();
    let advice = directory.run_json("best --board cut.jpg --hand orange-dot");
    assert!(advice["warnings"].to_string().contains("more tiles may lie outside"), "{advice}");
    assert_eq!([&advice["sure"], &advice["moves"][0]["doubtful"]], [false, true]);
}

#[test]
fn an_impossible_board_is_listed_but_not_played_on() {
    let Some(directory) = WorkDirectory::with_photos() else { return };
    let (wrong, cause) =
        ("--fix 2,1=red-square", "the red square (row 2, column 1) are in one line");
    let reading = directory.run_json(&format!("read board.jpg {wrong}"));
    assert_eq!(reading["tiles"].as_array().unwrap().len(), 12);
    assert!(reading["warnings"][0].as_str().unwrap().contains(cause));
    let best = "best --board board.jpg --hand";
    directory.assert_fails(&format!("{best} reds.jpg {wrong}"), Some("board.jpg"), cause);
    let three = "red-x,red-x,red-x";
    assert!(
        directory.run_json(&format!("{best} {three}"))["warnings"]
            .to_string()
            .contains("in the hand 3 times")
    );
}

#[test]
fn a_photo_of_too_many_tiles_is_no_hand() {
    let Some(directory) = WorkDirectory::with_photos() else { return };
    directory.assert_fails("best --hand board.jpg", Some("board.jpg"), "the hand has 12 tiles");
}

#[test]
fn a_doubtful_tile_is_marked_until_it_is_confirmed() {
    let Some(directory) = WorkDirectory::with_photos() else { return };
    // The middle tile gets a colour between green and blue.
    let mut photo = directory.open_image("reds.jpg");
    let third = photo.width() / 3;
    for (_, _, pixel) in photo.enumerate_pixels_mut().filter(|(x, ..)| x / third == 1) {
        *pixel = Rgb([pixel[1], pixel[0], pixel[0]]);
    }
    photo.save(directory.path().join("odd.bmp")).unwrap();

    let reading = directory.run("read odd.bmp");
    assert!(
        reading.text.contains("? doubtful") && reading.log.contains("--fix"),
        "{}",
        reading.text
    );
    let best = "best --board odd.bmp --fix 0,0=none --fix 0,2=none --hand red-circle";
    let advice = directory.run_json(best);
    assert_eq!([&advice["board"][0]["doubtful"], &advice["moves"][0]["doubtful"]], [true; 2]);
    assert!(advice["warnings"].to_string().contains("the best move is not sure"));
    assert!(directory.run(best).text.contains("Not sure"));
    let confirmed = directory.run_json(&format!("{best} --fix 0,1=blue-circle"));
    assert_eq!(list_scores(&confirmed)[0], 2);
    assert!(!confirmed["warnings"].to_string().contains("not sure"));
    assert!(!confirmed["board"].to_string().contains("doubtful"));
}

#[test]
fn fingertip_on_a_bridge_tile_keeps_both_halves_and_makes_moves_uncertain() {
    let (Some(corpus), directory) = (testkit::find_corpus(), WorkDirectory::new_empty()) else {
        return;
    };
    qwirkle_photos::save_with_occluded_bridge(&corpus, &directory.path().join("finger.jpg"));
    let reading = directory.run_json("read finger.jpg --annotate read.png");
    assert_eq!(reading["tiles"].as_array().unwrap().len(), 38);
    assert_eq!(reading["covered"], json!([{"row": 1, "col": 4}]));

    let best = "best --board finger.jpg --hand red-clover,blue-star4";
    let advice = directory.run_json(best);
    assert_eq!([&advice["sure"], &advice["moves"][0]["doubtful"]], [false, true]);
    let CommandOutput { text, log, .. } = directory.run(best);
    assert!(text.contains(" ?? ") && text.contains("Not sure"), "{text}");
    assert!(
        log.contains("may hide a tile at row 1, column 4") && log.contains("1,4=none"),
        "{log}"
    );
    assert_eq!(directory.run_json(&format!("{best} --fix 1,4=red-star4"))["sure"], true);
    directory.assert_fails(
        &format!("{best} --fix 1,4=none"),
        Some("finger.jpg"),
        "separate groups",
    );
}

#[test]
fn going_out_earns_six_points_once_the_bag_is_empty() {
    let (directory, line) =
        (WorkDirectory::new_empty(), "best --fix 0,0=red-circle --hand red-square");
    assert_eq!(list_scores(&directory.run_json(line))[0], 2);
    assert_eq!(list_scores(&directory.run_json(&format!("{line} --bag-empty")))[0], 8);
}

#[test]
fn wood_coloured_finger_over_the_end_of_a_line_is_marked() {
    let (Some(corpus), directory) = (testkit::find_corpus(), WorkDirectory::new_empty()) else {
        return;
    };
    let photo = vision::Frame::open(corpus.join("qwirkle/table/move-06.jpg")).unwrap();
    let photo = vision::warp::resize_frame(&photo, 0.35).unwrap().to_image();
    let photo = image::imageops::crop_imm(&photo, 200, 430, 680, 780).to_image();
    // The yellow star4 at row 5, column 1 ends a line. Its centre and side are in pixels.
    let ([centre_x, centre_y], side) = ([286.0, 516.0], 59.0);
    let mut unmarked = Vec::new();
    for (degrees, radius, overhang, skin) in [
        (0.0_f32, 0.52, 0.6, [198, 150, 120]),
        (180.0, 0.56, 0.5, [190, 148, 118]),
        (90.0, 0.7, -0.15, [198, 150, 120]),
        (50.0, 0.62, 0.0, [180, 135, 105]),
        (130.0, 0.62, 0.0, [205, 155, 125]),
    ] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut occluded = photo.clone();
        for (x, y, pixel) in occluded.enumerate_pixels_mut() {
            let (x, y) = ((x as f32 - centre_x) / side, (y as f32 - centre_y) / side);
            let (along, across) = (x * cos + y * sin + overhang, y * cos - x * sin);
            let distance = along.min(0.0).hypot(across) / radius;
            if distance < 1.0 {
                let shade = 1.0 - 0.1 * distance * distance;
                *pixel = Rgb(skin.map(|level: u8| (f32::from(level) * shade) as u8));
            }
        }
        occluded.save(directory.path().join("finger.bmp")).unwrap();
        let advice = directory.run_json("best --board finger.bmp --hand yellow-star4");
        let is_marked =
            advice["covered"].as_array().unwrap().contains(&json!({"row": 5, "col": 1}));
        if !is_marked || advice["sure"] != false {
            unmarked.push(degrees);
        }
    }
    assert!(unmarked.is_empty(), "unmarked with the finger at {unmarked:?} degrees");
}
