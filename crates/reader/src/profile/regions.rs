//! Which keys of a profile are coordinates, and their origin.
//!
//! Four numbers are a zone and two are a point, on the table, unless the lists here say otherwise.
//! Keys are dotted, without the indices of lists: `seats.bet`.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::kind::Kind;
use crate::layers::{ConfigError, Layer};
use vision::{Point, Rect};

/// Keys whose numbers are not coordinates, as are those that end in `size`.
const NON_COORDINATE_KEYS: [&str; 11] = [
    "seam_shift",
    "hole_pitches",
    "channels",
    "h",
    "s",
    "v",
    "slack",
    "bulge",
    "shades",
    "widths",
    "fill",
];
/// The starts of the keys of a skin that are measured from a plate's centre.
const ON_PLATE: [&str; 4] = ["plate.", "empty_seat.", "cards.hole", "cards.fan."];
const IN_WINDOW: [&str; 1] = ["action_buttons."];

/// The origin and unit of a coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The table's centre, in table units.
    Table,
    /// The same, for regions that follow an edge of the window.
    Window,
    /// A plate's centre, in table units.
    Plate,
    /// A card's top left corner, in card widths.
    Card,
}

impl Anchor {
    /// `None` if the numbers at `key` are not coordinates.
    pub fn from_key(kind: Kind, key: &str) -> Option<Self> {
        let name = key.rsplit('.').next().unwrap_or(key);
        let is_among = |starts: &[&str]| starts.iter().any(|start| key.starts_with(start));
        match kind {
            _ if NON_COORDINATE_KEYS.contains(&name) || name.ends_with("size") => None,
            Kind::Deck => Some(Self::Card),
            Kind::Skin if is_among(&ON_PLATE) => Some(Self::Plate),
            Kind::Skin if is_among(&IN_WINDOW) => Some(Self::Window),
            Kind::Skin | Kind::Layout => Some(Self::Table),
        }
    }

    /// The valid range of a coordinate.
    pub fn limits(self) -> Rect {
        match self {
            Self::Table => Rect::new(-900.0, -650.0, 900.0, 650.0),
            Self::Window => Rect::new(-2500.0, -2500.0, 2500.0, 2500.0),
            Self::Plate => Rect::new(-400.0, -300.0, 400.0, 300.0),
            Self::Card => Rect::new(0.0, 0.0, 1.0, 1.6),
        }
    }

    fn format_error(self, key: &str) -> String {
        let (violation, unit) = match self {
            Self::Table => ("outside the table", "table units from its centre"),
            Self::Window => ("outside the table's window", "table units from the table's centre"),
            Self::Plate => ("outside its seat", "table units from the plate's centre"),
            Self::Card => ("outside the card", "card widths from its top left corner"),
        };
        let Rect { left, top, right, bottom } = self.limits();
        format!(
            "`{key}` lies {violation}: expected x from {left} to {right} and y from {top} to {bottom}, \
            in {unit}"
        )
    }
}

/// Rejects a file with a coordinate out of range, whose region would silently never be read.
pub(super) fn check(kind: Kind, layer: &Layer) -> Result<(), ConfigError> {
    BoundsChecker { kind, layer }.check_table(layer.parse()?.get_ref(), "", "")
}

struct BoundsChecker<'file> {
    kind: Kind,
    layer: &'file Layer,
}

/// Each method takes the dotted key so far, and its name with the indices: `seats[2].bet`.
impl BoundsChecker<'_> {
    fn check_table(&self, table: &DeTable, key: &str, name: &str) -> Result<(), ConfigError> {
        table.iter().try_for_each(|(own, value)| {
            let dot = if key.is_empty() { "" } else { "." };
            self.check_value(value, &format!("{key}{dot}{own}"), &format!("{name}{dot}{own}"))
        })
    }

    fn check_value(
        &self,
        value: &Spanned<DeValue>,
        key: &str,
        name: &str,
    ) -> Result<(), ConfigError> {
        let items = match value.get_ref() {
            DeValue::Table(table) => return self.check_table(table, key, name),
            DeValue::Array(items) => items,
            _ => return Ok(()),
        };
        let numbers: Option<Vec<f32>> =
            items.iter().map(|item| parse_number(item.get_ref())).collect();
        let Some(numbers) = numbers else {
            let mut items = items.iter().enumerate();
            return items
                .try_for_each(|(at, item)| self.check_value(item, key, &format!("{name}[{at}]")));
        };
        let is_inside = |anchor: &Anchor| {
            numbers.chunks_exact(2).all(|xy| anchor.limits().contains(Point::new(xy[0], xy[1])))
        };
        let anchor = Anchor::from_key(self.kind, key).filter(|_| matches!(numbers.len(), 2 | 4));
        match anchor.filter(|anchor| !is_inside(anchor)) {
            Some(anchor) => {
                Err(self.layer.create_error_at(value.span().start, anchor.format_error(name)))
            }
            None => Ok(()),
        }
    }
}

fn parse_number(value: &DeValue) -> Option<f32> {
    match value {
        DeValue::Integer(whole) => {
            i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f32)
        }
        DeValue::Float(real) => real.as_str().parse().ok(),
        _ => None,
    }
}
