/** A game in play: the call, the board, the players, and the one thing to do. CSS arranges them for each size. */

import { el } from "../dom.js";
import { glyphButton } from "../glyphs.js";
import { recall } from "../prefs.js";
import { drawBoard, LEAST_BOARD_SPAN } from "../view/board.js";
import { drawPanel, idsIn } from "../view/cards.js";
import { seatMark } from "../view/seats.js";
import { drawCall } from "./call.js";
import { openCorrection } from "./keypad.js";
import { drawLines } from "./lines.js";
import { drawOffer } from "./offers.js";
import { drawPlayers } from "./players.js";
import { drawPrompt, formFor, ownQuestion } from "./prompt.js";
import { drawAfterwards, drawEnding } from "./result.js";
import { drawScoreSheet } from "./score-sheet.js";
import { redraw } from "./session.js";
import { drawSums } from "./sums.js";

/** @import { Look, Play, Screen, View } from "../types.js" */

const RECENT_LINES = 12;

let isZoomed = false;

/**
 * @param {Screen} screen
 * @param {Play} play
 */
export function drawField(screen, play) {
  const { view, result } = play;
  const ending = result && drawEnding(screen, play, result);
  if (ending) return ending;
  const staged = play.stage?.scene;
  const scene = staged && (staged.board || staged.headline || staged.panels.length) ? staged : null;
  const question = ownQuestion(screen, play);
  const boxes =
    typeof question?.seat === "number" && question.type === "pick_one" ? play.sheet.map(({ id }) => id) : [];
  const shown = new Set([...idsIn(view), ...(scene ? idsIn(scene) : []), ...boxes]);
  const onBoard = new Set(idsIn({ ...view, panels: [] }));
  const names = play.players.map(({ name }) => name);
  const form = question && formFor(question, { game: play.game, shown, onBoard, names, isQuick: play.dice_only });
  /** @type {Look} */
  const look = { game: play.game, names, spots: form?.spots ?? new Map() };

  /** @param {Event} event */
  const tap = (event) => {
    const id = /** @type {Element} */ (event.target).closest("[data-spot]")?.getAttribute("data-spot");
    if (!id) return;
    event.preventDefault();
    form?.tap?.(id);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if ((event.key === "Enter" || event.key === " ") && !event.repeat) tap(event);
  };

  const shared = el(
    "div",
    { key: "shared", class: "shared", "data-fit": view.board ? null : "0.55" },
    view.headline && view.headline !== question?.text && el("p", { class: "headline" }, view.headline),
    view.panels.filter((panel) => panel.seat === null).map((panel) => drawPanel(panel, look)),
  );
  const recent = screen.history.slice(-RECENT_LINES).reverse();
  const boardIsNeeded = [...onBoard].some((id) => look.spots.has(id));
  const asked = question ?? play.prompts.find(({ seat }) => seat === play.active);
  const turn = {
    seat: result ? null : (asked?.seat ?? play.active),
    options: asked?.type === "pick_one" ? asked.options : [],
    isMine: question !== undefined,
  };
  const sheet = play.sheet.length > 0 && drawScoreSheet(play.sheet, look.names, turn);
  return el(
    "main",
    {
      key: "field",
      class: [
        "field-of-play",
        sheet ? "with-sheet" : !view.board && "boardless",
        !boardIsNeeded && look.spots.size > 0 && !scene && "cards-first",
      ],
      onclick: tap,
      onkeydown,
    },
    drawCall(screen, openCorrection),
    el(
      "div",
      { class: "side", "data-fit": "0.55" },
      drawOffer(screen.offers),
      result ? drawAfterwards(screen, play, result) : drawPrompt(screen, play, question, form),
      view.board && shared,
      recall("sums", false) && drawSums(screen),
      el("div", { key: "recent", class: "recent", "aria-hidden": true }, drawLines(recent)),
    ),
    el(
      "div",
      { class: ["arena", scene && (boardIsNeeded ? "board-first" : "scene-first")] },
      scene && drawScene(scene, look),
      view.board ? drawMap(view.board, look) : shared,
      sheet,
    ),
    drawPlayers(screen, play, look, question),
  );
}

/**
 * @param {import("../types.js").Board} board
 * @param {Look} look
 */
function drawMap(board, look) {
  const zoom = () => {
    isZoomed = !isZoomed;
    redraw();
    const frame = document.querySelector(".map-frame");
    (frame?.querySelector("[data-spot]") ?? frame?.firstElementChild)?.scrollIntoView({
      block: "center",
      inline: "center",
    });
  };
  // On a single row, such as Shut the Box's tiles, the button would hide the last space.
  const isOneRow = new Set(board.spaces.map(({ y }) => y)).size === 1;
  if (isOneRow) isZoomed = false;
  return el(
    "div",
    { key: "map", class: ["map", isZoomed && "zoomed"] },
    el(
      "div",
      { class: "map-frame", tabindex: isZoomed ? 0 : null },
      drawBoard(board, look, "The board", LEAST_BOARD_SPAN),
    ),
    !isOneRow && glyphButton("zoom", "Enlarge the board", zoom, { class: "zoom", "aria-pressed": isZoomed }),
  );
}

/**
 * @param {View} scene
 * @param {Look} look
 */
function drawScene(scene, look) {
  const panels = scene.panels.map((panel) =>
    el(
      "div",
      { class: "scene-panel" },
      panel.seat !== null &&
        !panel.title.includes(look.names[panel.seat]) &&
        el("b", { class: "named" }, seatMark(panel.seat), look.names[panel.seat]),
      drawPanel(panel, look),
    ),
  );
  return el(
    "section",
    { key: "scene", class: "scene card", "data-fit": "0.5", "aria-label": "The mini-game" },
    scene.headline && el("h2", null, scene.headline),
    scene.board && drawBoard(scene.board, look, "The mini-game"),
    panels.length > 0 && el("div", { class: "scene-panels" }, panels),
  );
}
