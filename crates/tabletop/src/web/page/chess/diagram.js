// The board diagram: a position with highlights, on which two taps enter a move.

import { html, svg } from "../dom.js";
import { drawPiece, getPieceColour, getPieceName } from "./pieces.js";
import { FILES, toCoordinates, parsePieces, splitMove } from "./view.js";

/**
 * @typedef {object} DiagramState
 * @property {import("./view.js").Position} position
 * @property {boolean} flipped Whether Black is at the bottom.
 * @property {boolean} isInteractive Whether a move may be entered.
 * @property {string[]} last The squares of the last move.
 * @property {string[]} suspects
 * @property {string} [arrow] A move in UCI.
 */

export class Diagram {
  /** @type {DiagramState | null} */
  #state = null;
  /** @type {string | null} */
  #selected = null;
  #container;

  /**
   * @param {HTMLElement} container
   * @param {(uci: string, promotes: boolean) => void} onMove Receives two squares, which need not
   * be a legal move.
   */
  constructor(container, onMove) {
    this.#container = container;
    container.addEventListener("click", ({ target }) => {
      const square = target instanceof Element && target.closest(".square")?.getAttribute("name");
      if (!square || !this.#state?.isInteractive) return;
      const { position } = this.#state;
      const from = this.#selected;
      const isOwn = listOwnSquares(position).includes(square);
      this.#selected = isOwn && square !== from ? square : null;
      this.#draw(this.#state);
      if (from && !isOwn) onMove(from + square, position.legal.includes(`${from}${square}q`));
    });
  }

  /** @param {DiagramState} state */
  show(state) {
    if (state.position.fen !== this.#state?.position.fen) this.#selected = null;
    this.#state = state;
    this.#draw(state);
  }

  /** @param {DiagramState} state */
  #draw(state) {
    const pieces = parsePieces(state.position);
    const squares = Array.from({ length: 64 }, (_, slot) => {
      const index = state.flipped ? 63 - slot : slot;
      const square = FILES[index % 8] + (8 - Math.floor(index / 8));
      const button = this.#drawSquare(state, square, pieces.get(square));
      if (slot % 8 === 0) button.append(html("span", { class: "rank" }, square[1]));
      if (slot >= 56) button.append(html("span", { class: "file" }, square[0]));
      return button;
    });
    const arrows = state.arrow ? [drawArrow(state.arrow, state.flipped)] : [];
    this.#container.replaceChildren(...squares, ...arrows);
  }

  /**
   * @param {DiagramState} state
   * @param {string} square
   * @param {string} [piece]
   */
  #drawSquare({ position, last, suspects }, square, piece) {
    const [file, rank] = toCoordinates(square);
    const marks = {
      square: true,
      dark: (file + rank) % 2 === 0,
      last: last.includes(square),
      suspect: suspects.includes(square),
      picked: square === this.#selected,
      target: position.legal.some((uci) => uci.startsWith(`${this.#selected}${square}`)),
      check: position.check && piece === (getSideToMove(position) === "white" ? "K" : "k"),
    };
    const attributes = {
      class: Object.entries(marks).flatMap(([mark, isSet]) => (isSet ? [mark] : [])).join(" "),
      name: square,
      "aria-label": piece ? `${square}, ${getPieceColour(piece)} ${getPieceName(piece)}` : square,
      // Keyboard users type the move, which is faster than 64 tab stops.
      tabindex: -1,
    };
    return html("button", attributes, piece ? drawPiece(piece) : "");
  }
}

/** @param {import("./view.js").Position} position */
function getSideToMove({ fen }) {
  return fen.includes(" w ") ? "white" : "black";
}

/** @param {import("./view.js").Position} position */
function listOwnSquares(position) {
  const own = [...parsePieces(position)].filter(([, piece]) => getPieceColour(piece) === getSideToMove(position));
  return own.map(([square]) => square);
}

/**
 * @param {string} uci
 * @param {boolean} flipped
 */
function drawArrow(uci, flipped) {
  const [[x, y], [toX, toY]] = splitMove(uci)
    .map(toCoordinates)
    .map(([file, rank]) => (flipped ? [7.5 - file, rank + 0.5] : [file + 0.5, 7.5 - rank]));
  const neck = Math.hypot(toX - x, toY - y) - 0.4;
  const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  const d = `M.25-.09H${neck}v-.17l.45.26-.45.26v-.17H.25z`;
  const arrow = svg("path", { d, transform: `translate(${x} ${y}) rotate(${degrees})` });
  return svg("svg", { class: "arrow", viewBox: "0 0 8 8", "aria-hidden": "true" }, arrow);
}
