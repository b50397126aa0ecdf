//! Measures and draws one line of text in an embedded font.

use ab_glyph::{Font, FontRef, GlyphId, PxScale, point};

use super::glyphs::{GlyphCache, GlyphImage};
use crate::blend::{blend_over, scale_pixel};
use crate::layers::LayerCache;
use crate::{Canvas, PaintColour, Point};

/// An embedded font. assets/README.md lists their sources.
#[derive(Clone, Copy, Debug)]
pub enum Typeface {
    InterMedium,
    InterSemiBold,
    OpenSans,
    RobotoSlab,
}

/// Every [`Typeface`], parsed, with the caches of glyphs and layers.
pub struct Fonts {
    faces: [Face; 4],
    glyphs: GlyphCache,
    pub(super) layers: LayerCache,
}

struct Face {
    font: FontRef<'static>,
    /// The results of [`find_glyph`] for ASCII, because the font's tables are slow to search.
    ascii: Vec<(GlyphId, f32)>,
}

impl Face {
    fn new(file: &'static [u8]) -> Self {
        let font = FontRef::try_from_slice(file).expect("embedded fonts are valid");
        Self { ascii: ('\0'..='~').map(|character| find_glyph(&font, character)).collect(), font }
    }

    fn get_glyph(&self, character: char) -> (GlyphId, f32) {
        self.ascii
            .get(character as usize)
            .copied()
            .unwrap_or_else(|| find_glyph(&self.font, character))
    }
}

impl Default for Fonts {
    fn default() -> Self {
        Self::new()
    }
}

impl Fonts {
    pub fn new() -> Self {
        let files: [&[u8]; 4] = [
            include_bytes!("../../../assets/fonts/Inter-Medium.otf"),
            include_bytes!("../../../assets/fonts/Inter-SemiBold.otf"),
            include_bytes!("../../../assets/fonts/OpenSans-Regular.ttf"),
            include_bytes!("../../../assets/fonts/RobotoSlab-Regular.otf"),
        ];
        Self { faces: files.map(Face::new), glyphs: GlyphCache::new(), layers: LayerCache::new() }
    }

    pub fn has_glyph(&self, character: char, style: TextStyle) -> bool {
        self.faces[style.face as usize].get_glyph(character).0 != GlyphId(0)
    }

    /// Returns the width of `text`, in the unit of the style's size.
    pub fn measure_width(&self, text: &str, style: TextStyle) -> f32 {
        let face = &self.faces[style.face as usize];
        let ems: f32 =
            text.chars().map(|character| face.get_glyph(character).1 + style.tracking).sum();
        (ems - style.tracking).max(0.0) * style.size * style.stretch
    }
}

/// The horizontal alignment of a line relative to its anchor point.
#[derive(Clone, Copy, Debug)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    face: Typeface,
    /// The height of an em.
    size: f32,
    colour: PaintColour,
    align: Align,
    /// Extra space between letters, in ems.
    tracking: f32,
    /// The horizontal scale of the glyphs; below 1 they are condensed.
    stretch: f32,
    /// A wider line is scaled down. It is never truncated, which could change a number.
    max_width: f32,
}

impl TextStyle {
    pub const fn new(face: Typeface, size: f32, colour: PaintColour) -> Self {
        Self {
            face,
            size,
            colour,
            align: Align::Left,
            tracking: 0.0,
            stretch: 1.0,
            max_width: f32::INFINITY,
        }
    }

    pub const fn with_align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub const fn with_tracking(self, tracking: f32) -> Self {
        Self { tracking, ..self }
    }

    pub const fn with_stretch(self, stretch: f32) -> Self {
        Self { stretch, ..self }
    }

    pub const fn with_max_width(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }
}

impl Canvas<'_> {
    pub fn measure_text_width(&self, text: &str, style: TextStyle) -> f32 {
        self.fonts.measure_width(text, style)
    }

    /// Draws `text` with its baseline through `anchor`, and returns its width.
    pub fn draw_text(&mut self, text: &str, anchor: Point, style: TextStyle) -> f32 {
        let natural_width = self.measure_text_width(text, style);
        let width = natural_width.min(style.max_width);
        if width <= 0.0 {
            return 0.0;
        }
        let indent = match style.align {
            Align::Left => 0.0,
            Align::Centre => width / 2.0,
            Align::Right => width,
        };
        let fonts = self.fonts;
        let face @ Face { font, .. } = &fonts.faces[style.face as usize];
        let em = style.size * self.zoom * width / natural_width;
        let height = em * font.height_unscaled() / get_units_per_em(font);
        let scale = PxScale { x: height * style.stretch, y: height };
        let start = self.origin + Point::new(anchor.x - indent, anchor.y) * self.zoom;
        // A baseline between two rows of pixels would blur every letter.
        let mut pen = point(start.x, start.y.round());
        for character in text.chars() {
            let (id, advance) = face.get_glyph(character);
            let glyph = id.with_scale_and_position(scale, pen);
            self.blend_glyph(
                &fonts.glyphs.get_or_rasterise((style.face, font), glyph),
                style.colour,
            );
            pen.x += (advance + style.tracking) * em * style.stretch;
        }
        width
    }

    fn blend_glyph(
        &mut self,
        glyph: &GlyphImage,
        PaintColour([red, green, blue, alpha]): PaintColour,
    ) {
        let (width, height) = (self.pixmap.width() as usize, self.pixmap.height() as usize);
        let pixels = self.pixmap.data_mut().as_chunks_mut().0;
        let premultiplied = scale_pixel([red, green, blue, u8::MAX], alpha);
        for &(x, y, coverage) in glyph {
            if let (Ok(x), Ok(y)) = (usize::try_from(x), usize::try_from(y))
                && x < width
                && y < height
            {
                let pixel = &mut pixels[y * width + x];
                *pixel = blend_over(scale_pixel(premultiplied, coverage), *pixel);
            }
        }
    }
}

fn get_units_per_em(font: &FontRef) -> f32 {
    font.units_per_em().unwrap_or(1000.0)
}

/// Returns the glyph of `character` and its advance in ems.
fn find_glyph(font: &FontRef, character: char) -> (GlyphId, f32) {
    let id = font.glyph_id(character);
    (id, font.h_advance_unscaled(id) / get_units_per_em(font))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn font_subsets_contain_every_character_in_use() {
        for Face { font, .. } in Fonts::new().faces {
            for character in (' '..='~').chain("£€–≈".chars()) {
                assert_ne!(font.glyph_id(character).0, 0, "{character}");
            }
        }
    }

    #[test]
    fn glyph_cache_does_not_change_rendered_text() {
        let render_text = |fonts: &Fonts, (face, size, x): (Typeface, f32, f32)| {
            let mut canvas = Canvas::new(fonts, (80, 30), 1.0).unwrap();
            canvas.draw_text(
                "11 BB",
                Point::new(x, 20.0),
                TextStyle::new(face, size, PaintColour::WHITE),
            );
            canvas.into_pixmap()
        };
        let (shared_fonts, medium) = (Fonts::new(), Typeface::InterMedium);
        let lines = [(medium, 12.0, 2.0), (medium, 12.0, 2.5), (medium, 13.0, 2.0)];
        for line in lines.into_iter().chain([(Typeface::InterSemiBold, 12.0, 2.0), lines[0]]) {
            assert!(
                render_text(&shared_fonts, line) == render_text(&Fonts::new(), line),
                "{line:?}"
            );
        }
    }

    #[test]
    fn long_line_shrinks_to_max_width() {
        let fonts = Fonts::new();
        let mut canvas = Canvas::new(&fonts, (200, 30), 1.0).unwrap();
        let style =
            TextStyle::new(Typeface::InterMedium, 20.0, PaintColour::WHITE).with_max_width(60.0);
        canvas.draw_text("101,614,000", Point::new(0.0, 20.0), style);
        let pixmap = canvas.into_pixmap();
        let has_coverage = |&x: &u32| (0..30).any(|y| pixmap.pixel(x, y).unwrap().alpha() > 0);
        assert!((57..=60).contains(&(0..200).rfind(has_coverage).unwrap()));
    }
}
