// Suppresses double taps. The first tap opens or closes something, so the second would hit what
// lies beneath.

/** The maximum interval in milliseconds and distance in pixels between the taps of a double tap. */
const DOUBLE_TAP_TIME = 500;
const DOUBLE_TAP_DISTANCE = 24;

/**
 * Ignores the second tap on a button or label within `zone`, unless it has `data-repeats`.
 * @param {HTMLElement} zone
 */
export function ignoreDoubleTaps(zone) {
  let last = { time: -Infinity, x: 0, y: 0, button: /** @type {Element | null} */ (null) };
  /** @param {MouseEvent} event */
  const onTap = (event) => {
    const { target, timeStamp: time, clientX: x, clientY: y } = event;
    const button = target instanceof Element && target.closest("button, label");
    // A click from the keyboard has no position, and its `detail` is 0.
    if (!button || event.detail === 0) return;
    const isSecond = time - last.time < DOUBLE_TAP_TIME && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_DISTANCE;
    // A label repeats each tap on its input.
    if (isSecond && !(button === last.button && button.matches("[data-repeats], label"))) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { time, x, y, button };
    }
  };
  zone.addEventListener("click", onTap, { capture: true });
}
