/** The form for a line of text, or for several against the clock. */

import { el, typed } from "../dom.js";
import { glyph } from "../glyphs.js";
import { recall, remember } from "../prefs.js";
import { answer, draftOf } from "./form.js";
import { redraw } from "./session.js";

/** @import { TextPrompt } from "../types.js" */

/**
 * @param {TextPrompt} question
 * @returns {import("./form.js").Form}
 */
export function words(question) {
  const draft = draftOf(question, () => begin(question));
  /**
   * @param {number} place
   * @param {string} line
   */
  const write = (place, line) => {
    draft.lines[place] = line;
    remember(`words.${question.seat}`, { round: draft.round, lines: draft.lines, endsAt: draft.endsAt });
  };
  const fields = draft.lines.map((value, place) =>
    el("input", {
      value,
      maxlength: question.longest,
      required: question.lines === null,
      "aria-label": question.lines === null ? "Your answer" : `Line ${place + 1}`,
      list: question.examples.length > 0 && "examples",
      placeholder: question.examples[0],
      autocomplete: "off",
      enterkeyhint: place + 1 < draft.lines.length ? "next" : "done",
      oninput: (/** @type {Event} */ event) => write(place, typed(event)),
      onkeydown: nextOnEnter,
    }),
  );
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    send(question, draft.lines);
  };
  const left = draft.endsAt && Math.max(0, Math.ceil((draft.endsAt - Date.now()) / 1000));
  if (left === 0 && !draft.isSent) {
    draft.isSent = true;
    send(question, draft.lines);
  }
  const examples = question.examples.map((example) => el("option", null, example));
  const controls = el(
    "form",
    { class: "stack", onsubmit },
    left !== null && el("p", { class: "countdown", role: "timer" }, glyph("clock"), `${left} s`),
    el("div", { class: "lines" }, fields),
    el("datalist", { id: "examples" }, examples),
    el("button", { class: "primary confirm" }, "Done"),
  );
  return { controls };
}

/**
 * The browser keeps the words and the deadline, so that no reload or change of answer loses the one or puts off
 * the other.
 * @param {TextPrompt} question
 */
function begin({ round, seat, lines, seconds, text }) {
  const fresh = {
    round: `${round} ${text}`,
    lines: Array.from({ length: lines ?? 1 }, () => ""),
    endsAt: seconds === null ? null : Date.now() + seconds * 1000,
  };
  const kept = recall(`words.${seat}`, fresh);
  const draft = kept.round === fresh.round ? kept : fresh;
  remember(`words.${seat}`, draft);
  if (draft.endsAt !== null) countDown(draft.endsAt);
  return { ...draft, isSent: false };
}

/**
 * @param {TextPrompt} question
 * @param {string[]} lines
 */
function send(question, lines) {
  answer(question, question.lines === null ? lines[0] : lines.filter((line) => line.trim()));
}

/**
 * Redraws each second until the time is up.
 * @param {number} endsAt
 */
function countDown(endsAt) {
  const timer = setInterval(() => {
    if (Date.now() >= endsAt) clearInterval(timer);
    redraw();
  }, 1000);
}

/** @param {KeyboardEvent} event */
function nextOnEnter(event) {
  const next = /** @type {HTMLElement} */ (event.target).nextElementSibling;
  if (event.key !== "Enter" || event.isComposing || !(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}
