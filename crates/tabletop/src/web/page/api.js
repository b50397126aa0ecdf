// Requests to the server. Every failure becomes an Error whose message is shown to the player.

const UPLOAD_MEGABYTES = Number(document.documentElement.dataset.uploadMegabytes);

/** The request or its response did not arrive. */
export class NetworkError extends Error {}

/**
 * Sends a GET, or a POST if there is a `body`. A Blob is sent unchanged, and any other body as JSON.
 * @param {string} path
 * @param {Blob | object} [body]
 * @returns {Promise<Response>}
 */
export async function request(path, body) {
  if (body instanceof Blob && body.size > UPLOAD_MEGABYTES * 1e6) {
    throw new Error(`the photo is larger than the limit of ${UPLOAD_MEGABYTES} MB`);
  }
  const response = await fetch(path, buildRequestOptions(body)).catch(() => {
    throw new NetworkError("the server does not answer; is “railbird-tabletop serve” still running?");
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => null);
  throw new Error(failure?.error ?? `the server answered with status ${response.status}`);
}

/**
 * Like `request`, but parses the response as JSON.
 * @template Result
 * @param {string} path
 * @param {Blob | object} [body]
 * @returns {Promise<Result>}
 */
export async function requestJson(path, body) {
  return (await request(path, body)).json();
}

/**
 * @param {Blob | object} [body]
 * @returns {RequestInit}
 */
function buildRequestOptions(body) {
  if (body === undefined) return {};
  if (body instanceof Blob) return { method: "POST", body };
  const headers = { "content-type": "application/json" };
  return { method: "POST", headers, body: JSON.stringify(body) };
}
