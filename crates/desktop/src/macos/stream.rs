//! Capture through ScreenCaptureKit, which sends a frame whenever the window changes.

use std::sync::mpsc;
use std::time::Duration;

use block2::RcBlock;
use objc2::AnyThread;
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::ProtocolObject;
use objc2_core_graphics::{CGWindowID, kCGColorSpaceSRGB};
use objc2_core_media::CMTime;
use objc2_core_video::kCVPixelFormatType_32BGRA;
use objc2_foundation::NSError;
use objc2_screen_capture_kit::{
    SCContentFilter, SCShareableContent, SCStream, SCStreamConfiguration, SCStreamOutputType,
    SCWindow,
};

use super::listing::get_visible_size;
use super::stream_output::{StreamOutput, map_capture_error};
use crate::DesktopError;
use crate::fallback::CaptureRoute;
use vision::Frame;

/// The maximum frames per second. Each frame is copied on arrival, even if it is never read.
const FRAME_RATE: i32 = 30;

/// The timeout for the window list, and for a new stream's first frame.
const TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Stream {
    window: CGWindowID,
    running: Option<RunningStream>,
}

impl Stream {
    pub fn new(window: CGWindowID) -> Self {
        Self { window, running: None }
    }
}

impl CaptureRoute for Stream {
    fn name(&self) -> &'static str {
        "ScreenCaptureKit"
    }

    fn may_have_changed(&self) -> bool {
        self.running.as_ref().is_none_or(|running| running.output.has_unread_result())
    }

    fn grab(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        if !objc2::available!(macos = 14.0) {
            return Err(DesktopError::failed("it needs macOS 14 to report a window's scale"));
        }
        let size = get_visible_size(self.window)?;
        // The capture thread has no autorelease pool, so autoreleased objects would leak.
        autoreleasepool(|_| {
            // A stream has a fixed frame size, to which it would scale a resized window.
            let is_reusable = |stream: &RunningStream| {
                stream.size == size && stream.output.has_scale(stream.scale)
            };
            let running = match self.running.take().filter(is_reusable) {
                Some(running) => self.running.insert(running),
                None => self.running.insert(RunningStream::start(self.window, size)?),
            };
            running.output.read_frame(TIMEOUT, spare_buffer)
        })
    }

    fn stop(&mut self) {
        autoreleasepool(|_| self.running = None);
    }
}

struct RunningStream {
    /// The window's size in points, for which the stream was configured.
    size: (u32, u32),
    scale: f64,
    stream: Retained<SCStream>,
    /// The stream does not keep its output and delegate alive.
    output: Retained<StreamOutput>,
}

impl RunningStream {
    fn start(window: CGWindowID, size: (u32, u32)) -> Result<Self, DesktopError> {
        let (window, output) = (find_window(window)?, StreamOutput::new());
        // SAFETY: each call gets live objects of the documented classes. With no queue given, the
        // stream calls `output` on one of its own, and `StreamOutput` may be used from any thread.
        let running = unsafe {
            let filter = SCContentFilter::initWithDesktopIndependentWindow(
                SCContentFilter::alloc(),
                &window,
            );
            let scale = f64::from(filter.pointPixelScale());
            let stream = SCStream::initWithFilter_configuration_delegate(
                SCStream::alloc(),
                &filter,
                &create_configuration(size, scale),
                Some(ProtocolObject::from_ref(&*output)),
            );
            let receiver = ProtocolObject::from_ref(&*output);
            stream
                .addStreamOutput_type_sampleHandlerQueue_error(
                    receiver,
                    SCStreamOutputType::Screen,
                    None,
                )
                .map_err(|error| map_capture_error(&error))?;
            Self { size, scale, stream, output }
        };
        let output = running.output.clone();
        let on_started = RcBlock::new(move |error: *mut NSError| {
            // SAFETY: the system passes null, or an error that lives through the call.
            if let Some(error) = unsafe { error.as_ref() } {
                output.store_error(error);
            }
        });
        // SAFETY: the system copies the block, which may run on any thread.
        unsafe { running.stream.startCaptureWithCompletionHandler(Some(&on_started)) };
        Ok(running)
    }
}

impl Drop for RunningStream {
    fn drop(&mut self) {
        // Frames may arrive until the stream has stopped, so the block retains both objects.
        let retained_objects = (self.stream.clone(), self.output.clone());
        let on_stopped = RcBlock::new(move |_: *mut NSError| _ = &retained_objects);
        // SAFETY: the system copies the block, which may run and be released on any thread.
        unsafe { self.stream.stopCaptureWithCompletionHandler(Some(&on_stopped)) };
    }
}

fn create_configuration(size: (u32, u32), scale: f64) -> Retained<SCStreamConfiguration> {
    let to_pixels = |points| (f64::from(points) * scale).round() as usize;
    // SAFETY: these set plain values. The name of the colour space is a constant of the system.
    unsafe {
        let configuration = SCStreamConfiguration::new();
        configuration.setWidth(to_pixels(size.0));
        configuration.setHeight(to_pixels(size.1));
        configuration.setPixelFormat(kCVPixelFormatType_32BGRA);
        configuration.setColorSpaceName(kCGColorSpaceSRGB);
        configuration.setMinimumFrameInterval(CMTime::new(1, FRAME_RATE));
        configuration.setShowsCursor(false);
        configuration.setIgnoreShadowsSingleWindow(true);
        // Also capture the part of the window that is off the screen.
        configuration.setIgnoreGlobalClipSingleWindow(true);
        if objc2::available!(macos = 14.2) {
            configuration.setIncludeChildWindows(false);
        }
        configuration
    }
}

fn find_window(id: CGWindowID) -> Result<Retained<SCWindow>, DesktopError> {
    let (sender, receiver) = mpsc::channel();
    let on_listed = RcBlock::new(move |content: *mut SCShareableContent, error: *mut NSError| {
        // SAFETY: each is null or lives through the call. The windows never change, so another
        // thread may have one.
        let result = unsafe {
            match (content.as_ref(), error.as_ref()) {
                (Some(content), _) => (content.windows().iter())
                    .find(|window| window.windowID() == id)
                    .ok_or_else(|| DesktopError::failed("the window is not in its list")),
                (None, Some(error)) => Err(map_capture_error(error)),
                (None, None) => Err(DesktopError::failed("it lists no windows")),
            }
        };
        let _ = sender.send(result);
    });
    // SAFETY: the system copies the block, and calls it once, on a thread of its own.
    unsafe {
        SCShareableContent::getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler(
            true, true, &on_listed,
        );
    }
    receiver
        .recv_timeout(TIMEOUT)
        .map_err(|_| DesktopError::failed("listing the windows timed out"))?
}
