//! `railbird import`: imports hand histories, and lists or undoes earlier imports.

use std::path::PathBuf;

use history::{HandStore, ImportProblem, ImportSummary, directories};
use support::console::{Failure, print_json, print_line};

use super::options::{DatabaseArgs, create_progress_bar, format_count};
use crate::config::Config;
use crate::opponents::HistorySource;

/// The maximum number of problems that are listed without `--json`.
const MAX_LISTED_PROBLEMS: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, or folders to search for .txt files [default: those of the settings, or the client's own]
    #[arg(conflicts_with_all = ["list", "undo"])]
    paths: Vec<PathBuf>,
    /// List the earlier imports, with their numbers
    #[arg(long, conflicts_with = "undo")]
    list: bool,
    /// Remove the hands that an import added [default: the latest import]
    #[arg(long, value_name = "NUMBER", value_parser = parse_import_id)]
    undo: Option<Option<i64>>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

fn parse_import_id(text: &str) -> Result<i64, &'static str> {
    text.parse().map_err(|_| "expected the number of an import, from `railbird import --list`")
}

/// `load_config` is called only if no path is given.
pub(crate) fn run(
    args: &Args,
    load_config: impl FnOnce() -> Result<Config, Failure>,
) -> Result<(), Failure> {
    if args.list {
        return print_imports(&args.database.open()?, args.json);
    } else if let Some(import_id) = args.undo {
        return undo_import(&args.database.open()?, import_id, args.json);
    }
    let paths = match &args.paths[..] {
        [] => HistorySource::for_user(None).find_directories(&load_config()?),
        paths => paths.to_vec(),
    };
    if paths.is_empty() {
        let advice = directories::SAVING_INSTRUCTIONS;
        return Err(Failure::input(format!("no hand histories found: name a folder, or {advice}")));
    }
    let store = args.database.open_for_writing()?;
    let bar = create_progress_bar(0);
    let summary = history::import_paths(&store, &paths, |read_bytes, total_bytes| {
        bar.set_length(total_bytes);
        bar.set_position(read_bytes);
    });
    drop(bar);
    let summary = summary.map_err(Failure::input)?;
    if args.json { print_json(&summary) } else { print_line(describe_summary(&summary)) }?;
    match summary.failed_files as u64 {
        0 => Ok(()),
        count => Err(Failure::input(format!("{} could not be read", format_count(count, "file")))),
    }
}

fn print_imports(store: &HandStore, is_json: bool) -> Result<(), Failure> {
    let imports = store.list_imports().map_err(Failure::input)?;
    if is_json {
        return imports.iter().try_for_each(print_json);
    } else if imports.is_empty() {
        return print_line("There is no import to undo.");
    }
    imports.iter().try_for_each(|import| {
        let hands = format_count(import.hands, "hand");
        let source = import.source.replace(char::is_control, " ");
        print_line(format!("{:>4}  {}  {hands:>13}  {source}", import.id, import.time))
    })
}

fn undo_import(store: &HandStore, import_id: Option<i64>, is_json: bool) -> Result<(), Failure> {
    let latest_id = store.list_imports().map_err(Failure::input)?.first().map(|import| import.id);
    let import_id = import_id.or(latest_id).ok_or(Failure::input("there is no import to undo"))?;
    let undone = store.undo_import(import_id).map_err(Failure::input)?.ok_or_else(|| {
        Failure::usage(format!("there is no import {import_id}; see `railbird import --list`"))
    })?;
    if is_json {
        return print_json(&undone);
    }
    print_line(format!(
        "Removed {} of import {import_id}, from {}.\nTo get them back, import {}.",
        format_count(undone.hands, "hand"),
        undone.source,
        undone.saved_to.display()
    ))
}

fn describe_summary(summary: &ImportSummary) -> String {
    let ImportSummary { files, imported, observed, replaced, duplicates, skipped, .. } = summary;
    let mut lines = vec![format!(
        "Imported {} from {}. Already stored: {duplicates}.",
        format_count(*imported as u64, "hand"),
        format_count(*files as u64, "file")
    )];
    if *observed > 0 {
        lines.push(format!(
            "Only observed: {observed}. Hands that you were not dealt into count in no statistics."
        ));
    }
    if *replaced > 0 {
        lines.push(format!("Observed copies replaced by your own: {replaced}."));
    }
    if !skipped.is_empty() {
        let counts =
            skipped.iter().map(|(kind, count)| format!("{count} {}", kind.replace('_', " ")));
        lines.push(format!("Left out: {}.", Vec::from_iter(counts).join(", ")));
    }
    // Whole files come first, and hands of other games last, since there may be thousands.
    let mut problems = Vec::from_iter(&summary.problems);
    problems.sort_by_key(|ImportProblem { line, kind, .. }| {
        (line.is_some(), *kind != "other_language", *kind == "other_game")
    });
    lines.extend(problems.iter().take(MAX_LISTED_PROBLEMS).map(
        |ImportProblem { file, line, cause, .. }| {
            format!("  {file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())
        },
    ));
    if let count @ 1.. = skipped.values().sum::<usize>().saturating_sub(MAX_LISTED_PROBLEMS) {
        lines.push(format!("  and {count} more; see --json"));
    }
    if summary.rejected > 0 {
        let hands = format_count(summary.rejected as u64, "rejected hand");
        lines.push(format!("Kept {hands} for a later version; see `railbird hands --rejected`."));
    }
    if let Some(import_id) = summary.import_id {
        lines.push(format!("`railbird import --undo {import_id}` undoes this import."));
    }
    lines.join("\n")
}
