//! A bitmap that both GDI and this process can read and write.

use std::{ptr, slice};

use windows::Win32::Graphics::Gdi::{
    BI_RGB, BITMAPINFO, BITMAPINFOHEADER, CreateCompatibleDC, CreateDIBSection, DIB_RGB_COLORS,
    DeleteDC, DeleteObject, GdiFlush, HBITMAP, HDC, SelectObject,
};

use crate::DesktopError;
use vision::Frame;

/// A DIB section of `0xAARRGGBB` pixels, top row first, selected into a device context of its own.
pub(super) struct Bitmap {
    pub context: HDC,
    handle: HBITMAP,
    pixels: *mut u32,
    size: (u32, u32),
}

impl Bitmap {
    /// Returns the cleared bitmap in `slot`, after replacing it if it does not have `size`.
    pub fn get_cleared(
        slot: &mut Option<Self>,
        size: (u32, u32),
    ) -> Result<&mut Self, DesktopError> {
        let bitmap = match slot.take().filter(|bitmap| bitmap.size == size) {
            Some(bitmap) => slot.insert(bitmap),
            None => slot.insert(Self::new(size)?),
        };
        bitmap.pixels().fill(0);
        Ok(bitmap)
    }

    fn new(size: (u32, u32)) -> Result<Self, DesktopError> {
        let create_error =
            || DesktopError::failed(format!("cannot allocate a bitmap of {}x{}", size.0, size.1));
        let header = BITMAPINFOHEADER {
            biSize: size_of::<BITMAPINFOHEADER>() as u32,
            biWidth: i32::try_from(size.0).map_err(|_| create_error())?,
            // A negative height puts the top row first.
            biHeight: -i32::try_from(size.1).map_err(|_| create_error())?,
            biPlanes: 1,
            biBitCount: 32,
            biCompression: BI_RGB.0,
            ..Default::default()
        };
        let info = BITMAPINFO { bmiHeader: header, ..Default::default() };
        let mut pixels = ptr::null_mut();
        // SAFETY: both pointers are to locals, and `bitmap` owns the two handles from its start.
        unsafe {
            let handle = CreateDIBSection(None, &info, DIB_RGB_COLORS, &mut pixels, None, 0)
                .map_err(|_| create_error())?;
            let bitmap =
                Self { context: CreateCompatibleDC(None), handle, pixels: pixels.cast(), size };
            if SelectObject(bitmap.context, handle.into()).is_invalid() {
                return Err(create_error());
            }
            Ok(bitmap)
        }
    }

    /// Copies the pixels into a frame that reuses `spare_buffer`.
    pub fn copy_to_frame(&mut self, mut spare_buffer: Vec<u8>) -> Result<Frame, DesktopError> {
        spare_buffer.clear();
        spare_buffer.extend_from_slice(bytemuck::cast_slice(self.pixels()));
        Frame::from_bgrx(self.size.0, self.size.1, spare_buffer).map_err(DesktopError::failed)
    }

    pub fn pixels(&mut self) -> &mut [u32] {
        // SAFETY: the section holds this many aligned pixels, as 32-bit rows have no padding. GDI
        // is done with them after the flush, and cannot be given `context` during the borrow.
        unsafe {
            let _ = GdiFlush();
            slice::from_raw_parts_mut(self.pixels, self.size.0 as usize * self.size.1 as usize)
        }
    }
}

impl Drop for Bitmap {
    fn drop(&mut self) {
        // SAFETY: `self` owns both. The context is deleted first, as a selected bitmap cannot be.
        unsafe {
            let _ = DeleteDC(self.context);
            let _ = DeleteObject(self.handle.into());
        }
    }
}
