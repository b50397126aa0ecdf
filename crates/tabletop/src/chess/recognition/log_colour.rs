//! Logarithmic colour planes, in which a lighting change adds the same offset to dark and light squares.

use vision::{FloatPlane, Frame};

/// Added to each level (0 to 255), so that the noise in near-black does not grow without bound.
const BLACK_OFFSET: f32 = 16.0;

/// Builds a plane by applying `value` to the logarithms of each pixel's blue, green and red.
pub(super) fn map_log_channels(frame: &Frame, value: impl Fn([f32; 3]) -> f32) -> FloatPlane {
    let logarithm: [f32; 256] = std::array::from_fn(|level| (level as f32 + BLACK_OFFSET).ln());
    let pixel =
        |bgrx: &[u8; 4]| value([0, 1, 2].map(|channel| logarithm[usize::from(bgrx[channel])]));
    let values = frame.bgrx().as_chunks::<4>().0.iter().map(pixel);
    FloatPlane::from_values(frame.width() as usize, frame.height() as usize, values)
}

pub(super) fn compute_log_brightness(frame: &Frame) -> FloatPlane {
    map_log_channels(frame, |[blue, green, red]| 0.2 * blue + 0.5 * green + 0.3 * red)
}
