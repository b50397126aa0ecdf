//! The straight edges of cards, which are visible on a felt of any colour. Coordinates are in table
//! units.

use std::ops::Range;

use crate::profile::skin::CardEdges;
use crate::recognition::table_image::TableImage;
use vision::{Patch, Plane, Point, Rect};

/// The number of columns that are sampled in each span of a top edge.
const COLUMNS: usize = 8;
/// The distances from a side at which the top edge is sampled, to verify the corner.
const CORNER_SAMPLES: [f32; 4] = [8.0, 12.0, 16.0, 20.0];

#[derive(Clone, Copy)]
pub(super) struct Edges<'patch> {
    patch: &'patch Patch,
    grey: &'patch Plane,
    min_contrast: u8,
    keys: CardEdges,
}

/// A horizontal edge that may be the top of cards.
pub(super) struct TopEdge<'patch> {
    edges: Edges<'patch>,
    pub y: f32,
    sides: Vec<SideEdge>,
}

/// A vertical edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct SideEdge {
    pub x: f32,
    /// Whether it is brighter on its right.
    pub rises: bool,
    contrast: f32,
}

impl<'patch> Edges<'patch> {
    pub fn new(image: TableImage, patch: &'patch Patch, grey: &'patch Plane) -> Self {
        let min_contrast = image.skin.cards.min_contrast;
        image.trace.record_mask(|| {
            grey.apply_morphological_gradient()
                .map_or_else(|_| grey.clone(), |edges| edges.apply_threshold(min_contrast))
        });
        Self { patch, grey, min_contrast, keys: image.skin.cards.edges }
    }

    fn to_pixel(self, x: f32, y: f32) -> (usize, usize) {
        let at = self.patch.to_pixels(Rect::new(x, y, x, y));
        ((at.left as usize).min(self.grey.width() - 1), at.top as usize)
    }

    fn get_level(self, x: f32, y: f32) -> f32 {
        let (x, y) = self.to_pixel(x, y);
        self.grey.row(y)[x].into()
    }

    /// The horizontal edges within `rows` that cover all `stretches`, from top to bottom.
    pub fn find_top_edges(
        self,
        stretches: &[Range<f32>],
        rows: Range<f32>,
    ) -> impl Iterator<Item = TopEdge<'patch>> {
        let across = |stretch: &Range<f32>, step: usize| {
            stretch.start + (stretch.end - stretch.start) * step as f32 / (COLUMNS - 1) as f32
        };
        let columns = stretches.iter().flat_map(|stretch| {
            (0..COLUMNS).map(move |step| self.to_pixel(across(stretch, step), 0.0).0)
        });
        let columns: Vec<usize> = columns.collect();
        let first = self.to_pixel(0.0, rows.start).1.max(1);
        let steps: Vec<f32> = (first..self.to_pixel(0.0, rows.end).1)
            .map(|y| {
                let (above, below) = (self.grey.row(y - 1), self.grey.row(y + 1));
                self.sum_edge_steps(
                    columns.iter().map(|&x| i16::from(below[x]) - i16::from(above[x])),
                    columns.len() / 4,
                )
                .abs()
            })
            .collect();
        find_peaks(&steps).into_iter().map(move |peak| {
            self.create_top_edge(self.patch.point_to_units(Point::new(0.0, first as f32 + peak)).y)
        })
    }

    /// The sum of `steps`, or 0 if more than `max_weak_count` of them are too small for an edge.
    fn sum_edge_steps(self, steps: impl Iterator<Item = i16>, max_weak_count: usize) -> f32 {
        let (mut sum, mut weak_count) = (0, 0);
        for step in steps {
            sum += i32::from(step);
            weak_count += usize::from(step.abs() < self.min_contrast.into());
            if weak_count > max_weak_count {
                return 0.0;
            }
        }
        sum as f32
    }

    fn create_top_edge(self, y: f32) -> TopEdge<'patch> {
        let rows =
            self.keys.side_depths.map(|depth| self.grey.row(self.to_pixel(0.0, y + depth).1));
        let steps = (2..self.grey.width()).map(|x| {
            self.sum_edge_steps(rows.iter().map(|row| i16::from(row[x]) - i16::from(row[x - 2])), 1)
        });
        let steps: Vec<f32> = steps.collect();
        let mut sides = Vec::new();
        for (rises, sign) in [(true, 1.0), (false, -1.0)] {
            let found =
                find_peaks(&steps.iter().map(|step| (sign * step).max(0.0)).collect::<Vec<_>>());
            sides.extend(found.into_iter().map(|peak| SideEdge {
                x: self.patch.point_to_units(Point::new(1.0 + peak, 0.0)).x,
                rises,
                contrast: steps[peak as usize].abs(),
            }));
        }
        TopEdge { edges: self, y, sides }
    }
}

impl TopEdge<'_> {
    /// The side between `outer` and `inner` that is nearest to `outer` and meets this edge in a corner.
    pub fn find_outermost_side(&self, outer: f32, inner: f32) -> Option<SideEdge> {
        let (edges, inward) = (self.edges, (inner - outer).signum());
        let has_top = |x: f32| {
            (edges.get_level(x, self.y + self.edges.keys.margin_depth)
                - edges.get_level(x, self.y - self.edges.keys.margin_depth))
            .abs()
                >= edges.min_contrast.into()
        };
        let meets = |side: &&SideEdge| {
            CORNER_SAMPLES.into_iter().filter(|along| has_top(side.x + inward * along)).count() >= 3
        };
        let between =
            self.sides.iter().filter(|side| (outer.min(inner)..outer.max(inner)).contains(&side.x));
        let outermost =
            between.filter(meets).min_by(|a, b| (inward * a.x).total_cmp(&(inward * b.x)))?;
        let with_outline = self.sides.iter().filter(|side| {
            (0.0..=self.edges.keys.outline).contains(&(inward * (side.x - outermost.x)))
        });
        with_outline.max_by(|a, b| a.contrast.total_cmp(&b.contrast)).copied()
    }

    pub fn find_side_near(&self, x: f32, rises: bool) -> Option<f32> {
        let near = self.sides.iter().filter(|side| {
            side.rises == rises && (side.x - x).abs() <= self.edges.keys.side_tolerance
        });
        near.map(|side| side.x).min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs()))
    }

    /// The left side of the second of two cards. A plain rectangle, such as a pop-up, has none.
    pub fn find_seam(&self, middle: f32, cards_are_brighter: bool) -> Option<f32> {
        let sign = if cards_are_brighter { 1.0 } else { -1.0 };
        let at = |x: f32| sign * self.edges.get_level(x, self.y + self.edges.keys.margin_depth);
        let depth = |x: f32| {
            at(x - self.edges.keys.seam_reach).min(at(x + self.edges.keys.seam_reach)) - at(x)
        };
        let [left, right] = self.edges.keys.seam_shift;
        let columns =
            (left as i32 * 2..right as i32 * 2).map(|halves| middle + halves as f32 / 2.0);
        let gap = columns
            .max_by(|&a, &b| depth(a).total_cmp(&depth(b)))
            .filter(|&x| depth(x) >= self.edges.min_contrast.into())?;
        let after = self.sides.iter().filter(|side| {
            side.rises == cards_are_brighter
                && (-3.0..self.edges.keys.seam_reach).contains(&(side.x - gap))
        });
        Some(after.map(|side| side.x).min_by(f32::total_cmp).unwrap_or(gap + 1.0))
    }
}

/// The positions of the local maxima, with subpixel precision. Value `n` is at `n + 0.5`.
fn find_peaks(values: &[f32]) -> Vec<f32> {
    let is_peak = |window: &[f32]| window[1] > window[0] && window[1] >= window[2];
    let offset = |window: &[f32]| {
        (window[2] - window[0]) / (2.0 * (2.0 * window[1] - window[0] - window[2]))
    };
    values
        .windows(3)
        .enumerate()
        .filter(|(_, window)| is_peak(window))
        .map(|(at, window)| at as f32 + 1.5 + offset(window))
        .collect()
}
