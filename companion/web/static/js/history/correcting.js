/** The dialog in which any roll of the log is corrected, confirmed or voided, by the commands of its own table. */

import { causeOf, link, post, uniqueId } from "../api.js";
import { acceptsLoss, openDialog, redrawDialogs } from "../dialog.js";
import { spelledOut } from "../dice.js";
import { el } from "../dom.js";
import { drawCorrection, writtenThrow } from "../play/faces.js";

const IN_A_GAME =
  "A game that is under way or shelved is played again with the change. A finished one keeps its result.";

/**
 * @param {import("./rolls.js").Logged} roll
 * @param {() => unknown} onChange
 */
export function openCorrection(roll, onChange) {
  const chosen = { place: 0, die: structuredClone(roll.dice[0]) };
  let [trouble, isSending] = ["", false];
  openDialog("Correct this roll", (close) => {
    /**
     * @param {"correct" | "void" | "unvoid"} what
     * @param {string} [dice]
     */
    const settle = async (what, dice) => {
      if (isSending) return;
      isSending = true;
      try {
        if (await send(roll.table, { do: what, roll: roll.id, dice })) {
          close();
          onChange();
        }
      } catch (error) {
        trouble = causeOf(error);
        redrawDialogs();
      }
      isSending = false;
    };
    /** @param {string} text */
    const correct = (text) => settle("correct", text);
    const { dice, faces } = drawCorrection(roll.dice, chosen, correct);
    const isUnsure = roll.dice.some((die) => die.sure === false);
    const isVoid = roll.status === "voided";
    const confirm = () => correct(spelledOut(roll.dice));
    return [
      el(
        "div",
        { class: "row" },
        dice,
        !isVoid && isUnsure && el("button", { class: "primary", onclick: confirm }, "It is right"),
        isVoid
          ? el("button", { class: "primary", onclick: () => settle("unvoid") }, "Bring it back")
          : el("button", { class: "danger", onclick: () => settle("void") }, "Void this roll"),
      ),
      trouble && el("p", { class: "notice bad", role: "alert" }, trouble),
      faces,
      writtenThrow(`Or write the whole throw, which is now ${roll.text}`, correct),
      roll.game && !roll.imported && el("p", { class: "muted small" }, IN_A_GAME),
    ];
  });
}

/**
 * @param {string} table
 * @param {object} command
 * @returns {Promise<boolean>} false if the person would rather keep the later moves. A stale command is done already.
 */
async function send(table, command) {
  /** @type {{ lost?: string[] }} */
  const { lost } = await post(link("/api/do", { table }), { id: uniqueId(), ...command });
  return !lost || ((await acceptsLoss(lost)) && send(table, { ...command, force: true }));
}
