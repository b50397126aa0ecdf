//! `railbird demo`.
//!
//! The practice table is a second process, because on Windows a process cannot capture its own
//! windows. Each process detects the other's exit by a closed pipe.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};
use std::{env, thread};

use super::Failure;
use crate::config::Config;
use crate::demo::{self, DemoTheme, Game, Histories, Step};
use crate::instance::InstanceLock;
use crate::live::{Options, ProfileUse, Stop};
use crate::opponents::HistorySource;
use crate::selection::Selection;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The same seed deals the same hands
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Draw the table in a random theme that has no profile, to watch the HUD adapt to it
    #[arg(long = "look", visible_alias = "theme", value_name = "SEED")]
    theme: Option<u64>,
    /// Also print a line of JSON each time the table changes
    #[arg(long)]
    json: bool,
    /// Start in arrange mode, to move and resize the panels and choose what they show
    #[arg(long)]
    arrange: bool,
    /// Show the practice table without the HUD
    #[arg(long, hide = true)]
    table_only: bool,
    /// End when standard input closes
    #[arg(long, hide = true, requires = "table_only")]
    attached: bool,
    /// Append each finished hand to a history in this folder
    #[arg(long, hide = true, value_name = "DIR", requires = "table_only")]
    histories: Option<PathBuf>,
    /// Play this many times as fast; 0 stands still
    #[arg(long, hide = true, default_value_t = 1.0)]
    pace: f64,
    /// Leave out this many steps at the start
    #[arg(long, hide = true, default_value_t = 0)]
    skip: u16,
    /// The number of seats, instead of the theme's default
    #[arg(long, hide = true)]
    seats: Option<usize>,
}

/// `has_explicit_config` is whether `--config` was given.
pub(super) fn run(args: &Args, config: &Config, has_explicit_config: bool) -> Result<(), Failure> {
    let theme = args.theme.map_or_else(DemoTheme::default, DemoTheme::random);
    let seats = args.seats.unwrap_or(theme.seats());
    let game = Game::with_seats(args.seed, seats, 0)
        .ok_or_else(|| Failure::usage("a table has 2 to 10 seats"))?;
    if args.table_only {
        show_table(game, theme, args)
    } else {
        show_hud(args, seats, config, has_explicit_config)
    }
}

fn show_table(game: Game, theme: DemoTheme, args: &Args) -> Result<(), Failure> {
    ctrlc::set_handler(|| process::exit(0)).map_err(Failure::input)?;
    if args.attached {
        thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            process::exit(0);
        });
    }
    let histories = args.histories.as_deref().map(Histories::new);
    let save = |step: &Step| {
        if let Some(Err(error)) = histories.as_ref().map(|histories| histories.append(step)) {
            log::warn!("cannot save a practice hand: {error}");
        }
    };
    demo::show_table(game.inspect(save).skip(args.skip.into()), theme, args.pace)
        .map_err(|error| Failure::input(format!("cannot display the practice table: {error}")))
}

fn show_hud(
    args: &Args,
    seats: usize,
    config: &Config,
    has_explicit_config: bool,
) -> Result<(), Failure> {
    // A HUD that is running would draw over the practice table too.
    let _lock = InstanceLock::acquire(None).map_err(Failure::input)?;
    // Fail without a display before the page's address is printed.
    desktop::Desktop::connect().map_err(Failure::input)?;
    // A profile that is pinned or tuned for the player's client may not fit the practice table, and
    // a profile for a practice theme must not be saved among the player's.
    let profile_use =
        if has_explicit_config { ProfileUse::OwnUnpinned } else { ProfileUse::BuiltIn };
    let temporary = tempfile::Builder::new().prefix("railbird-demo-").tempdir();
    let histories = temporary
        .and_then(|directory| Ok((write_past(directory.path(), args.seed, seats)?, directory)));
    let (directory, temporary) = histories
        .map_err(|error| Failure::input(format!("cannot write a temporary folder: {error}")))?;
    let mut table = start_table(&directory)
        .map_err(|error| Failure::input(format!("cannot start the practice table: {error}")))?;
    let (stop, stderr) = (Stop::default(), table.stderr.take());
    let (sender, error_output) = crossbeam_channel::bounded(1);
    let on_end = stop.clone();
    thread::spawn(move || {
        let mut text = String::new();
        let _ = stderr.map(|mut pipe| pipe.read_to_string(&mut text));
        let _ = sender.send(text);
        on_end.request_stop();
    });

    let database = Some(temporary.path().join("hands.db"));
    let histories = HistorySource { database, directory: Some(directory) };
    let selection = Selection::Process(table.id());
    // Port 0 leaves the default port to the page with the player's own hands.
    let mut page = super::run::create_page_starter(config, &histories, &selection, 0);
    if let Some(Err(cause)) = page.as_mut().map(|start| start()) {
        log::warn!("There is no review page: {cause}");
    }
    let options = Options {
        profile_use,
        histories,
        page,
        arrange: args.arrange,
        ..super::run::create_options(selection, args.json, &stop)
    };
    let outcome = super::run::run_until_stopped(config, options, &stop);
    let error_output = error_output.try_recv().ok();
    if error_output.is_none() {
        let _ = table.kill();
    }
    let status = table.wait().map_err(Failure::input)?;
    outcome?;
    match error_output.filter(|_| !status.success()) {
        Some(text) => {
            Err(Failure::input(format!("the practice table ended ({status})\n{text}").trim()))
        }
        None => Ok(()),
    }
}

/// Writes the earlier sessions into a new directory in `parent`, and returns its path.
fn write_past(parent: &Path, seed: u64, seats: usize) -> io::Result<PathBuf> {
    let directory = parent.join("histories");
    std::fs::create_dir(&directory)?;
    Histories::new(&directory).write_past(seed, seats)?;
    Ok(directory)
}

fn start_table(histories: &Path) -> io::Result<Child> {
    desktop::process::create_command_without_console(&env::current_exe()?)
        .args(env::args_os().skip(1).filter(|argument| argument != "--"))
        .args(["--table-only", "--attached", "--histories"])
        .arg(histories)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
}
