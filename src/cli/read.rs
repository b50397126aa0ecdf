//! `railbird read`.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::history::players::{self, GameStats, PlayerLookup};
use super::screenshots::{DetectionFlag, ScreenshotReader, map_in_parallel};
use super::{Failure, describe, print_json, print_line};
use crate::calibrate::annotate;
use crate::config::Config;
use crate::config::settings::Mode;
use crate::selection::TableTitle;
use poker::equity::{Contest, EquityError, Odds, Opponent, Spot};
use poker::{Table, TableReport};
use reader::detection::summarise_detections;
use reader::names::{NameCutter, NameLine};
use reader::{Confidence, ReadError, Reading, recognise_title};
use support::{files, marked_png};
use tracker::metrics::{MetricsReport, ObservedStakes, compute_contest_odds};
use vision::Frame;

/// The number of recognised names that a thread keeps for later images.
const MAX_CACHED_NAME_COUNT: usize = 4096;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Screenshots of a table or of a whole screen: PNG, JPEG, BMP or WebP, up to 64 million pixels
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// A range for the opponents whose cards are face down: one for all, or one each in seat order
    #[arg(long, value_name = "RANGE")]
    vs: Vec<String>,
    /// Draw every region with what was read there, and a close-up of what was not. For one
    /// image. It replaces no file but an earlier annotation
    #[arg(long, value_name = "OUT.png")]
    annotate: Option<PathBuf>,
    /// Report every table of each image, from the top left, instead of one
    #[arg(long, conflicts_with_all = ["annotate", "is_disabled"])]
    all_tables: bool,
    /// Print one line of JSON for each table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    detection: DetectionFlag,
    #[command(flatten)]
    players: players::Args,
}

#[derive(Serialize)]
#[serde(untagged)]
enum JsonLine<'run> {
    Table {
        file: Cow<'run, str>,
        /// With `--all-tables`: the table's centre in the image, in pixels.
        #[serde(skip_serializing_if = "Option::is_none")]
        centre: Option<[i32; 2]>,
        #[serde(flatten)]
        table: Box<TableReport<GameStats>>,
        equity: Option<Odds>,
        /// Why the ranges do not fit this table.
        #[serde(skip_serializing_if = "Option::is_none")]
        equity_error: Option<String>,
        /// Why a game other than Hold'em has no equity.
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<String>,
        #[serde(rename = "figures")]
        metrics: Box<MetricsReport>,
        confidence: &'run Confidence,
    },
    Failed {
        file: Cow<'run, str>,
        error: String,
    },
}

/// All results for one table that need no database.
struct TableAnalysis {
    reading: Reading,
    /// One for each seat.
    names: Vec<Option<NameLine>>,
    /// Set if the visible title names another game than Hold'em.
    other_game_note: Option<String>,
    /// Against every player with cards, on the `--vs` ranges if there are any.
    equity: Result<Option<Odds>, EquityError>,
    /// The equity that the overlay would show.
    contest: Option<(Contest, Odds)>,
}

pub(super) fn run(args: &Args, config: &Config) -> Result<(), Failure> {
    let parse_range =
        |text: &String| text.parse().map_err(|error| Failure::usage(format!("--vs: {error}")));
    let ranges: Vec<Opponent> = args.vs.iter().map(parse_range).collect::<Result<_, _>>()?;
    if let Some(output_path) = &args.annotate {
        check_annotation_path(output_path, &args.images)?;
    }
    let lookup = PlayerLookup::load(&args.players)?;
    let create_mapper = || {
        let reader = ScreenshotReader::new(config, args.detection);
        let mut analyser =
            ImageAnalyser { args, config, ranges: &ranges, reader, names: HashMap::new() };
        move |path: &PathBuf| analyser.analyse_image(path).map_err(|error| error.to_string())
    };
    let mut failure_count = 0;
    map_in_parallel(&args.images, create_mapper, |path, result| {
        let file = path.to_string_lossy();
        failure_count += usize::from(result.is_err());
        match result {
            Ok(tables) => tables
                .into_iter()
                .try_for_each(|table| print_table(&file, table, args, &lookup, config)),
            Err(error) if args.json => print_json(&JsonLine::Failed { file, error }),
            Err(error) if args.images.len() == 1 => Err(Failure::input(format!("{file}: {error}"))),
            Err(error) => {
                log::error!("{file}: {error}");
                Ok(())
            }
        }
    })?;
    match failure_count {
        0 => Ok(()),
        _ => Err(Failure::input(format!(
            "{failure_count} of {} images could not be read",
            args.images.len()
        ))),
    }
}

fn print_table(
    file: &str,
    analysis: TableAnalysis,
    args: &Args,
    lookup: &PlayerLookup,
    config: &Config,
) -> Result<(), Failure> {
    let TableAnalysis { reading, names, other_game_note, equity, contest } = analysis;
    let table = &reading.table;
    let players = lookup.identify_players(&names, table, config);
    let equity_error = equity.as_ref().err().map(ToString::to_string);
    equity_error.iter().for_each(|error| log::warn!("{file}: no equity: {error}"));
    let equity = equity.unwrap_or_default();
    if !args.json {
        let range_odds = equity.filter(|_| !args.vs.is_empty());
        let description = describe::format_table(
            table,
            &players,
            contest,
            range_odds,
            other_game_note.as_deref(),
        );
        return print_line(format!("{file}\n{description}"));
    }
    let contest_odds = contest.as_ref().map(|(_, odds)| odds);
    let centre = reading.geometry.centre;
    print_json(&JsonLine::Table {
        file: file.into(),
        centre: args.all_tables.then_some([centre.x as i32, centre.y as i32]),
        table: Box::new(TableReport::from(table).with_players(players)),
        equity,
        equity_error,
        metrics: Box::new(MetricsReport::new(
            table,
            &ObservedStakes::default(),
            contest_odds,
            other_game_note.is_none(),
        )),
        note: other_game_note,
        confidence: &reading.confidence,
    })
}

fn check_annotation_path(output_path: &Path, images: &[PathBuf]) -> Result<(), Failure> {
    let [image] = images else {
        return Err(Failure::usage("--annotate takes one image at a time"));
    };
    if files::is_same_file(output_path, image) {
        return Err(Failure::usage(
            "--annotate would overwrite the screenshot; give it another name",
        ));
    }
    // After `--annotate shots/*.png`, `output_path` is the first of the screenshots.
    marked_png::check_writable(output_path)
        .map_err(|error| Failure::usage(format!("--annotate: {error}")))
}

/// The state of one worker thread.
struct ImageAnalyser<'run> {
    args: &'run Args,
    config: &'run Config,
    ranges: &'run [Opponent],
    reader: ScreenshotReader<'run>,
    /// By the fingerprint of their pixels.
    names: HashMap<u64, NameLine>,
}

impl ImageAnalyser<'_> {
    fn analyse_image(&mut self, path: &Path) -> Result<Vec<TableAnalysis>, Box<dyn Error>> {
        let (args, config) = (self.args, self.config);
        let frame = Frame::open(path)?;
        let readings = match args.all_tables {
            true => config.create_reader().read_all_tables(&frame),
            false => self.reader.read_table(&frame).map(|reading| vec![reading]),
        };
        let summary = LazyCell::new(|| summarise_detections(&frame, &config.profiles));
        if let Some(output_path) = &args.annotate {
            let image = match config.create_reader().inspect(&frame, None) {
                Ok(inspection) => {
                    if readings
                        .iter()
                        .flatten()
                        .any(|reading| reading.table != inspection.reading.table)
                    {
                        log::info!(
                            "The image shows the profile's reading, without what the networks added."
                        );
                    }
                    annotate::draw_inspection(&frame, &inspection)
                }
                Err(_) => annotate::draw_detections(&frame, &summary),
            };
            marked_png::save_image(
                output_path,
                &image.ok_or("the image is too large to annotate")?,
            )?;
        }
        let readings = readings.map_err(|error| match error {
            ReadError::NoTable if config.profiles.is_theme_pinned => {
                format!("{error}: the profiles that [profile] pins do not fit, and a pin disables the detector")
            }
            ReadError::NoTable if args.detection.is_disabled => format!("{error}: no profile fits"),
            ReadError::NoTable => format!("{error}: the detector {}", *summary),
            error => error.to_string(),
        })?;
        Ok(readings.into_iter().map(|reading| self.analyse_table(&frame, reading)).collect())
    }

    fn analyse_table(&mut self, frame: &Frame, reading: Reading) -> TableAnalysis {
        let (config, table) = (self.config, &reading.table);
        if self.names.len() > MAX_CACHED_NAME_COUNT {
            self.names.clear();
        }
        let images = NameCutter::default().cut(frame, &reading.geometry);
        let names = images.into_iter().map(|image| {
            let image = image?;
            Some(
                self.names
                    .entry(image.fingerprint())
                    .or_insert_with(|| image.read(&config.profiles))
                    .clone(),
            )
        });
        let names = names.collect();
        let has_hand = table.hero_cards().read().flatten().is_some();
        let other_game_note =
            has_hand.then(|| describe_other_game(frame, &reading, config)).flatten();
        let spot = Spot::from_table(table)
            .filter(|_| config.settings.mode == Mode::Full && other_game_note.is_none());
        let equity = spot
            .clone()
            .map(|spot| spot.with_ranges(self.ranges)?.compute_odds(0, &|| false))
            .transpose();
        let random_odds = equity.clone().unwrap_or_default().filter(|_| self.ranges.is_empty());
        let contest = spot.and_then(|spot| compute_contest(table, &spot, random_odds));
        TableAnalysis { reading, names, other_game_note, equity, contest }
    }
}

fn describe_other_game(frame: &Frame, reading: &Reading, config: &Config) -> Option<String> {
    recognise_title(frame, &reading.geometry).iter().find_map(|line| {
        TableTitle::parse(line, &Default::default(), &config.settings.capture.title)
            .describe_other_game()
    })
}

/// `random_odds` are the odds of `spot` against random hands, which need not be computed again.
fn compute_contest(
    table: &Table,
    spot: &Spot,
    random_odds: Option<Odds>,
) -> Option<(Contest, Odds)> {
    let contest = Contest::from_table(table, table.infer_big_blind()).read()??;
    let odds = compute_contest_odds(&contest, random_odds.map(|odds| (spot, odds)), 0, &|| false)?;
    Some((contest, odds))
}
