// The rectified photo under a numbered grid, in which every cell is a button.

import { html } from "../dom.js";
import { drawPhoto, drawTile, isAt, isBeside, formatTile, formatCell } from "./tiles.js";

/** @import { Area, Cell, PlacedTile } from "./tiles.js" */
/** @import { TableState } from "./storage.js" */
/** @typedef {TableState & {toLay: PlacedTile[], faults: Cell[]}} BoardState */

/** With fewer columns, a few tiles would fill the screen. */
const MIN_COLS = 8;

/**
 * @param {BoardState} state
 * @param {(cell: Cell) => void} onTap
 */
export function drawBoard(state, onTap) {
  const area = computeArea(state);
  const [rows, cols] = [createRange(area.row, area.rows), createRange(area.col, area.cols)];
  const drawNumber = (/** @type {number} */ index) => html("span", { "aria-hidden": "true" }, String(index));
  const cells = rows.flatMap((row) => [
    drawNumber(row),
    ...cols.map((col) => drawCell({ row, col }, state, onTap)),
  ]);
  const photo = state.photo?.jpeg ? [drawPhoto(state.photo, area)] : [];
  const grid = html("div", { class: "grid" }, ...photo, html("span"), ...cols.map(drawNumber), ...cells);
  grid.style.setProperty("--cols", String(area.cols));
  grid.style.setProperty("--rows", String(area.rows));
  return grid;
}

/**
 * Centres the move in a zoomed board if part of it is out of view. The page itself does not scroll.
 * @param {HTMLElement} view
 */
export function revealMove(view) {
  const frame = view.getBoundingClientRect();
  const laid = [...view.querySelectorAll(".to-lay")].map((slot) => slot.getBoundingClientRect());
  const [first, last] = [laid.at(0), laid.at(-1)];
  if (!first || !last) return;
  const [left, top] = [first.left - frame.left, first.top - frame.top];
  const [right, bottom] = [view.clientWidth - (last.right - frame.left), view.clientHeight - (last.bottom - frame.top)];
  if (Math.min(left, top, right, bottom) < 0) view.scrollBy((left - right) / 2, (top - bottom) / 2);
}

/**
 * Returns the area of the tiles and the move, with a margin of one cell for adding tiles.
 * @param {BoardState} state
 * @returns {Area}
 */
function computeArea({ board, covered, toLay }) {
  /** @param {"row" | "col"} axis */
  const span = (axis) => {
    const around = (board.length ? board : toLay).flatMap((cell) => [cell[axis] - 1, cell[axis] + 1]);
    const coordinates = [...around, ...[...toLay, ...covered].map((cell) => cell[axis])];
    return coordinates.length ? [Math.min(...coordinates), Math.max(...coordinates) - Math.min(...coordinates) + 1] : [-1, 3];
  };
  const [[row, rows], [col, cols]] = [span("row"), span("col")];
  const padding = Math.max(MIN_COLS - cols, 0);
  return { row, rows, col: col - Math.floor(padding / 2), cols: cols + padding };
}

/**
 * @param {number} first
 * @param {number} length
 */
function createRange(first, length) {
  return Array.from({ length }, (_, index) => first + index);
}

/**
 * @param {Cell} cell
 * @param {BoardState} state
 * @param {(cell: Cell) => void} onTap
 */
function drawCell(cell, { photo, board, covered, toLay, faults }, onTap) {
  const existing = board.find(isAt(cell));
  const tile = existing ?? toLay.find(isAt(cell));
  const isCovered = covered.some(isAt(cell));
  const states = Object.entries({
    empty: !tile && !isCovered,
    covered: isCovered,
    read: photo?.jpeg && existing && !existing.corrected,
    corrected: existing?.corrected,
    "to-lay": tile && !existing,
    doubtful: existing?.doubtful,
    impossible: faults.some(isAt(cell)),
  }).flatMap(([name, isSet]) => (isSet ? [name] : []));
  const isNear = board.some(isBeside(cell));
  const attributes = {
    class: ["slot", ...states].join(" "),
    "data-slot": `${cell.row},${cell.col}`,
    "aria-label": [formatCell(cell), ...(tile ? [formatTile(tile)] : []), ...states].join(", "),
    tabindex: tile || isCovered || isNear ? null : -1,
  };
  const button = html("button", attributes, tile ? drawTile(tile) : isCovered ? "?" : "");
  button.addEventListener("click", () => onTap(cell));
  return button;
}
