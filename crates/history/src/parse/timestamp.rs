//! Converts the times in a header to an instant: `2024/03/09 21:05:00 CET [2024/03/09 15:05:00 ET]`.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{self, DateTime};
use jiff::tz::{Offset, TimeZone};

use crate::time::{HandTime, parse_date};

/// The client's zone labels with their IANA zones. A label such as `CET` is used all year.
const ZONE_NAMES: [(&str, &str); 25] = [
    ("CT", "America/Chicago"),
    ("MT", "America/Denver"),
    ("PT", "America/Los_Angeles"),
    ("AKT", "America/Anchorage"),
    ("HT", "Pacific/Honolulu"),
    ("AT", "America/Halifax"),
    ("NT", "America/St_Johns"),
    ("BRT", "America/Sao_Paulo"),
    ("ART", "America/Argentina/Buenos_Aires"),
    ("WET", "Europe/Lisbon"),
    ("CET", "Europe/Paris"),
    ("EET", "Europe/Athens"),
    ("MSK", "Europe/Moscow"),
    ("IST", "Asia/Kolkata"),
    ("CCT", "Asia/Shanghai"),
    ("JST", "Asia/Tokyo"),
    ("AWST", "Australia/Perth"),
    ("ACST", "Australia/Adelaide"),
    ("AEST", "Australia/Sydney"),
    ("AET", "Australia/Sydney"),
    ("NZT", "Pacific/Auckland"),
    // Summer labels are fixed offsets. The `Etc` zones have inverted signs.
    ("BST", "Etc/GMT-1"),
    ("WEST", "Etc/GMT-1"),
    ("CEST", "Etc/GMT-2"),
    ("EEST", "Etc/GMT-3"),
];
const MAX_OFFSET_SECONDS: i64 = 15 * 60 * 60;
/// Every zone's offset is a multiple of this.
const OFFSET_STEP_SECONDS: i64 = 15 * 60;

/// The site's own zone. The POSIX rule, valid since 2007, serves a system with no zone database.
static EASTERN_TIME: LazyLock<Option<TimeZone>> = LazyLock::new(|| {
    TimeZone::get("America/New_York").or_else(|_| TimeZone::posix("EST5EDT,M3.2.0,M11.1.0")).ok()
});

/// A clock time and the zone label after it, which may be empty.
#[derive(Clone, Copy)]
struct LabelledClock<'text> {
    clock: DateTime,
    label: &'text str,
}

impl<'text> LabelledClock<'text> {
    /// Consumes `words` up to the label after the first date and time.
    fn parse(words: &mut impl Iterator<Item = &'text str>) -> Option<Self> {
        let date = words.find_map(parse_date)?;
        let mut parts = words.find(|word| word.contains(':'))?.split(':');
        let mut parse_part = || parts.next().unwrap_or("0").parse().ok();
        let time = civil::Time::new(parse_part()?, parse_part()?, parse_part()?, 0).ok()?;
        Some(Self { clock: date.to_datetime(time), label: words.next().unwrap_or_default() })
    }

    /// Returns the first and last instant with this clock time, or `None` for an unknown label.
    fn find_instants(self) -> Option<[Timestamp; 2]> {
        let zone = match self.label {
            "ET" => EASTERN_TIME.clone()?,
            "UTC" | "GMT" => TimeZone::UTC,
            label => TimeZone::get(ZONE_NAMES.iter().find(|zone| zone.0 == label)?.1).ok()?,
        };
        let first = zone.to_timestamp(self.clock).ok()?;
        Some([first, zone.to_ambiguous_timestamp(self.clock).later().ok()?])
    }

    /// Returns `None` unless some zone could show this clock time at the first of `instants`.
    fn to_time(self, [first, last]: [Timestamp; 2]) -> Option<HandTime> {
        let offset = self.clock.duration_since(Offset::UTC.to_datetime(first)).as_secs();
        (offset.abs() <= MAX_OFFSET_SECONDS && offset % OFFSET_STEP_SECONDS == 0).then(|| {
            HandTime {
                seconds: first.as_second(),
                offset_seconds: offset as i32,
                is_ambiguous: first != last,
            }
        })
    }
}

/// Parses the player's time and the optional Eastern Time after it. Eastern Time decides the
/// instant, since the player's label can be imprecise. A time with no known zone is taken as UTC.
pub(super) fn parse_header_time(text: &str) -> Option<HandTime> {
    let is_separator = |character: char| {
        character.is_ascii_whitespace() || matches!(character, '[' | ']' | '(' | ')')
    };
    let mut words = text.split(is_separator).filter(|word| !word.is_empty());
    let local = LabelledClock::parse(&mut words)?;
    let convert_eastern = |eastern: LabelledClock| {
        let mut instants = eastern.find_instants()?;
        if instants[0] != instants[1]
            && let Some(local_instants) = local.find_instants()
            && local_instants != instants
            && let Some(common) = instants.into_iter().find(|time| local_instants.contains(time))
        {
            instants = [common; 2];
        }
        local.to_time(instants)
    };
    (LabelledClock::parse(&mut words).and_then(convert_eastern))
        .or_else(|| local.to_time(local.find_instants()?))
        .or_else(|| Some(HandTime::new(Offset::UTC.to_timestamp(local.clock).ok()?, Offset::UTC)))
}
