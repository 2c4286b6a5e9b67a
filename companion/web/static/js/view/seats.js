/** Each seat has a colour and a shape, so that colour is never the only cue. */

import { svg } from "../dom.js";

const SEATS = [
  { colour: "#c8372d", shape: "M0-5a5 5 0 100 10A5 5 0 000-5" },
  { colour: "#2563b8", shape: "M-4.5-4.5h9v9h-9z" },
  { colour: "#d99a06", shape: "M0-6.5l6 10.5h-12z" },
  { colour: "#7b46a8", shape: "M0-6.5L6.5 0 0 6.5-6.5 0z" },
  { colour: "#1f8a4c", shape: "M0-7l2 4.5 5 .5-3.8 3.2 1.1 4.8L0 3.5-4.3 6l1.1-4.8L-7-2l5-.5z" },
  { colour: "#d2569b", shape: "M-2-6h4v4h4v4H2v4h-4V2h-4v-4h4z" },
  { colour: "#0e8a96", shape: "M0 6.5L6-4H-6z" },
  { colour: "#6b5b4b", shape: "M-6-2h12v4H-6z" },
];

/** @param {number} seat */
export function seatColour(seat) {
  return SEATS[seat % SEATS.length].colour;
}

/**
 * A seat's mark inside a drawing.
 * @param {number} seat
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function seatDisc(seat, x, y, radius) {
  const { colour, shape } = SEATS[seat % SEATS.length];
  return svg(
    "g",
    { transform: `translate(${x} ${y}) scale(${radius / 10})` },
    svg("circle", { r: 10, fill: colour, stroke: "#fff", "stroke-width": 1.5 }),
    svg("path", { d: shape, fill: "#fff" }),
  );
}

/**
 * A seat's mark beside text.
 * @param {number} seat
 */
export function seatMark(seat) {
  return svg("svg", { class: "icon", viewBox: "-11 -11 22 22", "aria-hidden": true }, seatDisc(seat, 0, 0, 10));
}
