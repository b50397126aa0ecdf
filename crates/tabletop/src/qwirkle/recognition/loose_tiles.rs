//! Reads tiles that need not form a grid, as in a hand. Each tile's rotation comes from its own corners.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use super::grid::TileGrid;
use super::pose::TilePose;
use super::symbol_fit::{RotationConstraint, SymbolFit};
use crate::qwirkle::tile::{GridCell, TileShape};
use vision::{Frame, Point};

/// The distances between neighbouring centres in a row, in tiles. Shorter ones overlap, and a whole
/// tile would fit into a longer one.
const ROW_STEPS: std::ops::Range<f32> = 0.7..1.9;
/// Maximum sideways offset of a step, as a fraction of its length along the row.
const MAX_STEP_SLOPE: f32 = 0.4;
/// Maximum distance of a row's tiles from the first tile's axis, in tiles.
const MAX_ROW_OFFSET: f32 = 0.5;
/// Within this angle of its grid, in radians, a square is distinguished from a diamond with confidence.
const MAX_ANGLE_TO_GRID: f32 = 0.2;

/// Returns the tiles of all `grids` from left to right, each with its symbol fit if the symbol is
/// visible.
pub(super) fn fit_loose_tiles(
    photo: &Frame,
    grids: &[TileGrid],
) -> Vec<(TilePose, Option<SymbolFit>)> {
    let mut cells: Vec<_> =
        grids.iter().flat_map(|grid| grid.tiles.iter().map(move |tile| (grid, tile))).collect();
    cells.sort_by(|(_, (_, a)), (_, (_, b))| a.centre.x.total_cmp(&b.centre.x));
    let poses: Vec<TilePose> = cells.iter().map(|(_, (_, pose))| **pose).collect();
    let tile = |(grid, (&cell, &pose)): (&TileGrid, (&GridCell, &TilePose))| {
        let pose = align_with_row(pose, &poses);
        let fit = match SymbolFit::fit_near(photo, pose, RotationConstraint::Any)
            .filter(SymbolFit::is_clean)
        {
            Some(fit) if fit.shape() == TileShape::Circle => Some(fit),
            Some(fit) => match fit.find_pose_by_corners(photo) {
                Some(own) => {
                    SymbolFit::fit_near(photo, own, RotationConstraint::AsPosed).map(|posed| {
                        // A star rotated by 45 degrees resembles a clover.
                        if fit.is_quadrilateral() { posed } else { fit.with_rival(posed.shape()) }
                    })
                }
                None if fit.is_quadrilateral() => {
                    let touching = grid.predict_pose(cell).filter(|_| grid.tiles.len() > 1);
                    resolve_square_or_diamond(photo, &fit, pose, touching)
                }
                None => Some(fit),
            },
            None => grid.fit_symbol(photo, cell),
        };
        (pose, fit)
    };
    cells.into_iter().map(tile).collect()
}

/// Rotates `pose` to point along `row`, or to the right if it is the only tile.
fn align_with_row(pose: TilePose, row: &[TilePose]) -> TilePose {
    let direction = match row {
        [first, .., last] => last.centre - first.centre,
        _ => Point::new(1.0, 0.0),
    };
    let Point { x, y } = pose.to_tile_point(pose.centre + direction);
    pose.rotate(y.atan2(x))
}

/// Distinguishes a square from a diamond when the tile's corners are not visible, using the grid
/// pose `guide`. Without one the result is uncertain, and the tile is assumed parallel to `row`.
fn resolve_square_or_diamond(
    photo: &Frame,
    fit: &SymbolFit,
    row: TilePose,
    guide: Option<TilePose>,
) -> Option<SymbolFit> {
    let measure_skew = |pose: TilePose, to: TilePose| {
        ((pose.measure_angle_to(to) + FRAC_PI_4).rem_euclid(FRAC_PI_2) - FRAC_PI_4).abs()
    };

    let [own, rotated] = [fit.pose, fit.pose.rotate(FRAC_PI_4)];
    let along = guide.unwrap_or(row);
    let pose = if measure_skew(own, along) < measure_skew(rotated, along) { own } else { rotated };
    let fit = SymbolFit::fit_near(photo, pose, RotationConstraint::AsPosed)?;
    let is_certain = guide.is_some() && measure_skew(pose, along) < MAX_ANGLE_TO_GRID;
    Some(if is_certain {
        fit
    } else {
        fit.with_rival(TileShape::Square).with_rival(TileShape::Diamond)
    })
}

/// Returns `poses` as one row, if each lies close to the right of the previous one.
pub(super) fn try_form_row(poses: &[TilePose]) -> Option<TileGrid> {
    let follows = |pair: &[TilePose]| {
        let size = pair[0].size().midpoint(pair[1].size()) / pair[0].size();
        let step = pair[0].to_tile_point(pair[1].centre) * size.recip();
        ROW_STEPS.contains(&step.x) && step.y.abs() < MAX_STEP_SLOPE * step.x
    };
    let [first, last] = [poses.first()?, poses.last()?];
    let is_straight =
        poses.iter().all(|pose| first.to_tile_point(pose.centre).y.abs() < MAX_ROW_OFFSET)
            && first.angle().midpoint(last.angle()).abs() < FRAC_PI_4;
    let cells = (0..).map(|col| GridCell { row: 0, col });
    (is_straight && poses.windows(2).all(follows))
        .then(|| TileGrid { tiles: cells.zip(poses.iter().copied()).collect() })
}
