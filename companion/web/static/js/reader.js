/** What a screen reader is told unasked. A modal dialog silences all that is outside it, so each has its own region. */

import { el } from "./dom.js";

/** @typedef {{ text: string, language?: string }} Words */

/** A region that goes sooner than this after it changed may not have been read. */
const READ_WITHIN_MS = 500;

/** @param {string} [id] */
export function liveRegion(id) {
  return el("div", { id, class: "visually-hidden for-reader", "aria-live": "polite" });
}

const ofThePage = liveRegion("announcements");
document.body.append(ofThePage);

let latest = { region: /** @type {Element} */ (ofThePage), words: /** @type {Words[]} */ ([]), at: 0 };

/** @param {Words[]} words They replace whatever the region held. */
export function tellReader(words) {
  const region = [...document.querySelectorAll("dialog[open] > .for-reader")].at(-1) ?? ofThePage;
  region.replaceChildren(...words.map(({ text, language }) => el("p", { lang: language }, text)));
  latest = { region, words, at: performance.now() };
}

/** What was told to one seat must not stay on the page for the next. */
export function clearReader() {
  for (const region of document.querySelectorAll(".for-reader")) region.replaceChildren();
  latest.words = [];
}

/** For a dialog that has closed, as the keypad does just as its roll is told.
 * @param {Element} dialog */
export function handOver(dialog) {
  if (dialog.contains(latest.region) && performance.now() - latest.at < READ_WITHIN_MS) tellReader(latest.words);
}
