//! The overlay: an override-redirect window whose shape is that of its sprites.

use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::platform::x11::{WindowAttributesExtX11, WindowType};
use winit::window::{Window, WindowId, WindowLevel};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    self, ClipOrdering, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux, EventMask,
    Rectangle, StackMode, WindowClass,
};

use super::expiry::Expiry;
use super::server::Server;
use crate::{Bounds, ButtonEvent, DesktopError, OverlayImage, OverlayWindow};

pub(super) const TITLE: &str = "Railbird overlay";

/// Without a compositor, a pixel with at least this alpha is opaque, and any other is transparent.
const MIN_OPAQUE_ALPHA: u8 = 128;

/// A busy compositor can miss the first drawing of a new window. So the image is presented again
/// after these numbers of `keep_on_top` calls.
const REPEAT_PRESENT_AGES: [u32; 3] = [1, 4, 16];

/// The number of `keep_on_top` calls between two checks for a compositor.
const COMPOSITOR_CHECK_PERIOD: u32 = 5;

/// The maximum width and height of an X11 window.
const MAX_WINDOW_SIZE: u16 = i16::MAX as u16;

pub struct Overlay {
    surface: Surface<Rc<Window>, Rc<Window>>,
    /// A second connection: winit cannot shape a window, and panics if the display is lost during a
    /// move.
    server: Server,
    id: xproto::Window,
    is_composited: bool,
    /// Its size while it is mapped, and the number of `keep_on_top` calls at that size.
    mapped: Option<((u32, u32), u32)>,
    /// An input-only child that sends clicks to `server`. winit receives those of the window itself.
    click_window: Option<xproto::Window>,
    /// `None` if the server lacks XFIXES or SYNC.
    expiry: Option<Expiry>,
}

impl OverlayWindow for Overlay {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self, DesktopError> {
        let server = Server::connect()?;
        let attributes = Window::default_attributes()
            .with_title(TITLE)
            .with_name("railbird", "railbird")
            .with_inner_size(PhysicalSize::new(1, 1))
            // Off the screen instead of hidden: winit would unmap a hidden window whenever we map it.
            .with_position(PhysicalPosition::new(-9, -9))
            .with_transparent(true)
            .with_window_level(WindowLevel::AlwaysOnTop)
            // A managed window would take the focus, and fall behind the table.
            .with_override_redirect(true)
            // Compositors give this type no shadow.
            .with_x11_window_type(vec![WindowType::Dnd]);
        let window = Rc::new(event_loop.create_window(attributes).map_err(DesktopError::failed)?);
        window.set_cursor_hittest(false).map_err(DesktopError::failed)?;
        let id = u32::try_from(u64::from(window.id())).map_err(DesktopError::failed)?;
        let context = Context::new(window.clone()).map_err(DesktopError::failed)?;
        // This waits for the server, so the window exists before `server` refers to it.
        let surface = Surface::new(&context, window).map_err(DesktopError::failed)?;
        let expiry = Expiry::new(&server, id).ok();
        Ok(Self {
            surface,
            server,
            id,
            is_composited: false,
            mapped: None,
            click_window: None,
            expiry,
        })
    }

    fn id(&self) -> Option<WindowId> {
        Some(self.surface.window().id())
    }

    fn present(&mut self, image: &OverlayImage<'_>) -> Result<(), DesktopError> {
        let connection = &self.server.connection;
        let size = NonZeroU32::new(image.size.0).zip(NonZeroU32::new(image.size.1));
        let Some((width, height)) = size.filter(|_| !image.sprites.is_empty()) else {
            self.mapped = None;
            return Ok(connection.unmap_window(self.id)?.check()?);
        };
        if self.mapped.is_none_or(|(size, _)| size != image.size) {
            (self.mapped, self.is_composited) =
                (Some((image.size, 0)), self.server.has_compositor()?);
        }
        if let Some(expiry) = &mut self.expiry {
            expiry.renew(&self.server)?;
        }
        self.surface.resize(width, height).map_err(DesktopError::failed)?;
        let mut buffer = self.surface.buffer_mut().map_err(DesktopError::failed)?;
        image.paint(&mut buffer);
        let shape = match self.is_composited {
            true => image.iter_areas().map(to_x11_rectangle).collect(),
            false => list_opaque_rectangles(image, &buffer),
        };
        let geometry = ConfigureWindowAux::new().x(image.bounds.x).y(image.bounds.y);
        let geometry = geometry.width(width.get()).height(height.get());
        let order = ClipOrdering::UNSORTED;
        connection.shape_rectangles(SO::SET, SK::BOUNDING, order, self.id, 0, 0, &shape)?;
        connection.configure_window(self.id, &geometry)?;
        connection.map_window(self.id)?;
        // Wait for the reply, because the pixels use winit's connection and must arrive afterwards.
        connection.configure_window(self.id, &build_raise_request())?.check()?;
        let damage: Vec<_> = image.iter_areas().filter_map(to_damage_rect).collect();
        buffer.present_with_damage(&damage).map_err(DesktopError::failed)?;
        // softbuffer flushes only when the next buffer is requested.
        self.surface.buffer_mut().map(drop).map_err(DesktopError::failed)
    }

    fn keep_on_top(&mut self) -> Result<bool, DesktopError> {
        self.server.connection.configure_window(self.id, &build_raise_request())?;
        self.server.connection.flush()?;
        if self.click_window.is_none() {
            self.server.read_events()?;
        }
        self.mapped = self.mapped.map(|(size, age)| (size, age.saturating_add(1)));
        let is_new = self.mapped.is_some_and(|(_, age)| REPEAT_PRESENT_AGES.contains(&age));
        let has_expired = match &mut self.expiry {
            Some(expiry) => expiry.renew(&self.server)?,
            None => false,
        };
        let is_check_due = self.mapped.is_some_and(|(_, age)| age % COMPOSITOR_CHECK_PERIOD == 0);
        let has_switched = is_check_due && self.server.has_compositor()? != self.is_composited;
        self.is_composited ^= has_switched;
        Ok(has_expired || has_switched || (self.is_composited && is_new))
    }

    fn get_pointer_position(&self) -> Result<Option<(i32, i32)>, DesktopError> {
        let pointer = self.server.connection.query_pointer(self.server.root)?.reply()?;
        Ok(pointer.same_screen.then_some((pointer.root_x.into(), pointer.root_y.into())))
    }

    fn set_takes_clicks(&mut self, takes_clicks: bool) -> Result<(), DesktopError> {
        let connection = &self.server.connection;
        if let Some(child) = self.click_window.take() {
            connection.destroy_window(child)?;
        }
        if takes_clicks {
            let (child, class) = (connection.generate_id()?, WindowClass::INPUT_ONLY);
            let events = EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE;
            let events = CreateWindowAux::new().event_mask(events);
            connection.create_window(
                0,
                child,
                self.id,
                0,
                0,
                MAX_WINDOW_SIZE,
                MAX_WINDOW_SIZE,
                0,
                class,
                0,
                &events,
            )?;
            connection.map_window(child)?;
            self.click_window = Some(child);
        }
        // The server clips the input shape to the bounding shape.
        let full_window =
            [Rectangle { x: 0, y: 0, width: MAX_WINDOW_SIZE, height: MAX_WINDOW_SIZE }];
        let (shape, order) =
            (if takes_clicks { &full_window[..] } else { &[] }, ClipOrdering::UNSORTED);
        Ok(connection.shape_rectangles(SO::SET, SK::INPUT, order, self.id, 0, 0, shape)?.check()?)
    }

    fn take_button_events(&mut self) -> Result<Vec<ButtonEvent>, DesktopError> {
        let mut events = Vec::new();
        while let Some(event) = self.server.connection.poll_for_event()? {
            let is_press = matches!(event, Event::ButtonPress(_));
            if let Event::ButtonPress(button) | Event::ButtonRelease(button) = event
                && button.detail == 1
                && Some(button.event) == self.click_window
            {
                let at = (button.root_x.into(), button.root_y.into());
                events.push(ButtonEvent { is_press, at });
            }
        }
        Ok(events)
    }
}

impl Drop for Overlay {
    /// winit creates a colour map for each transparent window, and never frees it.
    fn drop(&mut self) {
        let connection = &self.server.connection;
        let release = || -> Result<(), DesktopError> {
            let attributes = connection.get_window_attributes(self.id)?.reply()?;
            Ok(connection.free_colormap(attributes.colormap)?.check()?)
        };
        let _ = release();
    }
}

/// Raises only an occluded window, because restacking sends events to every program.
fn build_raise_request() -> ConfigureWindowAux {
    ConfigureWindowAux::new().stack_mode(StackMode::TOP_IF)
}

/// Lists the runs of opaque pixels in each row of the sprites. Consecutive fully opaque rows are merged.
fn list_opaque_rectangles(image: &OverlayImage<'_>, buffer: &[u32]) -> Vec<Rectangle> {
    let image_bounds = Bounds::new(0, 0, image.size.0, image.size.1);
    let is_opaque = |pixel: &u32| pixel.to_be_bytes()[0] >= MIN_OPAQUE_ALPHA;
    let mut parts: Vec<Rectangle> = Vec::new();
    for area in image.iter_areas() {
        let mut was_full = false;
        for (y, row) in (area.y..).zip(area.iter_row_ranges(image_bounds)) {
            let is_full = is_opaque(&buffer[row.clone()].iter().copied().fold(u32::MAX, u32::min));
            let extends_previous_row = std::mem::replace(&mut was_full, is_full) && is_full;
            if let Some(above) = parts.last_mut().filter(|_| extends_previous_row) {
                above.height += 1;
                continue;
            }
            let mut x = area.x;
            for run in buffer[row].chunk_by(|left, right| is_opaque(left) == is_opaque(right)) {
                if is_opaque(&run[0]) {
                    parts.push(to_x11_rectangle(Bounds::new(x, y, run.len() as u32, 1)));
                }
                x += run.len() as i32;
            }
        }
    }
    parts
}

fn to_x11_rectangle(Bounds { x, y, width, height }: Bounds) -> Rectangle {
    Rectangle { x: x as i16, y: y as i16, width: width as u16, height: height as u16 }
}

fn to_damage_rect(area: Bounds) -> Option<softbuffer::Rect> {
    Some(softbuffer::Rect {
        x: area.x.try_into().ok()?,
        y: area.y.try_into().ok()?,
        width: NonZeroU32::new(area.width)?,
        height: NonZeroU32::new(area.height)?,
    })
}
