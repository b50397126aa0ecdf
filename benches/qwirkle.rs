//! Measures searching and reading a Qwirkle board on one thread, relative to decoding its photo.
//!
//! No real photo has 90 tiles, so one is drawn, as large as a phone's and with as much grain. The
//! real photos in `RAILBIRD_CORPUS` are measured too. Each time is the best of several runs, since
//! other work on the machine can only add to it.

mod measure;

use std::error::Error;
use std::f32::consts::{FRAC_PI_4, FRAC_PI_8};
use std::path::Path;
use std::process::ExitCode;

use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use measure::{Targets, measure_minimums, measure_ms};
use railbird::Frame;
use rand::rngs::Xoshiro256PlusPlus as Generator;
use rand::{RngExt, SeedableRng};
use tabletop::qwirkle::random_position::{RandomPosition, TileIndices, read_certain_tiles};

type BenchResult<T> = Result<T, Box<dyn Error>>;

const TILES: usize = 90;
const ROUNDS: usize = 7;
const SEARCH_TARGET: f64 = 1.0;
const READING_TARGET: f64 = 3.0;
/// The size in pixels of the photos that the targets are meant for.
const PHONE_PHOTO_SIZE: (u32, u32) = (4000, 3000);
const PAINTS: [[f32; 3]; 6] = [
    [165.0, 25.0, 40.0],
    [180.0, 68.0, 28.0],
    [165.0, 160.0, 15.0],
    [8.0, 100.0, 42.0],
    [5.0, 85.0, 165.0],
    [55.0, 38.0, 125.0],
];

/// Whether a point of a tile, which spans -0.5..0.5, lies in its symbol.
fn is_painted(shape: usize, x: f32, y: f32) -> bool {
    let (far, near) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    let star = |from_tip: f32, length: f32, slope: f32| {
        let (sin, cos) = from_tip.sin_cos();
        x.hypot(y) * (cos + sin / slope) < length
    };
    match shape {
        0 => x.hypot(y) < 0.4,
        1 => far < 0.31,
        2 => far + near < 0.43,
        3 => (far - 0.28).hypot(near) < 0.155 || (far < 0.28 && near < 0.13),
        4 => star(FRAC_PI_4 - near.atan2(far), 0.52, 0.33),
        _ => star(FRAC_PI_8 - (near.atan2(far) - FRAC_PI_8).abs(), 0.44, 0.3),
    }
}

/// Renders the board, slightly rotated, on a table with wood grain.
fn render_board(tiles: &[TileIndices]) -> RgbImage {
    let [rows, columns] =
        [0, 1].map(|axis| tiles.iter().map(|tile| tile[axis] + 1).max().unwrap_or(1));
    let mut cells = vec![None; rows * columns];
    tiles
        .iter()
        .for_each(|&[row, col, paint, shape]| cells[row * columns + col] = Some((paint, shape)));
    let (width, height) = (PHONE_PHOTO_SIZE.0 as f32, PHONE_PHOTO_SIZE.1 as f32);
    let side = 0.8 * (width / columns as f32).min(height / rows as f32);
    let (sin, cos) = 0.1_f32.sin_cos();
    let mut random = Generator::seed_from_u64(1);
    RgbImage::from_fn(PHONE_PHOTO_SIZE.0, PHONE_PHOTO_SIZE.1, |x, y| {
        let (x, y) = ((x as f32 - width / 2.0) / side, (y as f32 - height / 2.0) / side);
        let (x, y) =
            (cos * x + sin * y + columns as f32 / 2.0, cos * y - sin * x + rows as f32 / 2.0);
        let is_inside = (0.0..columns as f32).contains(&x) && (0.0..rows as f32).contains(&y);
        let colour = match is_inside.then(|| cells[y as usize * columns + x as usize]).flatten() {
            Some((paint, shape)) if is_painted(shape, x.fract() - 0.5, y.fract() - 0.5) => {
                PAINTS[paint]
            }
            Some(_) => [20.0, 22.0, 25.0],
            None => {
                [165.0, 135.0, 108.0].map(|wood| wood + 12.0 * (30.0 * y + 2.0 * x.sin()).sin())
            }
        };
        let grain = random.random_range(-6.0..6.0);
        Rgb(colour.map(|channel| (channel + grain) as u8))
    })
}

/// Measures the time to decode a photo, and the time to decode and read it.
fn measure_reading(path: &Path) -> [f64; 2] {
    let mut decoding = || measure_ms(|| Frame::open(path));
    let mut reading = || measure_ms(|| Frame::open(path).map(|photo| read_certain_tiles(&photo)));
    measure_minimums(ROUNDS, [&mut decoding, &mut reading])
}

/// Measures the time to decode a photo, and the slowest search among twenty positions.
fn measure_search(path: &Path, deal: fn(u64, usize) -> Option<RandomPosition>) -> [f64; 2] {
    let search = |position: &RandomPosition| measure_ms(|| position.find_best_scores(10));
    let positions = (0..20).filter_map(|seed| deal(seed, TILES));
    let timed = positions
        .map(|position| (measure_minimums(ROUNDS, [&mut || search(&position)])[0], position));
    let (_, slowest) = timed.max_by(|a, b| a.0.total_cmp(&b.0)).expect("some seed gives a board");
    measure_minimums(ROUNDS, [&mut || measure_ms(|| Frame::open(path)), &mut || search(&slowest)])
}

fn report_ratio(
    targets: &mut Targets,
    name: &str,
    [decoding, time]: [f64; 2],
    target: Option<f64>,
) {
    let name = format!("{name} ({time:.1} / {decoding:.1} ms)");
    match target {
        Some(target) => targets.check_at_most(&name, time / decoding, target),
        None => println!("{name:<56}{:>9.3}", time / decoding),
    }
}

fn benchmark_drawn_board(targets: &mut Targets) -> BenchResult<()> {
    let position =
        (0..).find_map(|seed| RandomPosition::generate(seed, TILES)).ok_or("no board")?;
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 88)
        .encode_image(&render_board(&position.to_tile_indices()))?;
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, &jpeg)?;
    if read_certain_tiles(&Frame::open(&file)?) != position.to_tile_indices() {
        return Err("the drawn board was misread".into());
    }
    println!("{TILES} drawn tiles, {PHONE_PHOTO_SIZE:?} pixels, {:.1} MB", jpeg.len() as f64 / 1e6);
    let random = measure_search(file.path(), RandomPosition::generate);
    report_ratio(targets, "slowest search, random hand", random, Some(SEARCH_TARGET));
    let one_colour = measure_search(file.path(), RandomPosition::with_one_colour_in_hand);
    report_ratio(targets, "slowest search, one colour", one_colour, Some(SEARCH_TARGET));
    let reading = measure_reading(file.path());
    report_ratio(targets, "decoding and reading", reading, Some(READING_TARGET));
    Ok(())
}

fn benchmark_real_photos(targets: &mut Targets) -> BenchResult<()> {
    let Some(corpus) = std::env::var_os("RAILBIRD_CORPUS") else {
        println!("RAILBIRD_CORPUS is not set, so no real photo is measured.");
        return Ok(());
    };
    for set in ["table", "retail"] {
        let directory = Path::new(&corpus).join("qwirkle").join(set);
        let mut paths: Vec<_> = directory.read_dir()?.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "jpg"));
        paths.sort();
        for path in paths {
            let (width, height) = image::image_dimensions(&path)?;
            let (name, pixels) = (path.file_name().unwrap_or_default().display(), width * height);
            let name = format!("{name}, {:.1} megapixels", f64::from(pixels) / 1e6);
            let target =
                (pixels >= PHONE_PHOTO_SIZE.0 * PHONE_PHOTO_SIZE.1).then_some(READING_TARGET);
            report_ratio(targets, &name, measure_reading(&path), target);
        }
    }
    Ok(())
}

fn main() -> BenchResult<ExitCode> {
    opencv::core::set_num_threads(1)?;
    let mut targets = Targets::default();
    benchmark_drawn_board(&mut targets)?;
    benchmark_real_photos(&mut targets)?;
    Ok(targets.exit_code())
}
