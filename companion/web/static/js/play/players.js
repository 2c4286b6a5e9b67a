/** Each player's name, score and things. */

import { openDialog } from "../dialog.js";
import { el } from "../dom.js";
import { glyph, glyphButton } from "../glyphs.js";
import { drawPanel } from "../view/cards.js";
import { seatColour, seatMark } from "../view/seats.js";
import { drawChips, drawPoints, givingTheTurn } from "./chips.js";
import { playsHere } from "./curtain.js";
import { enteredFacts } from "./facts.js";
import { scoreTable } from "./scores.js";
import { currentScreen, lookAs } from "./session.js";

/** @import { Look, Play, Player, Question, Screen } from "../types.js" */

/**
 * @param {Screen} screen
 * @param {Play} play
 * @param {Look} look
 * @param {Question | undefined} question
 */
export function drawPlayers(screen, play, look, question) {
  const players = play.players.map((player, seat) => {
    const isActive = !play.result && (play.active === null ? player.awaited : seat === play.active);
    const mayLook = play.has_secrets && !play.result && screen.seat !== seat && playsHere(play, seat);
    const total = player.score.total ?? "?";
    const score = {
      class: "score",
      "aria-label": `${player.name}'s score: ${total}. Show the breakdown`,
      onclick: openScores,
    };
    const onclick = givingTheTurn(question, play, seat);
    const name = { class: "player-name", dir: "auto" };
    return el(
      "section",
      {
        key: seat,
        class: ["player", isActive && "active", seat === screen.seat && "own"],
        style: { "--owner": seatColour(seat) },
        "aria-label": player.name,
      },
      el(
        "div",
        { class: "player-head" },
        seatMark(seat),
        el(
          "div",
          { class: "player-title" },
          onclick
            ? el("button", { ...name, onclick, "aria-label": `Give ${player.name} the turn` }, player.name)
            : el("b", name, player.name),
          standing(play, player, seat),
        ),
        mayLook && glyphButton("eye", `Show ${player.name}'s secrets`, () => lookAs(seat), { "data-hand": seat }),
        el("button", score, total),
      ),
      play.view.panels.filter((panel) => panel.seat === seat).map((panel) => drawPanel(panel, look)),
      drawChips(question, play.game, seat, look.names),
      drawPoints(question, player.name),
    );
  });
  return el(
    "div",
    { class: "players", "data-fit": "0.55", role: "group", "aria-label": "Players", tabindex: 0 },
    players,
  );
}

/**
 * @param {Play} play
 * @param {Player} player
 * @param {number} seat
 */
function standing(play, player, seat) {
  return [
    play.result?.winners.includes(seat) && el("span", { class: "chip good" }, glyph("trophy"), "won"),
    !play.result && seat === play.active && el("span", { class: "chip turn" }, "turn"),
    player.sits_out && el("span", { class: "chip" }, "sits out"),
    player.bot && el("span", { class: "chip" }, glyph("bot"), player.easy ? "easy bot" : "bot"),
    player.phone === "here" && el("span", { class: "chip", role: "img", "aria-label": "on a phone" }, glyph("phone")),
    player.phone === "away" && el("span", { class: "chip warn" }, glyph("phone"), "away"),
    player.answered && el("span", { class: "chip good" }, glyph("check"), "ready"),
  ];
}

export function openScores() {
  const facts = enteredFacts();
  openDialog("Scores", () => {
    const { play } = currentScreen();
    if (!play) return null;
    const names = play.players.map(({ name }) => name);
    const scores = play.players.map(({ score }) => score);
    return [scoreTable(names, scores, play.result), facts.draw()];
  });
}
