// The hands that could not be imported, each with its cause and text.

import { getJson } from "../api.js";
import { html } from "../dom.js";
import { formatCount } from "../format.js";
import { createPager } from "../pager.js";
import { buildViewUrl } from "../url-state.js";
import { createEmptyState, formatSentence } from "../widgets.js";

/** @typedef {{id: string | null, file: string | null, line: number | null, cause: string, text: string}} RejectedHand */

/** @returns {import("../router.js").View} */
export function createRejectedHandsView() {
  const countHeading = html("h2", { role: "status" });
  const explanation = "These hands are not in your results or statistics. Railbird keeps their text and tries them again after each upgrade.";
  const list = html("div", { class: "stack" });
  const pager = createPager();
  const body = html("section", { class: "panel output", hidden: true }, countHeading, html("p", { class: "muted" }, explanation), list, pager.element);
  const placeholder = html("div", { class: "output" });

  /** @type {import("../router.js").View["update"]} */
  async function update(params, signal) {
    /** @type {{count: number, hands: RejectedHand[]}} */
    const { count, hands } = await getJson("rejected", params, signal);
    body.hidden = count === 0;
    placeholder.replaceChildren(...(count === 0 ? [createEmptyState("No rejected hands", "Railbird could read every hand that it found.")] : []));
    countHeading.textContent = formatCount(count, "rejected hand");
    list.replaceChildren(...hands.map(renderRejectedHand));
    pager.setRowCount(count);
  }

  const backLink = html("a", { class: "button", href: buildViewUrl("results") }, "‹ Results");
  const header = html("div", { class: "row spread" }, html("h1", {}, "Rejected hands"), backLink);
  return { element: html("div", { class: "stack rejected-hands" }, header, placeholder, body), update };
}

/** @param {RejectedHand} hand */
function renderRejectedHand({ id, file, line, cause, text }) {
  const source = [id && `Hand #${id}`, file, line && `line ${line}`].filter(Boolean).join(", ");
  const summary = html("summary", {}, formatSentence(cause), html("span", { class: "hint" }, source));
  return html("details", {}, summary, html("pre", {}, text));
}
