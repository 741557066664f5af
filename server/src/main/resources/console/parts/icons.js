import { html } from "../core/lit.js";

const PATHS = {
  search: "M7 12a5 5 0 1 0 0-10a5 5 0 0 0 0 10zM14 14l-3.5-3.5",
  theme: "M8 14a6 6 0 1 0 0-12a6 6 0 0 0 0 12zM8 2v12M8 6l3.5-2.8M8 9.5l5.4-4M8 13l6-4.5",
  keyboard: "M1.5 4h13v8h-13zM4 6.5h.1M6.6 6.5h.1M9.3 6.5h.1M12 6.5h.1M5 9.5h6",
  leave: "M6 2.5h-3.5v11h3.5M10.5 5l3 3l-3 3M13.5 8h-7.5",
  close: "M4 4l8 8M12 4l-8 8",
  hold: "M5.5 3.5v9M10.5 3.5v9",
  release: "M5 3l8 5l-8 5z",
  delete: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
