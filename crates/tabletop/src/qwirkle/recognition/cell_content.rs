//! Classifies a cell adjacent to the board when no clean symbol was detected in it.

use super::polar::{compute_paint_level, sample_colour};
use super::pose::TilePose;
use super::symbol_fit::{RotationConstraint, SymbolFit};
use vision::{Colour, Frame, Point, compute_median};

/// Number of samples along each axis of a cell.
const SAMPLES_PER_AXIS: i32 = 21;

/// Square bands around a cell's centre, in tiles, that hold a tile's symbol, its black rim and its edge.
const INSIDE: (f32, f32) = (0.0, 0.36);
const RIM: (f32, f32) = (0.38, 0.46);
const BORDER: (f32, f32) = (0.48, 0.52);
/// Points in the black of a tile's right side, and of its lower right corner.
const SIDE: [[f32; 2]; 3] = [[0.42, -0.2], [0.42, 0.0], [0.42, 0.2]];
const CORNER: [[f32; 2]; 3] = [[0.39, 0.39], [0.3, 0.42], [0.42, 0.3]];
/// The points at which the table is sampled in an empty cell.
const TABLE_POINTS: [[f32; 2]; 4] = [[-0.2, -0.1], [0.1, -0.2], [0.2, 0.1], [-0.1, 0.2]];
/// An unclean symbol still counts as printed, not as a gap, below this total misfit and above this
/// black fraction of its rim.
const MAX_PRINTED_MISFIT: f32 = 0.25;
const MIN_PRINTED_RIM: f32 = 0.9;
/// A symbol that is larger than this many times its expected size may be a gap.
const MAX_PRINTED_SIZE: f32 = 1.12;
/// A star or a clover may be a gap only above this total misfit.
const MIN_GAP_MISFIT: f32 = 0.3;
/// Tolerance on a tile's black relative to its neighbours', as a fraction of the paint level. The
/// strict value applies without a symbol, when a shadow must not count as black.
const BLACK_TOLERANCE: f32 = 0.2;
const STRICT_BLACK_TOLERANCE: f32 = 0.12;
/// A partly occluded tile has at least these fractions of black in its rim and of paint inside, and
/// at most this fraction of paint on its border.
const MIN_OBSCURED_RIM: f32 = 0.2;
const MIN_OBSCURED_PAINT: f32 = 0.05;
const MAX_BORDER_PAINT: f32 = 0.04;
/// Black fraction of the rim that indicates a tile even without paint.
const MIN_FRAME_RIM: f32 = 0.7;
/// Black fraction of the rim below which no symbol is fitted.
const MIN_SYMBOL_RIM: f32 = 0.25;
/// A damaged symbol is accepted below this total misfit and above this black fraction of its rim.
const MAX_DAMAGED_MISFIT: f32 = 0.38;
const MIN_DAMAGED_RIM: f32 = 0.55;
/// A blob whose colour covers this fraction of the cell's border is a stripe, not a symbol.
const MIN_STRIPE_BORDER: f32 = 0.22;
/// Minimum paint levels, as fractions of the median: for an object or glare, for bare table, and
/// for a paint that no other tile has.
const MIN_OBJECT_LEVEL: f32 = 0.6;
const MIN_BARE_LEVEL: f32 = 0.5;
const MIN_NEW_PAINT_LEVEL: f32 = 0.4;
/// Minimum saturation of a paint that no other tile has.
const MIN_NEW_PAINT_SATURATION: f32 = 0.7;
/// A colour belongs to an object if fewer than 1 in this many table samples have it.
const RARE_ON_TABLE: usize = 12;
/// Range of lighting gains between two samples of one surface.
const SHADE_GAINS: std::ops::Range<f32> = 0.55..1.6;
/// Maximum colour distance after that gain: this fraction of the value, plus this many levels.
const SHADE_TOLERANCE: f32 = 0.1;
const SHADE_NOISE: f32 = 3.0;

type ColourTest<'a> = &'a dyn Fn(Colour) -> bool;

/// The colours of one board's tiles, and of the table around it.
pub(super) struct BoardColours<'a> {
    photo: &'a Frame,
    paints: Vec<Colour>,
    /// The median paint level of the paints.
    median_level: f32,
    /// Samples from the empty cells beside the board.
    table: Vec<Colour>,
}

/// The classification of a cell.
pub(super) enum CellContent {
    Symbol(SymbolFit),
    /// Black with a trace of paint: a tile that is mostly cropped, occluded or lost in glare.
    Obscured,
    /// An object that may occlude a tile.
    Object,
    Empty,
}

impl<'a> BoardColours<'a> {
    pub fn new(
        photo: &'a Frame,
        paints: Vec<Colour>,
        empty: impl Iterator<Item = TilePose>,
    ) -> Self {
        let points =
            empty.flat_map(|pose| TABLE_POINTS.map(|point| pose.to_photo_point(point.into())));
        let median_level =
            compute_median(paints.iter().copied().map(compute_paint_level)).unwrap_or_default();
        Self {
            photo,
            paints,
            median_level,
            table: points.filter_map(|point| sample_colour(photo, point)).collect(),
        }
    }

    /// Returns the table samples that match `colour`.
    fn find_matching_table_samples(&self, colour: Colour) -> impl Iterator<Item = &Colour> {
        self.table.iter().filter(move |&&table| is_shade_of(colour, table))
    }

    /// Whether the colour shows in more than one cell around the board.
    pub fn is_table(&self, colour: Colour) -> bool {
        self.find_matching_table_samples(colour)
            .nth(TABLE_POINTS.len() + self.table.len() / 100)
            .is_some()
    }

    /// Whether `fit` is the table showing through a gap among the tiles. A gap is larger or less
    /// regular than a square symbol, and its shadows are lighter than the tiles.
    pub fn is_gap(&self, fit: &SymbolFit, expected: TilePose, black: Colour) -> bool {
        let is_printed = (fit.is_clean()
            || (fit.total_misfit() < MAX_PRINTED_MISFIT && fit.rim > MIN_PRINTED_RIM))
            && fit.pose.size() < MAX_PRINTED_SIZE * expected.size()
            && is_black(fit.black, black, BLACK_TOLERANCE * compute_paint_level(fit.paint));
        !is_printed
            && (fit.is_convex() || fit.total_misfit() > MIN_GAP_MISFIT)
            && self.is_table(fit.paint)
    }

    /// Classifies the cell at `expected`. `black` is the black of the adjacent tiles.
    pub fn classify_cell(&self, expected: TilePose, black: Colour) -> CellContent {
        if let Some(fit) = self.fit_symbol(expected, black) {
            return CellContent::Symbol(fit);
        }
        let tolerance = STRICT_BLACK_TOLERANCE * (self.median_level - compute_paint_level(black));
        let is_black = |colour| is_black(colour, black, tolerance);
        let is_paint = |colour| self.is_paint(colour, black) && !self.is_table(colour);
        let black_rim = self.measure_fraction(expected, RIM, &is_black);
        let has_paint = black_rim > MIN_OBSCURED_RIM
            && self.measure_fraction(expected, INSIDE, &is_paint) > MIN_OBSCURED_PAINT
            // Paint that extends beyond the cell belongs to another object.
            && self.measure_fraction(expected, BORDER, &is_paint) < MAX_BORDER_PAINT;
        let light = sample_centre_colour(self.photo, expected)
            .filter(|&colour| compute_paint_level(colour) > MIN_OBJECT_LEVEL * self.median_level);
        let is_framed = light.is_some_and(|colour| {
            (black_rim > MIN_FRAME_RIM && !self.is_table(colour))
                || self.has_edges(expected, &is_black)
        });
        let is_occluder = |colour| {
            self.find_matching_table_samples(colour).count() < self.table.len() / RARE_ON_TABLE
                || self.count_black_sides(expected, &is_black) >= 3
        };
        if has_paint || is_framed {
            CellContent::Obscured
        } else if light.is_some_and(is_occluder) {
            CellContent::Object
        } else {
            CellContent::Empty
        }
    }

    fn fit_symbol(&self, expected: TilePose, black: Colour) -> Option<SymbolFit> {
        let is_black = |colour| {
            is_black(
                colour,
                black,
                BLACK_TOLERANCE * (self.median_level - compute_paint_level(black)),
            )
        };
        if self.measure_fraction(expected, RIM, &is_black) < MIN_SYMBOL_RIM {
            return None;
        }
        let fit = SymbolFit::fit_near(self.photo, expected, RotationConstraint::AsPosed)?;
        let is_stripe = || {
            self.measure_fraction(expected, BORDER, &|colour| is_shade_of(colour, fit.paint))
                > MIN_STRIPE_BORDER
        };
        let is_damaged = || {
            fit.total_misfit() < MAX_DAMAGED_MISFIT
                && fit.rim > MIN_DAMAGED_RIM
                && self.is_paint(fit.paint, black)
                && !is_stripe()
        };
        let is_symbol = is_black(fit.black) && (fit.is_clean() || is_damaged());
        (is_symbol && !self.is_gap(&fit, expected, black)).then_some(fit)
    }

    fn is_paint(&self, colour: Colour, black: Colour) -> bool {
        let is_vivid = colour.chroma() > MIN_NEW_PAINT_SATURATION * colour.value()
            && compute_paint_level(colour) > MIN_NEW_PAINT_LEVEL * self.median_level;
        !is_black(colour, black, BLACK_TOLERANCE * (self.median_level - compute_paint_level(black)))
            && (is_vivid || self.paints.iter().any(|&paint| is_shade_of(colour, paint)))
    }

    /// Counts the `points` that pass `test`, for each quarter turn of `pose`.
    fn count_matches(&self, pose: TilePose, points: [[f32; 2]; 3], test: ColourTest) -> [usize; 4] {
        pose.list_quarter_turns().map(|pose| {
            let colours =
                points.map(|point| sample_colour(self.photo, pose.to_photo_point(point.into())));
            colours.into_iter().flatten().filter(|&colour| test(colour)).count()
        })
    }

    fn count_black_sides(&self, pose: TilePose, is_black: ColourTest) -> usize {
        let sides = self.count_matches(pose, SIDE, is_black);
        sides.into_iter().filter(|&black| black > 0).count()
    }

    /// Whether a tile's black sides or corners are visible, with bare table beyond them.
    fn has_edges(&self, pose: TilePose, is_black: ColourTest) -> bool {
        let is_bare = |colour| {
            compute_paint_level(colour) > MIN_BARE_LEVEL * self.median_level
                && self.is_table(colour)
        };
        let sides = self.count_matches(pose, SIDE, is_black).map(|black| black == 3);
        let corners = self.count_matches(pose, CORNER, is_black).map(|black| black >= 2);
        // An adjacent tile would be black at these points, whatever its symbol.
        let is_free = |quarter: usize, beyond: [[[f32; 2]; 3]; 2]| {
            beyond
                .into_iter()
                .all(|points| self.count_matches(pose, points, &is_bare)[quarter] == 3)
        };
        let right = [[0.8, 0.3], [0.8, 0.42], [0.8, 0.55]];
        let beyond_side = [right, right.map(|[x, y]| [x, -y])];
        let beyond_corner = [right, right.map(|[x, y]| [y, x])];
        let free = (0..4)
            .filter(|&quarter| sides[quarter] && is_free(quarter, beyond_side))
            .count()
            + (0..4).filter(|&quarter| corners[quarter] && is_free(quarter, beyond_corner)).count();
        free >= 2 || (free == 1 && self.count_black_sides(pose, is_black) >= 3)
    }

    /// Returns the fraction of a square band around the cell's centre that passes `test`.
    fn measure_fraction(&self, pose: TilePose, (from, to): (f32, f32), test: ColourTest) -> f32 {
        let steps =
            || (0..SAMPLES_PER_AXIS).map(|step| step as f32 / (SAMPLES_PER_AXIS - 1) as f32 - 0.5);
        let points = steps().flat_map(|y| steps().map(move |x| Point::new(x, y)));
        let band = points.filter(|point| (from..to).contains(&point.x.abs().max(point.y.abs())));
        let (passed, total) = band.fold((0.0, 0.0), |(passed, total), point| {
            (
                passed
                    + f32::from(
                        sample_colour(self.photo, pose.to_photo_point(point)).is_some_and(test),
                    ),
                total + 1.0,
            )
        });
        passed / total
    }
}

fn sample_centre_colour(photo: &Frame, pose: TilePose) -> Option<Colour> {
    let points =
        [-0.1, 0.0, 0.1].map(|y| [-0.1, 0.0, 0.1].map(|x| pose.to_photo_point(Point::new(x, y))));
    let colours = points.as_flattened().iter().filter_map(|&point| sample_colour(photo, point));
    Colour::median(&colours.collect::<Vec<_>>())
}

fn is_black(colour: Colour, black: Colour, tolerance: f32) -> bool {
    compute_paint_level(colour) < compute_paint_level(black) + tolerance
}

/// Whether the two colours could be one surface under different illumination.
fn is_shade_of(a: Colour, b: Colour) -> bool {
    let gain = a.value() / b.value().max(1.0);
    SHADE_GAINS.contains(&gain)
        && a.distance(b.scale_by(gain)) < SHADE_TOLERANCE * a.value() + SHADE_NOISE
}
