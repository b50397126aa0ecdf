// The Results view: the hero's winnings in one game, as a graph and by stakes, position and session.

import { getJson, postJson } from "../api.js";
import { html } from "../dom.js";
import { createFilterForm, listGameOptions, listUnitOptions, setOptions } from "../filters.js";
import { formatBigBlinds, formatBlinds, formatCount, formatMoney, formatNumber, formatTime, getUnitName, parseTime, renderSignedAmount } from "../format.js";
import { refreshView } from "../router.js";
import { buildViewUrl, parseLocation, pushParams, replaceParams } from "../url-state.js";
import { createButton, createDynamicLink, createEmptyState, createField, createPanel, createTable } from "../widgets.js";
import { SERIES, createGraph } from "./graph.js";
import { createNoHandsState } from "./no-hands.js";

/**
 * @typedef {import("./graph.js").SeriesKey} SeriesKey
 * @typedef {{hands: number, net: number, big_blinds: number, per_hundred: number | null, margin: number | null}} Winnings
 * @typedef {Winnings & {limit: string, small_blind: number, big_blind: number}} StakesWinnings
 * @typedef {Winnings & {first: string, last: string}} Session
 * @typedef {object} Results With no hands, only `games`, `hand_count` and `rejected_count` are present.
 * @property {string[]} games
 * @property {number} hand_count Of the whole database, when the results were computed.
 * @property {number} rejected_count
 * @property {string} game
 * @property {Record<SeriesKey, Winnings>} totals
 * @property {number[]} hands
 * @property {string[]} times
 * @property {Record<SeriesKey, number[]>} money
 * @property {Record<SeriesKey, number[]>} bb
 * @property {number} all_ins
 * @property {number} waiting_all_ins
 * @property {StakesWinnings[]} by_stakes
 * @property {[string, Winnings][]} by_position
 * @property {Session[]} sittings The latest first.
 * @property {number} sitting_count
 */

const SESSION_PAGE_SIZE = 100;
/** The spelling of these keys in the API and in bookmarks. */
const SESSIONS_KEY = "sittings";
const SESSION_COUNT_KEY = "sitting_count";
const HAND_COUNT_POLL_MILLISECONDS = 1000;

/**
 * @param {AbortSignal} unmountSignal
 * @returns {import("../router.js").View}
 */
export function createResultsView(unmountSignal) {
  /** @type {Results | null} */
  let currentResults = null;
  const [gameSelect, unitSelect] = ["game", "unit"].map((name) => html("select", { name }));
  const [fromInput, toInput] = ["from", "to"].map((name) => html("input", { name, type: "date" }));
  const form = createFilterForm(createField("Game", gameSelect), createField("Unit", unitSelect), createField("From", fromInput), createField("To", toInput));
  const graph = createGraph((first, last) => pushParams({ game: gameSelect.value, first, last }), unmountSignal);
  const seriesTiles = SERIES.map(({ key }) => createButton("", () => toggleSeries(key), { class: `tile ${key}` }));
  const winRateTile = html("div", { class: "tile win-rate" });
  const importNotice = html("p", { id: "import-notice", class: "message", role: "status", hidden: true }, "New hands are being imported, so these totals are still changing.");
  const rejectedNotice = html("p", { id: "rejected-notice", class: "message output", hidden: true });
  const allInNotice = html("p", { class: "message", role: "status" });
  const breakdowns = html("div", { class: "stack" });
  const showMoreSessions = () => pushParams({ [SESSIONS_KEY]: (currentResults?.[SESSIONS_KEY].length ?? 0) + SESSION_PAGE_SIZE });
  const moreSessionsButton = createButton("Show earlier sessions", showMoreSessions);
  const summary = html("section", { class: "panel" }, html("div", { class: "tiles" }, ...seriesTiles, winRateTile), graph.element);
  const body = html("div", { class: "stack output", hidden: true }, allInNotice, summary, breakdowns, html("div", {}, moreSessionsButton));
  const placeholder = html("div", { class: "output" });
  const header = html("div", { class: "row spread" }, html("h1", {}, "Results"), form.element);
  const element = html("div", { class: "stack results" }, header, importNotice, rejectedNotice, placeholder, body);

  /** Detects an import by another tab, the HUD or `railbird import`. */
  async function pollHandCount() {
    const isUpdating = element.closest("main")?.ariaBusy === "true";
    if (document.hidden || isUpdating || currentResults === null) return;
    /** @type {{count: number}} */
    const { count } = await getJson("hand-count", undefined, unmountSignal);
    importNotice.hidden = count <= currentResults.hand_count;
    if (count !== currentResults.hand_count) await refreshView();
  }
  // A failed poll is ignored, since the next update reports the same error.
  const pollTimer = setInterval(() => pollHandCount().catch(() => {}), HAND_COUNT_POLL_MILLISECONDS);
  unmountSignal.addEventListener("abort", () => clearInterval(pollTimer));

  /** @param {SeriesKey} key */
  function toggleSeries(key) {
    const hiddenKeys = new Set(getHiddenSeriesKeys());
    if (!hiddenKeys.delete(key)) hiddenKeys.add(key);
    replaceParams({ hide: [...hiddenKeys].join(",") });
    if (currentResults) showSummary(currentResults);
  }

  /** @param {Results} results */
  function showSummary(results) {
    const isInMoney = unitSelect.value === "money";
    // If all actual results are whole chips, the expected ones are rounded too.
    const hasWholeChips = getUnitName(results.game) === "Chips" && results.money.all.every(Number.isInteger);
    /** @type {(value: number) => string} */
    const formatAmount = isInMoney ? (value) => formatMoney(hasWholeChips ? Math.round(value) : value, results.game) : formatBigBlinds;
    const hiddenKeys = getHiddenSeriesKeys();
    SERIES.forEach(({ key, label }, index) => {
      const { hands, net, big_blinds } = results.totals[key];
      const sample = key === "expected" ? formatCount(results.all_ins, "all-in") : formatCount(hands, "hand");
      seriesTiles[index].replaceChildren(...renderTile(label, formatAmount(isInMoney ? net : big_blinds), sample));
      seriesTiles[index].ariaPressed = String(!hiddenKeys.includes(key));
    });
    const { per_hundred, margin } = results.totals.all;
    const confidence = margin === null ? "too few hands for a margin" : `± ${formatNumber(margin, 1)} at 95% confidence`;
    winRateTile.replaceChildren(...renderTile("bb/100", formatNumber(per_hundred ?? 0, 1), confidence));
    graph.showData({ handNumbers: results.hands, times: results.times, series: isInMoney ? results.money : results.bb, formatAmount }, hiddenKeys);
  }

  /**
   * @param {Results} results
   * @param {URLSearchParams} params
   */
  function showResults(results, params) {
    currentResults = results;
    rejectedNotice.hidden = results.rejected_count === 0;
    rejectedNotice.replaceChildren(
      html("span", {}, `These results leave out ${formatCount(results.rejected_count, "hand")} that Railbird could not import.`),
      html("a", { class: "button", href: buildViewUrl("rejected") }, "See the rejected hands"),
    );
    form.element.hidden = results.games.length === 0;
    body.hidden = form.element.hidden || results.hands.length === 0;
    placeholder.replaceChildren();
    if (form.element.hidden) return placeholder.append(createNoHandsState("No results yet"));
    setOptions(gameSelect, listGameOptions(results.games, results.game)).value = results.game;
    // Tournaments default to big blinds, since the value of a chip changes with each level.
    const isInMoney = params.get("unit") ? params.get("unit") === "money" : !results.game.includes("tournament");
    setOptions(unitSelect, listUnitOptions(results.game)).value = isInMoney ? "money" : "bb";
    if (body.hidden) return placeholder.append(createEmptyPeriodState(results.game));
    allInNotice.hidden = results.waiting_all_ins === 0;
    allInNotice.textContent =
      `Calculating the equity of ${formatCount(results.waiting_all_ins, "more all-in")}. ` +
      "Until then, the all-in EV line uses their actual results.";
    showSummary(results);
    breakdowns.replaceChildren(...renderBreakdowns(results));
    moreSessionsButton.hidden = results[SESSIONS_KEY].length === results[SESSION_COUNT_KEY];
  }

  /** @type {import("../router.js").View["update"]} */
  async function update(params, signal) {
    // The defaults of these two come from the server, so they keep their values until it responds.
    const previousGame = gameSelect.value;
    const previousUnit = unitSelect.value;
    form.showParams(params);
    gameSelect.value = previousGame;
    unitSelect.value = previousUnit;
    for (;;) {
      /** @type {Results} */
      const results = await getJson("results", params, signal);
      showResults(results, params);
      if (!results.waiting_all_ins) return;
      element.closest("main")?.setAttribute("aria-busy", "false");
      await postJson("all-ins", {}, signal);
    }
  }

  return { element, update };
}

function getHiddenSeriesKeys() {
  return parseLocation().params.get("hide")?.split(",") ?? [];
}

/**
 * @param {string} label
 * @param {string} amount
 * @param {string} caption
 */
function renderTile(label, amount, caption) {
  return [html("span", { class: "label" }, label), html("strong", {}, renderSignedAmount(amount)), html("span", { class: "hint" }, caption)];
}

/** @param {string} game */
function createEmptyPeriodState(game) {
  const link = html("a", { class: "button", href: buildViewUrl("results", { game }) }, "Show all dates");
  return createEmptyState("No hands in this period", "Choose other dates, or another game.", link);
}

/** @param {Results} results */
function renderBreakdowns(results) {
  const { game } = results;
  const getPeriod = () => Object.fromEntries(["from", "to", "first", "last"].map((key) => [key, parseLocation().params.get(key)]));
  /** @type {(text: string, filter: Record<string, string | number>) => HTMLElement} */
  const createHandsLink = (text, filter) => createDynamicLink(text, () => buildViewUrl("hands", { game, ...getPeriod(), ...filter }));
  /** @type {import("../widgets.js").Column<Winnings>[]} */
  const winningsColumns = [
    { heading: "Hands", className: "number", renderCell: (row) => formatNumber(row.hands) },
    { heading: "Won", className: "number", renderCell: (row) => renderSignedAmount(formatMoney(row.net, game)) },
    { heading: "bb/100", className: "number", renderCell: (row) => renderSignedAmount(formatNumber(row.per_hundred ?? 0, 1)) },
    { heading: "± 95%", className: "number muted", renderCell: (row) => (row.margin === null ? "–" : formatNumber(row.margin, 1)) },
  ];

  /** @param {StakesWinnings} row */
  const createStakesLink = (row) =>
    createHandsLink(formatBlinds(row, game) + (row.limit === "no-limit" ? "" : ` ${row.limit}`), { big_blind: row.big_blind });
  const stakesTable = createTable([{ heading: "Blinds", renderCell: createStakesLink }, ...winningsColumns], results.by_stakes);

  /** @param {{position: string}} row */
  const createPositionLink = ({ position }) => createHandsLink(position, { position });
  const positionRows = results.by_position.map(([position, winnings]) => ({ position, ...winnings }));
  const positionTable = createTable([{ heading: "Position", renderCell: createPositionLink }, ...winningsColumns], positionRows);

  /** @type {import("../widgets.js").Column<Session>[]} */
  const timeColumns = [
    { heading: "Start", renderCell: ({ first, last }) => createHandsLink(formatTime(first), { first, last }) },
    { heading: "Length", className: "number wide-only", renderCell: formatSessionLength },
  ];
  return [
    html("div", { class: "columns" }, createPanel("By stakes", stakesTable), createPanel("By position", positionTable)),
    createPanel("By session", createTable([...timeColumns, ...winningsColumns], results[SESSIONS_KEY])),
  ];
}

/** @param {Session} session */
function formatSessionLength({ first, last }) {
  const minutes = Math.round((parseTime(last).getTime() - parseTime(first).getTime()) / 60_000);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
