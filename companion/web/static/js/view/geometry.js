/** Where things lie on a board. Drawings use 100 units to the board's one. */

/** @import { Board, Point, Space } from "../types.js" */

export const UNIT = 100;

const HEX_HEIGHT = Math.sqrt(3) / 2;
const COAST_POINTS = 13;

/** @param {Space} space */
export function placeOf(space) {
  return { x: space.x * UNIT, y: space.y * UNIT, size: space.size * UNIT };
}

/** @param {Point[]} points */
function polygon(points) {
  return `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}z`;
}

/**
 * A space's outline, as path data.
 * @param {Space} space
 * @param {number} [scale] about its centre
 */
export function outlineOf(space, scale = 1) {
  const { x, y, size } = placeOf(space);
  const r = (size * scale) / 2;
  switch (space.shape) {
    case "hex":
      return polygon([0, 1, 2, 3, 4, 5].map((corner) => along([x, y], (corner * Math.PI) / 3, r)));
    case "polygon":
      return polygon(space.outline.map(([px, py]) => [x + (px * UNIT - x) * scale, y + (py * UNIT - y) * scale]));
    case "island":
      return coast([x, y], r);
    case "square": {
      const [c, side] = [r * 0.16, r * 1.68];
      const turns = `q${c} 0 ${c} ${c}v${side}q0 ${c} ${-c} ${c}h${-side}q${-c} 0 ${-c} ${-c}v${-side}q0 ${-c} ${c} ${-c}`;
      return `M${x - r + c} ${y - r}h${side}${turns}z`;
    }
    default:
      return circle(x, y, r);
  }
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
export function circle(x, y, r) {
  return `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
}

/**
 * @param {Point} from
 * @param {number} angle
 * @param {number} distance
 * @returns {Point}
 */
export function along([x, y], angle, distance) {
  return [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
}

/**
 * A ragged coast that depends only on where the island lies, so that screen and paper agree.
 * @param {Point} centre
 * @param {number} radius
 */
function coast(centre, radius) {
  const points = Array.from({ length: COAST_POINTS }, (_, step) => {
    const noise = Math.abs(Math.sin(centre[0] * 12.9 + centre[1] * 78.2 + step * 37.7 + 1) * 43758.5) % 1;
    return along(centre, (step * 2 * Math.PI) / COAST_POINTS, radius * (0.88 + 0.22 * noise));
  });
  /** @param {number} step */
  const middle = (step) => {
    const [[ax, ay], [bx, by]] = [points[step], points[(step + 1) % COAST_POINTS]];
    return `${((ax + bx) / 2).toFixed(1)} ${((ay + by) / 2).toFixed(1)}`;
  };
  const curves = points.map(([x, y], step) => `Q${x.toFixed(1)} ${y.toFixed(1)} ${middle(step)}`);
  return `M${middle(COAST_POINTS - 1)}${curves.join("")}z`;
}

/**
 * @param {Space} space
 * @returns {Point[]}
 */
export function cornersOf(space) {
  if (space.shape === "polygon") return space.outline.map(([x, y]) => [x * UNIT, y * UNIT]);
  const { x, y, size } = placeOf(space);
  const height = space.shape === "hex" ? size * HEX_HEIGHT : size;
  return [
    [x - size / 2, y - height / 2],
    [x + size / 2, y + height / 2],
  ];
}

/**
 * The box around some points.
 * @param {Point[]} points
 * @param {number} [margin]
 */
export function boxAround(points, margin = 0) {
  const xs = points.length ? points.map(([x]) => x) : [0];
  const ys = points.length ? points.map(([, y]) => y) : [0];
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return { left, top, width: Math.max(...xs) + margin - left, height: Math.max(...ys) + margin - top };
}

/**
 * The smallest writing that can be read when the whole board is in view.
 * @param {Board} board
 */
export function smallestWriting(board) {
  const { width, height } = boxAround(board.spaces.flatMap(cornersOf));
  return Math.max(width / 1.25, height, UNIT) / 46;
}
