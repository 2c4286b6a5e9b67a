/** A guide's set-up picture and worked turn. The game's own rules made both, and the table's renderer draws them. */

import { drawDice } from "../dice.js";
import { el } from "../dom.js";
import { drawBoard, LEAST_BOARD_SPAN } from "../view/board.js";
import { drawPanel } from "../view/cards.js";
import { seatMark } from "../view/seats.js";
import { stillLook } from "../view/spots.js";

/** @import { Die, View } from "../types.js" */
/** @typedef {{ text: string, dice: Die[], said: string[] }} Move */
/** @typedef {{ names: string[], seat: number, set_up: View, moves: Move[], after: View }} Example */

/**
 * @param {string} game
 * @param {Example} example
 * @param {View} view
 * @param {string} caption
 */
function picture(game, { names, seat: own }, { board, panels }, caption) {
  const look = stillLook(game, names);
  const things = [null, own].map((seat) => {
    const drawn = panels.filter((panel) => panel.seat === seat).map((panel) => drawPanel(panel, look));
    const owner = seat !== null && el("b", { class: "row" }, seatMark(seat), names[seat]);
    return drawn.some(Boolean) && el("div", { class: "example-things" }, owner, drawn);
  });
  return el(
    "figure",
    { class: "example card stack" },
    el("figcaption", { class: "muted small" }, caption),
    board && el("div", { class: "example-board" }, drawBoard(board, look, caption, LEAST_BOARD_SPAN)),
    things,
  );
}

/**
 * @param {string} game
 * @param {Example} example
 */
export function drawSetUp(game, example) {
  const { names, seat, set_up } = example;
  return picture(game, example, set_up, `A game for ${names.length}, ready to begin, as ${names[seat]} sees it.`);
}

/**
 * @param {string} game
 * @param {Example} example
 */
export function drawWorkedTurn(game, example) {
  const { names, seat, moves, after } = example;
  const panels = after.panels.filter((panel) => panel.private || panel.seat === seat);
  const steps = moves.map(({ text, dice, said }) =>
    el(
      "li",
      null,
      el("p", null, text),
      (dice.length > 0 || said.length > 0) &&
        el("p", { class: "example-said" }, dice.length > 0 && drawDice(dice), el("q", null, said.join(" "))),
    ),
  );
  return [
    el("p", { class: "muted" }, "It begins from the picture above. The quotations are what the companion says."),
    el("ol", { class: "stack" }, steps),
    picture(game, example, { ...after, panels }, `The table afterwards, as ${names[seat]} sees it.`),
  ];
}
