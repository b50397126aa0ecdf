//! A table, its geometry and its players, for the tests of content, layout and pixels.

use serde::Deserialize;

use drawing::{Point, Rect};
use history::stats::{Stat, StatCounts};
use overlay::settings::{ClientLayout, OverlaySettings};
use overlay::{
    OverlayGeometry, OverlayRenderer, OverlayView, PanelId, Scene, SeatStats, Sprite, ViewContext,
};
use poker::equity::Odds;
use poker::position::Lineup;
use poker::{Amount, Blinds, Card, Field, Seat, SeatState, Table};
use tracker::metrics::ObservedStakes;

pub const ODDS: Odds = Odds { win: 0.5208, tie: 0.0217, equity: 0.5316, stderr: 0.0, exact: true };

/// The sections of `railbird.toml` that the overlay uses.
#[derive(Clone, Deserialize)]
pub struct Settings {
    pub overlay: OverlaySettings,
    pub client: ClientLayout,
}

impl Settings {
    pub fn create_context(&self, geometry: &OverlayGeometry) -> ViewContext<'_> {
        ViewContext { geometry: geometry.clone(), settings: &self.overlay, client: &self.client }
    }
}

pub fn load_settings() -> Settings {
    toml::from_str(include_str!("../../../../config/railbird.toml")).unwrap()
}

pub fn modify_table(mut table: Table, change: impl FnOnce(&mut Table)) -> Table {
    change(&mut table);
    table
}

pub fn to_amount(count: u64) -> Amount {
    Amount::from_hundredths(100 * count)
}

/// Hero, in seat 0, has a flush draw and faces a bet of 700 from seat 1, who has the button.
pub fn create_table(seats: usize) -> Table {
    let seat = |state, stack, bet| {
        Seat::new(
            Field::Read(state),
            Field::Read(Some(to_amount(stack))),
            Field::Read(to_amount(bet)),
            Field::Read(None),
        )
    };
    let mut table = Table {
        hero_seat: Field::Read(Some(0)),
        hero_turn: Field::Read(true),
        board: Field::Read(Card::parse_list("9h 5d Td 9c").unwrap()),
        pot: Field::Read(Some(to_amount(1550))),
        dealer: Field::Read(Some(1)),
        seats: vec![seat(SeatState::InHand, 2433, 0), seat(SeatState::InHand, 24_678, 700)],
        ..Table::default()
    };
    table.seats[0].cards = Field::Read(Card::parse_list("Ad Qd").unwrap().try_into().ok());
    table.seats.resize(seats, seat(SeatState::NoCards, 9000, 0));
    table.set_positions(Lineup::from_table(&table).as_ref());
    table
}

/// A client window with plates spaced evenly around the felt, and cards above each plate.
pub fn create_geometry(seats: usize, (width, height): (u32, u32)) -> OverlayGeometry {
    let corner = Point::new(width as f32, height as f32);
    let scale = (corner.x / 1393.0).min(corner.y / 960.0);
    let centre = corner * 0.5 - Point::new(0.0, 58.0 * scale);
    let to_frame = |rect: Rect| rect.scale(scale).translate(centre);
    let plates = (0..seats).map(|seat| {
        let (sin, cos) = (std::f32::consts::TAU * seat as f32 / seats as f32).sin_cos();
        Rect::from_centre(Point::new(-550.0 * sin, 288.0 * cos), 262.0, 80.0)
    });
    let cards =
        plates.clone().map(|plate| Rect { top: plate.top - 76.0, ..plate }.inflate(-36.0, 0.0));
    let middle = [Rect::new(-420.0, -150.0, 420.0, 150.0), Rect::new(-230.0, -230.0, 230.0, 230.0)];
    let actions = Rect::new(-695.0, -210.0, 0.0, 0.0).scale(scale).translate(corner);
    OverlayGeometry {
        size: (width, height),
        centre,
        scale,
        plates: plates.map(to_frame).collect(),
        keep_clear: cards.chain(middle).map(to_frame).chain([actions]).collect(),
    }
}

/// The stakes of a tournament at 100/200 with an ante of 25.
pub fn create_stakes() -> ObservedStakes {
    ObservedStakes::new(
        Some(Blinds { small: to_amount(100), big: to_amount(200), ante: to_amount(25) }),
        true,
    )
}

/// Creates a player for each seat. Later seats have more hands, and odd seats have a note.
pub fn create_players(seats: usize) -> Vec<Option<SeatStats>> {
    let player = |seat: u32| {
        let mut counts = StatCounts::default();
        counts.hands = 12 * 2_u32.pow(seat) + 31 * seat;
        for (stat, rarity) in Stat::ALL.into_iter().zip([1, 1, 3, 12, 6, 9, 12, 12, 2, 4, 14]) {
            let opportunities = counts.hands / rarity;
            counts = counts.with_pair(
                stat,
                [opportunities * (9 + (seat * 7 + rarity * 11) % 40) / 100, opportunities],
            );
        }
        let note =
            (seat % 2 == 1).then(|| "Überbets the river with air; never folds a pair".into());
        Some(SeatStats { name: format!("Player_{seat}"), counts, note })
    };
    (0..seats as u32).map(player).collect()
}

pub fn create_view(
    table: &Table,
    geometry: &OverlayGeometry,
    odds: Option<&Odds>,
    settings: &Settings,
) -> OverlayView {
    OverlayView::from_table(table, &create_stakes(), odds, settings.create_context(geometry))
        .with_statistics(&create_players(geometry.plates.len()))
}

pub fn render_table(
    table: &Table,
    geometry: &OverlayGeometry,
    odds: Option<&Odds>,
    settings: &Settings,
) -> Scene {
    OverlayRenderer::new().render_view(&create_view(table, geometry, odds, settings))
}

pub fn find_sprite(scene: &Scene, panel_id: PanelId) -> &Sprite {
    scene.sprites.iter().find(|sprite| sprite.panel_id == Some(panel_id)).unwrap()
}

/// Returns the index of the plate for which `measure_distance` is smallest.
pub fn find_nearest_plate(
    geometry: &OverlayGeometry,
    measure_distance: impl Fn(Rect) -> f32,
) -> Option<usize> {
    let distances = geometry.plates.iter().map(|&plate| measure_distance(plate)).enumerate();
    distances.min_by(|left, right| left.1.total_cmp(&right.1)).map(|(index, _)| index)
}

/// Asserts that each sprite is inside the frame and overlaps no other sprite, plate or reserved
/// region, and that each seat panel is nearest to its own plate.
pub fn assert_clear(scene: &Scene, geometry: &OverlayGeometry, name: &str) {
    let frame = geometry.get_frame_rect();
    let mut occupied = [&geometry.plates[..], &geometry.keep_clear].concat();
    for sprite in &scene.sprites {
        let rect = sprite.get_bounds();
        assert_eq!(frame.union(rect), frame, "{name}: {rect:?} leaves the frame");
        assert_eq!(occupied.iter().find(|region| region.overlaps(rect)), None, "{name}: {rect:?}");
        occupied.push(rect);
        if let Some(PanelId::Seat(seat)) = sprite.panel_id {
            let by_edge = find_nearest_plate(geometry, |plate| plate.distance_to(rect.centre()));
            let by_centre =
                find_nearest_plate(geometry, |plate| plate.centre().distance_to(rect.centre()));
            assert_eq!([by_edge, by_centre], [Some(seat); 2], "{name}: the nearest plate");
        }
    }
}
