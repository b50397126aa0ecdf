// Photo input: a phone's camera app, a file chooser, or a file dropped on the page.

import { html } from "./dom.js";

/** Naming the formats makes an iPhone convert its HEIC photos. */
const FORMATS = "image/jpeg,image/png,image/webp,image/bmp";

/**
 * Fills `container` with a camera button, shown on touch screens, and a file chooser button.
 * @param {HTMLElement} container
 * @param {(photo: File) => void} onPhoto
 * @param {{take?: string, choose?: string}} labels
 */
export function setUpPhotoInput(container, onPhoto, { take = "Take photo", choose = "Choose photo" } = {}) {
  /**
   * @param {string} label
   * @param {"take" | "choose"} source
   */
  const createButton = (label, source) => {
    const capture = source === "take" && "environment";
    const input = html("input", { type: "file", accept: FORMATS, capture, class: "unseen" });
    input.addEventListener("change", () => {
      const photo = input.files?.[0];
      // Reset the input, so that choosing the same file again fires another change event.
      input.value = "";
      if (photo) onPhoto(photo);
    });
    return html("label", { class: `button ${source}` }, input, label);
  };
  container.classList.add("photo-input");
  container.replaceChildren(createButton(take, "take"), createButton(choose, "choose"));
}

/**
 * Lets a photo be dropped on `zone`.
 * @param {HTMLElement} zone
 * @param {(photo: File) => void} onPhoto
 */
export function setUpPhotoDrop(zone, onPhoto) {
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("dropping");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("dropping");
    const photo = event.dataTransfer?.files[0];
    if (photo) onPhoto(photo);
  });
}
