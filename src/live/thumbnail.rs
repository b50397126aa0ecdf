//! A downsampled frame, for cheap change detection.

use vision::Frame;

const COLUMNS: usize = 48;
const ROWS: usize = 32;
/// Each cell is the mean of this many pixels each way.
const SAMPLES: usize = 4;
/// Cells whose brightness differs by no more than this, of 255, are the same.
const TOLERANCE: u8 = 4;

/// The brightness of each cell of a grid over the frame.
#[derive(Clone, Debug)]
pub(super) struct Thumbnail {
    size: (u32, u32),
    cells: Vec<u8>,
}

impl Thumbnail {
    pub fn from_frame(frame: &Frame) -> Self {
        let (width, height) = (frame.width() as usize, frame.height() as usize);
        let pixels = frame.bgrx().as_chunks::<4>().0;
        let mut sums = vec![0; COLUMNS * ROWS];
        for down in 0..ROWS * SAMPLES {
            for across in 0..COLUMNS * SAMPLES {
                let (x, y) =
                    (across * width / (COLUMNS * SAMPLES), down * height / (ROWS * SAMPLES));
                let [blue, green, red, _] = pixels[y * width + x].map(usize::from);
                sums[down / SAMPLES * COLUMNS + across / SAMPLES] += blue + green + red;
            }
        }
        let cells = sums.into_iter().map(|sum| (sum / (3 * SAMPLES * SAMPLES)) as u8).collect();
        Self { size: (frame.width(), frame.height()), cells }
    }

    /// The fraction of the cells that differ, in 0..=1. It is 1 for a frame of another size.
    pub fn measure_change(&self, next: &Self) -> f32 {
        if self.size != next.size {
            return 1.0;
        }
        let pairs = self.cells.iter().zip(&next.cells);
        let changed = pairs.filter(|&(before, &after)| before.abs_diff(after) > TOLERANCE).count();
        changed as f32 / self.cells.len() as f32
    }

    /// Whether the frame has one brightness all over, as a window has before it is drawn.
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.abs_diff(self.cells[0]) <= TOLERANCE)
    }
}
