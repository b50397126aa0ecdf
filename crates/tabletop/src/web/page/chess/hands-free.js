// Hands-free mode: the live camera takes a photo once the board has changed and is still again.

import { getCameraState, turnCameraOn, video } from "./camera.js";
import { getElement } from "./elements.js";
import { MotionDetector } from "./motion-detector.js";

/** @typedef {import("./motion-detector.js").Area} Area */

const STORAGE_KEY = "chess-hands-free";
/** Interval between two checks of the video, in milliseconds. */
const POLL_INTERVAL_MS = 200;
/** Minimum shift of the board, as a fraction of its width, that updates the monitored area. */
const MIN_AREA_SHIFT = 0.05;

export class HandsFree {
  #isRequested = sessionStorage.getItem(STORAGE_KEY) !== null;
  #motionDetector = new MotionDetector();
  /** @type {Area} */
  #area = [0, 0, 0, 0];
  /** @type {Promise<WakeLockSentinel | null> | undefined} */
  #wakeLock;
  #game;
  #takePhoto;

  /**
   * @param {import("./game.js").GameClient} game
   * @param {() => Promise<boolean>} takePhoto Returns whether a photo was sent.
   * @param {() => void} onSwitch
   */
  constructor(game, takePhoto, onSwitch) {
    this.#game = game;
    this.#takePhoto = takePhoto;
    getElement("hands-free").addEventListener("click", () => {
      this.#isRequested = !this.isOn;
      this.#motionDetector = new MotionDetector();
      if (this.#isRequested) {
        sessionStorage.setItem(STORAGE_KEY, "on");
        turnCameraOn();
      } else sessionStorage.removeItem(STORAGE_KEY);
      onSwitch();
    });
    // The browser releases the wake lock whenever the page is hidden.
    document.addEventListener("visibilitychange", () => this.#keepAwake(false));
    this.#poll();
  }

  get isOn() {
    return this.#isRequested && getCameraState().isOn;
  }

  async #poll() {
    try {
      await this.#checkFrame();
    } finally {
      setTimeout(() => this.#poll(), POLL_INTERVAL_MS);
    }
  }

  async #checkFrame() {
    this.#keepAwake(this.isOn && !document.hidden);
    if (!this.isOn || !video.videoWidth) return;
    // A browser may pause a video that is off screen.
    if (video.paused) await video.play().catch(() => {});
    if (this.#motionDetector.isDue(video, this.#getBoardArea()) && (await this.#takePhoto())) this.#motionDetector.markCaptured();
  }

  /**
   * Returns the board's area in the video. Only that is monitored, since the players keep moving.
   * @returns {Area}
   */
  #getBoardArea() {
    const { grid, size } = this.#game.view?.photo ?? {};
    const { videoWidth, videoHeight } = video;
    const isOfVideo = grid && size?.[0] === videoWidth && size[1] === videoHeight;
    const points = isOfVideo ? grid : [[0, 0], [videoWidth, videoHeight]];
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    /** @type {Area} */
    const area = [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
    // Ignore the small shift of the grid between photos, which would register as motion.
    if (area.some((value, index) => Math.abs(value - this.#area[index]) > MIN_AREA_SHIFT * area[2])) this.#area = area;
    return this.#area;
  }

  /** @param {boolean} isRequested Without the lock, an idle phone turns off its screen and its camera. */
  #keepAwake(isRequested) {
    if (isRequested) {
      this.#wakeLock ??= navigator.wakeLock?.request("screen").catch(() => null);
    } else {
      this.#wakeLock?.then((lock) => lock?.release());
      this.#wakeLock = undefined;
    }
  }
}
