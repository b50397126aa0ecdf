// The panel of saved ranges. Replacing or deleting one can be undone until the user leaves Study.

import { getJson, postJson } from "../../api.js";
import { html } from "../../dom.js";
import { confirmAction, createButton, createPanel, formatSentence, runAction, showToast } from "../../widgets.js";
import { pushSpot, readSpot, replaceRange } from "./spot.js";

export class SavedRanges {
  #nameInput = html("input", { name: "name", required: true, maxlength: 80, autocomplete: "off", placeholder: "A name, such as Button", "aria-label": "Name of the range" });
  #saveButton = html("button", { type: "submit" }, "Save");
  #form = html("form", { class: "row save" }, this.#nameInput, this.#saveButton);
  #list = html("ul", { class: "saved" });
  element = createPanel("Saved ranges", this.#form, this.#list);
  /** @type {Map<string, string>} By name, the range before it was last replaced or deleted. */
  #previousRanges = new Map();
  /** The data that `#list` shows, as JSON. The list is rebuilt only when this changes. */
  #renderedState = "";
  #loadController = new AbortController();

  constructor() {
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const { ranges, player } = readSpot();
      runAction(() => this.#saveRange(this.#nameInput.value.trim(), ranges[player]));
    });
  }

  /** @param {number} player */
  showPlayer(player) {
    this.#saveButton.textContent = `Save Player ${player + 1}'s range`;
  }

  /** An error is shown in this panel only, since the rest of Study works without it. */
  async loadRanges() {
    this.#loadController.abort();
    this.#loadController = new AbortController();
    const { signal } = this.#loadController;
    try {
      /** @type {{ranges: Record<string, string>}} */
      const { ranges } = await getJson("study/saved", undefined, signal);
      this.#showRanges(new Map(Object.entries(ranges)));
    } catch (error) {
      if (signal.aborted) return;
      this.#renderedState = "";
      this.#list.replaceChildren(html("li", { class: "error-text" }, formatSentence(error)));
    }
  }

  /** @param {Map<string, string>} ranges */
  #showRanges(ranges) {
    const state = JSON.stringify([[...ranges], [...this.#previousRanges]]);
    if (state === this.#renderedState) return;
    this.#renderedState = state;
    const names = [...new Set([...ranges.keys(), ...this.#previousRanges.keys()])].sort((left, right) => left.localeCompare(right));
    const items = names.map((name) => this.#renderItem(name, ranges.get(name)));
    const focusedName = this.#list.querySelector("li:focus-within strong")?.textContent;
    this.#list.replaceChildren(...(items.length > 0 ? items : [html("li", { class: "muted" }, "You have not saved a range yet.")]));
    if (focusedName) items[names.indexOf(focusedName)]?.querySelector("button")?.focus();
  }

  /**
   * @param {string} name
   * @param {string | undefined} range Undefined if it was deleted.
   */
  #renderItem(name, range) {
    const previousRange = this.#previousRanges.get(name);
    /** @type {(label: string, action: () => unknown) => HTMLElement} */
    const createItemButton = (label, action) => createButton(label, action, { class: label.toLowerCase(), "aria-label": `${label}: ${name}` });
    const item = html("li", {}, html("span", {}, html("strong", {}, name), html("span", { class: "hint" }, range ?? "Deleted")));
    if (previousRange !== undefined) item.append(createItemButton("Undo", () => this.#writeRange(name, previousRange, { isUndo: true })));
    if (range === undefined) {
      item.classList.add("deleted");
    } else {
      const useRange = () => pushSpot(replaceRange(readSpot().player, range));
      item.append(createItemButton("Use", useRange), createItemButton("Delete", () => this.#writeRange(name, null)));
    }
    return item;
  }

  /**
   * Asks for confirmation if a different range has the same name.
   * @param {string} name
   * @param {string} range
   */
  async #saveRange(name, range) {
    /** @type {{before: string | null}} */
    const { before } = await postJson("study/saved", { name, range, keep_existing: true });
    const isConflict = before !== null && before !== range;
    if (isConflict && !(await confirmAction(`Replace “${name}”?`, `You already saved a range with this name: ${before}`, "Replace"))) return;
    await (isConflict ? this.#writeRange(name, range) : this.loadRanges());
    showToast(`${isConflict ? "Replaced" : "Saved"} “${name}”.`);
  }

  /**
   * @param {string} name
   * @param {string | null} range Null deletes it.
   */
  async #writeRange(name, range, { isUndo = false } = {}) {
    /** @type {{before: string | null}} */
    const { before } = await postJson("study/saved", { name, range });
    // Repeating a change must not discard the range that its first run replaced.
    if (before !== null && before !== range) this.#previousRanges.set(name, before);
    if (isUndo) this.#previousRanges.delete(name);
    await this.loadRanges();
  }
}
