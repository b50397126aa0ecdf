//! End-to-end tests of `railbird equity`.

use std::process::{Command, Output};

use serde::Deserialize;
use serde_json::{Value, json};

fn run_equity<'a>(args: impl IntoIterator<Item = &'a str>) -> Output {
    Command::new(env!("CARGO_BIN_EXE_railbird")).arg("equity").args(args).output().unwrap()
}

fn capture_stdout<'a>(args: impl IntoIterator<Item = &'a str>) -> String {
    let output = run_equity(args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[derive(Debug, Deserialize)]
struct OddsOutput {
    win: f64,
    tie: f64,
    equity: f64,
    stderr: f64,
}

#[derive(Debug, Deserialize)]
struct Reference {
    hero: String,
    board: String,
    opponents: Vec<String>,
    #[serde(flatten)]
    odds: OddsOutput,
}

#[test]
fn output_matches_the_reference_equities() {
    let Some(corpus) = testkit::find_corpus() else { return };
    let text = std::fs::read_to_string(corpus.join("equity.json")).unwrap();
    let cases: Vec<Reference> = serde_json::from_str(&text).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let opponents = case.opponents.iter().flat_map(|range| ["--vs", range]);
        let args = ["--json", "--seed", "1", "--hero", &case.hero, "--board", &case.board];
        let actual: OddsOutput =
            serde_json::from_str(&capture_stdout(args.into_iter().chain(opponents))).unwrap();
        let expected = &case.odds;
        let equity_tolerance = 4.0 * (actual.stderr + expected.stderr) + 1e-6;
        // Sampled win and tie probabilities vary more than the equity does.
        let outcome_tolerance = if actual.stderr + expected.stderr == 0.0 { 1e-6 } else { 0.015 };
        let is_close = actual.stderr <= 0.001
            && (actual.equity - expected.equity).abs() <= equity_tolerance
            && (actual.win - expected.win).abs().max((actual.tie - expected.tie).abs())
                <= outcome_tolerance;
        assert!(is_close, "got {actual:?} for {case:?}");
    }
}

#[test]
fn json_has_its_five_keys() {
    let line = capture_stdout("--json --hero 2c3d --board AsKsQsJsTs --vs random".split(' '));
    assert_eq!(
        serde_json::from_str::<Value>(&line).unwrap(),
        json!({"win": 0.0, "tie": 1.0, "equity": 0.5, "stderr": 0.0, "exact": true})
    );
}

#[test]
fn text_output_has_the_spot_and_its_odds() {
    let expected = "\
Hero     6s 5s  (Second pair)
Board    Kd 6h 5c Kh
Outs     5h 5d 6c 6d Ks Kc  (6 outs: 13.6% on the river)
Against  Ad Ac
Equity    9.09%  (exact)
Win       9.09%
Tie       0.00%
";
    let text = capture_stdout(["--hero", "6s 5S", "--board", "kd,6h,5c,kh", "--vs", "Ad Ac"]);
    assert_eq!(text, expected);
}

#[test]
fn hero_may_hold_a_range_and_cards_may_be_dead() {
    // Of the six sets that are left, only the three of kings beat the queens.
    let expected = "\
Hero     a range of 18 hands, 12 of them blocked
Board    Kd Qh 7c 4s 2h
Dead     7s 7h
Against  Qd Qs
Equity   50.00%  (exact)
Win      50.00%
Tie       0.00%
";
    let args = "--hero KK,77,44 --board KdQh7c4s2h --dead 7s7h --vs Q♠\u{fe0f}Q♦\u{fe0f}";
    assert_eq!(capture_stdout(args.split(' ')), expected);

    let compute_odds =
        |args: &str| serde_json::from_str::<OddsOutput>(&capture_stdout(args.split(' '))).unwrap();
    assert_eq!(compute_odds("--json --hero KsKd --board 2c7d9hJs --dead KhKc --vs AA").equity, 0.0);
    let mirror = compute_odds("--json --hero 15% --vs 15%");
    assert!(mirror.stderr <= 0.001 && (mirror.equity - 0.5).abs() < 0.004, "{mirror:?}");
}

/// The equities are from OMPEval's enumeration.
#[test]
fn range_equities_match_ompeval() {
    for (args, equity, is_exact) in [
        ("22+,A2s+,KTs+,ATo+ --vs 77+,AJ+,T9s --board Jh9h4c --dead 2c", 0.401826030109, true),
        ("QQ+,AK --vs 77+,AQs --dead AsKd", 0.572834870417, false),
        ("JJ+,AKs --vs TT,99,77,J8s --vs A2s+ --board Ts9s7h", 0.115441377643, false),
    ] {
        let line = capture_stdout(format!("--json --hero {args}").split(' '));
        let actual: OddsOutput = serde_json::from_str(&line).unwrap();
        assert!(actual.stderr <= if is_exact { 0.0 } else { 0.001 }, "{args}: {actual:?}");
        assert!((actual.equity - equity).abs() <= 4.0 * actual.stderr + 1e-9, "{args}: {actual:?}");
    }
}

#[test]
fn wrong_usage_names_its_cause_and_gives_status_2() {
    let ten_opponents = format!("--hero AsQs{}", " --vs random".repeat(10));
    for (args, cause) in [
        ("--hero AsAs", "the card As is given twice"),
        ("--hero AsQs --board As5d6d", "the card As is given twice"),
        ("--hero AsQs --vs KhKd --vs KhJd", "the card Kh is given twice"),
        ("--hero AsQx", "--hero: `Qx` is not a card"),
        ("--hero AsQsJsTs", "has 2 cards, but this one has 4"),
        ("--hero QQ+,AXs", "--hero: `AXs` at column 5 is not a hand"),
        ("--hero 120%", "expected 0% to 100%"),
        ("--hero AsQs --dead As", "the card As is given twice"),
        ("--hero AsQs --dead Zz", "--dead: `Zz` is not a card"),
        ("--hero AA --dead AsAhAd", "every hand in the range of player 1"),
        ("--hero AsQs --board 9h", "but this one has 1"),
        ("--hero AsQs --board 9h5d", "but this one has 2"),
        ("--hero AsQs --board 9h5d6d2c3c4c", "but this one has 6"),
        (&ten_opponents, "1 to 9 opponents, but there are 10"),
        ("--hero AsQs --vs random --vs QQ+,AXs", "opponent 2: `AXs` at column 5 is not a hand"),
        ("--hero AsQs --vs KK --vs KK --vs KK", "cannot be dealt together"),
    ] {
        let output = run_equity(args.split(' '));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains(cause), "{args}: {message}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{args}");
    }
}
