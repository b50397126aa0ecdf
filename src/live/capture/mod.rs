//! The capture thread: from frames to a stable state for each table.
//!
//! The [`scheduler`] picks the next [`watched_target`] to poll, when its [`poll_timer`] is due. A
//! poll runs [`tracking`] on the target's frame, or [`stats_mode`] where no capture is allowed.

mod adaptation;
mod capture_errors;
mod poll_timer;
pub(super) mod recorder;
mod repaint_activity;
pub(super) mod scheduler;
mod stats_mode;
#[cfg(test)]
mod tests;
mod tracking;
mod watched_target;

use crossbeam_channel::{Receiver, Sender};

use super::detection::{DetectionClient, DetectionRequest};
use super::seat_preferences::SeatPreferences;
use super::snapshot::Snapshot;
use super::window_reader::ReaderFactory;
use crate::config::Config;
use crate::opponents::Opponents;
use crate::selection::{Screen, Selection};
use desktop::DesktopError;
use recorder::Recorder;
use scheduler::Scheduler;
use stats_mode::StatsMode;

pub(super) struct CaptureThread {
    pub selection: Selection,
    pub configs: Receiver<Config>,
    pub to_adapter: Sender<DetectionRequest>,
    pub opponents: Opponents,
    pub seat_preferences: SeatPreferences,
    pub recorder: Recorder,
}

impl CaptureThread {
    /// Runs until `publish` returns false. Each new config gets a new scheduler, so that no reading
    /// made under the previous config remains.
    pub fn run(
        mut self,
        config: Config,
        publish: impl Fn(Snapshot, bool) -> bool,
    ) -> Result<(), DesktopError> {
        let mut next_config = Some(config);
        while let Some(config) = next_config.take() {
            self.seat_preferences.load_settings(&config.settings);
            self.recorder.start_new_source();
            let screen = Screen::connect(&config.settings, self.selection.clone())?;
            let factory = ReaderFactory::new(config.profiles.clone());
            let detection_client =
                DetectionClient::new(self.to_adapter.clone(), config.profiles.clone());
            let mut scheduler = Scheduler::new(screen, factory, Some(detection_client));
            scheduler.links = Some(self.opponents.create_link_factory(&config));
            scheduler.shared.stats_mode =
                Some(StatsMode::new(&config, self.seat_preferences.clone()));
            scheduler.shared.recorder = self.recorder;
            scheduler.run(|snapshot, has_changed| {
                next_config = self.configs.try_recv().ok();
                next_config.is_none() && publish(snapshot, has_changed)
            })?;
            self.recorder = scheduler.shared.recorder;
        }
        self.recorder.flush_blocking();
        Ok(())
    }
}
