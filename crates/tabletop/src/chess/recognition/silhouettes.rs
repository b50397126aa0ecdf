//! Predicts which pixels the pieces cover. Under an oblique view they overlap neighbouring squares.

use cozy_chess::{Board, Color, Piece, Square};

use super::interpolation::{apply_ramp, lerp};
use super::top_view::coarse::{SIDE, SQUARE};
use vision::{FloatPlane, Point};

/// Tolerance on the position of a piece's outline, in squares.
const OUTLINE_TOLERANCE: f32 = 0.13;
/// Score penalty per squared unit of lean. In a full rank, strongly leaning pieces resemble upright
/// ones, so the smaller lean is preferred.
const LEAN_PENALTY: f32 = 3.0;
/// The steps of the search, in units of lean. The other parameters move by fractions of them.
const FIT_STEPS: [f32; 3] = [0.2, 0.1, 0.05];
/// The bounds of the search, in the units of the fields of [`PieceProjection`].
const MAX_LEAN: f32 = 1.2;
const MAX_SHIFT: f32 = 0.15;
const MAX_SPLAY: f32 = 0.2;
const WIDTH_FACTOR_RANGE: (f32, f32) = (0.6, 1.3);

/// The piece on each [`Square`].
pub(super) type PiecePlacement = [Option<(Color, Piece)>; 64];

pub(super) fn to_piece_placement(board: &Board) -> PiecePlacement {
    Square::ALL.map(|square| board.color_on(square).zip(board.piece_on(square)))
}

/// How the pieces appear in the rectified view.
#[derive(Clone, Copy, Debug)]
pub(super) struct PieceProjection {
    /// How far from the middle of its square a piece stands, in squares.
    shift: Point,
    /// How far the top of a piece at the centre is displaced, for each unit of its height.
    lean: Point,
    /// Increase of `lean` per square from the centre. It is larger for a nearer camera.
    splay: f32,
    /// Piece width relative to a tournament set.
    width_factor: f32,
}

impl PieceProjection {
    pub const UPRIGHT: Self = Self {
        shift: Point::new(0.0, 0.0),
        lean: Point::new(0.0, 0.0),
        splay: 0.03,
        width_factor: 1.0,
    };

    /// Finds the projection with the highest `score` by hill climbing.
    pub fn fit(score: impl Fn(Self) -> f32) -> Self {
        let score = |projection: Self| {
            score(projection)
                - LEAN_PENALTY
                    * (projection.lean.x * projection.lean.x
                        + projection.lean.y * projection.lean.y)
        };
        let mut best = (Self::UPRIGHT, score(Self::UPRIGHT));
        for step in FIT_STEPS {
            loop {
                let neighbours =
                    [step, -step].into_iter().flat_map(|step| best.0.list_neighbours(step));
                let scored = neighbours.map(|projection| (projection, score(projection)));
                match scored.max_by(|a, b| a.1.total_cmp(&b.1)) {
                    Some(better) if better.1 > best.1 => best = better,
                    _ => break,
                }
            }
        }
        best.0
    }

    fn list_neighbours(self, step: f32) -> [Self; 6] {
        let lean = |offset: f32| offset.clamp(-MAX_LEAN, MAX_LEAN);
        let shift = |from: f32| (from + step / 4.0).clamp(-MAX_SHIFT, MAX_SHIFT);
        [
            Self { shift: Point::new(shift(self.shift.x), self.shift.y), ..self },
            Self { shift: Point::new(self.shift.x, shift(self.shift.y)), ..self },
            Self { lean: Point::new(lean(self.lean.x + step), self.lean.y), ..self },
            Self { lean: Point::new(self.lean.x, lean(self.lean.y + step)), ..self },
            Self { splay: (self.splay + step / 8.0).clamp(0.0, MAX_SPLAY), ..self },
            Self {
                width_factor: (self.width_factor + step / 2.0)
                    .clamp(WIDTH_FACTOR_RANGE.0, WIDTH_FACTOR_RANGE.1),
                ..self
            },
        ]
    }

    fn compute_lean(self, square: Square) -> Point {
        self.lean + (get_square_centre(square) - Point::new(4.0, 4.0)) * self.splay
    }

    /// Renders `piece` on `square` as a cone from base to head, with a soft edge.
    fn render_silhouette(self, square: Square, piece: Piece) -> Silhouette {
        // In squares: the height, and the radius of the base and of the head.
        let (height, base, head) = match piece {
            Piece::Pawn => (0.8, 0.26, 0.15),
            Piece::Rook => (0.95, 0.3, 0.21),
            Piece::Knight => (1.05, 0.31, 0.19),
            Piece::Bishop => (1.2, 0.3, 0.13),
            Piece::Queen => (1.45, 0.33, 0.17),
            Piece::King => (1.6, 0.34, 0.15),
        };
        let (foot, axis) =
            (get_square_centre(square) + self.shift, self.compute_lean(square) * height);
        let radius = base * self.width_factor + OUTLINE_TOLERANCE;
        let span = |from: f32, offset: f32| {
            let pixel = |coordinate: f32| ((coordinate * SQUARE as f32) as usize).min(SIDE);
            pixel(from + offset.min(0.0) - radius)..pixel(from + offset.max(0.0) + radius + 0.05)
        };
        let (columns, rows) = (span(foot.x, axis.x), span(foot.y, axis.y));
        let length_squared = (axis.x * axis.x + axis.y * axis.y).max(f32::EPSILON);
        let coverage = FloatPlane::from_fn(columns.len(), rows.len(), |x, y| {
            let [x, y] =
                [columns.start + x, rows.start + y].map(|coordinate| coordinate as f32 + 0.5);
            let offset = Point::new(x, y) * (1.0 / SQUARE as f32) - foot;
            let up = ((offset.x * axis.x + offset.y * axis.y) / length_squared).clamp(0.0, 1.0);
            let outside_cone =
                offset.distance_to(axis * up) - lerp(base, head, up) * self.width_factor;
            let outside_base = offset.length() - base * self.width_factor;
            apply_ramp(-outside_cone.min(outside_base), -OUTLINE_TOLERANCE, OUTLINE_TOLERANCE)
        });
        Silhouette { corner: rows.start * SIDE + columns.start, coverage }
    }
}

/// Returns the centre of `square`, in squares from the top left of a view.
pub(super) fn get_square_centre(square: Square) -> Point {
    Point::new(square.file() as usize as f32 + 0.5, 7.5 - square.rank() as usize as f32)
}

/// The probability that one piece covers each pixel of a box whose first pixel has the index `corner`.
#[derive(Debug)]
struct Silhouette {
    corner: usize,
    coverage: FloatPlane,
}

impl Silhouette {
    /// Blends `plane` toward `target`, weighted by the silhouette's coverage.
    fn paint(&self, plane: &mut FloatPlane, target: f32) {
        let rows = plane.values_mut()[self.corner..].chunks_mut(SIDE);
        for (row, coverage) in rows.zip(self.coverage.values().chunks_exact(self.coverage.width()))
        {
            row.iter_mut()
                .zip(coverage)
                .for_each(|(value, &coverage)| *value = lerp(*value, target, coverage));
        }
    }
}

/// A lazily rendered cache of every piece's silhouette on every square.
#[derive(Debug)]
pub(super) struct Silhouettes {
    projection: PieceProjection,
    cache: Vec<[std::sync::OnceLock<Silhouette>; Piece::NUM]>,
    back_to_front: [Square; 64],
}

impl Silhouettes {
    pub fn new(projection: PieceProjection) -> Self {
        let mut back_to_front = Square::ALL;
        let distance = |square: &Square| projection.compute_lean(*square).length();
        back_to_front.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        Self { projection, cache: (0..64).map(|_| Default::default()).collect(), back_to_front }
    }

    fn get_silhouette(&self, square: Square, piece: Piece) -> &Silhouette {
        self.cache[square as usize][piece as usize]
            .get_or_init(|| self.projection.render_silhouette(square, piece))
    }

    /// Renders the per-pixel probability of a white piece and of a black piece.
    pub fn render_coverage(&self, position: &PiecePlacement) -> [FloatPlane; 2] {
        Color::ALL.map(|side| {
            let mut plane = FloatPlane::new(SIDE, SIDE);
            for square in self.back_to_front {
                if let Some((colour, piece)) = position[square as usize] {
                    self.get_silhouette(square, piece).paint(&mut plane, f32::from(colour == side));
                }
            }
            plane
        })
    }

    /// Renders the per-pixel probability of the bare board.
    pub fn render_board_mask(&self, position: &PiecePlacement) -> FloatPlane {
        let [white, black] = self.render_coverage(position);
        white.map_indices(|index| 1.0 - white[index] - black[index])
    }

    /// Renders the per-pixel probability that `before` and `after` differ.
    pub fn render_difference(&self, before: &PiecePlacement, after: &PiecePlacement) -> FloatPlane {
        let mut plane = FloatPlane::new(SIDE, SIDE);
        for square in self.back_to_front {
            let pieces = [before[square as usize], after[square as usize]];
            let has_changed = pieces[0] != pieces[1];
            for (_, piece) in pieces.into_iter().take(1 + usize::from(has_changed)).flatten() {
                self.get_silhouette(square, piece).paint(&mut plane, f32::from(has_changed));
            }
        }
        plane
    }
}
