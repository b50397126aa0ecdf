// The page's copy of the game, and the requests that change it. The server's state is authoritative.

import { NetworkError, requestJson } from "../api.js";
import { find } from "../dom.js";

/** @typedef {import("./view.js").GameView} GameView */
/** @typedef {import("../message.js").Message} Message */

/** Delay before a retry after a lost connection, in milliseconds. */
const RETRY_DELAY_MS = 2000;

export class GameClient {
  /** @type {GameView | null} */
  view = null;
  #controls = find("#chess-controls", HTMLFieldSetElement);
  #isThinking = false;
  /** The connection error while the server is unreachable. */
  #connectionError = "";
  #retry = 0;
  /** @type {Message} The message about the last change. The next change clears it. */
  #note = ["", "info"];
  /** Counts this page's change requests. A response to a request from before the last one is stale. */
  #changeCount = 0;
  #onChange;

  /** @param {(before: GameView | null) => void} onChange Also called when only the messages change. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @returns {Message[]} */
  get messages() {
    return [this.#connectionError ? [this.#connectionError, "error"] : this.#note];
  }

  get isReachable() {
    return !this.#connectionError;
  }

  get isBusy() {
    return this.#controls.disabled;
  }

  /**
   * @param {string} text
   * @param {import("../message.js").Tone} tone
   */
  showNote(text, tone = "info") {
    this.#note = [text, tone];
    this.#onChange(this.view);
  }

  /** Fetches the changes that other pages have made. */
  async refresh() {
    if (!this.isBusy) await this.#applyResponse(requestJson("api/chess"));
  }

  /** Requests the engine's move. The page stays usable meanwhile. */
  async requestEngineMove() {
    if (this.#isThinking) return;
    this.#isThinking = true;
    if (this.view?.engine_fault) this.#setView({ ...this.view, engine_fault: null });
    const hasResponded = await this.#applyResponse(requestJson("api/chess/engine", {}));
    this.#isThinking = false;
    if (hasResponded) this.#requestEngineMoveIfDue();
    else if (this.view) this.#setView({ ...this.view, engine_fault: "Stockfish could not be asked" });
  }

  /**
   * @param {string} action
   * @param {object} details
   */
  sendAction(action, details = {}) {
    const revision = this.view?.revision;
    return this.#sendChange("", () => requestJson("api/chess", { revision, action, ...details }));
  }

  /**
   * @param {import("./view.js").PhotoKind} shows
   * @param {() => Blob | Promise<Blob>} takePhoto
   * @param {"player" | "stillness"} trigger
   */
  sendPhoto(shows, takePhoto, trigger = "player") {
    const path = `api/chess/photo?shows=${shows}&trigger=${trigger}&revision=${this.view?.revision}`;
    return this.#sendChange(trigger === "player" ? "Reading the photo…" : "", async () => requestJson(path, await takePhoto()));
  }

  /**
   * Sends one change at a time. Returns whether it succeeded with no photo problem.
   * @param {string} busyMessage
   * @param {() => Promise<GameView>} send
   */
  async #sendChange(busyMessage, send) {
    if (this.isBusy) return false;
    const focused = document.activeElement;
    this.#controls.disabled = true;
    this.#changeCount += 1;
    this.showNote(busyMessage, "busy");
    try {
      const view = await send();
      [this.#connectionError, this.#note] = ["", ["", "info"]];
      this.#setView(view);
      return !view.trouble;
    } catch (error) {
      const revision = this.view?.revision;
      await this.#applyResponse(requestJson("api/chess"));
      if (!(error instanceof NetworkError)) this.showNote(error instanceof Error ? error.message : String(error), "error");
      // If the revision changed, the request arrived and only the response was lost.
      else if (revision === this.view?.revision) this.showNote("that did not reach the server. Try it again", "warning");
      return false;
    } finally {
      this.#controls.disabled = false;
      if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    }
  }

  /**
   * Applies the response to a background request. Returns whether the server responded.
   * @param {Promise<GameView>} response
   */
  async #applyResponse(response) {
    const changeCount = this.#changeCount;
    try {
      const view = await response;
      if (changeCount !== this.#changeCount) return true;
      if (view.revision !== this.view?.revision) this.#note = ["", "info"];
      this.#connectionError = "";
      this.#setView(view);
      return true;
    } catch (error) {
      this.#connectionError = error instanceof Error ? error.message : String(error);
      this.#onChange(this.view);
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.refresh(), RETRY_DELAY_MS);
      return false;
    }
  }

  /** @param {GameView} view */
  #setView(view) {
    const before = this.view;
    this.view = view;
    this.#onChange(before);
    this.#requestEngineMoveIfDue();
  }

  #requestEngineMoveIfDue() {
    if (this.view?.engine_due && !this.view.engine_fault) this.requestEngineMove();
  }
}
