//! The window of `railbird calibrate`.
//!
//! In each egui pass, [`panels`] parses the profiles' TOML, lets the [`form`] and the
//! [`frame_panel`] edit it, and writes the changes to the [`draft`]. A [`worker`] reads the frame
//! with the draft, so the window shows the reading that the saved files will give.

mod choices;
mod dialogs;
mod documents;
mod draft;
mod editor;
mod event_loop;
mod eyedropper;
mod focus;
mod form;
mod frame_panel;
mod frame_view;
mod frames;
mod handle_painter;
mod handles;
mod jobs;
mod panels;
mod results;
mod scoreboard;
mod seats;
mod shortcuts;
mod style;
mod transform;
mod worker;

pub(crate) use event_loop::WindowError;
pub(crate) use frames::FrameSource;

use crate::config::ConfigLocation;
use draft::Draft;
use editor::Editor;
use frames::Frames;

/// Shows the window until it is closed. Call it on the main thread, at most once per process.
pub(crate) fn run(home: ConfigLocation, source: FrameSource) -> Result<(), WindowError> {
    let draft = Draft::open(home)?;
    event_loop::run(|context| Editor::new(draft, Frames::new(source, context), context))
}
