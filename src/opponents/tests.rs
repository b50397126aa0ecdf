//! Sessions, seating and comparisons, tested on the practice table's hands and frames.

use std::time::SystemTime;

use super::recent_hands::RecentHands;
use super::recognised_name::RecognisedName;
use super::scope::StatsScope;
use super::seating::{self, SeatEvidence};
use super::validation::AgreementWindow;
use super::watched_hand::WatchedHand;
use crate::config::Config;
use crate::demo::Game;
use history::{GameKind, HandRecord, HandTime, RecentHand};
use poker::{Amount, Card, Field, Table, Unit};
use reader::names::{NameCutter, NameIndex, NameLine};

fn iter_records(game: Game) -> impl Iterator<Item = HandRecord> {
    game.filter_map(|step| step.record())
}

#[test]
fn session_counts_each_hand_of_one_login_once_back_to_the_last_long_pause() {
    let mut settings = Config::built_in().unwrap().settings.histories;
    let create_hand = |(record, minutes_ago): (HandRecord, i64)| RecentHand {
        record: HandRecord {
            time: HandTime::from_seconds((record.time.seconds() - 60 * minutes_ago) as u32),
            ..record
        },
        is_zoom: false,
        written: SystemTime::now(),
    };
    let mut hands: Vec<_> =
        iter_records(Game::new(1)).zip([72, 71, 32, 31, 2, 1, 0]).map(create_hand).collect();
    hands[4].record.table.kind = GameKind::Cash;
    hands[5].record.hero = None;
    let mut recent_hands = RecentHands::default();
    assert_eq!(recent_hands.add_hands(hands.clone()).len(), 6);
    assert_eq!(recent_hands.add_hands(hands.clone()).len(), 0);
    let count_hands = |recent_hands: &RecentHands, login_name, seat_count, settings: &_| {
        let scope = StatsScope::new(Some(GameKind::PlayMoney), seat_count, settings);
        recent_hands.sum_current_session(login_name, scope).map(|session| session.counts.hands)
    };
    assert_eq!(count_hands(&recent_hands, "you", 6, &settings), Some(3));
    assert_eq!(count_hands(&recent_hands, "You", 9, &settings), None);
    assert_eq!(count_hands(&recent_hands, "Magpie", 6, &settings), None);
    settings.mix_kinds = true;
    settings.mix_sizes = true;
    assert_eq!(count_hands(&recent_hands, "You", 9, &settings), Some(4));

    let mut ended_session = RecentHands::default();
    ended_session.add_hands(hands[..4].to_vec());
    assert_eq!(count_hands(&ended_session, "You", 6, &settings), None);
}

/// Renders a table with `names`, and recognises its plates.
fn recognise_plates(names: [&str; 6]) -> Vec<RecognisedName> {
    let config = Config::built_in().unwrap();
    let mut step = Game::new(1).next().unwrap();
    step.names = names.map(Into::into).into();
    let frame = step.render_frame(1090, 800).unwrap();
    let geometry = config.create_reader().read(&frame).unwrap().geometry;
    let images = NameCutter::default().cut(&frame, &geometry).into_iter().flatten();
    let text = |line| if let NameLine::Name(text) = line { text } else { panic!("{line:?}") };
    images.map(|image| RecognisedName::new(text(image.read(&config.profiles)))).collect()
}

#[test]
fn name_is_matched_again_when_a_similar_name_is_indexed() {
    let name =
        recognise_plates(["You", "fox88", "molly", "Osprey", "Heron", "Avocet"]).swap_remove(2);
    let mut index = NameIndex::from_iter(["molly"]);
    assert_eq!(name.match_against(&index).name.as_deref(), Some("molly"));
    index.insert("moIly");
    assert_eq!(name.match_against(&index).name, None);
}

#[test]
fn history_names_only_players_who_can_still_be_seated() {
    // The hero is in the history's third seat, so the screen is rotated.
    let listed = ["Heron", "Magpie", "You", "fox83", "molly", "Osprey"];
    let mut step = Game::with_seats(1, 6, 2).unwrap().find(|step| step.record().is_some()).unwrap();
    step.names = listed.map(Into::into).into();
    let record = step.record().unwrap();
    let index: NameIndex = listed.into_iter().chain(["moIly", "fox88", "Avocet"]).collect();
    let texts = recognise_plates(["You", "fox88", "molly", "Osprey", "Heron", "Avocet"]);
    let mut seats: Vec<_> = texts
        .iter()
        .map(|name| SeatEvidence { name: Some(name), ..SeatEvidence::default() })
        .collect();
    let format_names = |seats: &[SeatEvidence], hero, record| {
        let names = seating::assign_names(seats, hero, record, &index);
        names.iter().map(|name| name.as_deref().unwrap_or("?")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(format_names(&seats, Some(0), None), "You fox88 ? Osprey Heron Avocet");
    assert_eq!(format_names(&seats, None, Some(&record)), "You fox88 molly Osprey Heron Avocet");
    // The hero's seat and the names imply different rotations.
    assert_eq!(format_names(&seats, Some(1), Some(&record)), "You fox88 ? Osprey Heron Avocet");

    seats[2].was_vacated = true;
    seats[3] = SeatEvidence { is_watched_since: true, ..SeatEvidence::default() };
    seats[4] = SeatEvidence::default();
    assert_eq!(format_names(&seats, Some(0), Some(&record)), "You fox88 ? Osprey ? Avocet");
    seats[4].name = seats[5].name;
    assert_eq!(format_names(&seats, Some(0), Some(&record)), "You fox88 ? Osprey ? ?");
}

/// Observes each hand of `game` with `misread` applied to its tables, and pairs it with its history.
fn observe_hands(game: Game, misread: impl Fn(&mut Table)) -> Vec<(WatchedHand, HandRecord)> {
    let create_hand = || WatchedHand::new(0, "flat", SystemTime::now());
    let mut hand = create_hand();
    let mut hands = Vec::new();
    for step in game.take_while(|step| step.hand < 40) {
        match step.record() {
            Some(record) => hands.push((std::mem::replace(&mut hand, create_hand()), record)),
            None => {
                let mut table = step.table;
                misread(&mut table);
                hand.observe(&table, "flat");
            }
        }
    }
    hands
}

#[test]
fn correctly_read_hand_matches_only_its_own_history() {
    let in_big_blinds = |table: &mut Table| {
        table.unit = Unit::BigBlinds;
        for seat in &mut table.seats {
            let shown = |stack: Amount| Amount::from_hundredths(stack.hundredths() / 1000 * 10);
            seat.stack = Field::Read(seat.stack.read().flatten().map(shown));
        }
    };
    for (seats, hero) in [(2, 1), (6, 0), (9, 4)] {
        let game = Game::with_seats(3, seats, hero).unwrap();
        // The client rotates the table so that the hero is at the bottom.
        let rotate = |table: &mut Table| {
            table.seats.rotate_left(hero);
            table.hero_seat = Field::Read(Some(0));
            table.dealer = Field::Read(
                table.dealer.read().flatten().map(|seat| (seat + seats - hero) % seats),
            );
        };
        let hands = observe_hands(game.clone(), rotate);
        for (own_index, (_, record)) in hands.iter().enumerate() {
            let score_hand = |index: &usize| hands[*index].0.score_match(record, SystemTime::now());
            assert_eq!((0..hands.len()).max_by_key(score_hand), Some(own_index));
        }
        for (hand, record) in hands.into_iter().chain(observe_hands(game, in_big_blinds)) {
            assert!(hand.compare(&record).unwrap().is_consistent(), "{record}");
        }
    }
}

#[test]
fn each_misreading_is_attributed_to_its_part() {
    let faults: [fn(&mut Table); 4] = [
        |table| table.seats[0].cards = Field::Read(Some([Card::iter_deck().next().unwrap(); 2])),
        |table| table.board = Field::Read(Card::iter_deck().collect()),
        |table| {
            table.dealer = Field::Read(table.dealer.read().flatten().map(|seat| (seat + 1) % 6))
        },
        |table| {
            let stack = table.seats[0].stack.read().flatten();
            table.seats[0].stack =
                Field::Read(stack.map(|stack| stack + Amount::from_hundredths(1)));
        },
    ];
    for (part, fault) in faults.into_iter().enumerate() {
        let compared = observe_hands(Game::new(3), fault)
            .into_iter()
            .map(|(hand, record)| hand.compare(&record));
        let complete: Vec<_> =
            compared.flatten().filter(|comparison| !comparison.parts.contains(&None)).collect();
        assert!(complete.len() > 10);
        let expected = std::array::from_fn(|index| Some(index != part));
        assert!(
            complete.iter().all(|comparison| comparison.parts == expected),
            "{part}: {complete:?}"
        );
    }
}

#[test]
fn three_misread_hands_of_five_distrust_a_profile_until_they_expire() {
    let mut trust = AgreementWindow::default();
    let add_hand = |hand: char| {
        trust.add_hand(hand == '.');
        if trust.is_distrusted() { '!' } else { '.' }
    };
    assert_eq!("x..x..x.xx....".chars().map(add_hand).collect::<String>(), ".........!!...");
}
