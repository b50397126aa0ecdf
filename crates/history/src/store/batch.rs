//! Stores hands in batches. Each batch is one transaction.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension};

use super::connection::HandStore;
use super::derived::{NewHand, delete_derived_rows, insert_derived_rows};
use super::error::StoreError;
use super::imports::ImportLabel;
use super::rejected::{NewRejectedHand, delete_superseded_rejections, insert_rejected_hand};
use crate::files::FileState;
use crate::record::HandRecord;

/// The text in a full batch. It bounds the memory, and the time for which other writers wait.
pub(super) const BATCH_BYTES: usize = 12 << 20;

/// Hands to be stored, with the states of the files that they complete.
#[derive(Default)]
pub(crate) struct Batch {
    hands: Vec<NewHand>,
    rejected_hands: Vec<NewRejectedHand>,
    text_bytes: usize,
    pub files: Vec<(PathBuf, FileState)>,
}

/// How many hands of a batch had each outcome. See [`crate::Summary`].
#[derive(Default)]
pub(crate) struct BatchCounts {
    pub stored: usize,
    pub observed: usize,
    pub replaced: usize,
    pub duplicates: usize,
    pub rejected: usize,
}

impl Batch {
    pub fn push_hand(&mut self, record: HandRecord, text: String) {
        self.text_bytes += text.capacity();
        self.hands.push(NewHand::new(record, text));
    }

    pub fn push_rejected_hand(&mut self, hand: NewRejectedHand) {
        self.text_bytes += hand.text.capacity() + size_of::<NewRejectedHand>();
        self.rejected_hands.push(hand);
    }

    pub fn is_full(&self) -> bool {
        self.text_bytes >= BATCH_BYTES
    }
}

impl HandStore {
    /// Stores the batch as part of the import `label`, whose id is set if anything was stored.
    pub(crate) fn write_batch(
        &self,
        batch: &Batch,
        label: Option<&mut ImportLabel>,
    ) -> Result<BatchCounts, StoreError> {
        let counts = self.write_to_wal(|connection| {
            let import_id = label.as_ref().map(|label| label.choose_id(connection)).transpose()?;
            let mut counts = insert_hands(connection, &batch.hands, import_id)?;
            for hand in &batch.rejected_hands {
                let is_new = insert_rejected_hand(connection, hand, import_id)?;
                counts.rejected += usize::from(is_new && !hand.may_be_in_progress);
            }
            if let Some((label, import_id)) = label.zip(import_id) {
                label.id = label.id.filter(|&id| id == import_id);
                if counts.stored + counts.rejected > 0 {
                    label.record_hands(connection, import_id, counts.stored)?;
                }
            }
            let mut insert_file =
                connection.prepare_cached("REPLACE INTO files VALUES (?, ?, ?, ?)")?;
            for (path, state) in &batch.files {
                insert_file.execute((to_key(path), state.length, state.modified, state.changed))?;
            }
            Ok(counts)
        })?;
        // Another batch follows a full one, and reuses the log's file.
        if !batch.is_full() {
            self.checkpoint_wal();
        }
        Ok(counts)
    }

    /// Returns the state that the file had when it was last imported.
    pub(crate) fn find_file_state(&self, path: &Path) -> Result<Option<FileState>, StoreError> {
        self.with_connection(|connection| {
            let sql = "SELECT length, modified, changed FROM files WHERE path = ?";
            let state = connection.prepare_cached(sql)?.query_row([to_key(path)], |row| {
                Ok(FileState { length: row.get(0)?, modified: row.get(1)?, changed: row.get(2)? })
            });
            state.optional()
        })
    }
}

fn to_key(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Stores each hand that is new, or that is the player's own copy of a hand stored as observed.
pub(super) fn insert_hands(
    connection: &Connection,
    hands: &[NewHand],
    import_id: Option<i64>,
) -> rusqlite::Result<BatchCounts> {
    let mut insert_text =
        connection.prepare_cached("INSERT OR IGNORE INTO texts VALUES (?, ?, ?)")?;
    let mut replace_text = connection.prepare_cached("REPLACE INTO texts VALUES (?, ?, ?)")?;
    let mut select_observed =
        connection.prepare_cached("SELECT 1 FROM hands WHERE id = ? AND NOT has_hero")?;
    let mut keep_observed_text = connection.prepare_cached(
        "REPLACE INTO replaced_texts SELECT hand, text, import FROM texts WHERE hand = ?",
    )?;
    let mut accepted = Vec::with_capacity(hands.len());
    // The indices in `accepted` of the observed hands, which have no derived rows yet.
    let mut observed_indices = HashMap::new();
    let mut replaced_ids = HashSet::new();
    for hand in hands {
        let id = hand.id();
        let row = (id, &hand.text, import_id);
        if insert_text.execute(row)? > 0 {
            observed_indices.extend((!hand.has_hero()).then_some((id, accepted.len())));
            accepted.push(hand);
        } else if !hand.has_hero() {
            continue;
        } else if let Some(index) = observed_indices.remove(&id) {
            replace_text.execute(row)?;
            accepted[index] = hand;
        } else if select_observed.exists([id])? && replaced_ids.insert(id) {
            keep_observed_text.execute([id])?;
            replace_text.execute(row)?;
            accepted.push(hand);
        }
    }
    delete_derived_rows(connection, &replaced_ids)?;
    insert_derived_rows(connection, &accepted)?;
    delete_superseded_rejections(connection, &accepted)?;
    Ok(BatchCounts {
        stored: accepted.len(),
        observed: observed_indices.len(),
        replaced: replaced_ids.len(),
        duplicates: hands.len() - accepted.len(),
        rejected: 0,
    })
}
