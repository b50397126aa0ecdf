//! `railbird stats`: prints players' statistics and notes, and sets a note.

use std::cmp::Reverse;

use serde::Serialize;

use super::options::{DatabaseArgs, Filters, build_name_parser};
use history::stats::{Stat, StatCounts};
use history::{HandStore, PlayerStats};
use poker::Position;
use support::console::{Failure, print_json, print_line};

/// The column headings, parallel to [`Stat::ALL`].
const HEADINGS: [&str; Stat::ALL.len()] =
    ["VPIP", "PFR", "3Bet", "F3Bet", "Steal", "FSteal", "CBet", "FCBet", "Agg", "WTSD", "W$SD"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Screen names, spelt exactly [default: everyone]
    names: Vec<String>,
    /// Print one line of JSON for each row
    #[arg(long)]
    json: bool,
    /// Add up each player's kinds of game and sizes of table
    #[arg(long)]
    combine: bool,
    /// Replace your note on the one player named. An empty text removes it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
    #[command(flatten)]
    database: DatabaseArgs,
    #[command(flatten)]
    filters: Filters,
    /// Only hands in which the player had this position
    #[arg(long, ignore_case = true, value_parser = build_name_parser(&Position::ALL, Position::name))]
    position: Option<Position>,
}

/// A player's counts. `kind` and `size` are `None` if they are combined.
#[derive(Default, Serialize)]
struct StatsRow {
    name: String,
    kind: Option<&'static str>,
    size: Option<&'static str>,
    #[serde(flatten)]
    counts: StatCounts,
    note: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<(), Failure> {
    let filter = args.filters.to_filter()?;
    let store = open_and_set_note(args)?;
    let stats = store.query_stats(&args.names, &filter, args.position).map_err(Failure::input)?;
    let mut rows = build_rows(&stats, args.combine);
    for name in args.names.iter().filter(|&name| !stats.iter().any(|player| player.name == *name)) {
        rows.push(StatsRow { name: name.clone(), ..StatsRow::default() });
    }
    rows.sort_by_key(|row| Reverse(row.counts.hands));
    for row in &mut rows {
        row.note = store.find_note(&row.name).map_err(Failure::input)?;
    }
    if args.json {
        return rows.iter().try_for_each(print_json);
    } else if rows.is_empty() {
        return print_line("No statistics: no hand that you were dealt into matches.");
    }
    let measure_width =
        |cell: fn(&StatsRow) -> String| rows.iter().map(|row| cell(row).chars().count()).max();
    let name_width = measure_width(|row| row.name.clone()).unwrap_or(0).max("Player".len());
    let game_width = measure_width(describe_game).unwrap_or(0).max("Game".len());
    let print_row =
        |name: &str, game: &str, hands: &str, cells: [String; HEADINGS.len()], note: &str| {
            let cells = cells.map(|cell| format!("{cell:>7}")).concat();
            print_line(
                format!("{name:name_width$}  {game:game_width$} {hands:>7}{cells}  {note}")
                    .trim_end(),
            )
        };
    print_row("Player", "Game", "Hands", HEADINGS.map(String::from), "Note")?;
    rows.iter().try_for_each(|row| {
        let percent = |stat| format_percentage(&row.counts, stat);
        let note = row.note.as_deref().unwrap_or_default().replace(char::is_control, " ");
        print_row(
            &row.name,
            &describe_game(row),
            &row.counts.hands.to_string(),
            Stat::ALL.map(percent),
            &note,
        )
    })
}

/// Formats a whole percentage, or a dash if there was no opportunity.
pub(in crate::cli) fn format_percentage(counts: &StatCounts, stat: Stat) -> String {
    counts.compute_frequency(stat).map_or("-".into(), |fraction| format!("{:.0}", 100.0 * fraction))
}

/// Opens the database, and stores the note if one is given.
fn open_and_set_note(args: &Args) -> Result<HandStore, Failure> {
    match (&args.note, &args.names[..]) {
        (None, _) => args.database.open(),
        (Some(note), [name]) => {
            let store = args.database.open_for_writing()?;
            store.set_note(name, note).map_err(Failure::input)?;
            Ok(store)
        }
        _ => Err(Failure::usage("--note needs the name of exactly one player")),
    }
}

fn build_rows(stats: &[PlayerStats], combine: bool) -> Vec<StatsRow> {
    let groups = stats.chunk_by(|left, right| combine && left.name == right.name);
    let row = |group: &[PlayerStats]| {
        let first = &group[0];
        let counts = group.iter().map(|player| player.counts).sum();
        let (kind, size) = (!combine).then(|| (first.kind.as_str(), first.size.as_str())).unzip();
        StatsRow { name: first.name.clone(), kind, size, counts, note: None }
    };
    groups.map(row).collect()
}

fn describe_game(row: &StatsRow) -> String {
    row.kind.zip(row.size).map_or("all".into(), |(kind, size)| format!("{kind}, {size}"))
}
