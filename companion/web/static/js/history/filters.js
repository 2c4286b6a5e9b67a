/** The filters that the history and fairness pages share. They live in the address, so a view can be bookmarked. */

import { get, link, query } from "../api.js";
import { labelled, select } from "../controls.js";
import { byId, el, patch, typed } from "../dom.js";

/**
 * @typedef {{ number: number, name: string | null, at: string | null, rolls: number, continues: number | null,
 *   begins: string }} Import
 */

const LISTS = { game: "Game", player: "Player", die: "Die", source: "Source", at_table: "Table", import: "Import" };
const DAYS = { since: "From", until: "To" };

/** @type {Record<string, string | null>} */
export const filters = Object.fromEntries(Object.keys({ ...LISTS, ...DAYS }).map((name) => [name, query.get(name)]));

/** @type {Record<string, string[]>} */
let choices = {};
/** @type {Map<string, string>} */
let titles = new Map();
/** @type {Map<string, string>} */
let dieNames = new Map();

/** @type {Import[]} */
let imported = [];
let onChange = () => {};

/** Oldest first. */
export function imports() {
  return imported;
}

/** @param {Import} file */
export function importName({ number, name }) {
  return name ? `${number}. ${name}` : `Import ${number}`;
}

/** @param {Record<string, string | null>} changes */
export function filterBy(changes) {
  Object.assign(filters, changes);
  const finished = new URLSearchParams(location.search).get("finished");
  history.replaceState(null, "", link(location.pathname, { ...filters, finished }));
  draw();
  onChange();
}

export function isFiltered() {
  return Object.values(filters).some(Boolean);
}

/** @param {string} game */
export function titleOf(game) {
  return titles.get(game) ?? game;
}

/** @param {string} die an id, a colour or a kind */
export function dieName(die) {
  return dieNames.get(die) ?? die;
}

/** Never fails: the page's own request reports any trouble.
 * @param {() => void} whenChanged */
export async function mountFilters(whenChanged) {
  onChange = whenChanged;
  draw();
  const [known, files] = await Promise.all([
    get("/api/history/choices").catch(() => ({})),
    get("/api/imports").catch(() => []),
  ]);
  imported = files;
  const numbers = imported.map(({ number }) => String(number)).reverse();
  choices = { ...known, at_table: known.table?.length > 1 ? known.table : [], import: numbers };
  titles = new Map(Object.entries(known.titles ?? {}));
  dieNames = new Map(Object.entries(known.die_names ?? {}));
  draw();
}

/** @param {string} number */
function nameOfImport(number) {
  const file = imported.find((each) => String(each.number) === number);
  return file ? importName(file) : `Import ${number}`;
}

function draw() {
  /** @param {string} name */
  const bound = (name) => ({
    value: filters[name] ?? "",
    onchange: (/** @type {Event} */ event) => filterBy({ [name]: typed(event) || null }),
  });
  const lists = Object.entries(LISTS).map(([name, label]) => {
    const values = [...new Set([...(choices[name] ?? []), filters[name] ?? ""])].filter(Boolean);
    const called = { game: titleOf, die: dieName, import: nameOfImport }[name] ?? String;
    const list = select(bound(name), [["", "All"], ...values.map((value) => [value, called(value)])]);
    return (!["at_table", "import"].includes(name) || values.length > 0) && labelled(label, list);
  });
  const days = Object.entries(DAYS).map(([name, label]) =>
    labelled(label, el("input", { type: "date", ...bound(name) })),
  );
  const clear = () => filterBy(Object.fromEntries(Object.keys(filters).map((name) => [name, null])));
  patch(
    byId("filters"),
    lists,
    days,
    isFiltered() && el("button", { type: "button", onclick: clear }, "Clear filters"),
  );
}
