//! Searches a frame for free positions. All coordinates are whole pixels.

use drawing::{Point, Rect};

/// The bounds of a frame and the obstacles in it.
#[derive(Clone)]
pub(super) struct FreeSpace {
    bounds: Rect,
    gap: f32,
    /// Regions that must never be covered.
    reserved: Vec<Rect>,
    /// Regions that may be covered, each at its cost.
    avoided: Vec<(Rect, f32)>,
}

impl FreeSpace {
    /// Every position keeps a distance of `gap` from the frame's edges and from reserved regions.
    pub fn new((width, height): (u32, u32), gap: f32) -> Self {
        let bounds = Rect::new(0.0, 0.0, width as f32, height as f32).inflate(-gap, -gap);
        Self { bounds, gap, reserved: Vec::new(), avoided: Vec::new() }
    }

    pub fn reserve(&mut self, rect: Rect) {
        self.reserved.push(round_outwards(rect).inflate(self.gap, self.gap));
    }

    pub fn avoid(&mut self, rect: Rect, cost: f32) {
        self.avoided.push((round_outwards(rect), cost));
    }

    /// Restricts the space to `area`, which makes the search much faster.
    pub fn crop(&self, area: Rect) -> Self {
        let bounds = intersect(self.bounds, round_outwards(area));
        let reserved = self.reserved.iter().copied().filter(|rect| rect.overlaps(bounds)).collect();
        let avoided = self.avoided.iter().copied().filter(|(rect, _)| rect.overlaps(bounds));
        Self { bounds, gap: self.gap, reserved, avoided: avoided.collect() }
    }

    /// Returns the cost of the avoided regions under `rect`, averaged over its area.
    pub fn compute_occlusion_cost(&self, rect: Rect) -> f32 {
        let cost = |&(region, cost): &(Rect, f32)| {
            let covered = intersect(rect, region);
            cost * covered.width().max(0.0) * covered.height().max(0.0)
        };
        self.avoided.iter().map(cost).sum::<f32>() / (rect.width() * rect.height())
    }

    /// Lists free positions for a rectangle of the size of `preferred`. On each axis, a candidate
    /// is either aligned with `preferred` or touches an obstacle, so the nearest free position is
    /// among them.
    pub fn list_positions(&self, preferred: Rect) -> Vec<Rect> {
        let (width, height) = (preferred.width().ceil(), preferred.height().ceil());
        let Rect { left, top, right, bottom } = self.bounds;
        let avoided = || self.avoided.iter().map(|(rect, _)| rect);
        let rows = self.reserved.iter().chain(avoided()).map(|rect| (rect.top, rect.bottom));
        let mut positions = Vec::new();
        for y in list_start_coordinates(preferred.top, height, (top, bottom), rows) {
            let band = Rect::new(left, y, right, y + height);
            let is_in_band = |rect: &&Rect| rect.overlaps(band);
            let reserved: Vec<_> = self.reserved.iter().filter(is_in_band).collect();
            let columns = reserved.iter().copied().chain(avoided().filter(is_in_band));
            let columns = columns.map(|rect| (rect.left, rect.right));
            positions.extend(
                list_start_coordinates(preferred.left, width, (left, right), columns)
                    .map(|x| Rect::new(0.0, 0.0, width, height).translate(Point::new(x, y)))
                    .filter(|&position| !reserved.iter().any(|rect| rect.overlaps(position))),
            );
        }
        positions
    }
}

/// Lists the start coordinates on one axis for a span of `length`: `preferred`, and each that
/// touches a bound or an obstacle.
fn list_start_coordinates(
    preferred: f32,
    length: f32,
    (low, high): (f32, f32),
    obstacles: impl Iterator<Item = (f32, f32)>,
) -> impl Iterator<Item = f32> {
    let mut starts = vec![preferred.round(), low, high - length];
    for (start, end) in obstacles {
        starts.extend([start - length, end]);
    }
    starts.retain(|&start| low <= start && start + length <= high);
    // Many obstacles share an edge.
    starts.sort_unstable_by(f32::total_cmp);
    starts.dedup();
    starts.into_iter()
}

/// The result has a negative width or height if the rectangles are disjoint.
fn intersect(first: Rect, second: Rect) -> Rect {
    Rect::new(
        first.left.max(second.left),
        first.top.max(second.top),
        first.right.min(second.right),
        first.bottom.min(second.bottom),
    )
}

fn round_outwards(rect: Rect) -> Rect {
    Rect::new(rect.left.floor(), rect.top.floor(), rect.right.ceil(), rect.bottom.ceil())
}

pub(super) fn find_cheapest<T>(candidates: impl IntoIterator<Item = (f32, T)>) -> Option<(f32, T)> {
    candidates.into_iter().min_by(|first, second| first.0.total_cmp(&second.0))
}
