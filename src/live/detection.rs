//! The capture thread's side of table detection: it sends one frame at a time, and never waits.
//!
//! A frame is chosen only when the adapter is idle, so each request has its window's newest frame.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use serde::Serialize;

use crate::selection::Target;
use desktop::WindowId;
use overlay::Notice;
use reader::NetworkReading;
use reader::profile::Profiles;
use vision::Frame;

/// A frame on which to run table detection.
pub(super) struct DetectionRequest {
    /// The window's name in the log.
    pub window: String,
    pub frame: Frame,
    /// Whether the hand histories contradict this window's readings.
    pub is_distrusted: bool,
    pub reply: Sender<DetectionReply>,
}

pub(super) struct DetectionReply {
    /// `None` if there is nothing to tell the user.
    pub status: Option<AdaptStatus>,
    /// Whether more fields of the frame are read than before.
    pub has_helped: bool,
    /// The fields that were recognised in the request's frame.
    pub network_reading: Option<Arc<NetworkReading>>,
    /// The profiles to read with from now on, which may be the same as before.
    pub profiles: Arc<Profiles>,
}

/// The status of adapting to a window's theme. It is the key `adaptation` of `run --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(super) enum AdaptStatus {
    Running,
    Saved {
        profile: String,
    },
    /// The profile lasts for this run only. With no `cause`, that is intended.
    Unsaved {
        profile: String,
        cause: Option<String>,
    },
    Failed,
}

impl AdaptStatus {
    pub fn to_notice(&self) -> Notice {
        let (heading, text, is_fault) = match self {
            Self::Running => ("Adapting", "Working out how to read this table.".into(), false),
            Self::Saved { profile } => {
                ("Adapted", format!("Saved as the profile \"{profile}\"."), false)
            }
            Self::Unsaved { cause: None, .. } => {
                ("Adapted", "The profile lasts for this run.".into(), false)
            }
            Self::Unsaved { cause: Some(cause), .. } => (
                "Adapted, but not saved",
                format!("The profile lasts for this run, as {cause}."),
                true,
            ),
            Self::Failed => ("Cannot adapt", "The terminal says why.".into(), true),
        };
        Notice { heading, text, is_error: is_fault }
    }
}

/// The connection to the adapter.
pub(super) struct DetectionClient {
    requests: Sender<DetectionRequest>,
    /// The window of the request in progress, and the receiver of its reply.
    pending: Option<(WindowId, Receiver<DetectionReply>)>,
    /// The profiles that the capture thread has.
    profiles: Arc<Profiles>,
}

impl DetectionClient {
    /// `requests` must be unbounded. It holds one request at most.
    pub fn new(requests: Sender<DetectionRequest>, profiles: Arc<Profiles>) -> Self {
        Self { requests, pending: None, profiles }
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    pub fn send_request(&mut self, target: &Target, frame: Frame, is_distrusted: bool) {
        let (reply, receiver) = crossbeam_channel::bounded(1);
        let window = format!("{} [{}]", target.title.public_name, target.id);
        // If the adapter has ended, the reply's channel closes, and `take_reply` says so.
        let _ = self.requests.send(DetectionRequest { window, frame, is_distrusted, reply });
        self.pending = Some((target.id, receiver));
    }

    /// The reply, if it has arrived, with its window and whether its profiles have changed.
    pub fn take_reply(&mut self) -> Option<(WindowId, DetectionReply, bool)> {
        let reply = match self.pending.as_ref()?.1.try_recv() {
            Ok(reply) => reply,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => DetectionReply {
                status: None,
                has_helped: false,
                network_reading: None,
                profiles: self.profiles.clone(),
            },
        };
        let old = std::mem::replace(&mut self.profiles, reply.profiles.clone());
        let are_new = !Arc::ptr_eq(&old, &reply.profiles);
        Some((self.pending.take()?.0, reply, are_new))
    }
}
