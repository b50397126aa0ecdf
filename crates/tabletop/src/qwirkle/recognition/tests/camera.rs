//! Simulates rephotographing an image from another angle, in other lighting and with a worse camera.

use std::f32::consts::TAU;
use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage, imageops};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Generator;
use crate::qwirkle::recognition::pose::to_unit_vector;
use vision::{Colour, Frame, Homography, Point, Rect, Viewport};

/// The fill for pixels outside the source image.
#[derive(Clone, Copy, Debug)]
pub enum BorderFill {
    Grey(f32),
    Replicated,
}

/// The geometry and defects of a simulated photo.
#[derive(Clone, Debug)]
pub struct CameraConditions {
    /// In degrees, as are the tilt and the hue.
    pub turn: f32,
    pub tilt: f32,
    pub megapixels: f32,
    pub fill: BorderFill,
    pub exposure: f32,
    /// The gain of red, and the loss of blue.
    pub warmth: f32,
    pub hue: f32,
    /// Fraction of light lost from one side to the other.
    pub falloff: f32,
    /// Fraction of light lost in a shadow across the middle.
    pub shadow: f32,
    /// Offset added to every channel.
    pub haze: f32,
    /// Peak brightness added by a lamp's reflection, which covers a third of the image.
    pub sheen: f32,
    /// The standard deviation, in pixels.
    pub blur: f32,
    pub noise: f32,
    pub jpeg: u8,
}

impl CameraConditions {
    pub const PLAIN: Self = Self {
        turn: 0.0,
        tilt: 0.0,
        megapixels: 1.5,
        fill: BorderFill::Replicated,
        exposure: 1.0,
        warmth: 1.0,
        hue: 0.0,
        falloff: 0.0,
        shadow: 0.0,
        haze: 0.0,
        sheen: 0.0,
        blur: 0.0,
        noise: 0.0,
        jpeg: 90,
    };

    /// Returns a random rotation and tilt with unchanged lighting.
    pub fn generate_angled(random: &mut Generator) -> Self {
        let fills = [
            BorderFill::Grey(0.0),
            BorderFill::Grey(128.0),
            BorderFill::Grey(255.0),
            BorderFill::Replicated,
        ];
        Self {
            turn: random.random_range(-40.0..40.0_f32).clamp(-30.0, 30.0),
            tilt: random.random_range(0.0..35.0),
            megapixels: random.random_range(1.5..4.0),
            fill: *fills.choose(random).unwrap(),
            ..Self::PLAIN
        }
    }

    /// Returns conditions with every defect, each of random strength.
    pub fn generate_harsh(random: &mut Generator) -> Self {
        Self {
            megapixels: random.random_range(1.0..3.0),
            exposure: random.random_range(0.55..1.5),
            warmth: random.random_range(0.8..1.25),
            hue: random.random_range(-6.0..6.0),
            falloff: random.random_range(0.0..0.5),
            shadow: random.random_range(0.0..0.45),
            haze: random.random_range(0.0..20.0),
            sheen: random.random_range(-30.0..60.0_f32).max(0.0),
            blur: random.random_range(0.0..1.5),
            noise: random.random_range(0.0..8.0),
            jpeg: random.random_range(60..90),
            ..Self::generate_angled(random)
        }
    }

    /// Renders an image that just contains `subject`. The directions of the tilt and the light are
    /// random.
    pub fn take_photo(&self, photo: &Frame, subject: Rect, random: &mut Generator) -> Frame {
        let [tilt, falloff, shadow] = [(); 3].map(|()| random.random_range(0.0..TAU));
        let (to_photo, size) = self.compute_view(subject, tilt);
        let (falloff, shadow) = (to_unit_vector(falloff), to_unit_vector(shadow));
        let mut output = RgbImage::from_fn(size.x as u32, size.y as u32, |x, y| {
            let point = Point::new(x as f32 + 0.5, y as f32 + 0.5);
            let along =
                |axis: Point| axis.x * (point.x / size.x - 0.5) + axis.y * (point.y / size.y - 0.5);
            let light = (1.0 - self.falloff * (0.5 + along(falloff)))
                * (1.0 - self.shadow * (60.0 * along(shadow)).clamp(0.0, 1.0));
            let from_lamp = (along(falloff) + 0.15).hypot(along(Point::new(falloff.y, -falloff.x)));
            let added = self.sheen * (1.0 - from_lamp / 0.3).max(0.0)
                + self.noise * random.random_range(-1.7..1.7);
            let colour = self
                .apply_lighting(self.sample_source(photo, to_photo.apply(point)).scale_by(light));
            Rgb(colour.map(|channel| (channel + added) as u8))
        });
        if self.blur > 0.3 {
            output = imageops::blur(&output, self.blur);
        }
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, self.jpeg).encode_image(&output).unwrap();
        Frame::decode(Cursor::new(jpeg)).unwrap()
    }

    /// Returns the mapping from the output image to the source, and the output's size.
    fn compute_view(&self, subject: Rect, tilt_axis: f32) -> (Homography, Point) {
        let turn = |angle: f32| {
            let (sin, cos) = f64::from(angle).sin_cos();
            Homography([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])
        };
        let distance = f64::from(subject.width().hypot(subject.height()));
        let (sin, cos) = f64::from(self.tilt.to_radians()).sin_cos();
        let view = Homography::from_scale_and_offset(1.0, subject.centre() * -1.0)
            .then(turn(self.turn.to_radians() + tilt_axis))
            .then(Homography([[1.0, 0.0, 0.0], [0.0, cos, 0.0], [0.0, sin / distance, 1.0]]))
            .then(turn(-tilt_axis));
        let Rect { left, top, right, bottom } = subject;
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        let bounds = compute_bounds(corners.map(|corner| view.apply(corner.into())));
        let zoom = (1e6 * self.megapixels / (bounds.width() * bounds.height())).sqrt();
        let view = view.then(Homography::from_scale_and_offset(zoom, bounds.top_left() * -zoom));
        (view.inverse().unwrap(), Point::new(bounds.width(), bounds.height()) * zoom)
    }

    fn sample_source(&self, photo: &Frame, point: Point) -> Colour {
        sample_bilinear(photo, point).unwrap_or_else(|| match self.fill {
            BorderFill::Grey(level) => Colour([level; 3]),
            BorderFill::Replicated => {
                let [x, y] = [(point.x, photo.width()), (point.y, photo.height())]
                    .map(|(point, side)| point.clamp(0.6, side as f32 - 0.6));
                sample_bilinear(photo, Point::new(x, y)).unwrap()
            }
        })
    }

    /// Applies the lighting, and returns red, green and blue.
    fn apply_lighting(&self, Colour([blue, green, red]): Colour) -> [f32; 3] {
        // A small rotation around the grey axis.
        let hue = self.hue.to_radians() / 3_f32.sqrt();
        [
            (red + hue * (blue - green)) * self.warmth,
            green + hue * (red - blue),
            (blue + hue * (green - red)) / self.warmth,
        ]
        .map(|channel| channel * self.exposure + self.haze)
    }
}

/// Samples `photo` with bilinear interpolation.
pub fn sample_bilinear(photo: &Frame, point: Point) -> Option<Colour> {
    Viewport::new(photo, Point::default(), 1.0).sample_colour(point)
}

pub fn compute_bounds(points: impl IntoIterator<Item = Point>) -> Rect {
    points.into_iter().map(|point| Rect::from_centre(point, 0.0, 0.0)).reduce(Rect::union).unwrap()
}
