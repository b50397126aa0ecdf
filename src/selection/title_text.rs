//! Separates the part of a title that describes the table from the part that names the user.

use crate::config::title_format::TitleFormat;

/// Collapses whitespace and control characters to single spaces, and replaces long dashes by `-`.
pub(crate) fn normalise_title(title: &str) -> String {
    let words = title.split(|character: char| character.is_whitespace() || character.is_control());
    (words.filter(|word| !word.is_empty()))
        .map(|word| if matches!(word, "–" | "—") { "-" } else { word })
        .collect::<Vec<_>>()
        .join(" ")
}

/// A normalised title, split at its login ending.
pub(super) struct TitleText<'title> {
    /// The text before the login ending, or the whole title if no login words were found.
    pub body: &'title str,
    /// The text after the login words.
    pub login_name: Option<&'title str>,
    /// The prefix of `body` that cannot hold the user's name, even in a language that
    /// `capture.title.login` lacks.
    pub public_prefix: &'title str,
}

impl<'title> TitleText<'title> {
    pub fn split(title: &'title str, format: &TitleFormat) -> Self {
        let separator = format.separator.0.as_str();
        if let Some(login_words) = format.login.0.find(title) {
            let before_login = &title[..login_words.start()];
            let body = before_login.strip_suffix(separator).unwrap_or(before_login).trim_end();
            let login_name = title[login_words.end()..].trim_start_matches([' ', ':', '：']);
            return Self { body, login_name: Some(login_name), public_prefix: body };
        }
        // The name may contain the separator, so remove at least `longest_name` characters.
        let mut offsets = title.rmatch_indices(separator).map(|(offset, _)| offset);
        let end = offsets.find(|&offset| title[offset..].chars().count() >= format.longest_name);
        let end = end.or_else(|| title.find(separator)).unwrap_or(title.len());
        Self { body: title, login_name: None, public_prefix: &title[..end] }
    }
}
