//! `serve --home-network`, on loopback. curl is the client, since it can check the certificate.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::browser::{Browser, Screen};
use crate::process::Service;

const CERTIFICATE_FILE: &str = "home-network.pem";

fn build_serve_command(data: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird-tabletop"));
    command.args(["serve", "--home-network", "--listen", "127.0.0.1", "--port", "0", "--data"]);
    command.arg(data).stderr(Stdio::null());
    command
}

/// Returns the server and the URL that it prints.
fn start_server(data: &Path) -> (Service, String) {
    let (server, printed) =
        Service::start_with_output(&mut build_serve_command(data), "https://127.0.0.1:").unwrap();
    assert!(printed.matches('█').count() > 200, "no QR code in {printed}");
    (server, printed.split_whitespace().last().unwrap().into())
}

/// Returns the status and the response with its headers, or `None` if curl is not installed.
fn run_curl(data: &Path, url: &str, arguments: &[&str]) -> Option<(u16, String)> {
    let mut command = Command::new("curl");
    command.args(["--silent", "--show-error", "--include", "--noproxy", "*", "--cacert"]);
    let output = command.arg(data.join(CERTIFICATE_FILE)).args(arguments).arg(url).output();
    let output =
        output.inspect_err(|_| testkit::report_skipped_test("curl is not on PATH")).ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let response = String::from_utf8(output.stdout).unwrap();
    Some((response.split(' ').nth(1).unwrap().parse().unwrap(), response))
}

#[test]
fn every_route_requires_the_token_and_the_origin_checks() {
    let data = tempfile::tempdir().unwrap();
    let (_server, link) = start_server(data.path());
    let (origin, token) = link.split_once("/?token=").unwrap();
    let Some((status, response)) = run_curl(data.path(), &link, &[]) else { return };
    assert!(status == 303 && response.contains("HttpOnly; SameSite=Lax; Secure"), "{response}");
    let cookie = response.split_once("set-cookie: ").unwrap().1.split(';').next().unwrap();
    let get_status = |path: &str, arguments: &[&str]| {
        run_curl(data.path(), &format!("{origin}{path}"), arguments).unwrap().0
    };
    for path in ["/", "/api.js", "/api/qwirkle/symbols", "/api/chess/pgn", "/nothing", "/?token="] {
        assert_eq!(get_status(path, &[]), 403, "{path}");
        assert_eq!(get_status(path, &["--data", "{}"]), 403, "{path}");
        assert_eq!(get_status(path, &["--cookie", &cookie[..cookie.len() - 1]]), 403, "{path}");
        assert_ne!(get_status(path, &["--cookie", cookie]), 403, "{path}");
    }
    assert_eq!(get_status("/", &["--cookie", &format!("other=1; {cookie}"), "--http1.1"]), 200);
    for header in ["host: other.example", "origin: https://other.example"] {
        assert_eq!(get_status("/", &["--cookie", cookie, "--header", header]), 403, "{header}");
        assert_eq!(get_status(&format!("/?token={token}"), &["--header", header]), 403, "{header}");
    }
}

#[test]
fn the_certificate_and_the_token_survive_a_restart() {
    let data = tempfile::tempdir().unwrap();
    let path = data.path().join(CERTIFICATE_FILE);
    let [first, second] = [(); 2].map(|()| {
        let (_server, link) = start_server(data.path());
        (link.split_once("token=").unwrap().1.to_owned(), fs::read(&path).unwrap())
    });
    assert!(first.0.len() >= 22 && first == second);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);

    fs::write(&path, "damaged").unwrap();
    let output = build_serve_command(data.path()).stderr(Stdio::piped()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("delete it to have a new one made"));
}

#[test]
fn the_url_signs_a_phone_in_and_enables_its_camera() {
    // Browsers treat loopback as a secure context even without HTTPS, so use another host name.
    let flags = [
        "--ignore-certificate-errors",
        "--no-proxy-server",
        "--host-resolver-rules=MAP computer.local 127.0.0.1",
    ];
    let Some(browser) = Browser::start_with_flags(Screen::Phone, &flags) else { return };
    let data = tempfile::tempdir().unwrap();
    let (_server, link) = start_server(data.path());
    let link = link.replace("127.0.0.1", "computer.local");
    let page = link.split_once('?').unwrap().0;
    browser.open(page);
    browser.wait_for("body", "scan the QR code");
    browser.open(&link);
    browser.click("#qwirkle-tab");
    browser.reload();
    browser.type_text("#qwirkle-typed input", "red circle, red square\n");
    browser.wait_for("#qwirkle-score", "2 points");
    let state = "return [location.href, document.cookie, 'mediaDevices' in navigator]";
    assert_eq!(browser.run_script(state, json!([])), json!([format!("{page}#qwirkle"), "", true]));
}
