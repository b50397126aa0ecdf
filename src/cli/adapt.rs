//! `railbird adapt`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Failure, print_json, print_line};
use crate::config::{Config, ConfigLocation};
use poker::{FieldId, TableReport};
use reader::calibration::{AdaptError, generate_profile};
use support::files;
use vision::Frame;

#[derive(clap::Args)]
#[command(after_help = "Give screenshots of different moments: a flop, a showdown, your turn to \
    act. Each one adds to the profile. A file that you wrote or edited is never overwritten.")]
pub(super) struct Args {
    /// Screenshots of a table
    #[arg(value_name = "IMAGE", required = true)]
    images: Vec<PathBuf>,
    /// Print a line of JSON for each image
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct JsonLine {
    file: String,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome {
    Table {
        /// `None` if nothing was saved.
        profile: Option<String>,
        new: bool,
        saved: Vec<String>,
        unread: Vec<FieldId>,
    },
    Error {
        error: String,
    },
}

pub(super) fn run(args: &Args, path: Option<&Path>) -> Result<(), Failure> {
    let home = ConfigLocation::find_for_writing(path).map_err(Failure::usage)?;
    let mut config = Config::load_from(Some(home.clone())).map_err(Failure::usage)?;
    let mut found_table = false;
    for image in &args.images {
        let outcome = match Frame::open(image) {
            Ok(frame) => adapt_to_frame(&frame, &home, &mut config)?,
            Err(error) => Outcome::Error { error: error.to_string() },
        };
        found_table |= matches!(outcome, Outcome::Table { .. });
        let line = JsonLine { file: image.display().to_string(), outcome };
        if args.json { print_json(&line) } else { print_line(format_outcome(&line, &home)) }?;
    }
    if found_table { Ok(()) } else { Err(Failure::input("no image showed a table")) }
}

/// Saves what the frame adds to the profiles, and loads it into `config`.
fn adapt_to_frame(
    frame: &Frame,
    home: &ConfigLocation,
    config: &mut Config,
) -> Result<Outcome, Failure> {
    let adaptation = match generate_profile(frame, &home.directory, &config.settings.profile) {
        Ok(adaptation) => adaptation,
        Err(AdaptError::Config(error)) => return Err(Failure::usage(error)),
        Err(error) => return Ok(Outcome::Error { error: error.to_string() }),
    };
    let mut saved = Vec::new();
    for file in &adaptation.files {
        let path = file.path.display().to_string();
        files::write_atomically(&file.path, &file.bytes)
            .map_err(|error| Failure::usage(format!("cannot write {path}: {error}")))?;
        saved.push(path);
    }
    if !saved.is_empty() {
        *config = config.reload().map_err(Failure::usage)?;
    }
    Ok(match config.create_reader().read(frame) {
        Ok(reading) => Outcome::Table {
            profile: (!saved.is_empty()).then_some(adaptation.name),
            new: adaptation.is_new && !saved.is_empty(),
            saved,
            unread: TableReport::from(&reading.table).unread,
        },
        Err(error) => Outcome::Error {
            error: format!(
                "{error}, even with the profile \"{}\"; does [profile] in {} pin another?",
                adaptation.name,
                home.settings_path.display()
            ),
        },
    })
}

fn format_outcome(JsonLine { file, outcome }: &JsonLine, home: &ConfigLocation) -> String {
    let (profile, new, saved, unread) = match outcome {
        Outcome::Table { profile, new, saved, unread } => (profile, new, saved, unread),
        Outcome::Error { error } => return format!("{file}: {error}"),
    };
    let mut lines = vec![match profile {
        Some(name) if *new => format!("{file}: made the profile \"{name}\""),
        Some(name) => format!("{file}: improved the profile \"{name}\""),
        None => format!("{file}: it adds nothing to the profiles, so nothing was saved"),
    }];
    let (profiles, templates): (Vec<_>, Vec<_>) =
        saved.iter().partition(|path| path.ends_with(".toml"));
    lines.extend(profiles.iter().map(|path| format!("  saved {path}")));
    if !templates.is_empty() {
        let directory = home.directory.join("templates");
        lines.push(format!(
            "  saved {} template(s) under {}",
            templates.len(),
            directory.display()
        ));
    }
    let unread: Vec<_> = unread.iter().map(FieldId::to_string).collect();
    lines.push(match unread.is_empty() {
        true => "  every field is read".into(),
        false => format!("  still unread: {}", unread.join(", ")),
    });
    lines.join("\n")
}
