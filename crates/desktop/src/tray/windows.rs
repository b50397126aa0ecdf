//! The message loop of the tray's thread on Windows.

use crossbeam_channel::{Receiver, TryRecvError};
use windows::Win32::UI::WindowsAndMessaging::{DispatchMessageW, GetMessageW, MSG, SetTimer};

use super::native::NativeTray;
use super::{Menu, SelectionHandler};
use crate::DesktopError;

/// The interval at which the loop checks for a new menu.
const POLL_INTERVAL_MS: u32 = 200;

/// Shows `menu`, and then each menu received from `menus` until that channel closes.
pub(super) fn run_tray(
    menu: Menu,
    menus: &Receiver<Menu>,
    on_select: SelectionHandler,
) -> Result<(), DesktopError> {
    let tray = NativeTray::open(&menu, on_select)?;
    // SAFETY: a timer with no window and no callback only posts messages to this thread.
    unsafe { SetTimer(None, 0, POLL_INTERVAL_MS, None) };
    let mut message = MSG::default();
    // SAFETY: `message` outlives the call.
    while unsafe { GetMessageW(&mut message, None, 0, 0) }.0 > 0 {
        // SAFETY: the system has just filled in `message`.
        unsafe { DispatchMessageW(&message) };
        // Replace the menu only on a timer message. Before that, the queue may hold a selection
        // that refers to the old menu.
        match message.hwnd.is_invalid().then(|| menus.try_recv()) {
            Some(Ok(menu)) => tray.show(&menus.try_iter().last().unwrap_or(menu)),
            Some(Err(TryRecvError::Disconnected)) => break,
            Some(Err(TryRecvError::Empty)) | None => {}
        }
    }
    Ok(())
}
