//! Formats a table as text.

use super::history::players::{GameStats, Player};
use super::history::stats;
use history::stats::Stat;
use poker::equity::{Contest, Odds};
use poker::{Amount, Card, Field, Seat, SeatState, Table, Unit};
use tracker::metrics::{numbers, phrases};

const UNREAD: &str = "unread";

/// `range_odds` are the odds against everyone who holds cards, on the ranges that the user gave.
pub(super) fn format_table(
    table: &Table,
    players: &[Player],
    contest: Option<(Contest, Odds)>,
    range_odds: Option<Odds>,
    other_game_note: Option<&str>,
) -> String {
    let amount =
        |amount: Option<Amount>| amount.map_or("none".into(), |value| format_amount(table, value));
    let hand = table.describe_hero_hand().read().flatten().filter(|_| other_game_note.is_none());
    let hero = |hole: Vec<Card>| {
        if hole.is_empty() {
            return "no cards".into();
        }
        let turn = (table.hero_turn == Field::Read(true)).then(|| "to act".to_owned());
        let notes: Vec<_> = hand.iter().map(ToString::to_string).chain(turn).collect();
        format!("{}  {}", Card::format_list(&hole), notes.join("; "))
    };
    let board =
        |board: &Vec<Card>| if board.is_empty() { "none".into() } else { Card::format_list(board) };
    let mut rows = vec![
        ("Hero", format_field(table.get_hero_hole_cards(), hero)),
        ("Board", format_field(table.board.as_ref(), board)),
    ];
    let outs = hand
        .as_ref()
        .and_then(|hand| phrases::describe_outs(hand.outs.as_ref()?).into_iter().next());
    rows.extend(outs.map(|outs| ("Outs", outs)));
    rows.push(("Pot", format_field(table.pot, amount)));
    if table.to_call() != Field::Read(None) {
        let odds = table.compute_pot_odds(table.infer_big_blind()).read().flatten();
        let odds =
            odds.map(|value| format!(", at pot odds of {}", numbers::format_exact_percent(value)));
        let bet = table.compute_bet_to_pot_ratio().read().flatten();
        let bet = bet.map(|fraction| {
            format!("; the bet is {} of the pot", numbers::format_pot_fraction(fraction))
        });
        let parts = [Some(format_field(table.to_call(), amount)), odds, bet];
        rows.push(("To call", parts.into_iter().flatten().collect()));
    }
    let stack = table.compute_effective_stack().read().flatten();
    rows.extend(stack.map(|stack| ("Stack", format!("{} effective", format_amount(table, stack)))));
    rows.extend(
        table.compute_spr().read().flatten().map(|ratio| ("SPR", numbers::format_ratio(ratio))),
    );
    rows.extend(contest.map(|(contest, odds)| {
        let counted = phrases::describe_equity_scope(&contest).map(|words| format!(" {words}"));
        ("Equity", format_equity(odds, &format!("{contest}{}", counted.unwrap_or_default())))
    }));
    rows.extend(range_odds.map(|odds| {
        let opponents = table.collect_opponent_cards().unwrap_or_default().len();
        ("Equity", format_equity(odds, &format!("against all {opponents}, on the given ranges")))
    }));
    rows.extend(other_game_note.map(|note| ("Note", note.into())));
    let summary = rows.into_iter().map(|(name, value)| format!("  {name:8} {value}\n"));
    if table.seats.is_empty() || table.has_unknown_seat_count {
        return summary.chain([format!("  {:8} {UNREAD}\n", "Seats")]).collect();
    }
    let header =
        format_columns(["Seat", "", "State", "Stack", "Bet", "Cards"].map(String::from), "Player");
    let seats = table.seats.iter().enumerate().map(|(index, seat)| {
        format_columns(
            format_seat_cells(table, index, seat),
            &players.get(index).map(format_player).unwrap_or_default(),
        )
    });
    summary.chain([header]).chain(seats).collect()
}

fn format_field<T>(field: Field<T>, text: impl FnOnce(T) -> String) -> String {
    field.read().map_or(UNREAD.into(), text)
}

fn format_equity(odds: Odds, against: &str) -> String {
    let [equity, win, tie] = [odds.equity, odds.win, odds.tie].map(|fraction| 100.0 * fraction);
    format!("{equity:.1}% {against} (win {win:.1}%, tie {tie:.1}%)")
}

/// Formats `amount`, with its value in big blinds if the frame shows the big blind.
fn format_amount(table: &Table, amount: Amount) -> String {
    let big_blind = table.infer_big_blind().filter(|_| table.unit != Unit::BigBlinds);
    match big_blind.and_then(|big_blind| amount.ratio_to(big_blind)) {
        Some(count) if count > 0.0 => {
            format!("{} ({})", table.unit.format(amount), numbers::format_big_blinds(count))
        }
        _ => table.unit.format(amount),
    }
}

fn format_seat_cells(table: &Table, index: usize, seat: &Seat) -> [String; 6] {
    let button = if table.dealer == Field::Read(Some(index)) { " (D)" } else { "" };
    let state = |state| match state {
        SeatState::InHand => "in hand",
        SeatState::NoCards => "no cards",
        SeatState::SittingOut => "sitting out",
        _ => "empty",
    };
    [
        format!("{index}{button}"),
        format_field(seat.position, |position| {
            position.map(|position| position.to_string()).unwrap_or_default()
        }),
        format_field(seat.state, |value| state(value).into()),
        format_field(seat.stack, |stack| {
            stack.map(|stack| table.unit.format(stack)).unwrap_or_default()
        }),
        format_field(seat.bet, |bet| {
            if bet == Amount::ZERO { String::new() } else { table.unit.format(bet) }
        }),
        format_field(seat.get_hole_cards(), |cards| Card::format_list(&cards)),
    ]
}

fn format_player((name, stats): &Player) -> String {
    let name = name.as_deref().unwrap_or_default().replace(char::is_control, " ");
    let Some(GameStats { kind, size, counts }) = stats else { return name };
    let game: String =
        [kind, size].into_iter().flatten().map(|value| format!("{value}, ")).collect();
    let percent = |stat| stats::format_percentage(counts, stat);
    let [vpip, pfr, three_bet] = [Stat::Vpip, Stat::Pfr, Stat::ThreeBet].map(percent);
    format!("{name} ({game}hands {}, VPIP {vpip}, PFR {pfr}, 3-bet {three_bet})", counts.hands)
}

fn format_columns([seat, position, state, stack, bet, cards]: [String; 6], player: &str) -> String {
    format!("  {seat:6}{position:7}{state:12}{stack:>12}{bet:>12}  {cards:6} {player}")
        .trim_end()
        .to_owned()
        + "\n"
}
