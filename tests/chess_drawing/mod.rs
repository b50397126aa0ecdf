//! Draws chess positions that the real photos lack.

use image::{Rgb, RgbImage};

/// Side of a square, in pixels.
const SQUARE: f32 = 48.0;
/// Width of the table around the board, in squares.
const MARGIN: f32 = 1.0;

/// The RGB colours of White's and of Black's pieces.
pub type PieceColours = [[f32; 3]; 2];

pub const WOODEN_PIECES: PieceColours = [[235.0, 200.0, 140.0], [60.0, 40.0, 30.0]];

/// Draws the position after the space-separated `moves`, from a camera above the right edge.
///
/// Each move is in UCI and need not be legal. A `+` appends a second piece's step: the rook's in
/// castling, or a single square whose pawn is removed.
pub fn draw_board(moves: &str, colours: PieceColours) -> RgbImage {
    let side = ((8.0 + 2.0 * MARGIN) * SQUARE) as u32;
    let mut image = RgbImage::from_fn(side, side, |x, y| {
        match [x, y].map(|pixel| (pixel as f32 / SQUARE - MARGIN).floor() as i32) {
            [x @ 0..8, y @ 0..8] => Rgb([[225, 220, 190], [130, 100, 75]][(x + y) as usize % 2]),
            _ => Rgb([90, 110, 130]),
        }
    });
    let pieces = apply_moves(moves);
    // Each piece is a stack of discs that perspective shifts away from the camera.
    for height_fraction in (0..10).map(|layer| layer as f32 / 9.0) {
        for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| **piece != b'.') {
            let height =
                height_fraction * if piece.eq_ignore_ascii_case(&b'p') { 0.8 } else { 1.3 };
            let (x, y) = ((index % 8) as f32 + 0.5, (index / 8) as f32 + 0.5);
            let centre = [x + (x - 8.0) * height / 12.0, y + (y - 4.0) * height / 12.0];
            let colour = colours[usize::from(piece.is_ascii_lowercase())];
            draw_disc(&mut image, centre, 0.3 - 0.16 * height_fraction, colour);
        }
    }
    image
}

/// Returns the FEN letter on each square from a8 to h1, with `.` for an empty one.
fn apply_moves(moves: &str) -> Vec<u8> {
    let mut pieces = format!("rnbqkbnrpppppppp{}PPPPPPPPRNBQKBNR", ".".repeat(32)).into_bytes();
    let to_index = |square: &[u8]| usize::from(8 * (b'8' - square[1]) + square[0] - b'a');
    for step in moves.split_whitespace().flat_map(|word| word.split('+')).map(str::as_bytes) {
        let piece = std::mem::replace(&mut pieces[to_index(step)], b'.');
        if step.len() > 2 {
            pieces[to_index(&step[2..])] = piece;
        }
    }
    pieces
}

/// Draws a disc that darkens towards its edge. `centre` and `radius` are in squares.
fn draw_disc(image: &mut RgbImage, centre: [f32; 2], radius: f32, colour: [f32; 3]) {
    let [x, y] = centre.map(|coordinate| (coordinate + MARGIN) * SQUARE);
    let radius = radius * SQUARE;
    let span = |middle: f32| (middle - radius) as u32..=(middle + radius) as u32;
    for (column, row) in span(x).flat_map(|column| span(y).map(move |row| (column, row))) {
        let distance = (column as f32 - x).hypot(row as f32 - y) / radius;
        if distance < 1.0 {
            let shade = 1.0 - 0.3 * distance * distance;
            image.put_pixel(column, row, Rgb(colour.map(|level| (level * shade) as u8)));
        }
    }
}
