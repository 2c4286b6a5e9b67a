/** A player's phone: take a seat, see your own hand, and choose in secret. */

import { el } from "../dom.js";
import { act } from "../play/act.js";
import { drawCall } from "../play/call.js";
import { drawField } from "../play/field.js";
import { hear, show } from "../play/frame.js";
import { openCorrection } from "../play/keypad.js";
import { join, redraw } from "../play/session.js";
import { recall, remember } from "../prefs.js";
import { seatMark } from "../view/seats.js";

/** @import { Play, Screen } from "../types.js" */

const BUZZ_MS = 120;

let isWatching = false;

/** @param {Screen | undefined} screen */
function isAwaited(screen) {
  return screen?.play?.prompts.some(({ seat }) => seat !== null && seat === screen.seat);
}

/**
 * A phone sits down by itself in a new game that its player is in. The table knows if it has lost that right.
 * @param {Screen} screen
 */
function followPlayer({ play, seat, table }) {
  if (!play) return;
  const last = recall(`player.${table}`, { name: "", play: 0 });
  const own = seat ?? play.players.findIndex(({ name, bot, phone }) => name === last.name && !bot && !phone);
  if (own < 0 || (seat === null && last.play === play.id)) return;
  remember(`player.${table}`, { name: play.players[own].name, play: play.id });
  if (seat === null) act("sit", { seat: own, following: true });
}

/** @param {Play} play */
function drawSeats(play) {
  const seats = play.players.map(({ name, bot, phone }, seat) =>
    el(
      "button",
      { key: seat, class: "seat", disabled: bot || phone !== null, onclick: () => act("sit", { seat }) },
      seatMark(seat),
      el("bdi", { class: "grow" }, name),
      (bot || phone) && el("span", { class: "chip" }, bot ? "bot" : "taken"),
    ),
  );
  const watch = () => {
    isWatching = true;
    redraw();
  };
  return el(
    "main",
    { class: "page narrow" },
    el("h2", null, "Who are you?"),
    seats,
    el("p", { class: "muted small" }, "If your seat is taken, free it in the table screen's menu."),
    el("button", { class: "quiet", onclick: watch }, "Just watch"),
  );
}

/** @param {Screen} screen */
function content(screen) {
  const { play, seat } = screen;
  if (!play) {
    const note = el("p", null, "No game is under way. Choose one on the table screen, and it will appear here.");
    return el("main", { class: "page narrow" }, drawCall(screen, openCorrection), note);
  }
  return seat === null && !isWatching && !play.result ? drawSeats(play) : drawField(screen, play);
}

join("phone", {
  hear(screen, before) {
    hear(screen, before);
    if (screen.play?.id !== before?.play?.id) isWatching = false;
    followPlayer(screen);
    if (isAwaited(screen) && !isAwaited(before) && navigator.userActivation?.hasBeenActive)
      navigator.vibrate?.(BUZZ_MS);
  },
  draw: (screen) => show(screen, content(screen)),
});
