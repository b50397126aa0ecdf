//! Segments a line into glyphs, which may touch.

use std::ops::Range;

use super::TextLine;
use crate::Rect;
use crate::glyph::{GlyphBank, GlyphMatch, MatchThresholds};

/// A column belongs to a glyph if its ink exceeds this fraction of the line's peak.
const MIN_INK_FRACTION: f32 = 0.38;
/// The valid glyph widths. These and all lengths below are in digit heights.
const GLYPH_WIDTHS: Range<f32> = 0.25..1.4;
/// How far a glyph's ink extends beyond its run. More would include the comma beside a small glyph.
const SOFT_EDGE: f32 = 0.06;

/// How much narrower than its stated width a caption may be.
const CAPTION_TOLERANCE: f32 = 0.3;

/// The minimum gap after a caption. Gaps between digits are smaller.
const MIN_CAPTION_GAP: f32 = 0.22;

/// A range of columns, and its nearest reference glyph.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub left: f32,
    pub right: f32,
    pub nearest: Option<GlyphMatch<char>>,
}

impl Segment {
    fn error(&self) -> f32 {
        self.nearest.map_or(1.0, |nearest| nearest.error)
    }
}

impl TextLine<'_> {
    /// Returns the rest of the line after its first word, such as `Pot:` or `Pot :`.
    pub fn skip_caption(self) -> Option<Self> {
        let height = self.area.height();
        let runs = self.find_ink_runs(self.area.height());
        let is_colon = |run: &Range<f32>| {
            let has_ink = |from: f32, to: f32| {
                self.is_ink(self.ink.max_in(Rect::new(
                    run.start,
                    self.area.top + from * height,
                    run.end,
                    self.area.top + to * height,
                )))
            };
            run.end - run.start < 0.45 * height + 1.0 && !has_ink(0.0, 0.15) && has_ink(0.2, 0.5)
        };
        let starts_word = |pair: &&[Range<f32>]| {
            let has_word_gap = pair[1].start - pair[0].end > 0.3 * height;
            pair[0].end - self.area.left > 1.5 * height
                && (has_word_gap || is_colon(&pair[0]))
                && !is_colon(&pair[1])
        };
        let first = runs.windows(2).find(starts_word)?;
        Some(Self { area: Rect { left: first[1].start, ..self.area }, ..self })
    }

    /// Returns the rest of the line after a caption that is `width` pixels wide.
    pub fn skip_caption_of_width(self, width: f32) -> Option<Self> {
        let (height, end) = (self.area.height(), self.area.left + width);
        let runs = self.find_ink_runs(height);
        let pair =
            runs.windows(2).find(|pair| pair[1].start >= end - CAPTION_TOLERANCE * height)?;
        // If the caption is shorter, that position is among the digits and has no gap.
        (pair[1].start - pair[0].end >= MIN_CAPTION_GAP * height)
            .then_some(Self { area: Rect { left: pair[1].start, ..self.area }, ..self })
    }

    pub(super) fn segment_glyphs(
        self,
        bank: &GlyphBank<char>,
        strictness: MatchThresholds,
    ) -> Vec<Segment> {
        let runs = self.merge_specks(self.find_ink_runs(0.72 * self.area.height()));
        let soft_edge = (SOFT_EDGE * self.area.height()).min(1.0);
        let mut pieces = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            // A glyph's soft edge extends beyond its run, up to the middle of the gap.
            let before = index
                .checked_sub(1)
                .map_or(f32::MIN, |before| runs[before].end.midpoint(run.start));
            let after = runs.get(index + 1).map_or(f32::MAX, |after| run.end.midpoint(after.start));
            pieces.extend(self.split_run(
                (run.start - soft_edge).max(before)..(run.end + soft_edge).min(after),
                bank,
                strictness,
            ));
        }
        // Rejoin the halves of an M, which meet below the rows that the runs are taken from.
        pieces.dedup_by(|next, last| {
            let is_uncertain = last.error().max(next.error()) > strictness.max_error;
            let joined = is_uncertain.then(|| self.match_segment(last.left, next.right, bank));
            joined
                .filter(|joined| joined.error() < strictness.max_error / 2.0)
                .map(|joined| *last = joined)
                .is_some()
        });
        pieces
    }

    /// Returns the column ranges that have ink in the top `depth` pixels of the line.
    fn find_ink_runs(self, depth: f32) -> Vec<Range<f32>> {
        let upper = Rect { bottom: self.area.top + depth, ..self.area };
        let columns = self.ink.to_index_ranges(upper).0;
        let mut brightest = vec![0; columns.len()];
        for row in self.ink.iter_row_ranges(upper) {
            brightest
                .iter_mut()
                .zip(row)
                .for_each(|(brightest, &value)| *brightest = value.max(*brightest));
        }
        let mut runs: Vec<Range<f32>> = Vec::new();
        for (x, _) in columns.zip(brightest).filter(|&(_, value)| self.is_ink(value)) {
            match runs.last_mut().filter(|run| run.end == x as f32) {
                Some(run) => run.end += 1.0,
                None => runs.push(x as f32..x as f32 + 1.0),
            }
        }
        runs
    }

    /// Merges each speck, such as the flag of a faint 1, into the nearer adjacent run.
    fn merge_specks(self, mut runs: Vec<Range<f32>>) -> Vec<Range<f32>> {
        let height = self.area.height();
        let is_speck = |run: &Range<f32>| {
            let rows =
                self.ink.iter_row_ranges(Rect { left: run.start, right: run.end, ..self.area });
            let inked = rows.filter(|row| row.iter().any(|&value| self.is_ink(value)));
            run.end - run.start < 0.25 * height && (inked.count() as f32) < 0.5 * height
        };
        for index in (0..runs.len()).rev() {
            let gap_after = |run_index: usize| {
                Some((runs.get(run_index + 1)?.start - runs[run_index].end, run_index))
            };
            let gaps = [index.checked_sub(1).and_then(gap_after), gap_after(index)];
            let nearer =
                gaps.into_iter().flatten().min_by(|left, right| left.0.total_cmp(&right.0));
            if let Some((_, run_index)) =
                nearer.filter(|&(gap, _)| gap < 0.25 * height && is_speck(&runs[index]))
            {
                runs[run_index].end = runs.remove(run_index + 1).end;
            }
        }
        runs
    }

    fn is_ink(self, value: u8) -> bool {
        f32::from(value) > MIN_INK_FRACTION * f32::from(self.peak)
    }

    fn match_segment(self, left: f32, right: f32, bank: &GlyphBank<char>) -> Segment {
        let height = self.area.height();
        let area = Rect { left, right, ..self.area }.inflate(0.0, 0.1 * height + 0.5);
        let fits = GLYPH_WIDTHS.contains(&((right - left) / height));
        Segment {
            left,
            right,
            nearest: fits.then(|| bank.find_nearest(self.crop_ink(area))).flatten(),
        }
    }

    /// Splits a run of touching glyphs at the cut candidates that minimise the total match error.
    fn split_run(
        self,
        run: Range<f32>,
        bank: &GlyphBank<char>,
        strictness: MatchThresholds,
    ) -> Vec<Segment> {
        let whole = self.match_segment(run.start, run.end, bank);
        if whole.error() < strictness.max_error / 2.0 {
            return vec![whole];
        }
        let cuts = [vec![run.start], self.find_cut_candidates(&run), vec![run.end]].concat();
        let mut best: Vec<(f32, Vec<Segment>)> = vec![(0.0, Vec::new())];
        for (end, &right) in cuts.iter().enumerate().skip(1) {
            let candidates = (0..end).map(|start| {
                let is_whole = end - start == cuts.len() - 1;
                let piece =
                    if is_whole { whole } else { self.match_segment(cuts[start], right, bank) };
                (best[start].0 + piece.error() * (right - piece.left), start, piece)
            });
            if let Some((cost, start, piece)) =
                candidates.min_by(|left, right| left.0.total_cmp(&right.0))
            {
                best.push((cost, [&best[start].1[..], &[piece]].concat()));
            }
        }
        best.pop().map_or_else(Vec::new, |(_, pieces)| pieces)
    }

    /// Returns the local minima of the column ink sums, with subpixel precision.
    fn find_cut_candidates(self, run: &Range<f32>) -> Vec<f32> {
        let area = Rect { left: run.start, right: run.end, ..self.area };
        let columns = self.ink.to_index_ranges(area).0;
        let mut sums = vec![0.0; columns.len()];
        for row in self.ink.iter_row_ranges(area) {
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f32::from(value).powi(2));
        }
        let clearance = 0.3 * self.area.height();
        (sums.windows(3).zip(columns.skip(1)))
            .filter(|(sums, _)| sums[1] < sums[0] && sums[1] <= sums[2])
            .map(|(sums, x)| {
                x as f32 + 0.5 + (sums[0] - sums[2]) / (2.0 * (sums[0] + sums[2] - 2.0 * sums[1]))
            })
            .filter(|x| (run.start + clearance..run.end - clearance).contains(x))
            .collect()
    }
}
