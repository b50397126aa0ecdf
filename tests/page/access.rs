//! The access token of both pages.

use serde_json::json;

use crate::browser::{Browser, Screen};
use crate::process::create_client;
use crate::review::rig::{start_server, start_server_in};
use crate::server::{Server, read_response};

#[cfg(unix)]
fn find_token_file(server: &Server) -> std::path::PathBuf {
    let parents = ["Library/Application Support", ".local/share"];
    let paths = parents
        .map(|parent| server.data_directory.path().join(parent).join("railbird/access-token"));
    paths.into_iter().find(|path| path.exists()).unwrap()
}

fn restart_server(server: Server) -> Server {
    drop(server.process);
    start_server_in(server.data_directory, |_| {})
}

#[track_caller]
fn assert_token_is_required(server: &Server, paths: &[&str]) {
    let cookie = server.sign_in();
    let (cookie_name, token) = cookie.split_once('=').unwrap();
    let wrong_token = "0".repeat(token.len());
    for path in paths {
        let url = server.process.format_url_without_token(path);
        let get_status = |query: &str, cookie: &str| {
            read_response(
                create_client().get(format!("{url}{query}")).header("cookie", cookie).call(),
            )
            .0
        };
        assert_eq!(get_status("", ""), 403, "{path}");
        assert_eq!(read_response(create_client().post(&url).send_json(json!({}))).0, 403, "{path}");
        for candidate in ["", &token[1..], &wrong_token] {
            assert_eq!(get_status(&format!("?token={candidate}"), ""), 403, "{path}");
            assert_eq!(get_status("", &format!("{cookie_name}={candidate}")), 403, "{path}");
        }
        assert_ne!(get_status("", &format!("other=1; {cookie}")), 403, "{path}");
    }
}

#[test]
fn every_review_route_requires_the_token() {
    let server = start_server(|_| {});
    let paths = ["/", "/main.js", "/api/now", "/api/hands", "/api/note", "/api/backup", "/nothing"];
    assert_token_is_required(&server, &paths);

    let change = json!({"key": "capture.titles", "value": ["."]});
    let url = server.process.format_url_without_token("/api/settings");
    assert_eq!(read_response(create_client().post(url).send_json(change)).0, 403);
    assert!(!server.data_directory.path().join("railbird.toml").exists());
}

#[cfg(feature = "tabletop")]
#[test]
fn every_tabletop_route_requires_the_token() {
    let paths = ["/", "/api.js", "/api/chess", "/api/chess/pgn", "/api/qwirkle/symbols"];
    assert_token_is_required(&Server::start(), &paths);
}

#[cfg(unix)]
#[test]
fn the_token_file_is_private_and_is_replaced_if_exposed_or_malformed() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let mut server = start_server(|_| {});
    let path = find_token_file(&server);
    let first_token = server.process.token.clone();
    server = restart_server(server);
    assert_eq!(server.process.token, first_token);

    let invalidations: [&dyn Fn(); 3] = [
        &|| fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap(),
        &|| fs::write(&path, "").unwrap(),
        &|| fs::remove_file(&path).unwrap(),
    ];
    for invalidate_file in invalidations {
        let old_token = server.process.token.clone();
        invalidate_file();
        server = restart_server(server);
        assert_ne!(server.process.token, old_token);
        assert_eq!(server.process.token, fs::read_to_string(&path).ok());
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn bookmarks_work_after_one_sign_in_across_restarts_and_beside_another_page() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    let open_bookmark =
        |server: &Server| browser.open(&server.process.format_url_without_token("/#/players"));
    open_bookmark(&server);
    browser.wait_for("body", "open the address that “railbird serve” prints");
    browser.assert_page_is_healthy("access-denied");

    browser.open(&server.format_url("/#/hands"));
    browser.wait_for(".empty", "No hands yet");
    let visible_state = browser.run_script("return [location.search, document.cookie]", json!([]));
    assert_eq!(visible_state, json!(["", ""]));

    // A server with another token, on another port of the same host.
    let other_server = start_server(|_| {});
    open_bookmark(&other_server);
    browser.wait_for("h1", "not signed in");
    browser.open(&other_server.format_url("/"));
    browser.wait_for(".empty", "No results yet");

    let server = restart_server(server);
    open_bookmark(&server);
    browser.wait_for(".empty", "No players yet");
    let response = create_client().get(server.format_url("/")).call().unwrap();
    assert!(response.headers()["set-cookie"].to_str().unwrap().contains("Max-Age=34560000"));
}
