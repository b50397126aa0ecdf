//! The keys of `[profile]` in `railbird.toml`.

use serde::Deserialize;

use super::layout::SEAT_COUNTS;
use poker::printed::DecimalMark;

/// The parts of a profile that the user has fixed, instead of having them detected.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pins {
    pub skin: toml::Spanned<String>,
    pub deck: toml::Spanned<String>,
    pub layout: toml::Spanned<String>,
    pub numbers: Numbers,
    pub hero_seat: HeroSeat,
}

impl Pins {
    /// A copy with no skin, deck or layout pinned.
    pub fn without_theme(&self) -> Self {
        let auto = || toml::Spanned::new(0..0, "auto".into());
        Self { skin: auto(), deck: auto(), layout: auto(), ..*self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Numbers {
    Auto,
    DecimalPoint,
    DecimalComma,
}

impl Numbers {
    pub fn decimal_mark(self) -> Option<DecimalMark> {
        match self {
            Self::Auto => None,
            Self::DecimalPoint => Some(DecimalMark::Point),
            Self::DecimalComma => Some(DecimalMark::Comma),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum HeroSeat {
    Auto,
    Observing,
    At(usize),
}

impl TryFrom<toml::Value> for HeroSeat {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let seat = value.as_integer().and_then(|seat| usize::try_from(seat).ok());
        match (value.as_str(), seat) {
            (Some("auto"), _) => Ok(Self::Auto),
            (Some("none"), _) => Ok(Self::Observing),
            (_, Some(seat)) if seat < *SEAT_COUNTS.end() => Ok(Self::At(seat)),
            _ => Err(r#"expected "auto", "none" or a seat from 0 to 9"#),
        }
    }
}
