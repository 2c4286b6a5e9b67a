/** Scores with their breakdown, and how they rose. */

import { link } from "../api.js";
import { openDialog } from "../dialog.js";
import { el, svg } from "../dom.js";
import { glyph } from "../glyphs.js";
import { seatColour, seatDisc, seatMark } from "../view/seats.js";

/** @import { PlayRecord, Result, Score } from "../types.js" */

const BAR_STEP = 32;
const PLOT = { left: 38, top: 14, width: 500, height: 170 };

/**
 * @param {string[]} names
 * @param {Result} result
 */
export function verdict(names, { winners }) {
  const who = new Intl.ListFormat("en-GB").format(winners.map((seat) => names[seat]));
  return winners.length > 1 ? `${who} share the win` : `${who || "Nobody"} wins`;
}

/**
 * @param {string[]} names
 * @param {Score[]} scores
 * @param {Result | null} result
 */
export function scoreTable(names, scores, result) {
  /** @param {number} seat */
  const won = (seat) => Number(result?.winners.includes(seat) ?? false);
  const ranked = scores
    .map((score, seat) => ({ ...score, seat }))
    .sort((a, b) => won(b.seat) - won(a.seat) || (b.total ?? 0) - (a.total ?? 0));
  const rows = ranked.map(({ seat, total, parts }) =>
    el(
      "tr",
      null,
      el(
        "th",
        { scope: "row" },
        el(
          "span",
          { class: "named" },
          seatMark(seat),
          el("bdi", null, names[seat]),
          won(seat) > 0 && [glyph("trophy"), el("span", { class: "visually-hidden" }, "won")],
        ),
      ),
      el(
        "td",
        { class: "breakdown" },
        parts.map((part) => el("span", null, part.label, " ", el("b", null, part.value))),
      ),
      el("td", { class: "total" }, total ?? "secret"),
    ),
  );
  const headings = ["Player", "Made up of", "Score"].map((title) => el("th", { scope: "col" }, title));
  return el(
    "table",
    { class: "scores" },
    el("thead", { class: "muted small" }, el("tr", null, headings)),
    el("tbody", null, rows),
  );
}

/**
 * A line for each player, turn by turn. Where the scores were secret until the end, a bar for each.
 * @param {string[]} names
 * @param {PlayRecord["chart"]} chart
 */
export function scoreChart(names, chart) {
  const known = chart.filter(({ totals }) => totals.some((total) => total !== null));
  if (new Set(known.map(({ totals }) => String(totals))).size < 3) return finalBars(known.at(-1)?.totals ?? []);
  const totals = known.flatMap((point) => point.totals.filter((total) => total !== null));
  const [low, high] = [Math.min(0, ...totals), Math.max(1, ...totals)];
  const [first, last] = [known[0].turn, known[known.length - 1].turn];
  // A dice-only table need not pass the turn, so its points may all belong to one.
  const hasTurns = new Set(known.map(({ turn }) => turn)).size === known.length;
  /** @param {number} place */
  const x = (place) =>
    PLOT.left + PLOT.width * (hasTurns ? (known[place].turn - first) / (last - first) : place / (known.length - 1));
  /** @param {number} total */
  const y = (total) => PLOT.top + (PLOT.height * (high - total)) / (high - low);

  const levels = [...new Set([low, Math.round((low + high) / 2), high])].map((level) => [
    svg("path", { class: "level", d: `M${PLOT.left} ${y(level)}h${PLOT.width}` }),
    svg("text", { x: PLOT.left - 7, y: y(level) + 4, "text-anchor": "end" }, level),
  ]);
  const lines = names.map((_, seat) => {
    const points = known.flatMap(({ totals: { [seat]: total } }, place) =>
      total === null ? [] : [[x(place), y(total)]],
    );
    const [endX, endY] = points.at(-1) ?? [];
    if (endX === undefined) return [];
    const sharing = names
      .slice(0, seat)
      .filter((_, other) => Math.abs(y(known.at(-1)?.totals[other] ?? Number.NaN) - endY) < 14);
    return [
      svg("polyline", { points: points.join(" "), stroke: seatColour(seat) }),
      seatDisc(seat, endX + 16 * sharing.length, endY, 8),
    ];
  });
  const foot = PLOT.top + PLOT.height + 20;
  return svg(
    "svg",
    { class: "chart", viewBox: "0 0 600 212", role: "img", "aria-label": "Each player's score as the game went on" },
    levels,
    svg("text", { x: PLOT.left, y: foot }, "Start"),
    svg("text", { x: PLOT.left + PLOT.width, y: foot, "text-anchor": "end" }, hasTurns ? `Turn ${last}` : "End"),
    lines,
  );
}

/** @param {(number | null)[]} totals */
function finalBars(totals) {
  const known = totals.map((total) => total ?? 0);
  const [low, high] = [Math.min(0, ...known), Math.max(0, ...known)];
  if (low === high) return null;
  /** @param {number} total */
  const x = (total) => PLOT.left + (PLOT.width * (total - low)) / (high - low);
  const bars = known.map((total, seat) => {
    const [left, right, top] = [x(Math.min(0, total)), x(Math.max(0, total)), BAR_STEP * seat + 5];
    return [
      seatDisc(seat, 16, top + 11, 11),
      svg("rect", { x: left, y: top, width: right - left, height: 22, rx: 4, fill: seatColour(seat) }),
      svg("text", { x: right + 7, y: top + 15 }, total),
    ];
  });
  const viewBox = `0 0 600 ${BAR_STEP * known.length}`;
  return svg("svg", { class: "chart", viewBox, role: "img", "aria-label": "The final scores, as bars" }, bars);
}

/** @param {PlayRecord} record */
export function bgStats({ id, bgstats }) {
  // The code is too fine to scan at a small size.
  const code = () =>
    el("img", { class: "qr", src: link(`/api/plays/${id}/bgstats.svg`), alt: "QR code of the link to BG Stats" });
  return el(
    "div",
    { class: "row" },
    el("a", { class: "grow", href: bgstats, target: "_blank", rel: "noreferrer" }, "Log this play in BG Stats"),
    el("button", { onclick: () => openDialog("Scan with a phone that has BG Stats", code) }, "QR code"),
  );
}
