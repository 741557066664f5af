/** @import { State } from "../core/pbs.js" */
import { attributeRows } from "../core/format.js";
import { html, live, noChange } from "../core/lit.js";
import { adjust } from "../core/route.js";
import { icon } from "./icons.js";

const TYPING_MILLIS = 200;
let typing = 0;

/** @param {State} state */
export function badge({ label, tone }) {
  return html`<span class="badge" data-tone=${tone}>${label}</span>`;
}

/**
 * A bar that goes beside the figures that it shows.
 *
 * @param {number} part
 * @param {number} whole
 */
export function meter(part, whole) {
  return html`<span class="meter" .style=${fill(part, whole)}></span>`;
}

/**
 * The Content-Security-Policy forbids a style attribute, so this is for the property.
 *
 * @param {number} part
 * @param {number} whole
 */
export function fill(part, whole) {
  return `--fill: ${whole > 0 ? Math.min(100, (100 * part) / whole).toFixed(1) : 0}%`;
}

/**
 * @param {string} title
 * @param {unknown} advice
 */
export function empty(title, advice) {
  return html`<div class="empty"><strong>${title}</strong><span>${advice}</span></div>`;
}

/**
 * Those with no value are left out.
 *
 * @param {[string, unknown][]} rows
 */
export function facts(rows) {
  const known = rows.filter(([, value]) => value !== undefined && value !== "");
  return html`<dl class="facts">
    ${known.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

/** @param {object} attributes */
export function allAttributes(attributes) {
  return html`<details class="attributes">
    <summary>All attributes</summary>
    ${facts(attributeRows(attributes))}
  </details>`;
}

/**
 * Links of which one is chosen.
 *
 * @param {string} label
 * @param {{text: unknown, href: string, chosen: boolean}[]} choices
 */
export function segments(label, choices) {
  return html`<nav class="segments" aria-label=${label}>
    ${choices.map(({ text, href, chosen }) => html`<a href=${href} aria-current=${chosen}>${text}</a>`)}
  </nav>`;
}

/**
 * A field's value, unless the user is at work in it.
 *
 * @param {string} id
 * @param {string} value
 */
export function unlessInUse(id, value) {
  return document.activeElement?.id === id ? noChange : live(value);
}

/**
 * Sets the address's `q` as the user types.
 *
 * @param {string} label
 * @param {string} hint
 * @param {string} text
 */
export function searchBox(label, hint, text) {
  return html`<label class="search">
    ${icon("search")}
    <input
      id="search"
      type="search"
      autocomplete="off"
      spellcheck="false"
      aria-label=${label}
      placeholder=${hint}
      .value=${unlessInUse("search", text)}
      @input=${searchSoon}
    />
    <kbd aria-hidden="true">/</kbd>
  </label>`;
}

/** @param {Event & {target: HTMLInputElement}} event */
function searchSoon({ target }) {
  clearTimeout(typing);
  typing = setTimeout(() => target.isConnected && adjust({ q: target.value, pages: "", focus: "" }), TYPING_MILLIS);
}

/** @param {string} id */
export function openDialog(id) {
  const dialog = document.getElementById(id);
  if (dialog instanceof HTMLDialogElement) {
    dialog.showModal();
  }
}

/** @param {Event & {currentTarget: HTMLElement}} event */
export function closeDialog({ currentTarget }) {
  currentTarget.closest("dialog")?.close();
}
