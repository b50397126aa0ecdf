//! Detects a chessboard anywhere in an image.
//!
//! An adaptive threshold gives the contours of single squares. A lattice grows from one such seed,
//! and the board is the 8x8 window with the best chequer score. No visible frame is required.

use super::lattice::{Lattice, Node, list_corner_nodes, node_to_point};
use vision::{FloatPlane, Plane, Point, Rect};

/// The shortest side of a square, in pixels.
const MIN_SQUARE_SIDE: f32 = 8.0;
/// Maximum number of seed contours tried per threshold.
const MAX_SEEDS: usize = 60;
/// Minimum number of the 49 inner crossings that must be visible. The start position leaves 21
/// unoccluded.
const MIN_FOUND_CROSSINGS: usize = 18;
/// Minimum [`Lattice::measure_chequer_score`]. It separates a board with pieces from other patterns.
const MIN_BOARD_SCORE: f32 = 0.55;
/// Minimum [`Lattice::measure_min_row_score`]. A row below it belongs to the frame or the table.
const MIN_ROW_SCORE: f32 = 0.15;
/// Radii of the adaptive threshold's window, as divisors of the image's shorter side.
const WINDOW_DIVISORS: [usize; 2] = [10, 24];
/// The threshold on the difference from the local mean, as a fraction of the mean absolute difference.
const THRESHOLD_FRACTION: f32 = 0.5;
/// Minimum ratio of a square's sides under perspective. Thinner contours are stripes.
const MIN_SIDE_RATIO: f32 = 0.4;
/// Accepted ratios of a contour's area to that of its four corners. Outside them its sides are not
/// straight.
const AREA_RATIOS: std::ops::Range<f32> = 0.85..1.3;
/// A lattice grows by one crossing each way in a step, so this many span a board from any square.
const MAX_GROWTH_STEPS: usize = 8;

/// Detects the board in a log-brightness `image`.
pub(super) fn detect_board(image: &FloatPlane) -> vision::Result<Option<Lattice>> {
    let smooth = image.apply_box_blur(1)?;
    // The threshold follows the mean over a few squares, whose size is not yet known.
    for divisor in WINDOW_DIVISORS {
        let radius = image.width().min(image.height()) / divisor;
        let excess = smooth.subtract(&smooth.apply_box_blur(radius)?);
        let typical = excess.map_indices(|index| excess[index].abs()).apply_box_blur(radius)?;
        for polarity in [1.0, -1.0] {
            let mask = Plane::from_fn(image.width(), image.height(), |x, y| {
                u8::from(
                    polarity * excess.get_clamped(x, y)
                        > THRESHOLD_FRACTION * typical.get_clamped(x, y),
                )
            });
            let mut squares: Vec<_> = mask
                .find_contours()?
                .iter()
                .filter_map(|contour| fit_quadrilateral(contour))
                .collect();
            squares.sort_by(|a, b| compute_signed_area(b).total_cmp(&compute_signed_area(a)));
            let seeds = squares
                .into_iter()
                .filter_map(|corners| Lattice::from_corners(corners, 1, polarity));
            let found = seeds.take(MAX_SEEDS).find_map(|seed| {
                let (lattice, crossings) = grow_lattice(image, seed)?;
                select_board_window(image, lattice, &crossings)
            });
            if found.is_some() {
                return Ok(found);
            }
        }
    }
    Ok(None)
}

/// Returns the polygon's area, positive if its points run clockwise.
pub(super) fn compute_signed_area(outline: &[Point]) -> f32 {
    let next = outline.iter().cycle().skip(1);
    outline.iter().zip(next).map(|(a, b)| a.x * b.y - a.y * b.x).sum::<f32>() / 2.0
}

/// Returns the clockwise corners of `outline`, or `None` if it cannot be a square.
fn fit_quadrilateral(outline: &[Point]) -> Option<[Point; 4]> {
    let extreme = |measure: &dyn Fn(Point) -> f32| {
        outline.iter().copied().max_by(|&a, &b| measure(a).total_cmp(&measure(b)))
    };
    let start = *outline.first()?;
    let first = extreme(&|point| point.distance_to(start))?;
    let third = extreme(&|point| point.distance_to(first))?;
    let second = extreme(&|point| compute_signed_area(&[first, point, third]))?;
    let fourth = extreme(&|point| compute_signed_area(&[first, third, point]))?;
    let corners = [first, second, third, fourth];
    let sides = [0, 1, 2, 3].map(|index| corners[index].distance_to(corners[(index + 1) % 4]));
    let is_even = sides
        .iter()
        .all(|side| *side >= MIN_SQUARE_SIDE.max(MIN_SIDE_RATIO * sides[0].max(sides[1])));
    let is_straight =
        AREA_RATIOS.contains(&(compute_signed_area(outline).abs() / compute_signed_area(&corners)));
    (is_even && is_straight).then_some(corners)
}

/// Grows the seed `lattice` until no further crossing is found.
fn grow_lattice(image: &FloatPlane, mut lattice: Lattice) -> Option<(Lattice, Vec<(Node, Point)>)> {
    let mut crossings = Vec::new();
    for node in list_corner_nodes(1) {
        crossings.push((node, lattice.find_crossing(image, node)?));
    }
    for _ in 0..MAX_GROWTH_STEPS {
        lattice = lattice.fit_to_crossings(&mut crossings)?;
        let neighbours =
            |&((x, y), _): &(Node, Point)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        let mut next: Vec<Node> = crossings.iter().flat_map(neighbours).collect();
        next.sort_unstable();
        next.dedup();
        next.retain(|&node| crossings.iter().all(|known| known.0 != node));
        let known = crossings.len();
        crossings.extend(
            next.iter().filter_map(|&node| Some((node, lattice.find_crossing(image, node)?))),
        );
        if crossings.len() == known {
            break;
        }
    }
    Some((lattice.fit_to_crossings(&mut crossings)?, crossings))
}

/// Selects the board's 8x8 window of `lattice`. Returns `None` if the pattern has another size or
/// is cropped.
fn select_board_window(
    image: &FloatPlane,
    lattice: Lattice,
    crossings: &[(Node, Point)],
) -> Option<Lattice> {
    let count_inside = |(left, top): Node| {
        let is_inside = |(x, y): Node| (1..8).contains(&(x - left)) && (1..8).contains(&(y - top));
        crossings.iter().filter(|crossing| is_inside(crossing.0)).count()
    };
    let origins = (-8..=0).flat_map(|y| (-8..=0).map(move |x| (x, y)));
    let (board, score) = origins
        .filter(|&origin| count_inside(origin) >= MIN_FOUND_CROSSINGS.max(crossings.len() * 4 / 5))
        .map(|origin| lattice.with_origin(origin))
        .map(|board| (board, board.measure_chequer_score(image)))
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    let bounds = Rect::new(0.0, 0.0, image.width() as f32, image.height() as f32);
    let is_in_view = list_corner_nodes(7).iter().all(|&node| {
        bounds.contains(board.to_image.apply(node_to_point(node) + Point::new(0.5, 0.5)))
    });
    let is_whole = board.measure_min_row_score(image) > MIN_ROW_SCORE;
    board.snap_to_crossings(image).filter(|_| score > MIN_BOARD_SCORE && is_in_view && is_whole)
}
