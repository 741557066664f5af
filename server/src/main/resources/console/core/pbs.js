// PBS's states and texts, in the console's words.

/** @import { Job, Vnode } from "./types.js" */

/** @typedef {{label: string, tone: string}} State */

export const DEFAULT_PARTITION = "pbs-default";

/** @type {Record<string, State>} */
const JOB_STATES = {
  Q: { label: "Queued", tone: "waiting" },
  H: { label: "Held", tone: "held" },
  W: { label: "Waiting", tone: "held" },
  R: { label: "Running", tone: "running" },
  B: { label: "Begun", tone: "running" },
  E: { label: "Exiting", tone: "running" },
  S: { label: "Suspended", tone: "paused" },
};

/** @type {Record<number, State>} */
const JOB_SUBSTATES = {
  71: { label: "Provisioning", tone: "paused" },
  91: { label: "Deleted", tone: "quiet" },
  93: { label: "Failed", tone: "failed" },
};

/**
 * @param {Job} job
 * @returns {State}
 */
export function jobState(job) {
  return JOB_SUBSTATES[job.substate ?? 0] ?? JOB_STATES[job.job_state] ?? { label: "Finished", tone: "done" };
}

/** @param {Job} job */
export function isFinished(job) {
  return "FX".includes(job.job_state);
}

/** @param {Job} job */
export function isWaiting(job) {
  return "QHW".includes(job.job_state);
}

const FULL = { label: "Full", tone: "full" };
const IN_USE = { label: "In use", tone: "running" };
const IDLE = { label: "Idle", tone: "idle" };
const PROVISIONING = { label: "Provisioning", tone: "paused" };
const OFFLINE = { label: "Offline", tone: "held" };
const DOWN = { label: "Down", tone: "failed" };

export const NODE_STATES = [FULL, IN_USE, IDLE, PROVISIONING, OFFLINE, DOWN];

/**
 * The one of a vnode's states that matters most.
 *
 * @param {Vnode} node
 * @returns {State}
 */
export function nodeState(node) {
  const states = String(node.state);
  if (states.includes("provisioning")) {
    return PROVISIONING;
  }
  if (states.includes("down")) {
    return DOWN;
  }
  if (/offline|maintenance/.test(states)) {
    return OFFLINE;
  }
  if (/busy|exclusive/.test(states)) {
    return FULL;
  }
  return node.resources_assigned?.ncpus ? IN_USE : IDLE;
}

/**
 * The names in `(n1:ncpus=2)+(n2:ncpus=2)`, each once.
 *
 * @param {string} [execVnode]
 */
export function vnodesOf(execVnode = "") {
  return [...new Set(execVnode.split("+").map((chunk) => chunk.replace(/^\(|[:)].*$/g, "")))].filter(Boolean);
}

/**
 * The ids in a vnode's `7.head/0, 7.head/1`, each once.
 *
 * @param {Vnode} node
 */
export function jobsOn(node) {
  const entries = String(node.jobs ?? "").split(",");
  return [...new Set(entries.map((entry) => entry.trim().replace(/\/\d+$/, "")))].filter(Boolean);
}

/**
 * The numbers in `Queued:3 Running:1`, by name.
 *
 * @param {string} [text]
 * @returns {Record<string, number>}
 */
export function stateCounts(text = "") {
  return Object.fromEntries([...text.matchAll(/(\w+):(\d+)/g)].map(([, name, number]) => [name, Number(number)]));
}

/**
 * An id without its server, or a user without their host.
 *
 * @param {string} [name]
 */
export function short(name = "") {
  return name.replace(/^(\d+(?:\[\d*\])?)\..*|@.*/, "$1");
}
