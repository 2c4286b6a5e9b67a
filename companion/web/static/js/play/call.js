/** The caption of what was last said, the last throw beside it, and a trigger's entrance. */

import { dieCaption, drawDie } from "../dice.js";
import { el } from "../dom.js";
import { icon } from "../view/art.js";
import { drawPicture } from "../view/picture.js";
import { inkOn } from "../view/terrain.js";
import { miniGame } from "./session.js";

/** @import { Die, Line, Roll, Screen } from "../types.js" */

const MOST_LINES = 3;
const LONG_CALL = 38;
const ENTRANCE_AFTER_MS = 120;
const ENTRANCE_MS = 2400;
const SPARKS = 9;
/** Where a long call leaves less room than this, as it can on a phone, its own colour must do. */
const LEAST_ENTRANCE_PX = 100;
const INSTRUCTIONS = ".bar, .call, .prompt, .offer, .scene h2, .scene-panels";

/** The ids of the lines that were last announced together.
 * @type {number[]} */
let together = [];

/** The lines that only point to an offered roll, and that roll. They leave the caption with it.
 * @type {Map<number, string>} */
const aboutOffers = new Map();

/** The entrance under way, and its line. It ends at once if that is undone, voided or corrected.
 * @type {{ line: number, timers: number[] } | undefined} */
let entering;

/**
 * @param {Screen} screen
 * @param {Screen | undefined} before
 */
export function noteCall(screen, before) {
  if (!screen.announce.length) return;
  together = screen.announce.map(({ id }) => id);
  const offer = screen.offers.at(-1);
  if (offer && screen.version === before?.version) for (const id of together) aboutOffers.set(id, offer.id);
}

/** @param {Screen} screen */
function linesToShow({ history, offers, revised, play }) {
  /** @param {Line} line */
  const isSettled = ({ id }) => aboutOffers.has(id) && !offers.some((roll) => roll.id === aboutOffers.get(id));
  const spoken = history.filter((line) => line.spoken && !line.struck && !isSettled(line));
  const last = spoken.at(-1);
  // After a change to the past, an older call is no news, unless its mini-game is on stage again.
  if (!last || (last.id < revised && !play?.stage)) return history.filter(({ id }) => id === revised);
  /** @param {Line} line */
  const belongs = (line) =>
    together.includes(last.id) ? together.includes(line.id) : line === last || (last.roll && line.roll === last.roll);
  const lines = spoken.filter(belongs);
  const trigger = lines.findLast((line) => line.trigger);
  const newest = lines.slice(-MOST_LINES);
  return trigger && !newest.includes(trigger) ? [trigger, ...newest.slice(1)] : newest;
}

/**
 * The mini-game on stage, or else the one that the last call named.
 * @param {Screen} screen
 */
function featured(screen) {
  const id = screen.play?.stage?.id ?? linesToShow(screen).findLast((line) => line.trigger)?.trigger;
  return id && screen.play ? { ...miniGame(screen, id), id, game: screen.play.game } : null;
}

/** @param {string} colour */
function staged(colour) {
  return { "--stage": colour, "--on-stage": inkOn(colour) };
}

/**
 * @param {Screen} screen
 * @param {((roll: Roll, die: number) => void) | null} onDie what a tap on a die does
 */
export function drawCall(screen, onDie) {
  const lines = screen.play ? linesToShow(screen) : [];
  const isFreePlay = !screen.play || screen.play.game === "free-play";
  // In free play the throw and its total matter more than whose turn follows.
  const lead = lines.findLast((line) => line.trigger) ?? lines.at(isFreePlay && !screen.play?.result ? 0 : -1);
  const then = lines.findLast((line) => line.then)?.then;
  // A trigger's emblem takes the place of any picture before it.
  const picture = lines.findLast((line) => line.picture || line.trigger)?.picture;
  const stage = featured(screen);
  const roll = screen.rolls.findLast(({ status }) => status === "applied" || status === "logged");
  const gameless = roll && !screen.play && totalOf(roll.dice);
  const idle = screen.play?.dice_only === false ? screen.play.title : gameless || "Ready for the dice";
  const isLive = roll && (!screen.play || roll.status === "applied");
  return el(
    "section",
    {
      class: ["call", stage && "staged", picture && "pictured"],
      style: stage && staged(stage.colour),
      "aria-label": "The last call",
    },
    isLive && drawThrow(roll, onDie, isFreePlay),
    el(
      "div",
      { class: "call-words", "data-fit": "0.45" },
      stage && !lead?.trigger && el("p", { class: "call-stage" }, stage.title),
      lines.map((line) =>
        el(
          "p",
          { key: line.id, class: line === lead ? ["call-lead", line.text.length > LONG_CALL && "long"] : "call-aside" },
          line.text,
        ),
      ),
      then && el("p", { class: "call-then" }, then),
      !lead && el("p", { class: "call-lead" }, idle),
      !screen.play &&
        el("p", { class: "call-then free-note" }, "Every roll is shown and logged, with or without a game."),
    ),
    picture && screen.play
      ? drawPicture(
          picture,
          screen.play.game,
          screen.play.players.map(({ name }) => name),
        )
      : stage && icon(stage.game, stage.id),
  );
}

/** A percentile die and a d10 make one number, in which the d10's 10 is a 0.
 * @param {Die[]} dice */
function totalOf(dice) {
  const [tens, units] = ["d00", "d10"].map((kind) => dice.find((die) => die.kind === kind));
  if (tens && units && dice.length === 2) return `Percentile ${pips(tens) + (pips(units) % 10) || 100}`;
  return `Total ${dice.reduce((sum, die) => sum + pips(die), 0)}`;
}

/** @param {Die} die */
function pips({ outer, inner }) {
  return inner.reduce((sum, face) => sum + face, typeof outer === "number" ? outer : 0);
}

/**
 * @param {Roll} roll
 * @param {((roll: Roll, die: number) => void) | null} onDie
 * @param {boolean} isSorted
 */
function drawThrow(roll, onDie, isSorted) {
  const placed = [...roll.dice.entries()];
  if (isSorted) placed.sort(([, one], [, other]) => pips(one) - pips(other));
  const dice = placed.map(([place, die]) => {
    const faces = [drawDie(die), el("b", null, dieCaption(die))];
    return onDie
      ? el(
          "button",
          { class: "thrown", title: "Correct or void", onclick: () => onDie(roll, place) },
          faces,
          el("span", { class: "visually-hidden" }, ": correct or void"),
        )
      : el("span", { class: "thrown" }, faces);
  });
  const credit = [roll.player, roll.simulated && "simulated", roll.reading && "corrected"].filter(Boolean).join(" · ");
  return el(
    "div",
    {
      key: roll.id,
      class: "throw",
      "data-roll": roll.id,
      "data-fit": "0.35",
      "data-size": dice.length > 6 ? "many" : dice.length > 2 ? "some" : "few",
    },
    el("div", { class: "throw-dice" }, roll.hidden ? el("p", null, "A secret roll") : dice),
    credit && el("p", { class: "throw-credit" }, credit),
  );
}

/**
 * A trigger sweeps over the board for a moment. It keeps clear of the call and the question, and taps pass through it.
 * @param {Screen} screen
 */
export function makeEntrance(screen) {
  if (entering && !screen.history.some(({ id, struck }) => id === entering?.line && !struck)) endEntrance();
  const { id: line = 0, trigger } = screen.announce.findLast((line) => line.trigger) ?? {};
  if (!trigger || !screen.play) return;
  const { title, colour, sound, entrance: sweeps = true } = miniGame(screen, trigger);
  if (!sweeps) return;
  const { game } = screen.play;
  const enter = () => {
    const room = roomForEntrance();
    if (room.height <= LEAST_ENTRANCE_PX) return;
    const frame = Object.fromEntries(Object.entries(room).map(([side, length]) => [side, `${length}px`]));
    document.body.append(
      el(
        "div",
        { class: "entrance", "data-sound": sound, style: { ...staged(colour), ...frame }, "aria-hidden": true },
        Array.from({ length: SPARKS }, (_, place) => el("i", { style: { "--place": place / SPARKS } })),
        el("div", { class: "entrance-badge", "data-title": title }, icon(game, trigger)),
      ),
    );
  };
  endEntrance();
  // It takes a while to draw, and must not hold up the frame that shows the roll.
  const timers = [setTimeout(enter, ENTRANCE_AFTER_MS), setTimeout(endEntrance, ENTRANCE_AFTER_MS + ENTRANCE_MS)];
  entering = { line, timers };
}

function endEntrance() {
  entering?.timers.forEach(clearTimeout);
  entering = undefined;
  document.querySelector(".entrance")?.remove();
}

/** The tallest stretch of the screen, above or below the call, that holds no instruction. */
function roomForEntrance() {
  const call = document.querySelector(".field-of-play .call")?.getBoundingClientRect();
  const { left, right, width } = call ?? new DOMRect(0, 0, innerWidth, 0);
  const taken = [...document.querySelectorAll(INSTRUCTIONS)]
    .map((element) => element.getBoundingClientRect())
    .filter((box) => box.left < right && box.right > left && box.top < innerHeight)
    .sort((one, other) => one.top - other.top);
  let [top, room] = [0, { top: 0, height: 0 }];
  for (const box of [...taken, new DOMRect(0, innerHeight)]) {
    if (box.top - top > room.height) room = { top, height: box.top - top };
    top = Math.max(top, box.bottom);
  }
  return { left, width, ...room };
}
