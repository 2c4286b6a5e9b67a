/** The fairness page's pictures. */

import { columnHeads } from "../controls.js";
import { el, svg } from "../dom.js";

/** @typedef {{ label: string, chance: number, count: number, share: number, low: number, high: number }} Face */

const [WIDTH, HEIGHT, LEFT, TOP, FLOOR] = [320, 180, 34, 8, 150];
const STRONGEST_TINT = 45;
const LUCK_SHOWN = 4;

/** @param {number} share */
function percent(share) {
  return `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
}

/** A bar for each face's share, with a whisker over the chances that are not ruled out.
 * @param {{ faces: Face[], found: boolean }} die */
export function facePlot({ faces, found }) {
  const even = Math.max(...faces.map(({ chance }) => chance));
  const labelEvery = Math.ceil(faces.length / 20) * (faces.length > 20 ? 2 : 1);
  const top = Math.max(1.5 * even, ...faces.map(({ high }) => high));
  const step = (WIDTH - LEFT) / faces.length;
  /** @param {number} share */
  const y = (share) => FLOOR - (share / top) * (FLOOR - TOP);
  /** @param {Face} face */
  const inWords = ({ label, count, share, low, high }) =>
    `${label}: ${count.toLocaleString()} times, ${percent(share)}; could be ${percent(low)} to ${percent(high)}`;
  const bars = faces.map((face, place) => {
    const x = LEFT + step * (place + 0.5);
    const cap = Math.min(5, step / 4);
    const whisker = `M${x - cap} ${y(face.low)}h${2 * cap}m${-cap} 0V${y(face.high)}m${-cap} 0h${2 * cap}`;
    return svg(
      "g",
      { class: [found && (face.low > face.chance || face.high < face.chance) && "odd"] },
      svg("title", null, inWords(face)),
      svg("rect", {
        class: "bar",
        x: x - step * 0.38,
        width: step * 0.76,
        y: y(face.share),
        height: FLOOR - y(face.share),
      }),
      svg("path", { class: "whisker", d: whisker, "stroke-width": Math.min(1.4, step / 8) }),
      (place + 1) % labelEvery === 0 && svg("text", { x, y: FLOOR + 13, "font-weight": 700 }, face.label),
      faces.length <= 10 && svg("text", { x, y: FLOOR + 26, "font-size": 9 }, `${face.count}×`),
    );
  });
  const ticks = top > 8 * even ? [even, top] : [0, even, top];
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": faces.map(inWords).join(". ") },
    bars,
    svg("path", {
      class: "even",
      d: `M${faces.map(({ chance }, at) => `${LEFT + step * at} ${y(chance)}h${step}`).join("L")}`,
    }),
    ticks.map((share) => svg("text", { class: "axis", x: LEFT - 4, y: y(share) }, percent(share))),
  );
}

/** Outer faces down, inner faces across. A cell's tint grows with its surprise, so that mere noise stays pale.
 * @param {number[][]} counts */
export function pairMap(counts) {
  const even = counts.flat().reduce((sum, count) => sum + count) / counts.length ** 2;
  /**
   * @param {number} count
   * @param {boolean} isMatch
   */
  const cell = (count, isMatch) => {
    const surprise = (count - even) / Math.sqrt(even + 1);
    const style = {
      "--tint": surprise > 0 ? "#e8731a" : "#2f7fe0",
      "--strength": `${Math.min(STRONGEST_TINT, 3 * surprise ** 2)}%`,
    };
    return el("td", { class: [isMatch && "match"], style }, count);
  };
  const columns = columnHeads(counts.map((_, inner) => inner + 1));
  const rows = counts.map((row, outer) =>
    el(
      "tr",
      null,
      el("th", { scope: "row" }, outer + 1),
      row.map((count, inner) => cell(count, inner === outer)),
    ),
  );
  return el(
    "table",
    { class: "map" },
    el("caption", null, "Outer down, inner across, matches boxed. Orange is often, blue is seldom."),
    el("tr", null, el("th", null, el("span", { class: "visually-hidden" }, "Outer")), columns),
    rows,
  );
}

/** A player's dot beside the band of ordinary luck.
 * @param {number} z */
export function luckPlot(z) {
  /** @param {number} deviations */
  const x = (deviations) => 80 + 18 * Math.max(-LUCK_SHOWN, Math.min(LUCK_SHOWN, deviations));
  return svg(
    "svg",
    { class: "plot", viewBox: "0 0 160 20", "aria-hidden": true },
    svg("rect", { class: "usual", x: x(-2), width: x(2) - x(-2), y: 2, height: 16, rx: 4 }),
    svg("line", { class: "even", x1: x(0), x2: x(0), y1: 0, y2: 20 }),
    svg("circle", { cx: x(z), cy: 10, r: 6 }),
  );
}
