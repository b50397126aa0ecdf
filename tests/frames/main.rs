//! The reader on real screenshots: as they are, distorted, and partly covered.
//!
//! `RAILBIRD_SWEEP=N` runs the seeded sweeps for N rounds over every frame. Without it they run a quick slice.

#[path = "../adapting/mod.rs"]
mod adapting;
mod distorted;
mod occluded;
mod samples;
mod score;
mod themes;

use samples::Sample;

#[test]
fn another_client_is_no_table_for_a_pinned_skin() {
    let Some(samples) = Sample::load_set("acr") else { return };
    for skin in ["default", "flat"] {
        let mut reader = samples::create_reader(&format!("[profile]\nskin = \"{skin}\""));
        for sample in &samples {
            assert_eq!(
                reader.read(&samples::to_frame(&sample.load_image())),
                Err(railbird::ReadError::NoTable),
                "{}",
                sample.name
            );
        }
    }
}

#[test]
fn each_part_of_the_profile_can_be_pinned() {
    let Some(sample) = Sample::load_named("flat", "flat-22.png") else { return };
    let read = |pin: &str| {
        samples::create_reader(&format!("[profile]\n{pin}"))
            .read(&samples::to_frame(&sample.load_image()))
    };
    let detected = read("").unwrap().table;
    for pin in [
        "skin = 'flat'",
        "deck = 'solid'",
        "layout = '6-max'",
        "numbers = 'decimal-point'",
        "hero_seat = 0",
    ] {
        assert_eq!(read(pin).unwrap().table, detected, "{pin}");
    }
    assert!(read("skin = 'acr'").is_err() && read("layout = '9-max'").is_err());
    assert_eq!(read("deck = 'classic'").unwrap().table.board, railbird::Field::Unread);
    assert_eq!(read("hero_seat = 'none'").unwrap().table.hero_cards(), railbird::Field::Read(None));
    // With a decimal comma, 2,433 is no amount that the client prints.
    assert_eq!(
        read("numbers = 'decimal-comma'").unwrap().table.seats[0].stack,
        railbird::Field::Unread
    );
}

#[test]
fn a_reader_that_has_seen_other_frames_reads_like_a_new_one() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let mut reused_reader = samples::create_reader("");
    for sample in &samples {
        let frame = samples::to_frame(&sample.load_image());
        let fresh = samples::create_reader("").read(&frame).unwrap().table;
        assert_eq!(reused_reader.read(&frame).unwrap().table, fresh, "{}", sample.name);
    }
}
