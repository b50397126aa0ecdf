//! A centre-point object detector: an image to boxes with a class and a score.
//!
//! For each cell of 4 x 4 pixels, the network gives one logit per class, followed by groups of
//! regression channels. A local maximum of a class's logits is an object's centre.

use crate::network::{ColourInput, Network, to_inference_error};
use crate::{Frame, Point, Rect, Result};

// These four must match training/detector_output.py.
const STRIDE: f32 = 4.0;
const SIZE_MULTIPLE: usize = 64;
/// The distances to the left, top, right and bottom edges, the anchor's offset, and the attribute.
const REGRESSION_SIZE: usize = 7;
/// A distance in pixels is `DISTANCE_SCALE * sinh(output)`.
const DISTANCE_SCALE: f32 = 8.0;

/// Two boxes of one class are duplicates if more than this fraction of the smaller one overlaps.
const MAX_OVERLAP_FRACTION: f32 = 0.6;
/// Bounds the quadratic cost of suppressing duplicates.
const MAX_PEAKS_PER_CLASS: usize = 500;

/// One object. Coordinates are in the frame's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection<Class> {
    pub class: Class,
    /// From 0 to 1.
    pub score: f32,
    pub bounds: Rect,
    /// An estimate of a related position, such as the centre of the object's owner.
    pub anchor: Point,
    /// The probability of a binary property that depends on the class.
    pub attribute: f32,
}

/// A loaded detection model.
pub struct Detector<Class: 'static> {
    network: Network,
    classes: &'static [(Class, usize)],
}

impl<Class: Copy> Detector<Class> {
    /// `classes` has each class with the index of its regression group, in the order of the logits.
    pub fn load(onnx: &'static [u8], classes: &'static [(Class, usize)]) -> Result<Self> {
        Ok(Self { network: Network::load(onnx)?, classes })
    }

    /// Detects the objects in `region`, resized by `scale`, in descending order of score.
    ///
    /// Fails if the resized region has more than 4.5 million pixels.
    pub fn detect_objects(
        &self,
        frame: &Frame,
        region: Rect,
        scale: f32,
        min_score: f32,
    ) -> Result<Vec<Detection<Class>>> {
        let region = region.clamp_to(frame.bounds());
        let [width, height] = [region.width(), region.height()].map(|side| (side * scale).round());
        if region.width().min(region.height()) < 1.0 || width.min(height) < 1.0 {
            return Ok(Vec::new());
        }
        let size = (width as usize, height as usize);
        let mut input = ColourInput::from_region(frame, region, size, SIZE_MULTIPLE)?;
        let ([_, _, rows, columns], values) =
            self.network.run(input.shape, std::mem::take(&mut input.values))?;
        let mut detections =
            OutputMaps { rows, columns, values }.decode(self.classes, min_score)?;
        for detection in &mut detections {
            detection.bounds = detection.bounds.map_corners(|corner| input.to_frame(corner));
            detection.anchor = input.to_frame(detection.anchor);
        }
        detections.retain(|detection| region.contains(detection.bounds.centre()));
        Ok(detections)
    }
}

/// The network's output: one plane of `rows` x `columns` cells for each channel.
struct OutputMaps {
    rows: usize,
    columns: usize,
    values: Vec<f32>,
}

impl OutputMaps {
    /// Returns the detections in the input's pixels, in descending order of score.
    fn decode<Class: Copy>(
        &self,
        classes: &[(Class, usize)],
        min_score: f32,
    ) -> Result<Vec<Detection<Class>>> {
        let planes: Vec<&[f32]> =
            self.values.chunks_exact((self.rows * self.columns).max(1)).collect();
        let mut detections = Vec::new();
        for (class_index, &(class, group)) in classes.iter().enumerate() {
            let regression = planes
                .get(classes.len() + group * REGRESSION_SIZE..)
                .and_then(<[_]>::first_chunk::<REGRESSION_SIZE>)
                .ok_or_else(|| to_inference_error(format!("no regression group {group}")))?;
            let logits = planes[class_index];
            let class_start = detections.len();
            for cell in self.find_peaks(logits, min_score) {
                let outputs = regression.map(|plane| plane[cell]);
                let candidate = self.decode_cell(class, cell, logits[cell], outputs);
                let is_duplicate = |kept: &Detection<Class>| {
                    compute_overlap_fraction(kept.bounds, candidate.bounds) > MAX_OVERLAP_FRACTION
                };
                let has_area = candidate.bounds.width().min(candidate.bounds.height()) >= 1.0;
                if has_area && !detections[class_start..].iter().any(is_duplicate) {
                    detections.push(candidate);
                }
            }
        }
        detections.sort_by(|left, right| right.score.total_cmp(&left.score));
        Ok(detections)
    }

    /// Returns the cells that are maxima of their 3 x 3 neighbourhood, highest first.
    fn find_peaks(&self, logits: &[f32], min_score: f32) -> Vec<usize> {
        let min_logit = (min_score / (1.0 - min_score)).ln();
        let is_peak = |cell: usize| {
            let (row, column) = (cell / self.columns, cell % self.columns);
            let columns = column.saturating_sub(1)..(column + 2).min(self.columns);
            (row.saturating_sub(1)..(row + 2).min(self.rows))
                .flat_map(|row| &logits[row * self.columns..][columns.clone()])
                .all(|&neighbour| neighbour <= logits[cell])
        };
        let mut peaks: Vec<usize> =
            (0..logits.len()).filter(|&cell| logits[cell] >= min_logit && is_peak(cell)).collect();
        peaks.sort_by(|&left, &right| logits[right].total_cmp(&logits[left]));
        peaks.truncate(MAX_PEAKS_PER_CLASS);
        peaks
    }

    fn decode_cell<Class>(
        &self,
        class: Class,
        cell: usize,
        logit: f32,
        [distances @ .., attribute]: [f32; REGRESSION_SIZE],
    ) -> Detection<Class> {
        let x = ((cell % self.columns) as f32 + 0.5) * STRIDE;
        let y = ((cell / self.columns) as f32 + 0.5) * STRIDE;
        let [left, top, right, bottom, anchor_x, anchor_y] =
            distances.map(|output| DISTANCE_SCALE * output.sinh());
        Detection {
            class,
            score: apply_sigmoid(logit),
            bounds: Rect::new(x - left, y - top, x + right, y + bottom),
            anchor: Point::new(x + anchor_x, y + anchor_y),
            attribute: apply_sigmoid(attribute),
        }
    }
}

fn apply_sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Returns the area of the intersection as a fraction of the smaller rectangle's.
fn compute_overlap_fraction(first: Rect, second: Rect) -> f32 {
    let compute_area = |rect: Rect| rect.width() * rect.height();
    compute_area(first.clamp_to(second)) / compute_area(first).min(compute_area(second))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLASSES: [(char, usize); 2] = [('a', 0), ('b', 0)];

    /// Maps of 3 x 8 cells with the given `(class index, cell, logit)`, where every box is 32 x 8.
    fn create_maps(peaks: &[(usize, usize, f32)]) -> OutputMaps {
        let distances = [16.0, 4.0, 16.0, 4.0, -100.0, 20.0, 0.0];
        let regression = distances.map(|distance: f32| (distance / DISTANCE_SCALE).asinh());
        let mut values = vec![-9.0; 2 * 24];
        values.extend(regression.iter().flat_map(|&output| [output; 24]));
        for &(class_index, cell, logit) in peaks {
            values[class_index * 24 + cell] = logit;
        }
        OutputMaps { rows: 3, columns: 8, values }
    }

    #[test]
    fn a_peak_gives_its_box_anchor_and_score() {
        let detections = create_maps(&[(1, 10, 0.0)]).decode(&CLASSES, 0.3).unwrap();
        let [detection] = detections[..] else { panic!("{detections:?}") };
        assert_eq!((detection.class, detection.score, detection.attribute), ('b', 0.5, 0.5));
        assert!(detection.bounds.top_left().distance_to(Point::new(-6.0, 2.0)) < 0.01);
        assert!(detection.bounds.centre().distance_to(Point::new(10.0, 6.0)) < 0.01);
        assert!(detection.anchor.distance_to(Point::new(-90.0, 26.0)) < 0.01);
    }

    #[test]
    fn duplicates_are_suppressed_within_a_class_only() {
        let peaks = [(0, 8, 1.0), (0, 10, 3.0), (0, 15, 0.5), (1, 10, 2.0), (1, 15, -1.0)];
        let detections = create_maps(&peaks).decode(&CLASSES, 0.3).unwrap();
        let actual: Vec<_> = detections
            .iter()
            .map(|detection| (detection.class, detection.bounds.centre().x.round()))
            .collect();
        assert_eq!(actual, [('a', 10.0), ('b', 10.0), ('a', 30.0)]);
    }

    #[test]
    fn a_missing_regression_group_is_an_error() {
        assert!(create_maps(&[]).decode(&[('a', 0), ('b', 1)], 0.3).is_err());
    }
}
