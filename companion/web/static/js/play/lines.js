/** Lines of a game's history. What was undone stays, struck through. */

import { el } from "../dom.js";
import { glyph } from "../glyphs.js";

/** @import { Line } from "../types.js" */

/**
 * @param {Line[]} lines
 * @param {(line: Line) => (() => void) | undefined} [changing] how to change what a line tells of, where one can
 */
export function drawLines(lines, changing) {
  const items = lines.map((line) => {
    const onclick = !line.struck && changing?.(line);
    return el(
      "li",
      { key: line.id, class: line.trigger && "trigger" },
      line.private && glyph("lock"),
      line.struck ? [el("s", null, line.text), " (undone)"] : line.text,
      onclick && el("button", { class: "quiet small", "aria-label": `Change: ${line.text}`, onclick }, "Change"),
    );
  });
  return el("ol", { class: "log plain" }, items);
}
