//! Corrects night light and dimming, which scale each channel by its own factor.

use super::{Colour, Frame, Rect};

/// The approximate number of pixels sampled, whatever the area's size.
const SAMPLE_COUNT: f32 = 30_000.0;
/// The number of brightest samples ignored, as noise or as an untinted mouse pointer.
const OUTLIER_COUNT: u32 = 8;
/// A white point at least this bright in every channel counts as pure, since small text never
/// reaches 255.
const MIN_PURE_LEVEL: u8 = 232;
/// The lower bound of each channel. A darker one has too few levels left to restore.
const MIN_WHITE_LEVEL: u8 = 48;

/// The blue, green and red values that white has in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WhitePoint([u8; 3]);

impl WhitePoint {
    pub const PURE: Self = Self([u8::MAX; 3]);

    /// Estimates it from each channel's maximum in `area`, which is in pixels and must contain
    /// something white.
    pub fn estimate(frame: &Frame, area: Rect) -> Self {
        let area = area.clamp_to(frame.bounds());
        // An odd step avoids aliasing with regular patterns.
        let step = (area.width() * area.height() / SAMPLE_COUNT).sqrt() as usize | 1;
        let rows = frame.bgrx().as_chunks::<4>().0.chunks_exact(frame.width() as usize);
        let mut counts = [[0_u32; 256]; 3];
        for row in rows.take(area.bottom as usize).skip(area.top as usize).step_by(step) {
            for pixel in row[area.left as usize..area.right as usize].iter().step_by(step) {
                (0..3).for_each(|channel| counts[channel][usize::from(pixel[channel])] += 1);
            }
        }
        let white = counts.map(|counts| {
            let mut brighter_count = 0;
            let is_past_outliers = |level: &u8| {
                brighter_count += counts[usize::from(*level)];
                brighter_count > OUTLIER_COUNT
            };
            (MIN_WHITE_LEVEL..=u8::MAX).rev().find(is_past_outliers).unwrap_or(MIN_WHITE_LEVEL)
        });
        if white.iter().all(|&level| level >= MIN_PURE_LEVEL) { Self::PURE } else { Self(white) }
    }

    pub fn is_pure(self) -> bool {
        self == Self::PURE
    }

    pub(super) fn correct_colour(self, colour: Colour) -> Colour {
        if self.is_pure() {
            return colour;
        }
        Colour(std::array::from_fn(|channel| {
            (colour.0[channel] * 255.0 / f32::from(self.0[channel])).min(255.0)
        }))
    }

    pub(super) fn correct_pixels(self, pixels: &mut [[u8; 4]]) {
        if self.is_pure() {
            return;
        }
        let gains = self.0.map(|white| (255 << 8) / u32::from(white));
        for pixel in pixels {
            for (level, gain) in pixel.iter_mut().zip(gains) {
                *level = ((u32::from(*level) * gain + 128) >> 8).min(255) as u8;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn night_light_is_corrected() {
        let (white, green) = ([87, 168, 255, 0], [17, 84, 20, 0]);
        let frame = Frame::from_bgrx(40, 30, [white, green].repeat(600).concat()).unwrap();
        let mut pixels = [white, green];
        WhitePoint::estimate(&frame, frame.bounds()).correct_pixels(&mut pixels);
        assert_eq!(pixels, [[255, 255, 255, 0], [50, 127, 20, 0]]);
    }
}
