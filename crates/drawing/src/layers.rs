//! Caches rendered layers, such as a panel's background or a card, because filling paths is slow.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use tiny_skia::Pixmap;

use super::cache::ImageCache;
use crate::{Canvas, Point, Rect, blend_over};

/// The capacity of the cache.
const MAX_BYTES: usize = 6_000_000;

/// Keyed by the hash of every input of a layer.
pub(super) type LayerCache = ImageCache<u64, Pixmap, MAX_BYTES>;

impl Canvas<'_> {
    /// Composites the output of `draw` within `rect`. `key` must identify every other input of
    /// `draw`: a later call with the same `key` and `rect` reuses the pixels.
    pub fn draw_cached(&mut self, key: impl Hash, rect: Rect, draw: impl FnOnce(&mut Canvas)) {
        let Self { fonts, zoom, origin, .. } = *self;
        let canvas_size = (self.pixmap.width(), self.pixmap.height());
        let area = rect.scale(zoom).translate(origin);
        let (left, top) = (area.left.floor() as u32, area.top.floor() as u32);
        let width = (area.right.ceil() as u32).min(canvas_size.0).saturating_sub(left);
        let height = (area.bottom.ceil() as u32).min(canvas_size.1).saturating_sub(top);
        let placement = [rect.left, rect.top, rect.right, rect.bottom, zoom, origin.x, origin.y];
        let key = (key, placement.map(f32::to_bits), width, height);
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(key);
        let image = fonts.layers.get(&hash).or_else(|| {
            let mut canvas = Canvas::new(fonts, (width, height), zoom)?;
            canvas.origin = origin - Point::new(left as f32, top as f32);
            draw(&mut canvas);
            let image = Arc::new(canvas.into_pixmap());
            fonts.layers.insert(hash, image.clone(), image.data().len());
            Some(image)
        });
        let Some(image) = image else { return };
        let rows =
            self.pixmap.data_mut().chunks_exact_mut(4 * canvas_size.0 as usize).skip(top as usize);
        for (row, source) in rows.zip(image.data().chunks_exact(4 * width as usize)) {
            let destination = &mut row[4 * left as usize..][..source.len()];
            if destination.iter().fold(0, |bits, byte| bits | byte) == 0 {
                destination.copy_from_slice(source);
                continue;
            }
            for (destination, source) in
                destination.as_chunks_mut().0.iter_mut().zip(source.as_chunks().0)
            {
                *destination = blend_over(*source, *destination);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fonts, PaintColour};

    #[test]
    fn cached_layer_matches_direct_drawing_and_is_drawn_once() {
        let (fonts, mut draw_count) = (Fonts::new(), 0);
        let (red, blue) =
            (PaintColour::from_hex(0xff0000), PaintColour::from_hex(0x0000ff).with_opacity(0.5));
        let cases = [(red, 3.3, 1), (red, 3.3, 1), (blue, 3.3, 2), (red, -2.0, 3), (red, 25.0, 3)];
        for (colour, left, expected_count) in cases {
            let rect = Rect::new(left, 2.0, left + 8.0, 9.0);
            let [mut direct, mut cached] = [(); 2].map(|()| {
                let mut canvas = Canvas::new(&fonts, (30, 20), 1.5).unwrap();
                canvas.fill_rounded_rect(
                    Rect::new(0.0, 0.0, 20.0, 5.0),
                    0.0,
                    PaintColour::from_hex(0x208020),
                );
                canvas
            });
            direct.fill_rounded_rect(rect, 2.0, colour);
            cached.draw_cached(colour, rect, |canvas| {
                canvas.fill_rounded_rect(rect, 2.0, colour);
                draw_count += 1;
            });
            let bytes = direct.pixmap.data().iter().zip(cached.pixmap.data());
            assert!(bytes.map(|(a, b)| a.abs_diff(*b)).max() <= Some(2), "{colour:?} at {left}");
            assert_eq!(draw_count, expected_count);
        }
    }
}
