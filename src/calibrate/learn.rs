//! Extracts reference glyphs from a screenshot whose values are known.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::annotate::{format_value, to_grey_image};
use poker::printed::PrintedAmount;
use poker::{Card, FieldId, Rank, Suit, Table, TableReport};
use reader::inspect::Inspection;
use reader::profile::{TemplateLabel, VERSION_FILE};
use support::files;
use vision::Plane;

/// The horizontal padding of a glyph, as a fraction of its image's height.
const SIDE_BEARINGS: f32 = 0.03;
/// A learned file is named `LABEL.learned-N.png`.
const LEARNED_INFIX: &str = "learned-";

/// The value that the user states for one field.
pub(crate) struct KnownField {
    pub field: FieldId,
    pub value: KnownValue,
}

pub(crate) enum KnownValue {
    /// From left to right.
    Cards(Vec<Card>),
    /// As it is printed.
    Amount(String),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum LearnError {
    #[error("{field}: the table has no such seat")]
    NoSuchField { field: FieldId },
    #[error(
        "{field}: the value has {expected} glyphs, but the boxes found there are {found}; `read --annotate` shows them"
    )]
    BoxCountMismatch { field: FieldId, expected: usize, found: String },
    #[error(
        "{field} already reads as {read}. If that is wrong and your value is right, add --force"
    )]
    ConflictingValue { field: FieldId, read: String },
    #[error("{}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
}

/// A new template that is not yet saved.
pub(crate) struct LearnedGlyph {
    directory: String,
    label: String,
    image: Plane,
    /// Every label that the directory should contain.
    alphabet: Vec<String>,
}

/// Returns the name of `label`, and the names of all labels of its type.
fn get_name_and_alphabet<L: TemplateLabel>(label: L) -> (String, Vec<String>) {
    (label.name(), L::all().map(L::name).collect())
}

impl KnownField {
    fn list_labels(&self) -> Vec<(String, Vec<String>)> {
        match &self.value {
            KnownValue::Cards(cards) => cards
                .iter()
                .flat_map(|card| {
                    [
                        get_name_and_alphabet::<Rank>(card.rank),
                        get_name_and_alphabet::<Suit>(card.suit),
                    ]
                })
                .collect(),
            KnownValue::Amount(text) => text
                .chars()
                .filter(|&character| char::all().any(|candidate| candidate == character))
                .map(get_name_and_alphabet)
                .collect(),
        }
    }

    /// Fails if `table` has another value for the field, since a mistyped value would teach wrong
    /// glyphs.
    pub fn check_against(&self, table: &Table) -> Result<(), LearnError> {
        let expected_value = match &self.value {
            KnownValue::Cards(cards) => json!(cards),
            KnownValue::Amount(text) => {
                json!(PrintedAmount::parse(text).map(|printed| printed.amount))
            }
        };
        match json!(TableReport::from(table)).pointer(&self.field.to_json_pointer()) {
            Some(read) if !read.is_null() && *read != expected_value => {
                Err(LearnError::ConflictingValue { field: self.field, read: format_value(read) })
            }
            _ => Ok(()),
        }
    }

    /// Extracts the field's glyphs. Fails unless there is exactly one box for each.
    pub fn extract_glyphs(&self, inspection: &Inspection) -> Result<Vec<LearnedGlyph>, LearnError> {
        let (field, labels) = (self.field, self.list_labels());
        let Some(region) = inspection.regions.iter().find(|region| region.field == Some(field))
        else {
            return Err(LearnError::NoSuchField { field });
        };
        let Some(cuts) = region.find_best_attempt(|cuts| cuts.len() == labels.len()) else {
            let counts: BTreeSet<usize> = region.attempts.iter().map(Vec::len).collect();
            let found =
                counts.iter().map(usize::to_string).reduce(|all, next| format!("{all} or {next}"));
            return Err(LearnError::BoxCountMismatch {
                field,
                expected: labels.len(),
                found: found.unwrap_or("none".into()),
            });
        };
        let widest_digit = (cuts.iter().zip(&labels))
            .filter(|(_, (label, _))| is_digit(label))
            .map(|(cut, _)| cut.image.width())
            .max();
        let mut glyphs = Vec::new();
        for (cut, (label, alphabet)) in cuts.iter().zip(labels) {
            let image = match self.value {
                KnownValue::Cards(_) => cut.image.clone(),
                // Digits get a common advance width, so that the padding of a 1 is not read as a gap.
                KnownValue::Amount(_) => {
                    add_side_bearings(&cut.image, widest_digit.filter(|_| is_digit(&label)))
                }
            };
            glyphs.push(LearnedGlyph { directory: cut.directory.clone(), label, image, alphabet });
        }
        Ok(glyphs)
    }
}

fn is_digit(label: &str) -> bool {
    label.bytes().all(|byte| byte.is_ascii_digit())
}

fn add_side_bearings(ink: &Plane, advance: Option<usize>) -> Plane {
    let width =
        advance.unwrap_or(ink.width()) + (SIDE_BEARINGS * ink.height() as f32).round() as usize;
    let left = (width - ink.width()) / 2;
    Plane::from_fn(width, ink.height(), |x, y| {
        x.checked_sub(left).and_then(|x| ink.row(y).get(x).copied()).unwrap_or(0)
    })
}

/// The result of saving, for one template directory.
#[derive(Default)]
pub(crate) struct DirectorySummary {
    pub added: Vec<String>,
    /// The labels of which no glyph has been learned yet.
    pub missing: Vec<String>,
}

/// Saves `glyphs` in the subdirectories of `templates`. It replaces no file, and skips duplicates.
pub(crate) fn save_glyphs(
    glyphs: &[LearnedGlyph],
    templates: &Path,
) -> Result<BTreeMap<PathBuf, DirectorySummary>, LearnError> {
    let map_write_error = |path: &Path| {
        let path = path.to_owned();
        move |source| LearnError::Write { path, source }
    };
    let version = "# The format of the images in this folder.\nversion = 1\n";
    write_if_missing(&templates.join(VERSION_FILE), version.as_bytes())
        .map_err(map_write_error(templates))?;
    let mut summaries = BTreeMap::<_, DirectorySummary>::new();
    for glyph in glyphs {
        let directory = templates.join(&glyph.directory);
        let is_new = add_glyph(glyph, &directory).map_err(map_write_error(&directory))?;
        let is_missing =
            |label: &&String| !directory.join(format!("{label}.{LEARNED_INFIX}1.png")).exists();
        let missing = glyph.alphabet.iter().filter(is_missing).cloned().collect();
        let summary = summaries.entry(directory).or_default();
        summary.added.extend(is_new.then(|| glyph.label.clone()));
        summary.missing = missing;
    }
    Ok(summaries)
}

/// Saves the glyph under the first free number. Returns `false` if an identical file exists.
fn add_glyph(glyph: &LearnedGlyph, directory: &Path) -> io::Result<bool> {
    let mut png = io::Cursor::new(Vec::new());
    to_grey_image(&glyph.image)
        .write_to(&mut png, image::ImageFormat::Png)
        .map_err(io::Error::other)?;
    for number in 1_u32.. {
        let path = directory.join(format!("{}.{LEARNED_INFIX}{number}.png", glyph.label));
        if write_if_missing(&path, png.get_ref())? {
            return Ok(true);
        }
        if fs::read(&path)? == *png.get_ref() {
            break;
        }
    }
    Ok(false)
}

/// Writes the file unless it exists. Returns whether it was written.
fn write_if_missing(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    match files::write_new(path, bytes) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path.exists() => Ok(false),
        outcome => outcome.map(|()| true),
    }
}
