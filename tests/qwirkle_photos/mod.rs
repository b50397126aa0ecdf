//! Real Qwirkle photos with simulated occlusion.

use std::path::Path;

use image::Rgb;
use vision::{Frame, warp};

/// Saves the board of 39 tiles with a fingertip over the red star4 at row 1, column 4, which is the
/// only connection between its two halves.
pub fn save_with_occluded_bridge(corpus: &Path, out: &Path) {
    let photo = Frame::open(corpus.join("qwirkle/table/move-20.jpg")).unwrap();
    let mut photo = warp::resize_frame(&photo, 0.35).unwrap().to_image();
    let (width, height) = (photo.width() as f32, photo.height() as f32);
    for (x, y, pixel) in photo.enumerate_pixels_mut() {
        if (x as f32 - 0.553 * width).hypot(y as f32 - 0.459 * height) < 0.033 * width {
            *pixel = Rgb([205, 155, 125]);
        }
    }
    photo.save(out).unwrap();
}
