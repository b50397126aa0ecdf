//! The positions of the sprites.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fixtures::*;
use crate::{OverlayGeometry, OverlayRenderer};
use drawing::{Point, Rect};
use poker::{Field, Table};

#[test]
fn every_panel_fits_at_any_table_size() {
    let sizes = [(640, 442), (953, 657), (1090, 900), (700, 1200), (2560, 1080), (3840, 2160)];
    let mut crowded = Vec::new();
    for (seats, size) in (2..=10).flat_map(|seats| sizes.map(|size| (seats, size))) {
        for has_equity in [true, false] {
            let name = format!("{seats} seats, {size:?}, equity: {has_equity}");
            let geometry = create_geometry(seats, size);
            let view = create_view(&create_table(seats), &geometry, Some(&ODDS), &load_settings());
            let scene = OverlayRenderer::new().render_view(&if has_equity {
                view
            } else {
                view.without_equity()
            });
            assert_clear(&scene, &geometry, &name);
            // Ten seats in a narrow window can leave no space for one seat panel.
            let omitted_count = usize::from(seats == 10 && size.0 <= 700);
            crowded.extend((scene.sprites.len() + omitted_count <= seats).then_some(name));
        }
    }
    assert_eq!(crowded, Vec::<String>::new());
}

#[test]
fn main_panel_does_not_move_during_a_hand() {
    let geometry = create_geometry(6, (953, 657));
    let get_panel_bounds = |table: &Table, odds| {
        render_table(table, &geometry, odds, &load_settings()).sprites[0].get_bounds()
    };
    let expected = get_panel_bounds(&create_table(6), Some(&ODDS));
    assert_eq!(get_panel_bounds(&create_table(6), None), expected);
    assert_eq!(
        get_panel_bounds(
            &modify_table(create_table(6), |table| table.hero_turn = Field::Read(false)),
            None
        ),
        expected
    );
    assert_eq!(get_panel_bounds(&Table::default(), None), expected);
    let compact = get_panel_bounds(
        &modify_table(create_table(6), |table| table.hero_seat = Field::Read(None)),
        None,
    );
    assert_eq!(expected.union(compact), expected);
}

#[test]
fn nothing_is_drawn_without_free_space() {
    let mut full = create_geometry(6, (953, 657));
    full.keep_clear.push(Rect::new(0.0, 0.0, 953.0, 657.0));
    for geometry in [full, OverlayGeometry::default(), create_geometry(6, (1, 1))] {
        assert_eq!(
            render_table(&create_table(6), &geometry, Some(&ODDS), &load_settings()).sprites,
            []
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_sprite_overlaps_arbitrary_obstacles(
        seats in 2..=10usize,
        size in (200..2000u32, 200..1400u32),
        obstacles in prop::collection::vec((0.0..1.0f32, 0.0..1.0f32, 1.0..300.0f32), 0..12),
        bet in 1..10_000_000_000u64,
    ) {
        let mut geometry = create_geometry(seats, size);
        geometry.keep_clear.extend(obstacles.into_iter().map(|(x, y, side)| {
            Rect::from_centre(Point::new(x * size.0 as f32, y * size.1 as f32), side, side / 2.0)
        }));
        let mut table = create_table(seats);
        table.seats.iter_mut().for_each(|seat| seat.bet = Field::Read(to_amount(bet)));
        assert_clear(&render_table(&table, &geometry, Some(&ODDS), &load_settings()), &geometry, "cluttered");
    }
}
