//! The four suit symbols, each in the unit square.

use tiny_skia::{Path, PathBuilder};

use poker::Suit;

/// A cubic Bézier segment: two control points and an end point.
type Curve = [(f32, f32); 3];

/// Returns the y at which the symbol meets its vertical axis at the top, and the segments of its
/// right half from there down.
fn get_right_half(suit: Suit) -> (f32, &'static [Curve]) {
    match suit {
        Suit::Spades => (
            0.0,
            &[
                [(0.64, 0.20), (1.00, 0.36), (1.00, 0.60)],
                [(1.00, 0.85), (0.66, 0.89), (0.55, 0.68)],
                [(0.55, 0.82), (0.60, 0.93), (0.70, 1.00)],
                [(0.70, 1.00), (0.50, 1.00), (0.50, 1.00)],
            ],
        ),
        Suit::Clubs => (
            0.0,
            &[
                [(0.72, 0.00), (0.81, 0.24), (0.64, 0.41)],
                [(0.82, 0.31), (1.00, 0.42), (1.00, 0.60)],
                [(1.00, 0.85), (0.66, 0.91), (0.54, 0.64)],
                [(0.54, 0.80), (0.59, 0.93), (0.70, 1.00)],
                [(0.70, 1.00), (0.50, 1.00), (0.50, 1.00)],
            ],
        ),
        Suit::Hearts => (
            0.20,
            &[
                [(0.60, -0.09), (1.00, -0.06), (1.00, 0.30)],
                [(1.00, 0.56), (0.68, 0.76), (0.50, 1.00)],
            ],
        ),
        Suit::Diamonds => (
            0.0,
            &[
                [(0.63, 0.19), (0.78, 0.36), (0.95, 0.50)],
                [(0.78, 0.64), (0.63, 0.81), (0.50, 1.00)],
            ],
        ),
    }
}

/// Builds the outline of the symbol of `suit`.
pub fn build_path(suit: Suit) -> Option<Path> {
    let (top, curves) = get_right_half(suit);
    let mut path = PathBuilder::new();
    for side in [1.0, -1.0] {
        let mirrored = |(x, y): (f32, f32)| (0.5 + (x - 0.5) * side, y);
        path.move_to(0.5, top);
        for curve in curves {
            let [(x1, y1), (x2, y2), (x, y)] = curve.map(mirrored);
            path.cubic_to(x1, y1, x2, y2, x, y);
        }
        path.close();
    }
    path.finish()
}
