// Status messages, each in a `<p class="message" role="status">`.

import { html } from "./dom.js";

/** @typedef {"info" | "busy" | "good" | "warning" | "error"} Tone */
/** @typedef {[text: string | null | undefined | false, tone: Tone]} Message */

/**
 * Shows `text` in `container`. An empty text hides the message.
 * @param {HTMLElement} container
 * @param {string} text
 * @param {Tone} tone
 */
export function showMessage(container, text, tone = "info") {
  container.className = `message ${tone}`;
  container.textContent = text && toSentence(text);
}

/**
 * Replaces the messages in a `<div class="messages" role="status">`. Those with no text are skipped.
 * @param {HTMLElement} container
 * @param {Message[]} messages
 */
export function showMessages(container, messages) {
  const lines = messages.flatMap(([text, tone]) => {
    const line = html("p");
    showMessage(line, text || "", tone);
    return text ? [line] : [];
  });
  // Avoid needless replacement, since a screen reader announces every replaced node.
  const isSame = lines.length === container.children.length && lines.every((line, index) => line.isEqualNode(container.children[index]));
  if (!isSame) container.replaceChildren(...lines);
}

/**
 * @param {HTMLElement} container
 * @param {unknown} error
 */
export function showError(container, error) {
  showMessage(container, error instanceof Error ? error.message : String(error), "error");
}

/**
 * Capitalises and punctuates a server message. One that starts with a square's name keeps its case.
 * @param {string} text
 */
function toSentence(text) {
  const capitalised = text.replace(/^[a-z](?=[a-z]*\b(?!\d))/, (letter) => letter.toUpperCase());
  return /[.!?…]$/.test(capitalised) ? capitalised : `${capitalised}.`;
}
