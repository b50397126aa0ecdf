//! Tests the Windows backend on real windows.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tiny_skia::{Color, Pixmap};
use windows::Win32::Foundation::{COLORREF, HWND, LPARAM, LRESULT, POINT, RECT, WPARAM};
use windows::Win32::Graphics::Gdi::{BeginPaint, BitBlt, EndPaint, HDC, PAINTSTRUCT, SRCCOPY};
use windows::Win32::UI::HiDpi::{DPI_AWARENESS_CONTEXT_UNAWARE, SetThreadDpiAwarenessContext};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::w;

use super::NativeBackend;
use super::bitmap::Bitmap;
use super::handle::get_window_id;
use super::overlay::Overlay;
use crate::backend::{Backend, Grabber};
use crate::{
    DesktopError, DesktopWindow, Health, OverlayImage, OverlayWindow, Presence, SpriteRef,
};

const SIZE: (u32, u32) = (301, 203);

/// Adjacent pixels differ strongly, so any shift or resampling is detected.
fn generate_pattern() -> impl Iterator<Item = u32> {
    (0..SIZE.0 * SIZE.1).map(|index| index.wrapping_mul(2_654_435_761) >> 8)
}

/// A framed window that shows the pattern.
struct TestWindow(HWND);

impl TestWindow {
    fn open() -> Self {
        let (name, style) = (w!("Холдем €1"), WS_OVERLAPPEDWINDOW | WS_VISIBLE);
        let class = WNDCLASSW {
            lpfnWndProc: Some(window_procedure),
            lpszClassName: name,
            ..Default::default()
        };
        let mut frame = RECT { left: 0, top: 0, right: SIZE.0 as i32, bottom: SIZE.1 as i32 };
        // SAFETY: the procedure and the name are static. Registering twice fails harmlessly.
        let window = unsafe {
            RegisterClassW(&class);
            AdjustWindowRect(&mut frame, style, false).unwrap();
            let (width, height) = (frame.right - frame.left, frame.bottom - frame.top);
            let top = WS_EX_TOPMOST;
            CreateWindowExW(top, name, name, style, 90, 70, width, height, None, None, None, None)
        };
        pump_messages();
        Self(window.unwrap())
    }

    fn find_in_listing(&self) -> Option<DesktopWindow> {
        NativeBackend::connect()
            .unwrap()
            .list_windows()
            .unwrap()
            .into_iter()
            .find(|window| window.id == get_window_id(self.0))
    }

    fn assert_captured_exactly(&self) {
        let frame = NativeBackend::connect()
            .unwrap()
            .open_grabber(get_window_id(self.0))
            .unwrap()
            .grab(vec![1; 9])
            .unwrap();
        assert_eq!((frame.width(), frame.height()), SIZE);
        let colours = frame.bgrx().as_chunks().0.iter();
        let colours = colours.map(|pixel| u32::from_le_bytes(*pixel) & 0xff_ffff);
        // Windows 11 rounds the bottom corners.
        let compared = (SIZE.0 * (SIZE.1 - 20)) as usize;
        assert!(colours.take(compared).eq(generate_pattern().take(compared)));
    }
}

impl Drop for TestWindow {
    fn drop(&mut self) {
        // SAFETY: this thread owns the window.
        unsafe { DestroyWindow(self.0) }.unwrap();
    }
}

unsafe extern "system" fn window_procedure(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
) -> LRESULT {
    let copy_to = |context: HDC| {
        let mut slot = None;
        let bitmap = Bitmap::get_cleared(&mut slot, SIZE).unwrap();
        bitmap
            .pixels()
            .iter_mut()
            .zip(generate_pattern())
            .for_each(|(pixel, colour)| *pixel = colour);
        let (width, height) = (SIZE.0 as i32, SIZE.1 as i32);
        // SAFETY: both contexts are live.
        let _ =
            unsafe { BitBlt(context, 0, 0, width, height, Some(bitmap.context), 0, 0, SRCCOPY) };
    };
    // SAFETY: each message is handled as documented.
    unsafe {
        match message {
            WM_PAINT => {
                let mut paint = PAINTSTRUCT::default();
                copy_to(BeginPaint(window, &mut paint));
                let _ = EndPaint(window, &paint);
            }
            WM_PRINTCLIENT => copy_to(HDC(wparam.0 as _)),
            _ => return DefWindowProcW(window, message, wparam, lparam),
        }
    }
    LRESULT(0)
}

/// Dispatches messages for the duration of a window's opening animation.
fn pump_messages() {
    let (start, mut message) = (Instant::now(), MSG::default());
    while start.elapsed() < Duration::from_millis(500) {
        // SAFETY: the pointer is to a local.
        unsafe {
            while PeekMessageW(&mut message, None, 0, 0, PM_REMOVE).as_bool() {
                DispatchMessageW(&message);
            }
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Serialises the tests, which share one screen.
fn lock_screen() -> MutexGuard<'static, ()> {
    static SCREEN: Mutex<()> = Mutex::new(());
    NativeBackend::connect().unwrap();
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
fn windows_are_listed_front_to_back_with_their_client_areas() {
    let _screen_lock = lock_screen();
    let (back, front) = (TestWindow::open(), TestWindow::open());
    let expected_ids = [get_window_id(front.0), get_window_id(back.0)];
    let listed = NativeBackend::connect()
        .unwrap()
        .list_windows()
        .unwrap()
        .into_iter()
        .map(|window| window.id);
    assert_eq!(listed.filter(|id| expected_ids.contains(id)).collect::<Vec<_>>(), expected_ids);

    let DesktopWindow { title, process_id: process, bounds, outer, presence, .. } =
        front.find_in_listing().unwrap();
    assert_eq!((title.as_str(), process), ("Холдем €1", Some(std::process::id())));
    assert_eq!((bounds.size(), presence), (SIZE, Presence::Shown));
    assert_eq!(outer.intersection(bounds), Some(bounds));
    assert!(outer.y < bounds.y, "the title bar belongs to the outer area alone");
}

#[test]
fn a_window_is_captured_exactly_even_when_covered() {
    let _screen_lock = lock_screen();
    let (back, _front) = (TestWindow::open(), TestWindow::open());
    back.assert_captured_exactly();
}

/// Only at a display scale above 100% does this differ from the test above.
#[test]
fn a_window_that_the_system_stretches_is_captured_as_it_is_drawn() {
    let _screen_lock = lock_screen();
    // SAFETY: the argument is one of the system's constants.
    let previous_context = unsafe { SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_UNAWARE) };
    let table = TestWindow::open();
    // SAFETY: the argument came from the system.
    unsafe { SetThreadDpiAwarenessContext(previous_context) };
    table.assert_captured_exactly();
    assert_eq!(
        NativeBackend::connect().unwrap().run_checks()[0].health,
        Health::Good,
        "the thread is in screen pixels again"
    );
}

#[test]
fn a_minimised_or_closed_window_gives_no_frame() {
    let _screen_lock = lock_screen();
    let table = TestWindow::open();
    let mut grabber =
        NativeBackend::connect().unwrap().open_grabber(get_window_id(table.0)).unwrap();
    // SAFETY: this thread owns the window.
    let _ = unsafe { ShowWindow(table.0, SW_MINIMIZE) };
    assert_eq!(table.find_in_listing().unwrap().presence, Presence::Minimised);
    assert_eq!(grabber.grab(Vec::new()), Err(DesktopError::WindowGone));
    drop(table);
    assert_eq!(grabber.grab(Vec::new()), Err(DesktopError::WindowGone));
}

#[test]
fn an_invisible_window_is_not_listed() {
    let _screen_lock = lock_screen();
    let table = TestWindow::open();
    for (alpha, listed) in [(255, true), (0, false)] {
        // SAFETY: this thread owns the window.
        unsafe {
            SetWindowLongW(table.0, GWL_EXSTYLE, WS_EX_LAYERED.0 as i32);
            SetLayeredWindowAttributes(table.0, COLORREF(0), alpha, LWA_ALPHA).unwrap();
        }
        assert_eq!(table.find_in_listing().is_some(), listed);
    }
}

#[test]
fn the_overlay_stays_out_of_clicks_focus_lists_and_captures() {
    let _screen_lock = lock_screen();
    let table = TestWindow::open();
    let bounds = table.find_in_listing().unwrap().bounds;
    let mut pixels = Pixmap::new(50, 50).unwrap();
    pixels.fill(Color::WHITE);
    let sprite = SpriteRef { x: 10, y: 10, pixels: pixels.as_ref() };
    let mut overlay = Overlay::new().unwrap();
    // SAFETY: the name is static.
    let window = unsafe { FindWindowW(w!("Railbird overlay"), None) }.unwrap();

    let stretched = (200, 135);
    for (size, sprites) in [(SIZE, vec![sprite]), (SIZE, vec![]), (stretched, vec![sprite])] {
        let is_visible = !sprites.is_empty();
        overlay.present(&OverlayImage { bounds, size, sprites }).unwrap();
        overlay.keep_on_top().unwrap();
        pump_messages();
        // SAFETY: these only read the state of the desktop.
        unsafe {
            assert_eq!(IsWindowVisible(window).as_bool(), is_visible);
            assert_eq!(WindowFromPoint(POINT { x: bounds.x + 30, y: bounds.y + 30 }), table.0);
            assert_ne!(GetForegroundWindow(), window);
        }
        assert_eq!(super::listing::get_client_area(window), Some(bounds));
        for takes_clicks in [true, false] {
            overlay.set_takes_clicks(takes_clicks).unwrap();
            let listed = NativeBackend::connect().unwrap().list_windows().unwrap();
            assert!(listed.iter().all(|listed| listed.id != get_window_id(window)));
        }
        table.assert_captured_exactly();
    }
}
