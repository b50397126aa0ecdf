//! A tour of the views in a browser, on the corpus and on one hand with markup in its text.

use serde_json::json;
use testkit::retry_until_ok;

use super::rig::{
    END, EXTRA_HAND_ID, LEFT, NAME, RIGHT, SELECT_ALL_AND_DELETE, count_hands, inspect_layout,
    start_server_with_corpus,
};
use crate::browser::{Browser, Screen};
use crate::server::Server;

#[test]
fn each_view_works_on_the_corpus() {
    let Some(server) = start_server_with_corpus() else { return };
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    check_results(&browser, &server);
    check_hands(&browser);
    check_replayer(&browser);
    check_players(&browser, &server);
    check_now(&browser, &server);

    drop(server.process);
    browser.click("nav a[href='#/results']");
    browser.wait_for("#error", "Railbird is not responding");
}

fn check_results(browser: &Browser, server: &Server) {
    // The view re-renders until all all-ins are computed, which could replace a link being clicked.
    while server.post("/api/all-ins", &json!({})).1["done"] != 0 {}
    let (_, results) = server.get("/api/results?game=cash-USD");
    let net = format!("${:.2}", results["totals"]["all"]["net"].as_f64().unwrap().abs());
    browser.open(&server.format_url("/#/results?game=cash-USD"));
    browser.wait_for(".tile.all", &net);
    browser.wait_for("main[aria-busy=false] .tile.win-rate", "at 95% confidence");
    browser.wait_for(".plot canvas", "");
    inspect_layout(browser, "results");

    browser.click("[name=unit] [value=bb]");
    browser.wait_for(".tile.all", " bb");
    browser.click(".tile.showdown");
    browser.reload();
    browser.wait_for(".tile.all", " bb");
    browser.wait_for(".tile.showdown[aria-pressed=false]", "");
    browser.go_back();
    browser.wait_for(".tile.all", &net);

    browser.click("a[href*='position=BTN']");
    let rows = results["by_position"].as_array().unwrap();
    let button_row = &rows.iter().find(|row| row[0] == "BTN").unwrap()[1];
    browser.wait_for(".hands h2", &format!("{} hands", button_row["hands"]));
}

fn check_hands(browser: &Browser) {
    browser.click(".filters .button");
    browser.wait_for("#sort-pot:not([href*=position])", "");
    browser.wait_for(".pager", "1 to 50");
    browser.click("#sort-pot");
    browser.wait_for("[aria-sort=descending]", "Pot");
    browser.click(".pager a:last-child");
    browser.wait_for(".pager", "51 to 100");
    browser.go_back();
    browser.wait_for(".pager", "1 to 50");
    inspect_layout(browser, "hands");

    browser.type_text("[name=cards]", "AX\n");
    browser.wait_for("#error", "cards");
    assert!(browser.get_texts(".hand-list").is_empty());
    browser.type_text("[name=cards]", &format!("{SELECT_ALL_AND_DELETE}AA\n"));
    browser.type_text("[name=opponent]", &format!("{NAME}\n"));
    browser.wait_for(".hands h2", "1 hand");
    browser.wait_for(".hand-list .name", NAME);
    browser.click(".hand-list .mark");
    browser.wait_for(".mark[aria-pressed=true]", "");
    browser.click("[name=marked]");
    browser.reload();
    browser.wait_for(".mark[aria-pressed=true]", "");
    browser.click(".exports a[href*='format=text']");
    let path = browser.directory.path().join("hands.txt");
    retry_until_ok("the download", || match std::fs::read_to_string(&path).unwrap_or_default() {
        text if text.matches("PokerStars").count() == 1
            && text.contains(&format!("#{EXTRA_HAND_ID}")) =>
        {
            Ok(())
        }
        text => Err(format!("the export contains {text:?}")),
    });
    inspect_layout(browser, "hands-found");
    browser.click(".hand-list .replay-link");
}

fn check_replayer(browser: &Browser) {
    browser.wait_for("h1", &format!("#{EXTRA_HAND_ID}"));
    browser.wait_for(".pot", "$1.50");
    browser.press_keys(&format!("{END}{}", LEFT.repeat(3)));
    // Hero has 80 left, and can win 60 from before and 80 of the bet, of which 50 go back.
    browser.wait_for(".odds", "$80.00 to call. Pot odds are 1.8 to 1, which needs 36.4% equity");
    browser.reload();
    browser.wait_for(".pot", "$190.00");
    assert_eq!(browser.get_texts(".equity"), ["4.8%", "90.5%", "4.8%"]);
    browser.wait_for("#to-study[href$='range=AsAh&range=9s9h&range=KsKh&board=2c7d9c3d']", "");
    browser.click("#to-study");
    browser.wait_for(".player:nth-child(2) strong", "90.48%");
    browser.go_back();
    browser.wait_for(".pot", "$190.00");
    browser.click("summary");
    browser.wait_for("pre", &format!("said, \"{NAME}\""));
    inspect_layout(browser, "replayer");

    browser.press_keys("h");
    browser.wait_for(".card.back", "");
    assert!(browser.get_texts(".equity").is_empty());
    browser.press_keys(&RIGHT.repeat(9));
    browser.wait_for(".pot", "$220.00");
    browser.wait_for(".odds", "Your result: −$100.00, all-in EV +$53.69");
    browser.click("#copy");
    browser.wait_for("#toast", "copied");
    browser.press_keys("n");
    browser.wait_for("#toast", "last hand");
    browser.press_keys("m");
    browser.wait_for(".mark[aria-pressed=false]", "");
    browser.go_back();
    browser.wait_for(".empty", "No hand matches");
}

fn check_players(browser: &Browser, server: &Server) {
    browser.click("nav a[href='#/players']");
    browser.wait_for(".pager", "1 to 50");
    inspect_layout(browser, "players");
    browser.type_text("#find", "<IMG");
    browser.wait_for("main[aria-busy=false] .players h2", "1 player");
    browser.click(".players a.name");
    browser.wait_for("h1", NAME);
    browser.wait_for(".player-details td", "1/1");
    browser.wait_for("h2", "1 hand together");

    let note = format!("Shoves {NAME}");
    let wait_until_stored = |expected: &str| {
        retry_until_ok("the stored note", || {
            match server.get("/api/player?name=%3Cimg+src%3Dx%3E").1 {
                player if player["note"] == expected => Ok(()),
                player => Err(format!("the note is {}", player["note"])),
            }
        });
    };
    browser.type_text("#note", &note);
    wait_until_stored(&note);
    inspect_layout(browser, "player");
    browser.type_text("#note", SELECT_ALL_AND_DELETE);
    wait_until_stored("");
    browser.go_back();
    browser.wait_for("main[aria-busy=false] .players h2", "1 player");
    browser.click(".players a.name");
    browser.wait_for("#note", "");
    browser.click("#toast .primary");
    wait_until_stored(&note);
    assert_eq!(browser.run_script("return note.value", json!([])), note);
    let stale_edit = json!({"name": NAME, "note": "from another tab", "was": ""});
    assert_eq!(server.post("/api/note", &stale_edit).0, 409);

    browser.go_back();
    browser.wait_for(".note", &note);
    inspect_layout(browser, "players-found");
}

fn check_now(browser: &Browser, server: &Server) {
    let hand_count = count_hands(server);
    browser.click("nav a[href='#/now']");
    browser.wait_for(".advice", "cannot see your windows");
    browser.wait_for(".findings", &format!("{hand_count} hands"));
    inspect_layout(browser, "now-no-display");
}
