/** Scores with their breakdown. */

import { link } from "../api.js";
import { columnHeads } from "../controls.js";
import { openDialog } from "../dialog.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { seatMark } from "../view/seats.js";

/** @import { PlayRecord, Result, Score } from "../types.js" */

/**
 * @param {string[]} names
 * @param {Result} result
 */
export function verdict(names, { winners }) {
  const who = new Intl.ListFormat("en-GB").format(winners.map((seat) => names[seat]));
  return winners.length > 1 ? `${who} share the win` : `${who || "Nobody"} wins`;
}

/**
 * The winners first, and then by points.
 * @param {Score[]} scores
 * @param {Result | null} result
 * @param {boolean} lowestWins
 */
export function ranked(scores, result, lowestWins) {
  return scores
    .map((score, seat) => ({ ...score, seat, hasWon: result?.winners.includes(seat) ?? false }))
    .sort((a, b) => Number(b.hasWon) - Number(a.hasWon) || ((b.total ?? 0) - (a.total ?? 0)) * (lowestWins ? -1 : 1));
}

/**
 * @param {string[]} names
 * @param {Score[]} scores
 * @param {Result | null} result
 */
export function scoreTable(names, scores, result, lowestWins = false) {
  const hasParts = scores.some(({ parts }) => parts.length > 0);
  const rows = ranked(scores, result, lowestWins).map(({ seat, total, parts, hasWon }) =>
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
          hasWon && [glyph("trophy"), el("span", { class: "visually-hidden" }, "won")],
        ),
      ),
      hasParts &&
        el(
          "td",
          { class: "breakdown" },
          parts.map((part) => el("span", null, part.label, " ", el("b", null, part.value))),
        ),
      el("td", { class: "total" }, total?.toLocaleString() ?? (result ? "–" : "secret")),
    ),
  );
  const headings = columnHeads(["Player", hasParts && "Made up of", "Score"]);
  return el(
    "table",
    { class: "scores" },
    el("thead", { class: "muted small" }, el("tr", null, headings)),
    el("tbody", null, rows),
  );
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
