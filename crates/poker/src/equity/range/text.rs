//! Formats a range as a compact text that parses to the same range.

use std::collections::BTreeMap;

use super::class::HandClass;
use crate::{Card, Rank};

/// Formats pairs, then suited hands, then offsuit hands, each in descending order. Adjacent classes
/// of equal weight are merged into a span.
pub(super) fn format_hands(hands: &[([Card; 2], f64)]) -> String {
    let weights: BTreeMap<[Card; 2], f64> = hands.iter().copied().collect();
    let mut tokens = Vec::new();
    let pairs = Rank::ALL.iter().rev().map(|&rank| HandClass::new(rank, rank, None));
    append_row_tokens(pairs.flatten(), &weights, &mut tokens);
    for suited in [true, false] {
        for (index, &high) in Rank::ALL.iter().enumerate().rev() {
            let row =
                Rank::ALL[..index].iter().rev().map(|&low| HandClass::new(high, low, Some(suited)));
            append_row_tokens(row.flatten(), &weights, &mut tokens);
        }
    }
    tokens.join(", ")
}

/// Appends the tokens for `row`, whose first class must be the limit of a `+` span.
fn append_row_tokens(
    row: impl Iterator<Item = HandClass>,
    weights: &BTreeMap<[Card; 2], f64>,
    tokens: &mut Vec<String>,
) {
    let common_weight = |class: HandClass| {
        let mut hand_weights = class.iter_hands().map(|hand| weights.get(&hand));
        let first = hand_weights.next()??;
        hand_weights.all(|weight| weight == Some(first)).then_some(*first)
    };
    let row: Vec<_> = row.map(|class| (class, common_weight(class))).collect();
    for (index, run) in row.chunk_by(|left, right| left.1 == right.1).enumerate() {
        match *run {
            [(class, Some(weight))] => tokens.push(format_with_weight(&class.to_string(), weight)),
            [(first, Some(weight)), .., (last, _)] => {
                let span = if index == 0 { format!("{last}+") } else { format!("{first}-{last}") };
                tokens.push(format_with_weight(&span, weight));
            }
            _ => {
                for hand @ [high, low] in run.iter().flat_map(|(class, _)| class.iter_hands()) {
                    tokens.extend(
                        weights
                            .get(&hand)
                            .map(|&weight| format_with_weight(&format!("{high}{low}"), weight)),
                    );
                }
            }
        }
    }
}

pub(super) fn format_with_weight(hands: &str, weight: f64) -> String {
    if weight == 1.0 { hands.to_owned() } else { format!("{hands}:{weight}") }
}
