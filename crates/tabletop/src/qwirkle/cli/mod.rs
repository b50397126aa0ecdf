//! `railbird-tabletop qwirkle`.

mod fix;
mod output;
mod text_output;

use std::path::{Path, PathBuf};

use serde::Serialize;

use self::fix::CellFix;
use self::output::{AnnotationFile, QwirkleCommandError};
use super::advice::{self, BoardAndHand, Flagged};
use super::annotate::BoardAnnotation;
use super::board::PlacedTile;
use super::hand::TileHand;
use super::recognition::{self, BoardReading};
use super::search::TileMove;
use super::tile::{GridCell, Tile};
use super::tile_parser;
use support::console::Failure;
use vision::Frame;

const HOW_TO_FIX: &str = "correct or confirm a tile of the board with --fix \"ROW,COL=red circle\"";

#[derive(clap::Subcommand)]
pub(crate) enum QwirkleCommand {
    /// Lists the tiles in a photo of the board
    Read {
        /// A photo: JPEG, PNG, WebP or BMP, up to 64 million pixels
        image: PathBuf,
        #[command(flatten)]
        options: ReadOptions,
    },
    /// Finds the moves that score the most
    Best(BestArgs),
}

#[derive(clap::Args)]
pub(crate) struct BestArgs {
    /// A photo of the board. Leave it out for the opening move
    #[arg(long, value_name = "IMAGE")]
    board: Option<PathBuf>,
    /// A photo of your tiles, or their names, such as "red circle, blue star4"
    #[arg(long, value_name = "IMAGE|TILES")]
    hand: PathBuf,
    /// How many moves to list, up to 100000
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    top: u32,
    /// No tile is left to draw, so playing your last one earns the bonus for going out
    #[arg(long)]
    bag_empty: bool,
    #[command(flatten)]
    options: ReadOptions,
}

#[derive(clap::Args)]
pub(crate) struct ReadOptions {
    /// Correct, confirm or add a tile of the board, as in "3,4=red circle", or remove it with "3,4=none". Repeat it for more
    #[arg(long, value_name = "ROW,COL=TILE", allow_hyphen_values = true)]
    fix: Vec<CellFix>,
    /// Draw the result on the rectified photo
    #[arg(long, value_name = "OUT.png")]
    annotate: Option<PathBuf>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ReadReport {
    tiles: Vec<Flagged<PlacedTile>>,
    covered: Vec<GridCell>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct BestReport {
    moves: Vec<Flagged<TileMove>>,
    sure: bool,
    #[serde(flatten)]
    situation: BoardAndHand,
    warnings: Vec<String>,
}

pub(crate) fn run(command: &QwirkleCommand) -> Result<(), Failure> {
    match command {
        QwirkleCommand::Read { image, options } => {
            output::print_outcome(run_read(image, options), options.json, |read| {
                text_output::format_reading(&read.tiles, &read.covered)
            })
        }
        QwirkleCommand::Best(args) => {
            output::print_outcome(run_best(args), args.options.json, |advice| {
                text_output::format_advice(&advice.situation, &advice.moves)
            })
        }
    }
}

fn run_read(image: &Path, options: &ReadOptions) -> Result<ReadReport, QwirkleCommandError> {
    let annotation = AnnotationFile::from_path(options.annotate.as_deref(), &[image])?;
    let photo = &read_photo(image)?;
    let (situation, left_out) = build_board(Some(photo), &options.fix)?;
    let impossible = situation.validate_board().err().map(|error| error.to_string());
    let warnings = log_warnings(
        [impossible, situation.describe_occlusion(), situation.describe_uncertain_tiles()],
        left_out,
    );
    suggest_corrections(&situation);
    annotation.save_annotation(&BoardAnnotation {
        photo: Some(photo),
        situation: &situation,
        best: None,
    })?;
    Ok(ReadReport { tiles: situation.board, covered: situation.covered, warnings })
}

fn run_best(
    BestArgs { board: image, hand: source, top, bag_empty, options }: &BestArgs,
) -> Result<BestReport, QwirkleCommandError> {
    let inputs: Vec<_> = image.iter().chain([source]).map(PathBuf::as_path).collect();
    let annotation = AnnotationFile::from_path(options.annotate.as_deref(), &inputs)?;
    let hand = load_hand(source)?;
    let photo = image.as_deref().map(read_photo).transpose()?;
    let (situation, left_out) = build_board(photo.as_ref(), &options.fix)?;
    let situation = BoardAndHand { hand, bag_empty: *bag_empty, ..situation };
    let moves = situation.find_best_moves(*top as usize);
    let warnings = [
        moves.as_ref().is_ok_and(Vec::is_empty).then(|| situation.describe_no_move().into()),
        situation.describe_occlusion(),
        situation.describe_uncertain_tiles(),
        situation.describe_mixed_editions(),
        situation.describe_excess_copies(),
    ];
    let warnings = log_warnings(warnings, left_out);
    suggest_corrections(&situation);
    let moves = moves.map_err(|error| match image {
        Some(image) => QwirkleCommandError::from_file(image, format!("{error}; {HOW_TO_FIX}")),
        None => QwirkleCommandError::from_usage_error(error),
    })?;
    annotation.save_annotation(&BoardAnnotation {
        photo: photo.as_ref(),
        situation: &situation,
        best: moves.first(),
    })?;
    Ok(BestReport { moves, sure: situation.is_certain(), situation, warnings })
}

fn open_photo(image: &Path) -> Result<Frame, QwirkleCommandError> {
    Frame::open(image).map_err(|error| QwirkleCommandError::from_file(image, error))
}

fn read_photo(image: &Path) -> Result<(Frame, BoardReading), QwirkleCommandError> {
    let photo = open_photo(image)?;
    let reading = recognition::read_board(&photo)
        .map_err(|error| QwirkleCommandError::from_file(image, error))?;
    Ok((photo, reading))
}

/// Returns the corrected board with an empty hand, and warnings about tiles that may be missing.
fn build_board(
    photo: Option<&(Frame, BoardReading)>,
    fixes: &[CellFix],
) -> Result<(BoardAndHand, Vec<String>), QwirkleCommandError> {
    let (mut situation, mut left_out) = (BoardAndHand::default(), Vec::new());
    if let Some((photo, reading)) = photo {
        left_out = advice::list_omission_warnings(photo, reading);
        situation.board = reading.tiles.iter().map(Flagged::from).collect();
        situation.covered.clone_from(&reading.occluded);
        situation.partial = !left_out.is_empty();
    }
    fix::apply_fixes(&mut situation, fixes)
        .map_err(|error| QwirkleCommandError::from_usage_error(format!("--fix: {error}")))?;
    Ok((situation, left_out))
}

/// Reads `source` as a photo if that file exists or it resembles a path, and otherwise as tile names.
fn load_hand(source: &Path) -> Result<Vec<Flagged<Tile>>, QwirkleCommandError> {
    let to_usage_error = |cause: &dyn std::fmt::Display| {
        QwirkleCommandError::from_usage_error(format!("--hand: {cause}"))
    };
    let is_like_path = source.components().count() > 1
        || source.extension().is_some_and(|extension| (3..=4).contains(&extension.len()));
    match tile_parser::parse_tiles(&source.to_string_lossy()) {
        _ if source.exists() => read_hand_photo(source),
        Ok(tiles) => match TileHand::new(&tiles) {
            Ok(_) => Ok(tiles.into_iter().map(Flagged::from_certain).collect()),
            Err(error) => Err(to_usage_error(&error)),
        },
        Err(tile_parser::TileParseError::Unknown(_)) if is_like_path => read_hand_photo(source),
        Err(error) => Err(to_usage_error(&error)),
    }
}

fn read_hand_photo(image: &Path) -> Result<Vec<Flagged<Tile>>, QwirkleCommandError> {
    let held = recognition::read_hand(&open_photo(image)?)
        .map_err(|error| QwirkleCommandError::from_file(image, error))?;
    let hand: Vec<_> = held.iter().map(Flagged::from).collect();
    TileHand::new(&advice::strip_flags(&hand))
        .map_err(|error| QwirkleCommandError::from_file(image, error))?;
    Ok(hand)
}

/// Logs the warnings that are present, and returns them for the JSON report.
fn log_warnings<const N: usize>(
    warnings: [Option<String>; N],
    left_out: Vec<String>,
) -> Vec<String> {
    warnings
        .into_iter()
        .flatten()
        .chain(left_out)
        .inspect(|warning| log::warn!("warning: {warning}"))
        .collect()
}

fn suggest_corrections(BoardAndHand { board, hand, covered, .. }: &BoardAndHand) {
    if board.iter().any(|placed| placed.doubtful) {
        log::info!("hint: {HOW_TO_FIX}");
    }
    if let Some(GridCell { row, col }) = covered.first() {
        log::info!(
            "hint: take the photo again, or say what lies there with --fix \"{row},{col}=red circle\" or --fix \"{row},{col}=none\""
        );
    }
    if hand.iter().any(|tile| tile.doubtful) {
        let names: Vec<_> = hand.iter().map(|tile| tile.item.to_string()).collect();
        log::info!(
            "hint: correct or confirm the hand by typing it: --hand \"{}\"",
            names.join(", ")
        );
    }
}
