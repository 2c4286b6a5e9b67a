/** Every kind of die, drawn as the die it is and said in words. Set its size with the CSS variable --die. */

import { el, svg } from "./dom.js";
import { BEARINGS } from "./kinds.js";

/** @import { Die, Point } from "./types.js" */

const INK = "#16222e";
const CORE = "#c22f26";

/** @type {Record<string, string>} */
const TINTS = {
  clear: "#d9eef7",
  white: "#f4f6f7",
  black: "#b4b9c0",
  red: "#f8c4bf",
  orange: "#fbd3a6",
  yellow: "#f9ec9f",
  green: "#bfe8c4",
  blue: "#b7d5fa",
  purple: "#dcc7f3",
};

/** Each face's pips, as cells of a 3 by 3 grid in reading order. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** Where the inner die lies clear of the shell's pips, and its size, by the shell's face.
 * @type {Record<number, [number, number, number]>} */
const CLEAR_OF_PIPS = { 1: [73, 73, 36], 3: [73, 73, 36], 5: [50, 77, 33] };

/** The outline of a many-sided die seen from above, the edges of its top face, and where its number sits.
 * @type {Record<string, [string, string, number]>} */
const SOLIDS = {
  d4: ["M50 5L97 90H3z", "", 76],
  d8: ["M50 3L93 27v46L50 97 7 73V27z", "M50 3L93 73H7z", 64],
  d10: ["M50 3L96 40v22L50 97 4 62V40z", "M50 3L80 64 50 80 20 64zM4 62l16 2M96 62l-16 2M50 80v17", 63],
  d12: ["M50 3L78 12 95 36v28L78 88 50 97 22 88 5 64V36L22 12z", "M50 17L82 40 70 78H30L18 40z", 63],
  d20: ["M50 3L93 27v46L50 97 7 73V27z", "M50 16L84 74H16zM50 3v13M93 73l-9 1M7 73l9 1", 67],
};

/**
 * Dice as they are sent to the server. Each names its kind, or a 4 beside a d20 could be taken for one.
 * @param {Die[]} dice
 */
export function spelledOut(dice) {
  return dice.map((die) => `${die.kind}:${facesText({ ...die, outer: die.outer ?? "DOT" }, "@", ",")}`).join(" ");
}

/**
 * What stands under a die on screen.
 * @param {Die} die
 */
export function dieCaption(die) {
  return facesText(die, "", " ");
}

/**
 * @param {Die} die
 * @param {string} at what stands before a bearing
 * @param {string} between what parts the inner dice
 */
function facesText({ outer, inner, bearings }, at, between) {
  const inside = inner.map((face, place) => (bearings?.[place] ? `${face}${at}${bearings[place]}` : face));
  return [outer === 0 ? "00" : outer, inside.join(between)].filter(Boolean).join("/");
}

/** @param {Die} die */
export function dieInWords(die) {
  const inner = die.inner.map((face, place) => `${face} ${die.bearings?.[place] ?? ""}`.trim()).join(", ");
  if (die.kind === "sonar") return `sonar ${inner}`;
  return inner
    ? `outer ${die.outer}, inner ${inner}`
    : `${die.kind === "d00" ? "percentile die" : die.kind} showing ${dieCaption(die)}`;
}

/** @param {Die[]} dice */
export function drawDice(dice) {
  return el("span", { class: "dice" }, dice.map(drawDie));
}

/** @param {Die} die */
export function drawDie(die) {
  const label = dieInWords(die) + (die.sure === false ? ", unsure" : "");
  const doubt = die.sure === false && [
    svg("circle", { cx: 86, cy: 14, r: 13, fill: "#ffc82e", stroke: INK, "stroke-width": 2 }),
    writing("?", 86, 21, 20),
  ];
  return svg("svg", { class: "die", viewBox: "0 0 100 100", role: "img", "aria-label": label }, body(die), doubt);
}

/** @param {Die} die */
function body(die) {
  const tint = TINTS[die.colour ?? "clear"] ?? TINTS.clear;
  const outer = Number(die.outer);
  const [first = 0] = die.inner;
  switch (die.kind) {
    case "d6":
      return [cube(die.colour ? tint : "#fffdf6"), pips(outer, 50, 50, 25, 9, INK)];
    case "double_d6": {
      const [x, y, size] = CLEAR_OF_PIPS[outer] ?? [50, 50, 41];
      return [shell(tint), core(first, [x, y], size), pips(outer, 50, 50, 30, 7.5, INK)];
    }
    case "triple_d6":
      return [
        shell(tint),
        die.inner.map((face, place) => core(face, outer === 6 ? [50, 20 + 30 * place] : around(2 * place - 2, 30), 27)),
        pips(outer, 50, 50, 30, 7, INK),
      ];
    case "sonar":
      return [shell(tint), sonarCores(die), svg("circle", { cx: 50, cy: 50, r: 6, fill: INK })];
    case "action":
      return [shell(tint), word(String(die.outer)), core(first, [50, 67], 42)];
    case "double_d10":
      return [
        svg("path", { d: SOLIDS.d10[0], fill: tint, ...edge("#4d7f96") }),
        writing(outer, 50, 44, 34),
        svg("path", { d: "M50 47L73 64v10L50 92 27 74V64z", fill: CORE, ...edge("#7c1a14") }),
        writing(first, 50, 79, 26, "#fff"),
      ];
    default: {
      const solid = SOLIDS[die.kind === "d00" ? "d10" : die.kind];
      // A d100, or a sum such as 2d6: neither has one shape, so it says what it is.
      if (!solid)
        return [cube(die.colour ? tint : "#fffdf6"), writing(outer, 50, 57, 42), writing(die.kind, 50, 85, 23)];
      const [outline, facets, baseline] = solid;
      return [
        svg("path", { d: outline, fill: die.colour ? tint : "#fffdf6", ...edge("#56606b") }),
        svg("path", { d: facets, fill: "none", stroke: "#56606b66", "stroke-width": 2 }),
        writing(dieCaption(die), 50, baseline, 33),
      ];
    }
  }
}

/** @param {string} stroke */
function edge(stroke) {
  return { stroke, "stroke-width": 2.5, "stroke-linejoin": "round" };
}

/**
 * @param {string} fill
 * @param {string} [stroke]
 */
function cube(fill, stroke = "#56606b") {
  return svg("rect", { x: 2, y: 2, width: 96, height: 96, rx: 17, fill, ...edge(stroke) });
}

/** A clear cube: its far edges show through, and light catches a corner.
 * @param {string} tint */
function shell(tint) {
  return svg(
    "g",
    { fill: "none", "stroke-linecap": "round" },
    cube(tint, "#4d7f96"),
    svg("rect", { x: 11, y: 11, width: 78, height: 78, rx: 10, fill: "#ffffff59", stroke: "#4d7f9638" }),
    svg("path", { d: "M7 40V20Q7 7 20 7h26", stroke: "#fff", "stroke-width": 3 }),
  );
}

/**
 * @param {number} face
 * @param {Point} centre
 * @param {number} size
 */
function core(face, [x, y], size) {
  const half = size / 2;
  return svg(
    "g",
    { transform: `translate(${x} ${y}) rotate(${((face * 5) % 13) - 6})` },
    svg("rect", { x: -half, y: -half, width: size, height: size, rx: size / 5, fill: CORE, stroke: "#7c1a14" }),
    pips(face, 0, 0, size * 0.27, size * 0.1, "#fff"),
  );
}

/**
 * @param {number} eighth of a turn, clockwise from north
 * @param {number} distance
 * @returns {Point}
 */
function around(eighth, distance) {
  const angle = (eighth * Math.PI) / 4;
  const reach = distance / Math.max(Math.abs(Math.sin(angle)), Math.abs(Math.cos(angle)));
  return [50 + reach * Math.sin(angle), 50 - reach * Math.cos(angle)];
}

/** @param {Die} die */
function sonarCores({ inner, bearings = [] }) {
  return inner.map((face, place) => {
    const sharing = bearings.filter((way) => way === bearings[place]).length;
    const earlier = bearings.slice(0, place).filter((way) => way === bearings[place]).length;
    const aside = (earlier - (sharing - 1) / 2) * 0.6;
    return core(face, around(BEARINGS.indexOf(bearings[place]) + aside, 30), sharing > 1 ? 21 : 28);
  });
}

/**
 * @param {number} face
 * @param {number} x
 * @param {number} y
 * @param {number} step
 * @param {number} r
 * @param {string} fill
 */
function pips(face, x, y, step, r, fill) {
  const dots = (PIPS[face] ?? []).map((cell) =>
    svg("circle", { cx: x + ((cell % 3) - 1) * step, cy: y + (Math.floor(cell / 3) - 1) * step, r }),
  );
  return svg("g", { fill }, dots);
}

/** @param {string} text */
function word(text) {
  const squeeze = { textLength: Math.min(82, text.length * 15), lengthAdjust: "spacingAndGlyphs" };
  return svg("text", { x: 50, y: 35, "font-size": 21, fill: INK, ...squeeze }, text);
}

/**
 * @param {string | number} text
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function writing(text, x, y, size, fill = INK) {
  return svg("text", { x, y, "font-size": size, fill }, text);
}
