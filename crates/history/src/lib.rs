//! PokerStars hand histories: parsing, statistics, the database and export.
//!
//! [`import_paths`] splits files into hands, [`parse_hand`]s each into a [`HandRecord`], and adds it to the
//! [`HandStore`]. A [`Follower`] does the same on its own thread as the client writes the files.

pub mod directories;
pub mod export;
mod files;
mod follow;
mod import;
mod parse;
mod record;
mod split;
pub mod stats;
mod store;
mod time;
mod write;

pub use follow::{Follower, FollowerEvent};
pub use import::{ImportProblem, ImportSummary, RecentHand, import_paths, import_reader};
pub use parse::{Rejection, parse_hand};
pub use record::{GameKind, HandRecord, Participant, TableInfo, TableSize};
pub use split::{HandText, Splitter};
pub use store::{
    BackupContents, BackupFile, GameCategory, GameResults, HandFilter, HandSearch, HandStore,
    ImportEntry, PlayerStats, ReadingComparison, RejectedHand, RestoreReport, SearchPage, Session,
    SortOrder, StagedBackup, StakesResult, StoreError, UndoneImport, Winnings, WinningsTotals,
};
pub use time::{Date, HandTime, Period};
