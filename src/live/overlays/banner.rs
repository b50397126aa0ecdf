//! A notice at the top of the screen, for messages that have no table or terminal. It is an
//! overlay, so it takes neither the focus nor clicks, and it closes after a timeout.

use std::time::{Duration, Instant};

use desktop::host::{ActiveEventLoop, App, EventLoopHost, HostedId, LoopControl, WindowEvent};
use desktop::{Bounds, DesktopError, Overlay, OverlayImage, OverlayWindow, SpriteRef};
use overlay::{Notice, OverlayRenderer};
use tiny_skia::Pixmap;

/// The banner is shown for a fixed duration plus a reading time per character.
const BASE_DURATION: Duration = Duration::from_secs(3);
const DURATION_PER_CHARACTER: Duration = Duration::from_millis(60);
const MAX_DURATION: Duration = Duration::from_secs(30);

const RAISE_INTERVAL: Duration = Duration::from_millis(200);

/// Pixels per design unit, and the distance from the top of the screen, at a scale of 100%.
const ZOOM: f64 = 1.5;
const TOP_MARGIN: f64 = 40.0;

pub(in crate::live) struct Banner {
    notice: Notice,
    closes_at: Instant,
    raised_at: Instant,
    window: Option<Overlay>,
    image: Option<(Pixmap, Bounds)>,
    needs_present: bool,
}

/// Shows why the HUD cannot start, and blocks until the banner closes. Must be called on the main
/// thread.
pub(crate) fn show_startup_failure(text: &str) {
    let notice = Notice { heading: "Railbird cannot start", text: text.into(), is_error: true };
    // Without a display, only the caller's message on standard error remains.
    let _ = EventLoopHost::for_overlays().and_then(|host| host.run(Banner::new(notice)));
}

impl Banner {
    /// Each line of the notice's text is a paragraph.
    pub fn new(notice: Notice) -> Self {
        let character_count = notice.text.chars().count().try_into().unwrap_or(u32::MAX);
        let raised_at = Instant::now();
        let closes_at =
            raised_at + MAX_DURATION.min(BASE_DURATION + DURATION_PER_CHARACTER * character_count);
        Self { notice, closes_at, raised_at, window: None, image: None, needs_present: true }
    }

    pub fn is_fault(&self) -> bool {
        self.notice.is_error
    }

    pub fn set_heading(&mut self, heading: &'static str) {
        if std::mem::replace(&mut self.notice.heading, heading) != heading {
            self.image = None;
            self.needs_present = true;
        }
    }

    fn render_image(&self, event_loop: &ActiveEventLoop) -> Option<(Pixmap, Bounds)> {
        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next())?;
        let (origin, scale) = (monitor.position(), monitor.scale_factor());
        let pixmap = OverlayRenderer::new().draw_notice(&self.notice, (ZOOM * scale) as f32)?;
        let (width, height) = (f64::from(pixmap.width()), f64::from(pixmap.height()));
        let left = f64::from(origin.x) + (f64::from(monitor.size().width) - width).max(0.0) / 2.0;
        let top = f64::from(origin.y) + TOP_MARGIN * scale;
        let pixels_per_unit = if cfg!(target_os = "macos") { scale } else { 1.0 };
        let [x, y, width, height] =
            [left, top, width, height].map(|length| length / pixels_per_unit);
        Some((pixmap, Bounds::new(x as i32, y as i32, width as u32, height as u32)))
    }
}

impl App for Banner {
    /// Returns `Next::Exit` after the timeout.
    fn update(&mut self, event_loop: &ActiveEventLoop) -> Result<LoopControl, DesktopError> {
        let now = Instant::now();
        self.image = self.image.take().or_else(|| self.render_image(event_loop));
        let Some((pixmap, bounds)) = self.image.as_ref().filter(|_| now < self.closes_at) else {
            return Ok(LoopControl::Exit);
        };
        let window = match &mut self.window {
            Some(window) => window,
            unopened => unopened.insert(Overlay::open(event_loop)?),
        };
        if now >= self.raised_at + RAISE_INTERVAL {
            self.raised_at = now;
            self.needs_present |= window.keep_on_top()?;
        }
        if std::mem::take(&mut self.needs_present) {
            let sprites = vec![SpriteRef { x: 0, y: 0, pixels: pixmap.as_ref() }];
            let size = (pixmap.width(), pixmap.height());
            window.present(&OverlayImage { bounds: *bounds, size, sprites })?;
        }
        Ok(LoopControl::Wait(Some(self.raised_at + RAISE_INTERVAL)))
    }

    fn window_event(&mut self, id: HostedId, event: WindowEvent) -> Result<(), DesktopError> {
        let is_banner_window = self.window.as_ref().and_then(Overlay::id) == Some(id);
        self.needs_present |= is_banner_window && event == WindowEvent::RedrawRequested;
        Ok(())
    }
}
