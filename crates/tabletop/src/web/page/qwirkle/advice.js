// The card at the top: the move, every warning, and the next action.

import { find } from "../dom.js";
import { showMessage, showMessages } from "../message.js";
import { correctBoard, correctHand } from "./corrections.js";
import { isRefillingHand, isTurnScored, retainConnectedCells } from "./edits.js";
import { getElement } from "./elements.js";
import { applyChange, future, isSaved, past, table } from "./history.js";
import { listMissingTiles } from "./merge.js";
import { FULL_HAND, GOING_OUT_POINTS, formatCount, isAt, formatTile, formatCell } from "./tiles.js";

/** @import { Cell } from "./tiles.js" */
/** @import { Move } from "./edits.js" */
/**
 * @typedef {object} Advice
 * @property {Move[]} moves
 * @property {boolean} sure
 * @property {string | null} problem
 * @property {Cell[]} faults The tiles that break the rules.
 * @property {Cell[]} apart The tiles that nothing joins to the board.
 * @property {string[]} warnings
 * @property {() => void} [retry] Set if the server did not respond.
 */
/** @typedef {[label: string, action: () => void]} Question */

/** With four players, the bag is empty once so many tiles lie on the board. */
const EARLIEST_EMPTY_BAG = 108 - 4 * FULL_HAND;

/**
 * @param {Advice} advice
 * @param {number} moveIndex The index of the displayed move.
 */
export function renderAdvice(advice, moveIndex) {
  const question = getNextQuestion(advice);
  renderMove(advice, moveIndex);
  renderMessages(advice);
  Object.assign(getElement("question"), { hidden: !question, textContent: question?.[0], onclick: question?.[1] ?? null });
  const canPlay = advice.moves.length > 0 && !isTurnScored(table);
  getElement("play").toggleAttribute("disabled", !canPlay);
  getElement("play").classList.toggle("primary", canPlay && !question);
  getElement("next-turn").hidden = !isTurnScored(table) || !table.hand.length;
  const missingCount = listMissingTiles(table).length;
  getElement("keep").hidden = !missingCount;
  getElement("keep").textContent = `Keep the ${formatCount(missingCount, "tile")} that this photo lacks`;
  getElement("undo").toggleAttribute("disabled", !past.length);
  getElement("redo").toggleAttribute("disabled", !future.length);
  const held = table.hand.length;
  const mayBeEmpty = ((held > 0 || table.justPlayed) && held < FULL_HAND) || table.board.length >= EARLIEST_EMPTY_BAG;
  getElement("bag").hidden = !table.bagEmpty && !mayBeEmpty;
  find("input", HTMLInputElement, getElement("bag")).checked = table.bagEmpty;
  getElement("total").textContent = String(sumScores());
  getElement("turns").textContent = table.scores.length ? `${table.scores.join(" + ")} = ${sumScores()}` : "No move yet";
}

function sumScores() {
  return table.scores.reduce((sum, score) => sum + score, 0);
}

/**
 * @param {Advice} advice
 * @returns {Question | null}
 */
function getNextQuestion({ retry, faults, apart }) {
  if (retry) return ["Try again", retry];
  const { board, covered, hand, photo } = table;
  const coveredCell = retainConnectedCells(board, covered).at(0);
  if (coveredCell) return [`What lies at ${formatCell(coveredCell)}?`, () => correctBoard(coveredCell)];
  if (apart.length) {
    const leaveOut = () => applyChange({ board: board.filter((tile) => !apart.some(isAt(tile))) });
    return [`Leave out ${formatCount(apart.length, "tile")} lying apart`, leaveOut];
  }
  const invalid = board.filter((tile) => faults.some(isAt(tile)));
  const onBoard = [...invalid, ...board].find((tile) => tile.doubtful) ?? invalid.at(-1);
  if (onBoard) return [`Check the tile at ${formatCell(onBoard)}`, () => correctBoard(onBoard)];
  const held = hand.findIndex((tile) => tile.doubtful);
  if (held >= 0) return [`Check tile ${held + 1} of your hand`, () => correctHand(held)];
  if (!photo?.warning) return null;
  return ["No tile is missing from the board", () => applyChange({ photo: { ...photo, warning: null } })];
}

/**
 * @param {Advice} advice
 * @param {number} moveIndex
 */
function renderMove({ moves, sure: isCertain }, moveIndex) {
  const move = moves.at(moveIndex);
  const best = table.board.length ? "Best move" : "Best opening";
  const rank = moveIndex === 0 ? best : move?.score === moves[0].score ? "As good" : "Alternative";
  const goesOut = table.bagEmpty && move?.tiles.length === table.hand.length;
  const caption = `${rank}${isCertain ? "" : ", not sure"} · ${moveIndex + 1} of ${moves.length}`;
  getElement("move").hidden = !table.hand.length;
  getElement("move").classList.toggle("uncertain", !isCertain);
  getElement("score").textContent = move ? `${move.score} points` : "–";
  getElement("rank").textContent = move ? `${caption}${goesOut ? ` · with ${GOING_OUT_POINTS} for going out` : ""}` : "";
  getElement("lay").textContent = move?.tiles.map((laid) => `${formatTile(laid)} at ${formatCell(laid)}`).join("; ") ?? "";
  getElement("previous").toggleAttribute("disabled", moveIndex === 0);
  getElement("next").toggleAttribute("disabled", moveIndex + 1 >= moves.length);
}

function getPrompt() {
  const { board, hand, scores, bagEmpty, justPlayed } = table;
  if (justPlayed && bagEmpty && !hand.length) return `you went out, and end the game with ${sumScores()} points`;
  if (isTurnScored(table)) {
    const start = bagEmpty || hand.length === FULL_HAND ? "Photograph" : "Add the tiles that you drew, and photograph";
    return `you scored ${formatCount(scores.at(-1) ?? 0, "point")}. ${start} the board when it is your turn again`;
  }
  if (isRefillingHand(table) && !bagEmpty) return "add the tiles that you drew";
  if (hand.length) return "";
  return board.length ? `${formatCount(board.length, "tile")} on the board. Now photograph or type your hand` : "photograph or type your hand, and photograph the board";
}

/** @param {Advice} advice */
function renderMessages({ warnings, problem }) {
  const unsaved = !isSaved && "this browser has no room to keep the tiles, so a reload loses them";
  showMessage(getElement("prompt"), getPrompt(), isTurnScored(table) ? "good" : "info");
  showMessage(getElement("problem"), problem ?? "", "error");
  showMessages(getElement("warnings"), [...warnings, table.photo?.warning, unsaved].map((text) => [text, "warning"]));
}
