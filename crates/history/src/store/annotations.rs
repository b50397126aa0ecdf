//! The user's notes on players and marks on hands.

use rusqlite::OptionalExtension;

use super::connection::HandStore;
use super::error::StoreError;

impl HandStore {
    /// Returns the note on a player.
    pub fn find_note(&self, name: &str) -> Result<Option<String>, StoreError> {
        self.with_connection(|connection| {
            let mut select = connection.prepare_cached("SELECT note FROM notes WHERE name = ?")?;
            select.query_row([name], |row| row.get(0)).optional()
        })
    }

    /// Replaces the note on a player. A blank `note` deletes it.
    pub fn set_note(&self, name: &str, note: &str) -> Result<(), StoreError> {
        self.with_transaction(|connection| match note.trim() {
            "" => connection.execute("DELETE FROM notes WHERE name = ?", [name]),
            note => connection.execute("REPLACE INTO notes VALUES (?, ?)", [name, note]),
        })
        .map(drop)
    }

    /// Whether the hand is marked for review.
    pub fn is_marked(&self, id: u64) -> Result<bool, StoreError> {
        let sql = "SELECT 1 FROM marks WHERE hand = ?";
        self.with_connection(|connection| {
            connection.prepare_cached(sql)?.exists([id.cast_signed()])
        })
    }

    /// Marks a stored hand for review, or removes its mark.
    pub fn set_marked(&self, id: u64, is_marked: bool) -> Result<(), StoreError> {
        let sql = match is_marked {
            true => "REPLACE INTO marks SELECT id FROM hands WHERE id = ?",
            false => "DELETE FROM marks WHERE hand = ?",
        };
        self.with_transaction(|connection| connection.execute(sql, [id.cast_signed()])).map(drop)
    }
}
