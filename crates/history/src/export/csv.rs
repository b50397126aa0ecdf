//! CSV with one row for each player in each hand.

use std::io::{self, Write};

use poker::Card;

use super::json::{HandReport, PlayerReport};
use crate::record::HandRecord;
use crate::write::PlainAmount;

const COLUMNS: [&str; 20] = [
    "hand",
    "time",
    "table",
    "kind",
    "limit",
    "currency",
    "small_blind",
    "big_blind",
    "total_pot",
    "rake",
    "board",
    "player",
    "is_hero",
    "seat",
    "position",
    "cards",
    "net",
    "saw_flop",
    "showdown",
    "won_at_showdown",
];

/// Writes hands as CSV in UTF-8.
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// Writes the header row.
    pub fn new(output: W) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(output);
        let pairs = PlayerReport::list_paired_stats()
            .flat_map(|stat| [stat.as_str().to_owned(), format!("{}_chances", stat.as_str())]);
        let columns = COLUMNS.map(String::from).into_iter().chain(pairs);
        writer.write_record(columns.chain(["utc".into()]))?;
        Ok(Self(writer))
    }

    /// Writes the rows of one hand.
    pub fn write_hand(&mut self, record: &HandRecord) -> io::Result<()> {
        let hand = HandReport::from(record);
        let format_flag = |flag: bool| u8::from(flag).to_string();
        for (&name, player) in &hand.players {
            let cells: [String; COLUMNS.len()] = [
                hand.id.clone(),
                hand.time.clone(),
                escape_formula(hand.table),
                hand.kind.into(),
                hand.limit.into(),
                hand.currency.unwrap_or_default().into(),
                PlainAmount(hand.small_blind).to_string(),
                PlainAmount(hand.big_blind).to_string(),
                PlainAmount(hand.total_pot).to_string(),
                PlainAmount(hand.rake).to_string(),
                Card::format_list(hand.board),
                escape_formula(name),
                format_flag(hand.hero == Some(name)),
                player.seat.to_string(),
                player.position.map(|position| position.to_string()).unwrap_or_default(),
                player.cards.map(|cards| Card::format_list(&cards)).unwrap_or_default(),
                player.net.to_string(),
                format_flag(player.saw_flop),
                format_flag(player.showdown),
                format_flag(player.won_at_showdown),
            ];
            let pairs =
                PlayerReport::list_paired_stats().flat_map(|stat| player.pairs[stat.as_str()]);
            let cells = cells.into_iter().chain(pairs.map(|count| count.to_string()));
            self.0.write_record(cells.chain([hand.utc.to_string()]))?;
        }
        Ok(())
    }

    /// Flushes the buffered rows.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prefixes an apostrophe to a name that a spreadsheet would evaluate as a formula.
fn escape_formula(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{name}") } else { name.into() }
}
