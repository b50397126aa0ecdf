//! The practice table's window: a normal managed window, like a poker client's.

use std::time::{Duration, Instant};

use winit::dpi::LogicalSize;
use winit::window::Window;

use super::painter;
use super::step::Step;
use super::theme::DemoTheme;
use desktop::host::{ActiveEventLoop, App, EventLoopHost, HostedId, LoopControl, WindowEvent};
use desktop::{DesktopError, ImageWindow};

/// The title of the practice table's window.
pub const TITLE: &str = "Railbird practice table - No Limit Hold'em 50/100 Play Money";

const SIZE: LogicalSize<f64> = LogicalSize::new(1090.0, 900.0);
const MIN_SIZE: LogicalSize<f64> = LogicalSize::new(640.0, 442.0);
/// On a small screen, the window opens at this fraction of its height, but at no less than `MIN_SCALE`.
const SCREEN_FRACTION: f64 = 0.9;
const MIN_SCALE: f64 = 0.6;

/// Plays `steps` until the window is closed. `pace` is a speed factor; 0 stays on the first step.
pub(crate) fn show_table(
    steps: impl Iterator<Item = Step>,
    theme: DemoTheme,
    pace: f64,
) -> Result<(), DesktopError> {
    let next_step_time = Some(Instant::now());
    EventLoopHost::for_windows()?.run(PracticeTable {
        steps,
        theme,
        pace,
        step: None,
        next_step_time,
        window: None,
    })
}

struct PracticeTable<Steps> {
    steps: Steps,
    theme: DemoTheme,
    pace: f64,
    step: Option<Step>,
    /// When the next step is shown, or `None` if never.
    next_step_time: Option<Instant>,
    window: Option<ImageWindow>,
}

impl<Steps: Iterator<Item = Step>> App for PracticeTable<Steps> {
    fn update(&mut self, event_loop: &ActiveEventLoop) -> Result<LoopControl, DesktopError> {
        let window = match &mut self.window {
            Some(window) => window,
            closed => closed.insert(open_window(event_loop)?),
        };
        if window.is_close_requested() {
            return Ok(LoopControl::Exit);
        }
        let now = Instant::now();
        if self.next_step_time.is_some_and(|next_step_time| next_step_time <= now) {
            self.step = self.steps.next();
            let seconds = self.step.as_ref().map(|step| step.hold.as_secs_f64() / self.pace);
            let hold = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            self.next_step_time = hold.and_then(|hold| now.checked_add(hold));
            window.request_redraw();
        }
        Ok(LoopControl::Wait(self.next_step_time))
    }

    fn window_event(&mut self, _: HostedId, event: WindowEvent) -> Result<(), DesktopError> {
        let Some(window) = &mut self.window else { return Ok(()) };
        window.handle_event(&event, |size| {
            painter::paint_step(self.step.as_ref()?, &self.theme, size)
        })
    }
}

fn open_window(event_loop: &ActiveEventLoop) -> Result<ImageWindow, DesktopError> {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let screen = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let scale = screen.map_or(1.0, |screen| {
        let fitting =
            (SCREEN_FRACTION * screen.height / SIZE.height).min(screen.width / SIZE.width);
        fitting.clamp(MIN_SCALE, 1.0)
    });
    let attributes = Window::default_attributes()
        .with_title(TITLE)
        .with_inner_size(LogicalSize::new(SIZE.width * scale, SIZE.height * scale))
        .with_min_inner_size(MIN_SIZE);
    ImageWindow::open(event_loop, attributes)
}
