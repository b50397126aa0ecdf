//! Other sizes, backgrounds, brightness, compression and felt colours.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgba, RgbaImage};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::samples::{Sample, iter_sweep};
use crate::score::Score;

fn scale_image(image: &RgbaImage, zoom: f32) -> RgbaImage {
    let [width, height] =
        [image.width(), image.height()].map(|size| (zoom * size as f32).round() as u32);
    imageops::resize(image, width, height, FilterType::CatmullRom)
}

/// A desktop of overlapping windows in random colours, with `image` somewhere on top.
fn draw_on_desktop(
    image: &RgbaImage,
    (width, height): (u32, u32),
    random: &mut SmallRng,
) -> RgbaImage {
    let colour =
        |random: &mut SmallRng| Rgba([random.random(), random.random(), random.random(), 255]);
    let mut desktop = RgbaImage::from_pixel(width, height, colour(random));
    for _ in 0..8 {
        let window = RgbaImage::from_pixel(
            random.random_range(50..width / 2),
            random.random_range(50..height / 2),
            colour(random),
        );
        imageops::replace(
            &mut desktop,
            &window,
            random.random_range(0..width).into(),
            random.random_range(0..height).into(),
        );
    }
    let (x, y) = (
        random.random_range(0..=width - image.width()),
        random.random_range(0..=height - image.height()),
    );
    imageops::replace(&mut desktop, image, x.into(), y.into());
    desktop
}

fn compress_as_jpeg(image: RgbaImage, quality: u8) -> RgbaImage {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, quality)
        .encode_image(&DynamicImage::from(image).into_rgb8())
        .unwrap();
    image::load_from_memory(&bytes).unwrap().into_rgba8()
}

#[test]
fn scale_offset_brightness_and_jpeg_together_keep_98_percent() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let mut random = SmallRng::seed_from_u64(1);
    let distort = |sample| {
        // Evenly in proportion, so that small sizes, which are the hard ones, come up as often as large ones.
        let zoom = random.random_range(0.75_f32.ln()..2_f32.ln()).exp();
        let (mut image, gain) =
            (scale_image(&Sample::load_image(sample), zoom), random.random_range(0.9..1.1));
        image.iter_mut().for_each(|channel| *channel = (gain * f32::from(*channel)) as u8);
        let size = (image.width() + 300, image.height() + 200);
        (sample, compress_as_jpeg(draw_on_desktop(&image, size, &mut random), 70))
    };
    Score::from_images(iter_sweep(&samples, 2).map(distort)).assert_at_least("sweep", 0.98);
}

#[test]
fn a_window_640_pixels_wide_reads() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let small = samples
        .iter()
        .map(|sample| (sample, sample.load_image()))
        .filter(|(_, image)| image.width() < 1300);
    let small =
        small.map(|(sample, image)| (sample, scale_image(&image, 640.0 / image.width() as f32)));
    Score::from_images(small).assert_at_least("640 px", 0.97);
}

#[test]
fn a_window_480_pixels_wide_reads() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let small = iter_sweep(&samples, 3).map(|sample| (sample, sample.load_image()));
    let small = small.filter(|(_, image)| image.width() < 1300);
    let small =
        small.map(|(sample, image)| (sample, scale_image(&image, 480.0 / image.width() as f32)));
    Score::from_images(small).assert_at_least("480 px", 0.9);
}

#[test]
fn a_stretched_image_reads() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let stretches = [1.02, 1.11, 0.9, 1.05, 0.96, 1.25].into_iter().cycle();
    let stretched = iter_sweep(&samples, 3).zip(stretches).map(|(sample, stretch)| {
        let image = sample.load_image();
        let width = (stretch * image.width() as f32) as u32;
        (sample, imageops::resize(&image, width, image.height(), FilterType::CatmullRom))
    });
    Score::from_images(stretched).assert_at_least("stretched", 0.97);
}

#[test]
fn night_light_dimming_and_wash_out_change_nothing() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let tints: [fn(f32, usize) -> f32; 5] = [
        |level, channel| level * [1.0, 0.66, 0.34][channel],
        |level, _| 0.6 * level,
        |level, _| level.powf(0.6),
        |level, _| 1.45 * level,
        |level, _| 0.16 + 0.84 * level,
    ];
    let tinted = iter_sweep(&samples, 3).zip(tints.into_iter().cycle()).map(|(sample, tint)| {
        let mut image = sample.load_image();
        for (index, level) in image.iter_mut().enumerate().filter(|(index, _)| index % 4 < 3) {
            *level = (255.0 * tint(f32::from(*level) / 255.0, index % 4)) as u8;
        }
        (sample, image)
    });
    Score::from_images(tinted).assert_at_least("tinted", 0.97);
}

#[test]
fn an_image_that_is_cut_on_any_side_reads_as_far_as_it_shows() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let mut random = SmallRng::seed_from_u64(4);
    let cut = iter_sweep(&samples, 3).zip((0..4).cycle()).map(|(sample, side)| {
        let image = sample.load_image();
        let (width, height) = image.dimensions();
        let (x, y) = (
            random.random_range(width / 25..width / 5),
            random.random_range(height / 25..height / 5),
        );
        let [left, top, right, bottom] =
            [[x, 0, 0, 0], [0, y, 0, 0], [0, 0, x, 0], [0, 0, 0, y]][side];
        let part =
            imageops::crop_imm(&image, left, top, width - left - right, height - top - bottom);
        (sample, part.to_image())
    });
    Score::from_images(cut).assert_at_least("cut", 0.85);
}

#[test]
fn a_table_reads_anywhere_on_a_4k_desktop_and_when_it_fills_it() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let mut random = SmallRng::seed_from_u64(2);
    let desktops = iter_sweep(&samples, 9).flat_map(|sample| {
        let image = sample.load_image();
        let full = scale_image(&image, 2160.0 / image.height() as f32);
        [image, full].map(|image| (sample, draw_on_desktop(&image, (3840, 2160), &mut random)))
    });
    Score::from_images(desktops).assert_at_least("4K", 0.99);
}

#[test]
fn the_felt_can_have_any_colour() {
    let Some(samples) = Sample::load_pokerstars() else { return };
    let recolourings: [fn([u8; 3]) -> [u8; 3]; 4] = [
        |[red, green, blue]| [red, blue, green],
        |[red, green, blue]| [green, red, blue],
        |[red, green, _]| [green, red, green],
        |[_, green, _]| [green - green / 3; 3],
    ];
    let recoloured =
        iter_sweep(&samples, 3).zip(recolourings.into_iter().cycle()).map(|(sample, recolour)| {
            let mut image = sample.load_image();
            for Rgba([red, green, blue, _]) in image.pixels_mut() {
                let [r, g, b] = [*red, *green, *blue].map(f32::from);
                if g < 150.0 && g > 1.25 * r.max(b) {
                    [*red, *green, *blue] = recolour([*red, *green, *blue]);
                }
            }
            (sample, image)
        });
    // Green clubs get dyed too, and are then rightly unread.
    Score::from_images(recoloured).assert_at_least("felt colours", 0.98);
}
