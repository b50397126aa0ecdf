//! An ordinary window that displays an image.

use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use tiny_skia::Pixmap;
use winit::dpi::PhysicalSize;
use winit::window::{Window, WindowAttributes};

use crate::DesktopError;
use crate::host::{ActiveEventLoop, HostedId, WindowEvent, map_winit_error};

/// A window with a title bar and opaque contents. It closes when it is dropped.
pub struct ImageWindow {
    surface: Surface<Rc<Window>, Rc<Window>>,
    is_close_requested: bool,
}

impl ImageWindow {
    /// Opens the window and requests its first redraw.
    pub fn open(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
    ) -> Result<Self, DesktopError> {
        let window = Rc::new(event_loop.create_window(attributes).map_err(map_winit_error)?);
        window.request_redraw();
        let context = Context::new(window.clone()).map_err(DesktopError::failed)?;
        let surface = Surface::new(&context, window).map_err(DesktopError::failed)?;
        Ok(Self { surface, is_close_requested: false })
    }

    /// Its identifier in the event loop's events.
    pub fn id(&self) -> HostedId {
        self.surface.window().id()
    }

    /// Whether the user has closed it.
    pub fn is_close_requested(&self) -> bool {
        self.is_close_requested
    }

    /// Schedules another call of the `draw` callback.
    pub fn request_redraw(&self) {
        self.surface.window().request_redraw();
    }

    /// Changes the text of its title bar.
    pub fn set_title(&self, title: &str) {
        self.surface.window().set_title(title);
    }

    /// Requests a size in pixels, which the window manager may refuse.
    pub fn request_size(&self, size: (u32, u32)) {
        let _ = self.surface.window().request_inner_size(PhysicalSize::<u32>::from(size));
    }

    /// Handles an event of this window. `draw` renders an image of the given size in pixels.
    pub fn handle_event(
        &mut self,
        event: &WindowEvent,
        draw: impl FnOnce((u32, u32)) -> Option<Pixmap>,
    ) -> Result<(), DesktopError> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_close_requested = true,
            WindowEvent::RedrawRequested if !self.is_close_requested => {
                if let Some(image) = draw(self.surface.window().inner_size().into()) {
                    self.present(&image).map_err(DesktopError::failed)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn present(&mut self, image: &Pixmap) -> Result<(), softbuffer::SoftBufferError> {
        let size = NonZeroU32::new(image.width()).zip(NonZeroU32::new(image.height()));
        let Some((width, height)) = size else { return Ok(()) };
        self.surface.resize(width, height)?;
        let mut buffer = self.surface.buffer_mut()?;
        for (target_pixel, pixel) in buffer.iter_mut().zip(image.pixels()) {
            *target_pixel = u32::from_be_bytes([0, pixel.red(), pixel.green(), pixel.blue()]);
        }
        buffer.present()
    }
}
