//! The words on a table. `config/words.toml` explains each list.

use poker::printed::PrintedAmount;
use serde::Deserialize;
use vision::HsvRange;

/// The minimum similarity of a text to a known word, from 0 to 1. It allows one misread letter in
/// five.
const MIN_SIMILARITY: f64 = 0.79;

/// Groups of letters that the recogniser confuses, or that differ only in accents. Each maps to the
/// first of its group.
const HOMOGLYPHS: [&str; 16] = [
    "aàáâãäåа",
    "bвь",
    "cçс",
    "eèéêëе",
    "hн",
    "kк",
    "l1iíî|!",
    "mм",
    "nñ",
    "o0óôõöøо",
    "pр",
    "s5",
    "tт",
    "uùúü",
    "xх",
    "yу",
];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    pub all_in: Words,
    pub sitting_out: Words,
    pub other_states: Words,
    pub empty_seat: Words,
    pub pot: Words,
    pub total: Words,
    pub fold: Words,
    pub check_or_call: Words,
    pub bet_or_raise: Words,
    pub in_place_of_name: Words,
    pub action_colours: Vec<HsvRange>,
    pub bet_sizes: Words,
    pub two_seats: Words,
    pub three_seats: Words,
}

impl Vocabulary {
    /// The seat count that a window title implies, if it is two or three.
    pub fn parse_seat_count(&self, title: &str) -> Option<usize> {
        [(&self.two_seats, 2), (&self.three_seats, 3)]
            .into_iter()
            .find(|(words, _)| words.is_in(title))
            .map(|(_, count)| count)
    }

    pub fn is_pot_caption(&self, text: &str) -> bool {
        self.pot.is_in(text) || self.total.is_in(text)
    }

    pub fn is_action_caption(&self, text: &str) -> bool {
        [&self.fold, &self.check_or_call, &self.bet_or_raise].iter().any(|words| words.is_in(text))
    }

    /// Whether `text` is what a plate shows for a moment in place of a name. It allows no misreading, since
    /// players have names such as `Folds`.
    pub fn replaces_name(&self, text: &str) -> bool {
        let with_amount =
            text.rsplit_once([' ', ':']).filter(|(_, last)| PrintedAmount::parse(last).is_some());
        let text = normalise_text(with_amount.map_or(text, |(words, _)| words));
        let actions = [&self.fold, &self.check_or_call, &self.bet_or_raise, &self.in_place_of_name];
        actions
            .into_iter()
            .chain([&self.all_in, &self.other_states])
            .any(|words| words.0.contains(&text))
    }
}

/// Synonyms, stored in normalised form.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Words(Vec<String>);

impl From<Vec<String>> for Words {
    fn from(words: Vec<String>) -> Self {
        Self(
            words.iter().map(|word| normalise_text(word)).filter(|word| !word.is_empty()).collect(),
        )
    }
}

impl Words {
    /// Whether all of `text` is one of them.
    pub fn has(&self, text: &str) -> bool {
        let text = normalise_text(text);
        self.0.iter().any(|word| strsim::normalized_levenshtein(word, &text) >= MIN_SIMILARITY)
    }

    /// Whether any word of `text` is one of them.
    pub fn is_in(&self, text: &str) -> bool {
        self.has(text) || text.split([' ', '/', ':']).any(|word| self.has(word))
    }
}

/// Keeps the letters and digits, in lower case, and maps homoglyphs to one letter.
fn normalise_text(text: &str) -> String {
    let first_homoglyph = |letter: char| {
        let group = HOMOGLYPHS.iter().find(|group| group.contains(letter));
        group.and_then(|group| group.chars().next()).unwrap_or(letter)
    };
    text.to_lowercase()
        .chars()
        .map(first_homoglyph)
        .filter(|letter| letter.is_alphanumeric())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_known_when_slightly_misread() {
        let words = Words::from(["All In", "Står över", "Банк"].map(String::from).to_vec());
        for text in ["ALL-IN", "AII ln", "Star over", "Stàr övcr", "Бaнк:"] {
            assert!(words.has(text), "{text}");
        }
        for text in ["", "All", "1111", "Starter"] {
            assert!(!words.has(text), "{text}");
        }
    }
}
