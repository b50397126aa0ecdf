//! Summarises what the overlays show, for the page.

use std::time::Instant;

use crate::instance::hud_status::{HudStatus, OverlayStatus};
use crate::live::snapshot::{Snapshot, TableContent, TableState};

pub(super) fn summarise_status(snapshot: &Snapshot, is_hidden: bool, now: Instant) -> HudStatus {
    let tables =
        snapshot.iter().map(|state| (state.target.id.to_string(), get_overlay_status(state, now)));
    HudStatus { is_hidden, tables: tables.collect() }
}

fn get_overlay_status(state: &TableState, now: Instant) -> OverlayStatus {
    match state.get_stable_table(now).map(|table| &table.content) {
        _ if state.target.is_occluded() => OverlayStatus::Occluded,
        Err(cause) => OverlayStatus::Unavailable(cause.to_string()),
        Ok(TableContent::Distrusted) => OverlayStatus::ProfileDistrusted,
        Ok(TableContent::SeatPrompt(_)) => OverlayStatus::SeatPrompt,
        Ok(TableContent::Reading(_) | TableContent::Statistics) => OverlayStatus::Shown,
    }
}
