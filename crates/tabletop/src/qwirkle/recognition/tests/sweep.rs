//! Seeded trials. A few seeds run as tests; `whole_sweep` runs many and prints the totals.

use std::f32::consts::TAU;
use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Generator;
use super::camera::{CameraConditions, compute_bounds};
use super::composite::{Background, Composite, Edition, create_pose, perturb_board};
use super::corpus::{TileCounts, TileMap, load_samples};
use crate::qwirkle::recognition::pose::{TilePose, to_unit_vector};
use crate::qwirkle::recognition::{read_board, read_hand};
use crate::qwirkle::tile::{FULL_LINE, HAND_SIZE, Tile, TileColor, TileShape};
use vision::{Colour, Frame, Point};

/// The generated image, its score, and a description of its parameters.
type TrialResult = (Frame, TileCounts, String);
type TrialFunction = fn(&Edition, &mut Generator) -> TrialResult;

fn rephotograph_sample(conditions: CameraConditions, random: &mut Generator) -> TrialResult {
    let sample = load_samples().choose(random).unwrap();
    let mut subject = sample.photo.bounds();
    if random.random() {
        let reading = read_board(&sample.photo).unwrap();
        let corners = sample.tiles.keys().flat_map(|cell| {
            [-0.3, 1.3].map(|out| Point::new(cell.col as f32 + out, cell.row as f32 + out))
        });
        subject = compute_bounds(corners.map(|corner| reading.to_photo.apply(corner)));
    }
    let photo = conditions.take_photo(&sample.photo, subject, random);
    let tally = TileCounts::score_board(&photo, &sample.tiles);
    (photo, tally, format!("{} {conditions:.2?}", sample.name))
}

fn score_angled_photo(_: &Edition, random: &mut Generator) -> TrialResult {
    rephotograph_sample(CameraConditions::generate_angled(random), random)
}

fn score_harsh_photo(_: &Edition, random: &mut Generator) -> TrialResult {
    rephotograph_sample(CameraConditions::generate_harsh(random), random)
}

fn photograph_board(
    composite: &Composite,
    board: &TileMap,
    conditions: CameraConditions,
    random: &mut Generator,
) -> TrialResult {
    let composite = composite.to_frame();
    let photo = conditions.take_photo(&composite, composite.bounds(), random);
    let tally = TileCounts::score_board(&photo, board);
    (photo, tally, format!("{conditions:.2?}"))
}

fn score_rearranged_board(edition: &Edition, random: &mut Generator) -> TrialResult {
    let board = edition.generate_board(*[2, 5, 20, 50, 80, 95].choose(random).unwrap(), random);
    let background = *Background::ALL.choose(random).unwrap();
    let composite = Composite::new(edition, &perturb_board(&board, random), background, random);
    photograph_board(&composite, &board, CameraConditions::generate_harsh(random), random)
}

/// Scores a board with a glare spot or a fingertip on one tile.
fn score_occluded_board(edition: &Edition, random: &mut Generator) -> TrialResult {
    let board = edition.generate_board(25, random);
    let tiles = perturb_board(&board, random);
    let mut composite =
        Composite::new(edition, &tiles, *Background::ALL[..3].choose(random).unwrap(), random);
    let tile = tiles.choose(random).unwrap().0;
    let spot = tile
        .translate(to_unit_vector(random.random_range(0.0..TAU)) * random.random_range(0.0..0.4));
    let from_middle = |point: Point| 2.0 * point.x.hypot(point.y);
    if random.random() {
        composite.paint(spot.scale(random.random_range(0.8..1.6)), |point, under| {
            under
                .interpolate(Colour([245.0; 3]), (1.4 * (1.0 - from_middle(point))).clamp(0.0, 1.0))
        });
    } else {
        let finger = spot.rotate(random.random_range(0.0..TAU)).scale(2.0);
        composite.paint(finger, |Point { x, y }, under| {
            if x.min(0.0).hypot(y) < 0.15 { Colour([125.0, 140.0, 195.0]) } else { under }
        });
    }
    photograph_board(&composite, &board, CameraConditions::generate_angled(random), random)
}

/// Generates a row of one to six tiles with gaps, each rotated by up to 25 degrees.
pub fn generate_loose_row(edition: &Edition, random: &mut Generator) -> Vec<(TilePose, Tile)> {
    let (looseness, mut x) = (random.random_range(0.0..1.0_f32), 0.0);
    let count = random.random_range(1..=HAND_SIZE);
    let tile = |_| {
        let color = *TileColor::ALL[..FULL_LINE].choose(random).unwrap();
        let tile =
            edition.adapt_tile(Tile { color, shape: *TileShape::ALL.choose(random).unwrap() });
        x += 1.03 + looseness * random.random_range(0.3..0.8);
        let [y, turn] =
            [0.25, 25.0].map(|limit: f32| looseness * random.random_range(-limit..limit));
        (create_pose(Point::new(x, y), turn), tile)
    };
    (0..count).map(tile).collect()
}

fn score_loose_hand(edition: &Edition, random: &mut Generator) -> TrialResult {
    let tiles = generate_loose_row(edition, random);
    let composite =
        Composite::new(edition, &tiles, *Background::ALL.choose(random).unwrap(), random)
            .to_frame();
    let conditions =
        CameraConditions { megapixels: 0.4, ..CameraConditions::generate_harsh(random) };
    let photo = conditions.take_photo(&composite, composite.bounds(), random);
    let hand = read_hand(&photo).unwrap_or_default();
    let mut tally =
        TileCounts { missed: tiles.len().saturating_sub(hand.len()), ..TileCounts::default() };
    // An extra or missing tile shifts the others, so allow that much offset.

    let max_offset = tiles.len().abs_diff(hand.len());
    for (index, held) in hand.iter().enumerate() {
        let indices = index.saturating_sub(max_offset)..(index + max_offset + 1).min(tiles.len());
        let is_right = indices.into_iter().any(|index| tiles[index].1 == held.tile);
        tally.add_tile(is_right, held.is_uncertain);
    }
    let names: Vec<_> = tiles.iter().map(|(_, tile)| tile.to_string()).collect();
    (photo, tally, format!("{names:?} {conditions:.2?}"))
}

/// Runs `trial` for each of `seeds`, and prints the trials with errors.
fn run_trials(name: &str, trial: TrialFunction, seeds: Range<u64>) -> TileCounts {
    let (editions, mut total) = (Edition::load_both(), TileCounts::default());
    for (seed, edition) in seeds.zip(editions.iter().cycle()) {
        let (photo, tally, description) = trial(edition, &mut Generator::seed_from_u64(seed));
        total += tally;
        if tally.count_errors() + tally.occluded_empty == 0 {
            continue;
        }
        println!("{name} {seed}: {tally:?} {description}");
        save_failure_image(&format!("{name}-{seed}"), &photo);
    }
    total
}

/// Saves `photo` in the directory `RAILBIRD_FAULTS`, if that variable is set.
pub fn save_failure_image(name: &str, photo: &Frame) {
    if let Some(directory) = std::env::var_os("RAILBIRD_FAULTS") {
        photo
            .to_image()
            .save(std::path::Path::new(&directory).join(format!("{name}.png")))
            .unwrap();
    }
}

#[test]
fn real_photos_are_read_when_turned_and_tilted() {
    let tally = run_trials("angled", score_angled_photo, 0..10);
    assert!(tally.count_errors() == 0 && 50 * tally.uncertain_right <= tally.right, "{tally:?}");
}

#[test]
fn poor_light_and_a_poor_camera_make_no_tile_wrong() {
    let tally = run_trials("harsh", score_harsh_photo, 0..6);
    assert!(tally.count_errors() == 0 && 10 * tally.uncertain_right <= tally.right, "{tally:?}");
}

#[test]
fn crowded_boards_are_read_on_any_table() {
    let tally = run_trials("rearranged", score_rearranged_board, 0..8);
    assert!(tally.count_errors() == 0 && 20 * tally.uncertain_right <= tally.right, "{tally:?}");
}

#[test]
fn tile_under_glare_or_a_finger_is_uncertain() {
    let tally = run_trials("spoilt", score_occluded_board, 2..10);
    assert_eq!((tally.wrong, tally.missed), (0, 0), "{tally:?}");
}

#[test]
fn a_sheen_on_a_black_table_turns_no_star_into_a_clover() {
    assert_eq!(run_trials("hand", score_loose_hand, 1040..1041).count_errors(), 0);
}

#[test]
fn loose_hands_are_read_on_any_table() {
    let tally = run_trials("hand", score_loose_hand, 10..26);
    assert!(tally.count_errors() == 0 && 10 * tally.uncertain_right <= tally.right, "{tally:?}");
}

/// Prints the measurements in docs/figures.md.
mod whole_sweep {
    macro_rules! sweeps {
        ($($trial:ident),*) => {$(
            #[test]
            #[ignore = "takes a minute"]
            fn $trial() {
                let name = stringify!($trial);
                println!("{name}: {:?}", super::run_trials(name, super::$trial, 1000..1100));
            }
        )*};
    }

    sweeps!(
        score_angled_photo,
        score_harsh_photo,
        score_rearranged_board,
        score_occluded_board,
        score_loose_hand
    );
}
