//! Single-channel `f32` images, and their OpenCV filters.

use std::ops::{Index, IndexMut};

use opencv::boxed_ref::{BoxedRef, BoxedRefMut};
use opencv::core::{self, Mat, Size};
use opencv::imgproc;
use opencv::prelude::*;

use crate::Point;
use opencv::Result;

/// One `f32` for each pixel, in rows from the top. It is never empty.
///
/// It is indexed like a slice, by `y * width + x`. Filters and lookups by `x` and `y` replicate the
/// border.
#[derive(Clone, Debug, PartialEq)]
pub struct FloatPlane {
    width: usize,
    height: usize,
    values: Vec<f32>,
}

impl FloatPlane {
    /// Creates a plane of zeros.
    pub fn new(width: usize, height: usize) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        Self { width, height, values: vec![0.0; width * height] }
    }

    /// Takes the values in row-major order. Surplus values are ignored, and missing ones are zero.
    #[inline]
    pub fn from_values(width: usize, height: usize, values: impl Iterator<Item = f32>) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut values: Vec<f32> = values.take(width * height).collect();
        values.resize(width * height, 0.0);
        Self { width, height, values }
    }

    #[inline]
    pub fn from_fn(width: usize, height: usize, value: impl Fn(usize, usize) -> f32) -> Self {
        if width == 0 || height == 0 {
            return Self::new(width, height);
        }
        let mut values = Vec::with_capacity(width * height);
        for y in 0..height {
            values.extend((0..width).map(|x| value(x, y)));
        }
        Self { width, height, values }
    }

    /// Creates a plane of the same size from `value(index)`.
    #[inline]
    pub fn map_indices(&self, value: impl Fn(usize) -> f32) -> Self {
        Self { values: (0..self.values.len()).map(value).collect(), ..*self }
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline]
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    #[inline]
    pub fn get_clamped(&self, x: usize, y: usize) -> f32 {
        self.values[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
    }

    /// The value at a point, by bilinear interpolation.
    #[inline]
    pub fn sample(&self, point: Point) -> f32 {
        let clamp_coordinate =
            |coordinate: f32, size: usize| (coordinate - 0.5).max(0.0).min(size as f32);
        let lerp = |from: f32, to: f32, fraction: f32| from + fraction * (to - from);
        let (x, y) =
            (clamp_coordinate(point.x, self.width), clamp_coordinate(point.y, self.height));
        let (left, top) = (x as usize, y as usize);
        let interpolate_row =
            |y| lerp(self.get_clamped(left, y), self.get_clamped(left + 1, y), x - left as f32);
        lerp(interpolate_row(top), interpolate_row(top + 1), y - top as f32)
    }

    pub fn mean(&self) -> f32 {
        self.values.iter().sum::<f32>() / self.values.len() as f32
    }

    /// Subtracts a plane of the same size, pixel by pixel.
    pub fn subtract(&self, other: &Self) -> Self {
        let differences =
            self.values.iter().zip(&other.values).map(|(left_value, other)| left_value - other);
        Self::from_values(self.width, self.height, differences)
    }

    /// Applies a box filter whose side is `2 * radius + 1` pixels.
    pub fn apply_box_blur(&self, radius: usize) -> Result<Self> {
        let side = u16::try_from(radius)
            .map(|radius| 2 * i32::from(radius) + 1)
            .map_err(|_| opencv::Error::new(core::StsOutOfRange, "the blur is too wide"))?;
        let (kernel, centred) = (Size::new(side, side), core::Point::new(-1, -1));
        Self::from_opencv_output(self.width, self.height, |out| {
            imgproc::blur(&self.as_mat()?, out, kernel, centred, core::BORDER_REPLICATE)
        })
    }

    /// Computes the gradient magnitude by central differences.
    pub fn compute_gradient_magnitude(&self) -> Result<Self> {
        let derivative = |dx: i32, dy: i32| {
            Self::from_opencv_output(self.width, self.height, |out| {
                let border = core::BORDER_REPLICATE;
                imgproc::sobel(&self.as_mat()?, out, core::CV_32F, dx, dy, 1, 0.5, 0.0, border)
            })
        };
        let (dx_plane, dy_plane) = (derivative(1, 0)?, derivative(0, 1)?);
        Self::from_opencv_output(self.width, self.height, |out| {
            core::magnitude(&dx_plane.as_mat()?, &dy_plane.as_mat()?, out)
        })
    }

    /// Halves the width and height by area averaging.
    pub fn downscale_by_two(&self) -> Result<Self> {
        let [width, height] = [self.width, self.height].map(|side| (side / 2).max(1));
        let size = Size::new(width as i32, height as i32);
        Self::from_opencv_output(width, height, |out| {
            imgproc::resize(&self.as_mat()?, out, size, 0.0, 0.0, imgproc::INTER_AREA)
        })
    }

    /// Returns the 4-connected components of the pixels above `threshold`, each as its pixel indices.
    pub fn find_components_above(&self, threshold: f32) -> Result<Vec<Vec<usize>>> {
        let mask: Vec<u8> = self.values.iter().map(|&value| u8::from(value > threshold)).collect();
        let mask = Mat::new_rows_cols_with_data(self.height as i32, self.width as i32, &mask)?;
        let mut labels = Mat::default();
        let count = imgproc::connected_components(&mask, &mut labels, 4, core::CV_32S)?;
        // Label 0 is the background.
        let mut components = vec![Vec::new(); (count as usize).saturating_sub(1)];
        for (index, &label) in labels.data_typed::<i32>()?.iter().enumerate() {
            if label > 0 {
                components[label as usize - 1].push(index);
            }
        }
        Ok(components)
    }

    fn as_mat(&self) -> Result<BoxedRef<'_, Mat>> {
        Mat::new_rows_cols_with_data(self.height as i32, self.width as i32, &self.values)
    }

    /// Creates a plane that `fill` writes as an OpenCV output matrix.
    fn from_opencv_output(
        width: usize,
        height: usize,
        fill: impl FnOnce(&mut BoxedRefMut<Mat>) -> Result<()>,
    ) -> Result<Self> {
        let mut plane = Self::new(width, height);
        let (rows, columns) = (plane.height as i32, plane.width as i32);
        fill(&mut Mat::new_rows_cols_with_data_mut(rows, columns, &mut plane.values)?)?;
        Ok(plane)
    }
}

impl Index<usize> for FloatPlane {
    type Output = f32;

    #[inline]
    fn index(&self, index: usize) -> &f32 {
        &self.values[index]
    }
}

impl IndexMut<usize> for FloatPlane {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut f32 {
        &mut self.values[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_plane<const WIDTH: usize>(rows: &[[f32; WIDTH]]) -> FloatPlane {
        FloatPlane::from_fn(WIDTH, rows.len(), |x, y| rows[y][x])
    }

    #[test]
    fn a_blur_replicates_the_border() {
        let blurred = build_plane(&[[9.0, 0.0, 0.0, 3.0]]).apply_box_blur(1).unwrap();
        let errors = blurred.subtract(&build_plane(&[[6.0, 3.0, 1.0, 2.0]]));
        assert!(errors.values().iter().all(|error| error.abs() < 1e-5), "{blurred:?}");
    }

    #[test]
    fn the_gradient_of_a_slope_is_its_steepness() {
        let slope = FloatPlane::from_fn(5, 5, |x, y| (3 * x + 4 * y) as f32);
        let gradient = slope.compute_gradient_magnitude().unwrap();
        assert!(
            (gradient.get_clamped(2, 2) - 5.0).abs() < 1e-5
                && (gradient.get_clamped(0, 0) - 2.5).abs() < 1e-5
        );
    }

    #[test]
    fn halving_takes_the_mean_of_four() {
        let source = build_plane(&[[1.0, 2.0, 0.0, 0.0], [3.0, 6.0, 0.0, 4.0]]);
        assert_eq!(source.downscale_by_two().unwrap(), build_plane(&[[3.0, 1.0]]));
    }

    #[test]
    fn pixels_that_touch_only_at_a_corner_are_separate_components() {
        let mask = build_plane(&[[1.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.5, 0.0, 1.0]]);
        let mut components = mask.find_components_above(0.5).unwrap();
        components.sort();
        assert_eq!(components, [[0, 1], [5, 8]]);
    }

    #[test]
    fn an_empty_size_gives_one_pixel_that_every_filter_accepts() {
        let pixel_plane = FloatPlane::from_fn(0, 0, |_, _| 1.0);
        for filtered in [
            pixel_plane.apply_box_blur(9),
            pixel_plane.compute_gradient_magnitude(),
            pixel_plane.downscale_by_two(),
        ] {
            assert_eq!(filtered.unwrap().values(), [0.0]);
        }
        assert!(pixel_plane.find_components_above(0.0).unwrap().is_empty());
        assert!(pixel_plane.apply_box_blur(usize::MAX).is_err());
        assert_eq!(pixel_plane.sample(Point::new(f32::NAN, 1e9)), 0.0);
    }
}
