/** Rolls from a keyboard: `52` and Enter is a 5 with a 2 inside, whatever has the focus. */

import { pause } from "../api.js";
import { el } from "../dom.js";
import { KINDS } from "../kinds.js";
import { toast } from "../toast.js";
import { act } from "./act.js";
import { redraw } from "./session.js";

/** @import { Throwing } from "../types.js" */

const LONGEST = 60;
const FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";
const NEXT_QUESTION_WITHIN_MS = 1000;

let text = "";
/** @type {string[]} What has been entered and not yet answered. The first is on its way. */
const entered = [];
let isSending = false;
/** What was entered after something that was refused, and would have gone to that one's question. */
let dropped = "";
let onNextQuestion = () => {};
/** @type {{ ask?: string, dice?: Throwing | null }} The roll that this screen asks for. */
let awaited = {};

/**
 * Bare digits are cut up into the dice that are awaited. Anything else is left for the server to read.
 * @param {string} written
 * @param {{ kinds: string[], others?: string[] } | null | undefined} dice
 */
export function inFull(written, dice) {
  const kinds = [...(dice?.kinds ?? []), ...(dice?.others ?? [])];
  const isTen = kinds.includes("double_d10");
  if (kinds.some((kind) => !KINDS[kind].inner_dice && kind !== "d6")) return written;
  return written.replace(/(?<=^|\s)\d{2,}(?=\s|$)/g, (digits) => {
    if (!isTen && /[^1-6]/.test(digits)) return digits;
    if (kinds.length && kinds.every((kind) => kind === "d6")) return [...digits].join(" ");
    if (kinds.includes("triple_d6") && digits.length === 4) return `${digits[0]}/${[...digits.slice(1)]}`;
    if (isTen && digits.length % 2) return digits;
    return digits.replace(/(\d)(\d)/g, "$1/$2 ").trim();
  });
}

/** The field that digits are meant for: a dialog's written throw, or the one number that a question asks. */
function fieldForDigits() {
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  if (dialog) return dialog.querySelector("[name=throw]");
  const numbers = document.querySelectorAll(".prompt [data-part]");
  return !awaited.dice && numbers.length === 1 ? numbers[0] : null;
}

function asksForNumberKey() {
  return !awaited.dice && document.querySelector(".prompt [data-number]") !== null;
}

/**
 * @param {string} written
 * @returns {Promise<boolean>} whether it was taken
 */
async function send(written) {
  if (!asksForNumberKey())
    return act("roll", { dice: inFull(written, awaited.dice), ask: awaited.dice ? awaited.ask : undefined });
  const key = document.querySelector(`.prompt [data-number="${Number(written)}"]`);
  if (key instanceof HTMLElement) key.click();
  else toast(`${written} is not one of the numbers on offer.`);
  return key !== null;
}

/**
 * Each entry waits for the one before, since it answers the question that follows from that.
 * @param {string} written
 */
async function enter(written) {
  if (written === entered.at(-1)) toast(`${written} is already on its way. If it came up twice, type it again.`);
  else entered.push(written);
  if (isSending) return;
  isSending = true;
  while (entered.length) {
    const nextQuestion = new Promise((resolve) => {
      onNextQuestion = () => resolve(null);
    });
    const isTaken = await send(entered[0]);
    entered.shift();
    if (!isTaken) dropped = entered.splice(0).join(", ");
    else if (awaited.ask) await Promise.race([nextQuestion, pause(NEXT_QUESTION_WITHIN_MS)]);
  }
  isSending = false;
  if (dropped) redraw();
}

/** @param {KeyboardEvent} event */
function hearKey(event) {
  if (document.activeElement?.matches(FIELDS) || event.ctrlKey || event.metaKey || event.altKey) return;
  // The d is that of d20:17.
  if (!text && !/^[\dd]$/.test(event.key)) return;
  const field = !text && fieldForDigits();
  if (field instanceof HTMLInputElement) {
    field.focus();
    field.select();
  }
  if (field || document.querySelector("dialog[open]")) return;
  if (event.key === "Enter") {
    enter(text);
    text = "";
  } else if (event.key === "Escape") text = "";
  else if (event.key === "Backspace") text = text.slice(0, -1);
  else if (event.key.length === 1) text = (text + event.key).slice(0, LONGEST);
  else return;
  dropped = "";
  event.preventDefault();
  event.stopPropagation();
  redraw();
}

addEventListener("keydown", hearKey, { capture: true });
// Digits left over from before a tap would otherwise lead the next roll.
addEventListener("pointerdown", () => {
  if (!text && !dropped) return;
  text = dropped = "";
  redraw();
});

/**
 * What has been typed so far, as it will be read.
 * @param {string | undefined} ask
 * @param {Throwing | null | undefined} dice
 */
export function drawTyping(ask, dice) {
  if (ask !== awaited.ask) onNextQuestion();
  awaited = { ask, dice };
  const [read, verb] = asksForNumberKey() ? [text, "answers"] : [inFull(text, dice), "rolls"];
  const shown = text
    ? [el("b", null, read), ` Enter ${verb} it, Esc drops it`]
    : dropped && `Not entered, since the one before was refused: ${dropped}`;
  return el("p", { key: "typing", class: "typing", role: "status" }, shown);
}
