//! Parses amounts as the client prints them, in any locale.
//!
//! The client prints at most two decimals, so a separator before three digits groups thousands.
//! [`NumberFormat`] checks that against the other amounts on the table.

use super::amount::{Amount, Unit};

/// The maximum number of digits before the decimal mark.
const MAX_DIGITS: usize = 13;

/// The decimal separator. The other character groups thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.50`
    Point,
    /// `1.234,50`
    Comma,
}

/// A parsed amount, with what its text implies about the table's number format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrintedAmount {
    /// The parsed value.
    pub amount: Amount,
    /// The unit that its currency symbol or suffix indicates.
    pub unit: Unit,
    /// The largest error that the client's rounding may have introduced.
    pub rounding: Amount,
    /// The decimal mark that its separators imply, if any.
    decimal_mark: Option<DecimalMark>,
    ambiguity: Option<Ambiguity>,
}

/// The reason why an amount is accepted only if other amounts on the table confirm its format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ambiguity {
    /// `1.420` has a single separator, which could be a decimal mark.
    SingleSeparator,
    /// `1.42` in chips is more likely `1,420` with one digit occluded.
    FractionOfChips,
}

impl PrintedAmount {
    /// Parses text such as `1,550`, `$2`, `2,09 €`, `12 986`, `14.3 BB` and `22,7M`. `·` represents
    /// a separator that is too small to classify as a point or a comma.
    pub fn parse(text: &str) -> Option<Self> {
        let (number, unit) = split_unit(text.trim())?;
        let (number, multiplier) = match number.char_indices().last()? {
            (index, 'K' | 'k') => (number[..index].trim_end(), 1_000),
            (index, 'M') => (number[..index].trim_end(), 1_000_000),
            _ => (number, 1),
        };
        let Digits { integer_digits, decimals, marks } = Digits::split(number)?;
        let is_money = !matches!(unit, Unit::Chips | Unit::BigBlinds);
        let has_single_separator =
            marks.len() == 1 && decimals.is_empty() && !marks[0].is_whitespace();
        if (is_money && multiplier == 1 && decimals.len() == 1)
            || (has_single_separator && multiplier > 1)
        {
            return None;
        }
        let hundredths = format!("{integer_digits}{decimals:0<2}")
            .parse::<u64>()
            .ok()?
            .checked_mul(multiplier)?;
        let last_digit = 10_u64.pow(2 - decimals.len() as u32);
        let rounding = match (multiplier, unit) {
            (1, Unit::BigBlinds) => last_digit.min(10),
            (1, _) => 0,
            _ => last_digit * multiplier,
        };
        let fraction_of_chips = unit == Unit::Chips && multiplier == 1 && !decimals.is_empty();
        Some(Self {
            amount: Amount::from_hundredths(hundredths),
            unit,
            rounding: Amount::from_hundredths(rounding),
            decimal_mark: infer_decimal_mark(&marks, !decimals.is_empty())?,
            ambiguity: has_single_separator
                .then_some(Ambiguity::SingleSeparator)
                .or(fraction_of_chips.then_some(Ambiguity::FractionOfChips)),
        })
    }
}

fn split_unit(text: &str) -> Option<(&str, Unit)> {
    let signs = [('$', Unit::Dollars), ('€', Unit::Euros), ('£', Unit::Pounds)];
    let money = signs.into_iter().find_map(|(character, unit)| {
        Some((text.strip_prefix(character).or(text.strip_suffix(character))?, unit))
    });
    let (number, unit) = money
        .or(text.strip_suffix("BB").map(|number| (number, Unit::BigBlinds)))
        .unwrap_or((text, Unit::Chips));
    (number.len() < 4 * MAX_DIGITS).then(|| (number.trim(), unit))
}

struct Digits<'text> {
    integer_digits: String,
    decimals: &'text str,
    /// Every separator in order, including the decimal mark.
    marks: Vec<char>,
}

impl<'text> Digits<'text> {
    fn split(number: &'text str) -> Option<Self> {
        let marks: Vec<char> =
            number.chars().filter(|character| !character.is_ascii_digit()).collect();
        let mut groups: Vec<&str> =
            number.split(|character: char| !character.is_ascii_digit()).collect();
        let has_decimals = marks.last().is_some_and(|mark| !mark.is_whitespace());
        let decimals =
            groups.pop_if(|last| has_decimals && (1..=2).contains(&last.len())).unwrap_or_default();
        let (first, rest) = groups.split_first()?;
        let integer_digits = groups.concat();
        let is_grouped =
            rest.is_empty() || (first.len() <= 3 && rest.iter().all(|group| group.len() == 3));
        let has_leading_zero = integer_digits.len() > 1 && integer_digits.starts_with('0');
        let is_valid = !first.is_empty()
            && is_grouped
            && !has_leading_zero
            && integer_digits.len() <= MAX_DIGITS;
        is_valid.then_some(Self { integer_digits, decimals, marks })
    }
}

/// Returns the decimal mark that `marks` imply. The outer `None` means that they are invalid or
/// contradictory.
fn infer_decimal_mark(marks: &[char], last_is_decimal: bool) -> Option<Option<DecimalMark>> {
    let grouping = &marks[..marks.len() - usize::from(last_is_decimal)];
    if grouping.windows(2).any(|pair| pair[0].is_whitespace() != pair[1].is_whitespace()) {
        return None;
    }
    let mut implied = None;
    for (index, mark) in marks.iter().enumerate() {
        let current = match (mark, index == grouping.len()) {
            ('.', true) | (',', false) => DecimalMark::Point,
            (',', true) | ('.', false) => DecimalMark::Comma,
            ('·', _) => continue,
            (mark, _) if mark.is_whitespace() => continue,
            _ => return None,
        };
        if implied.replace(current).is_some_and(|earlier| earlier != current) {
            return None;
        }
    }
    Some(implied)
}

/// The number format of one table, determined by majority vote of its amounts.
#[derive(Clone, Debug)]
pub struct NumberFormat {
    /// `None` if no unit has the majority.
    pub unit: Option<Unit>,
    /// The decimal mark with more votes; `None` in a tie.
    decimal_mark: Option<DecimalMark>,
    is_pinned: bool,
    amount_count: usize,
    fractional_chip_count: usize,
}

impl NumberFormat {
    /// Infers the format of `amounts`. A `pinned` decimal mark from the settings overrides the vote.
    pub fn from_amounts(amounts: &[PrintedAmount], pinned: Option<DecimalMark>) -> Self {
        let count = |predicate: &dyn Fn(&PrintedAmount) -> bool| {
            amounts.iter().filter(|printed| predicate(printed)).count()
        };
        let mut units = amounts.iter().map(|printed| printed.unit);
        let unit =
            units.find(|&unit| 2 * count(&|candidate| candidate.unit == unit) > amounts.len());
        // `1.420` is ambiguous, so it has half the weight of `2.09` or `1.420.000`.
        let count_votes = |mark| {
            let implies = |printed: &PrintedAmount| printed.decimal_mark == Some(mark);
            count(&implies) + count(&|printed| implies(printed) && printed.ambiguity.is_none())
        };
        let (points, commas) = (count_votes(DecimalMark::Point), count_votes(DecimalMark::Comma));
        let majority_mark = (points != commas).then_some(if points > commas {
            DecimalMark::Point
        } else {
            DecimalMark::Comma
        });
        Self {
            unit,
            decimal_mark: pinned.or(majority_mark),
            is_pinned: pinned.is_some(),
            amount_count: count(&|printed| Some(printed.unit) == unit),
            fractional_chip_count: count(&|printed| {
                printed.ambiguity == Some(Ambiguity::FractionOfChips)
            }),
        }
    }

    /// Whether `printed` is consistent with this format, and can therefore be trusted.
    pub fn accepts_amount(&self, printed: &PrintedAmount) -> bool {
        let has_fractions =
            self.fractional_chip_count >= 2 && 3 * self.fractional_chip_count >= self.amount_count;
        let is_confirmed = match printed.ambiguity {
            Some(Ambiguity::SingleSeparator) => self.is_pinned || self.amount_count >= 2,
            Some(Ambiguity::FractionOfChips) => has_fractions,
            None => true,
        };
        let has_own_mark =
            printed.decimal_mark.is_none() || printed.decimal_mark == self.decimal_mark;
        is_confirmed && has_own_mark && self.unit == Some(printed.unit)
    }
}
