//! The effect of the pointer on an arrangement, and on the positions of the sprites.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fixtures::*;
use crate::scene::Handle;
use crate::settings::{Arrangement, SeatCount, SeatPanelItem};
use crate::toolbar::Button;
use crate::{OverlayGeometry, OverlayRenderer, OverlayView, PanelId, PressAction, Scene};
use drawing::{Point, Rect};

struct ArrangingFixture {
    settings: Settings,
    geometry: OverlayGeometry,
    renderer: OverlayRenderer,
}

impl ArrangingFixture {
    fn new(size: (u32, u32)) -> Self {
        Self {
            settings: load_settings(),
            geometry: create_geometry(6, size),
            renderer: OverlayRenderer::new(),
        }
    }

    fn render(&self) -> (OverlayView, Scene) {
        let view = create_view(&create_table(6), &self.geometry, Some(&ODDS), &self.settings);
        let view = view.with_toolbar(&self.settings.overlay, false);
        let scene = self.renderer.render_view(&view);
        (view, scene)
    }

    fn locate_handle(&self, handle: Handle) -> Rect {
        self.render().1.handles.into_iter().find(|(candidate, _)| *candidate == handle).unwrap().1
    }

    fn drag(&mut self, handle: Handle, offset: Point) -> Arrangement {
        let (view, scene) = self.render();
        let start = self.locate_handle(handle).centre();
        let arrangement = match PressAction::from_point(start, &view, &scene) {
            Some(PressAction::Drag(drag)) => drag.release_at(start + offset),
            Some(PressAction::Change(arrangement)) => arrangement,
            _ => panic!("nothing to change at {handle:?}"),
        };
        self.settings.overlay.arranged.insert(SeatCount(6), arrangement.clone());
        arrangement
    }
}

#[test]
fn dragged_seat_panel_follows_the_pointer_and_keeps_its_offset_after_a_resize() {
    let mut fixture = ArrangingFixture::new((1090, 900));
    let seat_panel = Handle::Body(PanelId::Seat(2));
    let locate_others = |fixture: &ArrangingFixture| {
        [PanelId::Main, PanelId::Seat(4)].map(|target| fixture.locate_handle(Handle::Body(target)))
    };
    let before = fixture.locate_handle(seat_panel);
    let others_before = locate_others(&fixture);
    let offset = Point::new(30.0, -150.0);
    fixture.drag(seat_panel, offset);
    assert!(
        fixture.locate_handle(seat_panel).top_left().distance_to(before.top_left() + offset) < 1.5
    );
    assert_eq!(locate_others(&fixture), others_before);

    let measure_offset = |fixture: &ArrangingFixture| {
        (fixture.locate_handle(seat_panel).centre() - fixture.geometry.plates[2].centre())
            * (1.0 / fixture.geometry.scale)
    };
    let small = measure_offset(&fixture);
    fixture.geometry = create_geometry(6, (2560, 1400));
    assert!(measure_offset(&fixture).distance_to(small) < 2.0);
    assert_eq!(fixture.settings.overlay.get_arrangement(9), Arrangement::default());
}

#[test]
fn grip_resizes_and_click_changes_the_shape() {
    let mut fixture = ArrangingFixture::new((1090, 900));
    let main_panel = Handle::Body(PanelId::Main);
    let before = fixture.locate_handle(main_panel);
    fixture.drag(Handle::Grip(PanelId::Main), Point::new(before.width(), before.height()) * -0.2);
    let after = fixture.locate_handle(main_panel);
    assert!(after.top_left().distance_to(before.top_left()) < 2.0);
    assert!((after.width() / before.width() - 0.8).abs() < 0.02, "{before:?} {after:?}");

    let shapes =
        [(); 7].map(|()| fixture.drag(main_panel, Point::new(1.0, 1.0)).main_panel.unwrap().shape);
    assert!(shapes[0] == shapes[6] && !shapes[1..6].contains(&shapes[0]), "{shapes:?}");
}

#[test]
fn toolbar_button_toggles_its_item() {
    let mut fixture = ArrangingFixture::new((490, 338));
    let button = Handle::Button(Button::SeatPanelItem(SeatPanelItem::Hands));
    let mut has_hands = || {
        fixture
            .drag(button, Point::default())
            .seat_panel_items
            .unwrap()
            .contains(&SeatPanelItem::Hands)
    };
    assert_eq!([has_hands(), has_hands()], [false, true]);
}

#[test]
fn every_button_can_be_reached_at_the_smallest_table() {
    for seats in [2, 6, 9] {
        let view = create_view(
            &create_table(seats),
            &create_geometry(seats, (490, 338)),
            None,
            &load_settings(),
        );
        let scene =
            OverlayRenderer::new().render_view(&view.with_toolbar(&load_settings().overlay, false));
        let buttons =
            scene.handles.iter().filter(|(target, _)| matches!(target, Handle::Button(_)));
        let hidden = buttons
            .clone()
            .filter(|(target, rect)| scene.find_handle_at(rect.centre()) != Some(*target));
        assert_eq!((buttons.count(), hidden.collect::<Vec<_>>()), (29, vec![]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn dragging_keeps_every_panel_inside_the_frame(
        drags in prop::collection::vec((0..7usize, any::<bool>(), -3000.0..3000.0f32, -3000.0..3000.0f32), 1..4),
    ) {
        let mut fixture = ArrangingFixture::new((953, 657));
        let frame = Rect::new(0.0, 0.0, 953.0, 657.0);
        for (index, is_resizing, x, y) in drags {
            let item = if index == 6 { PanelId::Main } else { PanelId::Seat(index) };
            fixture.drag(if is_resizing { Handle::Grip(item) } else { Handle::Body(item) }, Point::new(x, y));
            let sprites = fixture.render().1.sprites;
            prop_assert!(sprites.iter().all(|sprite| frame.contains_rect(sprite.get_bounds())));
            prop_assert_eq!(sprites.iter().filter(|sprite| sprite.panel_id.is_some()).count(), 7);
        }
    }
}
