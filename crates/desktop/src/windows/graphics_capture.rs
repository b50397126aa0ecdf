//! Capture through Windows.Graphics.Capture, which sends a frame whenever the window changes.
//!
//! It includes what the GPU draws, and excludes overlapping windows.

use std::rc::Rc;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use windows::Foundation::TypedEventHandler;
use windows::Graphics::Capture::{
    Direct3D11CaptureFrame, Direct3D11CaptureFramePool, GraphicsCaptureItem, GraphicsCaptureSession,
};
use windows::Graphics::DirectX::DirectXPixelFormat;
use windows::Graphics::SizeInt32;
use windows::Win32::Foundation::HWND;
use windows::Win32::System::WinRT::Graphics::Capture::IGraphicsCaptureItemInterop;
use windows::core::{IInspectable, factory};

use super::graphics_device::{Device, StagingTexture};
use super::listing::{get_outer_area, get_visible_client_area};
use crate::fallback::CaptureRoute;
use crate::{Bounds, DesktopError};
use vision::Frame;

/// One buffer is being read, one holds the latest frame, and Windows draws into the third.
const BUFFER_COUNT: i32 = 3;

/// A new session sends a frame at the monitor's next refresh, even if the window is unchanged.
const FIRST_FRAME_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) struct GraphicsCapture {
    window: HWND,
    session: Option<CaptureSession>,
}

impl GraphicsCapture {
    pub fn new(window: HWND) -> Self {
        Self { window, session: None }
    }
}

impl CaptureRoute for GraphicsCapture {
    fn name(&self) -> &'static str {
        "Windows.Graphics.Capture"
    }

    fn may_have_changed(&self) -> bool {
        self.session.as_ref().is_none_or(|session| {
            session.frame_slot.lock().is_some()
                || Some(session.geometry) != FrameGeometry::from_window(self.window)
        })
    }

    fn grab(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        let geometry = FrameGeometry::from_window(self.window).ok_or(DesktopError::WindowGone)?;
        // A resize needs a new pool. Keep the device alive until that pool refers to it.
        let _device = self.session.as_ref().map(|session| session.device.clone());
        let session = match self.session.take().filter(|session| session.geometry == geometry) {
            Some(session) => self.session.insert(session),
            None => self.session.insert(CaptureSession::start(self.window, geometry)?),
        };
        let frame = session.read_frame(spare_buffer);
        // After a resize during the read, the frame may have either size.
        if FrameGeometry::from_window(self.window) != Some(geometry) {
            return Err(DesktopError::WindowGone);
        }
        frame
    }

    fn stop(&mut self) {
        self.session = None;
    }
}

/// The geometry of a frame, which includes the window's title bar and borders.
#[derive(Clone, Copy, PartialEq, Eq)]
struct FrameGeometry {
    size: (u32, u32),
    /// The client area within the frame.
    client: Bounds,
}

impl FrameGeometry {
    fn from_window(window: HWND) -> Option<Self> {
        let outer = get_outer_area(window)?;
        let client = get_visible_client_area(window)?.intersection(outer)?;
        Some(Self { size: outer.size(), client: client.to_image_pixels(outer, outer.size()) })
    }
}

/// A frame that returns to its pool when it is dropped.
struct PooledFrame(Direct3D11CaptureFrame);

impl Drop for PooledFrame {
    fn drop(&mut self) {
        let _ = self.0.Close();
    }
}

/// The latest unread frame. A system thread stores it.
#[derive(Default)]
struct FrameSlot {
    frame: Mutex<Option<PooledFrame>>,
    arrived: Condvar,
}

impl FrameSlot {
    fn lock(&self) -> MutexGuard<'_, Option<PooledFrame>> {
        self.frame.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn store(&self, frame: PooledFrame) {
        // The older frame is closed after the lock is released.
        let _previous = self.lock().replace(frame);
        self.arrived.notify_one();
    }

    fn take(&self, timeout: Duration) -> Option<PooledFrame> {
        let wait_result =
            self.arrived.wait_timeout_while(self.lock(), timeout, |frame| frame.is_none());
        wait_result.unwrap_or_else(PoisonError::into_inner).0.take()
    }
}

struct CaptureSession {
    geometry: FrameGeometry,
    device: Rc<Device>,
    frame_slot: Arc<FrameSlot>,
    /// The client area of the previous frame.
    staging_texture: Option<StagingTexture>,
    _item: GraphicsCaptureItem,
    pool: Direct3D11CaptureFramePool,
    handler: i64,
    session: GraphicsCaptureSession,
}

impl CaptureSession {
    fn start(window: HWND, geometry: FrameGeometry) -> Result<Self, DesktopError> {
        if !GraphicsCaptureSession::IsSupported().unwrap_or(false) {
            return Err(DesktopError::failed("not supported on this system"));
        }
        let capture = Self::new(window, geometry).map_err(DesktopError::failed)?;
        // The pointer would occlude digits.
        capture.session.SetIsCursorCaptureEnabled(false).map_err(|_| {
            DesktopError::failed("it includes the pointer before Windows 10 version 2004")
        })?;
        // This fails on Windows 10, which always draws a yellow border around a captured window.
        let _ = capture.session.SetIsBorderRequired(false);
        capture.session.StartCapture().map_err(DesktopError::failed)?;
        Ok(capture)
    }

    fn new(window: HWND, geometry: FrameGeometry) -> windows::core::Result<Self> {
        let device = Device::get_shared()?;
        let interop = factory::<GraphicsCaptureItem, IGraphicsCaptureItemInterop>()?;
        // SAFETY: the call accepts any handle; that of a closed window is an error.
        let item: GraphicsCaptureItem = unsafe { interop.CreateForWindow(window) }?;
        // A free-threaded pool needs no message loop.
        let pool = Direct3D11CaptureFramePool::CreateFreeThreaded(
            device.winrt_device(),
            DirectXPixelFormat::B8G8R8A8UIntNormalized,
            BUFFER_COUNT,
            SizeInt32 { Width: geometry.size.0 as i32, Height: geometry.size.1 as i32 },
        )?;
        let session = pool.CreateCaptureSession(&item)?;
        let frame_slot = Arc::new(FrameSlot::default());
        let slot = frame_slot.clone();
        // Drain the pool: if it filled up, the window's last change would be lost.
        let handler =
            TypedEventHandler::<Direct3D11CaptureFramePool, IInspectable>::new(move |pool, _| {
                while let Ok(frame) = pool.ok()?.TryGetNextFrame() {
                    slot.store(PooledFrame(frame));
                }
                Ok(())
            });
        let handler = pool.FrameArrived(&handler)?;
        Ok(Self {
            geometry,
            device,
            frame_slot,
            staging_texture: None,
            _item: item,
            pool,
            handler,
            session,
        })
    }

    fn read_frame(&mut self, spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        let timeout =
            if self.staging_texture.is_some() { Duration::ZERO } else { FIRST_FRAME_TIMEOUT };
        // Keep the frame until the read, which waits for the asynchronous GPU copy.
        let frame = self.frame_slot.take(timeout);
        if let Some(PooledFrame(frame)) = &frame {
            self.copy_frame(frame)?;
        }
        let staging_texture = self
            .staging_texture
            .as_ref()
            .ok_or_else(|| DesktopError::failed("no frame arrived before the timeout"))?;
        staging_texture.read_frame(spare_buffer)
    }

    fn copy_frame(&mut self, frame: &Direct3D11CaptureFrame) -> Result<(), DesktopError> {
        let client = self.geometry.client;
        // The pixels outside the content size are undefined.
        let content = frame.ContentSize().map_err(DesktopError::failed)?;
        let content = Bounds::new(0, 0, content.Width.max(0) as u32, content.Height.max(0) as u32);
        if content.intersection(client) != Some(client) {
            return Err(DesktopError::failed("the frame is smaller than the window"));
        }
        let staging_texture = match self.staging_texture.take() {
            Some(staging_texture) => staging_texture,
            None => {
                StagingTexture::new(&self.device, client.size()).map_err(DesktopError::failed)?
            }
        };
        let surface = frame.Surface().map_err(DesktopError::failed)?;
        self.staging_texture
            .insert(staging_texture)
            .copy_from(&surface, client)
            .map_err(DesktopError::failed)
    }
}

impl Drop for CaptureSession {
    fn drop(&mut self) {
        let _ = self.pool.RemoveFrameArrived(self.handler);
        drop(self.frame_slot.take(Duration::ZERO));
        let _ = self.session.Close();
        let _ = self.pool.Close();
    }
}
