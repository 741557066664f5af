/** @import { Item, Job, Scene, TraceLine, View, Why } from "../core/types.js" */
import { Problem, read, request } from "../core/api.js";
import { attributeRows, count, dateTime, duration, size, time } from "../core/format.js";
import { html, nothing } from "../core/lit.js";
import { DEFAULT_PARTITION, isFinished, isWaiting, jobState, short, vnodesOf } from "../core/pbs.js";
import { SlowAnswer } from "../core/slow-answer.js";
import { allAttributes, badge, facts } from "../parts/widgets.js";
import { jobActions } from "./job-actions.js";
import { releasesIn, timeline } from "./job-timeline.js";

const VNODES_LINKED = 40;

/** @type {SlowAnswer<Why>} */
const whys = new SlowAnswer();

/** @type {SlowAnswer<{items: TraceLine[]}>} */
const traces = new SlowAnswer();

/**
 * @param {Scene} scene
 * @returns {Promise<View>}
 */
export async function loadJob(scene) {
  const { route } = scene;
  const path = `jobs/${encodeURIComponent(route.id)}`;
  /** @type {Item<Job>} */
  const item = await read(scene, path);
  const { id, attributes: job } = item;
  const version = JSON.stringify([job.mtime, job.substate, job.Hold_Types, job.comment, job.exec_vnode]);
  whys.want(id, version + route.at, () => read({ route }, `${path}/why`));
  traces.want(id, version, () => request("GET", `${path}/trace`));
  return { title: `${short(id)} ${job.Job_Name ?? ""}`, content: () => page(scene, item) };
}

/**
 * @param {Scene} scene
 * @param {Item<Job>} item
 */
function page(scene, item) {
  const { id, attributes: job } = item;
  const { at = Infinity } = scene.route;
  /** @param {(lines: TraceLine[]) => unknown} content */
  const fromTrace = (content) =>
    onceThere(traces.about(id), ({ items }) => content(items.filter((line) => Date.parse(line.at) <= at * 1000)));
  return html`
    <div class="toolbar job-head">
      <h1><a href=${scene.route.to("jobs")}>Jobs</a><span class="id">${id}</span><span>${job.Job_Name}</span></h1>
      ${badge(jobState(job))} ${jobActions(scene, item)}
    </div>
    <div class="columns">
      <div class="stack">
        <section class="card why-card" id="why" tabindex="-1" data-tone=${jobState(job).tone}>
          <h2>${isWaiting(job) || "SB".includes(job.job_state) ? "Why it waits" : "Why it waited"}</h2>
          ${onceThere(whys.about(id), explanation)}
        </section>
        <section class="card" id="timeline">
          <h2>Timeline</h2>
          ${lifeBar(scene, job)} ${fromTrace((lines) => timeline(scene, lines))}
        </section>
      </div>
      <div class="stack">
        <section class="card">
          <h2>Details</h2>
          ${details(scene, item)} ${allAttributes(job)}
        </section>
        <section class="card" id="released">
          <h2>What it released</h2>
          ${fromTrace((lines) => released(scene, job, lines))}
        </section>
      </div>
    </div>
  `;
}

/**
 * @template T
 * @param {T | Problem | undefined} answer
 * @param {(value: T) => unknown} content
 */
function onceThere(answer, content) {
  if (answer instanceof Problem) {
    return html`<p class="quiet">${answer.message}</p>`;
  }
  return answer === undefined ? html`<p class="quiet">Loading…</p>` : content(answer);
}

/** @param {Why} why */
function explanation({ summary, lines }) {
  return html`<p class="summary">${summary}</p>
    <ul>
      ${lines.map((line) => html`<li ?data-inner=${line.startsWith(" ")}>${line.trim()}</li>`)}
    </ul>`;
}

/**
 * How the job's time so far divides between waiting and running.
 *
 * @param {Scene} scene
 * @param {Job} job
 */
function lifeBar({ moment }, job) {
  const end = job.obittime ?? (isFinished(job) ? (job.mtime ?? moment) : moment);
  const start = isWaiting(job) ? end : (job.stime ?? end);
  const stretches = [
    { label: isWaiting(job) ? "Waiting" : "Waited", tone: "waiting", seconds: start - job.ctime },
    { label: isFinished(job) ? "Ran" : "Since its start", tone: "running", seconds: end - start },
  ].slice(0, isWaiting(job) || job.stime === undefined ? 1 : 2);
  return html`<div class="life">
    ${stretches.map(
      ({ label, tone, seconds }) =>
        html`<span data-tone=${tone} .style=${`flex-grow: ${Math.max(1, seconds)}`}
          >${label} <b>${duration(seconds)}</b></span
        >`,
    )}
  </div>`;
}

/**
 * @param {Scene} scene
 * @param {Item<Job>} item
 */
function details({ route }, { id, attributes: job }) {
  const asked = job.Resource_List ?? {};
  const used = job.resources_used ?? {};
  const subjobs = route.to("jobs", "", { q: short(id), state: "all", subjobs: 1 });
  return facts([
    ["Owner", job.Job_Owner],
    ["Queue", html`<a href=${route.to("jobs", "", { q: `queue=${job.queue}` })}>${job.queue}</a>`],
    ["Partition", job.partition ?? DEFAULT_PARTITION],
    ["Project", job.project?.replace("_pbs_project_default", "")],
    ["Array", job.array_id && html`<a href=${route.to("jobs", job.array_id)}>${job.array_id}</a>`],
    ["Subjobs", job.array_state_count && html`<a href=${subjobs}>${job.array_state_count}</a>`],
    ["CPUs", usedOf(undefined, asked.ncpus, count)],
    ["GPUs", usedOf(undefined, asked.ngpus, count)],
    ["Memory", usedOf(used.mem, asked.mem, size)],
    ["Walltime", usedOf(used.walltime, asked.walltime, duration)],
    ["CPU time", usedOf(used.cput, asked.cput, duration)],
    ["Nodes", job.exec_vnode && vnodeLinks(route, job.exec_vnode)],
    ["Holds", job.Hold_Types?.replace("n", "")],
    ["Submitted", dateTime(job.ctime)],
    ["Expected start", job.estimated?.start_time && dateTime(Number(job.estimated.start_time))],
    ["Started", job.stime && dateTime(job.stime)],
    ["Ended", job.obittime && dateTime(job.obittime)],
    ["Exit status", job.Exit_status],
    ["Comment", job.comment],
  ]);
}

/**
 * @param {number | undefined} used
 * @param {number | undefined} asked
 * @param {(amount: number) => string} words
 */
function usedOf(used, asked, words) {
  return [used, asked]
    .filter((amount) => amount !== undefined)
    .map(words)
    .join(" of ");
}

/**
 * @param {Scene["route"]} route
 * @param {string} execVnode
 */
function vnodeLinks(route, execVnode) {
  const names = vnodesOf(execVnode);
  return html`<span class="links">
    ${names.slice(0, VNODES_LINKED).map((name) => html`<a href=${route.to("nodes", name)}>${name}</a>`)}
    ${names.length > VNODES_LINKED ? `and ${count(names.length - VNODES_LINKED)} more` : nothing}
  </span>`;
}

/**
 * @param {Scene} scene
 * @param {Job} job
 * @param {TraceLine[]} trace
 */
function released({ session }, job, trace) {
  /** @type {[string, unknown][]} */
  const rows = [
    ["While suspended", job.resources_released],
    [
      "In all",
      attributeRows(job.resource_released_list ?? {})
        .map((total) => total.join(" "))
        .join(", "),
    ],
    ...releasesIn(trace).map(
      ({ at, text }) => /** @type {[string, string]} */ ([time(Date.parse(at) / 1000, session.now), text]),
    ),
  ];
  return rows.some(([, value]) => value)
    ? facts(rows)
    : html`<p class="quiet">Nothing: its timeline has no suspension, and no release of nodes.</p>`;
}
