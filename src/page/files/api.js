// Requests to the server. Every failure is thrown as an Error with a message for the user.
//
// A click that follows typing first blurs the input, which saves its value or updates the view.
// So each request waits for the pending saves, and each response waits until the click is complete.

/** @typedef {(path: string, body: object) => Promise<any>} SendSave */

/** The longest that a pressed pointer delays a response. */
const CLICK_TIMEOUT_MILLISECONDS = 1000;

/** @type {Promise<unknown>} */
let pendingSaves = Promise.resolve();
/** @type {Promise<unknown>} */
let pendingClick = Promise.resolve();

addEventListener("pointerdown", ({ target }) => {
  if (!(target instanceof Element && target.closest("a, button, label, tr"))) return;
  pendingClick = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, CLICK_TIMEOUT_MILLISECONDS);
  });
}, { capture: true });

/**
 * Runs `save` after the earlier saves and before any later request. It must make its own requests
 * through its argument, since the other functions of this module would wait for it.
 * @param {(sendSave: SendSave) => Promise<void>} save
 */
export function enqueueSave(save) {
  const result = pendingSaves.then(() => save((path, body) => fetchJson(path, buildPostOptions(body))));
  pendingSaves = result.catch(() => {});
  return result;
}

/**
 * @template Result
 * @param {string} path Relative to `/api/`.
 * @param {URLSearchParams} [params]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Result>}
 */
export function getJson(path, params, signal) {
  return sendRequest(`${path}?${params ?? ""}`, { signal });
}

/**
 * @template Result
 * @param {string} path Relative to `/api/`.
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Result>}
 */
export function postJson(path, body, signal) {
  return sendRequest(path, { ...buildPostOptions(body), signal });
}

/**
 * @template Result
 * @param {"POST" | "PUT"} method
 * @param {string} path Relative to `/api/`.
 * @param {Blob | ArrayBuffer} body
 * @returns {Promise<Result>}
 */
export function uploadFile(method, path, body) {
  return sendRequest(path, { method, body });
}

/** @param {string} path Relative to `/api/`. */
export async function downloadFile(path) {
  await pendingSaves;
  return (await fetchResponse(path, {})).blob();
}

/** @param {object} body */
function buildPostOptions(body) {
  return { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function sendRequest(path, options) {
  await pendingSaves;
  return fetchJson(path, options);
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function fetchJson(path, options) {
  const response = await fetchResponse(path, options);
  const body = await response.json().catch(() => null);
  await pendingClick;
  options.signal?.throwIfAborted();
  if (body === null) throw new Error("Railbird's response was incomplete. Try again");
  return body;
}

/**
 * Throws unless the response has a success status.
 * @param {string} path
 * @param {RequestInit} options
 */
async function fetchResponse(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => null);
  if (response?.ok) return response;
  const body = await response?.json().catch(() => null);
  options.signal?.throwIfAborted();
  if (!response) throw new Error("Railbird is not responding. Start it again, or run “railbird serve”");
  throw new Error(body?.error ?? `the request failed with status ${response.status}`);
}
