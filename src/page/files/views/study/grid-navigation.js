// Keyboard navigation in a grid of buttons.

/** The columns of both grids, from the highest rank. */
export const RANKS = "AKQJT98765432";

/** @type {Record<string, [down: number, right: number] | undefined>} */
const OFFSETS_BY_KEY = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
  PageUp: [-Infinity, 0],
  PageDown: [Infinity, 0],
};

/**
 * Returns the index of the button to which the key moves the focus, or null for any other key.
 * @param {KeyboardEvent} event
 * @param {number} currentIndex
 * @param {number} rowCount
 */
export function getNavigationTarget(event, currentIndex, rowCount) {
  const offset = OFFSETS_BY_KEY[event.key];
  if (!offset || event.altKey || event.ctrlKey || event.metaKey) return null;
  event.preventDefault();
  const columnCount = RANKS.length;
  const row = Math.min(Math.max(Math.floor(currentIndex / columnCount) + offset[0], 0), rowCount - 1);
  const column = Math.min(Math.max((currentIndex % columnCount) + offset[1], 0), columnCount - 1);
  return row * columnCount + column;
}
