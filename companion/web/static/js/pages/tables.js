/** /tables: every table that this companion keeps. */

import { get, link } from "../api.js";
import { linkButton } from "../controls.js";
import { el } from "../dom.js";
import { when } from "../shelf/about.js";
import { showPage } from "./page.js";

/** @typedef {{ name: string, title: string | null, players: string[] | null, turn: string | null, awaiting: string | null, rolls_at: string | null }} Table */

const REFRESH_MS = 4000;

/**
 * @param {Table} table
 * @param {string | undefined} key the phones', since a streaming program has no cookie of this browser's
 */
function tableCard({ name, title, players, turn, awaiting, rolls_at }, key) {
  return el(
    "li",
    { key: name, class: "card stack" },
    el("h2", null, name),
    el(
      "div",
      { class: "grow" },
      el("b", null, title ?? "Free play"),
      el("p", null, players?.join(", ")),
      el("p", null, turn && `${turn}'s turn. `, awaiting),
      el("p", { class: "muted small" }, rolls_at ? `Last roll: ${when(rolls_at)}` : "No roll yet"),
    ),
    el(
      "div",
      { class: "row" },
      el("a", { class: "button primary", href: link("/", { table: name }) }, "Open"),
      linkButton(link("/overlay", { table: name, key }), "Overlay"),
    ),
  );
}

async function build() {
  /** @type {[Table[], { key?: string }]} */
  const [tables, { key }] = await Promise.all([get("/api/tables"), get("/api/network")]);
  const field = el("input", { name: "table", required: true, autocomplete: "off", autocapitalize: "none" });
  return el(
    "main",
    { class: "page" },
    el("h1", null, "Tables"),
    el("p", null, "Each table has its own game, screen and dice. A table also appears here with its first roll."),
    el(
      "ul",
      { class: "grid plain" },
      tables.map((table) => tableCard(table, key)),
    ),
    el(
      "form",
      { class: "row", action: "/" },
      el("label", { class: "row" }, "Another table's name", field),
      el("button", null, "Open it"),
    ),
  );
}

await showPage(build);
setInterval(() => document.hidden || showPage(build), REFRESH_MS);
