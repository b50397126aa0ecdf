//! Tests on the real photos in `RAILBIRD_CORPUS`.

mod camera;
mod composite;
mod corpus;
mod layouts;
mod occlusion;
mod sweep;

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageEncoder};
use rand::rngs::Xoshiro256PlusPlus as Generator;
use rand::{RngExt, SeedableRng};

use self::corpus::{TileCounts, find_sample, load_samples};
use super::*;
use crate::qwirkle::tile::TILES_IN_GAME;
use vision::warp::resize_frame;

#[test]
fn every_real_tile_is_read_with_confidence() {
    for sample in load_samples() {
        let expected = TileCounts { right: sample.tiles.len(), ..TileCounts::default() };
        assert_eq!(
            TileCounts::score_board(&sample.photo, &sample.tiles),
            expected,
            "{}",
            sample.name
        );
    }
}

#[test]
fn a_row_is_read_as_a_hand_from_left_to_right() {
    for sample in ["six-clovers.jpg", "three-reds.jpg"].into_iter().filter_map(find_sample) {
        let hand = read_hand(&sample.photo).unwrap();
        assert!(hand.iter().map(|held| &held.tile).eq(sample.tiles.values()), "{hand:?}");
        assert!(hand.iter().all(|held| !held.is_uncertain));
    }
}

#[test]
fn every_exif_orientation_gives_the_same_board() {
    let Some(sample) = find_sample("turned.jpg") else { return };
    let upright = DynamicImage::from(resize_frame(&sample.photo, 0.4).unwrap().to_image());
    for (tag, undone_by) in [(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 8), (7, 7), (8, 6)] {
        let mut stored = upright.clone();
        stored.apply_orientation(Orientation::from_exif(undone_by).unwrap());
        let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[tag][..], &[0; 7]].concat();
        let mut jpeg = Vec::new();
        let mut encoder = JpegEncoder::new(&mut jpeg);
        encoder.set_exif_metadata(exif).unwrap();
        encoder.encode_image(&stored).unwrap();
        let tally =
            TileCounts::score_board(&Frame::decode(Cursor::new(jpeg)).unwrap(), &sample.tiles);
        assert_eq!(tally.count_errors(), 0, "orientation {tag}: {tally:?}");
    }
}

#[test]
fn photos_of_one_and_fifty_megapixels_are_read() {
    let Some(sample) = find_sample("move-20.jpg") else { return };
    for factor in [0.28, 2.0] {
        let tally =
            TileCounts::score_board(&resize_frame(&sample.photo, factor).unwrap(), &sample.tiles);
        assert_eq!(
            tally,
            TileCounts { right: sample.tiles.len(), ..TileCounts::default() },
            "{factor}"
        );
    }
}

fn has_no_tiles(photo: &Frame) -> bool {
    matches!(read_board(photo), Err(TileRecognitionError::NoTiles))
}

#[test]
fn blank_tiny_and_noisy_images_have_no_tiles() {
    let mut random = Generator::seed_from_u64(1);
    for (width, height) in [(1, 1), (2, 3), (1, 3000), (3000, 1), (40, 40), (640, 480)] {
        for levels in [0..=0, 255..=255, 0..=255, 0..=60] {
            let bytes = (0..4 * width * height).map(|_| random.random_range(levels.clone()));
            let photo = Frame::from_bgrx(width, height, bytes.collect()).unwrap();
            assert!(has_no_tiles(&photo), "{photo:?} {levels:?}");
            assert!(matches!(read_hand(&photo), Err(TileRecognitionError::NoTiles)));
        }
    }
}

#[test]
fn dot_pattern_is_not_a_playable_board() {
    for pitch in [12, 30, 75] {
        let dots = (0..1000 * 1000).flat_map(|index| {
            let [x, y] = [index % 1000, index / 1000]
                .map(|index| (index % pitch) as f32 / pitch as f32 - 0.5);
            if x.hypot(y) < 0.4 { [30, 30, 200, 255] } else { [10, 10, 10, 255] }
        });
        let photo = Frame::from_bgrx(1000, 1000, dots.collect()).unwrap();
        let tiles = read_board(&photo).map(|reading| reading.tiles.len() + reading.occluded.len());
        assert!(!matches!(tiles, Ok(..=TILES_IN_GAME)), "{pitch}: {tiles:?}");
    }
}

#[test]
fn homography_maps_each_cell_to_its_paint() {
    for sample in load_samples() {
        let BoardReading { tiles, to_photo, .. } = read_board(&sample.photo).unwrap();
        for BoardTile { cell, .. } in tiles {
            let centre = to_photo.apply(cell.centre());
            let colour = polar::sample_colour(&sample.photo, centre).unwrap();
            let is_paint = colour.value() > 200.0 || colour.chroma() > 0.55 * colour.value();
            assert!(is_paint && colour.value() > 40.0, "{} {cell}: {colour:?}", sample.name);
        }
    }
}

#[test]
fn chess_boards_and_poker_tables_have_no_tiles() {
    let Some(corpus) = testkit::find_corpus() else { return };
    let entries = |directory: std::path::PathBuf| {
        let mut paths: Vec<_> =
            directory.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths
    };
    let sets = ["chess", "poker"].into_iter().flat_map(|game| entries(corpus.join(game)));
    let photos = sets.flat_map(entries).filter(|path| !path.ends_with("labels.json"));
    for path in photos.step_by(5) {
        assert!(has_no_tiles(&Frame::open(&path).unwrap()), "{}", path.display());
    }
}
