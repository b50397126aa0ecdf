//! Fits the six symbol outlines at one pose in a photo.

use std::f32::consts::FRAC_PI_4;
use std::ops::RangeInclusive;

use super::outline::{QUARTER_RAYS, RAY_ANGLE, SYMBOL_OUTLINES, TILE_OUTLINE};
use super::polar::{
    ALL, BLACK, DIRECTIONS, IN_PHOTO, PAINT, PolarSums, compute_paint_level, compute_ring_radius,
    sample_colour,
};
use super::pose::TilePose;
use crate::qwirkle::tile::TileShape;
use vision::{Colour, Frame, Point, compute_median};

/// The rings that every symbol covers, and those that every symbol leaves mostly black.
const PAINTED_RINGS: RangeInclusive<usize> = 2..=4;
const BLACK_RINGS: RangeInclusive<usize> = 14..=16;
/// Maximum rotation of a tile from its predicted pose, in rays.
const MAX_TURN_RAYS: i32 = 4;
/// Paint thresholds as fractions of the distance from black to paint: normal, in shadow, and in glare.
const EDGE: f32 = 0.44;
const OTHER_EDGES: [f32; 2] = [0.27, 0.62];
/// A misfit below which the search for a better centre stops.
pub(super) const CLOSE_FIT: f32 = 0.13;
/// Step sizes of the search for a better centre, in tiles.
const CENTRING_STEPS: [f32; 4] = [0.1, 0.06, 0.04, 0.02];
/// Minimum fraction of a rim inside the photo. Any further missing area counts as not black.
const MIN_RIM_IN_PHOTO: f32 = 0.7;
/// A lead in misfit that is too small to rule out another shape.
const RIVAL_GAP: f32 = 0.01;
/// Weight of hidden area in the total misfit, relative to area on the wrong side of the outline.
const HIDDEN_WEIGHT: f32 = 0.4;
/// Maximum total misfit of a clean symbol: for a star or clover, and for a convex shape, which more
/// objects resemble.
const MAX_CLEAN_MISFIT: f32 = 0.27;
const MAX_CLEAN_CONVEX_MISFIT: f32 = 0.16;
/// Minimum black fraction of a clean symbol's rim.
const MIN_CLEAN_RIM: f32 = 0.75;
/// A circle may be glare if at this radius, in tiles, it has less than this fraction of its contrast.
const GLARE_RADIUS: f32 = 0.32;
const GLARE_FADE: f32 = 0.78;
/// It may also be glare if its saturation is below the first and its greyness above the second.
const GLARE_SATURATION: f32 = 0.3;
const GLARE_GREYNESS: f32 = 0.3;
/// The saturation that separates coloured paint from white paint and most tables.
const MIN_VIVID_SATURATION: f32 = 0.5;
/// Tolerance on the tile's black, as a fraction of its distance from the paint.
const BLACK_TOLERANCE: f32 = 0.25;
/// Minimum lead in corner [`SymbolFit::measure_blackness`] of one pose over the pose rotated by 45
/// degrees.
const MIN_CORNER_LEAD: f32 = 0.15;
/// A symbol's paint level is at least this many times that of its black, plus this many levels.
const MIN_PAINT_RATIO: f32 = 1.5;
const MIN_PAINT_MARGIN: f32 = 6.0;

/// The constraint on the direction of the tile's edges.
#[derive(Clone, Copy)]
pub(super) enum RotationConstraint {
    /// Unconstrained, so a square fits as well as a diamond.
    Any,
    /// Approximately as in the pose.
    AsPosed,
}

/// The colours at one pose, and how well each shape's outline separates them.
#[derive(Clone, Debug)]
pub(super) struct SymbolFit {
    /// Translated, rotated and scaled to the best outline.
    pub pose: TilePose,
    pub paint: Colour,
    pub black: Colour,
    /// For each shape, the area on the wrong side of its outline, as a fraction of the area within.
    pub misfits: [f32; 6],
    /// Fraction of the symbol that is outside the photo, or neither paint nor black.
    pub hidden: f32,
    /// Black fraction of the rim around the symbol. A small part of the rim may be outside the photo.
    pub rim: f32,
}

impl SymbolFit {
    /// Fits the outlines at `pose`. Returns `None` unless its centre is clearly lighter than its rim.
    pub fn fit_at(photo: &Frame, pose: TilePose, turn: RotationConstraint) -> Option<Self> {
        Self::fit_with_threshold(EDGE, photo, pose, turn)
    }

    fn fit_with_threshold(
        edge: f32,
        photo: &Frame,
        pose: TilePose,
        turn: RotationConstraint,
    ) -> Option<Self> {
        let (paint, black) = sample_paint_and_black(photo, pose)?;
        let sums = PolarSums::from_photo(photo, pose, paint, black, edge);
        let turns = match turn {
            RotationConstraint::Any => -(QUARTER_RAYS as i32) / 2..=QUARTER_RAYS as i32 / 2 - 1,
            RotationConstraint::AsPosed => -MAX_TURN_RAYS..=MAX_TURN_RAYS,
        };
        let fits = SYMBOL_OUTLINES.each_ref().map(|radii| sums.find_best_fit(radii, turns.clone()));
        let (radii, best) =
            SYMBOL_OUTLINES.iter().zip(fits).min_by(|a, b| a.1.cost.total_cmp(&b.1.cost))?;
        let [symbol, tile] =
            [radii, &TILE_OUTLINE].map(|radii| sums.sum_outline_area(radii, best.scale, best.turn));
        let rim = |kind: usize| tile[kind] - symbol[kind];
        Some(Self {
            pose: pose.rotate(best.turn as f32 * RAY_ANGLE).scale(best.scale),
            paint,
            black,
            misfits: fits.map(|fit| fit.misfit),
            hidden: 1.0 - (symbol[PAINT] + symbol[BLACK]) / symbol[ALL],
            rim: rim(BLACK) / rim(IN_PHOTO).max(MIN_RIM_IN_PHOTO * rim(ALL)),
        })
    }

    /// Like [`Self::fit_at`], but also searches for a better centre near `pose`.
    pub fn fit_near(photo: &Frame, mut pose: TilePose, turn: RotationConstraint) -> Option<Self> {
        let mut best = Self::fit_at(photo, pose, turn);
        let total_misfit =
            |fit: &Option<Self>| fit.as_ref().map_or(f32::INFINITY, Self::total_misfit);
        for step in CENTRING_STEPS {
            if total_misfit(&best) < CLOSE_FIT {
                break;
            }
            for axis in [Point::new(step, 0.0), Point::new(0.0, step)] {
                let tried = [axis, axis * -1.0].into_iter().map(|offset| pose.translate(offset));
                let mut fits = tried.map(|pose| (pose, Self::fit_at(photo, pose, turn)));
                if let Some(better) = fits.find(|(_, fit)| total_misfit(fit) < total_misfit(&best))
                {
                    (pose, best) = better;
                }
            }
            best.as_ref()?;
        }
        for edge in OTHER_EDGES {
            if total_misfit(&best) >= CLOSE_FIT {
                let alternative = Self::fit_with_threshold(edge, photo, pose, turn);
                best = if total_misfit(&alternative) < total_misfit(&best) {
                    alternative
                } else {
                    best
                };
            }
        }
        best
    }

    pub fn shape(&self) -> TileShape {
        let misfit = |shape: TileShape| self.misfits[shape as usize];
        TileShape::ALL
            .into_iter()
            .fold(TileShape::Circle, |a, b| if misfit(b) < misfit(a) { b } else { a })
    }

    pub fn misfit(&self) -> f32 {
        self.misfits[self.shape() as usize]
    }

    /// Returns the fit with the shape `rival` made nearly as likely as the best shape.
    pub fn with_rival(mut self, rival: TileShape) -> Self {
        if rival != self.shape() {
            self.misfits[rival as usize] = self.misfit() + RIVAL_GAP;
        }
        self
    }

    /// The misfit plus a penalty for the hidden area, which could also be wrong.
    pub fn total_misfit(&self) -> f32 {
        self.misfit() + HIDDEN_WEIGHT * self.hidden
    }

    /// Whether the symbol is whole, and has black all around.
    pub fn is_clean(&self) -> bool {
        let limit = if self.is_convex() { MAX_CLEAN_CONVEX_MISFIT } else { MAX_CLEAN_MISFIT };
        self.total_misfit() < limit && self.rim > MIN_CLEAN_RIM
    }

    /// Whether it is a round spot that dims towards its edge or greys the black, as glare does.
    pub fn could_be_glare(&self, photo: &Frame) -> bool {
        let Self { pose, paint, black, .. } = *self;
        let near_edge =
            DIRECTIONS.iter().step_by(8).map(|&ray| pose.to_photo_point(ray * GLARE_RADIUS));
        let near_edge =
            near_edge.filter_map(|point| Some(sample_colour(photo, point)?.distance(black)));
        let fades = compute_median(near_edge)
            .is_some_and(|level| level < GLARE_FADE * paint.distance(black));
        let is_grey =
            paint.chroma() < GLARE_SATURATION * paint.value() && self.greyness() > GLARE_GREYNESS;
        self.shape() == TileShape::Circle && (fades || is_grey)
    }

    /// Whether it has one of the shapes that many other things have.
    pub fn is_convex(&self) -> bool {
        self.is_quadrilateral() || self.shape() == TileShape::Circle
    }

    /// Returns the paint with haze subtracted. Haze adds equal light to paint and black, which
    /// after gamma raises the paint about half as much.
    pub fn remove_haze(&self) -> Colour {
        Colour(
            [0, 1, 2].map(|channel| (self.paint.0[channel] - 0.5 * self.black.0[channel]).max(0.0)),
        )
    }

    pub fn is_vivid(&self) -> bool {
        self.paint.chroma() > MIN_VIVID_SATURATION * self.paint.value()
    }

    /// The paint level of the black as a fraction of that of the paint.
    pub fn greyness(&self) -> f32 {
        compute_paint_level(self.black) / compute_paint_level(self.paint)
    }

    /// Returns 1 for the tile's own black, down to 0 for a `colour` that clearly differs from it.
    pub fn measure_blackness(&self, colour: Colour) -> f32 {
        let tolerance = (BLACK_TOLERANCE * self.paint.distance(self.black)).max(1.0);
        (1.0 - colour.distance(self.black) / tolerance).max(0.0)
    }

    /// Whether its shape depends on which way the tile's edges run.
    pub fn is_quadrilateral(&self) -> bool {
        matches!(self.shape(), TileShape::Square | TileShape::Diamond)
    }

    /// Returns the pose indicated by the tile's corners, if they contrast with the table. A symbol
    /// allows only two poses, 45 degrees apart.
    pub fn find_pose_by_corners(&self, photo: &Frame) -> Option<TilePose> {
        let black_in_corners = |pose: TilePose| {
            let corner = [[0.42, 0.42], [0.35, 0.45], [0.45, 0.35], [0.39, 0.39]];
            let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
            let points = signs.map(|[a, b]| corner.map(|[x, y]| Point::new(a * x, b * y)));
            let colours = points
                .as_flattened()
                .iter()
                .filter_map(|&point| sample_colour(photo, pose.to_photo_point(point)));
            colours.map(|colour| self.measure_blackness(colour)).sum::<f32>() / 16.0
        };
        let alternative = self.pose.rotate(FRAC_PI_4);
        let lead = black_in_corners(self.pose) - black_in_corners(alternative);
        (lead.abs() > MIN_CORNER_LEAD).then_some(if lead > 0.0 { self.pose } else { alternative })
    }
}

fn sample_paint_and_black(photo: &Frame, pose: TilePose) -> Option<(Colour, Colour)> {
    let colours = |rings: RangeInclusive<usize>| -> Vec<Colour> {
        let rays = || DIRECTIONS.iter().step_by(5);
        let points = rings.flat_map(|ring| {
            rays().map(move |&ray| pose.to_photo_point(ray * compute_ring_radius(ring)))
        });
        points.filter_map(|point| sample_colour(photo, point)).collect()
    };
    let paint = Colour::median(&colours(PAINTED_RINGS))?;
    let mut rim = colours(BLACK_RINGS);
    rim.sort_unstable_by(|&a, &b| compute_paint_level(a).total_cmp(&compute_paint_level(b)));
    let black = Colour::median(&rim[..rim.len() * 2 / 3])?;
    (compute_paint_level(paint) > MIN_PAINT_RATIO * compute_paint_level(black) + MIN_PAINT_MARGIN)
        .then_some((paint, black))
}
