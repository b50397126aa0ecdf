// A table of hands, in which each row opens the replayer.

import { enqueueSave } from "../api.js";
import { html } from "../dom.js";
import { formatBigBlinds, formatBlinds, formatMoney, formatTime, renderSignedAmount } from "../format.js";
import { buildViewUrl, mergeParams } from "../url-state.js";
import { createButton, createCards, createTable } from "../widgets.js";

/**
 * @typedef {object} HandSummary `position`, `cards` and `net` are the hero's, and null in an observed hand.
 * @property {string} id
 * @property {string} time
 * @property {string} table
 * @property {string} game
 * @property {number} small_blind
 * @property {number} big_blind
 * @property {string | null} position
 * @property {string[] | null} cards
 * @property {string[]} board
 * @property {number} pot
 * @property {number | null} net
 * @property {string | null} opponent
 * @property {boolean} is_marked
 *
 * @typedef {{count: number, hands: HandSummary[], games: string[]}} SearchResult
 * @typedef {import("../widgets.js").Column<HandSummary> & {sortKey?: string}} HandColumn
 */

/** @param {string} name */
export function createPlayerLink(name) {
  return html("a", { class: "name", href: buildViewUrl("player", { name }), title: name }, name);
}

/**
 * Creates a button that toggles the hand's review mark.
 * @param {HandSummary} hand
 * @param {string} label Shown after the star.
 */
export function createMarkButton(hand, label = "") {
  const toggleMark = () =>
    enqueueSave(async (sendSave) => {
      hand.is_marked = (await sendSave("mark", { id: hand.id, is_marked: !hand.is_marked })).is_marked;
      showMark();
    });
  const button = createButton("", toggleMark, { class: "mark", "aria-label": "Mark for review" });
  function showMark() {
    button.textContent = (hand.is_marked ? "★" : "☆") + label;
    button.ariaPressed = String(hand.is_marked);
  }
  showMark();
  return button;
}

/**
 * @param {HandSummary[]} hands
 * @param {URLSearchParams} searchParams The search that returned `hands`, for the replayer's Previous and Next.
 * @param {(column: HandColumn) => HandColumn} mapColumn
 */
export function createHandList(hands, searchParams, mapColumn = (column) => column) {
  const firstRowIndex = Number(searchParams.get("skip")) || 0;
  /** @type {((value: number, hand: HandSummary) => string)[]} */
  const formatters = [(value, hand) => formatBigBlinds(value / hand.big_blind), (value, hand) => formatMoney(value, hand.game)];
  if (searchParams.has("game") && searchParams.get("unit") === "money") formatters.reverse();
  const [formatInMainUnit, formatInOtherUnit] = formatters;
  /** @param {HandSummary} hand */
  const createReplayLink = (hand) => {
    const href = buildViewUrl("hand", mergeParams({ id: hand.id, at: firstRowIndex + hands.indexOf(hand), skip: null }, searchParams));
    const [date, timeOfDay] = formatTime(hand.time).split(" ");
    return html("a", { class: "replay-link", href }, date, html("span", { class: "wide-only" }, ` ${timeOfDay}`));
  };
  /** @type {HandColumn[]} */
  const columns = [
    { heading: "", renderCell: (hand) => createMarkButton(hand) },
    { heading: "Time", sortKey: "time", renderCell: createReplayLink },
    { heading: "Blinds", className: "wide-only muted", renderCell: (hand) => formatBlinds(hand, hand.game) },
    { heading: "Position", sortKey: "position", className: "wide-only", renderCell: (hand) => hand.position ?? "observed" },
    { heading: "Cards", sortKey: "cards", renderCell: (hand) => createCards(hand.cards ?? []) },
    { heading: "Board", className: "wide-only", renderCell: (hand) => createCards(hand.board) },
    { heading: "Opponent", sortKey: "opponent", className: "wide-only", renderCell: (hand) => (hand.opponent === null ? "" : createPlayerLink(hand.opponent)) },
    { heading: "Pot", sortKey: "pot", className: "number", renderCell: (hand) => formatInMainUnit(hand.pot, hand) },
    { heading: "Result", sortKey: "net", className: "number", renderCell: (hand) => (hand.net === null ? "" : renderSignedAmount(formatInMainUnit(hand.net, hand))) },
    { heading: "", className: "number wide-only muted", renderCell: (hand) => (hand.net ? formatInOtherUnit(hand.net, hand) : "") },
  ];
  const table = createTable(columns.map(mapColumn), hands);
  table.classList.add("hand-list");
  table.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || target.closest("a, button")) return;
    const link = target.closest("tr")?.querySelector(".replay-link");
    if (link instanceof HTMLElement) link.click();
  });
  return table;
}
