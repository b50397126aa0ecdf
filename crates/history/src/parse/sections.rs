//! Parses the sections of a hand: header, seats, actions and summary.

use poker::Amount;

use super::events::{LineEvent, PlayerEvent, parse_event};
use super::header::{Header, SeatLine, parse_seat_prefix};
use super::rejection::{MAX_HAND_BYTES, MAX_LINE_BYTES, Rejection};
use super::tokens::{parse_amount, parse_cards};
use crate::record::TableInfo;

/// The maximum number of lines that a wrapped header spans.
const MAX_HEADER_LINES: usize = 3;
const TABLE_LINE_ERROR: &str = "table line: expected `Table 'NAME' 6-max Seat #1 is the button`";

/// The parsed lines of a hand, before any consistency check.
pub(super) struct Sections<'text> {
    pub header: Header,
    pub table: TableInfo,
    /// Sorted by descending name length.
    pub seats: Vec<SeatLine<'text>>,
    pub events: Vec<LineEvent>,
    pub total_pot: Amount,
    pub rake: Amount,
    /// The number of seat lines in the summary.
    pub seats_in_summary: usize,
    /// The text after the summary.
    pub rest: &'text str,
}

/// A cursor over the trimmed, non-blank lines.
#[derive(Clone)]
struct Lines<'text> {
    rest: &'text str,
    /// The number of bytes left before the hand is too long.
    remaining_bytes: usize,
}

impl<'text> Lines<'text> {
    fn read_line(&mut self) -> Result<&'text str, Rejection> {
        let text = self.rest.trim_ascii_start();
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = text.split_at(end);
        if line.is_empty() {
            return Err(Rejection::CutOff);
        } else if line.len() > MAX_LINE_BYTES {
            return Err(Rejection::LineTooLong);
        }
        let used = self.rest.len() - rest.len();
        self.remaining_bytes =
            self.remaining_bytes.checked_sub(used).ok_or(Rejection::HandTooLong)?;
        self.rest = rest;
        Ok(line.trim_end())
    }

    /// Consumes the next line only if `parse` accepts it.
    fn read_line_if<T>(&mut self, parse: impl FnOnce(&'text str) -> Option<T>) -> Option<T> {
        let mut after = self.clone();
        let parsed = parse(after.read_line().ok()?)?;
        *self = after;
        Some(parsed)
    }
}

impl<'text> Sections<'text> {
    /// `text` starts after the hand's number.
    pub fn parse(text: &'text str) -> Result<Self, Rejection> {
        let mut lines = Lines { rest: text, remaining_bytes: MAX_HAND_BYTES };
        let (header, table) = split_header_and_table(&mut lines)?;
        let header = Header::parse(header)?;
        let mut seats: Vec<SeatLine> = Vec::new();
        let mut events = Vec::new();
        loop {
            let line = match lines.read_line()? {
                "*** SUMMARY ***" => break,
                "Hand cancelled" => return Err(Rejection::Cancelled),
                line => line,
            };
            // Add-ons and chat may precede the seats. The first event ends the seat list, since
            // events hold indices into it.
            match events.is_empty().then(|| SeatLine::parse(line)).flatten() {
                Some(seat) => add_seat(&mut seats, seat)?,
                None => events.extend(parse_event(line, &seats)),
            }
        }
        let pot = lines.read_line()?;
        let seats_in_summary = parse_summary_seats(&mut lines, &seats, &mut events);
        let malformed = |part| {
            if seats_in_summary == 0 { Rejection::CutOff } else { Rejection::Malformed(part) }
        };
        let (total_pot, rake) = parse_pot_and_rake(pot)
            .ok_or(malformed("summary: expected `Total pot AMOUNT | Rake AMOUNT`"))?;
        let table = header.parse_table(table, &seats).ok_or(malformed(TABLE_LINE_ERROR))?;
        Ok(Self {
            header,
            table,
            seats,
            events,
            total_pot,
            rake,
            seats_in_summary,
            rest: lines.rest,
        })
    }
}

fn add_seat<'text>(
    seats: &mut Vec<SeatLine<'text>>,
    new_seat: SeatLine<'text>,
) -> Result<(), Rejection> {
    if seats.iter().any(|seat| seat.seat == new_seat.seat || seat.name == new_seat.name) {
        return Err(Rejection::Malformed("seat list: a seat number or a name occurs twice"));
    }
    seats.insert(seats.partition_point(|seat| seat.name.len() >= new_seat.name.len()), new_seat);
    Ok(())
}

/// Returns the text before the table line, and the part of that line after `Table '`.
fn split_header_and_table<'text>(
    lines: &mut Lines<'text>,
) -> Result<(&'text str, &'text str), Rejection> {
    let text = lines.rest;
    for _ in 0..=MAX_HEADER_LINES {
        let header = &text[..text.len() - lines.rest.len()];
        if let Some(table) = lines.read_line()?.strip_prefix("Table '") {
            return Ok((header, table));
        }
    }
    Err(Rejection::Malformed(TABLE_LINE_ERROR))
}

/// `Total pot $41 Main pot $30. Side pot $8.95. | Rake $2.05`
fn parse_pot_and_rake(line: &str) -> Option<(Amount, Amount)> {
    let (total, rest) = parse_amount(line.strip_prefix("Total pot ")?)?;
    Some((total, parse_amount(rest.split_once("| Rake ")?.1)?.0))
}

/// Consumes the rest of the summary, and adds an event for each shown or mucked hand. Returns the
/// number of seat lines.
fn parse_summary_seats(
    lines: &mut Lines,
    seats: &[SeatLine],
    events: &mut Vec<LineEvent>,
) -> usize {
    let is_board_line = |line: &str| {
        ["Board ", "FIRST Board ", "SECOND Board ", "Hand was run "]
            .iter()
            .any(|prefix| line.starts_with(prefix))
    };
    while lines.read_line_if(|line| is_board_line(line).then_some(())).is_some() {}
    let mut count = 0;
    while let Some((seat, text)) = lines.read_line_if(parse_seat_prefix) {
        count += 1;
        let index = seats.iter().position(|line| line.seat == seat);
        let shown = index.and_then(|index| {
            let rest = text.strip_prefix(seats[index].name)?;
            let hole = parse_cards(&rest[rest.find('[')?..])?;
            Some(LineEvent::Player(index, PlayerEvent::Show(hole)))
        });
        events.extend(shown);
    }
    count
}
