//! The pointer, and the clicks on an overlay.

use std::cell::RefCell;

use windows::Win32::Foundation::{HWND, LRESULT, POINT};
use windows::Win32::UI::Input::KeyboardAndMouse::{GetAsyncKeyState, VK_LBUTTON, VK_RBUTTON};
use windows::Win32::UI::WindowsAndMessaging::{
    GWL_EXSTYLE, GetCursorPos, GetMessagePos, GetWindowLongW, MA_NOACTIVATE, SetWindowLongW,
    WM_LBUTTONDOWN, WM_MOUSEACTIVATE, WS_EX_TRANSPARENT,
};

use crate::ButtonEvent;

thread_local! {
    /// The presses that no overlay has polled yet.
    static PRESSES: RefCell<Vec<(HWND, (i32, i32))>> = const { RefCell::new(Vec::new()) };
}

/// `None` on a locked desktop.
pub(super) fn get_position() -> Option<(i32, i32)> {
    let mut point = POINT::default();
    // SAFETY: `point` outlives the call.
    unsafe { GetCursorPos(&mut point) }.ok().map(|()| (point.x, point.y))
}

/// Returns the window procedure's result for a message about a click, or `None` for another.
pub(super) fn handle_message(window: HWND, message: u32) -> Option<LRESULT> {
    match message {
        WM_MOUSEACTIVATE => Some(LRESULT(MA_NOACTIVATE as isize)),
        WM_LBUTTONDOWN => {
            // SAFETY: it only reads the state of this thread.
            let packed_position = unsafe { GetMessagePos() };
            let at = (i32::from(packed_position as i16), i32::from((packed_position >> 16) as i16));
            PRESSES.with_borrow_mut(|presses| presses.push((window, at)));
            Some(LRESULT(0))
        }
        _ => None,
    }
}

/// A layered window always lets clicks through its transparent pixels.
pub(super) fn set_takes_clicks(window: HWND, takes_clicks: bool) {
    PRESSES
        .with_borrow_mut(|presses| presses.retain(|&(pressed_window, _)| pressed_window != window));
    let flag = WS_EX_TRANSPARENT.0 as i32;
    // SAFETY: this thread owns the window, and only this one of its styles changes.
    unsafe {
        let style = GetWindowLongW(window, GWL_EXSTYLE) & !flag;
        SetWindowLongW(window, GWL_EXSTYLE, if takes_clicks { style } else { style | flag });
    }
}

/// A window that is never active cannot capture the pointer, so a release is detected by polling.
pub(super) fn take_button_events(window: HWND, is_held: &mut bool) -> Vec<ButtonEvent> {
    let mut events: Vec<_> = PRESSES.with_borrow_mut(|presses| {
        let own_presses =
            presses.extract_if(.., |&mut (pressed_window, _)| pressed_window == window);
        own_presses.map(|(_, at)| ButtonEvent { is_press: true, at }).collect()
    });
    *is_held |= !events.is_empty();
    // These are the physical buttons, which the user may have swapped.
    // SAFETY: it only reads the state of the system.
    let is_down = |button: u16| unsafe { GetAsyncKeyState(button.into()) } < 0;
    if *is_held && !is_down(VK_LBUTTON.0) && !is_down(VK_RBUTTON.0) {
        *is_held = false;
        events.extend(get_position().map(|at| ButtonEvent { is_press: false, at }));
    }
    events
}
