//! Seeded random positions, for tests and benchmarks.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Generator;
use rand::seq::{IndexedRandom, SliceRandom};

use super::board::{PlacedTile, TileBoard};
use super::hand::TileHand;
use super::recognition::read_board;
use super::search::find_best_moves;
use super::tile::{COPIES, FULL_LINE, GridCell, HAND_SIZE, Tile, TileColor, TileShape};
use vision::Frame;

/// A legal board, and a hand of six tiles from the same game.
#[derive(Debug)]
pub struct RandomPosition {
    pub(super) board: TileBoard,
    pub(super) hand: TileHand,
}

impl RandomPosition {
    /// Generates a board of `size` randomly placed tiles and a random hand. Returns `None` if no
    /// remaining tile fits, which is rare up to 90.
    pub fn generate(seed: u64, size: usize) -> Option<Self> {
        let mut generator = Generator::seed_from_u64(seed);
        let mut bag = create_bag();
        bag.shuffle(&mut generator);
        Self::deal(bag, size, &mut generator)
    }

    /// Like [`Self::generate`], with all six tiles of one colour in hand, which allows the most moves.
    pub fn with_one_colour_in_hand(seed: u64, size: usize) -> Option<Self> {
        let mut generator = Generator::seed_from_u64(seed);
        let mut bag = create_bag();
        bag[FULL_LINE..].shuffle(&mut generator);
        Self::deal(bag, size, &mut generator)
    }

    /// Deals the hand from the start of `bag`, and places `size` of the remaining tiles.
    fn deal(mut bag: Vec<Tile>, size: usize, generator: &mut Generator) -> Option<Self> {
        let hand = TileHand::new(&bag.drain(..HAND_SIZE).collect::<Vec<_>>()).ok()?;
        let mut board = TileBoard::default();
        for _ in 0..size {
            let (index, laid) = bag.iter().enumerate().find_map(|(index, &tile)| {
                let moves = find_best_moves(&board, &TileHand::new(&[tile]).ok()?, usize::MAX);
                Some((index, moves.choose(generator)?.tiles[0]))
            })?;
            bag.remove(index);
            board =
                TileBoard::new(&board.tiles().chain([laid]).collect::<Vec<PlacedTile>>()).ok()?;
        }
        Some(Self { board, hand })
    }

    /// Returns the board in the format of [`read_certain_tiles`].
    pub fn to_tile_indices(&self) -> Vec<TileIndices> {
        let top = self.board.tiles().map(|placed| placed.cell.row).min().unwrap_or(0);
        let left = self.board.tiles().map(|placed| placed.cell.col).min().unwrap_or(0);
        let moved = |cell: GridCell| GridCell { row: cell.row - top, col: cell.col - left };
        self.board.tiles().map(|placed| to_indices(moved(placed.cell), placed.tile)).collect()
    }

    /// Returns the scores of the `count` best moves.
    pub fn find_best_scores(&self, count: usize) -> Vec<usize> {
        find_best_moves(&self.board, &self.hand, count).iter().map(|found| found.score).collect()
    }
}

/// A tile's row and column from the board's top left, its colour and its shape.
pub type TileIndices = [usize; 4];

fn to_indices(cell: GridCell, tile: Tile) -> TileIndices {
    [cell.row as usize, cell.col as usize, tile.color as usize, tile.shape as usize]
}

/// Reads the board in `photo`, and returns the tiles that are certain.
pub fn read_certain_tiles(photo: &Frame) -> Vec<TileIndices> {
    let tiles = read_board(photo).into_iter().flat_map(|reading| reading.tiles);
    tiles.filter(|seen| !seen.is_uncertain).map(|seen| to_indices(seen.cell, seen.tile)).collect()
}

/// Returns a game's tiles, starting with the six red shapes.
fn create_bag() -> Vec<Tile> {
    let colors = TileColor::ALL[..FULL_LINE].repeat(COPIES);
    colors.into_iter().flat_map(|color| TileShape::ALL.map(|shape| Tile { color, shape })).collect()
}
