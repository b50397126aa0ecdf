//! Parses typed tiles, such as `Red circle, blue 4-point star`.

use super::tile::{Tile, TileColor, TileShape};

/// Maximum text length in characters, twice that of six tiles with the longest names.
const MAX_TEXT_LENGTH: usize = 400;
/// Words that are ignored, as in "a four-pointed star".
const FILLERS: [&str; 8] = ["a", "an", "the", "point", "points", "pointed", "pt", "leaf"];

/// The reason why a text cannot be parsed as tiles.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TileParseError {
    #[error("the text is longer than {MAX_TEXT_LENGTH} characters")]
    TooLong,
    #[error(
        "\"{0}\" is neither a colour (red, orange, yellow, green, blue, purple, white) nor a shape (circle, square, diamond, clover, star4, star8)"
    )]
    Unknown(String),
    #[error("there are two stars: write star4 or star8, by the number of points")]
    WhichStar,
    #[error("\"cross\" could mean two shapes: write clover (round ends) or star4 (points)")]
    WhichCross,
    #[error("\"{}\" has no shape; write each tile like \"{} circle\"", .0.name(), .0.name())]
    NoShape(TileColor),
    #[error("\"{}\" has no colour; write each tile like \"red {}\"", .0.name(), .0.name())]
    NoColor(TileShape),
}

#[derive(Clone, Copy)]
enum TileTerm {
    Color(TileColor),
    Shape(TileShape),
}

/// Parses tiles, each a colour and a shape in either order. Commas between tiles are optional.
pub(crate) fn parse_tiles(text: &str) -> Result<Vec<Tile>, TileParseError> {
    if text.chars().nth(MAX_TEXT_LENGTH).is_some() {
        return Err(TileParseError::TooLong);
    }
    let mut tiles = Vec::new();
    for phrase in text.to_lowercase().split([',', ';', '&', '\n']) {
        for words in split_words(phrase).split(|&word| word == "and") {
            for pair in parse_terms(words)?.chunks(2) {
                tiles.push(combine_terms(pair[0], pair.get(1).copied())?);
            }
        }
    }
    Ok(tiles)
}

fn combine_terms(first: TileTerm, second: Option<TileTerm>) -> Result<Tile, TileParseError> {
    match (first, second) {
        (TileTerm::Color(color), Some(TileTerm::Shape(shape)))
        | (TileTerm::Shape(shape), Some(TileTerm::Color(color))) => Ok(Tile { color, shape }),
        (TileTerm::Color(color), _) => Err(TileParseError::NoShape(color)),
        (TileTerm::Shape(shape), _) => Err(TileParseError::NoColor(shape)),
    }
}

/// Splits at punctuation, around numbers, and after a colour, as in `redstar4`.
fn split_words(phrase: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut rest in phrase.split(|character: char| !character.is_alphanumeric()) {
        while let Some(first) = rest.chars().next() {
            let color =
                TileColor::ALL.map(TileColor::name).into_iter().find(|name| rest.starts_with(name));
            let change = rest.find(|character: char| character.is_numeric() != first.is_numeric());
            let (word, after) = rest.split_at(color.map(str::len).or(change).unwrap_or(rest.len()));
            words.push(word);
            rest = after;
        }
    }
    words.retain(|word| !FILLERS.contains(word));
    words
}

fn parse_terms(mut words: &[&str]) -> Result<Vec<TileTerm>, TileParseError> {
    let mut terms = Vec::new();
    loop {
        let (term, rest) = match words {
            [] => return Ok(terms),
            ["star", "4" | "four", rest @ ..]
            | ["4" | "four", "star", rest @ ..]
            | ["criss", "cross", rest @ ..] => (TileTerm::Shape(TileShape::Star4), rest),
            ["star", "8" | "eight" | "burst", rest @ ..] | ["8" | "eight", "star", rest @ ..] => {
                (TileTerm::Shape(TileShape::Star8), rest)
            }
            ["4" | "four", "clover", rest @ ..] => (TileTerm::Shape(TileShape::Clover), rest),
            [word, rest @ ..] => (parse_term(word)?, rest),
        };
        terms.push(term);
        words = rest;
    }
}

fn parse_term(word: &str) -> Result<TileTerm, TileParseError> {
    if let Some(color) = TileColor::ALL.into_iter().find(|color| color.name() == word) {
        return Ok(TileTerm::Color(color));
    }
    Ok(match word {
        "violet" => TileTerm::Color(TileColor::Purple),
        "circle" | "dot" | "disc" | "round" => TileTerm::Shape(TileShape::Circle),
        "square" | "box" => TileTerm::Shape(TileShape::Square),
        "diamond" | "rhombus" => TileTerm::Shape(TileShape::Diamond),
        "clover" | "club" | "clubs" | "flower" | "plus" => TileTerm::Shape(TileShape::Clover),
        "x" | "crisscross" => TileTerm::Shape(TileShape::Star4),
        "starburst" | "burst" | "sun" => TileTerm::Shape(TileShape::Star8),
        "star" => return Err(TileParseError::WhichStar),
        "cross" => return Err(TileParseError::WhichCross),
        _ => return Err(TileParseError::Unknown(word.into())),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn everyday_spellings_name_the_same_tiles() {
        let clean = parse_tiles("red star4, purple star8, green clover").unwrap();
        assert_eq!(clean[0], Tile { color: TileColor::Red, shape: TileShape::Star4 });
        for text in [
            "  RED Star-4;Purple_star_8 ,\r\ngreen\tclover,\r\n",
            "a red four-pointed star, a violet 8-point star and a green four-leaf clover.",
            "RedStar4 purple8star greenclub",
            "criss-cross red / starburst purple / flower green",
            "red X + purple sun + green plus",
        ] {
            assert_eq!(parse_tiles(text).as_ref(), Ok(&clean), "{text}");
        }
    }

    #[test]
    fn unclear_text_names_its_cause() {
        for (text, error) in [
            ("red star, blue circle", TileParseError::WhichStar),
            ("red cross", TileParseError::WhichCross),
            ("pink circle", TileParseError::Unknown("pink".into())),
            ("red blue circle", TileParseError::NoShape(TileColor::Red)),
            ("red circle, square, blue diamond, green", TileParseError::NoColor(TileShape::Square)),
            ("red circle and square blue clover", TileParseError::NoColor(TileShape::Clover)),
            (&"red circle ".repeat(40), TileParseError::TooLong),
        ] {
            assert_eq!(parse_tiles(text), Err(error), "{text}");
        }
        let message = parse_tiles("blue").unwrap_err().to_string();
        assert_eq!(message, "\"blue\" has no shape; write each tile like \"blue circle\"");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..Default::default() })]

        #[test]
        fn formatted_tiles_round_trip(
            hand in prop::collection::vec((select(&TileColor::ALL), select(&TileShape::ALL)), 0..8),
            within in "[ _:-]{0,2}",
            between in "[ ,;\n]{1,3}",
        ) {
            let hand: Vec<_> = hand.into_iter().map(|(color, shape)| Tile { color, shape }).collect();
            let names: Vec<_> = hand.iter().map(|tile| tile.to_string().replace(' ', &within)).collect();
            prop_assert_eq!(parse_tiles(&names.join(&between).to_uppercase()), Ok(hand));
        }

        #[test]
        fn unknown_word_is_never_ignored(before in "\\PC{0,20}", after in "\\PC{0,20}") {
            let text = format!("{before} mauve {after}");
            prop_assert!(parse_tiles(&text).is_err());
        }
    }
}
