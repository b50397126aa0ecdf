// The types and labels of player statistics.

import { formatCount, formatGame } from "../format.js";

/**
 * @typedef {{hands: number} & Record<string, [actionCount: number, opportunityCount: number]>} Counts
 * @typedef {{kind: string, size: string, counts: Counts, by_position: [string, Counts][] | null}} TableStatistics
 * @typedef {{name: string, note: string, tables: TableStatistics[]}} Player `tables` is sorted by descending hand count.
 */

export const STATISTICS = [
  { key: "vpip", label: "VPIP", description: "Called or raised preflop" },
  { key: "pfr", label: "PFR", description: "Raised preflop" },
  { key: "three_bet", label: "3-bet", description: "Re-raised an open raise" },
  { key: "fold_to_three_bet", label: "Fold to 3-bet", description: "Opened, then folded to a 3-bet" },
  { key: "steal", label: "Steal", description: "Raised first in from CO, BTN or SB" },
  { key: "fold_to_steal", label: "Fold to steal", description: "Folded a blind to a steal" },
  { key: "cbet", label: "C-bet", description: "Bet the flop as the last preflop raiser" },
  { key: "fold_to_cbet", label: "Fold to c-bet", description: "Folded to a c-bet on the flop" },
  { key: "aggression", label: "Aggression", description: "Postflop bets and raises, out of all actions except checks" },
  { key: "went_to_showdown", label: "Went to showdown", description: "Out of the flops seen" },
  { key: "won_at_showdown", label: "Won at showdown", description: "Out of the showdowns reached" },
];

/** @type {Record<string, string>} */
const TABLE_SIZE_LABELS = { "heads-up": "heads-up", short: "3 to 6 seats", full: "7 or more seats" };

/**
 * Returns a text such as "Cash, heads-up: 12 hands".
 * @param {TableStatistics} statistics
 */
export function formatSample({ kind, size, counts }) {
  return `${formatGame(kind).replace(" chips", "s")}, ${TABLE_SIZE_LABELS[size]}: ${formatCount(counts.hands, "hand")}`;
}

/** @param {[number, number]} counts */
export function formatFrequency([actionCount, opportunityCount]) {
  return opportunityCount === 0 ? "–" : `${Math.round((100 * actionCount) / opportunityCount)}%`;
}
