//! Detects an occlusion over one end of a line, which can turn a 4 into a 1, or an 8 into a 3.

use crate::{Plane, Rect, compute_median};

/// The near and far distance of the background strips above and below the digits. All lengths in
/// this file are in digit heights.
const STRIP_OFFSETS: [f32; 2] = [0.08, 0.3];
/// The width of background sampled on each side of a step. Its median ignores the stem of a `$`.
const SIDE_WIDTH: f32 = 0.45;
/// The minimum step in background level; a smaller one is shading or noise.
const MIN_STEP: f32 = 7.0;
/// The fraction of a step that must occur within three pixels for it to be an edge.
const MIN_SHARPNESS: f32 = 0.5;
/// The maximum background variation on the occluded side, as a fraction of the step. A photo varies
/// on both sides.
const MAX_NOISE: f32 = 0.3;
/// How far inside the end of the ink the search for an edge starts.
const INNER_MARGIN: f32 = 0.12;

/// Whether a vertical edge crosses the background at either end of `line`, or up to `outer_margin`
/// digit heights beyond. The edge must show both above and below the line, unless `is_suspected`.
pub fn is_line_occluded(grey: &Plane, line: Rect, outer_margin: f32, is_suspected: bool) -> bool {
    let height = line.height();
    let [near, far] = STRIP_OFFSETS.map(|distance| distance * height);
    let far = far.max(near + 1.0);
    let strips = [
        Rect { top: line.top - far, bottom: line.top - near, ..grey.bounds() },
        Rect { top: line.bottom + near, bottom: line.bottom + far, ..grey.bounds() },
    ];
    let side = (SIDE_WIDTH * height).round().max(3.0) as usize;
    let step = |strip: Rect, x: usize| {
        let column =
            |x: usize| grey.mean_in(Rect { left: x as f32, right: x as f32 + 1.0, ..strip });
        let local_step = Some(column(x + 1) - column(x - 2))
            .filter(|local_step| local_step.abs() >= MIN_SHARPNESS * MIN_STEP)?;
        let step =
            compute_median((x..x + side).map(column))? - compute_median((x - side..x).map(column))?;
        let range = |columns: std::ops::Range<usize>| {
            let levels = columns.map(column);
            levels.clone().fold(0.0, f32::max) - levels.fold(f32::MAX, f32::min)
        };
        let has_uniform_side =
            || range(x + 1..x + side).min(range(x - side..x - 1)) <= MAX_NOISE * step.abs();
        (step.abs() >= MIN_STEP && local_step / step >= MIN_SHARPNESS && has_uniform_side())
            .then_some(step)
    };
    let (inside, outside) = (INNER_MARGIN * height + 1.0, outer_margin * height + 1.0);
    let columns = |from: f32, to: f32| {
        (from.round() as usize).max(side)
            ..=(to.round() as usize).min(grey.width().saturating_sub(side))
    };
    columns(line.left - outside, line.left + inside)
        .chain(columns(line.right - inside, line.right + outside))
        .any(|x| match step(strips[1], x) {
            Some(below) => {
                is_suspected
                    || step(strips[0], x).is_some_and(|above| above.signum() == below.signum())
            }
            None => is_suspected && step(strips[0], x).is_some(),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_edge_at_an_end_of_the_line_counts() {
        let line = Rect::new(40.0, 10.0, 80.0, 24.0);
        for (edge, is_occluded) in [(0, false), (20, false), (40, true), (60, false), (81, true)] {
            let grey = Plane::from_fn(120, 34, |x, y| match (x, y) {
                (40..80, 10..24) if x % 4 == 0 => 255,
                _ if x < edge => 25,
                _ => 45,
            });
            assert_eq!(is_line_occluded(&grey, line, 0.1, false), is_occluded, "{edge}");
        }
    }
}
