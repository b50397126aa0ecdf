//! Imports files into the database, and reports every hand or file that is not imported.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;

use crate::files::{FileState, find_history_files};
use crate::parse::{Rejection, parse_hand};
use crate::record::HandRecord;
use crate::split::{HandText, Splitter, count_lines};
use crate::store::{Batch, HandStore, ImportLabel, NewRejectedHand, StoreError};

/// The maximum length of [`Summary::problems`]. Further problems are only counted.
const MAX_PROBLEMS: usize = 10_000;
/// Bounds the memory for recent hands, since every file of a fresh copy has a recent time.
const MAX_RECENT_HANDS: usize = 5000;

/// The outcome of an import.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ImportSummary {
    /// The number of files read.
    pub files: usize,
    /// The number of hands stored.
    pub imported: usize,
    /// How many of `imported` have no hero, and so count in no statistics.
    pub observed: usize,
    /// How many of `imported` are the player's own copies that replaced observed ones.
    pub replaced: usize,
    /// The number of hands that were already stored.
    pub duplicates: usize,
    /// The number of hands added to the rejected hands. A follower does not count a truncated hand
    /// at the end of a file, which the client may still be writing.
    pub rejected: usize,
    /// The argument for [`Store::undo_import`]; `None` if nothing was stored, and for a follower.
    pub import_id: Option<i64>,
    /// The number of files that could not be read to their end.
    pub failed_files: usize,
    /// The number of problems of each [`Problem::kind`].
    pub skipped: BTreeMap<&'static str, usize>,
    /// The hands and files that were not imported.
    pub problems: Vec<ImportProblem>,
}

/// A hand or a file that was not imported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ImportProblem {
    /// The file's path.
    pub file: String,
    /// The hand's first line, from 1; `None` if the problem concerns the whole file.
    pub line: Option<usize>,
    /// `unreadable`, or a [`Rejection::kind`].
    pub kind: &'static str,
    /// The error message.
    pub cause: String,
}

/// A hand from a recently modified file. It may already have been stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecentHand {
    /// The hand.
    pub record: HandRecord,
    /// Whether it is a Zoom hand, whose players do not stay for the next hand.
    pub is_zoom: bool,
    /// The modification time of its file.
    pub written: SystemTime,
}

/// Imports files, and the `.txt` files below directories. `on_progress` receives the bytes read and
/// the total. After an error the completed batches remain, and a second import adds the rest.
pub fn import_paths(
    store: &HandStore,
    paths: &[PathBuf],
    mut on_progress: impl FnMut(u64, u64),
) -> Result<ImportSummary, StoreError> {
    let mut importer = Importer::new(store, Some(ImportLabel::from_paths(paths)));
    let mut files = Vec::new();
    for root in paths {
        for entry in find_history_files(root) {
            match entry {
                Ok((path, state)) => files.push((path == *root, path, state)),
                Err(error) => {
                    let cause =
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    importer.report_unreadable(error.path().unwrap_or(root), &cause);
                }
            }
        }
    }
    let total_bytes = files.iter().map(|(.., state)| state.length.cast_unsigned()).sum();
    let mut completed_bytes = 0;
    for (requires_hands, path, state) in files {
        let length = state.length.cast_unsigned();
        importer.read_file(&path, state, requires_hands, &mut |hand| {
            on_progress(completed_bytes + hand.offset.min(length), total_bytes);
            true
        })?;
        completed_bytes += length;
    }
    importer.finish()
}

/// Imports one history from `reader`, and reports its problems under `name`. With the `import_id`
/// of an earlier [`ImportSummary`], the hands join that import and are undone with it.
pub fn import_reader(
    store: &HandStore,
    name: &Path,
    reader: impl io::Read,
    import_id: Option<i64>,
) -> Result<ImportSummary, StoreError> {
    let label = ImportLabel { id: import_id, source: name.display().to_string() };
    let mut importer = Importer::new(store, Some(label));
    importer.read_hands(name, reader, true, &mut |_| true)?;
    importer.finish()
}

/// An import in progress.
pub(crate) struct Importer<'store> {
    store: &'store HandStore,
    /// `None` for a follower, whose hands belong to no import that can be undone.
    label: Option<ImportLabel>,
    batch: Batch,
    summary: ImportSummary,
    /// The current file's modification time, if its hands are to be added to `recent_hands`.
    pub recent_write_time: Option<SystemTime>,
    pub recent_hands: VecDeque<RecentHand>,
}

/// What a file has contained so far. The greatest value determines the file's outcome.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileOutcome {
    NoHands,
    Hands,
    Failed,
}

impl<'store> Importer<'store> {
    pub fn new(store: &'store HandStore, label: Option<ImportLabel>) -> Self {
        Self {
            store,
            label,
            batch: Batch::default(),
            summary: ImportSummary::default(),
            recent_write_time: None,
            recent_hands: VecDeque::new(),
        }
    }

    /// Imports the hands for which `should_import` is true. Returns whether the file was read
    /// without an I/O error. With `requires_hands`, a file without hands counts as failed.
    pub fn read_file(
        &mut self,
        path: &Path,
        state: FileState,
        requires_hands: bool,
        should_import: &mut dyn FnMut(&HandText) -> bool,
    ) -> Result<bool, StoreError> {
        let is_complete = match File::open(path) {
            Ok(file) => self.read_hands(path, file, requires_hands, should_import)?,
            Err(error) => {
                self.report_unreadable(path, &error.to_string());
                false
            }
        };
        self.batch.files.extend(is_complete.then(|| (path.into(), state)));
        Ok(is_complete)
    }

    fn read_hands(
        &mut self,
        path: &Path,
        reader: impl io::Read,
        requires_hands: bool,
        should_import: &mut dyn FnMut(&HandText) -> bool,
    ) -> Result<bool, StoreError> {
        self.summary.files += 1;
        let mut outcome = FileOutcome::NoHands;
        let mut hands = Splitter::new(reader).peekable();
        while let Some(hand) = hands.next() {
            outcome = outcome.max(match hand {
                Ok(hand) if should_import(&hand) => {
                    self.import_hand(path, hand, hands.peek().is_none())
                }
                Ok(_) => FileOutcome::Hands,
                Err(error) => {
                    self.report_unreadable(path, &error.to_string());
                    return Ok(false);
                }
            });
            if self.batch.is_full() {
                self.flush_batch()?;
            }
        }
        if outcome == FileOutcome::NoHands {
            self.report_problem(path, None, Rejection::NoHand.kind(), &Rejection::NoHand);
        }
        let has_failed =
            outcome == FileOutcome::Failed || (outcome == FileOutcome::NoHands && requires_hands);
        self.summary.failed_files += usize::from(has_failed);
        Ok(true)
    }

    fn import_hand(&mut self, path: &Path, hand: HandText, is_last: bool) -> FileOutcome {
        let HandText { line, mut text, is_too_long, .. } = hand;
        let outcome = match parse_hand(&text) {
            Ok((record, rest)) => {
                let length = text.len() - rest.len();
                // A hand whose header the splitter does not recognise ends up in `rest`.
                let mut outcome = FileOutcome::Hands;
                if let Err(cause @ (Rejection::OtherLanguage | Rejection::UnknownHeader)) =
                    parse_hand(rest)
                {
                    let rest = rest.trim_ascii_start();
                    let rest_line = line + count_lines(&text.as_bytes()[..text.len() - rest.len()]);
                    outcome = outcome.max(self.reject_hand(path, rest_line, rest, cause, is_last));
                }
                text.truncate(length);
                self.keep_if_recent(&record, &text);
                self.batch.push_hand(record, text);
                outcome
            }
            Err(Rejection::NoHand) => FileOutcome::NoHands,
            Err(cause) => self.reject_hand(path, line, &text, cause, is_last),
        };
        if is_too_long {
            return self.reject_hand(path, line, "", Rejection::GapTooLong, is_last);
        }
        outcome
    }

    fn keep_if_recent(&mut self, record: &HandRecord, text: &str) {
        let Some(written) = self.recent_write_time else { return };
        // "Zoom" is in the header, or in old files in the table's name.
        let is_zoom = text.split("Seat #").next().is_some_and(|start| start.contains("Zoom"));
        if self.recent_hands.len() == MAX_RECENT_HANDS {
            self.recent_hands.pop_front();
        }
        self.recent_hands.push_back(RecentHand { record: record.clone(), is_zoom, written });
    }

    fn reject_hand(
        &mut self,
        path: &Path,
        line: usize,
        text: &str,
        cause: Rejection,
        is_last: bool,
    ) -> FileOutcome {
        self.report_problem(path, Some(line), cause.kind(), &cause);
        let outcome = match cause {
            Rejection::OtherLanguage | Rejection::GapTooLong => FileOutcome::Failed,
            Rejection::UnknownHeader => FileOutcome::NoHands,
            _ => FileOutcome::Hands,
        };
        let absolute_path = path.canonicalize().unwrap_or_else(|_| path.into());
        self.batch.push_rejected_hand(NewRejectedHand {
            text: text.trim_end().into(),
            location: Some((absolute_path.display().to_string(), line)),
            may_be_in_progress: is_last && self.label.is_none() && cause == Rejection::CutOff,
            cause,
        });
        outcome
    }

    fn report_unreadable(&mut self, path: &Path, cause: &str) {
        self.summary.failed_files += 1;
        self.report_problem(path, None, "unreadable", &cause);
    }

    fn report_problem(
        &mut self,
        path: &Path,
        line: Option<usize>,
        kind: &'static str,
        cause: &impl ToString,
    ) {
        *self.summary.skipped.entry(kind).or_default() += 1;
        if self.summary.problems.len() < MAX_PROBLEMS {
            let file = path.display().to_string();
            self.summary.problems.push(ImportProblem {
                file,
                line,
                kind,
                cause: cause.to_string(),
            });
        }
    }

    fn flush_batch(&mut self) -> Result<(), StoreError> {
        let batch = std::mem::take(&mut self.batch);
        let counts = self.store.write_batch(&batch, self.label.as_mut())?;
        self.summary.imported += counts.stored;
        self.summary.observed += counts.observed;
        self.summary.replaced += counts.replaced;
        self.summary.duplicates += counts.duplicates;
        self.summary.rejected += counts.rejected;
        self.summary.import_id = self.label.as_ref().and_then(|label| label.id);
        Ok(())
    }

    /// Writes the last batch.
    pub fn finish(mut self) -> Result<ImportSummary, StoreError> {
        self.flush_batch()?;
        Ok(self.summary)
    }
}
