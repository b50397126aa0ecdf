//! The tracker on the demo's hands, and on real frames that are dropped, repeated and blended.

use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::tracker_fixtures::*;
use crate::{Config, Frame};
use poker::{Field, SeatState, Table, TableReport};

const SETS: [&str; 2] = ["flat", "default-usd"];
/// The weights of the next frame in a blend, in quarters.
const BLEND_WEIGHTS: [u16; 3] = [1, 2, 3];

/// One labelled frame of a hand.
struct LabelledFrame {
    name: String,
    label: Value,
    reading: Table,
    /// The readings of this frame blended with the next frame of its set.
    blended_readings: Vec<Option<Table>>,
    /// The index of the frame's hand.
    hand: usize,
}

fn load_samples(directory: &Path) -> Vec<LabelledFrame> {
    let labels = std::fs::read_to_string(directory.join("labels.json")).unwrap();
    let labels: Value = serde_json::from_str(&labels).unwrap();
    let hands: Vec<Vec<String>> = serde_json::from_value(labels["hands"].clone()).unwrap();
    let names: Vec<_> = (hands.into_iter().enumerate())
        .flat_map(|(hand, names)| names.into_iter().map(move |name| (hand, name)))
        .collect();
    let frames: Vec<_> =
        names.iter().map(|(_, name)| Frame::open(directory.join(name)).unwrap()).collect();
    let mut reader = Config::built_in().unwrap().create_reader();
    let mut read = |frame: &Frame| reader.read(frame).ok().map(|reading| reading.table);
    let create_sample = |(index, (hand, name)): (usize, (usize, String))| LabelledFrame {
        label: labels["frames"][&name].clone(),
        reading: read(&frames[index]).unwrap_or_else(|| panic!("no table in {name}")),
        blended_readings: (frames.get(index + 1).into_iter())
            .flat_map(|next| {
                BLEND_WEIGHTS.map(|quarters| blend_frames(&frames[index], next, quarters))
            })
            .map(|frame| read(&frame))
            .collect(),
        name,
        hand,
    };
    names.into_iter().enumerate().map(create_sample).collect()
}

/// Blends `to` into `from` with a weight of `quarters` / 4, with their top left corners aligned.
fn blend_frames(from: &Frame, to: &Frame, quarters: u16) -> Frame {
    let mut pixels = from.bgrx().to_vec();
    let rows = pixels.chunks_mut(4 * from.width() as usize);
    for (row, source) in rows.zip(to.bgrx().chunks(4 * to.width() as usize)) {
        for (byte, &source) in row.iter_mut().zip(source) {
            *byte = ((u16::from(*byte) * (4 - quarters) + u16::from(source) * quarters) / 4) as u8;
        }
    }
    Frame::from_bgrx(from.width(), from.height(), pixels).unwrap()
}

/// Returns the names of the fields, such as `seats[2].bet`, in which `actual` differs from `label`.
fn find_differences(actual: &Value, label: &Value, name: &str) -> Vec<String> {
    let is_equal = match (actual, label) {
        (Value::Object(actual), Value::Object(label)) => {
            let both =
                actual.iter().filter_map(|(key, actual)| Some((key, actual, label.get(key)?)));
            let path = |key| format!("{name}.{key}").trim_start_matches('.').to_owned();
            return both
                .flat_map(|(key, actual, label)| find_differences(actual, label, &path(key)))
                .collect();
        }
        (Value::Array(actual), Value::Array(label)) if name == "seats" => {
            return (actual.iter().zip(label).enumerate())
                .flat_map(|(index, (actual, label))| {
                    find_differences(actual, label, &format!("seats[{index}]"))
                })
                .collect();
        }
        _ => (actual.as_f64().zip(label.as_f64()))
            .map_or(actual == label, |(left, right)| (left - right).abs() < 1e-3),
    };
    if is_equal { Vec::new() } else { vec![name.to_owned()] }
}

impl LabelledFrame {
    /// Asserts that `actual` differs from the label only in fields that the reader left unread.
    fn assert_matches_label(&self, actual: &Table) {
        let Self { name, label, reading, .. } = self;
        let (actual, unread) = (TableReport::from(actual), TableReport::from(reading).unread);
        for field in find_differences(&serde_json::to_value(&actual).unwrap(), label, "") {
            let field = field.parse().unwrap();
            assert!(actual.unread.contains(&field), "{name}: {field} is wrong in {actual:?}");
            assert!(unread.contains(&field), "{name}: {field} is lost");
        }
    }
}

/// Tracks `samples` with some frames dropped, the others repeated, and blends between neighbours.
fn replay_with_noise(samples: &[LabelledFrame], rng: &mut Xoshiro256PlusPlus) {
    let kept: Vec<_> = (0..samples.len()).filter(|_| rng.random_bool(0.75)).collect();
    let (mut fixture, mut single_hand_fixture) =
        (TrackerFixture::default(), TrackerFixture::default());
    let mut lineup = None;
    for (step, &index) in kept.iter().enumerate() {
        let LabelledFrame { name, reading, blended_readings, hand, .. } = &samples[index];
        if step > 0 && samples[kept[step - 1]].hand != *hand {
            (single_hand_fixture, lineup) = (TrackerFixture::default(), None);
        }
        let actual = fixture.settle(reading);
        samples[index].assert_matches_label(&actual);
        assert_eq!(actual, single_hand_fixture.settle(reading), "{name} remembers another hand");
        let is_in_progress =
            actual.seats.iter().any(|seat| seat.state == Field::Read(SeatState::InHand));
        if is_in_progress && (lineup.is_some() || !format_positions(&actual).contains('?')) {
            assert_eq!(
                *lineup.get_or_insert(format_positions(&actual)),
                format_positions(&actual),
                "{name}"
            );
        }
        for _ in 0..rng.random_range(0..4) {
            assert_eq!(fixture.observe(reading).as_ref(), Some(&actual), "{name} flickers");
        }
        if kept.get(step + 1) == Some(&(index + 1)) {
            for blended in blended_readings.iter().filter(|_| rng.random_bool(0.7)) {
                let Some(actual) = fixture.observe_optional(blended.as_ref()) else { continue };
                let is_consistent = is_consistent_with(&actual, reading)
                    || is_consistent_with(&actual, &samples[index + 1].reading);
                assert!(is_consistent, "fading from {name} shows {actual:?}");
            }
        }
    }
}

#[test]
fn labelled_hands_are_tracked_through_dropped_repeated_and_blended_frames() {
    let Some(corpus) = testkit::find_corpus() else { return };
    for set in SETS {
        let samples = load_samples(&corpus.join("poker").join(set));
        assert!(samples.len() > 1);
        for seed in 0..200 {
            replay_with_noise(&samples, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
    }
}

#[test]
fn every_demo_hand_starts_and_ends_once_and_has_all_positions() {
    for seat_count in [2, 6, 9] {
        let mut fixture = TrackerFixture::default();
        for step in crate::demo::Game::with_seats(3, seat_count, 0).unwrap().take(600) {
            let table = fixture.settle(&step.table);
            let is_playing = step.table.pot != Field::Read(None);
            assert_eq!(
                fixture.tracker.get_hand_number(),
                is_playing.then_some(step.hand as u64 + 1)
            );
            assert!(!format_positions(&table).contains('?'), "{table:?}");
        }
    }
}
