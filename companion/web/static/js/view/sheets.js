/** Lays out a game's print-and-play kit on pages that fit both A4 and Letter. */

import { el } from "../dom.js";
import { drawBoard } from "./board.js";
import { drawCard } from "./cards.js";
import { boxAround, cornersOf } from "./geometry.js";

/** @import { Card, Look, Sheet } from "../types.js" */

/** These match the grids in print.css. */
const CARDS_ON_A_PAGE = 16;
const COUNTERS_ON_A_PAGE = 99;
const WIDE = 1.1;
/** A board with more spaces than this is too cramped for counters on one page. */
const FEW_SPACES = 20;

/**
 * @param {Sheet[]} sheets
 * @param {Look} look
 * @param {string} gameTitle
 * @param {boolean} enlarge whether to spread a cramped board over four pages
 */
export function drawSheets(sheets, look, gameTitle, enlarge) {
  return sheets.flatMap((sheet) => {
    const bodies = [
      ...(sheet.board ? boardPages(sheet.board, look, sheet.title, enlarge && isCramped(sheet)) : []),
      ...cutOuts(sheet.cards, look, "playing-card", CARDS_ON_A_PAGE),
      ...cutOuts(sheet.counters, look, "counter", COUNTERS_ON_A_PAGE),
    ];
    return (bodies.length ? bodies : [null]).map((body, place) =>
      el(
        "section",
        { class: "sheet" },
        el("h2", null, `${gameTitle}: ${sheet.title}`, bodies.length > 1 && ` (${place + 1} of ${bodies.length})`),
        body,
        sheet.note && el("p", { class: "sheet-note" }, sheet.note),
      ),
    );
  });
}

/** @param {Sheet} sheet */
export function isCramped({ board }) {
  return board !== null && board.spaces.length > FEW_SPACES;
}

/**
 * @param {import("../types.js").Board} board
 * @param {Look} look
 * @param {string} title
 * @param {boolean} inQuarters
 */
function boardPages(board, look, title, inQuarters) {
  const { width, height } = boxAround(board.spaces.flatMap(cornersOf));
  const across = inQuarters ? 2 : 1;
  return Array.from({ length: across * across }, (_, page) => {
    const style = { "--across": across, "--column": page % across, "--row": Math.floor(page / across) };
    const whole = el(
      "div",
      { class: ["whole-board", width > height * WIDE && "turned"], style },
      drawBoard(board, look, title),
    );
    return el("div", { class: "sheet-board" }, whole);
  });
}

/**
 * @param {Card[]} pieces
 * @param {Look} look
 * @param {"playing-card" | "counter"} kind
 * @param {number} perPage
 */
function cutOuts(pieces, look, kind, perPage) {
  return Array.from({ length: Math.ceil(pieces.length / perPage) }, (_, page) =>
    el(
      "div",
      { class: `cut-outs ${kind}-grid` },
      pieces.slice(page * perPage, (page + 1) * perPage).map((piece) => drawCard(piece, look, kind)),
    ),
  );
}
