// The Qwirkle tab's event handlers. Each change of the table requests new moves.

import { requestJson } from "../api.js";
import { find } from "../dom.js";
import { setUpPhotoDrop, setUpPhotoInput } from "../photo.js";
import { renderAdvice } from "./advice.js";
import { drawBoard, revealMove } from "./board.js";
import { correctBoard, correctHand } from "./corrections.js";
import { isRefillingHand, isTurnScored, playMove, toggleBagEmpty } from "./edits.js";
import { drawHand } from "./hand.js";
import { getElement } from "./elements.js";
import { restoreMissingTiles } from "./merge.js";
import { GOING_OUT_POINTS } from "./tiles.js";
import { dismissUpload, readSource } from "./uploads.js";
import { EMPTY_TABLE } from "./storage.js";
import { applyChange, onChange, redo, table, undo } from "./history.js";
import { ignoreDoubleTaps } from "./double-tap.js";

/** @import { Advice } from "./advice.js" */

/** @type {Advice} */
const NO_ADVICE = { moves: [], sure: true, problem: null, faults: [], apart: [], warnings: [] };

const typedField = find("input", HTMLInputElement, getElement("typed"));

let advice = NO_ADVICE;
/** The index of the displayed move. */
let moveIndex = 0;

async function requestAdvice() {
  const requestedTable = table;
  // Clear the moves first, so that those of the previous tiles are never shown with the new ones.
  [advice, moveIndex] = [NO_ADVICE, 0];
  getElement("panel").ariaBusy = "true";
  render();
  const { board, hand, covered, photo, bagEmpty } = table;
  const body = { board, hand, covered, partial: Boolean(photo?.warning), bag_empty: bagEmpty };
  /** @type {Promise<Advice>} */
  const request = requestJson("/api/qwirkle/moves", body);
  const response = await request.catch((error) => ({ ...NO_ADVICE, problem: error.message, retry: requestAdvice }));
  if (requestedTable !== table) return;
  advice = response;
  getElement("panel").ariaBusy = "false";
  render();
}

function render() {
  const focused = document.activeElement?.getAttribute("data-slot");
  const toLay = advice.moves[moveIndex]?.tiles ?? [];
  const hasBoard = table.photo !== null || table.board.length > 0;
  const state = { ...table, toLay, faults: advice.faults };
  getElement("table").replaceChildren(hasBoard || table.hand.length ? drawBoard(state, correctBoard) : "");
  getElement("hand").replaceChildren(...drawHand(table.hand, toLay, correctHand));
  getElement("zoom").hidden = getElement("clear-board").hidden = !hasBoard;
  getElement("no-board").hidden = hasBoard;
  getElement("clear-hand").hidden = !table.hand.length;
  getElement("hand-photo").classList.toggle("primary", !table.hand.length || (isRefillingHand(table) && !table.bagEmpty));
  getElement("board-photo").classList.toggle("primary", !hasBoard || isTurnScored(table));
  const isAdding = isRefillingHand(table);
  typedField.placeholder = isAdding ? "Or type the tiles that you drew" : "Or type: red circle, blue star4";
  find("button", HTMLElement, getElement("typed")).textContent = isAdding ? "Add" : "Use";
  renderAdvice(advice, moveIndex);
  revealMove(getElement("table"));
  const slot = document.querySelector(`#qwirkle-panel [data-slot="${focused}"]`);
  if (slot instanceof HTMLElement) slot.focus({ preventScroll: true });
}

/** @param {number} step */
function stepThroughMoves(step) {
  moveIndex += step;
  render();
}

const ACTIONS = {
  previous: () => stepThroughMoves(-1),
  next: () => stepThroughMoves(1),
  play: () => applyChange(playMove(table, advice.moves[moveIndex])),
  "next-turn": () => applyChange({ tileCountAfterMove: null }),
  keep: () => applyChange(restoreMissingTiles(table)),
  undo,
  redo,
  zoom() {
    getElement("zoom").setAttribute("aria-pressed", String(getElement("table").classList.toggle("zoomed")));
    revealMove(getElement("table"));
  },
  "clear-board"() {
    dismissUpload("board");
    applyChange({ board: [], covered: [], photo: null });
  },
  "clear-hand"() {
    dismissUpload("hand");
    applyChange({ hand: [] });
  },
  "new-game"() {
    dismissUpload("board");
    dismissUpload("hand");
    applyChange(EMPTY_TABLE);
    scrollTo(0, 0);
  },
};

for (const [name, action] of Object.entries(ACTIONS)) getElement(name).addEventListener("click", action);
for (const subject of /** @type {const} */ (["board", "hand"])) {
  const onPhoto = (/** @type {File} */ photo) => readSource(subject, photo);
  setUpPhotoInput(getElement(`${subject}-photo`), onPhoto, { take: "Camera", choose: "Photo" });
  setUpPhotoDrop(getElement(`${subject}-card`), onPhoto);
}
getElement("typed").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { hand } = table;
  const text = typedField.value;
  await readSource("hand", { text });
  if (table.hand === hand || typedField.value !== text) return;
  typedField.value = "";
  // Close a phone's keyboard, which would hide the move.
  typedField.blur();
});
getElement("bag").addEventListener("change", () => applyChange(toggleBagEmpty(table)));
getElement("bonus").textContent = String(GOING_OUT_POINTS);
ignoreDoubleTaps(getElement("panel"));
// A message shrinks the board, which may push the move out of a zoomed view.
new ResizeObserver(() => revealMove(getElement("table"))).observe(getElement("table"));
onChange(requestAdvice);
requestAdvice();
