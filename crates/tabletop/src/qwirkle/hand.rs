//! The tiles that a player holds.

use super::tile::{COPIES, HAND_SIZE, Tile, TileColor};

/// The bonus for playing one's last tile once the bag is empty.
pub(crate) const GOING_OUT_POINTS: usize = 6;

/// The rule that a hand violates.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TileHandError {
    #[error("the hand has no tiles")]
    Empty,
    #[error("the hand has {0} tiles, but a player holds at most six")]
    TooMany(usize),
    #[error("the hand has the {0} more than three times, but a game has three of each tile")]
    FourthCopy(Tile),
    #[error("the hand has white and purple tiles, but a game has only one of those colours")]
    WhiteAndPurple,
}

/// The distinct tiles of a valid hand, sorted. No move can use two copies of a tile.
#[derive(Clone, Debug)]
pub(crate) struct TileHand {
    tiles: Vec<Tile>,
    /// The number of tiles including duplicates.
    tile_count: usize,
    is_bag_empty: bool,
}

impl TileHand {
    pub fn new(tiles: &[Tile]) -> Result<Self, TileHandError> {
        match tiles.len() {
            0 => return Err(TileHandError::Empty),
            1..=HAND_SIZE => {}
            count => return Err(TileHandError::TooMany(count)),
        }
        let has = |color| tiles.iter().any(|tile| tile.color == color);
        if has(TileColor::White) && has(TileColor::Purple) {
            return Err(TileHandError::WhiteAndPurple);
        }
        let mut sorted = tiles.to_vec();
        sorted.sort();
        if let Some(copies) = sorted.chunk_by(Tile::eq).find(|copies| copies.len() > COPIES) {
            return Err(TileHandError::FourthCopy(copies[0]));
        }
        sorted.dedup();
        Ok(Self { tiles: sorted, tile_count: tiles.len(), is_bag_empty: false })
    }

    pub fn with_empty_bag(self, is_bag_empty: bool) -> Self {
        Self { is_bag_empty, ..self }
    }

    /// Returns the bonus for ending the game with a move of `played_count` tiles.
    pub fn compute_bonus(&self, played_count: usize) -> usize {
        if self.is_bag_empty && played_count == self.tile_count { GOING_OUT_POINTS } else { 0 }
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::qwirkle::tile_parser;

    #[test]
    fn only_a_valid_hand_is_accepted() {
        let hand = |text: &str| {
            TileHand::new(&tile_parser::parse_tiles(text).unwrap()).map(|hand| hand.tiles.len())
        };
        assert_eq!(hand(&"red circle, blue square,".repeat(3)), Ok(2));
        assert_eq!(hand(""), Err(TileHandError::Empty));
        assert_eq!(hand(&"red circle,".repeat(7)), Err(TileHandError::TooMany(7)));
        assert!(matches!(hand(&"red circle,".repeat(4)), Err(TileHandError::FourthCopy(_))));
        assert_eq!(hand("white circle, purple square"), Err(TileHandError::WhiteAndPurple));
    }
}
