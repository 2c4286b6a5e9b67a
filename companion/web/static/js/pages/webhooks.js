/** /webhooks: where events are sent, and how each receiver is doing. */

import { causeOf, get, post } from "../api.js";
import { labelled, select, submitted, tick } from "../controls.js";
import { confirmed } from "../dialog.js";
import { el } from "../dom.js";
import { when } from "../shelf/about.js";
import { toast } from "../toast.js";
import { showPage } from "./page.js";

/**
 * @typedef {object} Webhook
 * @property {string} id
 * @property {string} host
 * @property {"json" | "discord"} form
 * @property {string[]} types
 * @property {string | null} table
 * @property {boolean} saved false if a flag set it
 * @property {keyof typeof STATUSES} status
 * @property {string | null} trouble
 * @property {string | null} last_sent
 * @property {number} sent
 * @property {number} waiting
 * @property {number} dropped
 *
 * @typedef {{ webhooks: Webhook[], types: string[], tables: string[], trouble: string | null }} Webhooks
 */

const REFRESH_MS = 1500;
const STATUSES = { new: "Nothing sent yet", working: "Working", failing: "In trouble", stopped: "Stopped" };
const FORMS = { "": "Tell from the address", discord: "Discord's: lines of text", json: "JSON, for programs" };
/** @type {Record<string, string>} */
const TYPES = {
  roll: "Rolls",
  correction: "Corrections",
  start: "A game's start",
  finish: "A game's end",
  turn: "Turns",
  score: "Scores",
  minigame: "Mini-games",
  players: "Changes of players",
};

/** @type {Webhooks | undefined} */
let state;
/** @type {string | null} */
let refusal = null;
/** The types that are left out of the webhook being added.
 * @type {Set<string>} */
const unticked = new Set();

/**
 * @param {Webhook} webhook
 * @param {"choose" | "test" | "remove"} what
 * @param {object} [body]
 */
async function act({ id }, what, body) {
  await post(`/api/webhooks/${id}/${what}`, body).catch((error) => toast(causeOf(error)));
  await showPage(build);
}

/**
 * @param {string[]} all
 * @param {string[]} chosen
 * @param {((type: string) => void) | null} toggle
 */
function drawTypes(all, chosen, toggle) {
  const boxes = all.map((type) => tick(TYPES[type] ?? type, chosen.includes(type), () => toggle?.(type)));
  const columns = { display: "grid", "grid-template-columns": "repeat(auto-fill, minmax(9.5rem, 1fr))" };
  return el(
    "fieldset",
    { disabled: !toggle },
    el("legend", null, "What to send"),
    el("div", { style: columns }, boxes),
  );
}

/**
 * @param {Webhook} webhook
 * @param {string[]} all
 */
function drawWebhook(webhook, all) {
  const { id, host, form, types, table, saved, status, trouble, last_sent, sent, waiting, dropped } = webhook;
  /** @param {string} type */
  const toggle = (type) =>
    act(webhook, "choose", { types: all.filter((each) => types.includes(each) !== (each === type)) });
  const remove = async () => {
    const warning = el("p", null, "To add it again, you will need its address.");
    if (await confirmed(`Remove the webhook to ${host}?`, warning, "Remove")) await act(webhook, "remove");
  };
  const about = [form === "discord" ? "Discord's form" : "JSON", table ? `table ${table}` : "every table"];
  const counts = [`${sent} sent`, waiting && `${waiting} waiting`, dropped && `${dropped} dropped`].filter(Boolean);
  return el(
    "li",
    { key: id, class: "card stack" },
    el(
      "div",
      { class: "row" },
      el("h2", { class: "grow" }, host),
      el("span", { class: ["chip", status === "working" && "good"] }, STATUSES[status]),
    ),
    el("p", { class: "muted" }, about.join(", "), saved ? "." : ". A flag set it, so it cannot be changed here."),
    trouble && el("p", { key: "trouble", class: ["notice", status === "stopped" ? "bad" : "warn"] }, trouble),
    el("p", { key: "counts" }, counts.join(", "), ". ", last_sent && `Last sent: ${when(last_sent)}.`),
    drawTypes(all, types, saved ? toggle : null),
    el(
      "div",
      { key: "buttons", class: "row" },
      el("button", { onclick: () => act(webhook, "test") }, "Send a test"),
      saved && el("button", { onclick: remove }, "Remove"),
    ),
  );
}

/** @param {Webhooks} state */
function drawAdding({ types, tables }) {
  const chosen = () => types.filter((type) => !unticked.has(type));
  const add = submitted(async (field, fields) => {
    const [url, form, table] = [field("url"), field("form") || null, field("table") || null];
    try {
      await post("/api/webhooks", { url, form, table, types: chosen() });
      fields.reset();
      refusal = null;
    } catch (error) {
      refusal = causeOf(error);
    }
    await showPage(build);
  });
  const address = el("input", { name: "url", required: true, autocomplete: "off", spellcheck: "false" });
  return el(
    "form",
    { class: "card stack", onsubmit: add },
    el("h2", null, "Add a webhook"),
    el("p", null, "In Discord, open a channel's settings, choose Integrations, make a webhook and copy its URL."),
    labelled("Its address, which is not shown again", address),
    labelled("Form", select({ name: "form" }, Object.entries(FORMS))),
    tables.length > 1 &&
      labelled("Table", select({ name: "table" }, [["", "Every table"], ...tables.map((name) => [name, name])])),
    drawTypes(types, chosen(), (type) => unticked.delete(type) || unticked.add(type)),
    refusal && el("p", { key: "refusal", class: "notice bad", role: "alert" }, refusal),
    el("div", { class: "row" }, el("button", { class: "primary" }, "Add")),
  );
}

async function build() {
  let lost = null;
  try {
    state = await get("/api/webhooks");
  } catch (error) {
    // What was typed outlasts a moment without the server.
    if (!state) throw error;
    lost = causeOf(error);
  }
  const known = /** @type {Webhooks} */ (state);
  const trouble = lost ?? known.trouble;
  return el(
    "main",
    { class: "page narrow" },
    el("h1", null, "Webhooks"),
    el("p", null, "Send rolls, turns and scores to a Discord channel or to a program. Secrets are never sent."),
    trouble && el("p", { key: "trouble", class: "notice bad", role: "alert" }, trouble),
    el(
      "ul",
      { class: "stack plain" },
      known.webhooks.map((webhook) => drawWebhook(webhook, known.types)),
    ),
    drawAdding(known),
  );
}

await showPage(build);
setInterval(() => document.hidden || showPage(build), REFRESH_MS);
