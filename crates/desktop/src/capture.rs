//! Captures one window, through the system's own interfaces or through xcap.

use serde::Deserialize;

use super::backend::{Backend, Grabber};
use super::{DesktopError, DesktopWindow, WindowId, portable, sys};
use vision::Frame;

/// How frames are captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The system's own calls, which are faster.
    Native,
    /// The xcap library, which works alike on every system.
    Xcap,
}

/// Captures one window.
pub struct Capture {
    native: <sys::NativeBackend as Backend>::Grabber,
    portable: Option<portable::XcapGrabber>,
    /// The window has changed since the last frame was returned.
    is_outdated: bool,
}

impl Capture {
    pub(super) fn open(
        desktop: &sys::NativeBackend,
        window: WindowId,
        method: Method,
    ) -> Result<Self, DesktopError> {
        let native = desktop.open_grabber(window)?;
        let portable = (method == Method::Xcap).then(|| portable::XcapGrabber::open(window));
        Ok(Self { native, portable: portable.transpose()?, is_outdated: true })
    }

    /// False only if the window is known not to have changed since the last frame. It is cheap.
    pub fn may_have_changed(&mut self) -> Result<bool, DesktopError> {
        self.is_outdated |= self.native.may_have_changed()?;
        Ok(self.is_outdated)
    }

    /// True if the events received so far report no change. It makes no system call.
    pub fn is_still(&self) -> bool {
        !self.is_outdated && self.native.is_still()
    }

    /// Captures the window's client area. The new frame reuses the buffer of `spare_frame`.
    pub fn grab(
        &mut self,
        window: &DesktopWindow,
        spare_frame: Option<Frame>,
    ) -> Result<Frame, DesktopError> {
        let frame = reject_black_frame(self.grab_unchecked(window, spare_frame)?);
        self.is_outdated = frame.is_err();
        frame
    }

    /// Names the capture route in use and the reason, if the system has several.
    pub fn describe_route(&self) -> Option<String> {
        match self.portable {
            Some(_) => Some("xcap, as `method` under [capture] asks".into()),
            None => self.native.describe_route(),
        }
    }

    pub(super) fn grab_unchecked(
        &mut self,
        window: &DesktopWindow,
        spare_frame: Option<Frame>,
    ) -> Result<Frame, DesktopError> {
        let frame = match &self.portable {
            Some(portable) => portable.grab(window)?,
            None => self.native.grab(spare_frame.map(Frame::into_bgrx).unwrap_or_default())?,
        };
        self.is_outdated = false;
        Ok(frame)
    }
}

/// Returns an error with advice if every pixel of `frame` is black.
pub(super) fn reject_black_frame(frame: Frame) -> Result<Frame, DesktopError> {
    let is_all_black = is_black(&frame);
    if is_all_black {
        Err(DesktopError::BlackFrame(sys::NativeBackend::BLACK_FRAME_ADVICE))
    } else {
        Ok(frame)
    }
}

pub(super) fn is_black(frame: &Frame) -> bool {
    frame.bgrx().chunks_exact(4).all(|pixel| pixel[..3] == [0; 3])
}
