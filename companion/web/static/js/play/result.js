/** The end of a game: its result and recap, and what to do next. */

import { ApiError, get, link } from "../api.js";
import { linkButton } from "../controls.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { drawRecap, saveButton } from "../recap/recap.js";
import { act } from "./act.js";
import { drawCall } from "./call.js";
import { openCorrection } from "./keypad.js";
import { drawOffer } from "./offers.js";
import { openScores } from "./players.js";
import { bgStats, scoreTable, verdict } from "./scores.js";
import { redraw, session } from "./session.js";
import { drawSums } from "./sums.js";

/**
 * @import { Recap } from "../recap/types.js"
 * @import { Play, PlayRecord, Result, Screen } from "../types.js"
 */

const ASK_AGAIN_MS = 1000;

/** @type {{ of: string, record?: PlayRecord, recap?: Recap, showsTable?: boolean }} */
let ending = { of: "" };

/**
 * @param {Screen} screen
 * @param {Play} play
 */
function endingOf(screen, play) {
  const of = `${play.id} ${screen.version} ${play.players.map(({ name }) => name)}`;
  if (ending.of !== of) {
    ending = { of };
    load(ending, play.id);
  }
  return ending;
}

/**
 * The result is in the Screen already, so until this arrives only the recap is missing.
 * @param {typeof ending} store
 * @param {number} id
 */
async function load(store, id) {
  let isWorthAskingAgain = true;
  try {
    [store.record, store.recap] = await Promise.all([get(`/api/plays/${id}`), get(`/api/plays/${id}/recap`)]);
    isWorthAskingAgain = store.recap?.is_settling ?? false;
    redraw();
  } catch (error) {
    isWorthAskingAgain = error instanceof ApiError && error.status === 0;
  }
  if (isWorthAskingAgain) setTimeout(() => store === ending && load(store, id), ASK_AGAIN_MS);
}

/**
 * In place of the field of play, unless someone has asked to see the table as it was left.
 * @param {Screen} screen
 * @param {Play} play
 * @param {Result} result
 */
export function drawEnding(screen, play, result) {
  const { recap, showsTable } = endingOf(screen, play);
  if (showsTable) return null;
  const names = play.players.map(({ name }) => name);
  const scores = play.players.map(({ score }) => score);
  return el(
    "main",
    { key: "field", class: "field-of-play ended" },
    drawCall(screen, openCorrection),
    el(
      "section",
      { key: "result", class: "result card", "data-fit": "0.55", "aria-label": "The result", tabindex: 0 },
      el("h2", { class: "named" }, glyph("trophy"), verdict(names, result)),
      scores.some(({ total, parts }) => total !== null || parts.length > 0) &&
        scoreTable(names, scores, result, recap?.lowest_wins),
      recap &&
        drawRecap(
          play.game,
          names,
          recap,
          scores.every(({ parts }) => !parts.length),
        ),
    ),
    el(
      "div",
      { class: "side", "data-fit": "0.55" },
      drawOffer(screen.offers),
      drawAfterwards(screen, play, result),
      recap?.throws !== 0 && drawSums(screen),
    ),
  );
}

/**
 * @param {Screen} screen
 * @param {Play} play
 * @param {Result} result
 */
export function drawAfterwards(screen, play, result) {
  const state = endingOf(screen, play);
  const { record, recap, showsTable } = state;
  const flip = () => Object.assign(state, { showsTable: !showsTable }) && redraw();
  const table = play.sheet.length ? "score sheet" : play.view.board ? "board" : "table";
  return el(
    "section",
    { key: "prompt", class: "prompt mine", "aria-label": "What to do now" },
    el(
      "div",
      { key: "heading", id: "question", role: "status", tabindex: -1 },
      el("h2", null, "The game is over"),
      el("p", { class: "muted" }, `Ended by: ${result.cause}`),
    ),
    el(
      "div",
      { class: "choices" },
      session.device === "table" && el("button", { class: "primary", onclick: () => act("shelve") }, "Play another"),
      el("button", { key: "flip", onclick: flip }, `Show the ${showsTable ? "recap" : table}`),
      play.dice_only && el("button", { key: "change", onclick: openScores }, "Change an entry"),
      record && recap && saveButton(record, recap),
      linkButton(link("/play", { id: play.id }), "Look back"),
      linkButton(link("/standings"), glyph("trophy"), "Standings"),
    ),
    record?.bgstats && bgStats(record),
  );
}
