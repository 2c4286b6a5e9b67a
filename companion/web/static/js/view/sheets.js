/** Lays out a game's print-and-play kit on pages that fit both A4 and Letter. Lengths are millimetres. */

import { el } from "../dom.js";
import { drawBoard } from "./board.js";
import { drawCard } from "./cards.js";
import { boxAround, cornersOf } from "./geometry.js";

/**
 * @import { Board, Look, Sheet } from "../types.js"
 * @typedef {{ sheet: Sheet, height: number, body: Element | null }} Part What of a sheet stands on one page.
 */

/** These match print.css. */
const PAGE = 255;
const CAPTION = { line: 4.2, gaps: 2.6, letters: 105 };
const CUT_OUTS = /** @type {const} */ ([
  { pieces: "cards", kind: "playing-card", inARow: 4, row: 58 },
  { pieces: "counters", kind: "counter", inARow: 9, row: 20.8 },
]);

const WIDE = 1.1;
const THIN = 2.5;
/** One page has room for five by five spaces that each take a few counters. */
const MOST_SPACES_ON_A_PAGE = 25;
const MOST_SPACES_ON_HALF_A_PAGE = 4;

/**
 * Boards come first. Then each sheet's pieces go on where the last one's ended, so that no page is spent on a few.
 * @param {Sheet[]} sheets
 * @param {Look} look
 * @param {string} gameTitle
 * @param {boolean} enlarge whether to spread a cramped board over several pages
 */
export function drawSheets(sheets, look, gameTitle, enlarge) {
  /** @type {Part[][]} */
  const pages = [];
  let room = 0;
  /** @param {Sheet} sheet */
  const captionHeight = ({ title, note }) =>
    CAPTION.gaps + CAPTION.line * Math.ceil(`${gameTitle}: ${title} (1 of 2) ${note}`.length / CAPTION.letters);
  /**
   * @param {Sheet} sheet
   * @param {number} least the height that its next part needs
   * @param {(most: number) => [number, Element | null]} draw gives a part that fits, and its height
   */
  const add = (sheet, least, draw) => {
    if (room < captionHeight(sheet) + least) {
      pages.push([]);
      room = PAGE;
    }
    const [body, drawing] = draw(room - captionHeight(sheet));
    const height = captionHeight(sheet) + body;
    pages[pages.length - 1].push({ sheet, height, body: drawing });
    room -= height;
  };

  for (const sheet of sheets) {
    if (!sheet.board) continue;
    const share = sheet.board.spaces.length > MOST_SPACES_ON_HALF_A_PAGE ? PAGE : PAGE / 2;
    const height = Math.floor(share - captionHeight(sheet));
    for (const tile of tilesOf(sheet.board, look, sheet.title, enlarge && isCramped(sheet))) {
      add(sheet, height, () => [height, tile]);
    }
  }
  for (const sheet of sheets) {
    if (!sheet.board && !sheet.cards.length && !sheet.counters.length) add(sheet, 0, () => [0, null]);
    for (const { pieces, kind, inARow, row } of CUT_OUTS) {
      const left = [...sheet[pieces]];
      while (left.length) {
        add(sheet, row, (most) => {
          const drawn = left.splice(0, Math.floor(most / row) * inARow).map((piece) => drawCard(piece, look, kind));
          return [Math.ceil(drawn.length / inARow) * row, el("div", { class: `cut-outs ${kind}-grid` }, drawn)];
        });
      }
    }
  }

  /** @param {Part} part */
  const drawPart = (part) => {
    const { title, note } = part.sheet;
    const all = pages.flat().filter(({ sheet }) => sheet === part.sheet);
    const count = all.length > 1 && ` (${all.indexOf(part) + 1} of ${all.length})`;
    return el(
      "section",
      { class: "sheet-part", style: { height: `${part.height}mm` } },
      el("header", null, el("h2", null, `${gameTitle}: ${title}`, count), " ", note),
      part.body,
    );
  };
  return pages.map((parts) => el("div", { class: "sheet" }, parts.map(drawPart)));
}

/** @param {Sheet} sheet */
export function isCramped({ board }) {
  return board !== null && board.spaces.length > MOST_SPACES_ON_A_PAGE;
}

/**
 * A board's pages: one or, when it is enlarged, four. A thin board needs only two.
 * @param {Board} board
 * @param {Look} look
 * @param {string} title
 * @param {boolean} isEnlarged
 */
function tilesOf(board, look, title, isEnlarged) {
  const { width, height } = boxAround(board.spaces.flatMap(cornersOf));
  const down = isEnlarged ? 2 : 1;
  const across = Math.max(width / height, height / width) > THIN ? 1 : down;
  return Array.from({ length: across * down }, (_, page) => {
    const style = { "--across": across, "--down": down, "--column": page % across, "--row": Math.floor(page / across) };
    const whole = el(
      "div",
      { class: ["whole-board", width > height * WIDE && "turned"], style },
      drawBoard(board, look, title),
    );
    return el("div", { class: "sheet-board" }, whole);
  });
}
