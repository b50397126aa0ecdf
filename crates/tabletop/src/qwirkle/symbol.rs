//! The colours and outlines with which symbols are drawn, in annotated photos and on the page.

use std::f32::consts::TAU;

use super::tile::{TileColor, TileShape};

/// Returns the display colour as `0xrrggbb`.
pub(crate) fn to_rgb(color: TileColor) -> u32 {
    match color {
        TileColor::Red => 0xee3341,
        TileColor::Orange => 0xff8a1f,
        TileColor::Yellow => 0xf9e231,
        TileColor::Green => 0x2dbb55,
        TileColor::Blue => 0x2b8cff,
        TileColor::Purple => 0x9b5de5,
        TileColor::White => 0xf5f5f2,
    }
}

/// Returns the vertices of `shape` on a tile that is the unit square.
pub(crate) fn build_outline(shape: TileShape) -> Vec<[f32; 2]> {
    let corners = match shape {
        TileShape::Circle => build_ring(48, 0.0, &[0.35]),
        TileShape::Square => build_ring(4, 0.125, &[0.42]),
        TileShape::Diamond => build_ring(4, 0.0, &[0.41]),
        TileShape::Clover => build_clover(),
        TileShape::Star4 => build_ring(8, 0.125, &[0.5, 0.16]),
        TileShape::Star8 => build_ring(16, 0.0, &[0.42, 0.19]),
    };
    corners.into_iter().map(|corner| corner.map(|coordinate| coordinate + 0.5)).collect()
}

fn from_polar(turns: f32, radius: f32) -> [f32; 2] {
    [radius * (turns * TAU).cos(), radius * (turns * TAU).sin()]
}

/// Returns `corners` vertices at equal angles from `start` (in turns), cycling through `radii`.
fn build_ring(corners: u8, start: f32, radii: &[f32]) -> Vec<[f32; 2]> {
    let angles = (0..corners).map(|corner| start + f32::from(corner) / f32::from(corners));
    angles.zip(radii.iter().cycle()).map(|(turns, &radius)| from_polar(turns, radius)).collect()
}

/// Returns four round leaves, each followed by the notch before the next.
fn build_clover() -> Vec<[f32; 2]> {
    let leaf = |turns: f32| {
        let [x, y] = from_polar(turns, 0.255);
        let rim = (-8..=8_i8).map(move |step| from_polar(turns + f32::from(step) / 25.0, 0.15));
        rim.map(move |[right, down]| [x + right, y + down])
            .chain([from_polar(turns + 0.125, 0.135)])
    };
    [0.0, 0.25, 0.5, 0.75].into_iter().flat_map(leaf).collect()
}
