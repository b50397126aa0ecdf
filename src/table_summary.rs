//! Summarises a table in one line, for the HUD's log and for `doctor`.

use poker::equity::Odds;
use poker::{Card, Field, Table, TableReport};

/// If more fields are unread, the summary gives only their number.
const MAX_LISTED_UNREAD_FIELDS: usize = 3;

pub(crate) fn summarise_table(table: &Table, odds: Option<&Odds>) -> String {
    let role = match (table.hero_turn, table.hero_seat) {
        (Field::Read(true), _) => "your turn",
        (_, Field::Read(None)) => "observing",
        _ => "reading",
    };
    let board = table.board.as_ref().read().filter(|board| !board.is_empty());
    let unread: Vec<_> = TableReport::from(table).unread.iter().map(ToString::to_string).collect();
    let parts = [
        Some(role.to_owned()),
        table.hero_cards().read().flatten().map(|cards| Card::format_list(&cards)),
        board.map(|board| format!("board {}", Card::format_list(board))),
        odds.map(|odds| format!("equity {:.1}%", 100.0 * odds.equity)),
        match unread.len() {
            0 => None,
            1..=MAX_LISTED_UNREAD_FIELDS => Some(format!("unread: {}", unread.join(" "))),
            count => Some(format!("{count} fields unread")),
        },
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
