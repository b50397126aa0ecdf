//! The jobs that the workers run on the displayed frame.

use std::sync::Arc;

use super::draft::UnsavedFiles;
use crate::config::ConfigLocation;
use reader::calibration::{AdaptError, Adaptation, generate_profile};
use reader::detection::{DetectionSummary, summarise_detections};
use reader::inspect::{Inspection, ManualPlacement};
use vision::Frame;

/// A frame that is compared by pointer, which is much faster than comparing pixels.
#[derive(Clone)]
pub(super) struct SharedFrame(pub Arc<Frame>);

impl PartialEq for SharedFrame {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Reads the frame with the unsaved profiles.
#[derive(Clone, PartialEq)]
pub(super) struct ReadJob {
    /// The editor's generation at submission, which identifies an outdated result.
    pub generation: usize,
    pub frame: SharedFrame,
    pub unsaved: UnsavedFiles,
    pub manual: ManualPlacement,
}

pub(super) struct Readings {
    /// The reading that the HUD would give, if it finds the table.
    pub found: Option<Inspection>,
    /// The reading with the profiles and the placement that the window shows.
    pub shown: Option<Inspection>,
}

impl ReadJob {
    /// Fails if the profiles do not load.
    pub fn run(&self, home: &ConfigLocation) -> Result<Readings, String> {
        let config = self.unsaved.load_config(home).map_err(|error| error.to_string())?;
        let inspect = |manual| config.create_reader().inspect(&self.frame.0, manual).ok();
        Ok(Readings { found: inspect(None), shown: inspect(Some(&self.manual)) })
    }
}

/// Runs theme detection on a frame, starting from the saved profiles.
#[derive(Clone, PartialEq)]
pub(super) struct ThemeDetectionJob {
    /// The editor's generation at submission, which identifies an outdated result.
    pub generation: usize,
    pub frame: SharedFrame,
    /// If `false`, the job only reports its detections.
    pub makes_profile: bool,
}

pub(super) enum ThemeDetectionResult {
    Profile(Adaptation),
    Summary(DetectionSummary),
}

impl ThemeDetectionJob {
    pub fn run(&self, home: &ConfigLocation) -> Result<ThemeDetectionResult, String> {
        let config =
            UnsavedFiles::default().load_config(home).map_err(|error| error.to_string())?;
        if !self.makes_profile {
            let summary = summarise_detections(&self.frame.0, &config.profiles);
            return Ok(ThemeDetectionResult::Summary(summary));
        }
        match generate_profile(&self.frame.0, &home.directory, &config.profiles.pins) {
            Ok(adaptation) => Ok(ThemeDetectionResult::Profile(adaptation)),
            Err(AdaptError::NoTable(summary)) => Ok(ThemeDetectionResult::Summary(*summary)),
            Err(error) => Err(error.to_string()),
        }
    }
}
