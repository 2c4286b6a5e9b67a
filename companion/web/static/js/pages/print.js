/** /print?game=ID: a game's board, cards and counters, for paper. */

import { get, link } from "../api.js";
import { linkButton, tick } from "../controls.js";
import { el } from "../dom.js";
import { fit } from "../fit.js";
import { glyph } from "../glyphs.js";
import { drawSheets, isCramped } from "../view/sheets.js";
import { stillLook } from "../view/spots.js";
import { namedGame, showPage } from "./page.js";

const SMALLEST_TYPE = 0.4;
const ADVICE =
  "Print them upright, on one side, at 100%, and cut along the dashed lines. Card, or paper glued to card, hides the faces best.";

/** @param {boolean} enlarge */
async function build(enlarge) {
  const game = await namedGame();
  /** @type {import("../types.js").Sheet[]} */
  const sheets = await get(`/api/games/${game.id}/sheets`);
  const pages = drawSheets(sheets, stillLook(game.id), game.title, enlarge);
  return el(
    "main",
    null,
    el(
      "div",
      { class: "page narrow no-print" },
      el("h1", null, `${game.title}: print and play`),
      el(
        "p",
        null,
        pages.length ? `${pages.length} pages, for A4 or Letter. ${ADVICE}` : "This game has nothing to print.",
      ),
      sheets.some(isCramped) &&
        tick("A large board, on several pages to tape together", enlarge, () => showKit(!enlarge)),
      el(
        "div",
        { class: "row" },
        pages.length > 0 && el("button", { class: "primary", onclick: () => print() }, glyph("print"), "Print"),
        linkButton(link("/guide", { game: game.id }), glyph("book"), "How to play"),
      ),
    ),
    el("div", { class: "sheets", role: "group", "aria-label": "The pages", tabindex: 0 }, pages),
  );
}

/** @param {boolean} enlarge */
async function showKit(enlarge) {
  await showPage(() => build(enlarge));
  fit(".cut-outs > div", () => SMALLEST_TYPE);
}

showKit(true);
