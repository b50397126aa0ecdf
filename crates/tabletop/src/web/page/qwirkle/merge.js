// Merges a new reading with what the table already knows: earlier tiles, and corrections made during the upload.

import { findAlignment } from "./alignment.js";
import { removeTiles, setCell } from "./edits.js";
import { formatTile, isAt } from "./tiles.js";

/** @import { BoardTiles } from "./edits.js" */
/** @import { PlacedTile, Tile } from "./tiles.js" */

/**
 * Applies to `reading` the corrections that changed the hand from `before` to `current`.
 * @param {Tile[]} reading
 * @param {Tile[]} before
 * @param {Tile[]} current
 */
export function reapplyHandCorrections(reading, before, current) {
  const keepCertain = (/** @type {Tile[]} */ hand) => hand.filter((tile) => !tile.doubtful);
  const added = removeTiles(keepCertain(current), keepCertain(before));
  const removed = removeTiles(before, current);
  const hand = [...reading];
  for (const tile of added) {
    const names = hand.map(formatTile);
    const replaced = removed.shift();
    // The reading may have the corrected tile, or may repeat the error that was corrected.
    const indices = [tile, replaced].map((candidate) => (candidate ? names.indexOf(formatTile(candidate)) : -1));
    hand[indices.find((index) => index >= 0) ?? hand.length] = tile;
  }
  return removeTiles(hand, removed);
}

/**
 * Applies to `reading` the corrections that changed the board from `before` to `current`.
 * @param {BoardTiles} reading
 * @param {BoardTiles} before
 * @param {BoardTiles} current
 * @returns {BoardTiles | null} Null if there are corrections but `reading` shows a different board.
 */
export function reapplyBoardCorrections(reading, before, current) {
  const isUnchanged = (/** @type {PlacedTile} */ tile) =>
    before.board.some((old) => isAt(tile)(old) && formatTile(old) === formatTile(tile) && !old.doubtful);
  const added = current.board.filter((tile) => tile.corrected && !isUnchanged(tile));
  const removed = listCells(before).filter((cell) => !listCells(current).some(isAt(cell)));
  if (!added.length && !removed.length) return reading;
  const align = findAlignment(before.board, reading.board);
  if (!align) return null;
  let result = reading;
  for (const cell of removed) result = setCell(result, align(cell), null);
  for (const tile of added) result = setCell(result, align(tile), tile);
  return result;
}

/**
 * Marks as covered each cell that had a tile in `before` and has none in `reading`, since tiles
 * never leave a board. The cell keeps that tile as `previous` until the player answers for it.
 * @param {BoardTiles} reading
 * @param {BoardTiles} before
 * @returns {BoardTiles | null} Null if `reading` shows a different board.
 */
export function markMissingTiles(reading, before) {
  const known = [...before.board, ...listMissingTiles(before)];
  const align = findAlignment(known, reading.board);
  if (!align) return null;
  const missing = known
    .map((tile) => ({ ...align(tile), previous: { color: tile.color, shape: tile.shape } }))
    .filter((cell) => !reading.board.some(isAt(cell)));
  return { board: reading.board, covered: [...reading.covered.filter((cell) => !missing.some(isAt(cell))), ...missing] };
}

/**
 * Lists the tiles that the board had before and that its latest photo lacks.
 * @param {BoardTiles} tiles
 * @returns {PlacedTile[]}
 */
export function listMissingTiles({ covered }) {
  return covered.flatMap(({ row, col, previous }) => (previous ? [{ row, col, ...previous }] : []));
}

/**
 * Returns the board with all of its missing tiles put back.
 * @param {BoardTiles} tiles
 */
export function restoreMissingTiles(tiles) {
  return listMissingTiles(tiles).reduce((result, tile) => setCell(result, tile, tile), tiles);
}

/** @param {BoardTiles} tiles */
function listCells({ board, covered }) {
  return [...board, ...covered];
}
