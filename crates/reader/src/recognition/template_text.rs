//! Reads text with the templates of one of a skin's fonts.

use crate::profile::Font;
use crate::scored::Scored;
use crate::trace::{GlyphCrop, Trace};
use poker::printed::PrintedAmount;
use vision::text::{self, RecognisedText, TextLine};
use vision::{Patch, Plane, Rect, Result};

/// The minimum mean brightness of a line with dark ink.
const MIN_LIGHT_BACKGROUND: f32 = 110.0;
/// How far beyond a line's ends an edge counts as an occluder, in digit heights: within the last
/// glyph, and within one more.
const OCCLUSION_RANGES: [f32; 2] = [0.1, 1.1];
/// The mean brightness around a line above which its background is white.
const MIN_WHITE_BACKGROUND: f32 = 165.0;

/// A patch as upright, light ink on black.
pub(crate) struct TextPatch<'table> {
    pub ink: Plane,
    grey: Plane,
    font: &'table Font,
    digit_height: f32,
    trace: Trace<'table>,
}

impl<'table> TextPatch<'table> {
    /// `sample` is the area, in the patch's pixels, that gives the ink's brightness. Without it the
    /// ink is white.
    pub fn new(
        patch: &Patch,
        font: &'table Font,
        sample: Option<Rect>,
        trace: Trace<'table>,
    ) -> Result<Self> {
        let keys = &font.keys;
        let grey = match keys.channels {
            Some(weights) => patch.to_weighted_grey(weights),
            None => patch.to_grey()?,
        };
        let grey = if keys.slant == 0.0 { grey } else { grey.apply_shear(keys.slant)? };
        let digit_height = keys.digit_height * patch.scale;
        let middle = Rect::from_centre(grey.bounds().centre(), 2.0 * digit_height, digit_height);
        // A plate can turn light on its player's turn, so a stack's polarity is measured each time.
        let is_dark = match sample {
            Some(_) if keys.channels.is_none() => has_dark_ink(&grey, middle, keys.is_dark),
            _ => keys.is_dark,
        };
        let grey = if is_dark { grey.invert_values() } else { grey };
        let ink = text::extract_ink(
            &grey,
            digit_height,
            sample.map_or(u8::MAX, |sample| grey.max_in(sample)),
        );
        Ok(Self { ink, grey, font, digit_height, trace })
    }

    /// The lines whose ink is brighter than `level`.
    pub fn find_lines(&self, level: u8) -> Result<Vec<TextLine<'_>>> {
        self.trace.record_mask(|| self.ink.apply_threshold(level));
        text::find_lines(&self.ink, self.digit_height, level)
    }

    /// Whether an occluder overlaps an end of the part of `line` within `span`. If `is_off_centre`,
    /// the adjacent digit's position is checked too.
    pub fn is_truncated(&self, line: TextLine, span: Rect, is_off_centre: bool) -> bool {
        text::is_line_occluded(
            &self.grey,
            line.find_ink_extent(span),
            OCCLUSION_RANGES[usize::from(is_off_centre)],
            is_off_centre,
        )
    }

    /// Whether `line` is the white between the pips of a card.
    pub fn is_on_white(&self, line: TextLine) -> bool {
        self.grey.mean_in(line.area.inflate(0.0, 0.3 * line.area.height())) > MIN_WHITE_BACKGROUND
    }

    pub fn spell(&self, line: TextLine) -> RecognisedText {
        let Font { keys, bank } = self.font;
        let cut = |ink| GlyphCrop::new(&keys.glyphs, bank, ink);
        self.trace.record_attempt(|| {
            line.extract_glyphs(bank, keys.strictness).into_iter().map(cut).collect()
        });
        line.recognise_text(bank, keys.strictness)
    }
}

pub(super) fn parse_amount(text: &RecognisedText) -> Option<Scored<PrintedAmount>> {
    Some(Scored {
        value: PrintedAmount::parse(&text.to_plain_string())?,
        confidence: text.confidence(),
    })
}

/// Ink covers less area than its background, so the mean brightness in `area` approximates the
/// background.
fn has_dark_ink(grey: &Plane, area: Rect, is_dark_by_default: bool) -> bool {
    let around = area.inflate(0.0, 0.25 * area.height());
    let (background, darkest) = (grey.mean_in(around), grey.iter_row_ranges(area).flatten().min());
    let below = darkest.map_or(0.0, |&darkest| background - f32::from(darkest));
    (is_dark_by_default || background >= MIN_LIGHT_BACKGROUND)
        && below > f32::from(grey.max_in(area)) - background
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::Profiles;

    use drawing::{Canvas, Fonts, PaintColour, TextStyle, Typeface};
    use vision::{Frame, Point, Viewport};

    /// No labelled PokerStars screenshot has big blinds, K, M or pounds, so these are drawn.
    #[test]
    fn every_format_reads_at_every_size() {
        let (profiles, fonts) = (Profiles::built_in(), Fonts::new());
        let font = &profiles.skins.iter().find(|skin| skin.name == "default").unwrap().stack_font;
        let texts = [
            "1,550",
            "$2",
            "€1.60",
            "$2,09",
            "£1,204.50",
            "7,47 €",
            "12 986",
            "101.614.000",
            "14.3 BB",
            "44,6 BB",
            "22,7M",
            "850K",
        ];
        for (text, scale) in
            texts.into_iter().flat_map(|text| [0.55, 0.7, 1.0, 2.0].map(|scale| (text, scale)))
        {
            let (width, height) = ((170.0 * scale) as u32, (32.0 * scale) as u32);
            let mut drawing = Canvas::new(&fonts, (width, height), scale).unwrap();
            drawing.clear(PaintColour::from_hex(0x181818));
            drawing.draw_text(
                text,
                Point::new(10.0, 25.0),
                TextStyle::new(Typeface::OpenSans, 25.0, PaintColour::WHITE),
            );
            let frame = Frame::from_rgba(width, height, drawing.into_pixmap().take()).unwrap();
            let viewport = Viewport::new(&frame, Point::default(), scale);
            let text_patch = TextPatch::new(
                &viewport.extract_patch(viewport.bounds(), 1.0).unwrap(),
                font,
                None,
                Trace::default(),
            )
            .unwrap();
            let spelled =
                text_patch.spell(text_patch.find_lines(100).unwrap()[0]).to_plain_string();
            let value = |text: &str| {
                PrintedAmount::parse(text).map(|printed| (printed.amount, printed.unit))
            };
            assert_eq!(value(&spelled), value(text), "{text} at {scale} as {spelled}");
        }
    }
}
