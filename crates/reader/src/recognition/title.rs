//! The window title, where a screenshot includes it.

use super::neural_text::recognise_lines;

use crate::geometry::TableGeometry;
use crate::profile::Vocabulary;
use vision::{Frame, Rect, Result, Viewport};

/// Where a title bar can be, in table units.
const TITLE_ZONE: Rect = Rect::new(-760.0, -560.0, 760.0, -330.0);
/// The typical height of a title's capitals, in table units, and the range of that height in pixels.
const TITLE_HEIGHT: f32 = 15.0;
const TITLE_PIXELS: [f32; 2] = [9.0, 22.0];
/// A shorter line is a name, a menu or a logo.
const MIN_TITLE_LENGTH: usize = 10;

/// The long lines of text above the table, one of which may be its window's title. It takes some 10 ms.
pub fn recognise_title(frame: &Frame, geometry: &TableGeometry) -> Vec<String> {
    recognise_title_lines(Viewport::new(frame, geometry.centre, geometry.scale)).unwrap_or_default()
}

/// The number of seats that the title states or implies. The viewport's origin is the table's centre.
pub(crate) fn find_seat_count(
    viewport: Viewport,
    vocabulary: &Vocabulary,
) -> Result<Option<usize>> {
    Ok(recognise_title_lines(viewport)?.iter().find_map(|line| vocabulary.parse_seat_count(line)))
}

fn recognise_title_lines(viewport: Viewport) -> Result<Vec<String>> {
    let height =
        (TITLE_HEIGHT * viewport.scale).clamp(TITLE_PIXELS[0], TITLE_PIXELS[1]) / viewport.scale;
    let lines = recognise_lines(viewport, TITLE_ZONE, height)?;
    log::debug!("title {:?}", lines);
    Ok(lines.into_iter().filter(|text| text.len() >= MIN_TITLE_LENGTH).collect())
}
