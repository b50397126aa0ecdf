//! Formats a player's statistics.

use super::settings::SeatPanelItem;
use history::stats::{Stat, StatCounts};

/// A statistic with fewer opportunities than this is dimmed. At this sample size, the 95% interval
/// of 50% is about 30% to 70%.
pub(super) const MIN_SAMPLE_SIZE: u32 = 20;

/// The statistics and note of the player in one seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatStats {
    pub name: String,
    /// For hero, the counts of the current session.
    pub counts: StatCounts,
    /// The user's note on the player.
    pub note: Option<String>,
}

/// A statistic as a plain number.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct FormattedStatistic {
    pub text: String,
    pub is_dimmed: bool,
}

impl FormattedStatistic {
    /// Returns a dash if there was no opportunity, or if `item` is not a statistic.
    pub fn new(item: SeatPanelItem, counts: &StatCounts) -> Self {
        match item {
            SeatPanelItem::Hands => {
                Self { text: format_hand_count(counts.hands), is_dimmed: false }
            }
            SeatPanelItem::Stat(stat) if counts[stat][1] > 0 => {
                let [count, opportunities] = counts[stat];
                Self {
                    text: round_percent(count, opportunities).to_string(),
                    is_dimmed: opportunities < MIN_SAMPLE_SIZE,
                }
            }
            _ => Self::new_placeholder(),
        }
    }

    pub fn new_placeholder() -> Self {
        Self { text: "–".into(), is_dimmed: true }
    }
}

/// Rounds to a whole percent. The result is 0 only for a `count` of zero, and 100 only if `count`
/// equals `opportunities`.
fn round_percent(count: u32, opportunities: u32) -> u32 {
    let rounded = (100.0 * f64::from(count) / f64::from(opportunities)).round() as u32;
    rounded.max(u32::from(count > 0)).min(99 + u32::from(count >= opportunities))
}

/// Formats `count` in at most four characters, rounding down.
fn format_hand_count(count: u32) -> String {
    match count {
        ..1000 => count.to_string(),
        1000..10_000 => format!("{}.{}k", count / 1000, count % 1000 / 100),
        10_000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{}M", count / 1_000_000),
    }
}

/// Returns the abbreviation of `item` on a seat panel, and its full name.
pub(super) fn get_labels(item: SeatPanelItem) -> (&'static str, &'static str) {
    match item {
        SeatPanelItem::Hands => ("HANDS", "Hands"),
        SeatPanelItem::Stat(Stat::Vpip) => ("VPIP", "VPIP"),
        SeatPanelItem::Stat(Stat::Pfr) => ("PFR", "PFR"),
        SeatPanelItem::Stat(Stat::ThreeBet) => ("3BET", "3-bet"),
        SeatPanelItem::Stat(Stat::FoldToThreeBet) => ("F3B", "Fold to 3-bet"),
        SeatPanelItem::Stat(Stat::Steal) => ("STL", "Steal"),
        SeatPanelItem::Stat(Stat::FoldToSteal) => ("FSTL", "Fold to steal"),
        SeatPanelItem::Stat(Stat::Cbet) => ("CBET", "C-bet"),
        SeatPanelItem::Stat(Stat::FoldToCbet) => ("FCB", "Fold to c-bet"),
        SeatPanelItem::Stat(Stat::Aggression) => ("AGG", "Aggression"),
        SeatPanelItem::Stat(Stat::WentToShowdown) => ("WTSD", "Went to showdown"),
        SeatPanelItem::Stat(Stat::WonAtShowdown) => ("WSD", "Won at showdown"),
        SeatPanelItem::Position => ("", "Position"),
        SeatPanelItem::Stack => ("", "Stack"),
        SeatPanelItem::Bet => ("", "Bet"),
        SeatPanelItem::Note => ("", "Note"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_overstates_a_percentage_or_hand_count() {
        let pairs = [(0, 9), (1, 999), (98, 405), (998, 999), (9, 9)];
        assert_eq!(
            pairs.map(|(count, opportunities)| round_percent(count, opportunities)),
            [0, 1, 24, 99, 100]
        );
        let counts = [0, 999, 1000, 9999, 10_000, 999_999, 1_000_000];
        assert_eq!(
            counts.map(format_hand_count),
            ["0", "999", "1.0k", "9.9k", "10k", "999k", "1M"]
        );
    }
}
