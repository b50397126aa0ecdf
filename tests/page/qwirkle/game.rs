//! A game from its opening to its last tile.

use super::{
    assert_first_screen, count_visible, open_qwirkle_tab, read_hand, tap, type_hand,
    wait_for_advice, wait_for_count, wait_for_hand,
};
use crate::browser::{Browser, Screen};
use crate::server::Server;
use testkit::find_corpus;

/// Plays the displayed move, and returns its points.
fn play_move(browser: &Browser) -> usize {
    browser.wait_for("#qwirkle-rank", "· 1 of");
    let points = browser.get_texts("#qwirkle-score")[0].split(' ').next().unwrap().parse().unwrap();
    let (held, laid) = (read_hand(browser).len(), count_visible(browser, "#qwirkle-table .to-lay"));
    let on_board = count_visible(browser, ".read, .corrected");
    assert_first_screen(browser, "qwirkle-turn", &["#qwirkle-play", ".to-lay"]);
    tap(browser, "#qwirkle-play");
    wait_for_count(browser, ".read, .corrected", on_board + laid);
    assert_eq!(read_hand(browser).len(), held - laid);
    points
}

fn clear_hand(browser: &Browser) {
    if !read_hand(browser).is_empty() {
        tap(browser, "#qwirkle-clear-hand");
    }
}

/// Plays a game on the boards in `turns`. Their photos are of another game, so each turn starts empty.
fn play_through(browser: &Browser, turns: &[(&str, usize)]) {
    let Some(photos) = find_corpus().map(|corpus| corpus.join("qwirkle")) else { return };
    type_hand(browser, "red circle, red square, red star4, blue clover, green star8, blue diamond");
    let mut total = play_move(browser);
    assert_eq!(total, 3);
    for &(name, tiles) in turns {
        tap(browser, "#qwirkle-clear-board");
        clear_hand(browser);
        browser.upload_photo("#qwirkle-board-photo", &photos.join(format!("table/{name}.jpg")));
        wait_for_count(browser, ".read", tiles);
        browser.upload_photo("#qwirkle-hand-photo", &photos.join("retail/three-reds.jpg"));
        wait_for_hand(browser, &["red star8", "red circle", "red square"]);
        total += play_move(browser);
        browser.wait_for("#qwirkle-prompt", "Add the tiles that you drew");
    }
    assert_first_screen(browser, "qwirkle-played", &["#qwirkle-screen .take"]);

    clear_hand(browser);
    type_hand(browser, "white clover");
    wait_for_hand(browser, &["white clover"]);
    tap(browser, "#qwirkle-next-turn");
    browser.wait_for("#qwirkle-rank", "· 1 of");
    let plain = browser.get_texts("#qwirkle-score").remove(0);
    browser.click("#qwirkle-bag input");
    browser.wait_for("#qwirkle-rank", "with 6 for going out");
    let last = play_move(browser);
    assert_eq!(format!("{} points", last - 6), plain);
    browser.reload();
    browser.wait_for("#qwirkle-prompt", &format!("end the game with {} points", total + last));
    assert_first_screen(browser, "qwirkle-end", &[]);
    tap(browser, "#qwirkle-undo");
    wait_for_hand(browser, &["white clover"]);
    assert_eq!(browser.get_texts("#qwirkle-total"), [total.to_string()]);

    // The player marks the bag as empty only after the move.
    tap(browser, "#qwirkle-undo");
    browser.wait_for("#qwirkle-score", &plain);
    assert_eq!(play_move(browser), last - 6);
    wait_for_advice(browser);
    browser.click("#qwirkle-bag input");
    browser.wait_for("#qwirkle-prompt", &format!("end the game with {} points", total + last));
}

#[test]
fn moves_are_laid_and_scored_until_the_player_goes_out() {
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Phone) else { return };
    play_through(&browser, &[("move-06", 12)]);
}

#[test]
fn a_game_is_played_through_in_firefox() {
    let Some(browser) = Browser::start_firefox() else { return };
    let server = Server::start();
    browser.open(&server.format_url("/#qwirkle"));
    browser.wait_for("#qwirkle-hand .slot", "+");
    play_through(&browser, &[("move-03", 8), ("move-10", 21), ("move-18", 35)]);
}
