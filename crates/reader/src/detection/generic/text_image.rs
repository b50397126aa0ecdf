//! The text in a image, read by the recogniser wherever it stands.

use std::ops::Range;

use crate::scored::Scored;
use poker::printed::PrintedAmount;
use vision::recogniser::{Character, Recogniser};
use vision::text::rows::{Pyramid, Row, is_above};
use vision::{Patch, Plane, Point, Rect, Result};

/// The most rows that are read in one image. It bounds the time that a busy desktop takes.
const MAX_ROWS: usize = 500;
/// The longest row that is read. This and all lengths here are in digit heights.
const LONGEST_ROW: f32 = 16.0;
/// The least contrast of a row that stands neither above nor below another.
const MIN_LONE_CONTRAST: u8 = 45;
/// The margins of a row's crop, across and down, and those of the second crop that confirms an amount.
const MARGINS: Point = Point::new(0.5, 0.3);
const WIDE_MARGINS: Point = Point::new(1.1, 0.42);
/// Characters whose centres are further apart belong to different phrases.
const PHRASE_GAP: f32 = 1.7;
/// How far a character's ink reaches to either side of its centre.
const HALF_GLYPH: f32 = 0.36;
/// The least probability of each digit in the worse of an amount's two readings, and in the better.
const MIN_PROBABILITIES: [f32; 2] = [0.5, 0.85];
/// The probability from which a point is told from a comma.
const CLEAR_MARK: f32 = 0.85;

/// Part of a frame, with what is written on it. All places are in the patch's units.
pub(crate) struct TextImage<'net> {
    pub patch: Patch,
    pub grey: Plane,
    pub phrases: Vec<Phrase>,
    pub recogniser: &'net Recogniser,
}

/// Characters that stand together.
#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    /// As high as its digits.
    pub area: Rect,
    /// Their `x` is in units too.
    pub characters: Vec<Character>,
    pub is_dark: bool,
    pub contrast: u8,
}

impl Phrase {
    pub fn text(&self) -> String {
        self.characters.iter().map(|character| character.value).collect()
    }

    pub fn height(&self) -> f32 {
        self.area.height()
    }

    /// All of it as an amount, or all up to a second one in brackets.
    pub fn whole_amount(&self) -> Option<PrintedAmount> {
        let bracket = self.characters.iter().position(|character| character.value == '(');
        parse(&self.characters[..bracket.unwrap_or(self.characters.len())])
    }

    /// Its longest run of whole words that is an amount. A caption's colon ends a word too,
    /// as do the signs that the edge of a chip passes for.
    pub fn amount_within(&self) -> Option<Range<usize>> {
        let is_break = |at: usize| " :_-=*@#&'\"".contains(self.characters[at].value);
        let count = self.characters.len();
        let starts = (0..count).filter(|&at| !is_break(at) && (at == 0 || is_break(at - 1)));
        let ends = |start| (start + 1..=count).filter(|&end| end == count || is_break(end));
        (starts.flat_map(|start| ends(start).map(move |end| start..end)))
            .filter(|words| parse(&self.characters[words.clone()]).is_some())
            .max_by_key(|words| words.len())
    }

    /// The longest end of it that is an amount.
    pub fn amount_at_end(&self) -> Option<Range<usize>> {
        let count = self.characters.len();
        let is_in_amount = |sign: char| {
            sign.is_ascii_digit() || " .,$€£".contains(sign) || sign == char::REPLACEMENT_CHARACTER
        };
        let last_digit = self.characters.iter().rposition(|one| one.value.is_ascii_digit())?;
        let before = self.characters[..last_digit].iter().rposition(|one| !is_in_amount(one.value));
        let start = before.map_or(0, |at| at + 1);
        let start = (start..count).find(|&at| self.characters[at].value != ' ')?;
        parse(&self.characters[start..]).map(|_| start..count)
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        let reach = HALF_GLYPH * self.height();
        let (mut area, count) = (self.area, self.characters.len());
        let characters = self.characters[range.clone()].to_vec();
        if let (Some(first), Some(last)) = (characters.first(), characters.last()) {
            area.left = if range.start == 0 { area.left } else { first.x - reach };
            area.right = if range.end == count { area.right } else { last.x + reach };
        }
        Self { area, characters, ..*self }
    }

    pub fn move_by(&mut self, by: Point) {
        self.area = self.area.translate(by);
        self.characters.iter_mut().for_each(|character| character.x += by.x);
    }

    /// About how many of its characters are right, and one more if it is an amount.
    fn score(&self) -> f32 {
        let known = self.characters.iter().filter(|one| one.value != char::REPLACEMENT_CHARACTER);
        known.map(|character| character.probability).sum::<f32>()
            + f32::from(self.whole_amount().is_some())
    }
}

fn parse(characters: &[Character]) -> Option<PrintedAmount> {
    let sign = |character: &Character| match character.value {
        '.' | ',' if character.probability < CLEAR_MARK => '·',
        sign => sign,
    };
    PrintedAmount::parse(&characters.iter().map(sign).collect::<String>())
}

/// That of the least certain digit, letter or currency sign.
fn probability(characters: &[Character]) -> f32 {
    let signs = characters.iter().filter(|character| !" .,".contains(character.value));
    signs.map(|character| character.probability).fold(1.0, f32::min)
}

impl<'net> TextImage<'net> {
    /// Reads the rows whose digits are within `heights`, in units.
    pub fn read(patch: Patch, heights: Range<f32>, recogniser: &'net Recogniser) -> Result<Self> {
        let grey = patch.to_grey()?;
        let pyramid = Pyramid::new(grey.clone(), heights.end * patch.scale);
        let mut image = Self { patch, grey, phrases: Vec::new(), recogniser };
        let mut phrases = Vec::new();
        for (row, is_dark) in image.rows(&pyramid, heights)? {
            phrases.extend(image.phrases_in(&row, is_dark)?);
        }
        // Two levels of the pyramid can find the same text, or parts of it.
        phrases.sort_by(|a, b| b.score().total_cmp(&a.score()));
        for phrase in phrases {
            let core = phrase.area.inflate(-0.2 * phrase.height(), -0.3 * phrase.height());
            if !image.phrases.iter().any(|better| better.area.overlaps(core)) {
                image.phrases.push(phrase);
            }
        }
        for phrase in &image.phrases {
            log::trace!("{:?} at {:?}, dark {}", phrase.text(), phrase.area, phrase.is_dark);
        }
        Ok(image)
    }

    /// The rows that deserve reading, likeliest first, each with whether its ink is dark.
    fn rows(&self, pyramid: &Pyramid, heights: Range<f32>) -> Result<Vec<(Row, bool)>> {
        let mut rows = Vec::new();
        for (level, is_dark) in (0..pyramid.levels()).flat_map(|at| [(at, false), (at, true)]) {
            let may_be_text = |row: &Row| {
                heights.contains(&(row.area.height() / self.patch.scale))
                    && (0.3..=LONGEST_ROW).contains(&(row.area.width() / row.area.height()))
                    && row.stands_on_its_ground(&self.grey, is_dark)
            };
            let found = pyramid.rows(level, is_dark)?.into_iter().filter(may_be_text);
            rows.extend(found.map(|row| (row, is_dark)));
        }
        let score = |row: &Row| f32::from(row.contrast) * row.area.height().sqrt();
        rows.sort_by(|a, b| score(&b.0).total_cmp(&score(&a.0)));
        rows.truncate(8 * MAX_ROWS);
        let is_stacked = |(row, is_dark): &(Row, bool)| {
            rows.iter().any(|(other, is_other_dark)| {
                is_dark == is_other_dark
                    && (is_above(other.area, row.area) || is_above(row.area, other.area))
            })
        };
        let (stacked, mut lone): (Vec<_>, Vec<_>) = rows.iter().cloned().partition(is_stacked);
        lone.retain(|(row, _)| row.contrast >= MIN_LONE_CONTRAST);
        let stacked = stacked.into_iter().take(2 * MAX_ROWS / 3);
        Ok(stacked.chain(lone).take(MAX_ROWS).collect())
    }

    /// `area` and the characters' places are in pixels.
    fn recognise(&self, area: Rect, margins: Point, is_dark: bool) -> Result<Vec<Character>> {
        let crop = area.inflate(margins.x * area.height(), margins.y * area.height());
        let line =
            self.grey.crop_and_map(crop, |value| if is_dark { u8::MAX - value } else { value });
        let mut characters =
            self.recogniser.recognise_text(line.pixels(), line.width(), line.height())?;
        let left = self.grey.to_index_ranges(crop).0.start as f32;
        characters.iter_mut().for_each(|character| character.x += left);
        Ok(characters)
    }

    fn phrases_in(&self, row: &Row, is_dark: bool) -> Result<Vec<Phrase>> {
        let height = row.area.height();
        let phrase = |mut characters: Vec<Character>| {
            let (first, last) = (characters.first()?.x, characters.last()?.x);
            let reach = Rect { left: first, right: last, ..row.area }.inflate(0.25 * height, 0.0);
            let ink = row.glyphs.iter().copied().filter(|glyph| glyph.overlaps(reach));
            let ink = ink.fold(reach, Rect::union).clamp_to(reach.inflate(0.35 * height, 0.0));
            for character in &mut characters {
                character.x = self.patch.point_to_units(Point::new(character.x, 0.0)).x;
            }
            Some(Phrase {
                area: self.patch.to_units(ink),
                characters,
                is_dark,
                contrast: row.contrast,
            })
        };
        let characters = self.recognise(row.area, MARGINS, is_dark)?;
        Ok(split(&characters, height).into_iter().filter_map(phrase).collect())
    }

    /// The amount that `phrase` is, if a crop of another size reads the same.
    pub fn amount(&self, phrase: &Phrase) -> Result<Option<Scored<PrintedAmount>>> {
        let Some(amount) = phrase.whole_amount() else { return Ok(None) };
        let area = self.patch.to_pixels(phrase.area);
        let mut again = self.recognise(area, WIDE_MARGINS, phrase.is_dark)?;
        // What stands beside the amount matters only if it is one of its digits.
        again.retain(|character| {
            character.value.is_ascii_digit() && character.probability > MIN_PROBABILITIES[0]
                || (area.left..area.right).contains(&character.x)
        });
        let again = Phrase { characters: again, ..phrase.clone() };
        let is_same = again
            .whole_amount()
            .is_some_and(|other| (other.amount, other.unit) == (amount.amount, amount.unit));
        let (first, second) = (probability(&phrase.characters), probability(&again.characters));
        log::debug!("amount {:?} {first}, again {:?} {second}", phrase.text(), again.text());
        let [worse, better] = MIN_PROBABILITIES;
        let is_clear = is_same && first.min(second) >= worse && first.max(second) >= better;
        Ok(is_clear.then(|| Scored::from_score(amount, first.min(second), worse)))
    }

    /// Whether something lies over an end of `phrase`, or within `reach` digit heights of it.
    pub fn is_cut_by_cover(&self, phrase: &Phrase, reach: f32) -> bool {
        vision::text::is_line_occluded(&self.grey, self.patch.to_pixels(phrase.area), reach, false)
    }

    /// With `by` added to all its places.
    pub fn moved(mut self, by: Point) -> Self {
        self.patch.origin = self.patch.origin + by;
        self.phrases.iter_mut().for_each(|phrase| phrase.move_by(by));
        self
    }

    pub fn shows(&self, zone: Rect) -> bool {
        self.patch.bounds_in_units().contains_rect(zone)
    }
}

/// The stretches with no wide gap, without spaces at their ends.
fn split(characters: &[Character], height: f32) -> Vec<Vec<Character>> {
    let mut phrases: Vec<Vec<Character>> = Vec::new();
    let mut last_x = f32::MIN;
    for &character in characters {
        if character.value != ' ' {
            if character.x - last_x > PHRASE_GAP * height {
                phrases.push(Vec::new());
            }
            last_x = character.x;
        }
        phrases.last_mut().into_iter().for_each(|phrase| phrase.push(character));
    }
    for phrase in &mut phrases {
        while phrase.pop_if(|last| last.value == ' ').is_some() {}
    }
    phrases
}
