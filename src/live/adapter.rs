//! Runs table detection on frames, saves the generated profiles and loads them. It is slow, so it
//! never runs on the capture thread.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::detection::{AdaptStatus, DetectionReply, DetectionRequest};
use crate::config::watcher::list_profile_files;
use crate::config::{Config, Settings};
use reader::calibration::{AdaptError, Adaptation, Calibration, calibrate_frame};
use reader::layers::ConfigError;
use support::files;

/// Which profiles are read, and whether the adapted ones are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProfileUse {
    /// The user's. Adapted ones are saved among them.
    Own,
    /// The same without the user's pins, which need not fit the practice table.
    OwnUnpinned,
    /// The user's. Adapted ones last for this run only.
    OwnReadOnly,
    /// The built-in ones, with no pins. Adapted ones last for this run only.
    BuiltIn,
}

pub(super) struct Adapter {
    /// With the profiles as they were last loaded.
    config: Config,
    /// The user's folder, if its profiles are read.
    user_directory: Option<PathBuf>,
    /// If set, it replaces `user_directory`, and holds copies of its profiles.
    temporary: Option<TempDir>,
    keeps_profiles: bool,
    /// Why a profile that should have been kept could not be saved.
    save_error: Option<String>,
    /// The files that were saved since `take_saved`.
    saved: Vec<PathBuf>,
    /// The skins that misread their tables, and that others replace in this run.
    excluded_skins: Vec<String>,
}

/// Why a request changed nothing.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Adapt(#[from] AdaptError),
    #[error(transparent)]
    Load(#[from] ConfigError),
    #[error("cannot write a temporary folder: {0}")]
    Temporary(#[from] io::Error),
    #[error("table detection panicked on this frame, which is a bug")]
    Panic,
}

impl Adapter {
    pub fn new(config: &Config, profile_use: ProfileUse) -> Result<Self, ConfigError> {
        let home = config.home().filter(|_| profile_use != ProfileUse::BuiltIn);
        let user_directory = home.map(|home| home.directory.clone());
        let config = match profile_use {
            ProfileUse::Own | ProfileUse::OwnReadOnly => config.clone(),
            _ => config.clone().without_pins()?.with_profiles_in(user_directory.as_deref(), &[])?,
        };
        let keeps_profiles = matches!(profile_use, ProfileUse::Own | ProfileUse::OwnUnpinned);
        let save_error =
            (keeps_profiles && home.is_none()).then(|| "there is no home folder".into());
        Ok(Self {
            config,
            user_directory,
            temporary: None,
            keeps_profiles,
            save_error,
            saved: Vec::new(),
            excluded_skins: Vec::new(),
        })
    }

    /// The config to read tables with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// For what has been saved to the config's file without a reload.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.config.settings
    }

    /// The files that were saved since the last call.
    pub fn take_saved(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.saved)
    }

    /// Adapts to the request's frame, logs what happened and replies.
    pub fn serve(&mut self, request: DetectionRequest) {
        let window = &request.window;
        log::info!("{window}: adapting to the theme of this window");
        let previous_count = self.excluded_skins.len();
        let result = catch_unwind(AssertUnwindSafe(|| self.calibrate(&request)))
            .unwrap_or(Err(Failure::Panic));
        let excluded_skin = self.excluded_skins.get(previous_count);
        if let Some(skin) = excluded_skin {
            log::warn!(
                "{window}: the skin \"{skin}\" disagrees with the histories, and is set aside"
            );
        }
        let mut reply = DetectionReply {
            status: None,
            has_helped: excluded_skin.is_some(),
            network_reading: None,
            profiles: self.config.profiles.clone(),
        };
        match result {
            Ok(calibration) => {
                if !self.config.profiles.is_theme_pinned {
                    reply.has_helped |= calibration.has_added_fields;
                    reply.network_reading = calibration.network_reading;
                }
                match calibration.adaptation.filter(|adaptation| !adaptation.files.is_empty()) {
                    Some(adaptation) => {
                        reply.has_helped |= adaptation
                            .unread_before
                            .is_none_or(|before| adaptation.unread_after < before);
                        reply.status = Some(self.log_adaptation(window, adaptation));
                    }
                    None => log::info!("{window}: no profile can read more of this frame"),
                }
            }
            Err(error) => {
                log::warn!("{window}: cannot adapt: {error}");
                reply.status = Some(AdaptStatus::Failed);
            }
        }
        // The capture thread may have restarted meanwhile and dropped the receiver.
        let _ = request.reply.send(reply);
    }

    fn log_adaptation(
        &self,
        window: &str,
        Adaptation { name, is_new, .. }: Adaptation,
    ) -> AdaptStatus {
        let done = format!(
            "{window}: {} the profile \"{name}\"",
            if is_new { "made" } else { "improved" }
        );
        if self.config.settings.has_pinned_theme() {
            log::warn!(
                "{window}: [profile] pins a skin or layout; set both to \"auto\" to use adapted ones"
            );
        }
        match (&self.user_directory, &self.temporary, &self.save_error) {
            (Some(directory), None, _) => {
                log::info!("{done}, and saved it in {}", directory.display());
                return AdaptStatus::Saved { profile: name };
            }
            (_, _, Some(cause)) => {
                log::warn!("{done}, but cannot save it: {cause}. It lasts until Railbird ends.")
            }
            _ => log::info!("{done}, for this run only"),
        }
        AdaptStatus::Unsaved { profile: name, cause: self.save_error.clone() }
    }

    /// Calibrates on the request's frame, saves the resulting files and reloads the profiles.
    fn calibrate(&mut self, request: &DetectionRequest) -> Result<Calibration, Failure> {
        let source_directory = self.get_directory()?;
        let replacement = self.find_replacement(request, &source_directory);
        let is_replacement = replacement.is_some();
        let calibration = match replacement {
            Some((calibration, excluded_skins)) => {
                self.excluded_skins = excluded_skins;
                calibration
            }
            None => calibrate_frame(
                &request.frame,
                &request.window,
                &source_directory,
                &self.config.settings.profile,
                &self.excluded_skins,
            )?,
        };
        let adaptation = calibration
            .adaptation
            .as_ref()
            .filter(|adaptation| is_replacement || !adaptation.files.is_empty());
        let Some(adaptation) = adaptation else { return Ok(calibration) };
        if self.temporary.is_none() && !self.keeps_profiles {
            self.switch_to_temporary_directory()?;
        }
        let directory = self.get_directory()?;
        if let Err(error) = self.save_files(adaptation, &source_directory, &directory) {
            if self.temporary.is_some() {
                return Err(error.into());
            }
            self.save_error = Some(format!("the config folder cannot be written ({error})"));
            let directory = self.switch_to_temporary_directory()?;
            self.save_files(adaptation, &source_directory, &directory)?;
        }
        let directory = self.get_directory()?;
        self.config =
            self.config.clone().with_profiles_in(Some(&directory), &self.excluded_skins)?;
        Ok(calibration)
    }

    /// A profile that reads a distrusted window differently, and all skins that must be excluded
    /// for it.
    fn find_replacement(
        &self,
        request: &DetectionRequest,
        directory: &Path,
    ) -> Option<(Calibration, Vec<String>)> {
        if !request.is_distrusted || self.config.settings.has_pinned_theme() {
            return None;
        }
        let misread = self.config.create_reader().read(&request.frame).ok()?;
        let excluded_skins =
            [&self.excluded_skins[..], std::slice::from_ref(&misread.geometry.skin)].concat();
        let pins = &self.config.settings.profile;
        let calibration =
            calibrate_frame(&request.frame, &request.window, directory, pins, &excluded_skins)
                .ok()?;
        calibration.corrects(&misread).then_some((calibration, excluded_skins))
    }

    /// Saves under `directory` the files that were generated for `source_directory`.
    fn save_files(
        &mut self,
        adaptation: &Adaptation,
        source_directory: &Path,
        directory: &Path,
    ) -> io::Result<()> {
        for file in &adaptation.files {
            let path =
                directory.join(file.path.strip_prefix(source_directory).map_err(io::Error::other)?);
            files::write_atomically(&path, &file.bytes)?;
            self.saved.push(path);
        }
        Ok(())
    }

    /// The directory whose profiles are in use.
    fn get_directory(&mut self) -> io::Result<PathBuf> {
        match (&self.temporary, &self.user_directory) {
            (Some(temporary), _) => Ok(temporary.path().into()),
            (None, Some(own)) => Ok(own.clone()),
            (None, None) => self.switch_to_temporary_directory(),
        }
    }

    fn switch_to_temporary_directory(&mut self) -> io::Result<PathBuf> {
        let temporary = tempfile::Builder::new().prefix("railbird-").tempdir()?;
        if let Some(own) = &self.user_directory {
            for path in list_profile_files(own) {
                let copy = temporary.path().join(path.strip_prefix(own).map_err(io::Error::other)?);
                files::write_atomically(&copy, std::fs::read(&path)?)?;
            }
        }
        Ok(self.temporary.insert(temporary).path().into())
    }
}
