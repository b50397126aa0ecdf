//! The only thread that reads and writes the config directory. It reloads saved files, generates
//! profiles and saves arrangements, so a reload never reads half of a generated profile.

use crossbeam_channel::{Receiver, select};

use crate::config::watcher::ConfigWatcher;
use crate::config::{Config, arranging};
use crate::live::adapter::{Adapter, ProfileUse};
use crate::live::detection::DetectionRequest;
use crate::live::latest_channel::LatestSender;
use crate::live::overlays::arranging::ArrangementSave;
use crate::live::overlays::view::OverlayConfig;
use crate::live::tray::commands::{SendInput, TrayInput};
use overlay::Notice;
use reader::layers::ConfigError;

pub(super) struct ConfigThread {
    pub watcher: ConfigWatcher,
    pub adapter: Adapter,
    pub profile_use: ProfileUse,
    pub to_capture: LatestSender<Config>,
    pub to_overlays: LatestSender<OverlayConfig>,
    pub to_tray: SendInput,
}

impl ConfigThread {
    /// Runs until one of the channels closes.
    pub fn run(
        mut self,
        requests: &Receiver<DetectionRequest>,
        saves: &Receiver<ArrangementSave>,
        running: &Receiver<()>,
    ) {
        let mut has_failed = false;
        loop {
            select! {
                recv(running) -> _ => break,
                recv(saves) -> save => {
                    let Ok(save) = save else { break };
                    let notice = self.save_arrangement(save);
                    if std::mem::replace(&mut has_failed, notice.is_some()) || has_failed {
                        self.update_overlays(notice);
                    }
                }
                recv(requests) -> request => {
                    let Ok(request) = request else { break };
                    self.adapter.serve(request);
                    self.watcher.mark_as_loaded(&self.adapter.take_saved());
                }
                recv(self.watcher.get_wake_channel()) -> _ => self.reload_if_saved(),
            }
        }
        saves.try_iter().for_each(|save| _ = self.save_arrangement(save));
    }

    /// Returns the notice of a failure. It causes no reload, which would reset the hands in play.
    fn save_arrangement(&mut self, (seats, arrangement): ArrangementSave) -> Option<Notice> {
        let was_current = self.watcher.is_current();
        let saved = (self.adapter.config().home()).map(|home| {
            arranging::save_arrangement(home, seats, &arrangement)
                .map(|()| home.settings_path.clone())
        });
        self.adapter.settings_mut().overlay.arranged.insert(seats, arrangement);
        let text = match saved {
            Some(Ok(path)) => {
                self.watcher.mark_as_loaded(was_current.then_some(path).as_slice());
                return None;
            }
            Some(Err(error)) => describe_config_error(&error),
            None => "there is no home folder; name one with --config".into(),
        };
        log::warn!("The arrangement is not saved: {text}");
        Some(Notice { heading: "Arrangement not saved", text, is_error: true })
    }

    /// After an invalid save, the previous config stays in use and the overlays show the error.
    fn reload_if_saved(&mut self) {
        let Some(saved) = self.watcher.check_for_changes() else { return };
        let notice = match saved.and_then(|config| Adapter::new(&config, self.profile_use)) {
            Ok(adapter) => {
                log::info!("The config is reloaded.");
                adapter.config().warnings().iter().for_each(|warning| log::warn!("{warning}"));
                self.to_capture.send(adapter.config().clone());
                (self.to_tray)(TrayInput::Settings(adapter.config().settings.clone().into()));
                self.adapter = adapter;
                None
            }
            Err(error) => {
                log::warn!("{error}\nThe last good config stays in use.");
                let text = describe_config_error(&error);
                Some(Notice { heading: "Config not applied", text, is_error: true })
            }
        };
        self.update_overlays(notice);
    }

    fn update_overlays(&self, notice: Option<Notice>) {
        self.to_overlays
            .send(OverlayConfig { settings: self.adapter.config().settings.clone(), notice });
    }
}

/// Replaces the file's path by its name, because the path is long and holds the user's name.
fn describe_config_error(error: &ConfigError) -> String {
    let path = error.path();
    let file_name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    error.to_string().replacen(&*path.to_string_lossy(), &file_name, 1)
}
