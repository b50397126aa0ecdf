//! A child process that serves HTTP on loopback, and a client for it.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use testkit::ChildProcess;

/// The process is terminated when this is dropped.
pub struct Service {
    pub child: ChildProcess,
    pub port: u16,
    /// The access token in the printed URL. Only Railbird's servers have one.
    pub token: Option<String>,
}

impl Service {
    /// Waits until the command prints its port, right after `marker`.
    pub fn start(command: &mut Command, marker: &str) -> io::Result<Self> {
        Ok(Self::start_with_output(command, marker)?.0)
    }

    /// Like [`Self::start`], and also returns the output up to the end of that line.
    pub fn start_with_output(command: &mut Command, marker: &str) -> io::Result<(Self, String)> {
        let mut child = ChildProcess::spawn(command.stdout(Stdio::piped()))?;
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut output = String::new();
        let port = lines.find_map(|line| {
            output.extend([&line, "\n"]);
            let (_, rest) = line.split_once(marker)?;
            rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
        });
        let port = port.unwrap_or_else(|| panic!("{command:?} printed no port"));
        let token =
            output.split_once("?token=").and_then(|(_, rest)| rest.split_whitespace().next());
        // Drains the pipe, so that the process never blocks on a write.
        std::thread::spawn(|| lines.count());
        Ok((Self { child, port, token: token.map(String::from) }, output))
    }

    /// Returns the URL of `path`, which may have a query and a fragment, with the access token.
    pub fn format_url(&self, path: &str) -> String {
        let Some(token) = &self.token else { return self.format_url_without_token(path) };
        let (path, fragment) = path.split_at(path.find('#').unwrap_or(path.len()));
        let separator = if path.contains('?') { '&' } else { '?' };
        self.format_url_without_token(&format!("{path}{separator}token={token}{fragment}"))
    }

    pub fn format_url_without_token(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }
}

/// Creates a client that returns error statuses and redirects as ordinary responses.
pub fn create_client() -> ureq::Agent {
    let config =
        ureq::Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
    config.timeout_global(Some(Duration::from_secs(120))).build().into()
}
