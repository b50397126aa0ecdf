//! The hands that the parser rejected, kept so that a later parser can accept them.

use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::Serialize;

use super::connection::HandStore;
use super::derived::NewHand;
use super::error::StoreError;
use crate::parse::Rejection;
use crate::split::parse_hand_number;

/// The start of the line that only the player's own copy of a hand has.
const HERO_LINE_PREFIX: &str = "Dealt to ";

/// A stored rejection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RejectedHand {
    /// The site's hand number, if the header has a readable one.
    pub id: Option<String>,
    /// The file that contained it; `None` for a stored hand that a later parser rejected.
    pub file: Option<String>,
    /// Its first line in `file`, from 1.
    pub line: Option<usize>,
    /// The [`Rejection::kind`].
    pub kind: String,
    /// The parser's error message.
    pub cause: String,
    /// The hand's text.
    pub text: String,
}

/// A rejection to be stored.
pub(crate) struct NewRejectedHand {
    pub text: String,
    /// The file and line.
    pub location: Option<(String, usize)>,
    pub cause: Rejection,
    /// It is truncated at the end of a followed file, so the client may still complete it.
    pub may_be_in_progress: bool,
}

/// Stores the rejection, unless it is stored already, the hand was cancelled, or an equally good
/// copy of the hand was accepted. Returns whether a row was inserted or updated.
pub(super) fn insert_rejected_hand(
    connection: &Connection,
    hand: &NewRejectedHand,
    import_id: Option<i64>,
) -> rusqlite::Result<bool> {
    let NewRejectedHand { text, location, cause, .. } = hand;
    let hand_id = parse_hand_number(text).map(|(id, _)| id.cast_signed());
    let (file, line) = location.as_ref().map(|(file, line)| (file, *line as i64)).unzip();
    if *cause == Rejection::Cancelled {
        // Its beginning may have been stored as a truncated hand.
        let sql = "DELETE FROM rejected_hands WHERE hand = ? AND kind = 'cut_off'";
        return connection.prepare_cached(sql)?.execute([hand_id]).map(|_| false);
    }
    let is_redundant = if hand_id.is_some() {
        let sql = "SELECT 1 FROM hands WHERE id = ? AND (has_hero OR NOT ?)";
        connection.prepare_cached(sql)?.exists((hand_id, text.contains(HERO_LINE_PREFIX)))?
    } else {
        // Without a number, a text is identified by its location. It grows with its file.
        const SAME_LOCATION: &str =
            "rejected_hands WHERE file = ?1 AND line = ?2 AND +hand IS NULL";
        let sql = format!(
            "DELETE FROM {SAME_LOCATION} AND text <> '' AND text <> ?3 AND instr(?3, text) = 1"
        );
        connection.prepare_cached(&sql)?.execute((file, line, text))?;
        let sql = format!("SELECT 1 FROM {SAME_LOCATION} AND text = ?3");
        connection.prepare_cached(&sql)?.exists((file, line, text))?
    };
    if is_redundant {
        return Ok(false);
    }
    // A truncated copy never replaces a longer text, nor an observed copy the player's own.
    let sql = "INSERT INTO rejected_hands VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7)
               ON CONFLICT (hand) DO UPDATE SET file = ?2, line = ?3, kind = ?4, cause = ?5, text = ?7
               WHERE text <> ?7 AND (?4 <> 'cut_off' OR length(?7) > length(text))
                 AND (instr(?7, ?8) OR NOT instr(text, ?8))";
    let row =
        (hand_id, file, line, cause.kind(), cause.to_string(), import_id, text, HERO_LINE_PREFIX);
    Ok(connection.prepare_cached(sql)?.execute(row)? > 0)
}

/// Deletes the rejected copies of accepted hands. An observed hand leaves the player's own copy.
pub(super) fn delete_superseded_rejections(
    connection: &Connection,
    accepted: &[&NewHand],
) -> rusqlite::Result<()> {
    if !has_rejected_hands(connection)? {
        return Ok(());
    }
    let sql = "DELETE FROM rejected_hands WHERE hand = ? AND (? OR NOT instr(text, ?))";
    let mut delete = connection.prepare_cached(sql)?;
    accepted.iter().try_for_each(|hand| {
        delete.execute((hand.id(), hand.has_hero(), HERO_LINE_PREFIX)).map(drop)
    })
}

pub(super) fn has_rejected_hands(connection: &Connection) -> rusqlite::Result<bool> {
    connection.prepare_cached("SELECT 1 FROM rejected_hands")?.exists([])
}

impl HandStore {
    /// Counts the rejected hands of each [`Rejection::kind`].
    pub fn count_rejected_hands(&self) -> Result<BTreeMap<String, u64>, StoreError> {
        self.with_connection(|connection| {
            connection
                .prepare_cached("SELECT kind, count(*) FROM rejected_hands GROUP BY kind")?
                .query_map([], |row| Ok((row.get(0)?, row.get::<_, i64>(1)?.cast_unsigned())))?
                .collect()
        })
    }

    /// Lists at most `limit` rejected hands after the first `skip`, in the order of rejection.
    pub fn list_rejected_hands(
        &self,
        skip: usize,
        limit: usize,
    ) -> Result<Vec<RejectedHand>, StoreError> {
        let sql = "SELECT hand, file, line, kind, cause, text FROM rejected_hands
                   ORDER BY id LIMIT ? OFFSET ?";
        let parameters = [limit, skip].map(|count| i64::try_from(count).unwrap_or(i64::MAX));
        self.with_connection(|connection| {
            let mut select = connection.prepare_cached(sql)?;
            let hands = select.query_map(parameters, |row| {
                Ok(RejectedHand {
                    id: row.get::<_, Option<i64>>(0)?.map(|id| id.to_string()),
                    file: row.get(1)?,
                    line: row.get::<_, Option<i64>>(2)?.map(|line| line as usize),
                    kind: row.get(3)?,
                    cause: row.get(4)?,
                    text: row.get(5)?,
                })
            })?;
            hands.collect()
        })
    }
}
