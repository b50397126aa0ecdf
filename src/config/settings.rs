//! The keys of `railbird.toml`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::preferred_seats::PreferredSeats;
use super::sites::{Site, SiteOverrides};
use super::title_format::{TitleFormat, TitlePattern};
use desktop::{Bounds, Method, Shortcut};
use overlay::settings::{ClientLayout, OverlaySettings};
use reader::profile::Pins;

/// The defaults of `capture.titles` in version 0.1, which `railbird config` copied into users' files.
/// They match any title with a fraction or a date, so they do not count as the user's choice.
const RETIRED_TITLE_PATTERNS: [&str; 2] =
    [r"[0-9][km]? ?\p{Sc}? ?/ ?\p{Sc}? ?[0-9]", "hold.?em|холдем|nlhe"];

/// The contents of `railbird.toml`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub mode: Mode,
    pub overlay: OverlaySettings,
    pub histories: HistorySettings,
    pub keys: KeySettings,
    pub capture: CaptureSettings,
    #[serde(default)]
    pub sites: SiteOverrides,
    #[serde(default)]
    pub preferred_seats: PreferredSeats,
    pub profile: Pins,
    pub client: ClientLayout,
}

impl Settings {
    /// Whether a skin or a layout is pinned, which disables the adapted profiles.
    pub fn has_pinned_theme(&self) -> bool {
        let pins = [&self.profile.skin, &self.profile.layout];
        pins.iter().any(|pin| !pin.get_ref().trim().eq_ignore_ascii_case("auto"))
    }

    /// Returns the mode at a table of `site`, or `None` if the site allows no HUD.
    pub fn resolve_mode(&self, site: Option<&Site>) -> Option<Mode> {
        site.map_or(Some(self.mode), |site| self.sites.get_mode(site).limit_mode(self.mode))
    }
}

/// What the HUD captures and computes. A greater value is stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    Full,
    /// No equity is computed or shown.
    Basic,
    /// No window is captured. The seat panels come from the hand histories alone.
    Stats,
}

impl Mode {
    pub fn allows_capture(self) -> bool {
        self != Self::Stats
    }
}

/// The `[histories]` section.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HistorySettings {
    /// The paths as the user wrote them. An empty list selects the client's default directories.
    pub folders: Vec<PathBuf>,
    pub mix_sizes: bool,
    pub mix_kinds: bool,
}

/// The `[keys]` section: the global shortcuts.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeySettings {
    pub hide: Shortcut,
    pub arrange: Shortcut,
    pub quit: Shortcut,
}

/// The `[capture]` section.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CaptureSettings {
    pub method: Method,
    pub titles: UserTitlePatterns,
    /// The last valid `titles`, if the file may have lost them. They only lock Study.
    #[serde(skip)]
    pub retained_titles: UserTitlePatterns,
    pub ignored_titles: Vec<TitlePattern>,
    pub region: ScreenRegion,
    pub title: TitleFormat,
}

/// The patterns with which the user names windows, without [`RETIRED_TITLE_PATTERNS`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<TitlePattern>")]
pub(crate) struct UserTitlePatterns(pub Vec<TitlePattern>);

impl From<Vec<TitlePattern>> for UserTitlePatterns {
    fn from(mut patterns: Vec<TitlePattern>) -> Self {
        patterns.retain(|pattern| !RETIRED_TITLE_PATTERNS.contains(&pattern.0.as_str()));
        Self(patterns)
    }
}

/// A region of the screen. In TOML it is `[left, top, width, height]`, or `[]` for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<i32>")]
pub(crate) struct ScreenRegion(pub Option<Bounds>);

impl TryFrom<Vec<i32>> for ScreenRegion {
    type Error = &'static str;

    fn try_from(numbers: Vec<i32>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [] => Ok(Self(None)),
            [x @ -32000..=32000, y @ -32000..=32000, width @ 1..=8000, height @ 1..=8000] => {
                Ok(Self(Some(Bounds::new(x, y, width.unsigned_abs(), height.unsigned_abs()))))
            }
            _ => Err("expected [left, top, width, height] in pixels, with a corner within 32000 \
                      of the origin, and a width and height from 1 to 8000"),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::config::Config;

    #[test]
    fn an_invalid_capture_setting_is_rejected_with_its_line() {
        let cases = [
            ("method = 'fast'", "line 2", "expected `native` or `xcap`"),
            ("titles = [\n'fine',\n'(open',\n]", "line 4", "unclosed group"),
            ("region = [0, 0, 800]", "line 2", "[left, top, width, height]"),
            ("region = [0, 0, 800, 600, 1]", "line 2", "[left, top, width, height]"),
            ("region = [0, 0, 0, 600]", "line 2", "from 1 to 8000"),
            ("region = [0, 0, 800, 99999]", "line 2", "from 1 to 8000"),
        ];
        for (setting, line, cause) in cases {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, format!("[capture]\n{setting}\n")).unwrap();
            let message = Config::load(&file).unwrap_err().to_string();
            assert!(message.contains(line) && message.contains(cause), "{setting}: {message}");
        }
    }
}
