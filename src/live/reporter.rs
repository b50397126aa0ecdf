//! The reporter thread: a log line and a JSON line whenever a table changes.
//!
//! It is a separate thread because a write to a terminal or a pipe can block indefinitely.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use serde::Serialize;

use super::detection::AdaptStatus;
use super::snapshot::{Snapshot, StableTable, TableContent, TableState, Unavailable};
use crate::selection::{TableTitle, Target};
use crate::table_summary::summarise_table;
use desktop::WindowId;
use history::stats::StatCounts;
use poker::equity::Odds;
use poker::{Seat, Table, TableReport};
use tracker::metrics::{MetricsReport, ObservedStakes};

/// The maximum sleep, after which a stall is noticed.
const WAKE_TIMEOUT: Duration = Duration::from_millis(500);

/// Receives each JSON line, until it returns false.
pub(crate) type JsonSink = Box<dyn FnMut(&str) -> bool + Send>;

/// Reports the latest snapshot on each wake-up, until `wakes` is disconnected.
pub(super) fn run_reporter(
    snapshots: &Receiver<Snapshot>,
    wakes: &Receiver<()>,
    waiting_message: &str,
    json: Option<JsonSink>,
) {
    let mut reporter = Reporter::new(json);
    let mut snapshot: Option<Snapshot> = None;
    loop {
        let was_waiting = snapshot.as_ref().is_some_and(has_no_table);
        if wakes.recv_timeout(WAKE_TIMEOUT) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
        snapshot = snapshots.try_recv().ok().or(snapshot);
        let Some(snapshot) = &snapshot else { continue };
        reporter.report_snapshot(snapshot, Instant::now());
        if has_no_table(snapshot) && !was_waiting {
            log::info!("{waiting_message}");
        }
    }
}

fn has_no_table(snapshot: &Snapshot) -> bool {
    snapshot.iter().all(|state| matches!(state.stable, Err(Unavailable::Unreadable(_))))
}

pub(super) struct Reporter {
    json: Option<JsonSink>,
    tables: HashMap<WindowId, TableReporter>,
}

/// Reports one table, and suppresses repeated lines.
struct TableReporter {
    target: Arc<Target>,
    last_message: String,
    last_site_rule: Option<String>,
    /// The table in the last JSON line, unless an error followed it.
    last_table: Option<Arc<StableTable>>,
    /// A window that has never shown a table gets no JSON lines.
    has_shown_table: bool,
    adaptation: Option<AdaptStatus>,
    /// `adaptation` has changed since the last JSON line.
    has_adaptation_changed: bool,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    window: &'a str,
    window_id: u64,
    #[serde(flatten)]
    body: JsonBody<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adaptation: Option<&'a AdaptStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    site_rule: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum JsonBody<'a> {
    Table {
        #[serde(flatten)]
        report: Box<TableReport<StatCounts>>,
        equity: Option<&'a Odds>,
        #[serde(rename = "figures")]
        metrics: Box<MetricsReport>,
        /// The hero's statistics in the current session.
        #[serde(rename = "sitting")]
        session: Option<&'a StatCounts>,
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
    Error {
        error: String,
    },
}

impl<'a> JsonBody<'a> {
    /// Without a reading, every field that comes from the screen is reported as unread.
    fn from_table(stable: &'a StableTable, title: &TableTitle) -> Self {
        let build_body = |table: &Table, stakes: &ObservedStakes, is_holdem| Self::Table {
            report: Box::new(stable.players.build_report(table)),
            equity: stable.get_spot_odds(),
            metrics: Box::new(MetricsReport::new(
                table,
                stakes,
                stable.get_contest_odds(),
                is_holdem,
            )),
            session: stable.players.get_hero_session().map(|(_, counts)| counts),
            note: stable.format_note(),
        };
        match stable.get_reading() {
            Some(reading) => {
                build_body(&reading.table, &reading.stakes, reading.other_game_note.is_none())
            }
            None => {
                let seats = vec![Seat::default(); stable.geometry.plates.len()];
                let stakes = ObservedStakes::new(title.blinds, title.is_tournament);
                build_body(&Table { seats, ..Table::default() }, &stakes, true)
            }
        }
    }
}

impl Reporter {
    pub fn new(json: Option<JsonSink>) -> Self {
        Self { json, tables: HashMap::new() }
    }

    pub fn writes_json(&self) -> bool {
        self.json.is_some()
    }

    pub fn report_snapshot(&mut self, snapshot: &Snapshot, now: Instant) {
        let is_open = |id: &WindowId| snapshot.iter().any(|state| state.target.id == *id);
        for (_, mut table) in self.tables.extract_if(|id, _| !is_open(id)) {
            table.adaptation = None;
            table.report_error("closed".into(), &mut self.json);
        }
        for state in snapshot {
            let table = self
                .tables
                .entry(state.target.id)
                .or_insert_with(|| TableReporter::new(state.target.clone()));
            table.report_state(state, now, &mut self.json);
        }
    }
}

impl TableReporter {
    fn new(target: Arc<Target>) -> Self {
        Self {
            target,
            last_message: String::new(),
            last_site_rule: None,
            last_table: None,
            has_shown_table: false,
            adaptation: None,
            has_adaptation_changed: false,
        }
    }

    fn report_state(&mut self, state: &TableState, now: Instant, json: &mut Option<JsonSink>) {
        let has_same_target = Arc::ptr_eq(&self.target, &state.target);
        self.target = state.target.clone();
        let adaptation = state.adaptation.as_ref().map(|progress| progress.status.clone());
        self.has_adaptation_changed |= self.adaptation != adaptation;
        self.adaptation = adaptation;
        match state.get_stable_table(now) {
            // A state is reported once, together with its odds.
            Ok(stable) if stable.get_pending_job().is_some() => {}
            Ok(stable) if has_same_target && self.has_reported(stable) => {}
            Ok(stable) => self.report_table(stable, json),
            Err(Unavailable::Pending) => {}
            Err(reason) => self.report_error(reason.to_string(), json),
        }
    }

    fn has_reported(&self, stable: &Arc<StableTable>) -> bool {
        !self.has_adaptation_changed
            && self.last_table.as_ref().is_some_and(|last| Arc::ptr_eq(last, stable))
    }

    fn report_table(&mut self, stable: &Arc<StableTable>, json: &mut Option<JsonSink>) {
        let is_different = |last: Arc<StableTable>| {
            last.content != stable.content || last.players != stable.players
        };
        if self.last_table.replace(stable.clone()).is_none_or(is_different)
            || self.has_adaptation_changed
        {
            self.write_json(JsonBody::from_table(stable, &self.target.title), json);
        }
        let occlusion = if self.target.is_occluded() { "covered, so no overlay; " } else { "" };
        let note = stable.format_note().map(|note| format!(". {note}")).unwrap_or_default();
        let summary = match &stable.content {
            TableContent::Reading(reading) => {
                summarise_table(&reading.table, stable.get_contest_odds())
            }
            TableContent::Distrusted | TableContent::Statistics => {
                "statistics from the histories alone".into()
            }
            TableContent::SeatPrompt(_) => "waiting for your seat".into(),
        };
        self.log_message(format!("{occlusion}{summary}{note}"));
    }

    fn report_error(&mut self, error: String, json: &mut Option<JsonSink>) {
        self.has_shown_table |= self.last_table.take().is_some();
        if self.has_shown_table && (self.last_message != error || self.has_adaptation_changed) {
            self.write_json(JsonBody::Error { error: error.clone() }, json);
        }
        self.log_message(error);
    }

    /// Logs the site's rule first, if it has changed.
    fn log_message(&mut self, message: String) {
        let Target { id, title, site_restriction, .. } = &*self.target;
        if self.last_site_rule != *site_restriction {
            self.last_site_rule.clone_from(site_restriction);
            if let Some(rule) = site_restriction {
                log::info!("{} [{id}]: {rule}", title.public_name);
            }
        }
        if self.last_message != message {
            log::info!("{} [{id}]: {message}", title.public_name);
            self.last_message = message;
        }
    }

    fn write_json(&mut self, body: JsonBody<'_>, json: &mut Option<JsonSink>) {
        self.has_adaptation_changed = false;
        let line = JsonLine {
            window: &self.target.title.public_name,
            window_id: self.target.id.0,
            body,
            adaptation: self.adaptation.as_ref(),
            site_rule: self.target.site_restriction.as_deref(),
        };
        if let Some(sink) = json
            && !serde_json::to_string(&line).is_ok_and(|line| sink(&line))
        {
            *json = None;
        }
    }
}
