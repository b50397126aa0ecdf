//! Lays out and renders the HUD: an [`OverlayView`] goes in, and a [`Scene`] of sprites comes out.
//! It opens no window.
//!
//! There are three coordinate spaces:
//! - **Pixels** of the frame, from its top left corner. Slots and sprites are in pixels.
//! - **Table units**, in which the felt is about 1000 wide. [`OverlayGeometry::scale`] converts
//!   them to pixels.
//! - **Design units**, from the top left corner of a panel. A slot's zoom converts them to pixels.
//!   The zoom is proportional to the table's scale, with a lower limit that keeps text legible.

#![allow(missing_docs, reason = "an internal crate; most fields and variants are self-explanatory")]

mod auto_layout;
mod custom_layout;
mod editing;
mod free_space;
mod geometry;
mod main_panel;
mod main_panel_content;
mod main_panel_plan;
mod notice;
mod obstacles;
mod popup;
mod renderer;
mod scene;
mod seat_panel;
mod seat_panel_plan;
mod seat_prompt;
pub mod settings;
mod site_rule;
mod sprite;
mod statistics;
pub mod suits;
#[cfg(test)]
mod tests;
mod text;
mod theme;
mod toolbar;
mod view;
mod zoom;

// The test fixtures are shared with the root package, so they import this crate by name.
#[cfg(test)]
extern crate self as overlay;

pub use editing::{Drag, PressAction};
pub use geometry::OverlayGeometry;
pub use main_panel::format_rank;
pub use notice::Notice;
pub use renderer::OverlayRenderer;
pub use scene::Scene;
pub use seat_prompt::SeatAnswer;
pub use sprite::{PanelId, Sprite};
pub use statistics::SeatStats;
pub use view::{OverlayView, ViewContext};
