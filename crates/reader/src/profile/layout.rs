//! The keys of a seat layout. `config/layouts/6-max.toml` explains each.

use std::ops::RangeInclusive;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use vision::{Point, Rect};

pub const SEAT_COUNTS: RangeInclusive<usize> = 2..=10;

/// The search zone of a bet whose position is unknown: its span as fractions of the distance from
/// the centre to the plate, and its margins in table units.
const BET_SPAN: [f32; 2] = [0.36, 0.86];
const BET_MARGINS: Point = Point::new(170.0, 34.0);

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// The name of its file; `None` for a derived layout.
    #[serde(skip)]
    pub name: Option<String>,
    #[serde(default)]
    pub family: String,
    /// Whether its seats are a subset of a larger layout's, through which it is located.
    #[serde(default)]
    pub is_subset: bool,
    #[serde(deserialize_with = "deserialize_seats")]
    pub seats: Vec<SeatRegions>,
}

/// The regions of one seat, in table units.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeatRegions {
    pub plate: Point,
    /// `None` where it is not known exactly.
    pub chips: Option<Point>,
    pub bet: Rect,
    /// These three override the positions that the skin derives from the plate.
    pub stack: Option<Point>,
    pub cards: Option<Rect>,
    pub backs: Option<Rect>,
}

impl SeatRegions {
    /// With a bet zone that spans the ray from the plate to the centre.
    pub fn with_unknown_bet(self) -> Self {
        let seat = self.stack.unwrap_or(self.plate);
        let [inner, outer] = BET_SPAN.map(|fraction| Rect::from_centre(seat * fraction, 0.0, 0.0));
        Self { chips: None, bet: inner.union(outer).inflate(BET_MARGINS.x, BET_MARGINS.y), ..self }
    }
}

fn deserialize_seats<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<SeatRegions>, D::Error> {
    let seats = Vec::deserialize(input)?;
    if !SEAT_COUNTS.contains(&seats.len()) {
        return Err(D::Error::invalid_length(seats.len(), &"2 to 10 seats"));
    }
    Ok(seats)
}
