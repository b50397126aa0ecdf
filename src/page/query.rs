//! Parses a view's URL parameters. Users edit URLs, so each error names its parameter.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Deserialize;

use history::{Date, HandSearch, HandTime, Period};
use poker::{Amount, Position};
use web::ApiError;

/// The maximum number of rows in one response.
pub(super) const PAGE_SIZE: usize = 50;

#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct QueryParams(HashMap<String, String>);

impl QueryParams {
    /// Returns `None` if the value is missing or blank.
    pub fn get_text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|text| !text.trim().is_empty())
    }

    pub fn parse_value<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>, ApiError> {
        self.parse_value_with(key, str::parse)
    }

    fn parse_value_with<T, E: Display>(
        &self,
        key: &str,
        parser: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, ApiError> {
        self.get_text(key).map(|text| parser(text.trim())).transpose().map_err(|cause| {
            // Any further lines mark the error's column, and align only in a terminal.
            let message = format!("correct or clear “{key}”: {cause}");
            ApiError::input(message.lines().next().unwrap_or_default())
        })
    }

    fn parse_number(&self, key: &str) -> Result<Option<f64>, ApiError> {
        self.parse_value_with(key, |text| {
            text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
        })
    }

    /// Parses `skip`, the index of the first row to return.
    pub fn parse_first_index(&self) -> Result<usize, ApiError> {
        Ok(self.parse_value::<u32>("skip")?.unwrap_or(0) as usize)
    }

    /// Intersects the instants `first` and `last` with the days `from` and `to`. Days are in the
    /// system's time zone, like the times that the page shows.
    pub fn parse_period(&self) -> Result<Period, ApiError> {
        let parse_day = |key, time_of_day| {
            self.parse_value_with(key, |text| {
                format!("{} {time_of_day}", text.parse::<Date>()?).parse::<HandTime>()
            })
        };
        let day_start = parse_day("from", "00:00:00")?;
        let day_end = parse_day("to", "23:59:59")?;
        if day_start.zip(day_end).is_some_and(|(start, end)| start > end) {
            return Err(ApiError::input("the From date is after the To date; change one of them"));
        }
        Ok(Period {
            first: day_start.into_iter().chain(self.parse_value("first")?).max(),
            last: day_end.into_iter().chain(self.parse_value("last")?).min(),
            ..Period::default()
        })
    }

    /// Parses `min_NAME` and `max_NAME`.
    fn parse_bounds(&self, name: &str) -> Result<Option<RangeInclusive<f64>>, ApiError> {
        let min = self.parse_number(&format!("min_{name}"))?;
        let max = self.parse_number(&format!("max_{name}"))?;
        Ok(min.or(max).map(|_| min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX)))
    }

    pub fn parse_search(&self) -> Result<HandSearch, ApiError> {
        let parse_position = |text: &str| {
            let position = Position::ALL
                .into_iter()
                .find(|position| position.name().eq_ignore_ascii_case(text));
            position.ok_or("expected a position such as BTN or UTG+1")
        };
        let to_amount = |number: f64| Amount::from_hundredths((100.0 * number).round() as u64);
        let game = self.parse_value("game")?;
        Ok(HandSearch {
            period: self.parse_period()?,
            game,
            big_blind: self.parse_number("big_blind")?.map(to_amount),
            cards: self.parse_value("cards")?,
            position: self.parse_value_with("position", parse_position)?,
            player: self.get_text("opponent").map(String::from),
            pot: self.parse_bounds("pot")?,
            net: self.parse_bounds("result")?,
            // Amounts of different games cannot be compared.
            in_money: game.is_some() && self.get_text("unit") == Some("money"),
            only_marked: self.get_text("marked").is_some(),
            order: self
                .parse_value_with("sort", |text| serde_json::from_value(text.into()))?
                .unwrap_or_default(),
            is_ascending: self.get_text("ascending").is_some(),
        })
    }
}
