//! Parses and applies the corrections given with `--fix`.

use std::str::FromStr;

use crate::qwirkle::advice::{BoardAndHand, Flagged, strip_flags};
use crate::qwirkle::board::{MAX_COORDINATE, PlacedTile, is_in_range, retain_connected_cells};
use crate::qwirkle::tile::{GridCell, Tile};
use crate::qwirkle::tile_parser::{self, TileParseError};

/// The actual content of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CellFix {
    cell: GridCell,
    tile: Option<Tile>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum FixError {
    #[error("expected a row, a column and one tile, as in \"3,4=red circle\" or \"3,4=none\"")]
    Syntax,
    #[error("rows and columns run from -{MAX_COORDINATE} to {MAX_COORDINATE}")]
    OutOfRange,
    #[error(transparent)]
    Tile(#[from] TileParseError),
    #[error("there is no tile to remove at {0}")]
    NothingToRemove(GridCell),
}

impl FromStr for CellFix {
    type Err = FixError;

    fn from_str(text: &str) -> Result<Self, FixError> {
        let (position, name) = text.split_once(['=', ':']).ok_or(FixError::Syntax)?;
        let numbers: Vec<_> = position.split(',').map(|number| number.trim().parse()).collect();
        let [Ok(row), Ok(col)] = numbers[..] else { return Err(FixError::Syntax) };
        let cell = Some(GridCell { row, col })
            .filter(|&cell| is_in_range(cell))
            .ok_or(FixError::OutOfRange)?;
        if ["none", "empty"].iter().any(|word| name.trim().eq_ignore_ascii_case(word)) {
            return Ok(Self { cell, tile: None });
        }
        match tile_parser::parse_tiles(name)?[..] {
            [tile] => Ok(Self { cell, tile: Some(tile) }),
            _ => Err(FixError::Syntax),
        }
    }
}

/// Applies `fixes` without renumbering the cells, so that all of them refer to the same reading.
pub(super) fn apply_fixes(
    BoardAndHand { board, covered, .. }: &mut BoardAndHand,
    fixes: &[CellFix],
) -> Result<(), FixError> {
    for &CellFix { cell, tile } in fixes {
        let before = board.len() + covered.len();
        board.retain(|placed| placed.item.cell != cell);
        covered.retain(|&occluded| occluded != cell);
        match tile {
            Some(tile) => board.push(Flagged::from_certain(PlacedTile { cell, tile })),
            None if board.len() + covered.len() == before => {
                return Err(FixError::NothingToRemove(cell));
            }
            None => {}
        }
    }
    board.sort_by_key(|placed| placed.item.cell);
    *covered = retain_connected_cells(&strip_flags(board), covered);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::qwirkle::board::tests::parse_rows;

    #[test]
    fn a_fix_corrects_confirms_adds_or_removes() {
        let seen = parse_rows(&["", "red circle, red square, red star4"]);
        let board = seen.into_iter().map(|item| Flagged { item, doubtful: true }).collect();
        let fixes =
            [" 1, 0 = Red Circle", "1,1:red-club", "1,2=NONE\r", "0,0=blue circle", "2,0=none"];
        let covered = [0, 2, 3].map(|row| GridCell { row, col: 0 }).into();
        let mut situation = BoardAndHand { board, covered, ..BoardAndHand::default() };
        let fixed = parse_rows(&["blue circle", "red circle, red clover"]);
        let fixed = fixed.into_iter().map(Flagged::from_certain).collect();
        apply_fixes(&mut situation, &fixes.map(|text| text.parse().unwrap())).unwrap();
        assert_eq!((situation.board, situation.covered), (fixed, Vec::new()));
    }

    #[test]
    fn a_wrong_fix_names_its_cause() {
        for (text, error) in [
            ("red circle", FixError::Syntax),
            ("1=red circle", FixError::Syntax),
            ("1,2=", FixError::Syntax),
            ("1,2=red circle, red square", FixError::Syntax),
            ("-201,2=red circle", FixError::OutOfRange),
            ("1,2=red star", TileParseError::WhichStar.into()),
            ("-1,2=none", FixError::NothingToRemove(GridCell { row: -1, col: 2 })),
        ] {
            assert_eq!(
                text.parse().and_then(|fix| apply_fixes(&mut BoardAndHand::default(), &[fix])),
                Err(error)
            );
        }
    }
}
