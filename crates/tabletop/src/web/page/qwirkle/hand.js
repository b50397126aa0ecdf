// The hand: one button for each tile and each empty slot.

import { html } from "../dom.js";
import { FULL_HAND, drawTile, formatTile } from "./tiles.js";

/** @import { Tile } from "./tiles.js" */

/**
 * @param {Tile[]} hand
 * @param {Tile[]} toLay
 * @param {(index: number) => void} onTap
 */
export function drawHand(hand, toLay, onTap) {
  const used = toLay.map((laid) => hand.map(formatTile).indexOf(formatTile(laid)));
  return Array.from({ length: Math.max(hand.length, FULL_HAND) }, (_, index) => {
    const tile = hand.at(index);
    const states = [used.includes(index) && "to-lay", tile?.doubtful && "doubtful"].filter(Boolean);
    const attributes = {
      class: ["slot", ...states].join(" "),
      "data-slot": index,
      "aria-label": tile ? [formatTile(tile), ...states].join(", ") : "add a tile",
    };
    const slot = html("button", attributes, tile ? drawTile(tile) : "+");
    slot.addEventListener("click", () => onTap(Math.min(index, hand.length)));
    return slot;
  });
}
