//! Starts and finishes table detection for one target, and keeps its progress notice.

use std::time::{Duration, Instant};

use super::watched_target::WatchedTarget;
use crate::live::detection::{AdaptStatus, DetectionClient, DetectionReply};
use crate::live::snapshot::AdaptationProgress;

/// How long the result of a detection is shown.
const NOTICE_DURATION: Duration = Duration::from_secs(3);
const FAULT_NOTICE_DURATION: Duration = Duration::from_secs(10);

/// Returns since when a detection has been due. The cards of another game would corrupt the profile.
pub(super) fn get_due_time(target: &WatchedTarget, now: Instant) -> Option<Instant> {
    let is_holdem = target.state.target.title.other_game.is_none();
    target.tracking.reader.schedule.get_due_time(now).filter(|_| is_holdem)
}

pub(super) fn start_detection(target: &mut WatchedTarget, detection_client: &mut DetectionClient) {
    let reader = &mut target.tracking.reader;
    let Some(frame) = reader.incomplete_frame() else { return };
    detection_client.send_request(&target.state.target, frame.clone(), reader.is_distrusted);
    // A window that is known to show no table gets no notice, which would reappear on each retry.
    target.state.adaptation =
        (!reader.schedule.is_known_as_no_table()).then(|| AdaptationProgress {
            status: AdaptStatus::Running,
            frame_size: (frame.width(), frame.height()),
            expires_at: None,
        });
    reader.schedule.start();
}

pub(super) fn finish_detection(target: &mut WatchedTarget, reply: DetectionReply, now: Instant) {
    let reader = &mut target.tracking.reader;
    reader.schedule.finish(reply.has_helped, now);
    reader.set_network_reading(reply.network_reading);
    let frame_size = (reader.incomplete_frame())
        .map_or(target.tracking.geometry.size, |frame| (frame.width(), frame.height()));
    target.state.adaptation = reply.status.map(|status| {
        let duration =
            if status.to_notice().is_error { FAULT_NOTICE_DURATION } else { NOTICE_DURATION };
        AdaptationProgress { status, frame_size, expires_at: Some(now + duration) }
    });
}
