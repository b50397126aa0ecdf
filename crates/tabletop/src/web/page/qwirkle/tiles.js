// Draws tiles, with the symbols that the server defines, and the photo behind them.

import { requestJson } from "../api.js";
import { svg } from "../dom.js";

/** @typedef {{color: string, shape: string, doubtful?: boolean}} Tile */
/** @typedef {{row: number, col: number}} Cell */
/** @typedef {Tile & Cell} PlacedTile */
/** @typedef {Cell & {rows: number, cols: number}} Area A rectangle, from its top left cell. */
/**
 * @typedef {object} Photo
 * @property {string} jpeg The rectified photo in base64, or empty if it was not stored.
 * @property {Area} area
 * @property {string | null} warning Why the board may have more tiles than were read.
 */

export const FULL_HAND = 6;

/** @type {{inks: [string, string][], outlines: [string, number[][]][], going_out_points: number}} */
const symbols = await requestJson("/api/qwirkle/symbols");
const INKS = new Map(symbols.inks);
const OUTLINES = new Map(symbols.outlines);
export const GOING_OUT_POINTS = symbols.going_out_points;

/** @type {Tile[]} */
export const ALL_TILES = [...INKS.keys()].flatMap((color) =>
  [...OUTLINES.keys()].map((shape) => ({ color, shape })),
);

/** @param {Tile} tile */
export function formatTile({ color, shape }) {
  return `${color} ${shape}`;
}

/** @param {Cell} cell */
export function formatCell({ row, col }) {
  return `row ${row}, column ${col}`;
}

/** @param {Cell} cell */
export function isAt({ row, col }) {
  return (/** @type {Cell} */ other) => other.row === row && other.col === col;
}

/** @param {Cell} cell */
export function isBeside({ row, col }) {
  return (/** @type {Cell} */ other) => Math.abs(other.row - row) + Math.abs(other.col - col) === 1;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Tile} tile */
export function drawTile({ color, shape }) {
  const symbol = svg("polygon", { points: OUTLINES.get(shape)?.join(" "), fill: INKS.get(color) });
  return svg("svg", { class: "tile", viewBox: "0 0 1 1", "aria-hidden": "true" }, symbol);
}

let loaded = { jpeg: "", url: "" };

/**
 * Draws the part of the photo that shows `view`.
 * @param {Photo} photo
 * @param {Area} view
 */
export function drawPhoto({ jpeg, area }, view) {
  if (jpeg !== loaded.jpeg) {
    URL.revokeObjectURL(loaded.url);
    const bytes = Uint8Array.from(atob(jpeg), (character) => character.charCodeAt(0));
    loaded = { jpeg, url: URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" })) };
  }
  const bounds = { x: area.col, y: area.row, width: area.cols, height: area.rows };
  const viewBox = [view.col, view.row, view.cols, view.rows].join(" ");
  const image = svg("image", { href: loaded.url, ...bounds });
  return svg("svg", { class: "photo", viewBox, "aria-hidden": "true" }, image);
}
