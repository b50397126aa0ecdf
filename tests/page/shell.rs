//! The tabletop server's request checks, and the page's tabs.

use std::process::Command;

use crate::browser::{Browser, Screen};
use crate::process::create_client;
use crate::server::{Server, read_response};

#[test]
fn only_the_pages_own_origin_is_served() {
    let server = Server::start();
    let own_origin = server.process.format_url_without_token("");
    let cookie = server.sign_in();
    let link_headers = [("sec-fetch-site", "cross-site"), ("sec-fetch-dest", "document")];
    let cases: [(_, &[(&str, &str)], _); 13] = [
        ("/", &[], 200),
        ("/api.js", &[("origin", &own_origin), ("sec-fetch-site", "same-origin")], 200),
        ("/", &[("host", "LocalHost:80")], 200),
        ("/", &[("host", "[::1]:80")], 200),
        ("/", &[("host", "192.0.2.7:8064"), ("origin", "http://192.0.2.7:8064")], 200),
        ("/", &[("host", "laptop.local:8064")], 200),
        ("/", &link_headers, 200),
        ("/api.js", &link_headers, 403),
        ("/", &[("origin", "http://other.example")], 403),
        ("/", &[("origin", "http://127.0.0.1:1")], 403),
        ("/", &[("origin", "null")], 403),
        ("/", &[("sec-fetch-site", "same-site")], 403),
        ("/", &[("host", "localhost.example"), ("origin", "http://localhost.example")], 403),
    ];
    for (path, headers, expected) in cases {
        let request = create_client()
            .get(server.process.format_url_without_token(path))
            .header("cookie", &cookie);
        let request =
            headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let (status, body) = read_response(request.call());
        assert_eq!((status, body["error"].is_string()), (expected, expected != 200), "{headers:?}");
    }
}

#[test]
fn refusals_name_their_cause_in_json() {
    let server = Server::start();
    let (status, body) = server.upload("/", &vec![0; 32_000_001]);
    assert_eq!(status, 413);
    assert_eq!(body["error"], "the upload is larger than the limit of 32 MB");
    for ((status, body), expected) in
        [(server.get("/../Cargo.toml"), 404), (server.post("/", &serde_json::json!({})), 405)]
    {
        assert_eq!((status, body["error"].is_string()), (expected, true));
    }
}

#[test]
fn a_port_in_use_is_explained() {
    let server = Server::start();
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird-tabletop"));
    command.args(["serve", "--port", &server.process.port.to_string(), "--data"]);
    let output = command.arg(server.data_directory.path()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("try another --port"));
}

#[test]
fn the_open_tab_survives_a_reload_and_back_leaves_no_dialog_open() {
    Browser::start(Screen::Phone).iter().for_each(switch_tabs);
}

#[test]
fn the_tabs_work_in_firefox() {
    Browser::start_firefox().iter().for_each(switch_tabs);
}

fn switch_tabs(browser: &Browser) {
    let server = Server::start();
    browser.open(&server.format_url("/"));
    browser.wait_for("[aria-selected=true]", "Chess");
    browser.wait_for("footer", "up to 32");
    browser.click("#qwirkle-tab");
    browser.reload();
    browser.wait_for("[aria-selected=true]", "Qwirkle");
    assert!(browser.get_texts("#chess-panel").is_empty());
    browser.assert_page_is_healthy("tabs");
    browser
        .run_script("document.querySelector('#qwirkle-picker').showModal()", serde_json::json!([]));
    browser.go_back();
    browser.wait_until_in_view(&["#chess-headline"]);
    browser.click("#qwirkle-tab");
}
