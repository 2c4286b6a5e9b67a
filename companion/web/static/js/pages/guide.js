/** /guide?game=ID: how to play. */

import { link } from "../api.js";
import { linkButton } from "../controls.js";
import { drawDie } from "../dice.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { drawAbout } from "../shelf/about.js";
import { drawSetUp, drawWorkedTurn } from "../shelf/example.js";
import { cover } from "../view/art.js";
import { aboutGame, namedGame, showPage } from "./page.js";

/** @typedef {{ credit?: string, dice?: string, rulings?: string[], sections?: { title: string, text: string[] }[] }} Guide */

/**
 * @param {string} title
 * @param {import("../dom.js").Child[]} content
 */
function section(title, ...content) {
  // A section named after a throw, as in "3/4: Hurricane", shows that die.
  const [, outer, inner] = /^([1-6])\/([1-6])\b/.exec(title) ?? [];
  const die = outer && drawDie({ kind: "double_d6", outer: Number(outer), inner: [Number(inner)] });
  return el("section", { class: "stack" }, el("h2", { class: "row" }, die, title), ...content);
}

/** @param {string[]} texts */
function bullets(texts) {
  return el(
    "ul",
    { class: "stack" },
    texts.map((text) => el("li", null, text)),
  );
}

showPage(async () => {
  const game = await namedGame();
  /** @type {Guide} */
  const { credit, dice, rulings = [], sections = [] } = await aboutGame("/guide");
  /** @type {import("../shelf/example.js").Example | null} */
  const example = await aboutGame("/example");
  const setUp = Math.max(
    0,
    sections.findIndex(({ title }) => title === "Setting up"),
  );
  const standIns = game.dice
    .filter((die) => die.stand_in)
    .map((die) => `No ${die.label}? A double die stands in: ${die.stand_in}.`);
  const houseRules = game.house_rules.map((rule) => {
    const values = rule.choices.map(({ label }) => label).join("; ");
    return `${rule.label}${values && `: ${values}`}${rule.recommended && rule.preselected === true ? " (recommended)" : ""}`;
  });
  return el(
    "main",
    { class: "page narrow guide" },
    cover(game.id, game.colour),
    el(
      "div",
      { class: "stack" },
      el("h1", null, game.title),
      el("p", null, game.blurb),
      drawAbout(game),
      credit && el("p", { class: "muted" }, credit),
    ),
    el(
      "div",
      { class: "row no-print" },
      el("a", { class: "button primary", href: link("/") }, glyph("back"), "Back to the table"),
      game.full && game.dice_only && linkButton(link("/print", { game: game.id }), glyph("print"), "Print and play"),
    ),
    dice && section("The dice", el("p", null, dice), standIns.length > 0 && bullets(standIns)),
    sections.map(({ title, text }, place) => [
      section(
        title,
        text.map((paragraph) => el("p", null, paragraph)),
        example && place === setUp && drawSetUp(game.id, example),
      ),
      example && place === setUp && section("A first turn, worked through", drawWorkedTurn(game.id, example)),
    ]),
    rulings.length > 0 &&
      el(
        "div",
        { class: "card" },
        section(
          "Our rulings",
          el(
            "p",
            { class: "muted" },
            "These are ours, not the designer's. They settle what the original rules leave open.",
          ),
          bullets(rulings),
        ),
      ),
    houseRules.length > 0 && section("House rules, chosen at set-up", bullets(houseRules)),
  );
});
