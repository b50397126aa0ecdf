// Renders the chess tab from the game's state.

import { find } from "../dom.js";
import { showMessages } from "../message.js";
import { showMoves } from "./moves.js";
import { getElement } from "./elements.js";
import { findFirstUncertainPly, formatNumberedMove, splitMove } from "./view.js";
import { formatDetails, getInstruction, listMessages, getPhotoHint } from "./instructions.js";

/** @typedef {import("./view.js").GameView} GameView */

/**
 * The interface state that exists only in this page.
 * @typedef {object} Mode
 * @property {number | null} correcting The ply that the next entered move replaces.
 * @property {boolean} relocating Whether the next photo recalibrates the camera position.
 * @property {boolean} tapping Whether taps on the photo are corners.
 * @property {boolean} flipped Whether the diagram is rotated away from the player's side.
 * @property {boolean} handsFree Whether the live camera takes the photos automatically.
 */

/** The headline and messages that were last scrolled into view. */
let shownState = "";

/**
 * @param {GameView} view
 * @param {Mode} mode
 */
export function render(view, mode) {
  for (const [name, isShown] of Object.entries(getVisibility(view, mode))) getElement(name).hidden = !isShown;
  for (const [name, text] of Object.entries(getLabels(view, mode))) {
    if (getElement(name).textContent !== text) getElement(name).textContent = text;
  }
  const first = getPriorityCard(view, mode);
  for (const card of ["photo-card", "game-card"]) getElement(card).classList.toggle("foremost", card === first);
  getElement("empty-title").classList.toggle("done", view.has_empty);
  getElement("start-title").classList.toggle("done", view.calibrated);
  getElement("start").classList.toggle("primary", !view.calibrated);
  getElement("new").classList.toggle("primary", view.over);
  find("#chess-fen", HTMLInputElement).value = view.positions[view.moves.length].fen;
  showMoves(getElement("moves"), view.moves, mode.correcting ?? view.moves.length - 1, "Correct");
}

/**
 * Shows the current messages, and scrolls to them if they changed.
 * @param {GameView | null} view
 * @param {Mode} mode
 * @param {import("../message.js").Message[]} local The messages that do not come from the server.
 */
export function renderMessages(view, mode, local) {
  const messages = [...local, ...(view ? listMessages(view, mode) : [])];
  showMessages(getElement("messages"), messages);
  const persistent = messages.filter(([text, tone]) => text && tone !== "busy");
  const state = JSON.stringify([getElement("headline").textContent, persistent]);
  if (state !== shownState && getElement("turn-card").getBoundingClientRect().top < 0) scrollTo(0, 0);
  shownState = state;
}

/**
 * @param {GameView} view
 * @param {Mode} mode
 * @returns {Record<string, string>}
 */
function getLabels(view, mode) {
  const [headline, prompt] = getInstruction(view, mode);
  const uncertainPly = mode.correcting ?? findFirstUncertainPly(view);
  return {
    headline,
    prompt,
    "photo-hint": getPhotoHint(view),
    details: formatDetails(view),
    corners: mode.tapping ? "Stop tapping" : "Tap the corners",
    "take-back": view.moves.length || view.over ? "Take back" : "Change setup",
    confirm: uncertainPly < 0 ? "" : `${formatNumberedMove(uncertainPly, view.moves[uncertainPly])} is right`,
    reply: view.reply ? `Play ${view.reply.san}` : "",
    "moves-hint": view.moves.length ? "Tap a move to correct it." : "None yet.",
  };
}

/**
 * @param {GameView} view
 * @param {Mode} mode
 * @returns {Record<string, unknown>}
 */
function getVisibility(view, { correcting, relocating, tapping }) {
  const { begun, calibrated, over, photo, moves } = view;
  const isPlain = begun && correcting === null && !relocating;
  const isReady = !begun && calibrated && !tapping;
  const takesPhotos = isPlain && calibrated && !over;
  // Any other photo is of an earlier position, or has nothing new to tell.
  const mayRelocate = relocating && (photo?.refused || photo?.shows === "position");
  return {
    setup: !begun && !tapping,
    optional: !view.has_empty,
    "forget-empty": view.has_empty,
    "photo-card": !begun || photo,
    photo,
    swap: isReady,
    begin: isReady,
    "begin-by-hand": !begun && !calibrated && !tapping,
    corners: begun ? mayRelocate : photo?.shows === "start",
    refind: mayRelocate && !tapping,
    "board-card": begun,
    "moves-card": begun,
    "game-card": true,
    "camera-card": navigator.mediaDevices && (!begun || calibrated),
    move: takesPhotos && !view.engine_waits,
    position: relocating && !tapping,
    reply: isPlain && !calibrated && view.reply,
    retry: isPlain && view.engine_fault,
    "new-from-photo": isPlain && view.shows_start_position,
    undo: isPlain && view.undo?.replaced_plies === 0,
    "undo-earlier": isPlain && view.undo?.replaced_plies,
    "take-back-to": isPlain && view.earlier_ply !== null,
    "take-back": isPlain,
    correct: isPlain && moves.length,
    moved: takesPhotos,
    confirm: correcting === null ? isPlain && findFirstUncertainPly(view) >= 0 : moves[correcting].doubtful,
    cancel: begun && !isPlain,
    pgn: begun,
    end: begun && !over,
    new: begun,
  };
}

/**
 * Returns the card that the next action needs, unless that is the diagram.
 * @param {GameView} view
 * @param {Mode} mode
 */
function getPriorityCard({ begun, calibrated, over }, { correcting, tapping }) {
  if (tapping || (!begun && calibrated)) return "photo-card";
  return over && correcting === null ? "game-card" : "";
}

/**
 * @param {GameView} view
 * @param {Mode} mode
 * @returns {import("./diagram.js").DiagramState}
 */
export function buildDiagramState(view, { correcting, flipped }) {
  const ply = correcting ?? view.moves.length;
  const isCurrent = correcting === null;
  return {
    position: view.positions[ply],
    flipped: flipped !== Boolean(view.opponent?.plays_white),
    isInteractive: !(isCurrent && view.over),
    last: ply ? splitMove(view.moves[ply - 1].uci) : [],
    suspects: isCurrent ? view.suspects : [],
    arrow: (isCurrent ? view.reply : view.moves[ply])?.uci,
  };
}
