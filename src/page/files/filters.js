// Form controls that are bound to URL parameters.

import { html } from "./dom.js";
import { formatGame, formatTime, getUnitName } from "./format.js";
import { pushParams } from "./url-state.js";
import { createButton } from "./widgets.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * Creates a form in which each control sets the URL parameter of the same name.
 * @param {Node[]} children
 */
export function createFilterForm(...children) {
  const chipRow = html("span", { class: "row" });
  const element = html("form", { class: "row filters", role: "search" }, ...children, chipRow);
  /** @type {NodeListOf<Control>} */
  const controls = element.querySelectorAll("input, select");
  /** @type {Map<Control, string>} */
  const lastParamValues = new Map();

  element.addEventListener("submit", (event) => event.preventDefault());
  for (const control of controls) {
    control.addEventListener("change", () => {
      // A date input fires `change` for each digit of the year.
      if (control.type === "date" && control.value.startsWith("0")) return;
      const value = isCheckbox(control) ? (control.checked ? "1" : "") : control.value;
      pushParams({ [control.name]: value, skip: null });
    });
  }

  /** @param {URLSearchParams} params */
  function showParams(params) {
    for (const control of controls) {
      const value = params.get(control.name) ?? "";
      // An update for one control must not discard the uncommitted text of another.
      if (control instanceof HTMLInputElement && lastParamValues.get(control) === value) continue;
      lastParamValues.set(control, value);
      if (isCheckbox(control)) control.checked = value !== "";
      else if (control.value !== value) control.value = value;
    }
    chipRow.replaceChildren(...createChips(params));
  }
  return { element, showParams };
}

/**
 * @param {Control} control
 * @returns {control is HTMLInputElement & {type: "checkbox"}}
 */
function isCheckbox(control) {
  return control.type === "checkbox";
}

/**
 * Creates a remove button for each active filter that has no control.
 * @param {URLSearchParams} params
 */
function createChips(params) {
  const [first, last, bigBlind] = ["first", "last", "big_blind"].map((key) => params.get(key));
  /** @type {(text: string, changes: Record<string, null>) => HTMLElement} */
  const createChip = (text, changes) =>
    createButton(`${text} ✕`, () => pushParams({ ...changes, skip: null }), { class: "chip", title: "Remove this filter" });
  const chips = [];
  if (first || last) chips.push(createChip(`${formatTime(first ?? "…")} to ${formatTime(last ?? "…")}`, { first: null, last: null }));
  if (bigBlind) chips.push(createChip(`Big blind ${bigBlind}`, { big_blind: null }));
  return chips;
}

/**
 * Replaces the options of `select` if they differ from `options`.
 * @param {HTMLSelectElement} select
 * @param {[value: string, label: string][]} options
 */
export function setOptions(select, options) {
  const currentOptions = [...select.options].map((option) => [option.value, option.text]);
  if (JSON.stringify(currentOptions) === JSON.stringify(options)) return select;
  select.replaceChildren(...options.map(([value, label]) => html("option", { value }, label)));
  return select;
}

/**
 * @param {string[]} games
 * @param {string | null} selectedGame Included even if it is not in `games`.
 * @returns {[string, string][]}
 */
export function listGameOptions(games, selectedGame) {
  return [...new Set(selectedGame ? [...games, selectedGame] : games)].map((game) => [game, formatGame(game)]);
}

/**
 * @param {string} game
 * @returns {[string, string][]}
 */
export function listUnitOptions(game) {
  return [["money", getUnitName(game)], ["bb", "Big blinds"]];
}
