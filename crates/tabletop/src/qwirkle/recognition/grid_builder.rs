//! Groups symbols into grids. A grid grows from tile to tile, so it follows perspective and crooked
//! rows. Every adjacent cell is then checked for a tile that symbol detection missed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::cell_content::{BoardColours, CellContent};
use super::grid::TileGrid;
use super::polar::compute_paint_level;
use super::pose::TilePose;
use super::symbol_fit::{RotationConstraint, SymbolFit};
use crate::qwirkle::tile::{GridCell, TILES_IN_GAME};
use vision::{Colour, Frame};

/// Maximum distance of a tile from its predicted position, in tiles.
const POSITION_TOLERANCE: f32 = 0.38;
/// The same limit for a symbol that clearly differs from the table.
const MAX_POSITION_TOLERANCE: f32 = 0.45;
/// The distances between the centres of tiles that touch, in tiles.
const TOUCHING_DISTANCES: Range<f32> = 0.75..1.25;
/// A symbol within this distance of its predicted position, in tiles, continues the board behind an
/// object.
const IN_LINE_TOLERANCE: f32 = 0.7 * POSITION_TOLERANCE;
/// A symbol overlaps a cell if its centre is within this distance, in tiles, and its size is within
/// these multiples of the cell's.
const MAX_OVERLAP_DISTANCE: f32 = 0.85;
const OVERLAP_SIZE_RATIOS: Range<f32> = 0.65..1.7;
/// A convex symbol larger than this multiple of its predicted size is not a printed symbol.
const MAX_CONVEX_SIZE: f32 = 1.2;

/// Groups `symbols` into grids.
pub(super) fn build_grids(photo: &Frame, symbols: &[SymbolFit]) -> Vec<TileGrid> {
    let mut free = symbols.to_vec();
    // The best seed has a neighbour, which shows the direction of the grid.
    free.sort_by_cached_key(|fit| find_neighbour_direction(fit.pose, symbols).is_none());
    let mut grids: Vec<TileGrid> = Vec::new();
    while !free.is_empty() {
        let mut seed = free.remove(0);
        seed.pose = match find_neighbour_direction(seed.pose, &free) {
            Some(angle) => seed.pose.rotate(angle),
            None => seed.find_pose_by_corners(photo).unwrap_or(seed.pose),
        };
        let (grid, gaps) = GridBuilder::new(photo, &free, &grids).grow(seed);
        free.retain(|fit| {
            !grid.contains_point(fit.pose.centre) && !gaps.contains_point(fit.pose.centre)
        });
        grids.push(grid);
    }

    grids
}

/// Returns the direction of the nearest touching tile, as an angle in the plane of `pose`.
fn find_neighbour_direction(pose: TilePose, symbols: &[SymbolFit]) -> Option<f32> {
    let similar = symbols.iter().filter(|neighbour| pose.has_similar_size(neighbour.pose));
    similar
        .map(|neighbour| pose.to_tile_point(neighbour.pose.centre))
        .filter(|&offset| TOUCHING_DISTANCES.contains(&offset.length()))
        .min_by(|&a, &b| a.length().total_cmp(&b.length()))
        .map(|offset| offset.y.atan2(offset.x))
}

/// A symbol at a cell's predicted position.
struct CellMatch {
    cell: GridCell,
    fit: SymbolFit,
    /// Distance from the predicted position, in tiles.
    distance: f32,
}

impl CellMatch {
    fn new(cell: GridCell, fit: &SymbolFit, expected: TilePose) -> Self {
        let distance = expected.to_tile_point(fit.pose.centre).length();
        Self {
            cell,
            fit: SymbolFit { pose: fit.pose.align_with(expected), ..fit.clone() },
            distance,
        }
    }
}

/// One grid while it grows.
struct GridBuilder<'a> {
    photo: &'a Frame,
    symbols: &'a [SymbolFit],
    other_grids: &'a [TileGrid],
    grid: TileGrid,
    /// The fits of the tiles whose symbols are visible.
    fits: BTreeMap<GridCell, SymbolFit>,
}

impl<'a> GridBuilder<'a> {
    fn new(photo: &'a Frame, symbols: &'a [SymbolFit], other_grids: &'a [TileGrid]) -> Self {
        Self { photo, symbols, other_grids, grid: TileGrid::default(), fits: BTreeMap::new() }
    }

    /// Grows a grid from `seed`. Returns it, and the gaps in it that were mistaken for symbols.
    fn grow(mut self, seed: SymbolFit) -> (TileGrid, TileGrid) {
        self.add_matches(vec![CellMatch {
            cell: GridCell { row: 0, col: 0 },
            fit: seed,
            distance: 0.0,
        }]);
        let mut examined = BTreeSet::new();
        while self.examine_border(&mut examined) {}
        let gaps = self.take_gaps();
        (self.grid, gaps)
    }

    /// Adds `matches` and then their neighbours, closest match first, so that branches of the board
    /// that have drifted apart are not joined at the wrong cell.
    fn add_matches(&mut self, mut matches: Vec<CellMatch>) {
        while let Some(CellMatch { cell, fit, .. }) = matches.pop() {
            if self.try_insert(cell, fit.pose) {
                self.fits.insert(cell, fit);
                matches.extend(self.find_neighbour_matches(cell));
                matches.sort_by(|a, b| b.distance.total_cmp(&a.distance));
            }
        }
    }

    fn try_insert(&mut self, cell: GridCell, pose: TilePose) -> bool {
        let is_free = self.grid.tiles.len() < 2 * TILES_IN_GAME
            && !self.grid.tiles.contains_key(&cell)
            && !self.is_occupied(pose);
        if is_free {
            self.grid.tiles.insert(cell, pose);
        }
        is_free
    }

    fn is_occupied(&self, pose: TilePose) -> bool {
        self.other_grids.iter().chain([&self.grid]).any(|grid| grid.contains_point(pose.centre))
    }

    fn list_empty_neighbours(&self, cell: GridCell) -> impl Iterator<Item = GridCell> {
        cell.neighbours().into_iter().filter(|next| !self.grid.tiles.contains_key(next))
    }

    fn find_neighbour_matches(&self, cell: GridCell) -> Vec<CellMatch> {
        let from = self.grid.tiles.get(&cell).copied();
        let cell_match = |cell| {
            let expected = self.grid.predict_pose(cell)?;
            let similar = self.symbols.iter().filter(|fit| {
                from.iter().chain([&expected]).any(|pose| pose.has_similar_size(fit.pose))
            });
            let (_, fit) = similar
                .map(|fit| (expected.to_tile_point(fit.pose.centre).length(), fit))
                .filter(|&(distance, fit)| {
                    distance < POSITION_TOLERANCE && !self.is_occupied(fit.pose)
                })
                .min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(CellMatch::new(cell, fit, expected))
        };
        self.list_empty_neighbours(cell).filter_map(cell_match).collect()
    }

    fn sample_board_colours(&self) -> BoardColours<'a> {
        let paints = self.fits.values().map(|fit| fit.paint).collect();
        let empty = self
            .grid
            .list_adjacent_cells()
            .into_iter()
            .filter_map(|cell| self.grid.predict_pose(cell));
        BoardColours::new(self.photo, paints, empty)
    }

    /// Returns the lightest black among the nearest tiles with a visible symbol.
    fn find_local_black(&self, cell: GridCell) -> Option<Colour> {
        let within = |steps: i32| {
            let near = self.fits.iter().filter(|(neighbour, _)| {
                (neighbour.row - cell.row).abs() + (neighbour.col - cell.col).abs() == steps
            });
            near.map(|(_, fit)| fit.black)
                .max_by(|&a, &b| compute_paint_level(a).total_cmp(&compute_paint_level(b)))
        };
        within(1).or_else(|| within(2))
    }

    /// Classifies the adjacent cells that are not yet in `examined`. Returns whether the grid grew.
    fn examine_border(&mut self, examined: &mut BTreeSet<GridCell>) -> bool {
        let (before, board_colours) = (self.grid.tiles.len(), self.sample_board_colours());
        let is_in_line = |cell_match: &CellMatch| cell_match.distance < IN_LINE_TOLERANCE;
        for cell in
            self.grid.list_adjacent_cells().into_iter().filter(|&cell| examined.insert(cell))
        {
            let Some((expected, black)) =
                self.grid.predict_pose(cell).zip(self.find_local_black(cell))
            else {
                continue;
            };
            let content = board_colours.classify_cell(expected, black);
            let is_clean = matches!(&content, CellContent::Symbol(fit) if fit.is_clean());
            if !is_clean
                && let Some(cell_match) =
                    self.find_overlapping_symbol(cell, expected, &board_colours)
            {
                self.add_matches(Vec::from_iter(
                    (cell_match.distance < MAX_POSITION_TOLERANCE).then_some(cell_match),
                ));
                continue;
            }
            match content {
                CellContent::Symbol(fit) => {
                    let centre = if fit.is_clean() { fit.pose.centre } else { expected.centre };
                    let fit = SymbolFit { pose: TilePose { centre, ..expected }, ..fit };
                    self.add_matches(vec![CellMatch { cell, fit, distance: 0.0 }]);
                }
                // If the board continues behind an object, a tile lies beneath that object.
                CellContent::Object
                    if !self.find_neighbour_matches(cell).iter().any(is_in_line) => {}
                CellContent::Obscured | CellContent::Object => {
                    if self.try_insert(cell, expected) {
                        self.add_matches(self.find_neighbour_matches(cell));
                    }
                }
                CellContent::Empty => {}
            }
        }
        self.grid.tiles.len() > before
    }

    /// Finds a symbol that overlaps `cell` but is too distant or too large to match it.
    fn find_overlapping_symbol(
        &self,
        cell: GridCell,
        expected: TilePose,
        board_colours: &BoardColours,
    ) -> Option<CellMatch> {
        self.symbols.iter().find_map(|fit| {
            let distance = expected.to_tile_point(fit.pose.centre).length();
            let overlaps = distance < MAX_OVERLAP_DISTANCE
                && OVERLAP_SIZE_RATIOS.contains(&(fit.pose.size() / expected.size()))
                && !self.is_occupied(fit.pose)
                && fit.is_clean()
                && !board_colours.is_table(fit.paint);
            // A spot that is larger than a tile must not distort the grid.
            let is_spot = fit.is_convex() && fit.pose.size() > MAX_CONVEX_SIZE * expected.size();
            let pose = if is_spot { expected } else { fit.pose };
            overlaps.then(|| CellMatch::new(cell, &SymbolFit { pose, ..fit.clone() }, expected))
        })
    }

    /// Removes the enclosed areas of table that were mistaken for square symbols.
    fn take_gaps(&mut self) -> TileGrid {
        let board_colours = self.sample_board_colours();
        let is_gap = |cell: GridCell, found: &SymbolFit| {
            let (expected, black) = (self.grid.predict_pose(cell)?, self.find_local_black(cell)?);
            let pose = TilePose { centre: found.pose.centre, ..expected };
            let fit = SymbolFit::fit_near(self.photo, pose, RotationConstraint::AsPosed);
            Some(fit.is_none_or(|fit| board_colours.is_gap(&fit, expected, black)))
        };
        let gaps = self.fits.iter().filter(|&(&cell, fit)| {
            self.list_empty_neighbours(cell).count() <= 1
                && board_colours.is_table(fit.paint)
                && !self.grid.is_cut_vertex(cell)
                && is_gap(cell, fit) == Some(true)
        });
        let gaps: Vec<GridCell> = gaps.map(|(&cell, _)| cell).collect();
        TileGrid {
            tiles: gaps.iter().filter_map(|cell| self.grid.tiles.remove_entry(cell)).collect(),
        }
    }
}
