//! The positions of each seat's plate, bet and dealer button, in the painter's units.

use std::f32::consts::TAU;

use vision::{Point, Rect};

/// The board with the pot above it and the centre pile below.
const CENTRE_REGIONS: [Rect; 3] = [
    Rect::new(-182.0, -82.0, 180.0, 18.0),
    Rect::new(-68.0, -107.0, 68.0, -82.0),
    Rect::new(-45.0, 14.0, 45.0, 67.0),
];
/// The largest plate, from its centre, and the face-up cards above it.
const SEAT_REGIONS: [Rect; 2] =
    [Rect::new(-104.0, -33.0, 104.0, 33.0), Rect::new(-71.0, -91.0, 71.0, 0.0)];
/// A chip with the widest label, and the dealer button.
const BET_SIZE: Point = Point::new(104.0, 28.0);
const BUTTON_SIZE: Point = Point::new(36.0, 28.0);
/// Their preferred positions, as distances from the plate towards the centre.
const BET_INSET: f32 = 125.0;
const BUTTON_INSET: f32 = 70.0;
/// The offset from the centre of a bet to its chip.
const CHIP_OFFSET: f32 = 36.0;
/// Where there is room, any other plate is this many times as far from the button as the dealer's.
const BUTTON_MARGIN: f32 = 1.6;
/// The minimum gap between any two objects on the table.
const GAP: f32 = 5.0;
/// Free positions are searched on a grid with this pitch, and this many steps in each direction.
const GRID_PITCH: f32 = 6.0;
const GRID_STEPS: i8 = 24;

/// The superellipse on which the plates stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ring {
    pub half_width: f32,
    pub top: f32,
    pub bottom: f32,
    /// The exponent: 2 for an ellipse, and more for straighter sides.
    pub squareness: f32,
}

impl Ring {
    /// Lays out evenly spaced seats, clockwise from the bottom, with no overlap between them.
    pub fn lay_out_seats(self, seats: usize) -> Vec<SeatLayout> {
        let plates = self.compute_plate_centres(seats);
        let mut occupied = CENTRE_REGIONS.to_vec();
        occupied.extend(
            plates.iter().flat_map(|&plate| SEAT_REGIONS.map(|part| part.translate(plate))),
        );
        let mut reserve = |plate: Point, inwards: f32, size: Point, margin: f32| {
            let best = plate * (1.0 - inwards / plate.length());
            let is_free = |&centre: &Point| {
                let rect = Rect::from_centre(centre, size.x, size.y).inflate(GAP, GAP);
                !occupied.iter().any(|other| other.overlaps(rect))
                    && centre.length() < plate.length()
                    && plates
                        .iter()
                        .all(|other| other.distance_to(centre) >= plate.distance_to(centre))
            };
            let steps = || (-GRID_STEPS..=GRID_STEPS).map(|step| f32::from(step) * GRID_PITCH);
            let grid = steps().flat_map(|x| steps().map(move |y| best + Point::new(x, y)));
            let cost = |centre: Point| {
                let min_distance = margin * plate.distance_to(centre);
                let is_near =
                    |&other: &Point| other != plate && other.distance_to(centre) < min_distance;
                (plates.iter().any(is_near), centre.distance_to(best))
            };
            let costed = grid.filter(is_free).map(|centre| (cost(centre), centre));
            let cheapest = costed.min_by(|(left, _), (right, _)| {
                left.0.cmp(&right.0).then(left.1.total_cmp(&right.1))
            });
            let centre = cheapest.map_or(best, |(_, centre)| centre);
            occupied.push(Rect::from_centre(centre, size.x, size.y));
            centre
        };
        let bets: Vec<_> =
            plates.iter().map(|&plate| reserve(plate, BET_INSET, BET_SIZE, 1.0)).collect();
        let seat = |(&plate, bet): (&Point, Point)| {
            let layout = SeatLayout {
                plate,
                chip: bet,
                button: reserve(plate, BUTTON_INSET, BUTTON_SIZE, BUTTON_MARGIN),
            };
            // The chip is at the outer end of the bet.
            let to_chip = -CHIP_OFFSET * layout.label_side();
            SeatLayout { chip: bet + Point::new(to_chip, 0.0), ..layout }
        };
        plates.iter().zip(bets).map(seat).collect()
    }

    fn compute_plate_centres(self, seats: usize) -> Vec<Point> {
        const SAMPLE_COUNT: u16 = 1440;
        let apply_exponent = |value: f32| value.abs().powf(2.0 / self.squareness).copysign(value);
        let (middle, half_height) =
            ((self.top + self.bottom) / 2.0, (self.bottom - self.top) / 2.0);
        let outline: Vec<_> = (0..=SAMPLE_COUNT)
            .map(|sample| (TAU * f32::from(sample) / f32::from(SAMPLE_COUNT)).sin_cos())
            .map(|(sin, cos)| {
                Point::new(
                    -self.half_width * apply_exponent(sin),
                    middle + half_height * apply_exponent(cos),
                )
            })
            .collect();
        let mut lengths = vec![0.0];
        let mut total = 0.0;
        for pair in outline.windows(2) {
            total += pair[0].distance_to(pair[1]);
            lengths.push(total);
        }
        (0..seats)
            .map(|seat| total * seat as f32 / seats as f32)
            .map(|target_length| outline[lengths.partition_point(|&length| length < target_length)])
            .map(|plate| Point::new(plate.x.round(), plate.y.round()))
            .collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SeatLayout {
    /// The centre of the plate with its avatar.
    pub plate: Point,
    /// The chip beside the bet's label.
    pub chip: Point,
    pub button: Point,
}

const fn create_layout(plate: [f32; 2], chip: [f32; 2], button: [f32; 2]) -> SeatLayout {
    SeatLayout {
        plate: Point::new(plate[0], plate[1]),
        chip: Point::new(chip[0], chip[1]),
        button: Point::new(button[0], button[1]),
    }
}

const SIX_MAX: [SeatLayout; 6] = [
    create_layout([0.0, 226.0], [-64.0, 110.5], [-104.0, 141.5]),
    create_layout([-417.0, 87.0], [-285.0, 66.5], [-322.0, 24.0]),
    create_layout([-382.0, -149.0], [-272.0, -94.5], [-305.0, -73.5]),
    create_layout([0.0, -222.0], [35.0, -168.5], [49.0, -141.0]),
    create_layout([382.0, -149.0], [257.0, -121.5], [317.0, -79.0]),
    create_layout([417.0, 87.0], [285.0, 66.5], [263.0, 101.5]),
];

const NINE_MAX: [SeatLayout; 9] = [
    SIX_MAX[0],
    create_layout([-319.0, 157.0], [-230.0, 77.0], [-200.0, 112.0]),
    create_layout([-428.0, 1.5], [-298.0, 23.0], [-305.0, -14.0]),
    SIX_MAX[2],
    create_layout([-181.0, -223.5], [-126.0, -162.0], [-170.0, -149.0]),
    create_layout([181.5, -223.5], [145.5, -164.0], [131.5, -130.5]),
    SIX_MAX[4],
    create_layout([428.0, 1.5], [298.5, 23.0], [305.0, -14.0]),
    create_layout([320.0, 157.0], [208.0, 77.0], [202.0, 111.0]),
];

impl SeatLayout {
    /// Returns the layout of a seat of the flat skin.
    pub fn from_flat_skin(seat: usize, seats: usize) -> Self {
        let plate = match (seat, seats) {
            (0, _) | (_, 6) => return SIX_MAX[seat],
            _ if 2 * seat == seats => return SIX_MAX[3],
            (_, 9) => return NINE_MAX[seat],
            _ => {
                let (sin, cos) = (TAU * seat as f32 / seats as f32).sin_cos();
                Point::new(-435.0 * sin, 226.0 * cos)
            }
        };
        // Below the centre, a bet must not overlap the seat's own cards.
        let chip = Point::new(plate.x * 0.7, plate.y * if plate.y > 0.0 { 0.5 } else { 0.7 });
        Self { plate, chip, button: chip + Point::new(0.0, 31.0) }
    }

    /// 1 if the avatar is at the plate's right end, and -1 if it is at the left.
    pub fn avatar_side(self) -> f32 {
        let at_bottom = self.plate.x == 0.0 && self.plate.y > 0.0;
        if self.plate.x > 0.0 || at_bottom { -1.0 } else { 1.0 }
    }

    /// 1 if the bet's label is right of its chip, and -1 if it is left.
    pub fn label_side(self) -> f32 {
        if self.plate.x > 0.0 { -1.0 } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::demo::DemoTheme;

    #[test]
    fn no_bet_or_button_overlaps_in_a_random_theme() {
        for seed in 0..60 {
            let theme = DemoTheme::random(seed);
            let layouts = theme.ring.unwrap().lay_out_seats(theme.seats());
            let mut occupied = CENTRE_REGIONS.to_vec();
            occupied.extend(
                layouts
                    .iter()
                    .flat_map(|layout| SEAT_REGIONS.map(|part| part.translate(layout.plate))),
            );
            for layout in layouts {
                let bet = layout.chip + Point::new(CHIP_OFFSET * layout.label_side(), 0.0);
                for (centre, size) in [(bet, BET_SIZE), (layout.button, BUTTON_SIZE)] {
                    let rect = Rect::from_centre(centre, size.x, size.y);
                    assert!(!occupied.iter().any(|other| other.overlaps(rect)), "{seed}: {rect:?}");
                    occupied.push(rect);
                }
            }
        }
    }
}
