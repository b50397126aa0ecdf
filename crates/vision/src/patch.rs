//! A region of a frame, copied with square pixels and corrected colours.

use opencv::boxed_ref::BoxedRef;
use opencv::core::{self, Mat, Scalar, Vec4b};
use opencv::imgproc;

use super::{Colour, HsvRange, Plane, Point, Rect, Result};

/// A copy of a region of a frame, with its position and scale in the viewport.
#[derive(Clone, Debug)]
pub struct Patch {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels: Vec<[u8; 4]>,
    /// Its top left corner, in units.
    pub origin: Point,
    /// Pixels per unit.
    pub scale: f32,
}

impl Patch {
    /// The pixels in row-major order, four bytes each.
    pub fn as_bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// A copy of its pixels as a frame.
    pub fn to_frame(&self) -> Result<crate::Frame> {
        crate::Frame::from_bgrx(self.width as u32, self.height as u32, self.as_bytes().to_vec())
            .map_err(|error| crate::Error::new(opencv::core::StsBadSize, error.to_string()))
    }

    pub fn to_pixels(&self, zone: Rect) -> Rect {
        zone.translate(self.origin * -1.0).scale(self.scale)
    }

    pub fn to_units(&self, area: Rect) -> Rect {
        area.scale(self.scale.recip()).translate(self.origin)
    }

    pub fn point_to_units(&self, pixel: Point) -> Point {
        pixel * self.scale.recip() + self.origin
    }

    /// The region that the patch covers, in units.
    pub fn bounds_in_units(&self) -> Rect {
        self.to_units(Rect::new(0.0, 0.0, self.width as f32, self.height as f32))
    }

    pub fn get_pixel(&self, x: usize, y: usize) -> Colour {
        let Self { width, height, .. } = *self;
        Colour::from_bgrx(&self.pixels[y.min(height - 1) * width + x.min(width - 1)])
    }

    /// Samples a grid of `column_count` by `row_count` points spread over `zone`, which is in units.
    pub fn sample_grid(
        &self,
        zone: Rect,
        column_count: usize,
        row_count: usize,
    ) -> impl Iterator<Item = Colour> {
        let area = self.to_pixels(zone);
        (0..column_count * row_count).map(move |index| {
            let x = area.left
                + area.width() * ((index % column_count) as f32 + 0.5) / column_count as f32;
            let y =
                area.top + area.height() * ((index / column_count) as f32 + 0.5) / row_count as f32;
            self.get_pixel(x as usize, y as usize)
        })
    }

    fn as_mat(&self) -> Result<BoxedRef<'_, Mat>> {
        let (rows, columns) = (self.height as i32, self.width as i32);
        Mat::new_rows_cols_with_bytes::<Vec4b>(rows, columns, self.pixels.as_flattened())
    }

    pub fn to_grey(&self) -> Result<Plane> {
        let Self { width, height, .. } = *self;
        Plane::from_opencv_output(width, height, |out| {
            imgproc::cvt_color_def(&self.as_mat()?, out, imgproc::COLOR_BGRA2GRAY)
        })
    }

    /// Returns the mask of the pixels that satisfy `predicate`. [`Self::mask_by_hsv_ranges`] is faster.
    pub fn mask_by_predicate(&self, predicate: impl Fn(Colour) -> bool) -> Plane {
        Plane::from_fn(self.width, self.height, |x, y| {
            u8::MAX * u8::from(predicate(self.get_pixel(x, y)))
        })
    }

    /// Returns each pixel's darkest channel, which is high for white and low for saturated colours.
    pub fn to_min_channel(&self) -> Plane {
        let mut plane = Plane::new(self.width, self.height);
        for (row, pixels) in plane.rows_mut().zip(self.pixels.chunks_exact(self.width)) {
            for (value, &[blue, green, red, _]) in row.iter_mut().zip(pixels) {
                *value = blue.min(green).min(red);
            }
        }
        plane
    }

    /// The colour at a point, which is in units; `None` outside the patch.
    pub fn sample_colour(&self, point: Point) -> Option<Colour> {
        let position = (point - self.origin) * self.scale;
        let is_inside = (0.0..self.width as f32).contains(&position.x)
            && (0.0..self.height as f32).contains(&position.y);
        is_inside.then(|| self.get_pixel(position.x as usize, position.y as usize))
    }

    /// Rotates the patch anticlockwise about `pivot`, which is in units.
    pub fn rotate(&self, pivot: Point, degrees: f32) -> Result<Self> {
        let pivot = (pivot - self.origin) * self.scale;
        let (sin, cos) = degrees.to_radians().sin_cos();
        let rotation = [
            cos,
            sin,
            (1.0 - cos) * pivot.x - sin * pivot.y,
            -sin,
            cos,
            sin * pivot.x + (1.0 - cos) * pivot.y,
        ];
        let rotation = Mat::new_rows_cols_with_data(2, 3, &rotation)?;
        let size = core::Size::new(self.width as i32, self.height as i32);
        let mut rotated = self.clone();
        let mut out = Mat::new_rows_cols_with_bytes_mut::<Vec4b>(
            size.height,
            size.width,
            rotated.pixels.as_flattened_mut(),
        )?;
        imgproc::warp_affine_def(&self.as_mat()?, &mut out, &rotation, size)?;
        Ok(rotated)
    }

    /// Converts to greyscale with the given weights of red, green and blue.
    pub fn to_weighted_grey(&self, [red, green, blue]: [f32; 3]) -> Plane {
        Plane::from_fn(self.width, self.height, |x, y| {
            let Colour([b, g, r]) = self.get_pixel(x, y);
            (red * r + green * g + blue * b) as u8
        })
    }

    /// The mask of the pixels that lie in any of `ranges`.
    pub fn mask_by_hsv_ranges(&self, ranges: &[HsvRange]) -> Result<Plane> {
        let Self { width, height, .. } = *self;
        let mut hsv = Mat::default();
        imgproc::cvt_color_def(&self.as_mat()?, &mut hsv, imgproc::COLOR_BGR2HSV)?;
        let corner = |[h, s, v]: [u8; 3]| Scalar::new(h.into(), s.into(), v.into(), 0.0);
        let mut mask = Plane::new(width, height);
        for (low, high) in ranges.iter().flat_map(|range| range.split_at_hue_wrap()) {
            mask.union_with(&Plane::from_opencv_output(width, height, |out| {
                core::in_range(&hsv, &corner(low), &corner(high), out)
            })?);
        }
        Ok(mask)
    }
}
