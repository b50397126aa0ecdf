//! Exact amounts of chips or money.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use serde::{Serialize, Serializer};

/// An amount in the unit that the table displays, exact to a hundredth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount(u64);

impl Amount {
    /// The zero amount.
    pub const ZERO: Self = Self(0);

    /// One chip, dollar or big blind.
    pub(crate) const ONE: Self = Self(100);

    /// Creates an amount from hundredths of the unit: 209 is $2.09, and 20,000 is 200 chips.
    pub const fn from_hundredths(hundredths: u64) -> Self {
        Self(hundredths)
    }

    /// The amount in hundredths of the unit.
    pub const fn hundredths(self) -> u64 {
        self.0
    }

    /// Subtracts `other`, with a minimum result of zero.
    pub fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// Divides this amount by `divisor`. Returns `None` if `divisor` is zero.
    pub fn ratio_to(self, divisor: Self) -> Option<f64> {
        (divisor != Self::ZERO).then(|| self.0 as f64 / divisor.0 as f64)
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

/// Formats as `1,550` or `2.09`.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = (self.0 / 100).to_string();
        for index in (1..text.len()).rev().skip(2).step_by(3) {
            text.insert(index, ',');
        }
        match self.0 % 100 {
            0 => f.pad(&text),
            cents => f.pad(&format!("{text}.{cents:02}")),
        }
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 100 {
            0 => serializer.serialize_u64(self.0 / 100),
            _ => serializer.serialize_f64(self.0 as f64 / 100.0),
        }
    }
}

/// The unit of a table's amounts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// Play money or tournament chips.
    #[default]
    Chips,
    /// `$`
    Dollars,
    /// `€`
    Euros,
    /// `£`
    Pounds,
    /// `BB`
    BigBlinds,
}

impl Unit {
    /// Formats `amount` for display: `1,550`, `$2.09` or `14.3 BB`.
    pub fn format(self, amount: Amount) -> String {
        let number = amount.to_string();
        match self {
            Self::Chips => number,
            Self::Dollars => format!("${number}"),
            Self::Euros => format!("€{number}"),
            Self::Pounds => format!("£{number}"),
            Self::BigBlinds if number.contains('.') => {
                format!("{} BB", number.trim_end_matches('0'))
            }
            Self::BigBlinds => format!("{number} BB"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_format_as_text_and_as_json() {
        for (unit, hundredths, text, json) in [
            (Unit::Chips, 0, "0", "0"),
            (Unit::Chips, 70_000, "700", "700"),
            (Unit::Chips, 155_000, "1,550", "1550"),
            (Unit::Chips, 10_161_400_000, "101,614,000", "101614000"),
            (Unit::Dollars, 209, "$2.09", "2.09"),
            (Unit::Euros, 160, "€1.60", "1.6"),
            (Unit::BigBlinds, 1430, "14.3 BB", "14.3"),
            (Unit::BigBlinds, 10_000, "100 BB", "100"),
        ] {
            let amount = Amount::from_hundredths(hundredths);
            assert_eq!(unit.format(amount), text);
            assert_eq!(serde_json::to_string(&amount).unwrap(), json);
        }
    }
}
