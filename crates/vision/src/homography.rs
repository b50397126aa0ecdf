//! The perspective mapping between two planes, such as a flat object and a photo of it.

use opencv::core::{self, Mat};

use crate::Point;
use crate::least_squares::solve_least_squares;

/// A 3x3 matrix, in rows, that maps one plane to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homography(pub [[f64; 3]; 3]);

impl Homography {
    /// Scales about the origin by `factor`, then translates by `offset`.
    pub fn from_scale_and_offset(factor: f32, offset: Point) -> Self {
        let [factor, x, y] = [factor, offset.x, offset.y].map(f64::from);
        Self([[factor, 0.0, x], [0.0, factor, y], [0.0, 0.0, 1.0]])
    }

    /// The least-squares mapping of each pair's first point to its second. It needs four pairs of
    /// which no three lie on a line.
    ///
    /// OpenCV's `findHomography` would need its calib3d module, which is not linked.
    pub fn fit(pairs: &[(Point, Point)]) -> Option<Self> {
        let from = Self::compute_normalisation(pairs.iter().map(|pair| pair.0))?;
        let to = Self::compute_normalisation(pairs.iter().map(|pair| pair.1))?;
        let equations = pairs.iter().flat_map(|&(source, target)| {
            let (source, target) = (from.apply(source), to.apply(target));
            let [x, y, u, v] = [source.x, source.y, target.x, target.y].map(f64::from);
            [
                ([x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y], [u]),
                ([0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y], [v]),
            ]
        });
        let [a, b, c, d, e, f, g, h] = solve_least_squares(equations)?.map(|[entry]| entry);
        Some(from.then(Self([[a, b, c], [d, e, f], [g, h, 1.0]])).then(to.inverse()?))
    }

    /// Returns the mapping that centres `points` and scales them to unit size, which keeps the
    /// equations well conditioned.
    fn compute_normalisation(points: impl ExactSizeIterator<Item = Point> + Clone) -> Option<Self> {
        let weight = 1.0 / points.len() as f32;
        let centre = points.clone().fold(Point::default(), |sum, point| sum + point * weight);
        let spread: f32 = points.map(|point| point.distance_to(centre) * weight).sum();
        spread
            .is_normal()
            .then(|| Self::from_scale_and_offset(1.0 / spread, centre * (-1.0 / spread)))
    }

    #[inline]
    pub fn apply(self, point: Point) -> Point {
        let [x, y, w] = self.0.map(|[a, b, c]| a * f64::from(point.x) + b * f64::from(point.y) + c);
        Point::new((x / w) as f32, (y / w) as f32)
    }

    /// This mapping, followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self(next.0.map(|row| {
            std::array::from_fn(|column| {
                (0..3).map(|index| row[index] * self.0[index][column]).sum()
            })
        }))
    }

    /// Returns `None` if the matrix is singular or not finite.
    pub fn inverse(self) -> Option<Self> {
        let matrix = Mat::new_rows_cols_with_data(3, 3, self.0.as_flattened()).ok()?;
        let mut inverse = [[0.0; 3]; 3];
        let is_invertible = {
            let mut out =
                Mat::new_rows_cols_with_data_mut(3, 3, inverse.as_flattened_mut()).ok()?;
            core::invert_def(&matrix, &mut out).ok()? != 0.0
        };
        let is_finite = inverse.as_flattened().iter().all(|entry: &f64| entry.is_finite());
        (is_invertible && is_finite).then_some(Self(inverse))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn four_corners_round_trip(shifts in any::<[(i8, i8); 4]>()) {
            let corners = [[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [0.0, 8.0]].map(Point::from);
            let pairs: Vec<_> = corners
                .into_iter()
                .zip(shifts)
                .map(|(corner, (x, y))| (corner, corner * 100.0 + Point::new(x.into(), y.into())))
                .collect();
            let homography = Homography::fit(&pairs).unwrap();
            for (corner, target) in pairs {
                prop_assert!(homography.apply(corner).distance_to(target) < 0.01);
                prop_assert!(homography.inverse().unwrap().apply(target).distance_to(corner) < 0.001);
            }
        }
    }

    #[test]
    fn collinear_points_have_no_fit() {
        let line = [0.0, 1.0, 2.0, 5.0].map(|x| (Point::new(x, x), Point::new(2.0 * x, 3.0)));
        assert_eq!(Homography::fit(&line), None);
        assert_eq!(Homography::fit(&[]), None);
    }
}
