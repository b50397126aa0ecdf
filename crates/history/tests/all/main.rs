//! Tests of the crate's public API, on hands written for them.

mod fixture;
mod following;
mod parsing;
mod reviewing;
mod storing;
mod times;
mod undoing;
mod upgrading;

const ALL_IN: &str = include_str!("all-in.txt");
const CASH: &str = include_str!("cash.txt");
const TOURNAMENT: &str = include_str!("tournament.txt");

/// Repeats [`CASH`] with each of `ids` as its number.
fn repeat_cash_hand(ids: std::ops::Range<u64>) -> String {
    ids.map(|id| CASH.replace("#1001", &format!("#{id}")) + "\n\n").collect()
}

/// Returns [`CASH`] with another number and header time, such as `2024/03/09 21:05:00 UTC`.
fn build_cash_hand(id: u64, time: &str) -> String {
    let text = CASH.replace("2024/03/09 21:05:00 CET [2024/03/09 15:05:00 ET]", time);
    text.replace("#1001", &format!("#{id}")) + "\n\n"
}

/// Returns the copy of a hand that an observer would receive.
fn remove_hero(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with("Dealt to ")).collect()
}
