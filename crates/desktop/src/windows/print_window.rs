//! Capture through `PrintWindow`, which excludes overlapping windows.

use windows::Win32::Foundation::HWND;
use windows::Win32::Storage::Xps::{PRINT_WINDOW_FLAGS, PW_CLIENTONLY, PrintWindow};
use windows::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT, GetWindowDpiAwarenessContext, SetThreadDpiAwarenessContext,
};
use windows::Win32::UI::WindowsAndMessaging::{IsHungAppWindow, PW_RENDERFULLCONTENT};

use super::bitmap::Bitmap;
use super::listing::get_visible_client_area;
use crate::fallback::CaptureRoute;
use crate::{Bounds, DesktopError};
use vision::Frame;

/// Without `PW_RENDERFULLCONTENT`, content that the GPU draws is black.
const CLIENT_AREA: PRINT_WINDOW_FLAGS = PRINT_WINDOW_FLAGS(PW_CLIENTONLY.0 | PW_RENDERFULLCONTENT);

pub(super) struct PrintWindowCapture {
    window: HWND,
    bitmap: Option<Bitmap>,
}

impl PrintWindowCapture {
    pub fn new(window: HWND) -> Self {
        Self { window, bitmap: None }
    }
}

impl CaptureRoute for PrintWindowCapture {
    fn name(&self) -> &'static str {
        "PrintWindow"
    }

    fn grab(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        let _dpi_context = DpiContextGuard::from_window(self.window);
        let size = get_visible_size(self.window).ok_or(DesktopError::WindowGone)?;
        // `PrintWindow` would block on a hung window, and so delay every other table.
        // SAFETY: the call accepts any handle.
        if unsafe { IsHungAppWindow(self.window) }.as_bool() {
            return Err(DesktopError::failed("the client is not responding"));
        }
        // Clear the bitmap, so that a window that draws nothing does not repeat the previous frame.
        let bitmap = Bitmap::get_cleared(&mut self.bitmap, size)?;
        // SAFETY: the context is live, and drawing is clipped to its bitmap.
        let is_printed = unsafe { PrintWindow(self.window, bitmap.context, CLIENT_AREA) }.as_bool();
        if get_visible_size(self.window) != Some(size) {
            return Err(DesktopError::WindowGone);
        }
        if !is_printed {
            return Err(DesktopError::failed(
                "Windows refuses to capture the window; if the client runs as administrator, \
                start it as an ordinary user",
            ));
        }
        bitmap.copy_to_frame(spare_buffer)
    }

    fn stop(&mut self) {
        self.bitmap = None;
    }
}

/// Whether Windows displays the window at another size than the program draws it.
pub(super) fn is_stretched(window: HWND) -> bool {
    let size_on_screen = get_visible_size(window);
    let _dpi_context = DpiContextGuard::from_window(window);
    get_visible_size(window) != size_on_screen
}

fn get_visible_size(window: HWND) -> Option<(u32, u32)> {
    get_visible_client_area(window).map(Bounds::size)
}

/// Makes this thread use a window's DPI awareness until it is dropped.
///
/// Windows stretches the windows of a program that ignores its monitor's scale. `PrintWindow` gives
/// the unscaled pixels, whose size differs from the size on the screen.
struct DpiContextGuard(DPI_AWARENESS_CONTEXT);

impl DpiContextGuard {
    fn from_window(window: HWND) -> Self {
        // SAFETY: the call accepts any handle. A closed window's null context changes nothing.
        Self(unsafe { SetThreadDpiAwarenessContext(GetWindowDpiAwarenessContext(window)) })
    }
}

impl Drop for DpiContextGuard {
    fn drop(&mut self) {
        // SAFETY: this is the thread's earlier context, or null if it was never changed.
        unsafe { SetThreadDpiAwarenessContext(self.0) };
    }
}
