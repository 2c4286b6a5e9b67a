/** The history, which answers "did we already do that?", and the latest rolls. */

import { openDialog } from "../dialog.js";
import { drawDice } from "../dice.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { openCorrection } from "./keypad.js";
import { drawLines } from "./lines.js";
import { currentScreen } from "./session.js";

/** @import { Roll } from "../types.js" */

/** @param {Roll} roll */
function rollNote(roll) {
  const state = roll.status !== "applied" && roll.status !== "logged" && roll.status;
  return [roll.player, roll.simulated ? "simulated" : roll.source, roll.reading && "corrected", state]
    .filter(Boolean)
    .join(" · ");
}

/** The rolls, newest first, each a tap away from its correction.
 * @param {Roll[]} rolls */
export function drawRolls(rolls) {
  const buttons = [...rolls]
    .reverse()
    .map((roll) =>
      el(
        "button",
        { key: roll.id, class: "logged-roll", title: "Correct or void", onclick: () => openCorrection(roll) },
        roll.hidden ? glyph("lock") : drawDice(roll.dice),
        el("span", { class: "muted small" }, rollNote(roll)),
      ),
    );
  return el("div", { class: "logged-rolls" }, buttons);
}

export function openLog() {
  openDialog("What has happened", () => {
    const { rolls, history } = currentScreen();
    return [
      rolls.length > 0 && [el("h3", null, "Rolls: tap one to correct or void it"), drawRolls(rolls)],
      history.length > 0 && [el("h3", null, "History, newest first"), drawLines([...history].reverse())],
      !rolls.length && !history.length && el("p", null, "Nothing yet."),
    ];
  });
}
