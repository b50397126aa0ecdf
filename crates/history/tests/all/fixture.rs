//! Temporary databases and history files.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use railbird_history::{
    HandFilter, HandSearch, HandStore, ImportSummary, Period, SortOrder, import_paths,
    import_reader,
};
use tempfile::TempDir;

/// An open database in a temporary directory.
pub struct StoreFixture {
    pub store: HandStore,
    _directory: TempDir,
}

impl StoreFixture {
    /// Imports each text separately.
    pub fn from_texts(texts: &[&str]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let store = HandStore::open_for_writing(&directory.path().join("hands.db")).unwrap();
        texts.iter().for_each(|text| assert_eq!(import_text(&store, text).problems, []));
        Self { store, _directory: directory }
    }
}

pub fn import_text(store: &HandStore, text: &str) -> ImportSummary {
    import_reader(store, Path::new("test"), text.as_bytes(), None).unwrap()
}

/// Runs every query that depends on the derived tables.
pub fn read_snapshot(store: &HandStore) -> impl PartialEq + Debug + use<> {
    let search = HandSearch { order: SortOrder::Opponent, ..HandSearch::default() };
    let ids = store.search_hands(&search, 0..usize::MAX).unwrap().ids;
    let compute_results = |game| (game, store.compute_results(game, &Period::default()).unwrap());
    let by_date = HandFilter { from: "2024-01-01".parse().ok(), ..HandFilter::default() };
    (
        Vec::from_iter(ids.into_iter().map(|id| store.load_hand(id).unwrap())),
        Vec::from_iter(store.list_games().unwrap().into_iter().map(compute_results)),
        [HandFilter::default(), by_date]
            .map(|filter| store.query_stats(&[], &filter, None).unwrap()),
        store.query_stats_by_position("Ann").unwrap(),
        store.find_players("").unwrap(),
        store.list_comparisons().unwrap(),
    )
}

/// A temporary directory with history files and the path for a database.
pub struct FileFixture(TempDir);

impl FileFixture {
    /// Writes each `(name, text)` into the history directory.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        fs::create_dir(fixture.get_history_directory()).unwrap();
        for (name, text) in files {
            fs::write(fixture.get_history_directory().join(name), text).unwrap();
        }
        fixture
    }

    pub fn get_history_directory(&self) -> PathBuf {
        self.0.path().join("histories")
    }

    pub fn get_database_path(&self) -> PathBuf {
        self.0.path().join("data/hands.db")
    }

    pub fn import(&self) -> ImportSummary {
        let store = HandStore::open_for_writing(&self.get_database_path()).unwrap();
        import_paths(&store, &[self.get_history_directory()], |_, _| ()).unwrap()
    }

    pub fn open_store(&self) -> HandStore {
        HandStore::open(&self.get_database_path()).unwrap()
    }

    pub fn count_hero_hands(&self) -> u32 {
        self.open_store().sum_counts("Ann", |_, _| true).unwrap().unwrap_or_default().hands
    }
}
