/** @import { Item, Job, Page, Scene, View } from "../core/types.js" */
import { Problem, read } from "../core/api.js";
import { count, dateTime, duration, NONE, size, time } from "../core/format.js";
import { html, nothing, repeat } from "../core/lit.js";
import { isFinished, isWaiting, jobState, short, vnodesOf } from "../core/pbs.js";
import { searchParameters } from "../core/search.js";
import { badge, empty, meter, searchBox, segments } from "../parts/widgets.js";

const PAGE_SIZE = 50;
const VNODES_NAMED = 3;

const ATTRIBUTES = [
  ...["job_state", "substate", "Job_Name", "Job_Owner", "queue", "ctime", "stime", "comment", "exec_vnode"],
  ...["Exit_status", "Resource_List", "resources_used.walltime", "array_state_count"],
].join();

const UNFINISHED = { name: "", label: "Active", query: {} };

const FILTERS = [
  UNFINISHED,
  { name: "running", label: "Running", query: { state: "REB" } },
  { name: "queued", label: "Queued", query: { state: "QB" } },
  { name: "held", label: "Held", query: { state: "HW" } },
  { name: "suspended", label: "Suspended", query: { state: "S" } },
  { name: "finished", label: "Finished", query: { state: "FX" } },
  { name: "all", label: "All", query: { history: "true" } },
];

/**
 * The address's `pages` holds the cursor of each page up to this one.
 *
 * @param {Scene} scene
 * @returns {Promise<View>}
 */
export async function loadJobs(scene) {
  const { route } = scene;
  const filter = FILTERS.find(({ name }) => name === route.get("state")) ?? UNFINISHED;
  const cursors = route.get("pages").split(".").filter(Boolean);
  const page = await readPage(scene, filter.query, cursors.at(-1)).catch((failure) => {
    // A search that is refused must leave its box on the page.
    if (failure instanceof Problem && failure.status === 400) {
      return failure;
    }
    throw failure;
  });
  const choices = FILTERS.map(({ name, label }) => ({
    text: label,
    href: route.with({ state: name, pages: "" }),
    chosen: name === filter.name,
  }));
  const subjobs = route.get("subjobs") !== "";
  return {
    title: "Jobs",
    content: () => html`
      <div class="toolbar">
        <h1>Jobs</h1>
        ${searchBox("Search jobs", "Name, user, queue, node or id; ncpus>=4", route.get("q"))}
        ${segments("State", choices)}
        ${segments("Arrays", [{ text: "Subjobs", href: route.with({ subjobs: subjobs ? "" : 1, pages: "" }), chosen: subjobs }])}
      </div>
      <section class="card listing">
        ${page instanceof Problem ? empty("This search cannot be made", page.message) : listing(scene, page, cursors)}
      </section>
    `,
  };
}

/**
 * The server may end a page early in a long search, so this goes on until it is full.
 *
 * @param {Scene} scene
 * @param {import("../core/api.js").Query} filter
 * @param {string | undefined} cursor
 * @returns {Promise<Page<Job>>}
 */
async function readPage(scene, filter, cursor, limit = PAGE_SIZE) {
  const { route } = scene;
  const subjobs = route.get("subjobs") ? "true" : undefined;
  const query = { ...filter, ...searchParameters(route.get("q")), attributes: ATTRIBUTES, reverse: "true", subjobs };
  /** @type {Page<Job>} */
  const page = await read(scene, "jobs", { ...query, cursor, limit });
  if (page.next === null || page.items.length === limit) {
    return page;
  }
  const rest = await readPage(scene, filter, page.next, limit - page.items.length);
  return { items: [...page.items, ...rest.items], next: rest.next };
}

/**
 * @param {Scene} scene
 * @param {Page<Job>} page
 * @param {string[]} cursors
 */
function listing(scene, { items, next }, cursors) {
  const { route } = scene;
  if (items.length === 0 && cursors.length === 0) {
    return route.get("q") || route.get("state")
      ? empty("No job matches", html`<a href=${route.with({ q: "", state: "all" })}>Show all jobs</a>`)
      : empty("No active jobs", html`Submit one with <code>qsub</code>, and it appears here.`);
  }
  const before = cursors.length * PAGE_SIZE;
  return html`
    <table class="jobs">
      <thead>
        <tr>
          ${["Job", "State", "Name", "User", "Queue"].map((name) => html`<th>${name}</th>`)}
          ${["CPUs", "Memory", "Submitted", "Elapsed"].map((name) => html`<th class="number">${name}</th>`)}
          <th>Where or why</th>
        </tr>
      </thead>
      <tbody>
        ${repeat(
          items,
          ({ id }) => id,
          (job) => row(scene, job),
        )}
      </tbody>
    </table>
    <footer class="pager">
      <span
        >${items.length ? `${count(before + 1)}–${count(before + items.length)}, newest first` : "No more jobs"}</span
      >
      ${pageLink("Newer", cursors.length > 0 && route.with({ pages: cursors.slice(0, -1).join(".") }))}
      ${pageLink("Older", next !== null && route.with({ pages: [...cursors, next].join(".") }))}
    </footer>
  `;
}

/**
 * @param {string} text
 * @param {string | false} href
 */
function pageLink(text, href) {
  return html`<a class="button" role="link" href=${href || nothing} aria-disabled=${!href}>${text}</a>`;
}

/**
 * @param {Scene} scene
 * @param {Item<Job>} job
 */
function row(scene, { id, attributes: job }) {
  const { route, session } = scene;
  const elapsed = job.resources_used?.walltime;
  const allowed = job.Resource_List?.walltime;
  const showsProgress = elapsed !== undefined && allowed && !isFinished(job);
  return html`<tr data-job=${id}>
    <td><a data-row class="id" href=${route.to("jobs", id)}>${short(id)}</a></td>
    <td>${badge(jobState(job))}</td>
    <td class="name" title=${job.Job_Name ?? ""}>${job.Job_Name}</td>
    <td>${short(job.Job_Owner)}</td>
    <td>${job.queue}</td>
    <td class="number">${count(job.Resource_List?.ncpus)}</td>
    <td class="number">${size(job.Resource_List?.mem)}</td>
    <td class="number" title=${dateTime(job.ctime)}>${time(job.ctime, session.now)}</td>
    <td class="number">
      ${duration(elapsed)}<span class="progress">${showsProgress ? meter(elapsed, allowed) : nothing}</span>
    </td>
    <td class="remark">${remark(scene, id, job)}</td>
  </tr>`;
}

/**
 * @param {Scene} scene
 * @param {string} id
 * @param {Job} job
 */
function remark({ route }, id, job) {
  if (isWaiting(job)) {
    const reason = job.comment?.replace(/^Not Running: /, "") ?? "";
    return html`<a class="why" href=${route.to("jobs", id, { focus: "why" })}>Why?</a>
      <span title=${reason}>${reason}</span>`;
  }
  const vnodes = vnodesOf(job.exec_vnode);
  const more = vnodes.length > VNODES_NAMED ? ` and ${count(vnodes.length - VNODES_NAMED)} more` : "";
  const place = job.array_state_count ?? vnodes.slice(0, VNODES_NAMED).join(", ") + more;
  return [place, job.Exit_status && `exit status ${job.Exit_status}`].filter(Boolean).join(" · ") || NONE;
}
