// The modal dialogs of the chess tab.

import { html } from "../dom.js";
import { drawPiece, getPieceName } from "./pieces.js";

/** @typedef {{value: string, label: string}} DismissButton */

/**
 * @param {string} title
 * @param {string} detail
 * @param {Record<string, (Node | string)[]>} answers The content of each answer's button.
 * @param {DismissButton} [dismissal]
 * @returns {Promise<string>} The chosen answer's key, or an empty string if the player cancelled.
 */
function askChoice(title, detail, answers, dismissal) {
  const buttons = Object.entries(answers).map(([value, content]) => html("button", { value }, ...content));
  return showDialog(title, html("p", { class: "hint" }, detail), html("div", { class: "row spread" }, ...buttons), createDismissButton(dismissal));
}

/** @param {DismissButton} dismissal */
function createDismissButton({ value, label } = { value: "", label: "Cancel" }) {
  return html("button", { value }, label);
}

/**
 * @param {string} title
 * @param {Node[]} content
 * @returns {Promise<string>} The value of the button that closed the dialog.
 */
function showDialog(title, ...content) {
  const dialog = html("dialog", { class: "question", "aria-label": title }, html("h2", {}, title), ...content);
  for (const button of dialog.querySelectorAll("button")) {
    button.addEventListener("click", (event) => {
      event.preventDefault();
      if (button.form?.reportValidity() ?? true) dialog.close(button.value);
    });
  }
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/**
 * Resolves to the chosen piece's UCI letter.
 * @param {string} square
 * @param {DismissButton} [dismissal]
 */
export function askPromotion(square, dismissal) {
  const answers = [..."qrbn"].map((letter) => {
    const piece = square.endsWith("8") ? letter.toUpperCase() : letter;
    return [letter, [drawPiece(piece), getPieceName(piece)]];
  });
  const detail = `The pawn has reached ${square}.`;
  return askChoice("Which piece did the pawn become?", detail, Object.fromEntries(answers), dismissal);
}

export function askOutcome() {
  const answers = { white_wins: ["White wins"], draw: ["Draw"], black_wins: ["Black wins"] };
  return askChoice("How did the game end?", "For a resignation, or a draw that is agreed or claimed.", answers);
}

export function askNewGame() {
  const detail = "This game is kept under “Earlier games”.";
  return askChoice("Start a new game?", detail, { yes: ["New game"] });
}

export function askUndoTakeBack() {
  const detail = "You have played other moves since. The game as it stands now is kept under “Earlier games”.";
  return askChoice("Restore the moves that you took back?", detail, { yes: ["Restore them"] });
}

/**
 * Asks for the PGN's tags. The name of Stockfish's side is not editable.
 * @param {import("./view.js").GameView} view
 * @returns {Promise<import("./view.js").Details | null>}
 */
export async function askDetails({ details, date, begun, opponent }) {
  /** @param {"white" | "black" | "event"} name */
  const createInput = (name) => html("input", { type: "text", name, value: details[name], maxlength: 100 });
  const given = details.date?.map((number, index) => String(number).padStart(index ? 2 : 4, "0")).join("-");
  const day = html("input", { type: "date", name: "date", value: given ?? date, max: "9999-12-31" });
  const fields = { White: createInput("white"), Black: createInput("black"), Event: createInput("event"), Date: day };
  const engineSide = begun && opponent && (opponent.plays_white ? "White" : "Black");
  const rows = Object.entries(fields).map(([label, input]) => {
    return html("label", { class: "field", hidden: label === engineSide }, label, input);
  });
  const form = html("form", { class: "stack" }, ...rows, html("button", { class: "primary", value: "save" }, "Save"));
  if (!(await showDialog("Names and date", form, createDismissButton()))) return null;
  const [white, black, event] = [fields.White, fields.Black, fields.Event].map((input) => input.value.trim());
  const [year, month, dayOfMonth] = day.value.split("-").map(Number);
  return { white, black, event, date: day.value ? [year, month, dayOfMonth] : null };
}
