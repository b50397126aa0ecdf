//! Matches a recognised name to the known players.

use std::collections::BTreeSet;

use super::letters::{
    as_recognised, normalise_case, normalise_shape, normalise_strokes, strip_ellipsis,
};
use super::text::NameText;

/// The plate may show an unknown player whose name differs in one letter. So a known name needs
/// these probabilities: with all spellings of the same shape, with `I` and `l` distinguished, and
/// letter for letter.
const MIN_SHAPE_PROBABILITY: f64 = 0.75;
const MIN_CASELESS_PROBABILITY: f64 = 0.5;
const MIN_EXACT_PROBABILITY: f64 = 0.15;
/// The minimum ratio of its probability to that of any other known name.
const MIN_LIKELIHOOD_RATIO: f64 = 10.0;
/// The minimum agreement of the crops. Below it the text is too blurred for the probabilities to be
/// reliable.
const MIN_AGREEMENT: f64 = 0.25;
/// A name that is truncated to fewer letters matches too many unknown players.
const MIN_SHORTENED_LETTERS: usize = 8;

/// All the names that a plate is compared with.
#[derive(Clone, Debug, Default)]
pub struct NameIndex {
    /// Pairs of a normalised shape and a name.
    names: BTreeSet<(Box<str>, Box<str>)>,
}

impl NameIndex {
    pub fn insert(&mut self, name: &str) {
        self.names.insert((normalise_shape(&as_recognised(name)).into(), name.into()));
    }

    /// The player whom `text` names; `None` if it may be another, known or not.
    pub fn identify(&self, text: &NameText) -> Option<&str> {
        let likelihood =
            |name| (name, text.sum_probabilities(&as_recognised(name), normalise_strokes));
        let mut candidates: Vec<_> =
            self.find_candidates(text).into_iter().map(likelihood).collect();
        candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (name, share) = candidates.pop()?;
        let recognised = as_recognised(name);
        let is_clear = text.agreement() >= MIN_AGREEMENT
            && strip_ellipsis(text.get_best_spelling())
                .is_none_or(|prefix| prefix.chars().count() >= MIN_SHORTENED_LETTERS)
            && text.sum_probabilities(&recognised, normalise_shape) >= MIN_SHAPE_PROBABILITY
            && text.sum_probabilities(&recognised, normalise_case) >= MIN_CASELESS_PROBABILITY
            && text.sum_probabilities(&recognised, str::to_owned) >= MIN_EXACT_PROBABILITY
            && candidates.last().is_none_or(|(_, rival)| share >= MIN_LIKELIHOOD_RATIO * rival);
        is_clear.then_some(name)
    }

    /// The name to report: a known player's, or else a confident spelling.
    pub fn resolve_name<'a>(&'a self, text: &'a NameText) -> Option<&'a str> {
        self.identify(text).or_else(|| self.get_unknown_name(text))
    }

    /// The spelling of `text`, if it is confident and no known name has the same shape.
    pub fn get_unknown_name<'a>(&self, text: &'a NameText) -> Option<&'a str> {
        text.get_confident_spelling()
            .filter(|spelling| self.find_by_shape(spelling).next().is_none())
    }

    /// The number of known players.
    pub fn player_count(&self) -> usize {
        self.names.len()
    }

    fn find_candidates(&self, text: &NameText) -> BTreeSet<&str> {
        text.spellings().flat_map(|spelling| self.find_by_shape(spelling)).collect()
    }

    /// The names with the shape of `spelling`, or with that prefix if `spelling` is truncated.
    fn find_by_shape<'a>(&'a self, spelling: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let start = strip_ellipsis(spelling).filter(|start| !start.is_empty());
        let (key, is_cut) = (normalise_shape(start.unwrap_or(spelling)), start.is_some());
        let from = self.names.range((key.as_str().into(), Box::default())..);
        from.take_while(
            move |(other, _)| if is_cut { other.starts_with(&key) } else { **other == *key },
        )
        .map(|(_, name)| &**name)
    }
}

impl<'a> FromIterator<&'a str> for NameIndex {
    fn from_iter<T: IntoIterator<Item = &'a str>>(names: T) -> Self {
        let mut index = Self::default();
        names.into_iter().for_each(|name| index.insert(name));
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The spellings with their likelihoods, the known names, and who it is.
    type Case = (&'static [(&'static str, f64)], &'static [&'static str], Option<&'static str>);

    #[test]
    fn a_player_is_named_only_if_no_other_fits() {
        let cases: [Case; 16] = [
            (&[("fox83", 0.97), ("fox88", 0.01)], &["fox88", "fox83", "fox833"], Some("fox83")),
            (&[("fox83", 0.97), ("fox88", 0.01)], &["fox88"], None),
            (&[("fox83", 0.8), ("fox88", 0.15)], &["fox88", "fox83"], None),
            (&[("fox83", 0.6), ("fox88", 0.35)], &["fox83"], None),
            (&[("fox83", 0.1)], &["fox83"], None),
            (&[("molly", 0.6), ("moIly", 0.3)], &["molly"], Some("molly")),
            (&[("molly", 0.6), ("moIly", 0.3)], &["moIly"], None),
            (&[("molly", 0.99)], &["molly", "moIly"], None),
            (&[("boSs", 0.6), ("boss", 0.3)], &["boss"], Some("boss")),
            (&[("KOPOBA", 0.99)], &["КОРОВА"], Some("КОРОВА")),
            (&[("KOPOBA", 0.99)], &["КОРОВА", "KOPOBA"], None),
            (&[("PINA", 0.99)], &["PIÑA", "PINA"], None),
            (&[("riverboat...", 0.9)], &["riverboatqueen", "river"], Some("riverboatqueen")),
            (&[("riverboat...", 0.9)], &["riverboatqueen", "riverboatking"], None),
            (&[("riv...", 0.9)], &["riverboatqueen"], None),
            (&[("river\u{fffd}", 0.9), ("river", 0.1)], &["river"], None),
        ];
        for (spellings, known, expected) in cases {
            let spellings = spellings.iter().map(|&(text, likelihood)| (text.into(), likelihood));
            let text = NameText::new(spellings.collect()).unwrap();
            let index: NameIndex = known.iter().copied().collect();
            assert_eq!(index.identify(&text), expected, "{text:?} among {known:?}");
        }
    }
}
