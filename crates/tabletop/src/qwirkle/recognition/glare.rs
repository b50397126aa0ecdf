//! Detects symbols that glare may have corrupted. Glare can make any tile paler or white, and like
//! a fingertip it can resemble a circle.

use super::colours::ColourRating;
use super::polar::{DIRECTIONS, compute_paint_level, sample_colour};
use super::symbol_fit::SymbolFit;
use crate::qwirkle::tile::TileShape;
use vision::{Colour, Frame, compute_median};

/// Number of nearest tiles that define the local black level.
const NEIGHBOUR_COUNT: usize = 4;
/// A tile has veiling glare if its black exceeds theirs by this fraction of their paint level.
const MAX_VEIL: f32 = 0.2;
/// Every symbol covers these distances from its centre, in tiles.
const PAINTED_RADII: [f32; 3] = [0.03, 0.09, 0.14];
/// A symbol with every channel above this level is clipped.
const CLIPPED_LEVEL: f32 = 238.0;
/// Maximum variation of one symbol's paint, as a fraction of its distance from the black.
const MAX_UNEVENNESS: f32 = 0.3;
/// Maximum distance between brightness-normalised paints of one colour. The limit for a circle is
/// stricter, since glare spots are round.
const MAX_PAINT_DIFFERENCE: f32 = 0.22;
const MAX_CIRCLE_PAINT_DIFFERENCE: f32 = 0.14;
/// Maximum colour cost of a circle whose colour no other tile has.
const MAX_LONE_CIRCLE_COST: f32 = 5.0;

/// Whether the paint of `fit` differs from that of all `same_colour` symbols.
pub(super) fn is_paint_outlier<'a>(
    fit: &SymbolFit,
    rating: ColourRating,
    same_colour: impl Iterator<Item = &'a SymbolFit>,
) -> bool {
    let tint = |fit: &SymbolFit| {
        let paint = fit.remove_haze();
        paint.scale_by(paint.value().max(1.0).recip())
    };
    let is_circle = fit.shape() == TileShape::Circle;
    let limit = if is_circle { MAX_CIRCLE_PAINT_DIFFERENCE } else { MAX_PAINT_DIFFERENCE };
    let differences = same_colour
        .filter(|neighbour| neighbour.is_clean())
        .map(|neighbour| tint(neighbour).distance(tint(fit)));
    let min_difference = differences.reduce(f32::min);
    min_difference.map_or(is_circle && rating.own_cost > MAX_LONE_CIRCLE_COST, |min_difference| {
        min_difference > limit
    })
}

/// Whether glare may have corrupted `fit`. `symbols` are all symbols of the photo, and may include
/// `fit`.
pub(super) fn may_be_corrupted(photo: &Frame, fit: &SymbolFit, symbols: &[&SymbolFit]) -> bool {
    let distance = |neighbour: &SymbolFit| fit.pose.to_tile_point(neighbour.pose.centre).length();
    let mut neighbours: Vec<_> =
        symbols.iter().copied().filter(|neighbour| distance(neighbour) > 0.5).collect();
    neighbours.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    fit.could_be_glare(photo)
        || is_uneven(photo, fit)
        || is_veiled(fit, &neighbours[..NEIGHBOUR_COUNT.min(neighbours.len())])
        || is_clipped_alone(fit, &neighbours)
}

fn is_veiled(fit: &SymbolFit, near: &[&SymbolFit]) -> bool {
    let black = compute_median(near.iter().map(|neighbour| neighbour.black.value()));
    let paint = compute_median(near.iter().map(|neighbour| compute_paint_level(neighbour.paint)));
    black.zip(paint).is_some_and(|(black, paint)| fit.black.value() - black > MAX_VEIL * paint)
}

/// Whether a spot of light covers part of the symbol's middle, where its colour is measured.
fn is_uneven(photo: &Frame, fit: &SymbolFit) -> bool {
    let rays = DIRECTIONS.iter().step_by(8);
    let points =
        rays.flat_map(|&ray| PAINTED_RADII.map(|radius| fit.pose.to_photo_point(ray * radius)));
    let colours: Vec<_> = points.filter_map(|point| sample_colour(photo, point)).collect();
    let limit = MAX_UNEVENNESS * fit.paint.distance(fit.black);
    4 * colours.iter().filter(|colour| colour.distance(fit.paint) > limit).count() > colours.len()
}

/// Whether it is pure white in a photo where no other paint is nearly as bright.
fn is_clipped_alone(fit: &SymbolFit, neighbours: &[&SymbolFit]) -> bool {
    let is_clipped = |Colour(channels): Colour| channels.iter().all(|&level| level > CLIPPED_LEVEL);
    // A circle needs another clipped white symbol as evidence, since glare spots are round.
    let is_as_bright = |neighbour: &&SymbolFit| match fit.shape() {
        TileShape::Circle => is_clipped(neighbour.paint),
        _ => neighbour.paint.value() > CLIPPED_LEVEL,
    };
    is_clipped(fit.paint) && !neighbours.is_empty() && !neighbours.iter().any(is_as_bright)
}
