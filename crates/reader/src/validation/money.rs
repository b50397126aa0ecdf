//! The pot and the bets, which are valid only as far as they add up.

use super::seat::has_no_cards;
use crate::observation::{Bet, HoleObservation, Label, Observation, Plate, Pot, SeatObservation};
use crate::profile::Pins;
use crate::scored::Scored;
use poker::Amount;
use poker::printed::{NumberFormat, PrintedAmount};

/// The confidence in a bet of zero whose only evidence is bare felt.
const BARE_FELT_CONFIDENCE: f32 = 0.7;

/// `None` is unread.
pub(super) struct Money {
    pub pot: Option<Scored<Option<Amount>>>,
    pub bets: Vec<Option<Scored<Amount>>>,
}

/// The format of the table's amounts, by majority. Labels at the seats do not vote, as they may be bounties.
pub(crate) fn elect_number_format(
    seats: &[SeatObservation],
    pot: Pot,
    piles: &[Label],
    pins: &Pins,
) -> NumberFormat {
    let stacks = seats.iter().filter_map(|seat| seat.plate.get_amount());
    let labels = pot.get_label().into_iter().chain(piles.iter().copied());
    let amounts: Vec<_> = stacks.chain(labels.map(|label| label.amount.value)).collect();
    NumberFormat::from_amounts(&amounts, pins.numbers.decimal_mark())
}

pub(super) fn validate_money(observation: &Observation, format: &NumberFormat) -> Money {
    let is_admitted = |label: &Label| format.accepts_amount(&label.amount.value);
    let wagers = &observation.wagers;
    let piles: Vec<Label> = wagers.piles.iter().copied().filter(is_admitted).collect();
    let bets: Vec<Bet> = wagers
        .bets
        .iter()
        .map(|bet| Bet { label: bet.label.filter(is_admitted), ..*bet })
        .collect();
    let zero = |confidence| Some(Scored { value: Amount::ZERO, confidence });
    let unread = || Money { pot: None, bets: vec![None; bets.len()] };

    let is_idle = observation
        .seats
        .iter()
        .all(|seat| has_no_cards(seat) || matches!(seat.plate, Plate::Bare));
    let pot = match observation.pot {
        Pot::Shown(pot) | Pot::Unconfirmed(pot) if is_admitted(&pot) => pot.amount,
        Pot::Absent
            if is_idle && piles.is_empty() && bets.iter().all(|bet| bet.label.is_none()) =>
        {
            return Money {
                pot: Some(Scored::certain(None)),
                bets: vec![zero(BARE_FELT_CONFIDENCE); bets.len()],
            };
        }
        _ => return unread(),
    };
    let parts =
        || bets.iter().flat_map(|bet| &bet.label).chain(&piles).map(|label| label.amount.value);
    let sum: Amount = parts().map(|part| part.amount).sum();
    let rounding: Amount = parts().chain([pot.value]).map(|part| part.rounding).sum();
    let is_over = sum > pot.value.amount + rounding;
    let is_short = sum + rounding < pot.value.amount;

    // After the flop the centre is empty only while the pot moves to the winner, whose label is not a bet.
    let is_after_flop = observation.board.as_ref().is_some_and(|board| !board.value.is_empty());
    let is_awarded = is_after_flop
        && piles.is_empty()
        && wagers.has_no_pile
        && bets.iter().all(|bet| bet.label.is_none() || bet.has_known_position);
    // Chips whose label is hidden, or has not been drawn yet, explain a short sum.
    let lacks_label = (piles.is_empty() && !wagers.has_no_pile)
        || bets.iter().any(|bet| !bet.has_no_chips && bet.label.is_none());
    // Rounding can hide an occluded bet. The smallest bet is a small blind, about half of the next.
    let shortfall = pot.value.amount.saturating_sub(sum);
    let may_lack_bet = parts().any(|part| part.amount <= shortfall + shortfall + shortfall);
    let may_hide_bet = |bet: &Bet| {
        sum < pot.value.amount && (bet.has_known_position || may_lack_bet) && !bet.has_no_chips
    };
    let map_labels = |to_bet: &dyn Fn(Scored<PrintedAmount>) -> Option<Scored<Amount>>| {
        let validate_bet = |bet: &Bet| match bet.label {
            Some(label) => to_bet(label.amount),
            None => zero(pot.confidence).filter(|_| is_awarded || !may_hide_bet(bet)),
        };
        bets.iter().map(validate_bet).collect::<Vec<_>>()
    };
    let amounts = match (is_over, is_short) {
        (_, true) if matches!(observation.pot, Pot::Unconfirmed(_)) => return unread(),
        (false, _) if is_awarded => map_labels(&|_| zero(pot.confidence).filter(|_| !is_short)),
        (false, false)
            if may_be_winnings(observation, &bets) || (is_after_flop && piles.is_empty()) =>
        {
            map_labels(&|_| None)
        }
        (false, false) => map_labels(&|label| Some(label.map(|printed| printed.amount))),
        (false, true) if lacks_label => {
            let is_bare = |bet: &Bet| bet.has_no_chips && bet.label.is_none();
            bets.iter().map(|bet| zero(BARE_FELT_CONFIDENCE).filter(|_| is_bare(bet))).collect()
        }
        _ => return unread(),
    };
    Money {
        pot: Some(pot.map(|pot| Some(pot.amount))),
        bets: amounts
            .into_iter()
            .zip(&bets)
            .map(|(amount, bet)| amount.filter(|_| !bet.is_ambiguous))
            .collect(),
    }
}

/// Whether the betting is over: at a showdown, or when one player remains with the only label.
fn may_be_winnings(observation: &Observation, bets: &[Bet]) -> bool {
    let holes = || observation.seats.iter().map(|seat| seat.hole);
    let is_river = observation.board.as_ref().is_some_and(|board| board.value.len() == 5);
    let is_showdown =
        is_river && holes().filter(|hole| matches!(hole, HoleObservation::FaceUp(_))).count() >= 2;
    let is_alone = holes().filter(|hole| hole.has_cards()).count() == 1;
    let label_count = bets.iter().filter(|bet| bet.label.is_some()).count();
    is_showdown || (is_alone && observation.wagers.piles.is_empty() && label_count == 1)
}
