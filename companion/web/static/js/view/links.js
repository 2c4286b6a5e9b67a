/** The paths, logs and arrows between spaces. */

import { svg } from "../dom.js";
import { symbol } from "./art.js";
import { along, placeOf, UNIT } from "./geometry.js";

/** @import { Link, Point, Space } from "../types.js" */

/**
 * @param {Link} link
 * @param {Space} start
 * @param {Space} end
 * @param {{ game: string, smallest: number, onDark: boolean }} setting
 */
export function drawLink(link, start, end, { game, smallest, onDark }) {
  const [from, to] = [placeOf(start), placeOf(end)];
  const heading = Math.atan2(to.y - from.y, to.x - from.x);
  /** @type {Point} */
  const halfway = [(from.x + to.x) / 2, (from.y + to.y) / 2];
  const control = along(halfway, heading + Math.PI / 2, 2 * link.bend * UNIT);
  const [midX, midY] = along(halfway, heading + Math.PI / 2, link.bend * UNIT);
  const backward = Math.atan2(control[1] - to.y, control[0] - to.x);
  const tip = along([to.x, to.y], backward, link.style === "arrow" ? to.size / 2 + 3 : 0);
  const d = `M${from.x} ${from.y}Q${control} ${tip}`;
  const colour = link.colour ?? (onDark ? "#e8eef2" : "#6b6250");
  const width = Math.max(4, smallest * 0.28);
  const disc = Math.max(15, smallest);
  return svg(
    "g",
    { class: "link" },
    link.style === "log"
      ? log(d, link.colour)
      : svg("path", {
          d: link.style === "arrow" ? d + arrowhead(tip, backward, width * 3) : d,
          stroke: colour,
          opacity: link.colour ? 1 : 0.7,
          "stroke-width": width,
          "stroke-dasharray": link.style === "dashed" && `${width * 1.5} ${width * 2.2}`,
        }),
    link.icon && [
      svg("circle", { cx: midX, cy: midY, r: disc, fill: "#fffdf6", stroke: colour, "stroke-width": width * 0.6 }),
      svg("g", { color: link.colour }, symbol(game, link.icon, midX, midY, disc * 1.5)),
    ],
  );
}

/**
 * @param {string} d
 * @param {string | null} colour
 */
function log(d, colour) {
  return [
    svg("path", { d, stroke: "#4a2f14", "stroke-width": 24 }),
    svg("path", { d, stroke: colour ?? "#a06c38", "stroke-width": 19 }),
    svg("path", { d, stroke: "#4a2f1466", "stroke-width": 2, "stroke-dasharray": "22 12 7 14" }),
  ];
}

/**
 * @param {Point} tip
 * @param {number} backward
 * @param {number} length
 */
function arrowhead(tip, backward, length) {
  return `M${along(tip, backward - 0.5, length)}L${tip}L${along(tip, backward + 0.5, length)}`;
}
