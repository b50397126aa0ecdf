//! Capture of one window, title bar included, at its monitor's scale.

use std::time::Instant;

use objc2_core_graphics::CGWindowID;

use super::stream::Stream;
use super::window_image::WindowImage;
use crate::fallback::FallbackChain;
use crate::{DesktopError, backend};
use vision::Frame;

pub struct Grabber(FallbackChain);

impl Grabber {
    pub(super) fn new(window: CGWindowID) -> Self {
        Self(FallbackChain::new(vec![Box::new(Stream::new(window)), Box::new(WindowImage(window))]))
    }
}

impl backend::Grabber for Grabber {
    fn may_have_changed(&mut self) -> Result<bool, DesktopError> {
        Ok(self.0.may_have_changed())
    }

    fn grab(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        self.0.grab(Instant::now(), spare_buffer)
    }

    fn describe_route(&self) -> Option<String> {
        Some(self.0.describe())
    }
}
