//! Copies the names' pixels out of a frame.

use std::sync::Arc;

use super::image::NameImage;
use crate::geometry::TableGeometry;
use vision::{Frame, Point, Rect, Viewport, ZoneCache};

/// The zone of a name relative to its stack's centre, in digit heights.
const NAME_ZONE: Rect = Rect::new(-6.4, -3.5, 6.4, -0.55);
/// Pixels are skipped in a large frame, as long as a digit keeps this many.
const MIN_DIGIT_PIXELS: f32 = 20.0;

/// Cuts the names out of one window's frames.
#[derive(Clone, Debug, Default)]
pub struct NameCutter {
    /// The stack centres and the digit height for which `images` is valid.
    positions: (Vec<Vec<Point>>, f32),
    images: ZoneCache<Arc<NameImage>>,
}

impl NameCutter {
    /// One image for each seat; `None` if its zone is outside the frame. The `Arc` is reused while
    /// the pixels are unchanged.
    pub fn cut(&mut self, frame: &Frame, geometry: &TableGeometry) -> Vec<Option<Arc<NameImage>>> {
        let TableGeometry { stacks, digit_height, .. } = geometry;
        if (&self.positions.0, self.positions.1) != (stacks, *digit_height) {
            *self = Self { positions: (stacks.clone(), *digit_height), ..Self::default() };
        }
        // Its units are digit heights.
        let viewport = Viewport::new(frame, Point::default(), *digit_height);
        let mut cut = |stacks: &Vec<Point>| {
            let stacks = || stacks.iter().map(|&stack| viewport.point_to_units(stack));
            let zone = stacks().map(|stack| NAME_ZONE.translate(stack)).reduce(Rect::union)?;
            if !viewport.bounds().contains(zone.centre()) {
                return None;
            }
            let image =
                self.images.get_or_read(viewport, zone, MIN_DIGIT_PIXELS.recip(), |patch| {
                    Ok(Arc::new(NameImage::new(patch.clone(), stacks().collect())))
                });
            image.ok()
        };
        stacks.iter().map(&mut cut).collect()
    }
}
