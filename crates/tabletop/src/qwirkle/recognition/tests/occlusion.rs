//! Tests on real photos with a finger or glare drawn over one tile.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};

use super::Generator;
use super::camera::compute_bounds;
use super::corpus::{LabelledPhoto, TileCounts, find_sample, load_samples};
use crate::qwirkle::recognition::pose::to_unit_vector;
use crate::qwirkle::recognition::read_board;
use crate::qwirkle::tile::GridCell;
use vision::{Colour, Frame, Homography, Point, warp};

/// A tile's side in the test images, in pixels.
const SIDE: f32 = 56.0;
/// From light to dark, as blue, green and red.
const SKINS: [[f32; 3]; 5] = [
    [172.0, 188.0, 232.0],
    [140.0, 165.0, 220.0],
    [125.0, 140.0, 195.0],
    [90.0, 120.0, 170.0],
    [50.0, 70.0, 110.0],
];

/// Maps a point, in tiles from the occluded tile's centre, and the colour beneath it to the new colour.
type Occluder = Box<dyn Fn(Point, Colour) -> Colour>;
type OccluderFactory = fn(&mut Generator) -> Occluder;

/// Draws skin with a round end, `length` tiles long, that darkens towards its edge.
fn draw_skin(length: f32, random: &mut Generator) -> Occluder {
    let skin = Colour(SKINS[random.random_range(0..SKINS.len())]);
    let (radius, axis) =
        (random.random_range(0.35..0.8), to_unit_vector(random.random_range(0.0..TAU)));
    let tip = to_unit_vector(random.random_range(0.0..TAU)) * random.random_range(0.0..0.2);
    Box::new(move |point, under| {
        let along = ((point.x - tip.x) * axis.x + (point.y - tip.y) * axis.y).clamp(0.0, length);
        let out = point.distance_to(tip + axis * along) / radius;
        under.interpolate(
            skin.scale_by(1.0 - 0.15 * out * out),
            (12.0 * (1.0 - out)).clamp(0.0, 1.0),
        )
    })
}

fn draw_fingertip(random: &mut Generator) -> Occluder {
    draw_skin(0.0, random)
}

fn draw_finger(random: &mut Generator) -> Occluder {
    draw_skin(3.0, random)
}

/// Draws glare, ranging from a faint veil to a white spot with a sharp edge.
fn draw_glare(random: &mut Generator) -> Occluder {
    let centre = to_unit_vector(random.random_range(0.0..TAU)) * random.random_range(0.0..0.2);
    let [radius, strength, sharpness] =
        [0.2..0.9, 0.5..1.3, 1.0..6.0].map(|range| random.random_range::<f32, _>(range));
    Box::new(move |point, under| {
        let opacity =
            strength * (-(point.distance_to(centre) / radius).powf(2.0 * sharpness)).exp();
        under.interpolate(Colour([255.0; 3]), opacity.min(1.0))
    })
}

/// Draws a white oval with a sharp edge, like a lamp's reflection on a glossy tile.
fn draw_reflection(random: &mut Generator) -> Occluder {
    let [width, height] = [0.2..0.6, 0.2..0.6].map(|range| random.random_range::<f32, _>(range));
    Box::new(
        move |Point { x, y }, under| {
            if (x / width).hypot(y / height) < 1.0 { Colour([255.0; 3]) } else { under }
        },
    )
}

/// A sample cropped to its board and downscaled.
struct BoardCrop {
    sample: &'static LabelledPhoto,
    photo: Frame,
    to_photo: Homography,
}

impl BoardCrop {
    fn from_sample(sample: &'static LabelledPhoto) -> Self {
        let to_photo = read_board(&sample.photo).unwrap().to_photo;
        let side =
            to_photo.apply(Point::default()).distance_to(to_photo.apply(Point::new(1.0, 0.0)));
        let whole = warp::resize_frame(&sample.photo, SIDE / side).unwrap();
        let to_whole =
            to_photo.then(Homography::from_scale_and_offset(SIDE / side, Point::default()));
        let area = compute_bounds(sample.tiles.keys().map(|cell| to_whole.apply(cell.centre())));
        let area = area.inflate(3.5 * SIDE, 3.5 * SIDE);
        let corner = Point::new(area.left.max(0.0).floor(), area.top.max(0.0).floor());
        let width = area.right.min(whole.width() as f32) - corner.x;
        let height = area.bottom.min(whole.height() as f32) - corner.y;
        let from_part = Homography::from_scale_and_offset(1.0, corner);
        let photo = warp::warp_perspective(&whole, from_part, width as u16, height as u16).unwrap();
        Self {
            sample,
            photo,
            to_photo: to_whole.then(Homography::from_scale_and_offset(1.0, corner * -1.0)),
        }
    }

    fn draw_occluder(&self, occluder: &Occluder, cell: GridCell) -> Frame {
        let (to_cells, width) = (self.to_photo.inverse().unwrap(), self.photo.width() as usize);
        let centre = self.to_photo.apply(cell.centre());
        let mut bytes = self.photo.bgrx().to_vec();
        for (index, pixel) in bytes.chunks_exact_mut(4).enumerate() {
            let point = Point::new((index % width) as f32, (index / width) as f32);
            if point.distance_to(centre) < 4.5 * SIDE {
                let point = to_cells.apply(point) - cell.centre();
                let Colour(channels) = occluder(point, Colour::from_bgrx(pixel));
                pixel[..3].copy_from_slice(&channels.map(|channel| channel.round() as u8));
            }
        }
        Frame::from_bgrx(self.photo.width(), self.photo.height(), bytes).unwrap()
    }

    /// Occludes every `step`th tile in turn, and sums the scores.
    fn score_occlusions(
        &self,
        name: &str,
        kind: OccluderFactory,
        step: usize,
        seed: u64,
    ) -> TileCounts {
        let mut total = TileCounts::default();
        for (seed, &cell) in (seed..).zip(self.sample.tiles.keys()).step_by(step) {
            let photo = self.draw_occluder(&kind(&mut Generator::seed_from_u64(seed)), cell);
            let tally = TileCounts::score_board(&photo, &self.sample.tiles);
            if tally.count_unmarked_errors() > 0 {
                let name = format!("{name}-{}-{seed}", self.sample.name);
                println!("{name} at {cell}: {tally:?}");
                super::sweep::save_failure_image(&name, &photo);
            }
            total += tally;
        }
        total
    }
}

const KINDS: [(&str, OccluderFactory); 4] = [
    ("fingertip", draw_fingertip),
    ("finger", draw_finger),
    ("glare", draw_glare),
    ("reflection", draw_reflection),
];

#[test]
fn no_tile_is_lost_or_misread_under_a_finger_or_glare() {
    for crop in ["move-20.jpg", "turned.jpg"]
        .into_iter()
        .filter_map(find_sample)
        .map(BoardCrop::from_sample)
    {
        for (name, kind) in KINDS {
            let tally = crop.score_occlusions(name, kind, 3, 0);
            assert_eq!(tally.count_unmarked_errors(), 0, "{name}: {tally:?}");
        }
    }
}

#[test]
fn components_are_merged_even_if_the_occluder_matches_the_table() {
    let Some(crop) = find_sample("move-20.jpg").map(BoardCrop::from_sample) else { return };
    let tiles = &crop.sample.tiles;
    let bare = Colour::from_bgrx(crop.photo.bgrx());
    let occluder: Occluder = Box::new(
        move |Point { x, y }, under| if x.abs().max(y.abs()) < 0.56 { bare } else { under },
    );
    let is_joint = |cell: &&GridCell| {
        cell.neighbours().iter().filter(|next| tiles.contains_key(next)).count() > 1
    };
    for &cell in tiles.keys().filter(is_joint) {
        let tally = TileCounts::score_board(&crop.draw_occluder(&occluder, cell), tiles);
        assert_eq!((tally.count_unmarked_errors(), tally.occluded), (0, 1), "{cell}: {tally:?}");
    }
}

/// Prints the measurements in docs/figures.md.
#[test]
#[ignore = "takes a minute"]
fn whole_sweep() {
    let boards =
        load_samples().iter().filter(|sample| sample.tiles.keys().any(|cell| cell.row > 0));
    let crops: Vec<_> = boards.map(BoardCrop::from_sample).collect();
    for (name, kind) in KINDS {
        let mut total = TileCounts::default();
        for (crop, seed) in crops.iter().zip((1000..).step_by(100)) {
            total += crop.score_occlusions(name, kind, 1, seed);
        }
        println!("{name}: {total:?}");
    }
}
