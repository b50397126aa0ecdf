//! Recognises a line of text in any font and colour with the text recogniser.
//!
//! Lengths are in digit heights, unless a name or a comment states another unit.

use vision::recogniser::Recogniser;
use vision::text::rows::Pyramid;
use vision::{Colour, Patch, Plane, Point, Rect, Result, Viewport};

/// The digit height to which a line is resampled, and that of the search for lines, in pixels.
const DIGIT_PIXELS: f32 = 16.0;
const SEARCH_DIGIT_PIXELS: f32 = 10.5;
/// The horizontal and vertical margins of a crop.
const MARGINS: Point = Point::new(0.5, 0.32);
/// The widths of a line that is recognised, and the maximum number of lines in one search.
const MIN_LINE_WIDTH: f32 = 7.0;
const MAX_LINE_WIDTH: f32 = 110.0;
const MAX_LINE_COUNT: usize = 48;
const MIN_LINE_CONTRAST: u8 = 40;
/// The fraction of a line's pixels that is assumed to be solid ink.
const INK_FRACTION: f32 = 0.08;
/// The weight of chroma relative to luma. JPEG and subpixel rendering blur chroma.
const CHROMA_WEIGHT: f32 = 0.4;

/// The surroundings of one line, prepared for the recogniser.
struct TextCrop {
    patch: Patch,
    /// Light ink on a dark background.
    ink: Plane,
    area: Rect,
}

impl TextCrop {
    /// `area` spans the ink horizontally, and the digits vertically.
    pub fn new(viewport: Viewport, area: Rect) -> Result<Self> {
        let height = area.height().max(viewport.scale.recip());
        let area = Rect { right: area.right.min(area.left + MAX_LINE_WIDTH * height), ..area };
        let patch = viewport
            .resample_patch(area.inflate(2.0 * height, 0.7 * height), DIGIT_PIXELS / height)?;
        let column_count = (10.0 * area.width() / height) as usize + 10;
        let sample = |zone: Rect| patch.sample_grid(zone, column_count, 12).collect::<Vec<_>>();
        let background =
            Colour::median(&sample(area.inflate(0.0, 0.3 * height))).unwrap_or_default();
        let to_offset = |colour: Colour| {
            let luma = colour.luma() - background.luma();
            let channels = [0, 1, 2].map(|channel| colour.0[channel] - background.0[channel]);
            channels.map(|difference| luma + CHROMA_WEIGHT * (difference - luma))
        };
        let dot =
            |left: [f32; 3], right: [f32; 3]| (0..3).map(|axis| left[axis] * right[axis]).sum();
        let magnitude = |colour: &Colour| -> f32 { dot(to_offset(*colour), to_offset(*colour)) };
        let mut colours = sample(area);
        colours.sort_by(|a, b| magnitude(b).total_cmp(&magnitude(a)));
        colours.truncate((INK_FRACTION * colours.len() as f32) as usize + 1);
        let ink_colour = Colour::median(&colours).unwrap_or_default();
        // Projecting on the direction from background to ink makes the text light, whatever its colour.
        let direction = to_offset(ink_colour);
        let gain = 150.0 / magnitude(&ink_colour).max(100.0);
        let size = patch.to_grey()?;
        let ink = Plane::from_fn(size.width(), size.height(), |x, y| {
            (60.0 + gain * dot(to_offset(patch.get_pixel(x, y)), direction)) as u8
        });

        Ok(Self { patch, ink, area })
    }

    fn recognise_text(&self) -> Result<String> {
        let height = self.area.height();
        let crop = self.patch.to_pixels(self.area.inflate(MARGINS.x * height, MARGINS.y * height));
        let line = self.ink.crop_and_map(crop, |value| value);
        let characters =
            Recogniser::shared()?.recognise_text(line.pixels(), line.width(), line.height())?;
        Ok(characters.iter().map(|character| character.value).collect())
    }
}

/// Finds and recognises the lines in `zone` whose capitals are 0.6 to 1.4 times `digit_height` high.
pub(crate) fn recognise_lines(
    viewport: Viewport,
    zone: Rect,
    digit_height: f32,
) -> Result<Vec<String>> {
    let patch = viewport.resample_patch(zone, SEARCH_DIGIT_PIXELS / digit_height)?;
    let pyramid = Pyramid::new(patch.to_grey()?, 0.0);
    let mut rows = Vec::new();
    for is_dark in [false, true] {
        rows.extend(pyramid.rows(0, is_dark)?.into_iter().filter(|row| {
            row.contrast >= MIN_LINE_CONTRAST
                && row.area.width() >= MIN_LINE_WIDTH * row.area.height()
                && row.stands_on_its_ground(pyramid.full_size(), is_dark)
        }));
    }
    rows.sort_by(|a, b| b.area.height().total_cmp(&a.area.height()));
    let areas = rows.iter().take(MAX_LINE_COUNT).map(|row| patch.to_units(row.area));
    areas.map(|area| TextCrop::new(viewport, area)?.recognise_text()).collect()
}
