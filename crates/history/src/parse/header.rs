//! Parses the header, the table line and the seat lines.

use poker::Amount;
use poker::hand::{Limit, Stakes};

use super::rejection::Rejection;
use super::timestamp::parse_header_time;
use super::tokens::parse_amount;
use crate::record::{CURRENCIES, GameKind, TableInfo};
use crate::time::HandTime;

const MAX_SEATS: usize = 10;
const LIMITS: [(&str, Limit); 3] =
    [(" No Limit", Limit::No), (" Pot Limit", Limit::Pot), (" Limit", Limit::Fixed)];
/// Prefixes of "Hold'em" that denote an unsupported variant.
const VARIANT_PREFIXES: [&str; 3] = ["6+", "Split", "Swap"];

/// The values of a hand's first line.
pub(super) struct Header {
    pub time: HandTime,
    pub stakes: Stakes,
    currency: Option<&'static str>,
    tournament: Option<u64>,
    is_play_money: bool,
}

impl Header {
    /// `text` starts after the hand's number.
    pub fn parse(text: &str) -> Result<Self, Rejection> {
        // Skip a home game's club name, which may contain any keyword.
        let text = text.rsplit_once('}').map_or(text, |(_, rest)| rest);
        let (before, limit, after) = (text.match_indices("Hold'em"))
            .find_map(|(index, game)| {
                let rest = &text[index + game.len()..];
                let limit =
                    |&(suffix, limit)| Some((&text[..index], limit, rest.strip_prefix(suffix)?));
                LIMITS.iter().find_map(limit)
            })
            .filter(|(before, ..)| {
                !VARIANT_PREFIXES.iter().any(|word| before.trim_end().ends_with(word))
            })
            .ok_or(Rejection::OtherGame)?;
        let tournament = before.split_once("Tournament #").map(|(_, rest)| {
            let (number, buy_in) = rest.split_once(',').unwrap_or((rest, ""));
            (number.trim().parse().ok(), buy_in.split_whitespace())
        });
        let (small, big, rest) = parse_stakes(after)
            .ok_or(Rejection::Malformed("header: expected stakes such as `($0.50/$1.00)`"))?;
        let money = &after[..after.len() - rest.len() + rest.find(')').unwrap_or(0)];
        let currency = (CURRENCIES.iter().find(|(code, _)| money.contains(code)))
            .or_else(|| CURRENCIES.iter().find(|&&(_, sign)| money.contains(sign)))
            .map(|&(code, _)| code);
        let is_play_money = match tournament.clone() {
            Some((_, mut buy_in)) => {
                let is_number = |word: &str| {
                    word.bytes().all(|byte| byte.is_ascii_digit() || b"+,.".contains(&byte))
                };
                let is_unit = |word: &str| {
                    word == "FPP"
                        || word == "SC"
                        || CURRENCIES.iter().any(|&(code, _)| code == word)
                };
                buy_in.next().is_some_and(is_number) && !buy_in.next().is_some_and(is_unit)
            }
            None => currency.is_none(),
        };
        // A fixed-limit header states the small and big bet instead of the blinds.
        let half = Amount::from_hundredths(small.hundredths() / 2);
        let (small_blind, big_blind) =
            if limit == Limit::Fixed { (half, small) } else { (small, big) };
        let chip = Amount::from_hundredths(if currency.is_some() { 1 } else { 100 });
        let malformed = Rejection::Malformed("header: expected a number after `Tournament #`");
        Ok(Self {
            time: parse_header_time(rest).ok_or(Rejection::Malformed(
                "header: expected a time such as `2024/03/09 21:05:00`",
            ))?,
            stakes: Stakes { limit, small_blind, big_blind, chip },
            currency,
            tournament: tournament.map(|(number, _)| number.ok_or(malformed)).transpose()?,
            is_play_money,
        })
    }

    /// Parses the text after `Table '`, such as `Halley' 6-max Seat #2 is the button`.
    pub fn parse_table(&self, text: &str, seats: &[SeatLine]) -> Option<TableInfo> {
        let (name, rest) = text.rsplit_once('\'')?;
        let button = parse_seat_index(rest.split_once("Seat #")?.1.split(' ').next()?)?;
        let size = rest.split_once("-max").and_then(|(size, _)| parse_seat_index(size.trim()));
        let last_seat = seats.iter().map(|line| line.seat).chain(size).fold(button, usize::max);
        let kind = match (self.tournament, self.is_play_money || rest.contains("(Play Money)")) {
            (None, false) => GameKind::Cash,
            (Some(_), false) => GameKind::Tournament,
            (None, true) => GameKind::PlayMoney,
            (Some(_), true) => GameKind::PlayMoneyTournament,
        };
        let Self { currency, tournament, .. } = *self;
        Some(TableInfo {
            name: name.into(),
            seats: last_seat + 1,
            button,
            kind,
            currency,
            tournament,
        })
    }
}

/// Parses the amounts around the first slash, and returns them with the remaining text.
fn parse_stakes(text: &str) -> Option<(Amount, Amount, &str)> {
    let (before, after) = text.split_once('/')?;
    let (small, _) = parse_amount(before.rsplit(['(', ' ']).next()?)?;
    let (big, rest) = parse_amount(after)?;
    (small > Amount::ZERO && big > Amount::ZERO).then_some((small, big, rest))
}

fn parse_seat_index(number: &str) -> Option<usize> {
    number.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < MAX_SEATS)
}

/// Parses the prefix `Seat 3: `. Returns the seat index and the remaining text.
pub(super) fn parse_seat_prefix(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.strip_prefix("Seat ")?.split_once(':')?;
    Some((parse_seat_index(number)?, rest.trim_ascii_start()))
}

/// `Seat 3: NAME ($25 in chips, $2 bounty) is sitting out`
pub(super) struct SeatLine<'text> {
    pub seat: usize,
    pub name: &'text str,
    pub stack: Amount,
    pub is_sitting_out: bool,
}

impl<'text> SeatLine<'text> {
    pub fn parse(line: &'text str) -> Option<Self> {
        let (seat, rest) = parse_seat_prefix(line)?;
        let (before, after) = rest.rsplit_once(" in chips")?;
        let (name, stack) = before.rsplit_once('(')?;
        let name = name.strip_suffix(' ').filter(|name| !name.contains(char::is_control))?;
        let (stack, _) = parse_amount(stack).filter(|(_, rest)| rest.is_empty())?;
        Some(Self { seat, name, stack, is_sitting_out: after.contains("is sitting out") })
    }
}
