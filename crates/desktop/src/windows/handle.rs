//! Converts window handles, and names the overlay's window class.

use std::ptr;

use windows::Win32::Foundation::HWND;
use windows::core::{PCWSTR, w};

use crate::WindowId;

/// The class name and title of every overlay.
pub(super) const OVERLAY_CLASS: PCWSTR = w!("Railbird overlay");

/// Only the low 32 bits of a handle are significant, and xcap keeps only those.
pub(super) fn get_window_id(window: HWND) -> WindowId {
    WindowId(u64::from(window.0.addr() as u32))
}

pub(super) fn get_window_handle(id: WindowId) -> HWND {
    HWND(ptr::without_provenance_mut(id.0 as i32 as usize))
}
