//! Decides when each state of a replay is shown: at its recorded time, or on the user's step.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use crate::live::snapshot::StableTable;
use desktop::WindowId;
use vision::Frame;

/// One table at one instant.
#[derive(Clone)]
pub(super) struct ReplayFrame {
    pub id: WindowId,
    pub frame: Arc<Frame>,
    pub stable: Option<Arc<StableTable>>,
}

#[derive(Clone, Default)]
pub(super) struct ReplayState {
    /// From the start of the replay.
    pub time: Duration,
    pub frames: Vec<ReplayFrame>,
    /// The replay is paused at its end.
    pub is_last: bool,
}

impl ReplayState {
    fn has_same_content(&self, other: &Self) -> bool {
        let get_identity = |table: &ReplayFrame| {
            (table.id, Arc::as_ptr(&table.frame), table.stable.as_ref().map(Arc::as_ptr))
        };
        self.frames.iter().map(get_identity).eq(other.frames.iter().map(get_identity))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlaybackCommand {
    Pause,
    Play,
    /// While paused, advances to the next state with different content.
    Step,
}

pub(super) struct Pacer<Show> {
    /// Disconnected when the user closes the replay.
    commands: Receiver<PlaybackCommand>,
    /// The start time, shifted by the pauses. `None` while the replay is paused.
    origin: Option<Instant>,
    /// Returns false once the viewer has exited.
    show: Show,
    shown: ReplayState,
}

impl<Show: Fn(ReplayState) -> bool> Pacer<Show> {
    pub fn new(commands: Receiver<PlaybackCommand>, is_paused: bool, show: Show) -> Self {
        Self {
            commands,
            origin: (!is_paused).then(Instant::now),
            show,
            shown: ReplayState::default(),
        }
    }

    /// Waits until `next` is due, and shows it. Returns false once the replay is closed.
    pub fn show_when_due(&mut self, next: ReplayState) -> bool {
        loop {
            let command = match self.origin {
                Some(origin) => self.commands.recv_deadline(origin + next.time),
                // Keys need a window, so a pause neither closes the last window nor waits without one.
                None if next.frames.is_empty() || next.has_same_content(&self.shown) => {
                    return true;
                }
                None if self.shown.frames.is_empty() => break,
                None => self.commands.recv().map_err(Into::into),
            };
            match command {
                Ok(PlaybackCommand::Pause) => self.origin = None,
                Ok(PlaybackCommand::Play) => {
                    let now = Instant::now();
                    self.origin = Some(now.checked_sub(self.shown.time).unwrap_or(now));
                }
                Ok(PlaybackCommand::Step) | Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return false,
            }
        }
        self.shown = next.clone();
        (self.show)(next)
    }

    /// Keeps a paused replay at its last state until it is resumed or closed.
    pub fn finish(self) {
        let is_paused_at_end = self.origin.is_none() && !self.shown.frames.is_empty();
        if is_paused_at_end && (self.show)(ReplayState { is_last: true, ..self.shown }) {
            let _ = self.commands.iter().find(|&command| command == PlaybackCommand::Play);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// Plays one state per letter, an hour apart. Equal letters have equal content, and `-` has no
    /// table.
    fn list_shown_hours(letters: &str, is_paused: bool, commands: &[PlaybackCommand]) -> Vec<u64> {
        let frame = Arc::new(Frame::from_bgrx(1, 1, vec![0; 4]).unwrap());
        let (sender, receiver) = crossbeam_channel::unbounded();
        commands.iter().for_each(|&command| sender.send(command).unwrap());
        drop(sender);
        let shown = RefCell::new(Vec::new());
        let mut pacer = Pacer::new(receiver, is_paused, |state: ReplayState| {
            shown.borrow_mut().push(state.time.as_secs() / 3600);
            true
        });
        (0..).zip(letters.bytes()).all(|(hour, letter)| {
            let table =
                ReplayFrame { id: WindowId(letter.into()), frame: frame.clone(), stable: None };
            let frames = if letter == b'-' { Vec::new() } else { vec![table] };
            pacer.show_when_due(ReplayState {
                time: Duration::from_secs(3600 * hour),
                frames,
                is_last: false,
            })
        });
        shown.take()
    }

    #[test]
    fn step_advances_to_the_next_different_state() {
        use PlaybackCommand::*;
        assert_eq!(list_shown_hours("-aab-c", true, &[]), [1]);
        assert_eq!(list_shown_hours("-aab-cd", true, &[Step, Step]), [1, 3, 5]);
        assert_eq!(list_shown_hours("abbcd", false, &[Pause, Step]), [0, 1]);
        assert_eq!(list_shown_hours("abbcd", true, &[Play, Pause, Step, Step]), [0, 1, 3]);
    }
}
