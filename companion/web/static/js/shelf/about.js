/** A game's players, length, age, difficulty and dice, at a glance. */

import { el } from "../dom.js";
import { glyph } from "../glyphs.js";

export const DIFFICULTIES = { easy: "Easy to learn", medium: "Some rules", hard: "Many rules" };

/** @param {[number, number]} range */
function between([least, most]) {
  return least === most ? `${most}` : `${least}–${most}`;
}

/** @param {import("../types.js").Game} game */
export function drawAbout(game) {
  const dice = game.dice.map(({ count, label }) => (count > 1 ? `${count} × ${label}` : label)).join(", ");
  return el(
    "span",
    { class: "about" },
    el("span", null, glyph("people"), `${between(game.players)} players`),
    game.minutes[1] > 0 && el("span", null, glyph("clock"), `${between(game.minutes)} min`),
    game.age !== null && el("span", null, `Age ${game.age}+`),
    game.difficulty && el("span", null, glyph("book"), DIFFICULTIES[game.difficulty]),
    el("span", null, glyph("die"), dice || "any dice"),
  );
}

/** @param {string} moment in ISO 8601 */
export function when(moment) {
  return new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
