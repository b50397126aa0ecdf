//! An icon with a menu, in the desktop's tray or menu bar.
//!
//! On Linux and Windows it has its own thread, because an unresponsive bus or an open menu would
//! otherwise block the overlays.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod native;
#[cfg(windows)]
mod windows;

use std::sync::Arc;

use image::RgbaImage;

#[cfg(target_os = "linux")]
use self::linux::run_tray;
#[cfg(windows)]
use self::windows::run_tray;
use crate::DesktopError;
use crate::host::ActiveEventLoop;

/// The contents of the tray.
#[derive(Clone, Debug, PartialEq)]
pub struct Menu {
    /// A square image.
    pub icon: Arc<RgbaImage>,
    /// The tooltip, and the first line of the menu.
    pub status: String,
    /// The menu's entries after the status line.
    pub entries: Vec<Entry>,
}

/// A line of a [`Menu`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A line between two groups of entries.
    Separator,
    /// A selectable entry.
    Item {
        /// Its text.
        label: String,
        /// `None` if it has no check mark.
        is_checked: Option<bool>,
    },
}

/// Receives the index of the selected entry, on any thread.
type SelectionHandler = Arc<dyn Fn(usize) + Send + Sync>;

/// Shows the icon until it is dropped. It does nothing on a desktop without a tray.
pub struct Tray {
    #[cfg(target_os = "macos")]
    icon: Option<native::NativeTray>,
    #[cfg(not(target_os = "macos"))]
    menus: Option<crossbeam_channel::Sender<Menu>>,
    /// Disconnects when the tray's thread has ended.
    #[cfg(not(target_os = "macos"))]
    thread_ended: crossbeam_channel::Receiver<()>,
}

#[cfg(not(target_os = "macos"))]
impl Tray {
    /// A process can have one. `on_select` takes an index into [`Menu::entries`], on any thread.
    pub fn open(
        _: &ActiveEventLoop,
        menu: Menu,
        on_select: impl Fn(usize) + Send + Sync + 'static,
    ) -> Self {
        let (sender, menus) = crossbeam_channel::unbounded();
        let (thread_guard, thread_ended) = crossbeam_channel::bounded(0);
        let spawn_result = std::thread::Builder::new().name("tray".into()).spawn(move || {
            run_tray(menu, &menus, Arc::new(on_select))
                .unwrap_or_else(|error| log_missing_tray(&error));
            drop(thread_guard);
        });
        spawn_result.map_or_else(|error| log_missing_tray(&DesktopError::failed(error)), drop);
        Self { menus: Some(sender), thread_ended }
    }

    /// Replaces the icon and the menu.
    pub fn show(&mut self, menu: Menu) {
        let _ = self.menus.as_ref().map(|menus| menus.send(menu));
    }
}

#[cfg(not(target_os = "macos"))]
impl Drop for Tray {
    /// Windows keeps displaying the icon of a process that exits without removing it.
    fn drop(&mut self) {
        self.menus = None;
        let _ = self.thread_ended.recv_timeout(std::time::Duration::from_millis(400));
    }
}

#[cfg(target_os = "macos")]
impl Tray {
    /// A process can have one. `on_select` takes an index into [`Menu::entries`], on any thread.
    pub fn open(
        _: &ActiveEventLoop,
        menu: Menu,
        on_select: impl Fn(usize) + Send + Sync + 'static,
    ) -> Self {
        let icon = native::NativeTray::open(&menu, Arc::new(on_select));
        Self { icon: icon.inspect_err(log_missing_tray).ok() }
    }

    /// Replaces the icon and the menu.
    pub fn show(&mut self, menu: Menu) {
        if let Some(icon) = &self.icon {
            icon.show(&menu);
        }
    }
}

fn log_missing_tray(cause: &DesktopError) {
    log::info!("There is no tray icon: {cause}.");
}
