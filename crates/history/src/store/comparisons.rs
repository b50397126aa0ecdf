//! The log of how well the HUD's readings agreed with the hand histories.

use super::connection::HandStore;
use super::error::StoreError;

const MAX_COMPARISONS: i64 = 1000;

/// The comparison of one hand's screen readings with its history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadingComparison {
    /// The name of the profile that read the screen.
    pub profile_name: String,
    /// Whether each of [`Self::PARTS`] agrees; `None` for a part that was not read.
    pub parts: [Option<bool>; 4],
}

impl ReadingComparison {
    /// The names of the compared parts.
    pub const PARTS: [&str; 4] = ["cards", "board", "button", "stacks"];

    /// Whether no part was misread.
    pub fn is_consistent(&self) -> bool {
        !self.parts.contains(&Some(false))
    }
}

impl HandStore {
    /// Lists the stored comparisons, the oldest first.
    pub fn list_comparisons(&self) -> Result<Vec<ReadingComparison>, StoreError> {
        self.with_connection(|connection| {
            let sql = "SELECT look, cards, board, button, stacks FROM comparisons ORDER BY id";
            let mut select = connection.prepare(sql)?;
            let comparisons = select.query_map([], |row| {
                let parts = [row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?];
                Ok(ReadingComparison { profile_name: row.get(0)?, parts })
            })?;
            comparisons.collect()
        })
    }

    /// Adds a comparison, and deletes those older than the latest 1,000.
    pub fn add_comparison(&self, comparison: &ReadingComparison) -> Result<(), StoreError> {
        let [cards, board, button, stacks] = comparison.parts;
        self.with_transaction(|connection| {
            let mut insert = connection
                .prepare_cached("INSERT INTO comparisons VALUES (NULL, ?, ?, ?, ?, ?)")?;
            let id = insert.insert((&comparison.profile_name, cards, board, button, stacks))?;
            connection.execute("DELETE FROM comparisons WHERE id <= ?", [id - MAX_COMPARISONS])
        })
        .map(drop)
    }
}
