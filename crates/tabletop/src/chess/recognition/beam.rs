//! Beam search over the legal move sequences that match the photos. Keeping several variations lets
//! a later photo resolve an uncertain move.

use cozy_chess::{Board, Move, Piece};

use super::evidence::{COMPARED_PHOTOS, PhotoEvidence};
use super::silhouettes::{self, PiecePlacement};
use crate::chess::game::list_legal_moves;

/// A variation is pruned when its score is this far below the best one.
const MAX_SCORE_DEFICIT: f32 = 12.0;
const BEAM_WIDTH: usize = 40;
/// A move is uncertain while a variation without it scores within this margin of the best one.
const MIN_CERTAIN_LEAD: f32 = 2.0;
/// Score penalty for an underpromotion. A photo does not show the piece type, so a promoted pawn is
/// a queen until later moves prove otherwise.
const UNDERPROMOTION_PENALTY: f32 = 1.0;

/// A recognised move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ply {
    pub played: Move,
    /// Whether another move explains the photos nearly as well.
    pub is_uncertain: bool,
}

/// One sequence of moves from the start position.
#[derive(Clone, Debug)]
pub(super) struct Variation {
    pub board: Board,
    pub plies: Vec<Ply>,
    /// The placement before the first move and after each move. Every promoted piece is stored as a
    /// queen.
    pub history: Vec<PiecePlacement>,
    /// Relative to the best variation, so at most 0.
    pub score: f32,
}

impl Variation {
    pub fn from_start_position() -> Self {
        let board = Board::default();
        Self {
            history: vec![silhouettes::to_piece_placement(&board)],
            board,
            plies: Vec::new(),
            score: 0.0,
        }
    }

    pub fn current_placement(&self) -> &PiecePlacement {
        &self.history[self.plies.len()]
    }

    /// The placements before the current one.
    pub fn previous_placements(&self) -> &[PiecePlacement] {
        &self.history[..self.plies.len()]
    }

    fn apply_move(&self, played: Move) -> (Board, PiecePlacement) {
        let mut board = self.board.clone();
        board.play_unchecked(played);
        let (before, after) =
            (silhouettes::to_piece_placement(&self.board), silhouettes::to_piece_placement(&board));
        let mut position = *self.current_placement();
        let moved = position[played.from as usize];
        for index in (0..64).filter(|&index| before[index] != after[index]) {
            position[index] = match (after[index], played.promotion) {
                (Some((colour, _)), Some(_)) => Some((colour, Piece::Queen)),
                (piece, _) if piece == before[played.from as usize] => moved,
                (piece, _) => piece,
            };
        }
        (board, position)
    }

    /// Returns a copy with `ply` appended, or `None` if the move is illegal.
    pub fn with_ply(&self, ply: Ply) -> Option<Self> {
        let (board, position) =
            self.board.is_legal(ply.played).then(|| self.apply_move(ply.played))?;
        let plies = [&self.plies[..], &[ply]].concat();
        Some(Self { board, plies, history: [&self.history[..], &[position]].concat(), ..*self })
    }

    pub fn without_last_ply(&self) -> Self {
        let retained = self.plies.iter().take(self.plies.len().saturating_sub(1));
        retained.fold(Self::from_start_position(), |variation, &ply| {
            variation.with_ply(ply).unwrap_or(variation)
        })
    }

    /// Whether some legal move scores clearly higher on `evidence` than this variation's `score`.
    pub fn is_behind_photo(&self, evidence: &PhotoEvidence, score: f32) -> bool {
        let gain = |played| evidence.score(&self.apply_move(played).1, &self.history) - score;
        list_legal_moves(&self.board)
            .into_iter()
            .any(|played| gain(played) > evidence.min_move_gain())
    }

    /// Returns the ply count and score of the earlier position that best matches `evidence`.
    pub fn find_best_earlier_position(&self, evidence: &PhotoEvidence) -> Option<(usize, f32)> {
        let earlier = self
            .previous_placements()
            .iter()
            .enumerate()
            .filter(|(_, placement)| *placement != self.current_placement());
        let scored = earlier.map(|(ply, position)| (ply, evidence.score(position, &self.history)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Marks as uncertain each of `plies` whose squares differ from those in `rival`.
    fn mark_differences(plies: &mut [Ply], rival: &[Ply]) {
        for (ply, rival) in plies.iter_mut().zip(rival) {
            let path = |ply: &Ply| (ply.played.from, ply.played.to);
            ply.is_uncertain |= path(ply) != path(rival);
        }
    }

    /// Whether both variations have the same recent positions, so that no later photo can
    /// distinguish them.
    fn transposes_to(&self, other: &Self) -> bool {
        let recent = self.history.len().saturating_sub(COMPARED_PHOTOS);
        self.board.hash() == other.board.hash() && self.history[recent..] == other.history[recent..]
    }
}

/// The highest-scoring variations, all of the same length.
#[derive(Clone, Debug)]
pub(super) struct Beam {
    pub best: Variation,
    rivals: Vec<Variation>,
}

impl Beam {
    pub fn from_variation(variation: Variation) -> Self {
        Self { best: Variation { score: 0.0, ..variation }, rivals: Vec::new() }
    }

    fn iter(&self) -> impl Iterator<Item = &Variation> {
        std::iter::once(&self.best).chain(&self.rivals)
    }

    pub fn plies(&self) -> Vec<Ply> {
        let mut plies = self.best.plies.clone();
        for rival in self.rivals.iter().filter(|rival| rival.score > -MIN_CERTAIN_LEAD) {
            Variation::mark_differences(&mut plies, &rival.plies);
        }
        plies
    }

    pub fn with_last_ply_uncertain(mut self) -> Self {
        let all = std::iter::once(&mut self.best).chain(&mut self.rivals);
        all.filter_map(|variation| variation.plies.last_mut())
            .for_each(|ply| ply.is_uncertain = true);
        self
    }

    /// Returns the best score of `evidence` under the hypothesis that no move was made.
    pub fn score_unchanged_position(&self, evidence: &PhotoEvidence) -> f32 {
        let score = |variation: &Variation| {
            variation.score + evidence.score(variation.current_placement(), &variation.history)
        };
        self.iter().map(score).fold(f32::MIN, f32::max)
    }

    /// Returns the beam rescored with a photo that shows no new move.
    pub fn rescore(&self, evidence: &PhotoEvidence) -> Self {
        let best_score = self.score_unchanged_position(evidence);
        let rescored = |variation: &Variation| Variation {
            score: variation.score
                + evidence.score(variation.current_placement(), &variation.history)
                - best_score,
            ..variation.clone()
        };
        let mut rivals: Vec<_> = self.iter().map(rescored).collect();
        rivals.sort_by(|a, b| b.score.total_cmp(&a.score));
        Self { best: rivals.remove(0), rivals }
    }

    /// Returns the beam extended by one move and its best score, or `None` if no legal move exists.
    pub fn advance(&self, evidence: &PhotoEvidence) -> Option<(Self, f32)> {
        let mut candidates = Vec::new();
        for variation in self.iter() {
            candidates.extend(list_legal_moves(&variation.board).into_iter().map(|played| {
                let is_underpromotion = played.promotion.is_some_and(|piece| piece != Piece::Queen);
                let photo_score =
                    evidence.score(&variation.apply_move(played).1, &variation.history);
                (
                    variation.score + photo_score
                        - UNDERPROMOTION_PENALTY * f32::from(is_underpromotion),
                    variation,
                    played,
                )
            }));
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best_score = candidates.first()?.0;
        let mut retained: Vec<Variation> = Vec::new();
        for (score, variation, played) in candidates {
            if best_score - score > MAX_SCORE_DEFICIT || retained.len() == BEAM_WIDTH {
                break;
            }
            let variation = Variation {
                score: score - best_score,
                ..variation.with_ply(Ply { played, is_uncertain: false })?
            };
            match retained.iter_mut().find(|better| better.transposes_to(&variation)) {
                Some(better) if better.score - variation.score < MIN_CERTAIN_LEAD => {
                    Variation::mark_differences(&mut better.plies, &variation.plies)
                }
                Some(_) => {}
                None => retained.push(variation),
            }
        }
        Some((Self { best: retained.remove(0), rivals: retained }, best_score))
    }
}
