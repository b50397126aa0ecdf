//! The outlines of the six symbols, as distances from their centre along rays.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use super::pose::to_unit_vector;
use crate::qwirkle::tile::TileShape;
use vision::Point;

/// Number of rays in a quarter turn, the period of every outline.
pub(super) const QUARTER_RAYS: usize = 24;
pub(super) const RAYS: usize = 4 * QUARTER_RAYS;
/// The angle from one ray to the next.
pub(super) const RAY_ANGLE: f32 = TAU / RAYS as f32;

/// An outline's radius along each ray of a quarter turn, in tiles.
pub(super) type Radii = [f32; QUARTER_RAYS];

/// In the order of [`TileShape::ALL`].
pub(super) static SYMBOL_OUTLINES: LazyLock<[Radii; 6]> =
    LazyLock::new(|| TileShape::ALL.map(|shape| compute_radii(get_octant_vertices(shape))));

/// The tile's outline, minus a margin for symbols that are printed off centre.
pub(super) static TILE_OUTLINE: LazyLock<Radii> =
    LazyLock::new(|| compute_radii(&[[0.47, 0.0], [0.47, 0.47]]));

/// Returns one eighth of the outline, from the tile's axis to its diagonal. The rest follows by
/// symmetry.
fn get_octant_vertices(shape: TileShape) -> &'static [[f32; 2]] {
    match shape {
        TileShape::Circle => {
            &[[0.4, 0.0], [0.392, 0.078], [0.37, 0.153], [0.333, 0.222], [0.283; 2]]
        }
        TileShape::Square => &[[0.308, 0.0], [0.308; 2]],
        TileShape::Diamond => &[[0.436, 0.0], [0.218; 2]],
        TileShape::Clover => {
            &[[0.435, 0.0], [0.415, 0.08], [0.37, 0.13], [0.29, 0.155], [0.2, 0.145], [0.125; 2]]
        }
        TileShape::Star4 => &[[0.185, 0.0], [0.37; 2]],
        TileShape::Star8 => &[[0.44, 0.0], [0.185, 0.077], [0.311; 2]],
    }
}

fn compute_radii(corners: &[[f32; 2]]) -> Radii {
    let cross = |a: Point, b: Point| a.x * b.y - a.y * b.x;
    std::array::from_fn(|ray| {
        let ray = to_unit_vector(ray.min(QUARTER_RAYS - ray) as f32 * RAY_ANGLE);
        let next = corners[1..corners.len() - 1].iter();
        let side = next.take_while(|&&corner| cross(corner.into(), ray) > 0.0).count();
        let (from, to) = (Point::from(corners[side]), Point::from(corners[side + 1]));
        cross(from, to - from) / cross(ray, to - from)
    })
}
