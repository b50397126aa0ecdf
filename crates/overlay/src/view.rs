//! The content of the overlay, as plain data.

use super::auto_layout::LayoutInputs;
use super::geometry::OverlayGeometry;
use super::main_panel_content::{MainPanelContent, format_amount};
use super::notice::Notice;
use super::seat_prompt::SeatPrompt;
use super::settings::{
    Arrangement, BetweenTurns, ClientLayout, MainPanelItem, OverlaySettings, SeatPanelItem,
};
use super::statistics::SeatStats;
use poker::equity::Odds;
use poker::{Amount, Field, Position, Seat, SeatState, Table};
use tracker::metrics::ObservedStakes;

/// The geometry and settings that every view of a table depends on.
#[derive(Clone, Debug)]
pub struct ViewContext<'a> {
    pub geometry: OverlayGeometry,
    pub settings: &'a OverlaySettings,
    pub client: &'a ClientLayout,
}

/// Everything that the overlay shows. Equal views render to equal scenes, and the default is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OverlayView {
    pub(super) inputs: LayoutInputs,
    pub(super) arrangement: Arrangement,
    pub(super) is_hero_turn: bool,
    pub(super) main_panel: Option<MainPanelContent>,
    /// One for each seat, or empty.
    pub(super) seat_panels: Vec<SeatPanelContent>,
    pub(super) notice: Option<Notice>,
    pub(super) site_rule: Option<String>,
    pub(super) seat_prompt: Option<SeatPrompt>,
    /// The index of the seat whose pop-up is open.
    pub(super) popup_seat: Option<usize>,
    /// `Some` while the overlay is being arranged.
    pub(super) toolbar: Option<Toolbar>,
}

/// The content of one seat panel. The default is empty.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct SeatPanelContent {
    pub position: Field<Option<Position>>,
    pub stack: Option<String>,
    pub bet: Field<Option<String>>,
    pub is_in_hand: bool,
    pub is_hero: bool,
    pub stats: Option<SeatStats>,
    /// The plate was not read, so the panel names the player whose statistics it shows.
    pub shows_name: bool,
}

/// The items that the user has selected, including those that this table does not show.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Toolbar {
    pub main_panel_items: Vec<MainPanelItem>,
    pub seat_panel_items: Vec<SeatPanelItem>,
    pub can_undo_reset: bool,
}

impl OverlayView {
    /// Creates the view of `table`. `odds` must be those of this table's `Contest`, or `None` while
    /// they are being computed.
    pub fn from_table(
        table: &Table,
        stakes: &ObservedStakes,
        odds: Option<&Odds>,
        context: ViewContext<'_>,
    ) -> Self {
        let between_turns = context.settings.between_turns;
        let mut view = Self::new_blank(context);
        view.inputs
            .main_panel_items
            .retain(|&item| item != MainPanelItem::M || stakes.is_tournament);
        view.is_hero_turn = table.hero_turn == Field::Read(true);
        if view.is_hero_turn || between_turns == BetweenTurns::Quiet {
            view.main_panel = Some(MainPanelContent::new(table, stakes, odds));
            let shows_stack = view.inputs.seat_panel_items.contains(&SeatPanelItem::Stack);
            let format = |amount| format_amount(amount, table, stakes);
            for (panel, seat) in view.seat_panels.iter_mut().zip(&table.seats) {
                *panel = SeatPanelContent::new(seat, shows_stack, format);
            }
        }
        view.with_hero(table.hero_seat.read().flatten())
    }

    /// Creates a view with only the players' names and statistics, and no value from the screen.
    /// `stats` must have one entry for each seat.
    pub fn from_statistics(stats: &[Option<SeatStats>], context: ViewContext<'_>) -> Self {
        let mut view = Self::new_blank(context).with_statistics(stats);
        view.inputs.main_panel_items.clear();
        view.seat_panels.iter_mut().for_each(|panel| panel.shows_name = true);
        let items = &mut view.inputs.seat_panel_items;
        items.retain(|&item| item.is_statistic() || item == SeatPanelItem::Note);
        if !items.is_empty() {
            // Reserves the text line, which holds the name because no bet is known.
            items.push(SeatPanelItem::Bet);
        }
        view
    }

    /// Creates a view that asks the player to click their seat. If `offers_varies`, it also has a
    /// button for players without a preferred seat.
    pub fn from_seat_prompt(context: ViewContext<'_>, offers_varies: bool) -> Self {
        let seat_prompt = Some(SeatPrompt { offers_varies });
        Self { seat_prompt, ..Self::new_without_panels(context.geometry, context.client) }
    }

    /// Creates an empty view for a frame of `frame_size` in which no table was found. It can take a
    /// notice and a site rule.
    pub fn from_frame_size(frame_size: (u32, u32), client: &ClientLayout) -> Self {
        Self::new_without_panels(OverlayGeometry::from_frame_size(frame_size), client)
    }

    fn new_without_panels(geometry: OverlayGeometry, client: &ClientLayout) -> Self {
        let inputs = LayoutInputs { geometry, client: client.clone(), ..LayoutInputs::default() };
        Self { inputs, ..Self::default() }
    }

    /// Creates a view whose panels are all empty.
    fn new_blank(ViewContext { geometry, settings, client }: ViewContext<'_>) -> Self {
        let arrangement = settings.get_arrangement(geometry.plates.len());
        let seat_panels = vec![SeatPanelContent::default(); geometry.plates.len()];
        let inputs = LayoutInputs {
            geometry,
            client: client.clone(),
            main_panel_items: settings.select_main_panel_items(&arrangement),
            seat_panel_items: settings.select_seat_panel_items(&arrangement),
            seat_panel_size: arrangement.seat_panel_size,
        };
        Self { inputs, arrangement, seat_panels, ..Self::default() }
    }

    /// Adds the players' statistics, which are shown between turns too. `stats` is ignored unless
    /// it has one entry for each seat.
    pub fn with_statistics(mut self, stats: &[Option<SeatStats>]) -> Self {
        if stats.len() == self.seat_panels.len() {
            for (panel, stats) in self.seat_panels.iter_mut().zip(stats) {
                panel.stats.clone_from(stats);
            }
        }
        self
    }

    /// Marks the panel at `seat_index` as hero's.
    pub fn with_hero(mut self, seat_index: Option<usize>) -> Self {
        if let Some(panel) = seat_index.and_then(|index| self.seat_panels.get_mut(index)) {
            panel.is_hero = true;
        }
        self
    }

    /// Removes the equity from the main panel.
    pub fn without_equity(mut self) -> Self {
        self.inputs.main_panel_items.retain(|&item| item != MainPanelItem::Equity);
        self
    }

    /// Removes the equity, the hand and the outs. A notice gives `reason` while the main panel is
    /// visible.
    pub fn without_holdem_metrics(mut self, reason: &str) -> Self {
        use MainPanelItem::{Equity, Hand, Outs};
        self.inputs.main_panel_items.retain(|item| ![Equity, Hand, Outs].contains(item));
        let notice =
            Notice { heading: "No equity at this table", text: reason.into(), is_error: false };
        Self { notice: self.main_panel.is_some().then_some(notice), ..self }
    }

    /// Replaces the notice. It is shown even while the panels are hidden.
    pub fn with_notice(self, notice: Notice) -> Self {
        Self { notice: Some(notice), ..self }
    }

    /// Adds one line that names the site's `rule`. It is shown even while the panels are hidden.
    pub fn with_site_rule(self, rule: &str) -> Self {
        Self { site_rule: Some(rule.into()), ..self }
    }

    /// Opens the pop-up of the panel at `seat_index`.
    pub fn with_popup(self, seat_index: Option<usize>) -> Self {
        Self { popup_seat: seat_index, ..self }
    }

    /// Adds the toolbar and the drag handles for arranging, if the view has seat panels.
    pub fn with_toolbar(self, settings: &OverlaySettings, can_undo_reset: bool) -> Self {
        let toolbar = Toolbar {
            main_panel_items: settings.select_main_panel_items(&self.arrangement),
            seat_panel_items: settings.select_seat_panel_items(&self.arrangement),
            can_undo_reset,
        };
        Self { toolbar: (self.seat_panels.len() > 1).then_some(toolbar), ..self }
    }

    /// Whether the overlay's window must receive clicks, for the toolbar or the seat prompt.
    pub fn takes_clicks(&self) -> bool {
        self.toolbar.is_some() || self.seat_prompt.is_some()
    }

    pub fn seat_count(&self) -> usize {
        self.inputs.geometry.plates.len()
    }
}

impl Default for SeatPanelContent {
    fn default() -> Self {
        Self {
            position: Field::Read(None),
            stack: None,
            bet: Field::Read(None),
            is_in_hand: false,
            is_hero: false,
            stats: None,
            shows_name: false,
        }
    }
}

impl SeatPanelContent {
    fn new(seat: &Seat, shows_stack: bool, format: impl Fn(Amount) -> String) -> Self {
        let format_nonzero = |amount: Amount| (amount > Amount::ZERO).then(|| format(amount));
        Self {
            position: seat.position,
            stack: seat.stack.read().flatten().filter(|_| shows_stack).and_then(format_nonzero),
            bet: seat.bet.map(format_nonzero),
            is_in_hand: seat.state == Field::Read(SeatState::InHand),
            ..Self::default()
        }
    }
}
