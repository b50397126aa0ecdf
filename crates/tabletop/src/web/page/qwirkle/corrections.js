// Opens the tile picker for a cell of the board or a slot of the hand.

import { setCell } from "./edits.js";
import { openPicker } from "./picker.js";
import { applyChange, table } from "./history.js";
import { drawPhoto, isAt } from "./tiles.js";

/** @import { Cell } from "./tiles.js" */

/** @param {Cell} cell */
export function correctBoard(cell) {
  const around = { row: cell.row - 0.25, col: cell.col - 0.25, rows: 1.5, cols: 1.5 };
  const covered = table.covered.find(isAt(cell));
  const question = {
    title: `Row ${cell.row}, column ${cell.col}`,
    current: table.board.find(isAt(cell)) ?? covered?.previous,
    isCovered: covered !== undefined,
    closeUp: table.photo?.jpeg ? drawPhoto(table.photo, around) : undefined,
  };
  openPicker(question, (tile) => applyChange(setCell(table, cell, tile)));
}

/** @param {number} index An index past the last tile adds a tile. */
export function correctHand(index) {
  openPicker({ title: `Tile ${index + 1} of your hand`, current: table.hand[index] }, (tile) => {
    const hand = [...table.hand];
    hand.splice(index, 1, ...(tile ? [tile] : []));
    applyChange({ hand });
  });
}
