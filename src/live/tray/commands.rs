//! The thread for commands that do I/O, so that they never block the overlays.

use std::sync::Arc;

use crossbeam_channel::Receiver;

use crate::config::preferred_seats::{self, PreferredSeat, SeatLayout};
use crate::config::settings::Mode;
use crate::config::{ConfigLocation, Settings};
use desktop::KeyPress;
use overlay::Notice;

/// Returns the review page's URL, and starts its server on the first call.
pub(crate) type PageStarter = Box<dyn FnMut() -> Result<String, String> + Send>;

/// Sends a [`TrayInput`] to the main thread, and wakes it.
pub(in crate::live) type SendInput = Arc<dyn Fn(TrayInput) + Send + Sync>;

/// A message from another thread to the tray.
pub(in crate::live) enum TrayInput {
    /// The index of the activated menu entry.
    MenuEntry(usize),
    Key(KeyPress),
    /// The number of tables that are shown.
    TableCount(usize),
    Settings(Box<Settings>),
    /// Why a command has failed.
    Failure(Notice),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::live) enum BlockingCommand {
    SaveMode(Mode),
    SavePreferredSeat(SeatLayout, PreferredSeat),
    RemovePreferredSeats,
    OpenPage,
}

/// `wake` wakes the main thread.
pub(in crate::live) fn create_input_channel(
    wake: impl Fn() -> bool + Send + Sync + 'static,
) -> (SendInput, Receiver<TrayInput>) {
    let (sender, inputs) = crossbeam_channel::unbounded();
    (Arc::new(move |input| _ = sender.send(input).map(|()| wake())), inputs)
}

/// Runs until `commands` is disconnected. A saved setting takes effect through the config reload.
pub(in crate::live) fn run_commands(
    commands: &Receiver<BlockingCommand>,
    home: Option<&ConfigLocation>,
    mut page: Option<PageStarter>,
    send_input: &dyn Fn(TrayInput),
) {
    for command in commands {
        let (heading, result) = match (command, home, &mut page) {
            (BlockingCommand::SaveMode(mode), Some(home), _) => {
                ("The mode is not changed", home.save_mode(mode).map_err(|error| error.to_string()))
            }
            (BlockingCommand::SavePreferredSeat(layout, seat), Some(home), _) => {
                let result = preferred_seats::save_seat(home, layout, seat);
                ("Your seat is not saved", result.map_err(|error| error.to_string()))
            }
            (BlockingCommand::RemovePreferredSeats, Some(home), _) => {
                let result = preferred_seats::remove_seats(home);
                ("Your saved seats are not removed", result.map_err(|error| error.to_string()))
            }
            (BlockingCommand::OpenPage, _, Some(page)) => {
                ("The page cannot be opened", open_page(page))
            }
            _ => continue,
        };
        if let Err(text) = result {
            log::warn!("{heading}: {text}");
            send_input(TrayInput::Failure(Notice { heading, text, is_error: true }));
        }
    }
}

fn open_page(start_page: &mut PageStarter) -> Result<(), String> {
    let url = start_page()?;
    open::that_detached(&url)
        .map_err(|error| format!("no browser would start ({error}); open {url} in one"))
}
