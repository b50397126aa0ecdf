//! `railbird replay`.

use std::path::PathBuf;

use super::{Failure, print_line};
use crate::config::Config;
use crate::live::{JsonSink, ProfileUse, replay};
use crate::recording::Recording;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder that `railbird run --record` wrote
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// Also print a line of JSON each time a table changes
    #[arg(long)]
    json: bool,
    /// Open no window, and play as fast as possible
    #[arg(long)]
    no_overlay: bool,
    /// Start paused. Space plays and pauses, and the right arrow steps
    #[arg(long, conflicts_with = "no_overlay")]
    paused: bool,
}

/// `is_config_named` is true if the config was given with `--config`.
pub(super) fn run(args: &Args, config: &Config, is_config_named: bool) -> Result<(), Failure> {
    let recording = Recording::open(&args.directory).map_err(Failure::input)?;
    ctrlc::set_handler(|| std::process::exit(0)).map_err(Failure::input)?;
    let (sender, print_failures) = crossbeam_channel::bounded(1);
    let sink: JsonSink =
        Box::new(move |line| print_line(line).map_err(|failure| sender.try_send(failure)).is_ok());
    let profile_use = if is_config_named { ProfileUse::Own } else { ProfileUse::OwnReadOnly };
    let json = args.json.then_some(sink);
    let result = match args.no_overlay {
        true => replay::play_headless(&recording, config, profile_use, json),
        false => replay::play_in_windows(&recording, config, profile_use, json, args.paused),
    };
    result.map_err(Failure::input)?;
    print_failures.try_recv().map_or(Ok(()), Err)
}
