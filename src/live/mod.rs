//! The threads and channels of the live HUD.
//!
//! ```text
//!                   ┌──Snapshot──▶ overlays (main thread) ◀─────────────┐
//! Source ─▶ capture ┼──Snapshot──▶ equity ─────────────────── wake ─────┤
//!                   └──Snapshot──▶ reporter (log, JSON) ◀───────────────┘
//! ```
//!
//! A [`snapshot`] holds every table, and each channel keeps only its latest value, so no stage can
//! block the one before it. [`capture`] gets the players at each table from [`crate::opponents`].
//!
//! The [`config_thread`] passes each saved config to the capture thread and the overlays. It also
//! runs table detection on the frames that no profile reads completely, and returns new profiles.
//! [`tray`] handles the user's commands, and [`replay`] runs the same stages on a recording.

mod adapter;
mod capture;
mod config_thread;
mod controls;
mod detection;
mod detection_schedule;
mod equity;
mod latest_channel;
mod overlays;
pub(crate) mod replay;
mod reporter;
mod seat_preferences;
mod snapshot;
mod stop;
mod threads;
mod thumbnail;
mod tray;
mod window_reader;

use std::cell::Cell;
use std::thread;
use std::time::Duration;

use crossbeam_channel::TryRecvError;

pub(crate) use adapter::ProfileUse;
pub(crate) use overlays::banner::show_startup_failure;
pub(crate) use reporter::JsonSink;
pub(crate) use stop::Stop;
pub(crate) use tray::commands::PageStarter;
pub(crate) use tray::greeting::Greeting;

use crate::config::Config;
use crate::config::watcher::ConfigWatcher;
use crate::opponents::{HistorySource, Opponents};
use crate::recording::RecordingWriter;
use crate::selection::Selection;
use adapter::Adapter;
use capture::CaptureThread;
use capture::recorder::{self, Recorder};
use config_thread::ConfigThread;
use controls::Controls;
use desktop::host::EventLoopHost;
use desktop::{Desktop, DesktopError, Health};
use overlays::view::OverlayConfig;
use overlays::{OverlayApp, OverlayChannels};
use seat_preferences::SeatPreferences;
use snapshot::Snapshot;
use threads::ThreadGroup;
use tray::commands::{self, TrayInput};
use tray::{TrayApp, TrayChannels};

/// The time that the overlays get to hide before SIGTSTP suspends the process.
const SUSPEND_DELAY: Duration = Duration::from_millis(150);

/// The inputs and outputs of one run of the HUD.
pub(crate) struct Options {
    pub selection: Selection,
    pub json: Option<JsonSink>,
    pub recording: Option<RecordingWriter>,
    pub profile_use: ProfileUse,
    pub histories: HistorySource,
    /// Whether to start in arrange mode.
    pub arrange: bool,
    /// Starts the review page from the tray menu.
    pub page: Option<PageStarter>,
    pub greeting: Greeting,
}

impl Options {
    pub fn new(selection: Selection, json: Option<JsonSink>) -> Self {
        Self {
            selection,
            json,
            recording: None,
            profile_use: ProfileUse::Own,
            histories: HistorySource::for_user(None),
            arrange: false,
            page: None,
            greeting: Greeting::Never,
        }
    }
}

/// Shows the HUD over the selected tables until `stop` is requested or the display is lost.
///
/// Must be called on the main thread, once per process.
pub(crate) fn run_hud(config: &Config, options: Options, stop: &Stop) -> Result<(), DesktopError> {
    let Options { selection, json, recording, profile_use, histories, arrange, page, greeting } =
        options;
    let watcher = ConfigWatcher::new(config);
    let adapter = Adapter::new(config, profile_use)
        .map_err(|error| DesktopError::Failed(error.to_string()))?;
    let config = adapter.config().clone();
    for check in
        Desktop::connect()?.run_checks().iter().filter(|check| check.health != Health::Good)
    {
        log::warn!("{}: {}", check.subject, check.finding);
    }
    let host = EventLoopHost::for_overlays()?;
    let threads = ThreadGroup::new(stop);
    let controls = create_controls(&host)?;
    let seat_preferences = SeatPreferences::default();
    // The receivers are disconnected when `running_guard` is dropped.
    let (running_guard, running) = crossbeam_channel::bounded::<()>(0);

    let (send_input, inputs) = commands::create_input_channel(host.create_waker());
    let (to_commands, slow_commands) = crossbeam_channel::unbounded();
    let tray_channels = TrayChannels {
        inputs,
        send_input: send_input.clone(),
        to_commands: to_commands.clone(),
        controls: controls.clone(),
        seat_preferences: seat_preferences.clone(),
        stop: stop.clone(),
    };
    let tray = TrayApp::new(
        tray_channels,
        config.settings.clone(),
        page.is_some(),
        greeting.take_paragraphs(&config),
    );
    let home = config.home().cloned();
    let send_failure = send_input.clone();
    threads.spawn("commands", move || {
        commands::run_commands(&slow_commands, home.as_ref(), page, &*send_failure)
    })?;

    let (to_wake, wakes) = crossbeam_channel::bounded(1);
    let wake_overlays = host.create_waker();
    let wake_consumers = move || {
        let _ = to_wake.try_send(());
        wake_overlays()
    };
    let (to_reporter, reporter_snapshots) = latest_channel::create_channel();
    let waiting_message = selection.get_waiting_message();
    threads.spawn("reporter", move || {
        reporter::run_reporter(&reporter_snapshots, &wakes, waiting_message, json)
    })?;

    let (to_equity, equity_snapshots) = latest_channel::create_channel();
    let on_result = wake_consumers.clone();
    threads
        .spawn("equity", move || equity::worker::run_jobs(&equity_snapshots, || _ = on_result()))?;

    let (to_capture, capture_configs) = latest_channel::create_channel();
    let (to_overlay_config, overlay_configs) = latest_channel::create_channel();
    let (to_adapter, detection_requests) = crossbeam_channel::unbounded();
    let (to_save, arrangement_saves) = crossbeam_channel::unbounded();
    let config_thread = ConfigThread {
        watcher,
        adapter,
        profile_use,
        to_capture,
        to_overlays: to_overlay_config,
        to_tray: send_input.clone(),
    };
    let config_running = running.clone();
    threads.spawn("config", move || {
        config_thread.run(&detection_requests, &arrangement_saves, &config_running)
    })?;

    let (recorder, recorded_events) = Recorder::new(recording.is_some());
    if let Some(writer) = recording {
        threads.spawn("recording", move || recorder::write_events(writer, recorded_events))?;
    }
    let (opponents, run_opponents) = Opponents::new(histories, &config);
    threads.spawn("opponents", run_opponents)?;

    let (to_overlays, overlay_snapshots) = latest_channel::create_channel();
    let published_table_count = Cell::new(0);
    let publish = move |snapshot: Snapshot, has_changed: bool| {
        let table_count = snapshot.iter().filter(|state| state.stable.is_ok()).count();
        if published_table_count.replace(table_count) != table_count {
            send_input(TrayInput::TableCount(table_count));
        }
        to_overlays.send(snapshot.clone());
        to_reporter.send(snapshot.clone());
        if equity::worker::find_next_job(&snapshot).is_some() {
            to_equity.send(snapshot);
        }
        // Do not wake the consumers for a heartbeat; they receive it at their next timeout.
        (!has_changed || wake_consumers()) && running.try_recv() == Err(TryRecvError::Empty)
    };
    let overlay_config = OverlayConfig { settings: config.settings.clone(), notice: None };
    let capture_thread = CaptureThread {
        selection,
        configs: capture_configs,
        to_adapter,
        opponents,
        seat_preferences: seat_preferences.clone(),
        recorder,
    };
    threads.spawn_fallible("capture", move || capture_thread.run(config, publish))?;

    controls.set_arranging(arrange);
    let overlay_channels = OverlayChannels {
        snapshots: overlay_snapshots,
        configs: overlay_configs,
        to_commands,
        controls,
        seat_preferences,
        stop: stop.clone(),
    };
    let result = host.run((tray, OverlayApp::new(overlay_channels, overlay_config, to_save)));
    drop(running_guard);
    threads.join_all();
    result
}

/// Creates controls that wake the overlays on a change, and hide them while the process is suspended.
fn create_controls(host: &EventLoopHost) -> Result<Controls, DesktopError> {
    let wake = host.create_waker();
    let controls = Controls::new(move || _ = wake());
    let (suspend_controls, resume_controls) = (controls.clone(), controls.clone());
    let on_suspend = move || {
        suspend_controls.set_suspended(true);
        thread::sleep(SUSPEND_DELAY);
    };
    desktop::process::handle_suspension(on_suspend, move || resume_controls.set_suspended(false))
        .map_err(|error| DesktopError::Failed(error.to_string()))?;
    Ok(controls)
}
