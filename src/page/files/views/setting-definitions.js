// The settings that the page offers. The others are edited in railbird.toml.

import { STATISTICS } from "./statistics.js";

/**
 * @typedef {object} Setting
 * @property {string} key A dotted TOML key.
 * @property {string} label
 * @property {string} [help]
 * @property {"switch" | "choice" | "choices" | "text" | "lines"} controlType
 * @property {Record<string, string>} [options] The label of each value.
 * @property {string} [profileDirectory] The profiles in it are added to `options`.
 */

const AUTO_OPTION = { auto: "Detect automatically" };
const STATISTIC_OPTIONS = Object.fromEntries(STATISTICS.map(({ key, label }) => [key, label]));

/** @type {[heading: string, settings: Setting[]][]} */
export const SETTING_GROUPS = [
  ["HUD", [
    {
      key: "mode",
      label: "Mode",
      help: "Where a site's rules allow less, Railbird shows less at that site.",
      controlType: "choice",
      options: { full: "Full", basic: "Without equity", stats: "Statistics only, no screen capture" },
    },
    { key: "overlay.between_turns", label: "Main panel when it is not your turn", controlType: "choice", options: { quiet: "Reduced", hidden: "Hidden" } },
    { key: "overlay.seat_tags", label: "Show a panel at each seat", controlType: "switch" },
    {
      key: "overlay.tag_figures",
      label: "Seat panel contents",
      controlType: "choices",
      options: { hands: "Hands", ...STATISTIC_OPTIONS, position: "Position", stack: "Stack", bet: "Bet", note: "Note" },
    },
    {
      key: "overlay.panel_figures",
      label: "Main panel contents",
      controlType: "choices",
      options: {
        equity: "Equity", cards: "Cards", hand: "Hand", outs: "Outs", to_call: "To call", pot_odds: "Pot odds", pot: "Pot",
        effective_stack: "Effective stack", bet_share: "Bet as % of the pot", spr: "SPR", m: "M",
      },
    },
  ]],
  ["Hand histories", [
    { key: "histories.folders", label: "Folders", help: "Enter one folder on each line, or leave this empty to use the client's default folders.", controlType: "lines" },
    { key: "histories.mix_sizes", label: "Combine the statistics of all table sizes", controlType: "switch" },
    { key: "histories.mix_kinds", label: "Combine the statistics of cash games, tournaments and play money", controlType: "switch" },
  ]],
  ["Table theme", [
    { key: "profile.skin", label: "Theme", controlType: "choice", options: AUTO_OPTION, profileDirectory: "skins" },
    { key: "profile.deck", label: "Deck", controlType: "choice", options: AUTO_OPTION, profileDirectory: "decks" },
    { key: "profile.layout", label: "Seat layout", controlType: "choice", options: AUTO_OPTION, profileDirectory: "layouts" },
    { key: "profile.numbers", label: "Number format", controlType: "choice", options: { ...AUTO_OPTION, "decimal-point": "1,420.50", "decimal-comma": "1.420,50" } },
  ]],
  ["Keyboard shortcuts", [
    { key: "keys.hide", label: "Hide or show the HUD", help: "Enter a shortcut such as Ctrl+Shift+F9, or “none”.", controlType: "text" },
    { key: "keys.arrange", label: "Arrange the HUD", controlType: "text" },
    { key: "keys.quit", label: "Quit", controlType: "text" },
  ]],
];
