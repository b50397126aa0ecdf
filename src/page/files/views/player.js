// The view of one player: statistics by position, the user's note, and the hands played together.

import { getJson } from "../api.js";
import { html } from "../dom.js";
import { setOptions } from "../filters.js";
import { formatCount, formatNumber } from "../format.js";
import { buildViewUrl, mergeParams, pushParams } from "../url-state.js";
import { createField, createPanel, createTable } from "../widgets.js";
import { createHandList } from "./hand-list.js";
import { createNoteEditor } from "./note-editor.js";
import { STATISTICS, formatFrequency, formatSample } from "./statistics.js";

/** @typedef {import("./statistics.js").TableStatistics} TableStatistics */

const MAX_LISTED_HANDS = 10;
const UNKNOWN_PLAYER_TEXT = "You have no hands with a player of exactly this name. Check the spelling under Players.";

/** @returns {import("../router.js").View} */
export function createPlayerView() {
  const title = html("h1");
  const tableSelect = html("select", { id: "table" });
  tableSelect.addEventListener("change", () => pushParams({ table: tableSelect.value }));
  const tableField = createField("Table type", tableSelect);
  const statisticsContainer = html("div");
  const noteContainer = html("div");
  const handsContainer = html("div");
  const header = html("div", { class: "row spread" }, title, tableField);
  const details = html("div", { class: "player-details" }, statisticsContainer, noteContainer);
  const element = html("div", { class: "stack player output", hidden: true }, header, details, handsContainer);
  /** @type {string | null} */
  let noteEditorPlayerName = null;

  /** @type {import("../router.js").View["update"]} */
  async function update(params, signal) {
    const searchParams = mergeParams({ opponent: params.get("name") });
    /** @type {[import("./statistics.js").Player, import("./hand-list.js").SearchResult]} */
    const [player, sharedHands] = await Promise.all([
      getJson("player", params, signal),
      getJson("hands", mergeParams({ rows: MAX_LISTED_HANDS }, searchParams), signal),
    ]);
    const selectedTable = player.tables.find((table) => formatTableKey(table) === params.get("table")) ?? player.tables.at(0);
    title.textContent = player.name;
    setOptions(tableSelect, player.tables.map((table) => [formatTableKey(table), formatSample(table)]));
    tableSelect.value = selectedTable ? formatTableKey(selectedTable) : "";
    tableField.hidden = handsContainer.hidden = selectedTable === undefined;
    const statistics = selectedTable ? renderStatistics(selectedTable) : html("p", { class: "muted" }, UNKNOWN_PLAYER_TEXT);
    statisticsContainer.replaceChildren(createPanel("Statistics", statistics));
    if (noteEditorPlayerName !== player.name) noteContainer.replaceChildren(createPanel("Note", ...createNoteEditor(player.name, player.note)));
    noteEditorPlayerName = player.name;
    const searchLink = html("a", { class: "button", href: buildViewUrl("hands", searchParams) }, "Search these hands");
    const heading = html("div", { class: "row spread" }, html("h2", {}, `${formatCount(sharedHands.count, "hand")} together`), searchLink);
    handsContainer.replaceChildren(html("section", { class: "panel" }, heading, createHandList(sharedHands.hands, searchParams)));
    element.hidden = false;
  }

  return { element, update };
}

/** @param {TableStatistics} table */
function formatTableKey({ kind, size }) {
  return `${kind}-${size}`;
}

/**
 * Renders a row for each statistic, with a column for all hands and one for each position.
 * @param {TableStatistics} statistics
 */
function renderStatistics({ counts, by_position }) {
  /** @type {[string, import("./statistics.js").Counts][]} */
  const groups = [["All", counts], ...(by_position ?? [])];
  /** @type {import("../widgets.js").Column<(typeof STATISTICS)[number]>[]} */
  const columns = groups.map(([name, group]) => ({
    heading: html("span", {}, name, html("small", {}, formatNumber(group.hands))),
    className: "number",
    renderCell: ({ key }) => html("span", {}, formatFrequency(group[key]), html("small", {}, group[key].map((count) => formatNumber(count)).join("/"))),
  }));
  columns.unshift({
    heading: html("span", {}, "Position", html("small", {}, "Hands")),
    renderCell: ({ label, description }) => html("span", {}, label, html("small", { class: "wide-only" }, description)),
  });
  return createTable(columns, STATISTICS);
}
