//! Simulated variations of a photo: noise, lighting, occlusion and rotation.

use image::{DynamicImage, imageops};
use rand::RngExt;
use rand::rngs::SmallRng;

use vision::{Frame, Homography, Point, warp};

/// Blue, green and red: three kinds of skin, and a black, a white and a blue sleeve.
const ARM_COLOURS: [[f32; 3]; 6] = [
    [150.0, 170.0, 215.0],
    [95.0, 130.0, 180.0],
    [45.0, 65.0, 100.0],
    [32.0, 30.0, 30.0],
    [225.0, 228.0, 230.0],
    [140.0, 80.0, 50.0],
];

fn map_pixels(photo: &Frame, mut paint: impl FnMut(Point, [f32; 3]) -> [f32; 3]) -> Frame {
    let (width, mut bgrx) = (photo.width() as usize, photo.bgrx().to_vec());
    for (index, pixel) in bgrx.chunks_exact_mut(4).enumerate() {
        let position = Point::new((index % width) as f32, (index / width) as f32);
        let colour = paint(position, [0, 1, 2].map(|channel| f32::from(pixel[channel])));
        pixel[..3].copy_from_slice(&colour.map(|level| level as u8));
    }
    Frame::from_bgrx(photo.width(), photo.height(), bgrx).unwrap()
}

/// Adds noise and a shift of up to a twentieth of a square.
pub fn add_jitter(photo: &Frame, random: &mut SmallRng) -> Frame {
    let nudge = [(); 2].map(|()| random.random_range(-0.006..0.006) * photo.height() as f32);
    let (width, height) = (photo.width() as u16, photo.height() as u16);
    let nudged = warp::warp_perspective(
        photo,
        Homography::from_scale_and_offset(1.0, nudge.into()),
        width,
        height,
    );
    map_pixels(&nudged.unwrap(), |_, pixel| {
        pixel.map(|level| level + random.random_range(-8.0..8.0))
    })
}

/// Applies dimmer, tinted and uneven lighting with a broad shadow.
pub fn change_lighting(photo: &Frame, random: &mut SmallRng) -> Frame {
    let (level, slope) = (random.random_range(0.6..1.0), random.random_range(-0.2..0.2));
    let tint: [f32; 3] = std::array::from_fn(|_| random.random_range(0.9..1.1));
    let (middle, slant) = (random.random_range(0.0..1.0), random.random_range(-0.5..0.5));
    map_pixels(photo, |position, pixel| {
        let Point { x, y } = position * (1.0 / photo.height() as f32);
        let shadow = ((0.2 - (x - middle + slant * y).abs()) * 25.0).clamp(0.0, 1.0);
        [0, 1, 2]
            .map(|index| pixel[index] * tint[index] * (level + slope * y) * (1.0 - 0.3 * shadow))
    })
}

/// Draws a shaded, creased arm and its shadow over the board with `corners`.
pub fn draw_arm(photo: &Frame, corners: [Point; 4], random: &mut SmallRng) -> Frame {
    let first = random.random_range(0..4);
    let [left, right, _, far] = [0, 1, 2, 3].map(|next| corners[(first + next) % 4]);
    let mut pick_point =
        |depth: f32| left + (right - left) * random.random_range(0.1..0.9) + (far - left) * depth;
    let (elbow, mut hand) = (pick_point(-0.3), pick_point(0.0));
    hand = hand + (far - left) * random.random_range(0.25..0.7);
    let radius = left.distance_to(right) / 8.0 * random.random_range(0.45..0.85);
    let colour = ARM_COLOURS[random.random_range(0..ARM_COLOURS.len())];
    let axis = hand - elbow;
    let off_axis = |position: Point| {
        let offset = position - elbow;
        let along = (offset.x * axis.x + offset.y * axis.y) / axis.length().powi(2);
        offset.distance_to(axis * along.clamp(0.0, 1.0)) / radius
    };
    map_pixels(photo, |position, pixel| match off_axis(position) {
        out @ ..1.0 => {
            let crease = 0.06 * (5.0 * (position.x + position.y) / radius).sin();
            colour.map(|level| level * (1.0 - 0.3 * out * out + crease))
        }
        _ => {
            let shadow = (1.4 - off_axis(position - Point::new(0.6, 0.4) * radius)).clamp(0.0, 0.3);
            pixel.map(|level| level * (1.0 - shadow))
        }
    })
}

/// Rotates by one to three quarter turns.
pub fn rotate_randomly(photo: &Frame, random: &mut SmallRng) -> Frame {
    let quarters = 0..random.random_range(1..4);
    let image = quarters.fold(photo.to_image(), |image, _| imageops::rotate90(&image));
    let (width, height) = image.dimensions();
    Frame::from_rgba(width, height, DynamicImage::from(image).into_rgba8().into_raw()).unwrap()
}
