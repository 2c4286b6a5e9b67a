/** The end of a game, over its board. */

import { get, link } from "../api.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { act } from "./act.js";
import { openScores } from "./players.js";
import { bgStats, scoreChart, scoreTable, verdict } from "./scores.js";
import { redraw, session } from "./session.js";

/** @import { Play, PlayRecord, Result, Screen } from "../types.js" */

/** @type {{ of: string, record?: PlayRecord, showsBoard?: boolean }} */
let ending = { of: "" };

/**
 * @param {Screen} screen
 * @param {Play} play
 */
function endingOf(screen, play) {
  const of = `${play.id} ${screen.version}`;
  if (ending.of !== of) {
    /** @type {typeof ending} */
    const fresh = { of };
    ending = fresh;
    // The scores are in the Screen already: without the record, only the chart is missing.
    get(`/api/plays/${play.id}`).then((record) => Object.assign(fresh, { record }) && redraw(), console.warn);
  }
  return ending;
}

/**
 * @param {Screen} screen
 * @param {Play} play
 * @param {Result} result
 */
export function drawResult(screen, play, result) {
  if (endingOf(screen, play).showsBoard) return null;
  const names = play.players.map(({ name }) => name);
  const scores = play.players.map(({ score }) => score);
  return el(
    "section",
    { key: "result", class: "result card", "data-fit": "0.55", "aria-label": "The result", tabindex: 0 },
    el("h2", { class: "named" }, glyph("trophy"), verdict(names, result)),
    !play.sheet.length && [scoreTable(names, scores, result), drawRise(screen, play)],
  );
}

/**
 * How the scores rose.
 * @param {Screen} screen
 * @param {Play} play
 */
export function drawRise(screen, play) {
  const { record } = endingOf(screen, play);
  const names = play.players.map(({ name }) => name);
  return record && scoreChart(names, record.chart);
}

/**
 * @param {Screen} screen
 * @param {Play} play
 * @param {Result} result
 */
export function drawAfterwards(screen, play, result) {
  const state = endingOf(screen, play);
  const flip = () => Object.assign(state, { showsBoard: !state.showsBoard }) && redraw();
  return el(
    "section",
    { key: "prompt", class: "prompt mine", "aria-label": "What to do now" },
    el(
      "div",
      { key: "heading", id: "question", role: "status", tabindex: -1 },
      el("h2", null, "The game is over"),
      el("p", { class: "muted" }, `Ended by: ${result.cause}`),
    ),
    state.record?.bgstats && bgStats(state.record),
    el(
      "div",
      { class: "choices" },
      session.device === "table" && el("button", { class: "primary", onclick: () => act("shelve") }, "Play another"),
      play.dice_only && el("button", { onclick: openScores }, "Change an entry"),
      play.view.board && el("button", { onclick: flip }, state.showsBoard ? "Show the scores" : "Show the board"),
      el("a", { class: "button", href: link("/play", { id: play.id }) }, "Look back"),
    ),
  );
}
