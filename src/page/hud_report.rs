//! Describes the running HUD's state, and its remedy, for the Now view.

use serde::Serialize;

use crate::config::Settings;
use crate::doctor::WindowFinding;
use crate::instance::hud_status::{HudState, OverlayStatus};

#[derive(Serialize)]
pub(super) struct HudReport {
    is_drawing: bool,
    summary: String,
    remedy: Option<String>,
}

impl HudReport {
    fn from_problem(summary: &str, remedy: &str) -> Self {
        Self { is_drawing: false, summary: summary.into(), remedy: Some(remedy.into()) }
    }
}

/// Returns the problem that affects all tables, if there is one.
pub(super) fn describe_hud(state: &HudState, settings: &Settings) -> Option<HudReport> {
    match state {
        HudState::Suspended => Some(HudReport::from_problem(
            "The HUD is suspended",
            "If you pressed Ctrl-Z in its terminal, type `fg` there. Otherwise, quit it and start it again.",
        )),
        HudState::Running(status) if status.is_hidden => {
            let shortcut = &settings.keys.hide;
            let remedy = match shortcut.is_set() {
                true => format!("Press {shortcut}, or use the tray icon, to show it again."),
                false => "Use the tray icon to show it again.".into(),
            };
            Some(HudReport::from_problem("The HUD is hidden", &remedy))
        }
        HudState::Running(_) => None,
    }
}

/// Returns `None` for a window that neither the HUD nor the page regards as a table.
pub(super) fn describe_overlay(
    state: &HudState,
    window: &WindowFinding,
    settings: &Settings,
) -> Option<HudReport> {
    let (HudState::Running(status), None) = (state, describe_hud(state, settings)) else {
        return describe_hud(state, settings).filter(|_| window.is_table);
    };
    Some(match status.tables.get(&window.id.to_string()) {
        None if !window.is_table => return None,
        None => HudReport::from_problem(
            "The HUD is not reading this table",
            "If you have just opened it, click Refresh. Otherwise, restart the HUD without `--window`, and with the same settings as this page.",
        ),
        Some(OverlayStatus::Shown) => HudReport {
            is_drawing: true,
            summary: "The HUD is shown at this table".into(),
            remedy: None,
        },
        Some(OverlayStatus::Occluded) => HudReport::from_problem(
            "The HUD is not shown, because another window covers this table",
            "Move that window away, or bring the table to the front.",
        ),
        Some(OverlayStatus::ProfileDistrusted) => HudReport::from_problem(
            "The HUD shows only statistics, because what it read here differs from your hand histories",
            "Adjust the theme with `railbird calibrate`.",
        ),
        Some(OverlayStatus::SeatPrompt) => HudReport::from_problem(
            "The HUD needs to know where you sit",
            "Click your seat on the table.",
        ),
        Some(OverlayStatus::Unavailable(cause)) => HudReport {
            is_drawing: false,
            summary: format!("The HUD shows no values at this table ({cause})"),
            remedy: None,
        },
    })
}
