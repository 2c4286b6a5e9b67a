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
 * With only bots for company, a player has nobody to hide from.
 * @param {Play} play
 */
function loneSeat(play) {
  const people = play.players.flatMap((player, seat) => (player.bot ? [] : [seat]));
  return people.length === 1 && playsHere(play, people[0]) ? people[0] : null;
}

/**
 * The seat whose secrets are on the shared screen, if others must look away.
 * @param {Screen} screen
 */
export function lookingSeat({ play, seat }) {
  return play && session.device === "table" && loneSeat(play) === null ? seat : null;
}

/**
 * Covers a seat's secrets as soon as the game stops waiting for it, unless it has just been told something.
 * @param {Screen} screen
 * @param {Screen | undefined} before
 */
export function coverIfDue(screen, before) {
  const { play, seat } = screen;
  if (!play || screen.role !== "host" || play.result) return;
  const lone = loneSeat(play);
  if (lone !== null) {
    if (seat !== lone) lookAs(lone);
    return;
  }
  if (seat === null || before?.seat !== seat) return;
  const wasTold = screen.history.some((line) => line.private && !before.history.some(({ id }) => id === line.id));
  const hasMovedOn = before.play?.id !== play.id || (before.version !== screen.version && !play.players[seat].awaited);
  if (hasMovedOn && !wasTold) lookAs(null);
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
