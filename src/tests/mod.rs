//! Tests of the tracker and the overlay that need the reader, the demo or real frames.

#[allow(dead_code, reason = "shared with the overlay crate's own tests")]
#[path = "../../crates/overlay/src/tests/fixtures.rs"]
mod overlay_fixtures;
mod overlay_layout;
#[allow(dead_code, reason = "shared with the tracker crate's own tests")]
#[path = "../../crates/tracker/src/tests/fixtures.rs"]
mod tracker_fixtures;
mod tracking;
