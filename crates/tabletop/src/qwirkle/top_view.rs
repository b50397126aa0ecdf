//! Rectifies a photo of the board to a view from straight above.

use serde::Serialize;

use super::tile::GridCell;
use vision::{Frame, Homography, Point, warp};

/// Maximum side of the image and of one cell, in pixels.
const MAX_IMAGE_SIDE: i32 = 2400;
const MAX_PITCH: i32 = 80;

/// A rectangle of cells, given by its top left cell and its size.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct CellRange {
    pub row: i32,
    pub col: i32,
    pub rows: i32,
    pub cols: i32,
}

impl CellRange {
    /// Returns the bounding box of `cells`, or one cell if there are none.
    pub fn from_cells(cells: impl IntoIterator<Item = GridCell>) -> Self {
        let (rows, cols): (Vec<_>, Vec<_>) =
            cells.into_iter().map(|cell| (cell.row, cell.col)).unzip();
        let [(row, rows), (col, cols)] = [rows, cols].map(|values| {
            let [low, high] =
                [values.iter().min(), values.iter().max()].map(|end| *end.unwrap_or(&0));
            (low, high - low + 1)
        });
        Self { row, col, rows, cols }
    }

    /// Adds `rows` above and below, and `cols` on either side.
    pub fn expand(self, rows: i32, cols: i32) -> Self {
        Self {
            row: self.row - rows,
            col: self.col - cols,
            rows: self.rows + 2 * rows,
            cols: self.cols + 2 * cols,
        }
    }

    pub fn row_numbers(self) -> std::ops::Range<i32> {
        self.row..self.row + self.rows
    }

    pub fn col_numbers(self) -> std::ops::Range<i32> {
        self.col..self.col + self.cols
    }

    /// Returns a cell's side in pixels, limited so that the image is not much larger than a screen.
    pub fn compute_pitch(self) -> i32 {
        (MAX_IMAGE_SIDE / self.rows.max(self.cols)).clamp(1, MAX_PITCH)
    }
}

/// Warps `area` of `photo` to a view without perspective, at [`CellRange::compute_pitch`].
pub(crate) fn rectify_board(
    photo: &Frame,
    to_photo: Homography,
    area: CellRange,
) -> vision::Result<Frame> {
    let pitch = area.compute_pitch() as f32;
    let corner = Point::new(area.col as f32, area.row as f32);
    let from_image = Homography::from_scale_and_offset(1.0 / pitch, corner).then(to_photo);
    let [width, height] = [area.cols, area.rows].map(|cells| (cells * area.compute_pitch()) as u16);
    let photo_pitch =
        to_photo.apply(Point::default()).distance_to(to_photo.apply(Point::new(1.0, 0.0)));
    let factor = pitch / photo_pitch;
    // Interpolation alone is sufficient for downscaling by up to 2.
    if factor > 0.5 {
        return warp::warp_perspective(photo, from_image, width, height);
    }
    let to_small = from_image.then(Homography::from_scale_and_offset(factor, Point::default()));
    warp::warp_perspective(&warp::resize_frame(photo, factor)?, to_small, width, height)
}
