//! The live camera, simulated by Chromium's fake capture device with real photos.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use image::imageops;
use serde_json::json;

use super::photos;
use crate::browser::{Browser, Screen};
use crate::server::Server;
use testkit::retry_until_ok;

const SIZE: (u32, u32) = (768, 432);

/// A one-frame video. Chromium rereads the file for each frame, so it can be changed during playback.
struct FakeCamera(PathBuf);

impl FakeCamera {
    fn start(server: &Server, photo: &[u8]) -> Option<(Self, Browser)> {
        let camera = Self(server.data_directory.path().join("camera.y4m"));
        camera.set_frame(photo);
        let flags = [
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
            &format!("--use-file-for-fake-video-capture={}", camera.0.display()),
        ];
        let browser = Browser::start_with_flags(Screen::Phone, &flags)?;
        browser.open(&server.format_url("/"));
        Some((camera, browser))
    }

    fn set_frame(&self, photo: &[u8]) {
        let (width, height) = SIZE;
        let mut video =
            format!("YUV4MPEG2 W{width} H{height} F5:1 Ip A1:1 C420jpeg\nFRAME\n").into_bytes();
        let image = photos::decode_image(photo);
        // Y, Cb and Cr by BT.601, the last two at half the size.
        let planes = [
            (1, 16.0, [0.257, 0.504, 0.098]),
            (2, 128.0, [-0.148, -0.291, 0.439]),
            (2, 128.0, [0.439, -0.368, -0.071]),
        ];
        for (divisor, offset, weights) in planes {
            let small = imageops::thumbnail(&image, width / divisor, height / divisor);
            video.extend(small.pixels().map(|pixel| {
                (0..3)
                    .fold(offset, |sum, channel| sum + weights[channel] * f32::from(pixel[channel]))
                    as u8
            }));
        }
        let file = File::options().write(true).create(true).truncate(false).open(&self.0);
        file.unwrap().write_all(&video).unwrap();
    }
}

#[test]
fn hands_free_the_camera_takes_each_move_once_and_no_arm() {
    let Some(real) = photos::find_real_photos() else { return };
    let photo = |name| fs::read(real(name)).unwrap();
    let server = Server::start();
    let Some((camera, browser)) = FakeCamera::start(&server, &photo("000")) else { return };
    browser.click("#chess-camera");
    browser.wait_until_in_view(&["#chess-headline", "#chess-start .shutter", "#chess-video"]);
    browser.assert_page_is_healthy("chess-phone-aiming");
    browser.click("#chess-start .shutter");
    browser.click("#chess-begin");
    browser.wait_for("#chess-headline", "White to move");
    let before = server.get_game()["revision"].take();
    browser.click("#chess-hands-free");
    retry_until_ok("the first photo", || {
        (server.get_game()["revision"] != before).then_some(()).ok_or("no photo")
    });
    assert_eq!(server.get_game()["trouble"], json!(null));

    camera.set_frame(&photo("001"));
    browser.wait_for_moves("e4");
    // The move is visible beside the arm, but it may be incomplete.
    camera.set_frame(&photos::draw_arm(&photo("002"), 0.65));
    browser.wait_for_message("An arm", "#chess-move .shutter");
    browser.wait_for_moves("e4");
    camera.set_frame(&photo("002"));
    browser.wait_for_moves("e4 c5");
    browser.wait_for_no_message();
    browser.reload();
    browser.wait_for("#chess-prompt", "The photo is taken automatically");
    camera.set_frame(&photo("003"));
    browser.wait_for_moves("e4 c5 Nc3");
    browser.assert_page_is_healthy("chess-phone-hands-free");

    // A hand passes over the board while it still shows the move that was taken back.
    browser.click("#chess-take-back");
    browser.wait_for_moves("e4 c5");
    camera.set_frame(&photos::draw_arm(&photo("003"), 0.65));
    browser.wait_for_message("An arm", "#chess-move .shutter");
    camera.set_frame(&photo("003"));
    browser.wait_for_message("the move that was taken back", "#chess-move .shutter");
    browser.wait_for_moves("e4 c5");
    browser.assert_page_is_healthy("chess-phone-taken-back");
    camera.set_frame(&photo("002"));
    browser.wait_for_no_message();
    camera.set_frame(&photo("003"));
    browser.wait_for_moves("e4 c5 Nc3");
}

#[test]
fn the_live_camera_takes_the_photos_and_stockfish_answers() {
    let Some(real) = photos::find_real_photos() else { return };
    let photo = |name| fs::read(real(name)).unwrap();
    let server = Server::start();
    let Some((camera, browser)) = FakeCamera::start(&server, &photo("000")) else { return };
    browser.click("#chess-players [value=white]");
    browser.click("#chess-camera");
    browser.click("#chess-start .shutter");
    browser.click("#chess-camera");
    browser.click("#chess-begin");
    camera.set_frame(&photo("001"));
    browser.click("#chess-camera");
    browser.wait_for("#chess-move .shutter", "Done");
    let twice = "const done = document.querySelector('#chess-move .shutter');
        done.click();
        done.click();";
    browser.run_script(twice, json!([]));
    browser.wait_for_moves("e4");
    let engine_error = server.request_engine_move()["engine_fault"].to_string();
    if engine_error.contains("not installed") {
        return testkit::report_skipped_test("Stockfish is not installed");
    }
    browser.wait_for("#chess-headline", "Stockfish plays");
    browser.wait_for_no_message();
    browser.assert_page_is_healthy("chess-camera");
    browser.reload();
    browser.click("#chess-move .shutter");
    browser.wait_for("#chess-messages", "No piece has moved");
}
