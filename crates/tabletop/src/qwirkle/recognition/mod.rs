//! Reads Qwirkle tiles from a photo.
//!
//! [`symbols`] detects blobs of paint on black, [`grid_builder`] groups adjacent ones into grids,
//! and [`plausibility`] keeps the grids that are Qwirkle tiles. [`components`] merges the grids of
//! one board, and [`occlusion`] finds cells that may hide further tiles. Each tile is then
//! classified in its own plane: [`symbol_fit`] fits the six outlines, [`colours`] rates the
//! colours, [`glare`] flags corrupted symbols, and [`candidates`] ranks the tiles. Points are in
//! photo pixels, or in tiles within a [`pose`].
//!
//! *Paint* is the coloured part of a tile, and *black* is the rest of it, however light that is in
//! the photo.

mod candidates;
mod cell_content;
mod colours;
mod components;
mod glare;
mod grid;
mod grid_builder;
mod loose_tiles;
mod occlusion;
mod outline;
mod plausibility;
mod polar;
mod pose;
mod symbol_fit;
mod symbols;
#[cfg(test)]
mod tests;
mod texture;
mod tile_edges;

use std::collections::{BTreeMap, BTreeSet};

use self::candidates::TileRanking;
use self::grid::TileGrid;
use self::occlusion::OcclusionDetector;
use self::symbol_fit::SymbolFit;
use super::board::{self, PlacedTile, TileBoard};
use super::tile::{GridCell, HAND_SIZE, Tile};
use vision::{Frame, Homography, Point};

/// A tile on the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BoardTile {
    pub cell: GridCell,
    /// The best candidate, if the tile is uncertain.
    pub tile: Tile,
    pub is_uncertain: bool,
}

/// The board in a photo.
#[derive(Clone, Debug)]
pub(crate) struct BoardReading {
    /// In row-major order, numbered from the top left of their bounding box. The box includes a
    /// tile whose edges are visible but whose symbol is occluded.
    pub tiles: Vec<BoardTile>,
    /// The cells in which an object hides or may hide a tile, in row-major order.
    pub occluded: Vec<GridCell>,
    /// From cells to the photo's pixels. The centre of a cell is `(col + 0.5, row + 0.5)`.
    pub to_photo: Homography,
    /// The number of tiles that are detached from the board and not aligned with its cells.
    pub detached_count: usize,
}

/// A tile in a hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HandTile {
    /// The best candidate, if the tile is uncertain.
    pub tile: Tile,
    pub is_uncertain: bool,
}

/// The reason why a photo was not read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TileRecognitionError {
    #[error("no Qwirkle tiles found in the photo; take it from above, sharp and in even light")]
    NoTiles,
    #[error("cannot process the photo: {0}")]
    Vision(#[from] vision::Error),
}

/// Reads the largest group of touching tiles, and every other group aligned with its cells. A
/// hand's row counts as one group even if it has gaps.
pub(crate) fn read_board(photo: &Frame) -> Result<BoardReading, TileRecognitionError> {
    let mut grids = detect_grids(photo)?;
    if grids.is_empty() {
        return Err(TileRecognitionError::NoTiles);
    }
    if grids.iter().map(|grid| grid.tiles.len()).sum::<usize>() <= HAND_SIZE + 1 {
        let (poses, fits): (Vec<_>, Vec<_>) =
            loose_tiles::fit_loose_tiles(photo, &grids).into_iter().unzip();
        if let Some(row) = loose_tiles::try_form_row(&poses) {
            return build_board_reading(photo, &row, &fits, &[], &[]);
        }
    }
    let mut board = grids.remove(0);
    let bridges = components::merge_components(photo, &mut board, &mut grids);
    let board = board.rotate_upright(photo);
    let fits: Vec<_> = board.tiles.keys().map(|&cell| board.fit_symbol(photo, cell)).collect();
    build_board_reading(photo, &board, &fits, &bridges, &grids)
}

/// Reads every tile from left to right, in any arrangement.
pub(crate) fn read_hand(photo: &Frame) -> Result<Vec<HandTile>, TileRecognitionError> {
    let tiles = loose_tiles::fit_loose_tiles(photo, &detect_grids(photo)?);
    let fits: Vec<_> = tiles.into_iter().map(|(_, fit)| fit).collect();
    let held = |ranking: TileRanking| HandTile {
        tile: ranking.tile(),
        is_uncertain: ranking.is_uncertain(),
    };
    let hand = TileRanking::rank_all(photo, &fits).into_iter().map(held);
    if fits.is_empty() { Err(TileRecognitionError::NoTiles) } else { Ok(hand.collect()) }
}

/// Detects the groups of touching tiles, largest first.
fn detect_grids(photo: &Frame) -> vision::Result<Vec<TileGrid>> {
    Ok(plausibility::retain_plausible_grids(
        photo,
        grid_builder::build_grids(photo, &symbols::detect_symbols(photo)?),
    ))
}

/// `bridges` are the photo coordinates of the empty cells that may connect the board's components.
fn build_board_reading(
    photo: &Frame,
    board: &TileGrid,
    fits: &[Option<SymbolFit>],
    bridges: &[Point],
    detached: &[TileGrid],
) -> Result<BoardReading, TileRecognitionError> {
    let cells = board.tiles.keys().copied().zip(TileRanking::rank_all(photo, fits));
    let mut rankings: BTreeMap<_, _> = cells.filter(|(_, tile)| !tile.is_occluded()).collect();
    // A single line may be a hand, which follows no rules.
    if rankings.keys().any(|cell| cell.row > 0) && rankings.keys().any(|cell| cell.col > 0) {
        candidates::apply_rules(&mut rankings);
        while let Some(cell) = candidates::find_invalid_guess(&rankings) {
            rankings.remove(&cell);
        }
    }
    let seen = |(&cell, ranking): (&GridCell, &TileRanking)| BoardTile {
        cell,
        tile: ranking.tile(),
        is_uncertain: ranking.is_uncertain(),
    };
    let tiles: Vec<_> = rankings.iter().map(seen).collect();
    let symbols = board.tiles.keys().zip(fits).filter(|(cell, _)| rankings.contains_key(cell));
    let symbols = symbols.filter_map(|(&cell, fit)| Some((cell, fit.as_ref()?))).collect();
    let degraded = rankings.iter().filter(|(_, tile)| tile.is_unreadable()).map(|(&cell, _)| cell);
    let degraded: Vec<_> = degraded.collect();
    let mut covered =
        OcclusionDetector::new(photo, board, detached).find_occluded_cells(&symbols, &degraded);
    if !is_connected(&tiles, &covered) {
        covered.extend(bridges.iter().filter_map(|&centre| board.find_cell_at(centre)));
    }
    let distorted = find_distorted_tiles(&covered, board, detached);
    covered.extend(&distorted);
    covered.retain(|cell| !rankings.contains_key(cell));
    Ok(BoardReading {
        occluded: retain_playable_cells(covered, &tiles),
        tiles,
        to_photo: board.fit_homography().ok_or(TileRecognitionError::NoTiles)?,
        detached_count: detached.iter().map(|grid| grid.tiles.len()).sum::<usize>()
            - distorted.len(),
    })
}

fn is_connected(tiles: &[BoardTile], covered: &BTreeSet<GridCell>) -> bool {
    let cells: BTreeSet<_> = tiles.iter().map(|seen| seen.cell).collect();
    let is_filled = |cell: &GridCell| cells.contains(cell) || covered.contains(cell);
    cells.first().is_none_or(|first| first.flood_fill(is_filled).is_superset(&cells))
}

/// Returns the cells of single tiles that appear detached only because an occluder distorts them.
fn find_distorted_tiles(
    covered: &BTreeSet<GridCell>,
    board: &TileGrid,
    detached: &[TileGrid],
) -> Vec<GridCell> {
    let lone = detached.iter().filter(|grid| grid.tiles.len() == 1);
    let cells = lone.filter_map(|grid| board.find_cell_at(grid.tiles.values().next()?.centre));
    cells.filter(|cell| cell.neighbours().iter().any(|next| covered.contains(next))).collect()
}

/// Removes the occluded cells in which the rules allow no tile, and those behind them, unless that
/// would disconnect the board.
fn retain_playable_cells(covered: BTreeSet<GridCell>, tiles: &[BoardTile]) -> Vec<GridCell> {
    let placed = |seen: &BoardTile| PlacedTile { cell: seen.cell, tile: seen.tile };
    let certain: Vec<_> = tiles.iter().filter(|seen| !seen.is_uncertain).map(placed).collect();
    let all_tiles: Vec<_> = tiles.iter().map(placed).collect();
    let possible = TileBoard::from_components(&certain).ok().map(|certain| {
        Vec::from_iter(covered.iter().copied().filter(|&cell| certain.has_room_at(cell)))
    });
    let possible =
        possible.filter(|possible| TileBoard::with_occluded(&all_tiles, possible).is_ok());
    board::retain_connected_cells(
        &all_tiles,
        &possible.unwrap_or_else(|| covered.into_iter().collect()),
    )
}
