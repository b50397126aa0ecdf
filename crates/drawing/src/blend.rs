//! Alpha compositing of premultiplied pixels.

/// Composites `source` over `destination`. Both are premultiplied, with alpha in the last byte.
#[inline]
pub fn blend_over(source: [u8; 4], destination: [u8; 4]) -> [u8; 4] {
    let attenuated = u32::from_le_bytes(scale_pixel(destination, u8::MAX - source[3]));
    u32::from_le_bytes(source).wrapping_add(attenuated).to_le_bytes()
}

/// Multiplies each byte of `pixel` by `factor` / 255, with rounding, two bytes at a time.
#[inline]
pub(crate) fn scale_pixel(pixel: [u8; 4], factor: u8) -> [u8; 4] {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let scale_even_bytes = |bytes: u32| {
        let product = (bytes & EVEN_BYTES) * u32::from(factor) + 0x0080_0080;
        ((product + ((product >> 8) & EVEN_BYTES)) >> 8) & EVEN_BYTES
    };
    let pixel = u32::from_le_bytes(pixel);
    (scale_even_bytes(pixel) | (scale_even_bytes(pixel >> 8) << 8)).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blending_matches_the_source_over_formula_for_every_alpha_and_level() {
        for alpha in 0..=u8::MAX {
            for level in 0..=u8::MAX {
                let visible = (f64::from(level) * f64::from(u8::MAX - alpha) / 255.0).round() as u8;
                let blended = blend_over([alpha, 0, alpha / 2, alpha], [level, level, 0, u8::MAX]);
                assert_eq!(blended, [alpha + visible, visible, alpha / 2, u8::MAX]);
            }
        }
    }
}
