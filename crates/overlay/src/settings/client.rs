//! The keys of `railbird.toml` under `[client]`: the client's controls and window proportions.

use serde::Deserialize;

use drawing::Point;

/// The largest offset of a control, in table units.
const MAX_OFFSET: f32 = 5000.0;
/// The minimum distance from the table's centre to each edge of the window, in table units.
const MIN_WINDOW_EXTENT: f32 = 200.0;
const MAX_COST: f32 = 100.0;

/// The regions of the client's window that affect the overlay's layout.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClientLayout {
    /// The preferred position of the main panel's centre, in table units from the table's centre.
    pub panel_position: Point,
    /// The region that the client centres in its window and scales to fit, relative to the table's
    /// centre.
    pub window_area: WindowArea,
    pub controls: Vec<Control>,
}

/// A control of the client that the reader does not locate, and that the overlay should not cover.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Control {
    pub of: ControlParent,
    pub at: Anchor,
    pub area: Offsets,
    pub cost: OcclusionCost,
}

/// The rectangle that a control is positioned relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ControlParent {
    Window,
    EachPlate,
    /// The plate of seat 0.
    FirstPlate,
}

/// A corner or a whole edge of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    Left,
    Top,
    Right,
    Bottom,
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

/// The offsets from the anchor's left, top, right and bottom, in table units.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub struct Offsets(pub [f32; 4]);

impl TryFrom<Vec<f32>> for Offsets {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        let offsets = <[f32; 4]>::try_from(numbers).ok();
        let offsets =
            offsets.filter(|offsets| offsets.iter().all(|offset| offset.abs() <= MAX_OFFSET));
        offsets.map(Self).ok_or("expected [left, top, right, bottom], each from -5000 to 5000")
    }
}

/// Left, top, right and bottom, in table units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Offsets")]
pub struct WindowArea(pub [f32; 4]);

impl TryFrom<Offsets> for WindowArea {
    type Error = &'static str;

    fn try_from(Offsets(sides): Offsets) -> Result<Self, Self::Error> {
        let [left, top, right, bottom] = sides;
        (left.max(top) <= -MIN_WINDOW_EXTENT && right.min(bottom) >= MIN_WINDOW_EXTENT)
            .then_some(Self(sides))
            .ok_or("expected [left, top, right, bottom], each at least 200 from the table's centre")
    }
}

/// The layout cost of covering a control.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f32")]
pub struct OcclusionCost(pub f32);

impl TryFrom<f32> for OcclusionCost {
    type Error = &'static str;

    fn try_from(cost: f32) -> Result<Self, Self::Error> {
        (0.0..=MAX_COST)
            .contains(&cost)
            .then_some(Self(cost))
            .ok_or("expected a cost from 0 to 100")
    }
}
