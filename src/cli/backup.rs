//! `railbird backup` and `railbird restore`.

use std::path::{Path, PathBuf};

use history::{BackupContents, StoreError};
use support::console::{Failure, print_json, print_line};

use super::history::options::{DatabaseArgs, check_output_path, format_count};
use crate::backup::{BackupError, UserData};
use crate::config::ConfigLocation;

#[derive(clap::Args)]
pub(crate) struct BackupArgs {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(clap::Args)]
pub(crate) struct RestoreArgs {
    /// A file from `railbird backup`, or a copy of a database
    file: PathBuf,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

pub(crate) fn run_backup(args: &BackupArgs, config_path: Option<&Path>) -> Result<(), Failure> {
    let database = args.database.resolve_path()?;
    // A mistyped path must not yield a backup that silently lacks data.
    if args.database.is_named() && !database.exists() {
        return Err(Failure::input(StoreError::Missing(database)));
    } else if let Some(path) = config_path.filter(|path| !path.exists()) {
        return Err(Failure::usage(format!("{} does not exist", path.display())));
    }
    check_output_path(&args.output, &database, args.force)?;
    let user_data = UserData { database, home: ConfigLocation::find(config_path) };
    let contents = user_data.create_backup(&args.output, args.force).map_err(to_failure)?;
    if args.json {
        return print_json(&contents);
    }
    print_line(format!("Saved {} to {}.", describe_contents(contents), args.output.display()))
}

pub(crate) fn run_restore(args: &RestoreArgs, config_path: Option<&Path>) -> Result<(), Failure> {
    let user_data = UserData {
        database: args.database.resolve_path()?,
        home: ConfigLocation::find(config_path),
    };
    let report = user_data.restore_backup(&args.file).map_err(to_failure)?;
    if args.json {
        return print_json(&report);
    }
    print_line(format!("Restored {}.", describe_contents(report.restored)))?;
    let Some(previous) = report.previous.as_deref().map(Path::display) else { return Ok(()) };
    print_line(match &report.damaged {
        Some(damaged) => format!(
            "The damaged database is now {}, and your previous settings are in {previous}.",
            damaged.display()
        ),
        None => format!("Your previous data is in {previous}. Restore that file to go back."),
    })
}

fn to_failure(error: BackupError) -> Failure {
    match error {
        BackupError::SameAsDatabase(_) | BackupError::NoHome => Failure::usage(error),
        _ => Failure::input(error),
    }
}

fn describe_contents(BackupContents { hands, notes, marks, files }: BackupContents) -> String {
    format!(
        "{}, {}, {} and {} of settings, ranges and profiles",
        format_count(hands, "hand"),
        format_count(notes, "note"),
        format_count(marks, "mark"),
        format_count(files, "file")
    )
}
