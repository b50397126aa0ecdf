//! Compares readings with labels. `railbird check`, the calibration window and the tests share it.
//!
//! A field is unread only if the reading says so. A null, `[]`, 0 or false that the reading does
//! not list as unread is an answer, and is right or wrong like any other.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use serde::Serialize;
use serde_json::{Value, json};

use super::labels::Label;
use poker::{FieldId, SeatField, Table, TableReport};

/// A label with decimals may have been rounded by this much. A whole number is exact.
const LABEL_ROUNDING: f64 = 5e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Right,
    Unread,
    Wrong,
}

/// One labelled field with the value that was read.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub field: FieldId,
    pub verdict: Verdict,
    pub label: Value,
    pub read: Value,
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}, but was read as {}", self.field, self.label, self.read)
    }
}

/// One comparison for each label. Where no table was found, every field is unread.
pub fn compare_with_labels(labels: &[Label], table: Option<&Table>) -> Vec<Comparison> {
    let report = table.map(TableReport::from);
    let values = json!(report);
    let compare_one = |Label { field, value }: &Label| {
        let read = values.pointer(&field.to_json_pointer()).cloned().unwrap_or_default();
        let verdict = if report.as_ref().is_none_or(|report| report.is_unread(*field)) {
            Verdict::Unread
        } else if is_same(*field, value, &read) {
            Verdict::Right
        } else {
            Verdict::Wrong
        };
        Comparison { field: *field, verdict, label: value.clone(), read }
    };
    labels.iter().map(compare_one).collect()
}

fn is_same(field: FieldId, label: &Value, read: &Value) -> bool {
    let is_hole_cards = matches!(field, FieldId::HeroCards | FieldId::Seat(_, SeatField::Cards));
    match (label, read) {
        (Value::Number(label), Value::Number(read)) => {
            let both = label.as_f64().zip(read.as_f64());
            both.is_some_and(|(a, b)| a == b || (label.is_f64() && (a - b).abs() < LABEL_ROUNDING))
        }
        // The board is ordered, and hole cards are not.
        (Value::Array(label), Value::Array(read)) if is_hole_cards => {
            label.len() == read.len() && label.iter().all(|card| read.contains(card))
        }
        _ => label == read,
    }
}

/// How many fields got each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub right: usize,
    pub unread: usize,
    pub wrong: usize,
}

impl AddAssign<Verdict> for Tally {
    fn add_assign(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Right => self.right += 1,
            Verdict::Unread => self.unread += 1,
            Verdict::Wrong => self.wrong += 1,
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} right, {} unread, {} wrong", self.right, self.unread, self.wrong)
    }
}

/// A field that is not right, or a file that gave no reading.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Miss {
    Field {
        file: String,
        #[serde(flatten)]
        comparison: Comparison,
    },
    File {
        file: String,
        error: String,
    },
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field { file, comparison } => {
                let verdict = if comparison.verdict == Verdict::Wrong { "wrong" } else { "unread" };
                write!(f, "{verdict}: {file}: {comparison}")
            }
            Self::File { file, error } => write!(f, "unread: {file}: {error}"),
        }
    }
}

/// The result over several files, as `check --json` prints it.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Score {
    #[serde(flatten)]
    pub total: Tally,
    /// By JSON key, so a seat's field counts for all seats together.
    pub fields: BTreeMap<&'static str, Tally>,
    pub misses: Vec<Miss>,
}

impl Score {
    /// `table` is what was read in `file`, or why nothing was.
    pub fn add(&mut self, file: &str, labels: &[Label], table: Result<Table, String>) {
        for comparison in compare_with_labels(labels, table.as_ref().ok()) {
            self.total += comparison.verdict;
            *self.fields.entry(comparison.field.key()).or_default() += comparison.verdict;
            if table.is_ok() && comparison.verdict != Verdict::Right {
                self.misses.push(Miss::Field { file: file.into(), comparison });
            }
        }
        self.misses.extend(table.err().map(|error| Miss::File { file: file.into(), error }));
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Right, Unread, Wrong};
    use super::*;
    use poker::{Field, Seat};

    #[test]
    fn only_what_the_reading_calls_unread_is_unread() {
        let no_seats = Table { pot: Field::Read(None), ..Table::default() };
        let two_seats = Table { seats: vec![Seat::default(); 2], ..no_seats.clone() };
        let cases = [
            (Some(&two_seats), "pot", json!(null), Right),
            (Some(&two_seats), "pot", json!(150), Wrong),
            (Some(&two_seats), "dealer", json!(null), Unread),
            (Some(&two_seats), "max_seats", json!(2.0), Right),
            (Some(&two_seats), "seats[1].bet", json!(0), Unread),
            (Some(&two_seats), "seats[2].bet", json!(0), Wrong),
            (Some(&no_seats), "max_seats", json!(6), Unread),
            (Some(&no_seats), "seats[2].bet", json!(0), Unread),
            (None, "pot", json!(null), Unread),
        ];
        for (table, name, value, verdict) in cases {
            let label = Label { field: name.parse().unwrap(), value };
            assert_eq!(compare_with_labels(&[label], table)[0].verdict, verdict, "{name}");
        }
    }

    #[test]
    fn only_a_label_with_decimals_may_be_rounded() {
        assert!(is_same(FieldId::RequiredEquity, &json!(0.311), &json!(0.3111)));
        assert!(!is_same(FieldId::RequiredEquity, &json!(0.31), &json!(0.3111)));
        assert!(!is_same(FieldId::RequiredEquity, &json!(0), &json!(0.0001)));
    }
}
