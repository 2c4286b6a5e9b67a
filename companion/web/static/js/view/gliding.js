/** Moves the pieces of a board from where they stood to where they stand, along the board's links if any lead there. */

import { along, placeOf, UNIT } from "./geometry.js";
import { piecesOf, translation } from "./tokens.js";

/**
 * @import { Board, Point } from "../types.js"
 * @typedef {ReturnType<typeof piecesOf>[number]} Piece
 */

const MOVE_MS = 450;
const STEP_MS = 140;
const LONGEST_MS = 1300;
const ARRIVAL_MS = 250;

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
/** What each drawing showed last.
 * @type {WeakMap<Element, Board>} */
const shown = new WeakMap();

/**
 * @param {Element | null} drawing already showing the board
 * @param {Board | null | undefined} board
 */
export function glide(drawing, board) {
  if (!drawing || !board) return;
  const before = shown.get(drawing);
  shown.set(drawing, board);
  if (!before || before === board || stillness.matches) return;
  const [were, are] = [piecesOf(before), piecesOf(board)];
  for (const piece of are) {
    const origin = were.find(({ token }) => token.id === piece.token.id) ?? stackLeft(piece, were, are);
    if (origin?.x === piece.x && origin.y === piece.y) continue;
    const element = drawing.querySelector(`[data-token="${CSS.escape(piece.token.id)}"]`);
    if (!element) continue;
    const place = translation([piece.x, piece.y]);
    if (!origin) {
      element.animate(
        { transform: [`${place} scale(0)`, `${place} scale(1)`] },
        { duration: ARRIVAL_MS, easing: "ease-out" },
      );
      continue;
    }
    const way = wayBetween(board, origin.token.space, piece.token.space);
    // A piece that is still on its way goes on from where it is.
    const start = element.getAnimations().length
      ? getComputedStyle(element).transform
      : translation([origin.x, origin.y]);
    for (const animation of element.getAnimations()) animation.cancel();
    const duration = Math.min(MOVE_MS + STEP_MS * way.length, LONGEST_MS);
    element.animate({ transform: [start, ...way.map(translation), place] }, { duration, easing: "ease-in-out" });
  }
}

/**
 * A stack is known by its space, so it has a new id when it moves. It came from the nearest of its kind that has shrunk.
 * @param {Piece} piece
 * @param {Piece[]} were
 * @param {Piece[]} are
 */
function stackLeft(piece, were, are) {
  /** @param {Piece | undefined} stack */
  const height = (stack) => (stack ? Number(stack.token.badge) || 1 : 0);
  /** @param {Piece} other */
  const distance = (other) => Math.hypot(other.x - piece.x, other.y - piece.y);
  return were
    .filter(({ token }) => token.seat !== null && token.seat === piece.token.seat && token.icon === piece.token.icon)
    .filter((was) => height(are.find(({ token }) => token.id === was.token.id)) < height(was))
    .sort((one, other) => distance(one) - distance(other))
    .at(0);
}

/**
 * The points between two spaces on a shortest way by links, and none where there is no such way.
 * @param {Board} board
 * @param {string} start
 * @param {string} goal
 */
function wayBetween({ spaces, links }, start, goal) {
  const places = new Map(spaces.map((space) => [space.id, placeOf(space)]));
  /** @type {Map<string, Point[]>} */
  const ways = new Map([[start, []]]);
  for (const [here, way] of ways) {
    if (here === goal) return way.slice(0, -1);
    for (const link of links) {
      const there = link.start === here ? link.end : link.end === here ? link.start : here;
      const [from, to, next] = [places.get(link.start), places.get(link.end), places.get(there)];
      if (ways.has(there) || !from || !to || !next) continue;
      const aside = Math.atan2(to.y - from.y, to.x - from.x) + Math.PI / 2;
      const bow = link.bend ? [along([(from.x + to.x) / 2, (from.y + to.y) / 2], aside, link.bend * UNIT)] : [];
      ways.set(there, [...way, ...bow, [next.x, next.y]]);
    }
  }
  return [];
}
