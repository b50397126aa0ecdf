// The table's state and its undo history. Every change goes through this module.

import { loadHistory, saveHistory, watchStorage } from "./storage.js";

/** @import { TableState } from "./storage.js" */

/** A game has about 25 turns of a few steps each. */
const MAX_UNDO = 100;

export let { past, table, future } = loadHistory();
export let isSaved = true;
/** @type {((before: TableState) => void)[]} */
const listeners = [];

/** @param {(before: TableState) => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {TableState} before */
function commitChange(before) {
  isSaved = saveHistory({ past, table, future });
  for (const listener of listeners) listener(before);
}

/** @param {Partial<TableState>} changes */
export function applyChange(changes) {
  const before = table;
  [past, table, future] = [[...past, before].slice(-MAX_UNDO), { ...before, justPlayed: false, ...changes }, []];
  commitChange(before);
}

export function undo() {
  const [before, earlier] = [table, past.pop()];
  if (!earlier) return;
  future.push(before);
  table = earlier;
  commitChange(before);
}

export function redo() {
  const [before, later] = [table, future.pop()];
  if (!later) return;
  past.push(before);
  table = later;
  commitChange(before);
}

// Adopt another tab's changes, which this tab would otherwise overwrite with stale tiles.
watchStorage((saved) => {
  const before = table;
  ({ past, table, future } = saved);
  for (const listener of listeners) listener(before);
});
