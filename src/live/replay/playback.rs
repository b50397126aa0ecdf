//! A recording as a source of frames.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::config::settings::Mode;
use crate::recording::{Capture, Event, RecordedWindow, Recording};
use crate::selection::{Source, TableTitle, Target, normalise_title};
use desktop::{Bounds, DesktopError, Presence, WindowId};
use poker::{Amount, Blinds};
use vision::Frame;

/// The size and the colour of the stand-in for a withheld frame, in which no table is found either.
const PLACEHOLDER_SIZE: (u32, u32) = (960, 720);
const PLACEHOLDER_GREY: u8 = 128;

pub(super) struct Playback<'a> {
    recording: &'a Recording,
    mode: Mode,
    /// The events after `ms`.
    upcoming: &'a [Event],
    ms: u64,
    windows: &'a [RecordedWindow],
    have_windows_changed: bool,
    tracks: BTreeMap<u64, WindowTrack>,
    /// The numbers of the frames that could not be loaded.
    pub damaged_frames: BTreeSet<u32>,
}

/// The captures of one window.
#[derive(Default)]
struct WindowTrack {
    upcoming: VecDeque<Capture>,
    /// The latest capture, until its frame has been returned.
    pending: Option<Capture>,
    shown: Option<Arc<Frame>>,
}

impl<'a> Playback<'a> {
    /// The frames are read in `basic` mode if `mode` is `stats`, since a replay has no histories.
    pub fn new(recording: &'a Recording, mode: Mode) -> Self {
        let mut tracks = BTreeMap::<_, WindowTrack>::new();
        for event in &recording.events {
            if let Event::Capture(capture) = event {
                tracks.entry(capture.window).or_default().upcoming.push_back(*capture);
            }
        }
        Self {
            recording,
            mode: if mode == Mode::Stats { Mode::Basic } else { mode },
            upcoming: &recording.events,
            ms: 0,
            windows: &[],
            have_windows_changed: false,
            tracks,
            damaged_frames: BTreeSet::new(),
        }
    }

    /// Applies the events up to `ms`.
    pub fn advance_to(&mut self, ms: u64) {
        self.ms = ms;
        let due = self.upcoming.partition_point(|event| u64::from(event.ms()) <= ms);
        for event in self.upcoming.split_off(..due).unwrap_or_default() {
            match event {
                Event::Windows { windows, .. } => {
                    self.windows = windows;
                    self.have_windows_changed = true;
                    for (id, track) in &mut self.tracks {
                        track.shown.take_if(|_| windows.iter().all(|window| window.id != *id));
                    }
                }
                Event::Capture(capture) => {
                    let track = self.tracks.entry(capture.window).or_default();
                    track.pending = track.upcoming.pop_front();
                }
            }
        }
    }

    /// Returns the frame that was last returned for `window`.
    pub fn get_shown_frame(&self, window: WindowId) -> Option<Arc<Frame>> {
        self.tracks.get(&window.0)?.shown.clone()
    }
}

fn decode_blinds(hundredths: [u64; 3]) -> Blinds {
    let [small, big, ante] = hundredths.map(Amount::from_hundredths);
    Blinds { small, big, ante }
}

/// Keeps the size of the `previous` frame, so that the viewer's window is not resized.
fn create_placeholder(previous: Option<&Frame>) -> Option<Frame> {
    let (width, height) =
        previous.map_or(PLACEHOLDER_SIZE, |frame| (frame.width(), frame.height()));
    Frame::from_bgrx(width, height, vec![PLACEHOLDER_GREY; 4 * width as usize * height as usize])
        .ok()
}

impl Source for Playback<'_> {
    fn poll_targets(&mut self) -> Result<Option<Vec<Target>>, DesktopError> {
        let create_target = |window: &RecordedWindow| Target {
            id: WindowId(window.id),
            title: Arc::new(TableTitle {
                public_name: "recorded table".into(),
                other_game: window.other_game.as_deref().map(normalise_title),
                blinds: window.blinds.map(decode_blinds),
                is_tournament: window.tournament,
                ..TableTitle::default()
            }),
            mode: Some(self.mode),
            site_restriction: None,
            is_named_by_user: false,
            bounds: Bounds::default(),
            presence: window.presence,
            occlusions: Vec::new(),
        };
        let have_changed = std::mem::take(&mut self.have_windows_changed);
        Ok(have_changed.then(|| self.windows.iter().map(create_target).collect()))
    }

    fn frame(
        &mut self,
        target: WindowId,
        _: &mut Option<Frame>,
    ) -> Result<Option<Frame>, DesktopError> {
        let Some(track) = self.tracks.get_mut(&target.0) else { return Ok(None) };
        let Some(capture) = track.pending else { return Ok(None) };
        let create_error = |cause: &str| DesktopError::Failed(cause.into());
        let frame = match capture.frame {
            Some(number) => self.recording.load_frame(number).map_err(|error| {
                if self.damaged_frames.insert(number) {
                    log::warn!("{error}");
                }
                create_error("the recorded frame cannot be read")
            })?,
            None => {
                (capture.withheld.then(|| create_placeholder(track.shown.as_deref())).flatten())
                    .ok_or_else(|| create_error("the capture failed"))?
            }
        };
        track.pending = None;
        track.shown = Some(Arc::new(frame.clone()));
        Ok(Some(frame))
    }

    /// A frame is valid only while the recording confirms it. Otherwise the tracker would take one
    /// frame of an animation for a stable table.
    fn has_contents(&self, target: WindowId) -> bool {
        let is_hidden =
            |window: &RecordedWindow| window.id == target.0 && window.presence != Presence::Shown;
        let is_unconfirmed = |track: &WindowTrack| {
            let next = track.upcoming.front();
            track.pending.is_none() && next.is_some_and(|next| self.ms > next.seen_ms.into())
        };
        self.windows.iter().any(is_hidden)
            || !self.tracks.get(&target.0).is_some_and(is_unconfirmed)
    }

    fn measure_elapsed(&self, _: Instant) -> Duration {
        Duration::ZERO
    }
}
