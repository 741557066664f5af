import { Problem } from "../core/api.js";

const SHOWN_MILLIS = { done: 4000, failed: 10_000 };

/**
 * Makes a change, says how it went, and has the view loaded again.
 *
 * @param {string} success
 * @param {() => Promise<unknown>} change
 */
export async function attempt(success, change) {
  try {
    await change();
    toast("done", success);
  } catch (failure) {
    const unknown = "The server did not answer. The change may have been made.";
    toast("failed", failure instanceof Problem ? failure.message : unknown);
  }
  dispatchEvent(new Event("clusterchange"));
}

/**
 * @param {"done" | "failed"} tone
 * @param {string} text
 */
function toast(tone, text) {
  if (text) {
    const note = Object.assign(document.createElement("p"), { className: "toast", textContent: text });
    note.dataset.tone = tone;
    document.getElementById("toasts")?.append(note);
    setTimeout(() => note.remove(), SHOWN_MILLIS[tone]);
  }
}
