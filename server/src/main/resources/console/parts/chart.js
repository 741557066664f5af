import { dateTime, NONE } from "../core/format.js";
import uPlot from "../vendor/uplot/dist/uPlot.esm.js";

/**
 * @typedef {object} Plot
 * @property {number[]} times
 * @property {{label: string, colour: string, values: (number | null)[]}[]} lines
 * @property {number} leastTop the axis goes at least this high
 * @property {(value: number) => string} tick
 * @property {(value: number) => string} reading
 * @property {number | undefined} marked the past moment that the page shows
 * @property {(moment: number) => void} pick
 */

/** Each can be told from the others and from both backgrounds. */
const COLOURS = ["#1699ab", "#e08a1e", "#8a6fe0", "#d95384", "#4c9f45", "#4a82e4", "#b0703f", "#7c8798"];
const FONT = "11px Inter, system-ui, sans-serif";
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));

/** For each least length of tick in seconds: its label, then what is added when the year or the day changes. */
const TIME_LABELS = [
  [28 * 86_400, "{MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [86_400, "{D} {MMM}", null, null, null, null, null, null, 1],
  [60, "{HH}:{mm}", null, null, null, null, null, null, 1],
  [0, "{HH}:{mm}:{ss}", null, null, null, null, null, null, 1],
];

/** @param {number} index */
export function colourOf(index) {
  return COLOURS[index % COLOURS.length] ?? "gray";
}

/** Lines over time. It keeps its uPlot from one drawing of the page to the next, and so its cursor and hidden lines. */
class TimeChart extends HTMLElement {
  /** @type {Plot | undefined} */
  #plot;

  /** @type {uPlot | undefined} */
  #chart;

  #resizes = new ResizeObserver(() => (this.#chart ? this.#chart.setSize(this.#size()) : this.#show()));
  #repaint = () => this.#chart?.redraw(false);

  /** @param {Plot} plot */
  set plot(plot) {
    if (labelsOf(plot) !== labelsOf(this.#plot)) {
      this.#discard();
    }
    this.#plot = plot;
    this.#show();
  }

  connectedCallback() {
    this.#resizes.observe(this);
    addEventListener("themechange", this.#repaint);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
    removeEventListener("themechange", this.#repaint);
    this.#discard();
  }

  #discard() {
    this.#chart?.destroy();
    this.#chart = undefined;
  }

  #size() {
    return { width: this.clientWidth, height: Number(this.getAttribute("height")) };
  }

  #show() {
    const plot = this.#plot;
    if (!plot || !this.clientWidth) {
      return;
    }
    /** @type {uPlot.AlignedData} */
    const data = [plot.times, ...plot.lines.map((line) => line.values)];
    if (this.#chart) {
      this.#chart.setData(data);
      return;
    }
    const chart = new uPlot(this.#options(plot), data, this);
    chart.over.addEventListener("click", (event) => this.#plot?.pick(chart.posToVal(event.offsetX, "x")));
    this.#chart = chart;
  }

  /**
   * @param {Plot} plot
   * @returns {uPlot.Options}
   */
  #options(plot) {
    // A canvas knows no style sheet, so the colours are read from this element's.
    const stroke = () => getComputedStyle(this).color;
    const grid = { stroke: () => getComputedStyle(this).borderTopColor, width: 1 };
    const axis = { stroke, font: FONT, ticks: { show: false } };
    return {
      ...this.#size(),
      padding: [10, 26, 0, 0],
      cursor: { y: false, drag: { x: false, y: false } },
      legend: { markers: { width: 0, fill: (_, index) => plot.lines[index - 1]?.colour ?? "transparent" } },
      scales: { y: { range: (_, __, most) => [0, Math.max(plot.leastTop, roundedUp(most))] } },
      axes: [
        { ...axis, grid: { show: false }, size: 28, space: 70, values: TIME_LABELS },
        { ...axis, grid, size: 46, space: 26, incrs: WHOLE_STEPS, values: (_, ticks) => ticks.map(plot.tick) },
      ],
      series: [
        { label: "", value: (_, time, __, index) => (index === null ? "" : dateTime(time)) },
        ...plot.lines.map(({ label, colour }) => seriesOf(label, colour, plot)),
      ],
      hooks: { draw: [(chart) => this.#mark(chart)] },
    };
  }

  /** @param {uPlot} chart */
  #mark(chart) {
    const marked = this.#plot?.marked;
    if (marked !== undefined) {
      const { ctx, bbox } = chart;
      ctx.save();
      ctx.fillStyle = getComputedStyle(this).outlineColor;
      const x = Math.max(bbox.left, chart.valToPos(marked, "x", true));
      ctx.fillRect(x - devicePixelRatio, bbox.top, 2 * devicePixelRatio, bbox.height);
      ctx.globalAlpha = 0.08;
      ctx.fillRect(x, bbox.top, bbox.left + bbox.width - x, bbox.height);
      ctx.restore();
    }
  }
}

/**
 * @param {string} label
 * @param {string} colour
 * @param {Plot} plot
 * @returns {uPlot.Series}
 */
function seriesOf(label, colour, { reading }) {
  return {
    label,
    stroke: colour,
    fill: `${colour}14`,
    width: 1.75,
    points: { show: false },
    value: (_, value, __, index) => {
      if (index === null) {
        return "";
      }
      return value === null ? NONE : reading(value);
    },
  };
}

/**
 * To a number that the axis has a tick for.
 *
 * @param {number} most
 */
function roundedUp(most) {
  const step = WHOLE_STEPS.find((size) => most <= 3 * size) ?? 1;
  return Math.ceil(most / step) * step;
}

/** @param {Plot | undefined} plot */
function labelsOf(plot) {
  return plot?.lines.map(({ label, colour }) => label + colour).join();
}

customElements.define("time-chart", TimeChart);
