//! Profiles that are made from the practice table's random themes. They prove the method, not its accuracy.

mod adapting;

use adapting::{NoSkins, load_pins};
use railbird::demo::{DemoTheme, Game, Step};
use railbird::{Field, Frame, Reader, Table};
use reader::calibration::calibrate_frame;

const SIZE: (u32, u32) = (1090, 800);

/// How many fields of `read` are as dealt, and how many are unread. Any other is a failure.
fn count_right_and_unread(dealt: &Table, read: &Table, context: &str) -> [usize; 2] {
    fn is_field_right<T: PartialEq + std::fmt::Debug>(
        dealt: &Field<T>,
        read: &Field<T>,
        context: &str,
    ) -> bool {
        assert!(*read == Field::Unread || read == dealt, "{context}: {dealt:?} as {read:?}");
        read == dealt
    }
    assert_eq!(dealt.seats.len(), read.seats.len(), "{context}");
    let mut are_right = vec![
        is_field_right(&dealt.hero_turn, &read.hero_turn, &format!("{context}, turn")),
        is_field_right(&dealt.board, &read.board, context),
        is_field_right(&dealt.pot, &read.pot, &format!("{context}, pot")),
        is_field_right(&dealt.dealer, &read.dealer, &format!("{context}, dealer")),
    ];
    for (index, (dealt, read)) in dealt.seats.iter().zip(&read.seats).enumerate() {
        let context = format!("{context}, seat {index}");
        are_right.extend([
            is_field_right(&dealt.state, &read.state, &context),
            is_field_right(&dealt.stack, &read.stack, &format!("{context}, stack")),
            is_field_right(&dealt.bet, &read.bet, &format!("{context}, bet")),
            is_field_right(&dealt.cards, &read.cards, &context),
        ]);
    }
    let right = are_right.iter().filter(|&&is_right| is_right).count();
    [right, are_right.len() - right]
}

/// Adapts to some steps of the first two hands, and gives the fraction of the third's fields that then read.
fn measure_fraction_after_adapting(game: Game, draw: impl Fn(&Step) -> Frame, name: &str) -> f64 {
    let (directory, steps): (_, Vec<Step>) =
        (NoSkins::new(), game.take_while(|step| step.hand < 3).collect());
    let (earlier, later): (Vec<_>, Vec<_>) = steps.iter().partition(|step| step.hand < 2);
    let first = |test: fn(&Table) -> bool| earlier.iter().copied().find(|step| test(&step.table));
    let firsts = [
        first(|table| table.hero_turn == Field::Read(true)),
        first(|table| table.board.as_ref().read().is_some_and(|board| !board.is_empty())),
    ];
    let spread = earlier.iter().copied().skip(3).step_by(earlier.len().div_ceil(4));
    firsts
        .into_iter()
        .flatten()
        .chain(spread)
        .for_each(|step| directory.adapt_to_frame(&draw(step)));
    let (mut reader, mut totals) = (Reader::new(&directory.load_config()), [0, 0]);
    for (number, step) in later.into_iter().enumerate() {
        let context = format!("{name}, step {number}");
        let reading = reader
            .read_by_profiles(&draw(step))
            .unwrap_or_else(|error| panic!("{context}: {error}"));
        let counts = count_right_and_unread(&step.table, &reading.table, &context);
        totals = [totals[0] + counts[0], totals[1] + counts[1]];
    }
    let fraction = totals[0] as f64 / (totals[0] + totals[1]) as f64;
    println!("{name}: {fraction:.3}");
    fraction
}

#[test]
fn a_random_theme_reads_with_its_generated_profile() {
    let fractions = (1..=8).map(|seed| {
        let theme = DemoTheme::random(seed);
        let draw = |step: &Step| step.render_themed_frame(&theme, SIZE.0, SIZE.1).unwrap();
        let game = Game::with_seats(seed, theme.seats().max(4), 0).unwrap();
        measure_fraction_after_adapting(game, draw, &format!("theme {seed}"))
    });
    let fractions: Vec<f64> = fractions.collect();
    assert!(fractions.iter().sum::<f64>() >= 0.75 * fractions.len() as f64, "{fractions:?}");
}

#[test]
fn four_or_more_seats_are_counted_from_the_plates() {
    for seats in [4, 5, 7, 8, 10] {
        let game = Game::with_seats(seats as u64, seats, 0).unwrap();
        let draw = |step: &Step| step.render_frame(1280, 900).unwrap();
        let fraction = measure_fraction_after_adapting(game, draw, &format!("{seats} seats"));
        assert!(fraction >= 0.75, "{seats} seats: {fraction}");
    }
}

#[test]
fn two_or_three_plates_are_a_whole_table_only_if_the_title_says_so() {
    for (seats, title) in [(2, "Heads-Up - 10/20"), (3, "Spin & Go - 10/20")] {
        let directory = NoSkins::new();
        let mut steps = Game::with_seats(seats as u64, seats, 0).unwrap();
        let step = steps.find(|step| step.table.hero_turn == Field::Read(true)).unwrap();
        let frame = step.render_frame(1280, 900).unwrap();
        let table = Reader::new(&directory.load_config()).read(&frame).unwrap().table;
        assert!(table.has_unknown_seat_count, "{seats} seats");
        let calibration =
            calibrate_frame(&frame, title, directory.path(), &load_pins(), &[]).unwrap();
        assert_eq!(calibration.template_reading.unwrap().table.seats.len(), seats);
    }
}

#[test]
fn an_adapted_profile_that_was_edited_is_not_written_again() {
    let steps: Vec<Step> = Game::new(1).take(40).collect();
    let is_turn = |step: &&Step| step.table.hero_turn == Field::Read(true);
    let (directory, turn) = (NoSkins::new(), steps.iter().find(is_turn).unwrap());
    directory.adapt_to_frame(&steps[3].render_frame(SIZE.0, SIZE.1).unwrap());
    let paths = ["skins", "layouts"].map(|kind| directory.path().join(kind).join("adapted-1.toml"));
    let edited = paths.clone().map(|path| std::fs::read_to_string(path).unwrap() + "# mine\n");
    paths.iter().zip(&edited).for_each(|(path, text)| std::fs::write(path, text).unwrap());

    let frame = turn.render_frame(SIZE.0, SIZE.1).unwrap();
    let hero_turn =
        || Reader::new(&directory.load_config()).read_by_profiles(&frame).unwrap().table.hero_turn;
    assert_eq!(hero_turn(), Field::Unread);
    directory.adapt_to_frame(&frame);
    assert_eq!(hero_turn(), Field::Read(true));
    assert_eq!(paths.map(|path| std::fs::read_to_string(path).unwrap()), edited);
}

#[test]
fn no_image_makes_table_detection_panic() {
    let mut reader = Reader::new(&railbird::Config::built_in().unwrap());
    let noise = |index: u32| (index.wrapping_mul(2_654_435_761) >> 24) as u8;
    for (width, height) in [(1, 1), (2, 900), (3000, 1), (17, 13), (400, 300)] {
        for pixel in [|_| 0, |_| 255, noise] as [fn(u32) -> u8; 3] {
            let frame =
                Frame::from_rgba(width, height, (0..4 * width * height).map(pixel).collect());
            assert_eq!(
                reader.read(&frame.unwrap()),
                Err(railbird::ReadError::NoTable),
                "{width}x{height}"
            );
        }
    }
}
