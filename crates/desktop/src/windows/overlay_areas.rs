//! Tracks the screen areas of the overlays, so that a screen copy can exclude them.
//!
//! Windows could hide the overlays from every capture, but that would include the client's own,
//! which Railbird must not evade.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use windows::Win32::Foundation::HWND;
use windows::Win32::UI::WindowsAndMessaging::{FindWindowExW, GetWindowThreadProcessId};

use super::handle::{OVERLAY_CLASS, get_window_id};
use super::listing::get_visible_client_area;
use crate::{Bounds, OverlayImage, WindowId};

/// The time for which the screen may still show a removed sprite.
const REMOVAL_DELAY: Duration = Duration::from_millis(300);

struct SpriteArea {
    overlay: WindowId,
    bounds: Bounds,
    removed_at: Option<Instant>,
}

/// The main thread writes the list, and the capture thread reads it.
fn lock_areas() -> MutexGuard<'static, Vec<SpriteArea>> {
    static AREAS: Mutex<Vec<SpriteArea>> = Mutex::new(Vec::new());
    let mut areas = AREAS.lock().unwrap_or_else(PoisonError::into_inner);
    areas.retain(|area| {
        area.removed_at.is_none_or(|removed_at| removed_at.elapsed() < REMOVAL_DELAY)
    });
    areas
}

/// Call it before an overlay shows `image`, and with `None` when the overlay closes.
pub(super) fn record_sprite_areas(overlay: HWND, image: Option<&OverlayImage<'_>>) {
    let overlay = get_window_id(overlay);
    let mut areas = lock_areas();
    for area in areas.iter_mut().filter(|area| area.overlay == overlay) {
        area.removed_at.get_or_insert_with(Instant::now);
    }
    let Some(image) = image else { return };
    let image_bounds = Bounds::new(0, 0, image.size.0, image.size.1);
    areas.extend(image.iter_areas().map(|area| {
        let Bounds { x, y, width, height } =
            area.to_image_pixels(image_bounds, image.bounds.size());
        let bounds = Bounds::new(image.bounds.x + x, image.bounds.y + y, width, height);
        SpriteArea { overlay, bounds, removed_at: None }
    }));
}

/// Lists the desktop areas that may show a sprite of this process.
pub(super) fn list_own_sprite_areas() -> Vec<Bounds> {
    lock_areas().iter().map(|area| area.bounds).collect()
}

/// Lists the bounds of every visible overlay, and whether it belongs to this process.
pub(super) fn list_overlay_windows() -> Vec<(Bounds, bool)> {
    // SAFETY: the name is static, and the call accepts any handle.
    let find_next =
        |previous: Option<HWND>| unsafe { FindWindowExW(None, previous, OVERLAY_CLASS, None) }.ok();
    let describe = |overlay: HWND| {
        let mut process_id = 0;
        // SAFETY: the pointer is to a local.
        unsafe { GetWindowThreadProcessId(overlay, Some(&mut process_id)) };
        Some((get_visible_client_area(overlay)?, process_id == std::process::id()))
    };
    std::iter::successors(find_next(None), |previous| find_next(Some(*previous)))
        .filter_map(describe)
        .collect()
}
