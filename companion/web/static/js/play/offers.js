/** Rolls that wait for a person: unsure, with too many dice, stray or late. */

import { drawDice, drawDie } from "../dice.js";
import { el } from "../dom.js";
import { act } from "./act.js";
import { drawDoubts } from "./doubts.js";
import { openCorrection } from "./keypad.js";
import { redraw } from "./session.js";

/** @import { Roll } from "../types.js" */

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
  const doubts = roll.status === "unsure" && !roll.hidden ? drawDoubts(roll) : null;
  const [dice, use] = doubts
    ? [doubts.dice, doubts.use]
    : roll.hidden
      ? []
      : (roll.status === "surplus" ? surplus : stray)(roll);
  const [title, why] = doubts ? [doubts.title, doubts.why] : [TITLES[roll.status], roll.why];
  const mayCorrect = doubts ? doubts.mayCorrect : !roll.hidden;
  return el(
    "section",
    { key: roll.id, class: "offer", "aria-label": "A roll to settle", "data-roll": roll.id },
    el("p", { role: "status" }, el("b", null, title), " ", el("span", { class: "small" }, why)),
    dice,
    el(
      "div",
      { class: "row" },
      use,
      mayCorrect && el("button", { onclick: () => openCorrection(roll, doubted(roll)) }, "Correct"),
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
 * @param {import("./act.js").Fields<"use">} fields
 */
function useButton(label, fields, disabled = false) {
  return el("button", { class: "primary", disabled, onclick: () => act("use", fields) }, label);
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
