/** Says and sounds what is new in a Screen, and nothing else: so a reload or a correction repeats nothing. */

import { recall, remember } from "../prefs.js";
import { tellReader } from "../reader.js";
import { miniGame, redraw, session } from "./session.js";
import { playSound, wakeSounds } from "./sounds.js";

/** @import { Screen } from "../types.js" */
/** @import { Words } from "../reader.js" */

/** A trigger's call is not cut off sooner than this. Only the newest call waits behind it. */
const TRIGGER_HOLDS_MS = 2500;
const MOST_NOTES = 4;

let isAwake = false;
let heldUntil = 0;
let waiting = 0;
/** @type {Words[]} */
let lastCall = [];
/** @type {Screen["history"]} Lines that are written and not spoken, which a screen reader has yet to be told. */
let notes = [];

export function loudness() {
  /** @type {Record<string, string>} For a language, the `voiceURI` that was chosen. */
  const voices = {};
  const usual = { on: session.device === "table", speech: true, rolls: true, volume: 0.8, speed: 1, voices };
  return { ...usual, ...recall(`loudness.${session.device}`, usual) };
}

/** @param {Partial<ReturnType<typeof loudness>>} change */
export function setLoudness(change) {
  remember(`loudness.${session.device}`, { ...loudness(), ...change });
  if (!loudness().on || !loudness().speech) hush();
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
// Chrome lists its voices only some time after it is first asked for them.
window.speechSynthesis?.addEventListener("voiceschanged", redraw);
window.speechSynthesis?.getVoices();

/**
 * @param {Screen} screen
 * @param {Screen | undefined} before
 */
export function announce(screen, before) {
  if (screen.play?.id !== before?.play?.id) [lastCall, notes] = [[], []];
  if (screen.speech.length) lastCall = screen.speech;
  else if (screen.revised !== before?.revised) lastCall = [];
  readOut(screen, before);
  const { on, rolls, volume } = loudness();
  if (!on || !isAwake) return;

  const trigger = screen.announce.findLast((line) => line.trigger)?.trigger;
  const roll = screen.rolls.at(-1);
  const isNewRoll = before && roll && !before.rolls.some(({ id }) => id === roll.id);
  if (trigger) playSound(miniGame(screen, trigger).sound, volume, `${screen.play?.game}.${trigger}`);
  else if (screen.announce.length && screen.play?.result) playSound("fanfare", volume);
  else if (isNewRoll && performance.now() > heldUntil) {
    playSound(screen.offers.some(({ id }) => id === roll.id) ? "query" : "roll", volume);
  }
  const words = screen.speech.filter(({ kind }) => rolls || kind !== "roll");
  if (!words.length) return;

  clearTimeout(waiting);
  if (trigger) heldUntil = 0;
  const hold = heldUntil - performance.now();
  if (hold > 0) waiting = setTimeout(() => speak(words), hold);
  else speak(words);
  if (trigger) heldUntil = performance.now() + TRIGGER_HOLDS_MS;
}

/**
 * A screen reader is also told what others read in the history, and what is for this seat alone. It queues all that it
 * is given, so a bot's moves are kept until it has finished, and only the last few are told.
 * @param {Screen} screen
 * @param {Screen | undefined} before
 */
function readOut({ history, play, speech }, before) {
  const known = before?.play?.id === play?.id ? before?.history.at(-1)?.id : undefined;
  const written = history.filter((line) => known !== undefined && line.id > known && !line.spoken && !line.struck);
  // A secret is never kept for later, when the curtain may have closed.
  notes = [...notes, ...written.filter((line) => !line.private)].slice(-MOST_NOTES);
  const isBotsMove = play?.prompts.length && play.prompts.every(({ seat }) => seat !== null && play.players[seat].bot);
  const due = isBotsMove && !speech.length ? [] : notes.splice(0);
  const lastSaid = history.findLast((line) => line.spoken)?.id ?? 0;
  const [earlier, later] = [due.filter(({ id }) => id < lastSaid), due.filter(({ id }) => id > lastSaid)];
  const words = [...earlier, ...speech, ...later, ...written.filter((line) => line.private)];
  if (words.length) tellReader(words);
}

/** What was last spoken of this game, unless the past has changed since. */
export function lastSpoken() {
  return lastCall;
}

/**
 * The voices that this browser has for a language: first those of its very region, then those that need no internet.
 * @param {string} language
 */
export function voicesFor(language) {
  /** @param {string} tag Android writes en_GB. */
  const partsOf = (tag) => tag.toLowerCase().split(/[-_]/);
  const [tongue, region] = partsOf(language);
  /** @param {SpeechSynthesisVoice} voice */
  const rank = (voice) =>
    (region && partsOf(voice.lang)[1] === region ? 4 : 0) + (voice.localService ? 2 : 0) + (voice.default ? 1 : 0);
  const voices = window.speechSynthesis?.getVoices() ?? [];
  return voices.filter((voice) => partsOf(voice.lang)[0] === tongue).sort((one, other) => rank(other) - rank(one));
}

function hush() {
  clearTimeout(waiting);
  window.speechSynthesis?.cancel();
}

/** It takes the place of whatever is being spoken, or waits to be.
 * @param {Words[]} words */
export function speak(words) {
  const { on, speech, volume, speed, voices } = loudness();
  if (!window.speechSynthesis || !on || !speech) return;
  hush();
  for (const { text, language = "en" } of words) {
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), { lang: language, volume, rate: speed });
    const fitting = voicesFor(language);
    // English is left to the browser. Another language needs its voice named, or Safari reads it as English.
    const voice = fitting.find(({ voiceURI }) => voiceURI === voices[language]) ?? (language !== "en" && fitting[0]);
    if (voice) Object.assign(utterance, { voice, lang: voice.lang.replace("_", "-") });
    speechSynthesis.speak(utterance);
  }
}
