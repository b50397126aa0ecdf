//! The cost of reading a table, as ratios to one `matchTemplate` over the same frame, on one thread.
//!
//! It uses the screenshots in `RAILBIRD_CORPUS`, or else the practice table.

mod measure;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::Arc;

use image::RgbaImage;
use image::imageops::{self, FilterType};
use measure::{Targets, measure_minimums, measure_ms};
use opencv::core::{Mat, Rect};
use opencv::imgproc;
use opencv::prelude::*;
use railbird::Frame;
use railbird::demo::Game;
use reader::Reader;
use reader::calibration::generate_profile;
use reader::layers::{self, Layer};
use reader::names::NameCutter;
use reader::profile::{Files, Pins, Profiles};

type BenchResult<T> = Result<T, Box<dyn Error>>;

/// The set of the other measurements, and one set for each further built-in skin.
const MAIN_SET: &str = "poker/flat";
const FURTHER_SETS: [&str; 5] =
    ["poker/default-usd", "poker/acr", "looks/nova", "looks/classic", "looks/web"];
/// Every built-in skin inherits this felt colour, and so fits no table.
const NO_SKIN: &str = "felt.colour = [255, 0, 255]";
/// Table detection is timed on every `DETECTION_STRIDE`th frame.
const DETECTION_STRIDE: usize = 4;
const MAX_LOCATED_RATIO: f64 = 0.04;

/// In milliseconds.
struct Times {
    baseline: f64,
    locate: f64,
    all_fields: f64,
    unchanged: f64,
}

#[derive(serde::Deserialize)]
struct Settings {
    profile: Pins,
}

fn load_profiles(user_directory: Option<&Path>) -> BenchResult<Arc<Profiles>> {
    let layer = Layer {
        path: "railbird.toml".into(),
        text: include_str!("../config/railbird.toml").into(),
    };
    let settings: Settings = layers::merge_layers(&[&layer])?;
    Ok(Arc::new(Profiles::load(&Files::new(user_directory, &[]), &settings.profile, &layer)?))
}

fn to_frame(image: &RgbaImage) -> BenchResult<Frame> {
    Ok(Frame::from_rgba(image.width(), image.height(), image.to_vec())?)
}

/// Returns a function that times one `matchTemplate` with a template of about a dealer button's size.
fn create_baseline(image: &RgbaImage) -> BenchResult<impl FnMut() -> f64> {
    let grey = imageops::grayscale(image);
    let (rows, columns) = (grey.height() as i32, grey.width() as i32);
    let grey = Mat::new_rows_cols_with_data(rows, columns, grey.as_raw())?.try_clone()?;
    let template = grey.roi(Rect::new(columns / 2, rows / 3, 37, 28))?.try_clone()?;
    let mut scores = Mat::default();
    Ok(move || {
        measure_ms(|| {
            imgproc::match_template_def(&grey, &template, &mut scores, imgproc::TM_CCOEFF_NORMED)
                .expect("matchTemplate");
        })
    })
}

fn measure_frame(image: &RgbaImage, profiles: &Arc<Profiles>) -> BenchResult<Times> {
    let frame = to_frame(image)?;
    let mut reader = Reader::new(profiles.clone());
    reader.read(&frame)?;
    let mut cached_reader = reader.clone();
    let mut time_all_fields = || {
        reader.clear_field_cache();
        measure_ms(|| reader.read(&frame))
    };
    // The baseline evicts the CPU caches, which are warm for a reader that follows a table.
    let [baseline, first_read, all_fields, unchanged] = measure_minimums(
        9,
        [
            &mut create_baseline(image)?,
            &mut || measure_ms(|| Reader::new(profiles.clone()).read(&frame)),
            &mut || measure_minimums(6, [&mut time_all_fields])[0],
            &mut || measure_minimums(20, [&mut || measure_ms(|| cached_reader.read(&frame))])[0],
        ],
    );
    Ok(Times { baseline, locate: first_read - all_fields, all_fields, unchanged })
}

/// The mean ratio of reading every field of a located table.
fn measure_located_ratio(images: &[RgbaImage], profiles: &Arc<Profiles>) -> BenchResult<f64> {
    let to_ratio =
        |image| measure_frame(image, profiles).map(|times| times.all_fields / times.baseline);
    Ok(images.iter().map(to_ratio).sum::<BenchResult<f64>>()? / images.len() as f64)
}

/// The time of a failed profile fit plus table detection, over the baseline.
fn measure_detection_ratio(image: &RgbaImage, profiles: &Arc<Profiles>) -> BenchResult<f64> {
    let frame = to_frame(image)?;
    let detect = || Reader::new(profiles.clone()).read_with_networks(&frame);
    detect()?;
    let [baseline, detection] =
        measure_minimums(3, [&mut create_baseline(image)?, &mut || measure_ms(detect)]);
    Ok(detection / baseline)
}

/// The milliseconds for copying all names of a frame, and for recognising one name.
fn measure_names(image: &RgbaImage, profiles: &Arc<Profiles>) -> BenchResult<[f64; 2]> {
    let frame = to_frame(image)?;
    let geometry = Reader::new(profiles.clone()).read(&frame)?.geometry;
    let copy = || NameCutter::default().cut(&frame, &geometry);
    let names: Vec<_> = copy().into_iter().flatten().collect();
    let recognise = || names.iter().map(|name| name.read(profiles)).collect::<Vec<_>>();
    let [copying] = measure_minimums(30, [&mut || measure_ms(copy)]);
    let [recognising] = measure_minimums(2, [&mut || measure_ms(recognise)]);
    Ok([copying, recognising / names.len() as f64])
}

/// The wall time of `railbird read` over `paths`, over that of decoding them on one thread.
fn measure_command_ratio(paths: &[PathBuf]) -> BenchResult<f64> {
    let config = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    command
        .args(["read", "--json", "--config"])
        .arg(config.path())
        .args(paths)
        .stdout(Stdio::null());
    let decode = || paths.iter().map(Frame::open).for_each(drop);
    let [decoding, reading] =
        measure_minimums(5, [&mut || measure_ms(decode), &mut || measure_ms(|| command.status())]);
    Ok(reading / decoding)
}

/// Empty without a corpus.
fn list_screenshots(set: &str) -> BenchResult<Vec<PathBuf>> {
    let Some(corpus) = std::env::var_os("RAILBIRD_CORPUS") else { return Ok(Vec::new()) };
    let entries = Path::new(&corpus).join(set).read_dir()?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "png" || extension == "jpg")
    });
    paths.sort();
    Ok(paths)
}

fn load_images(paths: &[PathBuf]) -> BenchResult<Vec<RgbaImage>> {
    paths.iter().map(|path| Ok(image::open(path)?.into_rgba8())).collect()
}

fn check_main_set(
    images: &[RgbaImage],
    profiles: &Arc<Profiles>,
    targets: &mut Targets,
) -> BenchResult<()> {
    let frames: Vec<Times> =
        images.iter().map(|image| measure_frame(image, profiles)).collect::<BenchResult<_>>()?;
    let mean =
        |metric: fn(&Times) -> f64| frames.iter().map(metric).sum::<f64>() / frames.len() as f64;
    let worst = |metric: fn(&Times) -> f64| frames.iter().map(metric).fold(0.0, f64::max);
    println!(
        "{} frames of 1090x900. Mean times: matchTemplate {:.1} ms, locating {:.1} ms, every field {:.2} ms",
        frames.len(),
        mean(|times| times.baseline),
        mean(|times| times.locate),
        mean(|times| times.all_fields),
    );
    let located_ratio = |times: &Times| times.all_fields / times.baseline;
    let locating_ratio = |times: &Times| times.locate / times.baseline;
    targets.check_at_most(
        "every field / matchTemplate, mean",
        mean(located_ratio),
        MAX_LOCATED_RATIO,
    );
    targets.check_at_most("every field / matchTemplate, worst", worst(located_ratio), 0.1);
    targets.check_at_most("locating / matchTemplate, mean", mean(locating_ratio), 0.5);
    targets.check_at_most("locating / matchTemplate, worst", worst(locating_ratio), 1.0);
    targets.check_at_most(
        "unchanged frame / every field, worst",
        worst(|times| times.unchanged / times.all_fields),
        0.1,
    );

    let names: Vec<_> =
        images.iter().map(|image| measure_names(image, profiles)).collect::<BenchResult<_>>()?;
    let [copying, recognising] =
        [0, 1].map(|part| names.iter().map(|times| times[part]).sum::<f64>() / names.len() as f64);
    targets.check_at_most(
        "copying the names / every field, mean",
        copying / mean(|times| times.all_fields),
        0.5,
    );
    println!("Recognising a new name, off the capture thread: {recognising:.1} ms");

    for zoom in [1.6_f64, 2.4] {
        let (width, height) = ((1090.0 * zoom) as u32, (900.0 * zoom) as u32);
        let large = measure_frame(
            &imageops::resize(&images[0], width, height, FilterType::CatmullRom),
            profiles,
        )?;
        let size = format!("{width}x{height} / at 1090x900");
        targets.check_at_most(
            &format!("every field at {size}"),
            large.all_fields / frames[0].all_fields,
            zoom * zoom,
        );
        targets.check_at_most(
            &format!("locating at {size}"),
            large.locate / frames[0].locate,
            zoom * zoom,
        );
    }
    Ok(())
}

/// Treats `images` as an unknown theme: detects it, generates its profile, and reads with that profile.
fn check_new_theme(images: &[RgbaImage], targets: &mut Targets) -> BenchResult<()> {
    let directory = tempfile::tempdir()?;
    support::files::write_atomically(&directory.path().join("skins/default.toml"), NO_SKIN)?;
    let no_skins = load_profiles(Some(directory.path()))?;
    let images: Vec<_> = images.iter().step_by(DETECTION_STRIDE).cloned().collect();
    let mut worst_ratio: f64 = 0.0;
    for image in &images {
        worst_ratio = worst_ratio.max(measure_detection_ratio(image, &no_skins)?);
        for file in generate_profile(&to_frame(image)?, directory.path(), &no_skins.pins)?.files {
            support::files::write_atomically(&file.path, &file.bytes)?;
        }
    }
    targets.check_at_most("detecting a new theme / matchTemplate, worst", worst_ratio, 20.0);
    let ratio = measure_located_ratio(&images, &load_profiles(Some(directory.path()))?)?;
    targets.check_at_most(
        "every field / matchTemplate, generated profile",
        ratio,
        MAX_LOCATED_RATIO,
    );
    Ok(())
}

fn main() -> BenchResult<ExitCode> {
    opencv::core::set_num_threads(1)?;
    let (profiles, mut targets) = (load_profiles(None)?, Targets::default());
    let paths = list_screenshots(MAIN_SET)?;
    let mut images = load_images(&paths)?;
    if paths.is_empty() {
        println!("RAILBIRD_CORPUS is not set, so these are frames of the practice table.");
        images.extend(Game::new(1).step_by(7).take(12).map(|step| step.render_image(1090, 900)));
    }
    check_main_set(&images, &profiles, &mut targets)?;
    check_new_theme(&images, &mut targets)?;
    if !paths.is_empty() {
        for set in FURTHER_SETS {
            let ratio = measure_located_ratio(&load_images(&list_screenshots(set)?)?, &profiles)?;
            targets.check_at_most(
                &format!("every field / matchTemplate, {set}"),
                ratio,
                MAX_LOCATED_RATIO,
            );
        }
        targets.check_at_most("`railbird read` / decoding", measure_command_ratio(&paths)?, 1.5);
    }
    Ok(targets.exit_code())
}
