//! The server under test, with its own data directory.

use serde_json::Value;
use tempfile::TempDir;
use ureq::http::Response;

use crate::process::{Service, create_client};

pub struct Server {
    pub process: Service,
    pub data_directory: TempDir,
}

#[cfg(feature = "tabletop")]
impl Server {
    pub fn start() -> Self {
        Self::start_with(tempfile::tempdir().unwrap(), |_| {})
    }

    /// `configure` may add flags or variables.
    pub fn start_with(data: TempDir, configure: impl FnOnce(&mut std::process::Command)) -> Self {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_railbird-tabletop"));
        command.args(["serve", "--port", "0", "--data"]).arg(data.path());
        configure(command.env_remove("RAILBIRD_STOCKFISH").env("RAILBIRD_LOG", "error"));
        Self {
            process: Service::start(&mut command, "http://127.0.0.1:").unwrap(),
            data_directory: data,
        }
    }

    /// Kills the server, and starts another with the same data directory.
    pub fn restart(mut self) -> Self {
        self.process.child.kill().unwrap();
        drop(self.process);
        Self::start_with(self.data_directory, |_| {})
    }
}

impl Server {
    pub fn format_url(&self, path: &str) -> String {
        self.process.format_url(path)
    }

    /// Opens the printed URL, and returns the `NAME=VALUE` of the cookie that it sets.
    pub fn sign_in(&self) -> String {
        let response = create_client().get(self.format_url("/")).call().unwrap();
        response.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap().into()
    }

    pub fn get(&self, path: &str) -> (u16, Value) {
        read_response(create_client().get(self.format_url(path)).call())
    }

    pub fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        read_response(create_client().post(self.format_url(path)).send_json(body))
    }

    pub fn upload(&self, path: &str, bytes: &[u8]) -> (u16, Value) {
        read_response(create_client().post(self.format_url(path)).send(bytes))
    }
}

/// Returns the status and the body. A body that is not JSON becomes a JSON string.
pub fn read_response(response: Result<Response<ureq::Body>, ureq::Error>) -> (u16, Value) {
    let mut response = response.unwrap();
    let body = response.body_mut().read_to_vec().unwrap();
    let to_text = |_| String::from_utf8_lossy(&body).into();
    (response.status().as_u16(), serde_json::from_slice(&body).unwrap_or_else(to_text))
}
