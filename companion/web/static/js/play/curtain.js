/** Secrets on a shared screen: it shows one seat's at a time, and only when that player asks. */

import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { spendTap } from "./act.js";
import { lookAs, session } from "./session.js";

/** @import { Play, Screen } from "../types.js" */

/**
 * Whether a seat is played by a person at this screen.
 * @param {Play} play
 * @param {number} seat
 */
export function playsHere(play, seat) {
  return session.device === "table" && !play.players[seat].bot && play.players[seat].phone === null;
}

/**
 * The seat whose secrets are on the shared screen, if others must look away.
 * @param {Screen} screen
 */
export function lookingSeat({ seat, lone }) {
  return session.device === "table" && seat !== lone ? seat : null;
}

/**
 * With only bots for company, a player has nobody to hide from.
 * @param {Screen} screen
 */
export function uncoverIfAlone({ role, seat, lone }) {
  if (role === "host" && lone !== null && seat !== lone) lookAs(lone);
}

/** @param {number | null} seat */
function turnTo(seat) {
  spendTap();
  lookAs(seat);
}

/**
 * @param {Play} play
 * @param {number[]} seats those with a secret question
 */
export function drawCurtain(play, seats) {
  const buttons = seats.map((seat) =>
    el(
      "button",
      { key: seat, class: "primary", "data-look": seat, onclick: () => turnTo(seat) },
      glyph("eye"),
      `I am ${play.players[seat].name}`,
    ),
  );
  return [el("p", null, "Pass the screen, or everyone else looks away."), el("div", { class: "choices" }, buttons)];
}

/**
 * The way back to what a player was told just as the curtain closed.
 * @param {Screen} screen
 * @param {Play} play
 */
export function drawUnread({ unread }, play) {
  return unread
    .filter((seat) => playsHere(play, seat))
    .map((seat) =>
      el(
        "button",
        { key: `unread ${seat}`, "data-unread": seat, onclick: () => turnTo(seat) },
        glyph("lock"),
        `${play.players[seat].name}: read your secret`,
      ),
    );
}

/** @param {string} name */
export function drawUncovered(name) {
  return el(
    "div",
    { key: "uncovered", class: "uncovered" },
    glyph("eye"),
    el("span", { class: "grow" }, `Only ${name} should be looking.`),
    el("button", { "data-look": "nobody", onclick: () => turnTo(null) }, "Hide"),
  );
}

/**
 * Some moves are made with a secret card, and are offered only while the hand shows.
 * @param {Screen} screen
 * @param {Play} play
 * @param {number | null} seat
 */
export function showHand(screen, play, seat) {
  if (seat === null || seat === screen.seat || !play.has_secrets || !playsHere(play, seat)) return null;
  return el(
    "button",
    { class: "quiet show-hand", "data-look": seat, onclick: () => turnTo(seat) },
    glyph("eye"),
    "Show my secrets and their moves",
  );
}
