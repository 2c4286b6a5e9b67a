/** The pieces on a board. */

import { svg } from "../dom.js";
import { symbol } from "./art.js";
import { circle, placeOf, UNIT } from "./geometry.js";
import { seatColour, seatDisc } from "./seats.js";
import { halo, spotProps } from "./spots.js";
import { bubble } from "./writing.js";

/** @import { Look, Space, Token } from "../types.js" */

/**
 * Each token of a board, with its place and size.
 * @param {import("../types.js").Board} board
 */
export function piecesOf({ spaces, tokens }) {
  return spaces.flatMap((space) =>
    arrange(
      space,
      tokens.filter((token) => token.space === space.id),
    ),
  );
}

/** @param {import("../types.js").Point} point */
export function translation([x, y]) {
  return `translate(${x.toFixed(1)}px, ${y.toFixed(1)}px)`;
}

/**
 * Lays out a space's tokens in rows, shrinking them if they would spill far over its edge.
 * @param {Space} space
 * @param {Token[]} tokens
 */
function arrange(space, tokens) {
  const { x, y, size } = placeOf(space);
  const largest = Math.max(...tokens.map((token) => token.size)) * UNIT;
  const columns = tokens.length <= 3 && size >= largest * 2 ? tokens.length : Math.ceil(Math.sqrt(tokens.length));
  const rows = Math.ceil(tokens.length / columns);
  const step = Math.min(largest, Math.max(size * 0.95, largest * 1.6) / columns);
  const below = sharesWithIcon(space, tokens) ? size * 0.1 : 0;
  return tokens.map((token, place) => {
    const row = Math.floor(place / columns);
    const inRow = Math.min(columns, tokens.length - row * columns);
    return {
      token,
      x: x + ((place % columns) - (inRow - 1) / 2) * step,
      y: y + below + (row - (rows - 1) / 2) * step,
      size: (token.size * UNIT * step) / largest,
    };
  });
}

/**
 * Whether a space's icon must make room for tokens.
 * @param {Space} space
 * @param {Token[]} tokens
 */
export function sharesWithIcon(space, tokens) {
  return space.icon !== null && tokens.length > 0;
}

/**
 * @param {ReturnType<typeof arrange>[number]} placed
 * @param {Look} look
 * @param {number} smallest font size
 */
export function drawToken({ token, x, y, size }, look, smallest) {
  const { seat } = token;
  const colour = token.colour ?? (seat === null ? null : seatColour(seat));
  const spot = look.spots.get(token.id);
  const r = size / 2;
  const font = Math.max(smallest * 0.8, Math.min(size * 0.3, smallest * 1.2));
  return svg(
    "g",
    {
      key: token.id,
      class: "token",
      "data-token": token.id,
      color: colour,
      style: { transform: translation([x, y]) },
      ...spotProps(look, token.id, token.name),
    },
    svg("title", null, spot?.label ?? token.name),
    spot && halo(circle(0, 0, r + smallest * 0.25), smallest * 0.34),
    seat !== null && [
      svg("circle", { cy: r * 0.12, r: r * 0.98, fill: "#00000047" }),
      svg("circle", { r: r * 0.92, fill: "#fffdf6", stroke: seatColour(seat), "stroke-width": r * 0.16 }),
    ],
    symbol(look.game, token.icon, 0, 0, seat === null ? size : size * 0.72),
    seat !== null && seatDisc(seat, -r * 0.7, r * 0.66, r * 0.33),
    token.badge && bubble(token.badge, r * 0.7, -r * 0.66, font),
    spot?.tag && bubble(spot.tag, 0, r, font, "tag"),
  );
}
