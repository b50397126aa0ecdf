//! The timing of committing, holding and dropping values.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fixtures::*;
use crate::debounce::{CONFIRM_TIME, HOLD_TIME, MAX_SETTLE_TIME, PLATE_HOLD_TIME};
use poker::{Field, FieldId, Seat, Table, Unit};

fn build_flop() -> Table {
    build_table(0, "9h5d6d", 300, "AsQs # #")
}

fn build_flop_bet() -> Table {
    build_table(0, "9h5d6d", 300, "AsQs #:200 #")
}

fn create_settled_fixture(table: &Table) -> TrackerFixture {
    let mut fixture = TrackerFixture::default();
    assert_eq!(fixture.settle(table), *table);
    fixture
}

#[test]
fn change_is_committed_on_the_second_frame() {
    let mut fixture = TrackerFixture::default();
    for (before, after) in [(None, build_flop()), (Some(build_flop()), build_flop_bet())] {
        assert_eq!((fixture.observe(&after), fixture.tracker.is_settling()), (before, true));
        assert_eq!((fixture.observe(&after), fixture.tracker.is_settling()), (Some(after), false));
    }
}

#[test]
fn frames_within_the_confirmation_time_confirm_nothing() {
    let TrackerFixture { mut tracker, now } = create_settled_fixture(&build_flop());
    for time in [now, now, now + CONFIRM_TIME / 2] {
        assert_eq!(tracker.observe(Some(&build_flop_bet()), time), Some(&build_flop()));
    }
}

#[test]
fn single_outlier_frame_is_ignored() {
    let mut fixture = create_settled_fixture(&build_flop());
    let unread = modify_table(&build_flop(), |table| table.board = Field::Unread);
    for outlier in [Some(build_flop_bet()), Some(unread), Some(build_table(1, "", 0, "# #")), None]
    {
        assert_eq!(fixture.observe_optional(outlier.as_ref()), Some(build_flop()));
        assert_eq!(
            (fixture.observe(&build_flop()), fixture.tracker.is_settling()),
            (Some(build_flop()), false)
        );
    }
}

#[test]
fn reading_without_amounts_keeps_the_unit() {
    let dollars = modify_table(&build_flop(), |table| table.unit = Unit::Dollars);
    let occluded = Table { seats: vec![Seat::default(); 3], ..Table::default() };
    let mut fixture = create_settled_fixture(&dollars);
    for _ in 0..3 {
        assert_eq!(fixture.observe(&occluded), Some(dollars.clone()));
    }
}

#[test]
fn a_blinking_plate_does_not_flicker() {
    let mut fixture = create_settled_fixture(&build_flop());
    let dark = modify_table(&build_flop(), |table| {
        (table.seats[0].stack, table.seats[0].state) = (Field::Unread, Field::Unread);
    });
    while fixture.now < Duration::from_secs(5) {
        let is_lit = fixture.now.subsec_millis() < 500;
        assert_eq!(
            fixture.observe(&if is_lit { build_flop() } else { dark.clone() }),
            Some(build_flop())
        );
    }
}

#[test]
fn unread_field_is_dropped_after_its_hold_time() {
    let no_board = modify_table(&build_flop(), |table| table.board = Field::Unread);
    let no_stack = modify_table(&build_flop(), |table| table.seats[1].stack = Field::Unread);
    for (reading, hold_time) in
        [(Some(no_board), HOLD_TIME), (Some(no_stack), PLATE_HOLD_TIME), (None, HOLD_TIME)]
    {
        let mut fixture = create_settled_fixture(&build_flop());
        let end = fixture.now + hold_time;
        while fixture.now < end {
            assert_eq!(fixture.observe_optional(reading.as_ref()), Some(build_flop()));
            assert!(fixture.tracker.is_settling());
        }
        assert_eq!(fixture.observe_optional(reading.as_ref()), reading);
    }
}

#[test]
fn held_value_is_dropped_when_another_field_commits() {
    let no_pot = modify_table(&build_flop_bet(), |table| table.pot = Field::Unread);
    let no_board =
        modify_table(&build_table(0, "", 300, "AsQs - #"), |table| table.board = Field::Unread);
    for reading in [no_pot, no_board] {
        let mut fixture = create_settled_fixture(&build_flop());
        fixture.observe(&reading);
        assert_eq!(fixture.observe(&reading), Some(reading));
    }
}

#[test]
fn change_over_two_frames_is_committed_atomically() {
    let mut fixture = create_settled_fixture(&build_flop());
    let lagging_pot = modify_table(&build_flop_bet(), |table| table.pot = build_flop().pot);
    let stable = [lagging_pot, build_flop_bet(), build_flop_bet()]
        .map(|reading| fixture.observe(&reading).unwrap());
    assert_eq!(stable, [build_flop(), build_flop(), build_flop_bet()]);
}

#[test]
fn continuous_animation_blocks_only_its_own_field() {
    let mut fixture = create_settled_fixture(&build_flop());
    let deadline = fixture.now + FRAME_INTERVAL + MAX_SETTLE_TIME;
    let expected = modify_table(&build_flop_bet(), |table| table.pot = Field::Unread);
    for count in 0..30 {
        let stable = fixture.observe(&modify_table(&build_flop_bet(), |table| {
            table.pot = Field::Read(Some(to_amount(count)))
        }));
        assert_eq!(
            stable,
            Some(if fixture.now < deadline { build_flop() } else { expected.clone() })
        );
    }
}

/// Makes the recognised field at `index` unread.
fn clear_field(table: &mut Table, index: usize) {
    let id = FieldId::iter_recognised(table.seats.len()).nth(index).unwrap();
    table.set_field(id, Field::Unread);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn stable_table_is_always_consistent_with_one_past_state(
        frames in prop::collection::vec((0..4u8, prop::collection::vec(0..17usize, 0..3), 1..4), 1..40),
    ) {
        let states = [
            build_table(0, "", 0, "AsQs #:50 #:100"),
            build_flop(),
            build_flop_bet(),
            build_table(0, "9h5d6d9c", 700, "AsQs # -"),
            build_table(1, "", 0, "7c2d:100 # #:50"),
        ];
        let mut fixture = TrackerFixture::default();
        let mut step = 0;
        for (advance, unread_indices, repeats) in frames {
            step = (step + usize::from(advance == 0)).min(states.len() - 1);
            let reading = modify_table(&states[step], |table| unread_indices.iter().for_each(|&index| clear_field(table, index)));
            for stable in (0..repeats).filter_map(|_| fixture.observe(&reading)) {
                prop_assert!(states[..=step].iter().any(|state| is_consistent_with(&stable, state)), "{stable:?}");
            }
        }
        prop_assert_eq!(fixture.settle(&states[step]), states[step].clone());
    }
}
