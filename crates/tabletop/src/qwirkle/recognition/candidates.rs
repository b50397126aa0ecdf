//! Ranks the candidate tiles for each symbol by shape, colour and the game's rules.

use std::collections::BTreeMap;

use super::colours::{self, ColourRating};
use super::glare;
use super::symbol_fit::SymbolFit;
use crate::qwirkle::board::{PlacedTile, TileBoard};
use crate::qwirkle::tile::{GridCell, LineAxis, Tile, TileColor, TileShape};
use vision::Frame;

/// Maximum cost of a candidate above the best one. Costs are squared standard deviations.
const MAX_CANDIDATE_COST: f32 = 6.0;
/// The misfit lead that rules out another shape: this constant plus a fraction of the best shape's
/// misfit.
const MIN_SHAPE_LEAD: f32 = 0.02;
const SHAPE_LEAD_FRACTION: f32 = 0.15;
/// Above this [`SymbolFit::total_misfit`], too little of the symbol is visible to rank it.
const MAX_GUESSED_MISFIT: f32 = 0.38;

/// The candidate tiles for one symbol.
#[derive(Clone, Debug)]
pub(super) struct TileRanking {
    /// Never empty, and sorted best first.
    candidates: Vec<Tile>,
    /// The tile stays uncertain even if the rules leave one candidate.
    unreadable: bool,
    /// The photo gives no usable evidence about the tile.
    occluded: bool,
}

impl TileRanking {
    /// Returns one ranking for each of `slots`. A `None` slot is a fully occluded tile.
    pub fn rank_all(photo: &Frame, slots: &[Option<SymbolFit>]) -> Vec<Self> {
        let fits: Vec<_> = slots.iter().flatten().collect();
        let ratings = rate_colours(&fits);
        let colours: Vec<_> = ratings.iter().map(ColourRating::find_best_colour).collect();
        let mut seen = fits.iter().zip(ratings).enumerate().map(|(index, (fit, rating))| {
            let same_colour = (0..fits.len()).filter(|&other_index| {
                other_index != index && colours[other_index] == colours[index]
            });
            let is_odd = glare::is_paint_outlier(
                fit,
                rating,
                same_colour.map(|other_index| fits[other_index]),
            );
            let ranking =
                Self::new(rating, fit, is_odd || glare::may_be_corrupted(photo, fit, &fits));
            // The part of a symbol that the photo's edge leaves is undistorted, so it can be ranked.
            Self { occluded: ranking.occluded && !is_cut_off(photo, fit), ..ranking }
        });
        let rank = |slot: &Option<SymbolFit>| {
            let seen = slot.as_ref().and_then(|_| seen.next());
            seen.unwrap_or_else(|| Self { occluded: true, ..Self::from_costs(|_| 0.0, true) })
        };
        slots.iter().map(rank).collect()
    }

    fn new(rating: ColourRating, fit: &SymbolFit, is_degraded: bool) -> Self {
        // The required lead grows with the best outline's misfit.
        let lead = MIN_SHAPE_LEAD + SHAPE_LEAD_FRACTION * fit.total_misfit();
        let shape = fit.misfits.map(|misfit| MAX_CANDIDATE_COST * (misfit - fit.misfit()) / lead);
        let cost = |tile: Tile| rating.costs[tile.color as usize] + shape[tile.shape as usize];
        let occluded =
            fit.total_misfit() > MAX_GUESSED_MISFIT || (rating.is_outlier() && !fit.is_clean());
        Self {
            occluded,
            ..Self::from_costs(cost, rating.is_outlier() || is_degraded || !fit.is_clean())
        }
    }

    fn from_costs(cost: impl Fn(Tile) -> f32, unreadable: bool) -> Self {
        let tiles = TileColor::ALL.map(|color| TileShape::ALL.map(|shape| Tile { color, shape }));
        let mut candidates = tiles.as_flattened().to_vec();
        candidates.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        if !unreadable {
            candidates.truncate(
                candidates.partition_point(|&tile| cost(tile) < MAX_CANDIDATE_COST).max(1),
            );
        }
        Self { candidates, unreadable, occluded: false }
    }

    pub fn tile(&self) -> Tile {
        self.candidates[0]
    }

    pub fn is_occluded(&self) -> bool {
        self.occluded
    }

    pub fn is_unreadable(&self) -> bool {
        self.unreadable
    }

    pub fn is_uncertain(&self) -> bool {
        self.unreadable || self.candidates.len() > 1
    }
}

fn is_cut_off(photo: &Frame, fit: &SymbolFit) -> bool {
    let sides = fit.pose.list_quarter_turns().map(|side| side.centre + side.across * 0.5);
    !sides.into_iter().all(|side| photo.bounds().contains(side))
}

/// Rates the clean symbols separately, so that skin in a few other symbols cannot bias them.
fn rate_colours(fits: &[&SymbolFit]) -> Vec<ColourRating> {
    let paints = |only_clean: bool| {
        let fits = fits.iter().filter(|fit| fit.is_clean() || !only_clean);
        Vec::from_iter(fits.map(|fit| fit.remove_haze()))
    };
    let mut ratings = colours::rate_symbol_colours(&paints(false));
    if !fits.iter().all(|fit| fit.is_clean()) {
        let clean = ratings.iter_mut().zip(fits).filter(|(_, fit)| fit.is_clean());
        for ((rating, _), better) in clean.zip(colours::rate_symbol_colours(&paints(true))) {
            *rating = better;
        }
    }
    ratings
}

/// Removes the candidates that cannot share a line with the certain tiles. A tile keeps its
/// candidates if none would remain, so an invalid board stays invalid.
pub(super) fn apply_rules(board: &mut BTreeMap<GridCell, TileRanking>) {
    let narrow =
        |board: &BTreeMap<GridCell, TileRanking>, cell: GridCell, ranking: &TileRanking| {
            let line_tiles = LineAxis::BOTH.into_iter().flat_map(|axis| {
                [-1, 1].map(|sign| {
                    (1..).map_while(move |step| board.get(&cell.step_along(axis, sign * step)))
                })
            });
            let certain: Vec<Tile> = line_tiles
                .flatten()
                .filter(|neighbour| !neighbour.is_uncertain())
                .map(TileRanking::tile)
                .collect();
            let mut remaining = ranking.candidates.clone();
            remaining.retain(|&tile| certain.iter().all(|&neighbour| tile.matches(neighbour)));
            (1..ranking.candidates.len())
                .contains(&remaining.len())
                .then_some((cell, TileRanking { candidates: remaining, ..*ranking }))
        };
    while let Some((cell, ranking)) =
        board.iter().find_map(|(&cell, ranking)| narrow(board, cell, ranking))
    {
        board.insert(cell, ranking);
    }
}

/// Finds an unreadable tile whose best candidate breaks the rules, or else a white circle that
/// does, since a lamp's reflection can resemble one.
pub(super) fn find_invalid_guess(board: &BTreeMap<GridCell, TileRanking>) -> Option<GridCell> {
    let tiles: Vec<_> =
        board.iter().map(|(&cell, ranking)| PlacedTile { cell, tile: ranking.tile() }).collect();
    let faults = TileBoard::from_components(&tiles).err()?.list_cells();
    let spot = Tile { color: TileColor::White, shape: TileShape::Circle };
    let unreadable = faults.iter().find(|cell| board[cell].unreadable);
    unreadable.or_else(|| faults.iter().find(|cell| board[cell].tile() == spot)).copied()
}

#[cfg(test)]
mod tests {
    use super::TileColor::*;
    use super::TileShape::*;
    use super::*;

    /// Applies the rules to a row of a red circle, a red clover and `candidates`. Returns the last
    /// tile and whether it is uncertain.
    fn resolve_after_two_reds(
        candidates: &[(TileColor, TileShape)],
        unreadable: bool,
    ) -> (TileColor, TileShape, bool) {
        let create_ranking = |candidates: &[(TileColor, TileShape)], unreadable| {
            let tiles = candidates.iter().map(|&(color, shape)| Tile { color, shape });
            TileRanking { candidates: tiles.collect(), unreadable, occluded: false }
        };
        let row =
            [create_ranking(&[(Red, Circle)], false), create_ranking(&[(Red, Clover)], false)];
        let row = row.into_iter().chain([create_ranking(candidates, unreadable)]);
        let mut board = (0..).map(|col| GridCell { row: 0, col }).zip(row).collect();
        apply_rules(&mut board);
        let last = &board[&GridCell { row: 0, col: 2 }];
        (last.tile().color, last.tile().shape, last.is_uncertain())
    }

    #[test]
    fn white_circle_that_breaks_the_rules_is_treated_as_glare() {
        let beside_a_red_clover = |color, shape| {
            let create_certain =
                |tile| TileRanking { candidates: vec![tile], unreadable: false, occluded: false };
            let row =
                [Tile { color: Red, shape: Clover }, Tile { color, shape }].map(create_certain);
            find_invalid_guess(&(0..).map(|col| GridCell { row: 0, col }).zip(row).collect())
        };
        assert_eq!(beside_a_red_clover(White, Circle), Some(GridCell { row: 0, col: 1 }));
        assert_eq!(beside_a_red_clover(White, Square), None);
    }

    #[test]
    fn the_rules_decide_only_between_close_candidates() {
        let orange_or_red = [(Orange, Star4), (Red, Star4)];
        assert_eq!(resolve_after_two_reds(&orange_or_red, false), (Red, Star4, false));
        assert_eq!(resolve_after_two_reds(&orange_or_red, true), (Red, Star4, true));
        assert_eq!(
            resolve_after_two_reds(&[(Red, Square), (Red, Diamond)], false),
            (Red, Square, true)
        );
        assert_eq!(
            resolve_after_two_reds(&[(Blue, Star4), (Purple, Star4)], false),
            (Blue, Star4, true)
        );
        assert_eq!(resolve_after_two_reds(&[(Orange, Star4)], false), (Orange, Star4, false));
    }
}
