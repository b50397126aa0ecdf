//! The likelihood of a line's spellings, from the recogniser's CTC output.
//!
//! The network gives each narrow *frame* of the line a probability for every character and for a blank.
//! A spelling's likelihood is the sum over all sequences of frames that collapse to it.

use std::collections::BTreeMap;

/// The class of a frame in which no character is centred.
pub(crate) const BLANK: usize = 0;

/// A class that is less likely than this in a frame starts no new spelling.
const MIN_PROBABILITY: f32 = 0.002;

/// The recogniser's output for one line.
pub struct LineScores<'net> {
    probabilities: Vec<f32>,
    alphabet: &'net [char],
}

/// The likelihood of a prefix, split by whether its last frame is a blank or a character.
#[derive(Clone, Copy, Default)]
struct PrefixLikelihood {
    in_blank: f64,
    in_character: f64,
}

impl PrefixLikelihood {
    fn sum(self) -> f64 {
        self.in_blank + self.in_character
    }
}

impl<'net> LineScores<'net> {
    pub(crate) fn new(probabilities: Vec<f32>, alphabet: &'net [char]) -> Self {
        Self { probabilities, alphabet }
    }

    pub(crate) fn frames(&self) -> impl Iterator<Item = &[f32]> {
        self.probabilities.chunks_exact(self.alphabet.len() + 1)
    }

    /// Returns the `count` most probable spellings, by a prefix beam search.
    pub fn decode_top_candidates(&self, count: usize) -> Vec<String> {
        let mut beam = vec![(Vec::new(), PrefixLikelihood { in_blank: 1.0, in_character: 0.0 })];
        for frame in self.frames() {
            let candidates: Vec<usize> =
                (1..frame.len()).filter(|&class| frame[class] >= MIN_PROBABILITY).collect();
            if candidates.is_empty() {
                for (_, likelihood) in &mut beam {
                    *likelihood =
                        PrefixLikelihood { in_blank: likelihood.sum(), in_character: 0.0 };
                }
                continue;
            }
            let mut next = BTreeMap::<Vec<usize>, PrefixLikelihood>::new();
            for (prefix, likelihood) in beam {
                let last = prefix.last().copied();
                for &class in &candidates {
                    let before =
                        if last == Some(class) { likelihood.in_blank } else { likelihood.sum() };
                    next.entry([&prefix[..], &[class]].concat()).or_default().in_character +=
                        before * f64::from(frame[class]);
                }
                let unextended = next.entry(prefix).or_default();
                unextended.in_blank += likelihood.sum() * f64::from(frame[BLANK]);
                unextended.in_character +=
                    last.map_or(0.0, |class| likelihood.in_character * f64::from(frame[class]));
            }
            beam = next.into_iter().collect();
            beam.sort_by(|left, right| right.1.sum().total_cmp(&left.1.sum()));
            beam.truncate(count);
        }
        let to_text =
            |classes: &[usize]| classes.iter().map(|class| self.alphabet[class - 1]).collect();
        beam.iter().map(|(classes, _)| to_text(classes)).collect()
    }

    /// Returns the probability that the line is `text`; 0 if the alphabet lacks one of its characters.
    pub fn compute_likelihood(&self, text: &str) -> f64 {
        let find_class =
            |character| Some(self.alphabet.iter().position(|&known| known == character)? + 1);
        let Some(classes) = text.chars().map(find_class).collect::<Option<Vec<_>>>() else {
            return 0.0;
        };
        // Entry `n` is the prefix of `text` that has `n` characters.
        let mut prefixes = vec![PrefixLikelihood::default(); classes.len() + 1];
        prefixes[0].in_blank = 1.0;
        for frame in self.frames() {
            for length in (0..prefixes.len()).rev() {
                let previous = prefixes[length];
                prefixes[length].in_blank = previous.sum() * f64::from(frame[BLANK]);
                let Some(last) = length.checked_sub(1) else { continue };
                let is_doubled = last > 0 && classes[last - 1] == classes[last];
                let before =
                    if is_doubled { prefixes[last].in_blank } else { prefixes[last].sum() };
                prefixes[length].in_character =
                    (previous.in_character + before) * f64::from(frame[classes[last]]);
            }
        }
        prefixes[classes.len()].sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn likelihoods_are_the_sums_over_all_sequences_of_frames() {
        let frames = [[0.2, 0.7, 0.1], [0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.25, 0.15, 0.6]];
        let scores = LineScores::new(frames.concat(), &['a', 'b']);
        let mut sums = BTreeMap::<String, f64>::new();
        for number in 0..3_usize.pow(4) {
            let mut classes: Vec<usize> =
                (0..4).map(|index| number / 3_usize.pow(index) % 3).collect();
            let factors = classes.iter().zip(frames).map(|(&class, frame)| f64::from(frame[class]));
            let probability: f64 = factors.product();
            classes.dedup();
            let text = classes.iter().map(|&class| ["", "a", "b"][class]).collect();
            *sums.entry(text).or_default() += probability;
        }
        for (text, sum) in &sums {
            assert!((scores.compute_likelihood(text) - sum).abs() < 1e-9, "{text}");
        }
        let mut ranked: Vec<String> = sums.keys().cloned().collect();
        ranked.sort_by(|left, right| sums[right].total_cmp(&sums[left]));
        assert_eq!(scores.decode_top_candidates(99)[..5], ranked[..5]);
        assert_eq!(scores.compute_likelihood("c"), 0.0);
    }
}
