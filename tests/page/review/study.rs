//! The Study view: equities, painting, the card picker and the saved ranges.

use std::fs;

use serde_json::{Value, json};
use testkit::retry_until_ok;

use super::rig::{
    BACKSPACE, DOWN, ENTER, PAGE_UP, RIGHT, SELECT_ALL_AND_DELETE, inspect_layout, start_server,
};
use crate::browser::{Browser, Screen};

const SAVED_RANGES_PATH: &str = "/api/study/saved";
/// The first released file format, which must remain readable.
const VERSION_1: &str = r#"{"railbird_ranges": 1, "ranges": {"Button": "22+, A2s+"}}"#;

#[track_caller]
fn wait_for_input(browser: &Browser, name: &str, expected: &str) {
    let script = format!("return document.querySelector('[name={name}]').value");
    retry_until_ok(&format!("{name} to be {expected:?}"), || {
        let text = browser.run_script(&script, json!([]));
        (text == expected).then_some(()).ok_or(text)
    });
}

#[test]
fn a_spot_is_painted_typed_and_stored_in_the_url() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    browser.open(&server.format_url("/#/study"));
    browser.wait_for(".status", "paint a range for Player 1");
    inspect_layout(&browser, "study-empty");

    browser.type_text("[name=board]", "Kd Qh");
    browser.wait_for(".status", "Complete the flop");
    browser.click(".pick-board");
    browser.click("[data-card='7c']");
    // From the seven of clubs to the four of spades.
    browser.press_keys(&format!("{RIGHT}{RIGHT}{RIGHT}{PAGE_UP} "));
    browser.wait_for(".deck [data-card='4s'][aria-pressed=true]", "");
    inspect_layout(&browser, "study-deck");
    browser.click(".pick-dead");
    browser.wait_for(".deck [data-card='4s'][aria-disabled=true]", "");
    browser.click(".pick-dead");
    browser.click("[data-hand=AA]");
    wait_for_input(&browser, "range-1", "AA");
    browser.run_script("document.querySelector('[data-hand=AA]').focus()", json!([]));
    browser.press_keys(&format!("{RIGHT} {DOWN} {RIGHT}{DOWN} "));
    wait_for_input(&browser, "range-1", "QQ+, AKs");
    browser.press_keys(" ");
    wait_for_input(&browser, "range-1", "KK+, AKs");
    browser.go_back();
    wait_for_input(&browser, "range-1", "QQ+, AKs");
    // The board blocks three of the kings, three of the queens and one AKs.
    browser.wait_for(".player .size", "15 combinations");
    browser.wait_for(".hits tr", "Set\t6\t40.0%");

    browser.click(".player:nth-child(2) .select-player");
    browser.wait_for("h2", "Player 2: 100.0%");
    browser.click(".clear");
    wait_for_input(&browser, "range-2", "");
    browser.type_text("[name=range-2]", "7s7x");
    browser.wait_for(".player .input-error", "“7s7x” at column 1 is not a hand");
    browser.type_text("[name=range-2]", &format!("{BACKSPACE}h"));
    // Of 44 rivers, the sevens win 1 against a higher set, 42 against aces and all against AK.
    let expected_equity = (6.0 * 1.0 + 6.0 * 42.0 + 3.0 * 44.0) / (15.0 * 44.0);
    let expected_text = format!("{:.2}%", 100.0 * expected_equity);
    browser.wait_for(".player:nth-child(2) strong", &expected_text);
    browser.reload();
    browser.wait_for(".player:nth-child(2) strong", &expected_text);
    browser.wait_for(".status", "Exact");
    browser.click(".player .select-player");
    browser.wait_for("[data-hand=KK]", "98");

    browser.type_text(".save input", "<img src=x>\n");
    browser.wait_for(".saved", "<img src=x>");
    browser.click(".saved .delete");
    browser.wait_for(".saved", "Deleted");
    assert_eq!(server.get(SAVED_RANGES_PATH).1["ranges"], json!({}));
    browser.press_keys(ENTER);
    browser.wait_for(".saved", "QQ+, AKs");
    assert!(browser.get_texts(".saved img").is_empty());
    browser.open(
        &server.format_url("/#/study?range=20%25,+A5s-A2s:0.5&range=12%25&board=Jh9h4c&dead=2c"),
    );
    browser.wait_for("[data-hand=A5s].has-equity", "");
    browser.click(".hits [data-kind='Top pair']");
    browser.wait_for(".hand-grid .dimmed", "AA");
    browser.click(".hits [data-kind='Top pair'][aria-pressed=true]");
    browser.wait_for(".hand-grid .has-equity", "AA");
    inspect_layout(&browser, "study");
    browser.click(".saved .use");
    wait_for_input(&browser, "range-1", "QQ+, AKs");

    // Blocks the response, so that the click on Cancel comes first on any machine.
    let block_equity_requests = "const send = window.send = fetch;
        window.fetch = (url, options) => url.endsWith('equity')
            ? new Promise((_, fail) => options.signal.addEventListener('abort', fail))
            : send(url, options)";
    browser.run_script(block_equity_requests, json!([]));
    let path = format!("/#/study?range=AsQs{}", "&range=10%25".repeat(4));
    browser.open(&server.process.format_url_without_token(&path));
    browser.wait_for(".player:nth-child(5) .size", "combinations");
    browser.click(".cancel");
    browser.wait_for(".status", "Cancelled");
    browser.run_script("window.fetch = window.send", json!([]));
    browser.click(".add");
    browser.wait_for(".player:nth-child(6) strong", "≈");
    browser.wait_for(".add:disabled", "");
    inspect_layout(&browser, "study-six");
}

#[test]
fn an_invalid_spot_is_refused_with_its_cause() {
    let server = start_server(|_| {});
    for (spot, cause) in [
        (json!({"ranges": ["AA"]}), "2 to 6 players"),
        (json!({"ranges": vec!["random"; 7]}), "2 to 6 players"),
        (json!({"ranges": ["AA", "AA,".repeat(20_000)]}), "longer than the limit"),
        (json!({"ranges": ["AA", "KK"], "board": "2s"}), "0, 3, 4 or 5 cards"),
        (json!({"ranges": ["AA", "KK"], "board": "2s3s4s", "dead": "2s"}), "on the board too"),
        (json!({"ranges": ["AA", "AA", "AA"]}), "cannot be dealt together"),
    ] {
        let (status, response) = server.post("/api/study/equity", &spot);
        assert!(status == 422 && response["error"].as_str().unwrap().contains(cause), "{response}");
    }
}

#[test]
fn saved_ranges_are_never_lost() {
    let server = start_server(|_| {});
    let file = server.data_directory.path().join("ranges.json");
    let save_range = |name: &str, range: Value| {
        server.post(SAVED_RANGES_PATH, &json!({"name": name, "range": range}))
    };
    for (contents, cause) in [("{\"ranges", "damaged"), (r#"{"railbird_ranges": 2}"#, "newer")] {
        fs::write(&file, contents).unwrap();
        assert!(save_range("Blind", json!("AA")).1["error"].as_str().unwrap().contains(cause));
        assert_eq!(fs::read_to_string(&file).unwrap(), contents);
    }

    fs::write(&file, format!("\u{feff}{VERSION_1}\r\n")).unwrap();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d", "e", "f"] {
            scope.spawn(move || assert_eq!(save_range(name, json!("15%")).0, 200));
        }
    });
    for (name, range) in [(" ", "AA"), ("Button", "AX"), ("Button", "")] {
        assert_eq!(save_range(name, json!(range)).0, 422, "{name} {range}");
    }
    assert_eq!(server.post(SAVED_RANGES_PATH, &json!({"name": "Button"})).0, 422);
    assert_eq!(server.get(SAVED_RANGES_PATH).1["ranges"].as_object().unwrap().len(), 7);
    assert_eq!(save_range("Button", Value::Null), (200, json!({"before": "22+, A2s+"})));
}

#[test]
fn picking_a_card_keeps_the_text_around_a_mistyped_one() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    browser.open(&server.format_url("/#/study"));
    for name in ["board", "dead"] {
        browser.type_text(&format!("[name={name}]"), "Kd 10h Qx");
        browser.wait_for(&format!("#{name}-error"), "Qx");
        browser.click(&format!(".pick-{name}"));
        browser.click("[data-card='7c']");
        wait_for_input(&browser, name, "Kd 10h Qx 7c");
        browser.click("[data-card=Th][aria-pressed=true]");
        wait_for_input(&browser, name, "Kd Qx 7c");
        browser.type_text(&format!("[name={name}]"), SELECT_ALL_AND_DELETE);
    }
}

#[test]
fn saving_under_an_existing_name_asks_first() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    browser.open(&server.format_url("/#/study?range=AA"));
    browser.wait_for(".saved", "not saved a range");
    // Saved in another tab, so this one does not list it.
    server.post(SAVED_RANGES_PATH, &json!({"name": "Button", "range": "22+"}));
    browser.type_text(".save input", "Button\n");
    browser.wait_for("dialog", "22+");
    browser.click("dialog .cancel");
    assert_eq!(server.get(SAVED_RANGES_PATH).1["ranges"], json!({"Button": "22+"}));
    browser.click(".save button");
    browser.click("dialog .primary");
    browser.wait_for("#toast", "Replaced");
    assert_eq!(server.get(SAVED_RANGES_PATH).1["ranges"], json!({"Button": "AA"}));
}
