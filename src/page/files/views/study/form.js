// The inputs of a spot: the board, the dead cards, and a row with each player's range and equity.

import { html } from "../../dom.js";
import { refreshView } from "../../router.js";
import { createButton, createCards, createField, formatSentence } from "../../widgets.js";
import { CardPicker } from "./card-picker.js";
import { formatCombinationCount, formatPercentage } from "./format.js";
import { MAX_PLAYERS, pushSpot, countCombinations, recordSpot, readSpot, replaceRange } from "./spot.js";

/** @typedef {import("./spot.js").Spot} Spot */

const TYPING_PAUSE_MILLISECONDS = 300;

/** A text input that writes to the URL on each keystroke, with an element for its error. */
class SpotInput {
  /** Consecutive keystrokes share one history entry. */
  #isTyping = false;
  #timer = 0;

  /**
   * @param {import("../../dom.js").Attributes & {name: string}} attributes
   * @param {(text: string) => Partial<Spot>} changes
   */
  constructor(attributes, changes) {
    const id = `${attributes.name}-error`;
    const textAttributes = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    this.input = html("input", { ...attributes, ...textAttributes, "aria-describedby": id });
    this.error = html("p", { id, class: "hint error-text input-error", role: "alert" });
    this.input.addEventListener("blur", () => (this.#isTyping = false));
    this.input.addEventListener("input", () => {
      recordSpot(changes(this.input.value), !this.#isTyping);
      this.#isTyping = true;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.input.isConnected && refreshView(), TYPING_PAUSE_MILLISECONDS);
    });
  }

  /** @param {string} text */
  setText(text) {
    if (this.input.value === text) return;
    this.input.value = text;
    this.#isTyping = false;
  }

  /** @param {string | null} error Only its first line is shown, since the others quote the input. */
  showError(error) {
    const text = error === null ? "" : formatSentence(error.split("\n")[0]).replaceAll(/`(.*?)`/g, "“$1”");
    this.input.ariaInvalid = String(error !== null);
    if (this.error.textContent !== text) this.error.textContent = text;
  }
}

/**
 * @param {"board" | "dead"} name
 * @param {string} label
 * @param {string} placeholder
 * @param {CardPicker} cardPicker
 */
function createCardsRow(name, label, placeholder, cardPicker) {
  const spotInput = new SpotInput({ name, placeholder }, (text) => ({ [name]: text }));
  const preview = html("span");
  const parts = [createField(label, spotInput.input), cardPicker.toggleButtons[name], preview, spotInput.error];
  return { spotInput, preview, element: html("div", { class: "cards-entry" }, ...parts) };
}

/** @param {number} player */
function createPlayerRow(player) {
  const name = `Player ${player + 1}`;
  const attributes = { name: `range-${player + 1}`, placeholder: "such as AsQs, or 22+ AJs+, or 15%", "aria-label": `Range of ${name}` };
  const spotInput = new SpotInput(attributes, (text) => ({ ...replaceRange(player, text), player }));
  const selectButton = createButton(name, () => pushSpot({ player }), { class: "select-player" });
  const remove = createButton("✕", () => removePlayer(player), { class: "remove", "aria-label": `Remove ${name}` });
  const size = html("span", { class: "size hint" });
  const odds = html("span", { class: "odds output" });
  const element = html("div", { class: "player" }, selectButton, spotInput.input, size, odds, remove, spotInput.error);
  return { element, spotInput, selectButton, remove, size, odds };
}

/** @param {number} removedIndex */
function removePlayer(removedIndex) {
  const { ranges, player } = readSpot();
  pushSpot({ ranges: ranges.filter((_, index) => index !== removedIndex), player: player - Number(player >= removedIndex) });
}

function addPlayer() {
  const { ranges } = readSpot();
  if (ranges.length < MAX_PLAYERS) pushSpot({ ranges: [...ranges, "random"], player: ranges.length });
}

export class SpotForm {
  #cardPicker = new CardPicker();
  #cardRows = {
    board: createCardsRow("board", "Board", "such as 9h 5d 6d", this.#cardPicker),
    dead: createCardsRow("dead", "Dead cards", "such as Ah Kd", this.#cardPicker),
  };
  /** @type {ReturnType<typeof createPlayerRow>[]} */
  #rows = [];
  #players = html("div", { class: "stack players" });
  #addButton = createButton("Add a player", addPlayer, { class: "add" });
  /** Shows the calculation method, or why there are no equities. */
  status = html("div", { class: "row status", role: "status" });
  element = html(
    "section",
    { class: "panel" },
    html("div", { class: "cards-entries" }, this.#cardRows.board.element, this.#cardRows.dead.element),
    this.#cardPicker.element,
    this.#players,
    html("div", { class: "row spread" }, this.#addButton, this.status),
  );

  /** @param {Spot & import("./spot.js").Focus} spot */
  showTexts({ ranges, board, dead, player }) {
    const hadFocus = this.element.contains(document.activeElement);
    while (this.#rows.length > ranges.length) this.#rows.pop()?.element.remove();
    while (this.#rows.length < ranges.length) {
      const row = createPlayerRow(this.#rows.length);
      this.#rows.push(row);
      this.#players.append(row.element);
    }
    this.#rows.forEach((row, index) => {
      row.spotInput.setText(ranges[index]);
      row.selectButton.ariaPressed = String(index === player);
      row.remove.disabled = ranges.length <= 2;
    });
    this.#cardRows.board.spotInput.setText(board);
    this.#cardRows.dead.spotInput.setText(dead);
    this.#addButton.disabled = ranges.length >= MAX_PLAYERS;
    // The focused button may have been removed or disabled.
    if (hadFocus && document.activeElement?.matches("body, :disabled")) this.#rows[player].selectButton.focus();
  }

  /** @param {import("./spot.js").Description} description */
  showDescription(description) {
    for (const name of /** @type {const} */ (["board", "dead"])) {
      this.#cardRows[name].spotInput.showError(description[name].error);
      this.#cardRows[name].preview.replaceChildren(createCards(description[name].cards));
    }
    this.#cardPicker.showDescription(description);
    description.players.forEach(({ error, text, live }, index) => {
      const size = countCombinations(live);
      this.#rows[index].spotInput.showError(error);
      this.#rows[index].size.textContent = text && `${formatCombinationCount(size)} ${size === 1 ? "combination" : "combinations"}`;
    });
  }

  /** @param {import("./spot.js").Result[] | null} results */
  showResults(results) {
    this.#rows.forEach((row, index) => {
      const odds = results?.[index].odds;
      if (!odds) return row.odds.replaceChildren();
      const [equity, win, tie] = [odds.equity, odds.win, odds.tie].map((fraction) => formatPercentage(fraction, odds.exact ? 2 : 1));
      const parts = html("span", { class: "hint" }, `win ${win}%, tie ${tie}%`);
      return row.odds.replaceChildren(html("strong", {}, `${odds.exact ? "" : "≈"}${equity}%`), parts);
    });
  }
}
