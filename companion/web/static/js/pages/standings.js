/** /standings: each player's games, wins and streaks across evenings, and each game's best scores. */

import { get, link, query } from "../api.js";
import { columnHeads, labelled, select } from "../controls.js";
import { counted, el, typed } from "../dom.js";
import { glyph } from "../glyphs.js";
import { showPage } from "./page.js";

/** @import { GameRecords, StandingPlayer, Standings } from "../recap/types.js" */

const DAWN_HOURS = 5;
const ROWS_AT_FIRST = { players: 50, records: 5 };
const PERIODS = { "": "All time", evening: "This evening", month: "This month", year: "This year" };

/** They live in the address, so that a view can be bookmarked.
 * @type {Record<string, string | null>} */
const chosen = { period: query.get("period"), game: query.get("game"), player: query.get("player") };
/** @type {Map<string, string>} */
const titles = new Map();
/** @type {Set<string>} */
const unfolded = new Set();
/** @type {Promise<Standings>} */
let latest;

function since() {
  const evening = new Date(Date.now() - DAWN_HOURS * 3600_000);
  const [year, month, day] = [evening.getFullYear(), evening.getMonth(), evening.getDate()];
  /** @type {Map<string | null, [number, number]>} */
  const starts = new Map([
    ["evening", [month, day]],
    ["month", [month, 1]],
    ["year", [0, 1]],
  ]);
  const start = starts.get(chosen.period);
  return start && new Date(year, ...start, DAWN_HOURS).toISOString();
}

/** @param {Record<string, string | null>} changes */
function choose(changes) {
  Object.assign(chosen, changes);
  history.replaceState(null, "", link("/standings", chosen));
  const asked = get(link("/api/standings", { game: chosen.game, player: chosen.player, since: since() }));
  latest = asked;
  Promise.allSettled([asked]).then(() => (asked === latest ? showPage(build) : undefined));
}

/**
 * @param {string} name
 * @param {string} label
 * @param {[string, string][]} choices
 */
function filter(name, label, choices) {
  const onchange = (/** @type {Event} */ event) => choose({ [name]: typed(event) || null });
  return labelled(label, select({ value: chosen[name] ?? "", onchange }, choices));
}

/** @param {{ name: string, bot: boolean }} player */
function who({ name, bot }) {
  const onclick = () => choose({ player: name });
  const button = el("button", { class: "quiet", title: "Show only this player", onclick }, el("bdi", null, name));
  return el(
    "th",
    { scope: "row" },
    el("span", { class: "named" }, button, bot && el("span", { class: "chip" }, "bot")),
  );
}

/**
 * @param {string} title
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 * @param {number} most shown before the rest is asked for
 */
function table(title, headings, rows, most) {
  const shown = unfolded.has(title) ? rows : rows.slice(0, most);
  const onclick = () => unfolded.add(title) && showPage(build);
  return [
    el(
      "div",
      { class: "standing", role: "group", "aria-label": title, tabindex: 0 },
      el("table", null, el("thead", null, el("tr", null, columnHeads(headings))), el("tbody", null, shown)),
    ),
    shown.length < rows.length && el("button", { class: "quiet", onclick }, `Show all ${rows.length}`),
  ];
}

/**
 * @param {string} title
 * @param {StandingPlayer[]} players
 */
function drawPlayers(title, players) {
  /** @param {import("../dom.js").Child} main
   * @param {(string | false)[]} notes */
  const cell = (main, ...notes) =>
    el(
      "td",
      null,
      main,
      notes.map((note) => note && el("small", null, note)),
    );
  const rows = players.map((player) => {
    const { played, won, shared, alone, unfinished, streak, longest_streak, evenings, last_played } = player;
    return el(
      "tr",
      null,
      who(player),
      cell(el("b", null, won), played > 0 && `${Math.round((100 * won) / played)}%`, shared > 0 && `${shared} shared`),
      cell(played, alone > 0 && `+${alone} alone`, unfinished > 0 && `+${unfinished} unfinished`),
      cell(streak, longest_streak > streak && `best ${longest_streak}`),
      cell(evenings, `last ${day(last_played)}`),
    );
  });
  return (
    players.length > 0 &&
    el(
      "section",
      { key: title, class: "card stack" },
      el("h2", null, title),
      table(title, ["Player", "Won", "Played", "Wins in a row", "Evenings"], rows, ROWS_AT_FIRST.players),
    )
  );
}

/** @param {string} moment */
function day(moment) {
  return new Date(moment).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** @param {GameRecords} records */
function drawRecords({ game, title, lowest_wins, played, players }) {
  const name = lowest_wins ? `${title}, fewest points` : title;
  const rows = players.map((entry, place) => {
    const { best, won, played } = entry;
    const isRecord = place === 0 && !entry.bot && !chosen.player;
    const score =
      best && el("a", { href: link("/play", { id: best.play }), title: day(best.at) }, best.score.toLocaleString());
    return el(
      "tr",
      null,
      who(entry),
      el("td", null, played ? `${won} of ${played}` : "–"),
      el("td", null, best && isRecord && glyph("trophy"), score ?? "–"),
    );
  });
  return el(
    "li",
    { key: `${game} ${lowest_wins}`, class: "card stack" },
    el("div", null, el("h3", null, name), !chosen.player && el("p", { class: "muted small" }, counted(played, "game"))),
    table(name, ["Player", "Won", "Best score"], rows, ROWS_AT_FIRST.records),
  );
}

async function build() {
  const { players, games } = await latest;
  for (const { game, title } of games) titles.set(game, title);
  if (chosen.game && !titles.has(chosen.game)) titles.set(chosen.game, chosen.game);
  const byTitle = [...titles].sort(([, one], [, other]) => one.localeCompare(other));
  const isFiltered = Object.values(chosen).some(Boolean);
  return el(
    "main",
    { class: "page" },
    el("h1", null, "Standings"),
    el(
      "div",
      { class: "row standings-filters" },
      filter("period", "When", Object.entries(PERIODS)),
      filter("game", "Game", [["", "All games"], ...byTitle]),
      chosen.player && el("button", { onclick: () => choose({ player: null }) }, "Show all players"),
    ),
    !players.length &&
      el(
        "p",
        { class: "notice", role: "status" },
        isFiltered ? "No game fits these choices." : "Finish a game, and its players appear here.",
      ),
    drawPlayers(
      "Players",
      players.filter(({ bot }) => !bot),
    ),
    games.length > 0 && [el("h2", null, "Records"), el("ul", { class: "grid plain records" }, games.map(drawRecords))],
    drawPlayers(
      "Bots",
      players.filter(({ bot }) => bot),
    ),
  );
}

choose({});
