/** The filters that the history and fairness pages share. They live in the address, so a view can be bookmarked. */

import { get, link, query } from "../api.js";
import { byId, el, patch, typed } from "../dom.js";

const LISTS = { game: "Game", player: "Player", die: "Die", source: "Source", at_table: "Table" };
const DAYS = { since: "From", until: "To" };

/** @type {Record<string, string | null>} */
export const filters = Object.fromEntries(Object.keys({ ...LISTS, ...DAYS }).map((name) => [name, query.get(name)]));

/** @type {Record<string, string[]>} */
let choices = {};
/** @type {Map<string, string>} */
let titles = new Map();
/** @type {Map<string, string>} */
let dieNames = new Map();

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
 * @param {() => void} onChange */
export async function mountFilters(onChange) {
  draw(onChange);
  const known = await get("/api/history/choices").catch(() => ({}));
  choices = { ...known, at_table: known.table?.length > 1 ? known.table : [] };
  titles = new Map(Object.entries(known.titles ?? {}));
  dieNames = new Map(Object.entries(known.die_names ?? {}));
  draw(onChange);
}

/** @param {() => void} onChange */
function draw(onChange) {
  /** @param {Record<string, string | null>} changes */
  const change = (changes) => {
    Object.assign(filters, changes);
    history.replaceState(null, "", link(location.pathname, filters));
    draw(onChange);
    onChange();
  };
  /** @param {string} name */
  const bound = (name) => ({
    value: filters[name] ?? "",
    onchange: (/** @type {Event} */ event) => change({ [name]: typed(event) || null }),
  });
  const lists = Object.entries(LISTS).map(([name, label]) => {
    const values = [...new Set([...(choices[name] ?? []), filters[name] ?? ""])].filter(Boolean);
    const called = { game: titleOf, die: dieName }[name] ?? String;
    const options = values.map((value) => el("option", { value }, called(value)));
    const list = el("select", bound(name), el("option", { value: "" }, "All"), options);
    return (name !== "at_table" || values.length > 0) && el("label", { key: name, class: "field" }, label, list);
  });
  const days = Object.entries(DAYS).map(([name, label]) =>
    el("label", { key: name, class: "field" }, label, el("input", { type: "date", ...bound(name) })),
  );
  const clear = () => change(Object.fromEntries(Object.keys(filters).map((name) => [name, null])));
  patch(
    byId("filters"),
    lists,
    days,
    isFiltered() && el("button", { type: "button", onclick: clear }, "Clear filters"),
  );
}
