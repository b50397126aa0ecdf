//! Detects windows that occlude nothing, such as another HUD's overlay.

use x11rb::protocol::shape::{ConnectionExt as _, SK};
use x11rb::protocol::xproto::{ConnectionExt as _, Rectangle, Window};

use super::server::{Server, read_numbers};
use crate::DesktopError;

/// The depth of a window that has an alpha channel.
pub(super) const ARGB_DEPTH: u8 = 32;

/// A window is transparent if its opacity, or the fraction of its area within its shape, is lower.
const MIN_OPAQUE_FRACTION: f64 = 0.5;

/// Whether `client` is click-through, has a low opacity, has a sparse shape, or is a frameless
/// always-on-top window with an alpha channel. An alpha channel alone is common in opaque windows.
pub(super) fn is_transparent(server: &Server, client: Window) -> Result<bool, DesktopError> {
    let (connection, atoms) = (&server.connection, &server.atoms);
    connection.shape_select_input(client, true)?.ignore_error();
    let geometry = connection.get_geometry(client)?;
    let input_shape = connection.shape_get_rectangles(client, SK::INPUT)?;
    let bounding_shape = connection.shape_get_rectangles(client, SK::BOUNDING)?;
    let opacity = server.request_property(client, atoms._NET_WM_WINDOW_OPACITY)?;
    let state = server.request_property(client, atoms._NET_WM_STATE)?;
    let frame = server.request_property(client, atoms._NET_FRAME_EXTENTS)?;
    let opaque_region = server.request_property(client, atoms._NET_WM_OPAQUE_REGION)?;

    let geometry = geometry.reply()?;
    let window_area = f64::from(geometry.width) * f64::from(geometry.height);
    let is_sparse = |parts: Vec<Rectangle>| {
        let area = |part: &Rectangle| f64::from(part.width) * f64::from(part.height);
        parts.iter().map(area).sum::<f64>() < MIN_OPAQUE_FRACTION * window_area
    };
    let has_low_opacity =
        |&opacity: &u32| f64::from(opacity) < MIN_OPAQUE_FRACTION * f64::from(u32::MAX);
    Ok(is_sparse(input_shape.reply()?.rectangles)
        || is_sparse(bounding_shape.reply()?.rectangles)
        || read_numbers(opacity)?.first().is_some_and(has_low_opacity)
        || geometry.depth == ARGB_DEPTH
            && read_numbers(state)?.contains(&atoms._NET_WM_STATE_ABOVE)
            && read_numbers(frame)?.iter().all(|&margin| margin == 0)
            && read_numbers(opaque_region)?.is_empty())
}
