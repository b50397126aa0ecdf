//! Applies the current parser to texts that are already in the database.

use std::collections::HashSet;

use rusqlite::Connection;

use super::batch::{BATCH_BYTES, insert_hands};
use super::connection::{HandStore, renew_generation};
use super::derived::{NewHand, delete_derived_rows, insert_derived_rows};
use super::error::StoreError;
use super::rejected::has_rejected_hands;
use crate::parse::{Rejection, parse_hand};

/// Recreates the derived tables, and fills them from `texts`.
pub(super) fn rebuild_derived_tables(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch(include_str!("derived.sql"))?;
    derive_rows_from_texts(connection, &select_ids(connection, "SELECT hand FROM texts")?)?;
    renew_generation(connection)
}

/// Inserts the derived rows of stored texts. A text that does not parse becomes a rejected hand.
pub(super) fn derive_rows_from_texts(connection: &Connection, ids: &[i64]) -> rusqlite::Result<()> {
    let mut select_text =
        connection.prepare_cached("SELECT CAST(text AS BLOB) FROM texts WHERE hand = ?")?;
    let mut hands = Vec::new();
    let mut text_bytes = 0;
    for &id in ids {
        let bytes: Vec<u8> = select_text.query_row([id], |row| row.get(0))?;
        text_bytes += bytes.len();
        match parse_hand(&String::from_utf8_lossy(&bytes)) {
            Ok((record, _)) if record.id.cast_signed() == id => {
                hands.push(NewHand::new(record, String::new()));
            }
            Ok(_) => move_to_rejected(connection, id, &Rejection::UnknownHeader)?,
            Err(cause) => move_to_rejected(connection, id, &cause)?,
        }
        if text_bytes >= BATCH_BYTES {
            insert_derived_rows(connection, &Vec::from_iter(&hands))?;
            hands.clear();
            text_bytes = 0;
        }
    }
    insert_derived_rows(connection, &Vec::from_iter(&hands))
}

fn move_to_rejected(connection: &Connection, id: i64, cause: &Rejection) -> rusqlite::Result<()> {
    let sql = "DELETE FROM texts WHERE hand = ? RETURNING CAST(text AS BLOB), import";
    let deleted: Vec<(Vec<u8>, Option<i64>)> = connection
        .prepare_cached(sql)?
        .query_map([id], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    for (bytes, import_id) in deleted {
        connection.execute(
            "REPLACE INTO rejected_hands VALUES (NULL, ?, NULL, NULL, ?, ?, ?, ?)",
            (id, cause.kind(), cause.to_string(), import_id, String::from_utf8_lossy(&bytes)),
        )?;
    }
    Ok(())
}

fn select_ids(connection: &Connection, sql: &str) -> rusqlite::Result<Vec<i64>> {
    connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
}

impl HandStore {
    /// Moves a stored hand that no longer parses to the rejected hands.
    pub(super) fn reject_stored_hand(&self, id: i64, cause: &Rejection) -> Result<(), StoreError> {
        self.with_transaction(|connection| {
            delete_derived_rows(connection, &HashSet::from([id]))?;
            move_to_rejected(connection, id, cause)
        })
    }

    /// Stores the rejected hands that now parse, and updates the causes of the others.
    pub(super) fn retry_rejected_hands(&self) -> Result<(), StoreError> {
        if !self.with_connection(has_rejected_hands)? {
            return Ok(());
        }
        self.with_transaction(|connection| {
            let mut select =
                connection.prepare("SELECT text, import FROM rejected_hands WHERE id = ?")?;
            let mut update = connection.prepare(
                "UPDATE rejected_hands SET kind = ?1, cause = ?2 WHERE id = ?3 AND cause <> ?2",
            )?;
            let mut delete = connection.prepare("DELETE FROM rejected_hands WHERE id = ?")?;
            for row_id in select_ids(connection, "SELECT id FROM rejected_hands")? {
                // An accepted hand deletes the other rejected copies of itself.
                let row = select.query_map([row_id], |row| row.try_into())?.next().transpose()?;
                let Some((text, import_id)): Option<(String, Option<i64>)> = row else { continue };
                match parse_hand(&text) {
                    Ok((record, rest)) => {
                        let hand = NewHand::new(record, text[..text.len() - rest.len()].into());
                        delete.execute([row_id])?;
                        insert_hands(connection, &[hand], import_id)?;
                    }
                    // The row records a problem of its file, and has no text.
                    Err(Rejection::NoHand) => {}
                    Err(cause) => _ = update.execute((cause.kind(), cause.to_string(), row_id))?,
                }
            }
            Ok(())
        })
    }
}
