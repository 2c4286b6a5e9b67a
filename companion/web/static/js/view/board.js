/** Draws any game's board from its data. */

import { el, svg } from "../dom.js";
import { symbol } from "./art.js";
import { boxAround, cornersOf, outlineOf, placeOf, smallestWriting, UNIT } from "./geometry.js";
import { drawLink } from "./links.js";
import { seatColour, seatDisc } from "./seats.js";
import { halo, spotProps } from "./spots.js";
import { terrain } from "./terrain.js";
import { drawToken, piecesOf, sharesWithIcon } from "./tokens.js";
import { bubble, drawLabel, labelLayout } from "./writing.js";

/** @import { Board, Look, Space, Token } from "../types.js" */

/** How many board sizes the backdrop reaches beyond the board, to fill a frame of any shape. */
const BACKDROP_REACH = 6;
const COMPASS_SHARE = 0.08;
/** For a game's main board. */
export const LEAST_BOARD_SPAN = 4;

/**
 * @param {Board} board
 * @param {Look} look
 * @param {string} title
 * @param {number} [leastSpan] in board units: keeps the first few spaces of a growing board from filling the screen
 */
export function drawBoard(board, look, title, leastSpan = 0) {
  const smallest = Math.max(smallestWriting(board), (leastSpan * UNIT) / 46);
  const backdrop = terrain(board.backdrop);
  const onDark = Boolean(backdrop.dark);
  const spaces = new Map(board.spaces.map((space) => [space.id, space]));
  /** @param {Space} space */
  const tokensOn = (space) => board.tokens.filter((token) => token.space === space.id);
  /** @param {Token} token One that can be tapped says where it stands, since others may look like it. */
  const placed = (token) =>
    look.spots.has(token.id) ? { ...token, name: `${token.name}, ${spaces.get(token.space)?.name}` } : token;
  const pieces = piecesOf({ ...board, tokens: board.tokens.map(placed) });
  const labels = board.spaces
    .filter((space) => space.label)
    .map((space) => ({ space, ...labelLayout(space, smallest, tokensOn(space).length > 0) }));
  const box = frame(
    [...board.spaces.flatMap(cornersOf), ...labels.flatMap((label) => label.corners)],
    smallest,
    leastSpan,
    board,
  );

  const links = board.links.map((link) => {
    const [start, end] = [spaces.get(link.start), spaces.get(link.end)];
    return start && end && drawLink(link, start, end, { game: look.game, smallest, onDark });
  });
  const linked = new Set(board.links.flatMap((link) => [link.start, link.end]));
  // Links run over the ground, and under the spaces that they join and whatever is listed after those.
  const firstJoined = board.spaces.findIndex((space) => linked.has(space.id) && space.shape !== "point");
  const grounds = board.spaces.map((space) => drawGround(space, smallest));
  const cut = firstJoined < 0 ? grounds.length : firstJoined;
  const reach = BACKDROP_REACH * Math.max(box.width, box.height);

  const drawing = svg(
    "svg",
    { viewBox: `${box.left} ${box.top} ${box.width} ${box.height}`, role: "group", "aria-label": title },
    svg("rect", {
      class: "backdrop",
      x: box.left - reach,
      y: box.top - reach,
      width: box.width + 2 * reach,
      height: box.height + 2 * reach,
      fill: backdrop.paint,
    }),
    svg("g", { "aria-hidden": true }, grounds.slice(0, cut), links, grounds.slice(cut)),
    svg(
      "g",
      { class: "markings", "aria-hidden": true },
      board.spaces.map((space) => drawIcon(space, tokensOn(space), look)),
    ),
    svg(
      "g",
      null,
      board.spaces.map((space) => drawSpot(space, look, smallest)),
    ),
    svg(
      "g",
      null,
      // In a steady order, since an element that changes place in the page does not glide.
      pieces.sort((a, b) => (a.token.id < b.token.id ? -1 : 1)).map((piece) => drawToken(piece, look, smallest)),
    ),
    svg(
      "g",
      { class: "markings", "aria-hidden": true },
      labels.map((label) => drawLabel(label, label.liesInside ? Boolean(terrain(label.space.terrain).dark) : onDark)),
      board.spaces.map((space) => drawBadges(space, look, smallest, tokensOn(space).length > 0)),
    ),
  );
  return el(
    "div",
    { class: "board", style: { "--shape": (box.width / box.height).toFixed(3) } },
    drawing,
    board.compass && compass(),
    el("p", { class: "visually-hidden" }, piecesInWords(board).join(" ")),
  );
}

/**
 * @param {import("../types.js").Point[]} points
 * @param {number} smallest
 * @param {number} leastSpan
 * @param {Board} board
 */
function frame(points, smallest, leastSpan, board) {
  const box = boxAround(points, Math.max(smallest * 1.2, 12));
  const room = box.width * COMPASS_SHARE;
  const fillsCorner = board.spaces
    .map(placeOf)
    .some(({ x, y, size }) => x + size / 2 > box.left + box.width - room && y - size / 2 < box.top + room);
  if (board.compass && fillsCorner) box.width += room;
  const spare = Math.max(0, leastSpan * UNIT - Math.max(box.width, box.height));
  return { left: box.left - spare / 2, top: box.top - spare / 2, width: box.width + spare, height: box.height + spare };
}

/**
 * @param {Space} space
 * @param {number} smallest
 */
function drawGround(space, smallest) {
  if (space.shape === "point") return null;
  const { paint, edge } = terrain(space.terrain);
  const d = outlineOf(space);
  const border = space.border ?? (space.seat === null ? null : seatColour(space.seat));
  const hairline = Math.max(1.2, smallest * 0.1);
  const thick = Math.min(hairline * 3.5, space.size * 9);
  const name = space.name && svg("title", null, space.name);
  if (space.shape === "island") {
    return svg(
      "g",
      null,
      name,
      svg("path", { d: outlineOf(space, 1.12), fill: "#ffffff4d" }),
      svg("path", { d, fill: "#f6e7b9", stroke: border ?? "#c9a860", "stroke-width": border ? thick : hairline }),
      svg("path", { d: outlineOf(space, 0.84), fill: paint }),
    );
  }
  // A border lies inside its space, so that a neighbour does not cover it.
  const inset = border && outlineOf(space, 1 - thick / (space.size * UNIT));
  return svg(
    "g",
    null,
    name,
    svg("path", { d, fill: paint, stroke: edge, "stroke-width": hairline }),
    inset && svg("path", { d: inset, fill: "none", stroke: border, "stroke-width": thick }),
  );
}

/**
 * @param {Space} space
 * @param {Token[]} tokens
 * @param {Look} look
 */
function drawIcon(space, tokens, look) {
  if (!space.icon) return null;
  const { x, y, size } = placeOf(space);
  const color = space.seat === null ? space.border : seatColour(space.seat);
  const [lift, share] = sharesWithIcon(space, tokens) ? [0.24, 0.38] : space.label ? [0.07, 0.54] : [0, 0.64];
  return svg("g", { color }, symbol(look.game, space.icon, x, y - size * lift, size * share));
}

/**
 * @param {Space} space
 * @param {Look} look
 * @param {number} smallest
 */
function drawSpot(space, look, smallest) {
  const spot = look.spots.get(space.id);
  if (!spot) return null;
  const { x, y, size } = placeOf(space);
  const isPoint = space.shape === "point";
  const isRound = space.shape === "island" || space.shape === "circle";
  const d = outlineOf(space, isRound ? 1.04 + (smallest * 0.4) / size : 0.92);
  // Points come by the dozen, so each is only a dot, which lies under the board's names.
  const price = spot.picked ? "✓" : spot.tag?.split(" ")[0];
  const dot = () => [
    svg("circle", { cx: x, cy: y, r: Math.max(size / 2, smallest * 1.5), fill: "transparent" }),
    svg("circle", { class: "dot", cx: x, cy: y, r: smallest * (price ? 0.6 : 0.42), "stroke-width": smallest * 0.1 }),
    price && svg("text", { x, y: y + smallest * 0.31, "font-size": smallest * 0.88 }, price),
  ];
  return svg(
    "g",
    { key: space.id, class: ["spot", isPoint && "point"], ...spotProps(look, space.id, space.name || space.label) },
    svg("title", null, spot.label),
    isPoint ? dot() : halo(d, smallest * 0.3),
  );
}

/**
 * @param {Space} space
 * @param {Look} look
 * @param {number} smallest
 * @param {boolean} hasTokens
 */
function drawBadges(space, look, smallest, hasTokens) {
  const { x, y, size } = placeOf(space);
  const font = Math.max(smallest, Math.min(size * 0.2, smallest * 1.3));
  const corner = size * (space.shape === "hex" ? 0.27 : 0.35);
  const isPoint = space.shape === "point";
  const spot = look.spots.get(space.id);
  const tag = spot?.tag ?? (spot?.picked ? "✓" : "");
  return [
    space.badge && bubble(space.badge, x + corner, y - corner, font),
    space.seat !== null && !isPoint && seatDisc(space.seat, x - corner, y - corner, font * 0.62),
    tag && !isPoint && bubble(tag, x, hasTokens ? y - corner : y, font, "tag"),
  ];
}

function compass() {
  return svg(
    "svg",
    { class: "compass", viewBox: "-20 -34 40 54", role: "img", "aria-label": "North is up" },
    svg("rect", { class: "plate", x: -20, y: -34, width: 40, height: 54, rx: 20 }),
    svg("circle", { r: 12, fill: "none", stroke: "currentColor" }),
    svg("path", { d: "M0-18L3-3 18 0 3 3 0 18-3 3-18 0-3-3z", fill: "currentColor" }),
    svg("text", { y: -21, "font-size": 12, fill: "currentColor" }, "N"),
  );
}

/**
 * Where the pieces stand, in a sentence for each space. The players' own come first.
 * @param {Board} board
 */
export function piecesInWords({ spaces, tokens }) {
  const ownedFirst = [...tokens].sort((one, other) => Number(one.seat === null) - Number(other.seat === null));
  return [...new Set(ownedFirst.map(({ space }) => space))].map((id) => {
    const names = ownedFirst.filter(({ space }) => space === id).map(({ name }) => name);
    const pieces = [...new Set(names)].map((name) => {
      const count = names.filter((other) => other === name).length;
      return count > 1 ? `${name} (${count})` : name;
    });
    return `${pieces.join(", ")}: ${spaces.find((space) => space.id === id)?.name || "on the board"}.`;
  });
}
