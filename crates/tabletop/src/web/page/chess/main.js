// The chess tab's event handlers.

import { find, html } from "../dom.js";
import { setUpPhotoDrop, setUpPhotoInput } from "../photo.js";
import { getCameraState, captureFrame, clearCameraError, setUpCamera } from "./camera.js";
import { Diagram } from "./diagram.js";
import { GameClient } from "./game.js";
import { HandsFree } from "./hands-free.js";
import { onMoveTap } from "./moves.js";
import { getElement } from "./elements.js";
import { askDetails, askNewGame, askOutcome, askPromotion, askUndoTakeBack } from "./dialogs.js";
import { render, renderMessages, buildDiagramState } from "./render.js";
import { PhotoView } from "./photo-view.js";
import { findFirstUncertainPly } from "./view.js";

/** @typedef {import("./view.js").GameView} GameView */
/** @typedef {import("./view.js").PhotoKind} PhotoKind */
/** @typedef {import("./render.js").Mode} Mode */

const DEFAULT_MODE = { correcting: null, relocating: false, tapping: false };
/** @type {Mode} */
const mode = { ...DEFAULT_MODE, flipped: false, handsFree: false };
let isAskingPromotion = false;

const players = find("#chess-players", HTMLSelectElement);
const level = find("#chess-level", HTMLSelectElement);
const typed = find("#chess-typed", HTMLInputElement);

const game = new GameClient((before) => {
  const { view } = game;
  if (!view) return setMode({});
  if (!before) showOpponent(view.begun || !restoreChoices() ? view.opponent : null);
  if (view.revision !== before?.revision) mode.correcting = null;
  if (view.photo?.id !== before?.photo?.id) mode.tapping = false;
  if (!view.begun) mode.relocating = false;
  setMode({});
  askPromotionIfOpen();
});

const diagram = new Diagram(getElement("diagram"), async (squares, promotes) => {
  const piece = promotes ? await askPromotion(squares.slice(2)) : "";
  if (piece || !promotes) enterMove(squares + piece);
});

const photoView = new PhotoView(getElement("photo"), findBoard);
const handsFree = new HandsFree(game, sendHandsFreePhoto, () => setMode({}));

/** @param {Partial<Mode>} changes */
function setMode(changes) {
  Object.assign(mode, changes, { handsFree: handsFree.isOn });
  getElement("hands-free").setAttribute("aria-pressed", String(mode.handsFree));
  const { view } = game;
  if (view) {
    render(view, mode);
    diagram.show(buildDiagramState(view, mode));
    if (view.photo) photoView.show(view.photo, view.suspects, mode.tapping);
  }
  renderMessages(view, mode, [...game.messages, [getCameraState().error, "error"]]);
}

/**
 * Switches to another task, and clears the previous task's message.
 * @param {Partial<Mode>} changes
 */
function switchTask(changes) {
  Object.assign(mode, DEFAULT_MODE, changes);
  game.showNote("");
}

/** @param {import("./view.js").Opponent | null} opponent */
function showOpponent(opponent) {
  if (opponent) {
    players.value = opponent.plays_white ? "black" : "white";
    level.value = String(opponent.level);
  }
  getElement("level-field").hidden = players.value === "people";
}

/** Restores the opponent settings. The server receives them only when the game starts. */
function restoreChoices() {
  const stored = [players, level].filter((choice) => sessionStorage.getItem(choice.id));
  for (const choice of stored) choice.value = sessionStorage.getItem(choice.id) ?? "";
  return stored.length > 0;
}

/** @param {"begin" | "begin_by_hand"} action */
function beginGame(action) {
  clearCameraError();
  const today = new Date();
  const engine = { plays_white: players.value === "black", level: Number(level.value) };
  return game.sendAction(action, {
    date: [today.getFullYear(), today.getMonth() + 1, today.getDate()],
    opponent: players.value === "people" ? null : engine,
  });
}

/** @param {string} text */
function enterMove(text) {
  const ply = mode.correcting;
  return ply === null ? game.sendAction("enter", { text }) : game.sendAction("correct", { ply, text });
}

/** @param {import("./view.js").Point[] | null} corners */
async function findBoard(corners) {
  setMode({ tapping: false });
  if (await game.sendAction("find_board", { corners })) setMode(DEFAULT_MODE);
}

/**
 * @param {PhotoKind} subject
 * @param {() => Blob | Promise<Blob>} takePhoto
 */
async function sendPhoto(subject, takePhoto) {
  clearCameraError();
  if (await game.sendPhoto(subject, takePhoto)) setMode(DEFAULT_MODE);
}

/** Sends a hands-free photo, unless the game or the player is not ready for a move. */
async function sendHandsFreePhoto() {
  const isReady = () => {
    const { view } = game;
    const isOccupied = game.isBusy || mode.correcting !== null || mode.relocating || document.querySelector("dialog[open]");
    const isEngineThinking = view?.engine_due && !view.engine_fault;
    return view?.begun && view.calibrated && !view.over && !isEngineThinking && !isOccupied && game.isReachable;
  };
  // Refresh first: another page may have changed the game, and nobody would retry after a conflict.
  if (isReady()) await game.refresh();
  if (!isReady()) return false;
  await game.sendPhoto("move", captureFrame, "stillness");
  return game.isReachable;
}

/** Asks for a pending promotion's piece, which a photo cannot show. */
async function askPromotionIfOpen() {
  const { view } = game;
  if (isAskingPromotion || !view || view.promotion === null) return;
  isAskingPromotion = true;
  const squares = view.moves[view.promotion].uci.slice(0, 4);
  const answer = await askPromotion(squares.slice(2), { value: "back", label: "Take the move back" });
  // Another page may have answered meanwhile.
  if (answer && game.view?.promotion === view.promotion) {
    await (answer === "back" ? takeBack() : game.sendAction("correct", { ply: view.promotion, text: squares + answer }));
  }
  isAskingPromotion = false;
  await askPromotionIfOpen();
}

async function takeBack() {
  const isInPlay = (await game.sendAction("take_back")) && game.view?.begun;
  if (isInPlay && game.view?.calibrated) game.showNote("Put the pieces as the diagram shows them.");
}

/**
 * Registers a click handler that ignores the second click of a double click.
 * @param {HTMLElement} button
 * @param {(view: GameView) => unknown} handler
 */
function onPress(button, handler) {
  button.addEventListener("click", ({ detail }) => detail < 2 && game.view && handler(game.view));
}

/** @type {Record<string, (view: GameView) => unknown>} */
const BUTTONS = {
  "forget-empty": () => game.sendAction("forget_empty"),
  swap: () => game.sendAction("swap_sides"),
  corners: () => switchTask({ relocating: mode.relocating, tapping: !mode.tapping }),
  refind: () => findBoard(null),
  begin: () => beginGame("begin"),
  "begin-by-hand": () => beginGame("begin_by_hand"),
  reply: ({ reply }) => reply && enterMove(reply.uci),
  retry: () => game.requestEngineMove(),
  "take-back": takeBack,
  "take-back-to": ({ earlier_ply }) => game.sendAction("take_back_to", { plies: earlier_ply }),
  undo: () => game.sendAction("undo_take_back"),
  "undo-earlier": async () => (await askUndoTakeBack()) && game.sendAction("undo_take_back"),
  "new-from-photo": () => game.sendAction("new_game_from_photo"),
  correct: (view) => switchTask({ correcting: view.engine_waits ? findFirstUncertainPly(view) : view.moves.length - 1 }),
  confirm: (view) => {
    const ply = mode.correcting ?? findFirstUncertainPly(view);
    return game.sendAction("correct", { ply, text: view.moves[ply].uci });
  },
  moved: () => switchTask({ relocating: true }),
  cancel: () => switchTask({}),
  describe: async (view) => {
    const details = await askDetails(view);
    if (!details) return;
    // Refresh first, so that another page's changes do not reject the names.
    await game.refresh();
    await game.sendAction("describe", { details });
  },
  flip: () => setMode({ flipped: !mode.flipped }),
  end: async () => {
    const outcome = await askOutcome();
    if (outcome) await game.sendAction("end", { outcome });
  },
  new: async ({ moves }) => (!moves.length || (await askNewGame())) && game.sendAction("new_game"),
};

// On a touch screen, the file button is shown next to the camera button.
const isTouchScreen = matchMedia("(pointer: coarse)").matches;
const chooseLabel = isTouchScreen ? "From a file" : "Choose photo";
/** @type {[PhotoKind, string, string][]} Each subject's labels: with a camera, and for a file. */
const PHOTOS = [
  ["empty", "Take photo", chooseLabel],
  ["start", "Take photo", chooseLabel],
  ["move", "Done", isTouchScreen ? chooseLabel : "Done: choose photo"],
  ["position", "Take photo", chooseLabel],
];

for (const [name, handler] of Object.entries(BUTTONS)) onPress(getElement(name), handler);

for (const [subject, take, choose] of PHOTOS) {
  setUpPhotoInput(getElement(subject), (photo) => sendPhoto(subject, () => photo), { take, choose });
  const shutter = html("button", { class: "shutter" }, take);
  onPress(shutter, () => sendPhoto(subject, captureFrame));
  getElement(subject).prepend(shutter);
  getElement(subject).classList.toggle("primary", subject !== "empty");
}

setUpPhotoDrop(getElement("controls"), (photo) => {
  const inPlay = mode.relocating ? "position" : "move";
  sendPhoto(game.view?.begun ? inPlay : "start", () => photo);
});

getElement("by-hand").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await enterMove(typed.value)) typed.value = "";
});
typed.addEventListener("input", () => game.showNote(""));
onMoveTap(getElement("moves"), (ply) => switchTask({ correcting: ply }));
for (const changed of [players, level]) {
  changed.addEventListener("change", () => {
    showOpponent(null);
    for (const choice of [players, level]) sessionStorage.setItem(choice.id, choice.value);
  });
}
addEventListener("focus", () => game.refresh());

setUpCamera(() => setMode({}));
game.refresh();
