// The archive of earlier games. The URL hash selects the view: `#chess/games` or `#chess/games/FILE`.

import { requestJson } from "../api.js";
import { find, html } from "../dom.js";
import { showMessages } from "../message.js";
import { Diagram } from "./diagram.js";
import { onMoveTap, showMoves } from "./moves.js";
import { getElement } from "./elements.js";
import { formatNumberedMove, splitMove } from "./view.js";
import { joinFacts, formatPairing } from "./instructions.js";

/**
 * Produced by web/chess/archive.rs.
 * @typedef {Record<"file" | "white" | "black" | "event" | "date" | "result", string>} Tags
 * @typedef {Tags & {plies: number, fault: string | null}} Summary
 * @typedef {Summary & Pick<import("./view.js").GameView, "moves" | "positions">} EarlierGame
 */

const LIST_HASH = "#chess/games";

const diagram = new Diagram(getElement("earlier-diagram"), () => {});
/** @type {EarlierGame | null} */
let game = null;
/** The number of plies that the diagram shows. */
let plies = 0;

async function showCurrentView() {
  const { hash } = location;
  const isOpen = hash.startsWith(LIST_HASH);
  getElement("controls").hidden = isOpen;
  getElement("earlier").hidden = !isOpen;
  if (!isOpen) return;
  const file = hash.slice(LIST_HASH.length + 1);
  game = null;
  showHeading("Earlier games", "", file ? LIST_HASH : "#chess");
  getElement("earlier-game").hidden = getElement("earlier-moves-card").hidden = true;
  getElement("earlier-list").replaceChildren();
  showMessages(getElement("earlier-messages"), []);
  scrollTo(0, 0);
  try {
    const response = await requestJson(file ? `api/chess/games/moves?file=${file}` : "api/chess/games");
    if (hash !== location.hash) return;
    if (file) showGame(response);
    else showList(response);
  } catch (error) {
    if (hash === location.hash && error instanceof Error) showMessages(getElement("earlier-messages"), [[error.message, "error"]]);
  }
}

/**
 * @param {string} title
 * @param {string} details
 * @param {string} back The hash that the Back link opens.
 */
function showHeading(title, details, back) {
  getElement("earlier-title").textContent = title;
  getElement("earlier-details").textContent = details;
  find("#chess-earlier-back", HTMLAnchorElement).href = back;
}

/** @param {Summary} summary */
function formatSummary({ result, plies: count, event, date }) {
  const moves = Math.ceil(count / 2);
  return joinFacts([date.replaceAll(".", "-"), result || "unfinished", `${moves} move${moves === 1 ? "" : "s"}`, event]);
}

/** @param {Summary} summary */
function getDownloadAttributes({ file }) {
  return { href: `api/chess/games/pgn?file=${encodeURIComponent(file)}`, download: file };
}

/** @param {Summary[]} games */
function showList(games) {
  const rows = games.map((summary) => {
    const { file, fault } = summary;
    const lines = [html("strong", {}, fault ? file : formatPairing(summary)), html("span", { class: "hint" }, fault ?? formatSummary(summary))];
    const link = html("a", { class: "open", href: `${LIST_HASH}/${encodeURIComponent(file)}` }, ...lines);
    const save = html("a", { class: "button", "aria-label": `Download ${file}`, ...getDownloadAttributes(summary) }, "PGN");
    return html("li", { class: "step" }, link, save);
  });
  getElement("earlier-list").replaceChildren(...rows);
  showMessages(getElement("earlier-messages"), [[!rows.length && "None yet. A game is listed here once the next is started.", "info"]]);
}

/** @param {EarlierGame} opened */
function showGame(opened) {
  game = opened;
  showHeading(formatPairing(game), formatSummary(game), LIST_HASH);
  showMessages(getElement("earlier-messages"), [[game.fault, "warning"]]);
  Object.assign(getElement("earlier-pgn"), getDownloadAttributes(game));
  getElement("earlier-game").hidden = getElement("earlier-moves-card").hidden = false;
  stepTo(Infinity);
}

/** @param {number} plyCount */
function stepTo(plyCount) {
  if (!game) return;
  plies = Math.max(0, Math.min(plyCount, game.moves.length));
  const move = game.moves[plies - 1];
  const last = move ? splitMove(move.uci) : [];
  diagram.show({ position: game.positions[plies], flipped: false, isInteractive: false, last, suspects: [] });
  getElement("earlier-move").textContent = move ? formatNumberedMove(plies - 1, move) : "Start";
  showMoves(getElement("earlier-moves"), game.moves, plies - 1, "Show");
}

for (const [name, step] of Object.entries({ first: -Infinity, previous: -1, next: 1, last: Infinity })) {
  getElement(`earlier-${name}`).addEventListener("click", () => stepTo(plies + step));
}
onMoveTap(getElement("earlier-moves"), (ply) => stepTo(ply + 1));
addEventListener("hashchange", showCurrentView);
showCurrentView();
