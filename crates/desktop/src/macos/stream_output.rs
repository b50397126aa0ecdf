//! The object that receives ScreenCaptureKit's frames and errors, on a system thread.

use std::slice;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use objc2::rc::Retained;
use objc2::{AnyThread, DefinedClass, define_class, msg_send};
use objc2_core_foundation::{CFArray, CFDictionary, CFNumber, CFRetained, CFString, CFType};
use objc2_core_media::CMSampleBuffer;
use objc2_core_video::{
    CVPixelBuffer, CVPixelBufferGetBaseAddress, CVPixelBufferGetBytesPerRow,
    CVPixelBufferGetHeight, CVPixelBufferGetPixelFormatType, CVPixelBufferGetWidth,
    CVPixelBufferLockBaseAddress, CVPixelBufferLockFlags, CVPixelBufferUnlockBaseAddress,
    kCVPixelFormatType_32BGRA, kCVReturnSuccess,
};
use objc2_foundation::{NSError, NSObject, NSObjectProtocol, NSString};
use objc2_screen_capture_kit::{
    SCFrameStatus, SCStream, SCStreamDelegate, SCStreamErrorCode, SCStreamFrameInfoScaleFactor,
    SCStreamFrameInfoStatus, SCStreamOutput, SCStreamOutputType,
};

use super::system::NO_PERMISSION;
use crate::DesktopError;
use vision::Frame;

#[derive(Default)]
struct LatestFrame {
    /// The size of `bgrx` once a frame has arrived, or the error that ended the stream.
    result: Option<Result<(u32, u32), DesktopError>>,
    bgrx: Vec<u8>,
    /// The pixels per point on the window's monitor.
    scale: Option<f64>,
    is_unread: bool,
}

#[derive(Default)]
pub(super) struct OutputState {
    latest: Mutex<LatestFrame>,
    changed: Condvar,
}

define_class!(
    // SAFETY: `NSObject` asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[name = "RailbirdStreamOutput"]
    #[ivars = OutputState]
    pub(super) struct StreamOutput;

    // SAFETY: `NSObject` has the methods.
    unsafe impl NSObjectProtocol for StreamOutput {}

    // SAFETY: the method has the protocol's selector and types.
    unsafe impl SCStreamOutput for StreamOutput {
        #[unsafe(method(stream:didOutputSampleBuffer:ofType:))]
        fn did_output(&self, _: &SCStream, sample: &CMSampleBuffer, _: SCStreamOutputType) {
            self.receive_sample(sample);
        }
    }

    // SAFETY: the method has the protocol's selector and types.
    unsafe impl SCStreamDelegate for StreamOutput {
        #[unsafe(method(stream:didStopWithError:))]
        fn did_stop(&self, _: &SCStream, error: &NSError) {
            self.store_error(error);
        }
    }
);

impl StreamOutput {
    pub fn new() -> Retained<Self> {
        let this = Self::alloc().set_ivars(OutputState::default());
        // SAFETY: this is the initialiser of `NSObject`.
        unsafe { msg_send![super(this), init] }
    }

    /// Whether a frame or an error has arrived since the last [`Self::read_frame`].
    pub fn has_unread_result(&self) -> bool {
        self.lock().is_unread
    }

    /// False once the window is known to be on a monitor of another scale.
    pub fn has_scale(&self, scale: f64) -> bool {
        self.lock().scale.is_none_or(|current_scale| current_scale == scale)
    }

    /// Returns the latest frame, reusing `spare_buffer`. It blocks only until the first frame.
    pub fn read_frame(
        &self,
        timeout: Duration,
        mut spare_buffer: Vec<u8>,
    ) -> Result<Frame, DesktopError> {
        let changed = &self.ivars().changed;
        let wait_result =
            changed.wait_timeout_while(self.lock(), timeout, |latest| latest.result.is_none());
        let mut latest = wait_result.unwrap_or_else(PoisonError::into_inner).0;
        latest.is_unread = false;
        let result = latest.result.clone();
        let (width, height) =
            result.ok_or_else(|| DesktopError::failed("no frame arrived before the timeout"))??;
        spare_buffer.clone_from(&latest.bgrx);
        Frame::from_bgrx(width, height, spare_buffer).map_err(DesktopError::failed)
    }

    pub fn store_error(&self, error: &NSError) {
        self.update(|latest| latest.result = Some(Err(map_capture_error(error))));
    }

    fn receive_sample(&self, sample: &CMSampleBuffer) {
        // SAFETY: the keys are constants of the system, and the sample lives through the call.
        let (status, scale, pixels) = unsafe {
            (
                get_attachment(sample, SCStreamFrameInfoStatus),
                get_attachment(sample, SCStreamFrameInfoScaleFactor),
                sample.image_buffer(),
            )
        };
        let status = status.and_then(|status| status.as_isize()).map(SCFrameStatus);
        match (status, pixels) {
            (Some(SCFrameStatus::Complete | SCFrameStatus::Started), Some(pixels)) => {
                self.update(|latest| {
                    latest.scale = scale.and_then(|scale| scale.as_f64());
                    latest.result = Some(copy_pixels(&pixels, &mut latest.bgrx));
                });
            }
            // Discard the last frame, which would otherwise be read while the table changes.
            (Some(SCFrameStatus::Blank | SCFrameStatus::Suspended | SCFrameStatus::Stopped), _) => {
                self.update(|latest| {
                    if let Some(result @ Ok(_)) = &mut latest.result {
                        *result = Err(DesktopError::failed("it has stopped sending frames"));
                    }
                });
            }
            // The window has not changed.
            _ => {}
        }
    }

    fn update(&self, change: impl FnOnce(&mut LatestFrame)) {
        let mut latest = self.lock();
        change(&mut latest);
        latest.is_unread = true;
        self.ivars().changed.notify_one();
    }

    fn lock(&self) -> MutexGuard<'_, LatestFrame> {
        self.ivars().latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn map_capture_error(error: &NSError) -> DesktopError {
    match SCStreamErrorCode(error.code()) {
        SCStreamErrorCode::UserDeclined => DesktopError::failed(NO_PERMISSION),
        _ => DesktopError::failed(error.localizedDescription()),
    }
}

fn get_attachment(sample: &CMSampleBuffer, key: &NSString) -> Option<CFRetained<CFNumber>> {
    // SAFETY: it is documented as an array of dictionaries with strings for keys, and an
    // `NSString` is a `CFString`.
    let (attachments, key) = unsafe {
        let attachments = sample.sample_attachments_array(false)?;
        (
            CFRetained::cast_unchecked::<CFArray<CFDictionary<CFString, CFType>>>(attachments),
            &*std::ptr::from_ref(key).cast::<CFString>(),
        )
    };
    attachments.get(0)?.get(key)?.downcast().ok()
}

/// Copies the pixels without their row padding, and returns their size.
fn copy_pixels(pixels: &CVPixelBuffer, bgrx: &mut Vec<u8>) -> Result<(u32, u32), DesktopError> {
    let (width, height) = (CVPixelBufferGetWidth(pixels), CVPixelBufferGetHeight(pixels));
    let read_only = CVPixelBufferLockFlags::ReadOnly;
    bgrx.clear();
    // SAFETY: while it is locked, a buffer of this format has one plane of rows, four bytes a pixel.
    unsafe {
        if CVPixelBufferGetPixelFormatType(pixels) != kCVPixelFormatType_32BGRA
            || CVPixelBufferLockBaseAddress(pixels, read_only) != kCVReturnSuccess
        {
            return Err(DesktopError::failed("cannot lock the frame as BGRA pixels"));
        }
        let base_address = CVPixelBufferGetBaseAddress(pixels).cast::<u8>();
        let stride = CVPixelBufferGetBytesPerRow(pixels);
        for row in (0..height).filter(|_| !base_address.is_null()) {
            bgrx.extend_from_slice(slice::from_raw_parts(
                base_address.add(row * stride),
                4 * width,
            ));
        }
        CVPixelBufferUnlockBaseAddress(pixels, read_only);
    }
    Ok((width as u32, height as u32))
}
