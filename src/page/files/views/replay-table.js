// The replayer's table at one step of a hand.

import { html } from "../dom.js";
import { formatPercent } from "../format.js";
import { createCards } from "../widgets.js";
import { createPlayerLink } from "./hand-list.js";

/**
 * @typedef {{name: string, seat: number, position: string, cards: string[] | null, collected: number, cash_out: number | null}} Player
 * @typedef {{stack: number, bet: number, has_folded: boolean, holding: string | null, equity: number | null}} PlayerState
 * @typedef {{kind: "action", player: number, verb: string, amount: number | null, is_all_in: boolean}} Action
 *
 * @typedef {object} Step
 * @property {Action | {kind: "start" | "deal" | "end"}} event
 * @property {string[]} board
 * @property {number} pot
 * @property {PlayerState[]} players
 * @property {{player: number, to_call: number, required_equity: number | null} | null} turn
 *
 * @typedef {object} Hand
 * @property {import("./hand-list.js").HandSummary} outline
 * @property {string} text
 * @property {number} seats
 * @property {number} button The seat number of the dealer.
 * @property {number | null} hero An index into `players`, as in each step.
 * @property {Player[]} players
 * @property {string[]} second_board
 * @property {number} rake
 * @property {number | null} expected_net
 * @property {Step[]} steps
 *
 * @typedef {object} DisplayOptions
 * @property {(amount: number) => string} formatAmount
 * @property {boolean} revealsCards Whether opponents' cards are visible before the last step.
 */

/**
 * @param {Hand} hand
 * @param {Step} step
 * @param {DisplayOptions} options
 */
export function renderReplayTable(hand, step, options) {
  const isLastStep = step.event.kind === "end";
  const boards = isLastStep && hand.second_board.length > 0 ? [step.board, hand.second_board] : [step.board];
  const pot = html("div", { class: "pot" }, html("span", { class: "muted" }, "Pot "), options.formatAmount(step.pot));
  const centre = html("div", { class: "table-centre" }, pot, ...boards.map(createCards));
  const seatElements = hand.players.flatMap(({ seat }, index) => {
    const { bet } = step.players[index];
    const chips = bet > 0 ? [positionAtSeat(html("div", { class: "bet" }, options.formatAmount(bet)), hand, seat)] : [];
    return [...chips, positionAtSeat(renderSeat(hand, step, index, options), hand, seat)];
  });
  return html("div", { class: hand.seats > 6 ? "felt full-ring" : "felt" }, centre, ...seatElements);
}

/**
 * Sets `--x` and `--y` to the seat's direction from the centre, with the hero at the bottom.
 * @param {HTMLElement} element
 * @param {Hand} hand
 * @param {number} seat
 */
function positionAtSeat(element, hand, seat) {
  const angle = (2 * Math.PI * (seat - hand.players[hand.hero ?? 0].seat)) / hand.seats;
  element.style.setProperty("--x", (-Math.sin(angle)).toFixed(3));
  element.style.setProperty("--y", Math.cos(angle).toFixed(3));
  return element;
}

/**
 * @param {Hand} hand
 * @param {Step} step
 * @param {number} index
 * @param {DisplayOptions} options
 */
function renderSeat(hand, step, index, { formatAmount, revealsCards }) {
  const player = hand.players[index];
  const state = step.players[index];
  const isLastStep = step.event.kind === "end";
  const isRevealed = revealsCards || isLastStep;
  const visibleCards = isRevealed || index === hand.hero ? player.cards : null;
  const amountWon = isLastStep ? player.collected + (player.cash_out ?? 0) : 0;
  const flags = { folded: state.has_folded, "to-act": step.turn?.player === index, winner: amountWon > 0 };
  const classes = Object.entries(flags).flatMap(([name, isSet]) => (isSet ? [name] : []));

  const holeCards = html("div", { class: "hole" }, createCards(visibleCards ?? (state.has_folded ? [] : [null, null])));
  if (isRevealed && !isLastStep && state.equity !== null) {
    holeCards.append(html("span", { class: "equity", title: "Equity among the cards that were shown" }, formatPercent(state.equity)));
  }
  const stack = state.stack === 0 && !isLastStep ? "All in" : formatAmount(state.stack);
  const stackLine = html("div", {}, html("span", { class: "muted" }, `${player.position} `), html("b", { class: "stack-size" }, stack));
  const namePlate = html("div", { class: "name-plate" }, createPlayerLink(player.name), stackLine);
  if (player.seat === hand.button) namePlate.append(html("span", { class: "dealer", title: "Button" }, "D"));
  const holding = html("div", { class: "holding" }, visibleCards ? (state.holding ?? "") : "");
  return html("div", { class: ["seat", ...classes].join(" ") }, holeCards, namePlate, holding);
}
