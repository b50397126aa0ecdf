//! The date of a game.

use jiff::civil;
use serde::{Deserialize, Serialize};

/// Year, month and day, as they are stored. Earlier releases did not validate the stored start date.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameDate(u16, u8, u8);

impl GameDate {
    pub fn is_valid(self) -> bool {
        match (self.0.try_into(), self.1.try_into(), self.2.try_into()) {
            (Ok(year), Ok(month), Ok(day)) => civil::Date::new(year, month, day).is_ok(),
            _ => false,
        }
    }

    pub fn format(self, separator: &str) -> String {
        let Self(year, month, day) = self;
        format!("{year:04}{separator}{month:02}{separator}{day:02}")
    }
}
