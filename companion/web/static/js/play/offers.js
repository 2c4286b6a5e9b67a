/** Rolls that wait for a person: unsure, with too many dice, stray or late. */

import { dieCaption, drawDice, drawDie } from "../dice.js";
import { el } from "../dom.js";
import { act } from "./act.js";
import { crop, openCorrection, withDie } from "./keypad.js";
import { redraw } from "./session.js";

/** @import { Roll } from "../types.js" */

const MOST_RUNNERS_UP = 2;

/** @type {Record<string, string>} */
const TITLES = {
  unsure: "Is this right?",
  surplus: "Which dice count?",
  stray: "A roll that was not used",
  late: "A roll that came late",
};

let kept = { roll: "", places: /** @type {Set<number>} */ (new Set()) };

/**
 * One at a time: a roll that holds up the game first, else the newest.
 * @param {Roll[]} offers
 */
export function drawOffer(offers) {
  const roll = offers.find(({ status, usable }) => status === "unsure" && usable) ?? offers.at(-1);
  if (!roll) return null;
  const dismissAll = () => Promise.all(offers.map(({ id }) => act("dismiss", { roll: id })));
  const [dice, use] = roll.hidden
    ? []
    : roll.status === "unsure"
      ? unsure(roll)
      : roll.status === "surplus"
        ? surplus(roll)
        : stray(roll);
  return el(
    "section",
    { key: roll.id, class: "offer", "aria-label": "A roll to settle", "data-roll": roll.id },
    el("p", { role: "status" }, el("b", null, TITLES[roll.status]), " ", el("span", { class: "small" }, roll.why)),
    dice,
    el(
      "div",
      { class: "row" },
      use,
      !roll.hidden && el("button", { onclick: () => openCorrection(roll, doubted(roll)) }, "Correct"),
      el("button", { onclick: () => act("dismiss", { roll: roll.id }) }, "Ignore"),
      offers.length > 1 && el("button", { onclick: dismissAll }, `Ignore all ${offers.length}`),
    ),
  );
}

/** @param {Roll} roll */
function doubted(roll) {
  return Math.max(
    0,
    roll.dice.findIndex((die) => die.sure === false),
  );
}

/**
 * @param {string} label
 * @param {Record<string, unknown>} fields
 */
function useButton(label, fields, disabled = false) {
  return el("button", { class: "primary", disabled, onclick: () => act("use", fields) }, label);
}

/** @param {Roll} roll */
function unsure(roll) {
  const doubts = roll.dice.flatMap((die, place) => (die.sure === false ? [place] : []));
  // One tap on another value settles the whole throw, so it is offered only where one die is in doubt.
  const others = (doubts.length === 1 ? (roll.dice[doubts[0]].runners_up ?? []) : []).slice(0, MOST_RUNNERS_UP);
  const alternatives = others.map((die) => {
    const onclick = () => act("use", { roll: roll.id, text: withDie(roll, doubts[0], die) });
    return el("button", { class: "die-button", onclick }, drawDie(die), `No, ${dieCaption(die)}`);
  });
  const pictures = doubts.map((place) => crop(roll, place));
  const yes = roll.dice.length === 1 ? `Yes, ${dieCaption(roll.dice[0])}` : "Yes";
  return [el("div", { class: "row" }, pictures, drawDice(roll.dice), alternatives), useButton(yes, { roll: roll.id })];
}

/** @param {Roll} roll */
function surplus(roll) {
  if (kept.roll !== roll.id) kept = { roll: roll.id, places: new Set() };
  const { places } = kept;
  const dice = roll.dice.map((die, place) => {
    const onclick = () => {
      if (!places.delete(place)) places.add(place);
      redraw();
    };
    return el(
      "button",
      { class: "die-button", "aria-pressed": places.has(place), onclick },
      drawDie(die),
      places.has(place) && "✓",
    );
  });
  return [
    el("div", { class: "row" }, dice),
    useButton("Use these", { roll: roll.id, keep: [...places] }, !places.size),
  ];
}

/** @param {Roll} roll */
function stray(roll) {
  return [drawDice(roll.dice), roll.usable && useButton("Use it now", { roll: roll.id })];
}
