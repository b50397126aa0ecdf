//! The text in a picture that may be a seat: a name over an amount, or words in their place.

use super::text_image::Phrase;
use crate::profile::{Vocabulary, Word};
use vision::text::rows::is_above;
use vision::{Point, Rect};

/// The widest line on a plate, in digit heights.
const WIDEST_LINE: f32 = 14.0;

/// The most that are kept. It bounds the search for a ring in a page full of numbers.
const MAX_PLATES: usize = 90;

/// What the lower line says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Amount,
    Word(Word),
    EmptySeat,
    Unknown,
}

/// Text that may stand at a seat.
#[derive(Clone, Debug)]
pub(crate) struct PlateText {
    pub name: Option<Phrase>,
    pub stack: Phrase,
    pub content: Content,
    /// Whether an action stands for the name, as it does for a moment on a plate, and always on a button.
    pub has_action: bool,
    /// Whether it counts without a name, as where all are painted over.
    pub needs_no_name: bool,
}

impl PlateText {
    /// Where the stack's centre is, or would be.
    pub fn centre(&self) -> Point {
        self.stack.area.centre()
    }

    pub fn area(&self) -> Rect {
        self.name.as_ref().map_or(self.stack.area, |name| name.area.union(self.stack.area))
    }

    /// Whether it would pass for a plate on its own.
    pub fn is_clear(&self) -> bool {
        // Many a badge and chip has one digit.
        let is_lone_digit = self.stack.characters.len() == 1 && self.stack.text() != "0";
        (self.name.is_some() || self.needs_no_name)
            && matches!(self.content, Content::Amount | Content::Word(_))
            && !is_lone_digit
    }

    /// How strongly it speaks for a seat.
    pub fn weight(&self) -> f32 {
        let has_sentence =
            self.name.as_ref().is_some_and(|name| name.text().split(' ').count() > 3);
        match self.content {
            // That is also what a button, or a check box with something below it, looks like.
            _ if self.is_clear() && (self.has_action || has_sentence) => 0.7,
            _ if self.is_clear() => 1.0,
            Content::EmptySeat | Content::Word(_) => 0.8,
            Content::Amount if self.stack.characters.len() > 1 => 0.3,
            Content::Amount | Content::Unknown => 0.2,
        }
    }
}

pub(crate) fn find(phrases: &[Phrase], words: &Vocabulary) -> Vec<PlateText> {
    let lines: Vec<&Phrase> =
        phrases.iter().filter(|line| line.area.width() <= WIDEST_LINE * line.height()).collect();
    let mut plates: Vec<PlateText> = Vec::new();
    for &stack in &lines {
        let is_pot =
            |line: &Phrase| line.amount_at_end().is_some() && words.is_pot_caption(&line.text());
        let above = lines.iter().filter(|name| is_above(name.area, stack.area) && !is_pot(name));
        let name = above.max_by(|a, b| a.area.bottom.total_cmp(&b.area.bottom)).copied();
        let content = content(name, stack, words);
        // An amount under the pot's caption is not a stack.
        if name.is_some_and(|name| words.pot.has(&name.text())) {
            continue;
        }
        let is_text = |line: &Phrase| line.characters.len() >= 3;
        let is_centred =
            |name: &Phrase| (name.area.centre().x - stack.area.centre().x).abs() <= stack.height();
        if content != Content::Unknown
            || name.is_some_and(|name| is_text(name) && is_text(stack) && is_centred(name))
        {
            let has_action = name
                .map(Phrase::text)
                .is_some_and(|name| words.is_action_caption(&name) || words.bet_sizes.has(&name));
            plates.push(PlateText {
                name: name.cloned(),
                stack: stack.clone(),
                content,
                has_action,
                needs_no_name: false,
            });
        }
    }
    plates.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    plates.truncate(MAX_PLATES);
    without_shared_lines(plates)
}

fn content(name: Option<&Phrase>, stack: &Phrase, words: &Vocabulary) -> Content {
    let text = stack.text();
    let both = name.map(|name| name.text() + &text);
    let digits = text.chars().filter(char::is_ascii_digit).count();
    if stack.whole_amount().is_some() {
        Content::Amount
    } else if words.all_in.has(&text) {
        Content::Word(Word::AllIn)
    } else if words.sitting_out.has(&text) {
        Content::Word(Word::SittingOut)
    } else if words.other_states.has(&text) {
        Content::Word(Word::Other)
    } else if both.is_some_and(|both| words.empty_seat.has(&both)) || words.empty_seat.has(&text) {
        Content::EmptySeat
    } else if name.is_some()
        && digits >= 2
        && !text.contains('/')
        && 2 * digits >= text.chars().count()
    {
        Content::Amount
    } else {
        Content::Unknown
    }
}

/// Of three lines, the middle one is the name of the lowest or the stack of the highest, but not both.
fn without_shared_lines(plates: Vec<PlateText>) -> Vec<PlateText> {
    let is_named_by = |lower: &PlateText, upper: &PlateText| {
        lower.name.as_ref().is_some_and(|name| name.area == upper.stack.area)
    };
    // A name can be a number too, with a bounty or a tag above it. A bounty can also be below the stack.
    let is_upper_better = |upper: &PlateText, lower: &PlateText| {
        let is_like_a_stack = lower.content == Content::Amount
            && (lower.centre().x - upper.centre().x).abs() < 0.4 * upper.stack.height()
            && lower.stack.height() > 0.9 * upper.stack.height();
        let letters =
            |name: &Phrase| name.text().chars().filter(|sign| sign.is_lowercase()).count();
        let has_real_name = upper.name.as_ref().is_some_and(|name| letters(name) >= 2);
        upper.weight() > lower.weight() || (upper.is_clear() && (has_real_name || !is_like_a_stack))
    };
    let loses = |plate: &PlateText| {
        plates.iter().any(|other| {
            (is_named_by(plate, other) && is_upper_better(other, plate))
                || (is_named_by(other, plate) && !is_upper_better(plate, other))
        })
    };
    plates.iter().filter(|plate| !loses(plate)).cloned().collect()
}
