//! The real games under simulated changes of camera, lighting and occlusion.

use image::imageops::{self, FilterType};
use image::{DynamicImage, RgbImage};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::photos::{PhotoSequence, map_pixels, warp_image};

type Alteration = fn(RgbImage, &mut SmallRng) -> RgbImage;

fn convert_to_grey(photo: RgbImage, _: &mut SmallRng) -> RgbImage {
    DynamicImage::from(photo).grayscale().into_rgb8()
}

fn change_lighting(photo: RgbImage, random: &mut SmallRng) -> RgbImage {
    let (level, slope) = (random.random_range(0.6..1.0), random.random_range(-0.2..0.2));
    let tint: [f32; 3] = std::array::from_fn(|_| random.random_range(0.9..1.1));
    map_pixels(photo, |_, y, pixel| {
        [0, 1, 2].map(|channel| pixel[channel] * tint[channel] * (level + slope * y))
    })
}

fn add_shadow(photo: RgbImage, random: &mut SmallRng) -> RgbImage {
    let (middle, slant) = (random.random_range(0.0..1.0), random.random_range(-0.5..0.5));
    map_pixels(photo, |x, y, pixel| {
        let depth = ((0.2 - (x - middle + slant * y).abs()) * 25.0).clamp(0.0, 1.0);
        pixel.map(|value| value * (1.0 - 0.4 * depth))
    })
}

fn shift_slightly(photo: RgbImage, random: &mut SmallRng) -> RgbImage {
    let [right, down] =
        [(); 2].map(|()| random.random_range(-0.006..0.006) * photo.height() as f32);
    warp_image(&photo, photo.dimensions(), |x, y| (x + right, y + down))
}

fn halve_size(photo: RgbImage, _: &mut SmallRng) -> RgbImage {
    imageops::resize(&photo, photo.width() / 2, photo.height() / 2, FilterType::Triangle)
}

/// Applies each alteration to the first `plies` plies of each game, and expects every move.
fn check_alterations(plies: usize) {
    let alterations: [(&str, Alteration); 5] = [
        ("grey", convert_to_grey),
        ("light", change_lighting),
        ("shadow", add_shadow),
        ("nudge", shift_slightly),
        ("small", halve_size),
    ];
    let mut random = SmallRng::seed_from_u64(7);
    for game in PhotoSequence::load_all_games() {
        for (name, alter) in alterations {
            let game = game.truncate_plies(plies.min(game.moves.len()));
            let game = game.alter_all_frames(|photo| alter(photo, &mut random));
            let transcript = game.transcribe_frames();
            assert_eq!(transcript.moves, game.moves, "{name}: {:?}", transcript.error);
        }
    }
}

#[test]
fn openings_are_read_under_every_alteration() {
    check_alterations(5);
}

#[test]
#[ignore = "takes most of a minute"]
fn whole_games_are_read_under_every_alteration() {
    check_alterations(usize::MAX);
}

#[test]
fn rotated_and_tilted_board_is_found_with_white_on_any_side() {
    for (game, degrees) in PhotoSequence::load_all_games()
        .flat_map(|game| [(game.truncate_plies(3), 65), (game.truncate_plies(3), 200)])
    {
        let (sine, cosine) = (degrees as f32).to_radians().sin_cos();
        let mut game = game.alter_all_frames(|photo| {
            let size = photo.height() as f32;
            warp_image(&photo, (900, 760), |x, y| {
                let depth = size / 440.0 / (1.0 + (y - 380.0) / 2000.0);
                let (x, y) = ((x - 450.0) * depth, (y - 380.0) * depth * 1.15);
                (size / 2.0 + x * cosine - y * sine, size / 2.0 + x * sine + y * cosine)
            })
        });
        game.cropped = false;
        assert_eq!(game.transcribe_frames().moves, game.moves, "{degrees}");
    }
}

#[test]
fn occluded_move_is_uncertain_until_a_later_photo_resolves_it() {
    let Some(game) = PhotoSequence::load_game("overhead") else { return };
    // The third move takes the bishop from c1 to f4. An arm lies over f4, g5 and h6.
    let mut game = game.truncate_plies(4);
    game.alter_frame(3, |photo| {
        map_pixels(photo, |x, y, pixel| match x > 0.6 && (x + y - 1.25).abs() < 0.12 {
            true => [200.0, 150.0, 125.0],
            false => pixel,
        })
    });
    let early = game.truncate_plies(3).transcribe_frames();
    assert_eq!((&early.moves[2][..2], early.doubtful), ("c1", vec![2]));
    assert!(early.pgn.contains("{doubtful}"));
    let later = game.transcribe_frames();
    assert_eq!((later.moves, later.doubtful), (game.moves, vec![]));
}

#[test]
fn the_board_may_move_between_its_empty_photo_and_the_start() {
    let Some(game) = PhotoSequence::load_game("green-blue") else { return };
    let shifted = |photo: RgbImage| warp_image(&photo, photo.dimensions(), |x, y| (x - 150.0, y));
    let mut moved = game.truncate_plies(2).alter_all_frames(shifted);
    moved.empty = game.empty;
    assert_eq!(moved.transcribe_frames().moves, moved.moves);
}
