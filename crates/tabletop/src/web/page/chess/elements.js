// Element lookup for the chess tab.

import { find } from "../dom.js";

/** @param {string} name An element's id, without `chess-`. */
export function getElement(name) {
  return find(`#chess-${name}`, HTMLElement);
}
