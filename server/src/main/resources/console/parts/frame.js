/** @import { Feed } from "../core/feed.js" */
/** @import { Route } from "../core/route.js" */
/** @import { Session } from "../core/types.js" */
import { Problem } from "../core/api.js";
import { html, nothing } from "../core/lit.js";
import { toggleTheme } from "../core/theme.js";
import { icon } from "./icons.js";
import { keysDialog, PAGES } from "./keys.js";
import { timeBar } from "./time-bar.js";
import { empty, openDialog } from "./widgets.js";

/**
 * All that surrounds a view.
 *
 * @param {Route} route
 * @param {Session} session
 * @param {Feed} feed
 * @param {() => void} signOut
 */
export function frame(route, session, feed, signOut) {
  return html`
    <button class="skip" @click=${() => document.querySelector("main")?.focus()}>Skip to the content</button>
    <header class="top">
      <div class="top-bar">
        <a class="brand" href=${route.to("overview")}>
          <img src="icon.svg" alt="" />Millrace<span class="cluster">${session.server}</span>
        </a>
        <nav class="pages" aria-label="Pages">
          ${PAGES.map(
            ({ page, label }) =>
              html`<a href=${route.to(page)} aria-current=${page === route.page ? "page" : "false"}>${label}</a>`,
          )}
        </nav>
        <span class="caller">${session.user}<small>${session.role}</small></span>
        ${tool("keyboard", "Keyboard shortcuts", () => openDialog("keys"))}
        ${tool("theme", "Switch between light and dark", toggleTheme)} ${tool("leave", "Sign out", signOut)}
      </div>
      ${timeBar(route, session, feed.outage !== "")}
      ${feed.outage ? html`<p class="outage" role="alert">${feed.outage}. This page may be out of date. Trying again…</p>` : nothing}
    </header>
    <main tabindex="-1" aria-busy=${feed.isBehind}>${content(feed, route)}</main>
    ${keysDialog()}
    <div id="toasts" role="status"></div>
  `;
}

/**
 * @param {Feed} feed
 * @param {Route} route
 */
function content({ shown }, route) {
  if (shown?.view instanceof Problem) {
    const way =
      route.at === undefined
        ? html`<a href=${route.to("overview")}>Go to the overview</a>`
        : html`This is as of a past moment. <a href=${route.with({ at: "" })}>Return to the present</a>`;
    return html`<section class="card">${empty(shown.view.message, way)}</section>`;
  }
  return shown?.view.content() ?? nothing;
}

/**
 * @param {Parameters<typeof icon>[0]} name
 * @param {string} label
 * @param {() => void} action
 */
function tool(name, label, action) {
  return html`<button class="tool" title=${label} aria-label=${label} @click=${action}>${icon(name)}</button>`;
}

/**
 * What is shown until the server has said who is calling.
 *
 * @param {boolean} hasToken
 * @param {string} failure
 */
export function gate(hasToken, failure) {
  if (hasToken && !failure) {
    return nothing;
  }
  return html`<main class="gate">
    <section class="card">
      <img src="icon.svg" alt="" />
      <h1>Sign in to Millrace</h1>
      ${failure ? html`<p class="refusal" role="alert">${failure}</p>` : nothing}
      <p>Run this on the cluster, and open the link that it prints.</p>
      <pre>millrace console</pre>
    </section>
  </main>`;
}
