//! Watches the history directories, and imports the files that change.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use notify::{EventHandler, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::directories::find_client_directories;
use crate::files::{FileState, find_history_files, is_history_path};
use crate::import::{ImportSummary, Importer, RecentHand};
use crate::store::{HandStore, StoreError};

/// The interval between full scans, which find changes that raise no event, as on a network drive.
const SCAN_INTERVAL: Duration = Duration::from_secs(30);
/// The same if a directory cannot be watched.
const UNWATCHED_SCAN_INTERVAL: Duration = Duration::from_secs(2);
/// The interval between searches for the client's directory, which its first hand creates.
const SEARCH_INTERVAL: Duration = Duration::from_secs(2);
/// The same after one has been found, since a second client is rare.
const SLOW_SEARCH_INTERVAL: Duration = Duration::from_secs(10);
/// The hands of a file modified within this time are reported even if they are already stored.
const MAX_RECENT_AGE: Duration = Duration::from_secs(6 * 60 * 60);

/// A file as it was last imported.
struct ImportedFile {
    state: FileState,
    /// The hashes of its texts, if it was recent. They identify the hands that need no parsing,
    /// whether the file has grown or was rewritten.
    text_hashes: HashSet<u64>,
}

pub(super) struct DirectoryWatcher {
    /// Empty for the client's own.
    configured_directories: Vec<PathBuf>,
    /// The canonical paths of the followed directories that exist.
    roots: Vec<PathBuf>,
    /// `None` if the system cannot provide one.
    watcher: Option<RecommendedWatcher>,
    are_roots_watched: bool,
    must_renew_watches: bool,
    last_search: Option<Instant>,
    last_scan: Option<Instant>,
    changed_paths: BTreeSet<PathBuf>,
    imported_files: HashMap<PathBuf, ImportedFile>,
    hasher: RandomState,
}

impl DirectoryWatcher {
    /// The events that `handler` receives must be passed to [`Self::record_event`].
    pub fn new(configured_directories: Vec<PathBuf>, handler: impl EventHandler) -> Self {
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        Self {
            configured_directories,
            roots: Vec::new(),
            watcher: RecommendedWatcher::new(handler, config).ok(),
            are_roots_watched: true,
            must_renew_watches: false,
            last_search: None,
            last_scan: None,
            changed_paths: BTreeSet::new(),
            imported_files: HashMap::new(),
            hasher: RandomState::new(),
        }
    }

    pub fn set_directories(&mut self, directories: Vec<PathBuf>) {
        self.configured_directories = directories;
        self.last_search = None;
    }

    /// Makes the next import start over, as required for another database.
    pub fn forget_files(&mut self) {
        self.imported_files.clear();
        self.last_scan = None;
    }

    pub fn record_event(&mut self, event: notify::Result<notify::Event>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.last_scan = None;
            return;
        };
        for path in event.paths {
            let is_history = |root: &PathBuf| path.strip_prefix(root).is_ok_and(is_history_path);
            if path.is_file() && (self.roots.contains(&path) || self.roots.iter().any(is_history)) {
                self.changed_paths.insert(path);
            } else if self.roots.contains(&path) {
                // A watch ends with its directory, even if another takes the same path.
                self.must_renew_watches = true;
                self.last_search = None;
            } else if path.is_dir() {
                self.last_scan = None;
            }
        }
    }

    /// Imports the files that changed. Returns `None` if there are none.
    pub fn import_changes(
        &mut self,
        store: &HandStore,
    ) -> Result<Option<(ImportSummary, Vec<RecentHand>)>, StoreError> {
        self.update_roots();
        let outcome = self.find_changed_files(store).and_then(|files| match files.is_empty() {
            true => Ok(None),
            false => self.import_files(store, files).map(Some),
        });
        outcome.inspect_err(|_| self.last_scan = None)
    }

    fn update_roots(&mut self) {
        let interval = match (self.configured_directories.is_empty(), self.roots.is_empty()) {
            (false, _) => Duration::ZERO,
            (true, true) => SEARCH_INTERVAL,
            (true, false) => SLOW_SEARCH_INTERVAL,
        };
        if self.last_search.is_some_and(|time| time.elapsed() < interval) {
            return;
        }
        self.last_search = Some(Instant::now());
        let roots = match &self.configured_directories[..] {
            [] => find_client_directories(),
            paths => paths.iter().filter_map(|path| path.canonicalize().ok()).collect(),
        };
        if !std::mem::take(&mut self.must_renew_watches) && roots == self.roots {
            return;
        }
        self.are_roots_watched = self.watcher.is_some();
        if let Some(watcher) = &mut self.watcher {
            self.roots.iter().for_each(|root| _ = watcher.unwatch(root));
            for root in &roots {
                self.are_roots_watched &= watcher.watch(root, RecursiveMode::Recursive).is_ok();
            }
        }
        self.roots = roots;
        self.last_scan = None;
    }

    /// A file that raised an event is included even if its metadata is unchanged.
    fn find_changed_files(
        &mut self,
        store: &HandStore,
    ) -> Result<BTreeMap<PathBuf, FileState>, StoreError> {
        let mut changed_files: BTreeMap<_, _> = std::mem::take(&mut self.changed_paths)
            .into_iter()
            .filter_map(|path| FileState::read(&path).map(|state| (path, state)))
            .collect();
        let interval = if self.are_roots_watched { SCAN_INTERVAL } else { UNWATCHED_SCAN_INTERVAL };
        if self.last_scan.is_some_and(|time| time.elapsed() < interval) {
            return Ok(changed_files);
        }
        self.last_scan = Some(Instant::now());
        for (path, state) in self.roots.iter().flat_map(|root| find_history_files(root)).flatten() {
            let imported_state = match self.imported_files.get(&path) {
                Some(file) => Some(file.state),
                None if is_recent(state) => None,
                None => store.find_file_state(&path)?,
            };
            if imported_state == Some(state) {
                let text_hashes = HashSet::new();
                self.imported_files.entry(path).or_insert(ImportedFile { state, text_hashes });
            } else {
                changed_files.insert(path, state);
            }
        }
        Ok(changed_files)
    }

    fn import_files(
        &mut self,
        store: &HandStore,
        files: BTreeMap<PathBuf, FileState>,
    ) -> Result<(ImportSummary, Vec<RecentHand>), StoreError> {
        let mut importer = Importer::new(store, None);
        let mut completed_files = Vec::new();
        for (path, state) in files {
            importer.recent_write_time = is_recent(state).then(|| state.to_modification_time());
            let previous = self.imported_files.get(&path);
            let mut text_hashes = HashSet::new();
            let is_complete = importer.read_file(&path, state, false, &mut |hand| {
                let hash = self.hasher.hash_one(hand.text.trim_end());
                text_hashes.insert(hash);
                previous.is_none_or(|file| !file.text_hashes.contains(&hash))
            })?;
            if is_complete {
                let text_hashes = if is_recent(state) { text_hashes } else { HashSet::new() };
                completed_files.push((path, ImportedFile { state, text_hashes }));
            }
        }
        let recent_hands = std::mem::take(&mut importer.recent_hands).into();
        let summary = importer.finish()?;
        // A file counts as imported only once its hands are committed.
        self.imported_files.extend(completed_files);
        Ok((summary, recent_hands))
    }
}

fn is_recent(state: FileState) -> bool {
    state.to_modification_time().elapsed().unwrap_or_default() < MAX_RECENT_AGE
}
