/** A roll with unsure dice. Each is answered by one tap, and the last answer sends them all. */

import { dieCaption, drawDice, drawDie, spelledOut } from "../dice.js";
import { el } from "../dom.js";
import { act, spendTap } from "./act.js";
import { drawFaces, drawKinds, plainest } from "./faces.js";
import { crop, throwing } from "./keypad.js";
import { currentScreen, redraw } from "./session.js";

/** @import { Die, Roll } from "../types.js" */
/** @typedef {Die | "none" | "kept"} Answer */

const MOST_RUNNERS_UP = 2;
const MOST_AT_ONCE = 3;

/** @type {Record<string, string>} */
const TITLES = { confirm: "Is this right?", faces: "What does it show?", kind: "What does it show?", kept: "Kept?" };

let draft = newDraft("");

/** @param {string} roll */
function newDraft(roll) {
  return { roll, answers: /** @type {Map<number, Answer>} */ (new Map()), typing: /** @type {Die | null} */ (null) };
}

/** @param {Roll} roll */
function unanswered(roll) {
  return roll.asks.flatMap((ask, place) => (ask && !draft.answers.has(place) ? [place] : []));
}

/** @param {Roll} roll */
export function drawDoubts(roll) {
  if (draft.roll !== roll.id) draft = newDraft(roll.id);
  const open = unanswered(roll);
  // A guess that is worthless is never among those that "Yes" confirms.
  const pressing = open.find((place) => roll.asks[place] !== "confirm");
  const places = pressing === undefined ? open.slice(0, MOST_AT_ONCE) : [pressing];
  const settled = roll.dice.flatMap((die, place) => {
    const answer = draft.answers.get(place) ?? die;
    return open.includes(place) || typeof answer === "string" ? [] : [answer];
  });
  const yes = () => answer(roll, new Map(places.map((place) => [place, roll.dice[place]])));
  const again = () => {
    draft = newDraft(roll.id);
    redraw();
  };
  const label = roll.dice.length === 1 ? `Yes, ${dieCaption(roll.dice[0])}` : "Yes";
  return {
    title: TITLES[roll.asks[places[0]] ?? "confirm"],
    why: roll.dice[places[0]]?.doubt,
    dice: [
      places.map((place) => drawDoubt(roll, place)),
      settled.length > 0 && el("div", { class: "row small settled" }, "With", drawDice(settled)),
    ],
    use: [
      pressing === undefined && el("button", { class: "primary", onclick: yes }, label),
      draft.answers.size > 0 && el("button", { onclick: again }, "Start again"),
    ],
    /** Correcting one die confirms the others as they were read. */
    mayCorrect: pressing === undefined && draft.answers.size === 0,
  };
}

/**
 * @param {Roll} roll
 * @param {number} place
 */
function drawDoubt(roll, place) {
  const [die, ask] = [roll.dice[place], roll.asks[place]];
  /** @param {Answer} given */
  const say = (given) => answer(roll, new Map([[place, given]]));
  const noDie = el("button", { onclick: () => say("none") }, "No die");
  /** @param {import("../dom.js").Child[]} parts */
  const row = (...parts) => el("div", { key: place, class: "row doubt" }, crop(roll, place), ...parts);
  if (ask === "kept") {
    const kept = el("button", { class: "primary", onclick: () => say("kept") }, "Kept");
    return row(drawDie(die), kept, el("button", { class: "primary", onclick: () => say(die) }, "Thrown"));
  }
  if (ask === "confirm") {
    const others = (die.runners_up ?? []).slice(0, MOST_RUNNERS_UP).map((other) => {
      return el(
        "button",
        { class: "die-button", onclick: () => say(other) },
        drawDie(other),
        `No, ${dieCaption(other)}`,
      );
    });
    return row(drawDie(die), others, noDie);
  }
  draft.typing ??= plainest(likeliestKind(die, ask));
  return el(
    "div",
    { key: place },
    row(drawKinds(draft.typing, redraw), noDie),
    drawFaces(draft.typing, say, { redraw }),
  );
}

/**
 * @param {Die} die
 * @param {string | null} ask
 */
function likeliestKind(die, ask) {
  const awaited = (currentScreen().play?.prompts ?? []).flatMap((prompt) => throwing(prompt)?.kinds ?? []);
  if (ask === "kind") return awaited.find((kind) => kind !== "d6" && !plainest(kind).inner.length) ?? "d20";
  return awaited.includes(die.kind) ? die.kind : (awaited[0] ?? die.kind);
}

/**
 * @param {Roll} roll
 * @param {Map<number, Answer>} given
 */
function answer(roll, given) {
  const answers = new Map([...draft.answers, ...given]);
  if (unanswered(roll).some((place) => !given.has(place))) {
    spendTap();
    draft = { roll: roll.id, answers, typing: null };
    return redraw();
  }
  const said = roll.dice.map((die, place) => answers.get(place) ?? die);
  /** @param {Answer} word */
  const placesOf = (word) => said.flatMap((each, place) => (each === word ? [place] : []));
  const dice = said.map((each, place) => (typeof each === "string" ? roll.dice[place] : each));
  return act("use", { roll: roll.id, dice: spelledOut(dice), drop: placesOf("none"), aside: placesOf("kept") });
}
