//! Loads and validates the settings and the profiles.
//!
//! The files under `config/` are built in. A user's directory has the same structure, and its files
//! state only what differs.

pub(crate) mod arranging;
mod home;
mod ignored;
mod last_good;
pub(crate) mod preferred_seats;
mod restrictions;
pub(crate) mod settings;
pub(crate) mod sites;
#[cfg(test)]
mod tests;
pub(crate) mod title_format;
pub(crate) mod watcher;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) use home::{ConfigLocation, get_default_directory};
use home::{SETTINGS_FILE, UserSettings};
use last_good::LastGoodStore;
use reader::layers::{self, ConfigError, Layer};
use reader::profile::{Files, Profiles, TemplateFile};
use restrictions::{Restriction, insert_restrictions};
use settings::Mode;
pub(crate) use settings::Settings;

/// Settings and profiles: the built-in ones, overridden by a user's files.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) settings: Settings,
    pub(crate) profiles: Arc<Profiles>,
    home: Option<ConfigLocation>,
    is_fallback: bool,
    warnings: OnceLock<Vec<String>>,
}

impl Config {
    /// The built-in settings and profiles alone.
    pub fn built_in() -> Result<Self, ConfigError> {
        Self::load_from(None)
    }

    /// Loads a settings file with the profiles beside it, or a directory that holds `railbird.toml`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let mut home = ConfigLocation::find(Some(path.as_ref()));
        // A library call must not write to the user's state directory.
        home.iter_mut().for_each(|home| home.last_good = LastGoodStore::default());
        Self::load_from(home)
    }

    /// Loads `path`, which must exist, or else the user's directory, which need not.
    pub(crate) fn find(path: Option<&Path>) -> Result<Self, ConfigError> {
        Self::load_from(ConfigLocation::find(path))
    }

    /// Loads the files of `home`. If one is invalid, returns its error with a config that captures
    /// nothing and keeps the restrictions of the last valid settings.
    pub(crate) fn load_or_fall_back(
        home: Option<ConfigLocation>,
    ) -> Result<(Self, Option<ConfigError>), ConfigError> {
        let error = match Self::load_from(home.clone()) {
            Ok(config) => return Ok((config, None)),
            Err(error) => error,
        };
        let mut config = Self { is_fallback: true, ..Self::built_in()? };
        if let Some(home) = home {
            let retained = home.last_good.load();
            let layer = insert_restrictions(&home.create_empty_layer(), &retained)?;
            config.settings = layers::merge_layers(&[&get_built_in_settings(), &layer])?;
            set_retained_titles(&mut config.settings, &retained);
        }
        config.settings.mode = Mode::Stats;
        Ok((config, Some(error)))
    }

    fn new(settings: Settings, profiles: Profiles, home: Option<ConfigLocation>) -> Self {
        let profiles = Arc::new(profiles);
        Self { settings, profiles, home, is_fallback: false, warnings: OnceLock::new() }
    }

    /// The location of the user's files, which need not exist.
    pub(crate) fn home(&self) -> Option<&ConfigLocation> {
        self.home.as_ref()
    }

    /// Whether [`Self::load_or_fall_back`] substituted this config for an invalid one.
    pub(crate) fn is_fallback(&self) -> bool {
        self.is_fallback
    }

    /// One warning for each retained restriction, and for each file that is ignored because of its
    /// name or location. The directory is searched at the first call.
    pub(crate) fn warnings(&self) -> &[String] {
        self.warnings.get_or_init(|| {
            let Some(home) = &self.home else { return Vec::new() };
            let retained = home.read_user_settings().map(|user| user.retained).unwrap_or_default();
            let in_effect = retained.iter().filter(|restriction| !restriction.is_lock_only());
            in_effect
                .map(Restriction::describe_retention)
                .chain(ignored::list_warnings(home))
                .collect()
        })
    }

    /// Creates the internal reader, whose API may change. [`crate::Reader`] is the stable one.
    pub fn create_reader(&self) -> reader::Reader {
        reader::Reader::new(Arc::clone(&self.profiles))
    }

    /// Loads the same files again.
    pub(crate) fn reload(&self) -> Result<Self, ConfigError> {
        Self::load_from(self.home.clone())
    }

    /// Loads the config as it would be with `drafts` saved, and with no skin, deck or layout pinned.
    pub(crate) fn load_with_drafts(
        home: &ConfigLocation,
        drafts: &[Layer],
    ) -> Result<Self, ConfigError> {
        Self::load_with_draft_templates(home, drafts, &[])
    }

    /// Like [`Self::load_with_drafts`], with unsaved templates too.
    pub(crate) fn load_with_draft_templates(
        home: &ConfigLocation,
        drafts: &[Layer],
        draft_templates: &[TemplateFile],
    ) -> Result<Self, ConfigError> {
        let (mut settings, source) = read_settings(Some(home))?;
        let pins = &mut settings.profile;
        for pin in [&mut pins.skin, &mut pins.deck, &mut pins.layout] {
            *pin.get_mut() = "auto".into();
        }
        let files = Files { user_directory: Some(&home.directory), drafts, draft_templates };
        let profiles = Profiles::load(&files, pins, &source)?;
        Ok(Self::new(settings, profiles, Some(home.clone())))
    }

    /// Resets the `[profile]` section. [`Self::with_profiles_in`] must then reload the profiles.
    pub(crate) fn without_pins(mut self) -> Result<Self, ConfigError> {
        self.settings.profile = read_settings(None)?.0.profile;
        Ok(self)
    }

    /// Replaces the profiles by the built-in ones and those in `directory`, except `excluded_skins`.
    pub(crate) fn with_profiles_in(
        self,
        directory: Option<&Path>,
        excluded_skins: &[String],
    ) -> Result<Self, ConfigError> {
        let files = Files::new(directory, &[]);
        let profiles = Profiles::load(&files, &self.settings.profile, &get_built_in_settings())?;
        Ok(Self { profiles: Arc::new(profiles.without_skins(excluded_skins)), ..self })
    }

    /// Loads the current files of `home`, or only the built-in ones.
    pub(crate) fn load_from(home: Option<ConfigLocation>) -> Result<Self, ConfigError> {
        let (settings, source) = read_settings(home.as_ref())?;
        let files = Files::new(home.as_ref().map(|home| &*home.directory), &[]);
        let profiles = Profiles::load(&files, &settings.profile, &source)?;
        Ok(Self::new(settings, profiles, home))
    }
}

/// Returns the built-in `railbird.toml`, which documents every setting.
pub(crate) fn get_built_in_settings() -> Layer {
    Layer { path: SETTINGS_FILE.into(), text: include_str!("../../config/railbird.toml").into() }
}

/// Returns the settings and the topmost file. Valid settings become the last good ones.
pub(crate) fn read_settings(
    home: Option<&ConfigLocation>,
) -> Result<(Settings, Layer), ConfigError> {
    let base = get_built_in_settings();
    let Some(home) = home else { return Ok((layers::merge_layers(&[&base])?, base)) };
    let UserSettings { layer, stated, retained } = home.read_user_settings()?;
    if let Some(layer) = &layer
        && let Some(parent) = layer.parse_parent()?
    {
        let message = "`extends` belongs in a skin, deck or layout; settings always start from \
                       the built-in ones, and `[profile]` pins a profile";
        return Err(layer.create_error_at(parent.span().start, message));
    }
    let mut settings = layers::merge_layers(&Vec::from_iter([&base].into_iter().chain(&layer)))?;
    set_retained_titles(&mut settings, &retained);
    home.last_good.save([stated, retained].concat());
    Ok((settings, layer.unwrap_or(base)))
}

fn set_retained_titles(settings: &mut Settings, retained: &[Restriction]) {
    let titles = retained.iter().find(|restriction| restriction.is_lock_only());
    settings.capture.retained_titles =
        titles.and_then(Restriction::parse_value).unwrap_or_default();
}
