//! The cache of rasterised glyphs. Most glyphs are redrawn at the same size and position.

use std::sync::Arc;

use ab_glyph::{Font, FontRef, Glyph};

use super::Typeface;
use super::cache::ImageCache;

/// The capacity of the cache, in pixels of 6 bytes each.
const MAX_PIXELS: usize = 250_000;

/// The column, row and coverage of each pixel that a glyph covers.
pub(super) type GlyphImage = [(i16, i16, u8)];

/// The typeface, the glyph's id, and the bits of its scale and position.
type Key = (usize, u16, [u32; 4]);

pub(super) type GlyphCache = ImageCache<Key, GlyphImage, MAX_PIXELS>;

impl GlyphCache {
    pub fn get_or_rasterise(
        &self,
        (face, font): (Typeface, &FontRef<'_>),
        glyph: Glyph,
    ) -> Arc<GlyphImage> {
        let (scale, position) = (glyph.scale, glyph.position);
        let key = (
            face as usize,
            glyph.id.0,
            [scale.x, scale.y, position.x, position.y].map(f32::to_bits),
        );
        self.get(&key).unwrap_or_else(|| {
            let image = rasterise_glyph(font, glyph);
            // Count one extra pixel, so that empty glyphs such as a space use capacity too.
            self.insert(key, image.clone(), image.len() + 1);
            image
        })
    }
}

fn rasterise_glyph(font: &FontRef<'_>, glyph: Glyph) -> Arc<GlyphImage> {
    let mut pixels = Vec::new();
    if let Some(outline) = font.outline_glyph(glyph) {
        let corner = outline.px_bounds().min;
        let (left, top) = (corner.x as i32, corner.y as i32);
        outline.draw(|x, y, coverage| {
            let (x, y) = (left.saturating_add_unsigned(x), top.saturating_add_unsigned(y));
            let coverage = (255.0 * coverage + 0.5) as u8;
            if let (Ok(x), Ok(y), 1..) = (x.try_into(), y.try_into(), coverage) {
                pixels.push((x, y, coverage));
            }
        });
    }
    pixels.into()
}
