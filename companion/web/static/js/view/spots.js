/** Makes a space, token or card something to tap. Whoever shows a drawing listens for taps on `[data-spot]`. */

import { svg } from "../dom.js";

/** @import { Look } from "../types.js" */

/**
 * @param {Look} look
 * @param {string} id
 * @param {string} [name] for a screen reader, where the thing has no writing of its own
 */
export function spotProps(look, id, name) {
  const spot = look.spots.get(id);
  if (!spot) return null;
  // A price is written on its spot, so it must be part of the name, where speech input skips what is in brackets.
  const words = spot.label.replace(/ \((\d[^()]*)\)/, ", $1");
  const label = name === undefined ? null : spot.label.includes(name) ? words : `${words}: ${name}`;
  return { "data-spot": id, role: "button", tabindex: 0, "aria-label": label, "aria-pressed": spot.picked };
}

/**
 * A drawing in which nothing can be tapped.
 * @param {string} game
 * @param {string[]} [names]
 * @returns {Look}
 */
export function stillLook(game, names = []) {
  return { game, names, spots: new Map() };
}

/**
 * The gold mark of what can be tapped. Its dark casing shows on sand, and tells it from a yellow player's border.
 * @param {string} d its outline
 * @param {number} width
 */
export function halo(d, width) {
  return [
    svg("path", { class: "shade", d, "stroke-width": width * 1.9 }),
    svg("path", { class: "halo", d, "stroke-width": width }),
  ];
}
