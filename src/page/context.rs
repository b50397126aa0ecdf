//! The state that all routes share: access to the config and to the database.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use axum::Json;
use serde_json::Value;

use super::PageOptions;
use super::settings::SettingsUndo;
use super::study::ConfigCache;
use crate::config::Config;
use crate::opponents::HistorySource;
use history::{HandStore, StoreError};
use reader::layers::ConfigError;
use web::ApiError;

pub(super) type JsonResult = Result<Json<Value>, ApiError>;
pub(super) type PageRouter = axum::Router<Arc<PageContext>>;
/// The extractor for [`PageContext`].
pub(super) type Context = axum::extract::State<Arc<PageContext>>;

pub(super) struct PageContext {
    pub options: PageOptions,
    /// Also serialises the writes to the settings file.
    pub settings_undo: Mutex<SettingsUndo>,
    pub study_config_cache: ConfigCache,
    /// The integrity check runs only once, since it takes seconds on a large database.
    is_database_checked: AtomicBool,
}

impl PageContext {
    pub fn new(options: PageOptions) -> Self {
        Self {
            options,
            settings_undo: Mutex::default(),
            study_config_cache: ConfigCache::default(),
            is_database_checked: false.into(),
        }
    }

    /// Returns the current config. If it is invalid, returns the restrictive fallback and the error.
    pub fn load_config(&self) -> Result<(Config, Option<ConfigError>), ApiError> {
        Config::load_or_fall_back(self.options.home.clone()).map_err(ApiError::internal)
    }

    /// Whether the page belongs to `railbird demo`.
    pub fn is_practice(&self) -> bool {
        self.options.history_directory.is_some()
    }

    pub fn to_history_source(&self) -> HistorySource {
        HistorySource {
            database: Some(self.options.database.clone()),
            directory: self.options.history_directory.clone(),
        }
    }

    /// Returns `None` if the database does not exist yet.
    pub fn open_store(&self) -> Result<Option<HandStore>, ApiError> {
        match HandStore::open(&self.options.database) {
            Err(StoreError::Missing(_)) => Ok(None),
            result => result.map(Some).map_err(map_store_error),
        }
    }

    /// Creates the database if it does not exist.
    pub fn open_store_for_import(&self) -> Result<HandStore, ApiError> {
        if self.is_database_checked.load(Ordering::Relaxed)
            && let Some(store) = self.open_store()?
        {
            return Ok(store);
        }
        let store = HandStore::open_for_writing(&self.options.database).map_err(map_store_error)?;
        self.is_database_checked.store(true, Ordering::Relaxed);
        Ok(store)
    }
}

/// Adds a prefix, since the page capitalises messages and `error` starts with a path.
pub(super) fn map_store_error(error: StoreError) -> ApiError {
    ApiError::internal(format!("the database cannot be used: {error}"))
}

/// Runs a short blocking job. Unlike [`web::run_blocking`], it does not queue behind long jobs.
pub(super) async fn run_short_job<T: Send + 'static>(
    job: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
) -> Result<T, ApiError> {
    tokio::task::spawn_blocking(job).await.map_err(ApiError::internal)?
}
