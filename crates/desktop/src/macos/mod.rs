//! macOS 13 and later.

mod grabber;
mod listing;
mod overlay;
mod pointer;
mod stream;
mod stream_output;
mod system;
mod window_image;

use objc2_core_graphics::{
    CGMainDisplayID, CGRequestScreenCaptureAccess, CGSessionCopyCurrentDictionary,
};
use objc2_foundation::{NSActivityOptions, NSProcessInfo, ns_string};
use winit::event_loop::EventLoop;
use winit::platform::macos::{ActivationPolicy, EventLoopBuilderExtMacOS};

use super::backend::Backend;
use super::{Check, DesktopError, DesktopWindow, Health, WindowId};
use system::{NO_PERMISSION, require_permission};

const REPEATED_PROMPT_NOTICE: &str = "Screen Recording is allowed, but from time to time macOS asks whether \
    Railbird, or the terminal that started it, may go on capturing; choose Allow";

pub struct NativeBackend(listing::WindowLister);

impl Backend for NativeBackend {
    type Grabber = grabber::Grabber;
    type Overlay = overlay::Overlay;

    const BLACK_FRAME_ADVICE: &'static str = system::BLACK_FRAME_ADVICE;

    fn connect() -> Result<Self, DesktopError> {
        match CGSessionCopyCurrentDictionary() {
            Some(_) => {
                // This connects to the window server, without which ScreenCaptureKit aborts.
                let _ = CGMainDisplayID();
                Ok(Self(listing::WindowLister::default()))
            }
            None => Err(DesktopError::NoDisplay("start Railbird on the Mac's own desktop".into())),
        }
    }

    fn create_event_loop() -> Result<EventLoop<()>, DesktopError> {
        // No table can be found without the permission, and a grant applies only from the next start.
        require_permission()?;
        // Disable App Nap until exit. It would slow the capture whenever no overlay is visible.
        std::mem::forget(NSProcessInfo::processInfo().beginActivityWithOptions_reason(
            NSActivityOptions::UserInitiatedAllowingIdleSystemSleep,
            ns_string!("Watching poker tables"),
        ));
        EventLoop::builder()
            .with_activation_policy(ActivationPolicy::Accessory)
            .with_activate_ignoring_other_apps(false)
            .with_default_menu(false)
            .build()
            .map_err(DesktopError::failed)
    }

    fn list_windows(&mut self) -> Result<Vec<DesktopWindow>, DesktopError> {
        self.0.list_windows()
    }

    fn require_titles(&self) -> Result<(), DesktopError> {
        require_permission()
    }

    fn open_grabber(&self, window: WindowId) -> Result<Self::Grabber, DesktopError> {
        require_permission()?;
        window.0.try_into().map(grabber::Grabber::new).map_err(|_| DesktopError::WindowGone)
    }

    fn run_checks(&self) -> Vec<Check> {
        // The request shows the system's prompt once, and adds the program to the list in the settings.
        let (health, finding) = match CGRequestScreenCaptureAccess() {
            true if objc2::available!(macos = 15.0) => (Health::Limited, REPEATED_PROMPT_NOTICE),
            true => (Health::Good, "Screen Recording is allowed"),
            false => (Health::Broken, NO_PERMISSION),
        };
        vec![Check { subject: "permissions", health, finding: finding.into() }]
    }
}
