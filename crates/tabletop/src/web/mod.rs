//! `railbird-tabletop serve`: one embedded page for both games, and its API routes.

mod api;
mod chess;
mod home_network;
mod qwirkle;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::chess::engine::ChessEngine;
use support::console::{self, Failure};
use web::{AccessPolicy, AccessToken};

const SIGN_IN_INSTRUCTIONS: &str =
    "Open the address that “railbird-tabletop serve” prints when it starts.";

static PAGE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Serve phones on your network, over HTTPS, and print a QR code with the address
    #[arg(long)]
    home_network: bool,
    /// The address to listen on. Without --home-network, the connection is not encrypted [default: 127.0.0.1, or 0.0.0.0 with --home-network]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<IpAddr>,
    /// The port; 0 chooses a free one
    #[arg(long, default_value_t = 8064)]
    port: u16,
    /// The folder for the chess games, their photos, the access token and the certificate [default: the system's data folder]
    #[arg(long = "data", value_name = "DIR")]
    data_directory: Option<PathBuf>,
    /// The Stockfish program [default: RAILBIRD_STOCKFISH, or else the one on PATH]
    #[arg(long, value_name = "PATH")]
    stockfish: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<(), Failure> {
    let data_directory = (args.data_directory.or_else(find_data_directory))
        .ok_or_else(|| Failure::usage("there is no home folder; name one with --data"))?;
    let environment_path = std::env::var_os("RAILBIRD_STOCKFISH").filter(|path| !path.is_empty());
    let engine = ChessEngine::new(args.stockfish.or(environment_path.map(PathBuf::from)));
    let token = AccessToken::load_or_create(Some(&data_directory)).map_err(Failure::input)?;
    let shared = Arc::new(chess::SharedGame::open(data_directory.clone(), engine));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(Failure::input)?.block_on(async {
        let default_ip =
            if args.home_network { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        let address = SocketAddr::new(args.listen.unwrap_or(default_ip.into()), args.port);
        let listener = bind_listener(address)?;
        let routes = qwirkle::build_routes().merge(chess::build_routes(shared.clone()));
        if args.home_network {
            home_network::start_https_server(listener, routes, &PAGE_FILES, token, &data_directory)
                .await?;
        } else {
            print_url(listener.local_addr().map_err(Failure::input)?, &token)?;
            let policy =
                AccessPolicy { token, is_https: false, sign_in_instructions: SIGN_IN_INSTRUCTIONS };
            tokio::spawn(web::serve_site(listener, web::build_site(routes, &PAGE_FILES, policy)));
        }
        let signal_result = tokio::signal::ctrl_c().await;
        // Dropping the runtime closes the connections and waits for running jobs.
        shared.engine.stop();
        signal_result.map_err(Failure::input)
    })
}

fn find_data_directory() -> Option<PathBuf> {
    support::files::find_user_directories().map(|directories| directories.data_dir().join("chess"))
}

fn bind_listener(address: SocketAddr) -> Result<TcpListener, Failure> {
    TcpListener::bind(address).map_err(|error| {
        let flag = if error.kind() == io::ErrorKind::AddrNotAvailable { "listen" } else { "port" };
        Failure::input(format!("cannot listen on {address}: {error}; try another --{flag}"))
    })
}

fn print_url(mut address: SocketAddr, token: &AccessToken) -> Result<(), Failure> {
    if let Some(warning) = format_plain_http_warning(address) {
        log::warn!("{warning}");
    }
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => std::net::Ipv6Addr::LOCALHOST.into(),
        });
    }
    let url = token.format_url(&format!("http://{address}"));
    console::print_line(format!("Open {url} in a browser. Ctrl-C stops the server."))
}

fn format_plain_http_warning(address: SocketAddr) -> Option<String> {
    (!address.ip().is_loopback()).then(|| {
        format!(
            "warning: port {} is open to your network, and neither the access token nor the photos \
             are encrypted. For a phone, use --home-network.",
            address.port()
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_beyond_loopback_logs_a_warning() {
        let format_warning = |address: &str| format_plain_http_warning(address.parse().unwrap());
        assert_eq!([format_warning("127.0.0.1:80"), format_warning("[::1]:80")], [None, None]);
        assert!(format_warning("0.0.0.0:8064").unwrap().contains("open to your network"));
    }
}
