//! Test harness: an Xvfb display, windows that show images, and the `railbird` binary. The live
//! benchmark uses it too.

mod client;
mod display;
mod hud;
mod piece;

use std::process::{Command, Stdio};

use testkit::ChildProcess;

pub use client::Client;
pub use display::{Display, Overlay};
pub use hud::Hud;
pub use piece::Component;
pub use testkit::{retry_until_ok, wait_until};

fn spawn_process(command: &mut Command) -> ChildProcess {
    ChildProcess::spawn(command.stdin(Stdio::null())).unwrap_or_else(|error| {
        let program = command.get_program();
        panic!("cannot start {program:?} ({error}); install xvfb, openbox, picom and xdotool")
    })
}
