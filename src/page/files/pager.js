// Pagination of lists, by the URL parameter `skip`.

import { html } from "./dom.js";
import { formatNumber } from "./format.js";
import { buildUpdatedUrl, parseLocation } from "./url-state.js";
import { createDynamicLink } from "./widgets.js";

/** Equal to the server's `PAGE_SIZE`. */
export const PAGE_SIZE = 50;

function getFirstRowIndex() {
  return Number(parseLocation().params.get("skip")) || 0;
}

/** Creates the Previous and Next links. They are reused between pages, so they keep the focus. */
export function createPager() {
  let totalRowCount = 0;
  const buildPreviousUrl = () => buildUpdatedUrl({ skip: Math.max(0, Math.min(getFirstRowIndex(), totalRowCount) - PAGE_SIZE) || null });
  const buildNextUrl = () => {
    const nextIndex = getFirstRowIndex() + PAGE_SIZE;
    return buildUpdatedUrl(nextIndex < totalRowCount ? { skip: nextIndex } : {});
  };
  const previousLink = createDynamicLink("Previous", buildPreviousUrl, { class: "button" });
  const nextLink = createDynamicLink("Next", buildNextUrl, { class: "button" });
  const rangeLabel = html("span", { class: "muted" });
  const element = html("div", { class: "row pager", hidden: true }, previousLink, rangeLabel, nextLink);
  element.addEventListener("click", (event) => event.target instanceof HTMLAnchorElement && scrollTo(0, 0));

  /** @param {number} rowCount The number of rows on all pages. */
  function setRowCount(rowCount) {
    totalRowCount = rowCount;
    const start = getFirstRowIndex();
    const end = Math.min(rowCount, start + PAGE_SIZE);
    element.hidden = start === 0 && rowCount <= PAGE_SIZE;
    rangeLabel.textContent = start < rowCount ? `${formatNumber(start + 1)} to ${formatNumber(end)} of ${formatNumber(rowCount)}` : "";
    previousLink.ariaDisabled = String(start === 0);
    nextLink.ariaDisabled = String(end === rowCount);
  }
  return { element, setRowCount };
}
