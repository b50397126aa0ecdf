//! The notice, the site rule and the seat prompt.

use super::fixtures::*;
use crate::settings::MainPanelItem::*;
use crate::{Notice, OverlayRenderer, OverlayView, SeatAnswer};
use poker::Field;

#[test]
fn notice_of_any_length_fits_and_covers_no_card_or_amount() {
    let renderer = OverlayRenderer::new();
    let long = "flat.toml, line 3: unknown key ".repeat(100);
    for (seats, size) in [(2, (640, 442)), (9, (640, 442)), (6, (1090, 900)), (9, (3840, 2160))] {
        let geometry = create_geometry(seats, size);
        let full_view = create_view(&create_table(seats), &geometry, Some(&ODDS), &load_settings());
        let empty_view =
            OverlayView::from_statistics(&[], load_settings().create_context(&geometry));
        for (view, message) in
            [(&full_view, "a.toml: gone"), (&full_view, &long), (&empty_view, &long)]
        {
            let notice = Notice { heading: "Fault", text: message.into(), is_error: true };
            let mut sprites = renderer.render_view(&view.clone().with_notice(notice)).sprites;
            let notice = sprites.pop().unwrap();
            let original = renderer.render_view(view).sprites;
            assert!(!original.contains(&notice), "no notice at {size:?}");
            assert!(sprites.iter().all(|sprite| original.contains(sprite)), "a sprite has moved");
            let sprite_bounds = sprites.iter().map(|sprite| sprite.get_bounds());
            let mut occupied =
                geometry.keep_clear.iter().chain(&geometry.plates).copied().chain(sprite_bounds);
            assert!(!occupied.any(|rect| rect.overlaps(notice.get_bounds())), "{size:?}");
        }
    }
}

#[test]
fn other_game_keeps_the_pot_odds_and_replaces_the_equity_with_a_notice() {
    let holdem = create_view(
        &create_table(6),
        &create_geometry(6, (953, 657)),
        Some(&ODDS),
        &load_settings(),
    );
    let omaha = holdem.clone().without_holdem_metrics("Why.");
    assert_eq!(
        omaha.inputs.main_panel_items,
        [Cards, ToCall, PotOdds, Pot, EffectiveStack, BetShare, Spr, M]
    );
    let [before, after] =
        [&holdem, &omaha].map(|view| OverlayRenderer::new().render_view(view).sprites.len());
    assert_eq!(after, before + 1);
    assert_eq!(OverlayView::default().without_holdem_metrics("Why."), OverlayView::default());
}

const SITE_RULE: &str = "ACR forbids live odds: statistics only";
const TABLE_SIZES: [(u32, u32); 4] = [(490, 338), (640, 442), (1090, 900), (3840, 2160)];

#[test]
fn site_rule_adds_one_sprite_that_covers_nothing_and_does_not_move_during_a_hand() {
    let renderer = OverlayRenderer::new();
    // Nine seats in the smallest window can leave no free space, and the line is then omitted.
    let cases = [2, 6, 9].into_iter().flat_map(|seats| TABLE_SIZES.map(|size| (seats, size)));
    for (seats, size) in cases.filter(|&case| case != (9, TABLE_SIZES[0])) {
        let geometry = create_geometry(seats, size);
        let observing =
            modify_table(create_table(seats), |table| table.hero_seat = Field::Read(None));
        let views = [
            create_view(&create_table(seats), &geometry, None, &load_settings()).without_equity(),
            create_view(&observing, &geometry, None, &load_settings()).without_equity(),
            OverlayView::from_statistics(
                &create_players(seats),
                load_settings().create_context(&geometry),
            ),
        ];
        let [playing, observing, _] = views.map(|view| {
            let panels = renderer.render_view(&view).sprites;
            let scene = renderer.render_view(&view.with_site_rule(SITE_RULE));
            assert_clear(&scene, &geometry, SITE_RULE);
            assert_eq!(scene.sprites.len(), panels.len() + 1, "{seats} seats, {size:?}");
            assert!(scene.sprites.starts_with(&panels));
            scene.sprites[panels.len()].get_bounds()
        });
        assert_eq!(playing, observing);
    }
}

#[test]
fn seat_prompt_has_a_reachable_button_for_each_answer() {
    let renderer = OverlayRenderer::new();
    for (seats, size) in (2..=10).flat_map(|seats| TABLE_SIZES.map(|size| (seats, size))) {
        let geometry = create_geometry(seats, size);
        for offers_varies in [false, true] {
            let view = OverlayView::from_seat_prompt(
                load_settings().create_context(&geometry),
                offers_varies,
            );
            assert!(view.takes_clicks());
            let scene = renderer.render_view(&view.with_site_rule(SITE_RULE));
            let centres = scene.sprites.iter().map(|sprite| sprite.get_bounds().centre());
            let answers: Vec<_> =
                centres.filter_map(|centre| scene.find_seat_answer(centre)).collect();
            let expected =
                (0..seats).map(SeatAnswer::Seat).chain(offers_varies.then_some(SeatAnswer::Varies));
            assert_eq!(answers, Vec::from_iter(expected), "{size:?}");
            assert_eq!(scene.sprites.len(), answers.len() + 2, "the question and the site rule");
            for &(answer, rect) in &scene.seat_buttons {
                if let SeatAnswer::Seat(index) = answer {
                    assert_eq!(
                        find_nearest_plate(&geometry, |plate| plate.distance_to(rect.centre())),
                        Some(index)
                    );
                }
            }
        }
    }
}
