/** What concerns this seat alone, kept beside its buttons: what it was told, what it chose, and what was said of it. */

import { drawDice } from "../dice.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { redraw, session } from "./session.js";

/** @import { Line, Play, Screen } from "../types.js" */

const MOST_LINES = 2;
const TOLD_LASTS = 8;

let isCallInView = true;
const callWatcher = new IntersectionObserver(
  (sightings) => {
    isCallInView = sightings[sightings.length - 1].intersectionRatio >= 0.5;
    redraw();
  },
  { threshold: 0.5 },
);

/**
 * @param {Screen} screen
 * @param {Play} play
 */
export function drawOwnNews(screen, play) {
  const told = screen.history.slice(-TOLD_LASTS).filter((line) => line.private && !line.struck);
  return [
    missed(screen, play).map(({ id, text }) => el("p", { key: id, class: "told missed" }, glyph("sound"), text)),
    told.slice(-MOST_LINES).map(({ id, text }) => el("p", { key: id, class: "told" }, glyph("lock"), text)),
    play.own_answers.length > 0 && drawOwnAnswers(play.own_answers),
  ];
}

/** @param {Play["own_answers"]} answers */
function drawOwnAnswers(answers) {
  const items = answers.map(({ question, answer, dice }) =>
    el("li", null, el("span", { class: "muted" }, question), " ", dice.length ? drawDice(dice) : el("b", null, answer)),
  );
  return el(
    "div",
    { key: "own answers", class: "told own-answers" },
    glyph("lock"),
    el("ul", { class: "plain", "aria-label": "Your secret answer" }, items),
  );
}

/**
 * On a phone the call scrolls away, and the next one takes its place. So what it said of this player, or in reply to
 * them, stays until their next tap.
 * @param {Screen} screen
 * @param {Play} play
 */
function missed({ history, seat }, play) {
  if (session.device !== "phone" || seat === null) return [];
  const call = document.querySelector(".call");
  if (call) callWatcher.observe(call);
  const calls = history.filter(({ id, spoken, struck }) => spoken && !struck && id > session.lineAtLastTap);
  const name = play.players[seat].name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const naming = new RegExp(`(?<![\\p{L}\\p{N}])${name}(?![\\p{L}\\p{N}])`, "u");
  /** @param {Line | undefined} line */
  const asksForReply = (line) => line?.then && naming.test(line.text) && !naming.test(line.then);
  return calls
    .filter((line, place) => naming.test(line.text) || asksForReply(calls[place - 1]))
    .slice(-MOST_LINES)
    .filter((line) => !(isCallInView && line.position === calls[calls.length - 1].position));
}
