/** @import { Item, Levels, Load, Measure, PartitionLoad, Queue, Scene, View } from "../core/types.js" */
/** @import { Plot } from "../parts/chart.js" */
import { read, readAll, request } from "../core/api.js";
import { compact, count, mean, NONE, percent } from "../core/format.js";
import { html, nothing } from "../core/lit.js";
import { worthDrawing } from "../core/load.js";
import { stateCounts } from "../core/pbs.js";
import { rangeOf } from "../core/ranges.js";
import { colourOf } from "../parts/chart.js";
import { travel } from "../parts/time-bar.js";
import { badge, meter } from "../parts/widgets.js";

const QUEUE_ATTRIBUTES = ["queue_type", "partition", "state_count", "enabled", "started", "resources_assigned"];

/**
 * @param {Scene} scene
 * @returns {Promise<View>}
 */
export async function loadOverview(scene) {
  const { route, session, signal } = scene;
  const from = session.now - rangeOf(route, session.now).seconds;
  /** @type {[Load, Load | undefined, Item<Queue>[]]} */
  const [history, past, queues] = await Promise.all([
    request("GET", "load", { query: { from }, signal }),
    route.at === undefined ? undefined : read(scene, "load"),
    readAll(scene, "queues", QUEUE_ATTRIBUTES),
  ]);
  const lines = worthDrawing(history);
  const partitions = lines.items.map(({ partition, levels }) => ({
    partition,
    levels: past ? past.items.find((then) => then.partition === partition)?.levels : levels,
  }));
  const hasGpus = lines.items.some(({ levels, means }) => levels.ngpus_up > 0 || means.ngpus_up.some(Boolean));
  /** @param {Measure} measure */
  const total = (measure) => partitions.reduce((sum, { levels }) => sum + (levels?.[measure] ?? 0), 0);
  return {
    title: "Overview",
    content: () => html`
      <h1 class="unseen">Overview</h1>
      ${tiles(scene, total, hasGpus)}
      <div class="charts">
        ${chart("CPU utilisation", 190, utilisation(scene, lines, "ncpus"))}
        ${hasGpus ? chart("GPU utilisation", 190, utilisation(scene, lines, "ngpus")) : nothing}
      </div>
      <div class="charts">
        ${chart("Queued jobs", 130, jobs(scene, lines, "queued"))}
        ${chart("Running jobs", 130, jobs(scene, lines, "running"))}
        ${chart("Held jobs", 130, jobs(scene, lines, "held"))}
      </div>
      <div class="pair">${partitionTable(scene, partitions)} ${queueTable(scene, queues)}</div>
    `,
  };
}

/**
 * @param {Scene} scene
 * @param {(measure: Measure) => number} total
 * @param {boolean} hasGpus
 */
function tiles({ route }, total, hasGpus) {
  /**
   * @param {string} units
   * @param {number} assigned
   * @param {number} up
   */
  const use = (units, assigned, up) =>
    html`<a class="card tile" href=${route.to("nodes")}>
      <span>${units} in use</span><strong>${percent(assigned, up)}</strong>
      <small>${count(assigned)} of ${count(up)} ${meter(assigned, up)}</small>
    </a>`;
  /**
   * @param {string} label
   * @param {Measure} state
   * @param {string} tone
   * @param {string} note
   */
  const jobsIn = (label, state, tone, note) =>
    html`<a class="card tile" id="tile-${state}" href=${route.to("jobs", "", { state })}>
      <span class="dotted" data-tone=${tone}>${label}</span><strong>${count(total(state))}</strong
      ><small>${note}</small>
    </a>`;
  return html`<div class="tiles">
    ${use("CPUs", total("ncpus_assigned"), total("ncpus_up"))}
    ${hasGpus ? use("GPUs", total("ngpus_assigned"), total("ngpus_up")) : nothing}
    ${jobsIn("Running", "running", "running", "jobs and subjobs")}
    ${jobsIn("Queued", "queued", "waiting", "ready to start")}
    ${jobsIn("Held", "held", "held", "by a hold, a job or a time")}
    ${jobsIn("Suspended", "suspended", "paused", "preempted or signalled")}
  </div>`;
}

/**
 * @param {string} title
 * @param {number} height
 * @param {Plot} plot
 */
function chart(title, height, plot) {
  return html`<section class="card chart">
    <h2>${title}</h2>
    <time-chart role="img" aria-label="${title} over time, by partition" height=${height} .plot=${plot}></time-chart>
  </section>`;
}

/**
 * @param {Scene} scene
 * @param {Load} load
 * @param {"ncpus" | "ngpus"} resource
 * @returns {Plot}
 */
function utilisation(scene, load, resource) {
  const plot = plotOf(scene, load, (partition) => {
    const up = valuesOf(partition, `${resource}_up`);
    return valuesOf(partition, `${resource}_assigned`).map((assigned, index) =>
      up[index] ? (100 * assigned) / up[index] : null,
    );
  });
  const lines = plot.lines.filter(({ values }) => values.some((value) => value !== null));
  return {
    ...plot,
    lines: lines.length > 0 ? lines : plot.lines,
    leastTop: 100,
    tick: (value) => `${value}%`,
    reading: (value) => percent(value, 100),
  };
}

/**
 * @param {Scene} scene
 * @param {Load} load
 * @param {Measure} measure
 * @returns {Plot}
 */
function jobs(scene, load, measure) {
  const plot = plotOf(scene, load, (partition) => valuesOf(partition, measure));
  return { ...plot, leastTop: 4, tick: compact, reading: mean };
}

/**
 * The mean of each step, and then the present level.
 *
 * @param {PartitionLoad} partition
 * @param {Measure} measure
 */
function valuesOf({ means, levels }, measure) {
  return [...means[measure], levels[measure]];
}

/**
 * @param {Scene} scene
 * @param {Load} load
 * @param {(partition: PartitionLoad) => (number | null)[]} values
 */
function plotOf({ route, session }, { now, start, step, items }, values) {
  const middles = (items[0]?.means.running ?? []).map((_, index) => start + (index + 0.5) * step);
  return {
    times: [...middles, now],
    lines: items.map((item, index) => ({ label: item.partition, colour: colourOf(index), values: values(item) })),
    marked: route.at,
    pick: (/** @type {number} */ moment) => travel(moment, session),
  };
}

/**
 * @param {Scene} scene
 * @param {{partition: string, levels: Levels | undefined}[]} partitions
 */
function partitionTable({ route }, partitions) {
  const rows = partitions.map(({ partition, levels }, index) =>
    levels
      ? html`<tr>
          <td>
            <a
              data-row
              class="dotted"
              .style=${`--tone: ${colourOf(index)}`}
              href=${route.to("nodes", "", { q: partition })}
              >${partition}</a
            >
          </td>
          <td class="use">
            ${meter(levels.ncpus_assigned, levels.ncpus_up)} ${percent(levels.ncpus_assigned, levels.ncpus_up)}
          </td>
          <td class="number">${count(levels.ncpus_up)}</td>
          <td class="number">${count(levels.running)}</td>
          <td class="number">${count(levels.queued)}</td>
          <td class="number">${count(levels.held)}</td>
        </tr>`
      : nothing,
  );
  return table("Partitions", ["Partition", "CPUs in use"], ["CPUs", "Running", "Queued", "Held"], rows);
}

/**
 * @param {Scene} scene
 * @param {Item<Queue>[]} queues
 */
function queueTable({ route }, queues) {
  const rows = queues.map(({ id, attributes: queue }) => {
    const counts = stateCounts(queue.state_count);
    return html`<tr>
      <td><a data-row href=${route.to("jobs", "", { q: `queue=${id}` })}>${id}</a></td>
      <td>${badge(queueState(queue))}</td>
      <td class="number">${queue.queue_type === "Route" ? NONE : count(queue.resources_assigned?.ncpus ?? 0)}</td>
      <td class="number">${count(counts.Running)}</td>
      <td class="number">${count(counts.Queued)}</td>
      <td class="number">${count((counts.Held ?? 0) + (counts.Waiting ?? 0))}</td>
    </tr>`;
  });
  return table("Queues", ["Queue", "State"], ["CPUs held", "Running", "Queued", "Held"], rows);
}

/** @param {Queue} queue */
function queueState({ enabled, started }) {
  if (!started) {
    return { label: "Stopped", tone: "failed" };
  }
  return enabled ? { label: "Open", tone: "done" } : { label: "Disabled", tone: "held" };
}

/**
 * @param {string} title
 * @param {string[]} textColumns
 * @param {string[]} numberColumns
 * @param {unknown[]} rows
 */
function table(title, textColumns, numberColumns, rows) {
  return html`<section class="card listing">
    <h2>${title}</h2>
    <table>
      <thead>
        <tr>
          ${textColumns.map((name) => html`<th>${name}</th>`)}
          ${numberColumns.map((name) => html`<th class="number">${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>
  </section>`;
}
