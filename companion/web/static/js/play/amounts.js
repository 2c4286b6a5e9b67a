/** The form for a number, or for sharing one out. */

import { el, typed } from "../dom.js";
import { glyphButton } from "../glyphs.js";
import { icon } from "../view/art.js";
import { answer, draftOf, hint, span } from "./form.js";
import { redraw } from "./session.js";

/** @import { Part, Split } from "../types.js" */
/** @import { Form, Surroundings } from "./form.js" */

const MOST_NUMBER_KEYS = 16;
const MOST_QUICK_KEYS = 60;
const SHORT_LIST = 5;
const KEYS_IN_A_ROW = 7;
const KEYS_IN_A_LINE = 10;
const MOST_WAYS = 35;

/**
 * @param {Split} question
 * @param {Surroundings} surroundings
 * @returns {Form}
 */
export function split(question, surroundings) {
  const { game, shown } = surroundings;
  const { parts, least, most } = question;
  const mostKeys = surroundings.isQuick ? MOST_QUICK_KEYS : MOST_NUMBER_KEYS;
  if (parts.length === 1 && most - least < mostKeys) return { controls: numberKeys(question) };

  const ways = surroundings.isQuick ? waysToShare(question) : [];
  if (ways.length > 0) return { controls: drawWays(question, ways, game) };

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
  const confirm = {
    key: "confirm",
    class: "primary confirm",
    disabled: gap !== "" || amountsIn(parts, fields) === null,
    onclick: () => answer(question, amounts),
  };
  const steppers = drawSteppers(parts, surroundings, fields, set);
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
      drawWrongFields(parts, fields),
      el(
        "div",
        { class: "choices" },
        parts.length > 2 && el("button", { onclick: () => set(lowest) }, "Clear"),
        el("button", confirm, "Done"),
      ),
    ],
  };
}

/**
 * What the fields hold, or null while any is no legal number.
 * @param {Part[]} parts
 * @param {Record<string, number | string>} fields
 */
export function amountsIn(parts, fields) {
  const amounts = parts.map(({ key }) => [key, wholeNumber(fields[key] ?? 0)]);
  return parts.every((part) => isLegal(part, fields[part.key] ?? 0)) ? Object.fromEntries(amounts) : null;
}

/**
 * @param {Part[]} parts
 * @param {Record<string, number | string>} fields
 */
export function drawWrongFields(parts, fields) {
  return parts
    .filter((part) => !isLegal(part, fields[part.key] ?? 0))
    .map(({ key, label, least, most }) =>
      el(
        "p",
        { key: `wrong ${key}`, class: "notice warn", role: "status" },
        `${label}: type a whole number from ${least} to ${most}.`,
      ),
    );
}

/**
 * Every way to share out between `least` and `most`, or some more than can be shown.
 * @param {Part[]} parts
 * @param {number} least
 * @param {number} most
 * @returns {number[][]}
 */
function shares([part, ...rest], least, most) {
  if (!part) return least <= 0 && most >= 0 ? [[]] : [];
  const ways = [];
  const room = rest.reduce((sum, other) => sum + other.most, 0);
  const [lowest, highest] = [Math.max(part.least, least - room), Math.min(part.most, most)];
  for (let amount = lowest; amount <= highest && ways.length <= MOST_WAYS; amount++) {
    ways.push(...shares(rest, least - amount, most - amount).map((way) => [amount, ...way]));
  }
  return ways;
}

/**
 * The legal answers, where they are few enough to be buttons and their pictures tell the parts apart.
 * @param {Split} question
 */
export function waysToShare({ parts, least, most }) {
  const isBound = most < parts.reduce((sum, part) => sum + part.most, 0);
  const icons = new Set(parts.map((part) => part.least >= 0 && part.icon).filter(Boolean));
  const ways = isBound && icons.size === parts.length ? shares(parts, least, most) : [];
  /** @param {number[]} way */
  const total = (way) => way.reduce((sum, amount) => sum + amount);
  return ways.length > MOST_WAYS ? [] : ways.reverse().sort((one, other) => total(one) - total(other));
}

/**
 * One tap, which leaves nothing on the screen for the next player to see.
 * @param {Split} question
 * @param {number[][]} ways
 * @param {string} game
 */
function drawWays(question, ways, game) {
  const { parts, suggested } = question;
  const buttons = ways.map((way) => {
    const props = {
      class: parts.every(({ key }, place) => (suggested?.[key] ?? 0) === way[place]) && "primary",
      "data-way": String(way),
      onclick: () => answer(question, way),
    };
    const amounts = parts.map((part, place) => way[place] > 0 && [icon(game, part.icon), `${way[place]} `]);
    const words = parts.map(({ label }, place) => `${label} ${way[place]}`).join(", ");
    const face = el("span", { "aria-hidden": true }, amounts.some(Boolean) ? amounts : "None");
    return el("button", props, face, el("span", { class: "visually-hidden" }, words));
  });
  const legend = parts.map((part) => el("span", { class: "fact" }, icon(game, part.icon), part.label));
  return [el("p", { class: "facts" }, legend), el("div", { class: "shares" }, buttons)];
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
  return el("div", { class: ["number-keys", keys.length > MOST_NUMBER_KEYS && "in-tens"] }, keys);
}

/**
 * Enter in a field presses the form's last button.
 * @param {Part[]} parts
 * @param {Surroundings} surroundings
 * @param {Record<string, number | string>} fields
 * @param {(change: Record<string, number | string>) => void} set
 */
export function drawSteppers(parts, surroundings, fields, set) {
  /** @param {KeyboardEvent} event */
  const onkeydown = ({ key, repeat, target }) => {
    if (key !== "Enter" || repeat || !(target instanceof HTMLInputElement)) return;
    const confirm = target.closest(".prompt, dialog")?.querySelector(".confirm");
    if (confirm instanceof HTMLElement) confirm.click();
  };
  const hasRoom = parts.length === 2 && parts.every(({ least, most }) => most - least < KEYS_IN_A_LINE);
  const mostKeys = hasRoom ? KEYS_IN_A_LINE : KEYS_IN_A_ROW;
  const steppers = parts.map((part) =>
    stepper(part, surroundings, mostKeys, fields[part.key] ?? 0, (amount) => set({ [part.key]: amount })),
  );
  return el("div", { class: "steppers", onkeydown }, steppers);
}

/**
 * @param {Part} part
 * @param {Surroundings} surroundings
 * @param {number} mostKeys
 * @param {number | string} held
 * @param {(held: number | string) => void} set
 */
function stepper(part, { game, isQuick }, mostKeys, held, set) {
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
  const fewer = glyphButton("minus", `${part.label}: one fewer`, () => step(-1), {
    class: null,
    "aria-disabled": amount <= part.least,
  });
  const more = glyphButton("plus", `${part.label}: one more`, () => step(1), {
    class: null,
    "aria-disabled": amount >= part.most,
  });
  // Amounts that may be negative are seldom changed, or else too far apart for a row of keys.
  const isKeyed = isQuick && part.least >= 0;
  const length = isKeyed ? Math.min(mostKeys, part.most - part.least + 1) : 0;
  const keys = Array.from({ length }, (_, place) => {
    const number = part.least + place;
    const props = { "aria-label": `${part.label}: ${number}`, "aria-pressed": String(held) === String(number) };
    return el("button", { ...props, "data-amount": `${part.key} ${number}`, onclick: () => set(number) }, number);
  });
  return el(
    "div",
    { key: part.key, class: ["stepper", isQuick && "keyed", length > KEYS_IN_A_ROW && "long"] },
    icon(game, part.icon),
    el("span", { class: "grow" }, part.label),
    isKeyed ? keys : fewer,
    part.least + length <= part.most && [el("input", field), more],
  );
}
