//! Compares the page's results on the corpus with the output of `railbird hands`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::rig::{build_command, start_server, start_server_with_corpus};
use crate::server::Server;

fn list_hands(server: &Server) -> Vec<Value> {
    let output =
        build_command(server.data_directory.path(), "hands").arg("--json").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let hands: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(hands.len() > 500);
    hands
}

fn find_hero(hand: &Value) -> Option<&Value> {
    Some(&hand["players"][hand["hero"].as_str()?])
}

fn format_game_id(hand: &Value) -> String {
    let parts = [&hand["kind"], &hand["currency"]].into_iter().filter_map(Value::as_str);
    parts.collect::<Vec<_>>().join("-")
}

#[track_caller]
fn to_cents(amount: &Value) -> i64 {
    (100.0 * amount.as_f64().unwrap()).round() as i64
}

#[track_caller]
fn as_slice(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[test]
fn each_games_graph_ends_at_the_sum_of_net() {
    let Some(server) = start_server_with_corpus() else { return };
    let mut sums = BTreeMap::<_, [i64; 3]>::new();
    for hand in &list_hands(&server) {
        let Some(hero) = find_hero(hand) else { continue };
        let sums = sums.entry(format_game_id(hand)).or_default();
        sums[0] += to_cents(&hero["net"]);
        sums[if hero["showdown"] == true { 1 } else { 2 }] += to_cents(&hero["net"]);
    }
    assert!(sums.len() >= 4);
    while server.post("/api/all-ins", &json!({})).1["done"].as_u64().unwrap() > 0 {}
    for (game, sums) in &sums {
        let (_, results) = server.get(&format!("/api/results?game={game}&sittings=9999"));
        let get_final_value = |line| to_cents(as_slice(&results["money"][line]).last().unwrap());
        assert_eq!(["all", "showdown", "non_showdown"].map(get_final_value), *sums, "{game}");
        assert_eq!((get_final_value("expected") == sums[0]), (results["all_ins"] == 0), "{game}");
        let sum_net = |list, net| -> i64 {
            as_slice(&results[list]).iter().map(|row| to_cents(row.pointer(net).unwrap())).sum()
        };
        let parts = [("by_stakes", "/net"), ("by_position", "/1/net"), ("sittings", "/net")];
        assert_eq!(parts.map(|(list, net)| sum_net(list, net)), [sums[0]; 3], "{game}");
    }
}

#[test]
fn each_hand_replays_to_its_own_final_pot() {
    let Some(server) = start_server_with_corpus() else { return };
    for hand in &list_hands(&server) {
        let id = hand["id"].as_str().unwrap();
        let (status, replay) = server.get(&format!("/api/hand?id={id}"));
        assert_eq!(status, 200, "{id}: {replay}");
        let (last, before) = as_slice(&replay["steps"]).split_last().unwrap();
        assert_eq!((&last["pot"], &last["board"]), (&hand["total_pot"], &hand["board"]), "{id}");
        let sum_stacks = |step: &Value| -> i64 {
            as_slice(&step["players"]).iter().map(|player| to_cents(&player["stack"])).sum()
        };
        let chips = sum_stacks(&before[0]) + to_cents(&before[0]["pot"]);
        for step in before {
            assert_eq!(sum_stacks(step) + to_cents(&step["pot"]), chips, "{id}");
            let equity =
                as_slice(&step["players"]).iter().filter_map(|player| player["equity"].as_f64());
            assert!(
                equity
                    .reduce(|sum_net, equity| sum_net + equity)
                    .is_none_or(|sum| (sum - 1.0).abs() < 1e-9),
                "{id}"
            );
        }
        let nets =
            hand["players"].as_object().unwrap().values().map(|player| to_cents(&player["net"]));
        assert_eq!(sum_stacks(last) - chips, nets.sum::<i64>(), "{id}");
    }
}

#[test]
fn search_results_equal_a_linear_scan_and_are_sorted() {
    let Some(server) = start_server_with_corpus() else { return };
    let hands = list_hands(&server);
    let search_hands = |query: &str| {
        let mut rows = Vec::new();
        loop {
            let (_, page) = server.get(&format!("/api/hands?{query}&skip={}", rows.len()));
            rows.extend_from_slice(as_slice(&page["hands"]));
            if as_slice(&page["hands"]).is_empty() || page["count"] == rows.len() {
                return rows;
            }
        }
    };
    let to_big_blinds = |hand: &Value, amount: &Value| {
        Some(100.0 * amount.as_f64()? / to_cents(&hand["big_blind"]) as f64)
    };
    let has_pair = |hero: &Value| {
        let rank = |index: usize| hero["cards"][index].as_str().map(|card| card.as_bytes()[0]);
        rank(0).is_some() && rank(0) == rank(1)
    };
    type Predicate<'a> = &'a dyn Fn(&Value, &Value) -> bool;
    let cases: [(_, Predicate); 5] = [
        ("cards=22%2B", &|_, hero| has_pair(hero)),
        ("position=btn&from=2012-01-01", &|hand, hero| {
            hero["position"] == "BTN" && hand["time"].as_str() >= Some("2012")
        }),
        ("max_result=-10.01", &|hand, hero| to_big_blinds(hand, &hero["net"]) <= Some(-10.01)),
        ("game=cash-USD&unit=money&min_result=0.01&min_pot=1&max_pot=5", &|hand, hero| {
            let is_within = (100..=500).contains(&to_cents(&hand["total_pot"]));
            format_game_id(hand) == "cash-USD" && to_cents(&hero["net"]) > 0 && is_within
        }),
        ("opponent=%3CIMG+src%3Dx%3E", &|hand, _| hand["players"]["<img src=x>"].is_object()),
    ];
    for (query, is_match) in cases {
        let expected_hands =
            hands.iter().filter(|hand| find_hero(hand).is_some_and(|hero| is_match(hand, hero)));
        let get_id = |hand: &Value| hand["id"].to_string();
        let mut expected_ids = Vec::from_iter(expected_hands.map(get_id));
        let mut actual_ids = Vec::from_iter(search_hands(query).iter().map(get_id));
        expected_ids.sort();
        actual_ids.sort();
        assert!(!expected_ids.is_empty(), "{query}");
        assert_eq!(actual_ids, expected_ids, "{query}");
    }

    for key in ["pot", "net"] {
        let rows = search_hands(&format!("sort={key}"));
        let values: Vec<_> = rows.iter().map(|row| to_big_blinds(row, &row[key])).collect();
        assert_eq!(rows.len(), hands.len());
        assert!(
            values.is_sorted_by(|left, right| left.map(|value| value + 1e-3) >= *right),
            "{key}"
        );
    }
    let get_opponent = |row: &Value| row["opponent"].as_str().map(str::to_ascii_lowercase);
    assert!(search_hands("sort=opponent&ascending=1").iter().map_while(get_opponent).is_sorted());
    assert!(
        as_slice(&search_hands("sort=cards")[0]["cards"])
            .iter()
            .all(|card| card.to_string().contains('A'))
    );
    assert_eq!(search_hands("sort=position")[0]["position"], "BB");

    for query in ["cards=AX", "min_pot=NaN", "from=2024-02-30", "sort=luck", "skip=-1", "game=x"] {
        let (status, response) = server.get(&format!("/api/hands?{query}"));
        let key = query.split('=').next().unwrap();
        assert!(status == 422 && response["error"].as_str().unwrap().contains(key), "{response}");
    }
}

#[test]
fn exported_text_imports_as_the_same_hands() {
    let Some(server) = start_server_with_corpus() else { return };
    let export_hands = |format| server.get(&format!("/api/export?format={format}&sort=pot")).1;
    let hands = list_hands(&server);
    let second_server = start_server(|_| {});
    let (_, summary) =
        second_server.upload("/api/import", export_hands("text").as_str().unwrap().as_bytes());
    assert_eq!(summary["problems"], json!([]));
    assert!(list_hands(&second_server) == hands);
    let phh: toml::Table = export_hands("phh").as_str().unwrap().parse().unwrap();
    assert_eq!(phh.len(), hands.len());
    let rows: usize = hands.iter().map(|hand| hand["players"].as_object().unwrap().len()).sum();
    assert_eq!(export_hands("csv").as_str().unwrap().lines().count(), 1 + rows);
}
