//! Loads an ONNX model and runs it on one thread.

use std::fmt::Display;
use std::sync::Arc;

use opencv::core::{self, Mat, Size, StsBadArg, StsError};
use opencv::imgproc;
use opencv::prelude::*;
use rten::{Model, ModelOptions, RunOptions, ThreadPool, Value, op_registry};

use crate::{Error, Frame, Point, Rect, Result};

/// The largest input, in pixels. Inference needs about 200 bytes for each.
const MAX_INPUT_PIXELS: usize = 4_500_000;

thread_local! {
    /// Each calling thread has its own worker, so callers neither wait for each other nor use more
    /// than one core each.
    static THREAD_POOL: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
}

/// A convolutional network with one input and one output.
pub(crate) struct Network {
    model: Model,
}

impl Network {
    pub fn load(onnx: &'static [u8]) -> Result<Self> {
        // Naming the operators lets the linker drop all the others.
        let operators = op_registry!(Add, Cast, Conv, Relu, Reshape, Resize, Softmax, Transpose);
        let model = ModelOptions::with_ops(operators).load_static_slice(onnx);
        Ok(Self { model: model.map_err(to_inference_error)? })
    }

    /// Runs one image of `shape` (channels, height, width). Returns the output's shape and values.
    pub fn run<const RANK: usize>(
        &self,
        [channels, height, width]: [usize; 3],
        input: Vec<f32>,
    ) -> Result<([usize; RANK], Vec<f32>)> {
        let input =
            Value::from_shape([1, channels, height, width], input).map_err(to_inference_error)?;
        let options = RunOptions::default().with_thread_pool(Some(THREAD_POOL.with(Arc::clone)));
        let output = self.model.run_one(input.into(), Some(options)).map_err(to_inference_error)?;
        output.into_shape_vec().map_err(to_inference_error)
    }
}

pub(crate) fn to_inference_error(cause: impl Display) -> Error {
    Error::new(StsError, format!("neural inference failed: {cause}"))
}

/// A resized region of a frame, as planes of red, green and blue within 0 to 1.
pub(crate) struct ColourInput {
    /// Channels, height and width.
    pub shape: [usize; 3],
    pub values: Vec<f32>,
    /// The position of the input's top left corner, in the frame's pixels.
    origin: Point,
    /// Frame pixels per input pixel, in x and in y.
    step: Point,
}

impl ColourInput {
    /// Resizes `region`, rounded to whole pixels, to `width` x `height`, and pads the right and the
    /// bottom to a multiple of `size_multiple`. Padding and parts outside the frame are black.
    pub fn from_region(
        frame: &Frame,
        region: Rect,
        (width, height): (usize, usize),
        size_multiple: usize,
    ) -> Result<Self> {
        let pad = |length: usize| length.clamp(1, MAX_INPUT_PIXELS).next_multiple_of(size_multiple);
        let shape @ [_, padded_height, padded_width] = [3, pad(height), pad(width)];
        let region = region.map_corners(|corner| Point::new(corner.x.round(), corner.y.round()));
        let is_valid_length = |length: f32| length.is_finite() && length >= 1.0;
        if !is_valid_length(region.width())
            || !is_valid_length(region.height())
            || width.min(height) == 0
            || padded_width.saturating_mul(padded_height) > MAX_INPUT_PIXELS
        {
            let message = format!(
                "cannot resize {region:?} to {width}x{height}: expected a non-empty region and 1 to {MAX_INPUT_PIXELS} pixels"
            );
            return Err(Error::new(StsBadArg, message));
        }
        let mut input = Self {
            shape,
            values: vec![0.0; 3 * padded_height * padded_width],
            origin: region.top_left(),
            step: Point::new(region.width() / width as f32, region.height() / height as f32),
        };
        input.copy_pixels(frame, region.clamp_to(frame.bounds()))?;
        Ok(input)
    }

    /// Converts a position in the input to the frame's pixels.
    pub fn to_frame(&self, point: Point) -> Point {
        self.origin + Point::new(point.x * self.step.x, point.y * self.step.y)
    }

    /// `source` is the part of the region that lies in the frame.
    fn copy_pixels(&mut self, frame: &Frame, source: Rect) -> Result<()> {
        let [_, height, width] = self.shape;
        let to_column = |x: f32| (((x - self.origin.x) / self.step.x).round() as usize).min(width);
        let to_row = |y: f32| (((y - self.origin.y) / self.step.y).round() as usize).min(height);
        let columns = to_column(source.left)..to_column(source.right);
        let rows = to_row(source.top)..to_row(source.bottom);
        if columns.is_empty() || rows.is_empty() {
            return Ok(());
        }
        let pixels = frame.as_mat()?;
        let [x, y, source_width, source_height] =
            [source.left, source.top, source.width(), source.height()].map(|value| value as i32);
        let cropped = pixels.roi(core::Rect::new(x, y, source_width, source_height))?;
        let filter = if self.step.y > 1.0 { imgproc::INTER_AREA } else { imgproc::INTER_LINEAR };
        let size = Size::new(columns.len() as i32, rows.len() as i32);
        let mut resized = Mat::default();
        imgproc::resize(&cropped, &mut resized, size, 0.0, 0.0, filter)?;
        let bytes = resized.data_bytes()?;
        for (plane, bgrx_index) in self.values.chunks_exact_mut(height * width).zip([2, 1, 0]) {
            for (row, bgrx_row) in rows.clone().zip(bytes.chunks_exact(4 * columns.len())) {
                let values = &mut plane[row * width..][columns.clone()];
                for (value, bgrx) in values.iter_mut().zip(bgrx_row.chunks_exact(4)) {
                    *value = f32::from(bgrx[bgrx_index]) / 255.0;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_orange_frame() -> Frame {
        Frame::from_rgba(8, 8, [255, 51, 0, 255].repeat(64)).unwrap()
    }

    #[test]
    fn pixels_outside_the_frame_and_padding_are_black() {
        let region = Rect::new(-4.0, 0.0, 8.0, 2.0);
        let input = ColourInput::from_region(&create_orange_frame(), region, (3, 1), 2).unwrap();
        assert_eq!(input.shape, [3, 2, 4]);
        let planes: Vec<&[f32]> = input.values.chunks(8).collect();
        assert_eq!(planes[0], [0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(planes[1], [0.0, 0.2, 0.2, 0.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(planes[2], [0.0; 8]);
        assert_eq!(input.to_frame(Point::new(2.0, 1.0)), Point::new(4.0, 2.0));
    }

    #[test]
    fn invalid_regions_and_sizes_are_errors() {
        let frame = create_orange_frame();
        for (region, size) in [
            (Rect::new(4.0, 4.0, 4.0, 8.0), (4, 4)),
            (Rect::new(0.0, 0.0, f32::NAN, 8.0), (4, 4)),
            (Rect::new(0.0, 0.0, 8.0, f32::INFINITY), (4, 4)),
            (frame.bounds(), (0, 4)),
            (frame.bounds(), (usize::MAX, usize::MAX)),
        ] {
            assert!(ColourInput::from_region(&frame, region, size, 64).is_err(), "{region:?}");
        }
    }
}
