//! The stored chess game.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

/// Killed when dropped.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn the_game_opens_with_its_photos_and_goes_on() {
    let directory = crate::copy_version_1_fixture();
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird-tabletop"));
    command.args(["serve", "--port", "0", "--data", "chess"]).current_dir(&directory);
    let mut server = Server(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let line = lines.find(|line| line.contains("/?token=")).unwrap();
    let sign_in_url = line.split_whitespace().find(|word| word.starts_with("http://")).unwrap();
    let (origin, token_query) = sign_in_url.split_once("/?").unwrap();
    let url = format!("{origin}/api/chess");
    let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();

    let game: Value =
        client.get(format!("{url}?{token_query}")).call().unwrap().body_mut().read_json().unwrap();
    let expected = json!({
        "revision": 5, "begun": true, "over": false, "warning": null, "photo": {"size": [320, 320]},
    });
    crate::assert_json_contains(&game, &expected, "game");
    let pgn = client
        .get(format!("{url}/pgn?{token_query}"))
        .call()
        .unwrap()
        .body_mut()
        .read_to_string()
        .unwrap();
    assert!(pgn.contains("2026.01.31") && pgn.ends_with("1. e4 c5 2. Nf3 *\n"), "{pgn}");

    // To tell the next move, the server needs the stored photos and the board's corners in them.
    let photo = fs::read(directory.path().join("chess-next-move.png")).unwrap();
    let mut answer = client
        .post(format!("{url}/photo?shows=move&revision=5&{token_query}"))
        .send(photo)
        .unwrap();
    let game: Value = answer.body_mut().read_json().unwrap();
    assert_eq!(game["moves"][3]["san"], "d6", "{game}");
}
