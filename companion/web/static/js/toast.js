/** A short message, placed where it covers the fewest buttons. A screen reader reads it out too. */

import { el } from "./dom.js";

const CONTROLS = "a, button, input, select, summary, [data-spot]";
const GAP = 8;
const LOOK_EVERY_MS = 200;

const box = el("div", { class: "toast", role: "status" });
document.body.append(box);
let [ending, looking] = [0, 0];

/**
 * @param {string} message
 * @returns {() => void} takes it away early, unless another has replaced it
 */
export function toast(message, milliseconds = 3000 + 50 * message.length) {
  // A modal dialog covers everything that is not inside it.
  const host = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (box.parentNode !== host) host.append(box);
  clear();
  box.textContent = message;
  box.style.top = `${GAP}px`;
  keepClear();
  looking = setInterval(keepClear, LOOK_EVERY_MS);
  const own = setTimeout(clear, milliseconds);
  ending = own;
  return () => ending === own && clear();
}

function clear() {
  clearTimeout(ending);
  clearInterval(looking);
  box.replaceChildren();
}

/** The buttons change with each question, so it looks again, and moves only to a better place. */
function keepClear() {
  const { left, right, top, height } = box.getBoundingClientRect();
  const controls = [...(box.parentElement?.querySelectorAll(CONTROLS) ?? [])]
    .map((control) => control.getBoundingClientRect())
    .filter((frame) => frame.width > 0 && frame.right > left && frame.left < right);
  /** @param {number} at */
  const covered = (at) => controls.filter((frame) => frame.bottom > at && frame.top < at + height).length;
  let best = top;
  for (let at = GAP; at + height + GAP <= innerHeight; at += GAP) if (covered(at) < covered(best)) best = at;
  box.style.top = `${best}px`;
}
