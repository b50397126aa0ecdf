//! Points and rectangles, with y pointing down.

use std::ops::{Add, Mul, Sub};

use serde::Deserialize;

/// The largest absolute coordinate that is accepted from TOML.
const MAX_COORDINATE: f32 = 5000.0;

/// A point or an offset. TOML writes it as `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "(f32, f32)")]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    pub fn distance_to(self, other: Self) -> f32 {
        (self - other).length()
    }
}

impl From<[f32; 2]> for Point {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl TryFrom<(f32, f32)> for Point {
    type Error = &'static str;

    fn try_from((x, y): (f32, f32)) -> Result<Self, Self::Error> {
        if x.abs() <= MAX_COORDINATE && y.abs() <= MAX_COORDINATE {
            Ok(Self { x, y })
        } else {
            Err("expected [x, y], each within ±5000")
        }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An axis-aligned rectangle. TOML writes it as `[left, top, right, bottom]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "[f32; 4]")]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self { left, top, right, bottom }
    }

    pub fn from_centre(centre: Point, width: f32, height: f32) -> Self {
        Self::new(centre.x, centre.y, centre.x, centre.y).inflate(width / 2.0, height / 2.0)
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn top_left(self) -> Point {
        Point::new(self.left, self.top)
    }

    pub fn centre(self) -> Point {
        Point::new(self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    /// Adds a margin of `x` on the left and right, and `y` at the top and bottom.
    pub fn inflate(self, x: f32, y: f32) -> Self {
        Self::new(self.left - x, self.top - y, self.right + x, self.bottom + y)
    }

    pub fn translate(self, offset: Point) -> Self {
        Self::new(
            self.left + offset.x,
            self.top + offset.y,
            self.right + offset.x,
            self.bottom + offset.y,
        )
    }

    pub fn scale(self, factor: f32) -> Self {
        Self::new(self.left * factor, self.top * factor, self.right * factor, self.bottom * factor)
    }

    /// Applies `map` to both corners. It must preserve their order on each axis.
    pub fn map_corners(self, map: impl Fn(Point) -> Point) -> Self {
        let (first, last) = (map(self.top_left()), map(Point::new(self.right, self.bottom)));
        Self::new(first.x, first.y, last.x, last.y)
    }

    pub fn contains_rect(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(
            self.left.min(other.left),
            self.top.min(other.top),
            self.right.max(other.right),
            self.bottom.max(other.bottom),
        )
    }

    /// Clamps each edge to `bounds`. The result may have no area.
    pub fn clamp_to(self, bounds: Self) -> Self {
        let clamp_x = |x: f32| x.max(bounds.left).min(bounds.right);
        let clamp_y = |y: f32| y.max(bounds.top).min(bounds.bottom);
        Self::new(clamp_x(self.left), clamp_y(self.top), clamp_x(self.right), clamp_y(self.bottom))
    }

    /// Returns the distance to `point`, which is zero for a point inside.
    pub fn distance_to(self, point: Point) -> f32 {
        Self::from_centre(point, 0.0, 0.0).clamp_to(self).centre().distance_to(point)
    }

    pub fn contains(self, point: Point) -> bool {
        (self.left..=self.right).contains(&point.x) && (self.top..=self.bottom).contains(&point.y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }
}

impl TryFrom<[f32; 4]> for Rect {
    type Error = &'static str;

    fn try_from(edges @ [left, top, right, bottom]: [f32; 4]) -> Result<Self, Self::Error> {
        if edges.iter().all(|edge| edge.abs() <= MAX_COORDINATE) && left < right && top < bottom {
            Ok(Self { left, top, right, bottom })
        } else {
            Err(
                "expected [left, top, right, bottom], each within ±5000, with left < right and top < bottom",
            )
        }
    }
}
