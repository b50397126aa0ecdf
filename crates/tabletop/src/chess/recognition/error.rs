//! Recognition errors.

use cozy_chess::{Move, Square};

/// The reason why a photo was rejected. The messages are shown to the player.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RecognitionError {
    #[error("no chessboard found. Show all 64 squares from above, or give the four corners")]
    NoBoard,
    #[error(
        "no chessboard found in the photo of the empty board. Show all 64 squares from above, or give the four corners"
    )]
    NoEmptyBoard,
    #[error("there are pieces on the board that should be empty")]
    NotEmpty,
    #[error("the four corners do not outline a board within the photo")]
    BadCorners,
    #[error(
        "no chessboard found within the four corners. They must be those of the 64 squares, without the frame"
    )]
    NoBoardAtCorners,
    #[error(
        "the board is not in the start position. Set up all 32 pieces, and keep hands out of the photo"
    )]
    NotStartPosition,
    #[error("the camera or the board has moved")]
    CameraMoved,
    #[error(
        "no chessboard found where it was. The camera has moved, or something covers the board"
    )]
    BoardLost,
    #[error("an arm or something else is over the board")]
    Occluded,
    #[error("no piece has moved")]
    Unchanged,
    #[error("the board shows an earlier position, from before the last {}", format_move_count(*plies_back))]
    EarlierPosition { plies_back: usize },
    #[error("no legal move fits. The squares that changed: {}", format_squares(changed))]
    NoMoveFits { changed: Vec<Square> },
    #[error(
        "the board does not show the position of the game. Pieces are missing from {}",
        format_squares(missing)
    )]
    OtherPosition { missing: Vec<Square> },
    #[error("the board shows another move, from {} to {}", .0.from, .0.to)]
    OtherMove(Move),
    #[error("from {} to {} is not a legal move", .0.from, .0.to)]
    Illegal(Move),
    #[error("the board still shows the move that was taken back")]
    TakenBack,
    #[error("the game is over")]
    GameOver,
    #[error("cannot process the photo: {0}")]
    Vision(#[from] vision::Error),
}

fn format_move_count(count: usize) -> String {
    if count == 1 { "move".into() } else { format!("{count} moves") }
}

fn format_squares(squares: &[Square]) -> String {
    squares.iter().map(Square::to_string).collect::<Vec<_>>().join(", ")
}
