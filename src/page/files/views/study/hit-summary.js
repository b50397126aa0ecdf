// The tables of the made hands and draws that a range has on the board.

import { html } from "../../dom.js";
import { createButton, createPanel, createTable } from "../../widgets.js";
import { formatCombinationCount, formatSubsetEquity, formatPercentage } from "./format.js";
import { pushSpot, countCombinations, computeEquity, isOfKind, readSpot } from "./spot.js";

export class HitSummary {
  #body = html("div", { class: "stack hits output" });
  element = createPanel("On the board", this.#body);

  /**
   * @param {import("./spot.js").Hand[]} hands
   * @param {boolean} hasBoard
   * @param {import("./spot.js").Result | null} result
   * @param {string} highlightedKind
   */
  showHits(hands, hasBoard, result, highlightedKind) {
    if (!hasBoard || hands.length === 0) {
      const missingInput = hasBoard ? "a range that the board does not block" : "a board";
      this.#body.replaceChildren(html("p", { class: "muted" }, `Enter ${missingInput} to see the made hands and draws.`));
      return;
    }
    const filterByKind = (/** @type {string} */ kind) => hands.filter((hand) => isOfKind(hand, kind));
    const countKind = (/** @type {string} */ kind) => countCombinations(filterByKind(kind));
    const renderTable = (/** @type {string} */ heading, /** @type {string[]} */ kinds) =>
      createTable(
        [
          { heading, renderCell: (kind) => createHighlightButton(kind, highlightedKind) },
          { heading: "Combinations", className: "number", renderCell: (kind) => formatCombinationCount(countKind(kind)) },
          { heading: "% of range", className: "number", renderCell: (kind) => `${formatPercentage(countKind(kind) / countCombinations(hands), 1)}%` },
          { heading: "Equity", className: "number", renderCell: (kind) => formatSubsetEquity(computeEquity(filterByKind(kind), result), result) },
        ],
        kinds,
      );
    const made = [...new Set(hands.map((hand) => hand.made))];
    const draws = [...new Set(hands.flatMap((hand) => hand.draws))].sort((left, right) => countKind(right) - countKind(left));
    const focusedLabel = this.#body.querySelector("button:focus")?.textContent;
    const hint = html("p", { class: "hint" }, "Click a name to highlight those hands in the grid.");
    this.#body.replaceChildren(renderTable("Made hand", made), ...(draws.length > 0 ? [renderTable("Draw", draws)] : []), hint);
    [...this.#body.querySelectorAll("button")].find((button) => button.textContent === focusedLabel)?.focus();
  }
}

/**
 * @param {string} kind
 * @param {string} highlightedKind
 */
function createHighlightButton(kind, highlightedKind) {
  const toggleHighlight = () => pushSpot({ kind: readSpot().kind === kind ? "" : kind });
  return createButton(kind.charAt(0).toUpperCase() + kind.slice(1), toggleHighlight, { "aria-pressed": String(kind === highlightedKind), "data-kind": kind });
}
