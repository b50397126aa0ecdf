//! Resizing whole frames, and removing their perspective.

use opencv::boxed_ref::BoxedRefMut;
use opencv::core::{self, Mat, Size, Vec4b};
use opencv::{Error, Result, imgproc};

use crate::Point;
use crate::frame::{Frame, FrameError, check_size};
use crate::homography::Homography;

/// Resizes the frame by `factor`, with area averaging.
pub fn resize_frame(frame: &Frame, factor: f32) -> Result<Frame> {
    let [width, height] =
        [frame.width(), frame.height()].map(|side| ((side as f32 * factor).round() as u32).max(1));
    create_frame_from_opencv_output(width, height, |out, size| {
        imgproc::resize(&frame.as_mat()?, out, size, 0.0, 0.0, imgproc::INTER_AREA)
    })
}

/// Returns a `width` by `height` image that samples `frame` at the points given by `to_frame`.
/// Points outside `frame` are black. Sampling is bilinear, so downscale a much larger frame first.
pub fn warp_perspective(
    frame: &Frame,
    to_frame: Homography,
    width: u16,
    height: u16,
) -> Result<Frame> {
    // OpenCV's origin is the centre of the first pixel; ours is its corner.
    let half = Point::new(0.5, 0.5);
    let matrix = Homography::from_scale_and_offset(1.0, half)
        .then(to_frame)
        .then(Homography::from_scale_and_offset(1.0, half * -1.0));
    let matrix = matrix
        .inverse()
        .ok_or_else(|| Error::new(core::StsBadArg, "the homography is singular"))?;
    let matrix = Mat::new_rows_cols_with_data(3, 3, matrix.0.as_flattened())?;
    create_frame_from_opencv_output(width.into(), height.into(), |out, size| {
        imgproc::warp_perspective_def(&frame.as_mat()?, out, &matrix, size)
    })
}

/// Creates a frame that `fill` writes as an OpenCV output matrix.
fn create_frame_from_opencv_output(
    width: u32,
    height: u32,
    fill: impl FnOnce(&mut BoxedRefMut<Mat>, Size) -> Result<()>,
) -> Result<Frame> {
    let map_size_error = |error: FrameError| Error::new(core::StsBadSize, error.to_string());
    check_size(width, height).map_err(map_size_error)?;
    let size = Size::new(width as i32, height as i32);
    let mut bgrx = vec![0; 4 * width as usize * height as usize];
    fill(
        &mut Mat::new_rows_cols_with_bytes_mut::<Vec4b>(size.height, size.width, &mut bgrx)?,
        size,
    )?;
    Frame::from_bgrx(width, height, bgrx).map_err(map_size_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_grey_row(levels: &[u8]) -> Frame {
        let bgrx = levels.iter().flat_map(|&level| [level; 4]).collect();
        Frame::from_bgrx(levels.len() as u32, 1, bgrx).unwrap()
    }

    #[test]
    fn a_shift_by_one_pixel_is_exact_and_pads_with_black() {
        let shift = Homography::from_scale_and_offset(1.0, Point::new(1.0, 0.0));
        let shifted = warp_perspective(&build_grey_row(&[10, 20, 30]), shift, 3, 1).unwrap();
        assert_eq!(shifted, build_grey_row(&[20, 30, 0]));
    }

    #[test]
    fn downscaling_averages_pixels() {
        assert_eq!(
            resize_frame(&build_grey_row(&[10, 20, 30, 50]), 0.5).unwrap(),
            build_grey_row(&[15, 40])
        );
    }

    #[test]
    fn invalid_sizes_and_singular_mappings_are_errors() {
        let (frame, origin) = (build_grey_row(&[10]), Point::default());
        assert!(resize_frame(&frame, f32::INFINITY).is_err());
        assert!(
            warp_perspective(&frame, Homography::from_scale_and_offset(1.0, origin), 0, 5).is_err()
        );
        assert!(
            warp_perspective(&frame, Homography::from_scale_and_offset(0.0, origin), 5, 5).is_err()
        );
    }
}
