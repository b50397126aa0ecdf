//! Prints the 169 classes of hands by their equity against three random hands:
//!
//! ```sh
//! cargo run --release -p railbird-poker --example order_hands > order.txt
//! mv order.txt crates/poker/src/equity/range/best_first.txt
//! ```

use railbird_poker::equity::{EquityError, Kernel, Opponent, Spot};
use railbird_poker::{Card, Rank, Suit};

/// This many deals give a standard error of about 0.00014.
const DEAL_COUNT: usize = 8_000_000;

fn main() -> Result<(), EquityError> {
    let mut classes = Vec::new();
    for first in Rank::ALL {
        for second in Rank::ALL {
            let (high, low) = (first.max(second), first.min(second));
            let (suit, suffix) = match first.cmp(&second) {
                std::cmp::Ordering::Greater => (Suit::Spades, "s"),
                std::cmp::Ordering::Less => (Suit::Hearts, "o"),
                std::cmp::Ordering::Equal => (Suit::Hearts, ""),
            };
            let hero = [Card { rank: high, suit: Suit::Spades }, Card { rank: low, suit }];
            let spot = Spot { hero, board: Vec::new(), opponents: vec![Opponent::Random; 3] };
            let equity = spot.sample_odds(Kernel::Fastest, DEAL_COUNT, 1)?.equity;
            classes.push((equity, format!("{}{}{suffix}", high.to_letter(), low.to_letter())));
        }
    }
    classes.sort_by(|left, right| right.0.total_cmp(&left.0));
    for line in classes.chunks(Rank::ALL.len()) {
        println!("{}", line.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(" "));
    }
    Ok(())
}
