/** @import { Scene, TraceLine } from "../core/types.js" */
import { count, dateTime, time } from "../core/format.js";
import { html, nothing } from "../core/lit.js";

const LINES_SHOWN = 300;

const RELEASE = /^(Job suspended, releasing|Nodes released)/;

/** @type {[RegExp, string][]} */
const TONES = [
  [/^(Job Run|Job resumed|Array began)/, "running"],
  [/^(Job (suspended|preempted|requeued)|Nodes released)/, "paused"],
  [/^Holds/, "held"],
  [/^(Job lost|Aborted|Exit_status=(?!0))/, "failed"],
  [/^Job finished/, "done"],
  [/^Job Queued/, "waiting"],
];

/** @param {TraceLine[]} trace */
export function releasesIn(trace) {
  return trace.filter(({ text }) => RELEASE.test(text));
}

/**
 * @param {Scene} scene
 * @param {TraceLine[]} trace
 */
export function timeline({ route, session }, trace) {
  const hidden = trace.length - LINES_SHOWN;
  return html`
    ${hidden > 0 ? html`<p class="quiet"><code>tracejob</code> shows the ${count(hidden)} lines before these.</p>` : nothing}
    <ol class="timeline">
      ${trace.slice(-LINES_SHOWN).map(({ at, source, text }) => {
        const second = Date.parse(at) / 1000;
        const tone = TONES.find(([pattern]) => pattern.test(text))?.[1] ?? "quiet";
        return html`<li data-tone=${tone} ?data-minor=${source === "L"}>
          <a
            data-row
            href=${route.with({ at: Math.ceil(second), focus: "" })}
            title="Show the job as of ${dateTime(second)}"
            >${time(second, session.now)}</a
          >
          <span>${text}</span>
        </li>`;
      })}
    </ol>
  `;
}
