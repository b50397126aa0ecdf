//! The metrics that depend on a table's title.

use serde_json::json;

use crate::rig::{Client, Display, Hud};
use crate::screenshots;
use testkit::find_corpus;

/// Ace-queen on 9-5-6-9 faces 700 into 850, with a stack of 2,433, at a six-seat table.
#[test]
fn tournament_title_provides_big_blinds_and_m_ratio() {
    let Some(corpus) = find_corpus() else { return };
    let title =
        "Sunday - Blinds 50/100 Ante 10 - Tournament 3500000001 Table 12 - Logged In as Sam";
    let display = Display::start(1300, 1000);
    let client = Client::open(
        &display,
        title,
        &screenshots::load_corpus_screenshots(&corpus)[0].image,
        (40, 40),
    );
    let mut hud = Hud::start(&display, "");
    let metrics = json!({
        "hand": {
            "name": "Ace high",
            "nuts": false,
            "draws": ["two overcards"],
            "outs": {"by_next_card": 0.1304, "by_river": 0.1304},
        },
        "equity": {"opponents": 1, "against": "everyone", "pots": "one", "exact": true},
        "pot_odds": 0.3111,
        "effective_stack": 2433,
        "bet_share": 0.8235,
        "m": 11.5857,
        "big_blind": 100,
        "in_big_blinds": {"pot": 15.5, "to_call": 7, "bets": [0, 0, 7, 0, 0, 0]},
        "unread": [],
    });
    let line = hud.wait_for_report(&client, &json!({"pot": 1550, "figures": metrics}));
    assert_eq!(line["figures"]["equity"]["equity"], line["equity"]["equity"]);
    hud.interrupt();
}
