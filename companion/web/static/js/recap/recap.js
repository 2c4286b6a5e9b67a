/** A finished game in brief: how the lead changed, the luckiest player, the rarest roll, and what came up. */

import { causeOf } from "../api.js";
import { drawDice } from "../dice.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { toast } from "../toast.js";
import { icon } from "../view/art.js";
import { seatColour, seatMark } from "../view/seats.js";
import { leadChart } from "./chart.js";

/**
 * @import { Child } from "../dom.js"
 * @import { PlaySummary } from "../types.js"
 * @import { Recap } from "./types.js"
 */

/**
 * @param {string} game
 * @param {string[]} names
 * @param {Recap} recap
 * @param {boolean} isTall whether the chart stands beside the scores
 */
export function drawRecap(game, names, { lead, lowest_wins, luck, rarest, minigames }, isTall = false) {
  /** @param {number} seat */
  const named = (seat) => el("b", { class: "named" }, seatMark(seat), el("bdi", null, names[seat]));
  const chart = leadChart(lead, lowest_wins, innerWidth < 600 ? [340, 210] : isTall ? [440, 260] : [640, 210]);
  const shares = luck?.shares.map(({ seat, percent }) =>
    el(
      "li",
      { style: { "--owner": seatColour(seat), "--share": `${percent}%` } },
      el("span", { class: "named" }, seatMark(seat), el("bdi", null, names[seat])),
      el("span", { class: "luck-bar" }),
      `${percent}%`,
    ),
  );
  const cameUp = minigames.map(({ id, title, times }) =>
    el("li", { class: "chip" }, icon(game, id), title, el("b", null, `× ${times.toLocaleString()}`)),
  );
  return [
    chart &&
      el(
        "figure",
        { key: "lead", class: "lead" },
        el("figcaption", null, lead.text, lowest_wins && " Fewest points win."),
        chart,
      ),
    el(
      "div",
      { key: "highlights", class: "highlights" },
      luck &&
        highlight(
          luck.title,
          el("div", { class: "row" }, luck.seats.map(named)),
          el("p", null, luck.text),
          names.length > 1 && el("ul", { class: "plain luck-bars" }, shares),
        ),
      rarest &&
        highlight(
          "Rarest roll",
          rarest.seat !== null && named(rarest.seat),
          drawDice(rarest.dice),
          el("p", null, rarest.text),
        ),
      cameUp.length > 0 && highlight("What came up", el("ul", { class: "plain row" }, cameUp)),
    ),
  ];
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
function highlight(title, ...content) {
  return el("section", { key: title, class: "highlight" }, el("h3", null, title), ...content);
}

/**
 * @param {PlaySummary} play
 * @param {Recap} recap
 */
export function saveButton(play, recap) {
  const onclick = () =>
    import("./picture.js")
      .then(({ savePicture }) => savePicture(play, recap))
      .catch((error) => toast(`The picture could not be made. ${causeOf(error)}`));
  return el("button", { key: "save", onclick }, glyph("camera"), "Save as a picture");
}
