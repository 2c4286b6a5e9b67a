/** The overlay's parts. Each draws what everyone may see, and nothing while it has nothing to show. */

import { dieCaption, drawDice } from "../dice.js";
import { el } from "../dom.js";
import { drawCall } from "../play/call.js";
import { verdict } from "../play/scores.js";
import { drawSums } from "../play/sums.js";
import { seatMark } from "../view/seats.js";

/**
 * @import { Child } from "../dom.js"
 * @import { Screen } from "../types.js"
 */

const ROLLS_SHOWN = 5;

/** Each part by its name in the address, with where it goes if no place is given.
 * @type {Record<string, { place: string, draw: (screen: Screen) => Child }>} */
export const PARTS = {
  call: { place: "bottom-left", draw: (screen) => (screen.play || screen.rolls.length > 0) && drawCall(screen, null) },
  scores: { place: "top-right", draw: drawScores },
  turn: { place: "top-left", draw: drawTurn },
  rolls: { place: "right", draw: drawRolls },
  histogram: { place: "left", draw: (screen) => screen.play && part("histogram", "Histogram", drawSums(screen)) },
};

/**
 * @param {string} name
 * @param {string} label
 * @param {Child[]} children
 */
function part(name, label, ...children) {
  return el("section", { key: name, class: ["part", `part-${name}`], "aria-label": label }, ...children);
}

/** @param {string | null} name */
function named(name) {
  return el("span", { class: "name", dir: "auto" }, name);
}

/** @param {Screen} screen */
function drawScores({ play }) {
  if (!play?.players.length) return null;
  const marked = play.result?.winners ?? [play.active];
  const rows = play.players.map(({ name, score }, seat) =>
    el(
      "li",
      { key: seat, class: [marked.includes(seat) && "marked"] },
      seatMark(seat),
      named(name),
      el("b", null, score.total ?? "?"),
    ),
  );
  return part("scores", "Scores", el("ul", { class: "plain" }, rows));
}

/** @param {Screen} screen */
function drawTurn({ play }) {
  if (!play) return null;
  const names = play.players.map(({ name }) => name);
  if (play.result) return part("turn", "Result", el("p", null, verdict(names, play.result)));
  if (play.active === null) return play.together && part("turn", "Turn", el("p", null, play.together));
  return part("turn", "Turn", seatMark(play.active), el("p", null, el("bdi", null, names[play.active]), "'s turn"));
}

/** @param {Screen} screen */
function drawRolls({ rolls }) {
  const counted = rolls.filter(({ status, hidden }) => !hidden && (status === "applied" || status === "logged"));
  const rows = counted
    .slice(-ROLLS_SHOWN)
    .reverse()
    .map(({ id, player, dice }) => {
      // An inner die is hard to make out on a stream.
      const caption = dice.length === 1 && dice[0].inner.length > 0 && el("b", null, dieCaption(dice[0]));
      return el("li", { key: id }, player && named(player), drawDice(dice), caption);
    });
  return rows.length > 0 && part("rolls", "Recent rolls, newest first", el("ul", { class: "plain" }, rows));
}
