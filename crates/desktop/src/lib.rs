//! Lists, captures and hosts windows. It is the only crate with operating system calls.
//!
//! # Coordinates
//!
//! [`Bounds`] are in *desktop* coordinates, with y pointing down. These are physical pixels on X11
//! and Windows, and points on macOS, whose monitors share no pixel grid. A captured frame has the
//! window's physical pixels, is never resampled, and spans exactly [`DesktopWindow::bounds`]. An
//! [`OverlayImage`] is in the pixels of such a frame.
//!
//! # Backends
//!
//! Each system has one module, aliased as `sys`, which implements [`backend::Backend`], `Grabber`
//! and [`OverlayWindow`]. Capture through xcap, screen regions and the check for black frames are
//! shared by all systems.

mod backend;
mod bounds;
mod capture;
mod check;
mod connection;
mod error;
#[cfg(any(windows, target_os = "macos", test))]
#[cfg_attr(target_os = "linux", allow(dead_code, reason = "X11 has one route"))]
mod fallback;
pub mod host;
mod image_window;
mod keys;
pub mod launch;
#[cfg(target_os = "macos")]
mod macos;
mod portable;
pub mod process;
mod region;
pub mod tray;
mod window;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(target_os = "macos")]
use macos as sys;
#[cfg(windows)]
use windows as sys;
#[cfg(target_os = "linux")]
use x11 as sys;

pub use backend::{ButtonEvent, OverlayImage, OverlayWindow, SpriteRef};
pub use bounds::Bounds;
pub use capture::{Capture, Method};
pub use check::{Check, Health};
pub use connection::Desktop;
pub use error::DesktopError;
pub use image_window::ImageWindow;
pub use keys::{GlobalKeys, KeyPress, Shortcut};
pub use region::Region;
pub use window::{DesktopWindow, Presence, ProgramIdentity, WindowId};

/// This system's overlay window.
pub type Overlay = <sys::NativeBackend as backend::Backend>::Overlay;

/// Returns a frame's pixels as BGRX bytes, for tests and benchmarks that display frames in windows.
pub fn get_bgrx_bytes(frame: &vision::Frame) -> &[u8] {
    frame.bgrx()
}
