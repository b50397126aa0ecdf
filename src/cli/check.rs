//! `railbird check`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::screenshots::{DetectionFlag, ScreenshotReader, map_in_parallel};
use super::{Failure, print_json, print_line};
use crate::Config;
use crate::calibrate::labels::{self, LabelledImage};
use crate::calibrate::score::{Score, Tally};
use poker::Table;
use vision::Frame;

/// The time between two lines of progress. A shorter run has none.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders of screenshots, each with a labels.json
    #[arg(required = true, value_name = "DIR")]
    directories: Vec<PathBuf>,
    /// Print the totals and the misses as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    detection: DetectionFlag,
}

pub(super) fn run(args: &Args, config: &Config) -> Result<(), Failure> {
    let mut images = Vec::new();
    for directory in &args.directories {
        images.extend(labels::load(directory).map_err(Failure::input)?);
    }
    let (mut score, mut last_progress) = (Score::default(), Instant::now());
    let create_mapper = || {
        let mut reader = ScreenshotReader::new(config, args.detection);
        move |image: &LabelledImage| read_table(&image.path, &mut reader)
    };
    let mut done_count = 0;
    map_in_parallel(&images, create_mapper, |image, table| {
        score.add(&image.path.display().to_string(), &image.labels, table);
        done_count += 1;
        if last_progress.elapsed() >= PROGRESS_INTERVAL {
            log::info!("Checked {done_count} of {} frames", images.len());
            last_progress = Instant::now();
        }
        Ok::<_, Failure>(())
    })?;
    let printed = if args.json { print_json(&score) } else { print_line(format_score(&score)) };
    let Tally { right, unread, wrong } = score.total;
    match unread + wrong {
        0 => printed,
        miss_count => {
            Err(Failure::input(format!("{miss_count} of {} fields missed", right + miss_count)))
        }
    }
}

fn read_table(path: &Path, reader: &mut ScreenshotReader) -> Result<Table, String> {
    let frame = Frame::open(path).map_err(|error| error.to_string())?;
    reader.read_table(&frame).map(|reading| reading.table).map_err(|error| error.to_string())
}

fn format_score(score: &Score) -> String {
    let mut lines: Vec<String> = score.misses.iter().map(ToString::to_string).collect();
    lines.extend((!lines.is_empty()).then(String::new));
    lines.push(format!("{:16}{:>7}{:>8}{:>7}", "Field", "right", "unread", "wrong"));
    lines.extend(score.fields.iter().map(|(field, Tally { right, unread, wrong })| {
        format!("{field:16}{right:7}{unread:8}{wrong:7}")
    }));
    lines.push(format!("\n{}", score.total));
    lines.join("\n")
}
