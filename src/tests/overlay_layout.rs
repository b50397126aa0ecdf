//! The default layout on real screenshots, and on the practice table in windows of any aspect ratio.
//!
//! If `RAILBIRD_SCREENSHOTS` names a directory, the rendered images are saved there for inspection.

use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage, imageops};

use super::overlay_fixtures::*;
use crate::demo::Game;
use crate::view_context::create_view_context;
use crate::{Config, Frame};
use drawing::Rect;
use overlay::{OverlayGeometry, PanelId, Scene, Sprite};
use poker::{Amount, Card, Field, Table};
use reader::calibration::generate_profile;
use reader::{Reader, Reading};

/// The scale of a window that is 490 pixels wide.
const SMALLEST_SCALE: f32 = 0.35;

fn list_screenshots(corpus: &Path) -> impl Iterator<Item = PathBuf> {
    let list = |directory: PathBuf| {
        directory.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path())
    };
    (list(corpus.join("poker")).chain(list(corpus.join("looks"))).chain([corpus.join("altered")]))
        .flat_map(list)
        .filter(|file| {
            file.extension().is_some_and(|extension| extension == "png" || extension == "jpg")
        })
}

fn to_frame(image: &RgbaImage) -> Frame {
    Frame::from_rgba(image.width(), image.height(), image.to_vec()).unwrap()
}

/// Reads `image` as the live HUD does, generating a profile if no built-in one fits. Returns `None`
/// if that fails too.
fn read_image(image: &RgbaImage, config: &Config) -> Option<(Reader, Reading)> {
    let read_with = |config: &Config| {
        let mut reader = config.create_reader();
        reader.read(&to_frame(image)).ok().map(|reading| (reader, reading))
    };
    read_with(config).or_else(|| {
        let directory = tempfile::tempdir().unwrap();
        let adapted =
            generate_profile(&to_frame(image), directory.path(), &config.settings.profile);
        for file in adapted.ok()?.files {
            support::files::write_atomically(&file.path, &file.bytes).unwrap();
        }
        read_with(&Config::load(&directory).unwrap())
    })
}

/// Lists the cards, amounts and buttons that were read on `table`.
fn list_elements(table: &Table) -> Vec<String> {
    let seats = table.seats.iter().enumerate().flat_map(|(index, seat)| {
        let bet = seat.bet.read().filter(|&bet| bet > Amount::ZERO);
        [
            seat.stack.read().flatten().map(|stack| format!("stack {index}: {stack}")),
            bet.map(|bet| format!("bet {index}: {bet}")),
            seat.cards
                .read()
                .flatten()
                .map(|cards| format!("cards {index}: {}", Card::format_list(&cards))),
            (seat.holds_cards() == Some(true)).then(|| format!("cards {index}")),
        ]
    });
    let middle = [
        table
            .board
            .as_ref()
            .read()
            .filter(|cards| !cards.is_empty())
            .map(|cards| Card::format_list(cards)),
        table.pot.read().flatten().map(|pot| format!("pot: {pot}")),
        table.dealer.read().flatten().map(|seat| format!("button: {seat}")),
        (table.hero_turn == Field::Read(true)).then(|| "action buttons".to_owned()),
    ];
    seats.chain(middle).flatten().collect()
}

/// Renders the largest default overlay: a tournament's main panel, and statistics at each seat.
fn render_largest_overlay(geometry: &OverlayGeometry) -> Scene {
    render_table(&create_table(geometry.plates.len()), geometry, Some(&ODDS), &load_settings())
}

/// Lists the layout errors on `image`. Returns `None` if it shows no table.
///
/// The layout relies on the reader's regions. To detect a region that is too small, the image is
/// read again with the sprites' regions masked.
fn find_layout_errors(name: &str, image: &RgbaImage, config: &Config) -> Option<Vec<String>> {
    let (mut reader, Reading { table, geometry, .. }) = read_image(image, config)?;
    let has_profile = config.profiles.skins.iter().any(|skin| skin.name == geometry.skin);
    let geometry = create_view_context(&geometry, &config.settings).geometry;
    let mut errors = Vec::new();
    for (size, factor) in [("own", 1.0), ("smallest", SMALLEST_SCALE / geometry.scale)] {
        let geometry = scale_geometry(&geometry, factor);
        let scene = render_largest_overlay(&geometry);
        assert_clear(&scene, &geometry, name);
        // The smallest window may omit the panel of seat 0, which is the player's own. A generated
        // profile has large regions, which may leave no space for other seat panels either.
        let seats = usize::from(size == "smallest")..geometry.plates.len();
        let seat_panels = seats.filter(|_| has_profile).map(PanelId::Seat);
        let is_missing =
            |id: &PanelId| scene.sprites.iter().all(|sprite| sprite.panel_id != Some(*id));
        let missing = seat_panels.chain([PanelId::Main]).filter(is_missing);
        errors.extend(missing.map(|id| format!("{name}: no space for {id:?} at its {size} size")));
        if let Some(directory) = std::env::var_os("RAILBIRD_SCREENSHOTS") {
            let scene = render_table(&table, &geometry, Some(&ODDS), &load_settings());
            let path = Path::new(&directory).join(format!("{name}-{size}.png"));
            save_screenshot(&scene, image, geometry.size, &path);
        }
    }
    let masked = mask_sprites(image, render_largest_overlay(&geometry), [14, 17, 24]);
    let remaining =
        reader.read(&masked).map(|reading| list_elements(&reading.table)).unwrap_or_default();
    let lost = list_elements(&table).into_iter().filter(|element| !remaining.contains(element));
    errors.extend(lost.map(|element| format!("{name}: covers {element}")));
    Some(errors)
}

fn mask_sprites(image: &RgbaImage, scene: Scene, [red, green, blue]: [u8; 3]) -> Frame {
    let mut image = image.clone();
    for Sprite { x, y, pixmap, .. } in scene.sprites {
        let mask =
            RgbaImage::from_pixel(pixmap.width(), pixmap.height(), Rgba([red, green, blue, 255]));
        imageops::replace(&mut image, &mask, x.into(), y.into());
    }
    to_frame(&image)
}

/// On Windows, a screen capture shows the overlay's regions as black.
#[test]
fn hero_turn_is_readable_with_the_overlay_masked() {
    let config = Config::built_in().unwrap();
    let step = Game::new(1).find(|step| step.table.hero_turn == Field::Read(false)).unwrap();
    for (width, height) in [(800, 600), (1090, 900), (1400, 960), (1920, 1080)] {
        let image = step.render_image(width, height);
        let (mut reader, Reading { geometry, .. }) = read_image(&image, &config).unwrap();
        let geometry = create_view_context(&geometry, &config.settings).geometry;
        let copy = mask_sprites(&image, render_largest_overlay(&geometry), [0; 3]);
        assert_eq!(reader.read(&copy).unwrap().table.hero_turn, Field::Read(false), "{width}");
    }
}

#[test]
fn every_panel_fits_and_covers_nothing_on_real_tables() {
    let Some(corpus) = testkit::find_corpus() else { return };
    let config = Config::built_in().unwrap();
    let mut found = Vec::new();
    let mut unread = Vec::new();
    let mut count = 0;
    for file in list_screenshots(&corpus) {
        let name = file.file_stem().unwrap().display().to_string();
        match find_layout_errors(&name, &image::open(file).unwrap().into_rgba8(), &config) {
            Some(errors) => found.extend(errors),
            None => unread.push(name),
        }
        count += 1;
    }
    assert_eq!(found, Vec::<String>::new());
    // If the HUD finds no table, it draws no panels.
    assert!(unread.len() < count / 10, "{unread:?} of {count}");
}

#[test]
fn every_panel_fits_and_covers_nothing_at_any_aspect_ratio() {
    let config = Config::built_in().unwrap();
    let shapes = [(640, 442), (800, 800), (700, 1100), (1280, 600), (1920, 1080), (2560, 900)];
    let mut found = Vec::new();
    for seats in [6, 9] {
        let has_bets = |table: &Table| {
            let bets = table.seats.iter().filter(|seat| seat.bet != Field::Read(Amount::ZERO));
            table.hero_turn == Field::Read(true) && bets.count() >= 3
        };
        let step =
            Game::with_seats(1, seats, 0).unwrap().find(|step| has_bets(&step.table)).unwrap();
        for (width, height) in shapes {
            let name = format!("practice-{seats}-{width}x{height}");
            found.extend(
                find_layout_errors(&name, &step.render_image(width, height), &config).expect(&name),
            );
        }
    }
    // The practice window cannot be that small. At that size, the two top seats of nine have space
    // for one panel.
    found.retain(|error| !error.ends_with("Seat(4) at its smallest size"));
    found.retain(|error| !error.ends_with("Seat(5) at its smallest size"));
    assert_eq!(found, Vec::<String>::new());
}

fn scale_geometry(geometry: &OverlayGeometry, factor: f32) -> OverlayGeometry {
    let scale_rects = |rects: &[Rect]| rects.iter().map(|rect| rect.scale(factor)).collect();
    let length = |pixels: u32| (pixels as f32 * factor).round() as u32;
    OverlayGeometry {
        size: (length(geometry.size.0), length(geometry.size.1)),
        centre: geometry.centre * factor,
        scale: geometry.scale * factor,
        plates: scale_rects(&geometry.plates),
        keep_clear: scale_rects(&geometry.keep_clear),
    }
}

fn save_screenshot(
    scene: &Scene,
    background: &RgbaImage,
    (width, height): (u32, u32),
    path: &Path,
) {
    let background = imageops::thumbnail(background, width, height).into_raw();
    let size = tiny_skia::IntSize::from_wh(width, height).unwrap();
    let mut canvas = tiny_skia::Pixmap::from_vec(background, size).unwrap();
    for Sprite { x, y, pixmap, .. } in &scene.sprites {
        canvas.draw_pixmap(*x, *y, pixmap.as_ref(), &Default::default(), Default::default(), None);
    }
    image::save_buffer(path, canvas.data(), width, height, image::ColorType::Rgba8).unwrap();
}
