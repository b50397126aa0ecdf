//! Samples a tile on a polar grid, and sums its paint and its black within any outline.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::outline::{QUARTER_RAYS, RAY_ANGLE, RAYS, Radii, TILE_OUTLINE};
use super::pose::{TilePose, to_unit_vector};
use vision::{Colour, Frame, Point};

/// Samples along each ray.
const RINGS: usize = 22;
/// The radial step, in tile widths.
const RING_WIDTH: f32 = 0.03;
/// The symbol scales that are tried, relative to the nominal size.
const SCALES: [f32; 9] = [0.82, 0.86, 0.9, 0.94, 0.98, 1.02, 1.06, 1.11, 1.16];
/// Colour error from noise and JPEG compression, in levels from 0 to 255.
const NOISE: f32 = 18.0;
/// Maximum squared distance of a paint-black mixture from the line between them, relative to its
/// squared length.
const MAX_OFF_AXIS: f32 = 0.1;
/// Width of the transition from black to paint, as a fraction of the distance between them.
const EDGE_SOFTNESS: f32 = 0.2;
/// Cost reduction for a fully black rim. It is small, since it only breaks ties.
const RIM_BONUS: f32 = 0.05;

pub(super) static DIRECTIONS: LazyLock<[Point; RAYS]> =
    LazyLock::new(|| std::array::from_fn(|ray| to_unit_vector(ray as f32 * RAY_ANGLE)));

/// Returns the distance of `colour` from black, from 0 to 255. Grey, such as glare, counts half.
pub(super) fn compute_paint_level(colour: Colour) -> f32 {
    colour.value().midpoint(colour.chroma())
}

/// Returns the colour of the pixel at the point, or `None` outside the photo.
#[inline]
pub(super) fn sample_colour(photo: &Frame, Point { x, y }: Point) -> Option<Colour> {
    let (column, row) = (x as u32, y as u32);
    (x >= 0.0 && y >= 0.0 && column < photo.width() && row < photo.height()).then(|| {
        let index = row as usize * photo.width() as usize + column as usize;
        Colour::from_bgrx(&photo.bgrx().as_chunks::<4>().0[index])
    })
}

/// Returns the radius of `ring`, in tiles.
pub(super) fn compute_ring_radius(ring: usize) -> f32 {
    (ring as f32 + 0.5) * RING_WIDTH
}

/// Indices into the area sums: paint, black, inside the photo, and total.
pub(super) const PAINT: usize = 0;
pub(super) const BLACK: usize = 1;
pub(super) const IN_PHOTO: usize = 2;
pub(super) const ALL: usize = 3;

/// The best scale and rotation of one outline.
#[derive(Clone, Copy)]
pub(super) struct OutlineFit {
    pub misfit: f32,
    /// The misfit, with ties broken.
    pub cost: f32,
    pub scale: f32,
    /// In rays.
    pub turn: i32,
}

/// A polar integral image: for each ray, the sums from the centre out to each ring. Rays a quarter
/// turn apart are added together. The sums within an outline then take one lookup for each ray.
pub(super) struct PolarSums([[[f32; 4]; RINGS + 2]; QUARTER_RAYS]);

impl PolarSums {
    /// `edge` is the paint threshold, as a fraction of the distance from `black` to `paint`.
    pub fn from_photo(
        photo: &Frame,
        pose: TilePose,
        paint: Colour,
        black: Colour,
        edge: f32,
    ) -> Self {
        // As in `paint_level`, grey counts half.
        let from_black = |colour: Colour| {
            let offset = [0, 1, 2].map(|index| colour.0[index] - black.0[index]);
            offset.map(|channel| channel - (offset[0] + offset[1] + offset[2]) / 6.0)
        };
        let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let paint = from_black(paint);
        let unit = dot(paint, paint).recip();
        let kinds = |colour: Colour| {
            let colour = from_black(colour);
            let along = dot(colour, paint) * unit;
            // Table, skin and glare are not mixtures of this paint and black.
            if dot(colour, colour) * unit - along * along
                > (MAX_OFF_AXIS * (along * along).max(1.0)).max(NOISE * NOISE * unit)
            {
                return [0.0, 0.0, 1.0, 1.0];
            }
            let painted = (0.5 + (along - edge) / EDGE_SOFTNESS).clamp(0.0, 1.0);
            [painted, 1.0 - painted, 1.0, 1.0]
        };
        let mut sums = [[[0.0; 4]; RINGS + 2]; QUARTER_RAYS];
        for (index, &ray) in DIRECTIONS.iter().enumerate() {
            let mut sum = [0.0; 4];
            for ring in 0..RINGS {
                let colour =
                    sample_colour(photo, pose.to_photo_point(ray * compute_ring_radius(ring)));
                let kinds = colour.map_or([0.0, 0.0, 0.0, 1.0], kinds);
                for (kind, total) in sums[index % QUARTER_RAYS][ring + 1].iter_mut().enumerate() {
                    sum[kind] += kinds[kind] * compute_ring_radius(ring);
                    *total += sum[kind];
                }
            }
        }
        Self(sums)
    }

    pub fn sum_outline_area(&self, radii: &Radii, scale: f32, turn: i32) -> [f32; 4] {
        let (before, after) = self.0.split_at(turn.rem_euclid(QUARTER_RAYS as i32) as usize);
        after.iter().chain(before).zip(radii).fold([0.0; 4], |sum, (rings, radii)| {
            let rings_in = (radii * scale / RING_WIDTH).min(RINGS as f32);
            let ring = rings_in as u32;
            let (inner, outer) = (rings[ring as usize], rings[ring as usize + 1]);
            let fraction = rings_in - ring as f32;
            std::array::from_fn(|kind| {
                sum[kind] + inner[kind] + fraction * (outer[kind] - inner[kind])
            })
        })
    }

    pub fn find_best_fit(&self, radii: &Radii, turns: RangeInclusive<i32>) -> OutlineFit {
        let fit = |scale, turn| {
            let [symbol, tile] =
                [radii, &TILE_OUTLINE].map(|radii| self.sum_outline_area(radii, scale, turn));
            let visible_area = (symbol[PAINT] + symbol[BLACK]).max(f32::EPSILON);
            let misfit = (symbol[BLACK] + tile[PAINT] - symbol[PAINT]) / visible_area;
            let rim = (tile[BLACK] - symbol[BLACK]) / (tile[ALL] - symbol[ALL]);
            // A circle fits at any rotation, but the tile's corners are black at only one.
            OutlineFit { misfit, scale, turn, cost: misfit - RIM_BONUS * rim }
        };
        let select_lower_cost = |a: OutlineFit, b: OutlineFit| if b.cost < a.cost { b } else { a };
        // The best rotation barely depends on the scale.
        let turned = turns.map(|turn| fit(1.0, turn)).fold(fit(1.0, 0), select_lower_cost);
        SCALES.map(|scale| fit(scale, turned.turn)).into_iter().fold(turned, select_lower_cost)
    }
}
