//! Rectangles of whole pixels.

use std::ops::Range;

/// A rectangle on the desktop or in an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// The left edge.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

impl Bounds {
    /// Creates a rectangle from its top left corner and its size.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The width and the height.
    pub fn size(self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// The number of pixels.
    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Returns the overlap of the two rectangles, or `None` if it is empty.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let intersect_ranges = |start: i32, length, other_start: i32, other_length| {
            let end = start.saturating_add_unsigned(length);
            let end = end.min(other_start.saturating_add_unsigned(other_length));
            let start = start.max(other_start);
            (start < end).then(|| (start, end.abs_diff(start)))
        };
        let (x, width) = intersect_ranges(self.x, self.width, other.x, other.width)?;
        let (y, height) = intersect_ranges(self.y, self.height, other.y, other.height)?;
        Some(Self { x, y, width, height })
    }

    /// Counts the pixels that lie in at least one of `parts`.
    pub fn union_area(parts: &[Self]) -> u64 {
        let to_range =
            |start: i32, length: u32| i64::from(start)..i64::from(start) + i64::from(length);
        let mut edges: Vec<_> = parts
            .iter()
            .map(|part| to_range(part.x, part.width))
            .flat_map(|part| [part.start, part.end])
            .collect();
        edges.sort_unstable();
        let mut parts_by_top = parts.to_vec();
        parts_by_top.sort_unstable_by_key(|part| part.y);
        // Within the vertical strip between two adjacent edges, each part spans the whole width or none.
        let compute_strip_area = |strip: &[i64]| {
            let (mut height, mut covered_bottom) = (0, i64::MIN);
            for part in
                parts_by_top.iter().filter(|part| to_range(part.x, part.width).contains(&strip[0]))
            {
                let rows = to_range(part.y, part.height);
                height += (rows.end - rows.start.max(covered_bottom)).max(0).unsigned_abs();
                covered_bottom = covered_bottom.max(rows.end);
            }
            height.saturating_mul(strip[1].abs_diff(strip[0]))
        };
        edges.windows(2).map(compute_strip_area).fold(0, u64::saturating_add)
    }

    /// Converts to the pixels of an image that has `size` and covers `span`.
    pub fn to_image_pixels(self, span: Self, size: (u32, u32)) -> Self {
        let scale_x = f64::from(size.0) / f64::from(span.width.max(1));
        let scale_y = f64::from(size.1) / f64::from(span.height.max(1));
        Self {
            x: ((f64::from(self.x) - f64::from(span.x)) * scale_x).round() as i32,
            y: ((f64::from(self.y) - f64::from(span.y)) * scale_y).round() as i32,
            width: (f64::from(self.width) * scale_x).round() as u32,
            height: (f64::from(self.height) * scale_y).round() as u32,
        }
    }

    /// Iterates over the index range of each row, in the buffer of an image that covers `whole`.
    /// `whole` must contain this rectangle.
    pub fn iter_row_ranges(self, whole: Self) -> impl Iterator<Item = Range<usize>> {
        let (left, top) = (self.x.abs_diff(whole.x) as usize, self.y.abs_diff(whole.y) as usize);
        (top..top + self.height as usize).map(move |row| {
            let start = row * whole.width as usize + left;
            start..start + self.width as usize
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adjacent_rectangles_do_not_intersect() {
        let left = Bounds::new(-10, -10, 20, 20);
        assert_eq!(left.intersection(Bounds::new(10, 0, 5, 5)), None);
        assert_eq!(left.intersection(Bounds::new(9, 0, 5, 50)), Some(Bounds::new(9, 0, 1, 10)));
        assert_eq!(left.intersection(Bounds::new(i32::MAX, 0, u32::MAX, 5)), None);
    }

    #[test]
    fn a_pixel_in_several_rectangles_counts_once() {
        let create_rectangle = |seed: u32| {
            let get_digit =
                |digit_index: u32| seed.wrapping_mul(2_654_435_761) >> (4 * digit_index) & 15;
            Bounds::new(
                get_digit(7) as i32 - 8,
                get_digit(6) as i32 - 8,
                get_digit(5),
                get_digit(4),
            )
        };
        for seed in 0..200 {
            let parts: Vec<_> =
                (0..seed % 6).map(|index| create_rectangle(7 * seed + index)).collect();
            let pixels = (-8..24).flat_map(|x| (-8..24).map(move |y| Bounds::new(x, y, 1, 1)));
            let inside =
                pixels.filter(|&pixel| parts.iter().any(|part| part.intersection(pixel).is_some()));
            assert_eq!(Bounds::union_area(&parts), inside.count() as u64, "{parts:?}");
        }
    }

    #[test]
    fn points_become_pixels_on_a_monitor_of_twice_the_scale() {
        let window = Bounds::new(100, 50, 400, 300);
        let part = Bounds::new(90, 60, 30, 20);
        assert_eq!(part.to_image_pixels(window, (800, 600)), Bounds::new(-20, 20, 60, 40));
    }
}
