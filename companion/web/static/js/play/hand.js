/** A hand of dice between its throws. A tap on a die keeps it. */

import { drawDice, drawDie } from "../dice.js";
import { el } from "../dom.js";
import { answer } from "./form.js";

/** @import { Hand, PickOne } from "../types.js" */

/**
 * @param {PickOne} question
 * @param {Hand} hand
 * @param {boolean} isMine
 */
export function drawHand(question, { kind, dice, aside, may_keep, throws_left, guess }, isMine) {
  /** @param {number} face */
  const showing = (face) => ({ kind, outer: face, inner: [] });
  /** @param {number} tapped */
  const toggle = (tapped) => {
    const places = dice.filter(({ place, keep }) => keep !== (place === tapped)).map(({ place }) => place);
    return answer(question, `keep:${places.join(",")}`);
  };
  const held = dice.map(({ place, face, keep, guessed }) => {
    const die = drawDie({ ...showing(face), sure: !guessed });
    const props = { key: place, class: ["held", keep && may_keep && "kept"] };
    if (!isMine || !may_keep) return el("span", props, die);
    return el(
      "button",
      { ...props, "aria-label": `Keep the ${face}`, "aria-pressed": keep, onclick: () => toggle(place) },
      die,
    );
  });
  const left = throws_left === null ? "" : `${throws_left || "No"} ${throws_left === 1 ? "throw" : "throws"} left.`;
  return el(
    "div",
    { key: "hand", class: "hand" },
    el("div", { class: "hand-dice", role: "group", "aria-label": "The hand" }, held),
    aside.length > 0 &&
      el(
        "p",
        { class: "hand-aside" },
        "Set aside",
        aside.map((faces) => drawDice(faces.map(showing))),
      ),
    (left || guess) &&
      el("p", { class: "hand-note" }, left, guess && el("b", null, ` A guess: ${guess.toLowerCase()}.`)),
  );
}
