//! The draggable handles over the frame, and how a drag edits the profiles.

use egui::{Pos2, Rect, Vec2, vec2};

use super::documents::{Documents, KeyPath};
use super::seats;
use super::transform::{Transform, to_egui_rect};
use reader::profile::Kind;
use reader::profile::regions::Anchor;

/// The sections of a deck whose zones lie on a card.
pub(super) const CARD_SECTIONS: [&str; 2] = ["board", "hole"];
/// A card's height, in card widths.
const CARD_ASPECT: f32 = 1.4;
/// The step of a zone on a card, in card widths. Other handles move by whole units.
const CARD_STEP: f32 = 0.005;
/// A drag that changes the felt's height by less than this, in table units, does not edit the skin.
const MIN_FELT_CHANGE: f32 = 0.25;
/// The minimum width and height of a handle, in steps.
const MIN_SIZE_IN_STEPS: f32 = 8.0;

/// The size keys that have a handle, each with the key of its centre.
const DRAWN_SIZES: [(&str, Option<&str>); 3] = [
    ("plate.size", None),
    ("plate.stack_size", Some("plate.stacks")),
    ("labels.chips_size", Some("labels.pile")),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum HandleId {
    /// A position, a zone or a colour range in a profile.
    Value(KeyPath),
    /// Where the table is in the frame, and the felt's height.
    Felt,
    /// The outline of one of [`CARD_SECTIONS`]. It only shows where a deck's zones fall, and is not saved.
    Card(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Zone,
    Point,
    /// A box that stays centred.
    Size,
    Oval,
}

#[derive(Clone, Debug)]
pub(super) struct Handle {
    pub id: HandleId,
    pub shape: Shape,
    /// From the handle's units to frame pixels.
    pub transform: Transform,
    /// In the handle's units. For a point, only its centre counts.
    rect: Rect,
    /// The bounds that `rect` must stay within.
    limits: Rect,
    /// The smallest move, in the handle's units.
    pub step: f32,
}

/// Which of the left, top, right and bottom edges a drag moves.
pub(super) type Edges = [bool; 4];
pub(super) const ALL_EDGES: Edges = [true; 4];

impl Handle {
    pub fn name(&self) -> String {
        match &self.id {
            HandleId::Value(key) => key.to_string(),
            HandleId::Felt => "felt".into(),
            HandleId::Card(index) => format!("{} card", CARD_SECTIONS[*index]),
        }
    }

    pub fn to_frame_rect(&self) -> Rect {
        self.transform.apply_to_rect(self.rect)
    }

    /// Returns a copy with `edges` moved by `by`, rounded to whole steps and clamped to `limits`.
    pub fn apply_drag(&self, edges: Edges, by: Vec2) -> Self {
        let mut rect = self.rect;
        for axis in [0, 1] {
            let (low, high) = (self.rect.min[axis], self.rect.max[axis]);
            let (floor, ceiling) = (self.limits.min[axis] - low, self.limits.max[axis] - high);
            let by = (by[axis] / self.step).round() * self.step;
            let max_shrink = (high - low - MIN_SIZE_IN_STEPS * self.step).max(0.0);
            let (lower, upper) = match (self.shape, edges[axis], edges[axis + 2]) {
                (_, false, false) | (Shape::Size, true, true) | (Shape::Point, false, true) => {
                    (0.0, 0.0)
                }
                (Shape::Size, true, _) => (by.min(max_shrink / 2.0), -by.min(max_shrink / 2.0)),
                (Shape::Size, _, true) => (-by.max(-max_shrink / 2.0), by.max(-max_shrink / 2.0)),
                (_, true, true) => (by.max(floor).min(ceiling), by.max(floor).min(ceiling)),
                (_, true, false) => (by.max(floor).min(max_shrink), 0.0),
                (_, false, true) => (0.0, by.max(-max_shrink).min(ceiling)),
            };
            (rect.min[axis], rect.max[axis]) = (low + lower, high + upper);
        }
        Self { rect, ..self.clone() }
    }
}

/// The state from which handles are built, and which dragging edits.
pub(super) struct EditModel {
    pub documents: Documents,
    /// From table units to the frame's pixels.
    pub table: Transform,
    /// From card widths to table units, for each of [`CARD_SECTIONS`].
    pub cards: [Transform; 2],
}

impl EditModel {
    /// Builds the handles of the felt and of every position and zone in the profile of `kind`.
    pub fn build_handles(&self, kind: Kind) -> Vec<Handle> {
        let mut handles = Vec::from_iter(self.build_felt_handle());
        handles.extend(
            self.documents
                .find_number_arrays(&KeyPath::root(kind))
                .iter()
                .flat_map(|key| self.build_handles_for_key(key)),
        );
        if kind == Kind::Deck {
            handles.extend(self.cards.iter().enumerate().map(|(index, card)| {
                let rect =
                    card.apply_to_rect(Rect::from_min_size(Pos2::ZERO, vec2(1.0, CARD_ASPECT)));
                create_unbounded_handle(HandleId::Card(index), Shape::Zone, self.table, rect)
            }));
        }
        handles
    }

    /// The felt's box in table units.
    fn get_felt_rect(&self) -> Option<Rect> {
        let pair = |key| self.documents.get_numbers::<2>(&KeyPath::new(Kind::Skin, key));
        Some(Rect::from_center_size(pair("felt.centre")?.into(), pair("felt.size")?.into()))
    }

    fn build_felt_handle(&self) -> Option<Handle> {
        Some(create_unbounded_handle(
            HandleId::Felt,
            Shape::Oval,
            Transform::IDENTITY,
            self.table.apply_to_rect(self.get_felt_rect()?),
        ))
    }

    /// Builds one handle for each position at which `key` applies.
    fn build_handles_for_key(&self, key: &KeyPath) -> Vec<Handle> {
        let Some((anchor, shape, rect)) = self.resolve_geometry(key) else { return Vec::new() };
        let transforms = match anchor {
            Anchor::Table | Anchor::Window => vec![Transform::IDENTITY],
            Anchor::Plate => (0..seats::count_seats(&self.documents))
                .filter_map(|seat| self.find_origin_at_seat(key, rect, seat))
                .map(|origin| Transform { origin, scale: 1.0 })
                .collect(),
            Anchor::Card => {
                vec![self.cards[usize::from(key.to_dotted_name().starts_with(CARD_SECTIONS[1]))]]
            }
        };
        let step = if anchor == Anchor::Card { CARD_STEP } else { 1.0 };
        let (mut limits, id) = (to_egui_rect(anchor.limits()), HandleId::Value(key.clone()));
        if let Some(seat) = seats::find_seat_of_plate(&self.documents, key) {
            // The plate stops where one of its zones would leave the table.
            let seat_bounds = seats::compute_bounds(&self.documents, seat).union(rect);
            limits.min += rect.min - seat_bounds.min;
            limits.max += rect.max - seat_bounds.max;
        }
        let handle = |transform| Handle { id: id.clone(), shape, transform, rect, limits, step };
        transforms.into_iter().map(|transform| handle(self.table.compose(transform))).collect()
    }

    /// Returns the origin of the skin's `rect` at `key` for `seat`, or `None` if the seat overrides it.
    fn find_origin_at_seat(&self, key: &KeyPath, rect: Rect, seat: usize) -> Option<Pos2> {
        let is_stated = |name| self.documents.get(&seats::seat_key(seat).child(name)).is_some();
        match (key.to_dotted_name().as_str(), seats::get_point(&self.documents, seat, "stack")) {
            ("plate.stack_size", Some(stack)) => Some(stack - rect.center().to_vec2()),
            ("plate.stacks", Some(_)) => None,
            ("cards.hole", _) if is_stated("cards") => None,
            ("cards.hole_bare", _) if is_stated("backs") => None,
            _ => seats::get_point(&self.documents, seat, "plate"),
        }
    }

    fn resolve_geometry(&self, key: &KeyPath) -> Option<(Anchor, Shape, Rect)> {
        let dotted = key.to_dotted_name();
        if let Some((_, centre)) = DRAWN_SIZES.iter().find(|(size, _)| *size == dotted) {
            let anchor =
                centre.map_or(Some(Anchor::Plate), |centre| Anchor::from_key(key.kind, centre))?;
            let centres = centre
                .map(|centre| self.documents.find_number_arrays(&KeyPath::new(key.kind, centre)));
            let centre =
                centres.iter().flatten().find_map(|key| self.documents.get_numbers::<2>(key));
            let size = self.documents.get_numbers::<2>(key)?;
            let rect = Rect::from_center_size(centre.unwrap_or_default().into(), size.into());
            return Some((anchor, Shape::Size, rect));
        }
        let anchor = Anchor::from_key(key.kind, &dotted)?;
        match (self.documents.get_numbers::<2>(key), self.documents.get_numbers(key)) {
            (Some(point), _) => {
                let plate =
                    self.documents.get_numbers::<2>(&KeyPath::new(Kind::Skin, "plate.size"));
                let body = plate.filter(|_| dotted == "seats.plate").unwrap_or_default();
                Some((anchor, Shape::Point, Rect::from_center_size(point.into(), body.into())))
            }
            (_, Some([left, top, right, bottom])) => {
                Some((anchor, Shape::Zone, Rect::from_x_y_ranges(left..=right, top..=bottom)))
            }
            _ => None,
        }
    }

    pub fn write_handle(&mut self, handle: &Handle) {
        let (Rect { min, max }, centre, size) =
            (handle.rect, handle.rect.center(), handle.rect.size());
        match (&handle.id, handle.shape) {
            (HandleId::Value(key), Shape::Point) => {
                match seats::find_seat_of_plate(&self.documents, key) {
                    Some(seat) => seats::move_plate(&mut self.documents, seat, centre),
                    None => self.documents.set_numbers(key, &[centre.x, centre.y]),
                }
            }
            (HandleId::Value(key), Shape::Size) => {
                self.documents.set_numbers(key, &[size.x, size.y])
            }
            (HandleId::Value(key), _) => {
                self.documents.set_numbers(key, &[min.x, min.y, max.x, max.y])
            }
            (HandleId::Card(index), _) => {
                self.cards[*index] = Transform { origin: min, scale: size.x }
            }
            (HandleId::Felt, _) => self.fit_felt(handle.rect),
        }
    }

    /// The felt's width defines the table unit, so a drag changes the scale and only the felt's height.
    fn fit_felt(&mut self, in_frame: Rect) {
        let Some(oval) = self.get_felt_rect() else { return };
        let scale = in_frame.width() / oval.width();
        self.table =
            Transform { origin: in_frame.center() - oval.center().to_vec2() * scale, scale };
        let height = in_frame.height() / scale;
        if (height - oval.height()).abs() > MIN_FELT_CHANGE {
            let size = [oval.width(), (2.0 * height).round() / 2.0];
            self.documents.set_numbers(&KeyPath::new(Kind::Skin, "felt.size"), &size);
        }
    }
}

/// Whether the array at `key` has a handle.
pub(super) fn is_drawn(key: &KeyPath) -> bool {
    let dotted = key.to_dotted_name();
    Anchor::from_key(key.kind, &dotted).is_some()
        || DRAWN_SIZES.iter().any(|(size, _)| *size == dotted)
}

fn create_unbounded_handle(id: HandleId, shape: Shape, transform: Transform, rect: Rect) -> Handle {
    Handle { id, shape, transform, rect, limits: Rect::EVERYTHING, step: 1.0 }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_plate_drags_its_seats_zones_along_and_keeps_them_on_the_table() {
        let layout = "seats = [
            { plate = [1, 300], bet = [10, 0, 20, 9] },
            { plate = [-500, 0], chips = [-300, 5], bet = [-290, -10, -190, 20] },
        ]";
        let after_drag = |by| {
            let documents = Documents(["", layout, ""].map(|text| text.parse().unwrap()));
            let (table, cards) = (Transform::IDENTITY, [Transform::IDENTITY; 2]);
            let mut model = EditModel { documents, table, cards };
            let plate = model.build_handles_for_key(&seats::seat_key(1).child("plate")).remove(0);
            // A drag is written in every pass, each time from the handle as it was at the press.
            model.write_handle(&plate.apply_drag(ALL_EDGES, vec2(3.0, 3.0)));
            model.write_handle(&plate.apply_drag(ALL_EDGES, by));
            model.documents.0[1].to_string()
        };
        let with_seat = |coordinates| {
            layout.replace("[-500, 0], chips = [-300, 5], bet = [-290, -10, -190, 20]", coordinates)
        };
        assert_eq!(
            after_drag(vec2(10.0, -20.0)).trim_end(),
            with_seat("[-490, -20], chips = [-290, -15], bet = [-280, -30, -180, 0]")
        );
        assert_eq!(
            after_drag(vec2(5000.0, 0.0)).trim_end(),
            with_seat("[590, 0], chips = [790, 5], bet = [800, -10, 900, 20]")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_drag_inverts_a_zone_or_moves_it_off_the_table(
            edges: [bool; 4],
            by in [-3000.0..3000.0_f32, -3000.0..3000.0],
        ) {
            let rect = Rect::from_x_y_ranges(-138.0..=142.0, -128.0..=-100.0);
            let limits = to_egui_rect(Anchor::Table.limits());
            let zone = Handle { limits, ..create_unbounded_handle(HandleId::Felt, Shape::Zone, Transform::IDENTITY, rect) };
            let dragged = zone.apply_drag(edges, by.into()).rect;
            prop_assert!(dragged.size().min_elem() >= MIN_SIZE_IN_STEPS && limits.contains_rect(dragged));
            prop_assert!(edges != ALL_EDGES || dragged.size() == rect.size());

            let resized = Handle { shape: Shape::Size, ..zone }.apply_drag(edges, by.into()).rect;
            prop_assert!(resized.center() == rect.center() && resized.size().min_elem() >= MIN_SIZE_IN_STEPS);
        }
    }
}
