//! `railbird-tabletop chess`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use cozy_chess::Piece;
use serde::Serialize;

use super::game::{ChessGame, PgnTags};
use super::recognition::{GameTracker, Ply, RecognitionError, StartPhotos};
use super::transcript::{self, PhotoError, Transcript};
use support::console::{Failure, print_json, print_line};
use vision::{Frame, Point};

#[derive(clap::Subcommand)]
pub(crate) enum ChessCommand {
    /// Transcribe a game from one photo per move
    Transcribe(TranscribeArgs),
}

#[derive(clap::Args)]
pub(crate) struct TranscribeArgs {
    /// The start position, then a photo after each move: PNG, JPEG, BMP or WebP, up to 64 million pixels
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// A photo of the empty board, from the same camera position
    #[arg(long, value_name = "IMAGE")]
    empty: Option<PathBuf>,
    /// Each image is exactly the 64 squares
    #[arg(long)]
    cropped: bool,
    /// The four corners of the 64 squares in pixels, in any order
    #[arg(long, value_name = "X,Y X,Y X,Y X,Y", value_parser = parse_corners)]
    #[arg(conflicts_with = "cropped", allow_hyphen_values = true)]
    corners: Option<[Point; 4]>,
    /// The edge of the photo at which White starts [default: the lighter army, unless the darker moves first]
    #[arg(long, value_name = "EDGE", ignore_case = true)]
    white: Option<PhotoEdge>,
    /// The pieces to which pawns were promoted, in order [default: queens]
    #[arg(long, value_name = "PIECE,...", value_delimiter = ',', value_parser = parse_promotion)]
    promote: Vec<Piece>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum PhotoEdge {
    Top,
    Bottom,
    Left,
    Right,
}

impl PhotoEdge {
    /// Returns a point so far beyond the edge that only its direction matters.
    fn to_distant_point(self) -> Point {
        let direction = match self {
            Self::Top => [0.0, -1.0],
            Self::Bottom => [0.0, 1.0],
            Self::Left => [-1.0, 0.0],
            Self::Right => [1.0, 0.0],
        };
        Point::from(direction) * 1e6
    }
}

fn parse_corners(text: &str) -> Result<[Point; 4], &'static str> {
    let words =
        text.split(|character: char| character.is_whitespace() || ",;()[]".contains(character));
    let numbers = words.filter(|word| !word.is_empty()).map(|word| word.parse::<f32>().ok());
    match numbers.collect::<Option<Vec<_>>>() {
        Some(numbers) if numbers.len() == 8 && numbers.iter().all(|number| number.is_finite()) => {
            Ok([0, 2, 4, 6].map(|index| Point::new(numbers[index], numbers[index + 1])))
        }
        _ => Err("expected eight numbers, as in \"160,95 1010,100 1000,950 150,945\""),
    }
}

fn parse_promotion(text: &str) -> Result<Piece, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "q" | "queen" => Ok(Piece::Queen),
        "r" | "rook" => Ok(Piece::Rook),
        "b" | "bishop" => Ok(Piece::Bishop),
        "n" | "knight" => Ok(Piece::Knight),
        _ => Err("expected queen, rook, bishop or knight, or q, r, b or n"),
    }
}

#[derive(Serialize)]
struct TranscriptReport<'a> {
    moves: Vec<String>,
    pgn: String,
    fen: String,
    /// Indices into `moves`.
    doubtful: Vec<usize>,
    skipped: Vec<Cow<'a, str>>,
    unclear: Vec<Cow<'a, str>>,
    taken_back: Vec<Cow<'a, str>>,
    #[serde(flatten)]
    stop: Option<FailedPhoto<'a>>,
}

#[derive(Serialize)]
struct FailedPhoto<'a> {
    file: Cow<'a, str>,
    error: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changed: Vec<String>,
}

impl<'a> FailedPhoto<'a> {
    fn new((file, error): (&'a Path, PhotoError)) -> Self {
        let changed = match &error {
            PhotoError::Recognition(RecognitionError::NoMoveFits { changed }) => &changed[..],
            _ => &[],
        };
        let changed = changed.iter().map(ToString::to_string).collect();
        Self { file: file.to_string_lossy(), error: error.to_string(), changed }
    }
}

pub(crate) fn run(ChessCommand::Transcribe(args): &ChessCommand) -> Result<(), Failure> {
    let (plies, skipped, [unclear, taken_back], stop) = match transcribe(args) {
        Ok(Transcript { tracker, skipped, unclear, taken_back, stop, .. }) => {
            (tracker.plies(), skipped, [unclear, taken_back], stop)
        }
        Err(stop) => (Vec::new(), Vec::new(), Default::default(), Some(stop)),
    };
    let moves: Vec<_> = plies.iter().map(|ply| ply.played).collect();
    let game = ChessGame::from_moves(&moves).map_err(Failure::input)?;
    let report = TranscriptReport {
        moves: game.to_uci(),
        pgn: game
            .to_pgn(PgnTags::default(), |index| plies[index].is_uncertain.then_some("doubtful")),
        fen: game.to_fen(),
        doubtful: (0..plies.len()).filter(|&index| plies[index].is_uncertain).collect(),
        skipped: skipped.iter().map(|(path, _)| path.to_string_lossy()).collect(),
        unclear: unclear.iter().map(|path| path.to_string_lossy()).collect(),
        taken_back: taken_back.iter().map(|path| path.to_string_lossy()).collect(),
        stop: stop.map(FailedPhoto::new),
    };
    if args.json {
        print_json(&report)?;
    } else if report.stop.is_none() || !plies.is_empty() {
        // Print only the PGN to standard output, so that it can be redirected to a file.
        print_line(&report.pgn)?;
        log::info!("{}", format!("FEN: {}\n{}", report.fen, game.evaluate_status()).trim_end());
    }
    for (path, reason) in skipped {
        log::warn!("{}: skipped: {reason}", path.display());
    }
    log_warnings(&report, &game, &plies);
    report.stop.map_or(Ok(()), |stop| Err(Failure::input(format!("{}: {}", stop.file, stop.error))))
}

fn log_warnings(report: &TranscriptReport, game: &ChessGame, plies: &[Ply]) {
    for file in &report.taken_back {
        log::warn!(
            "{file}: the game continues from this earlier position, so later moves were taken back"
        );
    }
    for file in &report.unclear {
        log::warn!(
            "{file}: no move matches this photo, so its move was inferred from the next photo"
        );
    }
    for (index, san) in
        game.to_san().iter().enumerate().filter(|(index, _)| plies[*index].is_uncertain)
    {
        let dots = if index % 2 == 0 { "." } else { "..." };
        log::warn!("{}{dots} {san} is doubtful: another move fits nearly as well", index / 2 + 1);
    }
}

fn transcribe(args: &TranscribeArgs) -> Result<Transcript<'_>, (&Path, PhotoError)> {
    let (first, rest) = (args.images[0].as_path(), &args.images[1..]);
    let open = |path| Frame::open(path).map_err(|error| (path, error.into()));
    let (start, empty) = (open(first)?, args.empty.as_deref().map(open).transpose()?);
    let (width, height) = (start.width() as f32, start.height() as f32);
    let whole = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]].map(Point::from);
    let setup = StartPhotos {
        start: &start,
        empty: empty.as_ref(),
        corners: args.corners.or(args.cropped.then_some(whole)),
        white_near: args.white.map(PhotoEdge::to_distant_point),
    };
    let tracker = GameTracker::new(setup).map_err(|error| match (&error, &args.empty) {
        (RecognitionError::NoEmptyBoard | RecognitionError::NotEmpty, Some(path)) => {
            (&**path, error.into())
        }
        _ => (first, error.into()),
    })?;
    let tracker = match args.white {
        None => assign_white_to_first_mover(tracker, setup, rest),
        Some(_) => tracker,
    };
    Ok(transcript::transcribe_photos(tracker, rest, &args.promote))
}

/// Swaps the sides if the darker pieces move first, as can happen with a red and blue set.
fn assign_white_to_first_mover(
    lighter: GameTracker,
    setup: StartPhotos,
    photos: &[PathBuf],
) -> GameTracker {
    let [.., a8] = lighter.corners();
    let opened = photos.iter().map_while(|path| Frame::open(path).ok());
    let first_change =
        opened.map(|photo| (lighter.clone().read_move(&photo), photo)).find(|(read, _)| {
            !matches!(read, Err(RecognitionError::Unchanged | RecognitionError::Occluded))
        });
    if let Some((Err(RecognitionError::NoMoveFits { .. }), photo)) = first_change
        && let Ok(darker) = GameTracker::new(StartPhotos { white_near: Some(a8), ..setup })
        && darker.clone().read_move(&photo).is_ok()
    {
        log::warn!(
            "The darker pieces moved first, so they are treated as White; use --white to override this"
        );
        return darker;
    }
    lighter
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn corners_parse_with_any_separator(
            numbers in any::<[i16; 8]>(),
            separator in "[ ,;()\t]{1,3}",
        ) {
            let words = numbers.map(|number| number.to_string());
            let read = parse_corners(&words.join(&separator)).unwrap();
            let read = read.map(|corner| [corner.x, corner.y]);
            prop_assert_eq!(read.as_flattened(), numbers.map(f32::from));
            prop_assert!(parse_corners(&words[1..].join(&separator)).is_err());
        }
    }
}
