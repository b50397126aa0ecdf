//! Capture through `CGWindowListCreateImage`, for macOS 13 and wherever ScreenCaptureKit fails.

use objc2::rc::autoreleasepool;
use objc2_core_foundation::{CFRetained, CGPoint, CGRect, CGSize};
use objc2_core_graphics::{
    CGBitmapContextCreate, CGContext, CGImage, CGImageAlphaInfo, CGImageByteOrderInfo, CGRectNull,
    CGWindowID, CGWindowImageOption, CGWindowListOption,
};

use super::system::{BLACK_FRAME_ADVICE, create_srgb_colour_space, require_permission};
use crate::DesktopError;
use crate::fallback::CaptureRoute;
use vision::Frame;

const BGRX: u32 = CGImageAlphaInfo::NoneSkipFirst.0 | CGImageByteOrderInfo::Order32Little.0;

pub(super) struct WindowImage(pub CGWindowID);

impl CaptureRoute for WindowImage {
    fn name(&self) -> &'static str {
        "CGWindowListCreateImage"
    }

    fn grab(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        // The capture thread has no autorelease pool, so autoreleased objects would leak.
        autoreleasepool(|_| match capture_window_image(self.0) {
            Some(image) => convert_to_frame(&image, spare_buffer),
            None => {
                require_permission()?;
                // An existing window that gives no image has the same causes as a black frame.
                super::listing::get_visible_size(self.0)?;
                Err(DesktopError::BlackFrame(BLACK_FRAME_ADVICE))
            }
        })
    }
}

#[expect(deprecated, reason = "its successor needs macOS 14, and xcap links this one anyway")]
fn capture_window_image(window: CGWindowID) -> Option<CFRetained<CGImage>> {
    let image = objc2_core_graphics::CGWindowListCreateImage(
        // SAFETY: a constant of the system. Here it stands for the window's own bounds.
        unsafe { CGRectNull },
        CGWindowListOption::OptionIncludingWindow,
        window,
        CGWindowImageOption::BoundsIgnoreFraming | CGWindowImageOption::BestResolution,
    );
    // A window that has just closed may give a single pixel.
    image.filter(|image| CGImage::width(Some(image)) > 1)
}

/// Draws `image` unscaled, which removes its row padding and converts it to sRGB.
fn convert_to_frame(image: &CGImage, mut bgrx: Vec<u8>) -> Result<Frame, DesktopError> {
    let (width, height) = (CGImage::width(Some(image)), CGImage::height(Some(image)));
    bgrx.clear();
    bgrx.resize(4 * width * height, 0);
    let (pixels, space) = (bgrx.as_mut_ptr().cast(), create_srgb_colour_space());
    // SAFETY: `bgrx` has the size that is described, and is left alone until the context is gone.
    let context = unsafe {
        CGBitmapContextCreate(pixels, width, height, 8, 4 * width, space.as_deref(), BGRX)
    }
    .ok_or_else(|| DesktopError::failed("cannot create a bitmap context for the captured image"))?;
    let image_rect = CGRect::new(CGPoint::ZERO, CGSize::new(width as f64, height as f64));
    CGContext::draw_image(Some(&context), image_rect, Some(image));
    drop(context);
    Frame::from_bgrx(width as u32, height as u32, bgrx).map_err(DesktopError::failed)
}

#[cfg(test)]
mod tests {
    use tiny_skia::{IntSize, Pixmap};

    use super::*;

    #[test]
    fn core_graphics_preserves_pixel_positions_and_colours() {
        let rgba = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [10, 20, 30, 255]];
        let pixmap = Pixmap::from_vec(rgba.concat(), IntSize::from_wh(2, 2).unwrap()).unwrap();
        let image = super::super::overlay::create_image(pixmap.as_ref()).unwrap();
        let frame = convert_to_frame(&image, vec![7; 99]).unwrap();
        let colours: Vec<_> = frame.bgrx().chunks(4).map(|pixel| &pixel[..3]).collect();
        assert_eq!(colours, [[0, 0, 255], [0, 255, 0], [255, 0, 0], [30, 20, 10]]);
    }
}
