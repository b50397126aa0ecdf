// Generic user-interface elements.

import { find, html } from "./dom.js";

/** @typedef {Node | string} Child */
/** @typedef {import("./dom.js").Attributes} Attributes */

const TOAST_MILLISECONDS = 5000;
/** @type {Record<string, [symbol: string, name: string]>} */
const SUITS = { s: ["♠", "spades"], h: ["♥", "hearts"], d: ["♦", "diamonds"], c: ["♣", "clubs"] };
let toastTimer = 0;

/**
 * Capitalises a string or an error's message, and ends it with a full stop.
 * @param {unknown} message
 */
export function formatSentence(message) {
  const text = message instanceof Error ? message.message : String(message);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/**
 * @param {Child} label
 * @param {() => unknown} action Run by {@link runAction} on each click.
 * @param {Attributes} attributes
 */
export function createButton(label, action, attributes = {}) {
  const button = html("button", { type: "button", ...attributes }, label);
  button.addEventListener("click", () => runAction(action));
  return button;
}

/**
 * Creates a link whose URL is computed again when it is used, so that it includes a filter that was
 * typed just before.
 * @param {Child} label
 * @param {() => string} buildUrl
 * @param {Attributes} attributes
 */
export function createDynamicLink(label, buildUrl, attributes = {}) {
  const link = html("a", { ...attributes, href: buildUrl() }, label);
  for (const type of ["click", "auxclick", "contextmenu"]) link.addEventListener(type, () => (link.href = buildUrl()));
  return link;
}

/**
 * Runs `action`, and shows any error that it throws in a toast.
 * @param {() => unknown} action
 */
export async function runAction(action) {
  try {
    await action();
  } catch (error) {
    const isAborted = error instanceof DOMException && error.name === "AbortError";
    if (!isAborted) showToast(formatSentence(error), { isError: true });
  }
}

/**
 * Shows a message at the bottom of the window. With `undo` or `isError`, it has no timeout.
 * @param {string} text
 * @param {{undo?: () => unknown, isError?: boolean}} options
 */
export function showToast(text, { undo, isError = false } = {}) {
  const container = find("#toast", HTMLElement);
  const closeToast = () => container.replaceChildren();
  const message = html("div", { class: isError ? "message error" : "message" }, html("span", {}, text));
  if (undo) message.append(createButton("Undo", () => (closeToast(), undo()), { class: "primary" }));
  clearTimeout(toastTimer);
  if (undo || isError) message.append(createButton("Close", closeToast));
  else toastTimer = setTimeout(closeToast, TOAST_MILLISECONDS);
  container.replaceChildren(message);
}

/**
 * Shows a modal dialog. Resolves to true if the user presses the button labelled `actionLabel`.
 * @param {string} question
 * @param {string} explanation
 * @param {string} actionLabel
 * @returns {Promise<boolean>}
 */
export function confirmAction(question, explanation, actionLabel) {
  const dialog = html("dialog", { "aria-label": question });
  const cancelButton = createButton("Cancel", () => dialog.close(), { class: "cancel" });
  const confirmButton = createButton(actionLabel, () => dialog.close("confirmed"), { class: "primary" });
  dialog.append(createPanel(question, html("p", {}, explanation), html("div", { class: "row" }, cancelButton, confirmButton)));
  document.body.append(dialog);
  dialog.showModal();
  const closeDialog = () => dialog.close();
  addEventListener("hashchange", closeDialog);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      removeEventListener("hashchange", closeDialog);
      dialog.remove();
      resolve(dialog.returnValue === "confirmed");
    });
  });
}

/**
 * @param {string} heading
 * @param {Child[]} children
 */
export function createPanel(heading, ...children) {
  return html("section", { class: "panel" }, html("h2", {}, heading), ...children);
}

/**
 * Creates the placeholder for a view with no data.
 * @param {string} heading
 * @param {string} advice
 * @param {Child[]} actions
 */
export function createEmptyState(heading, advice, ...actions) {
  const row = html("div", { class: "row" }, ...actions);
  return html("section", { class: "panel empty" }, html("h2", {}, heading), html("p", {}, advice), row);
}

/**
 * Creates a form field with `label` above `control`.
 * @param {Child} label
 * @param {HTMLElement} control
 */
export function createField(label, control) {
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/** @param {string | null} name Such as `As`, or null for a face-down card. */
export function createCard(name) {
  if (name === null) return html("span", { class: "card back", role: "img", "aria-label": "unknown card" });
  const [symbol, suit] = SUITS[name[1]];
  const attributes = { class: `card ${suit}`, role: "img", "aria-label": `${name[0]} of ${suit}` };
  return html("span", attributes, name[0], html("small", {}, symbol));
}

/** @param {(string | null)[]} names */
export function createCards(names) {
  return html("span", { class: "cards" }, ...names.map(createCard));
}

/**
 * @template Row
 * @typedef {object} Column
 * @property {Child} heading
 * @property {(row: Row) => Child} renderCell
 * @property {string} [className] `number` aligns right, and `wide-only` is hidden in a narrow window.
 * @property {"ascending" | "descending"} [sortDirection]
 */

/**
 * Creates a table in a container that scrolls horizontally.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function createTable(columns, rows) {
  const headerCells = columns.map(({ heading, className, sortDirection }) =>
    html("th", { scope: "col", class: className, "aria-sort": sortDirection }, heading),
  );
  const bodyRows = rows.map((row) =>
    html("tr", {}, ...columns.map(({ className, renderCell }) => html("td", { class: className }, renderCell(row)))),
  );
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...headerCells)), html("tbody", {}, ...bodyRows));
  return html("div", { class: "scroll-container" }, table);
}
