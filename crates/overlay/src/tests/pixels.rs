//! Compares the rendered pixels with a baseline image.

use std::path::Path;

use image::{Rgba, RgbaImage};
use tiny_skia::{Color, Pixmap, PixmapPaint, Transform};

use super::fixtures::*;
use crate::main_panel_plan::MainPanelPlan;
use crate::seat_panel_plan::SeatPanelPlan;
use crate::settings::{MainPanelShape, SeatPanelItem, SeatPanelShape};
use crate::sprite::Slot;
use crate::view::SeatPanelContent;
use crate::{OverlayRenderer, OverlayView, Sprite, main_panel, seat_panel, theme};
use drawing::{Point, Rect};
use poker::equity::Odds;
use poker::{Card, Field, Suit};

/// The largest difference per channel, since rounding varies between processors.
const TOLERANCE: u8 = 6;

/// Creates one view for each row of the baseline image.
fn create_views() -> Vec<OverlayView> {
    let waiting = modify_table(create_table(3), |table| table.hero_turn = Field::Read(false));
    let mut occluded = modify_table(create_table(3), |table| {
        table.pot = Field::Unread;
        table.board = Field::Unread;
    });
    (occluded.seats[1].bet, occluded.seats[2].position) = (Field::Unread, Field::Unread);
    let mut deep = modify_table(create_table(3), |table| {
        table.pot = Field::Read(Some(to_amount(101_614_000)))
    });
    deep.board = Field::Read(Card::parse_list("As Qh 2d").unwrap());
    deep.seats[1].bet = Field::Read(to_amount(33_257_000));
    let sampled = Odds { win: 0.86, tie: 0.002, equity: 0.861, stderr: 0.001, exact: false };
    let preflop = modify_table(create_table(3), |table| table.board = Field::Read(Vec::new()));
    let observing = modify_table(waiting.clone(), |table| table.hero_seat = Field::Read(None));
    let mut settings = load_settings();
    settings.overlay.seat_panel_items.push(SeatPanelItem::Note);
    let create_row =
        |table, odds| create_view(&table, &create_geometry(3, (1090, 900)), odds, &settings);
    vec![
        create_row(create_table(3), Some(&ODDS)),
        create_row(waiting, Some(&ODDS)),
        create_row(preflop, Some(&sampled)),
        create_row(deep, Some(&sampled)),
        create_row(occluded, None),
        create_row(create_table(3), None).without_equity(),
        create_row(observing, None),
    ]
}

/// Draws each view's main panel in every shape, a seat panel in every shape, and a pop-up, on a
/// green background.
fn draw_sheet() -> RgbaImage {
    const ROW_HEIGHT: i32 = 150;
    let fonts = drawing::Fonts::new();
    let mut sheet = Pixmap::new(1420, 7 * ROW_HEIGHT as u32 + 270).unwrap();
    sheet.fill(Color::from_rgba8(26, 105, 48, 255));
    let mut add_sprite = |sprite: Option<Sprite>, x, y| {
        let Some(sprite) = sprite else { return };
        sheet.draw_pixmap(
            x,
            y,
            sprite.pixmap.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    };
    let slot =
        |size: Point| Slot { rect: Rect::new(0.0, 0.0, size.x.ceil(), size.y.ceil()), zoom: 1.0 };
    let views = create_views();
    for ((row, view), seat_panel_shape) in (0..).zip(&views).zip(SeatPanelShape::ALL) {
        let theme = if view.is_hero_turn { &theme::HERO_TURN } else { &theme::QUIET };
        let top = 5 + row * ROW_HEIGHT;
        let content = (view.main_panel.as_ref().unwrap(), &view.inputs.main_panel_items[..]);
        let list_positions = [
            (5, 0),
            (5 + 170 * row, 7 * ROW_HEIGHT - top + 5),
            (410, 0),
            (785, 0),
            (785, 72),
            (1160, 0),
        ];
        for (shape, (x, y)) in MainPanelShape::ALL.into_iter().zip(list_positions) {
            let placement = (shape, slot(MainPanelPlan::new(shape, content.1).unwrap().size));
            add_sprite(
                main_panel::draw_main_panel(
                    &fonts,
                    content,
                    theme,
                    placement,
                    Point::default(),
                    false,
                ),
                x,
                top + y,
            );
        }
        let items = &view.inputs.seat_panel_items;
        let placement =
            (seat_panel_shape, slot(SeatPanelPlan::new(seat_panel_shape, items).unwrap().size));
        let unknown = SeatPanelContent { stats: None, ..view.seat_panels[1].clone() };
        for (content, x, y) in [
            (&view.seat_panels[1], 1080, 74),
            (&view.seat_panels[0], 1250, 74),
            (&unknown, 410, 110),
        ] {
            add_sprite(
                seat_panel::draw_seat_panel(
                    &fonts,
                    content,
                    items,
                    placement,
                    placement.1.rect,
                    false,
                ),
                x,
                top + y,
            );
        }
    }
    let popup_seat =
        create_view(&create_table(3), &create_geometry(3, (960, 700)), None, &load_settings())
            .with_popup(Some(1));
    add_sprite(
        OverlayRenderer::new().render_view(&popup_seat).sprites.pop(),
        1195,
        7 * ROW_HEIGHT + 5,
    );
    RgbaImage::from_raw(sheet.width(), sheet.height(), sheet.take()).unwrap()
}

#[test]
fn every_state_matches_the_baseline() {
    let baseline = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/baseline.png");
    let expected = image::open(&baseline).unwrap().into_rgba8();
    let actual = draw_sheet();
    let changed = Rgba([255, 0, 255, 255]);
    let diff = RgbaImage::from_fn(actual.width(), actual.height(), |x, y| {
        let new = actual[(x, y)];
        let is_close =
            |old: &Rgba<u8>| (0..4).all(|channel| old[channel].abs_diff(new[channel]) <= TOLERANCE);
        if expected.get_pixel_checked(x, y).is_some_and(is_close) { new } else { changed }
    });
    if diff != actual || expected.dimensions() != actual.dimensions() {
        let directory =
            tempfile::Builder::new().prefix("railbird-overlay-").tempdir().unwrap().keep();
        actual.save(directory.join("actual.png")).unwrap();
        diff.save(directory.join("diff.png")).unwrap();
        panic!("see {directory:?}; if the change is intended, copy actual.png to {baseline:?}");
    }
}

/// Without a compositor, a pixel is visible only if its alpha is at least 50%.
#[test]
fn sprites_are_opaque_up_to_their_edges() {
    for sprite in
        create_views().iter().flat_map(|view| OverlayRenderer::new().render_view(view).sprites)
    {
        let (width, height) = (sprite.pixmap.width(), sprite.pixmap.height());
        let middle_row = (0..width).map(|x| (x, height / 2));
        for (x, y) in middle_row.chain((0..height).map(|y| (width / 2, y))) {
            assert!(sprite.pixmap.pixel(x, y).unwrap().alpha() >= 128, "a hole at {x}, {y}");
        }
        assert_eq!(sprite.pixmap.pixel(0, 0).unwrap().alpha(), 0);
    }
}

/// Uses the simulation matrices of Viénot, Brettel and Mollon, in linear RGB.
#[test]
fn suit_colours_differ_for_colour_blind_players_and_text_has_contrast() {
    let protan = [[0.112, 0.888, 0.0], [0.112, 0.888, 0.0], [0.004, -0.004, 1.0]];
    let deutan = [[0.293, 0.707, 0.0], [0.293, 0.707, 0.0], [-0.022, 0.022, 1.0]];
    let normal = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let dot = |left: [f32; 3], right: [f32; 3]| {
        (0..3).map(|channel| left[channel] * right[channel]).sum::<f32>()
    };
    for matrix in [protan, deutan, normal] {
        let simulate = |rgb: u32| {
            let linear =
                [16, 8, 0].map(|shift| (f32::from((rgb >> shift) as u8) / 255.0).powf(2.2));
            matrix.map(|row| dot(row, linear).max(0.0))
        };
        let suits = [Suit::Spades, Suit::Clubs, Suit::Hearts, Suit::Diamonds];
        let cards = suits.map(|suit| theme::get_card_colours(suit).map(simulate));
        for (index, card) in cards.iter().enumerate() {
            let [left, right] = card.map(|colour| dot([0.2126, 0.7152, 0.0722], colour) + 0.05);
            assert!(
                left.max(right) / left.min(right) >= 4.0,
                "the text contrast of {:?}",
                suits[index]
            );
            for other_card in &cards[..index] {
                let gap = [0, 1, 2]
                    .map(|channel| card[0][channel].powf(0.45) - other_card[0][channel].powf(0.45));
                assert!(dot(gap, gap).sqrt() > 0.25, "{:?} under {matrix:?}", suits[index]);
            }
        }
    }
}
