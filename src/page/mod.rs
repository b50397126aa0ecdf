//! The page for review and study: embedded static files, and a module of routes for each view. It
//! listens on loopback only.

mod about;
mod backup;
mod context;
mod hands;
mod hud_report;
mod import;
mod now;
mod players;
mod query;
mod replay;
mod results;
mod setting_change;
mod settings;
mod study;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::{io, thread};

use directories::ProjectDirs;
use include_dir::{Dir, include_dir};
use tokio::sync::oneshot;

use crate::config::ConfigLocation;
use crate::selection::Selection;
use context::{PageContext, PageRouter};
use web::{AccessPolicy, AccessToken, TokenError};

pub(crate) const DEFAULT_PORT: u16 = 8052;
const SIGN_IN_INSTRUCTIONS: &str = "Choose “Open the review page” from Railbird's tray icon, or open the address that “railbird serve” prints when it starts.";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/page/files");

#[derive(Clone)]
pub(crate) struct PageOptions {
    /// The location of the user's config, which is reloaded for each request.
    pub home: Option<ConfigLocation>,
    /// The file need not exist yet.
    pub database: PathBuf,
    /// Replaces the hand-history directories of the settings. Only the demo sets it.
    pub history_directory: Option<PathBuf>,
    /// The windows that count as tables, in addition to those that the settings match.
    pub selection: Selection,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error(
        "port {0} is in use. If Railbird is running, open its page from the tray icon; \
         otherwise try another --port"
    )]
    PortInUse(u16),
    #[error("cannot serve the page on port {0}: {1}; try another --port")]
    Io(u16, io::Error),
    #[error(transparent)]
    Token(#[from] TokenError),
}

/// A running server, which stops when this is dropped.
pub(crate) struct PageServer {
    origin: String,
    token: AccessToken,
    _stop_sender: oneshot::Sender<()>,
}

impl PageServer {
    /// Returns the page's URL with the access token.
    pub fn format_url(&self) -> String {
        self.token.format_url(&self.origin)
    }

    /// Returns a URL that is safe to pass to a browser on a command line.
    pub fn create_single_use_url(&self) -> Result<String, TokenError> {
        self.token.create_single_use_url(&self.origin)
    }
}

/// Serves the page on a new thread. `port` 0 chooses a free port.
pub(crate) fn start_server(options: PageOptions, port: u16) -> Result<PageServer, StartError> {
    let directories = support::files::find_user_directories();
    let token = AccessToken::load_or_create(directories.as_ref().map(ProjectDirs::data_dir))?;
    (TcpListener::bind((Ipv4Addr::LOCALHOST, port)))
        .and_then(|listener| spawn_server_thread(listener, options, token))
        .map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => StartError::PortInUse(port),
            _ => StartError::Io(port, error),
        })
}

fn spawn_server_thread(
    listener: TcpListener,
    options: PageOptions,
    token: AccessToken,
) -> io::Result<PageServer> {
    let origin = format!("http://{}", listener.local_addr()?);
    let policy = AccessPolicy {
        token: token.clone(),
        is_https: false,
        sign_in_instructions: SIGN_IN_INSTRUCTIONS,
    };
    let site = web::build_site(
        build_routes().with_state(Arc::new(PageContext::new(options))),
        &FILES,
        policy,
    );
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (stop_sender, stop_receiver) = oneshot::channel();
    thread::Builder::new().name("page".into()).spawn(move || {
        runtime.spawn(async {
            if let Err(error) = web::serve_site(listener, site).await {
                log::error!("The page's server has stopped: {error}");
            }
        });
        let _ = runtime.block_on(stop_receiver);
    })?;
    Ok(PageServer { origin, token, _stop_sender: stop_sender })
}

fn build_routes() -> PageRouter {
    about::build_routes()
        .merge(now::build_routes())
        .merge(results::build_routes())
        .merge(hands::build_routes())
        .merge(players::build_routes())
        .merge(study::build_routes())
        .merge(settings::build_routes())
        .merge(import::build_routes())
        .merge(backup::build_routes())
}
