// Aligns two readings of one board. Each photo has its own rotation and its own cell numbers.

import { formatTile } from "./tiles.js";

/** @import { Cell, PlacedTile } from "./tiles.js" */
/** @typedef {(cell: Cell) => Cell} CellTransform */

/** A photo of part of a board must match in at least this many tiles, and in this fraction of its own. */
const MIN_PARTIAL_MATCHES = 3;
const MIN_PARTIAL_FRACTION = 0.75;

/** @type {CellTransform[]} */
const QUARTER_TURNS = [
  ({ row, col }) => ({ row, col }),
  ({ row, col }) => ({ row: col, col: -row }),
  ({ row, col }) => ({ row: -row, col: -col }),
  ({ row, col }) => ({ row: -col, col: row }),
];

/**
 * Finds by voting the rotation and translation that map the most tiles of `source` onto equal tiles
 * of `target`. Returns null unless those are most of `source`, or nearly all of `target`.
 * @param {PlacedTile[]} source
 * @param {PlacedTile[]} target
 * @returns {CellTransform | null}
 */
export function findAlignment(source, target) {
  /** @type {Map<string, number>} */
  const votes = new Map();
  /** @type {CellTransform | null} */
  let best = null;
  let maxVotes = 0;
  for (const [quarters, rotate] of QUARTER_TURNS.entries()) {
    for (const tile of source) {
      for (const match of target.filter((candidate) => formatTile(candidate) === formatTile(tile))) {
        const [rows, cols] = [match.row - rotate(tile).row, match.col - rotate(tile).col];
        const key = [quarters, rows, cols].join();
        const count = (votes.get(key) ?? 0) + 1;
        votes.set(key, count);
        if (count <= maxVotes) continue;
        maxVotes = count;
        best = (cell) => ({ row: rotate(cell).row + rows, col: rotate(cell).col + cols });
      }
    }
  }
  const isPartial = maxVotes >= Math.max(MIN_PARTIAL_MATCHES, MIN_PARTIAL_FRACTION * target.length);
  return maxVotes > source.length / 2 || isPartial ? best : null;
}
