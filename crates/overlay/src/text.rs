//! Fits a note, name or message into a given width.

use drawing::{Fonts, TextStyle};

/// Longer input is truncated to this many characters.
const MAX_CHARACTERS: usize = 400;

/// Replaces each character that the font lacks with an ASCII equivalent, or else with `?`.
pub(super) fn replace_missing_glyphs(fonts: &Fonts, text: &str, style: TextStyle) -> String {
    let substitute = |character: char| match character {
        '`' | '‘' | '’' | '‚' => '\'',
        '“' | '”' | '„' | '«' | '»' => '"',
        '—' | '−' => '-',
        _ if character.is_whitespace() || character.is_control() => ' ',
        _ if fonts.has_glyph(character, style) => character,
        _ => '?',
    };
    text.chars().take(MAX_CHARACTERS).map(substitute).collect()
}

/// Wraps `text` to `width` at spaces, and within any word that is wider than a line.
pub(super) fn wrap_text(fonts: &Fonts, text: &str, style: TextStyle, width: f32) -> Vec<String> {
    let fits = |line: &str| fonts.measure_width(line, style) <= width;
    let mut lines: Vec<String> = Vec::new();
    for word in replace_missing_glyphs(fonts, text, style).split_whitespace() {
        if let Some(line) = lines.last_mut().filter(|line| fits(&format!("{line} {word}"))) {
            *line = format!("{line} {word}");
            continue;
        }
        let mut line = String::new();
        for character in word.chars() {
            if !fits(&format!("{line}{character}")) && !line.is_empty() {
                lines.push(std::mem::take(&mut line));
            }
            line.push(character);
        }
        lines.push(line);
    }
    lines
}

/// Keeps the first `count` lines. An ellipsis marks the truncation, and may exceed the width.
pub(super) fn truncate_lines(mut lines: Vec<String>, count: usize) -> Vec<String> {
    if count < lines.len() {
        lines.truncate(count);
        lines.last_mut().into_iter().for_each(|last| last.push('…'));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use drawing::{PaintColour, Typeface};

    const STYLE: TextStyle = TextStyle::new(Typeface::InterMedium, 10.5, PaintColour::WHITE);

    #[test]
    fn missing_glyphs_are_replaced_with_ascii() {
        let text = "`a` “b”\r\n— ロ € Jürgen блеф";
        assert_eq!(
            replace_missing_glyphs(&Fonts::new(), text, STYLE),
            "'a' \"b\"  - ? € Jürgen блеф"
        );
    }

    #[test]
    fn wrapping_keeps_all_text_within_the_width() {
        let fonts = Fonts::new();
        let text = format!("a few words and {} more", "W".repeat(60));
        let lines = wrap_text(&fonts, &text, STYLE, 100.0);
        assert!(lines.iter().all(|line| fonts.measure_width(line, STYLE) <= 100.0));
        assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        assert_eq!(truncate_lines(lines, 1), ["a few words and…"]);
    }
}
