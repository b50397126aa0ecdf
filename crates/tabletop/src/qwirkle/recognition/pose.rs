//! The position, size and rotation of one tile in a photo.

use std::f32::consts::FRAC_PI_2;

use vision::Point;

/// Range of size ratios that perspective can cause between adjacent tiles.
const NEIGHBOUR_SIZE_RATIOS: std::ops::Range<f32> = 0.74..1.35;

/// Maps a tile's own plane, where it spans -0.5..0.5 both ways, to the photo. Perspective changes
/// too little across one tile to matter.
#[derive(Clone, Copy, Debug)]
pub(super) struct TilePose {
    pub centre: Point,
    /// The tile's width, along its row.
    pub across: Point,
    /// The tile's height, along its column.
    pub down: Point,
}

/// Returns the unit vector at `angle` radians clockwise from the x axis.
pub(super) fn to_unit_vector(angle: f32) -> Point {
    let (sin, cos) = angle.sin_cos();
    Point::new(cos, sin)
}

impl TilePose {
    pub fn to_photo_point(self, point: Point) -> Point {
        self.centre + self.to_photo_vector(point)
    }

    fn to_photo_vector(self, point: Point) -> Point {
        self.across * point.x + self.down * point.y
    }

    /// Maps a photo `point` into the tile's plane; the inverse of [`Self::to_photo_point`].
    pub fn to_tile_point(self, point: Point) -> Point {
        let (Self { across, down, .. }, Point { x, y }) = (self, point - self.centre);
        Point::new(x * down.y - y * down.x, y * across.x - x * across.y) * self.area().recip()
    }

    fn area(self) -> f32 {
        self.across.x * self.down.y - self.across.y * self.down.x
    }

    /// The side of a square of the same area, in pixels.
    pub fn size(self) -> f32 {
        self.area().sqrt()
    }

    /// Whether the two are close enough in size to be neighbours.
    pub fn has_similar_size(self, other: Self) -> bool {
        NEIGHBOUR_SIZE_RATIOS.contains(&(self.size() / other.size()))
    }

    /// Returns the ratio of the longest to the shortest axis that perspective has caused.
    pub fn measure_stretch(self) -> f32 {
        let mean = self.across.length().powi(2).midpoint(self.down.length().powi(2)) / self.area();
        mean + (mean * mean - 1.0).max(0.0).sqrt()
    }

    pub fn translate(self, offset: Point) -> Self {
        Self { centre: self.to_photo_point(offset), ..self }
    }

    pub fn scale(self, factor: f32) -> Self {
        Self { across: self.across * factor, down: self.down * factor, ..self }
    }

    /// Rotates the pose clockwise by `angle` radians in the table's plane.
    pub fn rotate(self, angle: f32) -> Self {
        let Point { x, y } = to_unit_vector(angle);
        let (across, down) =
            (self.to_photo_vector(Point::new(x, y)), self.to_photo_vector(Point::new(-y, x)));
        Self { across, down, ..self }
    }

    pub fn list_quarter_turns(self) -> [Self; 4] {
        [0.0, 1.0, 2.0, 3.0].map(|quarters| self.rotate(quarters * FRAC_PI_2))
    }

    /// The clockwise rotation from upright in the photo, in radians.
    pub fn angle(self) -> f32 {
        (self.across.y - self.down.x).atan2(self.across.x + self.down.y)
    }

    /// Returns the pose of `other` in this tile's plane, which has no perspective.
    pub fn to_relative_pose(self, other: Self) -> Self {
        let [across, down] =
            [other.across, other.down].map(|side| self.to_tile_point(self.centre + side));
        Self { centre: self.to_tile_point(other.centre), across, down }
    }

    /// Returns the rotation that makes this pose parallel to `other`.
    pub fn measure_angle_to(self, other: Self) -> f32 {
        self.to_relative_pose(other).angle()
    }

    pub fn align_with(self, other: Self) -> Self {
        self.rotate(self.measure_angle_to(other))
    }
}
