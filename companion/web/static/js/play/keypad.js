/** The keypad, in a dialog or docked, and the dialog in which a roll is corrected or voided. */

import { link } from "../api.js";
import { openDialog } from "../dialog.js";
import { drawDice, drawDie, spelledOut } from "../dice.js";
import { el } from "../dom.js";
import { KINDS } from "../kinds.js";
import { recall, remember } from "../prefs.js";
import { act, spendTap } from "./act.js";
import { drawCorrection, drawFaces, drawKinds, plainest, writtenThrow } from "./faces.js";
import { draftOf } from "./form.js";
import { currentScreen, redraw } from "./session.js";
import { inFull } from "./typing.js";

/** @import { Die, Prompt, Question, Roll, Throwing } from "../types.js" */

/**
 * The dice that a prompt waits for, if any.
 * @param {Prompt | undefined} prompt
 */
export function throwing(prompt) {
  return prompt?.type === "roll" ? prompt : prompt?.type === "pick_one" ? prompt.roll : null;
}

/**
 * @typedef {object} Keypad
 * @property {Die} die
 * @property {Die[]} gathered A hand's plain dice are sent together, since their number tells how many were kept.
 * @property {boolean} [isSending]
 * @property {boolean} isDocked
 * @property {{ outer?: number, inner?: number }} [half] a double d10 of which only one face has been tapped
 */

/**
 * @param {Throwing | null} awaited
 * @returns {Keypad}
 */
function emptyKeypad(awaited, isDocked = false) {
  return { die: plainest(awaited?.kinds[0] ?? "double_d6"), gathered: [], isDocked };
}

/**
 * Stays open until all the dice of the roll are in.
 * @param {Question} [asked] with none, the roll is taken like one from the camera
 */
export function openKeypad(asked) {
  spendTap();
  const keypad = emptyKeypad(throwing(asked));
  const question = () => asked && currentScreen().play?.prompts.find(({ seat }) => seat === asked.seat);
  openDialog("Type a roll", (close) => {
    const prompt = question();
    const awaited = throwing(prompt);
    if (asked && (!awaited || (prompt?.ask !== asked.ask && !awaited.thrown.length))) queueMicrotask(close);
    /** @param {string} text */
    const enter = async (text) => {
      if ((await send(keypad, text, prompt)) && !(awaited && awaited.kinds.length > 1)) close();
    };
    const dock = () => {
      close();
      dockKeypad(true);
    };
    return [
      awaited &&
        el(
          "p",
          { class: "row" },
          awaited.any_number ? "Tap the faces that you threw." : `${awaited.text}: ${awaited.wanted}`,
          drawDice(awaited.thrown),
        ),
      drawKeys(keypad, awaited, enter),
      writtenThrow("Or write the whole throw, as in 3/4 6/1", (text) => enter(inFull(text, awaited))),
      awaited && el("button", { class: "quiet", onclick: dock }, "Keep the keypad on the screen"),
    ];
  });
}

/** @param {boolean} isDocked */
export function dockKeypad(isDocked) {
  spendTap();
  remember("keypad", isDocked);
  redraw();
}

/** @param {Question} question */
export function drawDockedKeypad(question) {
  const awaited = throwing(question);
  if (!awaited || !recall("keypad", false)) return null;
  const keypad = draftOf({ ...question, ask: `${question.ask} keypad` }, () => emptyKeypad(awaited, true));
  return el(
    "div",
    { class: "docked" },
    drawKeys(keypad, awaited, (text) => send(keypad, text, question)),
  );
}

/**
 * @param {Keypad} keypad
 * @param {string} text
 * @param {Prompt | undefined} prompt
 */
async function send(keypad, text, prompt) {
  // A roll that answers no question cannot be stale, so the server would take a second tap as a second roll.
  if (keypad.isSending && !prompt) return false;
  keypad.isSending = true;
  const isTaken = await act("roll", { dice: text, ask: prompt?.ask });
  Object.assign(keypad, { isSending: false, gathered: [] });
  return isTaken;
}

/**
 * @param {Keypad} keypad
 * @param {Throwing | null} awaited
 * @param {(text: string) => unknown} enter
 */
function drawKeys(keypad, awaited, enter) {
  const { gathered } = keypad;
  const kinds = awaited?.kinds.length ? [...new Set([...awaited.kinds, ...awaited.others])] : Object.keys(KINDS);
  if (!kinds.includes(keypad.die.kind)) keypad.die = plainest(kinds[0]);
  /** @param {Die} chosen */
  const add = (chosen) => {
    const atOnce = chosen.inner.length ? 1 : (awaited?.at_once ?? 1);
    if (gathered.length + 1 >= atOnce) return enter(spelledOut([...gathered, chosen]));
    gathered.push(chosen);
    return redraw();
  };
  const back = () => gathered.pop() && redraw();
  const whole = () => enter(spelledOut(gathered));
  return [
    kinds.length > 1 && drawKinds(keypad.die, redraw, kinds),
    keypad.isDocked && keypad.die.kind === "double_d10"
      ? drawTens(keypad, add)
      : drawFaces(keypad.die, add, { outer: awaited?.outer, redraw }),
    awaited?.at_once &&
      el(
        "div",
        { class: "row gathered" },
        el("span", { class: "grow" }, drawDice(gathered)),
        el("button", { disabled: !gathered.length, onclick: back }, "Back"),
        awaited.any_number && el("button", { class: "primary", disabled: !gathered.length, onclick: whole }, "Done"),
      ),
  ];
}

/**
 * A hundred keys would be too small beside the game, so the outer and the inner face take a tap each.
 * @param {Keypad} keypad
 * @param {(die: Die) => unknown} add
 */
function drawTens(keypad, add) {
  return /** @type {const} */ (["outer", "inner"]).map((which) => {
    const keys = Array.from({ length: KINDS.double_d10.inner_sides }, (_, place) => {
      const onclick = () => {
        keypad.half = { ...keypad.half, [which]: place + 1 };
        const { outer, inner } = keypad.half;
        if (outer && inner) {
          keypad.half = {};
          add({ kind: "double_d10", outer, inner: [inner] });
        }
        redraw();
      };
      return el("button", { "aria-pressed": keypad.half?.[which] === place + 1, onclick }, place + 1);
    });
    const name = which === "outer" ? "Outer die" : "Inner die";
    return el("div", { class: "tens", role: "group", "aria-label": name }, el("span", null, name), keys);
  });
}

/**
 * The camera's picture of a die.
 * @param {Roll} roll
 * @param {number} place
 */
export function crop(roll, place) {
  const src = link("/api/rolls/crop", { roll: roll.id, die: place });
  return roll.crops[place] && el("img", { class: "crop", src, alt: "The camera's picture of the die" });
}

/**
 * @param {Roll} roll
 * @param {number} [first] the die to begin with
 */
export function openCorrection(roll, first = 0) {
  spendTap();
  const chosen = { place: first, die: structuredClone(roll.dice[first]) };
  openDialog("Correct this roll", (close) => {
    /** @param {string} text */
    const correct = async (text) => (await act("correct", { roll: roll.id, dice: text })) && close();
    /** @param {"use" | "void" | "unvoid"} what */
    const settle = (what) => async () => (await act(what, { roll: roll.id })) && close();
    const voiding = [
      roll.usable && roll.status !== "unsure" && el("button", { onclick: settle("use") }, "Use it now"),
      roll.status === "voided"
        ? el("button", { class: "primary", onclick: settle("unvoid") }, "Bring it back")
        : el("button", { class: "danger", onclick: settle("void") }, "Void this roll"),
    ];
    const { place, die } = chosen;
    if (!die) return [el("p", null, "This roll is secret for now."), voiding];
    const { enter, dice, faces } = drawCorrection(roll.dice, chosen, correct);
    const likely = (die.runners_up ?? []).map((other) =>
      el("button", { class: "die-button", onclick: () => enter(other) }, drawDie(other)),
    );
    const drop = async () => (await act("correct", { roll: roll.id, drop: [place] })) && close();
    const noDie = roll.dice.length > 1 && el("button", { onclick: drop }, "No die");
    return [
      el("div", { class: "row" }, crop(roll, place), dice, noDie, voiding),
      likely.length > 0 && el("div", { class: "row" }, "Was it one of these?", likely),
      faces,
      writtenThrow(`Or write the whole throw, which is now ${roll.text}`, (text) =>
        correct(inFull(text, { kinds: roll.dice.map(({ kind }) => kind) })),
      ),
    ];
  });
}
