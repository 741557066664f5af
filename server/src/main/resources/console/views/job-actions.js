/** @import { Item, Job, Scene } from "../core/types.js" */
import { request } from "../core/api.js";
import { html, nothing } from "../core/lit.js";
import { isFinished } from "../core/pbs.js";
import { icon } from "../parts/icons.js";
import { attempt } from "../parts/toast.js";
import { closeDialog, openDialog } from "../parts/widgets.js";

/** The holds that each role may release. */
const RELEASABLE = { user: /u/g, operator: /[uo]/g, manager: /[uos]/g };

/** A job that waits for another shows a system hold that is not one. */
const DEPENDENT = 22;

/**
 * Whether the caller may act on this job is for the server to say.
 *
 * @param {Scene} scene
 * @param {Item<Job>} item
 */
export function jobActions({ route, session }, { id, attributes: job }) {
  const path = `jobs/${encodeURIComponent(id)}`;
  const holds = job.Hold_Types?.replace(job.substate === DEPENDENT ? "s" : "", "") ?? "";
  const types = holds.match(RELEASABLE[session.role])?.join("");
  const isOpen = route.at === undefined && !isFinished(job);
  const hold = () => attempt(`Held ${id}`, () => request("POST", `${path}/hold`));
  const release = () => attempt(`Released ${id}`, () => request("POST", `${path}/release`, { body: { types } }));
  /** @param {Event & {currentTarget: HTMLElement}} event */
  const remove = (event) => {
    closeDialog(event);
    return attempt(`Deleted ${id}`, () => request("DELETE", path));
  };
  return html`<div class="buttons">
      ${route.at === undefined ? nothing : html`<span class="quiet">The past cannot be changed</span>`}
      ${button("hold", "Hold", isOpen && !holds.includes("u"), hold)}
      ${button("release", "Release", isOpen && types !== undefined, release)}
      ${button("delete", "Delete", isOpen, () => openDialog("confirm"))}
    </div>
    <dialog id="confirm" aria-labelledby="confirm-title">
      <h2 id="confirm-title">Delete job ${id}?</h2>
      <p>${job.array_state_count ? "All its subjobs are" : "It is"} stopped for good. This cannot be undone.</p>
      <div class="buttons">
        <button class="button" @click=${closeDialog}>Keep it</button>
        <button class="button danger" id="confirm-delete" @click=${remove}>Delete it</button>
      </div>
    </dialog>`;
}

/**
 * A disabled button would lose the keyboard's focus just after it was pressed.
 *
 * @param {"hold" | "release" | "delete"} name
 * @param {string} label
 * @param {boolean} isEnabled
 * @param {() => unknown} action
 */
function button(name, label, isEnabled, action) {
  return html`<button class="button" id=${name} aria-disabled=${!isEnabled} @click=${isEnabled ? action : nothing}>
    ${icon(name)}${label}
  </button>`;
}
