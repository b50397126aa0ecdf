//! A cache that reads a zone again only when its pixels change.

use super::viewport::PixelGrid;
use super::{Patch, Rect, Result, Viewport};

/// The maximum entry count. It exceeds any caller's zone count, and bounds memory when zones change.
const CAPACITY: usize = 48;

/// Caches the value read from each zone.
///
/// A cache is valid for one viewport transform and one frame size. The `read` function must depend
/// only on the zone and the frame's pixels in it.
#[derive(Clone, Debug)]
pub struct ZoneCache<T>(Vec<Entry<T>>);

#[derive(Clone, Debug)]
struct Entry<T> {
    zone: Rect,
    grid: PixelGrid,
    /// The frame's pixels, before stretch and tint correction.
    pixels: Vec<[u8; 4]>,
    value: T,
}

impl<T> Default for ZoneCache<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> ZoneCache<T> {
    pub fn get_or_read(
        &mut self,
        viewport: Viewport,
        zone: Rect,
        stride: f32,
        read: impl FnOnce(&Patch) -> Result<T>,
    ) -> Result<T> {
        let grid = viewport.compute_grid(zone, stride);
        match self.0.iter().position(|entry| entry.zone == zone && entry.grid == grid) {
            Some(index) if grid.has_pixels(viewport.frame, &self.0[index].pixels) => {
                return Ok(self.0[index].value.clone());
            }
            Some(index) => drop(self.0.swap_remove(index)),
            None if self.0.len() == CAPACITY => self.0.clear(),
            None => {}
        }
        let patch = viewport.extract_patch(zone, stride)?;
        let value = read(&patch)?;
        let is_plain_copy = viewport.stretch == 1.0 && viewport.white.is_pure();
        let pixels = if is_plain_copy { patch.pixels } else { grid.copy_pixels(viewport.frame) };
        self.0.push(Entry { zone, grid, pixels, value: value.clone() });
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Frame, Point};

    #[test]
    fn a_zone_is_read_again_only_when_its_pixels_change() {
        for stretch in [1.0, 1.2] {
            let (mut cache, mut read_count) = (ZoneCache::default(), 0);
            for ((x, y), expected_read_count) in
                [((0, 0), 1), ((39, 29), 1), ((12, 12), 2), ((12, 12), 2), ((0, 0), 3)]
            {
                let mut bytes = vec![0; 4 * 40 * 30];
                bytes[4 * (y * 40 + x)] = 255;
                let frame = Frame::from_bgrx(40, 30, bytes).unwrap();
                let viewport =
                    Viewport { stretch, ..Viewport::new(&frame, Point::new(10.0, 10.0), 2.0) };
                let count = |_: &Patch| Ok(read_count + 1);
                read_count =
                    cache.get_or_read(viewport, Rect::new(0.0, 0.0, 5.0, 5.0), 0.5, count).unwrap();
                assert_eq!(read_count, expected_read_count, "({x}, {y})");
            }
        }
    }
}
