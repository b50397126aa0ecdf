//! Runs egui in a winit window, with software rendering so that no graphics driver is needed.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Instant;

use egui::{FullOutput, ViewportId};
use egui_software_backend::{BufferMutRef, ColorFieldOrder, EguiSoftwareRender};
use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::editor::{Editor, TITLE};
use super::{panels, style};
use reader::layers::ConfigError;

const SIZE: LogicalSize<f64> = LogicalSize::new(1560.0, 900.0);
const MIN_SIZE: LogicalSize<f64> = LogicalSize::new(900.0, 500.0);
/// The maximum fraction of the screen's height, which leaves room for a title bar and a task bar.
const MAX_SCREEN_FRACTION: f64 = 0.92;
const MAX_TEXTURE_SIDE: usize = 8192;

/// Why the window could not be shown.
#[derive(Debug, thiserror::Error)]
pub(crate) enum WindowError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("cannot use the display: {0}")]
    Events(#[from] winit::error::EventLoopError),
    #[error(transparent)]
    Desktop(#[from] desktop::DesktopError),
    #[error("cannot open the window: {0}")]
    Open(#[from] winit::error::OsError),
    #[error("cannot draw the window: {0}")]
    Draw(#[from] softbuffer::SoftBufferError),
}

/// Shows the editor until it closes. `create_editor` is called after the event loop is built, which
/// capture requires.
pub(super) fn run(create_editor: impl FnOnce(&egui::Context) -> Editor) -> Result<(), WindowError> {
    let event_loop = EventLoop::<Instant>::with_user_event().build()?;
    desktop::host::exit_if_display_is_lost(&event_loop)?;
    let (context, proxy) = (egui::Context::default(), event_loop.create_proxy());
    context.set_request_repaint_callback(move |request| {
        if let Some(deadline) = Instant::now().checked_add(request.delay) {
            let _ = proxy.send_event(deadline);
        }
    });
    style::apply_style(&context);
    let mut app = App { editor: create_editor(&context), context, open: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App {
    context: egui::Context,
    editor: Editor,
    open: Option<OpenWindow>,
    outcome: Result<(), WindowError>,
}

struct OpenWindow {
    window: Rc<Window>,
    surface: Surface<Rc<Window>, Rc<Window>>,
    input: egui_winit::State,
    renderer: EguiSoftwareRender,
    /// The accumulated output of egui's passes since the last draw.
    output: FullOutput,
    title: String,
}

impl OpenWindow {
    fn new(events: &ActiveEventLoop, context: &egui::Context) -> Result<Self, WindowError> {
        let screen = events.primary_monitor().or_else(|| events.available_monitors().next());
        let screen_size =
            screen.map_or(SIZE, |screen| screen.size().to_logical(screen.scale_factor()));
        let size = LogicalSize::new(
            SIZE.width.min(screen_size.width),
            SIZE.height.min(MAX_SCREEN_FRACTION * screen_size.height),
        );
        let attributes = Window::default_attributes()
            .with_title(TITLE)
            .with_inner_size(size)
            .with_min_inner_size(MIN_SIZE);
        let window = Rc::new(events.create_window(attributes)?);
        let (root, side) = (ViewportId::ROOT, Some(MAX_TEXTURE_SIDE));
        Ok(Self {
            surface: Surface::new(&Context::new(window.clone())?, window.clone())?,
            input: egui_winit::State::new(context.clone(), root, &window, None, None, side),
            renderer: EguiSoftwareRender::new(ColorFieldOrder::Bgra),
            output: FullOutput::default(),
            title: String::new(),
            window,
        })
    }

    /// Runs one egui pass over the pending input.
    fn run_pass(&mut self, context: &egui::Context, editor: &mut Editor) {
        let input = self.input.take_egui_input(&self.window);
        let mut output = context.run(input, |context| panels::show_window(editor, context));
        self.input.handle_platform_output(&self.window, output.platform_output.take());
        self.output.append(output);
        if self.title != editor.format_title() {
            self.title = editor.format_title();
            self.window.set_title(&self.title);
        }
    }

    fn draw(&mut self, context: &egui::Context) -> Result<(), WindowError> {
        let size = self.window.inner_size();
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height))
        else {
            return Ok(());
        };
        let FullOutput { shapes, textures_delta, .. } = std::mem::take(&mut self.output);
        let scale = context.pixels_per_point();
        self.surface.resize(width, height)?;
        let mut buffer = self.surface.buffer_mut()?;
        let pixels = bytemuck::cast_slice_mut(&mut buffer);
        let mut target = BufferMutRef::new(pixels, size.width as usize, size.height as usize);
        self.renderer.render(
            &mut target,
            &context.tessellate(shapes, scale),
            &textures_delta,
            scale,
        );
        Ok(buffer.present()?)
    }
}

impl App {
    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<(), WindowError>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }

    fn redraw(&self) {
        self.open.iter().for_each(|open| open.window.request_redraw());
    }
}

impl ApplicationHandler<Instant> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let outcome = OpenWindow::new(events, &self.context).map(|open| self.open = Some(open));
            self.exit_on_error(events, outcome);
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause {
            events.set_control_flow(ControlFlow::Wait);
            self.redraw();
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, deadline: Instant) {
        if !matches!(events.control_flow(), ControlFlow::WaitUntil(current_deadline) if current_deadline < deadline)
        {
            events.set_control_flow(ControlFlow::WaitUntil(deadline));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        // egui sees only the pointer's state at the end of a pass. Under load a whole drag could
        // fall between two draws, so run extra passes around each press and release.
        if let WindowEvent::MouseInput { .. } = event {
            open.run_pass(&self.context, &mut self.editor);
        }
        let repaint = open.input.on_window_event(&open.window, &event).repaint;
        match event {
            WindowEvent::RedrawRequested => {
                open.run_pass(&self.context, &mut self.editor);
                let outcome = open.draw(&self.context);
                self.exit_on_error(events, outcome);
            }
            WindowEvent::MouseInput { .. } | WindowEvent::KeyboardInput { .. } => {
                open.run_pass(&self.context, &mut self.editor);
            }
            WindowEvent::Focused(true) => self.editor.reload_files(),
            WindowEvent::CloseRequested => self.editor.ask_to_close(),
            WindowEvent::Destroyed => events.exit(),
            _ => {}
        }
        if self.editor.is_closed {
            events.exit();
        } else if repaint && event != WindowEvent::RedrawRequested {
            self.redraw();
        }
    }
}
