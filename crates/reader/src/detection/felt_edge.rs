//! The edge of a skin's felt. It distinguishes skins, and where it is visible, nothing occludes the
//! table.

use std::f32::consts::TAU;

use crate::profile::skin::{Edge, Felt};
use vision::{Colour, Point, Rect, Viewport};

const RAY_COUNT: usize = 96;
/// Every `CHECK_STRIDE`th ray is used to check that the table has not moved.
const CHECK_STRIDE: usize = 4;
/// The strength from which the edge counts as visible on a ray.
const MIN_VISIBLE_STRENGTH: f32 = 0.3;
/// The offsets along a ray at which the edge is sampled, in units. They cover the error of the fit.
const RAY_OFFSETS: [f32; 5] = [0.0, -1.5, 1.5, -3.0, 3.0];

/// A point on the edge, and the outward normal.
#[derive(Clone, Copy, Debug)]
struct Ray {
    point: Point,
    outward: Point,
}

/// The edge of a skin's felt.
#[derive(Clone, Debug)]
pub(crate) struct FeltEdge {
    rays: Vec<Ray>,
    edge: Edge,
}

impl FeltEdge {
    pub fn new(felt: &Felt) -> Self {
        let half = felt.size * 0.5;
        let ray = |index: usize| {
            let turn = index as f32 / RAY_COUNT as f32;
            let (sin, cos) = (turn * TAU).sin_cos();
            let normal = Point::new(sin / half.x, -cos / half.y);
            let outward = normal * normal.length().recip();
            let bulge = interpolate(&felt.bulge, 2.0 * turn.min(1.0 - turn));
            Ray {
                point: felt.centre + Point::new(half.x * sin, -half.y * cos) + outward * bulge,
                outward,
            }
        };
        let rays = if felt.edge == Edge::None { 0 } else { RAY_COUNT };
        Self { rays: (0..rays).map(ray).collect(), edge: felt.edge }
    }

    pub fn is_none(&self) -> bool {
        self.rays.is_empty()
    }

    pub fn measure_visible_fraction(&self, viewport: Viewport) -> f32 {
        self.rays.iter().filter(|ray| self.is_visible(viewport, ray)).count() as f32
            / RAY_COUNT as f32
    }

    /// Whether at least 80% of the edge within `zone` is visible.
    pub fn is_visible_in(&self, viewport: Viewport, zone: Rect) -> bool {
        let inside = || self.rays.iter().filter(|ray| zone.contains(ray.point));
        5 * inside().filter(|ray| self.is_visible(viewport, ray)).count() >= 4 * inside().count()
    }

    fn is_visible(&self, viewport: Viewport, ray: &Ray) -> bool {
        RAY_OFFSETS.into_iter().any(|distance| {
            self.measure_strength_at(viewport, ray, distance) >= MIN_VISIBLE_STRENGTH
        })
    }

    /// The mean strength of the edge, in 0..1. It drops when the table moves.
    pub fn measure_strength(&self, viewport: Viewport) -> f32 {
        let strengths = self
            .rays
            .iter()
            .step_by(CHECK_STRIDE)
            .map(|ray| self.measure_strength_at(viewport, ray, 0.0));
        strengths.sum::<f32>() / (RAY_COUNT / CHECK_STRIDE) as f32
    }

    /// The strength of the edge at `distance` along `ray`, in 0..1.
    fn measure_strength_at(&self, viewport: Viewport, ray: &Ray, distance: f32) -> f32 {
        let around = |radius: f32| {
            let at =
                |offset: f32| viewport.sample_colour(ray.point + ray.outward * (distance + offset));
            Some((at(-radius)?, at(0.0)?, at(radius)?))
        };
        let contrast = match self.edge {
            Edge::None => None,
            Edge::LightLine => around(4.5).map(|(inside, line, outside)| {
                0.4 * (line.luma() - inside.luma().max(outside.luma()))
            }),
            Edge::ColouredRail => {
                around(3.0).map(|(inside, _, outside)| outside.chroma() - inside.chroma())
            }
            Edge::Shadow => around(3.0)
                .map(|(inside, seam, outside)| measure_shadow_contrast(inside, seam, outside)),
        };
        contrast.map_or(0.0, |contrast| contrast.max(0.0) / (contrast.max(0.0) + 30.0))
    }
}

/// A coloured felt loses its saturation at the rail. A grey felt shows only a faint dark seam,
/// which therefore has more weight.
fn measure_shadow_contrast(inside: Colour, seam: Colour, outside: Colour) -> f32 {
    let saturation = |colour: Colour| colour.chroma() / (colour.value() + 16.0);
    let [before, after] = [inside, outside].map(|side| side.value() - seam.value());
    // Next to a bright card or plate border, the dark table is not a seam.
    let darkness = if after < 32.0 {
        before.min(2.0 * after + 8.0).min(40.0) + after.min(2.0 * before + 8.0)
    } else {
        0.0
    };
    let greyness = (1.0 - 4.0 * saturation(inside)).max(0.0);
    64.0 * (saturation(inside) - saturation(outside)).max(0.0)
        + darkness.max(0.0) * (0.5 + 1.5 * greyness)
}

/// Interpolates linearly at `fraction` of the length of `values`.
fn interpolate(values: &[f32], fraction: f32) -> f32 {
    let position = fraction * values.len().saturating_sub(1) as f32;
    let at = |index: f32| values.get(index as usize).copied().unwrap_or(0.0);
    at(position.floor()) + position.fract() * (at(position.ceil()) - at(position.floor()))
}
