//! Fits a layout's stacks to points in a frame, by a translation, a scale and an optional stretch.

use std::ops::RangeInclusive;

use vision::{Point, Rect};

/// The accepted ratios of horizontal to vertical scale.
const STRETCHES: RangeInclusive<f32> = 0.68..=1.45;
/// The minimum extent of the stacks on both axes from which a stretch is estimated, in units.
const MIN_SPAN: f32 = 250.0;
/// By how many units a stretch must reduce the error to be accepted.
const STRETCH_PENALTY: f32 = 1.0;
/// The accepted digit heights, relative to the skin's. Small windows enlarge their text.
const HEIGHT_RATIOS: RangeInclusive<f32> = 0.7..=1.6;
/// The penalty for a digit height that is off by a factor of e, in units.
const HEIGHT_COST: f32 = 12.0;
/// The maximum angle between a pair of lines and a pair of stacks, as a tangent.
const MAX_ANGLE_TANGENT: f32 = 0.06;
/// The maximum distance of a line from its stack, in units: after fitting two stacks, and after
/// fitting all.
const MATCH_RADII: [f32; 2] = [30.0, 14.0];
/// The same for a fit whose error shows that it has matched other text, such as "Empty Seat", to a stack.
const STRICT_MATCH_RADII: [f32; 2] = [10.0, 10.0];

/// A candidate stack, in the frame's pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StackLine {
    pub centre: Point,
    pub height: f32,
    /// Whether it is off the centre of its name, as when a digit is occluded.
    pub is_off_centre: bool,
}

impl StackLine {
    pub fn from_area(line: Rect) -> Self {
        Self { centre: line.centre(), height: line.height(), is_off_centre: false }
    }
}

/// A point in table units, and where it is in the frame.
pub(super) type Pair = (Point, Point);

#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub origin: Point,
    pub scale: f32,
    pub stretch: f32,
    pub pairs: usize,
    /// The number of pairs, less one for each multiple of the skin's tolerance in `error`.
    pub support: usize,
    /// The root mean square of the residuals, in units.
    pub error: f32,
}

impl Fit {
    pub fn to_frame(self, point: Point) -> Point {
        Point::new(point.x * self.stretch, point.y) * self.scale + self.origin
    }

    pub fn measure_error(self, (point, pixel): Pair) -> f32 {
        self.to_frame(point).distance_to(pixel) / self.scale
    }

    /// By least squares; `None` for fewer than two pairs.
    pub fn from_pairs(pairs: &[Pair]) -> Option<Self> {
        let count = pairs.len() as f32;
        let mean = |pick: fn(&Pair) -> Point| {
            pairs.iter().map(pick).fold(Point::default(), |sum, point| sum + point) * count.recip()
        };
        let (middle, centre) = (mean(|pair| pair.0), mean(|pair| pair.1));
        let (mut squares, mut products) = (Point::default(), Point::default());
        for (point, pixel) in pairs.iter().map(|pair| (pair.0 - middle, pair.1 - centre)) {
            squares = squares + Point::new(point.x * point.x, point.y * point.y);
            products = products + Point::new(point.x * pixel.x, point.y * pixel.y);
        }
        let fitted = |scale: f32, stretch: f32, penalty: f32| {
            let origin = centre - Point::new(middle.x * stretch, middle.y) * scale;
            let fit = Self {
                origin,
                scale,
                stretch,
                pairs: pairs.len(),
                support: pairs.len(),
                error: 0.0,
            };
            let squares: f32 = pairs.iter().map(|&pair| fit.measure_error(pair).powi(2)).sum();
            let error = (squares / count).sqrt() + penalty;
            (scale > 0.0 && STRETCHES.contains(&stretch)).then_some(Self { error, ..fit })
        };
        let plain = fitted((products.x + products.y) / (squares.x + squares.y), 1.0, 0.0);
        let is_spread = pairs.len() > 2 && squares.x.min(squares.y) >= MIN_SPAN.powi(2) / 2.0;
        let (across, down) = (products.x / squares.x, products.y / squares.y);
        let stretched = fitted(down, across / down, STRETCH_PENALTY).filter(|_| is_spread);
        plain.into_iter().chain(stretched).min_by(|a, b| a.error.total_cmp(&b.error))
    }

    /// Orders by support, and then by descending error.
    pub fn compare_quality(&self, other: &Self) -> std::cmp::Ordering {
        self.support.cmp(&other.support).then(other.error.total_cmp(&self.error))
    }
}

/// The one or two possible stack centres of each seat of a layout.
pub(super) struct Stacks {
    pub seats: Vec<Vec<Point>>,
    pub digit_height: f32,
    /// The maximum offset of a true stack from its expected centre, in units.
    pub tolerance: f32,
}

impl Stacks {
    /// The fit that matches the most `stack_lines`, starting from each of `stretches`.
    pub fn fit_lines(&self, stack_lines: &[StackLine], stretches: &[f32]) -> Option<Fit> {
        let points: Vec<Point> = self.seats.concat();
        let mut best: Option<Fit> = None;
        for (index, first) in stack_lines.iter().enumerate() {
            for (second, &stretch) in stack_lines[..index]
                .iter()
                .flat_map(|line| stretches.iter().map(move |by| (line, by)))
            {
                let is_explained = |fit: Fit| {
                    let is_on_a_stack = |line: &StackLine| {
                        points
                            .iter()
                            .any(|&point| fit.measure_error((point, line.centre)) <= MATCH_RADII[1])
                    };
                    fit.pairs > 3
                        && fit.error <= self.tolerance
                        && is_on_a_stack(first)
                        && is_on_a_stack(second)
                };
                if !HEIGHT_RATIOS.contains(&(first.height / second.height))
                    || best.is_some_and(is_explained)
                {
                    continue;
                }
                let fits = self.generate_hypotheses(&points, *first, *second, stretch);
                best = fits
                    .filter_map(|hypothesis| self.refine(hypothesis, stack_lines))
                    .chain(best)
                    .max_by(Fit::compare_quality);
            }
        }
        best
    }

    /// The penalty of `fit` for digits whose height differs from the skin's.
    pub fn measure_height_error(&self, fit: Fit, stack_lines: &[StackLine]) -> f32 {
        let is_on_a_stack = |line: &&StackLine| {
            self.seats
                .iter()
                .flatten()
                .any(|&point| fit.measure_error((point, line.centre)) <= MATCH_RADII[1])
        };
        let height = vision::compute_median(
            stack_lines.iter().filter(is_on_a_stack).map(|line| line.height / fit.scale),
        );
        height.map_or(0.0, |height| HEIGHT_COST * (height / self.digit_height).ln().abs())
    }

    /// Each transform that maps two of `points` to the lines `first` and `second`.
    fn generate_hypotheses(
        &self,
        points: &[Point],
        first: StackLine,
        second: StackLine,
        stretch: f32,
    ) -> impl Iterator<Item = Fit> {
        let direction = second.centre - first.centre;
        let direction = Point::new(direction.x / stretch, direction.y);
        let height = first.height.midpoint(second.height) / self.digit_height;
        let hypothesis = move |from: Point, to: Point| {
            let step = to - from;
            let (along, across) = (
                step.x * direction.x + step.y * direction.y,
                step.x * direction.y - step.y * direction.x,
            );
            if along <= 0.0 || across.abs() > MAX_ANGLE_TANGENT * along {
                return None;
            }
            let scale = along / (step.x * step.x + step.y * step.y);
            let origin = first.centre - Point::new(from.x * stretch, from.y) * scale;
            (HEIGHT_RATIOS.contains(&(height / scale)) && step.length() >= MIN_SPAN / 2.0)
                .then_some(Fit { origin, scale, stretch, pairs: 2, support: 2, error: 0.0 })
        };
        points
            .iter()
            .flat_map(move |&from| points.iter().filter_map(move |&to| hypothesis(from, to)))
    }

    fn refine(&self, hypothesis: Fit, stack_lines: &[StackLine]) -> Option<Fit> {
        let fit = self.refine_within(hypothesis, MATCH_RADII, stack_lines)?;
        let strict_fit = (fit.error > self.tolerance)
            .then(|| self.refine_within(hypothesis, STRICT_MATCH_RADII, stack_lines));
        strict_fit.flatten().into_iter().chain([fit]).max_by(Fit::compare_quality)
    }

    fn refine_within(
        &self,
        hypothesis: Fit,
        radii: [f32; 2],
        stack_lines: &[StackLine],
    ) -> Option<Fit> {
        radii.into_iter().try_fold(hypothesis, |fit, radius| {
            let is_as_high = |line: &&StackLine| {
                HEIGHT_RATIOS.contains(&(line.height / fit.scale / self.digit_height))
            };
            let nearest = |positions: &Vec<Point>| {
                let mut nearest = (radius * fit.scale, None);
                for &position in positions {
                    let expected = fit.to_frame(position);
                    for line in stack_lines
                        .iter()
                        .filter(|line| (line.centre.y - expected.y).abs() < radius * fit.scale)
                    {
                        let distance = line.centre.distance_to(expected);
                        if distance < nearest.0 && is_as_high(&line) {
                            nearest = (distance, Some((position, line.centre)));
                        }
                    }
                }
                nearest.1
            };
            let fit = Fit::from_pairs(&self.seats.iter().filter_map(nearest).collect::<Vec<_>>())?;
            Some(Fit {
                support: fit.pairs.saturating_sub((fit.error / self.tolerance) as usize),
                ..fit
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretched_ring_is_found_among_other_text() {
        let ring = [[0, 300], [-570, 140], [-530, -160], [0, -260], [530, -160], [570, 140]];
        let ring = ring.map(|position| Point::from(position.map(|index| index as f32)));
        let stacks = Stacks {
            seats: ring.iter().map(|&position| vec![position]).collect(),
            digit_height: 18.0,
            tolerance: 4.0,
        };
        for stretch in [1.0, 0.95, 1.08] {
            let truth = Fit {
                origin: Point::new(700.0, 400.0),
                scale: 0.7,
                stretch,
                pairs: 5,
                support: 5,
                error: 0.0,
            };
            let distractors = [Point::new(90.0, 700.0), Point::new(1200.0, 700.0)];
            let centres =
                ring[1..].iter().map(|&position| truth.to_frame(position)).chain(distractors);
            let stack_lines: Vec<_> = centres
                .map(|centre| StackLine { centre, height: 13.0, is_off_centre: false })
                .collect();
            let fit = stacks.fit_lines(&stack_lines, &[1.0]).unwrap();
            assert_eq!(fit.pairs, 5);
            assert!(
                ring.iter()
                    .all(|&position| fit.measure_error((position, truth.to_frame(position))) < 0.1)
            );
        }
    }
}
