//! A frame together with the position, skin and felt colour of its table.

use crate::detection::felt_edge::FeltEdge;
use crate::profile::{Deck, Layout, SeatRegions, Skin};
use crate::trace::Trace;
use poker::FieldId;
use vision::{Colour, Patch, Point, Rect, Viewport};

/// The maximum distance between a patch's pixels when text or cards are read, in units.
pub(crate) const TEXT_STRIDE: f32 = 1.1;
pub(crate) const CARD_STRIDE: f32 = 1.5;

/// Within this distance of the axis, in units, a plate can have its avatar on either side.
const AXIS_TOLERANCE: f32 = 60.0;
/// How far the centre of the ring of stacks is below that of the felt, in units.
pub(crate) const RING_OFFSET: f32 = 25.0;

/// The minimum radii of the ring of stacks, in units.
const MIN_RING_RADII: Point = Point::new(500.0, 240.0);

/// The possible centres of the stack of `regions`. `offset` applies to a plate whose avatar is on
/// the right, as on the left side of the table.
pub(crate) fn iter_stack_centres(
    regions: &SeatRegions,
    offset: Point,
) -> impl Iterator<Item = Point> + use<> {
    let (plate, mirrored) = (regions.plate, Point::new(-offset.x, offset.y));
    let by_skin = [
        (plate.x < AXIS_TOLERANCE || offset == mirrored).then_some(plate + offset),
        (plate.x > -AXIS_TOLERANCE && offset != mirrored).then_some(plate + mirrored),
    ];
    regions.stack.map_or(by_skin, |stack| [Some(stack), None]).into_iter().flatten()
}

/// The context of every template reader.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TableImage<'table> {
    pub viewport: Viewport<'table>,
    pub skin: &'table Skin,
    pub all_decks: &'table [Deck],
    pub trace: Trace<'table>,
    pub felt_edge: &'table FeltEdge,
    pub felt: Colour,
    /// The entry of `plate.stacks` that this table uses.
    pub stack: Point,
}

impl<'table> TableImage<'table> {
    /// The decks of the skin's family.
    pub fn iter_decks(self) -> impl Iterator<Item = &'table Deck> {
        self.all_decks.iter().filter(move |deck| deck.keys.family == self.skin.family)
    }

    /// Begins the trace of `field`, which is read from `zone`.
    pub fn trace_region(self, field: Option<FieldId>, zone: Rect) {
        self.trace.begin_region(field, self.viewport.to_frame(zone));
    }

    pub fn get_plate_area(self, centre: Point) -> Rect {
        Rect::from_centre(centre, self.skin.plate.size.x, self.skin.plate.size.y)
    }

    pub fn iter_stack_centres(self, regions: &SeatRegions) -> impl Iterator<Item = Point> + use<> {
        iter_stack_centres(regions, self.stack)
    }

    /// The centre and the radii of the ring that the stacks of `layout` form.
    pub fn measure_ring(self, layout: &Layout) -> (Point, Point) {
        let centre = self.skin.felt.centre + Point::new(0.0, RING_OFFSET);
        let stacks = layout.seats.iter().flat_map(|regions| self.iter_stack_centres(regions));
        let widen = |radii: Point, stack: Point| {
            Point::new(
                radii.x.max((stack.x - centre.x).abs()),
                radii.y.max((stack.y - centre.y).abs()),
            )
        };
        (centre, stacks.fold(MIN_RING_RADII, widen))
    }

    /// The search zone of the seat's face-up cards.
    pub fn get_cards_zone(self, regions: &SeatRegions) -> Rect {
        regions.cards.unwrap_or(self.skin.cards.hole.translate(regions.plate))
    }

    /// The zone that the seat's backs cover, and that is bare without them.
    pub fn get_backs_zone(self, regions: &SeatRegions) -> Rect {
        regions.backs.unwrap_or(self.skin.cards.hole_bare.translate(regions.plate))
    }

    /// The area of cards of the usual size above the plate at `centre`.
    pub fn get_hole_cards_area(self, centre: Point) -> Rect {
        let (zone, [narrowest, widest]) = (self.skin.cards.hole, self.skin.cards.widths);
        let spare = (widest - narrowest) / 2.0;
        Rect::new(zone.left + spare, zone.top + 0.7 * spare, zone.right - spare, zone.bottom)
            .translate(centre)
    }

    /// Whether nearly all `colours` are shades of the felt, which includes shadows and the
    /// watermark.
    pub fn is_felt(self, colours: impl Iterator<Item = Colour>) -> bool {
        measure_fraction(colours, |colour| self.has_felt_colour(colour))
            >= self.skin.felt.min_felt_share
    }

    /// Whether nearly all `colours` belong to the felt or to its surroundings.
    pub fn is_background(self, colours: impl Iterator<Item = Colour>) -> bool {
        let keys = &self.skin.felt;
        let is_background = |colour| {
            self.has_felt_colour(colour)
                || keys.surroundings.iter().any(|range| range.contains(colour))
        };
        measure_fraction(colours, is_background) >= keys.min_background_fraction
    }

    /// Whether `colour` is that of the face of a card in any deck.
    pub fn is_face(self, colour: Colour) -> bool {
        !self.has_felt_colour(colour) && self.iter_decks().any(|deck| deck.keys.is_face(colour))
    }

    pub fn is_back(self, colour: Colour) -> bool {
        self.skin.cards.backs.iter().any(|range| range.contains(colour))
    }

    pub fn has_felt_colour(self, colour: Colour) -> bool {
        let [darkest, lightest] = self.skin.felt.shades;
        let shade = colour.value() / self.felt.value().max(1.0);
        (darkest..=lightest).contains(&shade)
            && colour.distance(self.felt.scale_by(shade)) <= f32::from(self.skin.felt.tolerance)
    }

    /// Whether the felt is bare where a stack of chips at `spot` would be.
    pub fn has_no_chips(self, spot: Point) -> bool {
        let size = self.skin.labels.chips_size;
        let across = |row: f32| {
            (-3..=3).map(move |step| spot + Point::new(step as f32 * size.x / 6.0, row * size.y))
        };
        let colours = [-0.5, 0.0, 0.5]
            .into_iter()
            .flat_map(across)
            .map(|point| self.viewport.sample_colour(point).unwrap_or_default());
        self.is_felt(colours)
    }

    /// Whether both halves of `zone` have the table's shading or grain, which a pop-up of the same colour lacks.
    pub fn is_shaded(self, patch: &Patch, zone: Rect) -> bool {
        let is_shaded = |half: Rect| {
            let values = || patch.sample_grid(half, 8, 4).map(Colour::value);
            values().fold(0.0, f32::max) - values().fold(f32::MAX, f32::min)
                >= self.skin.felt.min_shading.into()
        };
        is_shaded(Rect { right: zone.centre().x, ..zone })
            && is_shaded(Rect { left: zone.centre().x, ..zone })
    }

    /// Whether all of `zone` is inside the frame.
    pub fn is_visible(self, zone: Rect) -> bool {
        self.viewport.bounds().contains_rect(zone)
    }
}

/// The fraction of `colours` that pass `test`.
pub(crate) fn measure_fraction(
    colours: impl Iterator<Item = Colour>,
    test: impl Fn(Colour) -> bool,
) -> f32 {
    let (passed, all) = colours
        .fold((0.0, 0.0), |(passed, all), colour| (passed + f32::from(test(colour)), all + 1.0));
    passed / all
}
