//! The database: one SQLite file with each hand's text, the tables derived from the texts, and
//! the user's notes and marks.

mod all_ins;
mod annotations;
mod backup;
mod batch;
mod columns;
mod comparisons;
mod connection;
mod derived;
mod error;
mod games;
mod hands;
mod imports;
mod open;
mod players;
mod rejected;
mod reparse;
mod restore;
mod results;
mod salvage;
mod schema;
mod search;
mod summaries;
mod undo;

pub use backup::{BackupContents, BackupFile};
pub(crate) use batch::Batch;
pub use comparisons::ReadingComparison;
pub(crate) use connection::ContentVersion;
pub use connection::HandStore;
pub use error::StoreError;
pub use games::GameCategory;
pub use hands::HandFilter;
pub use imports::ImportEntry;
pub(crate) use imports::ImportLabel;
pub use players::PlayerStats;
pub(crate) use rejected::NewRejectedHand;
pub use rejected::RejectedHand;
pub use restore::{RestoreReport, StagedBackup};
pub use results::{GameResults, Session, StakesResult, Winnings, WinningsTotals};
pub use search::{HandSearch, SearchPage, SortOrder};
pub use undo::UndoneImport;
