//! Plays a recording through the HUD's scheduler, adapter, equity jobs and reporter.
//!
//! They run sequentially on one thread, on the recording's clock. The output is therefore
//! deterministic, with or without windows, at any machine speed.

mod pacer;
mod playback;
mod viewer;

use std::collections::BTreeSet;
use std::thread;
use std::time::{Duration, Instant};

use super::adapter::{Adapter, ProfileUse};
use super::capture::scheduler::{MAX_ROUND_DURATION, Scheduler, StepResult};
use super::detection::DetectionClient;
use super::equity::worker::find_next_job;
use super::latest_channel;
use super::reporter::{JsonSink, Reporter};
use super::snapshot::STALE_TIMEOUT;
use super::window_reader::ReaderFactory;
use crate::config::Config;
use crate::recording::{Event, Recording};
use desktop::DesktopError;
use desktop::host::EventLoopHost;
use pacer::{Pacer, ReplayFrame, ReplayState};
use playback::Playback;
use reader::layers::ConfigError;

/// This many milliseconds after an event, the tracker has no unconfirmed changes left.
const SETTLING_TIME_MS: u64 = 1000;

/// Why a replay failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayError {
    #[error("{0} of the recording's frames could not be read, and the others were played")]
    Damaged(usize),
    #[error("cannot show the replay: {0}\n`railbird replay --no-overlay` needs no display.")]
    Display(DesktopError),
    #[error(transparent)]
    Source(#[from] DesktopError),
    #[error(transparent)]
    Config(#[from] ConfigError),
}

/// Plays as fast as possible, without a display.
pub(crate) fn play_headless(
    recording: &Recording,
    config: &Config,
    profile_use: ProfileUse,
    json: Option<JsonSink>,
) -> Result<(), ReplayError> {
    play_recording(recording, config, profile_use, json, |_, _| true)
}

/// Plays in real time or step by step, with one window per table. Must be called on the main thread.
pub(crate) fn play_in_windows(
    recording: &Recording,
    config: &Config,
    profile_use: ProfileUse,
    json: Option<JsonSink>,
    is_paused: bool,
) -> Result<(), ReplayError> {
    let host = EventLoopHost::for_windows().map_err(ReplayError::Display)?;
    let wake = host.create_waker();
    let (to_viewer, states) = latest_channel::create_channel();
    let (to_player, commands) = crossbeam_channel::unbounded();
    log::info!("Space pauses and plays, and the right arrow steps.");
    thread::scope(|scope| {
        let player = scope.spawn(move || {
            let show = |state| {
                to_viewer.send(state);
                wake()
            };
            let mut pacer = Pacer::new(commands, is_paused, show);
            let result = play_recording(recording, config, profile_use, json, |time, frames| {
                pacer.show_when_due(ReplayState { time, frames, is_last: false })
            });
            pacer.finish();
            drop(to_viewer);
            wake();
            result
        });
        let viewer_result =
            viewer::run_viewer(host, states, to_player, is_paused, &config.settings);
        let viewer_result = viewer_result.map_err(ReplayError::Display);
        viewer_result.and(player.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Calls `show` with the time and the frames of each poll, until it returns false.
fn play_recording(
    recording: &Recording,
    config: &Config,
    profile_use: ProfileUse,
    json: Option<JsonSink>,
    mut show: impl FnMut(Duration, Vec<ReplayFrame>) -> bool,
) -> Result<(), ReplayError> {
    let has_json_sink = json.is_some();
    let mut reporter = Reporter::new(json);
    let mut adapter = Adapter::new(config, profile_use)?;
    let (to_adapter, requests) = crossbeam_channel::unbounded();
    let profiles = adapter.config().profiles.clone();
    let factory = ReaderFactory::new(profiles.clone());
    let detection_client = DetectionClient::new(to_adapter, profiles);
    let playback = Playback::new(recording, config.settings.mode);
    let mut scheduler = Scheduler::new(playback, factory, Some(detection_client));
    let origin = Instant::now() + MAX_ROUND_DURATION;
    let mut first_ms = None;
    for ms in list_poll_times(&recording.events) {
        // Skip the time before the first table.
        let time = Duration::from_millis(ms - *first_ms.get_or_insert(ms));
        let now = origin + time;
        scheduler.source.advance_to(ms);
        let mut has_changed = false;
        while let step @ (StepResult::Changed | StepResult::Unchanged) =
            scheduler.run_step(now, now)?
        {
            has_changed |= step == StepResult::Changed;
        }
        requests.try_iter().for_each(|request| adapter.serve(request));
        let snapshot = scheduler.create_snapshot();
        while let Some(job) = find_next_job(&snapshot) {
            job.compute_odds();
        }
        let frames = snapshot.iter().filter_map(|state| {
            let id = state.target.id;
            let stable = state.get_stable_table(now).ok().cloned();
            Some(ReplayFrame { id, frame: scheduler.source.get_shown_frame(id)?, stable })
        });
        if !show(time, frames.collect()) || reporter.writes_json() != has_json_sink {
            break;
        }
        if has_changed
            || snapshot
                .iter()
                .any(|state| state.get_stable_table(now).is_ok() != state.stable.is_ok())
        {
            reporter.report_snapshot(&snapshot, now);
        }
    }
    match scheduler.source.damaged_frames.len() {
        0 => Ok(()),
        count => Err(ReplayError::Damaged(count)),
    }
}

/// Lists the poll times in milliseconds: each recorded time, then the live HUD's rate, and in a
/// long idle period only often enough that no table becomes stale.
fn list_poll_times(events: &[Event]) -> impl Iterator<Item = u64> {
    let seen_times = events.iter().filter_map(|event| match event {
        Event::Capture(capture) => Some(capture.seen_ms),
        Event::Windows { .. } => None,
    });
    let event_times: BTreeSet<u64> =
        events.iter().map(Event::ms).chain(seen_times).map(u64::from).collect();
    let end = event_times.last().map(|last| last + SETTLING_TIME_MS);
    let ends: Vec<_> = event_times.iter().copied().skip(1).chain(end).collect();
    event_times.into_iter().zip(ends).flat_map(|(start, end)| {
        let settled_ms = end.min(start + SETTLING_TIME_MS);
        let idle_times = (settled_ms..end).step_by(STALE_TIMEOUT.as_millis() as usize / 2);
        (start..settled_ms).step_by(MAX_ROUND_DURATION.as_millis() as usize).chain(idle_times)
    })
}
