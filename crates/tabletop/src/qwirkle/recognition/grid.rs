//! A group of adjacent tiles, and the geometry of its rows and columns.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use super::pose::TilePose;
use super::symbol_fit::{RotationConstraint, SymbolFit};
use crate::qwirkle::tile::{GridCell, TileShape};
use vision::{Frame, Homography, Point, solve_least_squares};

/// Within this angle of the diagonal, in radians, the grid's orientation is ambiguous.
const NEARLY_DIAGONAL: f32 = 0.09;
/// A point this close to a tile's centre along both axes, in tiles, belongs to that tile.
const TILE_RADIUS: f32 = 0.55;
/// A tile's own pose replaces the predicted one if it reduces the misfit to this fraction.
const OWN_POSE_MISFIT_RATIO: f32 = 0.6;
/// A circle with a larger aspect ratio on the table plane is not a symbol.
const MAX_CIRCLE_STRETCH: f32 = 1.2;

/// Each tile has the pose of its own symbol, rotated parallel to the grid.
#[derive(Default)]
pub(super) struct TileGrid {
    pub tiles: BTreeMap<GridCell, TilePose>,
}

fn compute_cell_offset(from: GridCell, to: GridCell) -> Point {
    Point::new((to.col - from.col) as f32, (to.row - from.row) as f32)
}

impl TileGrid {
    pub fn contains_point(&self, point: Point) -> bool {
        self.is_within(TILE_RADIUS, point)
    }

    /// Whether `point` is within `radius` tiles of a tile's centre along both axes.
    pub fn is_within(&self, radius: f32, point: Point) -> bool {
        let mut positions = self.tiles.values().map(|pose| pose.to_tile_point(point));
        positions.any(|Point { x, y }| x.abs().max(y.abs()) < radius)
    }

    /// Returns the empty cells adjacent to the tiles.
    pub fn list_adjacent_cells(&self) -> BTreeSet<GridCell> {
        let around = self.tiles.keys().flat_map(|cell| cell.neighbours());
        around.filter(|cell| !self.tiles.contains_key(cell)).collect()
    }

    /// Whether removing `cell` would disconnect its neighbours.
    pub fn is_cut_vertex(&self, cell: GridCell) -> bool {
        let is_tile =
            |other_cell: &GridCell| *other_cell != cell && self.tiles.contains_key(other_cell);
        let beside: Vec<_> = cell.neighbours().into_iter().filter(is_tile).collect();
        let joined = beside.first().map(|first| first.flood_fill(is_tile)).unwrap_or_default();
        beside.iter().any(|other_cell| !joined.contains(other_cell))
    }

    /// Returns the tile nearest to `point`, and its distance in tiles.
    pub fn find_nearest_tile(&self, point: Point) -> Option<(GridCell, f32)> {
        let distances =
            self.tiles.iter().map(|(&cell, pose)| (cell, pose.to_tile_point(point).length()));
        distances.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Returns the cell that contains `point`, which must be near the grid.
    pub fn find_cell_at(&self, point: Point) -> Option<GridCell> {
        let step_from = |from: GridCell| {
            let Point { x, y } = self.predict_pose(from)?.to_tile_point(point);
            let [rows, cols] = [y, x].map(|steps| i32::from(steps.round() as i16));
            Some(GridCell { row: from.row + rows, col: from.col + cols })
        };
        // The second iteration corrects for perspective.
        step_from(step_from(self.find_nearest_tile(point)?.0)?)
    }

    /// Predicts the pose of `cell` by a distance-weighted affine fit to the tiles. The fit uses
    /// their axes as well as their centres, so a single row or tile is enough.
    pub fn predict_pose(&self, cell: GridCell) -> Option<TilePose> {
        let equations = self.tiles.iter().flat_map(|(&other_cell, pose)| {
            let Point { x, y } = compute_cell_offset(cell, other_cell);
            let weight = (x * x + y * y).max(1.0).recip();
            let weighted = move |value: f32| f64::from(weight * value);
            [
                ([1.0, x, y], pose.centre),
                ([0.0, 1.0, 0.0], pose.across),
                ([0.0, 0.0, 1.0], pose.down),
            ]
            .map(|(factors, point)| (factors.map(weighted), [point.x, point.y].map(weighted)))
        });
        let [centre, across, down] =
            solve_least_squares(equations)?.map(|[x, y]| Point::new(x as f32, y as f32));
        Some(TilePose { centre, across, down })
    }

    /// Fits a tile's symbol in the pose that its neighbours predict, or else in its own.
    pub fn fit_symbol(&self, photo: &Frame, cell: GridCell) -> Option<SymbolFit> {
        let own = *self.tiles.get(&cell)?;
        let expected = TilePose { centre: own.centre, ..self.predict_pose(cell)? };
        let fit = SymbolFit::fit_near(photo, expected, RotationConstraint::AsPosed);
        if fit.as_ref().is_some_and(SymbolFit::is_clean) {
            return fit;
        }
        let max_misfit =
            fit.as_ref().map_or(f32::INFINITY, |fit| OWN_POSE_MISFIT_RATIO * fit.total_misfit());
        let own_fit =
            SymbolFit::fit_near(photo, own.align_with(expected), RotationConstraint::AsPosed);
        let is_oval = |own: &SymbolFit| {
            own.shape() == TileShape::Circle
                && expected.to_relative_pose(own.pose).measure_stretch() > MAX_CIRCLE_STRETCH
        };
        let is_better = |own: &SymbolFit| own.is_clean() || own.total_misfit() < max_misfit;
        own_fit.filter(|own| is_better(own) && !is_oval(own)).or(fit)
    }

    /// Returns the grid numbered from the top left, with its rows as close to horizontal as possible.
    pub fn rotate_upright(&self, photo: &Frame) -> Self {
        let sum = |side: fn(&TilePose) -> Point| {
            self.tiles.values().fold(Point::default(), |sum, pose| sum + side(pose))
        };
        let (across, down) = (sum(|pose| pose.across), sum(|pose| pose.down));
        let angle = TilePose { centre: Point::default(), across, down }.angle();
        // On the diagonal, assume that a long board runs along the frame. A nearly square frame
        // counts as portrait, since that is how phones are held.
        let is_along_frame = |grid: &Self| {
            let GridCell { row, col } = grid.find_last_corner();
            let is_tall = 5 * u64::from(photo.height()) > 4 * u64::from(photo.width());
            let (long, short) = if is_tall { (row, col) } else { (col, row) };
            3 * long > 4 * short
        };
        let [nearest, next] = [0.0, 1.0].map(|further| {
            let quarters = -angle / FRAC_PI_2;
            let quarters = quarters.round() + further * (quarters - quarters.round()).signum();
            (self.rotate(quarters as i32), (angle + quarters * FRAC_PI_2).abs())
        });
        if next.1 < FRAC_PI_4 + NEARLY_DIAGONAL && is_along_frame(&next.0) {
            next.0
        } else {
            nearest.0
        }
    }

    /// Returns the grid with its axes rotated clockwise by `quarters`, and its cells numbered from zero.
    pub fn rotate(&self, quarters: i32) -> Self {
        let turn = |cell: GridCell| {
            (0..quarters.rem_euclid(4))
                .fold(cell, |cell, _| GridCell { row: -cell.col, col: cell.row })
        };
        let cells = || self.tiles.keys().copied().map(turn);
        let top = cells().map(|cell| cell.row).min().unwrap_or(0);
        let left = cells().map(|cell| cell.col).min().unwrap_or(0);
        let cells = cells().map(|cell| GridCell { row: cell.row - top, col: cell.col - left });
        let poses = self.tiles.values().map(|pose| pose.rotate(quarters as f32 * FRAC_PI_2));
        Self { tiles: cells.zip(poses).collect() }
    }

    fn find_last_corner(&self) -> GridCell {
        self.tiles.keys().fold(GridCell { row: 0, col: 0 }, |last, cell| GridCell {
            row: last.row.max(cell.row),
            col: last.col.max(cell.col),
        })
    }

    /// Fits one homography from cells to the photo. It uses the tiles' corners, so a single tile is
    /// enough.
    pub fn fit_homography(&self) -> Option<Homography> {
        let mut pairs = Vec::new();
        for &cell in self.tiles.keys() {
            let pose = self.predict_pose(cell)?;
            let centre = cell.centre();
            let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(Point::from);
            pairs.extend(corners.map(|corner| (centre + corner, pose.to_photo_point(corner))));
        }
        Homography::fit(&pairs)
    }
}
