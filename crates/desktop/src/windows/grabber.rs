//! Captures a window by the first of three Windows interfaces that gives a frame.

use std::time::Instant;

use windows::Win32::Foundation::HWND;

use super::graphics_capture::GraphicsCapture;
use super::listing::get_visible_client_area;
use super::print_window::{PrintWindowCapture, is_stretched};
use super::screen_copy::ScreenCopy;
use crate::fallback::{CaptureRoute, FallbackChain};
use crate::{DesktopError, backend};
use vision::Frame;

pub struct Grabber {
    window: HWND,
    is_stretched: bool,
    routes: FallbackChain,
}

impl Grabber {
    pub(super) fn new(window: HWND) -> Self {
        let is_stretched = is_stretched(window);
        let mut routes: Vec<Box<dyn CaptureRoute>> = vec![
            Box::new(GraphicsCapture::new(window)),
            Box::new(PrintWindowCapture::new(window)),
            Box::new(ScreenCopy::new(window)),
        ];
        // Only `PrintWindow` gives the unscaled pixels of a window that Windows stretches.
        if is_stretched {
            routes.swap(0, 1);
        }
        Self { window, is_stretched, routes: FallbackChain::new(routes) }
    }
}

impl backend::Grabber for Grabber {
    fn may_have_changed(&mut self) -> Result<bool, DesktopError> {
        Ok(self.routes.may_have_changed())
    }

    fn grab(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        get_visible_client_area(self.window).ok_or(DesktopError::WindowGone)?;
        // The window has moved to a monitor with another scale.
        if is_stretched(self.window) != self.is_stretched {
            *self = Self::new(self.window);
        }
        self.routes.grab(Instant::now(), spare_buffer)
    }

    fn describe_route(&self) -> Option<String> {
        let stretched = if self.is_stretched { " for a window that Windows stretches" } else { "" };
        Some(self.routes.describe() + stretched)
    }
}
