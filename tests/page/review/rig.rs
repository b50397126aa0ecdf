//! Starts `railbird serve` with its own home directory and no display, and provides test hands.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::browser::Browser;
use crate::process::Service;
use crate::server::Server;

/// A player's name, and a line of chat, in [`format_hand`].
pub const NAME: &str = "<img src=x>";
/// The ID of the hand that [`start_server_with_corpus`] adds to the corpus.
pub const EXTRA_HAND_ID: u64 = 3001;

// WebDriver's code points for special keys.
pub const BACKSPACE: &str = "\u{e003}";
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const PAGE_UP: &str = "\u{e00e}";
pub const END: &str = "\u{e010}";
pub const LEFT: &str = "\u{e012}";
pub const RIGHT: &str = "\u{e014}";
pub const DOWN: &str = "\u{e015}";
/// Control+A, and then Backspace.
pub const SELECT_ALL_AND_DELETE: &str = "\u{e009}a\u{e000}\u{e003}";

/// Returns a hand with an all-in on the turn, a side pot, and markup in a name and in the chat.
pub fn format_hand(id: u64) -> String {
    include_str!("../../../crates/history/tests/all/all-in.txt")
        .replace("#3001", &format!("#{id}"))
        .replace("Cy", NAME)
        .replace("*** FLOP", &format!("Bob said, \"{NAME}\"\n*** FLOP"))
}

/// Uses `directory` for the home directory, the config and the database.
pub fn build_command(directory: &Path, subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    command
        .arg("--config")
        .arg(directory)
        .arg(subcommand)
        .arg("--db")
        .arg(directory.join("hands.db"));
    command.env("HOME", directory).env("RAILBIRD_LOG", "error");
    for name in [
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "WINEPREFIX",
        "XDG_DATA_HOME",
        "XDG_CONFIG_HOME",
        "XDG_STATE_HOME",
    ] {
        command.env_remove(name);
    }
    command
}

/// Starts a server with no hands. `configure` may add flags or variables, such as `DISPLAY`.
pub fn start_server(configure: impl FnOnce(&mut Command)) -> Server {
    start_server_in(tempfile::tempdir().unwrap(), configure)
}

pub fn start_server_in(data: TempDir, configure: impl FnOnce(&mut Command)) -> Server {
    let mut command = build_command(data.path(), "serve");
    configure(command.args(["--port", "0"]));
    Server {
        process: Service::start(&mut command, "http://127.0.0.1:").unwrap(),
        data_directory: data,
    }
}

/// Returns `None` if the corpus is unavailable.
pub fn start_server_with_corpus() -> Option<Server> {
    let histories = testkit::find_corpus()?.join("histories");
    let server = start_server(|_| {});
    assert_eq!(
        server.upload("/api/import", format_hand(EXTRA_HAND_ID).as_bytes()).1["imported"],
        1
    );
    build_command(server.data_directory.path(), "import").arg(histories).output().unwrap();
    Some(server)
}

pub fn count_hands(server: &Server) -> u64 {
    server.get("/api/hands").1["count"].as_u64().unwrap()
}

/// Drops `files`, an array of `[name, text]` pairs, on the page.
pub fn drop_files(browser: &Browser, files: Value) {
    let script = "const dataTransfer = new DataTransfer();
        for (const [name, text] of arguments) dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }))";
    browser.run_script(script, files);
}

/// Runs [`Browser::assert_page_is_healthy`] in a narrow and a wide window, and asserts that [`NAME`] stayed text.
#[track_caller]
pub fn inspect_layout(browser: &Browser, name: &str) {
    let injected_count =
        browser.run_script("return document.querySelectorAll('img[src=x]').length", json!([]));
    assert_eq!(injected_count, 0, "{name} rendered text as markup");
    for (width, suffix) in [(390, "-narrow"), (1280, "")] {
        browser.set_width(width);
        // Resize observers run after the first frame, and their changes are drawn in the second.
        let wait_two_frames = "return new Promise((resolve) => \
            requestAnimationFrame(() => requestAnimationFrame(resolve)))";
        browser.run_script(wait_two_frames, json!([]));
        browser.assert_page_is_healthy(&format!("review-{name}{suffix}"));
    }
}
