//! The position of a table's parts in a frame, for the overlay.

use std::f32::consts::TAU;

use crate::detection::generic::ring::Ring;
use crate::detection::generic::seats;
use crate::profile::{Layout, Profiles};
use crate::recognition::action_buttons;
use crate::recognition::table_image::TableImage;
use vision::{Point, Rect, Viewport};

/// The ellipse through the plates of the built-in layouts, in table units. An exponent of 1 is a
/// true ellipse, and a lower one has straighter sides.
const RING_RADII: Point = Point::new(548.0, 288.0);
const RING_EXPONENT: f32 = 0.8;

/// All points and rectangles are in the frame's pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableGeometry {
    /// The frame's width and height.
    pub size: (u32, u32),
    /// The centre of the felt.
    pub centre: Point,
    /// Pixels for each table unit. In table units, the felt is about 1000 wide and 490 high.
    pub scale: f32,
    /// Each seat's plate with its avatar, for empty seats too.
    pub plates: Vec<Rect>,
    /// The regions in which a card, an amount, the dealer button or an action button can appear.
    /// With a profile, they do not depend on the hand in play.
    pub keep_clear: Vec<Rect>,
    /// The possible centres of each seat's stack. The name is above the stack.
    pub stacks: Vec<Vec<Point>>,
    /// The height of a stack's digits.
    pub digit_height: f32,
    /// The name of the fitted skin; empty if there is none.
    pub skin: String,
}

impl TableGeometry {
    pub(super) fn new(image: TableImage, layout: &Layout) -> Self {
        let (viewport, skin) = (image.viewport, image.skin);
        let per_seat = layout.seats.iter().flat_map(|regions| {
            // A search zone is far larger than the cards in it, so only hero's is kept clear in
            // full.
            let usual = image.get_hole_cards_area(regions.plate);
            let is_first = layout.seats.first() == Some(regions);
            let is_elsewhere = |zone: &Rect| !usual.contains(zone.centre());
            let cards =
                regions.cards.filter(|zone| is_first || is_elsewhere(zone)).unwrap_or(usual);
            [
                cards,
                regions.backs.unwrap_or(cards),
                image.get_plate_area(regions.plate),
                regions.bet,
            ]
        });
        let felt = &skin.felt;
        let band = |&[across, down]: &[f32; 2]| {
            Rect::from_centre(felt.centre, across * felt.size.x, down * felt.size.y)
        };
        let shared = [skin.cards.board, skin.labels.pot, action_buttons::get_controls_area(image)];
        let zones = per_seat.chain(felt.busy_size.iter().map(band)).chain(shared);
        Self {
            size: (viewport.frame.width(), viewport.frame.height()),
            centre: viewport.origin,
            scale: viewport.scale,
            plates: layout
                .seats
                .iter()
                .map(|regions| viewport.to_frame(image.get_plate_area(regions.plate)))
                .collect(),
            keep_clear: zones.map(|zone| viewport.to_frame(zone)).collect(),
            stacks: (layout.seats.iter())
                .map(|regions| {
                    image
                        .iter_stack_centres(regions)
                        .map(|centre| viewport.point_to_frame(centre))
                        .collect()
                })
                .collect(),
            digit_height: skin.stack_font.keys.digit_height * viewport.scale,
            skin: skin.name.clone(),
        }
    }

    /// The expected geometry of a table with `seats` seats in a window of `size`, without a frame.
    ///
    /// `area` is the rectangle that the client centres and fits into its window: left, top, right
    /// and bottom in table units. The regions are those of the pinned skin, or else of the default
    /// skin.
    pub fn from_window_size(
        size: (u32, u32),
        seats: usize,
        area: [f32; 4],
        profiles: &Profiles,
    ) -> Self {
        let area = Rect::new(area[0], area[1], area[2], area[3]);
        let corner = Point::new(size.0 as f32, size.1 as f32);
        let scale = (corner.x / area.width()).min(corner.y / area.height());
        let centre = corner * 0.5 - area.centre() * scale;
        let mut geometry = Self { size, centre, scale, ..Self::default() };
        let skins = &profiles.skins;
        let Some(skin) = skins.iter().find(|skin| skin.name == "default").or(skins.first()) else {
            return geometry;
        };
        let fits = |layout: &&Layout| layout.family == skin.family && layout.seats.len() == seats;
        let positions = match profiles.layouts.iter().find(fits) {
            Some(layout) => layout.seats.iter().map(|seat| (seat.plate, Some(seat.bet))).collect(),
            None => {
                Vec::from_iter((0..seats).map(|seat| (compute_even_position(seat, seats), None)))
            }
        };
        let to_frame = |zone: Rect| zone.scale(scale).translate(centre);
        let (felt, controls) = (&skin.felt, skin.action_buttons.controls_size * scale);
        for (position, bet) in positions {
            let plate = Rect::from_centre(position, skin.plate.size.x, skin.plate.size.y);
            geometry.plates.push(to_frame(plate));
            let zones = [plate, skin.cards.hole.translate(position)].into_iter().chain(bet);
            geometry.keep_clear.extend(zones.map(to_frame));
        }
        let bands = (felt.busy_size.iter()).map(|[across, down]| {
            Rect::from_centre(felt.centre, across * felt.size.x, down * felt.size.y)
        });
        let buttons = Rect::new(corner.x - controls.x, corner.y - controls.y, corner.x, corner.y);
        geometry.keep_clear.extend(bands.map(to_frame).chain([buttons]));
        geometry
    }

    /// For a table to which no profile is fitted.
    pub(crate) fn from_ring(viewport: Viewport, ring: &Ring) -> Self {
        let plates: Vec<Rect> =
            ring.seats.iter().map(|seat| viewport.to_frame(seats::extent(seat, ring))).collect();
        Self {
            size: (viewport.frame.width(), viewport.frame.height()),
            centre: viewport.origin,
            scale: viewport.scale,
            keep_clear: plates.iter().copied().reduce(Rect::union).into_iter().collect(),
            plates,
            stacks: ring
                .seats
                .iter()
                .map(|seat| vec![viewport.point_to_frame(seat.centre)])
                .collect(),
            digit_height: ring.digit_height * viewport.scale,
            skin: String::new(),
        }
    }
}

/// The plate of a seat at a table that has no layout, clockwise from the bottom.
fn compute_even_position(seat: usize, seats: usize) -> Point {
    let (sin, cos) = (TAU * seat as f32 / seats as f32).sin_cos();
    let bent = |value: f32| value.abs().powf(RING_EXPONENT).copysign(value);
    Point::new(-RING_RADII.x * bent(sin), RING_RADII.y * bent(cos))
}
