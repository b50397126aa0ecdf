//! Parses the action lines of a hand, each independently.

use poker::hand::{Action, Post};
use poker::{Amount, Card};

use super::header::SeatLine;
use super::tokens::{parse_amount, parse_cards};

/// A line that affects the hand.
pub(super) enum LineEvent {
    /// An event of the player whose seat line has this index.
    Player(usize, PlayerEvent),
    /// All board cards dealt so far.
    Board(Vec<Card>),
    SecondBoard(Vec<Card>),
}

pub(super) enum PlayerEvent {
    Act(Action),
    /// The small and big blind together, from a player who missed them.
    PostBoth(Amount),
    Dealt(Vec<Card>),
    Show(Vec<Card>),
    Returned(Amount),
    Collect(Amount),
    CashOut(Amount),
}

/// Returns `None` for chat, status lines and unknown lines. An unknown line that moves chips makes
/// the hand fail the pot check. `seats` must be sorted by descending name length.
pub(super) fn parse_event(line: &str, seats: &[SeatLine]) -> Option<LineEvent> {
    if line.ends_with('"') && line.contains(" said, \"") {
        return None;
    }
    let parse_with_name = |text: &str, parse: &dyn Fn(&str) -> Option<PlayerEvent>| {
        seats.iter().enumerate().find_map(|(index, seat)| {
            Some(LineEvent::Player(index, parse(text.strip_prefix(seat.name)?)?))
        })
    };
    if let Some(event) = parse_with_name(line, &parse_after_name) {
        Some(event)
    } else if let Some(rest) = line.strip_prefix("Dealt to ") {
        let parse_hole_cards = |text: &str| parse_cards(text).filter(|cards| !cards.is_empty());
        parse_with_name(rest, &|rest| parse_hole_cards(rest).map(PlayerEvent::Dealt))
    } else if let Some(rest) = line.strip_prefix("Uncalled bet (") {
        let (returned, rest) = parse_amount(rest)?;
        let name = rest.strip_prefix(") returned to ")?;
        let index = seats.iter().position(|seat| seat.name.trim_ascii_end() == name)?;
        Some(LineEvent::Player(index, PlayerEvent::Returned(returned)))
    } else {
        let (street, board) = line.strip_prefix("*** ")?.split_once(" ***")?;
        let is_street = ["FLOP", "TURN", "RIVER"].iter().any(|name| street.ends_with(name));
        // Invalid cards give an empty board, for which the hand is rejected.
        let board = is_street.then(|| parse_cards(board).unwrap_or_default())?;
        Some(if street.starts_with("SECOND") {
            LineEvent::SecondBoard(board)
        } else {
            LineEvent::Board(board)
        })
    }
}

fn parse_after_name(text: &str) -> Option<PlayerEvent> {
    let Some(text) = text.strip_prefix(": ") else {
        let parse_after = |prefix| parse_amount(text.strip_prefix(prefix)?);
        let collected = parse_after(" collected ").filter(|(_, rest)| rest.starts_with(" from "));
        return (collected.map(|(won, _)| PlayerEvent::Collect(won)))
            .or_else(|| Some(PlayerEvent::CashOut(parse_after(" cashed out the hand for ")?.0)));
    };
    let (verb, rest) = text.split_once(' ').unwrap_or((text, ""));
    Some(PlayerEvent::Act(match verb {
        "folds" if rest.is_empty() || rest.starts_with('[') => Action::Fold,
        "checks" if rest.is_empty() => Action::Check,
        "calls" => Action::Call(parse_final_amount(rest)?),
        "bets" => Action::Bet(parse_final_amount(rest)?),
        "raises" => {
            Action::RaiseTo(parse_final_amount(parse_amount(rest)?.1.strip_prefix(" to ")?)?)
        }
        "posts" => return parse_post(rest),
        "shows" => return parse_cards(rest).map(PlayerEvent::Show),
        _ => return None,
    }))
}

fn parse_post(text: &str) -> Option<PlayerEvent> {
    let posts = [
        ("small blind ", Some(Post::SmallBlind)),
        ("big blind ", Some(Post::BigBlind)),
        ("the ante ", Some(Post::Ante)),
        ("straddle ", Some(Post::Straddle)),
        ("small & big blinds ", None),
    ];
    posts.into_iter().find_map(|(prefix, post)| {
        let posted = parse_final_amount(text.strip_prefix(prefix)?)?;
        let to_event = |post| PlayerEvent::Act(Action::Post(post, posted));
        Some(post.map_or(PlayerEvent::PostBoth(posted), to_event))
    })
}

/// Parses an amount at the end of a line, or before `and is all-in` or `and has reached the cap`.
fn parse_final_amount(text: &str) -> Option<Amount> {
    let (amount, rest) = parse_amount(text)?;
    (rest.is_empty() || rest.starts_with(" and ")).then_some(amount)
}
