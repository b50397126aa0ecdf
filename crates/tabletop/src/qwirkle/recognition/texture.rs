//! Finds the cells that lack the table's grain. Skin can have the colour of wood, but it is smoother.

use std::collections::BTreeSet;

use super::polar::sample_colour;
use super::pose::TilePose;
use crate::qwirkle::tile::GridCell;
use vision::{Colour, Frame, Point, compute_median};

/// Side of the measured patch at a cell's centre, in tiles.
const PATCH_SIDE: f32 = 0.6;
/// The patch is divided into this many blocks per side, each the mean of this many samples per
/// side. Averaging suppresses sensor noise, which skin and table share.
const BLOCKS: usize = 8;
const BLOCK_SAMPLES: usize = 3;
/// Added to the brightness, in levels, so that noise on a dark table does not count as grain.
const DARK_OFFSET: f32 = 40.0;
/// Minimum median [`measure_roughness`] of a table that has a visible grain.
const MIN_TABLE_ROUGHNESS: f32 = 0.012;
/// A cell is smooth below this fraction of that median. Bare wood stays above it.
const MAX_SMOOTH_FRACTION: f32 = 0.36;

/// Returns those of `cells` that are much smoother than most. A plain table has none.
pub(super) fn find_smooth_cells(
    photo: &Frame,
    cells: impl Iterator<Item = (GridCell, TilePose)>,
) -> BTreeSet<GridCell> {
    let measured: Vec<_> =
        cells.filter_map(|(cell, pose)| Some((cell, measure_roughness(photo, pose)?))).collect();
    let table = compute_median(measured.iter().map(|&(_, roughness)| roughness));
    let Some(table) = table.filter(|&table| table > MIN_TABLE_ROUGHNESS) else {
        return BTreeSet::new();
    };
    let smooth =
        measured.into_iter().filter(|&(_, roughness)| roughness < MAX_SMOOTH_FRACTION * table);
    smooth.map(|(cell, _)| cell).collect()
}

/// Returns the mean absolute second difference of the log brightness, which smooth shading does not
/// raise. Returns `None` if the patch is partly outside the photo.
fn measure_roughness(photo: &Frame, pose: TilePose) -> Option<f32> {
    let sample_count = BLOCKS * BLOCK_SAMPLES;
    let to_offset = |index: usize| ((index as f32 + 0.5) / sample_count as f32 - 0.5) * PATCH_SIDE;
    let mut blocks = [[0.0_f32; BLOCKS]; BLOCKS];
    for y in 0..sample_count {
        for x in 0..sample_count {
            let point = pose.to_photo_point(Point::new(to_offset(x), to_offset(y)));
            let Colour([blue, green, red]) = sample_colour(photo, point)?;
            blocks[y / BLOCK_SAMPLES][x / BLOCK_SAMPLES] +=
                (blue + green + red) / 3.0 + DARK_OFFSET;
        }
    }
    let blocks = blocks.map(|row| row.map(f32::ln));
    let mut sum = 0.0;
    for line in 0..BLOCKS {
        for values in [blocks[line], blocks.map(|row| row[line])] {
            sum += values.windows(3).map(|run| (run[0] - 2.0 * run[1] + run[2]).abs()).sum::<f32>();
        }
    }
    Some(sum / (2 * BLOCKS * (BLOCKS - 2)) as f32)
}
