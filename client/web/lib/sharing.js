/** Sends text to a phone's share sheet, or else to the clipboard. */

import { copy } from "./feedback.js";

/** @param {string} text @param {string} copied What to say if it went to the clipboard. */
export async function share(text, copied) {
  if (!("share" in navigator && matchMedia("(pointer: coarse)").matches)) {
    return copy(text, copied);
  }
  await navigator.share({ text }).catch(async (error) => {
    // Closing the sheet is an error to the browser, but not to the player.
    if (error.name !== "AbortError") await copy(text, copied);
  });
}
