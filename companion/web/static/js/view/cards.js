/** Draws any game's cards, counters, facts and panels from their data. */

import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { icon } from "./art.js";
import { drawBoard } from "./board.js";
import { seatColour } from "./seats.js";
import { spotProps } from "./spots.js";

/** @import { Card, Fact, Look, Panel } from "../types.js" */

/**
 * @param {Fact[]} facts
 * @param {string} game
 */
function drawFacts(facts, game) {
  const items = facts.map((fact) =>
    el(
      "span",
      { class: "fact" },
      icon(game, fact.icon),
      el("span", null, fact.label, " "),
      fact.value !== "" && el("b", null, fact.value, " "),
    ),
  );
  return facts.length > 0 && el("div", { class: "facts" }, items);
}

/**
 * @param {Card} card
 * @param {Look} look
 * @param {"playing-card" | "counter"} kind
 */
export function drawCard(card, look, kind) {
  const spot = look.spots.get(card.id);
  const picture = icon(look.game, card.icon);
  const tag = (kind === "playing-card" && spot?.hint !== card.title && spot?.hint) || spot?.tag;
  return el(
    "div",
    {
      key: card.id,
      class: [kind, card.text && "wordy"],
      style: { "--tint": card.colour },
      title: spot?.label,
      ...spotProps(look, card.id),
    },
    el(
      "div",
      { class: "card-head" },
      picture,
      el("span", { class: "card-title" }, card.title),
      card.badge && el("b", { class: "card-badge" }, card.badge),
    ),
    drawFacts(card.facts, look.game),
    card.text && el("p", { class: "card-text" }, card.text),
    (tag || spot?.picked) && el("span", { class: "card-tag" }, spot?.picked && "✓ ", tag),
  );
}

/**
 * @param {Panel} panel
 * @param {Look} look
 */
export function drawPanel(panel, look) {
  const kind = panel.small ? "counter" : "playing-card";
  const isEmpty = !panel.cards.length && !panel.facts.length && !panel.board;
  if (isEmpty && !panel.title) return null;
  return el(
    "div",
    {
      key: panel.title,
      class: ["panel", panel.private && "private"],
      style: { "--owner": panel.seat === null ? null : seatColour(panel.seat) },
    },
    panel.title &&
      el(
        "p",
        { class: "panel-title" },
        panel.private && [glyph("lock"), el("span", { class: "visually-hidden" }, "Secret: ")],
        panel.title,
        isEmpty && el("span", { class: "panel-empty" }, "none"),
      ),
    drawFacts(panel.facts, look.game),
    panel.board && drawBoard(panel.board, look, panel.title || "Board"),
    panel.cards.length > 0 &&
      el(
        "div",
        { class: `${kind}s` },
        panel.cards.map((card) => drawCard(card, look, kind)),
      ),
  );
}

/**
 * The ids of everything that a view shows, any of which an option may point to.
 * @param {import("../types.js").View} view
 */
export function idsIn(view) {
  const boards = [view.board, ...view.panels.map((panel) => panel.board)];
  const things = [
    ...boards.flatMap((board) => (board ? [...board.spaces, ...board.tokens] : [])),
    ...view.panels.flatMap((panel) => panel.cards),
  ];
  return things.map((thing) => thing.id);
}
