// The move list: one button per move, with its ply as its value.

import { html } from "../dom.js";
import { formatNumberedMove } from "./view.js";

/**
 * @param {HTMLElement} list
 * @param {import("./view.js").Move[]} moves
 * @param {number} current The ply to highlight. The list scrolls to it when it changes.
 * @param {string} verb The action named in each button's accessible label.
 */
export function showMoves(list, moves, current, verb) {
  const wasMarked = list.querySelector("[aria-current]")?.getAttribute("value") === String(current);
  const buttons = moves.map((move, ply) => {
    const attributes = {
      value: ply,
      class: move.doubtful && "doubtful",
      "aria-current": ply === current && "step",
      "aria-label": `${verb} ${formatNumberedMove(ply, move)}${move.doubtful ? ", which is doubtful" : ""}`,
    };
    return html("button", attributes, move.san);
  });
  const rows = buttons.flatMap((white, ply) => (ply % 2 ? [] : html("li", {}, white, buttons[ply + 1] ?? "")));
  list.replaceChildren(...rows);
  if (!wasMarked) list.scrollTop = (buttons[current]?.offsetTop ?? 0) - list.clientHeight / 2;
}

/**
 * @param {HTMLElement} list
 * @param {(ply: number) => void} onTap
 */
export function onMoveTap(list, onTap) {
  list.addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && onTap(Number(target.value)));
}
