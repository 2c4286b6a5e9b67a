/** Help beside a question: the steps of a guided round, and what the bot would do. Neither changes the game. */

import { causeOf, get, link } from "../api.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { recall, remember } from "../prefs.js";
import { spendTap } from "./act.js";
import { answer } from "./form.js";
import { redraw } from "./session.js";

/** @import { Hint, Play, Question, Screen } from "../types.js" */

/** The step on show. It counts as read once its question has gone.
 * @type {{ ask: string, name: string } | undefined} */
let reading;
/** The question at which Hint was tapped. */
let hintedAt = "";
/** @type {{ key: string, hint?: Hint, failure?: string }} */
let advice = { key: "" };
/** A selector for what the advice on show points at. */
let suggested = "";
let shownLast = "";

/**
 * Each device follows the guide at its own pace.
 * @param {Screen} screen
 */
function progress({ table, version, play }) {
  const fresh = { play: version.split(".")[0], on: play?.guided ?? false, read: /** @type {string[]} */ ([]) };
  const kept = recall(`guide.${table}`, fresh);
  return kept.play === fresh.play ? kept : fresh;
}

/**
 * @param {Screen} screen
 * @param {Partial<ReturnType<typeof progress>>} changes
 */
function keep(screen, changes) {
  reading = undefined;
  remember(`guide.${screen.table}`, { ...progress(screen), ...changes });
}

/** @param {Screen} screen */
function markRead(screen) {
  if (reading) keep(screen, { read: [...progress(screen).read, reading.name] });
}

/**
 * Turns the guide on, from its first step, or off.
 * @param {Screen} screen
 * @param {boolean} on
 */
export function guide(screen, on) {
  spendTap();
  keep(screen, { on, read: [] });
  redraw();
}

/**
 * In a full game each player is shown every step. A dice-only table reads them together.
 * @param {Screen} screen
 * @param {Play} play
 * @param {Question | undefined} question
 */
function unreadSteps(screen, play, question) {
  if (reading && reading.ask !== question?.ask) markRead(screen);
  const { on, read } = progress(screen);
  const reader = play.dice_only ? null : question?.seat;
  const steps = (on ? (question?.steps ?? []) : []).map((step) => ({ ...step, name: `${reader} ${step.id}` }));
  return steps.filter(({ name }) => !read.includes(name));
}

/**
 * The bot is shown a seat's secrets only while this screen shows them too.
 * @param {Screen} screen
 * @param {Play} play
 * @param {Question} question
 */
function adviceFor(screen, play, { ask, seat }) {
  const secrets = seat === screen.seat;
  const key = `${ask} ${secrets}`;
  if (advice.key !== key && seat !== null) {
    /** @type {typeof advice} */
    const asked = { key };
    advice = asked;
    const path = `/api/v1/tables/${encodeURIComponent(screen.table)}/hint`;
    get(link(path, { player: play.players[seat].name, ask, secrets: String(secrets) }))
      .then(
        (hint) => Object.assign(asked, { hint }),
        (error) => Object.assign(asked, { failure: causeOf(error) }),
      )
      .then(redraw);
  }
  return advice;
}

/**
 * The Hint button, and the box that holds a step or the advice.
 * @param {Screen} screen
 * @param {Play} play
 * @param {Question | undefined} question
 */
export function drawCoach(screen, play, question) {
  const [step, next] = unreadSteps(screen, play, question);
  suggested = "";
  if (!question) return [];
  reading = step && { ask: question.ask, name: step.name };
  if (step && step.suggests !== null) suggested = step.suggests === "roll" ? ".throwing" : choiceButton(step.suggests);
  const goOn = () => {
    spendTap();
    markRead(screen);
    redraw();
  };
  // Words of the bot's, unasked, would leave a player nothing to think of.
  const comesUnasked = step?.suggests === null && question.type !== "text";
  const isAdvised = question.has_hint && (comesUnasked || hintedAt === question.ask);
  const box =
    (step || isAdvised) &&
    el(
      "div",
      { key: "coach", class: "coach", role: "group", "aria-label": step ? "Guide" : "Hint" },
      step && el("p", { role: "status" }, step.text),
      isAdvised && drawAdvice(question, adviceFor(screen, play, question)),
      step &&
        el(
          "div",
          { class: "coach-buttons" },
          el("button", { class: "quiet", onclick: () => guide(screen, false) }, "Skip the guide"),
          el("button", { class: "quiet", onclick: goOn }, next ? "Next tip" : "Got it"),
        ),
    );
  return [question.has_hint && (!comesUnasked || advice.failure) && drawHintButton(question), box];
}

/** @param {unknown} value */
function choiceButton(value) {
  return `[data-choice="${CSS.escape(JSON.stringify(value))}"]`;
}

/**
 * @param {Question} question
 * @param {typeof advice} advice
 */
function drawAdvice(question, { hint, failure }) {
  if (hint) {
    const choices = question.type === "pick_one" ? [hint.choice] : Array.isArray(hint.choice) ? hint.choice : [];
    const spots = hint.spots.map((id) => `[data-spot="${CSS.escape(id)}"]`);
    suggested = hint.choice === null ? ".throwing" : [...spots, ...choices.map(choiceButton)].join();
  }
  const words = hint ? ["A bot's move: ", el("b", null, hint.text)] : (failure ?? "Thinking…");
  const caveat = hint?.without_secrets && el("span", { class: "muted" }, " It has not looked at your secrets.");
  return el(
    "div",
    { class: "advice" },
    el("p", { class: "grow", role: "status" }, words, caveat && ".", caveat),
    hint && hint.choice !== null && el("button", { onclick: () => answer(question, hint.choice) }, "Do it"),
  );
}

/** @param {Question} question */
function drawHintButton(question) {
  const isOn = hintedAt === question.ask;
  const onclick = () => {
    hintedAt = isOn && !advice.failure ? "" : question.ask;
    if (advice.failure) advice = { key: "" };
    redraw();
  };
  return el("button", { key: "hint", class: "quiet ask-hint", "aria-pressed": isOn, onclick }, glyph("bot"), "Hint");
}

/**
 * Call it after each drawing, which takes the marks away.
 * @param {Element} page
 */
export function markSuggested(page) {
  for (const element of suggested ? page.querySelectorAll(suggested) : []) element.setAttribute("data-suggested", "");
  // On a phone the question's box may lie over it.
  if (suggested !== shownLast) page.querySelector("[data-spot][data-suggested]")?.scrollIntoView({ block: "nearest" });
  shownLast = suggested;
}
