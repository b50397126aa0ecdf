//! Backs up the readable rows of a damaged database.

use std::path::Path;

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::backup::{BackupContents, BackupFile, create_temporary_file};
use super::connection::HandStore;
use super::error::StoreError;
use super::reparse::rebuild_derived_tables;

/// The tables with original data, each with its key column and the columns to copy.
const SALVAGED_TABLES: [(&str, &str, &[&str]); 4] = [
    ("notes", "name", &["name", "note"]),
    ("marks", "hand", &["hand"]),
    ("texts", "hand", &["hand", "text"]),
    ("rejected_hands", "id", &["id", "hand", "file", "line", "kind", "cause", "text"]),
];

impl HandStore {
    /// Like [`Self::write_backup`], for a `database` that is damaged or does not exist. The backup
    /// is a valid database with the rows that are still readable. `output` must not exist.
    pub fn write_salvaged_backup(
        database: &Path,
        output: &Path,
        files: &[BackupFile],
    ) -> Result<BackupContents, StoreError> {
        let temporary_path = create_temporary_file(output)?;
        let salvaged = Self::open_for_writing(&temporary_path)?;
        if database.exists() {
            let damaged = Self::connect(database)?;
            // This makes SQLite read a truncated file instead of refusing it.
            let _ = damaged.connection.pragma_update(None, "writable_schema", true);
            salvaged.with_transaction(|connection| {
                for (table, key, columns) in SALVAGED_TABLES {
                    let names = columns.join(", ");
                    let parameters = vec!["?"; columns.len()].join(", ");
                    let insert_sql =
                        format!("INSERT OR IGNORE INTO {table} ({names}) VALUES ({parameters})");
                    // A scan ends at a corrupt page, so approach it from both ends.
                    for direction in ["ASC", "DESC"] {
                        let select_sql =
                            format!("SELECT {names} FROM {table} ORDER BY {key} {direction}");
                        if copy_rows(&damaged.connection, &select_sql, connection, &insert_sql)? {
                            break;
                        }
                    }
                }
                rebuild_derived_tables(connection)
            })?;
        }
        salvaged.write_backup(output, files, false)
    }
}

/// Copies rows until reading fails, and returns whether it reached the end. Only a failure to
/// write is an error.
fn copy_rows(
    source: &Connection,
    select_sql: &str,
    destination: &Connection,
    insert_sql: &str,
) -> rusqlite::Result<bool> {
    let Ok(mut select) = source.prepare(select_sql) else { return Ok(false) };
    let column_count = select.column_count();
    let mut insert = destination.prepare(insert_sql)?;
    let Ok(mut rows) = select.query([]) else { return Ok(false) };
    loop {
        let row = match rows.next() {
            Ok(Some(row)) => row,
            outcome => return Ok(outcome.is_ok()),
        };
        let values: rusqlite::Result<Vec<Value>> =
            (0..column_count).map(|index| row.get(index)).collect();
        let Ok(values) = values else { continue };
        match insert.execute(params_from_iter(values)) {
            // A corrupt row can have values of the wrong type.
            Err(error)
                if !matches!(
                    error.sqlite_error_code(),
                    Some(
                        rusqlite::ErrorCode::ConstraintViolation
                            | rusqlite::ErrorCode::TypeMismatch
                    )
                ) =>
            {
                return Err(error);
            }
            _ => {}
        }
    }
}
