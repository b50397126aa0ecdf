// The dialog in which the player picks a tile.

import { find, html } from "../dom.js";
import { ALL_TILES, drawTile, formatTile } from "./tiles.js";

/** @import { Tile } from "./tiles.js" */

const dialog = find("#qwirkle-picker", HTMLDialogElement);
const HISTORY_STATE = "qwirkle-picker";
/** Whether the picker's own `history.back()` is still pending. */
let isLeavingHistory = false;

/**
 * @param {object} question
 * @param {string} question.title
 * @param {Tile} [question.current]
 * @param {boolean} [question.isCovered]
 * @param {Element} [question.closeUp] The photo's crop of that cell.
 * @param {(tile: Tile | null) => void} onPick Receives null to remove the tile.
 */
export function openPicker({ title, current, isCovered, closeUp }, onPick) {
  /** @param {Tile | null} tile */
  const createHandler = (tile) => () => {
    dialog.close();
    onPick(tile);
  };
  const choices = ALL_TILES.map((tile) => {
    const isCurrent = current !== undefined && formatTile(tile) === formatTile(current);
    const state = { "aria-label": formatTile(tile), "aria-current": String(isCurrent), autofocus: isCurrent };
    const choice = html("button", { class: "slot", ...state }, drawTile(tile));
    choice.addEventListener("click", createHandler(tile));
    return choice;
  });
  find("h2", HTMLElement, dialog).textContent = title;
  find(".hint", HTMLElement, dialog).textContent = getHint(current, isCovered);
  find(".close-up", HTMLElement, dialog).replaceChildren(closeUp ?? "");
  find(".kinds", HTMLElement, dialog).replaceChildren(...choices);
  const remove = find(".remove", HTMLButtonElement, dialog);
  remove.hidden = !current && !isCovered;
  remove.textContent = isCovered ? "No tile here" : "Remove tile";
  remove.onclick = createHandler(null);
  dialog.showModal();
  enterHistory();
}

/** @returns {Promise<unknown>} */
export function waitForPickerClose() {
  return new Promise((resolve) => (dialog.open ? dialog.addEventListener("close", resolve, { once: true }) : resolve(null)));
}

/** Adds a browser history entry for the open picker, so that Back closes only the picker. */
function enterHistory() {
  if (!isLeavingHistory && history.state !== HISTORY_STATE) history.pushState(HISTORY_STATE, "");
}

/**
 * @param {Tile} [current]
 * @param {boolean} [isCovered]
 */
function getHint(current, isCovered) {
  if (isCovered && current) return `The board had the ${formatTile(current)} here. Tap it if it is still there.`;
  if (isCovered) return "Something hides this cell. Tap the tile that lies there.";
  if (!current) return "Tap the tile to add.";
  if (current.doubtful) return `Perhaps ${formatTile(current)}. Tap the right tile to confirm it.`;
  return `Now ${formatTile(current)}. Tap another tile to change it.`;
}

find(".cancel", HTMLButtonElement, dialog).addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => {
  if (dialog.open || isLeavingHistory || history.state !== HISTORY_STATE) return;
  isLeavingHistory = true;
  history.back();
});
addEventListener("popstate", () => {
  const wasReopened = isLeavingHistory && dialog.open;
  isLeavingHistory = false;
  if (wasReopened) enterHistory();
  else dialog.close();
});
