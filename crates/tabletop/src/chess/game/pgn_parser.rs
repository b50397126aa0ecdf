//! Parses the PGN of one game, including annotations added by other programs.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::move_parser::TypedMoveError;
use super::moves::ChessGame;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = [
        r#"\[\s*(?<tag>\w+)\s*"(?<value>(?:[^"\\]|\\.)*)"\s*\]"#,
        r"\{(?<comment>[^}]*)\}",
        r"(?<end>1-0|0-1|1/2-1/2|\*)",
        r"(?<bracket>[()])",
        r"(?m:;.*|^%.*|\$\d+|\d+\.+|e\.p\.)",
        r"(?<move>\w[^\s(){};$]*)",
    ];
    Regex::new(&tokens.join("|")).unwrap()
});
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\(.)").unwrap());

/// The tags and main line of the first game in a text. The moves are not validated yet.
#[derive(Debug, Default)]
pub(crate) struct ParsedPgn {
    tags: HashMap<String, String>,
    pub moves: Vec<String>,
    /// The zero-based plies whose comment is `doubtful`.
    pub doubtful: Vec<usize>,
}

impl ParsedPgn {
    pub fn new(text: &str) -> Self {
        let (mut parsed, mut depth) = (Self::default(), 0usize);
        for token in TOKEN.captures_iter(text) {
            let part = |name| token.name(name).map(|found| found.as_str());
            match part("bracket") {
                Some("(") => depth += 1,
                Some(_) => depth = depth.saturating_sub(1),
                None if depth > 0 => {}
                None if part("end").is_some() => break,
                None => {
                    let value = part("value").map(|value| ESCAPE.replace_all(value, "$1").into());
                    parsed.tags.extend(part("tag").map(String::from).zip(value));
                    parsed.moves.extend(part("move").map(String::from));
                    if part("comment").is_some_and(|comment| comment.trim() == "doubtful") {
                        parsed.doubtful.extend(parsed.moves.len().checked_sub(1));
                    }
                }
            }
        }
        parsed
    }

    /// Returns the value of the tag `name`, or an empty string if it is missing or unknown.
    pub fn get_tag(&self, name: &str) -> &str {
        let is_known = |value: &&String| !value.chars().all(|character| "?.*".contains(character));
        self.tags.get(name).filter(is_known).map_or("", String::as_str)
    }

    /// Replays the moves up to the first invalid one. Returns the game and that move's error.
    pub fn replay_moves(&self) -> (ChessGame, Option<TypedMoveError>) {
        let mut game = ChessGame::default();
        let error = self.moves.iter().try_for_each(|text| {
            let played = game.parse_move(text)?;
            game.play(played).map_err(|_| TypedMoveError::Illegal(text.clone()))
        });
        (game, error.err())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::PgnTags;
    use super::*;

    #[test]
    fn annotations_and_a_second_game_are_skipped() {
        let text = "\u{feff}[White \"Ann\"]\r\n[Black \"?\"]\r\n\r\n1.e4! $1 {best (1-0)} e5 ; or c5\r\n\
            (1... c5 (1... e6) 2. Nf3) 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 Ke6 0-1\r\n[White \"Bo\"] 1. d4 *";
        let parsed = ParsedPgn::new(text);
        assert_eq!([parsed.get_tag("White"), parsed.get_tag("Black")], ["Ann", ""]);
        let (game, error) = parsed.replay_moves();
        assert_eq!(game.to_san().join(" "), "e4 e5 Nf3 Nf6 Bc4 Bc5 O-O");
        assert_eq!(error, Some(TypedMoveError::Illegal("Ke6".into())));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn written_pgn_round_trips(name in r#"[a-zé][ -~é李]{0,30}[a-z"\\\]]"#, uncertain_ply in 0..4usize) {
            let game = ChessGame::from_san("e4 d5 exd5 Qxd5");
            let tags = PgnTags { white: &name, ..PgnTags::default() };
            let parsed = ParsedPgn::new(&game.to_pgn(tags, |ply| (ply == uncertain_ply).then_some("doubtful")));
            prop_assert_eq!((parsed.get_tag("White"), &parsed.doubtful[..]), (&name[..], &[uncertain_ply][..]));
            prop_assert_eq!(parsed.replay_moves().0.to_uci(), game.to_uci());
        }
    }
}
