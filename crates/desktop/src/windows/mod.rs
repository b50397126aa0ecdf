//! Windows 10 (1703) and later.

mod bitmap;
mod grabber;
mod graphics_capture;
mod graphics_device;
mod handle;
mod listing;
mod overlay;
mod overlay_areas;
mod pointer;
mod print_window;
mod screen_copy;
#[cfg(test)]
mod tests;

use windows::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, DPI_AWARENESS_PER_MONITOR_AWARE,
    GetAwarenessFromDpiAwarenessContext, GetThreadDpiAwarenessContext,
    SetProcessDpiAwarenessContext,
};
use windows::Win32::UI::WindowsAndMessaging::{GetSystemMetrics, SM_CMONITORS};
use winit::event_loop::EventLoop;

use super::backend::Backend;
use super::{Check, DesktopError, DesktopWindow, Health, WindowId};

pub struct NativeBackend {
    dpi_error: Option<windows::core::Error>,
}

impl Backend for NativeBackend {
    type Grabber = grabber::Grabber;
    type Overlay = overlay::Overlay;

    const BLACK_FRAME_ADVICE: &'static str = "keep the whole table on the screen, and turn off \
        hardware acceleration in the client. A client that blocks screen capture cannot be read";

    fn connect() -> Result<Self, DesktopError> {
        // This fails if the manifest has already set the awareness. `run_checks` reports the effect.
        // SAFETY: the argument is one of the system's constants.
        let result =
            unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
        Ok(Self { dpi_error: result.err() })
    }

    fn create_event_loop() -> Result<EventLoop<()>, DesktopError> {
        EventLoop::new().map_err(DesktopError::failed)
    }

    fn list_windows(&mut self) -> Result<Vec<DesktopWindow>, DesktopError> {
        listing::list_windows()
    }

    fn open_grabber(&self, window: WindowId) -> Result<Self::Grabber, DesktopError> {
        Ok(grabber::Grabber::new(handle::get_window_handle(window)))
    }

    fn run_checks(&self) -> Vec<Check> {
        // SAFETY: these only read the state of the system and of this thread.
        let (monitor_count, awareness) = unsafe {
            let context = GetThreadDpiAwarenessContext();
            (GetSystemMetrics(SM_CMONITORS), GetAwarenessFromDpiAwarenessContext(context))
        };
        let (health, finding) = if awareness == DPI_AWARENESS_PER_MONITOR_AWARE {
            (Health::Good, format!("Windows, {monitor_count} monitor(s), each at its own scale"))
        } else {
            let cause = (self.dpi_error.as_ref())
                .map(|error| format!(" (asking for each monitor's own scale failed: {error})"));
            let finding = format!(
                "Windows scales Railbird{}, so the overlay may be misaligned; in the properties \
                of railbird.exe, under Compatibility, turn off the high DPI override",
                cause.unwrap_or_default()
            );
            (Health::Limited, finding)
        };
        vec![Check { subject: "display", health, finding }]
    }
}
