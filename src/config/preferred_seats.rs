//! `[preferred_seats]` in `railbird.toml`: where each site's client draws the hero's seat.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml_edit::{Item, value};

use super::arranging::{edit_settings, get_or_insert_table};
use super::home::ConfigLocation;
use overlay::settings::SeatCount;
use reader::layers::{ConfigError, document};

const TABLE_KEY: &str = "preferred_seats";
const VARIES: &str = "varies";

/// The tables that share one preferred seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SeatLayout {
    pub site_key: &'static str,
    pub seat_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) enum PreferredSeat {
    /// A seat index, counted clockwise from the bottom centre.
    At(usize),
    /// The client does not rotate the table.
    Varies,
}

impl TryFrom<toml::Value> for PreferredSeat {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match (value.as_str(), value.as_integer()) {
            (Some(VARIES), _) => Ok(Self::Varies),
            (_, Some(seat @ 0..=9)) => Ok(Self::At(seat as usize)),
            _ => Err(r#"expected a seat from 0 to 9, or "varies""#),
        }
    }
}

/// Keyed by site, then by seat count.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct PreferredSeats(BTreeMap<String, BTreeMap<SeatCount, PreferredSeat>>);

impl PreferredSeats {
    pub fn get_seat(&self, layout: SeatLayout) -> Option<PreferredSeat> {
        self.0.get(layout.site_key)?.get(&SeatCount(layout.seat_count)).copied()
    }

    pub fn set_seat(&mut self, layout: SeatLayout, seat: PreferredSeat) {
        self.0
            .entry(layout.site_key.into())
            .or_default()
            .insert(SeatCount(layout.seat_count), seat);
    }
}

/// Writes `seat` to the settings file, whose comments and other keys are preserved.
pub(crate) fn save_seat(
    home: &ConfigLocation,
    layout: SeatLayout,
    seat: PreferredSeat,
) -> Result<(), ConfigError> {
    let seat = match seat {
        PreferredSeat::At(seat) => value(seat as i64),
        PreferredSeat::Varies => value(VARIES),
    };
    edit_settings(home, |settings| {
        let site = [TABLE_KEY, layout.site_key]
            .into_iter()
            .try_fold(settings.as_item_mut(), get_or_insert_table);
        if let Some(site) = site.and_then(Item::as_table_like_mut) {
            document::set(site, &SeatCount(layout.seat_count).to_string(), &seat);
        }
    })
}

/// Removes every preferred seat from the settings file.
pub(crate) fn remove_seats(home: &ConfigLocation) -> Result<(), ConfigError> {
    edit_settings(home, |settings| _ = settings.remove(TABLE_KEY))
}
