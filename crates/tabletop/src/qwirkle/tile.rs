//! Tiles, the cells that they lie in, and the rule for one line.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use vision::Point;

/// How many of each tile a game has.
pub(crate) const COPIES: usize = 3;
/// The most tiles that a player holds.
pub(crate) const HAND_SIZE: usize = 6;
/// The length of a complete line, and so the number of colours and of shapes in a game.
pub(crate) const FULL_LINE: usize = 6;
/// How many tiles a game has.
pub(crate) const TILES_IN_GAME: usize = COPIES * FULL_LINE * FULL_LINE;

/// A game has six of these; some editions replace purple with white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TileColor {
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
    White,
}

impl TileColor {
    pub const ALL: [Self; 7] =
        [Self::Red, Self::Orange, Self::Yellow, Self::Green, Self::Blue, Self::Purple, Self::White];

    pub fn name(self) -> &'static str {
        ["red", "orange", "yellow", "green", "blue", "purple", "white"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TileShape {
    Circle,
    Square,
    Diamond,
    Clover,
    Star4,
    Star8,
}

impl TileShape {
    pub const ALL: [Self; 6] =
        [Self::Circle, Self::Square, Self::Diamond, Self::Clover, Self::Star4, Self::Star8];

    pub fn name(self) -> &'static str {
        ["circle", "square", "diamond", "clover", "star4", "star8"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Tile {
    pub color: TileColor,
    pub shape: TileShape,
}

impl Tile {
    /// Whether the two may lie in one line: they share their colour or their shape, but not both.
    pub fn matches(self, other: Self) -> bool {
        (self.color == other.color) != (self.shape == other.shape)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.color.name(), self.shape.name())
    }
}

/// Returns the indices of the first two tiles that cannot share a line. Without such a pair, `line`
/// has one colour or one shape, no duplicate, and at most six tiles.
pub(crate) fn find_line_conflict(line: &[Tile]) -> Option<(usize, usize)> {
    (0..line.len())
        .flat_map(|second| (0..second).map(move |first| (first, second)))
        .find(|&(first, second)| second >= FULL_LINE || !line[first].matches(line[second]))
}

/// A position on the table. Rows increase downwards and columns to the right, so cells sort in
/// row-major order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct GridCell {
    pub row: i32,
    pub col: i32,
}

impl GridCell {
    /// Returns the cell `steps` further along `axis`.
    pub fn step_along(self, axis: LineAxis, steps: i32) -> Self {
        match axis {
            LineAxis::Row => Self { col: self.col + steps, ..self },
            LineAxis::Column => Self { row: self.row + steps, ..self },
        }
    }

    /// The centre in the plane in which each cell is a unit square.
    pub fn centre(self) -> Point {
        Point::new(self.col as f32 + 0.5, self.row as f32 + 0.5)
    }

    pub fn neighbours(self) -> [Self; 4] {
        [(LineAxis::Column, -1), (LineAxis::Row, -1), (LineAxis::Row, 1), (LineAxis::Column, 1)]
            .map(|(axis, steps)| self.step_along(axis, steps))
    }

    /// Returns the 4-connected cells reachable from this one for which `is_filled` holds.
    pub fn flood_fill(self, is_filled: impl Fn(&Self) -> bool) -> BTreeSet<Self> {
        let (mut joined, mut next) = (BTreeSet::new(), vec![self]);
        while let Some(cell) = next.pop() {
            if is_filled(&cell) && joined.insert(cell) {
                next.extend(cell.neighbours());
            }
        }
        joined
    }
}

impl fmt::Display for GridCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

/// The direction of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineAxis {
    Row,
    Column,
}

impl LineAxis {
    pub const BOTH: [Self; 2] = [Self::Row, Self::Column];

    pub fn to_perpendicular(self) -> Self {
        match self {
            Self::Row => Self::Column,
            Self::Column => Self::Row,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::TileColor::*;
    use super::TileShape::*;
    use super::*;

    #[test]
    fn a_line_has_one_colour_or_one_shape_and_no_tile_twice() {
        let find_conflict_in = |line: &[(TileColor, TileShape)]| {
            find_line_conflict(
                &line.iter().map(|&(color, shape)| Tile { color, shape }).collect::<Vec<_>>(),
            )
        };
        assert_eq!(find_conflict_in(&TileShape::ALL.map(|shape| (Red, shape))), None);
        assert_eq!(find_conflict_in(&[(Red, Star4), (White, Star4), (Blue, Star4)]), None);
        assert_eq!(find_conflict_in(&[(Red, Star4), (Blue, Star8)]), Some((0, 1)));
        assert_eq!(find_conflict_in(&[(Red, Star4), (Red, Circle), (Blue, Circle)]), Some((0, 2)));
        assert_eq!(find_conflict_in(&[(Red, Star4), (Red, Circle), (Red, Star4)]), Some((0, 2)));
        assert_eq!(find_conflict_in(&TileColor::ALL.map(|color| (color, Clover))), Some((0, 6)));
    }

    #[test]
    fn names_match_the_json() {
        for color in TileColor::ALL {
            assert_eq!(serde_json::json!(color), color.name());
        }
        for shape in TileShape::ALL {
            assert_eq!(serde_json::json!(shape), shape.name());
        }
    }
}
