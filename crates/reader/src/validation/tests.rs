//! One table of cases for each rule. An observation is written as text: seats are separated by `|`, and a
//! seat is `STACK/CARDS/BET`.

use poker::printed::PrintedAmount;
use poker::{Card, TableReport};
use serde_json::{Value, json};
use vision::Rect;

use super::validate_observation;
use crate::observation::{
    Bet, HoleCards, HoleObservation, Label, Observation, Plate, Pot, SeatObservation, Stack,
};
use crate::profile::{HeroSeat, Numbers, Pins, Word};
use crate::scored::Scored;

const UNREAD: &str = "unread";

fn parse_cards(text: &str) -> Vec<Card> {
    text.split_whitespace().map(|card| card.parse().unwrap()).collect()
}

fn parse_label(text: &str) -> Option<Label> {
    Some(Label::new(Scored::certain(PrintedAmount::parse(text)?), Rect::default()))
}

fn parse_seat(text: &str) -> (SeatObservation, Bet) {
    let [stack, cards, bet] = text.split('/').map(str::trim).collect::<Vec<_>>()[..] else {
        panic!("{text}")
    };
    let (is_lit, stack) = stack.strip_prefix("dim ").map_or((true, stack), |stack| (false, stack));
    let to_plate = |stack| Plate::Taken { stack, is_lit };
    let plate = match stack {
        "empty" => Plate::Marked(1.0),
        "bare" => Plate::Bare,
        "?" => Plate::Unknown,
        "all in" => to_plate(Stack::Word(Scored::certain(Word::AllIn))),
        "out" => to_plate(Stack::Word(Scored::certain(Word::SittingOut))),
        amount => to_plate(Stack::Amount(parse_label(amount).unwrap().amount)),
    };
    let hole = match cards {
        "" => HoleObservation::Bare,
        "?" => HoleObservation::Occluded,
        "backs" => HoleObservation::FaceDown,
        cards => HoleObservation::FaceUp(Scored::certain(
            HoleCards::from_slice(&parse_cards(cards)).unwrap(),
        )),
    };
    let label = parse_label(bet.trim_end_matches('~'));
    let bet = Bet {
        label,
        has_known_position: true,
        has_no_chips: bet.is_empty(),
        is_ambiguous: bet.ends_with('~'),
    };
    (SeatObservation { plate, hole }, bet)
}

fn observe(seats: &str, board: &str, pot: &str, pile: &str) -> Observation {
    let mut observation = Observation::default();
    (observation.seats, observation.wagers.bets) = seats.split('|').map(parse_seat).unzip();
    observation.board = Some(Scored::certain(parse_cards(board)));
    observation.pot = match pot.strip_suffix('~') {
        Some(pot) => Pot::Unconfirmed(parse_label(pot).unwrap()),
        None => parse_label(pot).map_or(Pot::Absent, Pot::Shown),
    };
    observation.wagers.piles.extend(parse_label(pile));
    observation.wagers.has_no_pile = pile.is_empty();
    observation
}

/// The values of the space-separated `fields` as a JSON array, with [`UNREAD`] for an unread one.
fn validate(observation: &Observation, fields: &str) -> Value {
    let auto = || toml::Spanned::new(0..0, "auto".into());
    let pins = Pins {
        skin: auto(),
        deck: auto(),
        layout: auto(),
        numbers: Numbers::Auto,
        hero_seat: HeroSeat::Auto,
    };
    let report = TableReport::from(&validate_observation(observation, &pins).0);
    let get_value = |name: &str| match name.parse().unwrap() {
        field if report.is_unread(field) => json!(UNREAD),
        field => json!(report).pointer(&field.to_json_pointer()).unwrap().clone(),
    };
    fields.split(' ').map(get_value).collect()
}

#[test]
fn the_pot_equals_the_pile_plus_the_bets() {
    const FLOP: &str = "2c 7d 9h";
    let cases = [
        (("500/As Ks/10 | 500/backs/20", "", "30", ""), json!([30, 10, 20])),
        (("500/As Ks/10 | 500/backs/70", "", "30", ""), json!([UNREAD, UNREAD, UNREAD])),
        (("500/As Ks/ | 500/backs/?", "", "30", ""), json!([30, 0, UNREAD])),
        (("500/As Ks/ | 500/backs/?", "", "30~", ""), json!([UNREAD, UNREAD, UNREAD])),
        (("500/As Ks/10 | 500/backs/20~", "", "30~", ""), json!([30, 10, UNREAD])),
        (("500/As Ks/ | 500/backs/40", FLOP, "100", "60"), json!([100, 0, 40])),
        (("500/As Ks/ | 500/backs/100", FLOP, "100", ""), json!([100, 0, 0])),
        (("50 BB/As Ks/0.5 BB | 50 BB/backs/1 BB", "", "1.6 BB", ""), json!([1.6, 0.5, 1])),
        (("500/As Ks/ | 500/Qd Qh/40", "2c 7d 9h 3s 4s", "100", "60"), json!([100, 0, UNREAD])),
        (("500// | 500//", "", "", ""), json!([null, 0, 0])),
    ];
    for (input @ (seats, board, pot, pile), expected) in cases {
        assert_eq!(
            validate(&observe(seats, board, pot, pile), "pot seats[0].bet seats[1].bet"),
            expected,
            "{input:?}"
        );
    }
}

#[test]
fn a_seat_has_no_cards_only_on_evidence() {
    let cases = [
        ("500/backs/", json!(["in_hand", 500])),
        ("500//", json!(["no_cards", 500])),
        ("500/?/", json!([UNREAD, 500])),
        ("dim 500/?/", json!(["no_cards", 500])),
        ("all in/backs/", json!(["in_hand", 0])),
        ("dim out//", json!(["sitting_out", null])),
        ("empty/?/", json!(["empty", null])),
        ("?//", json!([UNREAD, UNREAD])),
        ("bare// | empty//", json!([UNREAD, UNREAD])),
    ];
    for (seat, expected) in cases {
        let observation = observe(&format!("{seat} | 700/backs/"), "", "30", "30");
        assert_eq!(validate(&observation, "seats[0].state seats[0].stack"), expected, "{seat}");
    }
}

#[test]
fn every_amount_has_the_format_of_the_majority() {
    let cases = [
        ("101 BB", "95 BB", json!([101])),
        ("1", "95 BB", json!([UNREAD])),
        ("1,420", "2,500", json!([1420])),
        ("1,42", "2,500", json!([UNREAD])),
    ];
    for (stack, neighbour, expected) in cases {
        let observation =
            observe(&format!("{stack}// | {neighbour}// | {neighbour}//"), "", "", "");
        assert_eq!(validate(&observation, "seats[0].stack"), expected, "{stack}");
    }
}

#[test]
fn cards_are_unique_and_come_in_legal_numbers() {
    let cases = [
        ("As Ks", "backs", "2c 7d 9h", json!([["As", "Ks"], ["2c", "7d", "9h"]])),
        ("As Ks", "backs", "2c 7d As", json!([UNREAD, UNREAD])),
        ("As Ks", "backs", "2c 7d", json!([["As", "Ks"], UNREAD])),
        ("As Ks Qs Js", "backs", "", json!([["As", "Ks", "Qs", "Js"], []])),
        ("As Ks Qs", "backs", "", json!([UNREAD, []])),
        ("As Ks", "2d 3d 4d 5d", "", json!([UNREAD, []])),
    ];
    for (hand, opponent, board, expected) in cases {
        let observation = observe(&format!("500/{hand}/ | 500/{opponent}/"), board, "30", "30");
        assert_eq!(validate(&observation, "seats[0].cards board"), expected, "{hand}, {board}");
    }
}

#[test]
fn hero_is_the_only_player_with_visible_cards() {
    const RIVER: &str = "2c 7d 9h 3s 4s";
    let cases = [
        ("500/As Ks/ | 500/backs/", "", Some(true), json!([0, true])),
        ("500/backs/ | 500/As Ks/", "", Some(false), json!([1, false])),
        ("500/backs/ | 500/As Ks/", RIVER, None, json!([UNREAD, UNREAD])),
        ("500/backs/ | 500/backs/", "", Some(true), json!([null, false])),
        ("500/?/ | 500/backs/", "", None, json!([UNREAD, UNREAD])),
        ("500/As Ks/ | 500/Qd Qh/", RIVER, Some(false), json!([0, false])),
        ("500/As Ks/ | 500/Qd Qh/", RIVER, Some(true), json!([UNREAD, false])),
    ];
    for (seats, board, buttons, expected) in cases {
        let observation = Observation {
            action_buttons: buttons.map(Scored::certain),
            ..observe(seats, board, "30", "30")
        };
        assert_eq!(validate(&observation, "hero_seat hero_turn"), expected, "{seats}, {buttons:?}");
    }
}

#[test]
fn an_unknown_seat_count_leaves_the_amount_to_call() {
    let observation = Observation {
        has_unknown_seat_count: true,
        ..observe("500/As Ks/10 | 500/backs/20", "", "30", "")
    };
    let expected = json!([UNREAD, UNREAD, ["As", "Ks"], 10]);
    assert_eq!(validate(&observation, "max_seats seats[0].stack hero_cards to_call"), expected);
}
