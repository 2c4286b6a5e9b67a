/** What the camera's two pages share. */

import { causeOf } from "../api.js";
import { dieCaption, drawDice } from "../dice.js";
import { byId, el, patch } from "../dom.js";

/** @import { Die } from "../types.js" */
/** @typedef {{id: string, dice: Die[], test: boolean}} Throw */

/**
 * @template {HTMLElement} Part
 * @param {string} id
 * @param {new () => Part} type
 */
export function part(id, type) {
  const found = byId(id);
  if (!(found instanceof type)) throw new Error(`#${id} is no ${type.name}.`);
  return found;
}

/**
 * Unchanged text is left alone, or a screen reader would say it again.
 * @param {string} id
 * @param {unknown} textOrError
 */
export function say(id, textOrError) {
  patch(byId(id), causeOf(textOrError));
}

/** @param {Throw | null} last */
export function showThrow(last) {
  if (!last) return patch(byId("throw"));
  const names = last.dice.map((die) => {
    return dieCaption(die) + (die.sure === false ? ` (${["unsure", die.doubt].filter(Boolean).join(": ")})` : "");
  });
  const caption = `${last.test ? "Test throw" : "Sent to the table"}: ${names.join(" · ")}`;
  patch(byId("throw"), el("div", { key: last.id, class: "row" }, drawDice(last.dice), el("strong", null, caption)));
}
