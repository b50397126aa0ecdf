//! Captures a fixed region of the screen.
//!
//! A screen capture would include the overlay. So the region is composed from the captures of the
//! windows that intersect it, and is black where there is none.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::capture::reject_black_frame;
use super::{Bounds, Capture, Desktop, DesktopError, DesktopWindow, Method, Presence, WindowId};
use vision::Frame;

/// Captures a fixed part of the screen.
pub struct Region {
    bounds: Bounds,
    method: Method,
    captures: HashMap<WindowId, Capture>,
    /// The windows of the previous frame.
    previous_windows: Option<Vec<DesktopWindow>>,
}

impl Region {
    /// Creates a region that covers `bounds`.
    pub fn new(bounds: Bounds, method: Method) -> Self {
        Self { bounds, method, captures: HashMap::new(), previous_windows: None }
    }

    /// Captures the region. Returns `None` if it is known not to have changed.
    pub fn grab(
        &mut self,
        desktop: &Desktop,
        windows: &[DesktopWindow],
    ) -> Result<Option<Frame>, DesktopError> {
        let visible = list_visible_windows(self.bounds, windows);
        self.captures.retain(|id, _| visible.iter().any(|window| window.id == *id));
        let mut has_changed = self.previous_windows.take().as_ref() != Some(&visible);
        for window in &visible {
            has_changed |= self.get_or_open_capture(desktop, window.id)?.may_have_changed()?;
        }
        let frame = has_changed.then(|| self.compose_frame(desktop, &visible)).transpose()?;
        self.previous_windows = Some(visible);
        Ok(frame)
    }

    /// Closes the captures, so that the next frame opens new ones.
    pub fn reset(&mut self) {
        self.captures.clear();
    }

    fn get_or_open_capture(
        &mut self,
        desktop: &Desktop,
        id: WindowId,
    ) -> Result<&mut Capture, DesktopError> {
        Ok(match self.captures.entry(id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(desktop.open_capture(id, self.method)?),
        })
    }

    fn compose_frame(
        &mut self,
        desktop: &Desktop,
        visible: &[DesktopWindow],
    ) -> Result<Frame, DesktopError> {
        let mut frames = Vec::new();
        for window in visible {
            frames.push((
                window,
                self.get_or_open_capture(desktop, window.id)?.grab_unchecked(window, None)?,
            ));
        }
        let (front, frame) = frames.first().ok_or_else(|| {
            DesktopError::failed("no window lies in the region that is set under [capture]")
        })?;
        let size =
            self.bounds.to_image_pixels(front.bounds, (frame.width(), frame.height())).size();
        let region_bounds = Bounds::new(0, 0, size.0, size.1);
        let mut buffer = vec![[0; 4]; region_bounds.area() as usize];
        for (window, frame) in frames.iter().rev() {
            // Title bars and borders are not captured, but they occlude the windows behind them.
            if let Some(outer) =
                window.outer.to_image_pixels(self.bounds, size).intersection(region_bounds)
            {
                outer.iter_row_ranges(region_bounds).for_each(|row| buffer[row].fill([0; 4]));
            }
            let corner = window.bounds.to_image_pixels(self.bounds, size);
            let frame_bounds = Bounds::new(corner.x, corner.y, frame.width(), frame.height());
            let Some(part) = frame_bounds.intersection(region_bounds) else { continue };
            for (target_row, source_row) in
                part.iter_row_ranges(region_bounds).zip(part.iter_row_ranges(frame_bounds))
            {
                buffer[target_row].copy_from_slice(&frame.bgrx().as_chunks().0[source_row]);
            }
        }
        let frame = Frame::from_bgrx(size.0, size.1, buffer.into_flattened());
        reject_black_frame(frame.map_err(DesktopError::failed)?)
    }
}

/// Lists the windows that are visible in `region`, front to back.
fn list_visible_windows(region: Bounds, windows: &[DesktopWindow]) -> Vec<DesktopWindow> {
    let mut visible: Vec<DesktopWindow> = Vec::new();
    for window in windows.iter().filter(|window| window.presence == Presence::Shown) {
        let Some(part) = window.bounds.intersection(region) else { continue };
        if !visible.iter().any(|front| front.outer.intersection(part) == Some(part)) {
            visible.push(window.clone());
        }
    }
    visible
}
