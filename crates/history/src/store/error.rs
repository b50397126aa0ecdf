//! The errors of the database.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

/// Why a database or a backup cannot be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the error messages document the variants")]
pub enum StoreError {
    #[error("there is no database at {}; `railbird import` creates one", .0.display())]
    Missing(PathBuf),
    #[error("{} is not a Railbird database, and was not changed", .0.display())]
    Foreign(PathBuf),
    #[error("{} is from a newer Railbird (schema {version}), and was not changed", .path.display())]
    Newer { path: PathBuf, version: i64 },
    #[error(
        "{} is damaged ({cause}), and was not changed. To repair it, save its readable hands and \
         notes with `railbird backup --output FILE`, then run `railbird restore FILE`",
        .path.display()
    )]
    Damaged { path: PathBuf, cause: String },
    #[error("cannot use {}: {cause}", .path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("cannot write {}: {cause}", .path.display())]
    Unwritable { path: PathBuf, cause: String },
    #[error("cannot restore {}: {cause}. Nothing was changed", .path.display())]
    InvalidBackup { path: PathBuf, cause: String },
    #[error("hand {0} is no longer among the stored hands; see `railbird hands --rejected`")]
    RemovedHand(u64),
}

impl StoreError {
    pub(super) fn from_sqlite(path: &Path, error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            // An error without a code is a value that does not match the schema.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Self::Damaged { path: path.into(), cause: error.to_string() }
            }
            Some(_) => Self::new_unusable(path, error),
        }
    }

    pub(super) fn new_unusable(path: &Path, cause: impl ToString) -> Self {
        Self::Unusable { path: path.into(), cause: cause.to_string() }
    }

    pub(super) fn new_unwritable(path: &Path, cause: impl ToString) -> Self {
        Self::Unwritable { path: path.into(), cause: cause.to_string() }
    }
}
