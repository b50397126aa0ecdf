//! The permission, the window level and the colour space that the other macOS modules share.

use objc2_core_foundation::CFRetained;
use objc2_core_graphics::{
    CGColorSpace, CGPreflightScreenCaptureAccess, CGWindowLevel, kCGColorSpaceSRGB,
    kCGDockWindowLevel,
};

use crate::DesktopError;

/// Above any table, even a floating one, and below the Dock, menus and notifications.
pub(super) const OVERLAY_LEVEL: CGWindowLevel = kCGDockWindowLevel - 1;

/// macOS grants the permission to Railbird.app, or to the terminal that started the process.
/// Without it, windows have no titles and no pixels.
pub(super) const NO_PERMISSION: &str = "Screen Recording is not allowed; open System Settings > \
    Privacy & Security > Screen Recording, turn it on for Railbird, or for the terminal that you \
    start it from, and then quit and reopen that program";

pub(super) const BLACK_FRAME_ADVICE: &str = "turn Screen Recording off and on for Railbird or \
    your terminal in System Settings > Privacy & Security. A client that blocks screen capture \
    cannot be read";

pub(super) fn require_permission() -> Result<(), DesktopError> {
    if CGPreflightScreenCaptureAccess() { Ok(()) } else { Err(DesktopError::failed(NO_PERMISSION)) }
}

/// The profiles' colours and the overlay's are in sRGB.
pub(super) fn create_srgb_colour_space() -> Option<CFRetained<CGColorSpace>> {
    // SAFETY: the name is a constant of the system.
    CGColorSpace::with_name(Some(unsafe { kCGColorSpaceSRGB }))
}
