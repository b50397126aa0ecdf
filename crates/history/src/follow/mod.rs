//! A thread that imports hands as the client writes them.

mod database;
mod directories;

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use self::database::DatabaseMonitor;
use self::directories::DirectoryWatcher;
use crate::files::FileState;
use crate::import::{ImportSummary, RecentHand};
use crate::store::{HandStore, ReadingComparison, StoreError};

/// The interval between checks of the database file and for new history directories.
const TICK_INTERVAL: Duration = Duration::from_secs(1);
/// The delay after a file event, which merges the events of one write.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(50);
/// The delay before an import is retried after a failed write.
const RETRY_DELAY: Duration = Duration::from_secs(30);

/// Follows directories of hand histories until it is dropped.
#[derive(Debug)]
pub struct Follower {
    requests: Sender<Request>,
}

/// What a [`Follower`] reports.
#[derive(Debug)]
pub enum FollowerEvent {
    /// The database was opened and passed its integrity check.
    Opened,
    /// The database was deleted or replaced, as the message explains. The receiver must drop its
    /// own [`HandStore`]s at once: SQLite resets its shared index only when no connection is open.
    /// [`Self::Opened`] or [`Self::Refused`] follows.
    Closed(String),
    /// The database cannot be opened. The follower retries when the file changes.
    Refused(StoreError),
    /// Files were read. The hands are the new ones of recently modified files.
    Imported(ImportSummary, Vec<RecentHand>),
    /// A write failed, as on a full disk. The import is retried later.
    Failed(StoreError),
}

#[derive(Debug)]
enum Request {
    SetDirectories(Vec<PathBuf>),
    AddComparison(ReadingComparison),
    HandleFileEvent(notify::Result<notify::Event>),
    Stop,
}

impl Follower {
    /// Starts the thread, which opens the database, imports the existing files and watches them.
    ///
    /// The `directories` need not exist yet. An empty list selects the client's own.
    pub fn start(
        database: PathBuf,
        directories: Vec<PathBuf>,
        report: impl FnMut(FollowerEvent) + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, requests) = mpsc::channel();
        let event_sender = sender.clone();
        thread::Builder::new().name("histories".into()).spawn(move || {
            let watcher = DirectoryWatcher::new(directories, move |event| {
                let _ = event_sender.send(Request::HandleFileEvent(event));
            });
            FollowerThread { database, requests, watcher, comparisons: Vec::new(), report }.run();
        })?;
        Ok(Self { requests: sender })
    }

    /// Replaces the followed directories.
    pub fn set_directories(&self, directories: Vec<PathBuf>) {
        let _ = self.requests.send(Request::SetDirectories(directories));
    }

    /// Queues a comparison for storing, so that the caller never waits for the database.
    pub fn add_comparison(&self, comparison: ReadingComparison) {
        let _ = self.requests.send(Request::AddComparison(comparison));
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        let _ = self.requests.send(Request::Stop);
    }
}

/// The methods that return an `Option` return `None` when the thread must stop.
struct FollowerThread<Report> {
    database: PathBuf,
    requests: Receiver<Request>,
    watcher: DirectoryWatcher,
    /// Received but not yet stored.
    comparisons: Vec<ReadingComparison>,
    report: Report,
}

impl<Report: FnMut(FollowerEvent)> FollowerThread<Report> {
    fn run(mut self) -> Option<()> {
        loop {
            let (store, monitor) = self.open_database()?;
            (self.report)(FollowerEvent::Opened);
            let explanation = self.follow_until_replaced(&store, monitor)?;
            drop(store);
            (self.report)(FollowerEvent::Closed(explanation));
            self.watcher.forget_files();
            self.wait_until_database_is_stable()?;
        }
    }

    /// Retries with exponential backoff, and whenever the file changes.
    fn open_database(&mut self) -> Option<(HandStore, DatabaseMonitor)> {
        let mut backoff = TICK_INTERVAL;
        let mut reported_message = String::new();
        loop {
            let opened = HandStore::open_for_writing(&self.database)
                .and_then(|store| DatabaseMonitor::new(&store).map(|monitor| (store, monitor)));
            match opened {
                Ok(opened) => return Some(opened),
                Err(error) if error.to_string() == reported_message => {}
                Err(error) => {
                    reported_message = error.to_string();
                    (self.report)(FollowerEvent::Refused(error));
                }
            }
            backoff = backoff.saturating_mul(2);
            let failure_time = Instant::now();
            let state = FileState::read(&self.database);
            while failure_time.elapsed() < backoff && FileState::read(&self.database) == state {
                self.handle_requests_for(TICK_INTERVAL)?;
            }
            self.comparisons.clear();
            self.wait_until_database_is_stable()?;
        }
    }

    /// Lets a copy in progress finish, and the other connections close.
    fn wait_until_database_is_stable(&mut self) -> Option<()> {
        loop {
            let state = FileState::read(&self.database);
            self.handle_requests_for(TICK_INTERVAL)?;
            if FileState::read(&self.database) == state {
                return Some(());
            }
        }
    }

    /// Returns the message for [`FollowerEvent::Closed`].
    fn follow_until_replaced(
        &mut self,
        store: &HandStore,
        mut monitor: DatabaseMonitor,
    ) -> Option<String> {
        let mut retry_time = Instant::now();
        loop {
            if let Some(explanation) = monitor.detect_replacement(store) {
                return Some(explanation);
            }
            for comparison in std::mem::take(&mut self.comparisons) {
                if let Err(error) = store.add_comparison(&comparison) {
                    (self.report)(FollowerEvent::Failed(error));
                }
            }
            if Instant::now() >= retry_time {
                let outcome = self.watcher.import_changes(store);
                monitor.record_writes(store);
                match outcome {
                    Ok(Some((summary, hands))) => {
                        (self.report)(FollowerEvent::Imported(summary, hands));
                    }
                    Ok(None) => {}
                    Err(error) => {
                        retry_time = Instant::now() + RETRY_DELAY;
                        (self.report)(FollowerEvent::Failed(error));
                    }
                }
            }
            if let Ok(request) = self.requests.recv_timeout(TICK_INTERVAL) {
                self.handle_request(request)?;
                self.handle_requests_for(DEBOUNCE_DELAY)?;
            }
        }
    }

    fn handle_requests_for(&mut self, duration: Duration) -> Option<()> {
        let deadline = Instant::now() + duration;
        while let Some(timeout) = deadline.checked_duration_since(Instant::now())
            && let Ok(request) = self.requests.recv_timeout(timeout)
        {
            self.handle_request(request)?;
        }
        Some(())
    }

    fn handle_request(&mut self, request: Request) -> Option<()> {
        match request {
            Request::SetDirectories(directories) => self.watcher.set_directories(directories),
            Request::AddComparison(comparison) => self.comparisons.push(comparison),
            Request::HandleFileEvent(event) => self.watcher.record_event(event),
            Request::Stop => return None,
        }
        Some(())
    }
}
