//! Undoes an import.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;

use super::backup::reserve_backup_path;
use super::connection::{HandStore, renew_generation};
use super::derived::delete_derived_rows;
use super::error::StoreError;
use super::reparse::derive_rows_from_texts;

/// The outcome of [`Store::undo_import`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct UndoneImport {
    /// The import's id.
    pub id: i64,
    /// The first path or file name that was imported.
    pub source: String,
    /// The number of hands removed.
    pub hands: u64,
    /// A hand-history file with the removed hands. Importing it reverts the undo.
    pub saved_to: PathBuf,
}

impl HandStore {
    /// Removes the hands that the import stored or rejected, and restores the observed copies that
    /// it replaced. Notes and marks remain. Returns `None` if there is no import with this id.
    pub fn undo_import(&self, id: i64) -> Result<Option<UndoneImport>, StoreError> {
        let select_source = |connection: &Connection| {
            let sql = "SELECT source FROM imports WHERE id = ?";
            connection.query_row(sql, [id], |row| row.get(0)).optional()
        };
        let Some(source) = self.with_connection(select_source)? else { return Ok(None) };
        let saved_to = reserve_backup_path(&self.path, &format!("undone-import-{id}"), "txt")?;
        let to_error = |error| StoreError::new_unwritable(&saved_to, error);
        let file = File::create(&saved_to).map_err(to_error)?;
        let hand_count =
            self.with_transaction(|connection| match save_texts(connection, id, &file)? {
                Ok(hand_ids) => {
                    delete_import(connection, id, &hand_ids).map(|()| Ok(hand_ids.len()))
                }
                Err(error) => Ok(Err(error)),
            })?;
        let hands = hand_count.map_err(to_error)? as u64;
        let saved_to = saved_to
            .keep()
            .map_err(|error| StoreError::new_unwritable(&error.path, &error.error))?;
        Ok(Some(UndoneImport { id, source, hands, saved_to }))
    }
}

/// Writes the import's texts to `file` and syncs it. Returns the ids of its stored hands.
fn save_texts(
    connection: &Connection,
    import_id: i64,
    file: &File,
) -> rusqlite::Result<io::Result<HashSet<i64>>> {
    let mut select = connection.prepare(
        "SELECT hand, text FROM texts WHERE import = ?1
         UNION ALL SELECT NULL, text FROM replaced_texts WHERE import = ?1
         UNION ALL SELECT NULL, text FROM rejected_hands WHERE import = ?1",
    )?;
    let mut output = BufWriter::new(file);
    let mut hand_ids = HashSet::new();
    for row in select.query_map([import_id], |row| row.try_into())? {
        let (hand_id, text): (Option<i64>, String) = row?;
        hand_ids.extend(hand_id);
        if let Err(error) = writeln!(output, "{text}\n\n") {
            return Ok(Err(error));
        }
    }
    Ok(output.flush().and_then(|()| file.sync_all()).map(|()| hand_ids))
}

fn delete_import(
    connection: &Connection,
    import_id: i64,
    hand_ids: &HashSet<i64>,
) -> rusqlite::Result<()> {
    delete_derived_rows(connection, hand_ids)?;
    for table in ["texts", "replaced_texts", "rejected_hands"] {
        connection.execute(&format!("DELETE FROM {table} WHERE import = ?"), [import_id])?;
    }
    connection.execute("DELETE FROM imports WHERE id = ?", [import_id])?;
    let restored_ids = connection
        .prepare(
            "INSERT INTO texts SELECT hand, text, import FROM replaced_texts AS replaced
             WHERE NOT EXISTS (SELECT 1 FROM texts WHERE hand = replaced.hand) RETURNING hand",
        )?
        .query_map([], |row| row.get(0))?
        .collect::<Result<Vec<i64>, _>>()?;
    let mut delete_replaced = connection.prepare("DELETE FROM replaced_texts WHERE hand = ?")?;
    restored_ids.iter().try_for_each(|id| delete_replaced.execute([id]).map(drop))?;
    derive_rows_from_texts(connection, &restored_ids)?;
    // A followed file may contain a removed hand too, and must then supply it again.
    renew_generation(connection)
}
