// The state of a view is stored in the URL's fragment, such as `#/hands?cards=AA`.

/** @typedef {URLSearchParams | Record<string, string | number | null | undefined>} ParamChanges */

/** Returns the current view's name and parameters. */
export function parseLocation() {
  const [, viewName = "", query = ""] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { viewName, params: new URLSearchParams(query) };
}

/**
 * Returns a copy of `params` with `changes` applied. An empty or missing value removes its key, and
 * a URLSearchParams replaces all parameters.
 * @param {ParamChanges} changes
 * @param {URLSearchParams} [params]
 */
export function mergeParams(changes, params) {
  if (changes instanceof URLSearchParams) return changes;
  const merged = new URLSearchParams(params);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === "") merged.delete(key);
    else merged.set(key, String(value));
  }
  return merged;
}

/**
 * @param {string} viewName
 * @param {ParamChanges} params
 */
export function buildViewUrl(viewName, params = {}) {
  const query = mergeParams(params).toString();
  return `#/${viewName}${query && "?"}${query}`;
}

/**
 * Returns the current view's URL with `changes` applied.
 * @param {ParamChanges} changes
 */
export function buildUpdatedUrl(changes) {
  const { viewName, params } = parseLocation();
  return buildViewUrl(viewName, mergeParams(changes, params));
}

/**
 * Applies `changes` in a new history entry, which updates the view.
 * @param {ParamChanges} changes
 */
export function pushParams(changes) {
  location.hash = buildUpdatedUrl(changes);
}

/**
 * Applies `changes` to the current history entry, without updating the view.
 * @param {ParamChanges} changes
 */
export function replaceParams(changes) {
  const url = buildUpdatedUrl(changes);
  // Browsers rate-limit `replaceState`, and an auto-repeating key would exceed the limit.
  if (url !== location.hash) history.replaceState(null, "", url);
}
