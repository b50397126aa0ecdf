//! Normalisations that map names with a similar appearance to the same text.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use vision::recogniser::Recogniser;

/// Cyrillic letters, and the Latin ones that have their shapes.
const CYRILLIC_HOMOGLYPHS: [&str; 2] = ["АВЕКМНОРСТХаеорсухё", "ABEKMHOPCTXaeopcyxë"];
/// Capitals that differ from their small letters in size alone, or nearly.
const SAME_SHAPE_CAPITALS: &str = "CKOPSUVWXZГЖЗИЙЛПЦЧШЩЫЬЭЮЯ";
/// Characters that are a single vertical stroke in many fonts.
const STROKES: [char; 2] = ['I', '|'];

/// The recogniser's best possible output for `name`. Accents outside its alphabet are dropped.
pub(super) fn as_recognised(name: &str) -> String {
    let [cyrillic, latin] = CYRILLIC_HOMOGLYPHS;
    let recognised = |letter: char| match cyrillic.chars().position(|homoglyph| homoglyph == letter)
    {
        Some(index) => latin.chars().nth(index).unwrap_or(letter),
        None if Recogniser::is_in_alphabet(letter) => letter,
        None => letter.nfd().next().unwrap_or(letter),
    };
    name.nfc().map(recognised).collect()
}

/// Removes what small text barely shows: spaces, accents, and the case of a letter such as `s`.
pub(super) fn normalise_case(recognised: &str) -> String {
    let letters = recognised.nfd().filter(|&letter| letter != ' ' && !is_combining_mark(letter));
    let small = |letter: char| {
        letter.to_lowercase().next().filter(|_| SAME_SHAPE_CAPITALS.contains(letter))
    };
    letters.map(|letter| small(letter).unwrap_or(letter)).collect()
}

/// Replaces every vertical stroke with `l`.
pub(super) fn normalise_strokes(recognised: &str) -> String {
    recognised.replace(STROKES, "l")
}

/// Applies both normalisations. Names with the same result are the most likely to be confused.
pub(super) fn normalise_shape(recognised: &str) -> String {
    normalise_case(&normalise_strokes(recognised))
}

/// The prefix of a name that the client has truncated with dots.
pub(super) fn strip_ellipsis(spelling: &str) -> Option<&str> {
    spelling.strip_suffix("..").map(|start| start.trim_end_matches('.'))
}
