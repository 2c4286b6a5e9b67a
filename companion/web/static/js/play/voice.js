/** Says and sounds what is new in a Screen, and nothing else: so a reload or a correction repeats nothing. */

import { el } from "../dom.js";
import { recall, remember } from "../prefs.js";
import { miniGame, redraw, session } from "./session.js";
import { playSound, wakeSounds } from "./sounds.js";

/** @import { Screen } from "../types.js" */

/** A trigger's call is not cut off sooner than this. Only the newest call waits behind it. */
const TRIGGER_HOLDS_MS = 2500;

const forScreenReaders = el("div", { class: "visually-hidden", "aria-live": "polite", id: "announcements" });
document.body.append(forScreenReaders);

let isAwake = false;
let heldUntil = 0;
let waiting = 0;

export function loudness() {
  return recall(`loudness.${session.device}`, { on: session.device === "table", speech: true, volume: 0.8 });
}

/** @param {Partial<ReturnType<typeof loudness>>} change */
export function setLoudness(change) {
  remember(`loudness.${session.device}`, { ...loudness(), ...change });
  if (!loudness().on || !loudness().speech) window.speechSynthesis?.cancel();
  redraw();
}

/** Whether sound is wanted but the browser still waits for a first tap. */
export function needsTap() {
  return loudness().on && !isAwake;
}

/** On every tap, since iOS puts sound back to sleep with the screen. */
export function wakeVoice() {
  wakeSounds();
  if (isAwake) return;
  isAwake = true;
  window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  setTimeout(redraw);
}

addEventListener("click", wakeVoice, { capture: true });
addEventListener("keyup", wakeVoice, { capture: true });

/**
 * @param {Screen} screen
 * @param {Screen | undefined} before
 */
export function announce(screen, before) {
  const words = screen.announce.flatMap((line) => [line.text, line.then ?? ""]).join(" ");
  if (words) forScreenReaders.replaceChildren(el("p", null, words));
  const { on, speech, volume } = loudness();
  if (!on || !isAwake) return;

  const trigger = screen.announce.filter((line) => line.trigger).at(-1)?.trigger;
  const roll = screen.rolls.at(-1);
  const isNewRoll = before && roll && !before.rolls.some(({ id }) => id === roll.id);
  if (trigger) playSound(miniGame(screen, trigger).sound, volume, `${screen.play?.game}.${trigger}`);
  else if (words && screen.play?.result) playSound("fanfare", volume);
  else if (isNewRoll && performance.now() > heldUntil) {
    playSound(screen.offers.some(({ id }) => id === roll.id) ? "query" : "roll", volume);
  }
  if (!words || !speech) return;

  clearTimeout(waiting);
  if (trigger) heldUntil = 0;
  const hold = heldUntil - performance.now();
  if (hold > 0) waiting = setTimeout(() => speak(words), hold);
  else speak(words);
  if (trigger) heldUntil = performance.now() + TRIGGER_HOLDS_MS;
}

/** @param {string} words */
export function speak(words) {
  if (!window.speechSynthesis || !loudness().on) return;
  const utterance = new SpeechSynthesisUtterance(words.trim());
  utterance.lang = "en";
  utterance.volume = loudness().volume;
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}
