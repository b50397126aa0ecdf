// The editor for a note on a player. It saves when typing pauses and when it loses the focus.

import { enqueueSave } from "../api.js";
import { html } from "../dom.js";
import { formatSentence, showToast } from "../widgets.js";

const SAVE_DELAY_MILLISECONDS = 800;
/** Key presses that delete text with shorter gaps than this count as one deletion. */
const DELETION_GAP_MILLISECONDS = 3000;

/** @type {Map<string, (text: string) => void>} Only a player's latest editor knows the stored note. */
const restoreCallbacksByPlayer = new Map();

/**
 * @param {string} playerName
 * @param {string} initialNote
 */
export function createNoteEditor(playerName, initialNote) {
  const placeholder = "What you noticed about this player";
  const input = html("textarea", { id: "note", rows: 5, maxlength: 10_000, "aria-label": "Note", placeholder });
  const status = html("p", { class: "hint", role: "status" }, "Your note is saved as you type.");
  input.value = initialNote;
  let storedNote = initialNote;
  /** The text that Undo restores. */
  let textBeforeDeletion = initialNote;
  let lastDeletionTime = -Infinity;
  let saveTimer = 0;

  /** @param {BeforeUnloadEvent} event */
  const preventUnload = (event) => event.preventDefault();

  /** @param {import("../api.js").SendSave} sendSave */
  async function sendNote(sendSave) {
    const text = input.value;
    const deletedText = textBeforeDeletion;
    if (text.trim() !== storedNote) {
      storedNote = (await sendSave("note", { name: playerName, note: text, was: storedNote })).note;
      const undo = () => restoreCallbacksByPlayer.get(playerName)?.(deletedText);
      if (storedNote === "") showToast("The note is deleted.", { undo });
    }
    if (input.value !== text) return;
    status.textContent = "Saved.";
    removeEventListener("beforeunload", preventUnload);
  }

  function saveNote() {
    clearTimeout(saveTimer);
    enqueueSave(sendNote).catch((error) => {
      status.textContent = `Not saved. ${formatSentence(error)}`;
      // If the user has left the view, the toast has the only copy of the text.
      const unsavedText = input.isConnected ? "" : ` It reads:\n${input.value}`;
      showToast(`The note on ${playerName} is not saved. ${formatSentence(error)}${unsavedText}`, { isError: true });
    });
  }

  restoreCallbacksByPlayer.set(playerName, (text) => {
    input.value = [text, input.value].join("\n").trim();
    saveNote();
  });

  input.addEventListener("beforeinput", ({ inputType, timeStamp }) => {
    const isKeyDeletion = inputType.startsWith("delete") && input.selectionStart === input.selectionEnd;
    const continuesDeletion = isKeyDeletion && timeStamp - lastDeletionTime < DELETION_GAP_MILLISECONDS;
    if (!continuesDeletion && input.value.trim() !== "") textBeforeDeletion = input.value;
    lastDeletionTime = isKeyDeletion ? timeStamp : -Infinity;
  });
  input.addEventListener("input", () => {
    status.textContent = "Saving…";
    addEventListener("beforeunload", preventUnload);
    clearTimeout(saveTimer);
    saveTimer = setTimeout(saveNote, SAVE_DELAY_MILLISECONDS);
  });
  input.addEventListener("blur", () => input.value.trim() !== storedNote && saveNote());
  return [input, status];
}
