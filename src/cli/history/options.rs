//! The options and helpers that the commands for hand histories share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use history::{Date, GameKind, HandFilter, HandStore, TableSize};
use poker::Amount;
use support::console::Failure;

#[derive(clap::Args)]
pub(in crate::cli) struct DatabaseArgs {
    /// The database to use instead of the one in your data folder
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
}

impl DatabaseArgs {
    pub fn resolve_path(&self) -> Result<PathBuf, Failure> {
        let path = self.db.clone().or_else(HandStore::find_default_path);
        path.ok_or(Failure::usage("there is no home folder; name a database with --db"))
    }

    pub fn is_named(&self) -> bool {
        self.db.is_some()
    }

    pub fn open(&self) -> Result<HandStore, Failure> {
        HandStore::open(&self.resolve_path()?).map_err(Failure::input)
    }

    pub fn open_for_writing(&self) -> Result<HandStore, Failure> {
        HandStore::open_for_writing(&self.resolve_path()?).map_err(Failure::input)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub(super) struct Filters {
    /// Only hands on or after this day, such as 2024-03-09
    #[arg(long, value_name = "DATE")]
    from: Option<Date>,
    /// Only hands on or before this day
    #[arg(long, value_name = "DATE")]
    to: Option<Date>,
    /// Only hands with this big blind, such as 0.25
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount)]
    big_blind: Option<Amount>,
    /// Only this kind of game
    #[arg(long, ignore_case = true, value_parser = build_name_parser(&GameKind::ALL, GameKind::as_str))]
    kind: Option<GameKind>,
    /// Only tables of this size: 2 seats, 3 to 6, or more
    #[arg(long, ignore_case = true, value_parser = build_name_parser(&TableSize::ALL, TableSize::as_str))]
    size: Option<TableSize>,
}

impl Filters {
    pub fn to_filter(&self) -> Result<HandFilter, Failure> {
        let Self { from, to, big_blind, kind, size } = *self;
        if from.zip(to).is_some_and(|(from, to)| from > to) {
            return Err(Failure::usage("--from is after --to"));
        }
        Ok(HandFilter { from, to, big_blind, kind, size })
    }
}

fn parse_amount(text: &str) -> Result<Amount, &'static str> {
    let printed = poker::printed::PrintedAmount::parse(text).map(|printed| printed.amount);
    printed.ok_or("expected an amount such as 0.25 or 200")
}

/// Builds a parser that accepts the name of any of `variants`.
pub(super) fn build_name_parser<T: Copy + Send + Sync + 'static>(
    variants: &'static [T],
    get_name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(variants.iter().map(|&item| get_name(item))).try_map(move |text| {
        let named =
            variants.iter().copied().find(|&item| get_name(item).eq_ignore_ascii_case(&text));
        named.ok_or("unknown value")
    })
}

/// Creates a bar that is drawn on standard error if that is a terminal, and cleared on drop.
pub(super) fn create_progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

/// Refuses an `output` that is a directory, part of the `database`, or an existing file without `force`.
pub(in crate::cli) fn check_output_path(
    output: &Path,
    database: &Path,
    force: bool,
) -> Result<(), Failure> {
    let problem = if output.is_dir() {
        "is a folder; name a file"
    } else if crate::backup::is_database_file(output, database) {
        "is the database"
    } else if output.exists() && !output.is_file() {
        "is not a regular file"
    } else if output.exists() && !force {
        "exists; --force replaces it"
    } else {
        return Ok(());
    };
    Err(Failure::usage(format!("{} {problem}", output.display())))
}

/// Formats `1 hand` or `2 hands`.
pub(in crate::cli) fn format_count(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
