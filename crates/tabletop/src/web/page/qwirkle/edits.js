// Pure functions that apply a correction, a move or newly drawn tiles to the table's state.

import { FULL_HAND, GOING_OUT_POINTS, formatTile, isAt, isBeside } from "./tiles.js";

/** @import { Cell, PlacedTile, Tile } from "./tiles.js" */
/** @import { TableState } from "./storage.js" */
/** @typedef {Pick<TableState, "board" | "covered">} BoardTiles */
/** @typedef {{score: number, tiles: PlacedTile[]}} Move */

/**
 * Returns the board with `tile` in `cell`, or with that cell empty if `tile` is null.
 * @param {BoardTiles} tiles
 * @param {Cell} cell
 * @param {Tile | null} tile
 * @returns {BoardTiles}
 */
export function setCell({ board, covered }, { row, col }, tile) {
  const isElsewhere = (/** @type {Cell} */ cell) => !isAt({ row, col })(cell);
  const added = tile ? [{ row, col, color: tile.color, shape: tile.shape, corrected: true }] : [];
  const tiles = [...board.filter(isElsewhere), ...added];
  return { board: tiles, covered: retainConnectedCells(tiles, covered.filter(isElsewhere)) };
}

/**
 * Returns the `covered` cells that are connected to one of `tiles`, nearest first. The others cannot hold a tile.
 * @template {Cell} CoveredCell
 * @param {Cell[]} tiles
 * @param {CoveredCell[]} covered
 * @returns {CoveredCell[]}
 */
export function retainConnectedCells(tiles, covered) {
  const adjacent = covered.filter((cell) => tiles.some(isBeside(cell)));
  const remaining = covered.filter((cell) => !adjacent.includes(cell));
  return adjacent.length ? [...adjacent, ...retainConnectedCells(adjacent, remaining)] : [];
}

/**
 * Returns `hand` with one copy of each of `tiles` removed. A certain copy is removed before an uncertain one.
 * @param {Tile[]} hand
 * @param {Tile[]} tiles
 */
export function removeTiles(hand, tiles) {
  return tiles.reduce((remaining, tile) => {
    const copies = remaining.filter((held) => formatTile(held) === formatTile(tile));
    const removedIndex = remaining.indexOf(copies.find((held) => !held.doubtful) ?? copies[0]);
    return remaining.filter((_, index) => index !== removedIndex);
  }, hand);
}

/**
 * @param {TableState} table
 * @param {Move} move
 * @returns {Partial<TableState>}
 */
export function playMove(table, { score, tiles }) {
  /** @type {BoardTiles} */
  let result = table;
  for (const tile of tiles) result = setCell(result, tile, tile);
  return {
    ...result,
    hand: removeTiles(table.hand, tiles),
    scores: [...table.scores, score],
    justPlayed: true,
    tileCountAfterMove: result.board.length,
  };
}

/**
 * Whether the player's move is scored and no other player has added a tile since.
 * @param {TableState} table
 */
export function isTurnScored({ board, tileCountAfterMove }) {
  return tileCountAfterMove !== null && board.length <= tileCountAfterMove;
}

/**
 * Whether a move has been played and the hand has room for drawn tiles.
 * @param {TableState} table
 */
export function isRefillingHand({ scores, hand }) {
  return scores.length > 0 && hand.length > 0 && hand.length < FULL_HAND;
}

/**
 * Returns the hand after the player has typed or photographed `tiles`, which are either the drawn
 * tiles or the whole hand. Returns null if they are too many to add and also omit a held tile.
 * @param {TableState} table
 * @param {Tile[]} tiles
 * @param {boolean} isPhoto
 */
export function combineWithHand(table, tiles, isPhoto) {
  if (!isRefillingHand(table) || tiles.length === FULL_HAND) return tiles;
  const total = table.hand.length + tiles.length;
  const includesHeld = removeTiles(table.hand, tiles).length === 0;
  // A draw refills the hand to six, so only a different total can be the whole hand.
  const mayBeWholeHand = total > FULL_HAND || table.bagEmpty || (isPhoto && total < FULL_HAND);
  if (includesHeld && mayBeWholeHand) return tiles;
  return total <= FULL_HAND ? [...table.hand, ...tiles] : null;
}

/**
 * Toggles `bagEmpty`. If the last move used the last tile, its score gains or loses the bonus for going out.
 * @param {TableState} table
 * @returns {Partial<TableState>}
 */
export function toggleBagEmpty({ bagEmpty, hand, justPlayed, scores }) {
  const bonus = justPlayed && !hand.length ? (bagEmpty ? -GOING_OUT_POINTS : GOING_OUT_POINTS) : 0;
  const adjusted = scores.map((score, turn) => (turn === scores.length - 1 ? score + bonus : score));
  return { bagEmpty: !bagEmpty, justPlayed, scores: adjusted };
}
