// The game's JSON view, as produced by web/chess/view.rs, and helpers that read it.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {"empty" | "start" | "move" | "position"} PhotoKind */
/** @typedef {{uci: string, san: string, doubtful: boolean}} Move */
/** @typedef {{fen: string, check: boolean, legal: string[]}} Position */
/** @typedef {{plays_white: boolean, level: number}} Opponent */
/** @typedef {{id: number, shows: PhotoKind, refused: boolean, size: Point, grid: Point[] | null}} Photo */
/** @typedef {[year: number, month: number, day: number]} Day */
/** @typedef {{white: string, black: string, event: string, date: Day | null}} Details */

/**
 * @typedef {object} GameView
 * @property {number} revision
 * @property {boolean} has_empty
 * @property {boolean} calibrated
 * @property {boolean} begun
 * @property {boolean} over
 * @property {Opponent | null} opponent
 * @property {Details} details
 * @property {string} date As in `2025-12-31`, or empty before play begins.
 * @property {Move[]} moves
 * @property {Position[]} positions The one before each move, and the current one.
 * @property {string} announcement
 * @property {number | null} promotion The ply whose promotion piece the player must choose.
 * @property {boolean} engine_due
 * @property {boolean} engine_waits Whether the engine waits for an uncertain move to be confirmed.
 * @property {string | null} engine_fault
 * @property {Move | null} reply The engine's move, still to be made on the board.
 * @property {Photo | null} photo
 * @property {string | null} trouble Why the photo was rejected.
 * @property {string[]} suspects The squares that caused the rejection.
 * @property {number | null} earlier_ply The number of moves before the earlier position that the photo shows.
 * @property {boolean} shows_start_position Whether the rejected photo shows the pieces set up for a new game.
 * @property {{replaced_plies: number} | null} undo Set if a take-back can be undone, with the number of plies played since.
 * @property {string | null} warning
 */

export const FILES = "abcdefgh";

/**
 * Returns the zero-based file and rank of a square such as `e4`.
 * @param {string} square
 * @returns {Point}
 */
export function toCoordinates(square) {
  return [FILES.indexOf(square[0]), Number(square[1]) - 1];
}

/**
 * Returns the two squares of a move in UCI.
 * @param {string} uci
 */
export function splitMove(uci) {
  return [uci.slice(0, 2), uci.slice(2, 4)];
}

/**
 * Maps each occupied square to its piece's FEN letter.
 * @param {Position} position
 * @returns {Map<string, string>}
 */
export function parsePieces({ fen }) {
  const squares = fen.split(" ")[0].replaceAll("/", "").replace(/\d/g, (run) => " ".repeat(+run));
  const pieces = new Map();
  for (const [index, letter] of [...squares].entries()) {
    if (letter !== " ") pieces.set(FILES[index % 8] + (8 - Math.floor(index / 8)), letter);
  }
  return pieces;
}

/**
 * Returns the first uncertain ply, or -1.
 * @param {GameView} view
 */
export function findFirstUncertainPly({ moves }) {
  return moves.findIndex((move) => move.doubtful);
}

/**
 * Formats a move with its number, as in `3… Nf6`.
 * @param {number} ply
 * @param {Move} move
 */
export function formatNumberedMove(ply, move) {
  return `${Math.floor(ply / 2) + 1}${ply % 2 ? "…" : "."} ${move.san}`;
}
