//! The locations of the hand histories and of the database.

use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::selection::TableTitle;
use history::HandStore;

/// The only site whose histories are imported.
pub(crate) const HISTORY_SITE_KEY: &str = "pokerstars";

/// Whether stored hands apply to the table of `title`. The same name at another site is another player.
pub(crate) fn is_history_supported(title: &TableTitle) -> bool {
    title.site.is_none_or(|site| site.key == HISTORY_SITE_KEY)
}

/// The database and the history directories of one run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HistorySource {
    /// `None` if there is no home directory and `--db` was not given.
    pub database: Option<PathBuf>,
    /// Overrides `histories.folders`.
    pub directory: Option<PathBuf>,
}

impl HistorySource {
    /// Uses the user's histories, and `database` or else the default database.
    pub fn for_user(database: Option<PathBuf>) -> Self {
        Self { database: database.or_else(HandStore::find_default_path), directory: None }
    }

    /// Returns the configured directories. An empty list means the clients' default directories.
    pub fn get_configured_directories(&self, config: &Config) -> Vec<PathBuf> {
        let configured = config.settings.histories.folders.iter();
        match &self.directory {
            Some(folder) => vec![folder.clone()],
            None => configured.map(|directory| resolve_directory(directory, config)).collect(),
        }
    }

    /// Returns the configured directories, or else the clients' directories that exist.
    pub fn find_directories(&self, config: &Config) -> Vec<PathBuf> {
        let configured = self.get_configured_directories(config);
        if configured.is_empty() {
            history::directories::find_client_directories()
        } else {
            configured
        }
    }
}

/// Expands `~`, and resolves a relative path against the directory of the settings file.
fn resolve_directory(directory: &Path, config: &Config) -> PathBuf {
    match (directory.strip_prefix("~"), directories::BaseDirs::new(), config.home()) {
        (Ok(relative_path), Some(user), _) => user.home_dir().join(relative_path),
        (.., Some(home)) => home.directory.join(directory),
        _ => directory.into(),
    }
}
