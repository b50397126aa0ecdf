// The empty state of the views while the database has no hands.

import { html } from "../dom.js";
import { buildViewUrl } from "../url-state.js";
import { createEmptyState } from "../widgets.js";

/** @param {string} heading */
export function createNoHandsState(heading) {
  return createEmptyState(
    heading,
    "The HUD imports your hands as you play, if your poker client saves hand histories. You can also drop hand " +
      "history files on this page. Only the hands that you were dealt into count. To see this page with practice " +
      "hands, run “railbird demo”.",
    html("a", { class: "button primary", href: buildViewUrl("settings") }, "Import hands"),
    html("a", { class: "button", href: buildViewUrl("now") }, "Check the setup"),
  );
}
