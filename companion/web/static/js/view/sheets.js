/** Lays out a game's print-and-play kit on pages that fit both A4 and Letter. */

import { el } from "../dom.js";
import { drawBoard } from "./board.js";
import { drawCard } from "./cards.js";
import { boxAround, cornersOf } from "./geometry.js";

/** @import { Card, Look, Sheet } from "../types.js" */

/** These match the grids in print.css. */
const CARDS_ON_A_PAGE = 16;
const COUNTERS_ON_A_PAGE = 63;
const WIDE = 1.1;

/**
 * @param {Sheet[]} sheets
 * @param {Look} look
 * @param {string} gameTitle
 */
export function drawSheets(sheets, look, gameTitle) {
  return sheets.flatMap((sheet) => {
    const bodies = [
      ...(sheet.board ? [boardPage(sheet.board, look, sheet.title)] : []),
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

/**
 * @param {import("../types.js").Board} board
 * @param {Look} look
 * @param {string} title
 */
function boardPage(board, look, title) {
  const { width, height } = boxAround(board.spaces.flatMap(cornersOf));
  return el("div", { class: ["sheet-board", width > height * WIDE && "turned"] }, drawBoard(board, look, title));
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
