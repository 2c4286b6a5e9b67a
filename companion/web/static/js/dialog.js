/** Modal dialogs that follow the game while they are open. */

import { el, patch } from "./dom.js";
import { glyphButton } from "./glyphs.js";
import { handOver, liveRegion } from "./reader.js";

/** @import { Child } from "./dom.js" */

/** @type {Set<() => void>} */
const redraws = new Set();

/**
 * @param {string} title
 * @param {(close: () => void) => Child} content called again by `redrawDialogs`
 * @returns {Promise<void>} settled once it is closed
 */
export function openDialog(title, content) {
  const body = el("div", { class: "stack" });
  const dialog = el("dialog", { "aria-label": title }, body, liveRegion());
  const close = () => dialog.close();
  const redraw = () => {
    const heading = el(
      "div",
      { class: "row" },
      el("h2", { class: "grow" }, title),
      glyphButton("close", "Close", close),
    );
    patch(body, heading, content(close));
  };
  redraws.add(redraw);
  redraw();
  document.body.append(dialog);
  dialog.showModal();
  dialog.onclick = (event) => {
    if (event.target === dialog) close();
  };
  return new Promise((resolve) => {
    dialog.onclose = () => {
      redraws.delete(redraw);
      // A toast that was shown over the dialog outlasts it.
      document.body.append(...dialog.querySelectorAll(".toast"));
      dialog.remove();
      handOver(dialog);
      // What opened it may be gone, as an entry is once it is removed.
      if (document.activeElement === document.body) document.getElementById("question")?.focus({ preventScroll: true });
      resolve();
    };
  });
}

export function redrawDialogs() {
  for (const redraw of redraws) redraw();
}

/**
 * @template {string} Label
 * @param {string} title
 * @param {Child} explanation
 * @param {Record<Label, "primary" | "danger">} ways the label and look of each button that goes ahead
 * @returns {Promise<Label | undefined>} the one that was tapped
 */
export async function chosenWay(title, explanation, ways) {
  let chosen;
  const body = el("div", { class: "stack" }, explanation);
  await openDialog(title, (close) => {
    const buttons = Object.entries(ways).map(([label, look]) => {
      const onclick = () => {
        chosen = label;
        close();
      };
      return el("button", { class: look, onclick }, label);
    });
    return [body, el("div", { class: "row" }, buttons, el("button", { onclick: close }, "Cancel"))];
  });
  return chosen;
}

/**
 * @param {string} title
 * @param {Child} explanation
 * @param {string} yes the label of the button that goes ahead
 */
export async function confirmed(title, explanation, yes) {
  return (await chosenWay(title, explanation, { [yes]: "danger" })) === yes;
}

/** @param {string[]} lost the later moves that a change to the past would cost */
export function acceptsLoss(lost) {
  const items = lost.map((sentence) => el("li", null, sentence[0].toUpperCase() + sentence.slice(1)));
  const explanation = [
    el("p", null, "These came after it, and rest on it. Each is taken back, unless it says otherwise:"),
    el("ul", { class: "losses", tabindex: 0 }, items),
  ];
  return confirmed("Change it anyway?", explanation, "Change it");
}
