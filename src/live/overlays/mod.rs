//! The main thread: one overlay window per table, and the pointer input on them.

pub(super) mod arranging;
pub(super) mod banner;
mod status;
mod table_overlay;
pub(super) mod view;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::controls::Controls;
use super::seat_preferences::SeatPreferences;
use super::snapshot::{STALE_TIMEOUT, Snapshot, StableTable, TableState};
use super::stop::Stop;
use super::tray::commands::BlockingCommand;
use crate::instance::hud_status::HudStatusWriter;
use arranging::{ArrangeMode, ArrangementSave};
use desktop::host::{ActiveEventLoop, App, HostedId, LoopControl, WindowEvent};
use desktop::{ButtonEvent, DesktopError, Presence, WindowId};
use overlay::OverlayRenderer;
use table_overlay::TableOverlay;
use view::{OverlayConfig, SharedInputs, TableInputs};

/// How often the thread raises the windows, queries the pointer and checks for a stop request.
const TICK_INTERVAL: Duration = Duration::from_millis(200);

/// The tick interval once the pointer has not moved for one tick.
const IDLE_TICK_INTERVAL: Duration = Duration::from_millis(450);

/// How often button events are polled while an overlay takes clicks.
const INPUT_POLL_INTERVAL: Duration = Duration::from_millis(16);

/// The delay before an overlay window that has failed is reopened.
const RETRY_INTERVAL: Duration = Duration::from_secs(5);

pub(super) struct OverlayChannels {
    pub snapshots: Receiver<Snapshot>,
    pub configs: Receiver<OverlayConfig>,
    pub to_commands: Sender<BlockingCommand>,
    pub controls: Controls,
    pub seat_preferences: SeatPreferences,
    pub stop: Stop,
}

pub(super) struct OverlayApp {
    channels: OverlayChannels,
    config: OverlayConfig,
    renderer: OverlayRenderer,
    snapshot: Snapshot,
    overlays: HashMap<WindowId, TableOverlay>,
    next_tick_at: Instant,
    /// The pointer's position at the last tick, if any overlay was shown.
    pointer: Option<(i32, i32)>,
    arrange_mode: ArrangeMode,
    is_arranging: bool,
    /// The table and the seat of the panel under the pointer at the last tick.
    hovered_seat: Option<(WindowId, usize)>,
    /// Equal to `hovered_seat` once that has been the same for two ticks.
    popup_seat: Option<(WindowId, usize)>,
    status_writer: HudStatusWriter,
}

impl App for OverlayApp {
    fn update(&mut self, event_loop: &ActiveEventLoop) -> Result<LoopControl, DesktopError> {
        if let Some(result) = self.channels.stop.take_result() {
            return result.map(|()| LoopControl::Exit);
        }
        self.receive_updates();
        self.handle_pointer_input();
        self.refresh_overlays(event_loop)?;
        let now = Instant::now();
        self.status_writer.publish_status(now, || {
            status::summarise_status(&self.snapshot, self.channels.controls.is_hidden(), now)
        });
        Ok(LoopControl::Wait(Some(self.compute_next_deadline())))
    }

    fn window_event(&mut self, id: HostedId, event: WindowEvent) -> Result<(), DesktopError> {
        let Some(overlay) = self.overlays.values_mut().find(|overlay| overlay.has_id(id)) else {
            return Ok(());
        };
        match event {
            WindowEvent::RedrawRequested => overlay.needs_present = true,
            // The size follows the table, so winit must not scale it for another monitor.
            WindowEvent::ScaleFactorChanged { mut inner_size_writer, .. } => {
                let _ = inner_size_writer.request_inner_size(overlay.size.into());
                overlay.needs_present = true;
            }
            _ => {}
        }
        Ok(())
    }
}

impl OverlayApp {
    pub fn new(
        channels: OverlayChannels,
        config: OverlayConfig,
        to_save: Sender<ArrangementSave>,
    ) -> Self {
        Self {
            channels,
            config,
            renderer: OverlayRenderer::new(),
            snapshot: Snapshot::new(),
            overlays: HashMap::new(),
            next_tick_at: Instant::now(),
            pointer: None,
            arrange_mode: ArrangeMode::new(to_save),
            is_arranging: false,
            hovered_seat: None,
            popup_seat: None,
            status_writer: HudStatusWriter::create(),
        }
    }

    fn receive_updates(&mut self) {
        if let Ok(snapshot) = self.channels.snapshots.try_recv() {
            self.overlays.retain(|id, _| snapshot.iter().any(|state| state.target.id == *id));
            self.snapshot = snapshot;
            let is_hero_turn =
                |state: &TableState| state.stable.as_deref().is_ok_and(StableTable::is_hero_turn);
            self.snapshot.sort_by_key(|state| !is_hero_turn(state));
        }
        if let Ok(config) = self.channels.configs.try_recv() {
            self.config = config;
            self.invalidate_views();
        }
    }

    fn refresh_overlays(&mut self, event_loop: &ActiveEventLoop) -> Result<(), DesktopError> {
        let now = Instant::now();
        let is_tick = now >= self.next_tick_at;
        if is_tick {
            let previous_pointer = self.pointer;
            self.update_hover();
            self.next_tick_at = now
                + if self.pointer == previous_pointer { IDLE_TICK_INTERVAL } else { TICK_INTERVAL };
        }
        let shared = SharedInputs {
            config: &self.config,
            arrange_mode: self.is_arranging.then_some(&self.arrange_mode),
        };
        for state in &self.snapshot {
            let target = &state.target;
            let overlay = self.overlays.entry(target.id).or_default();
            if overlay.failed_at.is_some_and(|failed_at| now < failed_at + RETRY_INTERVAL) {
                continue;
            }
            let is_visible = target.presence == Presence::Shown
                && !target.is_occluded()
                && !self.channels.controls.is_hidden();
            let popup_seat =
                self.popup_seat.filter(|&(id, _)| id == target.id).map(|(_, seat)| seat);
            let inputs = if is_visible {
                TableInputs::new(state, popup_seat, now)
            } else {
                TableInputs::default()
            };
            overlay.update_scene(inputs, shared, &self.renderer, now);
            match overlay.update_window(target, is_tick, event_loop) {
                Ok(()) => {}
                Err(DesktopError::DisplayLost) => return Err(DesktopError::DisplayLost),
                Err(error) => {
                    *overlay = TableOverlay::from_failure(now);
                    log::warn!(
                        "{} [{}]: cannot show the overlay: {error}",
                        target.title.public_name,
                        target.id
                    );
                }
            }
        }
        Ok(())
    }

    fn update_hover(&mut self) {
        self.pointer = self
            .overlays
            .values()
            .find(|overlay| overlay.is_shown())
            .and_then(TableOverlay::query_pointer);
        let hovered_seat = self.pointer.and_then(|position| {
            self.overlays
                .iter()
                .find_map(|(&id, overlay)| Some((id, overlay.find_popup_seat(position)?)))
        });
        self.popup_seat = hovered_seat.filter(|_| self.hovered_seat == hovered_seat);
        self.hovered_seat = hovered_seat;
    }

    /// Applies the clicks and the drag on the overlays that take clicks.
    fn handle_pointer_input(&mut self) {
        let events: Vec<_> = (self.overlays.iter_mut())
            .flat_map(|(&id, overlay)| {
                overlay.take_button_events().into_iter().map(move |event| (id, event))
            })
            .collect();
        for (id, event) in events {
            self.handle_button_event(id, event);
        }
        let is_arranging = self.channels.controls.is_arranging();
        let dragged_overlay =
            (self.arrange_mode.get_dragged_table().and_then(|id| self.overlays.get(&id)))
                .filter(|overlay| is_arranging && overlay.takes_clicks());
        let settings = &mut self.config.settings;
        let has_moved = match dragged_overlay
            .and_then(|overlay| overlay.to_scene_point(overlay.query_pointer()?))
        {
            Some(point) => self.arrange_mode.move_drag(point, settings),
            None => {
                self.arrange_mode.end_drag(settings);
                false
            }
        };
        let has_toggled = std::mem::replace(&mut self.is_arranging, is_arranging) != is_arranging;
        match (has_toggled, is_arranging) {
            (true, true) => log::info!("Arranging: the panels take clicks until you click Done."),
            (true, false) => log::info!("Arranging is done, and clicks pass through again."),
            _ => {}
        }
        if has_moved || has_toggled {
            self.invalidate_views();
        }
    }

    fn handle_button_event(&mut self, id: WindowId, event: ButtonEvent) {
        let Some(overlay) = self.overlays.get_mut(&id) else { return };
        let OverlayChannels { controls, seat_preferences, to_commands, .. } = &self.channels;
        let settings = &mut self.config.settings;
        if let Some((question, answer)) = overlay.find_seat_answer(event.at) {
            if event.is_press
                && let Some(seat) = seat_preferences.apply_answer(question, answer)
            {
                let _ = to_commands.send(BlockingCommand::SavePreferredSeat(question.layout, seat));
            }
            return;
        }
        if event.is_press {
            let Some((action, seat_count)) = overlay.find_press_action(event.at) else { return };
            self.arrange_mode.handle_press(action, id, seat_count, settings, controls);
        } else if let Some(point) = overlay.to_scene_point(event.at) {
            self.arrange_mode.handle_release(id, point, settings);
        }
        // The next press must be hit-tested against the result of this one.
        let shared = SharedInputs {
            config: &self.config,
            arrange_mode: self.is_arranging.then_some(&self.arrange_mode),
        };
        overlay.rebuild_scene(shared, &self.renderer);
        self.invalidate_views();
    }

    fn invalidate_views(&mut self) {
        self.overlays.values_mut().for_each(TableOverlay::invalidate_view);
    }

    /// Returns when the next update is needed even if no snapshot arrives.
    fn compute_next_deadline(&self) -> Instant {
        let deadlines = self.snapshot.iter().filter_map(|state| {
            let overlay = self.overlays.get(&state.target.id)?;
            let stale_at = overlay.has_table().then(|| state.confirmed_at + STALE_TIMEOUT);
            let input_poll_at =
                overlay.takes_clicks().then(|| Instant::now() + INPUT_POLL_INTERVAL);
            stale_at.into_iter().chain(overlay.odds_deadline).chain(input_poll_at).min()
        });
        deadlines.fold(self.next_tick_at, Instant::min)
    }
}
