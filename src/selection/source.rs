//! The interface between the capture loop and the desktop or a recording.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::title::TableTitle;
use crate::config::settings::Mode;
use desktop::{Bounds, DesktopError, Presence, WindowId};
use vision::Frame;

/// A table gets no overlay if more than this fraction of it is occluded.
const MAX_OCCLUDED_FRACTION: f64 = 0.25;

/// Lists the targets that may show a table, and supplies their frames.
pub(crate) trait Source {
    /// Returns the current targets, or `None` if they are unchanged. An error ends the HUD.
    fn poll_targets(&mut self) -> Result<Option<Vec<Target>>, DesktopError>;

    /// Returns the target's frame, or `None` if there is no new one. It may take `spare_frame` to
    /// reuse its buffer.
    fn frame(
        &mut self,
        id: WindowId,
        spare_frame: &mut Option<Frame>,
    ) -> Result<Option<Frame>, DesktopError>;

    /// Blocks for at most `timeout`, until the targets or a frame may have changed since the
    /// previous call. A source with a simulated clock returns at once.
    fn wait_for_change(&mut self, _timeout: Duration) -> Result<(), DesktopError> {
        Ok(())
    }

    /// True only if the target had no new frame when the latest wait ended. It makes no system call.
    fn is_still(&self, _id: WindowId) -> bool {
        false
    }

    /// False while the target's contents are unknown. The target is then not polled.
    fn has_contents(&self, _id: WindowId) -> bool {
        true
    }

    /// Returns the time elapsed since `start`, on the source's clock.
    fn measure_elapsed(&self, start: Instant) -> Duration {
        start.elapsed()
    }
}

/// A window or a screen region that may show a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub id: WindowId,
    pub title: Arc<TableTitle>,
    /// The stricter of the user's mode and the site's. `None` if the site allows no HUD.
    pub mode: Option<Mode>,
    /// One line with the site's rule, if the site limits the mode.
    pub site_restriction: Option<String>,
    /// Whether `--window`, `capture.titles` or `capture.region` selects it. Only then may a frame
    /// that shows no table be recorded or served.
    pub is_named_by_user: bool,
    pub bounds: Bounds,
    pub presence: Presence,
    /// The parts of `bounds` that other windows hide.
    pub occlusions: Vec<Bounds>,
}

impl Target {
    pub fn allows_capture(&self) -> bool {
        self.mode.is_some_and(Mode::allows_capture)
    }

    /// Whether so much is hidden that an overlay would seem to belong to the window in front.
    pub fn is_occluded(&self) -> bool {
        Bounds::union_area(&self.occlusions) as f64
            > MAX_OCCLUDED_FRACTION * self.bounds.area() as f64
    }
}
