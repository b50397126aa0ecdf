//! The tiles on the table, and their validation against the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::tile::{
    COPIES, GridCell, LineAxis, TILES_IN_GAME, Tile, TileColor, TileShape, find_line_conflict,
};

/// Maximum absolute row or column. No game reaches that far.
pub(crate) const MAX_COORDINATE: i32 = 200;

/// A tile in its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PlacedTile {
    #[serde(flatten)]
    pub cell: GridCell,
    #[serde(flatten)]
    pub tile: Tile,
}

impl fmt::Display for PlacedTile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.tile, self.cell)
    }
}

/// The rule that a set of tiles violates.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BoardError {
    #[error("it has {0} tiles, and a game has {TILES_IN_GAME}")]
    TooMany(usize),
    #[error(
        "the {0} is out of reach: rows and columns run from -{MAX_COORDINATE} to {MAX_COORDINATE}"
    )]
    OutOfRange(PlacedTile),
    #[error("the {} and the {} are in one cell", .0[0], .0[1])]
    Stacked([PlacedTile; 2]),
    #[error("it has a {} and a {}, but a game has either white or purple tiles", .0[0], .0[1])]
    WhiteAndPurple([PlacedTile; 2]),
    #[error("one line has the {} twice ({} and {})", .0[0].tile, .0[0].cell, .0[1].cell)]
    Duplicate([PlacedTile; 2]),
    #[error("the {} and the {} are in one line, but share neither colour nor shape", .0[0], .0[1])]
    Mismatch([PlacedTile; 2]),
    #[error("a game has {COPIES} of each tile, but the {tile} is {}", format_locations(.cells, *.held))]
    FourthCopy { tile: Tile, cells: Vec<GridCell>, held: usize },
    #[error("its tiles lie in separate groups: nothing joins the {} to the {}", .0[0], .0[1])]
    Disconnected([PlacedTile; 2]),
}

fn format_locations(cells: &[GridCell], held: usize) -> String {
    let times = |count| match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{count} times"),
    };
    let list: Vec<_> = cells.iter().map(GridCell::to_string).collect();
    let on_board = format!("on the board {} ({})", times(cells.len()), list.join("; "));
    if held == 0 { on_board } else { format!("{on_board} and in the hand {}", times(held)) }
}

impl BoardError {
    /// Returns the cells that the player should check.
    pub fn list_cells(&self) -> Vec<GridCell> {
        match self {
            Self::TooMany(_) | Self::OutOfRange(_) => Vec::new(),
            Self::Stacked(pair)
            | Self::WhiteAndPurple(pair)
            | Self::Duplicate(pair)
            | Self::Mismatch(pair)
            | Self::Disconnected(pair) => pair.map(|placed| placed.cell).into(),
            Self::FourthCopy { cells, .. } => cells.clone(),
        }
    }
}

/// Returns the `occluded` cells that are connected to one of `tiles`. The others cannot hold a tile.
pub(crate) fn retain_connected_cells(tiles: &[PlacedTile], occluded: &[GridCell]) -> Vec<GridCell> {
    let is_tile = |cell: &GridCell| tiles.iter().any(|placed| placed.cell == *cell);
    let is_linked = |cell: &GridCell| {
        let group = cell.flood_fill(|other| occluded.contains(other));
        group.iter().any(|member| member.neighbours().iter().any(is_tile))
    };
    occluded.iter().copied().filter(is_linked).collect()
}

/// A possibly empty set of tiles that obeys the rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileBoard {
    tiles: BTreeMap<GridCell, Tile>,
    /// Cells that may hold an unknown tile.
    occluded: BTreeSet<GridCell>,
}

impl TileBoard {
    pub fn new(tiles: &[PlacedTile]) -> Result<Self, BoardError> {
        Self::with_occluded(tiles, &[])
    }

    /// Validates `tiles`. The `occluded` cells count as connections between them.
    pub fn with_occluded(tiles: &[PlacedTile], occluded: &[GridCell]) -> Result<Self, BoardError> {
        let mut board = Self::from_components(tiles)?;
        let is_unknown = |&cell: &GridCell| is_in_range(cell) && board.get(cell).is_none();
        board.occluded = occluded.iter().copied().filter(is_unknown).collect();
        board.check_connected()?;
        Ok(board)
    }

    /// Validates every rule except connectivity.
    pub fn from_components(tiles: &[PlacedTile]) -> Result<Self, BoardError> {
        if tiles.len() > TILES_IN_GAME {
            return Err(BoardError::TooMany(tiles.len()));
        }
        let mut board = Self::default();
        for &placed @ PlacedTile { cell, tile } in tiles {
            if !is_in_range(cell) {
                return Err(BoardError::OutOfRange(placed));
            }
            if let Some(tile) = board.tiles.insert(cell, tile) {
                return Err(BoardError::Stacked([PlacedTile { cell, tile }, placed]));
            }
        }
        if let (Some(white), Some(purple)) =
            (board.find_by_colour(TileColor::White), board.find_by_colour(TileColor::Purple))
        {
            return Err(BoardError::WhiteAndPurple([white, purple]));
        }
        board.check_lines()?;
        board.check_copies(&[])?;
        Ok(board)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn get(&self, cell: GridCell) -> Option<Tile> {
        self.tiles.get(&cell).copied()
    }

    /// Iterates over the tiles in row-major order.
    pub fn tiles(&self) -> impl Iterator<Item = PlacedTile> {
        self.tiles.iter().map(|(&cell, &tile)| PlacedTile { cell, tile })
    }

    /// Returns the first tile of `color`.
    pub fn find_by_colour(&self, color: TileColor) -> Option<PlacedTile> {
        self.tiles().find(|placed| placed.tile.color == color)
    }

    /// Iterates over the other tiles of the line through `cell` along `axis`.
    pub fn iter_line_neighbours(
        &self,
        cell: GridCell,
        axis: LineAxis,
    ) -> impl Iterator<Item = PlacedTile> {
        [-1, 1].into_iter().flat_map(move |sign| {
            (1..).map_while(move |steps| {
                let cell = cell.step_along(axis, sign * steps);
                Some(PlacedTile { cell, tile: self.get(cell)? })
            })
        })
    }

    /// Whether the rules for lines allow any tile in the empty `cell`.
    pub fn has_room_at(&self, cell: GridCell) -> bool {
        let lines = LineAxis::BOTH.map(|axis| {
            Vec::from_iter(self.iter_line_neighbours(cell, axis).map(|other| other.tile))
        });
        let fits = |tile| {
            lines
                .iter()
                .all(|line| find_line_conflict(&[line.as_slice(), &[tile]].concat()).is_none())
        };
        TileColor::ALL
            .iter()
            .any(|&color| TileShape::ALL.iter().any(|&shape| fits(Tile { color, shape })))
    }

    /// Whether `cell` is occluded, or a line through it ends at an occluded cell.
    pub fn depends_on_occluded(&self, cell: GridCell) -> bool {
        let is_occluded = |cell| self.occluded.contains(&cell);
        let ends_occluded = |axis, sign: i32| {
            let mut onward = (1..).map(|steps| cell.step_along(axis, sign * steps));
            onward.find(|&next| self.get(next).is_none()).is_some_and(is_occluded)
        };
        is_occluded(cell)
            || LineAxis::BOTH
                .into_iter()
                .any(|axis| ends_occluded(axis, -1) || ends_occluded(axis, 1))
    }

    /// Returns the tiles that are not connected to the largest group.
    pub fn list_detached_tiles(&self) -> Vec<PlacedTile> {
        let mut groups: Vec<BTreeSet<GridCell>> = Vec::new();
        for &cell in self.tiles.keys() {
            if !groups.iter().any(|group| group.contains(&cell)) {
                groups.push(self.find_component(cell));
            }
        }
        let largest = groups.into_iter().rev().max_by_key(BTreeSet::len).unwrap_or_default();
        self.tiles().filter(|placed| !largest.contains(&placed.cell)).collect()
    }

    /// Returns an error if the board and `hand` together have more copies of a tile than a game.
    pub fn check_copies(&self, hand: &[Tile]) -> Result<(), BoardError> {
        for PlacedTile { tile, .. } in self.tiles() {
            let copies = self.tiles().filter(|other| other.tile == tile).map(|other| other.cell);
            let held = hand.iter().filter(|&&other| other == tile).count();
            let cells: Vec<_> = copies.collect();
            if cells.len() + held > COPIES {
                return Err(BoardError::FourthCopy { tile, cells, held });
            }
        }
        Ok(())
    }

    fn check_lines(&self) -> Result<(), BoardError> {
        for (first, axis) in
            self.tiles().flat_map(|placed| LineAxis::BOTH.map(|axis| (placed, axis)))
        {
            match self
                .iter_line_neighbours(first.cell, axis)
                .find(|other| !other.tile.matches(first.tile))
            {
                Some(other) if other.tile == first.tile => {
                    return Err(BoardError::Duplicate([first, other]));
                }
                Some(other) => return Err(BoardError::Mismatch([first, other])),
                None => {}
            }
        }
        Ok(())
    }

    fn find_component(&self, cell: GridCell) -> BTreeSet<GridCell> {
        cell.flood_fill(|cell| self.tiles.contains_key(cell) || self.occluded.contains(cell))
    }

    fn check_connected(&self) -> Result<(), BoardError> {
        let Some(first) = self.tiles().next() else { return Ok(()) };
        let joined = self.find_component(first.cell);
        let apart = self.tiles().find(|placed| !joined.contains(&placed.cell));
        apart.map_or(Ok(()), |other| Err(BoardError::Disconnected([first, other])))
    }
}

pub(crate) fn is_in_range(cell: GridCell) -> bool {
    [cell.row, cell.col]
        .iter()
        .all(|coordinate| (-MAX_COORDINATE..=MAX_COORDINATE).contains(coordinate))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::qwirkle::tile_parser;

    /// Parses `rows` of typed tiles, with commas between cells.
    pub fn parse_rows(rows: &[&str]) -> Vec<PlacedTile> {
        let mut tiles = Vec::new();
        for (row, line) in (0..).zip(rows) {
            for (col, text) in (0..).zip(line.split(',')) {
                let tile = tile_parser::parse_tiles(text).unwrap().pop();
                tiles.extend(tile.map(|tile| PlacedTile { cell: GridCell { row, col }, tile }));
            }
        }
        tiles
    }

    const THREE_RED_CIRCLES: [&str; 3] =
        ["red circle, red square", "red square, red circle, red clover", ", , red circle"];

    #[test]
    fn an_impossible_board_names_the_cause_and_the_tiles() {
        let [top, middle, _] = THREE_RED_CIRCLES;
        let cases: [(&[&str], &str); 6] = [
            (
                &["red circle, red square, blue square"],
                "the red circle (row 0, column 0) and the blue square (row 0, column 2) are in one line, but share neither colour nor shape",
            ),
            (
                &["red circle", "red square", "red circle"],
                "one line has the red circle twice (row 0, column 0 and row 2, column 0)",
            ),
            (
                &["purple star4, white star4"],
                "it has a white star4 (row 0, column 1) and a purple star4 (row 0, column 0), but a game has either white or purple tiles",
            ),
            (
                &["red circle", ", red square"],
                "its tiles lie in separate groups: nothing joins the red circle (row 0, column 0) to the red square (row 1, column 1)",
            ),
            (
                &[top, middle, ", , red circle, red star4", ", , , red circle"],
                "a game has 3 of each tile, but the red circle is on the board 4 times (row 0, column 0; row 1, column 1; row 2, column 2; row 3, column 3)",
            ),
            (&[&"red circle,".repeat(109)], "it has 109 tiles, and a game has 108"),
        ];
        for (rows, message) in cases {
            assert_eq!(TileBoard::new(&parse_rows(rows)).unwrap_err().to_string(), message);
        }
    }

    #[test]
    fn the_hand_counts_towards_a_fourth_copy() {
        let board = TileBoard::new(&parse_rows(&THREE_RED_CIRCLES)).unwrap();
        let check = |hand| board.check_copies(&tile_parser::parse_tiles(hand).unwrap());
        assert_eq!(check("red square, blue circle"), Ok(()));
        let error = check("red square, red square").unwrap_err();
        assert!(error.to_string().ends_with("row 1, column 0) and in the hand twice"), "{error}");
        assert_eq!(check("red circle").unwrap_err().list_cells().len(), 3);
    }

    #[test]
    fn cells_are_distinct_and_in_range() {
        let near = parse_rows(&["red circle"])[0];
        assert_eq!(TileBoard::new(&[near, near]).unwrap_err(), BoardError::Stacked([near, near]));
        for row in [i32::MIN, MAX_COORDINATE + 1, i32::MAX] {
            let far = PlacedTile { cell: GridCell { row, col: 0 }, ..near };
            assert_eq!(TileBoard::new(&[far]).unwrap_err(), BoardError::OutOfRange(far));
        }
    }
}
