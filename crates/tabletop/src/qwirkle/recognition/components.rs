//! Merges the components of a board that an occluder has split by hiding the tiles between them.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::FRAC_PI_2;

use super::grid::TileGrid;
use super::occlusion::OcclusionDetector;
use super::pose::TilePose;
use super::symbol_fit::{RotationConstraint, SymbolFit};
use crate::qwirkle::tile::GridCell;
use vision::{Frame, Point};

/// Maximum offset of a component from the board's cells along each axis, in tiles, and its maximum
/// rotation, in radians.
const MAX_OFFSET: f32 = 0.35;
const MAX_TURN: f32 = 0.25;
/// Components further apart than this many tiles are not compared.
const MAX_DISTANCE: f32 = 6.5;
/// Number of a component's nearest tiles that are tried for alignment, since the occluder may have
/// distorted some.
const MAX_ANCHOR_TILES: usize = 4;
/// Path cost of a cell that appears occluded, and of one that appears bare. Two cells always cost
/// more than one, since a plank can appear occluded.
const OCCLUDED_COST: usize = 3;
const BARE_COST: usize = 5;
/// Maximum path cost to a component. It is lower for a single tile, which is more often a spare.
const MAX_COST: usize = 3 * BARE_COST;
const MAX_LONE_TILE_COST: usize = BARE_COST + OCCLUDED_COST;

/// Merges each grid of `detached` that aligns with the board's cells into `board`. Returns the
/// cells that may connect them as photo coordinates, which stay valid when the cells are
/// renumbered.
pub(super) fn merge_components(
    photo: &Frame,
    board: &mut TileGrid,
    detached: &mut Vec<TileGrid>,
) -> Vec<Point> {
    let mut bridges = Vec::new();
    loop {
        let paths = detached.iter().enumerate().filter_map(|(index, component)| {
            let component = align_to_board(board, component, photo)?;
            Some((index, BridgePath::find(board, &component, detached, photo)?, component))
        });
        let Some((index, path, component)) = paths.min_by_key(|(_, path, _)| path.cost) else {
            return bridges;
        };
        detached.remove(index);
        board.tiles.extend(component.tiles);
        bridges
            .extend(path.cells.iter().filter_map(|&cell| Some(board.predict_pose(cell)?.centre)));
    }
}

/// Renumbers `component` in the board's coordinates. Returns `None` if it is not aligned with them.
fn align_to_board(board: &TileGrid, component: &TileGrid, photo: &Frame) -> Option<TileGrid> {
    let distances = component
        .tiles
        .iter()
        .filter_map(|(&anchor, pose)| Some((anchor, board.find_nearest_tile(pose.centre)?.1)));
    let mut nearest: Vec<_> = distances.filter(|&(_, distance)| distance < MAX_DISTANCE).collect();
    nearest.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut tried = nearest.into_iter().take(MAX_ANCHOR_TILES);
    let mut component =
        tried.find_map(|(anchor, _)| align_by_anchor(anchor, board, component, photo))?;
    component.tiles.retain(|cell, _| !board.tiles.contains_key(cell));
    Some(component)
}

/// Renumbers `component` using its tile at `anchor` as the reference.
fn align_by_anchor(
    anchor: GridCell,
    board: &TileGrid,
    component: &TileGrid,
    photo: &Frame,
) -> Option<TileGrid> {
    let centre = component.tiles[&anchor].centre;
    let cell = board.find_cell_at(centre).filter(|cell| !board.tiles.contains_key(cell))?;
    let expected = board.predict_pose(cell)?;
    let Point { x, y } = expected.to_tile_point(centre);
    if x.abs().max(y.abs()) > MAX_OFFSET || !expected.has_similar_size(component.tiles[&anchor]) {
        return None;
    }
    let tiles: BTreeMap<_, _> = if component.tiles.len() == 1 {
        // A single tile's pose does not give the direction of its edges, so require a clean symbol
        // in the board's orientation.
        let pose = TilePose { centre, ..expected };
        SymbolFit::fit_near(photo, pose, RotationConstraint::AsPosed)
            .filter(SymbolFit::is_clean)?;
        [(cell, pose)].into()
    } else {
        let angle = component.predict_pose(anchor)?.measure_angle_to(expected);
        let quarters = (angle / FRAC_PI_2).round();
        if (angle - quarters * FRAC_PI_2).abs() > MAX_TURN {
            return None;
        }
        let component = component.rotate(quarters as i32);
        let (anchor, _) = component.find_nearest_tile(centre)?;
        let moved = |source: GridCell| GridCell {
            row: source.row - anchor.row + cell.row,
            col: source.col - anchor.col + cell.col,
        };
        component.tiles.into_iter().map(|(source, pose)| (moved(source), pose)).collect()
    };
    Some(TileGrid { tiles })
}

/// The empty cells that may connect two components.
struct BridgePath {
    cost: usize,
    cells: Vec<GridCell>,
}

impl BridgePath {
    /// Finds the cells of the cheapest path, and of any path that would be as cheap if one more of
    /// its cells were occluded.
    fn find(
        board: &TileGrid,
        component: &TileGrid,
        detached: &[TileGrid],
        photo: &Frame,
    ) -> Option<Self> {
        let both = board.tiles.iter().chain(&component.tiles).map(|(&cell, &pose)| (cell, pose));
        let both = TileGrid { tiles: both.collect() };
        if board.list_adjacent_cells().iter().any(|cell| component.tiles.contains_key(cell)) {
            return Some(Self { cost: 0, cells: Vec::new() });
        }
        let around = OcclusionDetector::new(photo, &both, detached);
        let cost =
            |&cell: &GridCell| if around.may_be_occluded(cell) { OCCLUDED_COST } else { BARE_COST };
        let [outward, inward] =
            [board, component].map(|from| compute_path_costs(from, &both, cost));
        let through: Vec<_> = outward
            .iter()
            .filter_map(|(cell, out)| Some((*cell, out + inward.get(cell)? - cost(cell))))
            .collect();
        let limit = if component.tiles.len() == 1 { MAX_LONE_TILE_COST } else { MAX_COST };
        let min_cost =
            through.iter().map(|&(_, cost)| cost).min().filter(|&min_cost| min_cost <= limit)?;
        let close =
            through.into_iter().filter(|&(_, cost)| cost <= min_cost + BARE_COST - OCCLUDED_COST);
        Some(Self { cost: min_cost, cells: close.map(|(cell, _)| cell).collect() })
    }
}

/// Runs Dijkstra's algorithm from `from` over the empty cells. Returns each reachable cell's path
/// cost, including that cell.
fn compute_path_costs(
    from: &TileGrid,
    occupied: &TileGrid,
    cost: impl Fn(&GridCell) -> usize,
) -> BTreeMap<GridCell, usize> {
    let mut costs = BTreeMap::new();
    let mut next: BTreeSet<_> =
        from.list_adjacent_cells().into_iter().map(|cell| (cost(&cell), cell)).collect();
    while let Some((path_cost, cell)) =
        next.pop_first().filter(|&(path_cost, _)| path_cost <= MAX_COST)
    {
        if !occupied.tiles.contains_key(&cell) && !costs.contains_key(&cell) {
            costs.insert(cell, path_cost);
            next.extend(cell.neighbours().map(|onward| (path_cost + cost(&onward), onward)));
        }
    }
    costs
}
