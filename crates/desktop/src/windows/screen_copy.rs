//! Capture by a copy from the screen, which includes overlapping windows.
//!
//! The overlay's sprites are blacked out. A window that anything else occludes is rejected: another
//! table on top would be read as this one, and half of an amount as the whole.

use windows::Win32::Foundation::HWND;
use windows::Win32::Graphics::Gdi::{BitBlt, GetDC, ReleaseDC, SRCCOPY};
use windows::Win32::UI::WindowsAndMessaging::{
    GetSystemMetrics, GetWindowDisplayAffinity, SM_CXVIRTUALSCREEN, SM_CYVIRTUALSCREEN,
    SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN, WDA_NONE,
};

use super::bitmap::Bitmap;
use super::handle::get_window_id;
use super::{listing, overlay_areas};
use crate::fallback::CaptureRoute;
use crate::{Bounds, DesktopError, Presence};
use vision::Frame;

pub(super) struct ScreenCopy {
    window: HWND,
    bitmap: Option<Bitmap>,
}

impl ScreenCopy {
    pub fn new(window: HWND) -> Self {
        Self { window, bitmap: None }
    }
}

impl CaptureRoute for ScreenCopy {
    fn name(&self) -> &'static str {
        "a copy from the screen"
    }

    fn grab(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        let area = get_unoccluded_area(self.window)?;
        let bitmap = Bitmap::get_cleared(&mut self.bitmap, area.size())?;
        let (width, height) = (area.width as i32, area.height as i32);
        let mut sprites = overlay_areas::list_own_sprite_areas();
        // SAFETY: both contexts are live, and drawing is clipped to the bitmap.
        unsafe {
            let screen = GetDC(None);
            let copy_result =
                BitBlt(bitmap.context, 0, 0, width, height, Some(screen), area.x, area.y, SRCCOPY);
            ReleaseDC(None, screen);
            copy_result.map_err(|error| {
                DesktopError::failed(format!(
                    "cannot copy from the screen, as when it is locked: {error}"
                ))
            })?;
        }
        // Windows and sprites may have moved during the copy.
        if get_unoccluded_area(self.window)? != area {
            return Err(DesktopError::WindowGone);
        }
        sprites.extend(overlay_areas::list_own_sprite_areas());
        let pixels = bitmap.pixels();
        for sprite in sprites.into_iter().filter_map(|sprite| sprite.intersection(area)) {
            sprite.iter_row_ranges(area).for_each(|row| pixels[row].fill(0));
        }
        bitmap.copy_to_frame(spare_buffer)
    }
}

/// Returns the client area, or an error if any part of it is occluded or off the screen.
fn get_unoccluded_area(window: HWND) -> Result<Bounds, DesktopError> {
    let area = listing::get_visible_client_area(window).ok_or(DesktopError::WindowGone)?;
    let create_error = |cause| {
        Err(DesktopError::failed(format!(
            "this window can only be copied from the screen, {cause}"
        )))
    };
    // A screen copy would show what is behind such a window.
    if is_capture_blocked(window) {
        return Err(DesktopError::failed("the client blocks screen capture, and cannot be read"));
    }
    if get_desktop_area().intersection(area) != Some(area) {
        return create_error("so move all of it onto the screen");
    }
    let overlays = overlay_areas::list_overlay_windows();
    if overlays.iter().any(|(bounds, is_own)| !is_own && bounds.intersection(area).is_some()) {
        return create_error("where the overlay of another Railbird covers it; quit that one");
    }
    let mut windows_in_front = listing::list_windows()?
        .into_iter()
        .take_while(|other_window| other_window.id != get_window_id(window));
    if windows_in_front.any(|other_window| {
        other_window.presence == Presence::Shown && other_window.outer.intersection(area).is_some()
    }) {
        return create_error("so keep other windows off it");
    }
    Ok(area)
}

fn is_capture_blocked(window: HWND) -> bool {
    let mut affinity = WDA_NONE.0;
    // SAFETY: the pointer is to a local.
    unsafe { GetWindowDisplayAffinity(window, &raw mut affinity) }.is_ok() && affinity != WDA_NONE.0
}

/// Returns the bounding rectangle of all monitors.
fn get_desktop_area() -> Bounds {
    let [x, y, width, height] =
        [SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN, SM_CXVIRTUALSCREEN, SM_CYVIRTUALSCREEN]
            // SAFETY: this only reads the state of the system.
            .map(|metric| unsafe { GetSystemMetrics(metric) });
    Bounds::new(x, y, width as u32, height as u32)
}
