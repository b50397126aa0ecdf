// Element lookup for the Qwirkle tab.

import { find } from "../dom.js";

/** @param {string} name An element's id, without `qwirkle-`. */
export function getElement(name) {
  return find(`#qwirkle-${name}`, HTMLElement);
}
