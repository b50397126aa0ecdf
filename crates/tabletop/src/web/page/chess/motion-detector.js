// Detects when a video has changed and then become still.

import { html } from "../dom.js";

/** @typedef {[x: number, y: number, width: number, height: number]} Area */

/** Frames are compared on a grid of this many cells per side, eight per square of the board. */
const CELLS = 64;
/** Pixels per side of a cell. Averaging them reduces noise. */
const CELL_PIXELS = 4;
/** The grey-level difference at which a cell has changed, and the cell count at which a frame has. */
const MIN_DIFFERENCE = 16;
const MIN_CHANGED_CELLS = 4;
/** How long the video must be still, in milliseconds: longer than a hand pauses during a capture. */
const STILL_TIME_MS = 1200;

export class MotionDetector {
  #canvas = html("canvas", { width: CELLS * CELL_PIXELS, height: CELLS * CELL_PIXELS });
  /** @type {Float32Array | null} The frame at the last change. */
  #reference = null;
  #changedAt = 0;
  #isNew = true;

  /**
   * Samples `video`, and returns whether it is still on a frame that has not been captured yet.
   * @param {HTMLVideoElement} video
   * @param {Area} area
   */
  isDue(video, area) {
    const frame = this.#sampleCells(video, area);
    if (!this.#reference || hasChanged(frame, this.#reference)) {
      [this.#reference, this.#changedAt, this.#isNew] = [frame, performance.now(), true];
    }
    return this.#isNew && performance.now() - this.#changedAt >= STILL_TIME_MS;
  }

  /** Suppresses `isDue` until the frame changes. */
  markCaptured() {
    this.#isNew = false;
  }

  /**
   * @param {HTMLVideoElement} video
   * @param {Area} area
   */
  #sampleCells(video, area) {
    const side = this.#canvas.width;
    const context = this.#canvas.getContext("2d", { willReadFrequently: true });
    context?.drawImage(video, ...area, 0, 0, side, side);
    const rgba = context?.getImageData(0, 0, side, side).data ?? [];
    const cells = new Float32Array(CELLS * CELLS);
    for (let index = 0; 4 * index < rgba.length; index += 1) {
      const cell = Math.floor(index / side / CELL_PIXELS) * CELLS + Math.floor((index % side) / CELL_PIXELS);
      cells[cell] += (rgba[4 * index] + rgba[4 * index + 1] + rgba[4 * index + 2]) / 3 / CELL_PIXELS ** 2;
    }
    return cells;
  }
}

/**
 * Compares two frames after compensating for exposure, which scales all cells equally.
 * @param {Float32Array} now
 * @param {Float32Array} before
 */
function hasChanged(now, before) {
  const gains = now.map((level, index) => (level + 1) / (before[index] + 1)).sort();
  const gain = gains[gains.length / 2];
  return now.filter((level, index) => Math.abs(level - gain * before[index]) > MIN_DIFFERENCE).length >= MIN_CHANGED_CELLS;
}
