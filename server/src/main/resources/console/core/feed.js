/** @import { Scene, Session, View } from "./types.js" */
/** @import { Route } from "./route.js" */
import { forgetToken, hasToken, Problem, readSession } from "./api.js";
import { currentRoute } from "./route.js";

const PAUSE_MILLIS = 2000;
const LONGEST_PAUSE_MILLIS = 15_000;

/** A view that is slow to load is asked for less often, so that an open console costs the server little. */
const PAUSE_PER_LOAD = 4;

/** Keeps the view that the address names up to date. One load is under way at a time, however fast the slider moves. */
export class Feed {
  /** @type {Session | undefined} */
  session;

  /** @type {{route: Route, address: string, view: View | Problem} | undefined} */
  shown;

  /** Why what is shown may be out of date. */
  outage = "";

  /** @type {{route: Route, stop: AbortController} | undefined} */
  #loading;

  #again = false;
  #timer = 0;
  #load;
  #changed;

  /**
   * @param {(scene: Scene) => Promise<View>} load
   * @param {() => void} changed
   */
  constructor(load, changed) {
    this.#load = load;
    this.#changed = changed;
  }

  /** Whether the address has moved on from what is shown. */
  get isBehind() {
    return this.shown?.address !== location.hash;
  }

  async refresh() {
    clearTimeout(this.#timer);
    const route = currentRoute();
    if (this.#loading) {
      this.#again = true;
      if (route.page !== this.#loading.route.page || route.id !== this.#loading.route.id) {
        this.#loading.stop.abort();
      }
      return;
    }
    const began = performance.now();
    this.#loading = { route, stop: new AbortController() };
    await this.#attempt(route, this.#loading.stop.signal);
    this.#loading = undefined;
    const pause = Math.min(LONGEST_PAUSE_MILLIS, Math.max(PAUSE_MILLIS, PAUSE_PER_LOAD * (performance.now() - began)));
    this.#timer = setTimeout(() => document.hidden || this.refresh(), this.#again ? 0 : pause);
    this.#again = false;
    this.#changed();
  }

  /**
   * @param {Route} route
   * @param {AbortSignal} signal
   */
  async #attempt(route, signal) {
    const address = location.hash;
    if (!hasToken()) {
      this.session = this.shown = undefined;
      return;
    }
    try {
      const session = await readSession(signal);
      this.session = session;
      // The past does not change.
      if (route.at === undefined || address !== this.shown?.address) {
        const view = await this.#load({ route, session, moment: route.at ?? session.now, signal });
        this.shown = { route, address, view };
      }
      this.outage = "";
    } catch (failure) {
      if (!signal.aborted) {
        this.#explain(failure, route, address);
      }
    }
  }

  /**
   * @param {unknown} failure
   * @param {Route} route
   * @param {string} address
   */
  #explain(failure, route, address) {
    if (!(failure instanceof Problem)) {
      this.outage = "The server does not answer";
    } else if (failure.status === 401) {
      forgetToken();
      this.session = this.shown = undefined;
    } else if (failure.mayPass) {
      this.outage = failure.message;
    } else {
      this.outage = "";
      this.shown = { route, address, view: failure };
    }
  }
}
