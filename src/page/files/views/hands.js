// The Hands view: search, sorting and export.

import { getJson } from "../api.js";
import { html } from "../dom.js";
import { createFilterForm, listGameOptions, listUnitOptions, setOptions } from "../filters.js";
import { formatCount, getUnitName } from "../format.js";
import { createPager } from "../pager.js";
import { buildUpdatedUrl, buildViewUrl, mergeParams, parseLocation } from "../url-state.js";
import { createDynamicLink, createEmptyState, createField } from "../widgets.js";
import { createHandList } from "./hand-list.js";
import { createNoHandsState } from "./no-hands.js";

/** @typedef {import("./hand-list.js").HandColumn} HandColumn */

const POSITIONS = ["UTG", "UTG+1", "UTG+2", "MP", "LJ", "HJ", "CO", "BTN", "SB", "BB"];
const EXPORT_FORMAT_LABELS = { text: "Text", phh: "PHH", csv: "CSV" };
/** The first click on any other column sorts in descending order. */
const ASCENDING_SORT_KEYS = ["position", "opponent"];
/** URL parameters that do not filter the hands. */
const DISPLAY_PARAMS = ["sort", "ascending", "unit", "skip"];

/** @returns {import("../router.js").View} */
export function createHandsView() {
  const [gameSelect, unitSelect, positionSelect] = ["game", "unit", "position"].map((name) => html("select", { name }));
  setOptions(positionSelect, [["", "Any"], ...POSITIONS.map((name) => /** @type {[string, string]} */ ([name, name]))]);
  const nameSuggestions = html("datalist", { id: "names" });
  const opponentInput = html("input", { name: "opponent", list: "names", size: 14, autocomplete: "off" });
  opponentInput.addEventListener("input", () => suggestNames(nameSuggestions, opponentInput));
  const potLabel = html("span");
  const resultLabel = html("span");
  const form = createFilterForm(
    createField("Your cards", html("input", { name: "cards", placeholder: "AKs, QQ+, 7h6h", size: 14, spellcheck: "false" })),
    createField("Position", positionSelect),
    createField("Opponent", opponentInput),
    createBoundsField(potLabel, "pot"),
    createBoundsField(resultLabel, "result"),
    createField("Game", gameSelect),
    createField("Unit", unitSelect),
    createField("From", html("input", { name: "from", type: "date" })),
    createField("To", html("input", { name: "to", type: "date" })),
    html("label", { class: "row checkbox-label" }, html("input", { name: "marked", type: "checkbox" }), "Marked"),
    html("a", { class: "button", href: buildViewUrl("hands") }, "Clear"),
    nameSuggestions,
  );
  const countHeading = html("h2", { role: "status" });
  const exportRow = html("div", { class: "row exports" }, html("span", { class: "muted" }, "Export these hands as"), ...createExportLinks());
  const list = html("div");
  const pager = createPager();
  const placeholder = html("div", { class: "output" });
  const header = html("div", { class: "row spread" }, countHeading, exportRow);
  const body = html("section", { class: "panel output", hidden: true }, header, list, pager.element);

  /** @type {import("../router.js").View["update"]} */
  async function update(params, signal) {
    const game = params.get("game");
    const isInMoney = game !== null && params.get("unit") === "money";
    setOptions(unitSelect, listUnitOptions(game ?? "")).disabled = game === null;
    unitSelect.title = game === null ? "Choose one game to see amounts in money." : "";
    potLabel.textContent = `Pot, ${isInMoney ? getUnitName(game) : "bb"}`;
    resultLabel.textContent = `Result, ${isInMoney ? getUnitName(game) : "bb"}`;
    form.showParams(params);
    unitSelect.value = isInMoney ? "money" : "bb";

    /** @type {import("./hand-list.js").SearchResult} */
    const { count, hands, games } = await getJson("hands", params, signal);
    setOptions(gameSelect, [["", "All games"], ...listGameOptions(games, game)]).value = game ?? "";
    const isFiltered = [...params.keys()].some((key) => !DISPLAY_PARAMS.includes(key));
    body.hidden = count === 0;
    form.element.hidden = count === 0 && !isFiltered;
    placeholder.replaceChildren(...(count === 0 ? [isFiltered ? createNoMatchState() : createNoHandsState("No hands yet")] : []));
    countHeading.textContent = formatCount(count, "hand");
    const focusedSortLinkId = list.querySelector("th a:focus")?.id;
    list.replaceChildren(createHandList(hands, params, (column) => addSortLink(column, params)));
    if (focusedSortLinkId) document.getElementById(focusedSortLinkId)?.focus();
    pager.setRowCount(count);
  }

  return { element: html("div", { class: "stack hands" }, html("h1", {}, "Hands"), form.element, placeholder, body), update };
}

/**
 * Creates the inputs for the parameters `min_NAME` and `max_NAME`.
 * @param {HTMLElement} label
 * @param {string} name
 */
function createBoundsField(label, name) {
  const inputs = ["min", "max"].map((bound) =>
    html("input", { name: `${bound}_${name}`, type: "number", step: "any", placeholder: bound, "aria-label": `${bound} ${name}` }),
  );
  return html("div", { class: "field" }, label, html("div", { class: "bounds" }, ...inputs));
}

/**
 * @param {HTMLElement} datalist
 * @param {HTMLInputElement} input
 */
async function suggestNames(datalist, input) {
  const query = input.value;
  /** @type {{players: {name: string}[]} | null} A failure is ignored, since the search reports it too. */
  const response = await getJson("players", mergeParams({ find: query })).catch(() => null);
  if (response === null || query !== input.value) return;
  datalist.replaceChildren(...response.players.map(({ name }) => html("option", { value: name })));
}

/**
 * @param {HandColumn} column
 * @param {URLSearchParams} params
 * @returns {HandColumn}
 */
function addSortLink(column, params) {
  const { sortKey } = column;
  if (sortKey === undefined) return column;
  const isSorted = (params.get("sort") ?? "time") === sortKey;
  const isAscending = params.has("ascending");
  const ascending = (isSorted ? !isAscending : ASCENDING_SORT_KEYS.includes(sortKey)) ? 1 : null;
  const heading = createDynamicLink(column.heading, () => buildUpdatedUrl({ sort: sortKey, ascending, skip: null }), { id: `sort-${sortKey}` });
  return { ...column, heading, sortDirection: isSorted ? (isAscending ? "ascending" : "descending") : undefined };
}

function createExportLinks() {
  return Object.entries(EXPORT_FORMAT_LABELS).map(([format, label]) =>
    createDynamicLink(label, () => `/api/export?${mergeParams({ format }, parseLocation().params)}`, { class: "button", download: true }),
  );
}

function createNoMatchState() {
  const link = html("a", { class: "button", href: buildViewUrl("hands") }, "Clear the search");
  return createEmptyState("No hand matches", "Try removing a filter. An opponent's name must be typed in full.", link);
}
