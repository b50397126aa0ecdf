// The form control for each type of setting.

import { html } from "../dom.js";
import { setOptions } from "../filters.js";

/**
 * @typedef {import("./setting-definitions.js").Setting} Setting
 * @typedef {string | boolean | string[]} SettingValue
 *
 * @typedef {object} SettingControl
 * @property {HTMLElement} element
 * @property {(event: Event) => {value: SettingValue, was?: string[]}} readChange
 *   For a list, the server applies the difference between `was` and `value` to the stored list.
 * @property {(values: SettingValue[]) => void} showValues
 *   Takes the default value, followed by its value in each arranged seat layout.
 */

/**
 * @param {Setting} setting
 * @param {string[]} profileIds Such as `skins/flat`.
 * @returns {SettingControl}
 */
export function createSettingControl({ key, controlType, options = {}, profileDirectory }, profileIds) {
  switch (controlType) {
    case "switch":
      return createSwitch();
    case "choices":
      return createCheckboxList(key, options);
    case "lines":
      return createLineList();
    case "text":
      return createTextInput();
    default: {
      const prefix = `${profileDirectory}/`;
      return createSelect(options, profileIds.filter((id) => id.startsWith(prefix)).map((id) => id.slice(prefix.length)));
    }
  }
}

/**
 * Shows the indeterminate state if `states` disagree.
 * @param {HTMLInputElement} checkbox
 * @param {boolean[]} states
 */
function setCheckboxState(checkbox, states) {
  checkbox.checked = states.every(Boolean);
  checkbox.indeterminate = !checkbox.checked && states.some(Boolean);
  checkbox.title = checkbox.indeterminate ? "You arranged this differently for some table sizes." : "";
}

/** @returns {SettingControl} */
function createSwitch() {
  const checkbox = html("input", { type: "checkbox" });
  return {
    element: checkbox,
    readChange: () => ({ value: checkbox.checked }),
    showValues: (values) => setCheckboxState(checkbox, values.map((value) => value === true)),
  };
}

/**
 * @param {string} key
 * @param {Record<string, string>} options
 * @returns {SettingControl}
 */
function createCheckboxList(key, options) {
  const checkboxes = Object.keys(options).map((value) => html("input", { type: "checkbox", value }));
  const labels = checkboxes.map((checkbox) => html("label", { class: "row checkbox-label" }, checkbox, options[checkbox.value]));
  return {
    element: html("div", { class: "row", role: "group", "aria-labelledby": `${key}-label` }, ...labels),
    readChange({ target }) {
      const { checked, value } = /** @type {HTMLInputElement} */ (target);
      return checked ? { was: [], value: [value] } : { was: [value], value: [] };
    },
    showValues(lists) {
      for (const checkbox of checkboxes) setCheckboxState(checkbox, lists.map((list) => [list].flat().includes(checkbox.value)));
    },
  };
}

/** @returns {SettingControl} */
function createLineList() {
  const textarea = html("textarea", { rows: 2, spellcheck: "false" });
  /** @type {string[]} */
  let storedLines = [];
  return {
    element: textarea,
    readChange() {
      // Windows Explorer's "Copy as path" adds quotes.
      const lines = textarea.value.split("\n").map((line) => line.trim().replace(/^"(.*)"$/, "$1"));
      return { was: storedLines, value: lines.filter(Boolean) };
    },
    showValues([lines]) {
      storedLines = [lines].flat().map(String);
      textarea.value = storedLines.join("\n");
    },
  };
}

/** @returns {SettingControl} */
function createTextInput() {
  const input = html("input", { size: 16, spellcheck: "false" });
  return { element: input, readChange: () => ({ value: input.value.trim() }), showValues: ([value]) => (input.value = String(value)) };
}

/**
 * @param {Record<string, string>} options
 * @param {string[]} profileNames
 * @returns {SettingControl}
 */
function createSelect(options, profileNames) {
  const select = html("select");
  return {
    element: select,
    readChange: () => ({ value: select.value }),
    showValues([storedValue]) {
      const values = new Set([...Object.keys(options), ...profileNames, String(storedValue)]);
      setOptions(select, [...values].map((value) => [value, options[value] ?? value])).value = String(storedValue);
    },
  };
}
