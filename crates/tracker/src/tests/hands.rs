//! The state that is kept within a hand and reset after it.

use poker::{Blinds, Field, Table};

use super::fixtures::*;
use crate::metrics::ObservedStakes;

/// Returns the stable table after each of `tables`.
fn track_tables<const N: usize>(tables: [Table; N]) -> [Table; N] {
    let mut fixture = TrackerFixture::default();
    tables.map(|table| fixture.settle(&table))
}

fn track_hero_seats<const N: usize>(tables: [Table; N]) -> [Option<usize>; N] {
    track_tables(tables).map(|table| table.hero_seat.read().unwrap())
}

/// Seat 5 leaves during the hand, so the positions inferred from the second frame alone are wrong.
fn build_hand_with_departure() -> [Table; 2] {
    [
        build_table(0, "", 0, "AsQs #:50 #:100 # # #"),
        build_table(0, "9h5d6d", 300, "AsQs # # - - empty"),
    ]
}

#[test]
fn positions_persist_while_players_fold_leave_and_join() {
    for stable in track_tables([
        build_table(0, "", 0, "AsQs #:50 #:100 # empty #"),
        build_table(0, "", 0, "AsQs #:50 #:100 - empty #:100"),
        build_table(0, "", 0, "AsQs:100 -:50 #:100 out - #:100"),
        build_table(0, "9h5d6d", 350, "AsQs empty # out - #"),
        build_table(0, "9h5d6d9c", 333, "- - # empty - #"),
    ]) {
        assert_eq!(format_positions(&stable), "BTN SB BB MP - CO");
    }
}

#[test]
fn player_who_folded_before_the_first_frame_keeps_the_position_after_leaving() {
    let tables =
        ["AsQs # - -", "AsQs # empty out"].map(|seats| build_table(3, "9h5d6d", 300, seats));
    assert_eq!(format_positions(&track_tables(tables)[1]), "SB BB CO BTN");
}

#[test]
fn lineup_inferred_from_the_blinds_persists_after_the_flop() {
    for (seats, later, expected) in [
        ("AsQs - #:50 #:100 #", "AsQs - # # #", "BTN - SB BB CO"),
        ("AsQs #:100 # #", "AsQs # # #", "BTN BB MP CO"),
    ] {
        let [_, flop] =
            track_tables([build_table(0, "", 0, seats), build_table(0, "9h5d6d", 400, later)]);
        assert_eq!(format_positions(&flop), expected);
    }
}

#[test]
fn seat_skipped_by_the_deal_has_no_position() {
    let stable = track_tables([
        build_table(0, "", 0, "- -:50 -:100 - - -"),
        build_table(0, "", 0, "- #:50 #:100 - - -"),
        build_table(0, "", 0, "AsQs #:50 #:100 # - #"),
        build_table(0, "", 0, "AsQs #:50 #:100 - - #"),
    ]);
    assert_eq!(
        format_positions(&stable[1]),
        format_positions(&stable[0]),
        "no flicker during the deal"
    );
    assert_eq!(format_positions(&stable[3]), "BTN SB BB MP - CO");
}

#[test]
fn unobserved_fold_is_not_treated_as_a_skipped_seat() {
    let [.., flop] = track_tables([
        build_table(0, "", 0, "- -:50 -:100 - - -"),
        build_table(0, "", 0, "AsQs #:50 #:100 # - #:100"),
        build_table(0, "9h5d6d", 500, "AsQs # # # - #"),
    ]);
    assert_eq!(format_positions(&flop), "BTN SB BB UTG MP CO");
}

#[test]
fn single_discontinuity_does_not_start_a_new_hand() {
    let [preflop, flop] = build_hand_with_departure();
    for outlier in [
        build_table(1, "9h5d6d", 300, "AsQs # # - - empty"),
        build_table(0, "9h5d6d", 300, "AsQh # # - - empty"),
        build_table(0, "9h5d8d", 300, "AsQs # # - - empty"),
        build_table(0, "", 300, "AsQs # # - - empty"),
        build_table(0, "9h5d6d", 30, "AsQs # # - - empty"),
        build_table(0, "9h5d6d", 300, "AsQs # # # - empty"),
    ] {
        let [.., after] =
            track_tables([preflop.clone(), flop.clone(), outlier.clone(), flop.clone()]);
        assert_eq!(format_positions(&after), "BTN SB BB UTG MP CO", "{outlier:?}");
    }
}

#[test]
fn positions_persist_through_an_occluded_button_and_the_payout() {
    let [preflop, flop] = build_hand_with_departure();
    let occluded = modify_table(&flop, |table| table.dealer = Field::Unread);
    let paid = modify_table(&flop, |table| {
        table.pot = Field::Read(None);
        table.seats[0].stack = Field::Read(Some(to_amount(1300)));
    });
    for stable in track_tables([preflop, flop, occluded, paid]) {
        assert_eq!(format_positions(&stable), "BTN SB BB UTG MP CO");
    }
}

#[test]
fn new_hand_resets_all_state() {
    let clear_fields = |table: &mut Table| {
        (table.dealer, table.hero_seat) = (Field::Unread, Field::Unread);
        table.seats[0].cards = Field::Unread;
        table.set_positions(None);
    };
    for next in [
        build_table(1, "", 0, "7c2d # #:50 #:100 # empty"),
        build_table(0, "", 0, "7c2d #:50 #:100 # empty #"),
        build_table(0, "", 0, "out #:50 #:100 # # empty"),
        build_table(0, "", 0, "- - - - - empty"),
        build_table(3, "2c3c4c", 900, "# # # - - empty"),
        build_table(0, "9h5d6d", 300, "# # #"),
        modify_table(&build_table(1, "", 0, "7c2d # #:50 #:100 # empty"), clear_fields),
    ] {
        let [preflop, flop] = build_hand_with_departure();
        let [.., stable] = track_tables([preflop, flop, next.clone()]);
        assert_eq!(stable, next);
    }
}

#[test]
fn a_fast_fold_to_a_table_with_the_same_button_and_pot_is_a_new_hand() {
    let next = modify_table(&build_table(0, "", 0, "7c2d #:50 #:100 # # empty"), |table| {
        table.seats[3].stack = Field::Read(Some(to_amount(2500)));
    });
    let flop = build_table(0, "9h5d6d", 300, "7c2d # # - empty empty");
    let [.., stable] = track_tables([build_table(0, "", 0, "AsQs #:50 #:100 # # #"), next, flop]);
    assert_eq!(format_positions(&stable), "BTN SB BB MP CO -");
}

#[test]
fn discontinuities_accumulate_across_frames() {
    let [preflop, flop] = build_hand_with_departure();
    let cleared = build_table(0, "", 300, "AsQs # # - - empty");
    let moved = build_table(1, "", 300, "AsQs # # - - empty");
    let [.., stable] = track_tables([preflop, flop.clone(), cleared, moved, flop.clone()]);
    assert_eq!(stable, flop);
}

#[test]
fn losing_the_table_resets_the_hand() {
    let [preflop, flop] = build_hand_with_departure();
    let mut fixture = TrackerFixture::default();
    fixture.settle(&preflop);
    while fixture.observe_optional(None).is_some() {}
    assert_eq!(fixture.settle(&flop), flop);
}

#[test]
fn hero_keeps_the_seat_through_a_showdown_and_after_a_fold() {
    let preflop = build_table(0, "", 0, "# #:50 AsQs:100 #");
    for later in ["KhKd - AsQs -", "- KhKd AsQs -", "KhKd # - -", "# # - #"] {
        assert_eq!(
            track_hero_seats([preflop.clone(), build_table(0, "9h5d6d", 900, later)]),
            [Some(2); 2]
        );
    }
}

#[test]
fn an_observer_has_no_hero_at_a_showdown() {
    for (board, before, showdown) in [
        ("9h5d6d9c2s", "# # -", "KhKd # -"),
        ("9h5d6d9c2s", "# # -", "# AsQs -"),
        ("", "#:900 #:50 -:100", "KhKd:900 AsQs:900 -:100"),
    ] {
        let tables = [build_table(0, board, 100, before), build_table(0, board, 100, showdown)];
        assert_eq!(track_hero_seats(tables), [None; 2], "{showdown}");
    }
}

#[test]
fn cards_turned_face_up_during_the_deal_identify_hero() {
    let tables = ["- -:50 -:100", "# #:50 #:100", "AsQs #:50 #:100", "AsQs:100 #:50 #:100"];
    assert_eq!(
        track_hero_seats(tables.map(|seats| build_table(0, "", 0, seats))),
        [None, None, Some(0), Some(0)]
    );
}

#[test]
fn action_buttons_and_pinned_seat_override_face_down_cards() {
    let hidden = build_table(0, "9h5d6d", 300, "# # #");
    let peeked = build_table(0, "9h5d6d", 300, "AsQs # #");
    let turn = modify_table(&peeked, |table| table.hero_turn = Field::Read(true));
    assert_eq!(track_hero_seats([hidden.clone(), turn, peeked.clone()]), [None, Some(0), Some(0)]);
    let pinned = modify_table(&hidden, |table| table.hero_seat = Field::Read(Some(0)));
    assert_eq!(track_hero_seats([pinned, peeked]), [Some(0); 2]);
}

#[test]
fn hand_keeps_its_posted_big_blind_when_the_title_shows_the_next_level() {
    let blinds = Blinds { small: to_amount(100), big: to_amount(200), ante: to_amount(0) };
    let mut fixture = TrackerFixture::default();
    for (table, expected_big_blind) in [
        (build_table(0, "", 0, "AsQs #:50 #:100"), 100),
        (build_table(0, "9h5d6d", 300, "AsQs # #"), 100),
        (build_table(1, "", 0, "7c2d:200 #:600 #:100"), 200),
    ] {
        let table = fixture.settle(&table);
        let stakes = fixture.tracker.update_stakes(ObservedStakes::new(Some(blinds), true));
        assert_eq!(stakes.get_big_blind(&table), Some(to_amount(expected_big_blind)));
        assert_eq!(stakes.get_blinds(&table).is_some(), expected_big_blind == 200);
    }
}

#[test]
fn a_new_deal_with_no_pause_is_the_next_hand() {
    let mut fixture = TrackerFixture::default();
    let tables =
        [build_table(0, "", 0, "AsQs #:50 #:100"), build_table(1, "", 0, "7c2d:100 # #:50")];
    for (number, table) in (1..).zip(tables) {
        fixture.settle(&table);
        assert_eq!(fixture.tracker.get_hand_number(), Some(number));
    }
    while fixture.observe_optional(None).is_some() {}
    assert_eq!(fixture.tracker.get_hand_number(), None);
}

#[test]
fn unknown_small_blind_stays_unread_for_the_hand() {
    let preflop = build_table(0, "", 0, "AsQs empty #:100 #:100 #");
    for stable in track_tables([preflop, build_table(0, "9h5d6d", 400, "AsQs empty # # #")]) {
        assert_eq!(format_positions(&stable), "BTN - ? ? CO");
    }
}

#[test]
fn seat_without_cards_and_with_unread_state_keeps_positions_and_opponents() {
    let [preflop, flop] = build_hand_with_departure();
    let flop = modify_table(&flop, |table| {
        table.seats[3].state = Field::Unread;
        table.seats[3].has_no_cards = true;
    });
    let [_, stable] = track_tables([preflop, flop]);
    assert_eq!(format_positions(&stable), "BTN SB BB UTG MP CO");
    assert_eq!(stable.collect_opponent_cards(), Some(vec![None; 2]));
}

#[test]
fn table_without_seats_has_no_hand_and_no_metrics() {
    let [preflop, flop] = build_hand_with_departure();
    let mut fixture = TrackerFixture::default();
    fixture.settle(&preflop);
    let stable = fixture.settle(&modify_table(&flop, |table| table.seats.clear()));
    assert!(stable.seats.is_empty() && stable.to_call().is_unread());
    assert_eq!(fixture.tracker.get_hand_number(), None);
}
