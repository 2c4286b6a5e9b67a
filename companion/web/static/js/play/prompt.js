/** The one thing to do now: this device's question, the curtain, or whom the game waits for. */

import { drawDice } from "../dice.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { seatColour, seatMark } from "../view/seats.js";
import { act } from "./act.js";
import { isTally, oneScreen } from "./ahead.js";
import { split, waysToShare } from "./amounts.js";
import { drawRows, giveAll } from "./chips.js";
import { drawCoach } from "./coach.js";
import { drawCurtain, drawUncovered, drawUnread, lookingSeat, playsHere, showHand } from "./curtain.js";
import { underMore } from "./form.js";
import { drawHand } from "./hand.js";
import { dockKeypad, drawDockedKeypad, openKeypad, throwing } from "./keypad.js";
import { drawOwnNews } from "./own-news.js";
import { pickOne, pickSeveral } from "./picks.js";
import { session } from "./session.js";
import { words } from "./words.js";

/** @import { Play, Question, Screen, Throwing } from "../types.js" */
/** @import { Form, Surroundings } from "./form.js" */

const NAMES = new Intl.ListFormat("en-GB");

/**
 * The question that this device should answer now.
 * @param {Screen} screen
 * @param {Play} play
 */
export function ownQuestion(screen, play) {
  const open = play.prompts.filter((prompt) => prompt.type !== "hidden").filter((prompt) => prompt.mine);
  const ownSeat = open.find(({ seat }) => seat === screen.seat);
  return ownSeat ?? open.find(({ seat }) => seat === null || (lookingSeat(screen) === null && !play.players[seat].bot));
}

/**
 * @param {Question} question
 * @param {Surroundings} surroundings
 * @returns {Form}
 */
export function formFor(question, surroundings) {
  const [first, second] = question.ahead ?? [];
  if (question.chips?.length && !isTally(question)) return chipsFirst(question, surroundings);
  const isOneTap = question.type !== "split" || question.parts.length === 1 || waysToShare(question).length > 0;
  if (first && (second || !isOneTap || isTally(question))) return oneScreen(question, surroundings, formFor);
  switch (question.type) {
    case "pick_one":
      return pickOne(question, surroundings);
    case "pick_several":
    case "order":
      return pickSeveral(question, surroundings);
    case "split":
      return split(question, surroundings);
    case "text":
      return words(question);
    default:
      return { controls: null };
  }
}

/**
 * The usual answers as chips, with the remembered one marked. Any other is given under "More".
 * @param {Question} question
 * @param {Surroundings} surroundings
 * @returns {Form}
 */
function chipsFirst(question, surroundings) {
  const ahead = question.type === "split" ? question.ahead?.slice(0, 1) : undefined;
  const usual = JSON.stringify(ahead?.[0]?.answer);
  const chips = drawRows(question.chips ?? [], surroundings.game, (chip) => ({
    class: JSON.stringify(Object.values(chip.answers)[0]) === usual ? "primary" : chip.icons?.length && "short",
    onclick: () => giveAll(question, chip),
  }));
  return { controls: [chips, underMore(formFor({ ...question, chips: [], ahead }, surroundings).controls)] };
}

/**
 * @param {Screen} screen
 * @param {Play} play
 * @param {Question | undefined} question
 * @param {Form | undefined} form
 */
export function drawPrompt(screen, play, question, form) {
  const awaited = play.prompts.flatMap(({ seat }) => (seat === null ? [] : [seat]));
  const covered = play.prompts.flatMap(({ type, seat }) => (type === "hidden" && playsHere(play, seat) ? [seat] : []));
  const looking = lookingSeat(screen);
  const isCurtain = !question && looking === null && covered.length > 0;
  const seats = question ? awaited.filter((seat) => seat === question.seat) : isCurtain ? covered : awaited;
  const names = NAMES.format(seats.map((seat) => play.players[seat].name));
  const others = play.prompts.find((prompt) => prompt.type !== "hidden");
  const dice = throwing(question);
  const shown = question ?? others;
  const [hintButton, coach] = drawCoach(screen, play, question);

  let [who, text] = [names, question?.text];
  if (isCurtain) text = play.together ?? "A secret choice";
  else if (!question) [who, text] = [`Waiting for ${names || "the table"}`, play.together ?? others?.text];

  return el(
    "section",
    {
      key: "prompt",
      class: ["prompt", (question || isCurtain) && "mine"],
      style: { "--owner": seats.length === 1 ? seatColour(seats[0]) : null },
      "aria-label": "What to do now",
      "data-ask": question?.ask,
    },
    looking === null ? drawUnread(screen, play) : drawUncovered(play.players[looking].name),
    drawOwnNews(screen, play),
    hintButton,
    el(
      "div",
      { key: "heading", id: "question", role: "status", tabindex: -1 },
      who && !form?.hasHeadings && el("p", { class: "prompt-who" }, seats.map(seatMark), el("span", null, who)),
      text && el("h2", { class: form?.hasHeadings && "visually-hidden" }, text),
      question?.blind && el("p", { class: "hint" }, glyph("lock"), "Everyone else, look away."),
    ),
    coach,
    shown?.type === "pick_one" && shown.hand && drawHand(shown, shown.hand, shown === question),
    el(
      "div",
      { key: question?.ask ?? "waiting", class: "prompt-controls" },
      drawThrower(play, dice ? question?.seat : null),
      question && dice && drawThrowing(question, dice, !mustWait(play, question.seat)),
      form?.controls,
      question &&
        play.can_cancel &&
        el(
          "button",
          { key: "cancel", class: "quiet", onclick: () => act("cancel", { version: screen.version }) },
          "Cancel",
        ),
      question?.type === "pick_one" && showHand(screen, play, question.seat),
      isCurtain && drawCurtain(play, covered),
      !question && awayNotices(play, awaited),
      !question && withdrawals(screen, play),
    ),
  );
}

/**
 * Whether a throw of the shared dice would now go to somebody else.
 * @param {Play} play
 * @param {number | null} seat
 */
function mustWait({ thrower, players }, seat) {
  return thrower !== null && seat !== null && seat !== thrower && !players[seat].own_dice;
}

/**
 * @param {Play} play
 * @param {number | null | undefined} roller the seat that this screen asks for a roll
 */
function drawThrower(play, roller) {
  if (play.thrower === null || (typeof roller === "number" && play.players[roller].own_dice)) return null;
  const whose = roller === play.thrower ? "yours" : `${play.players[play.thrower].name}'s`;
  return el(
    "p",
    { class: "thrower named", role: "status" },
    seatMark(play.thrower),
    el("b", null, `The next throw is ${whose}.`),
  );
}

/**
 * @param {Question} question
 * @param {Throwing} dice
 * @param {boolean} mayThrow
 */
function drawThrowing(question, { text, kinds, wanted, thrown, outer, shake, any_number }, mayThrow) {
  let task = `Throw ${wanted.replace(/^1 × (.*)$/, (all, kind) => (kinds.length === 1 ? `the ${kind}` : all))}`;
  if (any_number) task = "Keep some, and throw the rest";
  if (thrown.length) task = `Still to throw: ${wanted}`;
  if (shake)
    task =
      outer === null
        ? "Set your word on top, and shake the inner die"
        : `Set the outer die to ${outer}, and shake the inner die`;
  if (shake && /shake/i.test(question.text)) task = "Waiting for the shake";
  // A stand-in's question is an order to throw already.
  const isOrdered = /throw the double die/i.test(text);
  if (isOrdered) task = text === question.text ? "Waiting for the throw" : text;
  if (!mayThrow) task = "Wait for the dice, or type what your own show";
  const progress = thrown.length > 0 && `${thrown.length} of ${thrown.length + kinds.length}`;
  const isChoice =
    !isOrdered &&
    question.type === "pick_one" &&
    text !== question.text &&
    !question.text.toLowerCase().includes(text.toLowerCase());
  const docked = drawDockedKeypad(question);
  const forMe = question.type === "pick_one" && question.hand ? `Roll ${kinds.length} for me` : "Roll for me";
  return el(
    "div",
    { class: "throwing" },
    el(
      "p",
      { class: "throwing-task" },
      glyph("die"),
      el("span", null, isChoice && el("b", null, `${text}: `), isChoice ? task.toLowerCase() : task),
    ),
    progress && el("p", { class: "row" }, el("b", null, progress), drawDice(thrown)),
    docked,
    el(
      "div",
      { class: "row" },
      docked
        ? el("button", { onclick: () => dockKeypad(false) }, "Put the keypad away")
        : el("button", { onclick: () => openKeypad(question) }, glyph("keypad"), "Type a roll"),
      !kinds.includes("action") && el("button", { onclick: () => act("roll_for_me", { ask: question.ask }) }, forMe),
    ),
  );
}

/**
 * @param {Play} play
 * @param {number[]} awaited
 */
function awayNotices(play, awaited) {
  return awaited
    .filter((seat) => play.players[seat].phone === "away" && !play.players[seat].bot)
    .map((seat) =>
      el(
        "div",
        { key: seat, class: "notice warn row" },
        el("span", null, `${play.players[seat].name}'s phone is away.`),
        session.device === "table" && el("button", { onclick: () => act("release", { seat }) }, "Play on this screen"),
      ),
    );
}

/**
 * @param {Screen} screen
 * @param {Play} play
 */
function withdrawals(screen, play) {
  const buttons = play.players.flatMap((player, seat) => {
    if (!player.answered || player.has_rolled || !(seat === screen.seat || playsHere(play, seat))) return [];
    const label = seat === screen.seat ? "Change my answer" : `${player.name}: change my answer`;
    return [
      el("button", { key: seat, class: "quiet", onclick: () => act("withdraw", { seat }) }, glyph("undo"), label),
    ];
  });
  return buttons.length > 0 && el("div", { class: "row small" }, buttons);
}
