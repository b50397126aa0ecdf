// A grid of the 52 cards, for picking the board or the dead cards.

import { html } from "../../dom.js";
import { createButton, createCard } from "../../widgets.js";
import { RANKS, getNavigationTarget } from "./grid-navigation.js";
import { FULL_BOARD_SIZE, pushSpot, readSpot } from "./spot.js";

/** @typedef {"board" | "dead"} CardList */

const SUITS = "shdc";
const SUIT_SYMBOLS = "♠♥♦♣";
const CARDS = [...SUITS].flatMap((suit) => [...RANKS].map((rank) => rank + suit));
/** Matches one card as typed, with an optional variation selector and the separator that follows. */
const CARD_PATTERN = /(10|[2-9TJQKA])\s*([shdc♠♥♦♣])[\uFE0E-\uFE0F]?[\s,]*/giu;

/**
 * @param {string} rank
 * @param {string} suit
 */
function normaliseCard(rank, suit) {
  return rank.replace("10", "T").toUpperCase() + (SUITS[SUIT_SYMBOLS.indexOf(suit)] ?? suit.toLowerCase());
}

/**
 * Returns the valid cards in the input's current text, ignoring any that are mistyped.
 * @param {CardList} list
 */
function readCards(list) {
  return [...readSpot()[list].matchAll(CARD_PATTERN)].map(([, rank, suit]) => normaliseCard(rank, suit));
}

export class CardPicker {
  #buttons = CARDS.map((card) => createButton(createCard(card), () => this.#toggleCard(card), { "data-card": card, tabindex: -1 }));
  /** @type {string[]} The cards of the players whose range is a single hand. */
  #holeCards = [];
  /** @type {CardList | null} Null while the picker is closed. */
  #activeList = null;
  toggleButtons = { board: this.#createToggleButton("board", "Pick the board"), dead: this.#createToggleButton("dead", "Pick dead cards") };
  element = html("div", { class: "deck", role: "group" }, ...this.#buttons);

  constructor() {
    this.#buttons[0].tabIndex = 0;
    this.#buttons.forEach((button, index) => {
      button.addEventListener("focus", () => this.#buttons.forEach((candidate) => (candidate.tabIndex = candidate === button ? 0 : -1)));
      button.addEventListener("keydown", (event) => {
        if (event.key === "Escape") this.#closePicker();
        else this.#buttons[getNavigationTarget(event, index, SUITS.length) ?? index].focus();
      });
    });
    this.#updateButtons();
  }

  /** @param {import("./spot.js").Description} description */
  showDescription({ players }) {
    const singleHandRanges = players.map((range) => Object.keys(range.weights)).filter((hands) => hands.length === 1);
    this.#holeCards = singleHandRanges.flatMap(([hand]) => [hand.slice(0, 2), hand.slice(2)]);
    this.#updateButtons();
  }

  /**
   * @param {CardList} list
   * @param {string} label
   */
  #createToggleButton(list, label) {
    const openPicker = () => {
      this.#activeList = list;
      this.element.ariaLabel = label;
      this.#updateButtons();
      this.#buttons.find((button) => button.tabIndex === 0)?.focus();
    };
    return createButton("Pick", () => (this.#activeList === list ? this.#closePicker() : openPicker()), { class: `pick-${list}`, "aria-label": label });
  }

  #closePicker() {
    if (this.#activeList) this.toggleButtons[this.#activeList].focus();
    this.#activeList = null;
    this.#updateButtons();
  }

  /**
   * Returns the cards that are in `list` or can be added to it.
   * @param {CardList} list
   */
  #listEnabledCards(list) {
    const selectedCards = readCards(list);
    if (list === "board" && selectedCards.length >= FULL_BOARD_SIZE) return selectedCards;
    const usedCards = [...readCards("board"), ...readCards("dead"), ...this.#holeCards];
    return CARDS.filter((card) => selectedCards.includes(card) || !usedCards.includes(card));
  }

  /**
   * Adds or removes `card`, and keeps the rest of the text as it was typed.
   * @param {string} card
   */
  #toggleCard(card) {
    const list = this.#activeList;
    if (list === null || !this.#listEnabledCards(list).includes(card)) return;
    const text = readSpot()[list];
    const textWithoutCard = text.replace(CARD_PATTERN, (match, rank, suit) => (normaliseCard(rank, suit) === card ? "" : match));
    pushSpot({ [list]: (textWithoutCard === text ? `${text.trim()} ${card}` : textWithoutCard).trim() });
    this.#updateButtons();
  }

  #updateButtons() {
    const list = this.#activeList;
    this.element.hidden = list === null;
    for (const [name, button] of Object.entries(this.toggleButtons)) button.ariaExpanded = String(name === list);
    if (list === null) return;
    const selectedCards = readCards(list);
    const enabledCards = this.#listEnabledCards(list);
    CARDS.forEach((card, index) => {
      this.#buttons[index].ariaPressed = String(selectedCards.includes(card));
      // Unlike `disabled`, this keeps the button reachable with the arrow keys.
      this.#buttons[index].ariaDisabled = String(!enabledCards.includes(card));
    });
  }
}
