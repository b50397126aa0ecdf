//! Time zones and clock changes.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use railbird_history::{HandFilter, HandSearch, HandTime, Period, parse_hand};

use super::build_cash_hand;
use super::fixture::StoreFixture;

fn parse_time(header_time: &str) -> HandTime {
    parse_hand(&build_cash_hand(1, header_time)).unwrap().0.time
}

#[test]
fn converts_each_header_format_to_utc() {
    for (header_time, expected) in [
        ("2026/09/06 0:00:04 CET [2026/09/05 18:00:04 ET]", "2026-09-05T22:00:04Z"),
        ("2026/09/06 0:00:04 CET", "2026-09-05T22:00:04Z"),
        ("2026/01/06 0:00:04 CET", "2026-01-05T23:00:04Z"),
        ("2026/10/25 2:30:00 CEST", "2026-10-25T00:30:00Z"),
        ("2026/09/05 22:10:00 UTC", "2026-09-05T22:10:00Z"),
        ("2026/09/05 22:10:00", "2026-09-05T22:10:00Z"),
        ("2006/03/20 - 12:00:00 (ET)", "2006-03-20T17:00:00Z"),
        ("2026/09/06 3:30:04 XYZ [2026/09/05 18:00:04 ET]", "2026-09-05T22:00:04Z"),
        // Eastern Time shows 1:30 twice on this day.
        ("2026/11/01 6:30:00 CET [2026/11/01 1:30:00 ET]", "2026-11-01T05:30:00Z"),
        ("2026/11/01 7:30:00 CET [2026/11/01 1:30:00 ET]", "2026-11-01T06:30:00Z"),
        ("2026/11/01 1:30:00 CT [2026/11/01 1:30:00 ET]", "2026-11-01T06:30:00Z"),
    ] {
        assert_eq!(parse_time(header_time).to_timestamp().to_string(), expected, "{header_time}");
    }
}

#[test]
fn date_filters_use_the_players_clock() {
    let text = build_cash_hand(1, "2026/09/06 0:00:04 CET [2026/09/05 18:00:04 ET]");
    let StoreFixture { store, .. } = &StoreFixture::from_texts(&[&text]);
    for (day, expected) in [("2026-09-05", 0), ("2026-09-06", 1)] {
        let [from, to] = [day.parse().ok(); 2];
        let search = HandSearch {
            period: Period { from, to, ..Period::default() },
            ..HandSearch::default()
        };
        assert_eq!(store.search_hands(&search, 0..0).unwrap().count, expected);
        assert_eq!(
            store.count_hands(&HandFilter { from, to, ..HandFilter::default() }).unwrap(),
            expected as u64
        );
    }
}

#[test]
fn session_in_eastern_time_alone_spans_the_repeated_hour() {
    let crossing = ["1:40", "1:59", "1:01", "1:20", "1:45", "2:05"];
    // The second list starts within the second occurrence, so nothing marks the change.
    for clock_times in [&crossing[..], &crossing[3..]] {
        let hands = (1..).zip(clock_times);
        let text: String = hands
            .map(|(id, time)| build_cash_hand(id, &format!("2026/11/01 {time}:00 ET")))
            .collect();
        let StoreFixture { store, .. } = &StoreFixture::from_texts(&[&text]);
        let results =
            store.compute_results("cash-USD".parse().unwrap(), &Period::default()).unwrap();
        assert_eq!(results.sessions.len(), 1, "{clock_times:?}");
        let graph_times = Vec::from_iter(results.graph.iter().map(|(time, _)| *time));
        let hand_times =
            (1..=clock_times.len() as u64).map(|id| store.load_hand(id).unwrap().0.time);
        assert_eq!(graph_times, Vec::from_iter(hand_times));
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn both_clocks_of_a_header_give_the_instant_near_any_clock_change(
        change in prop::sample::select(vec!["2026-03-08T07:00Z", "2026-03-29T01:00Z", "2026-10-25T01:00Z", "2026-11-01T06:00Z"]),
        offset_seconds in -10_000_i64..10_000,
        (label, zone) in prop::sample::select(vec![("CET", "Europe/Berlin"), ("WET", "Europe/London"), ("PT", "America/Los_Angeles"), ("IST", "Asia/Kolkata")]),
    ) {
        let instant = change.parse::<Timestamp>().unwrap() + SignedDuration::from_secs(offset_seconds);
        let [local, eastern] = [zone, "America/New_York"].map(|zone| TimeZone::get(zone).unwrap().to_datetime(instant));
        let [local_text, eastern_text] = [local, eastern].map(|clock| clock.strftime("%Y/%m/%d %-H:%M:%S").to_string());
        let time = parse_time(&format!("{local_text} {label} [{eastern_text} ET]"));
        prop_assert_eq!(time.to_timestamp(), instant);
        prop_assert_eq!(time.to_string(), local.strftime("%F %T").to_string());
        let serialised = serde_json::to_value(time).unwrap();
        prop_assert_eq!(serialised.as_str().unwrap().parse(), Ok(time));
    }
}
