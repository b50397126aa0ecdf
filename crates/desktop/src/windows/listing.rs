//! Lists the top-level windows. One may close at any moment, after which calls on its handle fail.

use windows::Win32::Foundation::{HWND, LPARAM, POINT, RECT};
use windows::Win32::Graphics::Dwm::{
    DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DWMWINDOWATTRIBUTE, DwmGetWindowAttribute,
};
use windows::Win32::Graphics::Gdi::MapWindowPoints;
use windows::Win32::System::Threading::{
    OpenProcess, PROCESS_NAME_WIN32, PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};
use windows::Win32::UI::WindowsAndMessaging::{
    EnumWindows, GWL_EXSTYLE, GetClassNameW, GetClientRect, GetLayeredWindowAttributes,
    GetWindowLongW, GetWindowRect, GetWindowTextW, GetWindowThreadProcessId, IsIconic,
    IsWindowVisible, LAYERED_WINDOW_ATTRIBUTES_FLAGS, LWA_ALPHA, LWA_COLORKEY, WINDOW_EX_STYLE,
    WS_EX_LAYERED, WS_EX_TRANSPARENT,
};
use windows::core::{BOOL, Owned, PWSTR};

use super::handle::OVERLAY_CLASS;
use crate::{Bounds, DesktopError, DesktopWindow, Presence, ProgramIdentity};

/// Lists the windows front to back.
pub(super) fn list_windows() -> Result<Vec<DesktopWindow>, DesktopError> {
    unsafe extern "system" fn collect_handle(window: HWND, list: LPARAM) -> BOOL {
        // SAFETY: `list` is the pointer given to `EnumWindows`, which has not returned yet.
        unsafe { &mut *(list.0 as *mut Vec<HWND>) }.push(window);
        true.into()
    }
    let mut handles: Vec<HWND> = Vec::new();
    // SAFETY: the callback gets the type that it expects, and is not called after the return.
    unsafe { EnumWindows(Some(collect_handle), LPARAM(&raw mut handles as isize)) }
        .map_err(|error| DesktopError::failed(format!("cannot list the windows: {error}")))?;
    Ok(handles.into_iter().filter_map(describe_window).collect())
}

fn describe_window(window: HWND) -> Option<DesktopWindow> {
    let presence = get_presence(window)?;
    // SAFETY: the call accepts any handle.
    let style = WINDOW_EX_STYLE(unsafe { GetWindowLongW(window, GWL_EXSTYLE) } as u32);
    // Skip overlays. Reading the title of this process's own would block on the main thread.
    if style.contains(WS_EX_LAYERED | WS_EX_TRANSPARENT) || is_own_overlay(window) {
        return None;
    }
    let title = get_title(window);
    if style.contains(WS_EX_LAYERED) && is_transparent(window, &title) {
        return None;
    }
    let mut process_id = 0;
    // SAFETY: the pointer is to a local.
    unsafe { GetWindowThreadProcessId(window, Some(&mut process_id)) };
    Some(DesktopWindow {
        id: super::handle::get_window_id(window),
        title,
        process_id: (process_id != 0).then_some(process_id),
        program: ProgramIdentity {
            process_name: get_process_name(process_id),
            window_classes: vec![String::from_utf16_lossy(&get_class_name(window))],
        },
        bounds: get_client_area(window)?,
        outer: get_outer_area(window).filter(|outer| outer.area() > 0)?,
        presence,
    })
}

/// Compares the class, because the overlay is not click-through in arrange mode.
fn is_own_overlay(window: HWND) -> bool {
    // SAFETY: the name is static and null-terminated.
    get_class_name(window) == unsafe { OVERLAY_CLASS.as_wide() }
}

fn get_class_name(window: HWND) -> Vec<u16> {
    let mut name = [0; 256];
    // SAFETY: the buffer is passed with its length.
    let length = unsafe { GetClassNameW(window, &mut name) };
    name[..length.max(0) as usize].to_vec()
}

fn get_process_name(process_id: u32) -> Option<String> {
    let mut path = [0; 1024];
    let mut length = path.len() as u32;
    // SAFETY: `Owned` closes the new handle, and the buffer is passed with its length.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, process_id).ok()?;
        let process = Owned::new(handle);
        let buffer = PWSTR(path.as_mut_ptr());
        QueryFullProcessImageNameW(*process, PROCESS_NAME_WIN32, buffer, &mut length).ok()?;
    }
    let path = String::from_utf16_lossy(path.get(..length as usize)?);
    path.rsplit('\\').next().map(Into::into)
}

/// `None` for a window that is hidden or closed.
pub(super) fn get_presence(window: HWND) -> Option<Presence> {
    // SAFETY: the call accepts any handle, and this attribute is a 32-bit number.
    let (visible, minimised, cloaked) = unsafe {
        (IsWindowVisible(window), IsIconic(window), get_dwm_attribute::<u32>(window, DWMWA_CLOAKED))
    };
    // The shell cloaks the windows of other virtual desktops, which still count as visible.
    visible.as_bool().then_some(match (minimised.as_bool(), cloaked) {
        (true, _) => Presence::Minimised,
        (false, Some(1..)) => Presence::Elsewhere,
        (false, _) => Presence::Shown,
    })
}

/// The client area, if it is on the screen.
pub(super) fn get_visible_client_area(window: HWND) -> Option<Bounds> {
    let shown = get_presence(window) == Some(Presence::Shown);
    get_client_area(window).filter(|area| shown && area.area() > 0)
}

fn get_title(window: HWND) -> String {
    let mut text = [0; 512];
    // SAFETY: the buffer is passed with its length.
    let length = unsafe { GetWindowTextW(window, &mut text) };
    String::from_utf16_lossy(&text[..length.max(0) as usize])
}

/// Whether a layered window occludes nothing. Windows does not report which pixels are transparent,
/// so a window that may have some counts if it has no title, like shadows and other tools'
/// overlays.
fn is_transparent(window: HWND, title: &str) -> bool {
    let (mut alpha, mut flags) = (0, LAYERED_WINDOW_ATTRIBUTES_FLAGS(0));
    // SAFETY: both pointers are to locals. The call fails for a window with per-pixel alpha.
    let attributes_result =
        unsafe { GetLayeredWindowAttributes(window, None, Some(&mut alpha), Some(&mut flags)) };
    let is_invisible = flags.contains(LWA_ALPHA) && alpha == 0;
    let may_have_transparent_pixels = attributes_result.is_err() || flags.contains(LWA_COLORKEY);
    is_invisible || may_have_transparent_pixels && title.is_empty()
}

pub(super) fn get_client_area(window: HWND) -> Option<Bounds> {
    let mut area = RECT::default();
    // SAFETY: the pointer is to a local.
    unsafe { GetClientRect(window, &mut area) }.ok()?;
    // Mapping the corners as a pair keeps their order in a right-to-left window.
    let mut corners = [POINT::default(), POINT { x: area.right, y: area.bottom }];
    // SAFETY: the points are passed with their count.
    unsafe { MapWindowPoints(Some(window), None, &mut corners) };
    let [first, last] = corners;
    Some(to_bounds(RECT { left: first.x, top: first.y, right: last.x, bottom: last.y }))
}

/// `GetWindowRect` includes the invisible resize border, by which tiled tables would overlap. So it
/// is used only for a window that has no DWM frame.
pub(super) fn get_outer_area(window: HWND) -> Option<Bounds> {
    // SAFETY: this attribute is a `RECT`, and the pointer is to a local.
    let area = unsafe {
        get_dwm_attribute::<RECT>(window, DWMWA_EXTENDED_FRAME_BOUNDS).or_else(|| {
            let mut area = RECT::default();
            GetWindowRect(window, &mut area).ok().map(|()| area)
        })
    };
    area.map(to_bounds)
}

/// # Safety
/// `T` must be the attribute's documented type.
unsafe fn get_dwm_attribute<T: Default>(window: HWND, name: DWMWINDOWATTRIBUTE) -> Option<T> {
    let mut value = T::default();
    let size = size_of::<T>() as u32;
    // SAFETY: the pointer is passed with its size, and the caller guarantees the type.
    unsafe { DwmGetWindowAttribute(window, name, (&raw mut value).cast(), size) }.ok()?;
    Some(value)
}

fn to_bounds(RECT { left, top, right, bottom }: RECT) -> Bounds {
    Bounds::new(left, top, right.max(left).abs_diff(left), bottom.max(top).abs_diff(top))
}
