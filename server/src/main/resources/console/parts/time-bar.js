/** @import { Route } from "../core/route.js" */
/** @import { Session } from "../core/types.js" */
import { dateTime, duration } from "../core/format.js";
import { html, live, noChange } from "../core/lit.js";
import { rangeOf, RANGES } from "../core/ranges.js";
import { adjust } from "../core/route.js";
import { fill, segments, unlessInUse } from "./widgets.js";

/** Browsers refuse a page that changes its address many times a second. */
const DRAG_MILLIS = 120;

let dragged = 0;

/**
 * Shows the nearest moment that can be shown, which is the live present for any time from now on.
 *
 * @param {number} moment
 * @param {Session} session
 */
export function travel(moment, session) {
  adjust({ at: moment >= session.now ? "" : Math.max(session.oldest, Math.floor(moment)), pages: "" });
}

/**
 * @param {Route} route
 * @param {Session} session
 * @param {boolean} isCutOff
 */
export function timeBar(route, session, isCutOff) {
  const range = rangeOf(route, session.now);
  const moment = route.at ?? session.now;
  const earliest = Math.min(moment, Math.max(session.oldest, session.now - range.seconds));
  const isLive = route.at === undefined;
  const words = isLive ? "Now" : `${duration(session.now - moment)} ago`;
  const choices = RANGES.map(({ name, seconds }) => ({
    text: name,
    href: route.with({ range: name, at: isLive ? "" : Math.max(moment, session.now - seconds) }),
    chosen: name === range.name,
  }));
  return html`<div class="time-bar" role="group" aria-label="Time" data-mode=${isLive ? "live" : "past"}>
    ${segments("Stretch of time", choices)}
    <span class="time-end">${duration(session.now - earliest)} ago</span>
    <input
      id="slider"
      type="range"
      step="any"
      aria-label="Moment shown"
      aria-valuetext=${words}
      min=${earliest}
      max=${session.now}
      .value=${dragged ? noChange : live(String(moment))}
      .style=${isLive ? fill(1, 1) : fill(moment - earliest, session.now - earliest)}
      @input=${() => drag(moment, session)}
    />
    <span class="time-shown">${words}</span>
    <input
      id="moment"
      type="datetime-local"
      step="1"
      aria-label="Exact moment"
      .value=${unlessInUse("moment", dateTime(moment).replace(" ", "T"))}
      @change=${(/** @type {Event & {target: HTMLInputElement}} */ event) => typed(event.target.value, session)}
    />
    <a id="live" class="live" href=${route.with({ at: "", pages: "" })} data-tone=${liveTone(isLive, isCutOff)}>
      ${isLive ? (isCutOff ? "Offline" : "Live") : "Go live"}
    </a>
  </div>`;
}

/**
 * @param {boolean} isLive
 * @param {boolean} isCutOff
 */
function liveTone(isLive, isCutOff) {
  if (isCutOff) {
    return "failed";
  }
  return isLive ? "done" : "held";
}

function slider() {
  return /** @type {HTMLInputElement | null} */ (document.getElementById("slider"));
}

/**
 * @param {number} from
 * @param {Session} session
 */
function drag(from, session) {
  dragged ||= setTimeout(() => {
    dragged = 0;
    const input = slider();
    if (input) {
      // A step of the arrow keys may be less than a second, which must still count.
      const moment = input.valueAsNumber > from ? Math.ceil(input.valueAsNumber) : input.valueAsNumber;
      travel(moment >= Number(input.max) ? Infinity : moment, session);
    }
  }, DRAG_MILLIS);
}

/**
 * @param {string} text
 * @param {Session} session
 */
function typed(text, session) {
  const moment = Date.parse(text) / 1000;
  if (Number.isFinite(moment)) {
    travel(moment, session);
  }
}
