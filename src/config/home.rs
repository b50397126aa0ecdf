//! Locates and reads the user's settings file.

use std::path::{Path, PathBuf};

use super::last_good::LastGoodStore;
use super::restrictions::{Restriction, SettingsOutline, insert_restrictions};
use super::settings::Mode;
use reader::layers::{ConfigError, Layer, document};
use reader::profile::Kind;

pub(super) const SETTINGS_FILE: &str = "railbird.toml";

/// A user's settings file, and the directory that holds it, their profiles and their templates.
#[derive(Clone, Debug)]
pub(crate) struct ConfigLocation {
    pub directory: PathBuf,
    pub settings_path: PathBuf,
    /// The argument of `--config`, which must exist.
    required_path: Option<PathBuf>,
    pub(super) last_good: LastGoodStore,
}

/// The user's settings file, completed from the last valid one.
pub(super) struct UserSettings {
    /// The file with `retained` written into it. `None` if there is neither.
    pub layer: Option<Layer>,
    /// The restrictions that the file states.
    pub stated: Vec<Restriction>,
    /// The restrictions that the file may have lost.
    pub retained: Vec<Restriction>,
}

impl ConfigLocation {
    /// `path` is a settings file or a directory. The default is the system's config directory.
    pub fn find(path: Option<&Path>) -> Option<Self> {
        let Some(path) = path else { return get_default_directory().map(Self::from_directory) };
        let is_toml =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let home = if path.is_dir() || !(path.exists() || is_toml) {
            Self::from_directory(path.into())
        } else {
            let directory = path.parent().filter(|directory| !directory.as_os_str().is_empty());
            Self::new(directory.unwrap_or(Path::new(".")).into(), path.into())
        };
        Some(Self { required_path: Some(path.into()), ..home })
    }

    /// Like [`Self::find`], but `path` need not exist yet.
    pub fn find_for_writing(path: Option<&Path>) -> Result<Self, &'static str> {
        let home = Self::find(path).ok_or("there is no home folder; name one with --config")?;
        Ok(Self { required_path: None, ..home })
    }

    fn new(directory: PathBuf, settings_path: PathBuf) -> Self {
        let last_good = LastGoodStore::for_settings_file(&settings_path);
        Self { directory, settings_path, required_path: None, last_good }
    }

    fn from_directory(directory: PathBuf) -> Self {
        let settings_path = directory.join(SETTINGS_FILE);
        Self::new(directory, settings_path)
    }

    pub fn get_profile_path(&self, kind: Kind, name: &str) -> PathBuf {
        self.directory.join(kind.directory_name()).join(format!("{name}.toml"))
    }

    /// Reads the settings file and adds the restrictions that it may have lost, so that a caller
    /// who edits and saves the text keeps them. Returns `None` if there is no file and none is lost.
    pub fn read_settings(&self) -> Result<Option<Layer>, ConfigError> {
        Ok(self.read_user_settings()?.layer)
    }

    pub(super) fn read_user_settings(&self) -> Result<UserSettings, ConfigError> {
        if let Some(path) = &self.required_path {
            path.metadata().map_err(|source| ConfigError::unreadable(path, source))?;
        }
        let file =
            self.settings_path.exists().then(|| Layer::read(&self.settings_path)).transpose()?;
        let text = file.as_ref().map_or("", |file| &file.text);
        let built_in = super::get_built_in_settings();
        let Some((outline, built_in_outline)) =
            SettingsOutline::parse(text).zip(SettingsOutline::parse(&built_in.text))
        else {
            // The caller reports the syntax error when it parses the layer.
            return Ok(UserSettings { layer: file, stated: Vec::new(), retained: Vec::new() });
        };
        let stated = outline.list_restrictions(&built_in_outline);
        let mut retained = self.last_good.load();
        retained.retain(|restriction| outline.may_have_lost(restriction));
        let layer = if retained.iter().all(Restriction::is_lock_only) {
            file
        } else {
            Some(insert_restrictions(
                &file.unwrap_or_else(|| self.create_empty_layer()),
                &retained,
            )?)
        };
        Ok(UserSettings { layer, stated, retained })
    }

    pub(super) fn create_empty_layer(&self) -> Layer {
        Layer { path: self.settings_path.clone(), text: "version = 1\n".into() }
    }

    /// Writes `mode` into the settings file, and keeps its other keys and its comments.
    pub fn save_mode(&self, mode: Mode) -> Result<(), ConfigError> {
        let file = self.read_settings()?.unwrap_or_else(|| self.create_empty_layer());
        let mode_name = toml::Value::try_from(mode).ok();
        let value =
            toml_edit::value(mode_name.as_ref().and_then(toml::Value::as_str).unwrap_or("stats"));
        let file =
            document::edit_layer(&file, |root| document::set(root.as_table_mut(), "mode", &value))?;
        support::files::write_atomically(&file.path, file.text)
            .map_err(|source| ConfigError::unreadable(&file.path, source))
    }
}

/// Returns the system's config directory for Railbird.
pub(crate) fn get_default_directory() -> Option<PathBuf> {
    support::files::find_user_directories().map(|directories| directories.config_dir().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    #[test]
    fn a_reload_finds_a_directory_that_was_created_later() {
        let parent = tempfile::tempdir().unwrap();
        let mut home = ConfigLocation::from_directory(parent.path().join("railbird"));
        home.last_good = LastGoodStore::default();
        let config = Config::load_from(Some(home.clone())).unwrap();
        assert_eq!(config.home().unwrap().directory, home.directory);
        assert_eq!(config.settings.mode, Mode::Full);

        std::fs::create_dir(&home.directory).unwrap();
        std::fs::write(&home.settings_path, "mode = 'basic'").unwrap();
        assert_eq!(config.reload().unwrap().settings.mode, Mode::Basic);
    }

    #[test]
    fn saving_the_mode_keeps_the_rest_of_the_file() {
        let cases = [
            (None, Some("version = 1\nmode = \"basic\"\n")),
            (
                Some("# Mine.\r\nmode = 'full' # why\r\n"),
                Some("# Mine.\r\nmode = \"basic\" # why\r\n"),
            ),
            (
                Some("# Slow.\n[capture]\nmethod = 'xcap'\n"),
                Some("mode = \"basic\"\n# Slow.\n[capture]\nmethod = 'xcap'\n"),
            ),
            (Some("mode = 'full"), None),
        ];
        for (old_text, expected) in cases {
            let parent = tempfile::tempdir().unwrap();
            let home = ConfigLocation::from_directory(parent.path().join("railbird"));
            old_text.inspect(|text| support::files::write_new(&home.settings_path, text).unwrap());
            assert_eq!(home.save_mode(Mode::Basic).is_ok(), expected.is_some());
            assert_eq!(
                std::fs::read_to_string(&home.settings_path).ok().as_deref(),
                expected.or(old_text)
            );
        }
    }

    #[test]
    fn a_deleted_config_argument_fails_to_reload() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let config = Config::load(&file).unwrap();
        drop(file);
        assert!(matches!(config.reload(), Err(ConfigError::Unreadable { .. })));
    }
}
