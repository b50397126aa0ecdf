//! Diagnoses the config, the hand histories and the desktop, for `railbird doctor` and the page.

mod finding;
mod histories;
mod windows;

pub(crate) use finding::Finding;
pub(crate) use histories::DatabaseCheck;
pub(crate) use windows::{DesktopFindings, WindowFinding, examine_window};

use crate::config::{self, Config};
use crate::opponents::HistorySource;
use crate::selection::Selection;
use desktop::{Desktop, DesktopError, Health};
use reader::layers::ConfigError;
use reader::profile::GENERATED_NAME_PREFIX;
use reader::profile::library::Library;

/// The results of all checks.
pub(crate) struct DoctorReport {
    pub findings: Vec<Finding>,
    /// An error if there is no display.
    pub windows: Result<DesktopFindings, DesktopError>,
}

/// Runs all checks, which may take several seconds.
///
/// `config` and `config_error` are the result of [`Config::load_or_fall_back`].
pub(crate) fn run_checks(
    config: &Config,
    config_error: Option<&ConfigError>,
    selection: &Selection,
    source: &HistorySource,
    database_check: DatabaseCheck,
) -> DoctorReport {
    let mut findings = vec![check_config(config_error)];
    let warnings = config.warnings().iter();
    findings.extend(warnings.map(|warning| Finding::new("config", Health::Limited, warning)));
    findings.push(check_adapted_profiles(config));
    findings.extend(histories::check_histories(config, source, database_check));
    let windows = Desktop::connect().and_then(|desktop| {
        findings.extend(desktop.run_checks().into_iter().map(Finding::from));
        windows::examine_desktop(config, selection, source)
    });
    DoctorReport { findings, windows }
}

fn check_config(config_error: Option<&ConfigError>) -> Finding {
    let (health, finding) = match (config_error, config::get_default_directory()) {
        (Some(error), _) => {
            (Health::Broken, format!("{error}. No window is captured until that is corrected"))
        }
        (None, Some(directory)) => {
            (Health::Good, format!("valid; the usual folder is {}", directory.display()))
        }
        (None, None) => (Health::Good, "valid".into()),
    };
    Finding::new("config", health, finding)
}

fn check_adapted_profiles(config: &Config) -> Finding {
    let library = config.home().and_then(|home| Library::open(&home.directory).ok());
    let ids = library.iter().flat_map(|library| library.user.keys());
    let adapted: Vec<_> = ids
        .filter(|id| id.name.starts_with(GENERATED_NAME_PREFIX))
        .map(ToString::to_string)
        .collect();
    let (health, finding) = match (adapted.join(", "), config.settings.has_pinned_theme()) {
        (list, _) if list.is_empty() => (Health::Good, "no profiles yet".into()),
        (list, true) => (
            Health::Limited,
            format!("{list}; [profile] pins a skin or layout, so no other is used"),
        ),
        (list, false) => (Health::Good, list),
    };
    Finding::new("adapted", health, finding)
}
