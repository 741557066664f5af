/** @import { Load, Measure, PartitionLoad } from "./types.js" */
import { DEFAULT_PARTITION } from "./pbs.js";

const LEAST_STEPS = 12;

/**
 * Leaves out the time before the cluster had anything, and the default partition if a site makes no use of it.
 *
 * @param {Load} load
 * @returns {Load}
 */
export function worthDrawing(load) {
  const all = load.items.flatMap(({ means }) => Object.values(means));
  const firstUse = Math.min(...all.map((values) => values.findIndex(Boolean)).filter((index) => index >= 0));
  const skipped = Math.max(0, Math.min(firstUse - 1, (all[0]?.length ?? 0) - LEAST_STEPS));
  const items = load.items.filter(
    (item) => item.partition !== DEFAULT_PARTITION || load.items.length === 1 || isUsed(item),
  );
  return { ...load, start: load.start + skipped * load.step, items: items.map((item) => after(skipped, item)) };
}

/** @param {PartitionLoad} partition */
function isUsed({ levels, means }) {
  return [Object.values(levels), ...Object.values(means)].some((values) => values.some(Boolean));
}

/**
 * @param {number} steps
 * @param {PartitionLoad} partition
 */
function after(steps, partition) {
  const means = Object.entries(partition.means).map(([measure, values]) => [measure, values.slice(steps)]);
  return { ...partition, means: /** @type {Record<Measure, number[]>} */ (Object.fromEntries(means)) };
}
