//! The overlay of one table: its rendered scene and its window.

use std::time::{Duration, Instant};

use super::view::{SharedInputs, TableInputs};
use crate::live::seat_preferences::SeatQuestion;
use crate::live::snapshot::TableContent;
use crate::selection::Target;
use desktop::host::{ActiveEventLoop, HostedId};
use desktop::{Bounds, ButtonEvent, DesktopError, Overlay, OverlayImage, OverlayWindow, SpriteRef};
use overlay::{OverlayRenderer, OverlayView, PressAction, Scene, SeatAnswer};
use vision::Point;

/// How long a new state waits for its odds, so that the equity does not flicker on every card.
const ODDS_TIMEOUT: Duration = Duration::from_millis(30);

/// Tiled windows overlap by up to this many pixels, which does not hide a sprite.
const MAX_OVERLAP: u32 = 8;

/// A stretched frame fits its window if their heights differ by less than this many pixels.
const MAX_STRETCH_ERROR: f64 = 2.0;

#[derive(Default)]
pub(super) struct TableOverlay {
    /// Opened when there is first something to show.
    window: Option<Overlay>,
    /// The inputs of `view`.
    inputs: TableInputs,
    /// Set while a newer state waits for its odds.
    pub odds_deadline: Option<Instant>,
    view: OverlayView,
    is_view_current: bool,
    scene: Scene,
    /// The bounds of the window and of its sprites. `None` while it is hidden.
    presented: Option<(Bounds, Vec<Bounds>)>,
    /// The window's size in pixels.
    pub size: (u32, u32),
    takes_clicks: bool,
    pub needs_present: bool,
    pub failed_at: Option<Instant>,
}

impl TableOverlay {
    pub fn from_failure(now: Instant) -> Self {
        Self { failed_at: Some(now), ..Self::default() }
    }

    pub fn has_id(&self, id: HostedId) -> bool {
        self.window.as_ref().and_then(Overlay::id) == Some(id)
    }

    pub fn has_table(&self) -> bool {
        self.inputs.stable.is_some()
    }

    /// Must be called when the shared inputs change.
    pub fn invalidate_view(&mut self) {
        self.is_view_current = false;
    }

    /// Rebuilds the view from the same table inputs, and renders it if it has changed.
    pub fn rebuild_scene(&mut self, shared: SharedInputs<'_>, renderer: &OverlayRenderer) {
        let view = self.inputs.build_view(shared);
        if view != self.view {
            self.scene = renderer.render_view_incrementally(
                &view,
                &self.view,
                std::mem::take(&mut self.scene),
            );
            self.view = view;
            self.needs_present = true;
        }
        self.is_view_current = true;
    }

    /// Applies `inputs`, unless their odds are about to arrive.
    pub fn update_scene(
        &mut self,
        inputs: TableInputs,
        shared: SharedInputs<'_>,
        renderer: &OverlayRenderer,
        now: Instant,
    ) {
        self.odds_deadline =
            (inputs.stable.as_ref().filter(|stable| stable.get_pending_job().is_some()))
                .map(|stable| stable.created_at + ODDS_TIMEOUT)
                .filter(|&deadline| now < deadline);
        if self.odds_deadline.is_none() && self.inputs != inputs {
            self.inputs = inputs;
            self.is_view_current = false;
        }
        if !self.is_view_current {
            self.rebuild_scene(shared, renderer);
        }
    }

    /// Presents the scene over `target` if either has changed. `should_raise` also restacks the window.
    pub fn update_window(
        &mut self,
        target: &Target,
        should_raise: bool,
        event_loop: &ActiveEventLoop,
    ) -> Result<(), DesktopError> {
        if let Some(window) =
            self.window.as_mut().filter(|_| should_raise && self.presented.is_some())
        {
            self.needs_present |= window.keep_on_top()?;
        }
        let image = select_visible_sprites(&self.scene, self.inputs.get_frame_size(), target);
        let placement =
            (!image.sprites.is_empty()).then(|| (image.bounds, image.iter_areas().collect()));
        if placement == self.presented && !(self.needs_present && placement.is_some()) {
            return Ok(());
        }
        let window = match &mut self.window {
            Some(window) => window,
            unopened => unopened.insert(Overlay::open(event_loop)?),
        };
        let takes_clicks = placement.is_some() && self.view.takes_clicks();
        if std::mem::replace(&mut self.takes_clicks, takes_clicks) != takes_clicks {
            window.set_takes_clicks(takes_clicks)?;
        }
        self.presented = placement;
        self.size = image.size;
        self.needs_present = false;
        window.present(&image)
    }

    pub fn takes_clicks(&self) -> bool {
        self.takes_clicks
    }

    pub fn is_shown(&self) -> bool {
        self.presented.is_some()
    }

    /// Returns the pointer's desktop position. An error is left for [`Self::update_window`] to report.
    pub fn query_pointer(&self) -> Option<(i32, i32)> {
        self.window.as_ref()?.get_pointer_position().ok()?
    }

    pub fn take_button_events(&mut self) -> Vec<ButtonEvent> {
        let window = self.window.as_mut().filter(|_| self.takes_clicks);
        window.and_then(|window| window.take_button_events().ok()).unwrap_or_default()
    }

    /// Converts a desktop position to the scene's pixels.
    pub fn to_scene_point(&self, (x, y): (i32, i32)) -> Option<Point> {
        let pixel = Bounds::new(x, y, 1, 1).to_image_pixels(self.presented.as_ref()?.0, self.size);
        Some(Point::new(pixel.x as f32, pixel.y as f32))
    }

    /// Like [`Self::to_scene_point`], but `None` unless a presented sprite contains `position`.
    fn hit_test(&self, position: (i32, i32)) -> Option<Point> {
        let point = self.to_scene_point(position)?;
        let (_, areas) = self.presented.as_ref()?;
        let pixel = Bounds::new(point.x as i32, point.y as i32, 1, 1);
        areas.iter().any(|area| area.intersection(pixel).is_some()).then_some(point)
    }

    /// Returns the seat whose panel is at the desktop `position`, if it has statistics.
    pub fn find_popup_seat(&self, position: (i32, i32)) -> Option<usize> {
        self.scene.find_popup_seat(self.hit_test(position)?)
    }

    /// Returns the arrange action of a press at the desktop `position`, and the table's seat count.
    pub fn find_press_action(&self, position: (i32, i32)) -> Option<(PressAction, usize)> {
        Some((
            PressAction::from_point(self.hit_test(position)?, &self.view, &self.scene)?,
            self.view.seat_count(),
        ))
    }

    /// Returns the seat prompt's question, and the answer of its button at the desktop `position`.
    pub fn find_seat_answer(&self, position: (i32, i32)) -> Option<(&SeatQuestion, SeatAnswer)> {
        let TableContent::SeatPrompt(question) = &self.inputs.stable.as_ref()?.content else {
            return None;
        };
        Some((question, self.scene.find_seat_answer(self.hit_test(position)?)?))
    }
}

/// Selects the sprites that no other window occludes. There are none unless `frame_size` fits `target`.
fn select_visible_sprites<'a>(
    scene: &'a Scene,
    frame_size: Option<(u32, u32)>,
    target: &Target,
) -> OverlayImage<'a> {
    let bounds = target.bounds;
    // Where bounds are in points, a frame has an integer number of pixels per point.
    let fits_bounds = |&(width, height): &(u32, u32)| {
        let scale = width / bounds.width.max(1);
        let scaled_size = (bounds.width * scale, bounds.height.saturating_mul(scale));
        // Windows stretches a client that ignores the monitor's scale, and the overlay follows.
        let stretch = f64::from(bounds.width) / f64::from(width);
        let is_proportional =
            (f64::from(height) * stretch - f64::from(bounds.height)).abs() < MAX_STRETCH_ERROR;
        scale > 0 && (width, height) == scaled_size || cfg!(windows) && is_proportional
    };
    let Some(size) = frame_size.filter(fits_bounds) else {
        return OverlayImage {
            bounds,
            size: (bounds.width.max(1), bounds.height.max(1)),
            sprites: vec![],
        };
    };
    let is_unoccluded = |sprite: &SpriteRef<'_>| {
        (target.occlusions.iter())
            .filter_map(|occlusion| {
                occlusion.to_image_pixels(bounds, size).intersection(sprite.area())
            })
            .all(|overlap| overlap.width.min(overlap.height) <= MAX_OVERLAP)
    };
    let sprites = (scene.sprites.iter()).map(|sprite| SpriteRef {
        x: sprite.x,
        y: sprite.y,
        pixels: sprite.pixmap.as_ref(),
    });
    OverlayImage { bounds, size, sprites: sprites.filter(is_unoccluded).collect() }
}
