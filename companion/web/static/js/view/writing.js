/** Words and numbers on a board. */

import { svg } from "../dom.js";
import { boxAround, cornersOf, placeOf } from "./geometry.js";

/** @import { Point, Space } from "../types.js" */

/** The width of an average letter, in font sizes. */
export const LETTER = 0.58;
const LEADING = 1.08;
const SHORT_LABEL = 3;

/**
 * @param {string} text
 * @param {(line: string) => boolean} fits
 */
export function wrapped(text, fits) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && fits(longer)) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/**
 * Lays out a space's label: in the middle if it is short and alone, else at the foot.
 * @param {Space} space
 * @param {number} smallest font size
 * @param {boolean} hasTokens
 */
export function labelLayout(space, smallest, hasTokens) {
  const { x, y, size } = placeOf(space);
  const box = boxAround(cornersOf(space));
  const isTile = space.shape === "square" || space.shape === "hex";
  const isCentred = !space.icon && !hasTokens && (space.shape === "point" || [...space.label].length <= SHORT_LABEL);
  let font = Math.max(smallest, Math.min(size * (isCentred ? 0.36 : 0.17), smallest * (isCentred ? 2.2 : 1.35)));
  const room =
    space.shape === "point" ? Number.POSITIVE_INFINITY : isTile ? size * 0.92 : Math.max(size * 1.3, font * 7.5);
  const lines = wrapped(space.label, (line) => line.length - 1 < room / (font * LETTER));
  const letters = Math.max(0, ...lines.map((line) => line.length));
  if (isTile) font = Math.max(font * 0.7, Math.min(font, room / (letters * LETTER)));

  const height = lines.length * font * LEADING;
  let top = y + size * 0.5 - font * 0.5;
  if (isCentred) top = y - height / 2;
  else if (isTile) top = box.top + box.height * 0.95 - height;
  else if (space.shape === "polygon") top = y + size * 0.28;
  const half = (letters * font * LETTER) / 2;
  /** @type {Point[]} */
  const corners = [
    [x - half, top],
    [x + half, top + height],
  ];
  const hasGround = space.shape !== "point" && space.terrain !== "none";
  return { x, top, font, lines, corners, liesInside: hasGround && (isCentred || isTile || space.shape === "polygon") };
}

/**
 * @param {ReturnType<typeof labelLayout>} layout
 * @param {boolean} onDark
 */
export function drawLabel({ x, top, font, lines }, onDark) {
  return svg(
    "text",
    { class: ["label", onDark && "on-dark"], "font-size": font, "stroke-width": font * 0.34 },
    lines.map((line, row) => svg("tspan", { x, y: top + font * (0.85 + row * LEADING) }, line)),
  );
}

/**
 * A few letters in a bubble.
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} font
 * @param {"badge" | "tag"} [kind]
 */
export function bubble(text, x, y, font, kind = "badge") {
  const height = font * 1.4;
  const width = Math.max(height, font * ([...text].length * LETTER + 0.7));
  return svg(
    "g",
    { class: kind },
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: height / 2, "stroke-width": font * 0.09 }),
    svg("text", { x, y: y + font * 0.36, "font-size": font }, text),
  );
}
