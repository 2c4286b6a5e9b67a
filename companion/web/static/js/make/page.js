/** /make: a form that writes a game file, and shows its odds and mistakes as one types. */

import { causeOf, get, link, post, request } from "../api.js";
import { confirmed } from "../dialog.js";
import { byId, el, patch } from "../dom.js";
import { mountHeader } from "../header.js";
import { recall, remember } from "../prefs.js";
import { toast } from "../toast.js";
import { drawFields } from "./form.js";

/** @import { Checked, Draft } from "./form.js" */

/**
 * @typedef {Record<string, any>} Fields a file's settings
 * @typedef {{ id: string, title: string, example: boolean, mistake: string | null, fields: Fields | null }} Shelved
 */

const CHECK_AFTER_MS = 250;
const FIRST_FIELDS = {
  title: "My game",
  dice: "double_d6",
  trigger: [{ title: "Match", match: "true", say: "A match! {player} scores {sum}.", score: "sum" }],
  end: { score: "50" },
};

/** The work in hand, which outlives a reload. `id` is that of the saved game which it replaces. */
let work = recall("making", { draft: draftOf(FIRST_FIELDS), id: /** @type {string | null} */ (null), isSaved: true });
/** @type {Checked} */
let checked = { text: "", odds: [], mistake: null, place: [] };
/** @type {string | null} */
let savedAs = null;
let timer = 0;
let latestRequest = 0;

/**
 * @param {Fields} fields
 * @returns {Draft}
 */
function draftOf(fields) {
  const { trigger = [], end = {}, ...game } = structuredClone(fields);
  return { game, triggers: trigger, end };
}

function body() {
  const { game, triggers, end } = work.draft;
  return { id: work.id, fields: { format: 1, ...game, trigger: triggers, end } };
}

async function check() {
  const request = ++latestRequest;
  const unchecked = (/** @type {unknown} */ error) => ({ ...checked, mistake: causeOf(error) });
  const answer = await post("/api/own-games/check", body()).catch(unchecked);
  if (request !== latestRequest) return;
  checked = answer;
  draw();
}

function changed() {
  [work.isSaved, savedAs] = [false, null];
  remember("making", work);
  draw();
  clearTimeout(timer);
  timer = setTimeout(check, CHECK_AFTER_MS);
}

/**
 * @param {Fields} fields
 * @param {string | null} id
 */
async function open(fields, id) {
  if (!work.isSaved && !(await confirmed("Leave this game?", "Its changes are not saved.", "Leave it"))) return;
  [work, savedAs] = [{ draft: draftOf(fields), id, isSaved: true }, null];
  remember("making", work);
  await check();
}

/** @param {Event} event */
async function openFile(event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  try {
    await open(await (await request("/api/own-games/open", { method: "POST", body: input.files?.[0] })).json(), null);
  } catch (error) {
    toast(causeOf(error));
  }
  input.value = "";
}

async function save() {
  try {
    const { id, path } = await post("/api/own-games", body());
    [work.id, work.isSaved, savedAs] = [id, true, path];
    remember("making", work);
    draw();
    await drawShelf();
  } catch (error) {
    toast(causeOf(error));
  }
}

async function remove() {
  const explanation = "Games in progress go on. The file is kept in its folder, with .bak after its name.";
  if (!(await confirmed("Take this game off the shelf?", explanation, "Take it off"))) return;
  await post("/api/own-games/remove", { id: work.id }).catch((error) => toast(causeOf(error)));
  work.id = null;
  changed();
  await drawShelf();
}

function download() {
  const href = URL.createObjectURL(new Blob([checked.text], { type: "application/toml" }));
  el("a", { href, download: `${work.id ?? work.draft.game.title}.toml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function drawShelf() {
  /** @type {Shelved[]} */
  const games = await get("/api/own-games").catch(() => []);
  const buttons = games.map(
    ({ id, title, example, fields }) =>
      fields && el("button", { onclick: () => open(fields, example ? null : id) }, example ? title : `Edit ${title}`),
  );
  const file = el("input", { type: "file", accept: ".toml", class: "visually-hidden", onchange: openFile });
  patch(
    byId("shelf"),
    el(
      "div",
      { class: "row" },
      "Start from",
      el("button", { onclick: () => open(FIRST_FIELDS, null) }, "A new game"),
      buttons,
      el("label", { class: "button opening" }, "A file…", file),
    ),
    games.map(({ mistake }) => mistake && el("p", { class: "notice warn" }, mistake)),
  );
}

function draw() {
  const saved = [`Saved as ${savedAs}. `, el("a", { href: link("/") }, "Play it at the table.")];
  patch(
    byId("maker"),
    drawFields(work.draft, { checked, changed }),
    el(
      "section",
      { class: "card stack preview" },
      el("h2", null, "The file"),
      el("pre", { tabindex: 0, role: "group", "aria-label": "The file's text" }, checked.text),
      el(
        "div",
        { id: "mistake", role: "status" },
        checked.mistake
          ? el("p", { class: "notice bad" }, checked.mistake)
          : savedAs && el("p", { class: "notice" }, saved),
      ),
      el(
        "div",
        { class: "row" },
        el("button", { type: "button", class: "primary", onclick: save }, "Save to the shelf"),
        el("button", { type: "button", onclick: download }, "Download"),
        work.id && el("button", { type: "button", class: "danger", onclick: remove }, "Remove"),
      ),
    ),
  );
}

byId("maker").onsubmit = (event) => event.preventDefault();
mountHeader();
draw();
check();
drawShelf();
