//! `railbird calibrate`.

use std::path::{Path, PathBuf};

use super::Failure;
use crate::calibrate::window::{self, FrameSource, WindowError};
use crate::config::{Config, ConfigLocation};
use crate::selection::Selection;
use desktop::Desktop;
use vision::{Frame, FrameError};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Screenshots to step through. Without any, the window shows the live table
    #[arg(value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// The live window to show: a part of its title, or its number from `railbird doctor`
    #[arg(long, value_name = "TITLE|ID", conflicts_with = "images")]
    window: Option<String>,
}

pub(super) fn run(args: &Args, config: Option<&Path>) -> Result<(), Failure> {
    let home = ConfigLocation::find_for_writing(config).map_err(Failure::usage)?;
    let settings = Config::load_with_drafts(&home, &[]).map_err(Failure::usage)?.settings;
    for (index, path) in args.images.iter().enumerate() {
        // Decoding every file would delay the start on a long recording.
        let opens = match index {
            0 => Frame::open(path).map(drop),
            _ => path.metadata().map(drop).map_err(FrameError::from),
        };
        opens.map_err(|error| Failure::input(format!("{}: {error}", path.display())))?;
    }
    Desktop::connect().map_err(Failure::input)?;
    let source = if args.images.is_empty() {
        let window = args.window.clone().filter(|window| !window.trim().is_empty());
        let selection = window.map_or(Selection::Settings, Selection::Window);
        FrameSource::Live(Box::new((settings, selection)))
    } else {
        FrameSource::Files(args.images.clone())
    };
    window::run(home, source).map_err(|error| match error {
        WindowError::Config(error) => Failure::usage(error),
        error => Failure::input(error),
    })
}
