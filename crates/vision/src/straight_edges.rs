//! Long, straight edges, which windows, pop-ups and cards have and photos seldom do.

use crate::{Plane, Rect};

/// Finds vertical runs of at least `min_length` pixels in `area` where the horizontal difference
/// over two pixels is at least `min_contrast` and keeps its sign.
pub fn find_vertical_edges(
    grey: &Plane,
    area: Rect,
    min_contrast: u8,
    min_length: f32,
) -> Vec<Rect> {
    let (columns, rows) = grey.to_index_ranges(area);
    let mut edges = Vec::new();
    // Iterate by rows for cache locality, keeping each column's current sign and start row.
    let mut open_runs = vec![(0, rows.start); columns.len().saturating_sub(2)];
    let end = vec![0; columns.len()];
    for y in rows.start..=rows.end {
        let row = if y < rows.end { &grey.row(y)[columns.clone()] } else { &end };
        for (index, (window, (direction, top))) in row.windows(3).zip(&mut open_runs).enumerate() {
            let step =
                if y < rows.end { classify_step(window[0], window[2], min_contrast) } else { 0 };
            if step != *direction {
                if *direction != 0 && (y - *top) as f32 >= min_length {
                    let x = (columns.start + index + 2) as f32;
                    edges.push(Rect::new(x - 1.0, *top as f32, x, y as f32));
                }
                (*direction, *top) = (step, y);
            }
        }
    }
    edges
}

/// Like [`find_vertical_edges`], for horizontal edges.
pub fn find_horizontal_edges(
    grey: &Plane,
    area: Rect,
    min_contrast: u8,
    min_length: f32,
) -> Vec<Rect> {
    let (columns, rows) = grey.to_index_ranges(area);
    let mut edges = Vec::new();
    for y in rows.skip(2) {
        let (above, below) = (grey.row(y - 2), grey.row(y));
        let steps = columns.clone().map(|x| classify_step(above[x], below[x], min_contrast));
        edges.extend(
            find_runs(steps, columns.start, min_length)
                .into_iter()
                .map(|(left, right)| Rect::new(left, y as f32 - 1.0, right, y as f32)),
        );
    }
    edges
}

/// Returns 1 for a rise, -1 for a fall, and 0 for a change below `min_contrast`.
fn classify_step(from: u8, to: u8, min_contrast: u8) -> i8 {
    if from.abs_diff(to) < min_contrast { 0 } else { to.cmp(&from) as i8 }
}

/// Returns the start and end of each run of equal non-zero steps that is at least `min_length` long.
fn find_runs(steps: impl Iterator<Item = i8>, first: usize, min_length: f32) -> Vec<(f32, f32)> {
    let (mut runs, mut start, mut current) = (Vec::new(), first, 0);
    for (position, step) in (first..).zip(steps.chain([0])) {
        if step != current {
            if current != 0 && (position - start) as f32 >= min_length {
                runs.push((start as f32, position as f32));
            }
            (start, current) = (position, step);
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_has_straight_edges_and_a_disc_has_none() {
        let square = Plane::from_fn(60, 60, |x, y| 200 * u8::from(x.max(y) < 50 && x.min(y) >= 10));
        let disc = Plane::from_fn(60, 60, |x, y| {
            200 * u8::from(x.abs_diff(30).pow(2) + y.abs_diff(30).pow(2) < 400)
        });
        for find in [find_vertical_edges, find_horizontal_edges] {
            assert_eq!(find(&square, square.bounds(), 20, 30.0).len(), 4);
            assert_eq!(find(&disc, disc.bounds(), 20, 30.0), []);
        }
    }
}
