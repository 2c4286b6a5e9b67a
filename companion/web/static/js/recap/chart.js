/** The scores as a game went on. It needs no style sheet, so that it can be saved in a picture. */

import { svg } from "../dom.js";
import { seatColour, seatDisc } from "../view/seats.js";

/** @import { ChartPoint } from "./types.js" */

const TYPE = 13;
const DISC = 9;
const [TOP, BAND, FOOT] = [14, 9, 44];

/**
 * A line for each player, over a band in the colour of whoever led. Nothing where the scores hardly moved.
 * @param {{ unit: string, points: ChartPoint[] }} lead
 * @param {boolean} lowestWins then the scale runs downward, so that the leader is still on top
 * @param {[number, number]} size
 */
export function leadChart({ unit, points }, lowestWins, [width, height]) {
  if (new Set(points.map(({ totals }) => String(totals))).size < 3) return null;
  const all = points.flatMap(({ totals }) => totals.filter((total) => total !== null));
  const [low, high] = [Math.min(0, ...all), Math.max(1, ...all)];
  const levels = roundLevels(low, high);
  const [first, last] = [points[0], points[points.length - 1]];
  const floor = height - FOOT;
  /** @param {number} total */
  const y = (total) => TOP + ((floor - TOP) * (lowestWins ? total - low : high - total)) / (high - low);
  /** @type {number[]} For each seat, the first column in which its mark covers no other. */
  const crowding = [];
  for (const own of last.totals) {
    const near = crowding.filter((_, other) => Math.abs(y(last.totals[other] ?? 0) - y(own ?? 0)) < 1.8 * DISC);
    crowding.push(last.totals.findIndex((_, column) => !near.includes(column)));
  }
  const left = 12 + 0.6 * TYPE * Math.max(...levels.map((level) => level.toLocaleString().length));
  const right = width - DISC * (1.5 + 2 * Math.max(...crowding));
  /** @param {ChartPoint} point */
  const x = ({ after }) => left + ((right - left) * (after - first.after)) / (last.after - first.after);

  const scale = levels.map((level) => [
    svg("path", { d: `M${left} ${y(level)}H${right}`, stroke: "currentColor", opacity: 0.2 }),
    svg("text", { x: left - 7, y: y(level) + 4, "text-anchor": "end" }, level.toLocaleString()),
  ]);
  const lines = last.totals.map((_, seat) => {
    const course = points.flatMap((point) => {
      const total = point.totals[seat] ?? null;
      return total === null ? [] : `${x(point).toFixed(1)},${y(total).toFixed(1)}`;
    });
    return svg("polyline", { points: course.join(" "), stroke: seatColour(seat) });
  });
  const discs = last.totals.map(
    (total, seat) => total !== null && seatDisc(seat, right + 2 * DISC * crowding[seat], y(total), DISC),
  );
  // Each stretch reaches back to the point before, since that is when the lead was won.
  const band = points.flatMap((point, place) => {
    if (point.leader === null || point.leader === points[place + 1]?.leader) return [];
    const before = points.slice(0, place).findLast(({ leader }) => leader !== point.leader) ?? first;
    const frame = { x: x(before), y: floor + 11, width: x(point) - x(before), height: BAND };
    return svg("rect", { ...frame, fill: seatColour(point.leader) });
  });
  const words = { y: height - 6 };
  return svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Each player's points, ${unit} by ${unit}`,
      fill: "currentColor",
      "font-size": TYPE,
    },
    scale,
    svg("g", { fill: "none", "stroke-width": 3, "stroke-linejoin": "round" }, lines),
    discs,
    band,
    svg("text", { ...words, x: left }, "Start"),
    band.length > 0 && svg("text", { ...words, x: (left + right) / 2, "text-anchor": "middle" }, "↑ who led"),
    svg(
      "text",
      { ...words, x: right, "text-anchor": "end" },
      unit === "turn" ? `Turn ${last.after.toLocaleString()}` : "End",
    ),
  );
}

/**
 * A few round numbers within the range.
 * @param {number} least
 * @param {number} most
 */
function roundLevels(least, most) {
  const rough = Math.max(1, (most - least) / 5);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const [from, to] = [Math.ceil(least / step), Math.floor(most / step)];
  return Array.from({ length: to - from + 1 }, (_, place) => (from + place) * step || 0);
}
