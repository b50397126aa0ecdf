//! Tests on specific boards and hands composed of real tiles.

use rand::SeedableRng;

use super::Generator;
use super::camera::{BorderFill, CameraConditions};
use super::composite::{Background, Composite, Edition, create_pose, perturb_board};
use super::corpus::{LabelledPhoto, TileCounts, TileMap, find_sample};
use super::sweep::generate_loose_row;
use crate::qwirkle::recognition::pose::TilePose;
use crate::qwirkle::recognition::{read_board, read_hand};
use crate::qwirkle::tile::TileColor::*;
use crate::qwirkle::tile::TileShape::*;
use crate::qwirkle::tile::{GridCell, Tile, TileColor, TileShape};
use vision::{Frame, Point, Rect};

fn build_tile_map(tiles: &[(i32, i32, TileColor, TileShape)]) -> TileMap {
    let tile = |&(row, col, color, shape)| (GridCell { row, col }, Tile { color, shape });
    tiles.iter().map(tile).collect()
}

fn render_photo(
    edition: &Edition,
    tiles: &[(TilePose, Tile)],
    background: Background,
    turn: f32,
) -> Frame {
    let random = &mut Generator::seed_from_u64(1);
    let composite = Composite::new(edition, tiles, background, random).to_frame();
    CameraConditions { turn, tilt: 15.0, megapixels: 0.3, ..CameraConditions::PLAIN }.take_photo(
        &composite,
        composite.bounds(),
        random,
    )
}

fn generate_tile_poses(board: &TileMap) -> Vec<(TilePose, Tile)> {
    perturb_board(board, &mut Generator::seed_from_u64(2))
}

fn build_expected_counts(board: &TileMap) -> TileCounts {
    TileCounts { right: board.len(), ..TileCounts::default() }
}

#[test]
fn every_tile_is_read_alone() {
    for edition in Edition::load_both() {
        let tiles = TileColor::ALL[..6]
            .iter()
            .flat_map(|&color| TileShape::ALL.map(|shape| (color, shape)));
        for ((color, shape), turn) in tiles.zip([-30.0, 0.0, 12.0, 30.0, -18.0].iter().cycle()) {
            let board = TileMap::from([(
                GridCell { row: 0, col: 0 },
                edition.adapt_tile(Tile { color, shape }),
            )]);
            let photo =
                render_photo(&edition, &generate_tile_poses(&board), Background::Wood, *turn);
            assert_eq!(
                TileCounts::score_board(&photo, &board),
                build_expected_counts(&board),
                "{board:?}"
            );
        }
    }
}

#[test]
fn single_square_on_black_is_uncertain() {
    for edition in Edition::load_both().iter().take(1) {
        let tile = Tile { color: Yellow, shape: Square };
        let photo = render_photo(
            edition,
            &[(create_pose(Point::default(), 0.0), tile)],
            Background::BLACK,
            5.0,
        );
        let hand = read_hand(&photo).unwrap();
        assert!(matches!(hand[..], [held] if held.tile == tile && held.is_uncertain), "{hand:?}");
    }
}

#[test]
fn hole_on_a_white_table_is_not_a_white_square() {
    let ring = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)];
    let shapes = [Circle, Clover, Star4, Diamond, Star8, Star4, Clover, Square];
    let tiles = ring.into_iter().zip(shapes).map(|((row, col), shape)| (row, col, White, shape));
    let mut board = build_tile_map(&tiles.collect::<Vec<_>>());
    for edition in Edition::load_both().iter().take(1) {
        for _ in ["with the hole", "with a white square in it"] {
            let photo =
                render_photo(edition, &generate_tile_poses(&board), Background::WHITE, 10.0);
            assert_eq!(TileCounts::score_board(&photo, &board), build_expected_counts(&board));
            board.extend(build_tile_map(&[(1, 1, White, Square)]));
        }
    }
}

#[test]
fn corner_of_a_rotated_photo_is_not_a_symbol() {
    let Some(LabelledPhoto { photo, tiles, .. }) = find_sample("three-reds.jpg") else { return };
    let random = &mut Generator::seed_from_u64(1);
    for turn in [-30.0, -25.0, 25.0, 30.0] {
        let conditions = CameraConditions {
            turn,
            tilt: 12.0,
            megapixels: 0.5,
            fill: BorderFill::Grey(255.0),
            ..CameraConditions::PLAIN
        };
        let photo = conditions.take_photo(photo, photo.bounds(), random);
        assert_eq!(TileCounts::score_board(&photo, tiles), build_expected_counts(tiles), "{turn}");
    }
}

#[test]
fn an_impossible_board_is_not_rewritten() {
    let board = build_tile_map(&[
        (0, 0, Red, Circle),
        (0, 1, Red, Clover),
        (0, 2, Orange, Star4),
        (1, 0, Blue, Square),
        (2, 0, Green, Circle),
    ]);
    for edition in Edition::load_both() {
        let photo = render_photo(&edition, &generate_tile_poses(&board), Background::Wood, -20.0);
        assert_eq!(TileCounts::score_board(&photo, &board), build_expected_counts(&board));
    }
}

#[test]
fn spare_tiles_are_detached_and_a_column_keeps_its_orientation() {
    let board = build_tile_map(&[(0, 0, Red, Circle), (1, 0, Red, Diamond), (2, 0, Red, Square)]);
    let spares = [([2.7, 0.3], 20.0, Star8), ([-2.2, 3.5], 50.0, Square)]
        .map(|(at, turn, shape)| (create_pose(at.into(), turn), Tile { color: Blue, shape }));
    for edition in Edition::load_both() {
        let photo = render_photo(
            &edition,
            &[&generate_tile_poses(&board)[..], &spares].concat(),
            Background::Wood,
            25.0,
        );
        assert_eq!(
            TileCounts::score_board(&photo, &board),
            TileCounts { detached: 2, ..build_expected_counts(&board) }
        );
    }
}

#[test]
fn a_loose_hand_is_one_row_of_a_board() {
    for (seed, edition) in (0..8).zip(Edition::load_both().iter().cycle()) {
        let tiles = generate_loose_row(edition, &mut Generator::seed_from_u64(seed));
        let row =
            (0..).zip(&tiles).map(|(col, &(_, tile))| (GridCell { row: 0, col }, tile)).collect();
        let tally =
            TileCounts::score_board(&render_photo(edition, &tiles, Background::Wood, 8.0), &row);
        assert_eq!(tally, build_expected_counts(&row), "seed {seed}");
    }
}

#[test]
fn mostly_cropped_tile_is_uncertain() {
    let board = build_tile_map(&[(0, 0, Red, Star8), (1, 0, Red, Clover), (1, 1, Green, Clover)]);
    let to_pose = |(cell, &tile): (&GridCell, _)| {
        (create_pose(Point::new(cell.col as f32, cell.row as f32), 0.0), tile)
    };
    for edition in Edition::load_both() {
        let random = &mut Generator::seed_from_u64(3);
        let tiles: Vec<_> = board.iter().map(to_pose).collect();
        let composite = Composite::new(&edition, &tiles, Background::Wood, random).to_frame();
        // The image is four tiles wide, and the last tile spans from 2 to 3.
        let subject = Rect { right: composite.width() as f32 * 2.35 / 4.0, ..composite.bounds() };
        let conditions = CameraConditions {
            megapixels: 0.2,
            fill: BorderFill::Grey(0.0),
            ..CameraConditions::PLAIN
        };
        let reading = read_board(&conditions.take_photo(&composite, subject, random)).unwrap();
        let uncertain: Vec<_> = reading.tiles.iter().map(|seen| seen.is_uncertain).collect();
        // If too little is visible to rank the tile, its cell counts as occluded.
        let is_occluded = reading.occluded.contains(&GridCell { row: 1, col: 1 });
        assert_eq!(
            uncertain,
            if is_occluded { &[false, false][..] } else { &[false, false, true] }
        );
    }
}
