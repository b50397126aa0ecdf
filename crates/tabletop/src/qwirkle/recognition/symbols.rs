//! Detects symbol candidates on black, at any position and size in a photo.

use std::f32::consts::PI;

use super::pose::TilePose;
use super::symbol_fit::{CLOSE_FIT, RotationConstraint, SymbolFit};

use vision::{Frame, Plane, Point, Result};

/// Larger photos are downscaled to at most this many pixels for detection.
const SEARCHED_PIXELS: f32 = 2e6;
/// The paint-level thresholds at which contours are traced, most probable first. Under any
/// lighting, one of them separates a tile's black from its paint.
const LEVELS: [u8; 7] = [60, 40, 88, 26, 125, 16, 170];
/// Minimum area of a symbol in the downscaled photo, in pixels.
const MIN_AREA: f32 = 30.0;
/// Maximum aspect ratio of a symbol under perspective.
const MAX_STRETCH: f32 = 3.0;
/// How far a symbol's paint lies from its centre along one axis (root mean square), in tiles.
const SPREAD: f32 = 0.178;
/// A blob with a greater [`SymbolFit::total_misfit`] is rejected.
const MAX_MISFIT: f32 = 0.3;
/// Minimum black fraction of the rim around a symbol.
const MIN_RIM: f32 = 0.65;
/// A game has 108 tiles, so this many symbols are a pattern on something else.
const MAX_SYMBOLS: usize = 500;
/// Blobs whose centres are closer than this, in tiles, are one symbol traced at two levels.
const DUPLICATE_DISTANCE: f32 = 0.3;
/// Minimum fraction of its inertia ellipse that a blob fills. A four-pointed star fills two thirds.
const MIN_SOLIDITY: f32 = 0.5;

/// Detects the symbols, best first. Each tile's edges may have either of the two directions that
/// its outline allows.
pub(super) fn detect_symbols(photo: &Frame) -> Result<Vec<SymbolFit>> {
    let zoom = (photo.width() as f32 * photo.height() as f32 / SEARCHED_PIXELS).sqrt().ceil();
    let plane = compute_paint_plane(photo, zoom as usize);
    let mut found: Vec<SymbolFit> = Vec::new();
    for level in LEVELS {
        for contour in plane.apply_threshold(level).find_contours()? {
            let Some(pose) = estimate_pose(&contour, zoom) else { continue };
            let duplicate_index = found.iter().position(|fit| is_duplicate(fit.pose, pose));
            let max_misfit =
                duplicate_index.map_or(MAX_MISFIT, |index| found[index].total_misfit());
            if max_misfit < CLOSE_FIT || found.len() >= MAX_SYMBOLS {
                continue;
            }
            let fit = SymbolFit::fit_at(photo, pose, RotationConstraint::Any);
            if let Some(fit) =
                fit.filter(|fit| fit.total_misfit() < max_misfit && fit.rim > MIN_RIM)
            {
                match duplicate_index {
                    Some(index) => found[index] = fit,
                    None => found.push(fit),
                }
            }
        }
    }
    // Pale, roughly round blobs are often table. A real tile of that kind is recovered from its
    // neighbours.
    found.retain(|fit| {
        fit.is_vivid()
            || !fit.is_convex()
            || SymbolFit::fit_near(photo, fit.pose, RotationConstraint::Any)
                .is_some_and(|fit| fit.is_clean())
    });
    found.sort_by(|a, b| a.total_misfit().total_cmp(&b.total_misfit()));
    Ok(found)
}

fn is_duplicate(a: TilePose, b: TilePose) -> bool {
    a.to_tile_point(b.centre).length() < DUPLICATE_DISTANCE
        && b.to_tile_point(a.centre).length() < DUPLICATE_DISTANCE
}

/// Computes the paint levels of `photo`, downscaled by `zoom`. Each pixel averages only four source
/// pixels, which is several times faster than a full average and smooth enough for contours.
fn compute_paint_plane(photo: &Frame, zoom: usize) -> Plane {
    let (pixels, width) = (photo.bgrx().as_chunks::<4>().0, photo.width() as usize);
    let (first, second) = (zoom / 4, zoom - 1 - zoom / 4);
    let mut plane = Plane::new(width / zoom, photo.height() as usize / zoom);
    for (levels, band) in plane.rows_mut().zip(pixels.chunks_exact(zoom * width)) {
        let [upper, lower] = [first, second].map(|row| band[row * width..].chunks_exact(zoom));
        for (level, (upper, lower)) in levels.iter_mut().zip(upper.zip(lower)) {
            let samples = [upper[first], upper[second], lower[first], lower[second]];
            let sum =
                |channel: usize| samples.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>();
            let (blue, green, red) = (sum(0), sum(1), sum(2));
            *level = ((blue.max(green).max(red) - blue.min(green).min(red) / 2) / 4) as u8;
        }
    }
    plane
}

/// Returns the pose that makes a blob's second moments isotropic. Every symbol has isotropic
/// moments when seen from above, so this pose removes the perspective.
fn estimate_pose(contour: &[Point], zoom: f32) -> Option<TilePose> {
    let origin = *contour.first()?;
    let (mut area, mut sum, mut squares) = (0.0, Point::default(), [0.0; 3]);
    for (&from, &to) in contour.iter().zip(contour.iter().cycle().skip(1)) {
        let (a, b) = (from - origin, to - origin);
        // The contours of holes run the other way round, and so get a negative area.
        let triangle = (a.y * b.x - a.x * b.y) / 2.0;
        let both = a + b;
        area += triangle;
        sum = sum + both * (triangle / 3.0);
        squares[0] += triangle / 12.0 * (a.x * a.x + b.x * b.x + both.x * both.x);
        squares[1] += triangle / 12.0 * (a.x * a.y + b.x * b.y + both.x * both.y);
        squares[2] += triangle / 12.0 * (a.y * a.y + b.y * b.y + both.y * both.y);
    }
    if area < MIN_AREA {
        return None;
    }
    let mean = sum * area.recip();
    let xx = squares[0] / area - mean.x * mean.x;
    let xy = squares[1] / area - mean.x * mean.y;
    let yy = squares[2] / area - mean.y * mean.y;
    let product = (xx * yy - xy * xy).sqrt();
    let is_round = xx + yy < product * (MAX_STRETCH + MAX_STRETCH.recip());
    let is_solid = area > MIN_SOLIDITY * 4.0 * PI * product;
    // The square root of the covariance matrix. A contour runs half a pixel inside its blob.
    let factor = (1.0 + 0.25 / product.sqrt()) / ((xx + yy + 2.0 * product).sqrt() * SPREAD);
    (is_round && is_solid).then(|| TilePose {
        centre: (origin + mean) * zoom,
        across: Point::new(xx + product, xy) * (factor * zoom),
        down: Point::new(xy, yy + product) * (factor * zoom),
    })
}
