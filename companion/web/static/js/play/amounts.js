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
  /** @type {Record<string, number | string>} What each field holds, which may be no number yet. */
  const fields = draftOf(question, () => ({ ...lowest, ...question.suggested }));
  const amounts = Object.fromEntries(parts.map(({ key }) => [key, wholeNumber(fields[key]) ?? 0]));
  /** @param {(part: Part) => number} of */
  const sum = (of) => parts.reduce((total, part) => total + of(part), 0);
  const total = sum((part) => amounts[part.key]);
  /** @param {typeof fields} change */
  const set = (change) => {
    Object.assign(fields, change);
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
  const wrong = parts.filter((part) => !isLegal(part, fields[part.key]));
  const confirm = {
    key: "confirm",
    class: "primary confirm",
    disabled: gap !== "" || wrong.length > 0,
    onclick: () => answer(question, amounts),
  };
  const steppers = el(
    "div",
    { class: "steppers" },
    parts.map((part) => stepper(part, game, fields[part.key], (amount) => set({ [part.key]: amount }))),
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
      wrong.map(({ key, label, least, most }) =>
        el(
          "p",
          { key: `wrong ${key}`, class: "notice warn", role: "status" },
          `${label}: type a whole number from ${least} to ${most}.`,
        ),
      ),
      el(
        "div",
        { class: "choices" },
        parts.length > 2 && el("button", { onclick: () => set(lowest) }, "Clear"),
        el("button", confirm, "Done"),
      ),
    ],
  };
}

/** @param {number | string} field */
function wholeNumber(field) {
  return /^-?\d+$/.test(String(field)) ? Number(field) : null;
}

/**
 * @param {Part} part
 * @param {number | string} field
 */
function isLegal({ least, most }, field) {
  const amount = wholeNumber(field);
  return amount !== null && amount >= least && amount <= most;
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
 * @param {number | string} held
 * @param {(held: number | string) => void} set
 */
function stepper(part, game, held, set) {
  const amount = Math.trunc(Number(held));
  /** @param {number} by */
  const step = (by) => set(Math.min(part.most, Math.max(part.least, amount + by)));
  const field = {
    type: "number",
    inputmode: part.least < 0 ? null : "numeric",
    min: part.least,
    max: part.most,
    value: String(held),
    "aria-invalid": !isLegal(part, held),
    "aria-label": part.label,
    "data-part": part.key,
    oninput: (/** @type {Event} */ event) => set(typed(event)),
    onfocus: (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select(),
  };
  return el(
    "div",
    { key: part.key, class: "stepper" },
    icon(game, part.icon),
    el("span", { class: "grow" }, part.label),
    glyphButton("minus", `${part.label}: one fewer`, () => step(-1), {
      class: null,
      "aria-disabled": amount <= part.least,
    }),
    el("input", field),
    glyphButton("plus", `${part.label}: one more`, () => step(1), {
      class: null,
      "aria-disabled": amount >= part.most,
    }),
  );
}
