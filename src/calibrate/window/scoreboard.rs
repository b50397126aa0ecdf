//! Scores the edited profiles on all open screenshots, and shows the effect of the last edit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{CollapsingHeader, Context, RichText, ScrollArea, Ui};

use super::draft::UnsavedFiles;
use super::worker::Worker;
use super::{results, style};
use crate::calibrate::labels::{self, Label};
use crate::calibrate::score::{self, Tally};
use crate::config::{Config, ConfigLocation};
use poker::TableReport;
use vision::Frame;

/// A job ends after this duration, so that a new edit does not wait for a long list of files.
const JOB_DURATION: Duration = Duration::from_millis(400);
const MAX_LIST_HEIGHT: f32 = 170.0;

/// The counts of one screenshot, or their sum.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Counts {
    /// Screenshots in which a table was found.
    found: usize,
    /// Fields of those tables, among the ones that the window lists.
    read: usize,
    unread: usize,
    /// All zero where there are no labels.
    labelled: Tally,
}

impl Counts {
    fn add_counts(self, other: &Self) -> Self {
        let (left, right) = (self.labelled, other.labelled);
        Self {
            found: self.found + other.found,
            read: self.read + other.read,
            unread: self.unread + other.unread,
            labelled: Tally {
                right: left.right + right.right,
                unread: left.unread + right.unread,
                wrong: left.wrong + right.wrong,
            },
        }
    }

    fn has_labels(self) -> bool {
        self.labelled != Tally::default()
    }
}

/// Scores the screenshots from index `first` on, for at most `JOB_DURATION`.
#[derive(Clone, PartialEq)]
struct ScoreJob {
    unsaved: UnsavedFiles,
    first: usize,
}

struct ScoreResult {
    counts: Vec<Counts>,
    label_error: Option<String>,
}

pub(super) struct Scoreboard {
    files: Vec<PathBuf>,
    worker: Worker<ScoreJob, ScoreResult>,
    /// The pending job. The `counts` from its `first` on are still those of earlier profiles.
    pending: ScoreJob,
    counts: Vec<Counts>,
    /// The last complete total, with the profiles that gave it.
    total: Option<(Counts, UnsavedFiles)>,
    total_before_edit: Option<Counts>,
    error: Option<String>,
}

impl Scoreboard {
    pub fn new(files: &[PathBuf], home: ConfigLocation, context: &Context) -> Self {
        let (files, worker_files) = (files.to_vec(), files.to_vec());
        Self {
            worker: Worker::new(context, move |job: &ScoreJob| job.run(&worker_files, &home)),
            pending: ScoreJob { unsaved: UnsavedFiles::default(), first: 0 },
            counts: vec![Counts::default(); files.len()],
            files,
            total: None,
            total_before_edit: None,
            error: None,
        }
    }

    /// Scores everything again, as files on disk may have changed.
    pub fn restart(&mut self) {
        self.pending.first = 0;
        self.worker.allow_repeat();
    }

    /// Receives the worker's results and submits the next job. Returns whether there is a new result.
    pub fn update(&mut self, unsaved: UnsavedFiles) -> bool {
        if unsaved != self.pending.unsaved {
            self.pending = ScoreJob { unsaved, first: 0 };
            self.worker.allow_repeat();
        }
        let ended = self.worker.poll().filter(|(job, _)| *job == self.pending);
        let has_result = ended.is_some();
        match ended {
            Some((_, Ok(result))) => self.record_result(result),
            Some((_, Err(error))) => {
                (self.pending.first, self.total, self.error) =
                    (self.files.len(), None, Some(error));
            }
            None => {}
        }
        if self.pending.first < self.files.len() {
            self.worker.request(self.pending.clone());
        }
        has_result
    }

    fn record_result(&mut self, ScoreResult { counts, label_error }: ScoreResult) {
        let range = self.pending.first..self.pending.first + counts.len();
        self.error = label_error.or(self.error.take().filter(|_| range.start > 0));
        self.pending.first = range.end;
        self.counts[range].copy_from_slice(&counts);
        if self.pending.first == self.files.len() {
            let total = self.counts.iter().fold(Counts::default(), Counts::add_counts);
            log::debug!(
                "score: {} found, {} unread; {}",
                total.found,
                total.unread,
                total.labelled
            );
            let old = self.total.replace((total, self.pending.unsaved.clone()));
            if let Some((old, _)) = old.filter(|(_, unsaved)| *unsaved != self.pending.unsaved) {
                self.total_before_edit = Some(old);
            }
        }
    }

    /// Returns the index of a screenshot that was clicked.
    pub fn show(&self, ui: &mut Ui, current: usize) -> Option<usize> {
        let count = self.files.len();
        if count == 0 {
            return None;
        }
        ui.horizontal(|ui| {
            ui.strong(if count == 1 { "Score".into() } else { format!("All {count} screenshots") });
            if self.pending.first < count {
                ui.weak(format!("scoring {} of {count}…", self.pending.first + 1));
            }
        });
        if let Some((total, _)) = &self.total {
            show_total(ui, *total, self.total_before_edit.unwrap_or(*total));
        }
        self.error.iter().for_each(|error| drop(ui.colored_label(style::BAD, error)));
        let mut clicked = None;
        if count > 1 && self.total.is_some() {
            let list =
                ScrollArea::vertical().max_height(MAX_LIST_HEIGHT).auto_shrink([false, true]);
            CollapsingHeader::new("Each screenshot").show_unindented(ui, |ui| {
                list.show_rows(ui, ui.spacing().interact_size.y, count, |ui, rows| {
                    for index in rows {
                        let row =
                            egui::Button::selectable(index == current, self.format_row(index));
                        clicked = ui.add(row.truncate()).clicked().then_some(index).or(clicked);
                    }
                });
            });
        }
        ui.separator();
        clicked
    }

    fn format_row(&self, index: usize) -> RichText {
        let name = self.files[index].file_name().unwrap_or_default().to_string_lossy();
        let (problem, colour) = match self.counts[index] {
            Counts { found: 0, .. } => ("not found".into(), style::BAD),
            Counts { labelled: Tally { wrong: wrong @ 1.., .. }, .. } => {
                (format!("{wrong} wrong"), style::BAD)
            }
            Counts { unread: unread @ 1.., .. } => (format!("{unread} unread"), style::SELECTED),
            Counts { .. } => ("all read".into(), style::GOOD),
        };
        RichText::new(format!("{problem}: {name}")).color(colour)
    }
}

/// Shows each count with its change, in green if it is an improvement.
fn show_total(ui: &mut Ui, current: Counts, before: Counts) {
    let show_count = |ui: &mut Ui, name: &str, count: fn(Counts) -> usize, more_is_better: bool| {
        ui.add(egui::Label::new(format!("{} {name}", count(current))).extend());
        let change = count(current) as isize - count(before) as isize;
        if change != 0 {
            let colour = if (change > 0) == more_is_better { style::GOOD } else { style::BAD };
            ui.colored_label(colour, format!("{change:+}")).on_hover_text("By the last edit");
        }
        ui.add_space(4.0);
    };
    ui.horizontal_wrapped(|ui| {
        show_count(ui, "found", |counts| counts.found, true);
        show_count(ui, "fields read", |counts| counts.read, true);
        show_count(ui, "unread", |counts| counts.unread, false);
    });
    if current.has_labels() {
        ui.horizontal_wrapped(|ui| {
            ui.weak("Labels:");
            show_count(ui, "right", |counts| counts.labelled.right, true);
            show_count(ui, "unread", |counts| counts.labelled.unread, false);
            show_count(ui, "wrong", |counts| counts.labelled.wrong, false);
        });
    }
}

impl ScoreJob {
    fn run(&self, files: &[PathBuf], home: &ConfigLocation) -> Result<ScoreResult, String> {
        let config = self.unsaved.load_config(home).map_err(|_| "The profiles do not load.")?;
        let (mut result, start) =
            (ScoreResult { counts: Vec::new(), label_error: None }, Instant::now());
        let mut labels_by_directory = BTreeMap::new();
        for file in &files[self.first..] {
            let directory = file.parent().unwrap_or(file);
            let images = labels_by_directory.entry(directory).or_insert_with(|| {
                let loaded =
                    directory.join(labels::FILE_NAME).exists().then(|| labels::load(directory));
                let loaded = loaded.transpose().map_err(|error| error.to_string());
                loaded.map_err(|error| result.label_error = Some(error)).ok().flatten()
            });
            let image = images.iter().flatten().find(|image| image.path == *file);
            result.counts.push(score_file(file, image.map_or(&[], |image| &image.labels), &config));
            if start.elapsed() >= JOB_DURATION {
                break;
            }
        }
        Ok(result)
    }
}

/// Scores one file by the profiles alone, without the neural detector.
fn score_file(file: &Path, labels: &[Label], config: &Config) -> Counts {
    let reading = Frame::open(file).ok().and_then(|frame| config.create_reader().read(&frame).ok());
    let (table, mut counts) = (reading.map(|reading| reading.table), Counts::default());
    for comparison in score::compare_with_labels(labels, table.as_ref()) {
        counts.labelled += comparison.verdict;
    }
    if let Some(table) = &table {
        let report = TableReport::from(table);
        counts.found = 1;
        for field in results::iter_listed_fields(table.seats.len()) {
            *if report.is_unread(field) { &mut counts.unread } else { &mut counts.read } += 1;
        }
    }
    counts
}
