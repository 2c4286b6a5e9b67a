/** /history: the log, newest first, with its exports and import. */

import { causeOf, get, link } from "../api.js";
import { drawDice } from "../dice.js";
import { byId, el, patch } from "../dom.js";
import { mountHeader } from "../header.js";
import { dieName, filters, isFiltered, mountFilters, titleOf } from "./filters.js";
import { drawImports } from "./imports.js";

/** @import { Die } from "../types.js" */

/**
 * @typedef {{ seq: number, id: string, at: string, table: string, source: string, player: string | null, game: string | null,
 *   status: string, simulated: boolean, dice: Die[], text: string, reading_text: string | null,
 *   imported: number | null }} Logged
 */

/** @type {Record<string, string | undefined>} */
const MARKS = { voided: "voided", unsure: "not confirmed", undone: "undone", dismissed: "dismissed", late: "late" };
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** @type {{ rolls: Logged[], more: boolean } | null} */
let shown = null;
let latestRequest = 0;

/** @param {Logged[]} earlier the pages that stay above this one */
async function load(earlier = []) {
  const request = ++latestRequest;
  drawActions();
  try {
    const page = await get(link("/api/history", { ...filters, before: earlier.at(-1)?.seq }));
    if (request !== latestRequest) return;
    shown = { rolls: [...earlier, ...page.rolls], more: page.more };
    const none = isFiltered() ? "No roll fits these filters." : "No rolls yet. Throw some dice, or import a file.";
    patch(byId("status"), shown.rolls.length === 0 && el("p", { class: "notice" }, none));
    draw();
  } catch (error) {
    patch(byId("status"), el("p", { class: "notice bad" }, causeOf(error)));
  }
}

/** Fetches the page that begins with this roll, and leaves the rest of the list where it is.
 * @param {Logged} roll */
async function loadAgain(roll) {
  const before = shown?.rolls[shown.rolls.findIndex(({ seq }) => seq === roll.seq) - 1]?.seq;
  /** @type {{ rolls: Logged[] }} */
  const page = await get(link("/api/history", { ...filters, before })).catch(() => ({ rolls: [] }));
  if (!shown || !page.rolls.some(({ seq }) => seq === roll.seq)) return load();
  shown.rolls = shown.rolls.map((old) => page.rolls.find(({ seq }) => seq === old.seq) ?? old);
  return draw();
}

function drawActions() {
  /**
   * @param {string} format
   * @param {string} label
   */
  const exporting = (format, label) =>
    el("a", { class: "button", download: true, href: link("/api/history/export", { ...filters, format }) }, label);
  const onclick = async () => (await import("./importing.js")).openImport(refresh);
  const importing = el("button", { onclick }, "Import");
  patch(byId("actions"), exporting("csv", "Export CSV"), exporting("jsonl", "Export JSON Lines"), importing);
}

/**
 * @param {Logged} roll
 * @param {Intl.DateTimeFormat} format
 */
function when(roll, format) {
  const moment = new Date(roll.at);
  return Number.isNaN(moment.getTime()) ? "" : format.format(moment);
}

function draw() {
  if (!shown) return;
  const { rolls, more } = shown;
  /** @type {{ title: string, rolls: Logged[] }[]} */
  const days = [];
  for (const roll of rolls) {
    const title = when(roll, DAY) || "Undated";
    if (days.at(-1)?.title !== title) days.push({ title, rolls: [] });
    days.at(-1)?.rolls.push(roll);
  }
  patch(
    byId("rolls"),
    days.map((day) => [el("h2", null, day.title), el("ul", { class: "card plain throws" }, day.rolls.map(drawRoll))]),
    more && el("button", { onclick: () => load(rolls) }, "Show older rolls"),
  );
}

/** @param {Logged} roll */
function drawRoll(roll) {
  const marks = [
    MARKS[roll.status],
    roll.simulated && "simulated",
    roll.dice.some((die) => die.set_by_hand) && "set by hand",
  ];
  const names = new Set(roll.dice.map((die) => (die.die_id ? dieName(die.die_id) : die.colour)));
  const origin = [
    roll.game && titleOf(roll.game),
    ...names,
    roll.imported && roll.source === "import" ? `import ${roll.imported}` : roll.source,
    roll.table !== "main" && `table ${roll.table}`,
  ];
  const onclick = async () => (await import("./correcting.js")).openCorrection(roll, () => loadAgain(roll));
  return el(
    "li",
    { key: roll.seq, class: [roll.status === "voided" && "voided"] },
    el("span", { class: "muted small" }, when(roll, TIME)),
    el(
      "span",
      { class: "row" },
      drawDice(roll.dice),
      el("b", null, roll.text),
      roll.reading_text && el("span", { class: "chip warn" }, `corrected from ${roll.reading_text}`),
      marks.map((mark) => mark && el("span", { class: "chip" }, mark)),
    ),
    el(
      "span",
      null,
      roll.player && [el("bdi", null, roll.player), " · "],
      el("span", { class: "muted small" }, origin.filter(Boolean).join(" · ")),
    ),
    el("button", { class: "quiet", "aria-label": `Correct ${roll.text}`, onclick }, "Correct"),
  );
}

async function refresh() {
  load();
  await mountFilters(() => load());
  drawImports(refresh);
  draw();
}

mountHeader();
refresh();
