//! Caches the config for the Study lock, which is checked on every keystroke. Loading the profiles
//! takes much longer than the check itself.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use crate::config::{Config, ConfigLocation};
use web::ApiError;

/// Limits the effect of a change that the key misses, such as a file created and deleted again.
const MAX_AGE: Duration = Duration::from_secs(30);

/// The settings file's modification time and contents, or `None` if it is not a readable file.
type CacheKey = Option<(SystemTime, Vec<u8>)>;

#[derive(Default)]
pub(in crate::page) struct ConfigCache(Mutex<Option<(CacheKey, Instant, Config)>>);

impl ConfigCache {
    /// Returns the config that matches the current settings file. Its profiles may be outdated.
    pub(super) fn get_or_load(&self, home: Option<&ConfigLocation>) -> Result<Config, ApiError> {
        let mut entry = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = home.and_then(read_cache_key);
        if let Some((cached_key, loaded_at, config)) = &*entry
            && *cached_key == key
            && loaded_at.elapsed() < MAX_AGE
        {
            return Ok(config.clone());
        }
        let (config, error) =
            Config::load_or_fall_back(home.cloned()).map_err(ApiError::internal)?;
        *entry = error.is_none().then(|| (key, Instant::now(), config.clone()));
        Ok(config)
    }
}

fn read_cache_key(home: &ConfigLocation) -> CacheKey {
    let metadata = home.settings_path.metadata().ok().filter(std::fs::Metadata::is_file)?;
    Some((metadata.modified().ok()?, std::fs::read(&home.settings_path).ok()?))
}
