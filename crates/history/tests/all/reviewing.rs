//! The queries for results, searches and players.

use std::time::Duration;

use poker::Position;
use railbird_history::{GameResults, HandSearch, HandStore, HandTime, Period};

use super::fixture::StoreFixture;
use super::{ALL_IN, CASH, TOURNAMENT, build_cash_hand, remove_hero};

/// What Ann loses in [`CASH`] and in [`ALL_IN`], in big blinds and in dollars.
const LOSSES: [f64; 2] = [17.0, 100.0];

fn compute_cash_results(store: &HandStore) -> GameResults {
    store.compute_results("cash-USD".parse().unwrap(), &Period::default()).unwrap()
}

#[test]
fn evaluated_all_in_counts_at_its_equity_in_each_pot() {
    let StoreFixture { store, .. } = &StoreFixture::from_texts(&[CASH, ALL_IN]);
    let before = compute_cash_results(store);
    assert_eq!((before.all_ins, before.pending_all_ins), (1, 1));
    assert_eq!(before.totals.expected, before.totals.all);

    let evaluate = || store.evaluate_all_ins(Duration::ZERO).unwrap();
    assert_eq!([evaluate(), evaluate()], [1, 0]);
    // Of 42 rivers, two aces win the main pot, and all but two kings the side pot. The rake is 1%.
    let expected = (60.0 * 2.0 + 160.0 * 40.0) / 42.0 * 0.99 - 100.0 - LOSSES[0];
    let after = compute_cash_results(store);
    assert!((after.totals.expected.hundredths / 100.0 - expected).abs() < 1e-9);
    assert_eq!((after.pending_all_ins, after.totals.all), (0, before.totals.all));
}

#[test]
fn results_separate_games_and_exclude_observed_hands() {
    let euros = build_cash_hand(5, "2024/03/09 21:07:00").replace('$', "€").replace("USD", "EUR");
    let observed = remove_hero(&build_cash_hand(6, "2024/03/09 21:08:00"));
    let StoreFixture { store, .. } =
        &StoreFixture::from_texts(&[CASH, ALL_IN, TOURNAMENT, &euros, &observed, CASH]);
    let games: Vec<_> = store.list_games().unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(games, ["cash-USD", "tournament", "cash-EUR"]);
    let all = compute_cash_results(store).totals.all;
    assert_eq!((all.hands, all.hundredths), (2, -100.0 * (LOSSES[0] + LOSSES[1])));
    assert_eq!(all.compute_margin(), None);
    assert_eq!(store.search_hands(&HandSearch::default(), 0..0).unwrap().count, 5);
}

#[test]
fn session_spans_midnight_and_ends_at_a_long_pause() {
    let times = [
        "2024/03/01 00:40:01",
        "2024/02/29 23:50:00",
        "2024/03/01 00:10:00",
        "2024/02/29 23:20:00",
    ];
    let texts: Vec<_> = (1..).zip(times).map(|(id, time)| build_cash_hand(id, time)).collect();
    let StoreFixture { store, .. } =
        &StoreFixture::from_texts(&Vec::from_iter(texts.iter().map(String::as_str)));
    let sessions = compute_cash_results(store).sessions;
    let found: Vec<_> = sessions
        .iter()
        .map(|session| (session.first.to_string(), session.winnings.hands))
        .collect();
    assert_eq!(found, [("2024-02-29 23:20:00".into(), 3), ("2024-03-01 00:40:01".into(), 1)]);

    let period = Period {
        first: Some(sessions[0].first),
        last: Some(sessions[0].last),
        ..Period::default()
    };
    let ids = |period| {
        store.search_hands(&HandSearch { period, ..HandSearch::default() }, 0..9).unwrap().ids
    };
    assert_eq!(ids(period), [3, 2, 4]);
    assert_eq!(ids(Period { from: "2024-03-01".parse().ok(), ..period }), [3]);
    assert_eq!(ids(Period { to: "2024-02-29".parse().ok(), ..Period::default() }), [2, 4]);
}

#[test]
fn downsampled_graph_ends_at_the_total_and_search_pages_are_sorted() {
    const HANDS: u64 = 4301;
    let hand = |id: u64| {
        let time = HandTime::from_seconds(1_700_000_000 + 60 * id as u32).to_string();
        match id % 2 {
            0 => build_cash_hand(id, &time),
            _ => {
                ALL_IN.replace("#3001", &format!("#{id}")).replace("2024/03/09 21:06:00 CET", &time)
            }
        }
    };
    // Three tables' files, with interleaved hands.
    let file = |first| (first..HANDS).step_by(3).map(hand).collect::<String>();
    let StoreFixture { store, .. } = &StoreFixture::from_texts(&[&file(0), &file(1), &file(2)]);
    let results = compute_cash_results(store);
    assert!((1000..=2049).contains(&results.graph.len()));
    assert_eq!(results.graph.last().unwrap().1, results.totals);
    for (_, totals) in &results.graph {
        let hands = totals.all.hands;
        let lost = hands.div_ceil(2) as f64 * LOSSES[0] + (hands / 2) as f64 * LOSSES[1];
        assert_eq!(totals.all.big_blinds, -lost);
    }
    let standard_error = (LOSSES[1] - LOSSES[0]) / 2.0 / (HANDS as f64).sqrt();
    assert!((results.totals.all.compute_margin().unwrap() - 196.0 * standard_error).abs() < 0.1);

    let page = store.search_hands(&HandSearch::default(), 50..53).unwrap();
    assert_eq!((page.count as u64, page.ids), (HANDS, vec![HANDS - 51, HANDS - 52, HANDS - 53]));
}

#[test]
fn players_are_found_by_name_or_note_in_any_case() {
    let StoreFixture { store, .. } = &StoreFixture::from_texts(&[CASH, ALL_IN]);
    store.set_note("Cy", "Shoves ÜBERALL").unwrap();
    store.set_note("Annika", "never met").unwrap();
    let find = |text| store.find_players(text).unwrap();
    assert_eq!(find(" ann"), ["Ann", "Ann: folds", "Annika"]);
    assert_eq!([find("ZOË"), find("überall"), find("%")], [vec!["Zoë (x)"], vec!["Cy"], vec![]]);
    let positions = store.query_stats_by_position("Ann").unwrap();
    let positions: Vec<_> =
        positions.iter().map(|(position, stats)| (*position, stats.counts.hands)).collect();
    assert_eq!(positions, [(Position::SmallBlind, 1), (Position::BigBlind, 1)]);
}
