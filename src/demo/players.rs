//! The practice table's players and their choice of action. It only needs to resemble real play.

use rand::{Rng, RngExt};

use poker::hand::{Action, Hand, Turn};
use poker::holding::{Holding, MadeHand};
use poker::{Amount, Card};

const NAMES: [&str; 10] = [
    "Wren", "Kestrel", "Magpie", "Heron", "Plover", "Osprey", "Linnet", "Curlew", "Avocet",
    "Dunlin",
];

// The thresholds and their adjustments are on the scale of [`estimate_strength`].
/// The largest random adjustment of a hand's strength.
const NOISE: f32 = 0.2;
const MIN_BET_STRENGTH: f32 = 0.45;
const MIN_RAISE_STRENGTH: f32 = 0.62;
const MIN_CALL_STRENGTH: f32 = 0.36;
/// What a call of the whole stack adds to `MIN_CALL_STRENGTH`. Twice this is added to
/// `MIN_RAISE_STRENGTH`.
const ALL_IN_PRESSURE: f32 = 0.35;
/// What a bet above the big blind adds, in the same way.
const RAISE_PRESSURE: f32 = 0.08;
/// Hero's `looseness`, so that the HUD usually has a hand to show.
const HERO_LOOSENESS: f32 = 0.25;
/// The fraction of raises that are all-in regardless of the pot.
const SHOVE_PROBABILITY: f64 = 0.04;

/// A player's offsets from the default thresholds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlayStyle {
    /// Added to a hand's strength.
    aggression: f32,
    /// Subtracted from `MIN_CALL_STRENGTH`.
    looseness: f32,
}

impl PlayStyle {
    /// The style in which all players but hero play alike.
    pub fn default_for(is_hero: bool) -> Self {
        Self { aggression: 0.0, looseness: if is_hero { HERO_LOOSENESS } else { 0.0 } }
    }

    /// A style for each seat, from tight-passive to loose-aggressive, so that their statistics differ.
    pub fn from_seat(seat: usize) -> Self {
        let styles = [(0.03, -0.14), (-0.05, -0.16), (0.18, -0.08), (-0.1, 0.08), (0.08, -0.22)];
        let (aggression, looseness) = styles[seat % styles.len()];
        Self { aggression, looseness }
    }
}

pub(super) fn get_name(seat: usize, is_hero: bool) -> &'static str {
    if is_hero { "You" } else { NAMES[seat % NAMES.len()] }
}

/// Chooses a legal action for the player whose `turn` it is.
pub(super) fn choose_action(
    hand: &Hand,
    turn: &Turn,
    style: PlayStyle,
    rng: &mut impl Rng,
) -> Action {
    let (player, stakes) = (&hand.players()[turn.player], hand.stakes());
    let is_free = turn.to_call == Amount::ZERO;
    let strength = player.cards.map_or(0.0, |cards| estimate_strength(cards, hand.board()))
        + rng.random_range(-NOISE..NOISE)
        + style.aggression;
    let price = turn.to_call.ratio_to(player.starting_stack).unwrap_or_default() as f32;
    let pressure = ALL_IN_PRESSURE * price
        + if hand.find_highest_bet() > stakes.big_blind { RAISE_PRESSURE } else { 0.0 };
    if strength > if is_free { MIN_BET_STRENGTH } else { MIN_RAISE_STRENGTH + 2.0 * pressure } {
        let in_chips = |amount: Amount| amount.hundredths() / stakes.chip.hundredths();
        let size = in_chips(hand.compute_total_pot() + turn.to_call) * rng.random_range(5..=9) / 10;
        let is_all_in = size > in_chips(player.stack) / 2 || rng.random_bool(SHOVE_PROBABILITY);
        let size = size.next_multiple_of(in_chips(stakes.small_blind)) * stakes.chip.hundredths();
        let total = hand.find_highest_bet() + Amount::from_hundredths(size);
        turn.to_raise_action(if is_all_in { player.starting_stack } else { total })
            .unwrap_or(turn.to_call_action())
    } else if is_free || strength + style.looseness > MIN_CALL_STRENGTH + pressure {
        turn.to_call_action()
    } else {
        Action::Fold
    }
}

/// Estimates a hand's strength, from about 0 for the weakest to 1 for the strongest.
fn estimate_strength(cards: [Card; 2], board: &[Card]) -> f32 {
    let holding = Holding::new(cards, board, &[]);
    let high_cards = f32::from(cards[0].rank as u8 + cards[1].rank as u8) / 24.0;
    let made = match holding.made {
        MadeHand::HighCard(_) if board.is_empty() => 0.08 + 0.6 * high_cards,
        MadeHand::Pair(_) if board.is_empty() => 0.55 + 0.45 * high_cards,
        MadeHand::HighCard(_) => 0.15 + 0.2 * high_cards,
        MadeHand::Pair(_) => 0.4 + 0.3 * high_cards,
        MadeHand::TwoPair(..) => 0.72,
        _ => 0.9,
    };
    made + 0.025 * holding.outs.map_or(0, |outs| outs.len()) as f32
}
