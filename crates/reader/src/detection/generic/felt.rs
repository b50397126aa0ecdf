//! The felt's colour, and the board that lies on it. Lengths are in table units.

use std::f32::consts::TAU;

use super::ring::Ring;
use super::text_image::TextImage;
use crate::recognition::cards::by_index;
use crate::recognition::cards::rows::CardRow;
use crate::scored::Scored;
use poker::Card;
use vision::{Colour, Point, Rect, Result};

/// How far towards the seats the felt's colour is taken, and in how many directions.
const SAMPLE_DEPTHS: [f32; 3] = [0.4, 0.52, 0.64];
const SAMPLE_DIRECTIONS: usize = 24;
/// Bare felt is its colour, darker or lighter within these factors, and off by at most the tolerance.
pub(crate) const SHADES: [f32; 2] = [0.45, 1.75];
pub(crate) const TOLERANCE: f32 = 26.0;
/// Where the ranks of a board can be, from the ring's centre.
pub(crate) const BOARD: Rect = Rect::new(-340.0, -190.0, 340.0, 90.0);
/// What every client's flop covers some of.
pub(crate) const FLOP: Rect = Rect::new(-230.0, -105.0, 30.0, 10.0);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Felt(pub Colour);

impl Felt {
    pub fn of(image: &TextImage, ring: &Ring) -> Self {
        let spots = spots(ring.centre, ring.radii);
        let colours: Vec<Colour> =
            spots.filter_map(|spot| image.patch.sample_colour(spot)).collect();
        Self(Colour::median(&colours).unwrap_or_default())
    }

    pub fn has(self, colour: Colour) -> bool {
        let shade = colour.value() / self.0.value().max(1.0);
        (SHADES[0]..=SHADES[1]).contains(&shade) && colour.tint_distance(self.0) <= TOLERANCE
    }
}

/// Places all over the felt, most of which are bare at any time.
pub(crate) fn spots(centre: Point, radii: Point) -> impl Iterator<Item = Point> {
    SAMPLE_DEPTHS.into_iter().flat_map(move |depth| {
        (0..SAMPLE_DIRECTIONS).map(move |step| {
            let (sin, cos) = (TAU * step as f32 / SAMPLE_DIRECTIONS as f32).sin_cos();
            centre + Point::new(radii.x * sin, radii.y * cos) * depth
        })
    })
}

/// The board, given the rows of cards in its place, best first.
pub(super) fn board(
    image: &TextImage,
    ring: &Ring,
    felt: Felt,
    rows: &[CardRow],
) -> Result<Option<Scored<Vec<Card>>>> {
    let (patch, is_felt) = (&image.patch, |colour| felt.has(colour));
    Ok(match rows.first().filter(|row| row.has_card()) {
        Some(row) => {
            row.as_board(ring.centre.x, |position| by_index::is_vacant(patch, position, is_felt))
        }
        None => by_index::is_bare_board(patch, FLOP.translate(ring.centre), felt.0, is_felt)?
            .then(|| Scored::certain(Vec::new())),
    })
}
