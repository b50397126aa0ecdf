//! Identifies the player in each seat, and looks up their statistics.
//!
//! ```text
//! capture thread ──TableObservation──▶ opponents thread ◀──RecentHand── follower ◀── history files
//!        ▲────────────TableUpdate────────────┘ └──reads──▶ database ◀──writes──┘
//! ```
//!
//! The capture thread holds one [`TableLink`] per window, and never blocks on it. The opponents
//! thread recognises the names ([`name_plate`]), joins them with the table's history ([`seating`]),
//! looks the players up ([`known_players`]) and compares each history with the readings of its hand
//! ([`watched_hand`]).

mod handle;
mod known_players;
mod link;
mod messages;
mod name_plate;
mod players;
mod recent_hands;
mod recognised_name;
mod scope;
mod seating;
mod sessions;
mod source;
mod table_model;
#[cfg(test)]
mod tests;
mod validation;
mod watched_hand;
mod worker;

pub(crate) use handle::{LinkFactory, Opponents};
pub(crate) use link::TableLink;
pub(crate) use messages::{HeroSeating, NameImages};
pub(crate) use players::Players;
pub(crate) use seating::remove_duplicate_names;
pub(crate) use source::{HISTORY_SITE_KEY, HistorySource, is_history_supported};
pub(crate) use validation::{AgreementWindow, ValidationStatus, load_distrusted_profiles};
