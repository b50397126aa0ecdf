// Formats numbers, games and times for display. A `game` is an ID such as `cash-USD` or `tournament`.

import { html } from "./dom.js";

/** @type {Record<string, string>} */
const CURRENCY_SYMBOLS = { USD: "$", EUR: "€", GBP: "£", CNY: "¥", INR: "₹", CAD: "C$" };
/** @type {Record<string, string>} */
const GAME_KIND_LABELS = {
  cash: "Cash",
  tournament: "Tournament chips",
  "play-money": "Play money",
  "play-money-tournament": "Play-money tournament chips",
};
/** Indexed by the number of decimals. */
const NUMBER_FORMATS = [0, 1, 2].map(
  (decimals) => new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals }),
);

/** @param {string} game */
function parseGame(game) {
  const [, kind = game, currency = ""] = /^(.*)-([A-Z]{3})$/.exec(game) ?? [];
  return { kind, currency };
}

/** @param {string} game */
export function formatGame(game) {
  const { kind, currency } = parseGame(game);
  return (GAME_KIND_LABELS[kind] ?? kind) + (currency && `, ${currency}`);
}

/**
 * Returns the game's currency code, or "Chips".
 * @param {string} game
 */
export function getUnitName(game) {
  return parseGame(game).currency || "Chips";
}

/**
 * @param {number} value
 * @param {0 | 1 | 2} decimals
 * @param {string} currencySymbol Inserted between the minus sign and the digits.
 */
export function formatNumber(value, decimals = 0, currencySymbol = "") {
  const digits = NUMBER_FORMATS[decimals].format(Math.abs(value));
  return (value < 0 && /[1-9]/.test(digits) ? "−" : "") + currencySymbol + digits;
}

/**
 * @param {number} value
 * @param {string} game
 */
export function formatMoney(value, game) {
  const { currency } = parseGame(game);
  return formatNumber(value, currency || !Number.isInteger(value) ? 2 : 0, CURRENCY_SYMBOLS[currency]);
}

/** @param {number} value */
export function formatBigBlinds(value) {
  return `${formatNumber(value, 1)} bb`;
}

/**
 * @param {{small_blind: number, big_blind: number}} stakes
 * @param {string} game
 */
export function formatBlinds(stakes, game) {
  return `${formatMoney(stakes.small_blind, game)}/${formatMoney(stakes.big_blind, game)}`;
}

/**
 * Renders a formatted amount in green with a plus sign if it is positive, and in red if negative.
 * @param {string} text
 */
export function renderSignedAmount(text) {
  if (text.startsWith("−")) return html("span", { class: "negative" }, text);
  return /[1-9]/.test(text) ? html("span", { class: "positive" }, `+${text}`) : html("span", { class: "muted" }, text);
}

/** @param {number} fraction From 0 to 1. */
export function formatPercent(fraction) {
  return `${formatNumber(100 * fraction, 1)}%`;
}

/**
 * Returns a text such as "1 hand" or "2 hands".
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} time An instant such as `2024-03-09 21:05:00+01:00`. */
export function parseTime(time) {
  return new Date(time.replace(" ", "T"));
}

/**
 * Returns `YYYY-MM-DD HH:MM` in the user's time zone, or `time` unchanged if it is invalid.
 * @param {string} time
 */
export function formatTime(time) {
  const instant = parseTime(time);
  if (Number.isNaN(instant.getTime())) return time;
  const localTime = new Date(instant.getTime() - 60_000 * instant.getTimezoneOffset());
  return localTime.toISOString().slice(0, 16).replace("T", " ");
}
