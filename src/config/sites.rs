//! The built-in `sites.toml`, and the `[sites]` section of `railbird.toml` that overrides its modes.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex, RegexBuilder};
use serde::Deserialize;

use super::settings::Mode;

static SITES_FILE: LazyLock<SitesFile> = LazyLock::new(|| {
    toml::from_str(include_str!("../../config/sites.toml")).expect("sites.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SitesFile {
    parts: Vec<PatternPart>,
    sites: Vec<Site>,
}

/// A subexpression that patterns include as `{key}`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PatternPart {
    key: String,
    pattern: String,
}

/// A poker site. `sites.toml` documents the fields.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Site {
    pub key: String,
    pub name: String,
    #[serde(rename = "mode")]
    pub default_mode: SiteMode,
    pub rule: String,
    pub programs: SitePatterns,
    #[serde(default)]
    pub shared_classes: SitePatterns,
    #[serde(default)]
    pub tables: SitePatterns,
    #[serde(default)]
    pub logged_in_tables: SitePatterns,
    #[serde(default)]
    pub lobbies: SitePatterns,
}

impl Site {
    pub fn all() -> &'static [Self] {
        &SITES_FILE.sites
    }

    pub fn find(key: &str) -> Option<&'static Self> {
        Self::all().iter().find(|site| site.key.eq_ignore_ascii_case(key))
    }
}

impl PartialEq for Site {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Site {}

/// Regular expressions that must match a whole text. They are compiled at the first use, because
/// most commands list no windows.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct SitePatterns {
    sources: Vec<String>,
    #[serde(skip)]
    compiled: OnceLock<Vec<Regex>>,
}

impl SitePatterns {
    pub fn is_match(&self, text: &str) -> bool {
        self.get_regexes().iter().any(|regex| regex.is_match(text))
    }

    /// Returns the groups of the first pattern that matches `text`.
    pub fn find_captures<'text>(&self, text: &'text str) -> Option<Captures<'text>> {
        self.get_regexes().iter().find_map(|regex| regex.captures(text))
    }

    fn get_regexes(&self) -> &[Regex] {
        self.compiled.get_or_init(|| self.sources.iter().map(|source| compile(source)).collect())
    }
}

fn compile(source: &str) -> Regex {
    let expanded = SITES_FILE.parts.iter().rev().fold(source.to_owned(), |pattern, part| {
        pattern.replace(&format!("{{{}}}", part.key), &format!("(?:{})", part.pattern))
    });
    let regex = RegexBuilder::new(&format!("^(?:{expanded})$")).case_insensitive(true).build();
    regex.expect("the patterns of sites.toml are valid")
}

/// The most that the HUD shows at a site's tables. A greater value is stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SiteMode {
    Full,
    Basic,
    Stats,
    Off,
}

impl SiteMode {
    /// Returns the stricter of this limit and `mode`, or `None` if no HUD is allowed.
    pub fn limit_mode(self, mode: Mode) -> Option<Mode> {
        match self {
            Self::Full => Some(mode),
            Self::Basic => Some(mode.max(Mode::Basic)),
            Self::Stats => Some(Mode::Stats),
            Self::Off => None,
        }
    }

    fn describe_effect(self) -> &'static str {
        match self {
            Self::Full => "no limit at its tables",
            Self::Basic => "no equity",
            Self::Stats => "statistics only",
            Self::Off => "nothing is shown",
        }
    }
}

/// The user's `[sites.KEY]` sections.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct SiteOverrides(BTreeMap<SiteKey, SiteOverride>);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SiteOverride {
    mode: Option<SiteMode>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct SiteKey(String);

impl TryFrom<String> for SiteKey {
    type Error = String;

    fn try_from(key: String) -> Result<Self, Self::Error> {
        Site::find(&key).map(|site| Self(site.key.clone())).ok_or_else(|| {
            let keys: Vec<_> = Site::all().iter().map(|site| format!("`{}`", site.key)).collect();
            format!("unknown site `{key}`, expected one of {}", keys.join(", "))
        })
    }
}

impl SiteOverrides {
    /// Returns the mode that the user has set for `site`, or else its default.
    pub fn get_mode(&self, site: &Site) -> SiteMode {
        let section = self.0.get(&SiteKey(site.key.clone()));
        section.and_then(|section| section.mode).unwrap_or(site.default_mode)
    }

    /// Returns one line with the site's rule and its effect.
    pub fn describe_rule(&self, site: &Site) -> String {
        match self.get_mode(site) {
            mode if mode != site.default_mode => {
                format!(
                    "{}. You set sites.{}.mode: {}",
                    site.rule,
                    site.key,
                    mode.describe_effect()
                )
            }
            SiteMode::Full => site.rule.clone(),
            mode => format!("{}: {}", site.rule, mode.describe_effect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_rejects_an_empty_title() {
        for site in Site::all() {
            let Site { programs, shared_classes, tables, logged_in_tables, lobbies, .. } = site;
            for patterns in [programs, shared_classes, tables, logged_in_tables, lobbies] {
                assert!(!patterns.is_match(""), "{}", site.key);
            }
        }
    }

    #[test]
    fn an_override_changes_only_its_own_site() {
        use SiteMode::{Full, Off, Stats};
        let list_modes = |text: &str| {
            let overrides: SiteOverrides = toml::from_str(text).unwrap();
            Vec::from_iter(Site::all().iter().map(|site| overrides.get_mode(site)))
        };
        assert_eq!(list_modes(""), [Full, Stats, Stats, Stats, Stats, Off, Off, Off]);
        let modes = list_modes("ACR.mode = 'full'\n888.mode = 'off'\n[winamax]");
        assert_eq!(modes, [Full, Full, Stats, Stats, Off, Off, Off, Off]);
    }
}
