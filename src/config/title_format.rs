//! The keys of `railbird.toml` that describe the poker client: `[capture.title]` and `[client]`.

use regex::{Regex, RegexBuilder};
use serde::Deserialize;

/// The `[capture.title]` section, which `railbird.toml` documents.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TitleFormat {
    pub separator: Separator,
    /// The maximum length of a user's name, in characters.
    pub longest_name: usize,
    pub stakes: TitlePattern,
    pub tournament: TitlePattern,
    pub login: TitlePattern,
    pub table_name: TitlePattern,
    pub viewers: Vec<TitlePattern>,
    pub max_blind_ratio: u32,
    pub ante: TitlePattern,
    pub fixed_limit: TitlePattern,
    pub holdem: TitlePattern,
    pub other_games: Vec<OtherGame>,
}

/// A game whose table looks like Hold'em's, but whose odds differ.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OtherGame {
    pub name: String,
    pub pattern: TitlePattern,
}

/// The text between the parts of a title. It is never empty.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Separator(pub String);

impl TryFrom<String> for Separator {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.is_empty() { Err("expected a separator, such as \" - \"") } else { Ok(Self(text)) }
    }
}

/// A case-insensitive regular expression that is searched for in a window's title.
#[derive(Clone, Debug)]
pub(crate) struct TitlePattern(pub Regex);

// Implemented by hand, because an error from `try_from` would have the list's line number.
impl<'de> Deserialize<'de> for TitlePattern {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(PatternVisitor)
    }
}

struct PatternVisitor;

impl serde::de::Visitor<'_> for PatternVisitor {
    type Value = TitlePattern;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a regular expression")
    }

    fn visit_str<E: serde::de::Error>(self, pattern: &str) -> Result<TitlePattern, E> {
        let regex = RegexBuilder::new(pattern).case_insensitive(true).build();
        regex.map(TitlePattern).map_err(E::custom)
    }
}
