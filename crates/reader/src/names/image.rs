//! Recognises the name in the pixels above a stack.

use std::hash::{DefaultHasher, Hasher};

use super::region::{self, NameRegion};
use super::text::NameText;
use crate::profile::{Profiles, Vocabulary};
use vision::recogniser::Recogniser;
use vision::{Colour, Patch, Plane, Point, Rect, Result};

/// The crops that are read: their margins beside, above and below the capitals, in capitals' heights.
/// The network errs differently in each.
const MARGINS: [[f32; 3]; 4] =
    [[0.35, 0.2, 0.34], [0.3, 0.3, 0.36], [0.45, 0.24, 0.44], [0.4, 0.36, 0.44]];
/// The maximum distance of a name's first and last letter from the ends of its region, in capital
/// heights.
const MAX_END_GAP: f32 = 0.72;
/// The columns and rows at which a line's colour is sampled, and the fraction of them that is solid
/// ink.
const INK_SAMPLES: [usize; 2] = [48, 8];
const INK_FRACTION: f32 = 0.1;

/// The pixels above one stack. Its units are the heights of the stack's digits.
#[derive(Debug)]
pub struct NameImage {
    patch: Patch,
    /// The possible centres of the stack.
    stacks: Vec<Point>,
}

/// The content of a plate's name line.
#[derive(Clone, Debug, PartialEq)]
pub enum NameLine {
    Name(NameText),
    /// An action word, or something illegible.
    Hidden,
    /// No text.
    Blank,
}

impl NameImage {
    pub(super) fn new(patch: Patch, stacks: Vec<Point>) -> Self {
        Self { patch, stacks }
    }

    /// A hash of the pixels.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write(self.patch.as_bytes());
        hasher.finish()
    }

    /// Takes a few milliseconds, so it must not run on the capture thread.
    pub fn read(&self, profiles: &Profiles) -> NameLine {
        self.try_read(&profiles.vocabulary).unwrap_or(NameLine::Hidden)
    }

    fn try_read(&self, words: &Vocabulary) -> Result<NameLine> {
        let grey = self.patch.to_grey()?;
        let rows = region::find_name_rows(&self.patch, &grey, &self.stacks)?;
        let mut texts = Vec::new();
        for region in region::find_name_regions(&self.patch, &grey, &rows) {
            let text = self.recognise_region(&grey, region)?;
            log::debug!("{region:?} over {:?}: {text:?}", self.stacks);
            let Some(text) = text else { continue };
            let ink = self.measure_ink_colour(region);
            if words.replaces_name(text.get_best_spelling())
                || words.action_colours.iter().any(|margin| margin.contains(ink))
            {
                return Ok(NameLine::Hidden);
            }
            texts.push(text);
        }
        Ok(match texts.into_iter().max_by(|a, b| a.compute_score().total_cmp(&b.compute_score())) {
            Some(text) => NameLine::Name(text),
            None if rows.is_empty() => NameLine::Blank,
            None => NameLine::Hidden,
        })
    }

    /// `None` unless letters fill `region` from end to end.
    fn recognise_region(&self, grey: &Plane, region: NameRegion) -> Result<Option<NameText>> {
        let area = self.patch.to_pixels(region.area);
        let mut crops = Vec::new();
        for [beside, above, below] in
            MARGINS.map(|margins| margins.map(|margin| margin * area.height()))
        {
            let zone = Rect { top: area.top - above, bottom: area.bottom + below, ..area }
                .inflate(beside, 0.0);
            let line = grey
                .crop_and_map(zone, |value| if region.is_dark { u8::MAX - value } else { value });
            let (scores, characters) = Recogniser::shared()?.score_line(&line)?;
            let left = grey.to_index_ranges(zone).0.start as f32;
            let ends = characters.first().zip(characters.last());
            let end_gap = ends
                .map(|(first, last)| (left + first.x - area.left).max(area.right - left - last.x));
            if crops.is_empty() && end_gap.is_none_or(|gap| gap > MAX_END_GAP * area.height()) {
                return Ok(None);
            }
            crops.push(scores);
        }
        Ok(NameText::from_crops(&crops))
    }

    fn measure_ink_colour(&self, region: NameRegion) -> Colour {
        let [across, down] = INK_SAMPLES;
        let mut colours: Vec<Colour> = self.patch.sample_grid(region.area, across, down).collect();
        colours.sort_by(|a, b| a.value().total_cmp(&b.value()));
        let fraction = if region.is_dark { INK_FRACTION } else { 1.0 - INK_FRACTION };
        colours[(fraction * colours.len() as f32) as usize]
    }
}
