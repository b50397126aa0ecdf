//! Enumerates the legal moves, best first.
//!
//! A move's score depends on the cells that it fills and not on its tiles. So the search first
//! lists each [`MoveSite`], a set of cells that one move could fill, and then tries the hand at
//! those sites, from the highest score down.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::board::{PlacedTile, TileBoard};
use super::hand::TileHand;
use super::tile::{FULL_LINE, GridCell, HAND_SIZE, LineAxis, Tile, find_line_conflict};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub(crate) struct TileMove {
    pub score: usize,
    /// In row-major order.
    pub tiles: Vec<PlacedTile>,
}

/// Returns the `count` best moves. Moves of equal score are in row-major order, except that
/// permutations of an earlier move come last. A move that an occluded cell could make illegal is
/// omitted.
pub(crate) fn find_best_moves(board: &TileBoard, held: &TileHand, count: usize) -> Vec<TileMove> {
    let hand = held.tiles();
    if board.is_empty() {
        return list_openings(hand).into_iter().take(count).collect();
    }
    let mut sites: Vec<_> =
        LineAxis::BOTH.iter().flat_map(|&axis| list_sites(board, hand, axis)).collect();
    sites.retain(|site| !site.gaps.iter().any(|gap| board.depends_on_occluded(gap.cell)));
    for site in &mut sites {
        site.score += held.compute_bonus(site.gaps.len());
    }
    sites.sort_by(|a, b| (Reverse(a.score), &a.gaps).cmp(&(Reverse(b.score), &b.gaps)));
    let ties = sites.chunk_by(|a, b| a.score == b.score);
    let fillings = ties.flat_map(|tied| list_fillings(tied, hand));
    fillings.take(count).map(|(site, picks)| site.to_move(picks, hand)).collect()
}

/// Returns the score of a line of `length` tiles.
fn score_line(length: usize) -> usize {
    match length {
        0 | 1 => 0,
        FULL_LINE => 2 * FULL_LINE,
        _ => length,
    }
}

/// Lists each set of tiles once, since order and direction are irrelevant on an empty table.
fn list_openings(hand: &[Tile]) -> Vec<TileMove> {
    let sets = (1..1 << hand.len())
        .map(|set| iter_members(set).map(|index| hand[index]).collect::<Vec<_>>());
    let in_a_row = |line: Vec<Tile>| TileMove {
        score: score_line(line.len()),
        tiles: (0..)
            .zip(line)
            .map(|(col, tile)| PlacedTile { cell: GridCell { row: 0, col }, tile })
            .collect(),
    };
    let mut moves: Vec<_> =
        sets.filter(|line| find_line_conflict(line).is_none()).map(in_a_row).collect();
    moves.sort_by_key(|opening| Reverse(opening.score));
    moves
}

/// A subset of the hand, with one bit per tile.
type TileMask = u8;
/// For each gap of a site, the index in the hand of the tile that fills it.
type Picks = [u8; HAND_SIZE];

fn iter_members(set: TileMask) -> impl Iterator<Item = usize> {
    (0..HAND_SIZE).filter(move |index| set >> index & 1 == 1)
}

/// Returns the tiles of `hand` that may join `line`.
fn find_compatible_tiles(hand: &[Tile], line: &[Tile]) -> TileMask {
    if line.len() >= FULL_LINE || find_line_conflict(line).is_some() {
        return 0;
    }
    let joins = |&index: &usize| line.iter().all(|tile| tile.matches(hand[index]));
    (0..hand.len()).filter(joins).map(|index| 1 << index).sum()
}

/// An empty cell that a move fills.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MoveGap {
    cell: GridCell,
    /// The tiles that are compatible with the adjacent lines.
    accepted: TileMask,
    /// The score of the perpendicular line through this cell.
    across: usize,
}

/// The empty cells of a segment that touches the board and has an empty cell beyond each end. Once
/// they are filled the segment is a whole line, so each move has exactly one site.
struct MoveSite {
    score: usize,
    gaps: Vec<MoveGap>,
}

/// Lists the sites along `axis` in which every gap accepts some tile of `hand`.
fn list_sites(board: &TileBoard, hand: &[Tile], axis: LineAxis) -> Vec<MoveSite> {
    let frontier = build_frontier(board, hand, axis);
    let usable = frontier.values().filter(|gap| gap.accepted != 0);
    let starts: BTreeSet<_> = usable
        .flat_map(|gap| (0..FULL_LINE as i32).map(|back| gap.cell.step_along(axis, -back)))
        .filter(|start| board.get(start.step_along(axis, -1)).is_none())
        .collect();
    let (mut sites, whole_hand) = (Vec::new(), find_compatible_tiles(hand, &[]));
    for start in starts {
        let (mut existing, mut gaps, mut touches) = (Vec::new(), Vec::new(), false);
        for cell in (0..FULL_LINE as i32).map(|steps| start.step_along(axis, steps)) {
            match (board.get(cell), frontier.get(&cell)) {
                (Some(tile), _) => existing.push(tile),
                (None, Some(&gap)) => {
                    gaps.push(gap);
                    touches = true;
                }
                (None, None) => gaps.push(MoveGap { cell, accepted: whole_hand, across: 0 }),
            }
            // A single tile lies along both axes, and is listed with the rows.
            let is_listed = gaps.len() > 1 || axis == LineAxis::Row;
            if touches && is_listed && board.get(cell.step_along(axis, 1)).is_none() {
                sites.extend(MoveSite::new(&gaps, &existing, hand));
            }
        }
    }
    sites
}

/// Returns the empty cells adjacent to the board, as gaps of a move along `axis`.
fn build_frontier(board: &TileBoard, hand: &[Tile], axis: LineAxis) -> BTreeMap<GridCell, MoveGap> {
    let beside = board.tiles().flat_map(|placed| placed.cell.neighbours());
    let gap = |cell| {
        let line: Vec<_> = board
            .iter_line_neighbours(cell, axis.to_perpendicular())
            .map(|neighbour| neighbour.tile)
            .collect();
        (
            cell,
            MoveGap {
                cell,
                accepted: find_compatible_tiles(hand, &line),
                across: score_line(line.len() + 1),
            },
        )
    };
    beside.filter(|&cell| board.get(cell).is_none()).map(gap).collect()
}

impl MoveSite {
    /// `existing` are the tiles already in the segment.
    fn new(gaps: &[MoveGap], existing: &[Tile], hand: &[Tile]) -> Option<Self> {
        let compatible = find_compatible_tiles(hand, existing);
        let narrowed =
            gaps.iter().map(|&gap| MoveGap { accepted: gap.accepted & compatible, ..gap });
        let across: usize = gaps.iter().map(|gap| gap.across).sum();
        (gaps.len() <= compatible.count_ones() as usize
            && narrowed.clone().all(|gap| gap.accepted != 0))
        .then(|| Self {
            score: score_line(gaps.len() + existing.len()) + across,
            gaps: narrowed.collect(),
        })
    }

    fn to_move(&self, picks: Picks, hand: &[Tile]) -> TileMove {
        let lay = |(gap, pick): (&MoveGap, u8)| PlacedTile {
            cell: gap.cell,
            tile: hand[usize::from(pick)],
        };
        TileMove { score: self.score, tiles: self.gaps.iter().zip(picks).map(lay).collect() }
    }
}

/// Lists every way to fill each of `sites`, with the permutations last.
fn list_fillings<'a>(sites: &'a [MoveSite], hand: &[Tile]) -> Vec<(&'a MoveSite, Picks)> {
    let partners: Vec<TileMask> =
        hand.iter().map(|&tile| find_compatible_tiles(hand, &[tile])).collect();
    let (mut novel, mut rearranged) = (Vec::new(), Vec::new());
    for site in sites {
        let mut is_known = [false; 1 << HAND_SIZE];
        fill_gaps(
            &site.gaps,
            &partners,
            PartialMove::EMPTY,
            &mut |PartialMove { picks, laid, .. }| {
                let was_known = std::mem::replace(&mut is_known[usize::from(laid)], true);
                if was_known { &mut rearranged } else { &mut novel }.push((site, picks));
            },
        );
    }
    novel.append(&mut rearranged);
    novel
}

/// A site with its first gaps filled.
#[derive(Clone, Copy)]
struct PartialMove {
    picks: Picks,
    laid: TileMask,
    /// The tiles that are compatible with all tiles placed so far.
    compatible_mask: TileMask,
}

impl PartialMove {
    const EMPTY: Self = Self { picks: [0; HAND_SIZE], laid: 0, compatible_mask: TileMask::MAX };
}

fn fill_gaps(
    gaps: &[MoveGap],
    partners: &[TileMask],
    partial: PartialMove,
    found: &mut impl FnMut(PartialMove),
) {
    let filled = partial.laid.count_ones() as usize;
    let Some(gap) = gaps.get(filled) else { return found(partial) };
    for index in iter_members(gap.accepted & partial.compatible_mask) {
        let mut next = partial;
        next.picks[filled] = index as u8;
        next.laid |= 1 << index;
        next.compatible_mask &= partners[index];
        fill_gaps(gaps, partners, next, found);
    }
}
