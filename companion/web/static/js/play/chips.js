/** Chips: a menu's entry and its first answers in one tap, most of them on the card of the player concerned. */

import { el } from "../dom.js";
import { icon } from "../view/art.js";
import { act } from "./act.js";

/** @import { Option, Play, Question } from "../types.js" */

const POINTS = [-1, 1, 2, 5, 10];

/** @param {Question | undefined} question */
function optionsOf(question) {
  return question?.type === "pick_one" ? question.options : [];
}

/**
 * @param {Question | undefined} question
 * @param {string} game
 * @param {number | null} seat whose card they are for, or null for those of the menu itself
 */
export function drawChips(question, game, seat) {
  const groups = optionsOf(question).map((option) => drawGroup(option, game, seat, question?.ask));
  return groups.some(Boolean) && el("div", { key: "chips", class: "quick" }, groups);
}

/**
 * @param {Option} option
 * @param {string} game
 * @param {number | null} seat
 * @param {string | undefined} ask
 */
function drawGroup(option, game, seat, ask) {
  const chips = (option.chips ?? []).filter((chip) => chip.seat === seat);
  const title = [icon(game, option.icon), option.label];
  const buttons = chips.map(({ label, answers }) => {
    const keyed = Object.entries(answers).map(([key, choice]) => ({ key, choice }));
    const onclick = () => act("answers", { ask, answers: keyed });
    const [key, name] = [JSON.stringify(answers), label ? `${option.label}: ${label}` : null];
    return el("button", { key, "data-chip": key, "aria-label": name, onclick }, label || title);
  });
  if (!chips[0]?.label) return buttons[0];
  return el("div", { key: option.label, class: "quick-group" }, el("span", { class: "named" }, title), buttons);
}

/**
 * Where the menu takes points by hand.
 * @param {Question | undefined} question
 * @param {string} player
 */
export function drawPoints(question, player) {
  const buttons = POINTS.map((points) => {
    const label = points > 0 ? `+${points}` : `−${-points}`;
    const onclick = () => act("points", { ask: question?.ask, player, points });
    return el("button", { "aria-label": `${label} for ${player}`, onclick }, label);
  });
  const isOffered = optionsOf(question).some(({ value }) => value === "points");
  return isOffered && el("div", { key: "points", class: "quick points" }, buttons);
}

/**
 * What a tap on this seat's name does, if the turn can be given to it: it is passed round until it gets there.
 * @param {Question | undefined} question
 * @param {Play} play
 * @param {number} seat
 */
export function givingTheTurn(question, { dice_only, active, players }, seat) {
  if (!dice_only || seat === active || !optionsOf(question).some(({ value }) => value === "pass")) return null;
  const pass = { key: "menu", choice: "pass" };
  const answers =
    active === null
      ? [pass, { key: "turn", choice: seat }]
      : Array((seat - active + players.length) % players.length).fill(pass);
  return () => act("answers", { ask: question?.ask, answers });
}
