// Shows the view that the URL names, or the error that prevents it.

import { find, html } from "./dom.js";
import { buildViewUrl, parseLocation } from "./url-state.js";
import { createButton, createEmptyState, formatSentence } from "./widgets.js";

/**
 * A view is created when the user navigates to it, and updated whenever its parameters change. If
 * `update` throws, the error is shown and the view's elements of class `output` are hidden.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(params: URLSearchParams, signal: AbortSignal) => Promise<void>} update
 *   `signal` is aborted when the next update starts.
 */

/**
 * @typedef {object} Route
 * @property {string} section The text of its link in the header.
 * @property {(unmountSignal: AbortSignal) => View} createView
 *   `unmountSignal` is aborted when the user leaves the view.
 */

const main = find("main", HTMLElement);
const errorBanner = find("#error", HTMLElement);
/** @type {Map<string, number>} */
const scrollOffsetByUrl = new Map();
/** @type {Record<string, Route>} */
let routes = {};
/** @type {{viewName: string, view: View, unmountController: AbortController} | null} */
let mounted = null;
let updateController = new AbortController();

/** @param {Record<string, Route>} routesByViewName */
export function startRouter(routesByViewName) {
  routes = routesByViewName;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", (event) => {
    scrollOffsetByUrl.set(new URL(event.oldURL).hash, scrollY);
    refreshView();
  });
  refreshView();
}

/** Updates the view from the URL and the server. */
export async function refreshView() {
  const { viewName, params } = parseLocation();
  updateController.abort();
  updateController = new AbortController();
  const { signal } = updateController;
  const isFirstView = mounted === null;
  const isNewView = mounted?.viewName !== viewName;
  if (mounted === null || isNewView) mounted = mountView(viewName);
  main.ariaBusy = "true";
  try {
    await mounted.view.update(params, signal);
    if (!signal.aborted) showError(null);
  } catch (error) {
    if (!signal.aborted) showError(error);
  }
  if (signal.aborted) return;
  main.ariaBusy = "false";
  if (!isNewView) return;
  if (!isFirstView && !main.contains(document.activeElement)) main.focus({ preventScroll: true });
  scrollTo(0, scrollOffsetByUrl.get(location.hash) ?? 0);
}

/** @param {string} viewName */
function mountView(viewName) {
  mounted?.unmountController.abort();
  const route = Object.hasOwn(routes, viewName) ? routes[viewName] : { section: "", createView: createNotFoundView };
  const unmountController = new AbortController();
  const view = route.createView(unmountController.signal);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.textContent === route.section ? "page" : null;
  }
  // The title omits stakes and names, with which the browser window could be mistaken for a table.
  document.title = route.section ? `${route.section} · Railbird` : "Railbird";
  showError(null);
  main.replaceChildren(view.element);
  return { viewName, view, unmountController };
}

/** @param {unknown} error Null hides the banner. */
function showError(error) {
  errorBanner.hidden = error === null;
  main.classList.toggle("failed", error !== null);
  if (error === null) errorBanner.replaceChildren();
  else errorBanner.replaceChildren(html("span", {}, formatSentence(error)), createButton("Try again", refreshView));
}

/** @returns {View} */
function createNotFoundView() {
  const link = html("a", { class: "button", href: buildViewUrl("results") }, "Go to Results");
  const element = createEmptyState("There is no such view", "Check the address for a typing mistake.", link);
  return { element, update: async () => {} };
}
