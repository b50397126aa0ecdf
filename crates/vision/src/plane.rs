//! Greyscale images and masks, and their OpenCV operations.

use std::ops::Range;

use opencv::boxed_ref::{BoxedRef, BoxedRefMut};
use opencv::core::{self, Mat, Size, Vector};
use opencv::imgproc;
use opencv::prelude::*;

use super::{Point, Rect, Result};

/// One byte for each pixel, in rows from the top. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plane {
    width: usize,
    height: usize,
    data: Vec<u8>,
}

/// A connected component of a mask.
#[derive(Clone, Copy, Debug)]
pub struct Blob {
    pub area: Rect,
    /// The fraction of `area` that its pixels fill.
    pub fill: f32,
}

impl Plane {
    pub fn new(width: usize, height: usize) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        Self { width, height, data: vec![0; width * height] }
    }

    pub fn from_fn(width: usize, height: usize, pixel: impl Fn(usize, usize) -> u8) -> Self {
        let mut plane = Self::new(width, height);
        for (y, row) in plane.rows_mut().take(height).enumerate() {
            row.iter_mut().take(width).enumerate().for_each(|(x, value)| *value = pixel(x, y));
        }
        plane
    }

    /// Creates a plane that `fill` writes as an OpenCV output matrix.
    pub(super) fn from_opencv_output(
        width: usize,
        height: usize,
        fill: impl FnOnce(&mut BoxedRefMut<Mat>) -> Result<()>,
    ) -> Result<Self> {
        let mut plane = Self::new(width, height);
        fill(&mut Mat::new_rows_cols_with_data_mut(
            plane.height as i32,
            plane.width as i32,
            &mut plane.data,
        )?)?;
        Ok(plane)
    }

    fn as_mat(&self) -> Result<BoxedRef<'_, Mat>> {
        Mat::new_rows_cols_with_data(self.height as i32, self.width as i32, &self.data)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width as f32, self.height as f32)
    }

    /// Returns row `y`, clamped to the last row.
    pub fn row(&self, y: usize) -> &[u8] {
        &self.data[y.min(self.height - 1) * self.width..][..self.width]
    }

    /// All pixels in row-major order.
    pub fn pixels(&self) -> &[u8] {
        &self.data
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [u8]> {
        self.data.chunks_exact_mut(self.width)
    }

    /// Returns the ranges of the columns and rows whose centres lie in `area`.
    pub fn to_index_ranges(&self, area: Rect) -> (Range<usize>, Range<usize>) {
        let to_index_range = |from: f32, to: f32, size: usize| {
            let start = ((from + 0.5) as usize).min(size);
            start..((to + 0.5) as usize).clamp(start, size)
        };
        (
            to_index_range(area.left, area.right, self.width),
            to_index_range(area.top, area.bottom, self.height),
        )
    }

    /// The parts of the rows that lie in `area`.
    pub fn iter_row_ranges(&self, area: Rect) -> impl Iterator<Item = &[u8]> {
        let (columns, rows) = self.to_index_ranges(area);
        rows.map(move |y| &self.row(y)[columns.clone()])
    }

    pub fn max_in(&self, area: Rect) -> u8 {
        self.iter_row_ranges(area)
            .map(|row| row.iter().fold(0, |max, &value| value.max(max)))
            .fold(0, u8::max)
    }

    pub fn mean_in(&self, area: Rect) -> f32 {
        let (columns, rows) = self.to_index_ranges(area);
        let sum: u32 = self.iter_row_ranges(area).flatten().map(|&value| u32::from(value)).sum();
        sum as f32 / (columns.len() * rows.len()).max(1) as f32
    }

    pub fn map(&self, pixel: impl Fn(u8) -> u8) -> Self {
        Self { data: self.data.iter().map(|&value| pixel(value)).collect(), ..*self }
    }

    /// Combines each pixel with the corresponding one of `other`, which has the same size.
    pub fn zip_map(&self, other: &Self, pixel: impl Fn(u8, u8) -> u8) -> Self {
        let mut plane = self.clone();
        plane
            .data
            .iter_mut()
            .zip(&other.data)
            .for_each(|(left_value, &other)| *left_value = pixel(*left_value, other));
        plane
    }

    pub fn invert_values(&self) -> Self {
        self.map(|value| u8::MAX - value)
    }

    /// Returns the mask of the pixels brighter than `threshold`.
    pub fn apply_threshold(&self, threshold: u8) -> Self {
        self.map(|value| if value > threshold { u8::MAX } else { 0 })
    }

    pub fn clear(&mut self, area: Rect) {
        let (columns, rows) = self.to_index_ranges(area);
        self.rows_mut()
            .take(rows.end)
            .skip(rows.start)
            .for_each(|row| row[columns.clone()].fill(0));
    }

    /// Crops to `area` and maps each value through `pixel`.
    pub fn crop_and_map(&self, area: Rect, pixel: impl Fn(u8) -> u8) -> Self {
        let (columns, rows) = self.to_index_ranges(area);
        let mut part = Self::new(columns.len(), rows.len());
        for (new, old) in part.rows_mut().zip(self.iter_row_ranges(area)) {
            new.iter_mut().zip(old).for_each(|(new, &old)| *new = pixel(old));
        }
        part
    }

    /// Adds a black margin of `x` pixels on the left and right, and `y` above and below.
    pub fn add_padding(&self, x: usize, y: usize) -> Self {
        let mut padded = Self::new(self.width + 2 * x, self.height + 2 * y);
        for (new, old) in padded.rows_mut().skip(y).zip(self.data.chunks_exact(self.width)) {
            new[x..x + old.len()].copy_from_slice(old);
        }
        padded
    }

    pub fn union_with(&mut self, other: &Self) {
        self.data.iter_mut().zip(&other.data).for_each(|(value, other)| *value |= other);
    }

    /// Returns the contours of the mask's blobs and of their holes.
    pub fn find_contours(&self) -> Result<Vec<Vec<Point>>> {
        let centres = |contour: Vector<core::Point>| {
            contour
                .as_slice()
                .iter()
                .map(|pixel| Point::new(pixel.x as f32 + 0.5, pixel.y as f32 + 0.5))
                .collect()
        };
        let mut contours = Vector::<Vector<core::Point>>::new();
        imgproc::find_contours_def(
            &self.as_mat()?,
            &mut contours,
            imgproc::RETR_LIST,
            imgproc::CHAIN_APPROX_NONE,
        )?;
        Ok(contours.into_iter().map(centres).collect())
    }

    /// Returns the mask's connected components, including those inside another's hole.
    pub fn find_blobs(&self) -> Result<Vec<Blob>> {
        let (mut labels, mut stats, mut centres) = (Mat::default(), Mat::default(), Mat::default());
        imgproc::connected_components_with_stats_def(
            &self.as_mat()?,
            &mut labels,
            &mut stats,
            &mut centres,
        )?;
        let blob = |&[left, top, width, height, pixels]: &[i32; 5]| Blob {
            area: Rect::new(left as f32, top as f32, (left + width) as f32, (top + height) as f32),
            fill: pixels as f32 / (width * height) as f32,
        };
        // Label 0 is the background.
        Ok(stats.data_typed::<i32>()?.as_chunks().0.iter().skip(1).map(blob).collect())
    }

    /// Returns the bounding boxes of the mask's outer contours, from left to right.
    pub fn find_outer_boxes(&self) -> Result<Vec<Rect>> {
        self.find_contour_boxes(imgproc::RETR_EXTERNAL)
    }

    /// Returns the bounding boxes of all contours, including holes and nested blobs.
    pub fn find_all_boxes(&self) -> Result<Vec<Rect>> {
        self.find_contour_boxes(imgproc::RETR_LIST)
    }

    fn find_contour_boxes(&self, mode: i32) -> Result<Vec<Rect>> {
        if self.data.iter().fold(0, |any, value| any | value) == 0 {
            return Ok(Vec::new());
        }
        let mut contours = Vector::<Vector<core::Point>>::new();
        imgproc::find_contours_def(
            &self.as_mat()?,
            &mut contours,
            mode,
            imgproc::CHAIN_APPROX_SIMPLE,
        )?;
        let pixel = |position: &core::Point| {
            Rect::new(
                position.x as f32,
                position.y as f32,
                (position.x + 1) as f32,
                (position.y + 1) as f32,
            )
        };
        let enclose_contour =
            |contour: Vector<core::Point>| contour.as_slice().iter().map(pixel).reduce(Rect::union);
        let mut boxes: Vec<Rect> = contours.into_iter().filter_map(enclose_contour).collect();
        boxes.sort_by(|left, right| left.left.total_cmp(&right.left));
        Ok(boxes)
    }

    fn apply_morphology(&self, operation: i32, width: f32, height: f32) -> Result<Self> {
        let to_odd = |size: f32| (size as i32) | 1;
        let kernel = imgproc::get_structuring_element_def(
            imgproc::MORPH_RECT,
            Size::new(to_odd(width), to_odd(height)),
        )?;
        Self::from_opencv_output(self.width, self.height, |out| {
            imgproc::morphology_ex_def(&self.as_mat()?, out, operation, &kernel)
        })
    }

    /// Morphological closing: fills dark gaps smaller than `width` by `height`.
    pub fn apply_closing(&self, width: f32, height: f32) -> Result<Self> {
        self.apply_morphology(imgproc::MORPH_CLOSE, width, height)
    }

    /// Top-hat filter: keeps only bright features smaller than `width` by `height`.
    pub fn apply_top_hat(&self, width: f32, height: f32) -> Result<Self> {
        self.apply_morphology(imgproc::MORPH_TOPHAT, width, height)
    }

    /// Morphological dilation with a kernel of `width` by `height`.
    pub fn apply_dilation(&self, width: f32, height: f32) -> Result<Self> {
        self.apply_morphology(imgproc::MORPH_DILATE, width, height)
    }

    /// Morphological opening: removes bright features smaller than `width` by `height`.
    pub fn apply_opening(&self, width: f32, height: f32) -> Result<Self> {
        self.apply_morphology(imgproc::MORPH_OPEN, width, height)
    }

    /// Halves the width and height. An odd last row or column is dropped, so the factor is exact.
    pub fn downscale_by_two(&self) -> Self {
        let mut half = Self::new(self.width / 2, self.height / 2);
        for (y, row) in half.rows_mut().enumerate() {
            let pairs = |y: usize| self.row(y).as_chunks::<2>().0;
            for ((value, above), below) in row.iter_mut().zip(pairs(2 * y)).zip(pairs(2 * y + 1)) {
                let sum = |pair: &[u8; 2]| u16::from(pair[0]) + u16::from(pair[1]);
                *value = ((sum(above) + sum(below) + 2) / 4) as u8;
            }
        }
        half
    }

    /// Morphological gradient: the contrast within each pixel's 3x3 neighbourhood.
    pub fn apply_morphological_gradient(&self) -> Result<Self> {
        self.apply_morphology(imgproc::MORPH_GRADIENT, 3.0, 3.0)
    }

    pub fn resize_by(&self, factor: f32) -> Result<Self> {
        let [width, height] =
            [self.width, self.height].map(|size| ((size as f32 * factor).round() as usize).max(1));
        let size = Size::new(width as i32, height as i32);
        Self::from_opencv_output(width, height, |out| {
            imgproc::resize(&self.as_mat()?, out, size, 0.0, 0.0, imgproc::INTER_AREA)
        })
    }

    /// Shears horizontally by `slant` pixels per row about the middle row, which makes italics upright.
    pub fn apply_shear(&self, slant: f32) -> Result<Self> {
        let shear = [1.0, slant, -slant * (self.height - 1) as f32 / 2.0, 0.0, 1.0, 0.0];
        let shear = Mat::new_rows_cols_with_data(2, 3, &shear)?;
        let size = Size::new(self.width as i32, self.height as i32);
        Self::from_opencv_output(self.width, self.height, |out| {
            imgproc::warp_affine_def(&self.as_mat()?, out, &shear, size)
        })
    }

    /// Crops to the top `height_fraction` of the rows.
    pub fn crop_top(&self, height_fraction: f32) -> Self {
        Self::from_fn(
            self.width,
            (self.height as f32 * height_fraction).round() as usize,
            |x, y| self.row(y)[x],
        )
    }

    /// Returns the score and the template's centre for each position whose normalised correlation,
    /// in -1..=1, is at least `min_score`. The best is first.
    pub fn match_template(&self, template: &Self, min_score: f32) -> Result<Vec<(f32, Point)>> {
        if template.width > self.width || template.height > self.height {
            return Ok(Vec::new());
        }
        let mut scores = Mat::default();
        imgproc::match_template_def(
            &self.as_mat()?,
            &template.as_mat()?,
            &mut scores,
            imgproc::TM_CCOEFF_NORMED,
        )?;
        let columns = self.width - template.width + 1;
        let get_centre = |index: usize| {
            Point::new((index % columns) as f32, (index / columns) as f32)
                + template.bounds().centre()
        };
        let scores = scores.data_typed::<f32>()?.iter().enumerate();
        let mut matches: Vec<_> = scores
            .filter(|(_, score)| **score >= min_score)
            .map(|(index, &score)| (score, get_centre(index)))
            .collect();
        matches.sort_by(|left, right| right.0.total_cmp(&left.0));
        Ok(matches)
    }
}
