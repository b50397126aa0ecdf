//! The keys of a skin. `config/skins/default.toml` explains each.

use serde::Deserialize;

use crate::profile::checked;
use vision::glyph::MatchThresholds;
use vision::{HsvRange, Point, Rect};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkinKeys {
    #[serde(default)]
    pub family: String,
    pub felt: Felt,
    pub fonts: Fonts,
    pub plate: Plate,
    pub empty_seat: EmptySeat,
    pub cards: Cards,
    pub labels: Labels,
    pub dealer_button: DealerButton,
    pub action_buttons: ActionButtons,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Felt {
    pub centre: Point,
    #[serde(deserialize_with = "checked::size")]
    pub size: Point,
    pub edge: Edge,
    #[serde(deserialize_with = "checked::offsets")]
    pub bulge: Vec<f32>,
    #[serde(deserialize_with = "checked::share")]
    pub min_edge_share: f32,
    /// Red, green and blue.
    pub colour: Option<[u8; 3]>,
    #[serde(deserialize_with = "checked::share_pairs")]
    pub busy_size: Vec<[f32; 2]>,
    pub colour_spots: Vec<Point>,
    #[serde(deserialize_with = "checked::bounds")]
    pub shades: [f32; 2],
    pub tolerance: u8,
    pub surroundings: Vec<HsvRange>,
    pub min_shading: u8,
    #[serde(deserialize_with = "checked::share")]
    pub min_felt_share: f32,
    #[serde(deserialize_with = "checked::share")]
    #[serde(rename = "min_ground_share")]
    pub min_background_fraction: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edge {
    Shadow,
    LightLine,
    ColouredRail,
    None,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fonts {
    pub stacks: FontKeys,
    pub labels: FontKeys,
    pub pot: FontKeys,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FontKeys {
    pub glyphs: String,
    pub learned: Option<String>,
    #[serde(default, rename = "dark")]
    pub is_dark: bool,
    #[serde(deserialize_with = "checked::length")]
    pub digit_height: f32,
    #[serde(default, deserialize_with = "checked::slant")]
    pub slant: f32,
    pub channels: Option<[f32; 3]>,
    #[serde(deserialize_with = "checked::strictness")]
    pub strictness: MatchThresholds,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plate {
    #[serde(deserialize_with = "checked::size")]
    pub size: Point,
    pub stacks: Vec<Point>,
    #[serde(deserialize_with = "checked::size")]
    pub stack_size: Point,
    #[serde(deserialize_with = "checked::length")]
    pub max_off_centre: f32,
    pub min_contrast: u8,
    pub lit_contrast: u8,
    pub words: String,
    pub learned_words: Option<String>,
    #[serde(default = "default_true")]
    pub guesses_sitting_out: bool,
    #[serde(deserialize_with = "checked::strictness")]
    pub word_strictness: MatchThresholds,
    #[serde(deserialize_with = "checked::share")]
    pub max_digit_share: f32,
    #[serde(deserialize_with = "checked::share")]
    pub min_digit_share: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EmptySeat {
    pub marks: String,
    pub edge_contrast: u8,
    #[serde(deserialize_with = "checked::share")]
    pub min_match: f32,
    pub icons: String,
    pub icon: Point,
    #[serde(deserialize_with = "checked::share")]
    pub min_icon_match: f32,
    #[serde(default)]
    pub may_be_blank: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cards {
    #[serde(deserialize_with = "checked::bounds")]
    pub widths: [f32; 2],
    pub min_contrast: u8,
    pub hole: Rect,
    pub face_down_top: f32,
    pub hole_bare: Rect,
    pub board: Rect,
    pub board_bare: Rect,
    pub backs: Vec<HsvRange>,
    pub fan: Option<Fan>,
    #[serde(default)]
    pub by_index: bool,
    pub learned_ranks: Option<String>,
    pub edges: CardEdges,
}

/// The shape of a card's edges.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CardEdges {
    #[serde(deserialize_with = "checked::lengths")]
    pub side_depths: [f32; 6],
    #[serde(deserialize_with = "checked::length")]
    pub margin_depth: f32,
    #[serde(deserialize_with = "checked::length")]
    pub outline: f32,
    #[serde(deserialize_with = "checked::length")]
    #[serde(rename = "side_slack")]
    pub side_tolerance: f32,
    #[serde(deserialize_with = "checked::length")]
    pub seam_reach: f32,
    #[serde(deserialize_with = "checked::shift")]
    pub seam_shift: [f32; 2],
    #[serde(deserialize_with = "checked::bounds")]
    pub hole_pitches: [f32; 2],
}

/// The position of hole cards that are too tilted to be located by their edges.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fan {
    pub first: Point,
    pub second: Point,
    #[serde(deserialize_with = "checked::length")]
    pub width: f32,
    #[serde(deserialize_with = "checked::degrees")]
    pub tilt: f32,
    #[serde(rename = "slack")]
    pub tolerance: Point,
    #[serde(deserialize_with = "checked::share")]
    pub min_back_share: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Labels {
    pub min_contrast: u8,
    pub pot: Rect,
    #[serde(deserialize_with = "checked::length")]
    pub max_off_centre: f32,
    #[serde(default, deserialize_with = "checked::some_length")]
    pub caption_width: Option<f32>,
    pub pile: Point,
    pub pile_label: Rect,
    pub side_pot_labels: Rect,
    #[serde(deserialize_with = "checked::size")]
    pub chips_size: Point,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DealerButton {
    #[serde(rename = "pictures")]
    pub templates: String,
    #[serde(deserialize_with = "checked::share")]
    pub min_match: f32,
    #[serde(deserialize_with = "checked::share")]
    pub min_half_match: f32,
    pub colours: Vec<HsvRange>,
    #[serde(deserialize_with = "checked::size")]
    pub size: Point,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionButtons {
    pub zone: Rect,
    #[serde(deserialize_with = "checked::size")]
    pub size: Point,
    #[serde(deserialize_with = "checked::share")]
    pub tolerance: f32,
    pub colours: Vec<HsvRange>,
    #[serde(deserialize_with = "checked::bounds")]
    pub fill: [f32; 2],
    pub bare: Rect,
    pub corner: Point,
    #[serde(deserialize_with = "checked::size")]
    pub controls_size: Point,
}

fn default_true() -> bool {
    true
}
