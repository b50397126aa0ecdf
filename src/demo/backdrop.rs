//! The backdrop behind the table: a sky, a skyline, lights and a crowd.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::theme::{generate_colour, interpolate_colour};
use drawing::{Canvas, PaintColour, Point, Rect};

const SKY_BAND_COUNT: u8 = 48;
const TOWER_COUNT: usize = 22;
const LIGHT_COUNT: usize = 30;
const HEAD_COUNT: usize = 60;

/// Fills the canvas from its origin to `corner`. The sky starts from the colour `top`.
pub(super) fn draw_backdrop(canvas: &mut Canvas, corner: Point, top: u32, seed: u64) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let to_canvas_point = |x: f32, y: f32| Point::new(x * corner.x, y * corner.y);
    let bottom = generate_colour(rng, 0.2..0.8, 0.1..0.7);
    for band in 0..SKY_BAND_COUNT {
        let [from, to] = [band, band + 1].map(|edge| f32::from(edge) / f32::from(SKY_BAND_COUNT));
        let rect = Rect::new(0.0, from * corner.y, corner.x, to * corner.y);
        canvas.fill_rounded_rect(
            rect,
            0.0,
            PaintColour::from_hex(interpolate_colour(top, bottom, from)),
        );
    }
    for _ in 0..TOWER_COUNT {
        let foot = to_canvas_point(rng.random(), 0.5);
        let (width, height) = (rng.random_range(30.0..110.0), rng.random_range(0.1..0.48));
        let tower = Rect::new(0.0, -height * corner.y, width, 0.0).translate(foot);
        canvas.fill_rounded_rect(
            tower,
            0.0,
            PaintColour::from_hex(generate_colour(rng, 0.1..0.5, 0.1..0.45)),
        );
    }
    for _ in 0..LIGHT_COUNT {
        let size = rng.random_range(8.0..90.0);
        let glow = PaintColour::from_hex(generate_colour(rng, 0.1..0.8, 0.8..1.0));
        let light = Rect::from_centre(to_canvas_point(rng.random(), rng.random()), size, size);
        canvas.fill_oval(light, glow.with_opacity(rng.random_range(0.1..0.45)));
    }
    for _ in 0..HEAD_COUNT {
        let (head, size) = (
            to_canvas_point(rng.random(), rng.random_range(0.5..1.0)),
            rng.random_range(18.0..34.0),
        );
        let shoulders =
            Rect::from_centre(head + Point::new(0.0, 1.3 * size), 2.0 * size, 1.8 * size);
        canvas
            .fill_oval(shoulders, PaintColour::from_hex(generate_colour(rng, 0.2..0.7, 0.1..0.45)));
        canvas.fill_oval(
            Rect::from_centre(head, size, 1.2 * size),
            PaintColour::from_hex(generate_colour(rng, 0.1..0.4, 0.2..0.55)),
        );
    }
}
