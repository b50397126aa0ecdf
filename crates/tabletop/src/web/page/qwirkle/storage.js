// Stores the table's state and undo history in the browser, so that they survive a reload.

/** @import { Cell, Photo, PlacedTile, Tile } from "./tiles.js" */

/**
 * @typedef {object} TableState
 * @property {Photo | null} photo
 * @property {(PlacedTile & {corrected?: boolean})[]} board
 * @property {(Cell & {previous?: Tile})[]} covered The cells that may hide a tile, with the tile that was there before.
 * @property {Tile[]} hand
 * @property {number[]} scores The points of each move that was played.
 * @property {boolean} bagEmpty
 * @property {boolean} justPlayed Whether the last change was a move.
 * @property {number | null} tileCountAfterMove The board's size after the player's last move, or null if a move is due.
 */
/** @typedef {{past: TableState[], table: TableState, future: TableState[]}} UndoHistory Each list ends with its nearest state. */

/** The keys include the format's version, so that an older page never reads or overwrites a newer format. */
const TABLE_KEY = "railbird-qwirkle-v1";
const UNDO_KEY = "railbird-qwirkle-undo-v1";
/** A placeholder for the current table's image, so that the image is stored only once. */
const SAME_JPEG = "=";

/** @type {TableState} */
export const EMPTY_TABLE = {
  photo: null,
  board: [],
  covered: [],
  hand: [],
  scores: [],
  bagEmpty: false,
  justPlayed: false,
  tileCountAfterMove: null,
};

/** @param {string} key */
function readJson(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/**
 * Adds the fields that a state stored by an earlier release lacks.
 * @param {Partial<TableState>} stored
 * @returns {TableState}
 */
function fillDefaults(stored) {
  const tileCountAfterMove = stored.justPlayed ? (stored.board?.length ?? null) : null;
  return { ...EMPTY_TABLE, tileCountAfterMove, ...stored };
}

/**
 * Replaces the image `from` with `to` in each of `tables`, and drops every other image.
 * @param {TableState[]} tables
 * @param {string | undefined} from
 * @param {string} to
 * @returns {TableState[]}
 */
function replaceImage(tables, from, to) {
  return tables.map(({ photo, ...rest }) => ({
    ...rest,
    photo: photo && { ...photo, jpeg: photo.jpeg === from ? to : "" },
  }));
}

/** @returns {UndoHistory} */
export function loadHistory() {
  const table = fillDefaults(readJson(TABLE_KEY));
  const { past, future } = readJson(UNDO_KEY);
  const restore = (/** @type {unknown} */ tables) =>
    Array.isArray(tables) ? replaceImage(tables.map(fillDefaults), SAME_JPEG, table.photo?.jpeg ?? "") : [];
  return { past: restore(past), table, future: restore(future) };
}

/**
 * Stores the history. Other states keep their tiles but not their own images, which would exceed the quota.
 * @param {UndoHistory} history
 * @returns {boolean} False if the browser's storage is full or disabled.
 */
export function saveHistory({ past, table, future }) {
  const stripImages = (/** @type {TableState[]} */ tables) => replaceImage(tables, table.photo?.jpeg, SAME_JPEG);
  try {
    localStorage.setItem(TABLE_KEY, JSON.stringify(table));
    localStorage.setItem(UNDO_KEY, JSON.stringify({ past: stripImages(past), future: stripImages(future) }));
    return true;
  } catch {
    return false;
  }
}

/** @param {(history: UndoHistory) => void} onChange Called when another tab saves. */
export function watchStorage(onChange) {
  addEventListener("storage", ({ key }) => (key === TABLE_KEY || key === UNDO_KEY) && onChange(loadHistory()));
}
