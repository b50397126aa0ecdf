//! The exact counts of every labelled set. Reading is deterministic, so any change in a count is reported.

use railbird::{Field, Reader};
use serde_json::json;

use crate::adapting::NoSkins;
use crate::samples::{Sample, create_reader, to_frame};
use crate::score::Score;

/// Each set with its number of right fields: with the networks, as `read` works, and with templates alone,
/// as the live HUD reads each frame. No field may be wrong.
const EXPECTED_COUNTS: [(&str, usize, usize); 24] = [
    ("acr", 148, 147),
    ("assorted", 129, 128),
    ("default-eur", 72, 72),
    ("default-usd", 363, 363),
    ("flat", 619, 619),
    ("german-6max", 142, 142),
    ("german-9max", 198, 198),
    ("altered", 355, 353),
    ("looks/classic", 72, 54),
    ("looks/coinpoker", 63, 0),
    ("looks/flat-black", 72, 72),
    ("looks/ggpoker", 73, 0),
    ("looks/nova", 230, 203),
    ("looks/swedish", 67, 64),
    ("looks/web", 96, 85),
    ("themes/888poker", 42, 0),
    ("themes/ggpoker-bb", 50, 0),
    ("themes/ignition-omaha", 18, 0),
    ("themes/junglee", 49, 0),
    ("themes/ps-empty-seats", 25, 25),
    ("themes/ps-french", 115, 115),
    ("themes/ps-spin", 38, 38),
    ("themes/replay-poker", 33, 0),
    ("themes/winamax-2020", 26, 0),
];

/// The same with the networks, when no skin fits any table.
const EXPECTED_COUNTS_WITHOUT_SKINS: [(&str, usize); 6] = [
    ("acr", 87),
    ("altered", 310),
    ("looks/classic", 8),
    ("looks/nova", 198),
    ("looks/web", 88),
    ("default-eur", 68),
];

fn load_unchanged(samples: &[Sample]) -> impl Iterator<Item = (&Sample, image::RgbaImage)> {
    samples.iter().map(|sample| (sample, sample.load_image()))
}

#[test]
fn every_set_has_its_pinned_counts() {
    let mut counts = Vec::new();
    for (set, ..) in EXPECTED_COUNTS {
        let Some(samples) = Sample::load_set(set) else { return };
        let with_networks = Score::from_images(load_unchanged(&samples));
        let with_templates = Score::from_reader(load_unchanged(&samples), |frame| {
            create_reader("").read_by_profiles(frame).ok()
        });
        with_networks.assert_none_wrong(set);
        with_templates.assert_none_wrong(set);
        counts.push((set, with_networks.right, with_templates.right));
    }
    assert_eq!(counts, EXPECTED_COUNTS);
}

#[test]
fn sets_have_their_pinned_counts_without_any_skin() {
    let config = NoSkins::new().load_config();
    let mut counts = Vec::new();
    for (set, _) in EXPECTED_COUNTS_WITHOUT_SKINS {
        let Some(samples) = Sample::load_set(set) else { return };
        let score = Score::from_reader(load_unchanged(&samples), |frame| {
            Reader::new(&config).read(frame).ok()
        });
        score.assert_none_wrong(set);
        counts.push((set, score.right));
    }
    assert_eq!(counts, EXPECTED_COUNTS_WITHOUT_SKINS);
}

#[test]
fn a_profile_that_is_generated_from_some_frames_reads_the_others() {
    for set in ["flat", "default-usd", "german-9max"] {
        let Some(samples) = Sample::load_set(set) else { return };
        let (seen, unseen) = samples.split_at(samples.len() / 3);
        let directory = NoSkins::new();
        seen.iter().for_each(|sample| directory.adapt_to_frame(&to_frame(&sample.load_image())));
        let config = directory.load_config();
        Score::from_reader(load_unchanged(unseen), |frame| {
            Reader::new(&config).read_by_profiles(frame).ok()
        })
        .assert_at_least(&format!("{set}, generated profile"), 0.9);
    }
}

#[test]
fn a_ring_with_a_gap_has_an_unknown_seat_count_but_still_a_pot() {
    let Some(sample) = Sample::load_named("looks/nova", "nova-75.png") else { return };
    let frame = to_frame(&sample.load_image());
    let table = Reader::new(&NoSkins::new().load_config()).read(&frame).unwrap().table;
    let report = json!(poker::TableReport::from(&table));
    assert_eq!([&report["max_seats"], &report["seats"]], [&json!(null), &json!([])]);
    assert_eq!(table.pot, Field::Read(Some(railbird::Amount::from_hundredths(40_000))));
}

#[test]
fn a_network_reading_fills_a_later_frame_only_where_its_pixels_are_unchanged() {
    let Some(sample) = Sample::load_named("flat", "flat-22.png") else { return };
    let (mut reader, mut image) = (Reader::new(&NoSkins::new().load_config()), sample.load_image());
    let first = reader.read(&to_frame(&image)).unwrap().table;
    assert!(!first.seats[2].stack.is_unread());
    // One pixel in the stack of seat 2.
    image.put_pixel(140, 262, image::Rgba([255, 0, 255, 255]));
    let second = reader.read_by_profiles(&to_frame(&image)).unwrap().table;
    assert_eq!(second.seats[2].stack, Field::Unread);
    assert_eq!((second.seats[1].stack, second.board), (first.seats[1].stack, first.board));
}
