//! Chess and Qwirkle on a physical table, read from photos. It is independent of the HUD.

mod chess;
pub mod qwirkle;
mod web;

use std::process::ExitCode;

use clap::Parser;

use support::console::{CommitPolicy, Failure, Program};

const PROGRAM: Program = Program {
    name: "railbird-tabletop",
    with_output: &[("chess", CommitPolicy::OnExit), ("qwirkle", CommitPolicy::OnSuccess)],
    on_double_click: &["serve"],
    // The console shows the page's address, and closing it ends the server.
    without_console: &[],
};

/// Reads real chess and Qwirkle boards from photos.
#[derive(Parser)]
#[command(name = "railbird-tabletop", version)]
enum TabletopCommand {
    /// Follow a game of chess
    #[command(subcommand)]
    Chess(chess::cli::ChessCommand),
    /// Read a Qwirkle board from a photo, and find the best move
    #[command(subcommand)]
    Qwirkle(qwirkle::cli::QwirkleCommand),
    /// Serve the web page for both games
    Serve(web::Args),
}

/// Runs the command that the process was started with.
pub fn main(desktop_launch: Option<&dyn support::launch::DesktopLaunch>) -> ExitCode {
    PROGRAM.run(desktop_launch, run_command)
}

fn run_command(command: TabletopCommand) -> Result<(), Failure> {
    match command {
        TabletopCommand::Chess(command) => chess::cli::run(&command),
        TabletopCommand::Qwirkle(command) => qwirkle::cli::run(&command),
        TabletopCommand::Serve(args) => web::run(args),
    }
}
