//! Queues captures for the recording thread, without ever blocking the capture thread.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, TrySendError};

use crate::recording::{Capture, Event, RecordedWindow, RecordingWriter};
use crate::selection::Target;
use desktop::{DesktopError, WindowId};
use poker::Amount;
use vision::Frame;

/// The number of events that may wait for the writer.
const QUEUE_CAPACITY: usize = 4;

/// The default records nothing.
#[derive(Default)]
pub(in crate::live) struct Recorder {
    /// The queue and the start time. `None` if there is no recording, or it has stopped.
    output: Option<(Sender<Event<Frame>>, Instant)>,
    /// The events that did not fit into the queue, with only the latest capture of each window.
    backlog: VecDeque<Event<Frame>>,
    windows: Vec<RecordedWindow>,
    /// When each window was last polled.
    seen_ms: HashMap<u64, u32>,
    /// The windows whose last frame came from a previous source, so the current one cannot confirm it.
    unconfirmed_windows: HashSet<u64>,
    /// Each window's latest frame, if it showed no table. A new profile may still find one in it.
    withheld_frames: HashMap<u64, Frame>,
}

/// The main function of the recording thread. It logs an error once and then exits.
pub(in crate::live) fn write_events(mut writer: RecordingWriter, queue: Receiver<Event<Frame>>) {
    if let Err(error) = queue.iter().try_for_each(|event| writer.write_event(event)) {
        log::warn!("The recording has stopped: {error}. Its frames are kept, and the HUD goes on.");
    }
}

impl Recorder {
    /// Returns the recorder and the queue for [`write_events`]. Dropping the queue stops the recorder.
    pub fn new(is_enabled: bool) -> (Self, Receiver<Event<Frame>>) {
        let (sender, receiver) = crossbeam_channel::bounded(QUEUE_CAPACITY);
        (Self { output: is_enabled.then(|| (sender, Instant::now())), ..Self::default() }, receiver)
    }

    pub fn is_recording(&self) -> bool {
        self.output.is_some()
    }

    pub fn get_elapsed_ms(&self) -> u32 {
        let elapsed_ms =
            self.output.as_ref().map_or(0, |(_, started_at)| started_at.elapsed().as_millis());
        elapsed_ms.try_into().unwrap_or(u32::MAX)
    }

    /// Must be called when the source is replaced, as after a config reload.
    pub fn start_new_source(&mut self) {
        self.unconfirmed_windows = self.seen_ms.keys().copied().collect();
        self.withheld_frames.clear();
    }

    pub fn record_targets(&mut self, targets: &[Target]) {
        if !self.is_recording() {
            return;
        }
        let describe_target = |target: &Target| RecordedWindow {
            id: target.id.0,
            presence: target.presence,
            other_game: target.title.other_game.clone(),
            blinds: (target.title.blinds)
                .map(|blinds| [blinds.small, blinds.big, blinds.ante].map(Amount::hundredths)),
            tournament: target.title.is_tournament,
        };
        let mut windows: Vec<_> = targets.iter().map(describe_target).collect();
        windows.sort_by_key(|window| window.id);
        if windows != self.windows {
            let is_listed = |id: &u64| windows.iter().any(|window| window.id == *id);
            self.seen_ms.retain(|id, _| is_listed(id));
            self.withheld_frames.retain(|id, _| is_listed(id));
            self.windows.clone_from(&windows);
            self.backlog.push_back(Event::Windows { ms: self.get_elapsed_ms(), windows });
        }
    }

    /// Records the `capture` of a poll at `ms`, which is `Ok(None)` if the window was not repainted.
    /// Unless `may_save_frame` is set, only the fact that there was a frame is recorded.
    pub fn record_capture(
        &mut self,
        ms: u32,
        WindowId(window): WindowId,
        capture: Result<Option<Frame>, DesktopError>,
        may_save_frame: bool,
    ) {
        let capture = match capture {
            Ok(None) if may_save_frame => Ok(self.withheld_frames.remove(&window)),
            capture => capture,
        };
        match capture {
            Ok(None) if self.unconfirmed_windows.contains(&window) => {}
            Ok(None) => _ = self.seen_ms.insert(window, ms),
            Ok(Some(frame)) if !may_save_frame => {
                self.queue_capture(ms, window, None, true);
                self.withheld_frames.insert(window, frame);
            }
            capture => {
                self.queue_capture(ms, window, capture.unwrap_or_default(), false);
                self.withheld_frames.remove(&window);
            }
        }
        self.flush_backlog();
    }

    /// Adds a capture to the backlog, where it replaces the window's previous one.
    fn queue_capture(&mut self, ms: u32, window: u64, frame: Option<Frame>, withheld: bool) {
        self.unconfirmed_windows.remove(&window);
        let mut seen_ms = self.seen_ms.insert(window, ms).unwrap_or(ms);
        self.backlog.retain(|event| match event {
            Event::Capture(dropped) if dropped.window == window => {
                seen_ms = dropped.seen_ms;
                false
            }
            _ => true,
        });
        self.backlog.push_back(Event::Capture(Capture { ms, window, frame, withheld, seen_ms }));
    }

    /// Moves events from the backlog to the queue until the queue is full.
    pub fn flush_backlog(&mut self) {
        while let Some(((queue, _), event)) = self.output.as_ref().zip(self.backlog.pop_front()) {
            match queue.try_send(event) {
                Ok(()) => {}
                Err(TrySendError::Full(event)) => return self.backlog.push_front(event),
                Err(TrySendError::Disconnected(_)) => *self = Self::default(),
            }
        }
    }

    /// Blocks until the whole backlog is in the queue.
    pub fn flush_blocking(self) {
        if let Some((queue, _)) = self.output {
            let _ = self.backlog.into_iter().try_for_each(|event| queue.send(event));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_frame(brightness: u32) -> Option<Frame> {
        Frame::from_bgrx(1, 1, vec![brightness as u8; 4]).ok()
    }

    #[test]
    fn slow_writer_receives_the_last_frame_with_the_start_of_the_gap() {
        let (mut recorder, queue) = Recorder::new(true);
        for ms in 1..=50 {
            recorder.record_capture(ms, WindowId(7), Ok(create_frame(ms)), true);
        }
        assert_eq!(queue.try_iter().count(), QUEUE_CAPACITY);
        recorder.flush_backlog();
        let seen_ms = QUEUE_CAPACITY as u32;
        let expected =
            Capture { ms: 50, window: 7, frame: create_frame(50), withheld: false, seen_ms };
        assert_eq!(queue.try_iter().collect::<Vec<_>>(), [Event::Capture(expected)]);
    }

    #[test]
    fn withheld_frame_is_saved_only_if_a_table_is_later_found_in_it() {
        let (mut recorder, queue) = Recorder::new(true);
        let polls = [
            (create_frame(1), false),
            (None, false),
            (create_frame(2), true),
            (None, true),
            (create_frame(3), false),
            (None, true),
        ];
        for (ms, (frame, has_table)) in (0..).zip(polls) {
            recorder.record_capture(ms, WindowId(7), Ok(frame), has_table);
        }
        let frames = queue.try_iter().map(|event| match event {
            Event::Capture(capture) => capture.frame,
            Event::Windows { .. } => unreachable!("no targets were recorded"),
        });
        assert_eq!(frames.collect::<Vec<_>>(), [None, create_frame(2), None, create_frame(3)]);
    }
}
