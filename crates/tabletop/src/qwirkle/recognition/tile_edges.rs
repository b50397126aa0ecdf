//! Finds the exposed tile sides whose black does not end where that of the nearby tiles does.
//!
//! An occluder that hides a whole tile has its own outline, which does not follow the joint between
//! the tiles. It either cuts into the neighbour's black or leaves some of the hidden tile's visible.
//! This cue works even if the occluder has the table's colour.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use super::grid::TileGrid;
use super::polar::{compute_paint_level, sample_colour};
use super::pose::TilePose;
use super::symbol_fit::SymbolFit;
use crate::qwirkle::tile::GridCell;
use vision::{Frame, Point};

/// The offsets along a side at which its edge is measured, in tiles. There is none at 0, where
/// several symbols leave almost no black rim.
const SCAN_LINES: [f32; 6] = [-0.36, -0.25, -INNER_OFFSET, INNER_OFFSET, 0.25, 0.36];
/// The offset of the two lines that are too far from a corner to be affected by it.
const INNER_OFFSET: f32 = 0.13;
/// Each line is scanned inwards from this distance to the tile's centre, in steps of this size.
const SCAN_START: f32 = 0.9;
const SCAN_STEP: f32 = 0.02;
const SCAN_STEP_COUNT: u8 = 28;
/// The threshold for black, as a fraction of the distance from the tile's black to the table's level.
const BLACK_THRESHOLD: f32 = 0.35;
/// Number of nearest sides that face the same way with which a side is compared. They show the same
/// side face and shadow.
const COMPARED_SIDES: usize = 5;
/// How far an edge may lie inside its reference or differ from it in shape, in tiles.
const EDGE_TOLERANCE: f32 = 0.07;
/// How far it may lie outside its reference, as the shadow in a narrow gap makes it.
const MAX_SHADOW_WIDTH: f32 = 0.15;
/// The edge of a tile that shows no side face and no shadow.
const IDEAL_EDGE: EdgeProfile = [Some(HALF_TILE); 6];
const HALF_TILE: f32 = 0.5;
/// A tile is measured only if it is within this angle of the grid, in radians, and within this
/// distance of its neighbours, in tiles. The edges of loose tiles are not predictable.
const MAX_SKEW: f32 = 0.1;
const MAX_SPACING: f32 = 1.2;
/// The steps in rows and columns to the neighbour at each of [`TilePose::list_quarter_turns`].
const NEIGHBOUR_STEPS: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// For each of [`SCAN_LINES`], the distance from the tile's centre at which its black ends, if known.
type EdgeProfile = [Option<f32>; 6];

/// One side of a tile that faces an empty cell.
struct ExposedSide {
    empty_cell: GridCell,
    /// Index into [`NEIGHBOUR_STEPS`].
    direction: usize,
    edge: EdgeProfile,
}

/// Returns the empty cells that face an irregular tile edge. `get_table_level` gives the paint level
/// of a cell, or `None` if it does not contrast with the tiles.
pub(super) fn find_cells_at_irregular_edges(
    photo: &Frame,
    board: &TileGrid,
    symbols: &BTreeMap<GridCell, &SymbolFit>,
    get_table_level: impl Fn(GridCell) -> Option<f32>,
) -> BTreeSet<GridCell> {
    let mut sides = Vec::new();
    for (&cell, fit) in symbols {
        let Some(pose) = find_aligned_pose(board, cell, fit) else { continue };
        let black = compute_paint_level(fit.black);
        for (direction, facing) in pose.list_quarter_turns().into_iter().enumerate() {
            let empty_cell = step_to_neighbour(cell, direction);
            let Some(table) = get_table_level(empty_cell) else { continue };
            let threshold = black + BLACK_THRESHOLD * (table - black);
            let edge = SCAN_LINES.map(|offset| {
                // A diagonal tile's side face may reach into the lines on its half.
                let diagonal =
                    step_to_neighbour(empty_cell, direction + if offset > 0.0 { 1 } else { 3 });
                let is_clear = offset.abs() <= INNER_OFFSET || !board.tiles.contains_key(&diagonal);
                is_clear.then(|| scan_edge(photo, facing, offset, threshold)).flatten()
            });
            sides.push(ExposedSide { empty_cell, direction, edge });
        }
    }
    sides.iter().filter(|side| side.is_irregular(&sides)).map(|side| side.empty_cell).collect()
}

fn step_to_neighbour(cell: GridCell, direction: usize) -> GridCell {
    let (rows, cols) = NEIGHBOUR_STEPS[direction % 4];
    GridCell { row: cell.row + rows, col: cell.col + cols }
}

/// Returns the grid's pose at the centre of `fit`, or `None` if that tile is damaged or loose.
fn find_aligned_pose(board: &TileGrid, cell: GridCell, fit: &SymbolFit) -> Option<TilePose> {
    let pose = TilePose { centre: fit.pose.centre, ..board.predict_pose(cell)? };
    let skew = (fit.pose.measure_angle_to(pose) + FRAC_PI_4).rem_euclid(FRAC_PI_2) - FRAC_PI_4;
    let neighbours = cell.neighbours();
    let mut neighbours = neighbours.iter().filter_map(|neighbour| board.tiles.get(neighbour));
    let is_touching =
        neighbours.all(|neighbour| fit.pose.to_tile_point(neighbour.centre).length() < MAX_SPACING);
    (fit.is_clean() && skew.abs() < MAX_SKEW && is_touching).then_some(pose)
}

/// Returns the outermost distance along the x axis of `facing` at which the line at `offset` is
/// darker than `threshold`, or `None` if the line leaves the photo.
fn scan_edge(photo: &Frame, facing: TilePose, offset: f32, threshold: f32) -> Option<f32> {
    let mut distance = SCAN_START;
    for _ in 0..SCAN_STEP_COUNT {
        let colour = sample_colour(photo, facing.to_photo_point(Point::new(distance, offset)))?;
        if compute_paint_level(colour) < threshold {
            break;
        }
        distance -= SCAN_STEP;
    }
    Some(distance)
}

impl ExposedSide {
    /// Whether the edge matches neither an ideal tile nor any of the nearest `sides` that face the
    /// same way.
    fn is_irregular(&self, sides: &[Self]) -> bool {
        let is_comparable = |side: &&Self| {
            let mut lines = self.edge.iter().zip(side.edge);
            side.direction == self.direction
                && side.empty_cell != self.empty_cell
                && lines.all(|(own, compared)| own.is_none() || compared.is_some())
        };
        let mut comparable: Vec<_> = sides.iter().filter(is_comparable).collect();
        if comparable.is_empty() {
            return self.is_indented();
        }
        comparable.sort_by_key(|side| {
            (side.empty_cell.row - self.empty_cell.row).pow(2)
                + (side.empty_cell.col - self.empty_cell.col).pow(2)
        });
        let nearest = comparable.iter().take(COMPARED_SIDES).map(|side| side.edge);
        !nearest.chain([IDEAL_EDGE]).any(|reference| self.matches_edge(reference))
    }

    fn matches_edge(&self, reference: EdgeProfile) -> bool {
        let lines = SCAN_LINES.into_iter().zip(self.edge.into_iter().zip(reference));
        let offsets = lines.filter_map(|(offset, (own, reference))| {
            let (own, reference) = (own?, reference?);
            // Seen obliquely, a side face tapers towards a corner that has no neighbouring tile.
            let is_taper = offset.abs() > INNER_OFFSET
                && (HALF_TILE - EDGE_TOLERANCE..reference).contains(&own);
            (!is_taper).then_some(own - reference)
        });
        let min = offsets.clone().fold(f32::INFINITY, f32::min);
        let max = offsets.fold(f32::NEG_INFINITY, f32::max);
        min > -EDGE_TOLERANCE && max < MAX_SHADOW_WIDTH && max - min < EDGE_TOLERANCE
    }

    /// Whether the edge lies inside the tile or is concave, which no side face or shadow causes.
    fn is_indented(&self) -> bool {
        let is_inside = self.edge.iter().flatten().any(|&line| line < HALF_TILE - EDGE_TOLERANCE);
        let [Some(first), _, Some(left), Some(right), _, Some(last)] = self.edge else {
            return is_inside;
        };
        is_inside || first.midpoint(last) - left.midpoint(right) > EDGE_TOLERANCE
    }
}
