// The user interface for importing hands: the drop zone, the progress banner and the report.

import { find, html } from "../dom.js";
import { formatCount, formatNumber } from "../format.js";
import { enqueueImports, importEvents, importProgress } from "../import-queue.js";
import { refreshView } from "../router.js";
import { buildViewUrl, parseLocation } from "../url-state.js";
import { createButton, createPanel, runAction } from "../widgets.js";
import { listDroppedFiles } from "./dropped-files.js";

/** @typedef {import("../import-queue.js").ImportSummary} ImportSummary */

/** Accepts drops on every view, since the browser would otherwise navigate to the dropped file. */
export function handleFileDrops() {
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    const { dataTransfer } = event;
    if (dataTransfer === null || !hasFiles(event)) return;
    event.preventDefault();
    runAction(async () => enqueueImports(await listDroppedFiles(dataTransfer)));
    if (parseLocation().viewName !== "settings") location.assign(buildViewUrl("settings"));
  });
}

/** @param {DragEvent} event */
function hasFiles(event) {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

/** Shows a banner above every view during an import, and refreshes the view afterwards. */
export function showImportBanner() {
  const banner = find("#import-banner", HTMLElement);
  importEvents.addEventListener("change", () => {
    banner.hidden = importProgress.pendingCount === 0;
    banner.textContent = `${formatProgress()} Totals are incomplete until the import has finished.`;
  });
  importEvents.addEventListener("complete", refreshView);
}

function formatProgress() {
  const { pendingCount, results } = importProgress;
  const totalCount = pendingCount + results.length;
  return totalCount === 1 ? "Importing…" : `Importing file ${formatNumber(results.length + 1)} of ${formatNumber(totalCount)}…`;
}

/** @param {AbortSignal} unmountSignal */
export function createImportPanel(unmountSignal) {
  const fileInput = html("input", { id: "files", type: "file", multiple: true, hidden: true });
  const buttons = [
    createButton("Choose files", () => fileInput.click(), { class: "primary" }),
    createButton("Import the client's folders", () => enqueueImports([null]), { id: "import-folders" }),
  ];
  const prompt = html("p", {}, "Drop PokerStars hand histories here, as files or as whole folders.");
  const dropZone = html("div", { class: "drop-zone stack" }, prompt, html("div", { class: "row" }, ...buttons), fileInput);
  const report = html("div", { id: "import-report", class: "stack", role: "status" });

  fileInput.addEventListener("change", () => {
    const files = [...(fileInput.files ?? [])];
    // Without this, choosing the same file again would fire no event.
    fileInput.value = "";
    if (files.length > 0) runAction(() => enqueueImports(files));
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    /** @param {DragEvent} event */
    const highlightDropZone = (event) => dropZone.classList.toggle("drag-over", type === "dragover" && hasFiles(event));
    addEventListener(type, highlightDropZone, { signal: unmountSignal });
  }
  const showReport = () => report.replaceChildren(...(importProgress.pendingCount > 0 ? [formatProgress()] : renderReport()));
  importEvents.addEventListener("change", showReport, { signal: unmountSignal });
  showReport();
  return createPanel("Import hands", dropZone, report);
}

function renderReport() {
  const { results } = importProgress;
  const errors = results.flatMap((result) => ("error" in result ? [html("p", { class: "message error" }, result.error)] : []));
  const summaries = results.flatMap((result) => ("summary" in result ? [result.summary] : []));
  return summaries.length === 0 ? errors : [...errors, renderTotals(summaries), renderProblems(summaries)];
}

/** @param {ImportSummary[]} summaries */
function renderTotals(summaries) {
  /** @param {"files" | "imported" | "observed" | "replaced" | "duplicates" | "rejected"} key */
  const sumField = (key) => summaries.reduce((total, summary) => total + (summary[key] ?? 0), 0);
  const skippedCount = summaries.flatMap(({ skipped }) => Object.values(skipped)).reduce((total, count) => total + count, 0);
  /** @type {[label: string, count: number][]} */
  const details = [
    ["Only observed, so not in your results or statistics", sumField("observed")],
    ["Observed hands replaced by your own copy", sumField("replaced")],
    ["Already stored", sumField("duplicates")],
    ["Skipped", skippedCount],
  ];
  const sentences = [
    `Imported ${formatCount(sumField("imported"), "hand")} from ${formatCount(sumField("files"), "file")}.`,
    ...details.filter(([, count]) => count > 0).map(([label, count]) => `${label}: ${formatNumber(count)}.`),
  ];
  const message = html("p", { class: "message" }, html("span", {}, sentences.join(" ")));
  if (sumField("rejected") > 0) message.append(html("a", { class: "button", href: buildViewUrl("rejected") }, "See the rejected hands"));
  if (sumField("imported") + sumField("duplicates") > 0) message.append(html("a", { class: "button", href: buildViewUrl("results") }, "See the results"));
  return message;
}

/** @param {ImportSummary[]} summaries */
function renderProblems(summaries) {
  const list = html("ul", { class: "problems" });
  const problems = summaries.flatMap((summary) => summary.problems);
  // Problems with a whole file are listed first.
  problems.sort((left, right) => Number(left.line !== null) - Number(right.line !== null));
  for (const { file, line, cause } of problems) {
    list.append(html("li", {}, html("span", { class: "muted" }, line === null ? `${file}: ` : `${file}, line ${line}: `), cause));
  }
  return list;
}
