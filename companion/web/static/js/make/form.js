/** The fields of the form, drawn from a draft. */

import { select } from "../controls.js";
import { el, typed } from "../dom.js";
import { glyph, glyphButton } from "../glyphs.js";
import { COUNTER, FORMATS } from "./settings.js";

/** @import { Optional, Repeated, Setting, Settings } from "./settings.js" */

/**
 * @typedef {Record<string, string>} Values
 * @typedef {{ game: Values, counters: Values[], lists: Record<string, Values[]>, end: Values }} Draft
 * @typedef {{ text: string, odds: { text: string, chance: number }[], mistake: string | null,
 *   remarks: string[], place: (string | number)[] }} Checked
 * @typedef {{ checked: Checked, changed: () => void }} Context
 * @typedef {{ values: Values, place: (string | number)[], wrongKey?: string } & Context} Part one table of the file
 */

const FIRST_COLOUR = "#3b5b92";

/**
 * @param {Part} part
 * @param {string} key
 * @param {Setting} setting
 * @param {boolean} isRemovable
 */
function field(part, key, { label, hint, choices, suggestions, shape }, isRemovable) {
  const { values, place, checked, changed, wrongKey } = part;
  const id = ["field", ...place, key].join("-");
  const isWrong = key === wrongKey || checked.place.join() === [...place, key].join();
  const value = values[key] ?? "";
  const common = {
    id,
    value,
    "aria-invalid": isWrong,
    "aria-describedby": isWrong ? "mistake" : null,
    oninput: (/** @type {Event} */ event) => {
      values[key] = typed(event);
      changed();
    },
  };
  const remove = () => {
    delete values[key];
    changed();
  };
  let control;
  if (choices) {
    const chosen = value.toLowerCase().replace(/[_-]/g, " ").replace(/^yes$/, "true");
    control = select(
      { ...common, value: chosen in choices ? chosen : Object.keys(choices)[0] },
      Object.entries(choices),
    );
  } else if (shape === "paragraphs") control = el("textarea", { ...common, rows: 3 });
  else if (shape === "colour") control = el("input", { ...common, type: "color", value: value || FIRST_COLOUR });
  else control = el("input", { ...common, placeholder: hint, autocomplete: "off", list: suggestions && `${id}-list` });
  const offered = suggestions?.map((text) => el("option", null, text));
  return el(
    "div",
    { key, class: ["field", shape && shape !== "colour" && "wide"] },
    el("label", { for: id }, label),
    isRemovable ? el("div", { class: "row" }, control, glyphButton("close", `Remove: ${label}`, remove)) : control,
    offered && el("datalist", { id: `${id}-list` }, offered),
  );
}

/**
 * @param {Part} part
 * @param {Settings} settings
 */
function allFields(part, settings) {
  const fields = Object.entries(settings).map(([key, setting]) => field(part, key, setting, false));
  return el("div", { class: "fields" }, fields);
}

/**
 * The settings that are in use, and a list of the others.
 * @param {Part} part
 * @param {Optional} optional
 */
function chosenFields(part, { legend, legendIfNone = legend, adding, settings }) {
  const used = Object.keys(part.values).filter((key) => key in settings);
  const unused = Object.entries(settings).filter(([key]) => !used.includes(key));
  /** @param {Event} event */
  const onchange = (event) => {
    part.values[typed(event)] = settings[typed(event)].first ?? "";
    part.changed();
  };
  const more = select({ value: "", onchange }, [["", "Choose…"], ...unused.map(([key, { label }]) => [key, label])]);
  return el(
    "fieldset",
    null,
    el("legend", null, used.length > 0 ? legend : legendIfNone),
    el(
      "div",
      { class: "fields" },
      used.map((key) => field(part, key, settings[key], true)),
      unused.length > 0 && el("label", { key: "more", class: "field muted" }, adding, more),
    ),
  );
}

/**
 * @param {Values[]} tables
 * @param {string} name the tables' name in the file
 * @param {Repeated} repeated
 * @param {Context} context
 */
function drawList(tables, name, { noun, first, always, optional }, context) {
  const cards = tables.map((values, number) => {
    const part = { values, place: [name, number], ...context };
    const title = `${noun[0].toUpperCase()}${noun.slice(1)} ${number + 1}`;
    const odds = name === "trigger" && context.checked.odds[number];
    const remove = () => {
      tables.splice(number, 1);
      context.changed();
    };
    const raise = () => {
      tables.splice(number - 1, 2, values, tables[number - 1]);
      context.changed();
    };
    return el(
      "section",
      { key: `${name} ${number}`, class: "card stack", "aria-label": title },
      el(
        "div",
        { class: "row" },
        el("h2", null, title),
        el("span", { class: "grow" }, odds && el("span", { class: ["chip", odds.chance === 0 && "warn"] }, odds.text)),
        number > 0 &&
          el("button", { type: "button", "aria-label": `Move ${noun} ${number + 1} up`, onclick: raise }, "Move up"),
        glyphButton("close", `Remove ${noun} ${number + 1}`, remove),
      ),
      allFields(part, always),
      optional.map((group) => chosenFields(part, group)),
    );
  });
  return [cards, adder(noun, () => tables.push({ ...first }), context)];
}

/**
 * @param {string} noun
 * @param {() => void} add
 * @param {Context} context
 */
function adder(noun, add, context) {
  const onclick = () => {
    add();
    context.changed();
  };
  return el("button", { key: `add ${noun}`, type: "button", onclick }, glyph("plus"), `Add a ${noun}`);
}

/**
 * @param {Values[]} counters
 * @param {Context} context
 */
function drawCounters(counters, context) {
  const [owner, name] = context.checked.place;
  const rows = counters.map((values, number) => {
    const isWrong =
      values.owner === owner &&
      values.name
        .trim()
        .toLowerCase()
        .replace(/[\s-]+/g, "_") === name;
    const part = { values, place: ["counter", number], wrongKey: isWrong ? "value" : undefined, ...context };
    const remove = () => {
      counters.splice(number, 1);
      context.changed();
    };
    const removal = glyphButton("close", `Remove counter ${number + 1}`, remove);
    return el("div", { key: number, class: "counter" }, allFields(part, COUNTER), removal);
  });
  const names = "dice, sum, highest, lowest, alike, run, outer, inner, score, round, thrown and throws_left";
  const functions = "count, sum, max, min, sort, top, bottom, has, only, drop, without, sets, numbers and ways";
  return [
    el("p", { class: "muted small" }, `Expressions know these by name, and also ${names}. They can call ${functions}.`),
    rows,
    adder("counter or formula", () => counters.push({ owner: "player", name: "", value: "0" }), context),
  ];
}

/**
 * @param {Draft} draft
 * @param {Context} context
 */
export function drawFields(draft, context) {
  const format = FORMATS[draft.game.format] ?? FORMATS[1];
  const game = { values: draft.game, place: [], ...context };
  /**
   * @param {string} title
   * @param {import("../dom.js").Child[]} fields
   */
  const card = (title, ...fields) =>
    el("section", { key: title, class: "card stack" }, el("h2", null, title), ...fields);
  return el(
    "div",
    { class: "stack" },
    card("The game", allFields(game, format.game), format.more && chosenFields(game, format.more)),
    format !== FORMATS[1] && card("Counters and formulas", drawCounters(draft.counters, context)),
    Object.entries(format.lists).map(([name, repeated]) => drawList(draft.lists[name], name, repeated, context)),
    card("The end", allFields({ values: draft.end, place: ["end"], ...context }, format.end)),
  );
}
