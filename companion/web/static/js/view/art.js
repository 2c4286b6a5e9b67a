/** A game's symbols, from its art.svg. They are copied into the page under ids that no other game shares. */

import { request } from "../api.js";
import { svg } from "../dom.js";

/** @type {Map<string, Promise<void>>} */
const loading = new Map();

/** @param {string} game */
function prefix(game) {
  return `art-${game}-`;
}

/**
 * Never fails: a game without its pictures can still be played, and the next call tries again.
 * @param {string} game
 */
export function loadArt(game) {
  const promise = loading.get(game) ?? install(game).catch(() => void loading.delete(game));
  loading.set(game, promise);
  return promise;
}

/** @param {string} game */
async function install(game) {
  const text = await (await request(`/api/games/${encodeURIComponent(game)}/art.svg`)).text();
  const renamed = text.replace(/\sid=["']|href=["']#|url\(#/g, (start) => start + prefix(game));
  const art = new DOMParser().parseFromString(renamed, "image/svg+xml").documentElement;
  document.body.append(svg("svg", { class: "definitions", "aria-hidden": true }, [...art.children]));
}

/**
 * @param {string} game
 * @param {string} name
 */
export function findSymbol(game, name) {
  return document.getElementById(prefix(game) + name);
}

/**
 * A symbol inside a drawing, centred on a point.
 * @param {string} game
 * @param {string} name
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
export function symbol(game, name, x, y, size) {
  return svg("use", { href: `#${prefix(game)}${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
}

/**
 * A symbol beside text.
 * @param {string} game
 * @param {string | null} name
 */
export function icon(game, name) {
  if (!name || !findSymbol(game, name)) return null;
  return svg("svg", { class: "icon", viewBox: "0 0 100 100", "aria-hidden": true }, symbol(game, name, 50, 50, 100));
}

/**
 * @param {string} game
 * @param {string} colour shown where the game has no picture
 */
export function cover(game, colour) {
  const frame = { width: 160, height: 100 };
  return svg(
    "svg",
    { class: "cover", viewBox: "0 0 160 100", preserveAspectRatio: "xMidYMid slice", "aria-hidden": true },
    svg("rect", { ...frame, fill: colour }),
    findSymbol(game, "cover")
      ? svg("use", { href: `#${prefix(game)}cover`, ...frame })
      : svg("image", { href: "/static/icon.svg", x: 55, y: 25, width: 50, height: 50 }),
  );
}
