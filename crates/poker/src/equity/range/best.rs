//! The ranking of hand classes that percentage ranges such as `15%` use.

use std::sync::LazyLock;

use super::class::HandClass;
use crate::{Card, Rank};

/// The 169 classes by descending equity against three random hands, as computed by
/// `examples/order_hands.rs`. Against one hand, weak aces and kings would outrank the hands that
/// people play.
pub(super) const BEST_FIRST: &str = include_str!("best_first.txt");

/// The hands of each class, strongest class first.
static CLASSES: LazyLock<Vec<Vec<[Card; 2]>>> = LazyLock::new(|| {
    let class = |name: &str| {
        let mut letters = name.chars();
        let mut rank = || letters.next().and_then(Rank::from_letter);
        let (first, second) = (rank()?, rank()?);
        HandClass::new(first, second, letters.next().map(|letter| letter == 's')).ok()
    };
    BEST_FIRST
        .split_whitespace()
        .filter_map(class)
        .map(|class| class.iter_hands().collect())
        .collect()
});

/// Lists the hands that are in the top `to` percent but not in the top `from` percent.
pub(super) fn list_hands_between(from: f64, to: f64) -> Vec<[Card; 2]> {
    CLASSES[count_top_classes(from.min(to))..count_top_classes(from.max(to))].concat()
}

/// Counts the top classes whose hands come closest to `percent` of all hands. The result is at
/// least 1 unless `percent` is 0.
fn count_top_classes(percent: f64) -> usize {
    let mut remaining = percent / 100.0 * CLASSES.iter().map(Vec::len).sum::<usize>() as f64;
    let is_nearer = |class: &&Vec<_>| {
        remaining -= class.len() as f64;
        remaining >= class.len() as f64 / -2.0
    };
    CLASSES.iter().take_while(is_nearer).count().max(usize::from(percent > 0.0))
}
