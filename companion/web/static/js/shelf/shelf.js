/** With no game in play: the last rolls, the games to choose from, and those to resume or look back on. */

import { get, link } from "../api.js";
import { linkButton } from "../controls.js";
import { el } from "../dom.js";
import { glyph, glyphButton } from "../glyphs.js";
import { act } from "../play/act.js";
import { drawCall } from "../play/call.js";
import { openCorrection, openKeypad } from "../play/keypad.js";
import { drawRolls } from "../play/log.js";
import { drawOffer } from "../play/offers.js";
import { verdict } from "../play/scores.js";
import { redraw, session } from "../play/session.js";
import { toast } from "../toast.js";
import { cover } from "../view/art.js";
import { drawAbout, when } from "./about.js";
import { openSetup } from "./setup.js";

/** @import { Game, PlaySummary, Screen } from "../types.js" */

const PLAYS_AT_FIRST = 4;

const GROUPS = [
  { id: "own", title: "Your own", about: "The games that you made or installed." },
  { id: "well-known", title: "Well-known games", about: "Bring only dice. The score keeps itself." },
  {
    id: "double-dice",
    title: "Made for double dice",
    about: "Board games that you play on the screen, or on a board that you print.",
  },
  { id: "helpers", title: "Helpers", about: "For a game on your table that is not here, and for the classroom." },
];

/** @type {PlaySummary[]} */
let plays = [];
/** @type {string[]} */
let names = [];

/** @param {string} table */
export async function refreshShelf(table) {
  /** @type {[PlaySummary[], string[]]} */
  const [all, known] = await Promise.all([get("/api/plays"), get("/api/names")]).catch(() => [plays, names]);
  [plays, names] = [all.filter((play) => play.table === table), known];
  redraw();
}

/** @param {Screen} screen */
export function drawShelf(screen) {
  const unfinished = plays.filter((play) => !play.result && !play.discarded);
  const discarded = plays.filter((play) => play.discarded);
  const finished = plays.filter((play) => play.result);
  const typing = el("button", { onclick: () => openKeypad() }, glyph("keypad"), "Type a roll");
  return el(
    "main",
    { key: "shelf", class: "page shelf" },
    el("div", { class: "free-play" }, drawCall(screen, openCorrection), typing),
    drawOffer(screen.offers),
    screen.rolls.length > 1 && drawRolls(screen.rolls),
    playList("Go on with a game", unfinished),
    el("h1", { key: "title" }, "Choose a game"),
    drawGroups(),
    playList("Look back", finished),
    discarded.length > 0 &&
      el(
        "details",
        { key: "discarded" },
        el("summary", null, `Removed games (${discarded.length})`),
        el("ul", { class: "grid plain" }, discarded.map(playCard)),
      ),
    finished.length > 0 && linkButton(link("/standings"), glyph("trophy"), "Standings and records"),
  );
}

function drawGroups() {
  const sorted = [...session.games].sort((one, other) => one.place - other.place);
  const all = GROUPS.map((group) => ({ ...group, games: sorted.filter((game) => game.group === group.id) }));
  const groups = all.filter(({ games }) => games.length > 0);
  const jumps = groups.map(({ id, title, games }) =>
    el(
      "button",
      { key: id, onclick: () => document.getElementById(`group-${id}`)?.scrollIntoView() },
      title,
      el("span", { class: "muted" }, games.length),
    ),
  );
  const sections = groups.map(({ id, title, about, games }) =>
    el(
      "section",
      { key: id, id: `group-${id}`, class: "game-group" },
      el("h2", null, title),
      el("p", { class: "muted" }, about, games.map(whereToStart)),
      el("div", { class: "games" }, games.map(gameCard)),
    ),
  );
  return [el("nav", { key: "groups", class: "row", "aria-label": "Kinds of game" }, jumps), sections];
}

/** @param {Game} game */
function whereToStart({ title, start_here }) {
  return start_here && [" New here? Start with ", el("b", null, title), `: ${start_here}.`];
}

/** @param {Game} game */
function gameCard(game) {
  return el(
    "button",
    { key: game.id, class: "game card", "data-game": game.id, onclick: () => openSetup(game, names) },
    cover(game.id, game.colour),
    el(
      "span",
      { class: "game-title" },
      game.title,
      " ",
      game.start_here && el("span", { class: "chip good" }, "Start here"),
    ),
    el("span", { class: "game-blurb" }, game.blurb),
    drawAbout(game),
  );
}

/**
 * @param {string} title
 * @param {PlaySummary[]} listed
 */
function playList(title, listed) {
  const [first, rest] = [listed.slice(0, PLAYS_AT_FIRST), listed.slice(PLAYS_AT_FIRST)];
  return (
    first.length > 0 &&
    el(
      "section",
      { key: title, class: "stack" },
      el("h2", null, title),
      el("ul", { class: "grid plain" }, first.map(playCard)),
      rest.length > 0 &&
        el(
          "details",
          null,
          el("summary", null, `${rest.length} more`),
          el("ul", { class: "grid plain" }, rest.map(playCard)),
        ),
    )
  );
}

/**
 * With the scores, so that two games of one title can be told apart.
 * @param {PlaySummary} play
 */
function standing({ players, scores }) {
  return players.map((name, seat) => `${name} ${scores[seat]?.total ?? ""}`.trim()).join(", ");
}

/** @param {PlaySummary} play */
async function discard(play) {
  if (!(await act("discard", { play: play.id }))) return;
  toast("It is now under “Removed games”, at the foot of this page.");
  await refreshShelf(play.table);
}

/** @param {PlaySummary} play */
function playCard(play) {
  const game = session.games.find(({ id }) => id === play.game);
  const way = game?.full && game.dice_only && (play.dice_only ? "Dice only. " : "Full game. ");
  const [begun, played] = [when(play.started), when(play.updated)];
  return el(
    "li",
    { key: play.id, class: "card row saved-game" },
    game && cover(game.id, game.colour),
    el(
      "div",
      { class: "grow" },
      el("b", null, play.title),
      el("p", null, play.result ? verdict(play.players, play.result) : standing(play)),
      el(
        "p",
        { class: "muted small" },
        way,
        play.result || begun === played ? played : `Begun ${begun}, last played ${played}`,
      ),
    ),
    play.result
      ? linkButton(link("/play", { id: play.id }), "Open")
      : el("button", { class: "primary", onclick: () => act("resume", { play: play.id }) }, "Resume"),
    !play.result &&
      !play.discarded &&
      glyphButton("close", `Remove ${play.title}, begun ${begun}`, () => discard(play)),
  );
}
