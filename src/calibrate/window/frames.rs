//! The frames to calibrate on: files, or the live table.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};

use super::worker::catch_panic;
use crate::config::Settings;
use crate::selection::{Screen, Selection, Source};
use desktop::{DesktopError, Presence, WindowId};
use vision::Frame;

/// The time between two captures of the live table.
const CAPTURE_INTERVAL: Duration = Duration::from_millis(200);
const WAITING_MESSAGE: &str = "Waiting for a table. If one is open, name it with --window; \
    `railbird doctor` lists the windows.";

/// A frame with its name, or the reason why there is none.
type NamedFrame = Result<(String, Arc<Frame>), String>;

/// The source of the frames.
pub(crate) enum FrameSource {
    Files(Vec<PathBuf>),
    Live(Box<(Settings, Selection)>),
}

pub(super) struct Frames {
    pub files: Vec<PathBuf>,
    pub index: usize,
    live: Option<LiveFrames>,
    pub is_frozen: bool,
    pub current: NamedFrame,
}

impl Frames {
    pub fn new(source: FrameSource, context: &egui::Context) -> Self {
        let (files, live) = match source {
            FrameSource::Files(files) => (files, None),
            FrameSource::Live(source) => {
                let (settings, selection) = *source;
                (Vec::new(), Some(LiveFrames::start(settings, selection, context.clone())))
            }
        };
        let mut frames =
            Self { files, index: 0, live, is_frozen: false, current: Err(WAITING_MESSAGE.into()) };
        frames.step(0);
        frames
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    pub fn frame(&self) -> Option<Arc<Frame>> {
        self.current.as_ref().ok().map(|(_, frame)| frame.clone())
    }

    pub fn caption(&self) -> String {
        let name = self.current.as_ref().map_or("no image", |(name, _)| name);
        match self.files.len() {
            0 | 1 => name.into(),
            count => format!("{name} ({} of {count})", self.index + 1),
        }
    }

    pub fn can_step(&self) -> bool {
        self.files.len() > 1 || (self.is_live() && !self.is_frozen)
    }

    /// Moves `by` entries through the files or the live tables.
    pub fn step(&mut self, by: isize) {
        self.live.iter().for_each(|live| _ = live.steps.send(by));
        let Some(index) = wrap_index(self.index, by, self.files.len()) else { return };
        self.index = index;
        let path = &self.files[self.index];
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.current = Frame::open(path)
            .map(|frame| (name.into(), Arc::new(frame)))
            .map_err(|error| format!("{}: {error}", path.display()));
    }

    /// Receives the live table's newest frame. Returns whether the table must be detected again.
    pub fn poll(&mut self) -> bool {
        let live = self.live.as_ref().filter(|_| !self.is_frozen);
        let Some(new) = live.and_then(|live| live.captured.try_iter().last()) else { return false };
        let window = |named: &NamedFrame| {
            named.as_ref().ok().map(|(name, frame)| (name.clone(), frame.width(), frame.height()))
        };
        window(&std::mem::replace(&mut self.current, new)) != window(&self.current)
    }
}

/// The window's channels to the capture thread.
struct LiveFrames {
    captured: Receiver<NamedFrame>,
    /// Sends the number of windows to move forward or back.
    steps: Sender<isize>,
}

impl LiveFrames {
    fn start(settings: Settings, selection: Selection, context: egui::Context) -> Self {
        let ((sender, captured), (steps, step_receiver)) = (bounded(1), unbounded());
        std::thread::spawn(move || {
            let send =
                |named: NamedFrame| sender.send(named).map(|()| context.request_repaint()).is_ok();
            let outcome = catch_panic(|| {
                let screen =
                    Screen::connect(&settings, selection).map_err(|error| error.to_string())?;
                LiveCapture { screen, tables: Vec::new(), index: 0 }.run(&step_receiver, send);
                Ok(())
            });
            outcome.unwrap_or_else(|error| _ = send(Err(error)));
        });
        Self { captured, steps }
    }
}

struct LiveCapture {
    screen: Screen,
    /// The windows that may be tables, in the order in which they were first seen.
    tables: Vec<TableWindow>,
    index: usize,
}

struct TableWindow {
    id: WindowId,
    name: String,
    last: Option<Arc<Frame>>,
}

impl LiveCapture {
    /// Sends the current table's frame whenever it changes, until `send` returns `false`.
    fn run(mut self, steps: &Receiver<isize>, send: impl Fn(NamedFrame) -> bool) {
        let mut by = 0;
        loop {
            let update = match self.capture(by) {
                // Keep the last frame of a closed table, so that calibration can continue.
                Err(DesktopError::WindowGone) => None,
                update => update.map_err(|error| error.to_string()).transpose(),
            };
            if update.is_some_and(|named| !send(named)) {
                return;
            }
            by = match steps.recv_timeout(CAPTURE_INTERVAL) {
                Err(RecvTimeoutError::Disconnected) => return,
                by => by.unwrap_or(0),
            };
        }
    }

    fn capture(&mut self, by: isize) -> Result<Option<(String, Arc<Frame>)>, DesktopError> {
        self.list_tables()?;
        let Some(index) = wrap_index(self.index, by, self.tables.len()) else { return Ok(None) };
        self.index = index;
        let table = &mut self.tables[index];
        match self.screen.frame(table.id, &mut None)? {
            Some(frame) => table.last = Some(Arc::new(frame)),
            None if by == 0 => return Ok(None),
            None => {}
        }
        Ok(table.last.clone().map(|frame| (table.name.clone(), frame)))
    }

    /// Updates the table list. The frontmost table is selected first, and stays selected while it
    /// is shown.
    fn list_tables(&mut self) -> Result<(), DesktopError> {
        let Some(mut targets) = self.screen.poll_targets()? else { return Ok(()) };
        targets.retain(|target| target.presence == Presence::Shown);
        let restriction = targets.iter().find(|target| !target.allows_capture()).map(|target| {
            target.site_restriction.clone().unwrap_or_else(|| "`mode = \"stats\"` is set".into())
        });
        targets.retain(|target| target.allows_capture());
        if let Some(restriction) = restriction.filter(|_| targets.is_empty()) {
            self.tables.clear();
            return Err(DesktopError::Failed(format!("The table is not captured. {restriction}")));
        }
        let current_id = self.tables.get(self.index).map(|table| table.id);
        self.tables.retain(|table| targets.iter().any(|target| target.id == table.id));
        targets.retain(|target| self.tables.iter().all(|table| table.id != target.id));
        self.tables.extend(targets.into_iter().map(|new| TableWindow {
            id: new.id,
            name: new.title.public_name.clone(),
            last: None,
        }));
        self.index = self.tables.iter().position(|table| Some(table.id) == current_id).unwrap_or(0);
        Ok(())
    }
}

/// Adds `by` to `index` modulo `count`. Returns `None` if `count` is 0.
fn wrap_index(index: usize, by: isize, count: usize) -> Option<usize> {
    (index as isize + by).checked_rem_euclid(count as isize).map(isize::unsigned_abs)
}
