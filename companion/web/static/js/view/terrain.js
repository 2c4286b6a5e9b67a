/** The colours and textures of a board. */

import { svg } from "../dom.js";

const WAVES = "M6 16q5-5 10 0t10 0M34 46q5-5 10 0t10 0";
const SPECKS = "M9 9h.1M37 15h.1M22 31h.1M52 38h.1M11 50h.1M36 55h.1";

/** @type {Record<string, { fill: string, edge: string, texture?: string, dark?: boolean }>} */
const TERRAINS = {
  water: { fill: "#4aa6c9", edge: "#a5dbee", texture: WAVES, dark: true },
  deep: { fill: "#174f72", edge: "#3d7ca3", texture: WAVES, dark: true },
  sand: { fill: "#f2dca2", edge: "#b8934a", texture: SPECKS },
  grass: { fill: "#a3d079", edge: "#578f3c", texture: "M12 20l-2-6M16 20l2-7M42 50l-2-6M46 50l2-7" },
  forest: { fill: "#3f8551", edge: "#1f5230", texture: "M8 24l7-13 7 13zM38 54l7-13 7 13z", dark: true },
  rock: { fill: "#b1aca4", edge: "#66615a", texture: "M6 22l8-9 6 6 5-3M36 52l7-8 9 8" },
  lava: { fill: "#d9532b", edge: "#7a2210", texture: "M4 14l10 4 6-6 9 5M32 46l9-5 6 7 10-3", dark: true },
  wood: { fill: "#c9985f", edge: "#7a5230", texture: "M0 10h34M20 30h40M0 50h22M38 50h22" },
  jelly: { fill: "#f6e3c4", edge: "#d3a877", texture: "M15 12a4 4 0 10.1 0M44 42a2.5 2.5 0 10.1 0" },
  paper: { fill: "#f8f1df", edge: "#a59a7f" },
  night: { fill: "#232744", edge: "#6c74ad", texture: SPECKS, dark: true },
  none: { fill: "none", edge: "none" },
};

const patterns = Object.entries(TERRAINS).map(([name, { fill, edge, texture }]) =>
  svg(
    "pattern",
    { id: `terrain-${name}`, width: 60, height: 60, patternUnits: "userSpaceOnUse" },
    svg("rect", { x: -1, y: -1, width: 62, height: 62, fill }),
    texture &&
      svg("path", {
        d: texture,
        fill: "none",
        stroke: edge,
        opacity: 0.35,
        "stroke-width": texture === SPECKS ? 3 : 1.6,
        "stroke-linecap": "round",
      }),
  ),
);
document.body.append(svg("svg", { class: "definitions", "aria-hidden": true }, patterns));

/** @param {string} name */
export function terrain(name) {
  const found = TERRAINS[name] ?? TERRAINS.paper;
  return { ...found, paint: found.texture ? `url(#terrain-${name})` : found.fill };
}

/**
 * Black or white, whichever reads better on a colour.
 * @param {string} colour "#rrggbb"
 */
export function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => (Number.parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff";
}
