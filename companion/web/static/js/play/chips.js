/** Chips: a menu's entry and its first answers in one tap, most of them on the card of the player concerned. */

import { el } from "../dom.js";
import { icon } from "../view/art.js";
import { act, spendTap } from "./act.js";
import { redraw } from "./session.js";

/** @import { Chip, ChipRow, Play, Question } from "../types.js" */

const POINTS = [-1, 1, 2, 5, 10];
const MOST_PLAYERS_UNFOLDED = 4;

/** Names the one row of rivals that is open at a large table. */
let unfolded = "";

/** @param {Question | undefined} question */
function optionsOf(question) {
  return question?.type === "pick_one" ? question.options : [];
}

/**
 * The chips of a menu's entries.
 * @param {Question | undefined} question
 * @param {string} game
 * @param {number | null} seat whose card they are for, or null for those of the menu itself
 * @param {string[]} [names] at a large table, a row that names players is folded until it is tapped
 */
export function drawChips(question, game, seat, names = []) {
  const rows = optionsOf(question).flatMap(({ label, icon, chips = [] }) =>
    [...new Set(chips.map(({ title }) => title))].map((title) => ({
      title: title ?? label,
      icon,
      chips: chips.filter((chip) => chip.seat === seat && chip.title === title),
    })),
  );
  /** @param {ChipRow} row */
  const folded = (row) => {
    const id = `${question?.ask} ${seat} ${row.title}`;
    const onclick = () => {
      spendTap();
      unfolded = id;
      redraw();
    };
    const isLong = names.length > MOST_PLAYERS_UNFOLDED && row.chips.some(({ label }) => names.includes(label));
    return (
      isLong && id !== unfolded && el("button", { key: row.title, onclick }, icon(game, row.icon), `${row.title}…`)
    );
  };
  return drawRows(rows, game, (chip) => ({ onclick: () => giveAll(question, chip) }), folded);
}

/**
 * @param {Question | undefined} question
 * @param {Chip} chip
 */
export function giveAll(question, { answers }) {
  const keyed = Object.entries(answers).map(([key, choice]) => ({ key, choice }));
  return question?.submit?.(keyed[0].choice, keyed.slice(1)) ?? act("answers", { ask: question?.ask, answers: keyed });
}

/**
 * @param {ChipRow[]} rows
 * @param {string} game
 * @param {(chip: Chip) => import("../dom.js").Props} propsOf
 * @param {(row: ChipRow) => HTMLElement | false} [inPlaceOf]
 */
export function drawRows(rows, game, propsOf, inPlaceOf = () => false) {
  const drawn = rows.map((row) => {
    const title = [icon(game, row.icon), row.title];
    const buttons = row.chips.map((chip) => {
      const { label, answers, icons = [] } = chip;
      const key = JSON.stringify(answers);
      const name = row.title && label ? `${row.title}: ${label}` : label || null;
      const face = icons.length ? icons.map((id) => icon(game, id)) : label || title;
      const isShort = icons.length > 0;
      const props = { key, "data-chip": key, "aria-label": name, title: isShort && label, class: isShort && "short" };
      return el("button", { ...props, ...propsOf(chip) }, face);
    });
    if (!row.chips[0]?.label) return buttons[0];
    const heading = row.title && el("span", { class: "named" }, title);
    return (
      inPlaceOf(row) || el("div", { key: row.title, class: ["quick-group", row.tallies && "tally"] }, heading, buttons)
    );
  });
  return drawn.some(Boolean) && el("div", { key: "chips", class: "quick" }, drawn);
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
  return isOffered && el("div", { key: "points", class: "quick" }, buttons);
}

/**
 * What a tap on this seat's name does, if the turn can be given to it: it is passed round until it gets there.
 * @param {Question | undefined} question
 * @param {Play} play
 * @param {number} seat
 */
export function givingTheTurn(question, { dice_only, active, players }, seat) {
  if (!dice_only || seat === active || !optionsOf(question).some(({ value }) => value === "pass")) return null;
  if (players[seat].sits_out) return null;
  const pass = { key: "menu", choice: "pass" };
  const present = [...players.keys()].filter((each) => !players[each].sits_out);
  const answers =
    active === null
      ? [pass, { key: "turn", choice: seat }]
      : Array((present.indexOf(seat) - present.indexOf(active) + present.length) % present.length).fill(pass);
  return () => act("answers", { ask: question?.ask, answers });
}
