// What the REST API answers, as far as the console reads it. Times are in seconds since 1970.

/**
 * @typedef {object} Session
 * @property {string} user
 * @property {"user" | "operator" | "manager"} role
 * @property {string} server
 * @property {number} now
 * @property {number} oldest the earliest moment that can be shown
 */

/**
 * @template A
 * @typedef {{id: string, attributes: A}} Item
 */

/**
 * @template A
 * @typedef {{items: Item<A>[], next: string | null}} Page
 */

/** @typedef {{ncpus?: number, ngpus?: number, mem?: number, walltime?: number, cput?: number}} Resources */

/**
 * @typedef {object} Job
 * @property {string} job_state
 * @property {number} ctime
 * @property {number} [mtime]
 * @property {number} [stime]
 * @property {number} [obittime]
 * @property {number} [substate]
 * @property {number} [Exit_status]
 * @property {string} [Job_Name]
 * @property {string} [Job_Owner]
 * @property {string} [queue]
 * @property {string} [partition]
 * @property {string} [project]
 * @property {string} [comment]
 * @property {string} [Hold_Types]
 * @property {string} [exec_vnode]
 * @property {string} [resources_released]
 * @property {string} [array_id]
 * @property {string} [array_state_count]
 * @property {Resources} [Resource_List]
 * @property {Resources} [resources_used]
 * @property {Record<string, unknown>} [resource_released_list]
 * @property {{start_time?: number | string}} [estimated]
 */

/**
 * @typedef {object} Vnode
 * @property {string | string[]} state
 * @property {string} [partition]
 * @property {string} [comment]
 * @property {string | string[]} [jobs]
 * @property {Resources} [resources_available]
 * @property {Resources} [resources_assigned]
 */

/**
 * @typedef {object} Queue
 * @property {string} [queue_type]
 * @property {string} [partition]
 * @property {string} [state_count]
 * @property {boolean} [enabled]
 * @property {boolean} [started]
 * @property {Resources} [resources_assigned]
 */

/**
 * @typedef {"ncpus_up" | "ncpus_assigned" | "ngpus_up" | "ngpus_assigned" | "running" | "suspended" | "queued" | "held"}
 *   Measure
 * @typedef {Record<Measure, number>} Levels
 * @typedef {{partition: string, levels: Levels, means: Record<Measure, number[]>}} PartitionLoad
 * @typedef {{now: number, start: number, step: number, items: PartitionLoad[]}} Load
 */

/** @typedef {{at: string, source: string, text: string}} TraceLine */

/** @typedef {{summary: string, lines: string[]}} Why */

/**
 * What a view is loaded for.
 *
 * @typedef {object} Scene
 * @property {import("./route.js").Route} route
 * @property {Session} session
 * @property {number} moment the time that is shown
 * @property {AbortSignal} signal
 */

/** @typedef {{title: string, content: () => import("./lit.js").Template}} View */

export {};
