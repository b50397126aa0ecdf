//! Messages about a bad key or value, for someone who knows TOML and not Rust.

/// The minimum similarity of a name that is suggested for a word.
const MIN_SIMILARITY: f64 = 0.7;

/// Keys that any file may have, which the types that it is read into know nothing of.
const COMMON_KEYS: [&str; 2] = ["version", "extends"];

/// Pairs of a phrase of serde and its replacement.
const PHRASES: [(&str, &str); 10] = [
    ("unknown field", "unknown key"),
    ("unknown variant", "unknown value"),
    ("missing field", "missing key"),
    ("expected u8", "expected a whole number from 0 to 255"),
    ("expected i32", "expected a whole number"),
    ("expected f32", "expected a number"),
    ("expected a boolean", "expected true or false"),
    ("expected a sequence", "expected a list in [ ]"),
    ("a tuple of size", "an array of length"),
    ("wanted string or table", "expected a word in quotes"),
];

/// `message` in plain words, with the nearest of the names that it quotes as expected.
/// `source` is the file from the fault on.
pub(super) fn reword_message(message: &str, source: &str) -> String {
    let mut message = PHRASES.iter().fold(message.to_owned(), |text, (a, b)| text.replace(a, b));
    if let Some((start, _)) = message.split_once("expected struct ") {
        message = format!("{start}expected a table");
    }
    if message.starts_with("missing key") {
        return message + "; a profile states every key, unless it `extends` another";
    }
    let Some((problem, choices)) = message.rsplit_once("expected") else { return message };
    let common = COMMON_KEYS.into_iter().filter(|_| problem.starts_with("unknown key"));
    let names = choices.split(['`', '"']).skip(1).step_by(2).chain(common);
    match (find_similar_name(get_first_word(source), names), problem.strip_suffix(", ")) {
        (Some(name), Some(problem)) if problem.starts_with("unknown") => {
            format!("{problem} (did you mean `{name}`?), expected{choices}")
        }
        (Some(name), None) if problem.is_empty() => format!("{message} (did you mean `{name}`?)"),
        _ => message.clone(),
    }
}

/// The entry of `names` of which `word` is probably a misspelling.
pub fn find_similar_name<'name>(
    word: &str,
    names: impl IntoIterator<Item = &'name str>,
) -> Option<&'name str> {
    let lower = word.to_lowercase();
    (names.into_iter().filter(|&name| name != word))
        .map(|name| (strsim::jaro(&lower, name), name))
        .filter(|&(similarity, _)| similarity >= MIN_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// The message for an unparsable line that contains a homoglyph of a TOML symbol.
pub(super) fn diagnose_homoglyph(line: &str) -> Option<&'static str> {
    line.split('#').next()?.chars().find_map(|sign| match sign {
        '\u{a0}' => Some("this line has a no-break space; type a plain one in its place"),
        '“' | '”' | '‘' | '’' => {
            Some("this line has curly quotes; type straight ones in their place")
        }
        '−' | '–' => Some("this line has a dash; type a plain minus in its place"),
        _ => None,
    })
}

pub(super) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "-_".contains(letter)
}

/// The key or the string that `source` starts with.
fn get_first_word(source: &str) -> &str {
    let word = source.trim_start_matches(['"', '\'']);
    word.split(|letter| !is_in_word(letter)).next().unwrap_or_default()
}
