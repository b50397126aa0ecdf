//! The text and values in a view.

use super::fixtures::*;
use crate::main_panel_content::MainPanelContent;
use crate::settings::{BetweenTurns, MainPanelItem, SeatPanelItem};
use crate::statistics::{FormattedStatistic, MIN_SAMPLE_SIZE};
use crate::{OverlayRenderer, OverlayView, SeatStats};
use history::stats::{Stat, StatCounts};
use poker::equity::Odds;
use poker::position::Lineup;
use poker::{Field, SeatState, Table, Unit};
use tracker::metrics::ObservedStakes;

fn create_default_view(table: &Table, settings: &Settings) -> OverlayView {
    create_view(table, &create_geometry(6, (1090, 900)), Some(&ODDS), settings)
}

/// Joins all text of the main panel into one line.
fn summarise_main_panel(table: &Table, stakes: &ObservedStakes, odds: &Odds) -> String {
    let MainPanelContent { equity, hand, metrics, .. } =
        MainPanelContent::new(table, stakes, Some(odds));
    let equity = [
        equity.percentage.map(|percentage| percentage.text),
        Some(equity.opponents),
        Some(equity.detail),
    ];
    let hand = [hand.combine_into_one_line(), hand.outs].map(|phrases| phrases.into_iter().next());
    let metrics = metrics.into_iter().map(|metric| {
        let chips = metric.chips.map(|chips| format!(" = {chips}")).unwrap_or_default();
        let value = metric.value.read().unwrap_or(Some("unread".into()))?;
        Some(format!("{} {value}{chips}", metric.label))
    });
    let parts = equity.into_iter().chain(hand).chain(metrics).flatten();
    parts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("; ")
}

#[test]
fn unread_field_removes_only_the_metrics_that_depend_on_it() {
    let equity = "53.2%; vs 1 random hand; win 52.1%, tie 2.2%";
    let made = "Ace high + nut flush draw, two overcards";
    let hand = &format!("{made}; 15 outs: 32.6% on the river");
    let (call, stack, pot) = ("CALL 700", "EFF. 2,433", "POT 1,550");
    let price = "CALL 700; POT ODDS 31.1%; EFF. 2,433; BET/POT 82%; SPR 1.6; POT 1,550";
    let check = |change: fn(&mut Table), expected: &[&str]| {
        let table = modify_table(create_table(6), change);
        assert_eq!(
            summarise_main_panel(&table, &ObservedStakes::default(), &ODDS),
            expected.join("; ")
        );
    };
    check(|_| (), &[equity, hand, price]);
    check(|table| table.pot = Field::Unread, &[equity, hand, call, stack, "POT unread"]);
    check(|table| table.board = Field::Unread, &[call, stack, "SPR 1.6", pot]);
    check(|table| table.seats[0].cards = Field::Unread, &[price]);
    check(|table| table.seats[1].cards = Field::Unread, &["seat unread", made, price]);
    // Seat 1 covers hero regardless of its bet.
    check(
        |table| table.seats[1].bet = Field::Unread,
        &[equity, hand, "BET unread", stack, "SPR 1.6", pot],
    );
    check(|table| table.seats[0].stack = Field::Unread, &[equity, hand, "STACK unread", pot]);
    check(|table| table.seats[3].stack = Field::Unread, &[equity, hand, price]);
    check(|table| table.seats[3].state = Field::Unread, &["seat unread", made, price]);
    check(|table| table.hero_seat = Field::Unread, &["seat unread", "SEAT unread", pot]);
    check(|table| table.seats.clear(), &["seat unread", "SEAT unread", pot]);
}

#[test]
fn amounts_are_in_big_blinds_and_in_chips() {
    let items = "CALL 3.5 BB = 700; POT ODDS 31.1%; EFF. 12.2 BB = 2,433; BET/POT 82%; SPR 1.6; \
        M 5.4; POT 7.8 BB = 1,550";
    assert!(summarise_main_panel(&create_table(6), &create_stakes(), &ODDS).ends_with(items));
    assert_eq!(
        create_default_view(&create_table(6), &load_settings()).seat_panels[1].bet,
        Field::Read(Some("3.5 BB".into()))
    );
    let in_big_blinds = modify_table(create_table(6), |table| table.unit = Unit::BigBlinds);
    assert!(
        summarise_main_panel(&in_big_blinds, &create_stakes(), &ODDS).ends_with("POT 1,550 BB")
    );
}

#[test]
fn before_the_flop_only_callers_count_and_an_unraised_pot_has_no_pot_odds() {
    let mut table = modify_table(create_table(6), |table| {
        table.board = Field::Read(Vec::new());
        table.dealer = Field::Read(Some(3));
        table.pot = Field::Read(Some(to_amount(300)));
        for (seat, bet) in table.seats.iter_mut().zip([0, 0, 0, 0, 100, 200]) {
            seat.state = Field::Read(SeatState::InHand);
            seat.bet = Field::Read(to_amount(bet));
        }
        table.set_positions(Lineup::from_table(table).as_ref());
    });
    let odds = Odds { exact: false, stderr: 0.001, ..ODDS };
    let unopened = summarise_main_panel(&table, &ObservedStakes::default(), &odds);
    let start =
        "≈53%; vs 1 random hand; as nobody has called; Ace-queen suited; CALL 1 BB = 200; EFF.";
    assert!(unopened.starts_with(start), "{unopened}");

    [1, 2].into_iter().for_each(|seat| table.seats[seat].bet = Field::Read(to_amount(600)));
    table.pot = Field::Read(Some(to_amount(1500)));
    let raised = summarise_main_panel(&table, &ObservedStakes::default(), &odds);
    assert!(raised.contains("vs 2 random hands; that called or raised"), "{raised}");
    assert!(raised.contains("CALL 3 BB = 600; POT ODDS 28.6%"), "{raised}");
}

#[test]
fn unread_fields_stay_marked() {
    let mut table = create_table(6);
    (table.board, table.seats[0].cards) = (Field::Unread, Field::Unread);
    (table.seats[2].bet, table.seats[2].position) = (Field::Unread, Field::Unread);
    let view = create_default_view(&table, &load_settings());
    let main_panel = view.main_panel.unwrap();
    let seat_panel = &view.seat_panels[2];
    assert!(main_panel.board.is_unread() && main_panel.hole_cards.is_unread());
    assert!(seat_panel.bet.is_unread() && seat_panel.position.is_unread());
}

#[test]
fn equity_can_be_removed_and_cash_game_has_no_m() {
    let settings = load_settings();
    let context = settings.create_context(&create_geometry(6, (953, 657)));
    let view =
        OverlayView::from_table(&create_table(6), &ObservedStakes::default(), Some(&ODDS), context)
            .without_equity();
    assert_eq!(view.inputs.main_panel_items, MainPanelItem::ALL[1..10]);
}

#[test]
fn statistics_are_unchanged_between_turns() {
    let mut settings = load_settings();
    settings.overlay.between_turns = BetweenTurns::Hidden;
    let geometry = create_geometry(6, (1090, 900));
    let is_hero_turn = render_table(&create_table(6), &geometry, None, &settings);
    let waiting = modify_table(create_table(6), |table| table.hero_turn = Field::Read(false));
    let between = render_table(&waiting, &geometry, None, &settings);
    assert_eq!((is_hero_turn.sprites.len(), between.sprites.len()), (7, 6));
    for sprite in &between.sprites {
        let during_turn = find_sprite(&is_hero_turn, sprite.panel_id.unwrap());
        assert_eq!((sprite.x, sprite.y), (during_turn.x, during_turn.y));
        // Compare only the upper half: a panel without its text line has its corners lower down.
        let upper = 4
            * (sprite.pixmap.width() * sprite.pixmap.height().min(during_turn.pixmap.height()) / 2)
                as usize;
        assert!(sprite.pixmap.data()[..upper] == during_turn.pixmap.data()[..upper]);
    }
    let unknown = OverlayView::from_table(
        &waiting,
        &create_stakes(),
        None,
        settings.create_context(&geometry),
    );
    assert_eq!(OverlayRenderer::new().render_view(&unknown).sprites, []);
    settings.overlay.has_seat_panels = false;
    assert_eq!(render_table(&create_table(6), &geometry, None, &settings).sprites.len(), 1);
}

#[test]
fn statistic_with_a_small_sample_is_dimmed() {
    let formatted = [0, MIN_SAMPLE_SIZE - 1, MIN_SAMPLE_SIZE].map(|opportunities| {
        let counts =
            StatCounts::default().with_pair(Stat::Steal, [opportunities / 4, opportunities]);
        let FormattedStatistic { text, is_dimmed } =
            FormattedStatistic::new(SeatPanelItem::Stat(Stat::Steal), &counts);
        format!("{text} {is_dimmed}")
    });
    assert_eq!(formatted, ["– true", "21 true", "25 false"]);
}

#[test]
fn statistics_view_needs_no_table_and_ignores_a_different_seat_count() {
    let geometry = create_geometry(9, (953, 657));
    let mut known = create_players(9);
    known[4] = None;
    let count = |stats: &[_]| {
        let view = OverlayView::from_statistics(stats, load_settings().create_context(&geometry));
        OverlayRenderer::new().render_view(&view).sprites.len()
    };
    assert_eq!([count(&known), count(&known[..6])], [8, 0]);
}

#[test]
fn invisible_change_leaves_the_view_equal() {
    let changed = modify_table(create_table(6), |table| {
        table.seats[4].stack = Field::Read(Some(to_amount(1)))
    });
    assert_eq!(
        create_default_view(&changed, &load_settings()),
        create_default_view(&create_table(6), &load_settings())
    );
}

#[test]
fn incremental_render_equals_full_render() {
    let raised =
        modify_table(create_table(6), |table| table.seats[1].bet = Field::Read(to_amount(900)));
    let renderer = OverlayRenderer::new();
    let before = create_default_view(&create_table(6), &load_settings());
    for after in [
        create_default_view(&raised, &load_settings()),
        before.clone().with_toolbar(&load_settings().overlay, false),
    ] {
        assert!(
            renderer.render_view_incrementally(&after, &before, renderer.render_view(&before))
                == renderer.render_view(&after)
        );
    }
}

#[test]
fn note_text_is_only_in_the_popup_unless_the_user_selects_it() {
    let geometry = create_geometry(6, (1090, 900));
    // Renders the seat panels and the pop-up of seat 1, with or without statistics alone.
    let render = |settings: &Settings, note: Option<&str>, is_statistics_only: bool| {
        let set_note = |stats| SeatStats { note: note.map(Into::into), ..stats };
        let stats: Vec<_> =
            create_players(6).into_iter().map(|stats| stats.map(set_note)).collect();
        let view = match is_statistics_only {
            true => OverlayView::from_statistics(&stats, settings.create_context(&geometry)),
            false => {
                create_view(&create_table(6), &geometry, None, settings).with_statistics(&stats)
            }
        };
        let mut panels = OverlayRenderer::new().render_view(&view.with_popup(Some(1))).sprites;
        let popup = panels.pop().unwrap();
        (panels, popup)
    };
    let default_settings = load_settings();
    let mut stored_settings = load_settings();
    let stored_arrangement =
        "[6-max]\ntag_figures = ['hands', 'vpip', 'pfr', 'three_bet', 'aggression', 'note']";
    stored_settings.overlay.arranged = toml::from_str(stored_arrangement).unwrap();
    for (settings, is_on_panel) in [(default_settings, false), (stored_settings, true)] {
        for is_statistics_only in [false, true] {
            let [(panels, popup), (noted_panels, noted_popup)] =
                [None, Some("Bluffs")].map(|note| render(&settings, note, is_statistics_only));
            assert_eq!(panels != noted_panels, is_on_panel);
            assert!(popup.pixmap != noted_popup.pixmap);
        }
    }
}
