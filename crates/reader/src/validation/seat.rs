//! A seat's state, stack and cards, from its plate and its card region. `None` is unread.

use crate::observation::{HoleCards, HoleObservation, Plate, SeatObservation, Stack};
use crate::profile::Word;
use crate::scored::Scored;
use poker::printed::NumberFormat;
use poker::{Amount, SeatState};

/// The confidence in a value that is inferred from an absence or from unknown words.
const INFERRED_CONFIDENCE: f32 = 0.6;

/// If `marks_empty_seats`, the table draws placeholders, so a seat that shows nothing is occluded.
pub(super) fn validate_state(
    seat: &SeatObservation,
    marks_empty_seats: bool,
) -> Option<Scored<SeatState>> {
    let inferred = |value| Some(Scored { value, confidence: INFERRED_CONFIDENCE });
    match (seat.plate, seat.hole) {
        (Plate::Marked(confidence), _) => Some(Scored { value: SeatState::Empty, confidence }),
        (
            _,
            HoleObservation::FaceUp(_) | HoleObservation::FaceDown | HoleObservation::Illegible,
        ) => Some(Scored::certain(SeatState::InHand)),
        (Plate::Taken { is_lit: true, .. }, HoleObservation::Occluded) => None,
        (Plate::Taken { stack, is_lit }, _) => match stack {
            Stack::Word(word) if word.value == Word::SittingOut => {
                Some(word.map(|_| SeatState::SittingOut))
            }
            Stack::Word(Scored { value: Word::AllIn, .. }) | Stack::Digits | Stack::Truncated => {
                inferred(SeatState::NoCards)
            }
            Stack::Amount(amount) => Some(amount.map(|_| SeatState::NoCards)),
            Stack::UnknownWords if !is_lit => inferred(SeatState::SittingOut),
            Stack::Word(_) | Stack::UnknownWords | Stack::Illegible => None,
        },
        (Plate::Bare, _) if !marks_empty_seats => inferred(SeatState::Empty),
        (Plate::Bare | Plate::Unknown, _) => None,
    }
}

/// Whether the seat holds no cards, even if its stack line is unread.
pub(super) fn has_no_cards(seat: &SeatObservation) -> bool {
    matches!(
        (seat.plate, seat.hole),
        (_, HoleObservation::Bare)
            | (Plate::Taken { is_lit: false, .. } | Plate::Marked(_), HoleObservation::Occluded)
    )
}

pub(super) fn validate_stack(
    seat: &SeatObservation,
    state: Option<Scored<SeatState>>,
    format: &NumberFormat,
) -> Option<Scored<Option<Amount>>> {
    if let Some(away) =
        state.filter(|state| matches!(state.value, SeatState::Empty | SeatState::SittingOut))
    {
        return Some(away.map(|_| None));
    }
    match seat.plate {
        Plate::Taken { stack: Stack::Amount(stack), .. } if format.accepts_amount(&stack.value) => {
            Some(stack.map(|stack| Some(stack.amount)))
        }
        Plate::Taken { stack: Stack::Word(word), .. } if word.value == Word::AllIn => {
            Some(word.map(|_| Some(Amount::ZERO)))
        }
        _ => None,
    }
}

pub(super) fn validate_cards(
    seat: &SeatObservation,
    state: Option<Scored<SeatState>>,
) -> Option<Scored<Option<HoleCards>>> {
    match seat.hole {
        HoleObservation::FaceUp(cards) => Some(cards.map(Some)),
        HoleObservation::FaceDown => Some(Scored::certain(None)),
        HoleObservation::Illegible => None,
        HoleObservation::Bare | HoleObservation::Occluded if has_no_cards(seat) => {
            Some(state.map_or(Scored { value: None, confidence: INFERRED_CONFIDENCE }, |state| {
                state.map(|_| None)
            }))
        }
        HoleObservation::Bare | HoleObservation::Occluded => Some(state?.map(|_| None)),
    }
}
