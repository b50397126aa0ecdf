// The last photo with its detected grid. The player can tap the four corners on it.

import { html, svg } from "../dom.js";
import { toCoordinates } from "./view.js";

/** @typedef {import("./view.js").Point} Point */
/** @typedef {import("./view.js").Photo} Photo */

export class PhotoView {
  #image = html("img", { alt: "The last photo of the board" });
  #overlay = svg("svg", { "aria-hidden": "true" });
  /** @type {Point[]} */
  #taps = [];
  #isTapping = false;
  /** @type {Point} */
  #size = [1, 1];

  /**
   * @param {HTMLElement} container
   * @param {(corners: Point[]) => void} onCorners
   */
  constructor(container, onCorners) {
    container.append(this.#image, this.#overlay);
    this.#image.addEventListener("load", () => this.#image.classList.remove("loading"));
    this.#image.addEventListener("click", ({ clientX, clientY }) => {
      if (!this.#isTapping) return;
      const { left, top, width, height } = this.#image.getBoundingClientRect();
      const x = ((clientX - left) / width) * this.#size[0];
      const y = ((clientY - top) / height) * this.#size[1];
      this.#taps.push([x, y]);
      this.#overlay.append(this.#drawTap([x, y]));
      if (this.#taps.length === 4) onCorners(this.#taps);
    });
  }

  /**
   * @param {Photo} photo
   * @param {string[]} suspects
   * @param {boolean} isTapping
   */
  show(photo, suspects, isTapping) {
    const source = `api/chess/photo?id=${photo.id}`;
    const isNew = this.#image.getAttribute("src") !== source;
    if (isNew) {
      this.#image.classList.add("loading");
      this.#image.src = source;
    }
    if (isNew || !isTapping) this.#taps = [];
    this.#isTapping = isTapping;
    this.#size = photo.size;
    [this.#image.width, this.#image.height] = photo.size;
    this.#image.classList.toggle("tapping", isTapping);
    this.#overlay.setAttribute("viewBox", `0 0 ${photo.size.join(" ")}`);
    const marks = isTapping ? this.#taps.map((tap) => this.#drawTap(tap)) : drawGrid(photo, suspects);
    this.#overlay.replaceChildren(...marks);
  }

  /** @param {Point} tap */
  #drawTap([cx, cy]) {
    return svg("circle", { cx, cy, r: this.#size[0] / 70 });
  }
}

/**
 * @param {Photo} photo
 * @param {string[]} suspects
 * @returns {SVGElement[]}
 */
function drawGrid({ grid, shows }, suspects) {
  if (!grid) return [];
  /** @type {(file: number, rank: number) => Point} */
  const getVertex = (file, rank) => grid[9 * rank + file];
  /** @type {(mark: string, corner: Point, files?: number) => SVGElement} */
  const drawArea = (mark, [file, rank], files = 1) => {
    const corners = [getVertex(file, rank), getVertex(file + files, rank), getVertex(file + files, rank + 1), getVertex(file, rank + 1)];
    return svg("polygon", { class: mark, points: corners.join(" ") });
  };
  const lines = Array.from({ length: 9 }, (_, n) => `M${getVertex(n, 0)}L${getVertex(n, 8)}M${getVertex(0, n)}L${getVertex(8, n)}`);
  const marks = [
    svg("path", { class: "grid", d: lines.join("") }),
    ...suspects.map((square) => drawArea("suspect", toCoordinates(square))),
  ];
  if (shows === "empty") return marks;
  const [[x, y], [nextX, nextY]] = [getVertex(4, 1), getVertex(5, 1)];
  const size = 0.55 * Math.hypot(nextX - x, nextY - y);
  const label = svg("text", { x, y, "font-size": size, "stroke-width": size / 4 }, "White");
  return [drawArea("white-side", [0, 0], 8), ...marks, label];
}
