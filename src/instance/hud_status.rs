//! A file in which the running HUD reports what it draws, for the page in any process.
//!
//! The content is rewritten only when it changes. The modification time is a heartbeat.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::InstanceLock;

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// A HUD whose last heartbeat is older than this counts as suspended.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(4);

/// What the HUD draws at one table.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum OverlayStatus {
    Shown,
    /// Values from the screen are withheld, because the profile disagrees with the histories.
    ProfileDistrusted,
    /// The overlay asks where the user sits.
    SeatPrompt,
    /// Another window occludes the table.
    Occluded,
    /// There is nothing to draw, for this reason.
    Unavailable(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct HudStatus {
    /// The user has hidden the overlays with the shortcut or the tray.
    pub is_hidden: bool,
    /// By window ID, formatted with `Display`.
    pub tables: BTreeMap<String, OverlayStatus>,
}

/// The state of the HUD that holds the instance lock.
pub(crate) enum HudState {
    Suspended,
    Running(HudStatus),
}

/// Returns `None` if no HUD is running or its status cannot be read.
pub(crate) fn read_hud_state() -> Option<HudState> {
    InstanceLock::is_held().filter(|&is_held| is_held)?;
    let mut file = File::open(InstanceLock::find_status_path().ok()?).ok()?;
    let heartbeat_age = file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    if heartbeat_age > HEARTBEAT_TIMEOUT {
        return Some(HudState::Suspended);
    }
    let mut text = String::new();
    file.read_to_string(&mut text).ok()?;
    serde_json::from_str(&text).ok().map(HudState::Running)
}

/// Publishes the status. Write errors are ignored, since they affect only the page.
pub(crate) struct HudStatusWriter {
    file: Option<File>,
    written_status: Option<HudStatus>,
    next_write_at: Instant,
}

impl HudStatusWriter {
    pub fn create() -> Self {
        let file = InstanceLock::find_status_path().and_then(File::create).ok();
        Self { file, written_status: None, next_write_at: Instant::now() }
    }

    /// Calls `get_status` and updates the file, at most once per [`HEARTBEAT_INTERVAL`].
    pub fn publish_status(&mut self, now: Instant, get_status: impl FnOnce() -> HudStatus) {
        if now >= self.next_write_at {
            self.next_write_at = now + HEARTBEAT_INTERVAL;
            let _ = self.write_status(get_status());
        }
    }

    fn write_status(&mut self, status: HudStatus) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        if self.written_status.as_ref() == Some(&status) {
            return file.set_modified(SystemTime::now());
        }
        let json = serde_json::to_vec(&status)?;
        file.rewind()?;
        file.write_all(&json)?;
        file.set_len(json.len() as u64)?;
        self.written_status = Some(status);
        Ok(())
    }
}
