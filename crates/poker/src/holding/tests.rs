//! The names of hands and draws, and their outs.

use proptest::prelude::*;

use super::*;
use crate::Card;
use crate::tests::create_seeded_config;

fn describe_hand(hole: &str, board: &str, visible_cards: &str) -> HandDescription {
    let cards = |text| Card::parse_list(text).unwrap();
    HandDescription::new(cards(hole).try_into().unwrap(), &cards(board), &cards(visible_cards))
}

#[test]
fn hands_are_named_by_what_the_hole_cards_add() {
    for (hole, board, name) in [
        ("JsJd", "", "Pocket jacks"),
        ("QsAs", "", "Ace-queen suited"),
        ("7s2d", "", "Seven-two offsuit"),
        ("AsQs", "9h5d6d9c", "Ace high"),
        ("QsJd", "Ah7d2c", "Queen high"),
        ("AsQs", "9h9d9c", "Ace high"),
        ("As2s", "9h9d9c9s", "Ace high"),
        ("As3d", "KhKd7c7s3h", "Ace high"),
        ("2s2d", "KhKd7c7s", "Two high"),
        ("AsKd", "Kh7d2c", "Top pair, top kicker"),
        ("AsKd", "Ah7d2c", "Top pair, top kicker"),
        ("AsQd", "AhKd2c", "Top pair, top kicker"),
        ("KsQd", "Kh7d2c", "Top pair, Q kicker"),
        ("KsTd", "Kh7d7c", "Top pair, 10 kicker"),
        ("Ks5s", "Kh5d7c7d", "Top pair, 5 kicker"),
        ("As7s", "Kh7d2c", "Second pair"),
        ("As7s", "KhKd7c", "Second pair"),
        ("As7s", "KhJd7c2d", "Third pair"),
        ("As7s", "KhJd9c7d2d", "Fourth pair"),
        ("As2s", "Kh7d2c", "Bottom pair"),
        ("QsQd", "Jh7d2c", "Overpair, queens"),
        ("QsQd", "JhJd2c", "Overpair, queens"),
        ("8s8d", "Jh7d2c", "Pocket eights"),
        ("6s6d", "Jh9d7c", "Underpair, sixes"),
        ("Ks7s", "Kh7d2c", "Two pair, kings and sevens"),
        ("Ks7s", "Kh7d2c2d", "Two pair, kings and sevens"),
        ("7s7c", "Kh7d2c", "Set of sevens"),
        ("As7s", "Kh7d7c", "Trip sevens, top kicker"),
        ("8s7s", "Kh7d7c", "Trip sevens, 8 kicker"),
        ("As2c", "3h4d5c", "Straight, five high"),
        ("Ts2d", "5c6d7h8s9s", "Straight, ten high"),
        ("As8h", "Kh9h2h3h", "Flush with the eight"),
        ("Ks8s", "KhKd8h", "Kings full of eights"),
        ("7s7c", "7h7dKs", "Quad sevens"),
        ("AsKs", "QsJsTs", "Royal flush"),
        ("AsAd", "5c6d7h8s9s", "Playing the board"),
        ("2h3d", "Kh9h7h5h4h", "Playing the board"),
        ("3s3d", "KhKd7c7s9h", "Playing the board"),
        ("3s2d", "AhKd9c8s6h", "Playing the board"),
    ] {
        assert_eq!(describe_hand(hole, board, "").name.to_string(), name, "{hole} {board}");
    }
}

#[test]
fn draws_are_named_and_their_outs_counted() {
    for (hole, board, draws, outs) in [
        ("AsQs", "9h5d6d9c", "two overcards", 6),
        ("As4d", "Kh9d7c", "one overcard", 3),
        ("4s3d", "Kh9d8c", "", 0),
        ("8s3s", "Ks9s2d", "flush draw", 9),
        ("AsKs", "2s7s9d", "nut flush draw, two overcards", 15),
        ("Ks3d", "As9s7s", "nut flush draw", 9),
        ("4d3d", "AsKs9s8s", "", 0),
        ("9s8d", "7h6cKd", "open-ended", 8),
        ("3s2d", "4h5cKd", "open-ended", 8),
        ("9s7d", "Jh8c5d", "double gutshot", 8),
        ("9s8d", "6h5cKd", "gutshot", 4),
        ("KsQd", "AhJc2d", "gutshot", 4),
        ("2s2d", "9h8c7d6s", "", 2),
        ("Js2d", "9h8c7d6s", "gutshot, one overcard", 7),
        ("6s2d", "9h8c7dTs", "", 0),
        ("5s2d", "9h8c7dKs", "gutshot", 4),
        ("6s2d", "9h8c7dJs", "gutshot", 4),
        ("9h8h", "7h6hKc", "flush draw, open-ended", 15),
        ("9h8h", "7h6h2c", "flush draw, open-ended, two overcards", 21),
        ("9h8h", "7h6h5c", "flush draw", 9),
        ("As7s", "Ks7d2s", "nut flush draw", 14),
        ("As7s", "Kh7d2c", "", 5),
        ("8s8d", "Jh7d2c", "", 2),
        ("3s2s", "KhKd3c", "", 4),
        ("Ks7s", "Kh7d2c", "", 4),
        ("7s7c", "Kh7d2c", "", 7),
        ("7s7c", "Kh7d2c9s", "", 10),
        ("AsKs", "9h9d9c9s", "", 0),
    ] {
        let actual = describe_hand(hole, board, "");
        let actual = (actual.format_draws().unwrap_or_default(), actual.outs.unwrap().cards.len());
        assert_eq!(actual, (draws.to_owned(), outs), "{hole} {board}");
    }
}

#[test]
fn out_probabilities_match_the_textbook_values() {
    for (board, visible_cards, by_next_card, by_river) in [
        ("Ks9s2d", "", 9.0 / 47.0, 378.0 / 1081.0),
        ("Ks9s2dJh", "", 9.0 / 46.0, 9.0 / 46.0),
        ("Ks9s2d", "AsAd", 8.0 / 45.0, 324.0 / 990.0),
    ] {
        let outs = describe_hand("8s3s", board, visible_cards).outs.unwrap();
        assert!((outs.by_next_card - by_next_card).abs() < 1e-12, "{board} {visible_cards}");
        assert!((outs.by_river - by_river).abs() < 1e-12, "{board} {visible_cards}");
    }
    for board in ["", "Ks9s2dJh4c"] {
        let actual = describe_hand("8s3s", board, "");
        assert_eq!((actual.outs, actual.draws), (None, vec![]));
    }
}

#[test]
fn hand_is_the_nuts_if_no_two_cards_beat_it() {
    for (hole, board, is_nuts) in [
        ("AsAd", "", false),
        ("KsKd", "Kh7d2c", true),
        ("7s7c", "Kh7d2c", false),
        ("KsKd", "KhQdJc", false),
        ("As2s", "Ks9s4s", true),
        ("As2s", "9s8s7s", false),
        ("AsKs", "Qs9s4s4d", false),
        ("Ks7d", "KhKd7c", true),
        ("2s3d", "AhKdQcJsTs", true),
    ] {
        assert_eq!(describe_hand(hole, board, "").is_nuts, is_nuts, "{hole} {board}");
    }
    let text = describe_hand("9h8h", "7h6h5c", "").to_string();
    assert_eq!(text, "Straight, nine high (the nuts) + flush draw");
}

proptest! {
    #![proptest_config(create_seeded_config(2000))]

    #[test]
    fn every_out_improves_the_hand_regardless_of_card_order(
        deck in Just(Card::iter_deck().collect::<Vec<_>>()).prop_shuffle(),
        size in 3..=5_usize,
    ) {
        let (hole, mut board) = ([deck[0], deck[1]], deck[2..2 + size].to_vec());
        let actual = HandDescription::new(hole, &board, &[]);
        let outs = actual.outs.as_ref().map_or(&[][..], |outs| &outs.cards);
        prop_assert!(actual.draws.is_empty() || !outs.is_empty());
        for &out in outs {
            let cards = [&hole, &board[..], &[out]].concat();
            prop_assert!(evaluate_cards(&cards) > evaluate_cards(&cards[..2 + size]));
            prop_assert!(HandName::new(hole, &cards[2..]).kind > HandKind::HighCard);
        }
        board.reverse();
        prop_assert_eq!(HandDescription::new([hole[1], hole[0]], &board, &[]), actual);
    }
}
