//! The server's origin checks and start-up errors.

use super::rig::{build_command, start_server};
use crate::process::create_client;
use crate::server::read_response;

#[test]
fn other_origins_are_refused_and_a_port_in_use_is_explained() {
    let server = start_server(|_| {});
    for header in [("origin", "http://other.example"), ("host", "other.example")] {
        let request =
            create_client().get(server.format_url("/api/table")).header(header.0, header.1);
        assert_eq!(read_response(request.call()).0, 403, "{header:?}");
    }
    assert_eq!(server.get("/api/table"), (200, serde_json::json!({"open": null})));

    let port = server.process.port.to_string();
    let output = build_command(server.data_directory.path(), "serve")
        .args(["--port", &port])
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains(&port) && message.contains("another --port"), "{message}");
}
