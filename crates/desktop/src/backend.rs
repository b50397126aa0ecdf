//! The traits that each operating system implements.

use std::time::Duration;

use tiny_skia::PixmapRef;
use winit::event_loop::{ActiveEventLoop, EventLoop};

use super::{Bounds, Check, DesktopError, DesktopWindow, WindowId};
use vision::Frame;

/// The polling interval on a system that reports no changes.
const POLL_INTERVAL: Duration = Duration::from_millis(8);

/// A connection to one system's desktop. It and its grabbers stay on one thread, which need not be
/// the main thread.
///
/// The HUD limits its call rate by the measured cost, so an implementation needs no cache.
pub trait Backend: Sized {
    type Grabber: Grabber;
    type Overlay: OverlayWindow;

    /// The advice that follows "the captured picture is black; " in the error message.
    const BLACK_FRAME_ADVICE: &'static str;

    /// May be called repeatedly, and without an event loop, as in `doctor`. Bounds must be correct
    /// in that case too, so this is where the process enables per-monitor scaling.
    fn connect() -> Result<Self, DesktopError>;

    /// Creates an event loop for a process that never becomes the active application.
    fn create_event_loop() -> Result<EventLoop<()>, DesktopError>;

    /// Lists the top-level windows, front to back, including those that are minimised or on another
    /// workspace.
    ///
    /// Each `Shown` window is assumed to be opaque. So the list includes menus and pop-ups, and
    /// excludes overlays and other invisible or transparent windows.
    fn list_windows(&mut self) -> Result<Vec<DesktopWindow>, DesktopError>;

    /// Returns an error with advice if the system withholds the window titles.
    fn require_titles(&self) -> Result<(), DesktopError> {
        Ok(())
    }

    /// Blocks for at most `timeout`, until the window list or a captured window may have changed
    /// since the previous call.
    fn wait_for_change(&mut self, timeout: Duration) -> Result<(), DesktopError> {
        std::thread::sleep(timeout.min(POLL_INTERVAL));
        Ok(())
    }

    /// The grabber lives as long as the window is watched, even if xcap does the capturing.
    fn open_grabber(&self, window: WindowId) -> Result<Self::Grabber, DesktopError>;

    /// Checks the display, the compositor and the permissions.
    fn run_checks(&self) -> Vec<Check>;
}

/// Captures one window.
pub trait Grabber {
    /// False only if the window is known not to have been redrawn since the previous call.
    fn may_have_changed(&mut self) -> Result<bool, DesktopError> {
        Ok(true)
    }

    /// True if the events received so far report no redraw. It does not consume them.
    fn is_still(&self) -> bool {
        false
    }

    /// Captures the client area in physical pixels, without overlapping windows or overlays.
    ///
    /// `spare_buffer` is an earlier frame's buffer, of any length, to avoid an allocation.
    fn grab(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError>;

    /// Names the capture route in use and the reason, if the system has several.
    fn describe_route(&self) -> Option<String> {
        None
    }
}

/// An always-on-top, click-through window with per-pixel alpha that never takes the focus.
///
/// It belongs to the main thread, is hidden at first, and closes when it is dropped.
pub trait OverlayWindow: Sized {
    /// Opens a hidden window.
    fn open(event_loop: &ActiveEventLoop) -> Result<Self, DesktopError>;

    /// Its identifier in winit's events, if it has one. `RedrawRequested` requires another `present`.
    fn id(&self) -> Option<winit::window::WindowId>;

    /// Moves the window to `image.bounds` and displays the sprites. With no sprites, it is hidden.
    fn present(&mut self, image: &OverlayImage<'_>) -> Result<(), DesktopError>;

    /// Raises the window. Call it a few times a second while it is visible: where the system
    /// supports that, the window is hidden if the calls stop. Returns true if another `present` is
    /// required.
    fn keep_on_top(&mut self) -> Result<bool, DesktopError> {
        Ok(false)
    }

    /// Returns the pointer's desktop coordinates, over any window, or `None` if they are unknown.
    fn get_pointer_position(&self) -> Result<Option<(i32, i32)>, DesktopError>;

    /// While `takes_clicks` is true, the sprites receive clicks. The window still never takes the focus.
    fn set_takes_clicks(&mut self, takes_clicks: bool) -> Result<(), DesktopError>;

    /// Returns the primary button's events since the previous call, while the window takes clicks.
    /// They do not wake the event loop, so poll often. Their positions may lie outside the sprites.
    fn take_button_events(&mut self) -> Result<Vec<ButtonEvent>, DesktopError>;
}

/// A press or release of the pointer's primary button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ButtonEvent {
    /// False for a release.
    pub is_press: bool,
    /// The pointer's desktop coordinates.
    pub at: (i32, i32),
}

/// The overlay of one table, which is transparent except for its sprites.
pub struct OverlayImage<'a> {
    /// Its position and size on the desktop.
    pub bounds: Bounds,
    /// Its size in pixels, never zero. It differs from the size of `bounds` if those are in points,
    /// or if Windows scales the table.
    pub size: (u32, u32),
    /// They may overlap each other and the image's edges. The last is on top.
    pub sprites: Vec<SpriteRef<'a>>,
}

/// Premultiplied RGBA pixels, with the position of their top left corner in the image.
#[derive(Clone, Copy)]
pub struct SpriteRef<'a> {
    /// The left edge.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// The pixels.
    pub pixels: PixmapRef<'a>,
}

impl SpriteRef<'_> {
    /// The part of the image that it covers.
    pub fn area(&self) -> Bounds {
        Bounds::new(self.x, self.y, self.pixels.width(), self.pixels.height())
    }
}

impl OverlayImage<'_> {
    /// Iterates over the sprites' areas, clipped to the image.
    pub fn iter_areas(&self) -> impl Iterator<Item = Bounds> {
        let image_bounds = Bounds::new(0, 0, self.size.0, self.size.1);
        self.sprites.iter().filter_map(move |sprite| sprite.area().intersection(image_bounds))
    }

    /// Draws into `buffer`, which has the image's size, as premultiplied `0xAARRGGBB`, top row
    /// first. Only the sprites' areas are written, so the cost does not depend on the image's size.
    pub fn paint(&self, buffer: &mut [u32]) {
        let image_bounds = Bounds::new(0, 0, self.size.0, self.size.1);
        let areas: Vec<_> = self.iter_areas().collect();
        let is_isolated =
            |area| areas.iter().filter_map(|other_area| other_area.intersection(area)).count() == 1;
        for &area in areas.iter().filter(|&&area| !is_isolated(area)) {
            area.iter_row_ranges(image_bounds).for_each(|row| buffer[row].fill(0));
        }
        for sprite in &self.sprites {
            let Some(area) = sprite.area().intersection(image_bounds) else { continue };
            let (is_isolated, rgba) = (is_isolated(area), sprite.pixels.data().as_chunks::<4>().0);
            for (target_row, source_row) in
                area.iter_row_ranges(image_bounds).zip(area.iter_row_ranges(sprite.area()))
            {
                let argb =
                    rgba[source_row].iter().map(|&pixel| u32::from_be_bytes(pixel).rotate_right(8));
                let pairs = buffer[target_row].iter_mut().zip(argb);
                match is_isolated {
                    true => pairs.for_each(|(below, above)| *below = above),
                    false => pairs.for_each(|(below, above)| *below = blend_argb(above, *below)),
                }
            }
        }
    }
}

fn blend_argb(above: u32, below: u32) -> u32 {
    let [above, below] = [above, below].map(|argb| argb.rotate_left(8).to_be_bytes());
    u32::from_be_bytes(drawing::blend_over(above, below)).rotate_right(8)
}

#[cfg(test)]
mod tests {
    use tiny_skia::{Color, Pixmap};

    use super::*;

    #[test]
    fn sprites_are_clipped_and_blended_and_nothing_else_is_written() {
        let create_sprite = |colour| {
            let mut pixmap = Pixmap::new(2, 2).unwrap();
            pixmap.fill(colour);
            pixmap
        };
        let red = create_sprite(Color::from_rgba8(255, 0, 0, 255));
        let half_blue = create_sprite(Color::from_rgba8(0, 0, 255, 128));
        let sprites = vec![
            SpriteRef { x: -1, y: 0, pixels: red.as_ref() },
            SpriteRef { x: 0, y: 1, pixels: half_blue.as_ref() },
            SpriteRef { x: 9, y: 9, pixels: red.as_ref() },
        ];
        let mut buffer = [7; 6];
        OverlayImage { bounds: Bounds::new(50, 50, 3, 2), size: (3, 2), sprites }
            .paint(&mut buffer);
        assert_eq!(buffer, [0xffff_0000, 7, 7, 0xff7f_0080, 0x8000_0080, 7]);
    }
}
