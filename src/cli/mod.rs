//! The command line of `railbird`.

mod adapt;
mod backup;
mod calibrate;
mod check;
mod config;
mod demo;
mod describe;
mod doctor;
mod equity;
mod history;
mod learn;
mod read;
mod replay;
mod run;
mod screenshots;
mod serve;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::config::Config;
use support::console::{CommitPolicy, Failure, Program, print_json, print_line};

const PROGRAM: Program = Program {
    name: "railbird",
    with_output: &[
        ("run", CommitPolicy::OnFirstLine),
        ("read", CommitPolicy::OnExit),
        ("equity", CommitPolicy::OnSuccess),
        ("import", CommitPolicy::OnExit),
        ("hands", CommitPolicy::OnSuccess),
        ("stats", CommitPolicy::OnSuccess),
        ("replay", CommitPolicy::OnFirstLine),
        ("config", CommitPolicy::OnSuccess),
        ("check", CommitPolicy::OnExit),
        ("doctor", CommitPolicy::OnExit),
        ("completions", CommitPolicy::OnSuccess),
    ],
    on_double_click: &["run"],
    without_console: &["run", "demo"],
};

/// A poker HUD that reads the table from the screen. With no command, it starts the HUD.
#[derive(Parser)]
#[command(name = "railbird", version)]
struct Cli {
    /// A settings file or config folder to use instead of your own
    #[arg(long, global = true, value_name = "PATH")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show the HUD over your open tables
    Run(run::Args),
    /// Show the HUD over a practice table
    Demo(demo::Args),
    /// Read tables from screenshots
    Read(read::Args),
    /// Compute a hand's equity
    Equity(equity::Args),
    /// Import hand histories
    Import(history::import::Args),
    /// List the imported hands
    Hands(history::hands::Args),
    /// Show players' statistics, or write a note on one
    Stats(history::stats::Args),
    /// Write the imported hands as PHH or CSV
    Export(history::export::Args),
    /// Save your hands, notes, marks, ranges, settings and profiles to one file
    Backup(backup::BackupArgs),
    /// Replace your data with a backup, after backing up what it replaces
    Restore(backup::RestoreArgs),
    /// Serve the page for results, hands, players and study
    Serve(serve::Args),
    /// Play a recording through the HUD
    Replay(replay::Args),
    /// Write, show or copy out settings and profiles
    Config(config::Args),
    /// Work out a profile for a new look from screenshots, and save it
    Adapt(adapt::Args),
    /// Adjust a profile with the mouse, on screenshots or on the live table
    Calibrate(calibrate::Args),
    /// Cut glyphs from a screenshot whose values you give
    Learn(learn::Args),
    /// Score the profiles against a folder of labelled screenshots
    Check(check::Args),
    /// Check the display, the permissions, the config and the open windows
    Doctor(doctor::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    PROGRAM.run(desktop::launch::detect_desktop_launch(), dispatch)
}

fn dispatch(cli: Cli) -> Result<(), Failure> {
    let config = || {
        let config = Config::find(cli.config.as_deref()).map_err(Failure::usage)?;
        config.warnings().iter().for_each(|warning| log::warn!("{warning}"));
        Ok(config)
    };
    match cli.command.unwrap_or_else(|| Command::Run(run::Args::default())) {
        Command::Run(args) => config()
            .and_then(|config| run::run(&args, &config))
            .inspect_err(|failure| run::notify_failure(failure, &args)),
        Command::Demo(args) => demo::run(&args, &config()?, cli.config.is_some()),
        Command::Read(args) => read::run(&args, &config()?),
        Command::Equity(args) => equity::run(&args),
        Command::Replay(args) => replay::run(&args, &config()?, cli.config.is_some()),
        Command::Import(args) => history::import::run(&args, config),
        Command::Hands(args) => history::hands::run(&args),
        Command::Stats(args) => history::stats::run(&args),
        Command::Export(args) => history::export::run(&args),
        Command::Backup(args) => backup::run_backup(&args, cli.config.as_deref()),
        Command::Restore(args) => backup::run_restore(&args, cli.config.as_deref()),
        Command::Serve(args) => serve::run(&args, cli.config.as_deref()),
        Command::Config(args) => config::run(&args, cli.config.as_deref()),
        Command::Adapt(args) => adapt::run(&args, cli.config.as_deref()),
        Command::Calibrate(args) => calibrate::run(&args, cli.config.as_deref()),
        Command::Learn(args) => learn::run(&args, cli.config.as_deref()),
        Command::Check(args) => check::run(&args, &config()?),
        Command::Doctor(args) => doctor::run(&args, cli.config.as_deref()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut PROGRAM.build_command::<Cli>(),
                "railbird",
                &mut script,
            );
            print_line(String::from_utf8_lossy(&script))
        }
    }
}
