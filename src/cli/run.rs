//! `railbird run`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Failure, print_line};
use crate::config::Config;
use crate::instance::InstanceLock;
use crate::live::{self, Greeting, JsonSink, Options, PageStarter, Stop};
use crate::opponents::HistorySource;
use crate::page;
use crate::recording::{MEGABYTE, RecordingWriter};
use crate::selection::Selection;
use desktop::Desktop;

/// The time that a clean shutdown may take after Ctrl-C. A frozen display can block it forever.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default, clap::Args)]
pub(super) struct Args {
    /// Also print a line of JSON each time a table changes
    #[arg(long)]
    json: bool,
    /// Start in arrange mode, to move and resize the panels and choose what they show
    #[arg(long)]
    arrange: bool,
    /// Watch only this window: a part of its title, or its number from `railbird doctor`
    #[arg(long, value_name = "TITLE|ID", value_parser = parse_window_query)]
    window: Option<String>,
    /// Save the tables' frames in this new or empty folder, for `railbird replay`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Stop recording at this many megabytes
    #[arg(long, value_name = "MB", default_value_t = 2000, requires = "record")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    record_limit: u32,
    /// The database to use instead of the one in your data folder
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Show on the screen that the HUD has started, or why it cannot, for a start without a terminal
    #[arg(long)]
    notify: bool,
}

fn parse_window_query(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("expected a part of a window's title, or its number"),
        text => Ok(text.to_owned()),
    }
}

pub(super) fn run(args: &Args, config: &Config) -> Result<(), Failure> {
    let _lock = InstanceLock::acquire(args.window.as_deref()).map_err(Failure::input)?;
    let selection = args.window.clone().map_or(Selection::Settings, Selection::Window);
    let open_recording = |directory| start_recording(directory, args.record_limit);
    let recording = args.record.as_deref().map(open_recording).transpose()?;
    let greeting = if args.notify { Greeting::Always } else { Greeting::AtFirstStart };
    let stop = Stop::default();
    let histories = HistorySource::for_user(args.db.clone());
    let page = create_page_starter(config, &histories, &selection, page::DEFAULT_PORT);
    let defaults = create_options(selection, args.json, &stop);
    run_until_stopped(
        config,
        Options { recording, histories, greeting, page, arrange: args.arrange, ..defaults },
        &stop,
    )
}

/// Returns a closure that starts the page on its first call, on `port` if that is free. Returns
/// `None` if there is no database.
pub(super) fn create_page_starter(
    config: &Config,
    source: &HistorySource,
    selection: &Selection,
    port: u16,
) -> Option<PageStarter> {
    let options = page::PageOptions {
        home: config.home().cloned(),
        database: source.database.clone()?,
        history_directory: source.directory.clone(),
        selection: selection.clone(),
    };
    let start_server = move |port| page::start_server(options.clone(), port);
    let mut running_server = None;
    Some(Box::new(move || {
        // Another process on `port` may serve a different database.
        let page = running_server
            .take()
            .map_or_else(|| start_server(port).or_else(|_| start_server(0)), Ok);
        let page = running_server.insert(page.map_err(|error| error.to_string())?);
        log::info!("The review page is at {}", page.format_url());
        page.create_single_use_url().map_err(|error| error.to_string())
    }))
}

/// Shows `failure` in a banner if `--notify` was given.
pub(super) fn notify_failure(failure: &Failure, args: &Args) {
    if let (Failure::Input(cause) | Failure::Usage(cause), true) = (failure, args.notify) {
        live::show_startup_failure(cause);
    }
}

fn start_recording(directory: &Path, megabytes: u32) -> Result<RecordingWriter, Failure> {
    // Without a display, the directory must stay empty for the next attempt.
    Desktop::connect().map_err(Failure::input)?;
    let writer = RecordingWriter::create(directory, u64::from(megabytes) * MEGABYTE)
        .map_err(Failure::input)?;
    log::info!("Recording into {}, up to {megabytes} MB.", directory.display());
    Ok(writer)
}

/// With `json`, the HUD stops when the reader of standard output exits, as `head` does.
pub(super) fn create_options(selection: Selection, json: bool, stop: &Stop) -> Options {
    if json {
        let stop = stop.clone();
        std::thread::spawn(move || {
            desktop::process::wait_for_closed_output().then(|| stop.request_stop())
        });
    }
    let stop = stop.clone();
    let sink: JsonSink = Box::new(move |line| {
        let result = print_line(line).map_err(|failure| match failure {
            Failure::OutputClosed => stop.request_stop(),
            Failure::Input(cause) | Failure::Usage(cause) => {
                log::warn!("No more JSON is written, and the HUD goes on: {cause}");
            }
        });
        result.is_ok()
    });
    Options::new(selection, json.then_some(sink))
}

/// Runs the HUD until Ctrl-C, or until another thread calls [`Stop::request_stop`].
pub(super) fn run_until_stopped(
    config: &Config,
    options: Options,
    stop: &Stop,
) -> Result<(), Failure> {
    let signal_stop = stop.clone();
    ctrlc::set_handler(move || {
        signal_stop.request_stop();
        std::thread::sleep(SHUTDOWN_TIMEOUT);
        std::process::exit(1);
    })
    .map_err(Failure::input)?;
    live::run_hud(config, options, stop).map_err(Failure::input)
}
