//! The networks' result for one frame, which later frames reuse field by field.

use crate::detection::generic::TableRecognition;
use crate::geometry::TableGeometry;
use crate::observation::{
    Bet, HoleObservation, Observation, Plate, Pot, SeatObservation, Stack, Wagers,
};
use crate::profile::Profiles;
use vision::{Frame, Rect};

/// The extent of a stack line and of a seat's cards around the stack's centre, in digit heights.
const STACK_ZONE: Rect = Rect::new(-4.0, -0.7, 4.0, 0.7);
const HOLE_ZONE: Rect = Rect::new(-8.0, -10.0, 8.0, -3.0);
/// The size of the regions of the amounts and of the board, in the ring's radii.
const FELT_SIZE: [f32; 2] = [1.3, 1.1];
const BOARD_SIZE: [f32; 2] = [1.1, 0.7];
/// The region of the controls, in table units from the bottom of the ring.
const CONTROL_ZONE: Rect = Rect::new(-950.0, 60.0, 950.0, 420.0);

/// The fields that the networks recognised, each with the pixels that it was recognised from. A field is
/// valid for any frame in which those pixels are unchanged.
#[derive(Clone, Debug)]
pub struct NetworkReading {
    observation: Observation,
    geometry: TableGeometry,
    plates: Vec<RegionSnapshot>,
    holes: Vec<RegionSnapshot>,
    /// The felt, with the board, the pot, the bets and the dealer button.
    felt: RegionSnapshot,
    board: RegionSnapshot,
    dealer: RegionSnapshot,
    action_buttons: RegionSnapshot,
}

impl NetworkReading {
    pub(crate) fn new(frame: &Frame, recognition: &TableRecognition, profiles: &Profiles) -> Self {
        let (findings, ring) = (&recognition.findings, &recognition.findings.ring);
        let viewport = recognition.transform.to_viewport(frame);
        let capture = |zone: Rect| RegionSnapshot::new(frame, viewport.to_frame(zone));
        let to_centre_zone =
            |[x, y]: [f32; 2]| Rect::from_centre(ring.centre, x * ring.radii.x, y * ring.radii.y);
        let holes = ring.seats.iter().zip(&findings.seats).map(|(seat, recognised)| {
            let faces = recognised.faces.as_ref().map(|row| row.faces());
            let cards = faces.or(recognised.backs.map(|backs| backs.area));
            cards.unwrap_or(HOLE_ZONE.scale(ring.digit_height).translate(seat.centre))
        });
        let labels = findings
            .labels
            .iter()
            .map(|label| label.area)
            .chain(findings.pot.as_ref().map(|pot| pot.area));
        let buttons = findings.buttons.iter().map(|button| button.area).reduce(Rect::union);
        let ring_bottom = ring.centre + vision::Point::new(0.0, ring.radii.y);
        Self {
            observation: recognition.observation.clone(),
            geometry: match &recognition.location {
                Some(location) => {
                    TableGeometry::new(location.to_image(frame, profiles), &recognition.layout)
                }
                None => TableGeometry::from_ring(viewport, ring),
            },
            plates: ring
                .seats
                .iter()
                .map(|seat| capture(STACK_ZONE.scale(ring.digit_height).translate(seat.centre)))
                .collect(),
            holes: holes.map(capture).collect(),
            felt: capture(labels.fold(to_centre_zone(FELT_SIZE), Rect::union)),
            board: capture(to_centre_zone(BOARD_SIZE)),
            dealer: capture(findings.disc.map(|disc| disc.area).unwrap_or_default()),
            action_buttons: capture(buttons.unwrap_or(CONTROL_ZONE.translate(ring_bottom))),
        }
    }

    pub(crate) fn geometry(&self) -> &TableGeometry {
        &self.geometry
    }

    /// Whether `geometry` has the same seats in the same order.
    pub(crate) fn has_seats_of(&self, geometry: &TableGeometry) -> bool {
        let (own_plates, plates) = (&self.geometry.plates, &geometry.plates);
        own_plates.len() == plates.len()
            && own_plates.iter().zip(plates).all(|(left, right)| left.overlaps(*right))
    }

    /// The fields whose regions are unchanged in `frame`. `None` if most plates have changed, which means
    /// that the table has moved or closed.
    pub(crate) fn observe(&self, frame: &Frame) -> Option<Observation> {
        if self.geometry.size != (frame.width(), frame.height()) {
            return None;
        }
        let stored = &self.observation;
        let mut seats = Vec::new();
        let mut unchanged_count = 0;
        for ((seat, plate), hole) in stored.seats.iter().zip(&self.plates).zip(&self.holes) {
            let mut current = SeatObservation::default();
            if plate.matches(frame) {
                current.plate = seat.plate;
                unchanged_count += 1;
            }
            if hole.matches(frame) {
                current.hole = seat.hole;
            } else if let Plate::Marked(_) = current.plate {
                current.plate = Plate::Unknown;
            } else {
                current.plate.mark_lit();
            }
            seats.push(current);
        }
        let (pot, wagers) = if self.felt.matches(frame) {
            (stored.pot, stored.wagers.clone())
        } else {
            (Pot::Unknown, Wagers { bets: vec![Bet::default(); seats.len()], ..Wagers::default() })
        };
        (2 * unchanged_count >= seats.len()).then(|| Observation {
            seats,
            has_unknown_seat_count: stored.has_unknown_seat_count,
            board: stored.board.clone().filter(|_| self.board.matches(frame)),
            pot,
            wagers,
            dealer: stored.dealer.filter(|_| self.dealer.matches(frame)),
            action_buttons: stored.action_buttons.filter(|_| self.action_buttons.matches(frame)),
        })
    }
}

impl Observation {
    /// Takes from `fallback` each field that was not recognised here, except for the wagers.
    pub(crate) fn fill_failed_fields(&mut self, fallback: &Self) {
        for (seat, fallback_seat) in self.seats.iter_mut().zip(&fallback.seats) {
            seat.fill_failed_fields(fallback_seat);
        }
        self.board = self.board.take().or_else(|| fallback.board.clone());
        if self.pot.get_label().is_none() && fallback.pot.get_label().is_some() {
            self.pot = fallback.pot;
        }
        self.dealer = self.dealer.or(fallback.dealer);
        self.action_buttons = self.action_buttons.or(fallback.action_buttons);
    }
}

impl SeatObservation {
    fn fill_failed_fields(&mut self, fallback: &Self) {
        use HoleObservation::{Bare, FaceDown, FaceUp, Illegible, Occluded};
        let is_truncated = matches!(self.plate, Plate::Taken { stack: Stack::Truncated, .. });
        if self.plate.is_uncertain() && !is_truncated && !fallback.plate.is_uncertain() {
            self.plate = fallback.plate;
        } else if let (
            Plate::Taken { stack, is_lit },
            Plate::Taken { is_lit: is_relatively_lit, .. },
        ) = (&mut self.plate, fallback.plate)
        {
            // The skin's threshold is absolute. The fallback compares plates, which works in any theme.
            *is_lit = is_relatively_lit;
            if let (Stack::Amount(amount), Some(recognised)) = (*stack, fallback.plate.get_amount())
            {
                // The recogniser is better than templates at distinguishing a point from a comma.
                let is_confirmed = amount.value.amount == recognised.amount;
                *stack = if is_confirmed {
                    Stack::Amount(amount.map(|_| recognised))
                } else {
                    Stack::Digits
                };
            }
        } else if matches!(self.plate, Plate::Bare) && fallback.plate.is_recognised() {
            self.plate = fallback.plate;
        }
        match (self.hole, fallback.hole) {
            (Occluded, _) | (FaceDown | Illegible, FaceUp(_)) | (FaceDown, Illegible) => {
                self.hole = fallback.hole;
            }
            (Bare, FaceUp(_) | FaceDown | Illegible) | (FaceDown, Bare) => {
                self.hole = Occluded;
                self.plate.mark_lit();
            }
            _ => {}
        }
    }
}

/// A copy of the pixels in one rectangle of a frame.
#[derive(Clone)]
struct RegionSnapshot {
    area: Rect,
    bytes: Vec<u8>,
}

impl RegionSnapshot {
    fn new(frame: &Frame, area: Rect) -> Self {
        Self { area, bytes: iter_rows(frame, area).collect::<Vec<_>>().concat() }
    }

    /// `frame` must have the size of the captured frame.
    fn matches(&self, frame: &Frame) -> bool {
        let mut remaining = &self.bytes[..];
        iter_rows(frame, self.area)
            .all(|row| remaining.strip_prefix(row).inspect(|rest| remaining = rest).is_some())
    }
}

impl std::fmt::Debug for RegionSnapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.area.fmt(formatter)
    }
}

/// The bytes of each row of `area`, clipped to the frame.
fn iter_rows(frame: &Frame, area: Rect) -> impl Iterator<Item = &[u8]> {
    let width = frame.width() as usize;
    let [left, right] = [area.left, area.right].map(|x| 4 * (x as usize).min(width));
    let rows = frame.bgrx().chunks_exact(4 * width).take(area.bottom as usize);
    rows.skip(area.top as usize).map(move |row| &row[left.min(right)..right])
}
