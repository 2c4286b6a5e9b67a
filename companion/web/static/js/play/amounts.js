/** The form for a number, or for sharing one out. */

import { el, typed } from "../dom.js";
import { glyphButton } from "../glyphs.js";
import { icon } from "../view/art.js";
import { answer, draftOf, hint, span } from "./form.js";
import { redraw } from "./session.js";

/** @import { Part, Split } from "../types.js" */
/** @import { Form, Surroundings } from "./form.js" */

const MOST_NUMBER_KEYS = 16;
const SHORT_LIST = 5;

/**
 * @param {Split} question
 * @param {Surroundings} surroundings
 * @returns {Form}
 */
export function split(question, { game, shown }) {
  const { parts, least, most } = question;
  if (parts.length === 1 && most - least < MOST_NUMBER_KEYS) return { controls: numberKeys(question) };

  const lowest = Object.fromEntries(parts.map((part) => [part.key, Math.max(part.least, Math.min(0, part.most))]));
  const amounts = draftOf(question, () => ({ ...lowest, ...question.suggested }));
  /** @param {(part: Part) => number} of */
  const sum = (of) => parts.reduce((total, part) => total + of(part), 0);
  const total = sum((part) => amounts[part.key]);
  /** @param {Record<string, number>} change */
  const set = (change) => {
    Object.assign(amounts, change);
    redraw();
  };

  const placed = parts.filter((part) => part.spot !== null && shown.has(part.spot) && part.most > part.least);
  const spots = new Map(
    placed.map((part) => {
      const amount = amounts[part.key];
      return [
        String(part.spot),
        { label: `${part.label}: ${amount}. One more`, tag: amount ? `+${amount}` : undefined },
      ];
    }),
  );
  const isBound = least > sum((part) => part.least) || most < sum((part) => part.most);
  const gap = total < least ? `${least - total} more to go` : total > most ? `${total - most} too many` : "";
  const isLegal = !gap && parts.every((part) => amounts[part.key] >= part.least && amounts[part.key] <= part.most);
  const confirm = {
    key: "confirm",
    class: "primary confirm",
    disabled: !isLegal,
    onclick: () => answer(question, amounts),
  };
  const steppers = el(
    "div",
    { class: "steppers" },
    parts.map((part) => stepper(part, game, amounts[part.key], (amount) => set({ [part.key]: amount }))),
  );
  const isOnBoard =
    parts.length > SHORT_LIST && parts.every((part) => placed.includes(part) || part.most === part.least);
  return {
    spots,
    tap(id) {
      const part = placed.find(({ spot }) => spot === id);
      if (part) set({ [part.key]: amounts[part.key] < part.most ? amounts[part.key] + 1 : part.least });
    },
    controls: [
      isBound &&
        el(
          "p",
          { role: "status" },
          el("b", null, least === most ? `${total} of ${most}` : `${total} in all (${span(least, most)})`),
          gap && `: ${gap}`,
        ),
      isOnBoard && hint("Tap a place marked in gold to add one."),
      isOnBoard ? el("details", null, el("summary", { class: "small" }, "Or set them in a list"), steppers) : steppers,
      el(
        "div",
        { class: "choices" },
        parts.length > 2 && el("button", { onclick: () => set(lowest) }, "Clear"),
        el("button", confirm, "Done"),
      ),
    ],
  };
}

/** @param {Split} question */
function numberKeys(question) {
  const keys = Array.from({ length: question.most - question.least + 1 }, (_, step) => {
    const choice = { [question.parts[0].key]: question.least + step };
    return el(
      "button",
      { "data-number": question.least + step, onclick: () => answer(question, choice) },
      question.least + step,
    );
  });
  return el("div", { class: "number-keys" }, keys);
}

/**
 * @param {Part} part
 * @param {string} game
 * @param {number} amount
 * @param {(amount: number) => void} set
 */
function stepper(part, game, amount, set) {
  /** @param {Event} event */
  const oninput = (event) => {
    // An emptied field or a lone minus sign is on its way to a number.
    if (/^-?\d+$/.test(typed(event))) set(Number(typed(event)));
  };
  const field = {
    type: "number",
    inputmode: part.least < 0 ? null : "numeric",
    min: part.least,
    max: part.most,
    value: String(amount),
    "aria-label": part.label,
    "data-part": part.key,
    oninput,
    onfocus: (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select(),
  };
  return el(
    "div",
    { key: part.key, class: "stepper" },
    icon(game, part.icon),
    el("span", { class: "grow" }, part.label),
    glyphButton("minus", `${part.label}: one fewer`, () => set(Math.max(part.least, amount - 1)), {
      class: null,
      "aria-disabled": amount <= part.least,
    }),
    el("input", field),
    glyphButton("plus", `${part.label}: one more`, () => set(Math.min(part.most, amount + 1)), {
      class: null,
      "aria-disabled": amount >= part.most,
    }),
  );
}
