//! The overlay: a transparent panel with a layer for each sprite. softbuffer has no alpha on macOS.
//!
//! AppKit's y points up: from the bottom of the main monitor for the panel, and from the panel's
//! own bottom for the layers.

use std::ptr;

use objc2::rc::Retained;
use objc2::{MainThreadMarker, MainThreadOnly};
use objc2_app_kit::{
    NSBackingStoreType, NSColor, NSPanel, NSView, NSWindowAnimationBehavior,
    NSWindowCollectionBehavior, NSWindowStyleMask,
};
use objc2_core_foundation::{CFData, CFRetained, CGPoint, CGRect, CGSize};
use objc2_core_graphics::{
    CGBitmapInfo, CGColorRenderingIntent, CGDataProvider, CGDisplayBounds, CGImage,
    CGImageAlphaInfo, CGImageByteOrderInfo, CGMainDisplayID,
};
use objc2_foundation::{NSArray, ns_string};
use objc2_quartz_core::{CALayer, CATransaction};
use tiny_skia::PixmapRef;
use winit::event_loop::ActiveEventLoop;

use super::pointer;
use super::system::{OVERLAY_LEVEL, create_srgb_colour_space};
use crate::{Bounds, ButtonEvent, DesktopError, OverlayImage, OverlayWindow, SpriteRef};

/// The layout that Core Animation shows without converting it.
const BGRA: CGBitmapInfo =
    CGBitmapInfo(CGImageAlphaInfo::PremultipliedFirst.0 | CGImageByteOrderInfo::Order32Little.0);

pub struct Overlay {
    panel: Retained<NSPanel>,
    root: Retained<CALayer>,
    /// `Some` while the panel takes clicks.
    button: Option<pointer::ButtonTracker>,
}

impl OverlayWindow for Overlay {
    fn open(_: &ActiveEventLoop) -> Result<Self, DesktopError> {
        let main_thread = MainThreadMarker::new()
            .ok_or_else(|| DesktopError::failed("an overlay must be opened on the main thread"))?;
        let panel = NSPanel::initWithContentRect_styleMask_backing_defer(
            NSPanel::alloc(main_thread),
            CGRect::new(CGPoint::ZERO, CGSize::new(1.0, 1.0)),
            NSWindowStyleMask::Borderless | NSWindowStyleMask::NonactivatingPanel,
            NSBackingStoreType::Buffered,
            false,
        );
        // SAFETY: with this off, `panel` is the only owner, as `Retained` assumes.
        unsafe { panel.setReleasedWhenClosed(false) };
        panel.setTitle(ns_string!("Railbird overlay"));
        panel.setOpaque(false);
        panel.setBackgroundColor(Some(&NSColor::clearColor()));
        panel.setHasShadow(false);
        panel.setIgnoresMouseEvents(true);
        // By default a panel is visible only while its program is active, which the HUD never is.
        panel.setHidesOnDeactivate(false);
        panel.setLevel(OVERLAY_LEVEL as isize);
        panel.setAnimationBehavior(NSWindowAnimationBehavior::None);
        // It can follow a table to any Space or stage, and keeps out of Mission Control and window
        // cycling.
        panel.setCollectionBehavior(
            NSWindowCollectionBehavior::CanJoinAllSpaces
                | NSWindowCollectionBehavior::CanJoinAllApplications
                | NSWindowCollectionBehavior::FullScreenAuxiliary
                | NSWindowCollectionBehavior::Transient
                | NSWindowCollectionBehavior::IgnoresCycle,
        );
        let (view, root) = (NSView::new(main_thread), CALayer::new());
        // Setting the layer first makes the view layer-hosting, so AppKit does not draw into it.
        view.setLayer(Some(&root));
        view.setWantsLayer(true);
        panel.setContentView(Some(&view));
        Ok(Self { panel, root, button: None })
    }

    fn id(&self) -> Option<winit::window::WindowId> {
        None
    }

    fn present(&mut self, image: &OverlayImage<'_>) -> Result<(), DesktopError> {
        let layers: Option<Vec<_>> =
            image.sprites.iter().map(|sprite| create_layer(sprite, image)).collect();
        let layers =
            layers.ok_or_else(|| DesktopError::failed("cannot create the CGImage of a sprite"))?;
        CATransaction::begin();
        // Disable the implicit cross-fade between the old and the new contents.
        CATransaction::setDisableActions(true);
        // SAFETY: the layers are new, so none has another parent.
        unsafe { self.root.setSublayers(Some(&NSArray::from_retained_slice(&layers))) };
        CATransaction::commit();
        if layers.is_empty() {
            self.panel.orderOut(None);
        } else {
            let main_height = CGDisplayBounds(CGMainDisplayID()).size.height;
            self.panel.setFrame_display(to_appkit_rect(image.bounds, main_height, 1.0), false);
            self.panel.orderFrontRegardless();
        }
        // This call is outside event handling, so the transaction would otherwise wait for the next
        // event.
        CATransaction::flush();
        Ok(())
    }

    fn get_pointer_position(&self) -> Result<Option<(i32, i32)>, DesktopError> {
        Ok(Some(pointer::get_position()))
    }

    /// The whole panel then takes clicks, including its transparent parts.
    fn set_takes_clicks(&mut self, takes_clicks: bool) -> Result<(), DesktopError> {
        self.panel.setIgnoresMouseEvents(!takes_clicks);
        self.button = takes_clicks.then(pointer::ButtonTracker::new);
        Ok(())
    }

    fn take_button_events(&mut self) -> Result<Vec<ButtonEvent>, DesktopError> {
        Ok(self.button.as_mut().map(pointer::ButtonTracker::poll_events).unwrap_or_default())
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        self.panel.close();
    }
}

fn create_layer(sprite: &SpriteRef<'_>, image: &OverlayImage<'_>) -> Option<Retained<CALayer>> {
    let (contents, layer) = (create_image(sprite.pixels)?, CALayer::new());
    let scale = f64::from(image.size.0) / f64::from(image.bounds.width.max(1));
    layer.setFrame(to_appkit_rect(sprite.area(), f64::from(image.size.1), scale));
    layer.setContentsScale(scale);
    // SAFETY: a `CGImage` is what a layer takes for its contents, and it retains it.
    unsafe { layer.setContents(Some(contents.as_ref())) };
    Some(layer)
}

pub(super) fn create_image(pixels: PixmapRef<'_>) -> Option<CFRetained<CGImage>> {
    let sprite = SpriteRef { x: 0, y: 0, pixels };
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    let mut buffer = vec![0; width * height];
    OverlayImage { bounds: sprite.area(), size: sprite.area().size(), sprites: vec![sprite] }
        .paint(&mut buffer);
    let bytes: Vec<_> = buffer.into_iter().flat_map(u32::to_le_bytes).collect();
    let bytes = CGDataProvider::with_cf_data(Some(&CFData::from_bytes(&bytes)))?;
    // SAFETY: `bytes` is a copy of the pixels in the layout described, and `decode` may be null.
    unsafe {
        CGImage::new(
            width,
            height,
            8,
            32,
            4 * width,
            create_srgb_colour_space().as_deref(),
            BGRA,
            Some(&bytes),
            ptr::null(),
            false,
            CGColorRenderingIntent::RenderingIntentDefault,
        )
    }
}

/// Converts `area` to points with y pointing up, in a space of `height` with `scale` units per point.
fn to_appkit_rect(area: Bounds, height: f64, scale: f64) -> CGRect {
    let bottom = height - f64::from(area.y) - f64::from(area.height);
    CGRect::new(
        CGPoint::new(f64::from(area.x) / scale, bottom / scale),
        CGSize::new(f64::from(area.width) / scale, f64::from(area.height) / scale),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_are_measured_from_the_bottom_in_points() {
        let rect =
            |x, y, width, height| CGRect::new(CGPoint::new(x, y), CGSize::new(width, height));
        let above_the_main_monitor = Bounds::new(-50, -700, 800, 600);
        assert_eq!(
            to_appkit_rect(above_the_main_monitor, 900.0, 1.0),
            rect(-50.0, 1000.0, 800.0, 600.0)
        );
        assert_eq!(
            to_appkit_rect(Bounds::new(10, 20, 31, 40), 1200.0, 2.0),
            rect(5.0, 570.0, 15.5, 20.0)
        );
    }
}
