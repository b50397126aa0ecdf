//! Importing, filtering, and refusing unusable databases.

use std::fs;
use std::path::Path;

use poker::{Amount, Position};
use railbird_history::stats::Stat;
use railbird_history::{GameKind, HandFilter, HandStore, ImportSummary, StoreError, TableSize};

use super::fixture::FileFixture;
use super::{CASH, TOURNAMENT, remove_hero, repeat_cash_hand};

#[test]
fn importing_twice_changes_nothing() {
    let fixture = FileFixture::new(&[
        ("a.txt", &repeat_cash_hand(0..200)),
        ("b.TXT", &repeat_cash_hand(150..300)),
    ]);
    let counts = |summary: ImportSummary| (summary.files, summary.imported, summary.duplicates);
    assert_eq!(counts(fixture.import()), (2, 300, 50));
    let before = fixture.open_store().query_stats(&[], &HandFilter::default(), None).unwrap();
    assert_eq!(counts(fixture.import()), (2, 0, 350));
    assert_eq!(
        fixture.open_store().query_stats(&[], &HandFilter::default(), None).unwrap(),
        before
    );
    assert_eq!((before[1].name.as_str(), before[1].counts[Stat::Aggression]), ("Ann", [300, 600]));
}

#[test]
fn problems_are_listed_with_file_and_line() {
    let french = CASH
        .replace("PokerStars Hand #1001", "Main PokerStars n°1001 ")
        .replace("in chips", "en jetons");
    let mixed = format!("{TOURNAMENT}{}{CASH}{french}", &CASH[..CASH.find("Ann: calls").unwrap()]);
    let fixture = FileFixture::new(&[
        ("a.txt", &mixed),
        ("b.txt", &french),
        ("c.txt", "milk"),
        ("d.png", ""),
    ]);
    let summary = fixture.import();
    let problems: Vec<_> = (summary.problems.iter())
        .map(|problem| {
            (
                Path::new(&problem.file).file_stem().unwrap().to_str().unwrap(),
                problem.line,
                problem.kind,
            )
        })
        .collect();
    let expected = [
        ("a", Some(29), "cut_off"),
        ("a", Some(95), "other_language"),
        ("b", Some(1), "other_language"),
        ("c", None, "no_hands"),
    ];
    assert_eq!((summary.imported, summary.failed_files, &problems[..]), (2, 2, &expected[..]));
}

#[test]
fn statistics_are_filtered_and_need_a_hero() {
    let observed = remove_hero(&repeat_cash_hand(5..6));
    let fixture = FileFixture::new(&[(
        "a.txt",
        &format!("{}{TOURNAMENT}{observed}", repeat_cash_hand(0..3)),
    )]);
    fixture.import();
    let store = fixture.open_store();
    let all = HandFilter::default();
    let hands = |filter: HandFilter, position| {
        let stats =
            store.query_stats(&["Ann".into(), "' OR 1 --".into()], &filter, position).unwrap();
        stats.iter().map(|player| player.counts.hands).collect::<Vec<_>>()
    };
    assert_eq!(store.count_hands(&all).unwrap(), 5);
    assert_eq!(hands(all.clone(), None), [3, 1]);
    assert_eq!(hands(all.clone(), Some(Position::BigBlind)), [3, 1]);
    assert_eq!(hands(all.clone(), Some(Position::Button)), [0; 0]);
    assert_eq!(hands(HandFilter { from: "2024-03-10".parse().ok(), ..all.clone() }, None), [1]);
    assert_eq!(hands(HandFilter { to: "2024-03-09".parse().ok(), ..all.clone() }, None), [3]);
    assert_eq!(hands(HandFilter { size: Some(TableSize::Full), ..all.clone() }, None), [1]);
    assert_eq!(hands(HandFilter { kind: Some(GameKind::Cash), ..all.clone() }, None), [3]);
    assert_eq!(
        hands(HandFilter { big_blind: Some(Amount::from_hundredths(100)), ..all }, None),
        [3]
    );
}

#[test]
fn concurrent_imports_count_each_hand_once() {
    let fixture = FileFixture::new(&[("a.txt", &repeat_cash_hand(0..500))]);
    let imported: usize = std::thread::scope(|scope| {
        let threads = [(); 4].map(|()| scope.spawn(|| fixture.import().imported));
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert_eq!((imported, fixture.count_hero_hands()), (500, 500));
}

#[test]
fn a_newer_damaged_or_foreign_database_is_refused_and_untouched() {
    let fixture = FileFixture::new(&[("a.txt", &repeat_cash_hand(0..200))]);
    fixture.import();
    let good = fs::read(fixture.get_database_path()).unwrap();
    let changed = |offset: usize, bytes: &[u8]| {
        let mut file = good.clone();
        file[offset..offset + bytes.len()].copy_from_slice(bytes);
        file
    };
    // The header has the schema's version at byte 60, and the application id at 68.
    for (file, expected_text) in [
        (changed(60, &[0, 0, 0, 99]), "newer"),
        (changed(68, b"else"), "not a Railbird"),
        (changed(good.len() / 2, &[0xff; 20_000]), "damaged"),
        (good[..good.len() / 2].to_vec(), "damaged"),
        (CASH.into(), "damaged"),
    ] {
        fs::write(fixture.get_database_path(), &file).unwrap();
        let message =
            HandStore::open_for_writing(&fixture.get_database_path()).unwrap_err().to_string();
        assert!(message.contains(expected_text) && message.contains("hands.db"), "{message}");
        assert!(fs::read(fixture.get_database_path()).unwrap() == file, "{message}");
    }
}

#[test]
fn open_does_not_create_a_database() {
    let fixture = FileFixture::new(&[]);
    assert!(matches!(HandStore::open(&fixture.get_database_path()), Err(StoreError::Missing(_))));
}

#[test]
fn hand_with_an_unknown_header_is_kept_once() {
    let text = repeat_cash_hand(1..4).replace("Hand #2", "Hnad #2");
    let fixture = FileFixture::new(&[("a.txt", &text)]);
    assert_eq!([fixture.import().rejected, fixture.import().rejected], [1, 0]);
    let rejected = fixture.open_store().list_rejected_hands(0, 9).unwrap();
    assert_eq!(rejected.len(), 1);
    assert_eq!(rejected[0].line, Some(CASH.lines().count() + 3));
    assert_eq!(rejected[0].text, repeat_cash_hand(2..3).replace("Hand #2", "Hnad #2").trim_end());
}

#[test]
fn observed_copy_does_not_supersede_a_rejected_own_copy() {
    let inconsistent = CASH.replace("Rake $2.50", "Rake $2");
    let observed = remove_hero(CASH);
    for [first, second] in [[&inconsistent, &observed], [&observed, &inconsistent]] {
        let fixture = FileFixture::new(&[("a.txt", first)]);
        let count_rejected = || fixture.open_store().list_rejected_hands(0, 9).unwrap().len();
        for (text, expected) in [(&second[..], 1), (CASH, 0), (&inconsistent[..], 0)] {
            fixture.import();
            fs::write(fixture.get_history_directory().join("a.txt"), text).unwrap();
            fixture.import();
            assert_eq!(count_rejected(), expected);
        }
    }
}
