//! Finds the cells around a board in which an object, such as a finger, may occlude a tile.
//!
//! Skin can closely resemble wood, so colour is only one of several cues. A small occluder leaves some
//! of the tile's black visible, a large one overlaps the edge of the adjacent tile, and a fingertip or
//! a glare spot differs from the table on all sides. [`tile_edges`] and [`texture`] detect a finger
//! that has the table's colour.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::{FRAC_PI_2, TAU};

use super::grid::TileGrid;
use super::polar::{compute_paint_level, sample_colour};
use super::pose::{TilePose, to_unit_vector};
use super::symbol_fit::SymbolFit;
use super::{texture, tile_edges};
use crate::qwirkle::tile::GridCell;
use vision::{Colour, Frame, Point, compute_median};

/// Maximum distance from the board, in cells, at which an occluded tile is searched for.
const SEARCH_DISTANCE: usize = 3;
/// A cell's colour is the median of the samples at these offsets along each axis, in tiles.
const OFFSETS: [f32; 5] = [-0.2, -0.1, 0.0, 0.1, 0.2];
/// A colour belongs to the table if 1 in this many of the other cells has it.
const COMMON_ON_TABLE: usize = 8;
/// Minimum number of other visible cells needed to estimate the table's colour.
const MIN_TABLE_CELLS: usize = 6;
/// Weight of a brightness difference relative to a tint difference, for a cell darker than the
/// table (as in a shadow) and for a lighter one.
const DARKER_WEIGHT: f32 = 0.04;
const LIGHTER_WEIGHT: f32 = 0.15;
/// Added to every channel, in levels, so that noise on a dark table does not count as tint.
const DARK_NOISE: f32 = 40.0;
/// A cell differs from the table above this constant plus this multiple of the median difference.
const MIN_DIFFERENCE: f32 = 0.02;
const MIN_DIFFERENCE_RATIO: f32 = 2.0;
/// A difference of this many tolerances needs no other cue. A dark plank stays below it.
const CLEAR_DIFFERENCE: f32 = 2.5;
/// The ring on which the table around a cell is sampled: its sample count, its radius in tiles, and
/// the minimum number of samples that must be clear of tiles.
const RING_SAMPLES: u8 = 16;
const RING_RADIUS: f32 = 1.1;
const MIN_RING_SAMPLES: usize = 4;
/// Lighting varies little within the ring, so brightness has more weight there. A spot differs from
/// every ring sample by this many tolerances; wood grain stays below that.
const RING_LIGHTER_WEIGHT: f32 = 0.4;
const MIN_SPOT_DIFFERENCE: f32 = 1.6;
/// Points in the black of a tile's right side, whatever its symbol.
const SIDE: [[f32; 2]; 4] = [[0.4, -0.27], [0.41, -0.18], [0.41, 0.18], [0.4, 0.27]];
/// Samples along each axis in the search for black or paint, and the minimum number that must match.
const SAMPLES_PER_AXIS: i32 = 21;
const MIN_SAMPLES: usize = 3;
/// A symbol spans this fraction of its cell's side. A fragment of it is within this many levels of
/// another tile's paint.
const SYMBOL_SIDE: f32 = 0.8;
const PAINT_TOLERANCE: f32 = 25.0;
/// Distance from a tile's centre to the end of its side face and shadow, in tiles.
const TILE_SIDE_RADIUS: f32 = 0.93;
/// Tolerance on black, as a fraction of the distance from the tiles' black to the table's level.
const BLACK_TOLERANCE: f32 = 0.2;
/// The black cue requires a table that is this many levels lighter, with black in fewer than 1 in
/// this many cells.
const MIN_TABLE_CONTRAST: f32 = 35.0;
const BLACK_RARITY: usize = 4;
/// A tile's edge is measured only against a cell that is this many levels lighter than its black.
const MIN_EDGE_CONTRAST: f32 = 50.0;

/// Detects occlusion in the empty cells within [`SEARCH_DISTANCE`] of a board.
pub(super) struct OcclusionDetector<'a> {
    photo: &'a Frame,
    board: &'a TileGrid,
    detached: &'a [TileGrid],
    cells: BTreeMap<GridCell, (TilePose, Colour)>,
    /// Each cell's difference from the table's colour, in multiples of `tolerance`.
    differences: BTreeMap<GridCell, f32>,
    /// The [`measure_colour_difference`] that the table's own variation can reach.
    tolerance: f32,
}

impl<'a> OcclusionDetector<'a> {
    /// `detached` holds the photo's other tiles, whose cells are excluded.
    pub fn new(photo: &'a Frame, board: &'a TileGrid, detached: &'a [TileGrid]) -> Self {
        let mut near = board.list_adjacent_cells();
        for _ in 1..SEARCH_DISTANCE {
            near.extend(near.clone().into_iter().flat_map(GridCell::neighbours));
        }
        let seen = |cell: GridCell| {
            let pose = board.predict_pose(cell).filter(|_| !board.tiles.contains_key(&cell))?;
            let is_tile = detached.iter().any(|grid| grid.contains_point(pose.centre));
            Some((cell, (pose, sample_centre_colour(photo, pose).filter(|_| !is_tile)?)))
        };
        let cells: BTreeMap<_, _> = near.into_iter().filter_map(seen).collect();
        let mut differences: BTreeMap<_, _> = cells
            .keys()
            .filter_map(|&cell| Some((cell, measure_table_difference(cell, &cells)?)))
            .collect();
        let median_difference = compute_median(differences.values().copied()).unwrap_or_default();
        let tolerance = MIN_DIFFERENCE + MIN_DIFFERENCE_RATIO * median_difference;
        for difference in differences.values_mut() {
            *difference /= tolerance;
        }
        Self { photo, board, detached, cells, differences, tolerance }
    }

    /// Tests a weak occlusion cue, which bare table sometimes triggers.
    pub fn may_be_occluded(&self, cell: GridCell) -> bool {
        let around = self.measure_ring_differences(cell);
        self.is_unlike_table(cell) || (!around.is_empty() && around.iter().all(|&from| from > 1.0))
    }

    fn is_unlike_table(&self, cell: GridCell) -> bool {
        self.differences.get(&cell).is_some_and(|&difference| difference > 1.0)
    }

    /// Returns the cells that may hide a tile. `symbols` holds the recognised tiles, so the board's
    /// other tiles are occluded. `degraded` lists the partly occluded tiles.
    pub fn find_occluded_cells(
        &self,
        symbols: &BTreeMap<GridCell, &SymbolFit>,
        degraded: &[GridCell],
    ) -> BTreeSet<GridCell> {
        let (black, beside) =
            (self.find_cells_with_black(symbols), self.board.list_adjacent_cells());
        let poses = self.cells.iter().map(|(&cell, &(pose, _))| (cell, pose));
        let smooth = texture::find_smooth_cells(self.photo, poses);
        let irregular = self.find_cells_at_irregular_edges(symbols);
        let mut occluded: BTreeSet<_> =
            self.board.tiles.keys().copied().filter(|cell| !symbols.contains_key(cell)).collect();
        occluded.extend(beside.iter().filter(|&cell| {
            black.contains(cell)
                || smooth.contains(cell)
                || irregular.contains(cell)
                || self.differences.get(cell).is_some_and(|&own| own > CLEAR_DIFFERENCE)
                || self.overlaps_adjacent_tile(*cell, symbols)
                || self.is_spot(*cell)
        }));
        // Flood fill: next to an occluded cell, a weaker cue is sufficient.
        let mut next: Vec<_> = occluded.iter().chain(degraded).copied().collect();
        while let Some(from) = next.pop() {
            let onward = from.neighbours().into_iter();
            let hidden = onward.filter(|cell| {
                black.contains(cell)
                    || smooth.contains(cell)
                    || self.is_unlike_table(*cell)
                    || self.has_paint(*cell, symbols)
                    || (!beside.contains(cell) && self.has_dark_rim(*cell))
            });
            next.extend(hidden.filter(|&cell| occluded.insert(cell)));
        }
        occluded
    }

    fn find_cells_at_irregular_edges(
        &self,
        symbols: &BTreeMap<GridCell, &SymbolFit>,
    ) -> BTreeSet<GridCell> {
        let black = compute_median(symbols.values().map(|fit| compute_paint_level(fit.black)));
        tile_edges::find_cells_at_irregular_edges(self.photo, self.board, symbols, |cell| {
            let level = compute_paint_level(self.cells.get(&cell)?.1);
            (level - black? > MIN_EDGE_CONTRAST).then_some(level)
        })
    }

    /// Whether the cell's colour continues in no direction, unlike that of a plank.
    fn is_spot(&self, cell: GridCell) -> bool {
        let around = self.measure_ring_differences(cell);
        around.len() >= MIN_RING_SAMPLES && around.iter().all(|&from| from > MIN_SPOT_DIFFERENCE)
    }

    /// Returns the difference between the cell's colour and each ring sample, in tolerances.
    fn measure_ring_differences(&self, cell: GridCell) -> Vec<f32> {
        let Some(&(pose, own)) = self.cells.get(&cell) else { return Vec::new() };
        let angles = (0..RING_SAMPLES).map(|step| TAU * f32::from(step) / f32::from(RING_SAMPLES));
        let poses =
            angles.map(|angle| pose.translate(to_unit_vector(angle) * RING_RADIUS).scale(0.5));
        let bare = poses.filter(|pose| self.is_clear_of_tiles(pose.centre));
        let around = bare.filter_map(|pose| sample_centre_colour(self.photo, pose));
        around
            .map(|table| {
                measure_colour_difference(own, table, RING_LIGHTER_WEIGHT) / self.tolerance
            })
            .collect()
    }

    /// Whether a fragment of a symbol is visible. Paint that resembles the table is ignored.
    fn has_paint(&self, cell: GridCell, symbols: &BTreeMap<GridCell, &SymbolFit>) -> bool {
        let Some(&(pose, _)) = self.cells.get(&cell) else { return false };
        let table: Vec<_> = self.cells.values().map(|&(_, colour)| colour).collect();
        let Some(table) = Colour::median(&table) else { return false };
        let is_paint = |colour: &Colour| {
            colour.distance(table) > 3.0 * PAINT_TOLERANCE
                && symbols.values().any(|fit| colour.distance(fit.paint) < PAINT_TOLERANCE)
        };
        let colours = list_sample_points(pose.scale(SYMBOL_SIDE))
            .filter_map(|point| sample_colour(self.photo, point));
        colours.filter(is_paint).count() >= MIN_SAMPLES
    }

    /// Glare can make a tile's black as light as the table, but its symbol stays lighter still.
    fn has_dark_rim(&self, cell: GridCell) -> bool {
        let Some(&(pose, own)) = self.cells.get(&cell) else { return false };
        let points = pose
            .list_quarter_turns()
            .map(|side| SIDE.map(|point| side.to_photo_point(point.into())));
        let rim =
            points.as_flattened().iter().filter_map(|&point| sample_colour(self.photo, point));
        compute_median(rim.map(Colour::value))
            .is_some_and(|rim| own.value() - rim > MIN_TABLE_CONTRAST)
    }

    fn is_clear_of_tiles(&self, point: Point) -> bool {
        !self
            .detached
            .iter()
            .chain([self.board])
            .any(|grid| grid.is_within(TILE_SIDE_RADIUS, point))
    }

    /// Whether the cell's colour extends over the black rim of an adjacent tile.
    fn overlaps_adjacent_tile(
        &self,
        cell: GridCell,
        symbols: &BTreeMap<GridCell, &SymbolFit>,
    ) -> bool {
        let Some(&(pose, colour)) = self.cells.get(&cell) else { return false };
        cell.neighbours().iter().filter_map(|next| symbols.get(next)).any(|fit| {
            let offset = pose.centre - fit.pose.centre;
            let Point { x, y } = pose.to_tile_point(pose.centre + offset);
            let quarters = (y.atan2(x) / FRAC_PI_2).round();
            let facing = TilePose { centre: fit.pose.centre, ..pose }.rotate(quarters * FRAC_PI_2);
            let is_over = |sample: &Colour| {
                2.0 * sample.distance(colour)
                    < sample.distance(fit.black).min(sample.distance(fit.paint))
            };
            let side = SIDE.iter().filter_map(|&point| {
                sample_colour(self.photo, facing.to_photo_point(point.into()))
            });
            colour.distance(fit.black) > MIN_TABLE_CONTRAST && side.filter(is_over).count() >= 2
        })
    }

    /// Returns the cells with black pixels that belong to no known tile.
    fn find_cells_with_black(
        &self,
        symbols: &BTreeMap<GridCell, &SymbolFit>,
    ) -> BTreeSet<GridCell> {
        let black = compute_median(symbols.values().map(|fit| compute_paint_level(fit.black)));
        let table =
            compute_median(self.cells.values().map(|&(_, colour)| compute_paint_level(colour)));
        let levels = black.zip(table).filter(|(black, table)| table - black > MIN_TABLE_CONTRAST);
        let Some((black, table)) = levels else { return BTreeSet::new() };
        let is_black = |&point: &Point| {
            let level = sample_colour(self.photo, point).map(compute_paint_level);
            level.is_some_and(|level| (level - black).abs() < BLACK_TOLERANCE * (table - black))
        };
        let has_black = |pose: TilePose| {
            let black = list_sample_points(pose.scale(0.94)).filter(is_black);
            black.filter(|&point| self.is_clear_of_tiles(point)).nth(MIN_SAMPLES - 1).is_some()
        };
        let found = self.cells.iter().filter(|(_, (pose, _))| has_black(*pose));
        let found: BTreeSet<_> = found.map(|(&cell, _)| cell).collect();
        if BLACK_RARITY * found.len() < self.cells.len() { found } else { BTreeSet::new() }
    }
}

fn list_sample_points(pose: TilePose) -> impl Iterator<Item = Point> {
    let steps =
        || (0..SAMPLES_PER_AXIS).map(|step| step as f32 / (SAMPLES_PER_AXIS - 1) as f32 - 0.5);
    steps().flat_map(move |y| steps().map(move |x| pose.to_photo_point(Point::new(x, y))))
}

/// Returns the median colour at the centre of `pose`, or `None` if most of it is outside the photo.
fn sample_centre_colour(photo: &Frame, pose: TilePose) -> Option<Colour> {
    let points = OFFSETS.map(|y| OFFSETS.map(|x| pose.to_photo_point(Point::new(x, y))));
    let points = points.as_flattened();
    let colours: Vec<_> = points.iter().filter_map(|&point| sample_colour(photo, point)).collect();
    Colour::median(&colours).filter(|_| 2 * colours.len() > points.len())
}

/// Returns the distance from the cell's colour to the nearest common table colour. Adjacent cells
/// are excluded, since the same finger may cover them.
fn measure_table_difference(
    cell: GridCell,
    cells: &BTreeMap<GridCell, (TilePose, Colour)>,
) -> Option<f32> {
    let is_distant = |other_cell: &GridCell| {
        (other_cell.row - cell.row).abs().max((other_cell.col - cell.col).abs()) > 1
    };
    let (_, own) = *cells.get(&cell)?;
    let others = cells.iter().filter(|(other_cell, _)| is_distant(other_cell));
    let mut differences: Vec<_> = others
        .map(|(_, &(_, table))| measure_colour_difference(own, table, LIGHTER_WEIGHT))
        .collect();
    differences.sort_by(f32::total_cmp);
    (differences.len() >= MIN_TABLE_CELLS).then(|| differences[differences.len() / COMMON_ON_TABLE])
}

/// Compares the logarithms of the channels, which a lighting change shifts equally.
fn measure_colour_difference(colour: Colour, table: Colour, lighter_weight: f32) -> f32 {
    let ratios = [0, 1, 2]
        .map(|channel| ((colour.0[channel] + DARK_NOISE) / (table.0[channel] + DARK_NOISE)).ln());
    let brightness = ratios.iter().sum::<f32>() / 3.0;
    let tint: f32 = ratios.iter().map(|ratio| (ratio - brightness).powi(2)).sum();
    tint.sqrt().hypot(brightness * if brightness < 0.0 { DARKER_WEIGHT } else { lighter_weight })
}
