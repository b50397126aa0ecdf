//! Templates that are cut from the frame, and named by what the survey read there.

use std::io::Cursor;
use std::path::PathBuf;

use crate::detection::generic::text_image::Phrase;
use crate::profile::skin::FontKeys;
use crate::profile::{Files, Font, TemplateFile, TemplateLabel};
use crate::recognition::stack;
use crate::recognition::table_image::TEXT_STRIDE;
use crate::recognition::template_text::TextPatch;
use crate::trace::Trace;
use vision::glyph::Ink;
use vision::text::TextLine;
use vision::{Plane, Rect, Result, Viewport};

/// The most templates that are learned for one label in one folder.
const MAX_VARIANTS: usize = 4;
/// How far a new glyph is from the templates of its label. A nearer one adds nothing, and a further one was cut badly.
const NEW_ERRORS: std::ops::Range<f32> = 0.025..0.35;
/// The room around a line that is cut, in digit heights.
const MARGINS: [f32; 2] = [0.8, 0.39];
/// The share of a line's contrast at which its boxes are cut.
const BOX_LEVEL: f32 = 0.45;

/// A line that the survey read, as a profile's font sees it.
pub(super) struct Sample {
    /// In table units.
    pub digit_height: f32,
    pub contrast: u8,
    pub word: Plane,
    /// Empty if the line does not fall into as many glyphs as it has characters.
    pub glyphs: Vec<(char, Plane)>,
}

impl Sample {
    /// `font` only serves to cut glyphs that touch.
    pub fn of(phrase: &Phrase, viewport: Viewport, font: &Font) -> Result<Option<Self>> {
        let height = phrase.height();
        let keys = FontKeys {
            digit_height: height,
            is_dark: phrase.is_dark,
            slant: 0.0,
            channels: None,
            ..font.keys.clone()
        };
        let font = Font { keys, bank: font.bank.clone() };
        let patch = viewport.extract_patch(
            phrase.area.inflate(MARGINS[0] * height, MARGINS[1] * height),
            TEXT_STRIDE,
        )?;
        let core = patch.to_pixels(stack::get_core_area(phrase.area.centre(), height));
        let text_patch = TextPatch::new(&patch, &font, Some(core), Trace::default())?;
        let contrast = text_patch.ink.max_in(core);
        let lines = text_patch.find_lines((BOX_LEVEL * f32::from(contrast)) as u8)?;
        let Some(mut line) = lines.into_iter().find(|line| line.area.overlaps(core)) else {
            return Ok(None);
        };
        let own = patch.to_pixels(phrase.area.inflate(0.15 * height, 0.0));
        line.area = Rect { left: own.left, right: own.right, ..line.area };
        line.area = line.find_ink_extent(line.area).inflate(1.0, 0.0);
        let positions =
            phrase.characters.iter().filter(|character| !" .,".contains(character.value));
        let positions = positions
            .map(|one| (one.value, patch.to_pixels(Rect::new(one.x, 0.0, one.x, 0.0)).left));
        Ok(Some(Self {
            digit_height: line.area.height() / patch.scale,
            contrast,
            word: line.as_word().to_normalised_image(),
            glyphs: glyphs(line, &font, &positions.collect::<Vec<_>>()),
        }))
    }

    /// How far its glyphs are from the templates of their names in `font`, in all.
    pub fn error_in(&self, font: &Font) -> f32 {
        self.glyphs.iter().map(|(sign, image)| error(*sign, image, font)).sum()
    }
}

fn error(sign: char, image: &Plane, font: &Font) -> f32 {
    let ink = Ink { plane: image, area: image.bounds(), floor: 0 };
    font.bank.find_nearest_among(ink, |label| label == sign).map_or(1.0, |found| found.error)
}

/// The picture of each glyph of `line`. `positions` are the characters with their centres.
fn glyphs(line: TextLine, font: &Font, positions: &[(char, f32)]) -> Vec<(char, Plane)> {
    let inks = line.extract_glyphs(&font.bank, font.keys.strictness);
    let is_in_place =
        |(ink, (_, x)): (&Ink, &(char, f32))| (ink.area.left..ink.area.right).contains(x);
    if inks.len() != positions.len() || !inks.iter().zip(positions).all(is_in_place) {
        return Vec::new();
    }
    // The rows that spelling looks at. Further out, a plate's border can show.
    let rows = line.area.inflate(0.0, 0.1 * line.area.height() + 0.5);
    let image = |ink: &Ink| {
        Ink { area: Rect { top: rows.top, bottom: rows.bottom, ..ink.area }, ..*ink }
            .to_normalised_image()
    };
    let all = inks.iter().zip(positions).map(|(ink, &(sign, _))| (sign, image(ink)));
    all.filter(|(sign, _)| char::all().any(|known| known == *sign)).collect()
}

/// The new pictures of an adapted profile.
pub(super) struct LearnedTemplates<'files> {
    files: &'files Files<'files>,
    /// The user's `templates/`.
    root: PathBuf,
    pub templates: Vec<TemplateFile>,
}

impl<'files> LearnedTemplates<'files> {
    pub fn new(files: &'files Files<'files>, root: PathBuf) -> Self {
        Self { files, root, templates: Vec::new() }
    }

    /// Adds `plane` to `directory` under a name that is free, unless `label` has enough pictures there.
    pub fn add(&mut self, directory: &str, label: &str, plane: &Plane) {
        let path =
            |variant: usize| self.root.join(directory).join(format!("{label}.{variant}.png"));
        let is_free =
            |path: &PathBuf| !path.exists() && self.templates.iter().all(|new| new.path != *path);
        let Some(path) = (1..=MAX_VARIANTS).map(path).find(is_free) else { return };
        let (width, height) = (plane.width() as u32, plane.height() as u32);
        let mut png = Cursor::new(Vec::new());
        let grey = image::ExtendedColorType::L8;
        if image::write_buffer_with_format(
            &mut png,
            plane.pixels(),
            width,
            height,
            grey,
            image::ImageFormat::Png,
        )
        .is_ok()
        {
            self.templates.push(TemplateFile { path, png: png.into_inner() });
        }
    }

    /// Adds one picture of each glyph of `samples` that `font` does not know well: the most typical.
    pub fn add_glyphs(&mut self, directory: &str, samples: &[&Sample], font: &Font) {
        let glyphs = samples.iter().flat_map(|sample| &sample.glyphs);
        let mut glyphs: Vec<_> =
            glyphs.map(|(sign, image)| (*sign, error(*sign, image, font), image)).collect();
        glyphs.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for alike in glyphs.chunk_by(|a, b| a.0 == b.0) {
            let (sign, error, image) = alike[alike.len() / 2];
            if NEW_ERRORS.contains(&error) {
                self.add(directory, &sign.name(), image);
            }
        }
    }

    /// Whether `directory` has pictures, saved or new. A profile must not name one that has none.
    pub fn has(&self, directory: &str) -> bool {
        self.templates.iter().any(|new| new.path.starts_with(self.root.join(directory)))
            || self.files.has_templates(directory)
    }
}
