// The replayer, which shows one hand step by step. Its URL also contains the search that found the hand.

import { buildViewUrl, mergeParams, parseLocation, pushParams, replaceParams } from "../url-state.js";
import { getJson } from "../api.js";
import { html } from "../dom.js";
import { formatBigBlinds, formatBlinds, formatGame, formatTime, formatMoney, formatNumber, formatPercent, renderSignedAmount } from "../format.js";
import { PAGE_SIZE } from "../pager.js";
import { runAction, createButton, createCards, showToast } from "../widgets.js";
import { renderReplayTable } from "./replay-table.js";
import { createMarkButton } from "./hand-list.js";

/**
 * @typedef {import("./replay-table.js").Hand} Hand
 * @typedef {import("./replay-table.js").Step} Step
 */

const MAX_STUDY_PLAYERS = 6;
/** Indexed by the number of board cards. */
const STREETS = ["Preflop", "", "", "Flop", "Turn", "River"];
const SHORTCUT_HELP = "← → step · Home, End · P, N previous and next hand · M mark · H hide cards · B big blinds";

/**
 * @param {AbortSignal} unmountSignal
 * @returns {import("../router.js").View}
 */
export function createReplayerView(unmountSignal) {
  /** @type {Hand | null} */
  let hand = null;
  let stepIndex = 0;

  const backLink = html("a", { class: "button" }, "‹ Hands");
  const title = html("h1");
  const handDetails = html("p", { class: "muted hand-details" });
  const handButtons = [createButton("Previous hand", () => openAdjacentHand(-1)), createButton("Next hand", () => openAdjacentHand(1))];
  const table = html("div");
  const odds = html("p", { class: "odds", role: "status" });
  const log = html("ol", { class: "log" });
  const historyText = html("pre");
  const stepButtonsByKey = {
    Home: createButton("«", () => showStep(0), { "aria-label": "First step", id: "first" }),
    ArrowLeft: createButton("‹ Back", () => showStep(stepIndex - 1), { id: "step-back" }),
    ArrowRight: createButton("Step ›", () => showStep(stepIndex + 1), { id: "step", class: "primary" }),
    End: createButton("»", () => showStep(Infinity), { "aria-label": "Last step", id: "last" }),
  };
  const hideCardsButton = createButton("Hide cards", () => toggleParam("hidden"), { id: "hide" });
  const bigBlindsButton = createButton("Big blinds", () => toggleParam("in_bb"), { id: "in-bb" });
  const markContainer = html("span");
  const studyLink = html("a", { class: "button", id: "to-study" }, "Open in Study");
  const copyButton = createButton("Copy text", copyText, { id: "copy" });

  const controls = html("div", { class: "row steppers" }, ...Object.values(stepButtonsByKey));
  const tablePanel = html("section", { class: "panel" }, table, odds, controls, html("p", { class: "hint wide-only shortcuts" }, SHORTCUT_HELP));
  const tools = html("div", { class: "row" }, markContainer, copyButton, studyLink, hideCardsButton, bigBlindsButton);
  const sidebar = html("section", { class: "panel sidebar" }, tools, log);
  const historyDetails = html("details", { class: "panel" }, html("summary", {}, "Hand history"), historyText);
  const heading = html("div", { class: "output" }, title, handDetails);
  const header = html("div", { class: "row spread" }, heading, html("div", { class: "row" }, backLink, ...handButtons));
  const body = html("div", { class: "stack output", hidden: true }, html("div", { class: "replay" }, tablePanel, sidebar), historyDetails);

  /** @param {number} amount */
  function formatAmount(amount) {
    if (hand === null) return "";
    const { big_blind, game } = hand.outline;
    return parseLocation().params.has("in_bb") ? formatBigBlinds(amount / big_blind) : formatMoney(amount, game);
  }

  /** @param {number} requestedIndex */
  function showStep(requestedIndex) {
    if (hand === null) return;
    stepIndex = Math.max(0, Math.min(requestedIndex, hand.steps.length - 1));
    replaceParams({ step: stepIndex || null });
    const step = hand.steps[stepIndex];
    const { params } = parseLocation();
    const revealsCards = !params.has("hidden");
    table.replaceChildren(renderReplayTable(hand, step, { formatAmount, revealsCards }));
    odds.replaceChildren(...renderStatus(hand, step, formatAmount));
    studyLink.href = buildStudyUrl(hand, step, revealsCards);
    hideCardsButton.ariaPressed = String(!revealsCards);
    bigBlindsButton.ariaPressed = String(params.has("in_bb"));
    for (const [index, line] of [...log.querySelectorAll("li")].entries()) {
      line.ariaCurrent = index === stepIndex ? "step" : null;
      line.classList.toggle("future", index > stepIndex);
      line.classList.toggle("concealed", index > stepIndex && !revealsCards);
      if (index === stepIndex) log.scrollTop = line.offsetTop - log.clientHeight / 2;
    }
  }

  function showActionLog() {
    const loadedHand = hand;
    if (loadedHand === null) return;
    const lines = loadedHand.steps.map((step, index) => {
      // Not a tab stop, since the arrow keys reach every step.
      const line = createButton("", () => showStep(index), { tabindex: -1 });
      line.append(...renderLogEntry(loadedHand, step, formatAmount));
      return html("li", { class: step.event.kind }, line);
    });
    log.replaceChildren(...lines);
  }

  /** @param {string} key */
  function toggleParam(key) {
    replaceParams({ [key]: parseLocation().params.has(key) ? null : 1 });
    showActionLog();
    showStep(stepIndex);
  }

  /** @param {number} direction */
  async function openAdjacentHand(direction) {
    const { params } = parseLocation();
    if (!params.has("at")) return;
    const handIndex = Number(params.get("at"));
    /** @type {(skip: number, rows: number) => Promise<import("./hand-list.js").SearchResult>} */
    const searchHands = (skip, rows) => getJson("hands", mergeParams({ skip, rows }, params), unmountSignal);
    // Imports and mark changes shift the indices, so search for this hand around its previous index.
    const start = Math.max(0, handIndex - PAGE_SIZE / 2);
    const { hands } = await searchHands(start, PAGE_SIZE);
    const foundIndex = hands.findIndex(({ id }) => id === params.get("id"));
    const index = foundIndex >= 0 ? foundIndex + direction : handIndex - start + Math.min(direction, 0);
    const adjacentHand = hands[index] ?? (start + index >= 0 ? (await searchHands(start + index, 1)).hands[0] : undefined);
    if (adjacentHand) pushParams({ id: adjacentHand.id, at: start + index, step: null });
    else showToast(`This is the ${direction < 0 ? "first" : "last"} hand of the search.`);
  }

  async function copyText() {
    await navigator.clipboard.writeText(hand?.text ?? "").catch(() => {
      historyDetails.open = true;
      getSelection()?.selectAllChildren(historyText);
      throw new Error("the browser blocked the clipboard. The text is selected below, so that you can copy it");
    });
    showToast("The hand's text is copied.");
  }

  /** @param {KeyboardEvent} event */
  function handleKeyDown(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || body.hidden) return;
    const buttonsByLetter = { p: handButtons[0], n: handButtons[1], m: markContainer.querySelector("button"), h: hideCardsButton, b: bigBlindsButton };
    /** @type {Record<string, HTMLElement | null>} */
    const keys = { ...stepButtonsByKey, ...buttonsByLetter };
    const target = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (!target) return;
    event.preventDefault();
    runAction(() => target.click());
  }
  addEventListener("keydown", handleKeyDown, { signal: unmountSignal });

  /** @type {import("../router.js").View["update"]} */
  async function update(params, signal) {
    const handIndex = Number(params.get("at")) || 0;
    const clearedHandParams = { id: null, at: null, step: null, hidden: null, in_bb: null };
    backLink.href = buildViewUrl("hands", mergeParams({ ...clearedHandParams, skip: handIndex - (handIndex % PAGE_SIZE) || null }, params));
    handButtons.forEach((handButton) => (handButton.hidden = !params.has("at")));
    // Until the new hand has loaded, shortcuts must not act on the previous one.
    hand = null;
    markContainer.replaceChildren();
    /** @type {Hand} */
    const response = await getJson("hand", mergeParams({ id: params.get("id") }), signal);
    const { outline } = (hand = response);
    title.textContent = `Hand #${outline.id}`;
    handDetails.textContent = [formatTime(outline.time), outline.table, formatBlinds(outline, outline.game), formatGame(outline.game)].join(" · ");
    historyText.textContent = response.text;
    markContainer.append(createMarkButton(outline, " Mark"));
    body.hidden = false;
    showActionLog();
    showStep(Math.trunc(Number(params.get("step"))) || 0);
  }

  return { element: html("div", { class: "stack replayer" }, header, body), update };
}

/**
 * Renders one entry of the action log.
 * @param {Hand} hand
 * @param {Step} step
 * @param {(amount: number) => string} formatAmount
 * @returns {(Node | string)[]}
 */
function renderLogEntry(hand, { event, board }, formatAmount) {
  if (event.kind !== "action") return event.kind === "end" ? ["Result"] : [STREETS[board.length], createCards(board)];
  const { name, position } = hand.players[event.player];
  const amount = event.amount === null ? "" : ` ${formatAmount(event.amount)}`;
  return [
    html("span", { class: "muted position" }, position),
    html("span", { class: event.player === hand.hero ? "name hero" : "name" }, name),
    html("span", { class: event.amount === null ? "muted" : "" }, event.verb + amount + (event.is_all_in ? ", all in" : "")),
  ];
}

/**
 * Renders the pot odds of the player to act, or the outcome at the last step.
 * @param {Hand} hand
 * @param {Step} step
 * @param {(amount: number) => string} formatAmount
 * @returns {(Node | string)[]}
 */
function renderStatus(hand, { event, turn }, formatAmount) {
  if (event.kind === "end") return renderOutcome(hand, formatAmount);
  if (turn === null) return [];
  const name = html("b", {}, hand.players[turn.player].name);
  if (turn.required_equity === null) return [name, " is to act."];
  const ratio = `${formatNumber(1 / turn.required_equity - 1, 1)} to 1`;
  const requiredEquity = html("b", {}, formatPercent(turn.required_equity));
  return [name, ` has ${formatAmount(turn.to_call)} to call. Pot odds are ${ratio}, which needs `, requiredEquity, " equity."];
}

/**
 * @param {Hand} hand
 * @param {(amount: number) => string} formatAmount
 */
function renderOutcome({ players, rake, outline, expected_net }, formatAmount) {
  /** @type {(Node | string)[]} */
  const parts = [];
  for (const { name, collected, cash_out } of players) {
    if (collected > 0) parts.push(html("b", {}, name), ` collects ${formatAmount(collected)}. `);
    if (cash_out !== null) parts.push(html("b", {}, name), ` cashes out for ${formatAmount(cash_out)}. `);
  }
  if (rake > 0) parts.push(`Rake ${formatAmount(rake)}. `);
  if (outline.net !== null) parts.push("Your result: ", renderSignedAmount(formatAmount(outline.net)));
  if (expected_net !== null) parts.push(", all-in EV ", renderSignedAmount(formatAmount(expected_net)));
  return parts;
}

/**
 * Builds the Study URL for the players still in the hand: the hero first, then those with known cards.
 * @param {Hand} hand
 * @param {Step} step
 * @param {boolean} revealsCards
 */
function buildStudyUrl(hand, step, revealsCards) {
  const knownCards = hand.players.map((player, index) => (revealsCards || index === hand.hero ? player.cards?.join("") : undefined));
  const indices = [...hand.players.keys()];
  /** @param {number} index */
  const getSortRank = (index) => (index === hand.hero ? 0 : knownCards[index] ? 1 : 2);
  const activeIndices = indices.filter((index) => !step.players[index].has_folded).sort((left, right) => getSortRank(left) - getSortRank(right));
  const ranges = activeIndices.slice(0, MAX_STUDY_PLAYERS).map((index) => knownCards[index] ?? "random");
  if (ranges.length < 2) ranges.push("random");
  const dead = indices.map((index) => (step.players[index].has_folded && knownCards[index]) || "").join("");
  const params = new URLSearchParams(ranges.map((range) => ["range", range]));
  return buildViewUrl("study", mergeParams({ board: step.board.join(""), dead }, params));
}
