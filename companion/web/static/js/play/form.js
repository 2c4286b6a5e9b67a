/** What the forms of all kinds of question share. */

import { el } from "../dom.js";
import { icon } from "../view/art.js";
import { act } from "./act.js";

/** @import { Option, Question, Spot } from "../types.js" */

/**
 * @typedef {object} Form
 * @property {import("../dom.js").Child} controls
 * @property {Map<string, Spot>} [spots] what can be tapped on the board
 * @property {(spot: string) => void} [tap]
 * @property {boolean} [hasHeadings] it writes its own questions
 *
 * @typedef {object} Surroundings
 * @property {string} game
 * @property {Set<string>} shown the ids of the spaces, tokens and cards in view
 * @property {string[]} [names] the players'
 * @property {Set<string>} [onBoard] those of them that are on a board, where they may be small and have no words
 * @property {boolean} [isQuick] at a dice-only table, where facts are entered in as few taps as can be
 */

const MOST_DRAFTS = 24;

/** Half-made answers by their question's token, so that a new Screen loses none.
 * @type {Map<string, any>} */
const drafts = new Map();

/**
 * @template T
 * @param {Question} question
 * @param {() => T} begin
 * @returns {T}
 */
export function draftOf(question, begin) {
  const key = `${question.type} ${question.seat} ${question.ask}`;
  if (!drafts.has(key)) drafts.set(key, begin());
  for (const old of [...drafts.keys()].slice(0, -MOST_DRAFTS)) drafts.delete(old);
  return drafts.get(key);
}

/**
 * @param {Question} question
 * @param {unknown} choice
 */
export function answer(question, choice) {
  return question.submit?.(choice) ?? act("answer", { ask: question.ask, choice });
}

/**
 * Buttons that do not fit the moment.
 * @param {import("../dom.js").Child} controls
 * @param {string} [holding] what is set there
 */
export function underMore(controls, holding) {
  const summary = el("summary", null, "More", holding && el("b", null, `: ${holding}`));
  return el("details", { class: "more" }, summary, el("div", { class: "stack" }, controls));
}

/**
 * The options on each spot that is in view, and the rest, which need buttons.
 * @param {Option[]} options
 * @param {Surroundings} surroundings
 */
export function bySpot(options, { shown }) {
  /** @type {Map<string, Option[]>} */
  const placed = new Map();
  /** @type {Option[]} */
  const loose = [];
  for (const option of options) {
    if (option.spot !== null && shown.has(option.spot)) {
      placed.set(option.spot, [...(placed.get(option.spot) ?? []), option]);
    } else loose.push(option);
  }
  return { placed, loose };
}

/**
 * @param {Option} option
 * @param {Surroundings} surroundings
 * @param {import("../dom.js").Props} props
 * @param {string} [lead] written before the label
 */
export function optionButton(option, { game }, props, lead = "") {
  const value = JSON.stringify(option.value);
  return el("button", { key: value, "data-choice": value, ...props }, lead, icon(game, option.icon), option.label);
}

/** @param {HTMLElement[]} buttons */
export function buttonGrid(buttons) {
  return buttons.length > 0 && el("div", { class: "choices" }, buttons);
}

/** @param {string} text */
export function hint(text) {
  return el("p", { class: "hint" }, el("span", { class: "hint-dot" }), text);
}

/**
 * @param {number} least
 * @param {number} most
 */
export function span(least, most) {
  return least === most ? `${most}` : least === 0 ? `up to ${most}` : `${least} to ${most}`;
}
