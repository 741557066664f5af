/** @import { Item, Page, Scene, Session } from "./types.js" */

// The token is sent only by this code, never as a cookie. So no other site can make a request with it, and no other
// port of this host receives it.
const TOKEN_KEY = "millrace.token";
const PATIENCE_MILLIS = 90_000;

/** The server's refusal of a request. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {{detail?: string, advice?: string}} document
   */
  constructor(status, { detail, advice }) {
    super([detail ?? `The server answered ${status}`, advice].filter(Boolean).join(": "));
    this.status = status;
  }

  /** Whether the same request may succeed later. */
  get mayPass() {
    return this.status === 429 || this.status >= 500;
  }
}

/** @typedef {Record<string, string | number | string[] | undefined>} Query */

/**
 * @param {string} method
 * @param {string} path
 * @param {{query?: Query, body?: object, signal?: AbortSignal, token?: string}} [options]
 * @returns {Promise<any>}
 */
export async function request(method, path, { query = {}, body, signal, token } = {}) {
  const url = new URL(`../api/v1/${path}`, location.href);
  for (const [name, values] of Object.entries(query)) {
    [values ?? []].flat().forEach((value) => url.searchParams.append(name, String(value)));
  }
  const timeout = AbortSignal.timeout(PATIENCE_MILLIS);
  const response = await fetch(url, {
    method,
    headers: { Authorization: `Bearer ${token ?? localStorage.getItem(TOKEN_KEY)}` },
    body: body && JSON.stringify(body),
    credentials: "omit",
    cache: "no-store",
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  });
  if (!response.ok) {
    throw new Problem(response.status, await response.json().catch(() => ({})));
  }
  return response.json();
}

/**
 * Reads as of the scene's moment.
 *
 * @param {Pick<Scene, "route"> & Partial<Scene>} scene
 * @param {string} path
 * @param {Query} [query]
 */
export function read({ route, signal }, path, query = {}) {
  const at = route.at === undefined ? undefined : new Date(route.at * 1000).toISOString();
  return request("GET", path, { query: { ...query, at }, signal });
}

/**
 * Reads every page of a listing.
 *
 * @template A
 * @param {Scene} scene
 * @param {string} path
 * @param {string[]} attributes
 * @returns {Promise<Item<A>[]>}
 */
export async function readAll(scene, path, attributes) {
  /** @type {Item<A>[]} */
  let items = [];
  /** @type {string | undefined} */
  let cursor;
  do {
    /** @type {Page<A>} */
    const page = await read(scene, path, { attributes: attributes.join(), limit: 10_000, cursor });
    items = items.concat(page.items);
    cursor = page.next ?? undefined;
  } while (cursor);
  return items;
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Session>}
 */
export async function readSession(signal) {
  const [session, server] = await Promise.all([
    request("GET", "session", { signal }),
    request("GET", "server", { query: { attributes: "event_history_start" }, signal }),
  ]);
  return { ...session, oldest: Math.min(session.now, server.attributes.event_history_start ?? session.now) };
}

export function hasToken() {
  return localStorage.getItem(TOKEN_KEY) !== null;
}

/**
 * Uses a link's token up, and keeps the one that it is exchanged for.
 *
 * @param {string} token
 */
export async function signIn(token) {
  localStorage.setItem(TOKEN_KEY, (await request("POST", "session", { token })).token);
}

export async function signOut() {
  await request("DELETE", "session");
  forgetToken();
}

export function forgetToken() {
  localStorage.removeItem(TOKEN_KEY);
}
