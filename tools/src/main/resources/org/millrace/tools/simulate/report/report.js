// Draws the charts that Plots.java describes.

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {"TIME" | "WAIT" | "GROUPS"} axis
 * @property {(number | string)[]} x
 * @property {"PERCENT" | "JOBS" | "SECONDS"} unit
 * @property {number[][]} series one for each policy
 */

const HEIGHT = 240;
const LONGEST_LABEL = 9;
const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;
const UNITS = [[DAY, "d"], [HOUR, "h"], [MINUTE, "min"]];
const WAIT_TICKS = [1, 10, MINUTE, 10 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY];
const ROUND_LENGTHS = [1, MINUTE, HOUR, DAY].flatMap((unit) =>
  (unit === DAY ? [1, 2, 5, 10, 20, 50, 100, 1000] : [1, 2, 5, 10, 20]).map((count) => count * unit),
);

const section = document.getElementById("plots");

/** @type {{policies: string[], zone: string, charts: Chart[]}} */
const { policies, zone, charts } = JSON.parse(section.dataset.drawing);

/** @param {number} value */
const number = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 1 ? 3 : 1 });

/**
 * @param {number} seconds
 * @param {number} [step] decides the unit, so that all of an axis has the same
 */
function length(seconds, step = seconds) {
  const [size, name] = UNITS.find(([least]) => step >= least) ?? [1, "s"];
  return `${number(seconds / size)} ${name}`;
}

/**
 * @param {number} seconds since the epoch
 * @param {Intl.DateTimeFormatOptions} parts
 */
const time = (seconds, parts) => new Date(1000 * seconds).toLocaleString("en-GB", { ...parts, timeZone: zone });

/**
 * @param {number} seconds since the epoch
 * @param {number} step to the next tick
 */
function timeTick(seconds, step) {
  const detail = step >= DAY ? { year: "numeric" } : { timeStyle: step >= MINUTE ? "short" : "medium" };
  return `${time(seconds, { day: "numeric", month: "short" })}\n${time(seconds, detail)}`;
}

const FORMATS = { PERCENT: (value) => `${number(value)}%`, JOBS: number, SECONDS: length };

/** @param {string} name of a colour in the style sheet */
const colour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(name);

/** @param {(value: number) => string} format */
const underCursor = (format) => (plot, value) => (value === null ? "" : format(value));

/**
 * What differs between the kinds of x axis.
 * @param {Chart} chart
 */
function horizontal(chart) {
  if (chart.axis === "TIME") {
    return {
      x: chart.x,
      scale: { time: true },
      axis: { space: 80, values: (plot, ticks, axis, space, step) => ticks.map((tick) => timeTick(tick, step)) },
      format: (seconds) => time(seconds, { dateStyle: "medium", timeStyle: "short" }),
    };
  }
  if (chart.axis === "WAIT") {
    return {
      x: chart.x,
      scale: { time: false, distr: 3, range: (plot, min, max) => [min, max] },
      axis: {
        splits: (plot, axis, min, max) => WAIT_TICKS.filter((tick) => tick >= min && tick <= max),
        filter: (plot, ticks) => ticks,
        values: (plot, ticks) => ticks.map((tick) => length(tick)),
      },
      format: length,
    };
  }
  const places = chart.x.map((name, place) => place);
  const labels = chart.x.map((name) => (name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name));
  return {
    x: places,
    scale: { time: false, range: [-0.5, places.length - 0.5] },
    axis: { splits: places, values: () => labels, grid: { show: false } },
    format: (place) => chart.x[place],
  };
}

/**
 * @param {Chart} chart
 * @param {number} index of the policy
 */
function series(chart, index) {
  const own = colour(index === 0 ? "--first" : "--second");
  const side = policies.length === 1 ? 0 : 2 * index - 1;
  const bars = { width: 0, fill: own, paths: uPlot.paths.bars({ size: [0.35, 60], align: side }) };
  return {
    label: policies[index],
    stroke: own,
    points: { show: false },
    value: underCursor(FORMATS[chart.unit]),
    ...(chart.axis === "GROUPS" ? bars : { width: 1.5 }),
  };
}

/** @param {Chart} chart */
function draw(chart) {
  const figure = section.appendChild(document.createElement("figure"));
  figure.appendChild(document.createElement("figcaption")).textContent = chart.title;
  const area = figure.appendChild(document.createElement("div"));
  const across = horizontal(chart);
  const look = { stroke: colour("--muted"), grid: { stroke: colour("--rule"), width: 1 }, ticks: { show: false } };
  const upright = {
    size: 60,
    values: (plot, ticks, axis, space, step) => ticks.map((tick) => FORMATS[chart.unit](tick, step)),
    ...(chart.unit === "SECONDS" && { incrs: ROUND_LENGTHS }),
  };
  const options = {
    width: area.clientWidth,
    height: HEIGHT,
    tzDate: (seconds) => uPlot.tzDate(new Date(1000 * seconds), zone),
    cursor: { y: false, drag: { x: chart.axis !== "GROUPS" } },
    scales: { x: across.scale, y: { range: (plot, min, max) => [0, Math.max(1, 1.05 * max)] } },
    axes: [{ ...look, ...across.axis }, { ...look, ...upright }],
    series: [{ value: underCursor(across.format) }, ...policies.map((name, index) => series(chart, index))],
  };
  const plot = new uPlot(options, [across.x, ...chart.series], area);
  new ResizeObserver(() => plot.setSize({ width: area.clientWidth, height: HEIGHT })).observe(area);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw(false));
}

charts.forEach(draw);
