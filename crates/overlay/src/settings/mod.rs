//! The keys of `railbird.toml` under `[overlay]`.

mod client;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use drawing::Point;
use history::stats::Stat;

pub use client::ClientLayout;
pub(crate) use client::{Anchor, Control, ControlParent};

/// The maximum number of seats at a table.
const MAX_SEATS: usize = 10;

/// The settings of what the overlay shows and where.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OverlaySettings {
    pub between_turns: BetweenTurns,
    #[serde(rename = "seat_tags")]
    pub has_seat_panels: bool,
    #[serde(rename = "panel_figures")]
    pub main_panel_items: Vec<MainPanelItem>,
    #[serde(rename = "tag_figures")]
    pub seat_panel_items: Vec<SeatPanelItem>,
    #[serde(default)]
    pub arranged: BTreeMap<SeatCount, Arrangement>,
}

impl OverlaySettings {
    /// Returns the arrangement for tables with `seat_count` seats.
    pub fn get_arrangement(&self, seat_count: usize) -> Arrangement {
        self.arranged.get(&SeatCount(seat_count)).cloned().unwrap_or_default()
    }

    /// Returns the selected items of the main panel without duplicates, in the panel's fixed order.
    pub(crate) fn select_main_panel_items(&self, arrangement: &Arrangement) -> Vec<MainPanelItem> {
        let selected = arrangement.main_panel_items.as_ref().unwrap_or(&self.main_panel_items);
        MainPanelItem::ALL.into_iter().filter(|item| selected.contains(item)).collect()
    }

    /// Returns the selected items of a seat panel without duplicates, in the user's order.
    pub(crate) fn select_seat_panel_items(&self, arrangement: &Arrangement) -> Vec<SeatPanelItem> {
        let default_items = if self.has_seat_panels { &self.seat_panel_items[..] } else { &[] };
        let mut items = Vec::new();
        for item in arrangement.seat_panel_items.as_deref().unwrap_or(default_items) {
            if !items.contains(item) {
                items.push(*item);
            }
        }
        items
    }
}

/// How the overlay appears while it is not hero's turn. Statistics are shown in both cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BetweenTurns {
    Quiet,
    Hidden,
}

/// An item that the main panel can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MainPanelItem {
    Equity,
    Cards,
    Hand,
    Outs,
    ToCall,
    PotOdds,
    Pot,
    EffectiveStack,
    BetShare,
    Spr,
    M,
}

impl MainPanelItem {
    /// In the panel's order. The last items are omitted if space is short.
    pub const ALL: [Self; 11] = {
        use MainPanelItem::*;
        [Equity, Cards, Hand, Outs, ToCall, PotOdds, Pot, EffectiveStack, BetShare, Spr, M]
    };
}

/// An item that a seat panel can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "&'static str")]
pub enum SeatPanelItem {
    Hands,
    Stat(Stat),
    Position,
    Stack,
    Bet,
    /// The start of the user's note. It is not in the default selection, because PokerStars allows
    /// only numbers on a seat panel. The pop-up always shows the note.
    Note,
}

impl SeatPanelItem {
    pub fn iter_all() -> impl Iterator<Item = Self> {
        let stats = Stat::ALL.map(Self::Stat);
        [Self::Hands].into_iter().chain(stats).chain([
            Self::Position,
            Self::Stack,
            Self::Bet,
            Self::Note,
        ])
    }

    /// Whether the item is computed from hand histories.
    pub fn is_statistic(self) -> bool {
        matches!(self, Self::Hands | Self::Stat(_))
    }
}

impl From<SeatPanelItem> for &'static str {
    fn from(item: SeatPanelItem) -> Self {
        match item {
            SeatPanelItem::Hands => "hands",
            SeatPanelItem::Stat(stat) => stat.as_str(),
            SeatPanelItem::Position => "position",
            SeatPanelItem::Stack => "stack",
            SeatPanelItem::Bet => "bet",
            SeatPanelItem::Note => "note",
        }
    }
}

impl TryFrom<String> for SeatPanelItem {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let matches_name = |&item: &Self| name.trim().eq_ignore_ascii_case(item.into());
        Self::iter_all().find(matches_name).ok_or_else(|| {
            let names: Vec<&str> = Self::iter_all().map(Into::into).collect();
            format!("a seat panel cannot show `{name}`; expected one of {}", names.join(", "))
        })
    }
}

/// The user's arrangement for one seat count. Whatever it omits is chosen automatically.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arrangement {
    #[serde(rename = "panel")]
    pub main_panel: Option<MainPanelPlacement>,
    #[serde(rename = "tag_size")]
    pub seat_panel_size: Option<SizeFactor>,
    #[serde(rename = "tags", default)]
    pub seat_panels: BTreeMap<SeatIndex, SeatPanelPlacement>,
    #[serde(rename = "panel_figures")]
    pub main_panel_items: Option<Vec<MainPanelItem>>,
    #[serde(rename = "tag_figures")]
    pub seat_panel_items: Option<Vec<SeatPanelItem>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MainPanelPlacement {
    /// The panel's centre, in table units from the table's centre.
    pub at: Point,
    #[serde(default)]
    pub size: SizeFactor,
    #[serde(default)]
    pub shape: MainPanelShape,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeatPanelPlacement {
    /// The panel's centre, in table units from the centre of its plate.
    pub at: Point,
    #[serde(default)]
    pub shape: SeatPanelShape,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MainPanelShape {
    #[default]
    Full,
    Tall,
    /// Without the cards.
    Low,
    /// With one row of metrics.
    Strip,
    /// Equity, the hand and the price of a call.
    Small,
    /// Equity and the price of a call.
    Minimal,
}

impl MainPanelShape {
    pub const ALL: [Self; 6] =
        [Self::Full, Self::Tall, Self::Low, Self::Strip, Self::Small, Self::Minimal];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatPanelShape {
    /// Each statistic under its name.
    #[default]
    Labelled,
    LabelledNarrow,
    Plain,
    Narrow,
    /// The position and the statistics in one row.
    Row,
    /// The statistics alone.
    Bare,
    BareNarrow,
}

impl SeatPanelShape {
    pub const ALL: [Self; 7] = {
        use SeatPanelShape::*;
        [Labelled, LabelledNarrow, Plain, Narrow, Row, Bare, BareNarrow]
    };
}

/// A multiple of the default size.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f32")]
pub struct SizeFactor(pub f32);

impl SizeFactor {
    const LIMITS: (f32, f32) = (0.5, 3.0);

    /// Rounds `size` to hundredths and clamps it to the valid range.
    pub fn new_clamped(size: f32) -> Self {
        Self(((size * 100.0).round() / 100.0).max(Self::LIMITS.0).min(Self::LIMITS.1))
    }
}

impl Default for SizeFactor {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<f32> for SizeFactor {
    type Error = &'static str;

    fn try_from(size: f32) -> Result<Self, Self::Error> {
        let is_valid = (Self::LIMITS.0..=Self::LIMITS.1).contains(&size);
        is_valid.then_some(Self(size)).ok_or("expected a size from 0.5 to 3")
    }
}

/// The number of seats at a table. TOML writes it as `6-max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct SeatCount(pub usize);

impl std::fmt::Display for SeatCount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}-max", self.0)
    }
}

impl TryFrom<String> for SeatCount {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let count = (2..=MAX_SEATS).map(Self).find(|count| count.to_string() == name);
        count.ok_or("expected a seat layout from 2-max to 10-max")
    }
}

/// A seat's index as a TOML key, counted clockwise from 0 at the bottom centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct SeatIndex(pub usize);

impl TryFrom<String> for SeatIndex {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let seat = (0..MAX_SEATS).find(|seat| seat.to_string() == name);
        seat.map(Self).ok_or("expected a seat from 0 to 9")
    }
}
