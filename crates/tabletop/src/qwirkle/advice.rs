//! Finds the best moves for tiles read from photos, and reports how reliable they are.

use serde::{Deserialize, Serialize};

use super::board::{BoardError, PlacedTile, TileBoard};
use super::hand::{TileHand, TileHandError};
use super::recognition::{BoardReading, BoardTile, HandTile};
use super::search::{TileMove, find_best_moves};
use super::tile::{GridCell, LineAxis, Tile, TileColor};
use vision::Frame;

/// Number of tiles or cells that a warning lists, to fit a phone's screen. The rest are counted.
const MAX_LISTED: usize = 3;

/// A tile or a move with an uncertainty flag. An uncertain tile may be misread. An uncertain move
/// uses or extends such a tile, or is for a board that may be incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Flagged<T> {
    #[serde(flatten)]
    pub item: T,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub doubtful: bool,
}

impl<T> Flagged<T> {
    pub fn from_certain(item: T) -> Self {
        Self { item, doubtful: false }
    }
}

impl From<&BoardTile> for Flagged<PlacedTile> {
    fn from(&BoardTile { cell, tile, is_uncertain: doubtful }: &BoardTile) -> Self {
        Self { item: PlacedTile { cell, tile }, doubtful }
    }
}

impl From<&HandTile> for Flagged<Tile> {
    fn from(held: &HandTile) -> Self {
        Self { item: held.tile, doubtful: held.is_uncertain }
    }
}

pub(crate) fn strip_flags<T: Copy>(marked: &[Flagged<T>]) -> Vec<T> {
    marked.iter().map(|marked| marked.item).collect()
}

fn iter_uncertain<T>(marked: &[Flagged<T>]) -> impl Iterator<Item = &T> {
    marked.iter().filter(|marked| marked.doubtful).map(|marked| &marked.item)
}

/// A rule violation that prevents the search.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RuleError {
    #[error("the board is impossible: {0}")]
    Board(#[from] BoardError),
    #[error(transparent)]
    Hand(#[from] TileHandError),
}

impl RuleError {
    /// The cells that break the rules.
    pub fn list_cells(&self) -> Vec<GridCell> {
        match self {
            Self::Board(error) => error.list_cells(),
            Self::Hand(_) => Vec::new(),
        }
    }
}

/// The tiles as they were read, typed or corrected. They need not obey the rules.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct BoardAndHand {
    pub board: Vec<Flagged<PlacedTile>>,
    pub hand: Vec<Flagged<Tile>>,
    /// Cells in which an object hides or may hide a tile.
    #[serde(default)]
    pub covered: Vec<GridCell>,
    /// Whether the board may have tiles that are neither listed nor covered.
    #[serde(default)]
    pub partial: bool,
    #[serde(default)]
    pub bag_empty: bool,
}

impl BoardAndHand {
    pub fn validate_board(&self) -> Result<TileBoard, RuleError> {
        Ok(TileBoard::with_occluded(&strip_flags(&self.board), &self.covered)?)
    }

    /// Returns at most `count` moves, best first.
    pub fn find_best_moves(&self, count: usize) -> Result<Vec<Flagged<TileMove>>, RuleError> {
        let (board, hand) = (self.validate_board()?, TileHand::new(&strip_flags(&self.hand))?);
        let may_lack_tiles = self.partial || !self.covered.is_empty();
        let mark = |item| Flagged {
            doubtful: may_lack_tiles || self.involves_uncertain_tile(&item, &board),
            item,
        };
        let moves = find_best_moves(&board, &hand.with_empty_bag(self.bag_empty), count);
        Ok(moves.into_iter().map(mark).collect())
    }

    /// Whether no uncertainty could change the best move.
    pub fn is_certain(&self) -> bool {
        !self.partial
            && self.covered.is_empty()
            && self.describe_uncertain_tiles().is_none()
            && self.describe_excess_copies().is_none()
    }

    /// Returns the message for a search that found no move.
    pub fn describe_no_move(&self) -> &'static str {
        if self.is_certain() {
            "there is no legal move: no tile of the hand fits the board, so swap tiles or pass"
        } else {
            "no move was found, but there may be one after the doubtful tiles are checked"
        }
    }

    /// Returns a warning that lists the occluded cells.
    pub fn describe_occlusion(&self) -> Option<String> {
        let cells: Vec<_> = self.covered.iter().map(GridCell::to_string).collect();
        let effect = if self.hand.is_empty() { "" } else { ", so no move through there is listed" };
        (!cells.is_empty()).then(|| {
            format!("a finger or glare may hide a tile at {}{effect}", format_list(&cells, "; "))
        })
    }

    fn involves_uncertain_tile(&self, found: &TileMove, board: &TileBoard) -> bool {
        found.tiles.iter().any(|laid| {
            let mut joined =
                LineAxis::BOTH.iter().flat_map(|&axis| board.iter_line_neighbours(laid.cell, axis));
            !self.hand.contains(&Flagged::from_certain(laid.tile))
                || joined.any(|neighbour| !self.board.contains(&Flagged::from_certain(neighbour)))
        })
    }

    /// Returns a warning that lists all uncertain tiles, since even a distant one may allow a
    /// better move.
    pub fn describe_uncertain_tiles(&self) -> Option<String> {
        let on_board = iter_uncertain(&self.board).map(|placed| format!("the {placed}"));
        let held = iter_uncertain(&self.hand).map(|tile| format!("the {tile} in the hand"));
        let names: Vec<_> = on_board.chain(held).collect();
        let effect = if self.hand.is_empty() { "" } else { ", so the best move is not sure" };
        let subject = format_count(names.len(), "tile");
        (!names.is_empty())
            .then(|| format!("{subject} may be misread{effect}: {}", format_list(&names, ", ")))
    }

    /// Returns a warning if the hand and the board together have more copies of a tile than a game.
    pub fn describe_excess_copies(&self) -> Option<String> {
        let fourth = self.validate_board().ok()?.check_copies(&strip_flags(&self.hand)).err()?;
        Some(format!("a tile may be misread: {fourth}"))
    }

    /// Returns a warning if the hand has one edition's sixth colour and the board has the other's.
    pub fn describe_mixed_editions(&self) -> Option<String> {
        let is_sixth = |color: &TileColor| matches!(color, TileColor::Purple | TileColor::White);
        let on_board =
            self.board.iter().map(|placed| placed.item.tile.color).find(is_sixth)?.name();
        let held = self.hand.iter().map(|tile| tile.item.color).find(is_sixth)?.name();
        (held != on_board).then(|| {
            format!(
                "the hand has {held} and the board {on_board}, which count as two colours, but a game has only one of them"
            )
        })
    }
}

fn format_list(names: &[String], separator: &str) -> String {
    match names.split_at_checked(MAX_LISTED) {
        Some((first, rest @ [_, ..])) => {
            format!("{}{separator}and {} more", first.join(separator), rest.len())
        }
        _ => names.join(separator),
    }
}

/// Returns the warnings that the board may have more tiles than were read.
pub(crate) fn list_omission_warnings(photo: &Frame, reading: &BoardReading) -> Vec<String> {
    [describe_detached_tiles(reading), describe_cropping(photo, reading)]
        .into_iter()
        .flatten()
        .collect()
}

/// Returns a warning about tiles in the photo that are not part of the board.
fn describe_detached_tiles(reading: &BoardReading) -> Option<String> {
    let count = reading.detached_count;
    (count > 0)
        .then(|| format!("left out: {} lying apart from the board", format_count(count, "tile")))
}

/// Returns a warning if the tiles reach the edge of the photo, beyond which there may be more.
fn describe_cropping(photo: &Frame, reading: &BoardReading) -> Option<String> {
    let is_unseen =
        |cell: &GridCell| !photo.bounds().contains(reading.to_photo.apply(cell.centre()));
    let last = reading.tiles.iter().find(|seen| seen.cell.neighbours().iter().any(is_unseen))?;
    Some(format!(
        "the photo ends beside {}, so more tiles may lie outside it; leave a margin around the board",
        last.cell
    ))
}

/// Formats `count` with `noun`, such as "1 tile" or "2 tiles".
pub(crate) fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::qwirkle::board::tests::parse_rows;
    use crate::qwirkle::tile_parser;

    fn build_situation(rows: &[&str], hand: &str) -> BoardAndHand {
        BoardAndHand {
            board: parse_rows(rows).into_iter().map(Flagged::from_certain).collect(),
            hand: tile_parser::parse_tiles(hand)
                .unwrap()
                .into_iter()
                .map(Flagged::from_certain)
                .collect(),
            ..BoardAndHand::default()
        }
    }

    #[test]
    fn moves_beside_an_occluded_cell_are_legal_for_any_hidden_tile() {
        let rows = ["red circle, , red square", "blue circle, , blue square"];
        let mut situation =
            build_situation(&rows, "red clover, red star4, blue star8, green circle");
        assert!(situation.find_best_moves(1).is_err());
        let cell = GridCell { row: 0, col: 1 };
        situation.covered.push(cell);
        let moves = situation.find_best_moves(usize::MAX).unwrap();
        assert!(!moves.is_empty() && !situation.is_certain());
        for tile in
            tile_parser::parse_tiles("red clover, red star4, red star8, red diamond").unwrap()
        {
            for Flagged { item, doubtful } in &moves {
                let all =
                    [&strip_flags(&situation.board)[..], &item.tiles, &[PlacedTile { cell, tile }]];
                assert!(*doubtful && TileBoard::new(&all.concat()).is_ok(), "{tile}: {item:?}");
            }
        }
    }

    #[test]
    fn long_warning_counts_the_unlisted_cells() {
        let warning = |cols| {
            let covered = (1..=cols).map(|col| GridCell { row: 0, col }).collect();
            BoardAndHand { covered, ..build_situation(&["red circle"], "") }
                .describe_occlusion()
                .unwrap()
        };
        assert!(warning(3).ends_with("column 2; row 0, column 3"));
        assert!(warning(5).ends_with("column 3; and 2 more"));
    }

    #[test]
    fn advice_for_a_partial_board_is_uncertain() {
        let partial =
            |hand| BoardAndHand { partial: true, ..build_situation(&["red circle"], hand) };
        assert!(partial("red square").find_best_moves(1).unwrap()[0].doubtful);
        assert!(!partial("blue square").describe_no_move().contains("swap"));
    }

    #[test]
    fn going_out_earns_six_points_and_can_make_a_move_the_best() {
        let best = |hand, bag_empty| {
            let rows = ["red circle, red square, red star4, red star8, red diamond"];
            let found = BoardAndHand { bag_empty, ..build_situation(&rows, hand) }
                .find_best_moves(usize::MAX);
            let found = found.unwrap().into_iter().map(|found| found.item);
            Vec::from_iter(found.map(|found| (found.score, found.tiles.len())))
        };
        assert_eq!([false, true].map(|empty| best("red clover", empty)[0]), [(12, 1), (18, 1)]);
        assert_eq!(best("red clover, red clover", true)[0], (12, 1));
        assert_eq!(best("red clover, blue circle", true)[0], (12, 1));
        let scores = best("blue circle, green circle", true);
        assert!(scores.is_sorted_by_key(|&(_, laid)| std::cmp::Reverse(laid)), "{scores:?}");
    }

    #[test]
    fn move_is_uncertain_if_it_extends_an_uncertain_tile() {
        let mut situation = build_situation(&["red circle, red square"], "red clover, blue square");
        assert_eq!(situation.describe_uncertain_tiles(), None);
        situation.board[0].doubtful = true;
        let moves = situation.find_best_moves(usize::MAX).unwrap();
        assert!(moves.iter().any(|found| !found.doubtful));
        for Flagged { item, doubtful } in moves {
            let in_its_lines = |GridCell { row, col }| row == 0 || col == 0;
            assert_eq!(doubtful, item.tiles.iter().any(|laid| in_its_lines(laid.cell)), "{item:?}");
        }
        assert_eq!(
            situation.describe_uncertain_tiles().unwrap(),
            "1 tile may be misread, so the best move is not sure: the red circle (row 0, column 0)"
        );
    }

    #[test]
    fn move_is_uncertain_if_it_uses_a_tile_with_no_certain_copy() {
        for (hand, expected) in [("red clover", true), ("red clover, red clover", false)] {
            let mut situation = build_situation(&["red circle"], hand);
            situation.hand[0].doubtful = true;
            assert_eq!(situation.find_best_moves(1).unwrap()[0].doubtful, expected);
            assert!(
                situation
                    .describe_uncertain_tiles()
                    .unwrap()
                    .ends_with("the red clover in the hand")
            );
        }
    }

    #[test]
    fn purple_in_the_hand_does_not_match_white_on_the_board() {
        let mixed = build_situation(&["white circle, white square"], "purple clover");
        assert_eq!(mixed.find_best_moves(1).unwrap(), []);
        assert!(
            mixed.describe_mixed_editions().unwrap().contains("has purple and the board white")
        );
        let full = "red dot, orange dot, yellow dot, green dot, blue dot, white dot";
        let moves = build_situation(&[full], "purple dot").find_best_moves(usize::MAX).unwrap();
        assert!(moves.iter().all(|found| found.item.score == 2), "{moves:?}");
        assert_eq!(
            build_situation(&["white circle"], "white square").describe_mixed_editions(),
            None
        );
    }
}
