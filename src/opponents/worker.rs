//! The opponents thread: it receives observations and histories, and sends each window its update.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, never, select};

use super::known_players::KnownPlayers;
use super::messages::{LinkId, Message, TableUpdate};
use super::recent_hands::RecentHands;
use super::source::HistorySource;
use super::table_model::{TableModel, UpdateContext};
use super::validation::ProfileAgreements;
use crate::config::Config;
use history::{Follower, FollowerEvent, HandStore, ImportSummary, RecentHand, StoreError};

/// How often the database is checked for another process's writes, such as a note.
const DATABASE_CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// How often all updates are recomputed, since histories and sessions expire.
const RECOMPUTE_INTERVAL: Duration = Duration::from_secs(20);
/// An import of fewer hands is ordinary play, and is not logged.
const MIN_LOGGED_HAND_COUNT: usize = 20;

pub(super) struct Worker {
    source: HistorySource,
    config: Config,
    follower: Option<Follower>,
    known_players: KnownPlayers,
    recent_hands: RecentHands,
    /// `None` until the database has been read or refused for the first time.
    agreements: Option<ProfileAgreements>,
    tables: BTreeMap<LinkId, LinkedTable>,
    /// Each of these is logged once.
    logged_warnings: BTreeSet<String>,
}

struct LinkedTable {
    model: TableModel,
    updates: Sender<TableUpdate>,
    last_update: TableUpdate,
    /// When `last_update` was invalidated.
    invalidated_at: Option<Instant>,
}

impl Worker {
    /// Runs until `messages` is disconnected.
    pub fn run(source: HistorySource, config: Config, messages: &Receiver<Message>) {
        let mut worker = Self::new(source, config);
        worker.preload_agreements();
        let mut events = worker.start_follower();
        let mut checked_at = Instant::now();
        let mut recomputed_at = checked_at;
        loop {
            let now = Instant::now();
            let timeout = (worker.find_next_job(now))
                .map_or(DATABASE_CHECK_INTERVAL, |(due_at, _)| {
                    due_at.saturating_duration_since(now)
                });
            select! {
                recv(messages) -> message => match message {
                    Ok(message) => worker.handle_message(message),
                    Err(_) => return,
                },
                recv(events) -> event => match event {
                    Ok(event) => {
                        // A history can only be compared after the observations of its hand.
                        messages.try_iter().for_each(|message| worker.handle_message(message));
                        worker.handle_event(event);
                    }
                    Err(_) => events = never(),
                },
                default(timeout) => {}
            }
            // Drain the queue first, so that only the latest name images are recognised.
            messages.try_iter().for_each(|message| worker.handle_message(message));
            if checked_at.elapsed() >= DATABASE_CHECK_INTERVAL {
                checked_at = Instant::now();
                if worker.known_players.refresh_cache()
                    || recomputed_at.elapsed() >= RECOMPUTE_INTERVAL
                {
                    recomputed_at = checked_at;
                    worker.invalidate_updates();
                }
            }
            worker.run_next_job(Instant::now());
        }
    }

    fn new(source: HistorySource, config: Config) -> Self {
        Self {
            source,
            config,
            follower: None,
            known_players: KnownPlayers::default(),
            recent_hands: RecentHands::default(),
            agreements: None,
            tables: BTreeMap::new(),
            logged_warnings: BTreeSet::new(),
        }
    }

    /// No reading is shown until the agreements are known, and the follower's integrity check takes
    /// seconds on a large database. An error is ignored, since the follower reports it too.
    fn preload_agreements(&mut self) {
        let mut agreements = ProfileAgreements::default();
        let is_loaded =
            self.source.database.as_ref().filter(|path| path.exists()).is_none_or(|path| {
                HandStore::open(path).and_then(|store| agreements.load_comparisons(&store)).is_ok()
            });
        self.agreements = is_loaded.then_some(agreements);
    }

    fn start_follower(&mut self) -> Receiver<FollowerEvent> {
        let (sender, events) = crossbeam_channel::unbounded();
        let directories = self.source.get_configured_directories(&self.config);
        let follower = match self.source.database.clone() {
            Some(database) => {
                Follower::start(database, directories, move |event| _ = sender.send(event))
                    .map_err(|error| error.to_string())
            }
            None => Err("there is no home folder; name a database with --db".into()),
        };
        self.follower = follower.map_err(|cause| self.continue_without_database(&cause)).ok();
        self.warn_of_missing_directories();
        events
    }

    fn handle_message(&mut self, message: Message) {
        match message {
            Message::ConfigChanged(config) => {
                self.config = *config;
                if let Some(follower) = &self.follower {
                    follower.set_directories(self.source.get_configured_directories(&self.config));
                }
                self.warn_of_missing_directories();
            }
            Message::Opened { id, updates, opened_at } => {
                let table = LinkedTable {
                    model: TableModel::new(opened_at),
                    updates,
                    last_update: TableUpdate::default(),
                    // The link needs the distrusted profiles before its first reading.
                    invalidated_at: Some(Instant::now()),
                };
                self.tables.insert(id, table);
            }
            Message::Observed(id, observation, observed_at) => {
                let Some(table) = self.tables.get_mut(&id) else { return };
                table.model.apply_observation(*observation, observed_at);
                table.invalidated_at.get_or_insert_with(Instant::now);
            }
            Message::Closed(id) => _ = self.tables.remove(&id),
        }
    }

    fn handle_event(&mut self, event: FollowerEvent) {
        match event {
            FollowerEvent::Opened => {
                if let Err(error) = self.open_database() {
                    self.continue_without_database(&error.to_string());
                }
            }
            FollowerEvent::Closed(reason) => {
                self.close_database();
                log::warn!("{reason}");
            }
            FollowerEvent::Refused(error) => self.continue_without_database(&error.to_string()),
            FollowerEvent::Failed(error) => {
                self.warn_once(format!("New hands are not stored for now: {error}"));
            }
            FollowerEvent::Imported(summary, hands) => {
                self.log_import(&summary);
                self.recent_hands.add_hands(hands).iter().for_each(|hand| self.compare_hand(hand));
            }
        }
        self.known_players.refresh_cache();
        self.invalidate_updates();
    }

    fn open_database(&mut self) -> Result<(), StoreError> {
        let Some(path) = &self.source.database else { return Ok(()) };
        let store = HandStore::open(path)?;
        self.agreements.get_or_insert_default().load_comparisons(&store)?;
        self.known_players = KnownPlayers::new(store);
        Ok(())
    }

    /// Drops the connection, which SQLite requires before a replaced file can be opened.
    fn close_database(&mut self) {
        self.known_players = KnownPlayers::default();
        self.recent_hands = RecentHands::default();
        self.logged_warnings.clear();
        self.tables.values_mut().for_each(|table| table.model.clear_name_matches());
    }

    fn continue_without_database(&mut self, cause: &str) {
        self.agreements.get_or_insert_default();
        self.warn_once(format!("The HUD goes on without statistics: {cause}"));
    }

    /// Matches a history with a pending hand in any window of its table, and records their agreement.
    fn compare_hand(&mut self, RecentHand { record, is_zoom, written }: &RecentHand) {
        let tables = self.tables.iter().filter(|(_, table)| table.model.is_table_of(record));
        let candidates = tables.flat_map(|(&id, table)| {
            table.model.pending_hands.iter().enumerate().filter_map(move |(index, hand)| {
                let time_score = (!is_zoom && hand.matches_end_time(*written)).then_some(0);
                Some((hand.score_match(record, *written).or(time_score)?, index, id))
            })
        });
        let Some((_, index, id)) = candidates.max() else { return };
        let Some(LinkedTable { model, .. }) = self.tables.get_mut(&id) else { return };
        let hand = model.take_pending_hand(index, record);
        let Some(comparison) = hand.and_then(|hand| hand.compare(record)) else { return };
        log::debug!("hand {}: {comparison:?}", record.id);
        if comparison.is_consistent() {
            model.mark_validated();
        }
        self.agreements.get_or_insert_default().add_comparison(&comparison);
        if let Some(follower) = &self.follower {
            follower.add_comparison(comparison);
        }
    }

    fn invalidate_updates(&mut self) {
        let now = Instant::now();
        self.tables.values_mut().for_each(|table| _ = table.invalidated_at.get_or_insert(now));
    }

    /// Returns the earliest time at which a table is due, and that table.
    fn find_next_job(&self, now: Instant) -> Option<(Instant, LinkId)> {
        let get_due_time = |table: &LinkedTable| {
            table.invalidated_at.or_else(|| table.model.get_recognition_time(now))
        };
        self.tables.iter().filter_map(|(&id, table)| Some((get_due_time(table)?, id))).min()
    }

    /// Recomputes the update of one table, if any is due.
    fn run_next_job(&mut self, now: Instant) {
        let job = self.find_next_job(now).filter(|&(due_at, _)| due_at <= now);
        let Some(table) = job.and_then(|(_, id)| self.tables.get_mut(&id)) else { return };
        table.model.recognise_due_names(&self.config.profiles, now);
        let update = table.model.compute_update(UpdateContext {
            recent_hands: &self.recent_hands,
            known_players: &self.known_players,
            settings: &self.config.settings.histories,
            distrusted_profiles: self.agreements.as_ref().map(ProfileAgreements::list_distrusted),
        });
        if update != table.last_update {
            let _ = table.updates.send(update.clone());
        }
        table.last_update = update;
        table.invalidated_at = None;
    }

    fn log_import(&mut self, summary: &ImportSummary) {
        if summary.imported >= MIN_LOGGED_HAND_COUNT {
            log::info!("{} hands were imported from the histories.", summary.imported);
        }
        if summary.rejected > 0 {
            let subject = match summary.rejected {
                1 => "1 hand was".into(),
                count => format!("{count} hands were"),
            };
            log::warn!(
                "{subject} rejected and kept aside. `railbird hands --rejected` gives the cause."
            );
        }
        // These problems concern a whole file, and the user can correct them.
        for kind in ["other_language", "unreadable"] {
            if let Some(problem) = summary.problems.iter().find(|problem| problem.kind == kind) {
                self.warn_once(format!("{}: {}", problem.file, problem.cause));
            }
        }
    }

    fn warn_of_missing_directories(&mut self) {
        for directory in self.source.get_configured_directories(&self.config) {
            if !directory.exists() {
                self.warn_once(format!(
                    "{}, under [histories], does not exist.",
                    directory.display()
                ));
            }
        }
    }

    fn warn_once(&mut self, warning: String) {
        if !self.logged_warnings.contains(&warning) {
            log::warn!("{warning}");
            self.logged_warnings.insert(warning);
        }
    }
}
