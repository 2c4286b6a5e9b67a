/** A list that is too long for the Screen: it is fetched a page at a time, and again whenever the game changes. */

import { causeOf, get, link } from "../api.js";
import { el } from "../dom.js";
import { toast } from "../toast.js";
import { currentScreen, redraw, session } from "./session.js";

/**
 * @template {{ earlier: number | null }} Page
 * @param {string} path
 */
export function paged(path) {
  /** Where each page from the second on begins, up to the one that is shown.
   * @type {number[]} */
  const trail = [];
  let asked = "";
  /** @type {Page | undefined} */
  let page;

  function current() {
    const { version, rolls } = currentScreen();
    const wanted = JSON.stringify([version, rolls.map(({ id, status, text }) => [id, status, text]), trail]);
    if (asked !== wanted) {
      asked = wanted;
      get(link(path, { before: trail.at(-1), as: session.device })).then(
        (fetched) => {
          if (asked === wanted) page = fetched;
          redraw();
        },
        (error) => toast(causeOf(error)),
      );
    }
    return page;
  }

  /** @param {string} things */
  function buttons(things) {
    const earlier = page?.earlier;
    const back = () => earlier && trail.at(-1) !== earlier && trail.push(earlier) && redraw();
    return el(
      "div",
      { class: "row small" },
      trail.length > 0 && el("button", { onclick: () => trail.pop() && redraw() }, `Later ${things}`),
      earlier && el("button", { key: "earlier", onclick: back }, `Earlier ${things}`),
    );
  }

  return { current, buttons };
}
