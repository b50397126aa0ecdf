//! A running `railbird` process and its captured output.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use serde_json::Value;

use super::{Client, Display, spawn_process};
use testkit::{ChildProcess, retry_until_ok};

type SharedLines = Arc<Mutex<Vec<String>>>;

pub struct Hud {
    pub process: ChildProcess,
    output: SharedLines,
    log: SharedLines,
    reader_threads: Vec<JoinHandle<()>>,
}

impl Hud {
    /// Writes `settings` to the user's `railbird.toml`, and returns a command with `arguments`.
    pub fn create_command(display: &Display, arguments: &[&str], settings: &str) -> Command {
        std::fs::create_dir_all(display.resolve_path(".config/railbird")).unwrap();
        std::fs::write(display.resolve_path(".config/railbird/railbird.toml"), settings).unwrap();
        let mut command = display.create_command(env!("CARGO_BIN_EXE_railbird"));
        command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts `railbird run --json`.
    pub fn start(display: &Display, settings: &str) -> Self {
        Self::spawn(&mut Self::create_command(display, &["run", "--json"], settings))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut process = spawn_process(command);
        let (output, log) = (SharedLines::default(), SharedLines::default());
        let stdout = process.stdout.take().map(|pipe| spawn_line_collector(pipe, output.clone()));
        let stderr = process.stderr.take().map(|pipe| spawn_line_collector(pipe, log.clone()));
        Self { process, output, log, reader_threads: stdout.into_iter().chain(stderr).collect() }
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().join("\n")
    }

    pub fn output(&self) -> String {
        self.output.lock().unwrap().join("\n")
    }

    /// Parses the JSON lines so far whose `window_id` is `window`.
    pub fn get_reports(&self, window: u32) -> Vec<Value> {
        let output = self.output.lock().unwrap();
        let lines = output.iter().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.filter(|line| line["window_id"] == window).collect()
    }

    /// Waits until the latest JSON line of `client` contains `expected`, and returns that line.
    #[track_caller]
    pub fn wait_for_report(&self, client: &Client, expected: &Value) -> Value {
        self.wait_for_window_report(client.id, expected)
    }

    #[track_caller]
    pub fn wait_for_window_report(&self, window: u32, expected: &Value) -> Value {
        retry_until_ok("the expected line", || match self.get_reports(window).pop() {
            Some(line) if contains_json(&line, expected) => Ok(line),
            last => Err([expected.to_string(), last.unwrap_or_default().to_string(), self.log()]),
        })
    }

    #[track_caller]
    pub fn wait_for_log(&self, text: &str) {
        retry_until_ok(text, || {
            Some(self.log()).filter(|log| !log.contains(text)).map_or(Ok(()), Err)
        });
    }

    /// Waits until the process has exited and all its output is collected.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let status = self.process.wait_for_exit();
        self.reader_threads.drain(..).for_each(|reader| reader.join().unwrap());
        assert!(!self.log().contains("panicked"), "{}", self.log());
        status
    }

    /// Sends SIGINT, and asserts that the process was running and exits with status 0.
    #[track_caller]
    pub fn interrupt(&mut self) {
        assert!(self.process.is_running(), "the process exited early: {}", self.log());
        self.process.send_signal("INT");
        assert_eq!(self.wait_for_exit().code(), Some(0), "{}", self.log());
    }
}

fn spawn_line_collector(pipe: impl Read + Send + 'static, lines: SharedLines) -> JoinHandle<()> {
    std::thread::spawn(move || {
        for line in BufReader::new(pipe).lines().map_while(Result::ok) {
            lines.lock().unwrap().push(line);
        }
    })
}

/// Compares JSON values. `actual` may have additional keys, and 2 equals 2.0.
fn contains_json(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected.iter().all(|(key, value)| {
            actual.get(key).is_some_and(|actual_value| contains_json(actual_value, value))
        }),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual
                    .iter()
                    .zip(expected)
                    .all(|(actual, expected)| contains_json(actual, expected))
        }
        (Value::Number(actual), Value::Number(expected)) => actual.as_f64() == expected.as_f64(),
        _ => actual == expected,
    }
}
