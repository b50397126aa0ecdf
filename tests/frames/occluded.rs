//! An occluded or inconsistent field is unread, and never has a wrong value.

use image::imageops;
use image::{Rgba, RgbaImage};
use railbird::{Amount, Field, Table};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::samples::{self, Sample, iter_sweep};
use crate::score::Score;

/// Left, top, width and height.
type Area = [u32; 4];

fn fill_area(image: &mut RgbaImage, [x, y, width, height]: Area, [red, green, blue]: [u8; 3]) {
    imageops::replace(
        image,
        &RgbaImage::from_pixel(width, height, Rgba([red, green, blue, 255])),
        x.into(),
        y.into(),
    );
}

fn copy_area(image: &mut RgbaImage, [x, y, width, height]: Area, to: [i64; 2]) {
    let part = imageops::crop_imm(image, x, y, width, height).to_image();
    imageops::replace(image, &part, to[0], to[1]);
}

/// A white arrow with a black outline, whose tip is at `(x, y)`.
fn draw_pointer(image: &mut RgbaImage, x: u32, y: u32) {
    for row in 0..19 {
        let width = if row < 13 { row + 1 } else { 19 - row };
        fill_area(image, [x, y + row, width, 1], [0; 3]);
        fill_area(image, [x + 1, y + row, width.saturating_sub(2), 1], [255; 3]);
    }
}

fn read_edited(set: &str, name: &str, edit: impl FnOnce(&mut RgbaImage)) -> Option<Table> {
    let mut image = Sample::load_named(set, name)?.load_image();
    edit(&mut image);
    Some(samples::create_reader("").read(&samples::to_frame(&image)).unwrap().table)
}

#[test]
fn random_patches_never_give_a_wrong_value() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let mut random = SmallRng::seed_from_u64(3);
    let cover = |sample| {
        let mut image = Sample::load_image(sample);
        let (width, height) = image.dimensions();
        for _ in 0..random.random_range(3..10) {
            let position = [
                random.random_range(0..width * 9 / 10),
                random.random_range(height / 10..height * 7 / 10),
            ];
            let size = [
                random.random_range(height / 60..height / 6),
                random.random_range(height / 60..height / 9),
            ];
            let colour = [random.random(), [random.random(); 3], [0; 3], [255; 3]]
                [random.random_range(0..4)];
            fill_area(&mut image, [position[0], position[1], size[0], size[1]], colour);
        }
        (sample, image)
    };
    Score::from_images(iter_sweep(&samples, 1).map(cover)).assert_at_least("patches", 0.8);
}

#[test]
fn a_pointer_on_a_card_never_changes_it() {
    // The zones hold the board's first card and hero's first card.
    for (set, name, zones) in [
        ("flat", "flat-22.png", [[362, 315, 70, 90], [470, 525, 40, 60]]),
        ("default-usd", "mac-12.png", [[308, 230, 30, 50], [406, 422, 30, 50]]),
    ] {
        let Some(sample) = Sample::load_named(set, name) else { return };
        let (image, sample) = (sample.load_image(), &sample);
        let positions = zones.into_iter().flat_map(|[left, top, width, height]: Area| {
            (top..top + height)
                .step_by(7)
                .flat_map(move |y| (left..left + width).step_by(6).map(move |x| (x, y)))
        });
        let score = Score::from_images(positions.map(|(x, y)| {
            let mut image = image.clone();
            draw_pointer(&mut image, x, y);
            (sample, image)
        }));
        score.assert_at_least(name, 0.9);
        assert!(!score.unread.is_empty(), "the pointer never hid a card in {name}");
    }
}

#[test]
fn a_pop_up_over_the_last_card_does_not_make_the_board_shorter() {
    for colour in [[240; 3], [40; 3], [0; 3]] {
        let Some(table) = read_edited("flat", "flat-22.png", |image| {
            fill_area(image, [582, 310, 200, 115], colour)
        }) else {
            return;
        };
        assert_eq!(table.board, Field::Unread, "{colour:?}");
    }
}

#[test]
fn a_pop_up_over_cards_or_a_plate_does_not_fold_or_unseat_the_player() {
    for (set, name, area, seat) in [
        ("flat", "flat-22.png", [20, 150, 300, 70], 2),
        ("default-usd", "mac-12.png", [300, 420, 350, 60], 0),
        ("assorted", "large-rank.png", [10, 100, 240, 115], 2),
        ("acr", "acr-05.png", [790, 200, 260, 115], 3),
    ] {
        for grey in [0, 55, 120, 230] {
            let Some(table) = read_edited(set, name, |image| fill_area(image, area, [grey; 3]))
            else {
                return;
            };
            assert_eq!(table.seats[seat].state, Field::Unread, "{name} under {grey}");
        }
    }
}

#[test]
fn hidden_action_buttons_do_not_end_heros_turn() {
    let cut_off =
        |image: &mut RgbaImage| *image = imageops::crop_imm(image, 0, 0, 1090, 864).to_image();
    let Some(table) = read_edited("flat", "flat-22.png", cut_off) else { return };
    assert_eq!(table.hero_turn, Field::Unread);
}

#[test]
fn winnings_at_a_showdown_are_no_bet() {
    // A pile stays in the middle, as when a side pot is paid first, and takes the place of one winner's label.
    let side_pot = |image: &mut RgbaImage| {
        copy_area(image, [288, 293, 60, 26], [517, 441]);
        copy_area(image, [340, 240, 100, 36], [255, 288]);
    };
    let Some(table) = read_edited("flat", "flat-21.png", side_pot) else { return };
    assert!(
        table.seats.iter().all(|seat| seat.bet.read().is_none_or(|bet| bet == Amount::ZERO)),
        "{table:#?}"
    );
}

#[test]
fn a_stack_with_its_first_digit_hidden_is_unread() {
    let Some(table) = read_edited("flat", "flat-22.png", |image| {
        fill_area(image, [110, 252, 17, 22], [43, 43, 50])
    }) else {
        return;
    };
    assert_eq!(table.seats[2].stack, Field::Unread);
    assert_eq!(table.seats[1].stack, Field::Read(Some(Amount::from_hundredths(991_800))));
}

#[test]
fn a_box_that_slides_over_a_stack_never_changes_it() {
    // Each stack's left, top and right.
    for (name, [left, top, right]) in
        [("flat-21.png", [80, 488, 134]), ("flat-22.png", [110, 252, 172])]
    {
        let Some(sample) = Sample::load_named("flat", name) else { return };
        let (image, sample) = (sample.load_image(), &sample);
        let boxes =
            (left..left + 22).step_by(3).map(|x| x - 60).chain((right - 22..right).step_by(3));
        let covered =
            boxes.zip([[20; 3], [0; 3], [235; 3]].into_iter().cycle()).map(|(x, colour)| {
                let mut image = image.clone();
                fill_area(&mut image, [x, top - 4, 60, 30], colour);
                (sample, image)
            });
        let score = Score::from_images(covered);
        score.assert_at_least(name, 0.9);
        assert!(!score.unread.is_empty(), "no box hid a digit in {name}");
    }
}

#[test]
fn bets_that_do_not_add_up_to_the_pot_are_unread() {
    // The label of the chips in the middle, 850, replaces the bet of 700.
    let Some(table) = read_edited("flat", "flat-22.png", |image| {
        copy_area(image, [528, 445, 34, 18], [291, 298])
    }) else {
        return;
    };
    assert_eq!(
        (table.pot, table.seats[2].bet, table.to_call()),
        (Field::Unread, Field::Unread, Field::Unread)
    );
}

#[test]
fn a_card_that_shows_twice_is_unread() {
    let Some(table) = read_edited("flat", "flat-22.png", |image| {
        copy_area(image, [366, 318, 70, 98], [583, 318])
    }) else {
        return;
    };
    assert_eq!(table.board, Field::Unread);
}

#[test]
fn four_hole_cards_are_not_read_as_two() {
    let side_by_side = |image: &mut RgbaImage| {
        copy_area(image, [476, 534, 142, 60], [405, 534]);
        copy_area(image, [405, 534, 142, 60], [547, 534]);
    };
    let overlapped = |image: &mut RgbaImage| {
        let cards = imageops::crop_imm(image, 476, 534, 142, 60).to_image();
        for (from, to) in [(71, 500), (0, 524), (71, 547)] {
            imageops::replace(
                image,
                &imageops::crop_imm(&cards, from, 0, 71, 60).to_image(),
                to,
                534,
            );
        }
    };
    let classic = |image: &mut RgbaImage| {
        for (from, to) in [(318, 436), (382, 456), (510, 477)] {
            copy_area(image, [from, 240, 58, 41], [to, 433]);
        }
    };
    let Some(tables) = [
        read_edited("flat", "flat-22.png", side_by_side),
        read_edited("flat", "flat-22.png", overlapped),
        read_edited("default-usd", "mac-12.png", classic),
    ]
    .into_iter()
    .collect::<Option<Vec<_>>>() else {
        return;
    };
    for (number, table) in tables.iter().enumerate() {
        assert_eq!(table.hero_cards(), Field::Unread, "edit {number}");
        assert!(
            table.get_hero_hole_cards().read().is_none_or(|cards| cards.len() == 4),
            "edit {number}"
        );
    }
}

#[test]
fn a_skin_that_is_not_known_gives_nothing_wrong() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let negative = |sample| {
        let mut image = Sample::load_image(sample);
        imageops::invert(&mut image);
        (sample, image)
    };
    Score::from_images(iter_sweep(&samples, 5).map(negative)).assert_none_wrong("negatives");
}
