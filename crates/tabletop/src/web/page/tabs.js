// One tab per game. The URL hash, as in `#qwirkle`, stores the selected tab.

import { find } from "./dom.js";

const GAMES = ["chess", "qwirkle"];

function getSelectedGame() {
  return GAMES.find((game) => `#${game}` === location.hash.toLowerCase()) ?? GAMES[0];
}

function showSelectedGame() {
  for (const game of GAMES) {
    const isOpen = game === getSelectedGame();
    const tab = find(`#${game}-tab`, HTMLButtonElement);
    tab.setAttribute("aria-selected", String(isOpen));
    tab.tabIndex = isOpen ? 0 : -1;
    find(`#${game}-panel`, HTMLElement).hidden = !isOpen;
  }
}

/** @param {string} game */
function selectGame(game) {
  location.hash = game;
  showSelectedGame();
  find(`#${game}-tab`, HTMLButtonElement).focus();
}

for (const [index, game] of GAMES.entries()) {
  const tab = find(`#${game}-tab`, HTMLButtonElement);
  tab.addEventListener("click", () => selectGame(game));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: GAMES.length - 1 }[key];
    if (step) selectGame(GAMES[(index + step) % GAMES.length]);
  });
}
addEventListener("hashchange", () => {
  // A modal dialog in a hidden panel would block the whole page.
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  showSelectedGame();
});
showSelectedGame();
