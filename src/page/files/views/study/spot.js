// The spot, which is stored in the URL, and the types of the server's responses about it.

import { parseLocation, pushParams, buildUpdatedUrl, replaceParams } from "../../url-state.js";

export const MAX_PLAYERS = 6;
export const FLOP_SIZE = 3;
export const FULL_BOARD_SIZE = 5;

/**
 * The unparsed text of the inputs.
 * @typedef {object} Spot
 * @property {string[]} ranges One for each player.
 * @property {string} board
 * @property {string} dead
 */

/**
 * @typedef {object} Focus
 * @property {number} player The index of the range in the grid.
 * @property {string} kind The highlighted made hand or draw, or an empty string.
 */

/**
 * @typedef {{cards: string, weight: number, made: string, draws: string[]}} Hand
 * @typedef {object} Range
 * @property {string | null} error
 * @property {string} text The shortest equivalent notation.
 * @property {Record<string, number>} weights Keyed by hand, such as `AsKh`, including blocked hands.
 * @property {Hand[]} live The hands that no known card blocks, strongest made hand first.
 * @typedef {{cards: string[], error: string | null}} Cards
 * @typedef {{board: Cards, dead: Cards, players: Range[]}} Description
 */

/**
 * @typedef {object} Result
 * @property {{win: number, tie: number, equity: number, stderr: number, exact: boolean}} odds
 * @property {Record<string, {chance: number, equity: number} | undefined>} hands
 */

/** @returns {Spot & Focus} */
export function readSpot() {
  const { params } = parseLocation();
  const [first = "", second = "random", ...otherRanges] = params.getAll("range");
  const ranges = [first, second, ...otherRanges];
  const player = Number(params.get("player")) - 1;
  const [board, dead, kind] = ["board", "dead", "kind"].map((key) => params.get(key) ?? "");
  return { ranges, board, dead, kind, player: player in ranges ? player : 0 };
}

/** @param {Partial<Spot & Focus>} changes */
function buildParams(changes) {
  const { ranges, player, ...texts } = { ...readSpot(), ...changes };
  const params = new URLSearchParams(ranges.map((range) => ["range", range]));
  for (const [key, text] of Object.entries(texts)) if (text) params.set(key, text);
  if (player > 0) params.set("player", String(player + 1));
  return params;
}

/**
 * Applies `changes` in a new history entry, which updates the view.
 * @param {Partial<Spot & Focus>} changes
 */
export function pushSpot(changes) {
  pushParams(buildParams(changes));
}

/**
 * Applies `changes` to the URL without updating the view.
 * @param {Partial<Spot & Focus>} changes
 * @param {boolean} createsHistoryEntry
 */
export function recordSpot(changes, createsHistoryEntry) {
  if (createsHistoryEntry) history.pushState(null, "", buildUpdatedUrl(buildParams(changes)));
  else replaceParams(buildParams(changes));
}

/**
 * Returns the changes that replace the range of `player` with `text`.
 * @param {number} player
 * @param {string} text
 */
export function replaceRange(player, text) {
  return { ranges: readSpot().ranges.map((range, index) => (index === player ? text : range)) };
}

/**
 * Returns the sum of the weights of `hands`.
 * @param {Hand[]} hands
 */
export function countCombinations(hands) {
  return hands.reduce((sum, hand) => sum + hand.weight, 0);
}

/**
 * Returns the mean equity of `hands` weighted by probability, or null if none of them can be dealt.
 * @param {Hand[]} hands
 * @param {Result | null} result
 */
export function computeEquity(hands, result) {
  const dealtHands = hands.flatMap((hand) => result?.hands[hand.cards] ?? []);
  const chance = dealtHands.reduce((sum, hand) => sum + hand.chance, 0);
  return chance > 0 ? dealtHands.reduce((sum, hand) => sum + hand.chance * hand.equity, 0) / chance : null;
}

/**
 * Whether `kind` is the made hand or one of the draws of `hand`.
 * @param {Hand} hand
 * @param {string} kind
 */
export function isOfKind(hand, kind) {
  return hand.made === kind || hand.draws.includes(kind);
}
