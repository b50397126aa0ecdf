//! Captures a window by the first of several routes that gives a frame that is not black.

use std::time::{Duration, Instant};

use crate::DesktopError;
use crate::capture::is_black;
use vision::Frame;

/// The first delay before a preferred route is retried. A window is also black before its first paint.
const MIN_RETRY_DELAY: Duration = Duration::from_secs(2);
/// The delay doubles up to this limit, because each retry may block the capture of other tables.
const MAX_RETRY_DELAY: Duration = Duration::from_secs(300);

/// One system interface for capturing a window. It starts at its first `grab`.
pub trait CaptureRoute {
    /// Its name in the log and in `doctor`.
    fn name(&self) -> &'static str;

    /// False only if the window is known not to have changed since the last `grab`.
    fn may_have_changed(&self) -> bool {
        true
    }

    fn grab(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError>;

    /// Frees its resources while another route is in use.
    fn stop(&mut self) {}
}

pub struct FallbackChain {
    /// In order of preference. There is at least one.
    routes: Vec<Box<dyn CaptureRoute>>,
    /// The failure of each route that precedes the one in use.
    failures: Vec<String>,
    retry_delay: Duration,
    retry_at: Instant,
}

impl FallbackChain {
    pub fn new(routes: Vec<Box<dyn CaptureRoute>>) -> Self {
        Self {
            routes,
            failures: Vec::new(),
            retry_delay: MIN_RETRY_DELAY,
            retry_at: Instant::now(),
        }
    }

    pub fn may_have_changed(&self) -> bool {
        self.routes[self.failures.len()].may_have_changed()
    }

    /// Returns a black frame only if the last route does.
    pub fn grab(&mut self, now: Instant, mut spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        let previous_index = self.failures.len();
        if now >= self.retry_at {
            self.failures.clear();
        }
        loop {
            let index = self.failures.len();
            let result = self.routes[index].grab(std::mem::take(&mut spare_buffer));
            let failure = match &result {
                Ok(frame) if is_black(frame) => "the frame is black".into(),
                Ok(_) => {
                    if index == 0 {
                        self.retry_delay = MIN_RETRY_DELAY;
                    }
                    if index != previous_index {
                        log::info!("Capturing by {}", self.describe());
                    }
                    return result;
                }
                Err(DesktopError::WindowGone) => return result,
                Err(error) => error.to_string(),
            };
            if index + 1 == self.routes.len() {
                // No route works, so retry all of them soon.
                self.retry_delay = MIN_RETRY_DELAY;
                self.retry_at = self.retry_at.min(now + MIN_RETRY_DELAY);
                return result;
            }
            if index == 0 {
                self.retry_at = now + self.retry_delay;
                self.retry_delay = (2 * self.retry_delay).min(MAX_RETRY_DELAY);
            }
            self.routes[index].stop();
            self.failures.push(failure);
        }
    }

    /// Names the route in use, and the failures of the preferred routes.
    pub fn describe(&self) -> String {
        let name = self.routes[self.failures.len()].name();
        let failed_routes = self.routes.iter().zip(&self.failures);
        let reasons: Vec<_> =
            failed_routes.map(|(route, failure)| format!("{}: {failure}", route.name())).collect();
        match reasons.is_empty() {
            true => format!("{name}, the first choice"),
            false => format!("{name} ({})", reasons.join("; ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;

    /// A name, the grey level of its frames, and its call count.
    #[derive(Clone)]
    struct FakeRoute(&'static str, Rc<RefCell<(Result<u8, DesktopError>, u32)>>);

    impl CaptureRoute for FakeRoute {
        fn name(&self) -> &'static str {
            self.0
        }

        fn grab(&mut self, _: Vec<u8>) -> Result<Frame, DesktopError> {
            let (grey, call_count) = &mut *self.1.borrow_mut();
            *call_count += 1;
            Ok(Frame::from_bgrx(1, 1, vec![grey.clone()?; 4]).unwrap())
        }
    }

    fn create_chain(greys: [Result<u8, DesktopError>; 3]) -> (FallbackChain, Vec<FakeRoute>) {
        let fakes = ["A", "B", "C"].into_iter().zip(greys);
        let fakes: Vec<_> =
            fakes.map(|(name, grey)| FakeRoute(name, Rc::new(RefCell::new((grey, 0))))).collect();
        (FallbackChain::new(fakes.iter().map(|fake| Box::new(fake.clone()) as _).collect()), fakes)
    }

    fn grab_grey_level(routes: &mut FallbackChain, now: Instant) -> Result<u8, DesktopError> {
        routes.grab(now, Vec::new()).map(|frame| frame.bgrx()[0])
    }

    #[test]
    fn a_failing_or_black_route_is_skipped_and_reported() {
        let (mut routes, _) = create_chain([Err(DesktopError::failed("missing")), Ok(0), Ok(3)]);
        assert_eq!(grab_grey_level(&mut routes, Instant::now()), Ok(3));
        assert_eq!(routes.describe(), "C (A: missing; B: the frame is black)");
    }

    #[test]
    fn a_preferred_route_is_retried_with_exponential_backoff() {
        let (mut routes, fakes) = create_chain([Ok(0), Ok(2), Ok(3)]);
        let start = Instant::now();
        for second in 0..60 {
            assert_eq!(grab_grey_level(&mut routes, start + Duration::from_secs(second)), Ok(2));
        }
        assert_eq!(fakes[0].1.borrow().1, 5, "at 0, 2, 6, 14 and 30 seconds");
        fakes[0].1.borrow_mut().0 = Ok(1);
        assert_eq!(grab_grey_level(&mut routes, start + Duration::from_secs(62)), Ok(1));
        assert_eq!(routes.describe(), "A, the first choice");

        fakes[0].1.borrow_mut().0 = Ok(0);
        assert_eq!(grab_grey_level(&mut routes, start + Duration::from_secs(63)), Ok(2));
        fakes[0].1.borrow_mut().0 = Ok(1);
        assert_eq!(
            grab_grey_level(&mut routes, start + Duration::from_secs(65)),
            Ok(1),
            "the retry delay is reset"
        );
    }

    #[test]
    fn a_closed_window_causes_no_fallback() {
        let (mut routes, fakes) = create_chain([Err(DesktopError::WindowGone), Ok(2), Ok(3)]);
        assert_eq!(grab_grey_level(&mut routes, Instant::now()), Err(DesktopError::WindowGone));
        assert_eq!(fakes[1].1.borrow().1, 0);
    }

    #[test]
    fn the_last_routes_error_is_returned_if_all_fail() {
        let covered = DesktopError::failed("covered");
        let (mut routes, fakes) = create_chain([Ok(0), Ok(0), Err(covered.clone())]);
        let start = Instant::now();
        for second in 0..60 {
            assert_eq!(
                grab_grey_level(&mut routes, start + Duration::from_secs(second)),
                Err(covered.clone())
            );
        }
        fakes[1].1.borrow_mut().0 = Ok(2);
        assert_eq!(grab_grey_level(&mut routes, start + Duration::from_secs(61)), Ok(2));
    }
}
