/** Keys that say how the table stands, and the dialog that lists them as buttons. */

import { tick } from "../controls.js";
import { openDialog } from "../dialog.js";
import { el } from "../dom.js";
import { recall, remember } from "../prefs.js";
import { tellReader } from "../reader.js";
import { board, lastCall, scores, whatNow } from "./in-words.js";
import { currentScreen, redraw } from "./session.js";
import { speak } from "./voice.js";

/** @import { Play, Screen } from "../types.js" */
/** @import { Sentence } from "./in-words.js" */

/**
 * @param {(play: Play, screen: Screen) => Sentence[]} words
 * @returns {(screen: Screen) => Sentence[]}
 */
const ofTheGame = (words) => (screen) =>
  screen.play ? words(screen.play, screen) : [{ text: "No game is under way." }];

/** While a roll is being typed, typing.js takes these letters first. */
const READINGS = [
  { key: "R", label: "Repeat the last call", words: lastCall },
  { key: "P", label: "Points: the scores", words: ofTheGame(scores) },
  { key: "M", label: "Map: describe the board", words: ofTheGame(board) },
  { key: "W", label: "What now: who is asked what", words: ofTheGame(whatNow) },
];

/** @param {(typeof READINGS)[number]} reading */
function tell({ words }) {
  /** @type {Sentence[]} */
  const told = words(currentScreen());
  tellReader(told);
  speak(told.filter(({ secret }) => !secret));
}

export function openReadings() {
  /** @type {(typeof READINGS)[number] | undefined} */
  let chosen;
  const buttons = () =>
    READINGS.map((reading) => {
      const onclick = () => {
        chosen = reading;
        tell(reading);
        redraw();
      };
      const { key, label } = reading;
      return el("button", { onclick, "aria-keyshortcuts": `${key} Alt+Shift+${key}` }, `${label} (${key})`);
    });
  openDialog("Read out, and keys", () => [
    el("div", { class: "choices" }, buttons()),
    chosen?.words(currentScreen()).map(({ text, language }) => el("p", { lang: language }, text)),
    el(
      "p",
      { class: "muted small" },
      "On a keyboard, the letters work alone, or with Alt and Shift where a screen reader keeps them for itself. ",
      "A question mark opens this list, and 52 and Enter is a roll of 5 over 2.",
    ),
    tick("The letters work alone", recall("letters", true), () => remember("letters", !recall("letters", true))),
  ]);
}

addEventListener("keydown", (event) => {
  const isTyping =
    event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select");
  if (isTyping || event.defaultPrevented || event.repeat || event.ctrlKey || event.metaKey) return;
  if (event.altKey ? !event.shiftKey : !recall("letters", true)) return;
  if (!document.querySelector("#app[data-version]")) return;
  // With Alt, or on a keyboard with another alphabet, only the key's place says which it is.
  const letter = /^[a-z?]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  const reading = READINGS.find(({ key }) => key === letter);
  if (reading) tell(reading);
  else if (letter === "?" && !document.querySelector("dialog[open]")) openReadings();
  else return;
  event.preventDefault();
});
