//! X11, and Wayland through XWayland.

mod expiry;
mod grabber;
mod listing;
mod lost_display;
mod overlay;
mod server;
mod sync;
mod transparency;

use std::rc::Rc;
use std::time::Duration;

use winit::event_loop::EventLoop;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::{composite, shm};

use super::backend::Backend;
use super::{Check, DesktopError, DesktopWindow, Health, WindowId};
pub(crate) use lost_display::exit_on_display_loss;
use server::{Server, is_wayland_session};

pub struct NativeBackend {
    server: Rc<Server>,
    segments: grabber::Segments,
    /// The cached window list. It is refreshed only after the server reports a change.
    windows: Option<Vec<DesktopWindow>>,
}

impl Backend for NativeBackend {
    type Grabber = grabber::Grabber;
    type Overlay = overlay::Overlay;

    const BLACK_FRAME_ADVICE: &'static str =
        "if the table is not black itself, try another method under [capture]";

    fn connect() -> Result<Self, DesktopError> {
        let server = Server::connect()?;
        server.subscribe_to_events(server.root)?;
        Ok(Self { server: Rc::new(server), segments: Rc::default(), windows: None })
    }

    fn create_event_loop() -> Result<EventLoop<()>, DesktopError> {
        EventLoop::new().map_err(DesktopError::failed)
    }

    fn list_windows(&mut self) -> Result<Vec<DesktopWindow>, DesktopError> {
        let windows_changed = self.server.take_windows_changed()?;
        let windows = match self.windows.take() {
            Some(windows) if !windows_changed => windows,
            _ => listing::list_windows(&self.server)?,
        };
        Ok(self.windows.insert(windows).clone())
    }

    fn wait_for_change(&mut self, timeout: Duration) -> Result<(), DesktopError> {
        self.server.wait_for_event(timeout)
    }

    fn open_grabber(&self, window: WindowId) -> Result<Self::Grabber, DesktopError> {
        let window = u32::try_from(window.0).map_err(|_| DesktopError::WindowGone)?;
        grabber::Grabber::open(self.server.clone(), self.segments.clone(), window)
    }

    fn run_checks(&self) -> Vec<Check> {
        let finding = "none are needed on X11".into();
        let permissions = Check { subject: "permissions", health: Health::Good, finding };
        vec![self.check_display(), self.check_compositor(), self.check_capture(), permissions]
    }
}

impl NativeBackend {
    fn has_extension(&self, extension: &'static str) -> bool {
        matches!(self.server.connection.extension_information(extension), Ok(Some(_)))
    }

    fn check_display(&self) -> Check {
        let screen = &self.server.connection.setup().roots[self.server.screen];
        let size = format!("{}x{}", screen.width_in_pixels, screen.height_in_pixels);
        let (health, finding) = if screen.root_depth != 24 {
            let depth = screen.root_depth;
            (Health::Broken, format!("X11 with {depth}-bit colour; set it to 24 bits"))
        } else if is_wayland_session() || self.has_extension("XWAYLAND") {
            let limit = "Only X11 windows can be read, such as the client's under Wine; \
                keep Wine on its X11 driver";
            (Health::Limited, format!("Wayland, through XWayland, {size}. {limit}"))
        } else {
            (Health::Good, format!("X11, {size}"))
        };
        Check { subject: "display", health, finding }
    }

    fn check_compositor(&self) -> Check {
        let (health, finding) = match self.server.has_compositor() {
            Ok(true) => (Health::Good, "running, so the overlay is translucent"),
            _ => (Health::Limited, "none, so the overlay is opaque; start one, such as picom"),
        };
        Check { subject: "compositor", health, finding: finding.into() }
    }

    fn check_capture(&self) -> Check {
        let required_extensions = [composite::X11_EXTENSION_NAME, shm::X11_EXTENSION_NAME];
        let (health, finding) =
            match required_extensions.into_iter().find(|name| !self.has_extension(name)) {
                None => (Health::Good, "Composite and MIT-SHM are on".into()),
                Some(name) => (Health::Limited, format!("{name} is off; {}", grabber::XCAP_ADVICE)),
            };
        Check { subject: "capture", health, finding }
    }
}
