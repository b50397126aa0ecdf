//! The evidence behind a reading, for the calibration tools.

use std::cell::RefCell;

use crate::profile::TemplateLabel;
use poker::FieldId;
use vision::glyph::{GlyphBank, Ink};
use vision::{Plane, Rect};

/// How many of the nearest templates are recorded for each glyph.
const CANDIDATE_COUNT: usize = 3;

/// The intermediate results of reading one field.
#[derive(Clone, Debug, Default)]
pub struct Region {
    /// `None` for the pile in the centre, which only validates the pot.
    pub field: Option<FieldId>,
    /// In the frame's pixels.
    pub zone: Rect,
    /// The masks from which the contour boxes were taken.
    pub masks: Vec<Plane>,
    /// One for each line of text, or for each deck that was tried.
    pub attempts: Vec<Vec<GlyphCrop>>,
}

impl Region {
    /// Among the attempts that pass `test`, the one whose glyphs best match their templates. An
    /// attempt with fewer glyphs scores lower.
    pub fn find_best_attempt(&self, test: impl Fn(&[GlyphCrop]) -> bool) -> Option<&[GlyphCrop]> {
        let score = |glyphs: &[GlyphCrop]| -> f32 {
            glyphs
                .iter()
                .filter_map(|glyph| glyph.candidates.first())
                .map(|(_, error)| 0.5 - error)
                .sum()
        };
        self.attempts
            .iter()
            .map(Vec::as_slice)
            .filter(|glyphs| test(glyphs))
            .max_by(|a, b| score(a).total_cmp(&score(b)))
    }
}

/// A segmented glyph.
#[derive(Clone, Debug)]
pub struct GlyphCrop {
    /// The directory in `templates/` that it was compared with.
    pub directory: String,
    /// Light ink on black, at full contrast.
    pub image: Plane,
    /// The nearest references' labels with their errors, best first.
    pub candidates: Vec<(String, f32)>,
}

impl GlyphCrop {
    pub(crate) fn new<L: TemplateLabel, const COLUMNS: usize>(
        directory: &str,
        bank: &GlyphBank<L, COLUMNS>,
        ink: Ink,
    ) -> Self {
        let candidates = bank
            .rank_labels(ink)
            .into_iter()
            .take(CANDIDATE_COUNT)
            .map(|(label, error)| (label.name(), error));
        Self {
            directory: directory.into(),
            image: ink.to_normalised_image(),
            candidates: candidates.collect(),
        }
    }
}

/// The sink for intermediate results. In an ordinary reading it is `None`, and tracing costs
/// nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trace<'regions>(pub Option<&'regions RefCell<Vec<Region>>>);

impl Trace<'_> {
    pub fn begin_region(self, field: Option<FieldId>, zone: Rect) {
        if let Some(regions) = self.0 {
            regions.borrow_mut().push(Region { field, zone, ..Region::default() });
        }
    }

    pub fn record_mask(self, mask: impl FnOnce() -> Plane) {
        self.update_region(|region| region.masks.push(mask()));
    }

    pub fn record_attempt(self, glyphs: impl FnOnce() -> Vec<GlyphCrop>) {
        self.update_region(|region| {
            region.attempts.extend(Some(glyphs()).filter(|glyphs| !glyphs.is_empty()))
        });
    }

    fn update_region(self, change: impl FnOnce(&mut Region)) {
        if let Some(region) =
            self.0.map(RefCell::borrow_mut).as_mut().and_then(|regions| regions.last_mut())
        {
            change(region);
        }
    }
}
