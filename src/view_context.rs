//! Converts the reader's geometry and the settings to the overlay's inputs.

use crate::config::Settings;
use overlay::{OverlayGeometry, ViewContext};
use reader::TableGeometry;

pub(crate) fn create_view_context<'a>(
    geometry: &TableGeometry,
    settings: &'a Settings,
) -> ViewContext<'a> {
    let geometry = OverlayGeometry {
        size: geometry.size,
        centre: geometry.centre,
        scale: geometry.scale,
        plates: geometry.plates.clone(),
        keep_clear: geometry.keep_clear.clone(),
    };
    ViewContext { geometry, settings: &settings.overlay, client: &settings.client }
}
