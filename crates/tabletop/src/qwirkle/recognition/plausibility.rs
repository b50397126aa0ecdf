//! Distinguishes Qwirkle tiles from dots, buttons and squares on other dark objects.

use std::cmp::Reverse;

use super::grid::TileGrid;
use super::polar::sample_colour;
use super::pose::TilePose;
use super::symbol_fit::{RotationConstraint, SymbolFit};
use crate::qwirkle::tile::TILES_IN_GAME;
use vision::{Frame, Point};

/// Minimum sum of [`score_tile`] in a photo that shows Qwirkle tiles.
const MIN_PHOTO_SCORE: usize = 3;
/// Number of tiles scored per grid; more would not change the result.
const MAX_EXAMINED_TILES: usize = 12;
/// Tile sizes as fractions of the photo's longer side: the minimum for a star or clover, the
/// minimum for a convex shape, and the size of a close-up.
const MIN_SIZE: f32 = 1.0 / 90.0;
const MIN_CONVEX_SIZE: f32 = 1.0 / 45.0;
const CLOSE_UP_SIZE: f32 = 1.0 / 10.0;
/// Below this [`SymbolFit::greyness`], the black is evidence of a tile in itself.
const MAX_DEEP_BLACK_GREYNESS: f32 = 0.3;
/// Above this greyness a convex symbol scores 0.
const MAX_CONVEX_GREYNESS: f32 = 0.45;
/// The same for a star or a clover.
const MAX_GREYNESS: f32 = 0.65;
/// The chroma, from 0 to 255, that separates a tile's black from a dark colour.
const MAX_BLACK_CHROMA: f32 = 35.0;
/// The total misfit up to which a convex symbol is crisp enough for its black to score.
const MAX_CRISP_MISFIT: f32 = 0.12;
/// The same for [`Pose::measure_stretch`], with any symbol.
const MAX_CRISP_STRETCH: f32 = 1.6;
/// The [`SymbolFit::measure_blackness`] from which a point belongs to the tile.
const MIN_BLACKNESS: f32 = 0.4;
/// Distance in tiles that separates edge-adjacent tiles from diagonal ones.
const NEIGHBOUR_DISTANCE: f32 = 1.3;
/// Number of nearest tiles with which a tile's size is compared, since one of them may be a fingertip.
const COMPARED_TILES: usize = 2;

/// A grid, and the evidence that it consists of tiles.
struct ScoredGrid {
    grid: TileGrid,
    score: usize,
    /// Whether it is accepted next to tiles that are certain.
    is_plausible: bool,
}

impl ScoredGrid {
    fn new(photo: &Frame, grid: TileGrid) -> Self {
        let poses = grid.tiles.values().take(MAX_EXAMINED_TILES);
        let fits: Vec<_> = poses
            .filter_map(|&pose| SymbolFit::fit_near(photo, pose, RotationConstraint::Any))
            .collect();
        let score = fits.iter().map(|fit| score_tile(photo, fit)).sum();
        let is_on_black =
            |fit: &SymbolFit| fit.is_clean() && fit.greyness() < MAX_DEEP_BLACK_GREYNESS;
        let is_plausible =
            score > 0 || fits.iter().any(|fit| is_on_black(fit) || has_edges(photo, fit));
        Self { grid, score, is_plausible }
    }

    /// Whether the grid is consistent with the `known` tiles. Size varies gradually under
    /// perspective, so it is compared with the nearest ones. A grid with tiles on three or more
    /// sides is a hole in the board.
    fn is_consistent_with(&self, known: &[TileGrid]) -> bool {
        let known = || known.iter().flat_map(|grid| grid.tiles.values());
        self.grid.tiles.values().any(|&pose| {
            let distance = |neighbour: &TilePose| neighbour.to_tile_point(pose.centre).length();
            let mut nearest: Vec<_> = known().collect();
            nearest.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            let is_similar = nearest
                .iter()
                .take(COMPARED_TILES)
                .any(|neighbour| neighbour.has_similar_size(pose));
            (is_similar || (nearest.is_empty() && self.score > 0))
                && known().filter(|neighbour| distance(neighbour) < NEIGHBOUR_DISTANCE).count() < 3
        })
    }
}

/// Returns the `grids` that are Qwirkle tiles, largest first.
pub(super) fn retain_plausible_grids(photo: &Frame, grids: Vec<TileGrid>) -> Vec<TileGrid> {
    let scored_grids = grids.into_iter().map(|grid| ScoredGrid::new(photo, grid));
    let mut scored_grids: Vec<_> = scored_grids.filter(|scored| scored.is_plausible).collect();
    scored_grids.sort_by_key(|ScoredGrid { grid, score, .. }| {
        Reverse((*score >= MIN_PHOTO_SCORE, grid.tiles.len(), *score))
    });
    let (mut score, mut known) = (0, Vec::new());
    while known.len() < TILES_IN_GAME
        && let Some(next) = scored_grids.iter().position(|scored| scored.is_consistent_with(&known))
    {
        let scored = scored_grids.remove(next);
        score += scored.score;
        known.push(scored.grid);
    }
    if score >= MIN_PHOTO_SCORE { known } else { Vec::new() }
}

/// Scores the evidence for a tile: one point each for vivid paint and a concave shape, and two for
/// its black.
fn score_tile(photo: &Frame, fit: &SymbolFit) -> usize {
    let size = fit.pose.size() / photo.width().max(photo.height()) as f32;
    let greyness = fit.greyness();

    let (min_size, max_greyness) = if fit.is_convex() {
        (MIN_CONVEX_SIZE, MAX_CONVEX_GREYNESS)
    } else {
        (MIN_SIZE, MAX_GREYNESS)
    };
    if !fit.is_clean()
        || size < min_size
        || greyness > max_greyness
        || fit.black.chroma() > MAX_BLACK_CHROMA
    {
        return 0;
    }
    let is_vivid = fit.is_vivid();
    let is_crisp = (!fit.is_convex() || fit.total_misfit() < MAX_CRISP_MISFIT)
        && fit.pose.measure_stretch() < MAX_CRISP_STRETCH;
    let is_framed = is_crisp && has_edges(photo, fit);
    // A tile's edges are invisible on a black table.
    let is_close_up = is_crisp && size > CLOSE_UP_SIZE && greyness < MAX_DEEP_BLACK_GREYNESS;
    usize::from(is_vivid || (is_framed && size > CLOSE_UP_SIZE))
        + usize::from(!fit.is_convex())
        + 2 * usize::from(is_framed || (is_close_up && (is_vivid || !fit.is_convex())))
}

/// Whether the black area is a tile-sized square: it has three corners, and ends on two sides.
fn has_edges(photo: &Frame, fit: &SymbolFit) -> bool {
    let Some(sides) = fit.find_pose_by_corners(photo).map(TilePose::list_quarter_turns) else {
        return false;
    };
    let is_black = |side: &TilePose, x: f32, y: f32| {
        sample_colour(photo, side.to_photo_point(Point::new(x, y)))
            .is_some_and(|colour| fit.measure_blackness(colour) > MIN_BLACKNESS)
    };
    let corners = sides.iter().filter(|side| is_black(side, 0.42, 0.36));
    let ends =
        sides.iter().filter(|side| [-0.3, 0.0, 0.3].iter().all(|&y| !is_black(side, 0.72, y)));
    corners.count() >= 3 && ends.count() >= 2
}
