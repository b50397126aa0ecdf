//! Drives the running window. Its debug log gives the frame's position and the reading.

use std::fs;

use image::RgbaImage;
use railbird::demo::Step;
use serde_json::Value;
use x11rb::protocol::xproto::ConnectionExt;

use crate::rig::{Display, Hud, Overlay, retry_until_ok, wait_until};

pub fn start_display() -> Display {
    Display::start(1400, 800)
}

pub fn render_step(step: &Step) -> RgbaImage {
    let frame = step.render_frame(1090, 900).unwrap();
    let pixels = desktop::get_bgrx_bytes(&frame).chunks(4);
    let rgba = pixels.flat_map(|bgr| [bgr[2], bgr[1], bgr[0], 255]);
    RgbaImage::from_raw(frame.width(), frame.height(), rgba.collect()).unwrap()
}

/// A point in table units, or in frame pixels.
#[derive(Clone, Copy)]
pub enum Position {
    Units(f32, f32),
    Pixels(f32, f32),
}

pub struct Session<'display> {
    pub hud: Hud,
    display: &'display Display,
    window: String,
}

impl<'display> Session<'display> {
    /// Starts on the frames of `steps`, or on the live table if there are none, with `files` in the
    /// config directory.
    pub fn start(display: &'display Display, steps: &[&Step], files: &[(&str, &str)]) -> Self {
        Self::start_with_images(
            display,
            &Vec::from_iter(steps.iter().map(|step| render_step(step))),
            files,
        )
    }

    pub fn start_with_images(
        display: &'display Display,
        images: &[RgbaImage],
        files: &[(&str, &str)],
    ) -> Self {
        let mut command = Hud::create_command(display, &["calibrate"], "");
        for (index, image) in images.iter().enumerate() {
            let path = display.resolve_path(&format!("{index}.png"));
            image.save(&path).unwrap();
            command.arg(path);
        }
        for (name, text) in files {
            let path = display.resolve_path(".config/railbird").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        command.env("RAILBIRD_LOG", "railbird::calibrate=debug").env("WINIT_X11_SCALE_FACTOR", "1");
        let mut session = Self { hud: Hud::spawn(&mut command), display, window: String::new() };
        retry_until_ok("the window take the focus", || {
            session.window = display.query_focus().to_string();
            session
                .query_title()
                .starts_with("Railbird calibrate")
                .then_some(())
                .ok_or(session.hud.log())
        });
        session
    }

    fn query_title(&self) -> String {
        let mut tool = self.display.create_command("xdotool");
        let title = tool.args(["getwindowname", &self.window]).output().unwrap().stdout;
        String::from_utf8(title).unwrap().trim().into()
    }

    #[track_caller]
    pub fn wait_for_title(&self, suffix: &str) {
        retry_until_ok(suffix, || {
            Some(self.query_title()).filter(|title| !title.ends_with(suffix)).map_or(Ok(()), Err)
        });
    }

    fn find_last_log_line(&self, name: &str) -> Option<String> {
        self.hud.log().lines().rev().find_map(|line| Some(line.strip_prefix(name)?.to_owned()))
    }

    /// Waits until the newest reading has `expected` at `pointer`.
    #[track_caller]
    pub fn wait_for_reading(&self, pointer: &str, expected: &Value) {
        retry_until_ok(&format!("{pointer} read as {expected}"), || {
            let reading =
                self.find_last_log_line("reading: ").and_then(|line| line.parse::<Value>().ok());
            let value = reading.as_ref().and_then(|reading| reading.pointer(pointer));
            (value == Some(expected)).then_some(()).ok_or_else(|| self.hud.log())
        });
    }

    /// Waits until the newest score over all frames ends with `suffix`.
    #[track_caller]
    pub fn wait_for_score(&self, suffix: &str) {
        retry_until_ok(suffix, || {
            let is_expected =
                self.find_last_log_line("score: ").is_some_and(|score| score.ends_with(suffix));
            is_expected.then_some(()).ok_or_else(|| self.hud.log())
        });
    }

    /// Parses the origin and scale from the last log line that starts with `name`: `table: ` or
    /// `view: `.
    fn parse_transform(&self, name: &str) -> [f32; 3] {
        let line =
            retry_until_ok(name, || self.find_last_log_line(name).ok_or_else(|| self.hud.log()));
        let numbers: Vec<f32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        numbers.try_into().unwrap()
    }

    /// Converts to frame pixels, which stay fixed when the table is moved.
    pub fn to_pixels(&self, position: Position) -> Position {
        let Position::Units(x, y) = position else { return position };
        let [left, top, scale] = self.parse_transform("table: ");
        Position::Pixels(left + x * scale, top + y * scale)
    }

    fn to_window_point(&self, position: Position) -> (i16, i16) {
        let (Position::Pixels(x, y) | Position::Units(x, y)) = self.to_pixels(position);
        let [left, top, scale] = self.parse_transform("view: ");
        ((left + x * scale).round() as i16, (top + y * scale).round() as i16)
    }

    fn to_screen_point(&self, position: Position) -> (i32, i32) {
        let (connection, (x, y)) = (&self.display.connection, self.to_window_point(position));
        let window = self.window.parse().unwrap();
        let root = connection.get_geometry(window).unwrap().reply().unwrap().root;
        let point = connection.translate_coordinates(window, root, x, y);
        point.unwrap().reply().map(|point| (point.dst_x.into(), point.dst_y.into())).unwrap()
    }

    fn format_mouse_move(&self, position: Position) -> String {
        let (x, y) = self.to_screen_point(position);
        format!("mousemove {x} {y}")
    }

    pub fn click(&self, position: Position) {
        self.drag(position, position);
    }

    /// Drags, and waits until the window logs it: openbox delays a press, and keys would overtake it.
    pub fn drag(&self, from: Position, to: Position) {
        let count_drags = || self.hud.log().matches("drag: ").count();
        let (from, to, before) =
            (self.format_mouse_move(from), self.format_mouse_move(to), count_drags());
        self.display.run_xdotool(&format!("{from} mousedown 1 {to} mouseup 1"));
        wait_until("the mouse arrive", || count_drags() > before);
    }

    pub fn press_keys(&self, keys: &str) {
        self.display.run_xdotool(&format!("key {keys}"));
    }

    pub fn zoom_in(&self) {
        let [.., before] = self.parse_transform("view: ");
        self.press_keys("plus");
        wait_until("the zoom increase", || self.parse_transform("view: ")[2] > 1.4 * before);
    }

    /// Returns the screen's colour at `position`.
    pub fn sample_colour(&self, position: Position) -> [u8; 4] {
        let dot = Overlay {
            id: 0,
            position: self.to_screen_point(position),
            size: (1, 1),
            shape_rectangles: Vec::new(),
        };
        self.display.capture_screen(&dot)[(0, 0)].0
    }

    /// Presses Ctrl+S, and returns the parsed file once it has changed.
    #[track_caller]
    pub fn save(&self, name: &str) -> toml::Table {
        let before = self.read_file(name);
        self.press_keys("ctrl+s");
        wait_until("the save end", || {
            self.read_file(name) != before && !self.query_title().ends_with('*')
        });
        self.read_file(name).parse().unwrap()
    }

    /// Reads a file of the config directory. It is empty if the file does not exist.
    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.display.resolve_path(".config/railbird").join(name))
            .unwrap_or_default()
    }

    /// Lists all files in the profile directories, including hidden ones.
    pub fn list_files(&self) -> Vec<String> {
        let directories =
            self.display.resolve_path(".config/railbird").read_dir().unwrap().flatten();
        let files = directories
            .filter_map(|directory| directory.path().read_dir().ok())
            .flatten()
            .flatten();
        files.map(|file| file.file_name().into_string().unwrap()).collect()
    }

    /// Closes the window through the window manager, and presses `answer` in the dialog.
    #[track_caller]
    pub fn close(&mut self, answer: Option<&str>) {
        self.press_keys("alt+F4");
        if let Some(key) = answer {
            self.wait_for_title("Save your changes?");
            self.press_keys(key);
        }
        assert!(self.hud.wait_for_exit().success(), "{}", self.hud.log());
    }
}
