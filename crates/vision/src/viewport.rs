//! A frame addressed in units that do not depend on its size, shape or tint.

use opencv::core::{self, Mat, Size, Vec4b};
use opencv::imgproc;
use opencv::prelude::*;

use super::{Colour, Frame, Patch, Point, Rect, Result, WhitePoint};

/// A frame with a coordinate system.
#[derive(Clone, Copy, Debug)]
pub struct Viewport<'frame> {
    pub frame: &'frame Frame,
    /// Where unit `(0, 0)` lies, in the frame's pixels.
    pub origin: Point,
    /// Pixels per unit, vertically.
    pub scale: f32,
    /// The ratio of the horizontal scale to the vertical one.
    pub stretch: f32,
    pub white: WhitePoint,
}

/// The frame pixels that a patch samples: every `step`th, starting at `(x, y)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PixelGrid {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    step: usize,
}

impl PixelGrid {
    /// Each row of the grid, from its first pixel to its last, skipped pixels included.
    fn iter_rows(self, frame: &Frame) -> impl Iterator<Item = &[[u8; 4]]> {
        let (pixels, stride) = (frame.bgrx().as_chunks().0, frame.width() as usize);
        let length = (self.width - 1) * self.step + 1;
        (0..self.height)
            .map(move |row| &pixels[(self.y + row * self.step) * stride + self.x..][..length])
    }

    pub fn copy_pixels(self, frame: &Frame) -> Vec<[u8; 4]> {
        let mut pixels = Vec::with_capacity(self.width * self.height);
        for row in self.iter_rows(frame) {
            match self.step {
                1 => pixels.extend_from_slice(row),
                step => pixels.extend((0..self.width).map(|x| row[x * step])),
            }
        }
        pixels
    }

    /// Whether [`Self::copy_pixels`] would return `pixels`.
    pub fn has_pixels(self, frame: &Frame, pixels: &[[u8; 4]]) -> bool {
        let mut rows = self.iter_rows(frame).zip(pixels.chunks_exact(self.width));
        match self.step {
            1 => rows.all(|(current, cached)| current.as_flattened() == cached.as_flattened()),
            step => rows.all(|(current, cached)| {
                cached.iter().enumerate().all(|(x, pixel)| current[x * step] == *pixel)
            }),
        }
    }
}

impl<'frame> Viewport<'frame> {
    /// Creates a viewport with no stretch and no tint.
    pub fn new(frame: &'frame Frame, origin: Point, scale: f32) -> Self {
        Self { frame, origin, scale, stretch: 1.0, white: WhitePoint::PURE }
    }

    pub fn point_to_frame(self, point: Point) -> Point {
        Point::new(point.x * self.stretch, point.y) * self.scale + self.origin
    }

    pub fn point_to_units(self, pixel: Point) -> Point {
        let offset = (pixel - self.origin) * self.scale.recip();
        Point::new(offset.x / self.stretch, offset.y)
    }

    pub fn to_frame(self, zone: Rect) -> Rect {
        zone.map_corners(|corner| self.point_to_frame(corner))
    }

    pub fn to_units(self, area: Rect) -> Rect {
        area.map_corners(|corner| self.point_to_units(corner))
    }

    /// The whole frame, in units.
    pub fn bounds(self) -> Rect {
        self.to_units(self.frame.bounds())
    }

    /// The colour at a point, interpolated; `None` outside the frame.
    pub fn sample_colour(self, point: Point) -> Option<Colour> {
        let position = self.point_to_frame(point) - Point::new(0.5, 0.5);
        let (x, y, width) = (position.x as usize, position.y as usize, self.frame.width() as usize);
        if position.x < 0.0
            || position.y < 0.0
            || x >= width - 1
            || y >= self.frame.height() as usize - 1
        {
            return None;
        }
        let pixel =
            |x: usize, y: usize| Colour::from_bgrx(&self.frame.bgrx()[4 * (y * width + x)..]);
        let interpolate_row =
            |y: usize| pixel(x, y).interpolate(pixel(x + 1, y), position.x - x as f32);
        Some(self.white.correct_colour(
            interpolate_row(y).interpolate(interpolate_row(y + 1), position.y - y as f32),
        ))
    }

    /// Copies `zone`, clipped to the frame and at least one pixel large. It subsamples to a spacing
    /// of at most `stride` units, so the cost does not grow with the frame's resolution.
    pub fn extract_patch(self, zone: Rect, stride: f32) -> Result<Patch> {
        let grid = self.compute_grid(zone, stride);
        let pixels = grid.copy_pixels(self.frame);
        let overhang = (grid.step - 1) as f32 / 2.0;
        let corner = Point::new(grid.x as f32 - overhang, grid.y as f32 - overhang);
        let (origin, scale) = (self.point_to_units(corner), self.scale / grid.step as f32);
        let mut patch = Patch { width: grid.width, height: grid.height, pixels, origin, scale };
        if self.stretch != 1.0 {
            let source = Mat::new_rows_cols_with_bytes::<Vec4b>(
                grid.height as i32,
                grid.width as i32,
                patch.pixels.as_flattened(),
            )?;
            patch = resize_to_patch(&source, Point::new(self.stretch.recip(), 1.0), origin, scale)?;
        }
        self.white.correct_pixels(&mut patch.pixels);
        Ok(patch)
    }

    /// Copies `zone`, clipped to the frame, and resamples it to `scale` pixels per unit.
    pub fn resample_patch(self, zone: Rect, scale: f32) -> Result<Patch> {
        let PixelGrid { x, y, width, height, .. } = self.compute_grid(zone, 0.0);
        let full_frame = self.frame.as_mat()?;
        let source =
            full_frame.roi(core::Rect::new(x as i32, y as i32, width as i32, height as i32))?;
        let factors = Point::new(self.stretch.recip(), 1.0) * (scale / self.scale);
        let origin = self.point_to_units(Point::new(x as f32, y as f32));
        let mut patch = resize_to_patch(&source, factors, origin, scale)?;
        self.white.correct_pixels(&mut patch.pixels);
        Ok(patch)
    }

    pub(super) fn compute_grid(self, zone: Rect, stride: f32) -> PixelGrid {
        let area = self.to_frame(zone);
        let step = ((stride * self.scale * self.stretch.min(1.0)) as usize).max(1);
        let to_start_and_count = |from: f32, to: f32, size: u32| {
            let start = (from.round() as usize).min(size as usize - 1);
            let end = (to.round() as usize).clamp(start + 1, size as usize);
            (start, (end - start).div_ceil(step))
        };
        let (x, width) = to_start_and_count(area.left, area.right, self.frame.width());
        let (y, height) = to_start_and_count(area.top, area.bottom, self.frame.height());
        PixelGrid { x, y, width, height, step }
    }
}

/// Below this factor, interpolation would skip source pixels, so area averaging is used.
const AREA_AVERAGING_THRESHOLD: f32 = 0.7;

fn resize_to_patch(
    source: &(impl core::ToInputArray + MatTraitConst),
    factors: Point,
    origin: Point,
    scale: f32,
) -> Result<Patch> {
    let method = if factors.y < AREA_AVERAGING_THRESHOLD {
        imgproc::INTER_AREA
    } else {
        imgproc::INTER_CUBIC
    };
    // OpenCV applies the exact factors only if it computes the size itself, and rejects an empty size.
    let clamp_factor = |factor: f32, size: i32| f64::from(factor).max(1.0 / f64::from(size));
    let (x, y) = (clamp_factor(factors.x, source.cols()), clamp_factor(factors.y, source.rows()));
    let mut out = Mat::default();
    imgproc::resize(source, &mut out, Size::default(), x, y, method)?;
    let pixels = out.data_bytes()?.as_chunks().0.to_vec();
    Ok(Patch { width: out.cols() as usize, height: out.rows() as usize, pixels, origin, scale })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_frame_with_dot(x: usize, y: usize) -> Frame {
        let mut bytes = vec![0; 4 * 40 * 30];
        bytes[4 * (y * 40 + x)] = 255;
        Frame::from_bgrx(40, 30, bytes).unwrap()
    }

    #[test]
    fn a_zone_is_clipped_to_the_frame() {
        let frame = build_frame_with_dot(39, 29);
        let viewport = Viewport::new(&frame, Point::default(), 1.0);
        let all = viewport.extract_patch(Rect::new(-9.0, -9.0, 99.0, 99.0), 1.0).unwrap();
        assert_eq!(all.bounds_in_units(), viewport.bounds());
        let beyond = viewport.extract_patch(Rect::new(500.0, 500.0, 600.0, 600.0), 7.0).unwrap();
        assert_eq!(beyond.get_pixel(0, 0), Colour([255.0, 0.0, 0.0]));
    }

    #[test]
    fn a_point_of_a_stretched_frame_keeps_its_units_in_every_kind_of_patch() {
        let frame = build_frame_with_dot(20, 10);
        let viewport =
            Viewport { stretch: 0.5, ..Viewport::new(&frame, Point::new(4.5, 2.5), 2.0) };
        let zone = Rect::new(5.0, 0.0, 30.0, 10.0);
        for patch in [
            viewport.extract_patch(zone, 0.1).unwrap(),
            viewport.resample_patch(zone, 5.0).unwrap(),
        ] {
            let dot = patch.to_grey().unwrap().apply_threshold(10).find_outer_boxes().unwrap()[0];
            assert!(patch.to_units(dot).centre().distance_to(Point::new(16.0, 4.0)) < 0.2);
        }
    }
}
