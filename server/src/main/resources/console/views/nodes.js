/** @import { Item, Scene, View, Vnode } from "../core/types.js" */
import { Problem, read, readAll } from "../core/api.js";
import { count, counted, percent, size } from "../core/format.js";
import { html, nothing, repeat } from "../core/lit.js";
import { DEFAULT_PARTITION, jobsOn, NODE_STATES, nodeState, short } from "../core/pbs.js";
import { icon } from "../parts/icons.js";
import { allAttributes, badge, empty, facts, fill, meter, searchBox, segments } from "../parts/widgets.js";

const ATTRIBUTES = ["state", "partition", "resources_available.ncpus", "resources_assigned.ncpus"];
const BY_NAME = new Intl.Collator(undefined, { numeric: true });

/** With more vnodes than these, each is drawn smaller. */
const MOST_NAMED = 120;
const MOST_ROOMY = 1500;

/**
 * @param {Scene} scene
 * @returns {Promise<View>}
 */
export async function loadNodes(scene) {
  const { route } = scene;
  /** @type {[Item<Vnode>[], Item<Vnode> | undefined]} */
  const [all, chosen] = await Promise.all([readAll(scene, "nodes", ATTRIBUTES), readChosen(scene)]);
  const text = route.get("q").trim().toLowerCase();
  const found = all
    .filter((node) => node.id.toLowerCase().includes(text) || partitionOf(node).toLowerCase() === text)
    .sort((one, other) => BY_NAME.compare(one.id, other.id));
  const shown = found.filter((node) => ["", nodeState(node.attributes).label].includes(route.get("state")));
  const partitions = [...Map.groupBy(shown, partitionOf)].sort(([one], [other]) => BY_NAME.compare(one, other));
  return {
    title: "Nodes",
    content: () => html`
      <div class="toolbar">
        <h1>Nodes</h1>
        ${searchBox("Search nodes", "Name or partition", route.get("q"))} ${stateFilter(scene, found)}
      </div>
      <div class="columns" ?data-single=${!route.id}>
        <div class="stack" data-density=${density(shown.length)}>
          ${partitions.map(([name, nodes]) => partitionMap(scene, name, nodes))}
          ${shown.length === 0 ? html`<section class="card">${nothingToMap(all.length > 0)}</section>` : nothing}
        </div>
        ${route.id ? nodeCard(scene, chosen) : nothing}
      </div>
    `,
  };
}

/** @param {Scene} scene */
async function readChosen(scene) {
  try {
    return scene.route.id ? await read(scene, `nodes/${encodeURIComponent(scene.route.id)}`) : undefined;
  } catch (failure) {
    if (failure instanceof Problem && failure.status === 404) {
      return undefined;
    }
    throw failure;
  }
}

/** @param {Item<Vnode>} node */
function partitionOf(node) {
  return node.attributes.partition ?? DEFAULT_PARTITION;
}

/** @param {number} nodes */
function density(nodes) {
  if (nodes <= MOST_NAMED) {
    return "named";
  }
  return nodes <= MOST_ROOMY ? "roomy" : "dense";
}

/** @param {boolean} hasNodes */
function nothingToMap(hasNodes) {
  return hasNodes
    ? empty("No node matches", "Try another name or state.")
    : empty("No nodes", html`A host appears here once <code>millrace agent</code> has joined from it.`);
}

/**
 * It is the map's legend too.
 *
 * @param {Scene} scene
 * @param {Item<Vnode>[]} nodes
 */
function stateFilter({ route }, nodes) {
  const byState = Map.groupBy(nodes, (node) => nodeState(node.attributes));
  return segments("State", [
    { text: html`All <b>${count(nodes.length)}</b>`, href: route.with({ state: "" }), chosen: !route.get("state") },
    ...NODE_STATES.map((state) => ({
      text: html`<span class="dotted" data-tone=${state.tone}>${state.label}</span>
        <b>${count(byState.get(state)?.length ?? 0)}</b>`,
      href: route.with({ state: state.label }),
      chosen: route.get("state") === state.label,
    })),
  ]);
}

/**
 * @param {Scene} scene
 * @param {string} name
 * @param {Item<Vnode>[]} nodes
 */
function partitionMap({ route }, name, nodes) {
  const cpus = nodes.map(({ attributes }) => cpusOf(attributes));
  const assigned = cpus.reduce((sum, node) => sum + node.assigned, 0);
  const available = cpus.reduce((sum, node) => sum + node.available, 0);
  // Tab stops once in a map, and the arrow keys move within it.
  const stop = nodes.find(({ id }) => id === route.id) ?? nodes[0];
  const kept = { q: route.get("q"), state: route.get("state") };
  return html`<section class="card">
    <h2>
      ${name}<small
        >${counted(nodes.length, "node")} · ${percent(assigned, available)} of ${counted(available, "CPU")} in
        use</small
      >
    </h2>
    <div class="map" @keydown=${moveInMap}>
      ${repeat(
        nodes,
        ({ id }) => id,
        (node) => cell(node, route.to("nodes", node.id, kept), node === stop, node.id === route.id),
      )}
    </div>
  </section>`;
}

/** @param {Vnode} node */
function cpusOf(node) {
  return { assigned: node.resources_assigned?.ncpus ?? 0, available: node.resources_available?.ncpus ?? 0 };
}

/**
 * @param {Item<Vnode>} node
 * @param {string} href
 * @param {boolean} isStop
 * @param {boolean} isChosen
 */
function cell({ id, attributes }, href, isStop, isChosen) {
  const { label, tone } = nodeState(attributes);
  const { assigned, available } = cpusOf(attributes);
  const words = `${id}: ${label}, ${assigned} of ${available} CPUs in use`;
  return html`<a
    class="node"
    href=${href}
    data-node=${id}
    ?data-row=${isStop}
    data-tone=${tone}
    title=${words}
    aria-label=${words}
    aria-current=${isChosen}
    tabindex=${isStop ? 0 : -1}
    .style=${fill(assigned, available)}
  >
    <b>${id}</b><small>${label}<span>${assigned}/${available}</span></small>
  </a>`;
}

/** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
function moveInMap(event) {
  const cells = [...event.currentTarget.querySelectorAll("a")];
  const columns = getComputedStyle(event.currentTarget).gridTemplateColumns.split(" ").length;
  const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (offset && !event.altKey) {
    event.preventDefault();
    cells[cells.findIndex((one) => one === event.target) + offset]?.focus();
  }
}

/**
 * @param {Scene} scene
 * @param {Item<Vnode> | undefined} node
 */
function nodeCard({ route }, node) {
  const close = route.to("nodes", "", { q: route.get("q"), state: route.get("state") });
  return html`<aside class="card node-card" aria-label="Node ${route.id}">
    <h2>
      ${route.id} ${node ? badge(nodeState(node.attributes)) : nothing}
      <a class="tool" href=${close} title="Close" aria-label="Close">${icon("close")}</a>
    </h2>
    ${node ? nodeFacts(route, node) : html`<p class="quiet">There is no such node at this moment.</p>`}
  </aside>`;
}

/**
 * @param {Scene["route"]} route
 * @param {Item<Vnode>} item
 */
function nodeFacts(route, item) {
  const node = item.attributes;
  /**
   * @param {"ncpus" | "ngpus" | "mem"} resource
   * @param {(amount: number) => string} words
   */
  const use = (resource, words) => {
    const available = node.resources_available?.[resource];
    const assigned = node.resources_assigned?.[resource] ?? 0;
    return available ? html`${meter(assigned, available)} ${words(assigned)} of ${words(available)}` : undefined;
  };
  const jobs = jobsOn(node).map((id) => html`<a href=${route.to("jobs", id)}>${short(id)}</a>`);
  return html`${facts([
    ["State", String(node.state)],
    ["Partition", partitionOf(item)],
    ["CPUs", use("ncpus", count)],
    ["GPUs", use("ngpus", count)],
    ["Memory", use("mem", size)],
    ["Jobs", jobs.length > 0 ? html`<span class="links">${jobs}</span>` : "None"],
    ["Comment", node.comment],
  ])}
  ${allAttributes(node)}`;
}
