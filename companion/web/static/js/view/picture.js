/** Draws the picture that goes with a call, and says it in words. A mark is 100 units across. */

import { drawDie } from "../dice.js";
import { svg } from "../dom.js";
import { BEARINGS } from "../kinds.js";
import { symbol } from "./art.js";
import { along } from "./geometry.js";
import { seatColour, seatDisc } from "./seats.js";
import { LETTER } from "./writing.js";

/**
 * As companion/engine/picture.py describes them.
 * @typedef {{ kind: string, text: string | number, faded: boolean }} Mark
 * @typedef {{ label: string, marks: Mark[], total: string | number, seat: number | null, wins: boolean }} Strip
 * @typedef {{ bearing: string, number: number | null, seat: number | null }} Needle
 * @typedef {{ strips: Strip[], needles: Needle[], icon: string | null }} Picture
 */

const WAYS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
const COMPASS = 320;
const NEEDLE = 118;
const MARK = 108;
const SIGN = 64;
const GAP = 30;
const LABEL = 56;
const LABEL_FONT = 46;
const TOTAL_FONT = 72;
const LONGEST_LABEL = 22;

/**
 * @param {Picture} picture
 * @param {string} game
 * @param {string[]} names
 */
export function drawPicture(picture, game, names) {
  const { strips, needles } = picture;
  const columns = columnsOf(strips);
  const marksEnd = columns.at(-1) ?? 0;
  const totalWidth = Math.max(
    0,
    ...strips.map(({ total }) => (total === "" ? 0 : `${total}`.length * TOTAL_FONT * LETTER + 80)),
  );
  const labelWidth = Math.max(
    0,
    ...strips.map((strip) => (labelOf(strip).length + (strip.seat === null ? 0 : 2)) * LABEL_FONT * LETTER),
  );
  const left = needles.length && COMPASS + (strips.length && GAP);
  // More than two strips stand two abreast, since a call is wider than it is tall.
  const abreast = strips.length > 2 ? 2 : 1;
  const stripWidth = Math.max(marksEnd + totalWidth, labelWidth);
  const rows = Math.ceil(strips.length / abreast);
  const width = left + abreast * stripWidth + (abreast - 1) * GAP;
  const height = Math.max(needles.length && COMPASS, rows * (LABEL + MARK));
  const top = (height - rows * (LABEL + MARK)) / 2;
  return svg(
    "svg",
    {
      class: "picture",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": inWords(picture, names),
      style: { "--shape": (width / height).toFixed(2), "--tall": (height / 100).toFixed(2) },
    },
    needles.length > 0 && svg("g", { transform: `translate(${COMPASS / 2} ${height / 2})` }, compass(picture, game)),
    strips.map((strip, place) =>
      svg(
        "g",
        {
          transform: `translate(${left + (place % abreast) * (stripWidth + GAP)} ${top + Math.floor(place / abreast) * (LABEL + MARK)})`,
          color: strip.seat === null ? null : seatColour(strip.seat),
        },
        strip.seat !== null && seatDisc(strip.seat, 26, 27, 22),
        svg(
          "text",
          { class: "strip-label", x: strip.seat === null ? 4 : 58, y: 43, "font-size": LABEL_FONT },
          labelOf(strip),
        ),
        strip.marks.map((mark, column) =>
          placed((columns[column] + columns[column + 1]) / 2, LABEL + 50, mark.faded, drawMark(mark, game)),
        ),
        strip.total !== "" &&
          placed(marksEnd + totalWidth / 2 + 10, LABEL + 50, false, drawTotal(strip, totalWidth - 28)),
      ),
    ),
  );
}

/**
 * Where each column of marks begins, and where the last ends.
 * @param {Strip[]} strips
 */
function columnsOf(strips) {
  const edges = [0];
  for (let column = 0; strips.some(({ marks }) => marks[column]); column++) {
    const isNarrow = strips.every(({ marks }) => (marks[column]?.kind ?? "sign") === "sign");
    edges.push(edges[column] + (isNarrow ? SIGN : MARK));
  }
  return edges;
}

/** @param {Strip} strip */
function labelOf({ label }) {
  const letters = [...label];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : label;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {boolean} isFaded
 * @param {import("../dom.js").Child} drawing
 */
function placed(x, y, isFaded, drawing) {
  return svg("g", { transform: `translate(${x} ${y})`, class: isFaded && "faded" }, drawing);
}

/**
 * @param {string | number} text
 * @param {number} size
 */
function centred(text, size) {
  return svg("text", { y: size * 0.36, "font-size": size }, text);
}

/**
 * @param {Mark} mark
 * @param {string} game
 */
function drawMark({ kind, text }, game) {
  if (kind === "icon") return symbol(game, String(text), 0, 0, 96);
  if (kind === "sign") return centred(text, 76);
  if (kind === "die") {
    const [outer, ...inner] = String(text).split("/").map(Number);
    const die = drawDie({ kind: inner.length ? "double_d6" : "d6", outer, inner });
    return svg("g", { transform: "translate(-50 -50)" }, [...die.children]);
  }
  const d =
    kind === "step"
      ? "M-54 0l27-47h54L54 0 27 47h-54z"
      : "M-30-47h60q17 0 17 17v60q0 17-17 17h-60q-17 0-17-17v-60q0-17 17-17z";
  return svg("g", { class: kind }, svg("path", { d }), centred(text, 64));
}

/**
 * @param {Strip} strip
 * @param {number} width
 */
function drawTotal({ total, wins }, width) {
  return svg(
    "g",
    { class: ["sum", wins && "wins"] },
    svg("rect", { x: -width / 2, y: -46, width, height: 92, rx: 46 }),
    centred(total, TOTAL_FONT),
  );
}

/**
 * @param {Picture} picture
 * @param {string} game
 */
function compass({ needles, icon }, game) {
  const arrows = needles.map(({ bearing, number, seat }, place) => {
    // Needles that share a bearing fan out a little.
    const sharing = needles.flatMap((other, at) => (other.bearing === bearing ? [at] : []));
    const degrees = BEARINGS.indexOf(bearing) * 45 + (sharing.indexOf(place) - (sharing.length - 1) / 2) * 20;
    const [x, y] = along([0, 0], ((degrees - 90) * Math.PI) / 180, NEEDLE * 0.66);
    return svg(
      "g",
      { class: "needle", style: { "--tip": seat === null ? null : seatColour(seat) } },
      svg("path", { d: "M0-158l40 56H15V0h-30v-102h-25z", transform: `rotate(${degrees})` }),
      number !== null && placed(x, y, false, [svg("circle", { r: 33 }), centred(number, 52)]),
      seat !== null && seatDisc(seat, x, y, 26),
    );
  });
  return [
    svg("circle", { class: "dial", r: NEEDLE + 6 }),
    svg("path", {
      class: "rose",
      d: "M0-112L14-34 64-64 34-14 112 0 34 14 64 64 14 34 0 112-14 34-64 64-34 14-112 0-34-14-64-64-14-34z",
    }),
    !needles.some(({ bearing }) => bearing === "N") &&
      placed(0, -NEEDLE - 12, false, [svg("circle", { class: "dial", r: 27 }), centred("N", 40)]),
    arrows,
    icon ? symbol(game, icon, 0, 0, 104) : svg("circle", { class: "dial", r: 20 }),
  ];
}

/**
 * @param {Picture} picture
 * @param {string[]} names
 */
function inWords({ strips, needles }, names) {
  const ways = needles.map(({ bearing, number, seat }) =>
    [seat !== null && names[seat], number, WAYS[BEARINGS.indexOf(bearing)]].filter(Boolean).join(" "),
  );
  const lines = strips.map(({ label, marks, total, wins }) => {
    // Icons and steps only count out what the label says.
    const faces = marks
      .filter(({ kind, faded }) => kind !== "icon" && kind !== "step" && !faded)
      .map(({ text }) => text);
    return [label, faces.join(" "), total !== "" && `makes ${total}`, wins && "wins"].filter(Boolean).join(", ");
  });
  return `${[ways.length > 0 && `The compass points ${ways.join(", ")}`, ...lines].filter(Boolean).join(". ")}.`;
}
