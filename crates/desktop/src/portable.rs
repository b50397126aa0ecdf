//! Capture through xcap, which works alike on every system.

use super::{Bounds, DesktopError, DesktopWindow, WindowId};
use vision::Frame;

pub(super) struct XcapGrabber(xcap::Window);

impl XcapGrabber {
    pub fn open(id: WindowId) -> Result<Self, DesktopError> {
        let windows = xcap::Window::all().map_err(map_xcap_error)?;
        let has_id =
            |window: &xcap::Window| window.id().is_ok_and(|xcap_id| u64::from(xcap_id) == id.0);
        windows
            .into_iter()
            .find(has_id)
            .map(Self)
            .ok_or_else(|| map_xcap_error("the window is not in its list"))
    }

    pub fn grab(&self, window: &DesktopWindow) -> Result<Frame, DesktopError> {
        let mut image = self.0.capture_image().map_err(map_xcap_error)?;
        // On Windows, xcap includes the title bar and the borders.
        if cfg!(windows) {
            let image_bounds = Bounds::new(0, 0, image.width(), image.height());
            let client = window.bounds.to_image_pixels(window.outer, image_bounds.size());
            let Bounds { x, y, width, height } =
                client.intersection(image_bounds).ok_or(DesktopError::WindowGone)?;
            image = image::imageops::crop_imm(&image, x as u32, y as u32, width, height).to_image();
        }
        Frame::from_rgba(image.width(), image.height(), image.into_raw()).map_err(map_xcap_error)
    }
}

fn map_xcap_error(cause: impl std::fmt::Display) -> DesktopError {
    DesktopError::Failed(format!(
        "xcap cannot capture the window ({cause}); try method = \"native\" under [capture]"
    ))
}
