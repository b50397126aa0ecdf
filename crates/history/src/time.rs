//! Instants, dates and periods.

use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, civil};

pub(crate) const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
/// The length of the interval that occurs twice when daylight saving time ends.
pub(crate) const REPEATED_SECONDS: i64 = 60 * 60;

/// A day on the player's clock, formatted as `2024-03-09`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(civil::Date);

/// A UTC instant, with the offset of the clock that the hand history printed.
///
/// Comparisons use the instant alone. `Display` gives the clock time, `2024-03-09 21:05:00`, and
/// `Serialize` appends the offset, `+01:00`.
#[derive(Clone, Copy, Debug)]
pub struct HandTime {
    pub(crate) seconds: i64,
    pub(crate) offset_seconds: i32,
    /// The history's clock showed this time twice, and `seconds` assumes the first occurrence.
    pub(crate) is_ambiguous: bool,
}

/// Inclusive bounds on a hand's time. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period {
    /// The earliest instant.
    pub first: Option<HandTime>,
    /// The latest instant.
    pub last: Option<HandTime>,
    /// The first day on the player's clock.
    pub from: Option<Date>,
    /// The last day on the player's clock.
    pub to: Option<Date>,
}

impl Period {
    /// The bounds on [`Time::seconds`].
    pub(crate) fn to_utc_range(self) -> RangeInclusive<i64> {
        self.first.map_or(i64::MIN, HandTime::seconds)
            ..=self.last.map_or(i64::MAX, HandTime::seconds)
    }

    /// The bounds on [`Time::to_clock_seconds`].
    pub(crate) fn to_clock_range(self) -> RangeInclusive<i64> {
        let start = self.from.map_or(i64::MIN, Date::to_clock_seconds);
        start..=self.to.map_or(i64::MAX, |date| date.to_clock_seconds() + SECONDS_PER_DAY - 1)
    }
}

impl Date {
    /// Seconds from 1970-01-01 to the start of this day, both on the same clock.
    fn to_clock_seconds(self) -> i64 {
        self.0.duration_since(civil::date(1970, 1, 1)).as_secs()
    }
}

/// Parses `2024-03-09` or `2024/3/9`.
pub(crate) fn parse_date(text: &str) -> Option<civil::Date> {
    let mut parts = text.splitn(3, ['-', '/']);
    let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
    civil::Date::new(year, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?).ok()
}

impl HandTime {
    /// The instant with this Unix time, on a UTC clock.
    pub fn from_seconds(seconds: u32) -> Self {
        Self { seconds: seconds.into(), offset_seconds: 0, is_ambiguous: false }
    }

    pub(crate) fn new(timestamp: Timestamp, offset: Offset) -> Self {
        let seconds = timestamp.as_second();
        Self { seconds, offset_seconds: offset.seconds(), is_ambiguous: false }
    }

    /// The Unix time.
    pub fn seconds(self) -> i64 {
        self.seconds
    }

    /// The instant.
    pub fn to_timestamp(self) -> Timestamp {
        Timestamp::from_second(self.seconds).unwrap_or_default()
    }

    /// Seconds since 1970-01-01 on the player's clock.
    pub(crate) fn to_clock_seconds(self) -> i64 {
        self.seconds.saturating_add(self.offset_seconds.into())
    }

    /// The second occurrence of an ambiguous clock time.
    pub(crate) fn to_second_occurrence(self) -> Self {
        Self {
            seconds: self.seconds + REPEATED_SECONDS,
            offset_seconds: self.offset_seconds - REPEATED_SECONDS as i32,
            is_ambiguous: false,
        }
    }

    fn to_offset(self) -> Offset {
        Offset::from_seconds(self.offset_seconds).unwrap_or(Offset::UTC)
    }
}

impl Ord for HandTime {
    fn cmp(&self, other: &Self) -> Ordering {
        self.seconds.cmp(&other.seconds)
    }
}

impl PartialOrd for HandTime {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for HandTime {
    fn eq(&self, other: &Self) -> bool {
        self.seconds == other.seconds
    }
}

impl Eq for HandTime {}

impl FromStr for Date {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let date = parse_date(text.trim()).map(Self);
        date.ok_or("expected a date as year, month and day: 2024-03-09")
    }
}

/// A time without an offset is in the system's time zone.
impl FromStr for HandTime {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let pieces = jiff::fmt::temporal::Pieces::parse(text.trim()).ok()?;
            let clock = pieces.date().to_datetime(pieces.time()?);
            let zone = pieces.to_numeric_offset().map_or_else(TimeZone::system, TimeZone::fixed);
            let timestamp = zone.to_timestamp(clock).ok()?;
            Some(Self::new(timestamp, zone.to_offset(timestamp)))
        };
        parse().ok_or("expected a date and a time: 2024-03-09 21:05:00+01:00")
    }
}

impl serde::Serialize for HandTime {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let zoned = self.to_timestamp().to_zoned_datetime(TimeZone::fixed(self.to_offset()));
        serializer.collect_str(&zoned.strftime("%Y-%m-%d %H:%M:%S%:z"))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for HandTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clock = self.to_offset().to_datetime(self.to_timestamp());
        write!(f, "{} {}", clock.date(), clock.time())
    }
}
