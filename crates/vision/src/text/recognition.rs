//! Recognises the glyphs of a line, and the separators between them.
//!
//! Points and commas are one or two pixels, too small to match by shape. So a line is segmented by
//! its upper rows, where they leave a gap, and each gap that is wide enough is then searched for
//! one.

use super::TextLine;
use super::segmentation::Segment;
use crate::glyph::{GlyphBank, GlyphMatch, Ink, MatchThresholds};
use crate::{Point, Rect, compute_median};

/// The placeholder for a glyph that matches no reference.
const UNKNOWN: char = '?';
/// The placeholder for a mark that is either a point or a comma.
const AMBIGUOUS_MARK: char = '·';

/// The fraction of a reference image's height that its centred digit fills.
const DIGIT_HEIGHT_FRACTION: f32 = 2.0 / 3.0;
/// The maximum offset of a glyph's top and base from those of its line, beyond a subpixel margin.
/// All lengths in this file are in digit heights.
const ALIGNMENT_TOLERANCE: f32 = 0.07;
/// The minimum gap between two glyph cells for a mark, and for a space.
const MARK_GAP: f32 = 0.13;
const SPACE_GAP: f32 = 0.22;

/// The minimum ink along the base serif of a 1, as a fraction of the line's peak.
const MIN_FOOT_INK: f32 = 0.55;
/// How far the cell of a 1 overlaps its neighbour in a font with a narrow 1.
const NARROW_ONE_OVERLAP: f32 = 0.08;
/// A column with less than this fraction of ink is a break between two strokes.
const MAX_BREAK_INK: f32 = 0.35;

/// One character of a line.
#[derive(Clone, Copy, Debug)]
struct RecognisedGlyph {
    character: char,
    /// `None` for a mark, a space or an unknown glyph.
    confidence: Option<f32>,
    /// In the plane's pixels: the glyph's advance width by the digit height.
    cell: Rect,
}

/// The recognised characters of a line.
#[derive(Clone, Debug, Default)]
pub struct RecognisedText(Vec<RecognisedGlyph>);

impl RecognisedText {
    pub fn to_plain_string(&self) -> String {
        self.0.iter().map(|letter| letter.character).collect()
    }

    /// The minimum confidence of its glyphs.
    pub fn confidence(&self) -> f32 {
        self.0.iter().filter_map(|letter| letter.confidence).fold(1.0, f32::min)
    }

    /// The union of its glyph cells. Unlike the ink, this is centred when the text is.
    pub fn area(&self) -> Rect {
        self.0.iter().map(|letter| letter.cell).reduce(Rect::union).unwrap_or_default()
    }

    /// The cell of each character other than a space.
    pub fn glyph_areas(&self) -> impl Iterator<Item = Rect> {
        self.0.iter().filter(|letter| letter.character != ' ').map(|letter| letter.cell)
    }

    /// The fraction of its glyphs, by width, that are recognised.
    pub fn recognised_fraction(&self) -> f32 {
        let width = |counts: fn(&&RecognisedGlyph) -> bool| {
            self.0.iter().filter(counts).map(|letter| letter.cell.width()).sum::<f32>()
        };
        let known = width(|letter| letter.confidence.is_some());
        known / (known + width(|letter| letter.character == UNKNOWN)).max(1.0)
    }

    /// Splits the text into runs of whole words that have no unknown glyph and no gap wider than a
    /// space.
    pub fn split_phrases(&self) -> Vec<Self> {
        let mut phrases: Vec<Self> = vec![Self::default()];
        for word in self.0.split_inclusive(|letter| letter.character == ' ') {
            let is_known = word.iter().all(|letter| letter.character != UNKNOWN);
            if let Some(phrase) = phrases.last_mut().filter(|_| is_known) {
                phrase.0.extend(word);
            }
            if !is_known
                || word.last().is_some_and(|last| {
                    last.character == ' ' && last.cell.width() > 0.7 * last.cell.height()
                })
            {
                phrases.push(Self::default());
            }
        }
        for phrase in &mut phrases {
            phrase.0.pop_if(|letter| letter.character == ' ');
        }
        phrases.retain(|phrase| !phrase.0.is_empty());
        phrases
    }
}

impl<'plane> TextLine<'plane> {
    pub fn recognise_text(
        self,
        bank: &GlyphBank<char>,
        strictness: MatchThresholds,
    ) -> RecognisedText {
        self.insert_marks(&self.label_segments(&self.segment_glyphs(bank, strictness), strictness))
    }

    /// Returns the ink of each segmented glyph, with the vertical margins of a reference image.
    pub fn extract_glyphs(
        self,
        bank: &GlyphBank<char>,
        strictness: MatchThresholds,
    ) -> Vec<Ink<'plane>> {
        let area =
            self.area.inflate(0.0, self.area.height() * (1.0 / DIGIT_HEIGHT_FRACTION - 1.0) / 2.0);
        let pieces = self.segment_glyphs(bank, strictness).into_iter();
        pieces
            .map(|Segment { left, right, .. }| self.crop_ink(Rect { left, right, ..area }))
            .collect()
    }

    /// Labels the segments. One that is smaller than the rest or misaligned is unknown, whatever
    /// its shape.
    fn label_segments(
        self,
        pieces: &[Segment],
        strictness: MatchThresholds,
    ) -> Vec<RecognisedGlyph> {
        let known = |piece: &Segment| {
            piece.nearest.and_then(|matched| Some((matched, matched.confidence(strictness)?)))
        };
        let cells = || pieces.iter().filter_map(known).map(|(matched, _)| matched.cell);
        let height = compute_median(cells().map(|cell| DIGIT_HEIGHT_FRACTION * cell.height()))
            .unwrap_or(self.area.height());
        let centre_y =
            compute_median(cells().map(|cell| cell.centre().y)).unwrap_or(self.area.centre().y);
        let is_aligned = |matched: &GlyphMatch<char>| {
            let (higher, lower) = (
                DIGIT_HEIGHT_FRACTION * matched.cell.height() - height,
                matched.cell.centre().y - centre_y,
            );
            // The larger offset of its top and its base.
            let misalignment = lower.abs() + higher.abs() / 2.0;
            // The stem of a currency sign varies in length between fonts.
            misalignment
                <= (ALIGNMENT_TOLERANCE * height + 0.4)
                    * if matched.label.is_alphanumeric() { 1.0 } else { 2.5 }
        };
        let letter = |piece: &Segment| {
            log::trace!("{:?}", piece.nearest);
            let (top, bottom) = (centre_y - height / 2.0, centre_y + height / 2.0);
            match known(piece).filter(|(matched, _)| is_aligned(matched)) {
                Some((matched, confidence)) => {
                    let width = matched.cell.width() * height
                        / (DIGIT_HEIGHT_FRACTION * matched.cell.height());
                    let cell = Rect::from_centre(
                        Point::new(matched.cell.centre().x, centre_y),
                        width,
                        height,
                    );
                    RecognisedGlyph { character: matched.label, confidence: Some(confidence), cell }
                }
                None => RecognisedGlyph {
                    character: UNKNOWN,
                    confidence: None,
                    cell: Rect::new(piece.left, top, piece.right, bottom),
                },
            }
        };
        pieces.iter().map(letter).collect()
    }

    fn insert_marks(self, glyphs: &[RecognisedGlyph]) -> RecognisedText {
        let gap = |pair: &[RecognisedGlyph]| Rect {
            left: pair[0].cell.right,
            right: pair[1].cell.left,
            ..pair[0].cell
        };
        let relative_width = |gap: Rect| gap.width() / gap.height();
        // Some client versions space their text wider or tighter than the references.
        let known_pairs =
            glyphs.windows(2).filter(|pair| pair.iter().all(|letter| letter.confidence.is_some()));
        // A narrow 1 would make every other gap look wide.
        let known_pairs = known_pairs.filter(|pair| {
            relative_width(gap(pair)) > -NARROW_ONE_OVERLAP
                || pair.iter().all(|letter| letter.character != '1')
        });
        let mut gaps: Vec<f32> = known_pairs
            .map(|pair| relative_width(gap(pair)))
            .filter(|&relative_width| relative_width < SPACE_GAP)
            .collect();
        gaps.sort_by(f32::total_cmp);
        let tracking = gaps.get(gaps.len().saturating_sub(1) / 3).copied().unwrap_or(0.0);
        let mut letters = Vec::from_iter(glyphs.first().copied());
        for pair in glyphs.windows(2) {
            let cell = gap(pair);
            let width = relative_width(cell) - tracking;
            let is_in_number = pair
                .iter()
                .all(|letter| letter.character.is_ascii_digit() || letter.character == UNKNOWN);
            let has_one = pair.iter().any(|letter| letter.character == '1');
            let mark = match is_in_number {
                true if width > MARK_GAP => self.classify_mark(cell),
                true if has_one => {
                    self.has_isolated_dot(pair[0].cell, pair[1].cell).then_some(AMBIGUOUS_MARK)
                }
                _ => None,
            };
            let mark = mark.map(|mark| {
                if pair[0].character == '1' && self.has_foot(pair[0].cell, cell) {
                    UNKNOWN
                } else {
                    mark
                }
            });
            let character = mark.or((width > SPACE_GAP).then_some(' '));
            letters.extend(character.map(|character| RecognisedGlyph {
                character,
                confidence: None,
                cell,
            }));
            letters.push(pair[1]);
        }
        RecognisedText(letters)
    }

    /// Whether a dot lies on the baseline between the centres of two cells, with no ink above it
    /// and a break on both sides. In some fonts a 1 is so narrow that its cell overlaps the gap of
    /// a mark.
    fn has_isolated_dot(self, left_cell: Rect, right_cell: Rect) -> bool {
        let (height, peak) = (left_cell.height(), f32::from(self.peak));
        let between =
            Rect { left: left_cell.centre().x, right: right_cell.centre().x, ..left_cell };
        let relative_ink = |x: usize, top: f32, bottom: f32| {
            f32::from(self.ink.max_in(Rect::new(x as f32, top, x as f32 + 1.0, bottom))) / peak
        };
        let waist = left_cell.bottom - 0.28 * height;
        let columns: Vec<usize> = self.ink.to_index_ranges(between).0.collect();
        let foot: Vec<f32> =
            columns.iter().map(|&x| relative_ink(x, waist + 0.5, left_cell.bottom + 0.5)).collect();
        (0..columns.len()).any(|index| {
            let has_break =
                |side: &[f32]| side.iter().any(|&level| level < MAX_BREAK_INK * foot[index]);
            foot[index] > MIN_FOOT_INK
                && relative_ink(columns[index], left_cell.top, waist) < MAX_BREAK_INK
                && has_break(&foot[..index])
                && has_break(&foot[index + 1..])
        })
    }

    /// Whether ink continues from the stem in `left_cell` into `gap`. In some fonts a 1 has a base
    /// serif that resembles a point.
    fn has_foot(self, left_cell: Rect, gap: Rect) -> bool {
        let foot = Rect::new(
            left_cell.centre().x + 0.1 * left_cell.height(),
            left_cell.bottom - 0.15 * left_cell.height(),
            gap.centre().x,
            left_cell.bottom + 0.5,
        );
        let column =
            |x: usize| self.ink.max_in(Rect { left: x as f32, right: x as f32 + 1.0, ..foot });
        self.ink
            .to_index_ranges(foot)
            .0
            .all(|x| f32::from(column(x)) > MIN_FOOT_INK * f32::from(self.peak))
    }

    /// Returns the mark on the baseline in `gap`, if any. A comma's ink lies lower than a point's.
    fn classify_mark(self, gap: Rect) -> Option<char> {
        let (height, middle) = (gap.height(), gap.centre().x);
        let half_width = (0.14 * height).max(0.9);
        let foot = Rect::new(
            middle - half_width,
            gap.bottom - 0.25 * height,
            middle + half_width,
            gap.bottom + 0.22 * height,
        );
        if gap.width() > 0.75 * height
            || f32::from(self.ink.max_in(Rect { bottom: gap.bottom + 0.5, ..foot }))
                < 0.25 * f32::from(self.peak)
        {
            return None;
        }
        let vertical_offset =
            (self.crop_ink(foot).compute_moments()?.centre.y - gap.bottom) / height;
        Some(if vertical_offset < -0.08 {
            '.'
        } else if vertical_offset > -0.015 {
            ','
        } else {
            AMBIGUOUS_MARK
        })
    }
}
