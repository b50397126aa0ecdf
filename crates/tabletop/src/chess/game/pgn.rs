//! PGN, in the standard's export format.

use super::moves::ChessGame;
use super::status::GameResult;

const MAX_LINE_LENGTH: usize = 79;

/// The PGN header values. An empty value is written as unknown.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PgnTags<'a> {
    /// As in `2025.12.31`.
    pub date: &'a str,
    pub event: &'a str,
    pub white: &'a str,
    pub black: &'a str,
    /// The result by resignation or agreement. A result on the board takes precedence.
    pub agreed: Option<GameResult>,
}

impl ChessGame {
    /// Formats the game as PGN with a trailing newline. `comment` is called with each zero-based ply.
    pub fn to_pgn<'a>(&self, tags: PgnTags, comment: impl Fn(usize) -> Option<&'a str>) -> String {
        let result = match self.evaluate_status().to_result().or(tags.agreed) {
            Some(GameResult::WhiteWins) => "1-0",
            Some(GameResult::BlackWins) => "0-1",
            Some(GameResult::Draw) => "1/2-1/2",
            None => "*",
        };
        let roster = [
            ("Event", tags.event),
            ("Site", ""),
            ("Date", if tags.date.is_empty() { "????.??.??" } else { tags.date }),
            ("Round", ""),
            ("White", tags.white),
            ("Black", tags.black),
            ("Result", result),
        ];
        let header = roster.map(|(name, value)| format_tag_line(name, value)).concat();
        let mut words = self.format_movetext(comment);
        words.push(result.into());
        format!("{header}\n{}\n", wrap_words(&words))
    }

    fn format_movetext<'a>(&self, comment: impl Fn(usize) -> Option<&'a str>) -> Vec<String> {
        let mut words = Vec::new();
        let mut follows_comment = false;
        for (ply, san) in self.to_san().into_iter().enumerate() {
            let number = ply / 2 + 1;
            words.push(match ply % 2 {
                0 => format!("{number}. {san}"),
                _ if follows_comment => format!("{number}... {san}"),
                _ => san,
            });
            let remark = comment(ply);
            follows_comment = remark.is_some();
            if let Some(remark) = remark {
                // A comment has no escapes, and a line that starts with % is skipped.
                let braced = format!("{{{}}}", remark.replace(['{', '}', '%'], "").trim());
                words.extend(braced.split_whitespace().map(String::from));
            }
        }
        words
    }
}

fn format_tag_line(name: &str, value: &str) -> String {
    let value = value.replace(char::is_control, " ");
    let value = if value.trim().is_empty() { "?" } else { value.trim() };
    format!("[{name} \"{}\"]\n", value.replace('\\', r"\\").replace('"', "\\\""))
}

fn wrap_words(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= MAX_LINE_LENGTH => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
