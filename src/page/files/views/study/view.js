// The Study view: range against range. It is locked while a poker client is running.

import { getJson, postJson } from "../../api.js";
import { html } from "../../dom.js";
import { refreshView } from "../../router.js";
import { parseLocation } from "../../url-state.js";
import { createButton, createEmptyState, createField, formatSentence, showToast } from "../../widgets.js";
import { SpotForm } from "./form.js";
import { HandGrid } from "./grid.js";
import { HitSummary } from "./hit-summary.js";
import { formatPercentage } from "./format.js";
import { SavedRanges } from "./saved-ranges.js";
import { FLOP_SIZE, pushSpot, isOfKind, recordSpot, readSpot, replaceRange } from "./spot.js";

/** @typedef {import("./spot.js").Description} Description */
/** @typedef {import("./spot.js").Result} Result */

const LOCK_POLL_MILLISECONDS = 1500;
const COMBINATION_COUNT = 1326;
const EXAMPLE = { ranges: ["15%", "JJ-22, AQs-A2s, KTs+, QTs+, JTs-65s, AQo-ATo, KQo"], board: "Jh 9h 4c" };
const GRID_HINT =
  "Click or drag to paint. On the keyboard, the arrows move, Space paints, and Shift with an arrow extends the painting. The small number is the hand's equity in percent.";

/**
 * @param {AbortSignal} unmountSignal
 * @returns {import("../../router.js").View}
 */
export function createStudyView(unmountSignal) {
  const study = new StudyView();
  // A failed poll is ignored, since the next update reports the same error.
  const timer = setInterval(() => study.pollLock().catch(() => {}), LOCK_POLL_MILLISECONDS);
  unmountSignal.addEventListener("abort", () => clearInterval(timer));
  return study;
}

/**
 * Returns the name of the table or client that locks Study, or null.
 * @param {AbortSignal} [signal]
 */
async function fetchLockCause(signal) {
  /** @type {{open: string | null}} */
  const { open } = await getJson("table", undefined, signal);
  return open;
}

/** @param {string} text */
function setRange(text) {
  pushSpot(replaceRange(readSpot().player, text));
}

class StudyView {
  #form = new SpotForm();
  #weightSelect = html("select", { name: "weight" }, ...[100, 75, 50, 25].map((percent) => html("option", { value: percent / 100 }, `${percent}%`)));
  #grid = new HandGrid(() => Number(this.#weightSelect.value), (tokens) => this.#appendToRange(tokens));
  #topHandsSlider = html("input", { type: "range", name: "best", min: 0, max: 100, value: 0 });
  #topHandsLabel = html("span");
  #heading = html("h2");
  #hits = new HitSummary();
  #saved = new SavedRanges();
  #lock = html("div", { class: "lock", hidden: true });
  #tools = html("div", { class: "stack" });
  element = html("div", { class: "stack study" }, html("h1", {}, "Study"), this.#lock, this.#tools);

  /** @type {string | null | undefined} The result of {@link fetchLockCause}, or undefined before the first one. */
  #lockCause;
  #isPolling = false;
  /** @type {Description | null} */
  #description = null;
  /** @type {{key: string, results: Result[]} | null} Cached until the spot changes. */
  #equityCache = null;
  /** The range text after the last stroke, to be replaced by the server's shortest notation. */
  #paintedText = "";

  constructor() {
    const buttons = [createButton("All", () => setRange("random")), createButton("Clear", () => setRange(""), { class: "clear" })];
    const gridTools = html("div", { class: "grid-tools" }, createField(this.#topHandsLabel, this.#topHandsSlider), createField("Weight", this.#weightSelect), ...buttons);
    const hint = html("p", { class: "hint" }, GRID_HINT);
    const gridPanel = html("section", { class: "panel output" }, this.#heading, gridTools, this.#grid.element, this.#grid.details, hint);
    const sidebar = html("div", { class: "stack" }, this.#hits.element, this.#saved.element);
    this.#tools.append(this.#form.element, html("div", { class: "columns" }, gridPanel, sidebar));
    this.#topHandsSlider.addEventListener("input", () => this.#updateSliderLabel());
    this.#topHandsSlider.addEventListener("change", () => setRange(this.#topHandsSlider.value === "0" ? "" : `${this.#topHandsSlider.value}%`));
  }

  async pollLock() {
    if (document.hidden || this.#isPolling) return;
    this.#isPolling = true;
    const lockCause = await fetchLockCause().finally(() => (this.#isPolling = false));
    if (lockCause === this.#lockCause || !this.element.isConnected) return;
    // Applied before the refresh, which a slow server could delay.
    this.#showLock(lockCause);
    await refreshView();
  }

  /**
   * @param {URLSearchParams} _params
   * @param {AbortSignal} signal
   */
  async update(_params, signal) {
    const { ranges, board, dead } = readSpot();
    const spot = { ranges, board, dead };
    this.#form.showTexts(readSpot());
    this.#showLock(await fetchLockCause(signal));
    if (this.#lockCause !== null) return;
    this.#saved.loadRanges();
    /** @type {Description} */
    const description = await postJson("study/ranges", spot, signal);
    this.#description = description;
    this.#shortenPaintedText(ranges, description);
    this.#form.showDescription(description);

    const key = JSON.stringify([description.players.map((range) => range.text), description.board, description.dead]);
    if (this.#equityCache?.key !== key) this.#equityCache = null;
    this.#showResults();
    const instruction = describeMissingInput(description);
    const isUntouched = parseLocation().params.size === 0;
    const example = isUntouched ? [createButton("Show an example", () => pushSpot(EXAMPLE), { class: "example" })] : [];
    if (instruction) this.#showStatus(html("span", { class: "muted" }, instruction), ...example);
    else await this.#loadEquities(spot, key, signal);
  }

  /**
   * @param {import("./spot.js").Spot} spot
   * @param {string} key
   * @param {AbortSignal} signal
   */
  async #loadEquities(spot, key, signal) {
    const cancelController = new AbortController();
    try {
      if (!this.#equityCache) {
        this.#showStatus("Calculating…", createButton("Cancel", () => cancelController.abort(), { class: "cancel" }));
        /** @type {{players: Result[]}} */
        const { players } = await postJson("study/equity", spot, AbortSignal.any([signal, cancelController.signal]));
        this.#equityCache = { key, results: players };
        this.#showResults();
      }
      this.#showStatus(html("span", { class: "muted" }, describeMethod(this.#equityCache.results)));
    } catch (error) {
      signal.throwIfAborted();
      const message = cancelController.signal.aborted ? "Cancelled." : html("span", { class: "error-text" }, formatSentence(error));
      this.#showStatus(message, createButton("Calculate", refreshView, { class: "calculate" }));
    }
  }

  /** @param {(Node | string)[]} parts */
  #showStatus(...parts) {
    const { status } = this.#form;
    const hadFocus = status.contains(document.activeElement);
    status.replaceChildren(...parts);
    if (hadFocus) status.querySelector("button")?.focus();
  }

  #showResults() {
    const { player, kind } = readSpot();
    const range = this.#description?.players[player];
    if (!range) return;
    const result = this.#equityCache?.results[player] ?? null;
    const hasBoard = (this.#description?.board.cards.length ?? 0) >= FLOP_SIZE;
    const highlightedKind = hasBoard && range.live.some((hand) => isOfKind(hand, kind)) ? kind : "";
    const fraction = Object.values(range.weights).reduce((sum, weight) => sum + weight, 0) / COMBINATION_COUNT;
    this.#heading.textContent = `Player ${player + 1}: ${formatPercentage(fraction, 1)}% of all hands`;
    // While the slider has the focus, rounding to a whole range would move it back.
    if (document.activeElement !== this.#topHandsSlider) this.#topHandsSlider.valueAsNumber = 100 * fraction;
    this.#updateSliderLabel();
    this.#form.showResults(this.#equityCache?.results ?? null);
    this.#grid.showRange(range, result, highlightedKind);
    this.#hits.showHits(range.live, hasBoard, result, highlightedKind);
    this.#saved.showPlayer(player);
  }

  #updateSliderLabel() {
    this.#topHandsLabel.textContent = document.activeElement === this.#topHandsSlider ? `Top ${this.#topHandsSlider.value}% of hands` : "Top hands";
  }

  /** @param {string | null} lockCause */
  #showLock(lockCause) {
    if (lockCause === this.#lockCause) return;
    this.#lockCause = lockCause;
    this.#tools.hidden = lockCause !== null;
    this.#lock.hidden = lockCause === null;
    if (lockCause === null) return;
    const reason = `A poker table or client is open: ${lockCause}. Sites forbid range tools while their client is running. Close it, and Study returns as you left it.`;
    this.#lock.replaceChildren(createEmptyState("Study is locked", reason));
  }

  /**
   * Appends `tokens` to the range, in which the last weight of a hand applies.
   * @param {string} tokens
   */
  #appendToRange(tokens) {
    const { ranges, player } = readSpot();
    if (this.#description?.players[player]?.error) {
      showToast("Correct or clear the range's text before you paint.");
      this.#showResults();
      return;
    }
    this.#paintedText = `${ranges[player]}, ${tokens}`;
    setRange(this.#paintedText);
  }

  /**
   * @param {string[]} sentRanges
   * @param {Description} description
   */
  #shortenPaintedText(sentRanges, { players }) {
    const player = sentRanges.indexOf(this.#paintedText);
    if (!this.#paintedText || player < 0 || players[player].error || readSpot().ranges[player] !== this.#paintedText) return;
    recordSpot(replaceRange(player, players[player].text), false);
    this.#form.showTexts(readSpot());
  }
}

/**
 * Returns what the user must do before equities can be calculated, or an empty string.
 * @param {Description} description
 */
function describeMissingInput({ board, dead, players }) {
  if ([board, dead, ...players].some((part) => part.error)) return "Correct the marked text to see the equities.";
  if (board.cards.length > 0 && board.cards.length < FLOP_SIZE) return "Complete the flop to see the equities.";
  const emptyIndex = players.findIndex((range) => !range.text);
  return emptyIndex < 0 ? "" : `Type or paint a range for Player ${emptyIndex + 1} to see the equities.`;
}

/** @param {Result[]} results */
function describeMethod(results) {
  if (results[0].odds.exact) return "Exact: every deal is counted.";
  const error = Math.max(...results.map(({ odds }) => odds.stderr));
  return `Sampled, with a standard error of ${formatPercentage(error, 2)}% for a whole range.`;
}
