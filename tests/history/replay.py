"""Replays a .phhs file in pokerkit. Prints the hand count, then each hand with a mismatch."""

import sys
from decimal import Decimal

from pokerkit import HandHistory


def has_matching_stacks(hand: HandHistory) -> bool:
    *_, (state, _) = steps = list(hand.state_actions)
    if state.status or [action for _, action in steps if action] != hand.actions:
        return False
    # The replay takes no rake, and may give the odd chips of a split pot to another winner.
    chip = Decimal("0.01") if hand.currency else 1
    tolerance = hand.user_defined_fields["_rake"] + 2 * chip
    is_paid_by_cards = "_second_board" not in hand.user_defined_fields and (
        sum(hand.finishing_stacks) + hand.user_defined_fields["_rake"] == sum(hand.starting_stacks)
    )
    differences = (abs(replayed - written) for replayed, written in zip(state.stacks, hand.finishing_stacks))
    return not is_paid_by_cards or max(differences) <= tolerance


with open(sys.argv[1], "rb") as file:
    hands = list(HandHistory.load_all(file))
print(len(hands))
for hand in hands:
    try:
        if not has_matching_stacks(hand):
            print(hand.hand, "has other finishing stacks")
    except ValueError as error:
        print(hand.hand, error)
