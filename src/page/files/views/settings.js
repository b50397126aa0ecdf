// The Settings view: imports, backups, and settings that are saved to railbird.toml on each change.

import { enqueueSave, getJson } from "../api.js";
import { html } from "../dom.js";
import { refreshView } from "../router.js";
import { createPanel, formatSentence, showToast } from "../widgets.js";
import { createBackupPanel } from "./backup-panel.js";
import { createImportHistory } from "./import-history.js";
import { createImportPanel } from "./import-panel.js";
import { createSettingControl } from "./setting-controls.js";
import { SETTING_GROUPS } from "./setting-definitions.js";

/**
 * @typedef {import("./setting-controls.js").SettingValue} SettingValue
 * @typedef {object} SettingsResponse
 * @property {string} file
 * @property {object} values
 * @property {Record<string, SettingValue[]>} arranged By key, the values in arranged seat layouts.
 * @property {string[]} profiles
 * @property {number} [revision] Identifies the change just made, for Undo.
 */

/**
 * @param {AbortSignal} unmountSignal
 * @returns {import("../router.js").View}
 */
export function createSettingsView(unmountSignal) {
  const importHistory = createImportHistory();
  const filePath = html("code");
  const groups = html("div", { class: "columns" });
  const description = html("p", { class: "muted" }, "Each change is saved at once to ", filePath, ", which also has the advanced settings.");
  const body = html("div", { class: "stack output", hidden: true }, description, groups);
  /** @type {ReturnType<typeof createSettingRow>[]} */
  const rows = [];
  // Another tab, the HUD or a text editor may have changed the file.
  addEventListener("focus", refreshView, { signal: unmountSignal });

  /** @param {SettingsResponse} settings */
  function showSettings(settings) {
    if (rows.length === 0) {
      for (const [heading, definitions] of SETTING_GROUPS) {
        const groupRows = definitions.map((setting) => createSettingRow(setting, settings.profiles, showSettings));
        rows.push(...groupRows);
        groups.append(createPanel(heading, ...groupRows.map((row) => row.element)));
      }
    }
    filePath.textContent = settings.file;
    rows.forEach((row) => row.showStoredValue(settings));
    body.hidden = false;
  }

  /** @type {import("../router.js").View["update"]} */
  async function update(params, signal) {
    importHistory.loadEntries(signal);
    showSettings(await getJson("settings", params, signal));
  }

  const dataPanels = html("div", { class: "columns" }, importHistory.element, createBackupPanel());
  const element = html("div", { class: "stack settings" }, html("h1", {}, "Settings"), createImportPanel(unmountSignal), dataPanels, body);
  return { element, update };
}

/**
 * @param {import("./setting-definitions.js").Setting} setting
 * @param {string[]} profileIds
 * @param {(settings: SettingsResponse) => void} onSaved
 */
function createSettingRow(setting, profileIds, onSaved) {
  const { key, label, help = "", controlType } = setting;
  const control = createSettingControl(setting, profileIds);
  const errorMessage = html("p", { class: "error-text", role: "alert", hidden: true });
  const isTyped = controlType === "text" || controlType === "lines";
  /** Counts the user's edits, so that a response does not overwrite a later one. */
  let editCount = 0;
  let savedEditCount = 0;
  /** @type {SettingValue[]} */
  let storedValues = [];

  /** @param {SettingsResponse} settings */
  function showStoredValue({ values, arranged }) {
    const defaultValue = key.split(".").reduce((table, part) => Reflect.get(Object(table), part), /** @type {any} */ (values));
    storedValues = [defaultValue, ...(arranged[key] ?? [])];
    if (editCount === savedEditCount) control.showValues(storedValues);
  }

  control.element.id = key;
  control.element.addEventListener("input", () => editCount++);
  control.element.addEventListener("change", (event) => {
    const change = control.readChange(event);
    const sentEditCount = editCount;
    enqueueSave(async (sendSave) => {
      /** @type {SettingsResponse} */
      const settings = await sendSave("settings", { key, ...change });
      savedEditCount = sentEditCount;
      errorMessage.hidden = true;
      onSaved(settings);
      showToast(`“${label}” is saved.`, { undo: () => undoChange(settings.revision) });
    }).catch((error) => {
      errorMessage.textContent = formatSentence(error);
      errorMessage.hidden = false;
      if (!errorMessage.isConnected) showToast(`“${label}”: ${formatSentence(error)}`, { isError: true });
      // Typed text is kept, so that the user can correct it.
      if (isTyped) return;
      savedEditCount = sentEditCount;
      control.showValues(storedValues);
    });
  });

  const isGroup = controlType === "choices";
  const labelElement = html(isGroup ? "span" : "label", { id: `${key}-label`, for: !isGroup && key }, label);
  const caption = html("div", {}, labelElement, html("p", { class: "hint" }, help));
  return { element: html("div", { class: `setting ${controlType}` }, caption, control.element, errorMessage), showStoredValue };
}

/** @param {number | undefined} revision */
async function undoChange(revision) {
  await enqueueSave((sendSave) => sendSave("undo-setting", { revision }));
  showToast("The change is undone.");
  await refreshView();
}
