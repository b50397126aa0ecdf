// The graph of cumulative winnings by hand number.

import { html } from "../dom.js";
import { formatTime, formatNumber } from "../format.js";
import uPlot from "../vendor/uPlot.js";

/**
 * @typedef {"all" | "showdown" | "non_showdown" | "expected"} SeriesKey
 * @typedef {object} GraphData The cumulative totals after each of `handNumbers`.
 * @property {number[]} handNumbers
 * @property {string[]} times
 * @property {Record<SeriesKey, number[]>} series
 * @property {(value: number) => string} formatAmount
 */

/** @type {{key: SeriesKey, label: string, colourProperty: string, width: number, dash?: number[]}[]} */
export const SERIES = [
  { key: "all", label: "Winnings", colourProperty: "--positive", width: 2.2 },
  { key: "expected", label: "All-in EV", colourProperty: "--accent", width: 1.5, dash: [6, 4] },
  { key: "showdown", label: "Showdown", colourProperty: "--blue", width: 1.2 },
  { key: "non_showdown", label: "Non-showdown", colourProperty: "--negative", width: 1.2 },
];
/** The permitted tick increments of the x axis, which are all integers. */
const TICK_INCREMENTS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);
const MIN_DRAG_PIXELS = 8;
const COMPACT_FORMAT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** @param {string} propertyName */
function getCssColour(propertyName) {
  return getComputedStyle(document.documentElement).getPropertyValue(propertyName);
}

/**
 * @param {(first: string, last: string) => void} onSelect Called with the times of the first and last selected hand.
 * @param {AbortSignal} unmountSignal
 */
export function createGraph(onSelect, unmountSignal) {
  const plot = html("div", { class: "plot", role: "img" });
  const readout = html("p", { class: "hint readout" });
  /** @type {GraphData | null} */
  let data = null;

  const axis = {
    stroke: getCssColour("--label"),
    font: `12px ${getComputedStyle(document.body).fontFamily}`,
    grid: { stroke: getCssColour("--border"), width: 1 },
    ticks: { show: false },
    /** @type {(chart: uPlot, splits: number[]) => string[]} */
    values: (_, splits) => splits.map((split) => COMPACT_FORMAT.format(split).replace("-", "−")),
  };
  const seriesOptions = SERIES.map((series) => ({
    stroke: getCssColour(series.colourProperty),
    width: series.width,
    dash: series.dash,
    fill: series.key === "all" ? `${getCssColour(series.colourProperty)}14` : undefined,
    points: { show: false },
  }));
  const options = {
    width: 0,
    height: 0,
    padding: /** @type {uPlot.Padding} */ ([10, 16, 0, 0]),
    legend: { show: false },
    cursor: { y: false, drag: { x: true, setScale: false, dist: MIN_DRAG_PIXELS } },
    scales: { x: { time: false } },
    axes: [{ ...axis, incrs: TICK_INCREMENTS, size: 30, space: 70 }, { ...axis, size: 54 }],
    series: [{}, ...seriesOptions],
    hooks: { setCursor: [updateReadout], setSelect: [handleSelection] },
  };
  const chart = new uPlot(options, [[], ...SERIES.map(() => [])], plot);
  const resizeObserver = new ResizeObserver(() => {
    if (plot.clientWidth > 0) chart.setSize({ width: plot.clientWidth, height: plot.clientHeight });
  });
  resizeObserver.observe(plot);
  unmountSignal.addEventListener("abort", () => {
    resizeObserver.disconnect();
    chart.destroy();
  });

  /** @param {uPlot} plotter */
  function updateReadout(plotter) {
    // The chart's point 0 is the origin, which precedes the first hand.
    const index = (plotter.cursor.idx ?? 0) - 1;
    if (data === null || index < 0 || index >= data.handNumbers.length) {
      readout.textContent = "Point at the graph for its values. Drag across it to select those hands.";
      return;
    }
    const { series, formatAmount, handNumbers, times } = data;
    const values = SERIES.map(({ key, label }) => `${label} ${formatAmount(series[key][index])}`);
    readout.textContent = [`Hand ${formatNumber(handNumbers[index])}, ${formatTime(times[index])}`, ...values].join(" · ");
  }

  /** @param {uPlot} plotter */
  function handleSelection(plotter) {
    const { left, width } = plotter.select;
    if (data === null || width < MIN_DRAG_PIXELS) return;
    const [first, last] = [left, left + width].map((x) => Math.max(0, plotter.posToIdx(x) - 1));
    plotter.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    onSelect(data.times[first], data.times[last]);
  }

  return {
    element: html("div", { class: "stack" }, plot, readout),
    /**
     * @param {GraphData} newData
     * @param {string[]} hiddenKeys
     */
    showData(newData, hiddenKeys) {
      data = newData;
      const endValue = `${newData.formatAmount(newData.series.all.at(-1) ?? 0)} after hand ${formatNumber(newData.handNumbers.at(-1) ?? 0)}`;
      plot.ariaLabel = `Graph of winnings, which ends at ${endValue}`;
      SERIES.forEach(({ key }, index) => chart.setSeries(index + 1, { show: !hiddenKeys.includes(key) }));
      chart.setData([[0, ...newData.handNumbers], ...SERIES.map(({ key }) => [0, ...newData.series[key]])]);
      updateReadout(chart);
    },
  };
}
