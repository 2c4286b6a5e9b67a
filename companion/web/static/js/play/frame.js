/** Puts a Screen on the page of the table or of a phone, and keeps it fitted, focused and awake. */

import { byId, patch } from "../dom.js";
import { fit } from "../fit.js";
import { glide } from "../view/gliding.js";
import { dress } from "../view/scenery.js";
import { drawBar, drawNotices } from "./bar.js";
import { makeEntrance, noteCall } from "./call.js";
import { markSuggested } from "./coach.js";
import { throwing } from "./keypad.js";
import { ownQuestion } from "./prompt.js";
import { followScoreSheet } from "./score-sheet.js";
import { redraw, session } from "./session.js";
import { drawTyping } from "./typing.js";
import { announce } from "./voice.js";

/** @import { Screen } from "../types.js" */

const app = byId("app");

addEventListener("resize", redraw);
// A screen that nobody touches between throws must not go dark. Browsers offer this on https and localhost only.
for (const event of ["click", "visibilitychange"]) addEventListener(event, keepAwake);

/** @type {WakeLockSentinel | undefined} */
let wakeLock;

async function keepAwake() {
  if (document.hidden || wakeLock?.released === false) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
}

/**
 * @param {Screen} screen
 * @param {Screen | undefined} before
 */
export function hear(screen, before) {
  noteCall(screen, before);
  makeEntrance(screen);
  announce(screen, before);
}

/**
 * @param {Screen} screen
 * @param {import("../dom.js").Child} content
 */
export function show(screen, content) {
  const askedBefore = asked();
  const hadFocus = app.contains(document.activeElement);
  document.documentElement.classList.toggle("in-play", screen.play !== null);
  dress(screen.play ? session.game : undefined);
  app.dataset.version = screen.version;
  const question = screen.play ? ownQuestion(screen, screen.play) : undefined;
  patch(app, drawBar(screen), drawNotices(screen), content, drawTyping(question?.ask, throwing(question)));
  markSuggested(app);
  fit("[data-fit]", (element) => Number(element.dataset.fit));
  glide(app.querySelector(".map .board"), screen.play?.view.board);
  glide(app.querySelector(".scene > .board"), screen.play?.stage?.scene?.board);
  followScoreSheet();
  if (asked() !== askedBefore && [...app.querySelectorAll(".arena [data-spot]")].every(liesBelowView)) {
    app.querySelector("[data-spot]")?.scrollIntoView({ block: "nearest" });
  }
  // What had the focus is gone with its question, or words are now asked for: go on from the new one.
  const asksForWords = asked() !== askedBefore && app.querySelector(".prompt .lines input");
  if (asksForWords || (hadFocus && document.activeElement === document.body)) {
    const next = app.querySelector(".prompt .lines input") ?? document.getElementById("question");
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    else focusMain();
  }
}

/** On a phone a long call can push the board off the screen, or under the question.
 * @param {Element} spot */
function liesBelowView(spot) {
  const { bottom, left } = spot.getBoundingClientRect();
  const prompt = app.querySelector(".prompt")?.getBoundingClientRect();
  return bottom > (prompt && left >= prompt.left ? Math.min(prompt.top, innerHeight) : innerHeight);
}

/** For when nothing is asked, as at the end of a game. */
function focusMain() {
  const main = app.querySelector("main");
  main?.setAttribute("tabindex", "-1");
  main?.focus({ preventScroll: true });
}

function asked() {
  return app.querySelector(".prompt")?.getAttribute("data-ask");
}
