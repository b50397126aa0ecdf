// Sends a photo or typed tiles to the server and applies the reading. On failure the table is unchanged.

import { requestJson } from "../api.js";
import { showError, showMessage } from "../message.js";
import { combineWithHand } from "./edits.js";
import { getElement } from "./elements.js";
import { applyChange, onChange, past, table } from "./history.js";
import { markMissingTiles, reapplyBoardCorrections, reapplyHandCorrections } from "./merge.js";
import { waitForPickerClose } from "./picker.js";
import { FULL_HAND, formatCount } from "./tiles.js";

/** @import { Cell, Photo, PlacedTile } from "./tiles.js" */
/** @import { TableState } from "./storage.js" */
/** @typedef {"board" | "hand"} Subject */
/** @typedef {File | {text: string}} Source */
/** @typedef {{tiles: PlacedTile[], covered: Cell[], photo: Photo}} Reading A hand's reading has only `tiles`. */

/**
 * The pending upload of each subject, with the state from which corrections count. A later upload replaces it.
 * @type {Record<Subject, {before: TableState} | null>}
 */
const pending = { board: null, hand: null };

/**
 * Hides the message and button of `subject`, and ignores the response to its pending upload.
 * @param {Subject} subject
 */
export function dismissUpload(subject) {
  pending[subject] = null;
  showMessage(getElement(`${subject}-message`), "");
  getElement(`${subject}-again`).hidden = true;
}

/**
 * Shows a button with `label` next to the message of `subject`.
 * @param {Subject} subject
 * @param {string} label
 * @param {() => void} action
 */
function offerAction(subject, label, action) {
  const onclick = () => {
    dismissUpload(subject);
    action();
  };
  Object.assign(getElement(`${subject}-again`), { hidden: false, textContent: label, onclick });
}

/**
 * @param {Subject} subject
 * @param {Source} source
 */
export async function readSource(subject, source) {
  const upload = { before: table };
  const message = getElement(`${subject}-message`);
  const isPhoto = source instanceof File;
  dismissUpload(subject);
  pending[subject] = upload;
  showMessage(message, `Reading the ${subject}…`, "busy");
  try {
    /** @type {Reading} */
    const reading = await requestJson(`/api/qwirkle/${isPhoto ? subject : "typed"}`, source);
    // An open picker refers to a cell in the current numbering, which the reading would change.
    await waitForPickerClose();
    if (pending[subject] !== upload) return;
    dismissUpload(subject);
    if (subject === "board") applyBoardReading(reading, upload.before);
    else applyHandReading(reading, upload.before, source);
  } catch (error) {
    if (pending[subject] !== upload) return;
    pending[subject] = null;
    showError(message, error);
    if (isPhoto) offerAction(subject, "Try again", () => readSource(subject, source));
  }
}

/**
 * @param {Reading} reading
 * @param {TableState} before The state when the upload began.
 */
function applyBoardReading({ tiles, covered, photo }, before) {
  const aligned = markMissingTiles({ board: tiles, covered }, before);
  const reading = aligned ?? { board: tiles, covered };
  const corrected = reapplyBoardCorrections(reading, before, table);
  const previousCount = before.board.length;
  // Without an alignment, no cell can be marked. The photo may show a hand or a new game.
  const hasShrunk = !aligned && tiles.length < previousCount;
  const shrunk = hasShrunk && `the photo has ${formatCount(tiles.length, "tile")}, but the board had ${previousCount}`;
  const warning = [shrunk, photo.warning].filter(Boolean).join("; and ") || null;
  applyChange({ ...(corrected ?? reading), photo: { ...photo, warning } });
  if (corrected) return;
  showMessage(getElement("board-message"), "your correction was for another board, which Undo restores", "warning");
}

/**
 * @param {Reading} reading
 * @param {TableState} before The state when the upload began.
 * @param {Source} source
 */
function applyHandReading({ tiles }, before, source) {
  const message = getElement("hand-message");
  if (!tiles.length || tiles.length > FULL_HAND) {
    const tooMany = `that is ${tiles.length} tiles, but a hand has at most six`;
    showMessage(message, tiles.length ? tooMany : "name at least one tile, such as “red circle”", "error");
    if (source instanceof File) offerAction("hand", "Use as board", () => readSource("board", source));
    return;
  }
  const hand = combineWithHand(before, tiles, source instanceof File);
  if (hand) {
    applyChange({ hand: reapplyHandCorrections(hand, before.hand, table.hand) });
    return;
  }
  const held = formatCount(before.hand.length, "tile");
  showMessage(message, `you still hold ${held}, so there is no room for ${tiles.length} more`, "error");
  offerAction("hand", "Replace my hand", () => applyChange({ hand: tiles }));
}

onChange((before) => {
  for (const subject of /** @type {const} */ (["board", "hand"])) {
    const upload = pending[subject];
    // Undoing a step from before the upload is not a correction of that upload.
    if (upload && !past.includes(upload.before)) upload.before = table;
    // Keep offering a failed photo while the player changes only the other subject.
    const isSettled = getElement(`${subject}-again`).hidden || before[subject] !== table[subject];
    if (isSettled && !upload) dismissUpload(subject);
  }
});
