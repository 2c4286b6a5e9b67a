/** The line drawings on buttons. */

import { el, svg } from "./dom.js";

const SPEAKER = "M4 9v6h4l5 4V5L8 9z";
const PATHS = {
  back: "M15 5l-7 7 7 7",
  bars: "M5 20v-6M10 20V5M15 20V9M20 20v-4",
  book: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  bot: "M5 9h14v10H5zM12 9V5M9 13v2M15 13v2M2 13v2M22 13v2",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 100 6 3 3 0 000-6",
  check: "M5 13l5 5 9-12",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18M12 7v5l3 2",
  close: "M6 6l12 12M18 6L6 18",
  die: "M7 4h10a3 3 0 013 3v10a3 3 0 01-3 3H7a3 3 0 01-3-3V7a3 3 0 013-3M8.5 8.5v.1M12 12v.1M15.5 15.5v.1",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9a3 3 0 100 6 3 3 0 000-6",
  keypad: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  list: "M9 6h11M9 12h11M9 18h11M4 6h.1M4 12h.1M4 18h.1",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 018 0v3",
  menu: "M4 6h16M4 12h16M4 18h16",
  minus: "M5 12h14",
  muted: `${SPEAKER}M17 9l5 6M22 9l-5 6`,
  people: "M9 4a3.5 3.5 0 100 7 3.5 3.5 0 000-7M2 20c0-8 14-8 14 0M16 4c4 1 4 6 0 7M18 14c3 1 4 3 4 6",
  phone: "M7 2h10v20H7zM11 18h2",
  plus: "M5 12h14M12 5v14",
  print: "M7 9V3h10v6M7 17H3V9h18v8h-4M7 14h10v7H7z",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 000 11h3",
  sound: `${SPEAKER}M16 9c2 2 2 4 0 6M19 6c4 4 4 8 0 12`,
  theme: "M20 14A8.5 8.5 0 1110 4c-2 7 3 12 10 10",
  trophy: "M7 4h10v5a5 5 0 01-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 14v6M8 20h8",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 010 11h-3",
  warning: "M12 3l10 18H2zM12 10v5M12 18v.1",
  zoom: "M10 3a7 7 0 100 14 7 7 0 000-14M15 15l6 6M7 10h6M10 7v6",
};

/** @typedef {keyof typeof PATHS} GlyphName */

/** @param {GlyphName} name */
export function glyph(name) {
  return svg("svg", { class: "glyph", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}

/**
 * A button that shows only a glyph.
 * @param {GlyphName} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {import("./dom.js").Props} [props]
 */
export function glyphButton(name, label, onclick, props = {}) {
  return el(
    "button",
    { type: "button", class: "quiet", "aria-label": label, title: label, onclick, ...props },
    glyph(name),
  );
}
