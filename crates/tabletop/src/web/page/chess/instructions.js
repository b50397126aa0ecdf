// The instructions and messages that the chess tab shows.

import { getPieceName } from "./pieces.js";
import { findFirstUncertainPly, formatNumberedMove, parsePieces, splitMove } from "./view.js";

/** @typedef {import("./view.js").GameView} GameView */

/**
 * Returns the headline and the line below it.
 * @param {GameView} view
 * @param {import("./render.js").Mode} mode
 * @returns {[string, string]}
 */
export function getInstruction(view, { correcting, relocating, tapping, handsFree }) {
  if (tapping) return ["Tap the corners", "The four outer corners of the 64 squares, without the frame, in any order."];
  if (!view.begun) return getSetupInstruction(view);
  if (correcting !== null) {
    const move = formatNumberedMove(correcting, view.moves[correcting]);
    return [`Correct ${move}`, "The diagram shows the position before it. Tap or type what was played."];
  }
  if (relocating) {
    const advice = "The board must match the diagram, so first enter a missing move by hand. Then take a photo.";
    return ["Find the board again", advice];
  }
  const last = describeLastMove(view);
  if (view.over) return ["Game over", `${last}Download the PGN, or start a new game.`];
  if (view.engine_waits) {
    const ply = findFirstUncertainPly(view);
    return [`Was it ${formatNumberedMove(ply, view.moves[ply])}?`, "Stockfish waits until you confirm or correct the move."];
  }
  const then = handsFree ? "take your hand away. The photo is taken automatically" : "press Done";
  if (view.reply) {
    const move = describeMove(view, view.reply);
    return [`Stockfish plays ${view.reply.san}`, `${last}${move}${view.calibrated ? `, then ${then}` : ""}.`];
  }
  if (view.engine_due && !view.engine_fault) return ["Stockfish is thinking…", `${last}Its answer will show on the diagram.`];
  const how = view.calibrated ? `Move, then ${then}.` : "Tap the move's two squares, or type it.";
  return [`${view.moves.length % 2 ? "Black" : "White"} to move`, last + how];
}

/**
 * @param {GameView} view
 * @returns {[string, string]}
 */
function getSetupInstruction({ calibrated, has_empty, photo }) {
  if (calibrated) return ["Check the grid", "It must lie on the squares, with White's side marked. Then press Start."];
  if (photo?.shows === "start") return ["New game", "Take another photo, or tap the board's corners in this one."];
  if (has_empty) return ["New game", "Now set up the pieces, and take a photo of the start position."];
  return ["New game", "Fix the camera above the board so that it sees all 64 squares, and take a photo."];
}

/**
 * Lists the messages that follow from the game's state.
 * @param {GameView} view
 * @param {import("./render.js").Mode} mode
 * @returns {import("../message.js").Message[]}
 */
export function listMessages(view, { correcting, relocating, tapping }) {
  const isCurrent = correcting === null;
  // Hide the photo problem once the player follows its advice by relocating or tapping the corners.
  const isAnswered = tapping || (relocating && view.photo?.shows !== "position");
  const uncertainMoves = view.moves.flatMap((move, ply) => (move.doubtful ? [formatNumberedMove(ply, move)] : []));
  const meanwhile = "Until it works again, the moves that you make for it are recorded.";
  return [
    [isCurrent && !isAnswered && view.trouble, view.shows_start_position ? "info" : "error"],
    [isCurrent && view.announcement, view.over ? "good" : "warning"],
    [uncertainMoves.length > 0 && `Doubtful: ${uncertainMoves.join(", ")}. Another move fits nearly as well.`, "warning"],
    [view.engine_fault && `${view.engine_fault}. ${meanwhile}`, "warning"],
    [view.warning, "error"],
  ];
}

/** @param {GameView} view */
function describeLastMove({ moves }) {
  const move = moves.at(-1);
  if (!move) return "";
  return `The last move ${move.doubtful ? "seems to be" : "was"} ${formatNumberedMove(moves.length - 1, move)}. `;
}

/**
 * Describes the engine's move for a player who does not read notation.
 * @param {GameView} view
 * @param {import("./view.js").Move} move
 */
function describeMove(view, { uci, san }) {
  const pieces = parsePieces(view.positions[view.moves.length]);
  const [from, to] = splitMove(uci);
  const parts = [`Move the ${getPieceName(pieces.get(from) ?? "p")} from ${from} to ${to}`];
  if (san.startsWith("O-O")) parts.push("castle with the rook");
  if (san.includes("x")) parts.push(`remove the captured piece from ${pieces.has(to) ? to : to[0] + from[1]}`);
  if (uci[4]) parts.push(`make the pawn a ${getPieceName(uci[4])}`);
  return parts.join(", ");
}

/**
 * Returns the hint below the photo.
 * @param {GameView} view
 */
export function getPhotoHint({ photo }) {
  if (!photo) return "The photo will show here, with the grid that is found in it.";
  return photo.refused && photo.shows === "move" ? "No move was taken from this photo." : "";
}

/**
 * Formats the known players, event and date.
 * @param {GameView} view
 */
export function formatDetails({ details, date, opponent, begun }) {
  const engine = begun && opponent ? { [opponent.plays_white ? "white" : "black"]: "Stockfish" } : {};
  const names = { ...details, ...engine };
  return joinFacts([(names.white || names.black) && formatPairing(names), details.event, date]);
}

/** @param {{white: string, black: string}} names */
export function formatPairing({ white, black }) {
  return `${white || "White"} – ${black || "Black"}`;
}

/** @param {string[]} facts Empty ones are skipped. */
export function joinFacts(facts) {
  return facts.filter(Boolean).join(" · ");
}
