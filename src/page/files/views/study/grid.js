// The 13 by 13 grid of starting hands, which is painted with the pointer or the keyboard.

import { html } from "../../dom.js";
import { createCards } from "../../widgets.js";
import { RANKS, getNavigationTarget } from "./grid-navigation.js";
import { formatCombinationCount, formatSubsetEquity, formatPercentage } from "./format.js";
import { countCombinations, computeEquity, isOfKind } from "./spot.js";

const GRID_SIZE = RANKS.length;

/**
 * @typedef {object} Cell
 * @property {string} name Such as `AKs`.
 * @property {HTMLButtonElement} element
 * @property {number} weight The mean over its combinations, including blocked ones.
 * @property {import("./spot.js").Hand[]} live
 */

/**
 * Returns the cell name for a hand such as `AsKh`, whose higher card is first.
 * @param {string} hand
 */
function getCellName([high, highSuit, low, lowSuit]) {
  if (high === low) return high + low;
  return high + low + (highSuit === lowSuit ? "s" : "o");
}

/** @param {string} name */
function getCombinationCount(name) {
  return { s: 4, o: 12 }[name[2]] ?? 6;
}

/**
 * Suited hands lie above the diagonal.
 * @param {number} row
 * @param {number} column
 * @returns {Cell}
 */
function createCell(row, column) {
  const suits = row < column ? "s" : "o";
  const name = RANKS[Math.min(row, column)] + RANKS[Math.max(row, column)] + (row === column ? "" : suits);
  const attributes = { type: "button", tabindex: -1, "data-hand": name, class: row === column && "pair" };
  return { name, element: html("button", attributes, name, html("small")), weight: 0, live: [] };
}

export class HandGrid {
  #cells = Array.from({ length: GRID_SIZE * GRID_SIZE }, (_, index) => createCell(Math.floor(index / GRID_SIZE), index % GRID_SIZE));
  #cellsByName = new Map(this.#cells.map((cell) => [cell.name, cell]));
  /** The only cell that is a tab stop. */
  #currentCell = this.#cells[0];
  /** @type {{weight: number, cells: Set<Cell>} | null} The cells painted since `pointerdown`. */
  #stroke = null;
  /** @type {import("./spot.js").Result | null} */
  #result = null;
  #getBrushWeight;
  #onPaint;
  element = html("div", { class: "hand-grid", role: "group", "aria-label": "Hands" });
  /** Lists the combinations of the current cell. */
  details = html("div", { class: "cell-details" });

  /**
   * @param {() => number} getBrushWeight Returns the weight to paint with.
   * @param {(tokens: string) => void} onPaint Called with the painted cells in range notation.
   */
  constructor(getBrushWeight, onPaint) {
    this.#getBrushWeight = getBrushWeight;
    this.#onPaint = onPaint;
    this.element.append(...this.#cells.map((cell) => cell.element));
    this.#currentCell.element.tabIndex = 0;
    for (const cell of this.#cells) {
      cell.element.addEventListener("focus", () => this.#setCurrentCell(cell));
      cell.element.addEventListener("keydown", (event) => this.#handleKeyDown(cell, event));
      cell.element.addEventListener("pointerdown", (event) => this.#startStroke(cell, event));
      // A click with no pointer comes from Space, Enter or a screen reader.
      cell.element.addEventListener("click", (event) => event.detail === 0 && this.#paintCells([cell], this.#getPaintWeight(cell)));
    }
    this.element.addEventListener("pointermove", (event) => this.#handlePointerMove(event));
    this.element.addEventListener("lostpointercapture", () => this.#endStroke());
  }

  /**
   * @param {import("./spot.js").Range} range
   * @param {import("./spot.js").Result | null} result
   * @param {string} kind If not empty, cells with no hand of this kind are dimmed.
   */
  showRange(range, result, kind) {
    this.#result = result;
    for (const cell of this.#cells) Object.assign(cell, { weight: 0, live: [] });
    for (const [hand, weight] of Object.entries(range.weights)) {
      const cell = this.#cellsByName.get(getCellName(hand));
      if (cell) cell.weight += weight / getCombinationCount(cell.name);
    }
    for (const hand of range.live) this.#cellsByName.get(getCellName(hand.cards))?.live.push(hand);
    for (const cell of this.#cells) {
      const matchingHands = cell.live.filter((hand) => !kind || isOfKind(hand, kind));
      const equity = computeEquity(matchingHands, result);
      const { element } = cell;
      this.#setCellWeight(cell, this.#stroke?.cells.has(cell) ? this.#stroke.weight : cell.weight);
      element.classList.toggle("dimmed", matchingHands.length === 0 && (cell.weight > 0 || kind !== ""));
      element.classList.toggle("has-equity", equity !== null);
      element.style.setProperty("--equity", `${100 * (equity ?? 0)}%`);
      element.lastElementChild?.replaceChildren(equity === null ? "" : formatPercentage(equity, 0));
      element.ariaLabel = this.#formatSummary(cell);
    }
    this.#setCurrentCell(this.#currentCell);
  }

  /** @param {Cell} cell */
  #formatSummary({ name, live }) {
    const equity = formatSubsetEquity(computeEquity(live, this.#result), this.#result);
    return `${name}: ${formatCombinationCount(countCombinations(live))} of ${getCombinationCount(name)} combinations${equity && `, equity ${equity}`}`;
  }

  /**
   * @param {Cell} cell
   * @param {number} weight
   */
  #setCellWeight(cell, weight) {
    cell.weight = weight;
    cell.element.style.setProperty("--weight", `${100 * weight}%`);
    cell.element.ariaPressed = weight > 0 && weight < 1 - 1e-9 ? "mixed" : String(weight > 0);
  }

  /** @param {Cell} cell */
  #setCurrentCell(cell) {
    this.#currentCell.element.tabIndex = -1;
    this.#currentCell = cell;
    cell.element.tabIndex = 0;
    const hands = cell.live.map((hand) => {
      const equity = formatSubsetEquity(computeEquity([hand], this.#result), this.#result);
      const weight = html("span", { class: "muted" }, hand.weight < 1 ? `×${hand.weight}` : "");
      return html("li", {}, createCards([hand.cards.slice(0, 2), hand.cards.slice(2)]), equity, weight);
    });
    this.details.replaceChildren(html("p", {}, this.#formatSummary(cell)), html("ul", {}, ...hands));
  }

  /**
   * Painting a cell again with the same brush clears it.
   * @param {Cell} cell
   */
  #getPaintWeight(cell) {
    return Math.abs(cell.weight - this.#getBrushWeight()) < 1e-9 ? 0 : this.#getBrushWeight();
  }

  /**
   * @param {Cell[]} cells
   * @param {number} weight
   */
  #paintCells(cells, weight) {
    for (const cell of cells) this.#setCellWeight(cell, weight);
    this.#onPaint(cells.map((cell) => `${cell.name}:${weight}`).join(", "));
  }

  /**
   * Moves the focus. With Shift, also paints or clears the cells in between, to match `cell`.
   * @param {Cell} cell
   * @param {KeyboardEvent} event
   */
  #handleKeyDown(cell, event) {
    const from = this.#cells.indexOf(cell);
    const targetIndex = getNavigationTarget(event, from, GRID_SIZE);
    if (targetIndex === null) return;
    this.#cells[targetIndex].element.focus();
    if (!event.shiftKey || targetIndex === from) return;
    const line = this.#cells.slice(Math.min(from, targetIndex), Math.max(from, targetIndex) + 1);
    this.#paintCells(line.filter((_, index) => line.length <= GRID_SIZE || index % GRID_SIZE === 0), cell.weight > 0 ? this.#getBrushWeight() : 0);
  }

  /**
   * @param {Cell} cell
   * @param {PointerEvent} event
   */
  #startStroke(cell, event) {
    if (event.button !== 0 || this.#stroke) return;
    this.element.setPointerCapture(event.pointerId);
    this.#stroke = { weight: this.#getPaintWeight(cell), cells: new Set([cell]) };
    this.#setCellWeight(cell, this.#stroke.weight);
  }

  /** @param {PointerEvent} event */
  #handlePointerMove(event) {
    // A fast pointer crosses several cells between two events.
    for (const { clientX, clientY } of [...(event.getCoalescedEvents?.() ?? []), event]) {
      const hoveredElement = document.elementFromPoint(clientX, clientY)?.closest("[data-hand]");
      const cell = this.#cellsByName.get(hoveredElement?.getAttribute("data-hand") ?? "");
      if (!cell) continue;
      if (cell !== this.#currentCell) this.#setCurrentCell(cell);
      if (this.#stroke) this.#setCellWeight(cell, this.#stroke.weight);
      this.#stroke?.cells.add(cell);
    }
  }

  #endStroke() {
    const stroke = this.#stroke;
    this.#stroke = null;
    if (stroke) this.#paintCells([...stroke.cells], stroke.weight);
  }
}
