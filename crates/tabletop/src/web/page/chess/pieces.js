// The pieces as SVG paths, so that they depend on no font. Each fills a 100 by 100 view box.

import { svg } from "../dom.js";

const BASE = "M26 88h48v-5q0-6-7-7H33q-7 1-7 7z";

/** @type {Record<string, {name: string, body: string, lines?: string, pearls?: number[][]}>} */
const PIECES = {
  p: { name: "pawn", body: "M35 76q9-9 9-22h-7q0-6 7-8a12 12 0 1 1 12 0q7 2 7 8h-7q0 13 9 22z" },
  r: {
    name: "rook",
    body: "M33 76l3-34-7-6V18h10v7h6v-7h10v7h6v-7h10v18l-7 6 3 34z",
    lines: "M39 42h22",
  },
  n: {
    name: "knight",
    body: "M33 76q0-14 15-27-6 1-11 4l-7 6q-9 1-11-8l14-21 3-5-1-12 10 8q31 3 24 55z",
    lines: "M39 33l-2 3M52 30q12 10 11 36",
  },
  b: {
    name: "bishop",
    body: "M37 76q5-6 5-13-9-5-9-16 0-13 14-25a5.5 5.5 0 1 1 6 0q14 12 14 25 0 11-9 16 0 7 5 13z",
    lines: "M44 63h12M56 35l-7 12",
  },
  q: {
    name: "queen",
    body: "M33 76L17 33l18 19-2-29 12 26 5-31 5 31 12-26-2 29 18-19-16 43z",
    lines: "M36 66q14-5 28 0",
    pearls: [[17, 32], [33, 22], [50, 17], [67, 22], [83, 32]],
  },
  k: {
    name: "king",
    body: "M34 76q-18-19-14-31 5-12 19-7 4 1 7 5V29h-8v-8h8v-9h8v9h8v8h-8v14q3-4 7-5 14-5 19 7 4 12-14 31z",
    lines: "M50 50v13M37 67q13-5 26 0",
  },
};

/** @param {string} letter As in FEN. */
export function getPieceName(letter) {
  return PIECES[letter.toLowerCase()].name;
}

/** @param {string} letter As in FEN. */
export function getPieceColour(letter) {
  return letter === letter.toUpperCase() ? "white" : "black";
}

/** @param {string} letter As in FEN. */
export function drawPiece(letter) {
  const { body, lines = "", pearls = [] } = PIECES[letter.toLowerCase()];
  return svg(
    "svg",
    { class: `piece ${getPieceColour(letter)}`, viewBox: "0 0 100 100", "aria-hidden": "true" },
    svg("path", { d: body }),
    svg("path", { d: BASE }),
    ...pearls.map(([cx, cy]) => svg("circle", { cx, cy, r: 4.5 })),
    svg("path", { class: "lines", d: lines }),
  );
}
