/** The history, which answers "did we already do that?", with the rolls and the entered facts. */

import { openDialog } from "../dialog.js";
import { drawDice } from "../dice.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { enteredFacts, openFact } from "./facts.js";
import { openCorrection } from "./keypad.js";
import { drawLines } from "./lines.js";
import { paged } from "./paging.js";
import { currentScreen } from "./session.js";

/** @import { Line, Roll } from "../types.js" */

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
  const facts = enteredFacts();
  /** @type {ReturnType<typeof paged<{ rolls: Roll[], earlier: number | null }>>} */
  const pages = paged("/api/rolls/earlier");
  openDialog("What has happened", () => {
    const { history, rolls: latest } = currentScreen();
    // The Screen's own are as this seat may see them, a secret one included.
    const rolls = (pages.current()?.rolls ?? latest).map((roll) => latest.find(({ id }) => id === roll.id) ?? roll);
    /** @param {Line} line */
    const changing = ({ position, roll: thrown }) => {
      const fact = facts.current().find(({ first, last }) => position && first <= position && position <= last);
      const roll = rolls.find(({ id }) => id === thrown);
      return roll ? () => openCorrection(roll) : fact && (() => openFact(fact));
    };
    return [
      rolls.length > 0 && [el("h3", null, "Rolls: tap one to correct or void it"), drawRolls(rolls)],
      pages.buttons("rolls"),
      facts.draw(),
      history.length > 0 && [el("h3", null, "History, newest first"), drawLines([...history].reverse(), changing)],
      !rolls.length && !history.length && el("p", null, "Nothing yet."),
    ];
  });
}
