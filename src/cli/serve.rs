//! `railbird serve`.

use std::path::Path;

use super::history::options::DatabaseArgs;
use super::{Failure, print_line};
use crate::config::ConfigLocation;
use crate::page::{self, DEFAULT_PORT};
use crate::selection::Selection;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The port on this computer; 0 chooses a free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    #[command(flatten)]
    database: DatabaseArgs,
}

/// Starts even with an invalid config, so that the page can show the error.
pub(super) fn run(args: &Args, config_path: Option<&Path>) -> Result<(), Failure> {
    if let Some(missing_path) = config_path.filter(|path| !path.exists()) {
        return Err(Failure::usage(format!("there is no config at {}", missing_path.display())));
    }
    let options = page::PageOptions {
        home: ConfigLocation::find(config_path),
        database: args.database.resolve_path()?,
        history_directory: None,
        selection: Selection::Settings,
    };
    let (interrupt_sender, interrupt_receiver) = crossbeam_channel::bounded(1);
    ctrlc::set_handler(move || _ = interrupt_sender.try_send(())).map_err(Failure::input)?;
    let server = page::start_server(options, args.port).map_err(Failure::input)?;
    print_line(format!("Open {} in a browser. Ctrl-C stops the server.", server.format_url()))?;
    interrupt_receiver.recv().map_err(Failure::input)
}
