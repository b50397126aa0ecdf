// The Players view: a search by name or note.

import { getJson } from "../api.js";
import { html } from "../dom.js";
import { formatCount, formatNumber } from "../format.js";
import { createPager } from "../pager.js";
import { refreshView } from "../router.js";
import { replaceParams } from "../url-state.js";
import { createEmptyState, createField, createTable } from "../widgets.js";
import { createPlayerLink } from "./hand-list.js";
import { createNoHandsState } from "./no-hands.js";
import { STATISTICS, formatFrequency, formatSample } from "./statistics.js";

/** @typedef {import("./statistics.js").Player} Player */

const LISTED_STATISTIC_KEYS = ["vpip", "pfr", "three_bet", "aggression"];
const NO_MATCH_ADVICE = "Try a part of the name. Only players who were dealt into a hand with you are listed.";

/** @type {import("../widgets.js").Column<Player>[]} */
const COLUMNS = [
  { heading: "Player", renderCell: ({ name }) => createPlayerLink(name) },
  { heading: "Hands", className: "number", renderCell: ({ tables }) => formatNumber(tables.reduce((sum, table) => sum + table.counts.hands, 0)) },
  { heading: "Statistics from", className: "wide-only muted", renderCell: ({ tables }) => (tables[0] ? formatSample(tables[0]) : "") },
  ...STATISTICS.filter(({ key }) => LISTED_STATISTIC_KEYS.includes(key)).map(({ key, label }, index) => ({
    heading: label,
    className: index < 2 ? "number" : "number wide-only",
    /** @param {Player} player */
    renderCell: ({ tables }) => formatFrequency(tables[0]?.counts[key] ?? [0, 0]),
  })),
  { heading: "Note", className: "wide-only", renderCell: ({ note }) => html("span", { class: "name note" }, note) },
];

/** @returns {import("../router.js").View} */
export function createPlayersView() {
  const searchInput = html("input", { id: "find", type: "search", size: 30, autocomplete: "off", spellcheck: "false" });
  searchInput.addEventListener("input", () => {
    replaceParams({ find: searchInput.value, skip: null });
    refreshView();
  });
  const countHeading = html("h2", { role: "status" });
  const list = html("div");
  const pager = createPager();
  const body = html("section", { class: "panel output", hidden: true }, countHeading, list, pager.element);
  const placeholder = html("div", { class: "output" });

  /** @type {import("../router.js").View["update"]} */
  async function update(params, signal) {
    const query = params.get("find") ?? "";
    if (searchInput.value !== query) searchInput.value = query;
    /** @type {{count: number, players: Player[]}} */
    const { count, players } = await getJson("players", params, signal);
    body.hidden = count === 0;
    placeholder.replaceChildren();
    if (count === 0) placeholder.append(query.trim() ? createEmptyState("No player matches", NO_MATCH_ADVICE) : createNoHandsState("No players yet"));
    countHeading.textContent = formatCount(count, "player");
    list.replaceChildren(createTable(COLUMNS, players));
    pager.setRowCount(count);
  }

  const header = html("div", { class: "row spread" }, html("h1", {}, "Players"), createField("Search by name or note", searchInput));
  return { element: html("div", { class: "stack players" }, header, placeholder, body), update };
}
