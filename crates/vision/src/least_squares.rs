//! Linear least squares with a few unknowns.

use opencv::core::{self, Mat};
use opencv::prelude::*;

/// The minimum ratio of the normal matrix's smallest singular value to its largest. Below it, the
/// equations are dependent within the rounding error of `f32` inputs.
const MIN_SINGULAR_RATIO: f64 = 1e-11;

/// Solves `coefficients · unknowns = values` for `N` unknowns and `M` right-hand sides. Returns
/// `None` if the equations are underdetermined or not finite.
pub fn solve_least_squares<const N: usize, const M: usize>(
    equations: impl IntoIterator<Item = ([f64; N], [f64; M])>,
) -> Option<[[f64; M]; N]> {
    // The normal equations keep the decomposition at N by N, however many equations there are.
    let (mut normal, mut right) = ([[0.0; N]; N], [[0.0; M]; N]);
    for (coefficients, values) in equations {
        for (row, factor) in coefficients.into_iter().enumerate() {
            normal[row].iter_mut().zip(coefficients).for_each(|(sum, next)| *sum += factor * next);
            right[row].iter_mut().zip(values).for_each(|(sum, next)| *sum += factor * next);
        }
    }
    if !normal.as_flattened().iter().chain(right.as_flattened()).all(|sum| sum.is_finite()) {
        return None;
    }
    solve_normal_equations(&normal, &right)
        .inspect_err(|error| log::debug!("least squares: {error}"))
        .ok()?
}

fn solve_normal_equations<const N: usize, const M: usize>(
    normal: &[[f64; N]; N],
    right: &[[f64; M]; N],
) -> opencv::Result<Option<[[f64; M]; N]>> {
    let (rows, sides) = (N as i32, M as i32);
    let normal = Mat::new_rows_cols_with_data(rows, rows, normal.as_flattened())?;
    let (mut singular, mut u, mut vt) = (Mat::default(), Mat::default(), Mat::default());
    core::sv_decomp_def(&normal, &mut singular, &mut u, &mut vt)?;
    let values = singular.data_typed::<f64>()?;
    let extremes = values.first().zip(values.last());
    if extremes.is_none_or(|(largest, smallest)| *smallest <= MIN_SINGULAR_RATIO * largest) {
        return Ok(None);
    }
    let right = Mat::new_rows_cols_with_data(rows, sides, right.as_flattened())?;
    let mut unknowns = [[0.0; M]; N];
    core::sv_back_subst(
        &singular,
        &u,
        &vt,
        &right,
        &mut Mat::new_rows_cols_with_data_mut(rows, sides, unknowns.as_flattened_mut())?,
    )?;
    Ok(Some(unknowns))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_lines_are_fitted_at_once() {
        let points = [(0.0, [0.0, 5.0]), (1.0, [2.0, 4.0]), (2.0, [1.0, 3.0])];
        let fitted = solve_least_squares(points.map(|(x, ys)| ([1.0, x], ys))).unwrap();
        for (actual, expected) in fitted.as_flattened().iter().zip([0.5, 5.0, 0.5, -1.0]) {
            assert!((actual - expected).abs() < 1e-9, "{fitted:?}");
        }
    }

    #[test]
    fn dependent_missing_or_infinite_equations_have_no_solution() {
        assert_eq!(solve_least_squares([([1.0, 2.0], [3.0]), ([2.0, 4.0], [6.0])]), None);
        assert_eq!(solve_least_squares::<2, 1>([]), None);
        assert_eq!(solve_least_squares([([1.0], [f64::INFINITY])]), None);
    }
}
