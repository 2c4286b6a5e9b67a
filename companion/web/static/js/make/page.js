/** /make: a form that writes a game file, and shows its odds and mistakes as one types. */

import { causeOf, get, link, post, request } from "../api.js";
import { chosenWay, confirmed } from "../dialog.js";
import { byId, el, patch } from "../dom.js";
import { mountHeader } from "../header.js";
import { recall, remember } from "../prefs.js";
import { toast } from "../toast.js";
import { drawFields } from "./form.js";
import { COUNTER } from "./settings.js";

/** @import { Game } from "../types.js" */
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
const FIRST_WITH_CHOICES = {
  format: "2",
  title: "My game",
  dice: "2d6",
  throws: "any",
  turn: { pot: "0" },
  choice: [{ title: "Bank {pot}", points: "pot" }],
  trigger: [
    // biome-ignore lint/suspicious/noThenProperty: a setting of the file, and no function
    { title: "Seven", when: "sum == 7", say: "Seven! {player} loses {pot}.", then: "end turn", odds: "throw" },
    { title: "Into the pot", do: "pot += sum" },
  ],
  end: { score: "100" },
};
const OWNERS = Object.keys(COUNTER.owner.choices ?? {});

/**
 * The work in hand. It outlives a reload until it is saved. `from` is the shelf's game that it was opened as.
 * @type {{ draft: Draft, from?: { id: string, title: string } | null, isSaved: boolean }}
 */
let work = { draft: draftOf(FIRST_FIELDS), isSaved: true };
const left = recall("making", work);
// An earlier release kept a draft's triggers by themselves.
const { triggers: trigger, ...kept } = /** @type {Draft & { triggers?: Fields[] }} */ (left.draft);
if (!left.isSaved) work = { ...left, draft: trigger ? draftOf({ ...kept.game, trigger, end: kept.end }) : kept };
/** @type {Checked} */
const UNCHECKED = { text: "", odds: [], remarks: [], mistake: null, place: [] };
let checked = UNCHECKED;
/** @type {string | null} */
let savedAs = null;
let isSaving = false;
let timer = 0;
let latestRequest = 0;

/**
 * @param {Fields} fields
 * @returns {Draft}
 */
function draftOf(fields) {
  const { house_rule = [], choice = [], trigger = [], end = {}, ...game } = structuredClone(fields);
  const counters = [];
  for (const owner of OWNERS.filter((owner) => typeof game[owner] === "object")) {
    counters.push(...Object.entries(game[owner]).map(([name, value]) => ({ owner, name, value })));
    delete game[owner];
  }
  return { game, counters, lists: { house_rule, choice, trigger }, end };
}

function body() {
  const { game, counters, lists, end } = work.draft;
  /** @type {Record<string, Record<string, string>>} */
  const owned = {};
  for (const { owner, name, value } of counters.filter(({ name }) => name.trim())) {
    owned[owner] ??= Object.create(null);
    // A name that is given twice must reach the check, and not replace the first.
    owned[owner][name in owned[owner] ? `${name} ` : name] = value || "0";
  }
  return { fields: { format: 1, ...game, ...owned, ...lists, end } };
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
 * @param {typeof work.from} from
 */
async function open(fields, from) {
  if (!work.isSaved && !(await confirmed("Leave this game?", "Its changes are not saved.", "Leave it"))) return;
  [work, savedAs] = [{ draft: draftOf(fields), from, isSaved: true }, null];
  remember("making", work);
  checked = UNCHECKED;
  draw();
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

/** @param {Shelved} other */
function askBeforeReplacing({ title, example }) {
  const fate = example
    ? "That game comes with the companion. If yours replaces it, it comes back when you remove yours."
    : "It is on your shelf. If you replace it, its file is kept beside the new one, with .bak after its name.";
  return chosenWay(`Replace “${title}”?`, fate, { "Keep both": "primary", "Replace it": "danger" });
}

/** The files, and the well-known games and helpers that are written in Python. */
async function replaceable() {
  /** @type {[Shelved[], Game[]]} */
  const [files, shelf] = await Promise.all([get("/api/own-games"), get("/api/games")]);
  const shipped = shelf.filter(({ id, group }) => id !== "free-play" && ["well-known", "helpers"].includes(group));
  return [...files, ...shipped.map(({ id, title }) => ({ id, title, example: true, mistake: null, fields: null }))];
}

async function save() {
  try {
    clearTimeout(timer);
    await check();
    if (checked.mistake) return void toast(checked.mistake);
    const games = await replaceable();
    const { game } = work.draft;
    const namesake = () => games.find(({ title }) => title.toLowerCase() === game.title.trim().toLowerCase());
    const opened = games.find(({ id }) => id === work.from?.id);
    if (opened && work.isSaved) return void toast("It is on the shelf already, just as it is here.");
    const other = opened ?? namesake();
    const answer = other ? await askBeforeReplacing(other) : "Keep both";
    if (!answer) return;
    const stem = game.title.trim().slice(0, 55);
    for (let number = 2; answer === "Keep both" && namesake(); number++) game.title = `${stem} ${number}`;
    const { id, path } = await post("/api/own-games", { ...body(), id: answer === "Replace it" ? other?.id : null });
    [work.from, work.isSaved, savedAs] = [{ id, title: game.title }, true, path];
    remember("making", work);
    await Promise.all([check(), drawShelf()]);
  } catch (error) {
    toast(causeOf(error));
  }
}

/** A second tap while the first is under way would meet the game that the first has just saved. */
async function saveOnce() {
  if (isSaving) return;
  isSaving = true;
  await save();
  isSaving = false;
}

async function remove() {
  const explanation = "Games in progress go on. The file is kept in its folder, with .bak after its name.";
  if (!(await confirmed(`Take “${work.from?.title}” off the shelf?`, explanation, "Take it off"))) return;
  try {
    await post("/api/own-games/remove", { id: work.from?.id });
    work.from = null;
    changed();
  } catch (error) {
    toast(causeOf(error));
  }
  await drawShelf();
}

function download() {
  const href = URL.createObjectURL(new Blob([checked.text], { type: "application/toml" }));
  el("a", { href, download: `${work.from?.id ?? work.draft.game.title}.toml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function drawShelf() {
  /** @type {Shelved[]} */
  const games = await get("/api/own-games").catch(() => []);
  const buttons = games.map(
    ({ id, title, example, fields }) =>
      fields &&
      el("button", { onclick: () => open(fields, example ? null : { id, title }) }, example ? title : `Edit ${title}`),
  );
  const file = el("input", { type: "file", accept: ".toml", class: "visually-hidden", onchange: openFile });
  patch(
    byId("shelf"),
    el(
      "div",
      { class: "row" },
      "Start from",
      el("button", { onclick: () => open(FIRST_FIELDS, null) }, "A new game"),
      el("button", { onclick: () => open(FIRST_WITH_CHOICES, null) }, "One with counters and choices"),
      buttons,
      el("label", { class: "button opening" }, "A file…", file),
    ),
    games.map(({ mistake }) => mistake && el("p", { class: "notice warn" }, mistake)),
  );
}

function draw() {
  const what = work.from ? `You are editing “${work.from.title}”, which is on your shelf.` : "This is a new game.";
  byId("editing").textContent = work.isSaved ? what : `${what} Your changes are not saved yet.`;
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
        checked.remarks.map((remark) => el("p", { class: "notice warn" }, remark)),
      ),
      el(
        "div",
        { class: "row" },
        el("button", { type: "button", class: "primary", onclick: saveOnce }, "Save to the shelf"),
        el("button", { type: "button", onclick: download }, "Download"),
        work.from && el("button", { type: "button", class: "danger", onclick: remove }, "Remove"),
      ),
    ),
  );
}

byId("maker").onsubmit = (event) => event.preventDefault();
mountHeader();
draw();
check();
drawShelf();
