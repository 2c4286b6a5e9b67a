/** A game's histogram: how often each sum came up, against the curve of fair dice. */

import { get } from "../api.js";
import { counted, el, svg } from "../dom.js";
import { redraw } from "./session.js";

/** @import { Screen, Sums } from "../types.js" */

const [WIDTH, HEIGHT, MARGIN, TOP, FLOOR] = [320, 140, 8, 16, 122];
const MOST_LABELS = 16;

/** @type {{ play?: number, version?: string, all: Sums[] }} */
let known = { all: [] };
let isFetching = false;
let chosen = "";

/**
 * The histogram of the game on the table. It is fetched only while it is drawn, and then again after each move.
 * @param {Screen} screen
 */
export function drawSums({ play, version }) {
  if (!play) return null;
  if (known.play !== play.id) known = { play: play.id, all: [] };
  if (known.version !== version && !isFetching) refresh(known, version);
  return histograms(known.all, redraw);
}

/**
 * @param {typeof known} store
 * @param {string} version
 */
async function refresh(store, version) {
  [store.version, isFetching] = [version, true];
  store.all = await get(`/api/plays/${store.play}/sums`).catch(() => store.all);
  isFetching = false;
  redraw();
}

/**
 * One at a time, with a button for each other handful of dice.
 * @param {Sums[]} all
 * @param {() => void} drawAgain
 */
export function histograms(all, drawAgain) {
  const sums = all.find(({ dice }) => dice === chosen) ?? all[0];
  const buttons = all.map(({ dice }) => {
    const onclick = () => {
      chosen = dice;
      drawAgain();
    };
    return el("button", { key: dice, "aria-pressed": dice === sums.dice, onclick }, dice);
  });
  const title = sums ? `Sums of ${sums.dice} in ${counted(sums.throws, "throw")}` : "No throws to count";
  return el(
    "figure",
    { key: "sums", class: "sums" },
    el("figcaption", null, el("b", null, title), sums && el("span", { class: "sums-key" }, "fair dice")),
    sums && plot(sums),
    all.length > 1 && el("div", { class: "sums-choice" }, buttons),
  );
}

/** @param {Sums} sums */
function plot({ lowest, counts, expected }) {
  const top = Math.max(...counts, ...expected);
  const step = (WIDTH - 2 * MARGIN) / counts.length;
  const labelEvery = [1, 2, 5, 10, 20, 50, 100].find((every) => counts.length <= every * MOST_LABELS) ?? 200;
  /** @param {number} place */
  const x = (place) => MARGIN + step * (place + 0.5);
  /** @param {number} count */
  const y = (count) => FLOOR - (count / top) * (FLOOR - TOP);
  const inWords = counts.flatMap((count, place) =>
    count ? `${lowest + place}: ${count}, against ${expected[place].toFixed(1)} expected` : [],
  );
  const width = Math.max(1, step * 0.8);
  const bars = counts.map(
    (count, place) =>
      count > 0 && svg("rect", { x: x(place) - width / 2, width, y: y(count), height: FLOOR - y(count) }),
  );
  const labels = counts.map((count, place) => [
    (lowest + place) % labelEvery === 0 && svg("text", { x: x(place), y: FLOOR + 14 }, lowest + place),
    count > 0 && labelEvery <= 2 && svg("text", { class: "count", x: x(place), y: y(count) - 4 }, count),
  ]);
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": inWords.join(". ") },
    svg("path", { d: `M${MARGIN} ${FLOOR}H${WIDTH - MARGIN}` }),
    bars,
    svg("polyline", { points: expected.map((count, place) => `${x(place)},${y(count)}`).join(" ") }),
    labels,
  );
}
