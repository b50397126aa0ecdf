//! Builds the overlay view of one table from its state and the settings.

use std::sync::Arc;
use std::time::Instant;

use super::arranging::ArrangeMode;
use crate::config::Settings;
use crate::live::snapshot::{
    AdaptationProgress, StableTable, TableContent, TableState, Unavailable,
};
use crate::view_context::create_view_context;
use overlay::settings::BetweenTurns;
use overlay::{Notice, OverlayView};

/// The part of the config that the overlays use.
#[derive(Clone)]
pub(in crate::live) struct OverlayConfig {
    pub settings: Settings,
    /// Why the latest save of the config was rejected.
    pub notice: Option<Notice>,
}

/// The view's inputs that are common to all tables.
#[derive(Clone, Copy)]
pub(super) struct SharedInputs<'a> {
    pub config: &'a OverlayConfig,
    /// `Some` in arrange mode.
    pub arrange_mode: Option<&'a ArrangeMode>,
}

/// The view's inputs that are specific to one table. The default gives an empty view.
#[derive(Default)]
pub(super) struct TableInputs {
    pub stable: Option<Arc<StableTable>>,
    has_odds: bool,
    adaptation: Option<AdaptationProgress>,
    site_rule: Option<String>,
    /// The window's size, while a table in `stats` mode has no history.
    empty_table_size: Option<(u32, u32)>,
    popup_seat: Option<usize>,
}

impl PartialEq for TableInputs {
    fn eq(&self, other: &Self) -> bool {
        self.stable.as_ref().map(Arc::as_ptr) == other.stable.as_ref().map(Arc::as_ptr)
            && self.has_odds == other.has_odds
            && self.adaptation == other.adaptation
            && self.site_rule == other.site_rule
            && self.empty_table_size == other.empty_table_size
            && self.popup_seat == other.popup_seat
    }
}

impl TableInputs {
    pub fn new(state: &TableState, popup_seat: Option<usize>, now: Instant) -> Self {
        let stable = state.get_stable_table(now);
        let has_no_history =
            matches!(stable, Err(Unavailable::NoHistory | Unavailable::UnsupportedHistories));
        Self {
            stable: stable.ok().cloned(),
            has_odds: stable.is_ok_and(|stable| stable.get_spot_odds().is_some()),
            adaptation: state.adaptation.clone(),
            site_rule: state.target.site_restriction.clone(),
            empty_table_size: has_no_history.then(|| state.target.bounds.size()),
            popup_seat,
        }
    }

    /// Returns the size of the frame that the view is laid out for.
    pub fn get_frame_size(&self) -> Option<(u32, u32)> {
        (self.stable.as_ref().map(|stable| stable.geometry.size))
            .or(self.adaptation.as_ref().map(|adaptation| adaptation.frame_size))
            .or(self.empty_table_size)
    }

    pub fn build_view(
        &self,
        SharedInputs { config, arrange_mode }: SharedInputs<'_>,
    ) -> OverlayView {
        let settings = &config.settings;
        let mut view = match (&self.stable, arrange_mode, self.get_frame_size()) {
            (Some(stable), None, _) => {
                build_table_view(stable, settings).with_popup(self.popup_seat)
            }
            (Some(stable), Some(arrange_mode), _) => {
                let mut settings = settings.clone();
                settings.overlay.between_turns = BetweenTurns::Quiet;
                let can_undo_reset = arrange_mode.can_undo_reset(stable.geometry.plates.len());
                build_table_view(stable, &settings).with_toolbar(&settings.overlay, can_undo_reset)
            }
            (None, _, Some(frame_size)) => {
                OverlayView::from_frame_size(frame_size, &settings.client)
            }
            (None, _, None) => return OverlayView::default(),
        };
        if let Some(notice) =
            config.notice.clone().or_else(|| Some(self.adaptation.as_ref()?.status.to_notice()))
        {
            view = view.with_notice(notice);
        }
        match &self.site_rule {
            Some(rule) => view.with_site_rule(rule),
            None => view,
        }
    }
}

pub(in crate::live) fn build_table_view(stable: &StableTable, settings: &Settings) -> OverlayView {
    let context = create_view_context(&stable.geometry, settings);
    let stats = stable.players.to_seat_stats();
    let note = stable.format_note();
    let view = match &stable.content {
        TableContent::Reading(reading) => {
            let view = OverlayView::from_table(
                &reading.table,
                &reading.stakes,
                stable.get_contest_odds(),
                context,
            )
            .with_statistics(&stats);
            match note {
                Some(note) => view.without_holdem_metrics(&note),
                None if reading.is_equity_enabled => view,
                None => view.without_equity(),
            }
        }
        TableContent::Distrusted => {
            let notice = Notice {
                heading: "This table is misread",
                text: note.unwrap_or_default(),
                is_error: true,
            };
            OverlayView::from_statistics(&stats, context).with_notice(notice)
        }
        TableContent::Statistics => OverlayView::from_statistics(&stats, context),
        TableContent::SeatPrompt(question) => {
            OverlayView::from_seat_prompt(context, !question.is_for_one_table)
        }
    };
    view.with_hero(stable.players.get_hero_session().map(|(seat, _)| seat))
}
