// The list of earlier imports, each of which can be undone.

import { getJson, postJson } from "../api.js";
import { html } from "../dom.js";
import { formatCount, formatTime } from "../format.js";
import { clearImportReport } from "../import-queue.js";
import { refreshView } from "../router.js";
import { confirmAction, createButton, createPanel, formatSentence } from "../widgets.js";

/** @typedef {{id: number, time: string, source: string, hands: number}} ImportEntry */

export function createImportHistory() {
  const list = html("ul", { class: "import-history" });
  const status = html("p", { id: "undo-status", role: "status" });
  const element = createPanel("Earlier imports", list, status);

  /** @param {ImportEntry} entry */
  async function undoImport({ id, time, hands }) {
    const explanation = `This removes ${formatCount(hands, "hand")} imported on ${formatTime(time)}. Your notes are kept, and the hands are saved to a file that you can import again.`;
    if (!(await confirmAction("Undo this import?", explanation, "Undo the import"))) return;
    /** @type {{hands: number, saved_to: string}} */
    const result = await postJson("undo-import", { id });
    status.textContent = `Removed ${formatCount(result.hands, "hand")}. A copy is in ${result.saved_to}.`;
    await clearImportReport();
    await refreshView();
  }

  /** @param {ImportEntry} entry */
  function renderEntry(entry) {
    const summary = `${formatTime(entry.time)} · ${formatCount(entry.hands, "hand")}`;
    const label = html("div", {}, html("p", {}, summary), html("p", { class: "hint" }, entry.source));
    return html("li", {}, label, createButton("Undo", () => undoImport(entry), { "aria-label": `Undo the import of ${summary}` }));
  }

  /**
   * An error is shown in this panel only, since a backup must be restorable over a damaged database.
   * @param {AbortSignal} signal
   */
  async function loadEntries(signal) {
    try {
      /** @type {{imports: ImportEntry[]}} */
      const { imports } = await getJson("imports", undefined, signal);
      list.replaceChildren(...imports.map(renderEntry));
      if (imports.length === 0) list.append(html("li", { class: "muted" }, "There is no import to undo."));
    } catch (error) {
      if (!signal.aborted) list.replaceChildren(html("li", { class: "error-text" }, formatSentence(error)));
    }
  }
  return { element, loadEntries };
}
