/** Lines of a game's history. What was undone stays, struck through. */

import { el } from "../dom.js";
import { glyph } from "../glyphs.js";

/** @param {import("../types.js").Line[]} lines */
export function drawLines(lines) {
  const items = lines.map((line) =>
    el(
      "li",
      { key: line.id, class: line.trigger && "trigger" },
      line.private && glyph("lock"),
      line.struck ? [el("s", null, line.text), " (undone)"] : line.text,
    ),
  );
  return el("ol", { class: "log plain" }, items);
}
