//! The candidate spellings of a name, with their probabilities.

use std::collections::BTreeSet;

use super::letters;
use vision::spellings::LineScores;

/// The number of candidate spellings from each crop.
const SPELLINGS_PER_CROP: usize = 24;
/// The minimum likelihood of the best spelling. Below it the line is not text, or is partly
/// occluded.
const MIN_LIKELIHOOD: f64 = 0.01;
/// A spelling with a lower probability is discarded.
const MIN_SPELLING_PROBABILITY: f64 = 0.001;
/// The likelihood from which a spelling is accepted without a known name to confirm it.
const MIN_CONFIDENT_LIKELIHOOD: f64 = 0.985;

/// A recognised name.
#[derive(Clone, Debug, PartialEq)]
pub struct NameText {
    /// Sorted by descending probability, and never empty. The probabilities sum to 1.
    spellings: Vec<(String, f64)>,
    /// The sum of the likelihoods before normalisation. It is low if the crops disagree.
    agreement: f64,
}

impl NameText {
    /// A spelling's likelihood is the geometric mean of those in the crops.
    pub(super) fn from_crops(crops: &[LineScores]) -> Option<Self> {
        let texts: BTreeSet<String> =
            crops.iter().flat_map(|crop| crop.decode_top_candidates(SPELLINGS_PER_CROP)).collect();
        let scored = |text: String| {
            let product: f64 = crops.iter().map(|crop| crop.compute_likelihood(&text)).product();
            (text, product.powf((crops.len() as f64).recip()))
        };
        Self::new(texts.into_iter().map(scored).collect())
    }

    pub(super) fn new(mut spellings: Vec<(String, f64)>) -> Option<Self> {
        spellings.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (best, likelihood) = spellings.first()?;
        if *likelihood < MIN_LIKELIHOOD || best.trim().is_empty() {
            return None;
        }
        let agreement: f64 = spellings.iter().map(|(_, likelihood)| likelihood).sum();
        spellings.iter_mut().for_each(|(_, probability)| *probability /= agreement);
        spellings.retain(|(_, probability)| *probability >= MIN_SPELLING_PROBABILITY);
        Some(Self { spellings, agreement })
    }

    /// The most probable spelling, which may be wrong.
    pub fn get_best_spelling(&self) -> &str {
        self.spellings.first().map_or("", |(text, _)| text)
    }

    /// The best spelling, if it is nearly certain. That is rare for a name with `I` or `l`.
    pub fn get_confident_spelling(&self) -> Option<&str> {
        let (text, probability) = self.spellings.first()?;
        let is_plain = text.is_ascii() && letters::strip_ellipsis(text).is_none();
        (is_plain && probability * self.agreement >= MIN_CONFIDENT_LIKELIHOOD).then_some(text)
    }

    /// Whether `name` is among the candidate spellings.
    pub fn could_be(&self, name: &str) -> bool {
        self.sum_probabilities(&letters::as_recognised(name), letters::normalise_shape) > 0.0
    }

    /// The total probability of the spellings that equal `recognised`, whole or truncated, after
    /// `normalise` has been applied to both.
    pub(super) fn sum_probabilities(&self, recognised: &str, normalise: fn(&str) -> String) -> f64 {
        let name = normalise(recognised);
        let shows_name = |spelling: &str| {
            normalise(spelling) == name
                || letters::strip_ellipsis(spelling)
                    .is_some_and(|start| name.starts_with(&normalise(start)))
        };
        self.spellings
            .iter()
            .filter(|(text, _)| shows_name(text))
            .map(|(_, probability)| probability)
            .sum()
    }

    pub(super) fn spellings(&self) -> impl Iterator<Item = &str> {
        self.spellings.iter().map(|(text, _)| text.as_str())
    }

    pub(super) fn agreement(&self) -> f64 {
        self.agreement
    }

    /// Ranks two readings of one plate. The longer wins, because a part of a name may be another
    /// player's name.
    pub(super) fn compute_score(&self) -> f64 {
        let known = self
            .get_best_spelling()
            .chars()
            .filter(|&letter| letter != char::REPLACEMENT_CHARACTER);
        known.count() as f64 - 1.0 + self.agreement
    }
}
