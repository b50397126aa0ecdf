//! The banner text at the HUD's start.

use crate::config::Config;
use crate::config::settings::KeySettings;

const RULES_WARNING: &str = "Poker sites restrict tools like this, and may close your account for \
    using Railbird. Read your site's current rules before you play. In the settings, \
    mode = \"basic\" leaves equity out, and mode = \"stats\" takes no screenshots of a table.";

/// Created in the user's data directory once the warning has been shown.
const MARKER_FILE: &str = "rules-warning-shown";

/// When the start banner is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Greeting {
    Never,
    /// With the warning about the sites' rules.
    AtFirstStart,
    /// For a start without a terminal, which has no other sign of success.
    Always,
}

impl Greeting {
    /// Returns the banner's paragraphs, or `None` for no banner. This marks the warning as shown,
    /// so it must be called only once a display is connected.
    pub(in crate::live) fn take_paragraphs(self, config: &Config) -> Option<Vec<String>> {
        let warning = (self != Self::Never && mark_first_start()).then_some(RULES_WARNING);
        warning.inspect(|warning| log::warn!("{warning}"));
        (warning.is_some() || self == Self::Always).then(|| {
            let warnings = warning.map(String::from).into_iter().chain(config.warnings().to_vec());
            warnings.chain(format_shortcut_hint(&config.settings.keys)).collect()
        })
    }
}

/// Creates the marker file. Returns true if it did not exist.
fn mark_first_start() -> bool {
    support::files::find_user_directories().is_none_or(|directories| {
        let marker = directories.data_local_dir().join(MARKER_FILE);
        let is_first = !marker.exists();
        let _ = support::files::write_new(&marker, "");
        is_first
    })
}

fn format_shortcut_hint(KeySettings { hide, arrange, quit }: &KeySettings) -> Option<String> {
    let keys = [(hide, "hides the overlay"), (arrange, "arranges it"), (quit, "quits")];
    let assigned = keys.iter().filter(|(key, _)| key.is_set());
    let hints: Vec<_> = assigned.map(|(key, effect)| format!("{key} {effect}")).collect();
    (!hints.is_empty()).then(|| format!("{}.", hints.join(", ")))
}
