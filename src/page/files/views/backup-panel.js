// Saving and restoring a backup of all the user's data.

import { downloadFile, uploadFile } from "../api.js";
import { html } from "../dom.js";
import { formatCount, formatTime } from "../format.js";
import { clearImportReport } from "../import-queue.js";
import { refreshView } from "../router.js";
import { confirmAction, createButton, createPanel, formatSentence } from "../widgets.js";

/**
 * @typedef {object} RestoreReport
 * @property {{hands: number, notes: number, marks: number, files: number}} restored
 * @property {string | null} previous The path of a backup of the replaced data.
 * @property {string | null} damaged The path to which a damaged database was moved.
 */

/** How long the browser has to start reading a downloaded backup from memory. */
const OBJECT_URL_LIFETIME_MILLISECONDS = 60_000;

export function createBackupPanel() {
  const fileInput = html("input", { id: "backup-file", type: "file", hidden: true });
  const status = html("p", { id: "backup-status", role: "status" });
  const buttons = [
    createButton("Save a backup", () => runTask("Creating the backup…", saveBackup), { id: "save-backup" }),
    createButton("Restore a backup", () => fileInput.click()),
  ];

  /**
   * @param {string} progressText
   * @param {() => Promise<string>} task Resolves to the text to show afterwards.
   */
  async function runTask(progressText, task) {
    status.className = "";
    status.textContent = progressText;
    buttons.forEach((button) => (button.disabled = true));
    status.textContent = await task().catch((error) => {
      status.className = "error-text";
      return formatSentence(error);
    });
    buttons.forEach((button) => (button.disabled = false));
  }

  fileInput.addEventListener("change", async () => {
    const file = fileInput.files?.[0];
    fileInput.value = "";
    if (!file) return;
    const explanation = `Your hands, notes, marks, ranges and settings will be replaced by those in ${file.name}. Railbird first saves a backup of your current data.`;
    if (await confirmAction("Restore this backup?", explanation, "Restore")) runTask("Restoring…", () => restoreBackup(file));
  });

  const description = html("p", { class: "muted" }, "A backup is one file with your hands, notes, marks, ranges and settings. You can save one while the HUD is running.");
  return createPanel("Backup", description, html("div", { class: "row" }, ...buttons, fileInput), status);
}

async function saveBackup() {
  const href = URL.createObjectURL(await downloadFile("backup"));
  const fileName = `railbird-${formatTime(new Date().toISOString()).slice(0, 10)}.backup`;
  html("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MILLISECONDS);
  return `Your browser is saving the backup as ${fileName}.`;
}

/** @param {File} file */
async function restoreBackup(file) {
  /** @type {RestoreReport} */
  const { restored, previous, damaged } = await uploadFile("PUT", "backup", file);
  await clearImportReport();
  await refreshView();
  return [
    `Restored ${formatCount(restored.hands, "hand")}, ${formatCount(restored.notes, "note")} and ${formatCount(restored.marks, "mark")}.`,
    previous && `Your previous data is in ${previous}.`,
    damaged && `The damaged database is in ${damaged}.`,
  ].filter(Boolean).join(" ");
}
