/** /stats: what the log shows about each die, and about each player's luck. */

import { causeOf, get, link, query } from "../api.js";
import { columnHeads } from "../controls.js";
import { byId, counted, el, patch } from "../dom.js";
import { mountHeader } from "../header.js";
import { filters, mountFilters } from "./filters.js";
import { facePlot, luckPlot, pairMap } from "./plots.js";

/**
 * @typedef {{ found: boolean, text?: string, figures?: string }} Verdict
 * @typedef {Verdict & { faces: import("./plots.js").Face[], order: Verdict | null }} Faces
 * @typedef {{ name: string, rolls: number, pooled: boolean, note: string | null, outer: Faces | null,
 *   inner: Faces | null, pairs: (Verdict & { counts: number[][], matches: Verdict }) | null }} TestedDie
 * @typedef {{ name: string, rolls: number, average: number, expected: number, z: number, matches: number,
 *   expected_matches: number }} Luck
 * @typedef {{ rolls: number, summary: string, method: string, findings: { text: string }[], left_out: Record<string, number>,
 *   dice: TestedDie[], players: Luck[] }} Report
 */

const MOST_DICE_SHOWN = 60;
const HOW_TO_READ =
  "Each bar is a face's share of the rolls, and its whisker covers every chance that the rolls have not ruled out. " +
  "The dashed line is what even dice would give. The chance of a false alarm is at most 5%, over all these dice " +
  "together. A camera that misreads one face looks like a biased die.";

let latestRequest = 0;
let isFinished = query.get("finished") === "true";

/** @param {string} method */
function drawMode(method = "") {
  /**
   * @param {string} label
   * @param {boolean} finished
   */
  const mode = (label, finished) => {
    const onclick = () => {
      isFinished = finished;
      history.replaceState(null, "", link(location.pathname, { ...filters, finished: finished ? "true" : null }));
      drawMode();
      load();
    };
    return el("button", { "aria-pressed": finished === isFinished, onclick }, label);
  };
  patch(
    byId("mode"),
    el(
      "div",
      { class: "row", role: "group", "aria-label": "Tests" },
      mode("Still rolling", false),
      mode("Finished experiment", true),
    ),
    el("p", { class: "muted small" }, method),
  );
}

async function load() {
  const request = ++latestRequest;
  try {
    /** @type {Report} */
    const report = await get(link("/api/stats", { ...filters, finished: String(isFinished) }));
    if (request === latestRequest) draw(report);
  } catch (error) {
    patch(byId("status"), el("p", { class: "notice bad" }, causeOf(error)));
  }
}

/** @param {Report} report */
function draw({ rolls, summary, method, findings, left_out, dice, players }) {
  drawMode(method);
  const leftOut = Object.entries(left_out)
    .filter(([, count]) => count > 0)
    .map(([why, count]) => `${count.toLocaleString()} ${why.replaceAll("_", " ")}`);
  patch(
    byId("status"),
    el(
      "div",
      { class: ["notice stack", findings.length > 0 && "warn"] },
      el("h2", null, summary),
      findings.map(({ text }) => el("p", null, text)),
      el(
        "p",
        { class: "small" },
        `${counted(rolls, "roll")} counted.`,
        leftOut.length > 0 && ` Left out: ${leftOut.join(", ")}.`,
      ),
    ),
  );
  const mostThrown = [...dice].sort((first, second) => second.rolls - first.rolls).slice(0, MOST_DICE_SHOWN);
  patch(
    byId("report"),
    mostThrown.map(drawTestedDie),
    dice.length > MOST_DICE_SHOWN && el("p", null, "These are the dice thrown most. Filter by die to see another."),
    players.length > 0 && drawLuck(players),
    dice.length > 0 && el("p", { class: "muted small" }, HOW_TO_READ),
  );
}

/**
 * @param {string} title
 * @param {Element} plot
 * @param {Verdict} verdict
 * @param {Verdict | null} second another test of the same rolls
 */
function figure(title, plot, verdict, second) {
  const said = [verdict, second].map((test) => [
    test?.text && el("p", { class: ["small", (test.found || (second?.found && !second.text)) && "found"] }, test.text),
    test?.figures && el("p", { class: "muted small" }, test.figures),
  ]);
  return el("div", { class: "stack" }, el("h3", null, title), plot, said);
}

/** @param {TestedDie} die */
function drawTestedDie({ name, rolls, pooled, note, outer, inner, pairs }) {
  return el(
    "section",
    { class: "card stack" },
    el(
      "div",
      { class: "row" },
      el("h2", null, name),
      el("span", { class: "chip" }, counted(rolls, "roll")),
      pooled && el("span", { class: "chip warn" }, "pooled"),
    ),
    note && el("p", { class: "muted small" }, note),
    el(
      "div",
      { class: "plots" },
      outer && figure(inner ? "Outer die" : "Faces", facePlot(outer), outer, outer.order),
      inner && figure("Inner die", facePlot(inner), inner, inner.order),
      pairs && figure("Does the inner follow the outer?", pairMap(pairs.counts), pairs, pairs.matches),
    ),
  );
}

/** @param {Luck[]} players */
function drawLuck(players) {
  const headings = columnHeads(["Player", "Luck", "Rolls", "Average face", "Matches"]);
  /** @param {string} text */
  const usual = (text) => el("span", { class: "muted small" }, ` (usually ${text})`);
  const rows = players.map(({ name, rolls, average, expected, z, matches, expected_matches }) =>
    el(
      "tr",
      null,
      el("th", { scope: "row", dir: "auto" }, name),
      el("td", null, luckPlot(z), " ", z > 2 ? "rolls high" : z < -2 ? "rolls low" : "ordinary"),
      el("td", null, rolls.toLocaleString()),
      el("td", null, average.toFixed(2), usual(expected.toFixed(2))),
      el("td", null, expected_matches > 0 && [matches, usual(expected_matches.toFixed(0))]),
    ),
  );
  return el(
    "section",
    { class: "card stack" },
    el("h2", null, "Luck"),
    el("p", { class: "muted small" }, "For fun, not a test: one player in twenty falls outside the band by chance."),
    el(
      "div",
      { class: "luck", tabindex: 0, role: "group", "aria-label": "Luck by player" },
      el("table", null, el("tr", null, headings), rows),
    ),
  );
}

mountHeader();
drawMode();
mountFilters(load);
load();
document.addEventListener("visibilitychange", () => document.hidden || load());
