//! The overlay: a layered window that is created without winit.
//!
//! softbuffer has no alpha on Windows, and winit resets a window's styles whenever it shows it,
//! which lets it take the focus. winit's loop still dispatches its messages, as the thread is the
//! same.

use std::sync::LazyLock;

use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};
use windows::Win32::Foundation::{COLORREF, HWND, LPARAM, LRESULT, POINT, SIZE, WPARAM};
use windows::Win32::Graphics::Gdi::{AC_SRC_ALPHA, AC_SRC_OVER, BLENDFUNCTION};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DestroyWindow, HWND_TOPMOST, IDC_ARROW, LoadCursorW,
    RegisterClassW, SET_WINDOW_POS_FLAGS, SWP_HIDEWINDOW, SWP_NOACTIVATE, SWP_NOMOVE, SWP_NOSIZE,
    SWP_SHOWWINDOW, SetWindowPos, ULW_ALPHA, UpdateLayeredWindow, WNDCLASSW, WS_EX_LAYERED,
    WS_EX_NOACTIVATE, WS_EX_TOOLWINDOW, WS_EX_TOPMOST, WS_EX_TRANSPARENT, WS_POPUP,
};
use windows::core::Error;
use winit::event_loop::ActiveEventLoop;

use super::bitmap::Bitmap;
use super::handle::OVERLAY_CLASS;
use super::overlay_areas;
use super::pointer;
use crate::{Bounds, ButtonEvent, DesktopError, OverlayImage, OverlayWindow, SpriteRef};

const PER_PIXEL_ALPHA: BLENDFUNCTION = BLENDFUNCTION {
    BlendOp: AC_SRC_OVER as u8,
    BlendFlags: 0,
    SourceConstantAlpha: u8::MAX,
    AlphaFormat: AC_SRC_ALPHA as u8,
};

pub struct Overlay {
    window: HWND,
    bitmap: Option<Bitmap>,
    /// The primary button was pressed on the overlay, and has not been released.
    is_held: bool,
}

impl Overlay {
    pub(super) fn new() -> Result<Self, DesktopError> {
        static CLASS: LazyLock<Result<(), DesktopError>> =
            LazyLock::new(|| register_class().map_err(DesktopError::failed));
        CLASS.clone()?;
        let click_through = WS_EX_LAYERED | WS_EX_TRANSPARENT;
        // A tool window appears neither in the taskbar nor under Alt+Tab.
        let style = click_through | WS_EX_NOACTIVATE | WS_EX_TOOLWINDOW | WS_EX_TOPMOST;
        // SAFETY: the class is registered, and the name is a static, terminated string.
        let window = unsafe {
            let module = Some(GetModuleHandleW(None).map_err(DesktopError::failed)?.into());
            CreateWindowExW(
                style,
                OVERLAY_CLASS,
                OVERLAY_CLASS,
                WS_POPUP,
                0,
                0,
                1,
                1,
                None,
                None,
                module,
                None,
            )
        };
        Ok(Self { window: window.map_err(DesktopError::failed)?, bitmap: None, is_held: false })
    }

    /// Sets the visibility and raises the window, without activating it.
    fn raise_window(&self, visibility: SET_WINDOW_POS_FLAGS) -> Result<(), DesktopError> {
        let flags = visibility | SWP_NOACTIVATE | SWP_NOMOVE | SWP_NOSIZE;
        // SAFETY: this thread owns the window, and lives as long as `self`.
        unsafe { SetWindowPos(self.window, Some(HWND_TOPMOST), 0, 0, 0, 0, flags) }
            .map_err(DesktopError::failed)
    }
}

impl OverlayWindow for Overlay {
    fn open(_: &ActiveEventLoop) -> Result<Self, DesktopError> {
        Self::new()
    }

    fn id(&self) -> Option<winit::window::WindowId> {
        None
    }

    fn present(&mut self, image: &OverlayImage<'_>) -> Result<(), DesktopError> {
        let Bounds { x, y, width, height } = image.bounds;
        overlay_areas::record_sprite_areas(self.window, Some(image));
        if image.sprites.is_empty() || image.bounds.area() == 0 {
            return self.raise_window(SWP_HIDEWINDOW);
        }
        let bitmap = Bitmap::get_cleared(&mut self.bitmap, (width, height))?;
        match image.size == (width, height) {
            true => image.paint(bitmap.pixels()),
            false => paint_stretched(image, bitmap.pixels()),
        }
        // SAFETY: `self` owns the window and the context, and the bitmap has the size that is given.
        unsafe {
            UpdateLayeredWindow(
                self.window,
                None,
                Some(&POINT { x, y }),
                Some(&SIZE { cx: width as i32, cy: height as i32 }),
                Some(bitmap.context),
                Some(&POINT::default()),
                COLORREF(0),
                Some(&PER_PIXEL_ALPHA),
                ULW_ALPHA,
            )
        }
        .map_err(DesktopError::failed)?;
        self.raise_window(SWP_SHOWWINDOW)
    }

    /// A table that is itself always on top rises above the overlay whenever it is clicked.
    fn keep_on_top(&mut self) -> Result<bool, DesktopError> {
        self.raise_window(SET_WINDOW_POS_FLAGS::default()).map(|()| false)
    }

    fn get_pointer_position(&self) -> Result<Option<(i32, i32)>, DesktopError> {
        Ok(pointer::get_position())
    }

    fn set_takes_clicks(&mut self, takes_clicks: bool) -> Result<(), DesktopError> {
        self.is_held = false;
        pointer::set_takes_clicks(self.window, takes_clicks);
        Ok(())
    }

    fn take_button_events(&mut self) -> Result<Vec<ButtonEvent>, DesktopError> {
        Ok(pointer::take_button_events(self.window, &mut self.is_held))
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        overlay_areas::record_sprite_areas(self.window, None);
        // SAFETY: this thread owns the window, and `HWND` keeps us on the thread that made it.
        let _ = unsafe { DestroyWindow(self.window) };
    }
}

/// Scales the image to its bounds, for a table that Windows stretches.
fn paint_stretched(image: &OverlayImage<'_>, buffer: &mut [u32]) {
    let (image_bounds, size) = (Bounds::new(0, 0, image.size.0, image.size.1), image.bounds.size());
    let stretch_sprite = |sprite: &SpriteRef<'_>| {
        let (source_area, target_area) =
            (sprite.area(), sprite.area().to_image_pixels(image_bounds, size));
        let scale = Transform::from_scale(
            target_area.width as f32 / source_area.width as f32,
            target_area.height as f32 / source_area.height as f32,
        );
        let paint_options =
            PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        let mut pixmap = Pixmap::new(target_area.width, target_area.height)?;
        pixmap.draw_pixmap(0, 0, sprite.pixels, &paint_options, scale, None);
        Some((target_area, pixmap))
    };
    let stretched: Vec<_> = image.sprites.iter().filter_map(stretch_sprite).collect();
    let sprites = stretched.iter().map(|(target_area, pixmap)| SpriteRef {
        x: target_area.x,
        y: target_area.y,
        pixels: pixmap.as_ref(),
    });
    OverlayImage { bounds: image.bounds, size, sprites: sprites.collect() }.paint(buffer);
}

fn register_class() -> Result<(), Error> {
    /// The default procedure ignores DPI changes, which suits a window that is positioned in pixels.
    unsafe extern "system" fn window_procedure(
        window: HWND,
        message: u32,
        wparam: WPARAM,
        lparam: LPARAM,
    ) -> LRESULT {
        if let Some(result) = pointer::handle_message(window, message) {
            return result;
        }
        // SAFETY: the arguments are passed on as the system gave them.
        unsafe { DefWindowProcW(window, message, wparam, lparam) }
    }
    // SAFETY: the procedure and the name are static.
    let atom = unsafe {
        RegisterClassW(&WNDCLASSW {
            lpfnWndProc: Some(window_procedure),
            hInstance: GetModuleHandleW(None)?.into(),
            hCursor: LoadCursorW(None, IDC_ARROW)?,
            lpszClassName: OVERLAY_CLASS,
            ..Default::default()
        })
    };
    if atom == 0 { Err(Error::from_thread()) } else { Ok(()) }
}
