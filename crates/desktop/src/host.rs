//! Runs the event loop for an [`App`]: the overlays, the practice table or a replay.

use std::fmt::Display;
use std::time::Instant;

use winit::application::ApplicationHandler;
pub use winit::event::WindowEvent;
pub use winit::event_loop::ActiveEventLoop;
use winit::event_loop::{ControlFlow, DeviceEvents, EventLoop};
pub use winit::window::WindowId as HostedId;

use crate::backend::Backend;
use crate::{DesktopError, sys};

/// Owns windows on the main thread. An error from either method ends the event loop.
pub trait App {
    /// Opens, changes and closes windows. Called at the start, and after every wake-up.
    fn update(&mut self, event_loop: &ActiveEventLoop) -> Result<LoopControl, DesktopError>;

    /// Handles an event, whose window may already be closed.
    fn window_event(&mut self, id: HostedId, event: WindowEvent) -> Result<(), DesktopError>;
}

/// Runs both apps in one event loop, until either exits.
impl<A: App, B: App> App for (A, B) {
    fn update(&mut self, event_loop: &ActiveEventLoop) -> Result<LoopControl, DesktopError> {
        Ok(match (self.0.update(event_loop)?, self.1.update(event_loop)?) {
            (LoopControl::Wait(first_deadline), LoopControl::Wait(second_deadline)) => {
                LoopControl::Wait(first_deadline.into_iter().chain(second_deadline).min())
            }
            _ => LoopControl::Exit,
        })
    }

    fn window_event(&mut self, id: HostedId, event: WindowEvent) -> Result<(), DesktopError> {
        self.0.window_event(id, event.clone())?;
        self.1.window_event(id, event)
    }
}

/// What the loop does after [`App::update`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopControl {
    /// Sleeps until an event arrives, a waker is called or the optional deadline passes.
    Wait(Option<Instant>),
    /// Closes the windows and returns.
    Exit,
}

/// The event loop. A process can create only one, on its main thread.
pub struct EventLoopHost(EventLoop<()>);

impl EventLoopHost {
    /// Creates an event loop for ordinary windows.
    pub fn for_windows() -> Result<Self, DesktopError> {
        Self::new(EventLoop::new().map_err(map_winit_error)?)
    }

    /// Creates an event loop that never activates the process. Call it before any capture.
    pub fn for_overlays() -> Result<Self, DesktopError> {
        Self::new(sys::NativeBackend::create_event_loop()?)
    }

    fn new(event_loop: EventLoop<()>) -> Result<Self, DesktopError> {
        exit_if_display_is_lost(&event_loop).map(|()| Self(event_loop))
    }

    /// Returns a function that wakes the loop from any thread, and returns false once it has ended.
    pub fn create_waker(&self) -> impl Fn() -> bool + Clone + Send + Sync + use<> {
        let proxy = self.0.create_proxy();
        move || proxy.send_event(()).is_ok()
    }

    /// Runs `app` until it exits or fails.
    pub fn run(self, app: impl App) -> Result<(), DesktopError> {
        let mut handler = AppHandler { app: Some(app), result: Ok(()) };
        self.0.listen_device_events(DeviceEvents::Never);
        self.0.run_app(&mut handler).map_err(|_| DesktopError::DisplayLost)?;
        handler.result
    }
}

/// Makes the process exit with a one-line message if the X11 connection is lost. [`EventLoopHost`] calls it
/// itself.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn exit_if_display_is_lost<T>(event_loop: &EventLoop<T>) -> Result<(), DesktopError> {
    #[cfg(target_os = "linux")]
    sys::exit_on_display_loss(event_loop)?;
    Ok(())
}

/// Removes the source location that winit puts before the cause.
pub(crate) fn map_winit_error(cause: impl Display) -> DesktopError {
    let cause = cause.to_string();
    let message = cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    DesktopError::failed(message.map_or(&*cause, |(_, message)| message))
}

struct AppHandler<A> {
    /// Dropped as the loop exits, so that its windows close while the loop still runs.
    app: Option<A>,
    result: Result<(), DesktopError>,
}

impl<A> AppHandler<A> {
    fn exit(&mut self, event_loop: &ActiveEventLoop, result: Result<(), DesktopError>) {
        (self.app, self.result) = (None, result);
        event_loop.exit();
    }
}

impl<A: App> ApplicationHandler for AppHandler<A> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: HostedId, event: WindowEvent) {
        if let Some(Err(error)) = self.app.as_mut().map(|app| app.window_event(id, event)) {
            self.exit(event_loop, Err(error));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self.app.as_mut().map(|app| app.update(event_loop)) {
            None => {}
            Some(Ok(LoopControl::Wait(deadline))) => {
                let flow = deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil);
                event_loop.set_control_flow(flow);
            }
            Some(result) => self.exit(event_loop, result.map(drop)),
        }
    }
}
