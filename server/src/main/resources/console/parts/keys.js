/** @import { Session } from "../core/types.js" */
import { html } from "../core/lit.js";
import { rangeOf } from "../core/ranges.js";
import { currentRoute } from "../core/route.js";
import { toggleTheme } from "../core/theme.js";
import { travel } from "./time-bar.js";
import { closeDialog, openDialog } from "./widgets.js";

export const PAGES = [
  { page: "overview", label: "Overview" },
  { page: "jobs", label: "Jobs" },
  { page: "nodes", label: "Nodes" },
];

const STEPS_IN_A_RANGE = 60;

/** @type {{key: string, does: string, action: (session: Session) => void}[]} */
const SHORTCUTS = [
  ...PAGES.map(({ page, label }, index) => ({
    key: String(index + 1),
    does: label,
    action: () => location.assign(currentRoute().to(page)),
  })),
  { key: "/", does: "Search", action: search },
  { key: "j", does: "Next row", action: () => moveAmongRows(1) },
  { key: "k", does: "Previous row", action: () => moveAmongRows(-1) },
  { key: "[", does: "Earlier", action: (session) => step(-1, session) },
  { key: "]", does: "Later", action: (session) => step(1, session) },
  { key: "l", does: "Go live", action: (session) => travel(Infinity, session) },
  { key: "t", does: "Light or dark", action: toggleTheme },
  { key: "?", does: "This list", action: () => openDialog("keys") },
];

/** @param {() => Session | undefined} sessionNow */
export function listenForKeys(sessionNow) {
  addEventListener("keydown", (event) => {
    const session = sessionNow();
    const field = event.target instanceof HTMLInputElement && event.target.type !== "range" ? event.target : undefined;
    // AltGr, which many layouts need for brackets, comes as Ctrl and Alt together.
    if (!session || event.metaKey || event.ctrlKey !== event.altKey || document.querySelector("dialog[open]")) {
      return;
    }
    const action = field ? inField(field, event.key) : SHORTCUTS.find(({ key }) => key === event.key)?.action;
    if (action) {
      event.preventDefault();
      action(session);
    }
  });
}

/**
 * @param {HTMLInputElement} field
 * @param {string} key
 */
function inField(field, key) {
  if (key === "Escape") {
    return () => field.blur();
  }
  return field.type === "search" && ["Enter", "ArrowDown"].includes(key) ? () => moveAmongRows(1) : undefined;
}

function search() {
  const box = document.getElementById("search");
  if (box) {
    box.focus();
  } else {
    location.assign(currentRoute().to("jobs", "", { focus: "search" }));
  }
}

/** @param {number} direction */
function moveAmongRows(direction) {
  const rows = [...document.querySelectorAll("a")].filter((link) => link.hasAttribute("data-row"));
  rows[Math.max(0, rows.findIndex((row) => row === document.activeElement) + direction)]?.focus();
}

/**
 * @param {number} direction
 * @param {Session} session
 */
function step(direction, session) {
  const route = currentRoute();
  const span = Math.min(rangeOf(route, session.now).seconds, session.now - session.oldest);
  travel((route.at ?? session.now) + direction * Math.ceil(span / STEPS_IN_A_RANGE), session);
}

export function keysDialog() {
  return html`<dialog id="keys" aria-labelledby="keys-title">
    <h2 id="keys-title">Keyboard shortcuts</h2>
    <dl class="shortcuts">
      ${SHORTCUTS.map(
        ({ key, does }) =>
          html`<dt><kbd>${key}</kbd></dt>
            <dd>${does}</dd>`,
      )}
    </dl>
    <p>The arrow keys move the slider, and move about the map of nodes.</p>
    <div class="buttons"><button class="button" @click=${closeDialog}>Close</button></div>
  </dialog>`;
}
