//! The windows of a replay: one per table, with the overlay composited onto its frame.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};
use winit::dpi::PhysicalSize;
use winit::event::KeyEvent;
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use super::pacer::{PlaybackCommand, ReplayFrame, ReplayState};
use crate::config::Settings;
use crate::live::overlays::view::build_table_view;
use crate::live::snapshot::StableTable;
use desktop::host::{ActiveEventLoop, App, EventLoopHost, HostedId, LoopControl, WindowEvent};
use desktop::{DesktopError, ImageWindow, WindowId};
use overlay::{OverlayRenderer, Scene};
use vision::Frame;

/// Contains no stakes, so that a running HUD does not select the window as a table.
const TITLE: &str = "Railbird replay";

/// Runs until `states` is disconnected, or the user closes a window.
pub(super) fn run_viewer(
    host: EventLoopHost,
    states: Receiver<ReplayState>,
    commands: Sender<PlaybackCommand>,
    is_paused: bool,
    settings: &Settings,
) -> Result<(), DesktopError> {
    host.run(Viewer {
        states,
        commands,
        is_paused,
        time: Duration::ZERO,
        is_at_end: false,
        settings,
        renderer: OverlayRenderer::new(),
        tables: HashMap::new(),
    })
}

struct Viewer<'a> {
    states: Receiver<ReplayState>,
    commands: Sender<PlaybackCommand>,
    is_paused: bool,
    /// The time of the shown state.
    time: Duration,
    is_at_end: bool,
    settings: &'a Settings,
    renderer: OverlayRenderer,
    tables: HashMap<WindowId, TableWindow>,
}

struct TableWindow {
    window: ImageWindow,
    shown: ReplayFrame,
    /// The overlay for `shown`, once it is rendered.
    overlay: Option<Scene>,
    title: String,
}

impl Viewer<'_> {
    fn handle_key(&mut self, key: &KeyEvent) {
        let command = match key.logical_key {
            Key::Named(NamedKey::Space) if key.repeat => return,
            Key::Named(NamedKey::Space) if self.is_paused => PlaybackCommand::Play,
            Key::Named(NamedKey::ArrowRight) if self.is_paused => PlaybackCommand::Step,
            Key::Named(NamedKey::Space | NamedKey::ArrowRight) => PlaybackCommand::Pause,
            _ => return,
        };
        // Key repeats arrive faster than frames are read, so they must not queue up.
        if !key.repeat || self.commands.is_empty() {
            self.is_paused = command != PlaybackCommand::Play;
            let _ = self.commands.send(command);
            self.update_titles();
        }
    }

    fn update_titles(&mut self) {
        let seconds = self.time.as_secs_f64();
        let state = match (self.is_paused, self.is_at_end) {
            (false, _) => "Space pauses".to_owned(),
            (true, false) => format!("paused at {seconds:.2} s: Right steps, Space plays"),
            (true, true) => format!("the end, at {seconds:.2} s: Space closes"),
        };
        for (id, table) in &mut self.tables {
            let title = format!("{TITLE} [{id}] - {state}");
            if table.title != title {
                table.window.set_title(&title);
                table.title = title;
            }
        }
    }
}

impl App for Viewer<'_> {
    fn update(&mut self, event_loop: &ActiveEventLoop) -> Result<LoopControl, DesktopError> {
        if self.tables.values().any(|table| table.window.is_close_requested()) {
            return Ok(LoopControl::Exit);
        }
        loop {
            let ReplayState { time, frames, is_last } = match self.states.try_recv() {
                Ok(state) => state,
                Err(TryRecvError::Empty) => return Ok(LoopControl::Wait(None)),
                Err(TryRecvError::Disconnected) => return Ok(LoopControl::Exit),
            };
            self.tables.retain(|id, _| frames.iter().any(|frame| frame.id == *id));
            for frame in frames {
                match self.tables.entry(frame.id) {
                    Entry::Occupied(table) => table.into_mut().set_frame(frame),
                    Entry::Vacant(entry) => _ = entry.insert(TableWindow::open(frame, event_loop)?),
                }
            }
            self.time = time;
            self.is_at_end = is_last;
            self.update_titles();
        }
    }

    fn window_event(&mut self, id: HostedId, event: WindowEvent) -> Result<(), DesktopError> {
        if let WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. } = &event
            && key.state.is_pressed()
        {
            self.handle_key(key);
        }
        let table = self.tables.values_mut().find(|table| table.window.id() == id);
        let Some(TableWindow { window, shown, overlay, .. }) = table else { return Ok(()) };
        window.handle_event(&event, |size| {
            let overlay = overlay.get_or_insert_with(|| {
                let fits_frame =
                    |stable: &&StableTable| stable.geometry.size == get_frame_size(&shown.frame);
                let view = shown
                    .stable
                    .as_deref()
                    .filter(fits_frame)
                    .map(|stable| build_table_view(stable, self.settings));
                self.renderer.render_view(&view.unwrap_or_default())
            });
            scale_to_fit(composite_overlay(&shown.frame, overlay)?, size)
        })
    }
}

impl TableWindow {
    fn open(shown: ReplayFrame, event_loop: &ActiveEventLoop) -> Result<Self, DesktopError> {
        let attributes = Window::default_attributes()
            .with_title(TITLE)
            .with_inner_size(PhysicalSize::<u32>::from(get_frame_size(&shown.frame)));
        let window = ImageWindow::open(event_loop, attributes)?;
        Ok(Self { window, shown, overlay: None, title: TITLE.into() })
    }

    fn set_frame(&mut self, frame: ReplayFrame) {
        let previous = std::mem::replace(&mut self.shown, frame);
        let current = &self.shown;
        if get_frame_size(&previous.frame) != get_frame_size(&current.frame) {
            self.window.request_size(get_frame_size(&current.frame));
            self.overlay = None;
        }
        if previous.stable.as_ref().map(Arc::as_ptr) != current.stable.as_ref().map(Arc::as_ptr) {
            self.overlay = None;
        }
        if self.overlay.is_none() || !Arc::ptr_eq(&previous.frame, &current.frame) {
            self.window.request_redraw();
        }
    }
}

fn get_frame_size(frame: &Frame) -> (u32, u32) {
    (frame.width(), frame.height())
}

fn composite_overlay(frame: &Frame, overlay: &Scene) -> Option<Pixmap> {
    let mut pixmap = Pixmap::new(frame.width(), frame.height())?;
    for (rgba, bgrx) in pixmap.data_mut().chunks_exact_mut(4).zip(frame.bgrx().chunks_exact(4)) {
        rgba.copy_from_slice(&[bgrx[2], bgrx[1], bgrx[0], u8::MAX]);
    }
    for sprite in &overlay.sprites {
        pixmap.draw_pixmap(
            sprite.x,
            sprite.y,
            sprite.pixmap.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    }
    Some(pixmap)
}

/// Scales `source` to fit `width` x `height`, and preserves its aspect ratio.
fn scale_to_fit(source: Pixmap, (width, height): (u32, u32)) -> Option<Pixmap> {
    if (source.width(), source.height()) == (width, height) {
        return Some(source);
    }
    let scale = (width as f32 / source.width() as f32).min(height as f32 / source.height() as f32);
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    let mut pixmap = Pixmap::new(width, height)?;
    pixmap.draw_pixmap(0, 0, source.as_ref(), &paint, Transform::from_scale(scale, scale), None);
    Some(pixmap)
}
